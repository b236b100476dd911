//! Writes what makes a level file playable: its legend, and the kinds and rules that go with that.

use bevy::prelude::*;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{document, values};
use crate::import::gameplay::Feature;
use crate::import::roles::Meaning;
use crate::import::roles::Role;
use crate::scene::SceneFile;
use crate::sim::character::Control;
use crate::sim::motion::Gravity;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::terrain::{Arena, TerrainShape, Wall};

pub const PLAYER: &str = "player";
/// In units a second squared.
const GRAVITY: f32 = 56.0;
/// Pixels that the pit reaches above the arena's bottom edge, so that a body standing on that edge overlaps it.
const PIT_TOP: f32 = 0.25;

pub struct LevelDraft<'a> {
    document: &'a mut DocumentMut,
    /// What the document is read as.
    scene: &'a SceneFile,
    player: String,
    /// The pixels that lengths are measured in: a cell, or more if the start is drawn larger.
    pub unit: f32,
    is_side_view: bool,
}

/// The first kind that is steered, and whether it falls.
pub fn player_of(stage: &Stage) -> Option<(&str, bool)> {
    let (_, kind) = stage
        .kinds
        .iter()
        .find(|(_, kind)| kind.get::<Control>().is_some())?;
    Some((&kind.name, kind.get::<Gravity>().is_some()))
}

/// Whether the player begins on ground of the level's own. Otherwise the arena's bottom edge is its floor.
fn has_ground(arena: &Arena) -> bool {
    let cells = || {
        arena
            .cells
            .walls()
            .map(|cell| arena.cell_bounds(cell.as_ivec2()))
    };
    let mut walls = cells().chain(
        arena
            .shapes
            .all()
            .filter_map(TerrainShape::as_wall)
            .map(Wall::reach),
    );
    let Some(start) = arena.start.map(|start| start.position) else {
        return walls.next().is_some();
    };
    let is_under_start = |wall: Rect| {
        (start.x - wall.center().x).abs() < wall.half_size().x + arena.cell.x / 2.0
            && wall.min.y < start.y
    };
    // From high up, it can be steered onto the ground as it falls.
    let drops_in =
        start.y > 2.0 * arena.cell.y && cells().next().is_some_and(|lowest| lowest.min.y == 0.0);
    drops_in || walls.any(is_under_start)
}

fn tidy(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

impl<'a> LevelDraft<'a> {
    pub fn new(document: &'a mut DocumentMut, scene: &'a SceneFile) -> Self {
        let cell = scene.setup.stage.arena.cell;
        let drawn = scene
            .survey
            .as_ref()
            .map_or(0.0, |survey| survey.start_size.y * cell.y);
        let unit = (drawn / 1.25)
            .round()
            .clamp(cell.min_element(), 2.0 * cell.min_element());
        let unit = if unit < 1.5 * cell.min_element() {
            cell.min_element()
        } else {
            unit
        };
        let (player, is_side_view) = player_of(&scene.setup.stage).unwrap_or((PLAYER, false));
        Self {
            document,
            scene,
            player: player.to_owned(),
            unit,
            is_side_view,
        }
    }

    fn features(&self) -> &'a [Feature] {
        self.scene
            .survey
            .as_ref()
            .map_or(&[], |survey| &survey.features)
    }

    /// Sets keys of a kind, each given as TOML.
    fn set_kind(&mut self, kind: &str, keys: &[(&str, String)]) {
        for (key, value) in keys
            .iter()
            .filter_map(|(key, text)| Some((key, text.parse::<Value>().ok()?)))
        {
            document::set(self.document, &["kind", kind, key], value);
        }
    }

    fn length(&self, units: f32) -> f32 {
        tidy(units * self.unit)
    }

    pub fn player_size(&self) -> Vec2 {
        Vec2::new(self.length(0.5), self.length(0.875))
    }

    pub fn sprite_scale(&self) -> f32 {
        (self.unit / 32.0).clamp(0.01, 64.0)
    }

    /// Gives the player the shape and the moves for this point of view.
    pub fn set_view(&mut self, is_side_view: bool) {
        self.is_side_view = is_side_view;
        let (player, color) = (self.player.clone(), ("color", "\"#f0e442\"".to_owned()));
        let keys = if is_side_view {
            let [speed, accel, brake, jump, fall, climb, step, nudge] =
                [7.5, 62.5, 75.0, 4.25, 25.0, 5.0, 0.25, 0.125].map(|units| self.length(units));
            let moves = format!(
                "speed = {speed}, accel = {accel}, brake = {brake}, jump_height = {jump}, coyote = 0.1, buffer = 0.12, max_fall = {fall}, climb_speed = {climb}, step_up = {step}, corner_nudge = {nudge}"
            );
            vec![
                ("box", values::pair(self.player_size()).to_string()),
                color,
                ("gravity", self.length(GRAVITY).to_string()),
                ("control", format!("{{ scheme = \"platformer\", {moves} }}")),
                (
                    "sprite",
                    format!(
                        "{{ sheet = \"runner\", air = \"leap\", fall = \"fall\", stride = {}, scale = {} }}",
                        self.length(0.4),
                        tidy(1.5 * self.sprite_scale()).clamp(0.01, 64.0)
                    ),
                ),
            ]
        } else {
            let has_heading = self
                .scene
                .setup
                .stage
                .arena
                .start
                .is_some_and(|start| start.heading.is_some());
            let scheme = if has_heading { "tank" } else { "eight-way" };
            // In case it is made a platformer.
            let jump = if self.unit == 32.0 {
                String::new()
            } else {
                format!(", jump_height = {}", 3.0 * self.unit)
            };
            vec![
                ("radius", (self.unit * 0.3125).max(0.1).to_string()),
                color,
                (
                    "control",
                    format!(
                        "{{ scheme = \"{scheme}\", speed = {}{jump} }}",
                        6.0 * self.unit
                    ),
                ),
                (
                    "sprite",
                    format!("{{ sheet = \"runner\", scale = {} }}", self.sprite_scale()),
                ),
            ]
        };
        for kind in [&player, "enemy"].into_iter().filter(|_| !is_side_view) {
            document::remove(self.document, &["kind", kind, "gravity"]);
        }
        self.set_kind(&player, &keys);
        if is_side_view && self.has_kind("enemy") {
            self.set_kind("enemy", &[("gravity", self.length(GRAVITY).to_string())]);
        }
        self.set_pit();
    }

    /// A fall through the bottom of a side view would otherwise leave the player standing on the arena's edge.
    fn set_pit(&mut self) {
        let arena = &self.scene.setup.stage.arena;
        let has_floor =
            (0..arena.cells.size().x as i32).all(|column| arena.is_wall(IVec2::new(column, 0)));
        document::drop_tables(self.document, &["zone"], |zone| {
            document::text_at(zone, "name") == Some("pit")
        });
        self.drop_rules_on("pit");
        if self.is_side_view && has_ground(arena) && !has_floor {
            let rect = values::list(&[0.0, -arena.cell.y, arena.size.x, PIT_TOP]);
            self.append("zone", [("name", "pit".into()), ("rect", rect)]);
            self.ensure_rule("pit", Effect::Respawn);
        }
    }

    fn has_kind(&self, name: &str) -> bool {
        document::kind_names(self.document)
            .iter()
            .any(|own| own == name)
    }

    /// Gives a name its role, with any kind and rule that the role needs.
    pub fn cast(&mut self, name: &str, role: Role) {
        let meaning = role.meaning();
        let entry = match &meaning {
            Meaning::Block(block) => block.word().into(),
            Meaning::Zone(zone) => Value::from(InlineTable::from_iter([("zone", &**zone)])),
            Meaning::Spawn(kind) => InlineTable::from_iter([("spawn", &**kind)]).into(),
        };
        if let Some(arena) = document::table(self.document, &["arena"]).and_then(Item::as_table_mut)
        {
            arena.entry("legend").or_insert(Item::Table(Table::new()));
        }
        document::set(self.document, &["arena", "legend", name], entry);
        let (Meaning::Zone(touched) | Meaning::Spawn(touched)) = &meaning else {
            return;
        };
        if matches!(meaning, Meaning::Spawn(_)) && !self.has_kind(touched) {
            self.add_kind(touched, role);
        }
        let effect = match role {
            Role::Pickup => Effect::Collect,
            Role::Checkpoint => Effect::Checkpoint,
            Role::Exit => Effect::Win,
            _ => Effect::Respawn,
        };
        self.ensure_rule(touched, effect);
    }

    fn add_kind(&mut self, name: &str, role: Role) {
        let (shape, color) = match role {
            Role::Pickup => (("radius", self.length(0.25).to_string()), "#e6b422"),
            Role::Flyer => (("radius", self.length(0.25).to_string()), "#cc79a7"),
            _ => (
                (
                    "box",
                    format!("[{}, {}]", self.length(0.625), self.length(0.5)),
                ),
                "#d55e00",
            ),
        };
        let gravity = (role == Role::Enemy && self.is_side_view)
            .then(|| ("gravity", self.length(GRAVITY).to_string()));
        let patrol = (role != Role::Pickup)
            .then(|| ("patrol", format!("{{ speed = {} }}", self.length(1.5))));
        let keys: Vec<_> = [shape, ("color", format!("\"{color}\""))]
            .into_iter()
            .chain(gravity)
            .chain(patrol)
            .collect();
        self.set_kind(name, &keys);
    }

    /// Like [`Self::cast`], and clears up after the role that the name had.
    pub fn recast(&mut self, name: &str, role: Role) {
        let (own, others): (Vec<&Feature>, Vec<&Feature>) = self
            .features()
            .iter()
            .partition(|feature| feature.name == name);
        let is_elsewhere = |zone: &str| {
            others
                .iter()
                .any(|other| other.meaning == Meaning::Zone(zone.into()))
                || self
                    .scene
                    .setup
                    .stage
                    .arena
                    .shapes
                    .zones()
                    .values()
                    .any(|own| own.as_zone().is_some_and(|own| own.name() == zone))
        };
        let emptied: Vec<_> = own
            .iter()
            .filter_map(|feature| {
                if let Meaning::Zone(zone) = &feature.meaning {
                    Some(zone)
                } else {
                    None
                }
            })
            .filter(|zone| !is_elsewhere(zone))
            .collect();
        emptied
            .into_iter()
            .for_each(|zone| self.drop_rules_on(zone));

        let was_start = own
            .iter()
            .any(|feature| feature.role() == Some(Role::Start));
        let player = self.player.clone();
        let place = match self.scene.setup.stage.arena.start {
            _ if role == Role::Start => Some("start".into()),
            Some(start) if was_start => Some(values::pair(start.position)),
            _ => None,
        };
        let spawn = document::tables(self.document, "spawn")
            .into_iter()
            .find(|spawn| document::text_at(&**spawn, "kind") == Some(&player));
        if let Some((spawn, place)) = spawn.zip(place) {
            spawn.remove("area");
            document::replace(spawn.entry("at").or_insert(Item::None), place);
        }
        if role == Role::Start {
            document::remove(self.document, &["arena", "start"]);
            for other in others
                .iter()
                .filter(|other| other.role() == Some(Role::Start))
            {
                self.cast(&other.name, Role::Nothing);
            }
        }
        self.cast(name, role);
    }

    fn drop_rules_on(&mut self, touched: &str) {
        document::drop_tables(self.document, &["rule"], |rule| {
            document::text_at(rule, "touches") == Some(touched)
        });
    }

    fn ensure_rule(&mut self, touched: &str, effect: Effect) {
        let is_its =
            |rule: &&mut dyn TableLike| document::text_at(&**rule, "touches") == Some(touched);
        if self.has_kind(&self.player)
            && !document::tables(self.document, "rule").iter().any(is_its)
        {
            let when = self.player.as_str().into();
            self.append(
                "rule",
                [
                    ("when", when),
                    ("touches", touched.into()),
                    ("then", effect.word().into()),
                ],
            );
        }
    }

    /// Adds a table to an array, with an id of its own if the others have theirs.
    pub fn append<const N: usize>(&mut self, array: &str, keys: [(&str, Value); N]) {
        document::make_appendable(self.document);
        let tables = self
            .document
            .entry(array)
            .or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        let Some(tables) = tables.as_array_of_tables_mut() else {
            return;
        };
        let highest = tables
            .iter()
            .filter_map(|table| document::whole_at(table, "id"))
            .max();
        let id = highest.map(|highest| ("id", (highest + 1).max(tables.len() as i64).into()));
        tables.push(id.into_iter().chain(keys).collect());
    }
}
