//! A scene with a run's tuning written into it, as if its author had typed those values.

use std::sync::Arc;

use bevy::prelude::UVec2;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use super::document::{self, text_at};
use super::{actions, changes, elements, layout, quick_controls, values};
use crate::files::error::SceneError;
use crate::import::grid;
use crate::scene::SceneFile;
use crate::scene::layout::Layout;
use crate::scene::quick_controls::nameable_kinds;
use crate::scene::read::{ACTION_TABLES, GAME_KEYS};
use crate::scene::tuning::{CastChange, Tuning};
use crate::sim::body::Tint;
use crate::sim::params::{DynBehaviour, ParamType, Registry, Value};
use crate::sim::params::{ParamId, top_keys};
use crate::sim::replay::{Action, Address, Owner, Stage};
use crate::sim::simulation::built_in_registry;

/// The text of `scene`, changed to have this tuning.
pub fn tuned(scene: &SceneFile, tuning: &Tuning) -> Result<String, SceneError> {
    let mut document = document::open(&scene.text, &scene.origin.name)?;
    let untouched = document.to_string();
    let arranged = layout::write(
        &mut document,
        &scene.setup,
        &Layout::of(&scene.setup, scene.view.select, tuning),
    );
    let (written, registry) = (scene.setup.painted_stage(), &scene.origin.registry);
    let mut writer = Writer {
        document,
        appended: String::new(),
        written,
        wanted: &tuning.stage,
        registry,
        redraws_map: scene.redraws_map,
    };

    for change in &tuning.cast {
        writer.change_cast(change);
    }
    for change in changes::between(
        &writer.written,
        writer.wanted,
        writer.written.kinds.next_id(),
    ) {
        writer.write(&change);
    }
    let elements = elements::add_and_drop(&mut writer.document, &writer.written, writer.wanted);
    writer.pin_colors();
    writer.list_game_keys();
    let Writer {
        mut document,
        mut appended,
        ..
    } = writer;
    if let Some(controls) = &tuning.quick_controls {
        quick_controls::write(
            &mut document,
            scene,
            controls,
            &nameable_kinds(&tuning.stage, &scene.setup.log),
        );
    }
    if tuning.seed != scene.setup.seed {
        document::set(&mut document, &["seed"], (tuning.seed as i64).into());
    }
    if tuning.tick_rate != scene.setup.tick_rate {
        document::set(
            &mut document,
            &["tick_rate"],
            values::number(tuning.tick_rate),
        );
    }
    appended.extend([elements, arranged]);

    if appended.is_empty() && document.to_string() == untouched {
        return Ok(scene.text.clone());
    }
    if !appended.is_empty() {
        document::make_appendable(&mut document);
    }
    document::remove_hash(&mut document);
    Ok(document::text(&document, &scene.text, &appended))
}

struct Writer<'a> {
    document: DocumentMut,
    /// Tables for the changes that have no place in the document.
    appended: String,
    /// The kinds and walls that the document has so far.
    written: Stage,
    wanted: &'a Stage,
    registry: &'a Registry,
    redraws_map: bool,
}

fn kind_path<'a>(kind: &'a str, key: &'a str) -> Vec<&'a str> {
    ["kind", kind].into_iter().chain(key.split('.')).collect()
}

impl Writer<'_> {
    fn change_cast(&mut self, change: &CastChange) {
        match change {
            CastChange::Renamed { from, to } => {
                if let Some(kind) = self.written.kinds.id_of(from)
                    && self.written.attempt(&Action::RenameKind {
                        kind,
                        to: to.clone(),
                    })
                {
                    self.rename_kind(from, to);
                }
            }

            // It goes at once, because a later rename may take its name.
            CastChange::Removed(kind) => {
                if let Some(id) = self.written.kinds.id_of(kind) {
                    self.write(&Action::Remove(Owner::Kind(id)));
                }
            }
            CastChange::Cleared(_) | CastChange::Arranged(_) => {}
        }
    }

    fn write(&mut self, change: &Action) {
        let document = &mut self.document;
        let kind = match change.owner() {
            Some(Owner::Kind(id)) => self.written.kinds.name_of(id),
            _ => Arc::default(),
        };
        match *change {
            Action::NewKind { ref name, .. } => {
                document::table(document, &["kind", name]);
                self.written.attempt(change);
            }
            Action::Remove(Owner::Kind(id)) => {
                document::remove(document, &["kind", &kind]);
                self.drop_tables(&kind);
                self.written.kinds.remove(id);
            }
            // A component is in a file by way of its keys, so its first one is spelt out.
            Action::Attach(_, behaviour) => {
                let (key, value) = match behaviour.params().next().map(ParamId::spec) {
                    Some(spec) => (
                        spec.key,
                        values::parameter(spec.param_type, &(behaviour.default)().get(0)),
                    ),
                    None => (behaviour.name, InlineTable::new().into()),
                };
                document::set(document, &kind_path(&kind, key), value);
            }
            Action::Detach(_, behaviour) => {
                for key in top_keys(behaviour) {
                    document::remove(document, &kind_path(&kind, key));
                }
            }
            Action::Set(address, ref value) => {
                if let Ok(value) = value.resolve(&self.written.kinds) {
                    self.set(&kind, address, &value);
                }
            }
            Action::Paint { ref cells, wall }
                if !self.redraws_map || paint(document, self.wanted, cells, wall).is_none() =>
            {
                self.appended += &actions::action(0, change, &self.written);
            }
            _ => {}
        }
    }

    fn set(&mut self, kind: &str, address: Address, value: &Value) {
        let (spec, whole_path) = (address.spec(), address.path(&self.written.kinds));
        let place;
        let (path, can_be_left_out) = match address {
            // Left out, a key is its default, and the last key of a component takes the component with it.
            Address::Param(_, ParamId { behaviour, index }) => (
                kind_path(kind, spec.key),
                (behaviour.default)().get(index) == *value && spec.key.contains('.'),
            ),
            Address::Element(id, _) => {
                place = document::place_of(&mut self.document, id).unwrap_or_default();
                // A launch must spell out its velocity, even the default one.
                if let (Value::Word("launch"), Some(rule)) = (value, self.wanted.rules.0.get(&id.1))
                {
                    document::set(
                        &mut self.document,
                        &["rule", &place, "velocity"],
                        values::pair(rule.velocity),
                    );
                }
                (vec![id.0.word(), &place, spec.key], true)
            }
            _ => (whole_path.split('.').collect(), true),
        };
        let is_empty = *value == Value::None || *value == Value::Tags(Arc::default());
        if spec.key == "box" && is_empty {
            let radius = self
                .wanted
                .kinds
                .named(kind)
                .map_or(0.0, |(_, kind)| kind.shape().radius);
            document::set(
                &mut self.document,
                &kind_path(kind, "radius"),
                values::number(radius),
            );
        } else if is_empty && can_be_left_out {
            document::remove(&mut self.document, &path);
        } else {
            document::set(
                &mut self.document,
                &path,
                values::parameter(spec.param_type, value),
            );
        }
    }

    /// A kind's default colour goes by its place in the file, which removing another kind changes.
    fn pin_colors(&mut self) {
        for (index, name) in document::kind_names(&self.document).iter().enumerate() {
            let path = kind_path(name, "color");
            if let Some(tint) = self
                .wanted
                .kinds
                .named(name)
                .ok()
                .and_then(|(_, kind)| kind.get::<Tint>())
                && *tint != Tint::nth(index)
                && document::find(self.document.as_item_mut(), &path).is_none()
            {
                document::set(
                    &mut self.document,
                    &path,
                    values::parameter(ParamType::Color, &Value::Color(tint.0)),
                );
            }
        }
    }

    /// Lists the keys of a game's own behaviours, so that the wanderlab program still opens the file.
    fn list_game_keys(&mut self) {
        let mut listed: Vec<String> = match self.document.get(GAME_KEYS).and_then(Item::as_value) {
            Some(toml_edit::Value::Array(keys)) => keys
                .iter()
                .filter_map(|key| Some(key.as_str()?.to_owned()))
                .collect(),
            other => other
                .and_then(|key| key.as_str())
                .map(str::to_owned)
                .into_iter()
                .collect(),
        };
        let before = listed.len();
        let used = self
            .wanted
            .kinds
            .iter()
            .flat_map(|(_, kind)| kind.behaviours().map(DynBehaviour::behaviour_type));
        for key in used
            .filter(|behaviour| !built_in_registry().has(behaviour))
            .flat_map(top_keys)
        {
            if !listed.iter().any(|known| known == key) {
                listed.push(key.to_owned());
            }
        }
        if listed.len() > before {
            document::set(
                &mut self.document,
                &[GAME_KEYS],
                listed.into_iter().collect(),
            );
        }
    }

    /// Drops the tables that are about a kind, and the legend's spawns of it.
    fn drop_tables(&mut self, kind: &str) {
        document::drop_legend_spawns(&mut self.document, kind);
        let registry = self.registry;
        let is_about_it = |table: &dyn TableLike| {
            text_at(table, "kind") == Some(kind)
                || text_at(table, "set")
                    .and_then(|path| key_of(path, kind, registry))
                    .is_some()
                || sets_a_kind(table, registry) && text_at(table, "to") == Some(kind)
        };
        document::drop_tables(&mut self.document, &ACTION_TABLES, is_about_it);
    }

    /// The kind has its new name in `written` already.
    fn rename_kind(&mut self, from: &str, to: &str) {
        let (document, kinds) = (&mut self.document, &self.written.kinds);
        if let Some(tables) = document.get_mut("kind").and_then(Item::as_table_like_mut) {
            document::rename(tables, from, to);
        }
        for entry in document::legend_spawns(document, from) {
            document::replace(&mut entry["spawn"], to.into());
        }
        for (user, param) in kinds.references_to(to) {
            document::set(
                document,
                &kind_path(&kinds.name_of(user), param.spec().key),
                to.into(),
            );
        }
        for name in ACTION_TABLES.into_iter().chain(["goal", "rule"]) {
            for table in document::tables(document, name) {
                let sets_a_kind = sets_a_kind(table, self.registry);
                for (key, item) in table.iter_mut() {
                    let renamed = match (key.get(), item.as_str()) {
                        ("kind" | "like" | "gather" | "when" | "touches", Some(name))
                            if name == from =>
                        {
                            Some(to.to_owned())
                        }
                        ("to", Some(name)) if name == from && sets_a_kind => Some(to.to_owned()),
                        ("set", Some(path)) => {
                            key_of(path, from, self.registry).map(|key| format!("kind.{to}.{key}"))
                        }
                        _ => None,
                    };
                    if let Some(renamed) = renamed {
                        document::replace(item, renamed.into());
                    }
                }
            }
        }
    }
}

/// The key, if `path` is `kind.NAME.key`.
fn key_of<'a>(path: &'a str, kind: &str, registry: &Registry) -> Option<&'a str> {
    path.strip_prefix("kind.")?
        .strip_prefix(kind)?
        .strip_prefix('.')
        .filter(|key| registry.param(key).is_ok())
}

/// Whether this is an `[[edit]]` whose value may be a kind's name.
fn sets_a_kind(table: &dyn TableLike, registry: &Registry) -> bool {
    let mut keys = registry
        .params()
        .map(ParamId::spec)
        .filter(|spec| spec.param_type.names_kind());
    text_at(table, "set").is_some_and(|path| {
        path == "goal.gather"
            || path.starts_with("rule.") && !path.ends_with(".then")
            || keys.any(|spec| path.ends_with(spec.key))
    })
}

/// Redraws cells in a map that is in the text, one letter a cell. `None` if that would cover the start.
fn paint(document: &mut DocumentMut, stage: &Stage, cells: &[UVec2], wall: bool) -> Option<()> {
    let item = document::find(document.as_item_mut(), &["arena", "map"])?;
    let text = item.as_str()?;
    let (mut rows, floor) = (document::map_rows(text), document::floor_letter(text));
    let brick = if text.contains('1') { '1' } else { '#' };
    for cell in cells {
        let row = rows.get_mut((stage.arena.cells.size().y - 1 - cell.y) as usize)?;
        row.resize(row.len().max(cell.x as usize + 1), floor);
        let letter = &mut row[cell.x as usize];
        if "NESW".contains(*letter) {
            return None;
        }
        if grid::is_wall(*letter) != wall {
            *letter = if wall { brick } else { floor };
        }
    }
    document::draw_map(item, &rows);
    Some(())
}
