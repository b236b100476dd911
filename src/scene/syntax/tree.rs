//! Edits to a TOML tree that keep the comments and spacing around them.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::parse;
use crate::files::error::SceneError;

/// Keys with their values. A key with dots is a path.
pub type Entries = Vec<(&'static str, Value)>;

pub fn open(text: &str, name: &str) -> Result<DocumentMut, SceneError> {
    Ok(parse::parse(&parse::with_forward_slashes(text), name)?.into_mut())
}

/// The document's text, with a last line end only if `original` has one.
pub fn text(toml: &DocumentMut, original: &str) -> String {
    let mut text = toml.to_string();
    if !original.is_empty() && !original.ends_with('\n') && text.ends_with('\n') {
        text.pop();
    }
    text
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

/// The table at `path`, made if need be. `None` if something else is in the way.
pub fn table<'a>(mut item: &'a mut Item, path: &[&str]) -> Option<&'a mut Item> {
    for (depth, key) in path.iter().enumerate() {
        if child(item, key).is_none() {
            // Tables get headers down to `[kind.NAME]` and its like, and are inline below.
            let has_header =
                depth == 0 || depth == 1 && ["kind", "arena", "level"].contains(&path[0]);
            let new = if has_header && item.is_table() {
                let mut headed = Table::new();
                headed.set_implicit(depth + 1 < path.len());
                Item::Table(headed)
            } else {
                Item::Value(InlineTable::new().into())
            };
            item.as_table_like_mut()?.insert(key, new);
            tidy(item);
        }
        item = child(item, key)?;
    }
    Some(item)
}

/// An inline table keeps its closing space on its last value, so it is spaced again after a change.
fn tidy(table: &mut Item) {
    if let Some(inline) = table.as_inline_table_mut()
        && !inline.to_string().contains('\n')
    {
        inline.fmt();
    }
}

/// Moves whatever is at one path to another. Nothing happens if there is nothing there.
pub fn move_item(root: &mut Item, from: &[&str], to: &[&str]) -> Option<()> {
    let (key, parents) = to.split_last()?;
    let mut item = find(root, from)?.clone();
    remove(root, from);
    if let Some(table) = item.as_table_mut() {
        table.set_position(None);
    }
    table(root, parents)?.as_table_like_mut()?.insert(key, item);
    Some(())
}

pub fn replace(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

pub fn set(root: &mut Item, path: &[&str], value: Value) -> Option<()> {
    let (key, parents) = path.split_last()?;
    let parent = table(root, parents)?;
    if let Some(item) = child(parent, key).filter(|item| item.is_value()) {
        replace(item, value);
    } else {
        let entries = parent.as_table_like_mut()?;
        entries.remove(key);
        entries.insert(key, Item::Value(value));
        tidy(parent);
    }
    Some(())
}

pub fn remove(root: &mut Item, path: &[&str]) {
    if let Some((key, parents)) = path.split_last()
        && let Some(parent) = find(root, parents)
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

/// Changes a table that stands for `old` to stand for `new`. A key whose value is the same in both
/// stays as its author wrote it, or left it out.
pub fn update(table: &mut Item, old: &Entries, new: &Entries) {
    let path = |key: &'static str| key.split('.').collect::<Vec<_>>();
    for (key, _) in old {
        if new.iter().all(|(kept, _)| kept != key) {
            remove(table, &path(key));
        }
    }
    for entry in new.iter().filter(|entry| !contains(old, entry)) {
        set(table, &path(entry.0), entry.1.clone());
    }
}

pub fn contains(entries: &Entries, (key, value): &(&str, Value)) -> bool {
    entries
        .iter()
        .any(|own| own.0 == *key && own.1.to_string() == value.to_string())
}

/// The tables of one array, in any of the ways that it can be written.
pub fn tables<'a>(root: &'a mut Item, array: &str) -> Vec<&'a mut dyn TableLike> {
    match child(root, array) {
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

/// One table of an array. An array of one may be written without its brackets.
pub fn nth<'a>(root: &'a mut Item, array: &str, index: usize) -> Option<&'a mut Item> {
    let item = child(root, array)?;
    if item.is_table_like() {
        Some(item)
    } else {
        item.get_mut(index)
    }
}

/// Keeps those tables of an array whose index `keeps`.
pub fn retain(root: &mut Item, array: &str, keeps: impl Fn(usize) -> bool) {
    let mut indices = 0..;
    let mut keeps_next = || indices.next().is_some_and(&keeps);
    match child(root, array) {
        Some(Item::ArrayOfTables(tables)) => tables.retain(|_| keeps_next()),
        Some(Item::Value(Value::Array(tables))) => tables.retain(|_| keeps_next()),
        Some(_) if !keeps_next() => remove(root, &[array]),
        _ => {}
    }
}

/// The id of each table of walls, zones or rules. One with no `id` is numbered by its tick, and
/// then by its place in the file.
pub fn element_ids(root: &mut Item, array: &str) -> Vec<u32> {
    let tables = tables(root, array);
    let mut by_tick: Vec<usize> = (0..tables.len()).collect();
    by_tick.sort_by_cached_key(|index| whole_at(tables[*index], "tick").unwrap_or(0));
    let mut ids = vec![0; tables.len()];
    for (index, number) in by_tick.into_iter().zip(0..) {
        ids[index] = whole_at(tables[index], "id").unwrap_or(number);
    }
    ids
}

fn whole_at(table: &dyn TableLike, key: &str) -> Option<u32> {
    let item = table.get(key)?;
    item.as_integer()
        .map(|whole| whole as u32)
        .or(item.as_float().map(|real| real as u32))
}

pub fn text_at<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

pub fn kind_names(root: &Item) -> Vec<String> {
    let kinds = root.get("kind").and_then(Item::as_table_like);
    let entries = kinds.iter().flat_map(|kinds| kinds.iter());
    entries.map(|(name, _)| name.to_owned()).collect()
}
