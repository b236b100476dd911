//! Edits to TOML that keep the comments and spacing around them.

use std::path::Path;

use toml_edit::{DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use crate::files::error::SceneError;
use crate::import::map;
use crate::scene::read::{ACTION_TABLES, syntax};
use crate::sim::replay::{ElementId, ElementType};
use crate::sim::terrain::outline::OUTLINE_KEYS;

pub fn open(text: &str, name: &str) -> Result<DocumentMut, SceneError> {
    Ok(syntax::parse(&syntax::with_forward_slashes(text), name)?.into_mut())
}

/// A number in the path picks one of an array's tables.
fn child<'a>(item: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    if item.is_table_like() {
        return item
            .as_table_like_mut()?
            .get_mut(key)
            .filter(|child| !child.is_none());
    }
    item.get_mut(key.parse::<usize>().ok()?)
}

pub fn find<'a>(item: &'a mut Item, path: &[&str]) -> Option<&'a mut Item> {
    path.iter().try_fold(item, |item, key| child(item, key))
}

pub fn replace(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

/// The table at `path`, made if need be. `None` if something else is in the way.
pub fn table<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Option<&'a mut Item> {
    let mut item = document.as_item_mut();
    for (depth, key) in path.iter().enumerate() {
        if child(item, key).is_none() {
            // Tables get headers down to `[kind.name]`, and are inline below that.
            let has_header = item.is_table() && depth < if path[0] == "kind" { 2 } else { 1 };
            let mut headed = Table::new();
            headed.set_implicit(depth + 1 < path.len());
            insert(
                item,
                key,
                if has_header {
                    Item::Table(headed)
                } else {
                    Item::Value(InlineTable::new().into())
                },
            )?;
        }
        item = child(item, key)?;
    }
    Some(item)
}

fn insert(table: &mut Item, key: &str, item: Item) -> Option<()> {
    table.as_table_like_mut()?.insert(key, item);
    tidy(table);
    Some(())
}

/// An inline table keeps its closing space on its last value, so it is spaced again after a change.
fn tidy(table: &mut Item) {
    if let Some(inline) = table
        .as_inline_table_mut()
        .filter(|inline| !inline.to_string().contains('\n'))
    {
        inline.fmt();
    }
}

pub fn set(document: &mut DocumentMut, path: &[&str], value: Value) -> Option<()> {
    let (key, parents) = path.split_last()?;
    let parent = table(document, parents)?;
    // A body or a piece has one shape, so giving one takes the others away.
    let shapes: &[&str] = match parents {
        ["kind", _] => &["radius", "box"],
        [table, ..] if ElementType::named(table).is_some() => &OUTLINE_KEYS,
        _ => &[],
    };
    for rival in shapes
        .iter()
        .filter(|rival| shapes.contains(key) && *rival != key)
    {
        parent.as_table_like_mut()?.remove(rival);
    }
    match child(parent, key).filter(|item| item.is_value()) {
        Some(item) => replace(item, value),
        None => {
            parent.as_table_like_mut()?.remove(key);
            insert(parent, key, Item::Value(value))?;
        }
    }
    Some(())
}

pub fn remove(document: &mut DocumentMut, path: &[&str]) {
    if let Some((key, parents)) = path.split_last()
        && let Some(parent) = find(document.as_item_mut(), parents)
        && parent
            .as_table_like_mut()
            .and_then(|table| table.remove(key))
            .is_some()
    {
        tidy(parent);
        if parents.len() > 1 {
            keep_if_empty(parent);
        }
    }
}

/// A table that only its keys imply, as `control` in `control.accel = 900`, would vanish with the
/// last of them, and take the component or the kind with it.
fn keep_if_empty(item: &mut Item) {
    match item {
        Item::Table(table) if table.is_empty() && !table.is_dotted() => table.set_implicit(false),
        _ if item
            .as_table_like()
            .is_some_and(|table| table.is_empty() && table.is_dotted()) =>
        {
            *item = Item::Value(InlineTable::new().into());
        }
        _ => {}
    }
}

/// Takes out a recording's claim to how it ends, once it has been changed.
pub fn remove_hash(document: &mut DocumentMut) {
    remove(document, &["recording", "hash"]);
    remove(document, &["recording", "state_hash"]);
}

/// Renames a key and keeps its place, which fixes a kind's default colour.
pub fn rename(table: &mut dyn TableLike, from: &str, to: &str) {
    let names: Vec<String> = table.iter().map(|(name, _)| name.to_owned()).collect();
    for name in names {
        let key = table.key(&name).cloned().unwrap_or_else(|| Key::new(&name));
        let key = if name == from {
            Key::new(to).with_leaf_decor(key.leaf_decor().clone())
        } else {
            key
        };
        if let Some(item) = table.remove(&name) {
            table.entry_format(&key).or_insert(item);
        }
    }
}

/// The tables of one array, in any of the ways that it can be written.
pub fn tables<'a>(document: &'a mut DocumentMut, name: &str) -> Vec<&'a mut dyn TableLike> {
    match document.get_mut(name) {
        Some(Item::ArrayOfTables(tables)) => tables
            .iter_mut()
            .map(|table| table as &mut dyn TableLike)
            .collect(),
        Some(Item::Value(Value::Array(tables))) => tables
            .iter_mut()
            .filter_map(|table| Some(table.as_inline_table_mut()? as &mut dyn TableLike))
            .collect(),
        other => other
            .and_then(Item::as_table_like_mut)
            .into_iter()
            .collect(),
    }
}

/// Rewrites every array of actions as `[[name]]` tables, so that more can follow it as text.
pub fn make_appendable(document: &mut DocumentMut) {
    for name in ACTION_TABLES
        .into_iter()
        .chain(ElementType::ALL.map(ElementType::word))
    {
        if !document.contains_array_of_tables(name)
            && let Some(item) = document.remove(name)
        {
            let tables = match item.into_array_of_tables() {
                Ok(tables) => tables,
                Err(single) => single.into_table().into_iter().collect(),
            };
            document.insert(name, Item::ArrayOfTables(tables));
        }
    }
}

/// Drops those tables of these arrays that `is_dropped`.
pub fn drop_tables(
    document: &mut DocumentMut,
    arrays: &[&str],
    is_dropped: impl Fn(&dyn TableLike) -> bool,
) {
    make_appendable(document);
    for name in arrays {
        if let Some(tables) = document
            .get_mut(name)
            .and_then(Item::as_array_of_tables_mut)
        {
            tables.retain(|table| !is_dropped(table));
        }
    }
}

/// The document's text, ending as `original` does, or else with more tables after it.
pub fn text(document: &DocumentMut, original: &str, tables: &str) -> String {
    let text = document.to_string();
    match (tables.is_empty(), original.ends_with('\n')) {
        (true, true) => text,
        (true, false) => text.strip_suffix('\n').unwrap_or(&text).to_owned(),
        (false, _) => format!("{}\n{tables}", text.trim_end()),
    }
}

pub fn whole_at(table: &dyn TableLike, key: &str) -> Option<i64> {
    table.get(key).and_then(|item| {
        item.as_integer()
            .or(item.as_float().map(|real| real as i64))
    })
}

pub fn tick_of(table: &dyn TableLike) -> i64 {
    whole_at(table, "tick").unwrap_or(0)
}

/// Where an element's table is in its array, as a key of a path. One with no `id` is numbered by tick and place.
pub fn place_of(
    document: &mut DocumentMut,
    ElementId(element_type, wanted): ElementId,
) -> Option<String> {
    if document
        .get(element_type.word())
        .is_some_and(Item::is_table_like)
    {
        make_appendable(document);
    }
    let mut tables: Vec<_> = tables(document, element_type.word())
        .into_iter()
        .enumerate()
        .collect();
    tables.sort_by_cached_key(|(_, table)| tick_of(&**table));
    let is_it = |((_, table), number): &((usize, &mut dyn TableLike), i64)| {
        whole_at(&**table, "id").unwrap_or(*number) == i64::from(wanted)
    };
    tables
        .into_iter()
        .zip(0..)
        .find(is_it)
        .map(|((place, _), _)| place.to_string())
}

/// The entries of the map's legend that spawn this kind.
pub fn legend_spawns<'a>(document: &'a mut DocumentMut, kind: &str) -> Vec<&'a mut Item> {
    let legend =
        find(document.as_item_mut(), &["arena", "legend"]).and_then(Item::as_table_like_mut);
    let entries = legend
        .into_iter()
        .flat_map(|legend| legend.iter_mut())
        .map(|(_, entry)| entry);
    entries
        .filter(|entry| entry.get("spawn").and_then(Item::as_str) == Some(kind))
        .collect()
}

pub fn drop_legend_spawns(document: &mut DocumentMut, kind: &str) {
    let file = find(document.as_item_mut(), &["arena", "map_file"]).and_then(|file| file.as_str());
    // Tiles that were bodies must not turn into scenery.
    let nothing = if file.is_some_and(|file| map::has_layers(Path::new(file))) {
        "hidden"
    } else {
        "floor"
    };
    legend_spawns(document, kind)
        .into_iter()
        .for_each(|entry| replace(entry, nothing.into()));
}

pub fn kind_names(document: &DocumentMut) -> Vec<String> {
    let kinds = document.get("kind").and_then(Item::as_table_like);
    kinds
        .iter()
        .flat_map(|kinds| kinds.iter())
        .map(|(name, _)| name.to_owned())
        .collect()
}

pub fn text_at<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

/// The letters of a map that has one to a cell, top row first.
pub fn map_rows(text: &str) -> Vec<Vec<char>> {
    text.trim_end()
        .lines()
        .skip_while(|row| row.trim().is_empty())
        .map(|row| row.chars().collect())
        .collect()
}

pub fn floor_letter(map: &str) -> char {
    if map.contains('0') { '0' } else { '.' }
}

pub fn draw_map(item: &mut Item, rows: &[Vec<char>]) {
    let drawn: String = rows
        .iter()
        .flat_map(|row| row.iter().chain(&['\n']))
        .collect();
    replace(
        item,
        format!("\"\"\"\n{drawn}\"\"\"")
            .parse()
            .unwrap_or_else(|_| drawn.into()),
    );
}
