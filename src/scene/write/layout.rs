//! Writing a [`Layout`] over the scene's own spawns and the actions on its bodies.

use std::collections::{BTreeMap, BTreeSet};

use toml_edit::{DocumentMut, Item, TableLike};

use super::{actions, document, elements};
use crate::scene::layout::{Layout, LayoutEntry, is_among};
use crate::sim::replay::{Action, Setup, Spawn, Stage};

/// The document must still have all the spawns of `scene`. Returns the tables to add at its end.
pub fn write(document: &mut DocumentMut, scene: &Setup, layout: &Layout) -> String {
    let kept: BTreeMap<usize, &Spawn> = layout
        .entries
        .iter()
        .filter_map(|entry| entry.authored.zip(entry.spawn()))
        .collect();
    let spawns = scene
        .log
        .iter()
        .enumerate()
        .filter_map(|(place, (_, action))| match &**action {
            Action::Spawn(spawn) => Some((spawn, kept.get(&place).copied())),
            _ => None,
        });
    let (from_map, from_tables): (Vec<_>, Vec<_>) =
        spawns.partition(|(spawn, _)| spawn.is_from_map);
    for kind in from_map
        .iter()
        .filter(|(_, now)| now.is_none())
        .map(|(spawn, _)| spawn.kind)
        .collect::<BTreeSet<_>>()
    {
        document::drop_legend_spawns(document, &scene.stage.kinds.name_of(kind));
    }

    let mut tables: Vec<_> = document::tables(document, "spawn")
        .into_iter()
        .enumerate()
        .collect();
    tables.sort_by_cached_key(|(_, table)| document::tick_of(&**table));
    let mut gone = BTreeSet::new();
    for ((place, table), (before, now)) in tables.into_iter().zip(from_tables) {
        match now {
            Some(now) => update_spawn(table, before, now),
            None => _ = gone.insert(place),
        }
    }
    if !gone.is_empty() {
        document::make_appendable(document);
        let mut places = 0..;
        if let Some(tables) = document
            .get_mut("spawn")
            .and_then(Item::as_array_of_tables_mut)
        {
            tables.retain(|_| places.next().is_some_and(|place| !gone.contains(&place)));
        }
    }
    if scene
        .log
        .iter()
        .filter_map(|(_, action)| action.body())
        .any(|id| is_among(&layout.dropped, id))
    {
        drop_actions_on(document, |id| is_among(&layout.dropped, id));
    }

    let stage = Stage {
        kinds: layout.kinds.clone(),
        ..scene.stage.clone()
    };
    let table = |entry: &LayoutEntry| match entry.spawn() {
        Some(spawn) => actions::spawn(entry.tick, spawn, &layout.kinds.name_of(spawn.kind)),
        None => actions::action(entry.tick, &entry.action, &stage),
    };
    layout
        .entries
        .iter()
        .filter(|entry| entry.authored.is_none())
        .map(table)
        .collect()
}

pub fn drop_actions_on(document: &mut DocumentMut, is_gone: impl Fn(u32) -> bool) {
    let body_of = |table: &dyn TableLike| {
        document::whole_at(table, "body").or_else(|| elements::edited_id(table, "body"))
    };
    document::drop_tables(document, &["edit", "add", "remove", "move"], |table| {
        body_of(table).is_some_and(|id| is_gone(id as u32))
    });
}

/// Changes only the keys whose values differ, so that the rest stay as they were written.
fn update_spawn(table: &mut dyn TableLike, before: &Spawn, now: &Spawn) {
    let [old, new] = [before, now].map(|spawn| {
        let ids = spawn
            .has_fixed_ids
            .then(|| ("first_id", i64::from(spawn.first_id).into()));
        actions::spawn_entries(spawn, "")
            .into_iter()
            .chain(ids)
            .collect::<Vec<_>>()
    });
    for (key, _) in old
        .iter()
        .filter(|(key, _)| new.iter().all(|(kept, _)| kept != key))
    {
        table.remove(key);
    }
    for (key, value) in new {
        if !old
            .iter()
            .any(|(own, was)| *own == key && was.to_string() == value.to_string())
        {
            document::replace(table.entry(key).or_insert(Item::None), value);
        }
    }
    // A speed of 0 is the default, which the author may have written out.
    if now.velocity.is_some() {
        table.remove("speed");
    }
}
