//! Carrying a change of the whole game into the tables that the document does not hold: those of
//! the levels that are not open, and actions on a host game's own behaviours.

use std::collections::{BTreeMap, BTreeSet};

use toml_edit::{Item, TableLike, Value};

use super::arrays::{ArrayChanges, arrays};
use super::values;
use crate::scene::document::Document;
use crate::scene::document::rescale::Factor;
use crate::scene::document::script::TableId;
use crate::scene::syntax::tree::{self, Entries};

/// The keys of a level's tables whose numbers are in pixels.
const LENGTHS: &str =
    "size start at area spacing velocity route rect polygon line path speed push into";

fn is_of_another_level(table: &dyn TableLike, document: &Document) -> bool {
    tree::text_at(table, "level").is_some_and(|level| level != document.level.name)
}

pub fn is_elsewhere(root: &mut Item, table: TableId, document: &Document) -> bool {
    let table = tree::nth(root, table.array, table.index).and_then(|item| item.as_table_like());
    table.is_some_and(|table| is_of_another_level(table, document))
}

/// The `[level.NAME]` tables of the levels that are not open.
fn level_tables<'a>(root: &'a mut Item, document: &Document) -> Vec<&'a mut Item> {
    let levels = tree::find(root, &["level"]).and_then(Item::as_table_like_mut);
    let all = levels.into_iter().flat_map(|levels| levels.iter_mut());
    all.filter(|(name, _)| name.get() != document.level.name)
        .map(|(_, level)| level)
        .collect()
}

/// Follows a change of the tile size.
pub fn rescale(root: &mut Item, old: &Document, new: &Document) {
    if old.settings.cell == new.settings.cell {
        return;
    }
    let factor = Factor(new.level.arena.cell.x / old.level.arena.cell.x);
    for level in level_tables(root, new)
        .into_iter()
        .filter_map(Item::as_table_like_mut)
    {
        scale_table(level, factor);
    }
    for array in arrays() {
        for table in tree::tables(root, array)
            .into_iter()
            .filter(|table| is_of_another_level(*table, new))
        {
            scale_table(table, factor);
        }
    }
}

fn scale_table(table: &mut dyn TableLike, factor: Factor) {
    let edited = tree::text_at(table, "set")
        .and_then(|path| path.rsplit('.').next())
        .map(str::to_owned);
    for (key, item) in table.iter_mut() {
        let key = edited
            .as_deref()
            .filter(|_| key == "to")
            .unwrap_or(key.get());
        let is_length = LENGTHS.split(' ').any(|own| own == key);
        match item {
            Item::Value(value) => scale_value(value, is_length, factor),
            Item::Table(inner) => scale_table(inner, factor),
            Item::ArrayOfTables(inner) => inner
                .iter_mut()
                .for_each(|inner| scale_table(inner, factor)),
            Item::None => {}
        }
    }
}

fn scale_value(value: &mut Value, is_length: bool, factor: Factor) {
    let number = match value {
        Value::Array(items) => {
            return items
                .iter_mut()
                .for_each(|item| scale_value(item, is_length, factor));
        }
        Value::InlineTable(inner) => return scale_table(inner, factor),
        Value::Integer(whole) if is_length => *whole.value() as f32,
        Value::Float(real) if is_length => *real.value() as f32,
        _ => return,
    };
    let decor = value.decor().clone();
    *value = values::number(factor.number(number));
    *value.decor_mut() = decor;
}

/// Follows the kinds that have been renamed or removed. The document writes the `known` tables.
pub fn follow_kinds(
    root: &mut Item,
    changes: &mut ArrayChanges,
    [old, new]: [&Document; 2],
    known: &BTreeMap<TableId, Entries>,
) {
    // Each kind's new name by its old one, or `None` if it is gone.
    let mut names: BTreeMap<&str, Option<&str>> = BTreeMap::new();
    for (kind, before) in old.kinds.iter() {
        names.insert(
            &before.name,
            new.kinds.get(kind).ok().map(|after| &*after.name),
        );
    }
    names.retain(|old, new| Some(*old) != *new);
    if names.is_empty() {
        return;
    }
    // Returns false if the item names a kind that is gone.
    let follow = |item: Option<&mut Item>| {
        let Some(item) = item else { return true };
        let text = item.as_str().unwrap_or_default().to_owned();
        let in_path = |(old, new): (&&str, &Option<&str>)| {
            let rest = text.strip_prefix(&format!("kind.{old}."))?;
            Some(new.map(|new| format!("kind.{new}.{rest}")))
        };
        let whole = names.get(&*text).map(|new| new.map(str::to_owned));
        match whole.or_else(|| names.iter().find_map(in_path)) {
            Some(Some(renamed)) => tree::replace(item, renamed.into()),
            Some(None) => return false,
            None => {}
        }
        true
    };

    let mut renumbered = BTreeSet::new();
    for (array, key) in [
        ("spawn", "kind"),
        ("edit", "set"),
        ("add", "kind"),
        ("remove", "kind"),
        ("clear", "kind"),
        ("move", ""),
    ] {
        for (index, table) in tree::tables(root, array).into_iter().enumerate() {
            let id = TableId { array, index };
            if known.contains_key(&id) {
                continue;
            }
            let level = tree::text_at(table, "level").map(str::to_owned);
            // With a spawn gone, the level's other bodies have other numbers.
            let is_about_body = table.contains_key("body")
                || tree::text_at(table, "set").is_some_and(|path| path.starts_with("body."));
            if !follow(table.get_mut(key)) || is_about_body && renumbered.contains(&level) {
                changes.remove(id);
                renumbered.extend((array == "spawn").then_some(level));
            }
        }
    }
    for level in level_tables(root, new) {
        if !follow(tree::find(level, &["goal", "gather"])) {
            tree::remove(level, &["goal"]);
        }
        let legend = tree::find(level, &["legend"]).and_then(Item::as_table_like_mut);
        for (_, entry) in legend.into_iter().flat_map(|legend| legend.iter_mut()) {
            if !follow(tree::find(entry, &["spawn"])) {
                tree::replace(entry, "floor".into());
            }
        }
    }
}
