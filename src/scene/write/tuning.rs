//! A scene with a run's tuning written into it, as if its author had typed those values.

use std::sync::Arc;

use bevy::prelude::UVec2;
use toml_edit::{DocumentMut, Item, TableLike};

use super::{actions, changes, document, values};
use crate::scene::error::{SceneError, line_at};
use crate::scene::map::grid;
use crate::scene::read::ACTION_TABLES;
use crate::scene::{Origin, SceneFile, read};
use crate::sim::catalog;
use crate::sim::door::action::{Action, Address, Owner};
use crate::sim::door::spawn::{NO_ROOM, Spawn};
use crate::sim::param::Form;
use crate::sim::stage::Stage;
use crate::sim::tint::Tint;
use crate::sim::value::Value;

/// The text of `scene`, changed to have the kinds, walls, rules and goal of `stage`.
///
/// `done` is what the user did since `scene` was read. It tells renames from new kinds, and has
/// the spawns, which become part of tick 0.
pub fn tuned<'a>(
    scene: &SceneFile,
    stage: &Stage,
    done: impl IntoIterator<Item = &'a Action>,
) -> Result<String, SceneError> {
    let mut document = document::open(&scene.text, &scene.origin.name)?;
    let untouched = document.to_string();
    let (mut written, mut spawns) = (scene.setup.painted_stage(), Vec::<Spawn>::new());
    for action in done {
        match action {
            Action::RenameKind { from, to } => {
                if written.kinds.id_of(from).is_some() && written.perform(action).is_ok() {
                    rename_kind(&mut document, &written, from, to);
                }
                spawns
                    .iter_mut()
                    .filter(|spawn| spawn.kind == *from)
                    .for_each(|spawn| spawn.kind = to.clone());
            }
            Action::Spawn(spawn) => spawns.push(spawn.clone()),
            Action::Remove(Owner::Body(id)) => {
                spawns.retain(|spawn| (spawn.first_id, spawn.count) != (*id, 1))
            }
            Action::Clear(kind) | Action::Remove(Owner::Kind(kind)) => {
                spawns.retain(|spawn| spawn.kind != *kind);
                drop_tables(&mut document, &["spawn"], kind);
                // It goes at once, because a later rename may take its name.
                if let (Action::Remove(_), Some(id)) = (action, written.kinds.id_of(kind)) {
                    written.kinds.remove(id);
                    write(&mut document, stage, action);
                }
            }
            _ => {}
        }
    }

    let mut appended = String::new();
    for change in changes::between(&written, stage) {
        appended += &write(&mut document, stage, &change);
    }
    // A kind's default colour goes by its place in the file, which removing another kind changes.
    let order: Vec<String> = document::kind_names(&document);
    for (index, name) in order.iter().enumerate() {
        if let Some(tint) = stage.kinds.named(name).ok().and_then(|(_, kind)| kind.get::<Tint>())
            && *tint != Tint::nth(index)
            && document::find(document.as_item_mut(), &kind_path(name, "color")).is_none()
        {
            document::set(
                &mut document,
                &kind_path(name, "color"),
                values::parameter(Form::Color, &Value::Color(tint.0)),
            );
        }
    }
    appended.extend(spawns.iter().map(actions::opening_spawn));
    if !appended.is_empty() {
        document::make_appendable(&mut document);
    }
    if appended.is_empty() && document.to_string() == untouched {
        return Ok(scene.text.clone());
    }
    // It no longer ends as it was recorded, and should not claim to.
    document::remove(&mut document, &["recording", "hash"]);
    Ok(document::text(&document, &scene.text, &appended))
}

/// Reads tuned text. A wall or a larger body may have left a spawn no room, and that must not cost
/// the tuning: such a spawn goes anywhere free instead, or failing that is emptied, with a warning.
pub fn read_tuned(text: &str, origin: &Origin) -> Result<SceneFile, SceneError> {
    let (mut text, mut warnings) = (text.to_owned(), Vec::new());
    loop {
        let error = match read::scene(&text, origin.clone()) {
            Ok(scene) => {
                return Ok(SceneFile { warnings: [warnings, scene.warnings.clone()].concat(), ..scene });
            }
            Err(error) if error.key.starts_with("spawn") && error.message.contains(NO_ROOM) => error,
            Err(error) => return Err(error),
        };
        let mut document = document::open(&text, &origin.name)?;
        if !document.contains_array_of_tables("spawn") {
            document::make_appendable(&mut document);
            text = document.to_string();
            continue;
        }
        let parsed = read::syntax::parse(&text, &origin.name)?;
        let starts =
            parsed["spawn"].as_array_of_tables().into_iter().flatten().filter_map(|table| table.span());
        let count = starts.filter(|span| Some(line_at(text.as_bytes(), span.start)) <= error.line).count();
        let Some(spawn) = document::tables(&mut document, "spawn").into_iter().take(count).last() else {
            return Err(error);
        };

        let had_place = ["at", "area"].into_iter().any(|key| spawn.remove(key).is_some());
        let grid = spawn.remove("grid").and_then(|grid| {
            grid.as_array()?.iter().map(toml_edit::Value::as_integer).product::<Option<i64>>()
        });
        spawn.remove("spacing");
        if let Some(count) = if had_place { grid } else { Some(0) } {
            spawn.insert("count", toml_edit::value(count));
        }
        let outcome = if had_place { "now goes anywhere free" } else { "now has a count of 0" };
        warnings.push(format!(
            "The spawn of `{}` has no room left, so it {outcome}.",
            self::text(spawn, "kind").unwrap_or_default()
        ));
        text = document.to_string();
    }
}

fn kind_path<'a>(kind: &'a str, key: &'a str) -> Vec<&'a str> {
    ["kind", kind].into_iter().chain(key.split('.')).collect()
}

/// Writes one change in its place, or returns a table for it if it has none.
fn write(document: &mut DocumentMut, stage: &Stage, change: &Action) -> String {
    match change {
        Action::NewKind { name, .. } => _ = document::table(document, &["kind", name]),
        Action::Remove(Owner::Kind(name)) => {
            document::remove(document, &["kind", name]);
            drop_tables(document, &ACTION_TABLES, name);
        }
        // A component is in a file by way of its keys, so its first one is spelt out.
        Action::Attach(owner, part) => {
            if let Ok(blank) = catalog::behaviour(part) {
                write(
                    document,
                    stage,
                    &Action::Set(Address::Part(owner.clone(), blank.spec(0).key), blank.get(0)),
                );
            }
        }
        Action::Detach(Owner::Kind(kind), part) => {
            let keys =
                catalog::behaviour(part).into_iter().flat_map(|blank| blank.specs()).map(|spec| spec.key);
            keys.chain([*part]).for_each(|key| document::remove(document, &kind_path(kind, key)));
        }
        Action::Set(Address::Part(Owner::Kind(kind), "box"), Value::None) => {
            let radius = stage.kinds.named(kind).map_or(0.0, |(_, kind)| kind.shape().radius);
            document::set(document, &kind_path(kind, "radius"), values::number(radius));
        }
        Action::Set(address, value) => {
            let text = address.to_string();
            let path = match address {
                Address::Part(Owner::Kind(kind), key) => kind_path(kind, key),
                _ => text.split('.').collect(),
            };
            if *value == Value::None || *value == Value::Tags(Arc::default()) {
                document::remove(document, &path);
            } else {
                document::set(document, &path, values::parameter(address.form(), value));
            }
        }
        Action::Paint { cells, wall } if paint(document, stage, cells, *wall).is_none() => {
            return actions::action(0, change);
        }
        _ => {}
    }
    String::new()
}

/// Redraws cells in a map that is in the text, one letter a cell. `None` if there is no such map.
fn paint(document: &mut DocumentMut, stage: &Stage, cells: &[UVec2], wall: bool) -> Option<()> {
    // Tables that paint would undo a change made under them.
    if document.contains_key("paint") {
        return None;
    }
    let item = document::find(document.as_item_mut(), &["arena", "map"])?;
    let text = item.as_str().filter(|text| !text.contains([',', ';', '\t', '"', '\\']))?;
    let mut rows: Vec<Vec<char>> = text
        .trim_end()
        .lines()
        .skip_while(|row| row.trim().is_empty())
        .map(|row| row.chars().collect())
        .collect();
    let floor = if text.contains('0') { '0' } else { '.' };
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
    let drawn: String = rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect();
    document::replace(item, format!("\"\"\"\n{drawn}\"\"\"").parse().ok()?);
    Some(())
}

/// The key, if `path` is `kind.NAME.key`.
fn key_of<'a>(path: &'a str, kind: &str) -> Option<&'a str> {
    path.strip_prefix("kind.")?
        .strip_prefix(kind)?
        .strip_prefix('.')
        .filter(|key| catalog::param(key).is_ok())
}

fn text<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

/// Drops the tables of these arrays that are about a kind.
fn drop_tables(document: &mut DocumentMut, arrays: &[&str], kind: &str) {
    document::make_appendable(document);
    for name in arrays {
        if let Some(tables) = document.get_mut(name).and_then(Item::as_array_of_tables_mut) {
            tables.retain(|table| {
                text(table, "kind") != Some(kind)
                    && text(table, "set").and_then(|path| key_of(path, kind)).is_none()
            });
        }
    }
}

/// `stage` has been renamed already.
fn rename_kind(document: &mut DocumentMut, stage: &Stage, from: &str, to: &str) {
    if let Some(kinds) = document.get_mut("kind").and_then(Item::as_table_like_mut) {
        document::rename(kinds, from, to);
    }
    for (kind, key) in stage.references_to(to) {
        document::set(document, &kind_path(&kind, key), to.into());
    }
    for name in ACTION_TABLES.into_iter().chain(["goal"]) {
        for table in document::tables(document, name) {
            let names_kind = text(table, "set")
                .is_some_and(|path| [".from", ".target", ".gather"].iter().any(|end| path.ends_with(end)));
            for (key, item) in table.iter_mut() {
                let renamed = match (key.get(), item.as_str()) {
                    ("kind" | "like" | "gather", Some(name)) if name == from => Some(to.to_owned()),
                    ("to", Some(name)) if name == from && names_kind => Some(to.to_owned()),
                    ("set", Some(path)) => key_of(path, from).map(|key| format!("kind.{to}.{key}")),
                    _ => None,
                };
                renamed.into_iter().for_each(|renamed| document::replace(item, renamed.into()));
            }
        }
    }
}
