//! Making an imported map playable: its legend, and the player, kinds and rules that go with that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use super::Document;
use super::script::{Entry, all_kinds};
use crate::files::error::SceneError;
use crate::import::gameplay::Feature;
use crate::import::loader::Loader;
use crate::import::roles::{Meaning, Role};
use crate::sim::animation::SpriteAnim;
use crate::sim::body::{KindId, Kinds, Shape, Tint};
use crate::sim::character::{Control, Scheme};
use crate::sim::motion::Gravity;
use crate::sim::params::{Behaviour, BehaviourType, DynParams, Value};
use crate::sim::replay::{Action, Element, ElementId, ElementType, Place, Spawn};
use crate::sim::rules::{Effect, Rule};
use crate::sim::steering::Patrol;
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{Arena, TerrainShape, TerrainShapes, Wall, Zone, depenetration};

/// In units a second squared.
const GRAVITY: f32 = 56.0;
const PIT: &str = "pit";
/// Pixels that the pit reaches above the arena's bottom edge, so that a body on that edge is in it.
const PIT_TOP: f32 = 0.25;
/// A level with no start gets one within this many cells of its left edge.
const SEARCHED_COLUMNS: i32 = 32;

/// The first kind that is steered, and whether it falls.
pub fn player_of(kinds: &Kinds) -> Option<(KindId, bool)> {
    let (id, kind) = kinds
        .iter()
        .find(|(_, kind)| kind.get::<Control>().is_some())?;
    Some((id, kind.get::<Gravity>().is_some()))
}

impl Document {
    /// Gives the imported map a player if there is none, and a role for each name that the legend
    /// lacks. Then puts the player and the pit where this map needs them.
    pub fn fit_to_map(&mut self, folder: &Path, loader: &mut Loader) -> Result<(), SceneError> {
        let report = self.level.report.clone();
        let mut roles = agreed_roles(report.as_ref().map_or(&[], |report| &report.features));
        if player_of(&self.kinds).is_none() {
            let player = self.kinds.next_id();
            if self.kinds.add(player, &"player".into(), None).is_ok() {
                self.give(player, Control::default());
                self.level.script.push(Entry::new(
                    0,
                    Action::Spawn(Spawn::new(player, 1, Place::Anywhere)),
                ));
            }
            self.set_point_of_view(
                report
                    .as_ref()
                    .is_some_and(|report| report.looks_like_side_view),
            );
        } else {
            self.set_pit();
            let known: BTreeSet<_> = self.legend.keys().map(|name| name.to_lowercase()).collect();
            roles.retain(|(name, _)| !known.contains(&name.to_lowercase()));
        }

        for (name, role) in &roles {
            self.give_role(name, *role);
        }
        if !roles.is_empty() {
            self.import_map(folder, loader)?;
        }
        self.place_player(self.starting_place());
        self.give_default_ids();
        Ok(())
    }

    /// The pixels that lengths are measured in: a cell, or more if the start is drawn larger.
    pub fn unit(&self) -> f32 {
        let cell = self.level.arena.cell;
        let start_height = self
            .level
            .report
            .as_ref()
            .map_or(0.0, |report| report.start_size.y * cell.y);
        let cell = cell.min_element();
        let unit = (start_height / 1.25).round().min(2.0 * cell);
        if unit < 1.5 * cell { cell } else { unit }
    }

    fn length(&self, units: f32) -> f32 {
        rounded(units * self.unit())
    }

    pub fn is_side_view(&self) -> bool {
        player_of(&self.kinds).is_some_and(|(_, falls)| falls)
    }

    fn give<T: Behaviour>(&mut self, kind: KindId, behaviour: T) {
        if let Ok(kind) = self.kinds.get_mut(kind) {
            kind.insert(behaviour);
        }
    }

    fn set_falling(&mut self, kind: KindId, falls: bool) {
        if falls {
            self.give(kind, Gravity(Vec2::new(0.0, -self.length(GRAVITY))));
        } else if let Ok(kind) = self.kinds.get_mut(kind) {
            kind.retain(|own| own != BehaviourType::of::<Gravity>());
        }
    }

    /// Gives the player the shape and the moves for a view from the side, or from above.
    pub(super) fn set_point_of_view(&mut self, is_side_view: bool) {
        let Some((player, _)) = player_of(&self.kinds) else {
            return;
        };
        if is_side_view {
            self.make_platformer(player);
        } else {
            self.make_walker(player);
        }
        self.give(player, Tint([0xf0, 0xe4, 0x42]));
        for kind in self.kinds.id_of("enemy").into_iter().chain([player]) {
            self.set_falling(kind, is_side_view);
        }
        self.set_pit();
    }

    fn make_platformer(&mut self, player: KindId) {
        let length = |units: f32| Value::Number(self.length(units));
        let tag = |name: &str| Value::Tags(Arc::new([name; 4].map(str::to_owned)));
        let control = with_values(
            Control {
                scheme: Scheme::Platformer,
                ..default()
            },
            &[
                ("control.speed", length(7.5)),
                ("control.accel", length(62.5)),
                ("control.brake", length(75.0)),
                ("control.jump_height", length(4.25)),
                ("control.coyote", Value::Number(0.1)),
                ("control.buffer", Value::Number(0.12)),
                ("control.max_fall", length(25.0)),
                ("control.climb_speed", length(5.0)),
                ("control.step_up", length(0.25)),
                ("control.corner_nudge", length(0.125)),
            ],
        );
        let sprite = with_values(
            SpriteAnim::default(),
            &[
                ("sprite.air", tag("leap")),
                ("sprite.fall", tag("fall")),
                ("sprite.stride", length(0.4)),
                (
                    "sprite.scale",
                    Value::Number(rounded(1.5 * self.sprite_scale()).clamp(0.01, 64.0)),
                ),
            ],
        );
        self.give(player, Shape::upright_box(self.player_size()));
        self.give(player, control);
        self.give(player, sprite);
    }

    fn make_walker(&mut self, player: KindId) {
        let has_heading = self
            .level
            .arena
            .start
            .is_some_and(|start| start.heading.is_some());
        let scheme = if has_heading {
            Scheme::Tank
        } else {
            Scheme::EightWay
        };
        let control = with_values(
            Control {
                scheme,
                ..default()
            },
            &[
                ("control.speed", Value::Number(6.0 * self.unit())),
                // The jump fits the level too, in case the player is made a platformer by hand.
                ("control.jump_height", Value::Number(3.0 * self.unit())),
            ],
        );
        let scale = ("sprite.scale", Value::Number(self.sprite_scale()));
        self.give(player, Shape::circle((0.3125 * self.unit()).max(0.1)));
        self.give(player, control);
        self.give(player, with_values(SpriteAnim::default(), &[scale]));
    }

    fn player_size(&self) -> Vec2 {
        Vec2::new(self.length(0.5), self.length(0.875))
    }

    pub fn sprite_scale(&self) -> f32 {
        (self.unit() / 32.0).clamp(0.01, 64.0)
    }

    /// Without a pit, a player who fell out of a side view would stand on the arena's edge.
    fn set_pit(&mut self) {
        let zones = Arc::make_mut(&mut self.level.arena.shapes).zones_mut();
        zones.retain(|_, zone| zone.as_zone().is_none_or(|zone| zone.name() != PIT));
        let arena = &self.level.arena;
        let has_floor =
            (0..arena.cells.size().x as i32).all(|column| arena.is_wall(IVec2::new(column, 0)));
        if self.is_side_view() && has_ground(arena) && !has_floor {
            let outline = Outline::rect(Rect::new(0.0, -arena.cell.y, arena.size.x, PIT_TOP));
            self.add_elements([Element::Zone(Zone {
                name: PIT.into(),
                outline,
                ..default()
            })]);
            self.ensure_rule(PIT, Effect::Respawn);
        } else {
            self.remove_rules_on(PIT);
        }
    }

    /// Gives a name its role, with any kind and rule that the role needs.
    fn give_role(&mut self, name: &str, role: Role) {
        let meaning = role.meaning();
        self.legend.insert(name.to_owned(), meaning.clone());
        if let Meaning::Spawn(kind) = &meaning
            && self.kinds.id_of(kind).is_none()
        {
            self.add_kind(kind, role);
        }
        if let Meaning::Zone(touched) | Meaning::Spawn(touched) = &meaning {
            let effect = match role {
                Role::Pickup => Effect::Collect,
                Role::Checkpoint => Effect::Checkpoint,
                Role::Exit => Effect::Win,
                _ => Effect::Respawn,
            };
            self.ensure_rule(touched, effect);
        }
    }

    fn add_kind(&mut self, name: &Arc<str>, role: Role) {
        let kind = all_kinds(&self.kinds, self.level.script.iter()).next_id();
        if self.kinds.add(kind, name, None).is_err() {
            return;
        }
        let ball = Shape::circle(self.length(0.25));
        let block = Shape::upright_box(Vec2::new(self.length(0.625), self.length(0.5)));
        let (shape, color) = match role {
            Role::Pickup => (ball, [0xe6, 0xb4, 0x22]),
            Role::Flyer => (ball, [0xcc, 0x79, 0xa7]),
            _ => (block, [0xd5, 0x5e, 0x00]),
        };
        self.give(kind, shape);
        self.give(kind, Tint(color));
        self.set_falling(kind, role == Role::Enemy && self.is_side_view());
        if role != Role::Pickup {
            self.give(
                kind,
                Patrol {
                    speed: self.length(1.5),
                    ..default()
                },
            );
        }
    }

    /// Gives a name another role, and clears up after the one that it had.
    pub(super) fn change_role(&mut self, name: &str, role: Role) {
        let report = self.level.report.clone();
        let features = report.iter().flat_map(|report| &report.features);
        let (own, others): (Vec<&Feature>, Vec<&Feature>) =
            features.partition(|feature| feature.name == name);
        for feature in &own {
            if let Meaning::Zone(zone) = &feature.meaning {
                let mut drawn = self
                    .level
                    .arena
                    .shapes
                    .zones()
                    .values()
                    .filter_map(TerrainShape::as_zone);
                let is_elsewhere = others.iter().any(|other| other.meaning == feature.meaning)
                    || drawn.any(|other| other.name() == &**zone);
                if !is_elsewhere {
                    self.remove_rules_on(zone);
                }
            }
        }

        let is_start = |feature: &&&Feature| feature.role() == Some(Role::Start);
        if role == Role::Start {
            self.level.start = None;
            self.place_player(Place::Start);
            for other in others.iter().filter(is_start) {
                self.give_role(&other.name, Role::Nothing);
            }
        } else if let Some(start) = self.level.arena.start
            && own.iter().any(|feature| is_start(&feature))
        {
            self.place_player(Place::At(start.position));
        }
        self.give_role(name, role);
    }

    /// Moves the first spawn of the player's kind.
    pub(super) fn place_player(&mut self, place: Place) {
        let player = player_of(&self.kinds).map(|(id, _)| id);
        let entries = self.level.script.entries_mut().iter_mut();
        let mut spawns = entries
            .filter(|entry| !entry.is_from_map())
            .filter_map(Entry::spawn_mut);
        if let Some(spawn) = spawns.find(|spawn| Some(spawn.kind) == player) {
            spawn.place = place;
            spawn.grid = spawn.grid.filter(|_| place != Place::Anywhere);
        }
    }

    /// The start that the map marks if the player fits there, or else safe ground.
    fn starting_place(&self) -> Place {
        let shape = Shape::upright_box(self.player_size());
        let arena = &near_start(&self.level.arena);
        let fits = |start: Vec2| {
            arena.bounds().contains(start)
                && depenetration::nearest_free(arena, &shape, start, 1).is_some()
        };
        if arena
            .start
            .is_some_and(|start| self.level.report.is_none() || fits(start.position))
        {
            Place::Start
        } else if self.is_side_view() {
            standing_place(arena, &shape).map_or(Place::Anywhere, Place::At)
        } else {
            Place::Anywhere
        }
    }

    fn remove_rules_on(&mut self, touched: &str) {
        Arc::make_mut(&mut self.rules.0).retain(|_, rule| &*rule.touches != touched);
    }

    fn ensure_rule(&mut self, touched: &str, then: Effect) {
        if let Some((player, _)) = player_of(&self.kinds)
            && self.rules.0.values().all(|rule| &*rule.touches != touched)
        {
            let when = self.kinds.name_of(player);
            self.add_elements([Element::Rule(Rule {
                when,
                touches: touched.into(),
                then,
                ..default()
            })]);
        }
    }

    /// Adds walls, zones or rules, under ids that nothing has at any tick.
    pub(super) fn add_elements(&mut self, elements: impl IntoIterator<Item = Element>) {
        let mut stage = self.stage();
        let later = self
            .level
            .script
            .iter()
            .filter_map(|entry| entry.action.element());
        let mut next_ids = [0; ElementType::ALL.len()];
        for ElementId(element_type, id) in stage.element_ids().chain(later) {
            let next = &mut next_ids[element_type as usize];
            *next = (id + 1).max(*next);
        }
        for element in elements {
            let next = &mut next_ids[element.element_type() as usize];
            stage.put_element(*next, element);
            *next += 1;
        }
        self.set_stage(stage);
    }
}

fn rounded(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

fn with_values<T: Behaviour + DynParams>(mut behaviour: T, values: &[(&str, Value)]) -> T {
    for (key, value) in values {
        let index = behaviour
            .index_of(key)
            .expect("a test opens a map from each point of view");
        behaviour.set(index, value);
    }
    behaviour
}

/// The names that play a part. A name that has two roles is left to the naming conventions.
fn agreed_roles(features: &[Feature]) -> Vec<(&str, Role)> {
    let mut agreed: BTreeMap<String, Option<Role>> = BTreeMap::new();
    for feature in features {
        let role = agreed
            .entry(feature.name.to_lowercase())
            .or_insert(feature.role());
        if *role != feature.role() {
            *role = None;
        }
    }
    let mut roles = Vec::new();
    for feature in features.iter().filter(|feature| !feature.name.is_empty()) {
        if let Some(Some(role)) = agreed.remove(&feature.name.to_lowercase())
            && role != Role::Nothing
        {
            roles.push((&*feature.name, role));
        }
    }
    roles
}

/// Whether the player begins on ground of the level's own, and not on the arena's bottom edge.
fn has_ground(arena: &Arena) -> bool {
    let cells = || {
        arena
            .cells
            .walls()
            .map(|cell| arena.cell_bounds(cell.as_ivec2()))
    };
    let shapes = arena.shapes.all().filter_map(TerrainShape::as_wall);
    let mut walls = cells().chain(shapes.map(Wall::reach));
    let Some(start) = arena.start.map(|start| start.position) else {
        return walls.next().is_some();
    };
    let is_under_start = |wall: Rect| {
        (start.x - wall.center().x).abs() < wall.half_size().x + arena.cell.x / 2.0
            && wall.min.y < start.y
    };
    // From high up, the player can be steered onto the ground while falling.
    let drops_in =
        start.y > 2.0 * arena.cell.y && cells().next().is_some_and(|lowest| lowest.min.y == 0.0);
    drops_in || walls.any(is_under_start)
}

/// The arena with only the map's shapes near where the player may begin. Indexing all the shapes of
/// a large map takes long.
fn near_start(arena: &Arena) -> Arena {
    let left = Rect::new(
        0.0,
        0.0,
        (SEARCHED_COLUMNS + 2) as f32 * arena.cell.x,
        arena.size.y,
    );
    let around = arena.start.map_or(left, |start| {
        Rect::from_center_half_size(start.position, 8.0 * arena.cell)
    });
    let is_near = |shape: &&TerrainShape| {
        let bounds = shape.outline().bounds.inflate(1.0);
        [left, around]
            .iter()
            .any(|area| !area.intersect(bounds).is_empty())
    };
    let shapes = arena.shapes.unnumbered().iter().filter(is_near).cloned();
    Arena {
        shapes: TerrainShapes::of_map(shapes.collect()).into(),
        ..arena.clone()
    }
}

/// The lowest safe ground near the left edge.
fn standing_place(arena: &Arena, shape: &Shape) -> Option<Vec2> {
    let size = arena.cells.size().as_ivec2();
    let columns = (1..size.x.min(SEARCHED_COLUMNS)).chain([0]);
    let cells = columns.flat_map(|column| (1..size.y).map(move |row| IVec2::new(column, row)));
    let is_ground = |cell: IVec2| {
        arena.is_wall(cell)
            || arena
                .shapes
                .index()
                .is_in_fixed_wall(arena.cell_bounds(cell).center().as_dvec2())
    };
    let is_in_zone = |area: Rect| {
        arena.any_zone(area.min, area.max, |_, zone, _| {
            !zone.outline.bounds.intersect(area).is_empty()
        })
    };
    cells
        .filter(|cell| is_ground(cell - IVec2::Y))
        .map(|cell| arena.cell_bounds(cell))
        .filter(|area| !is_in_zone(*area))
        .map(|area| area.center().with_y(area.min.y + shape.half_size().y))
        .find(|place| depenetration::is_free(arena, *place, shape))
}
