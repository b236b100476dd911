//! Adding, renaming and removing a game's levels, in its text.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::math::Vec2;
use toml_edit::{InlineTable, Item, Table};

use super::arrays::{ArrayChanges, arrays, can_have_level};
use super::values::pair;
use crate::scene::document::Document;
use crate::scene::document::roles::player_of;
use crate::scene::document::script::TableId;
use crate::scene::syntax::tree;

/// The cells of a new level.
const COLUMNS: usize = 30;
const ROWS: usize = 17;

/// Makes a scene of one level into a game, in which all that is drawn and placed is that level's.
pub fn make_game(root: &mut Item, document: &Document, name: &str) {
    for key in ["map", "size", "start"] {
        if key == "start" || document.game.maps.files.is_empty() {
            tree::move_item(root, &["arena", key], &["level", name, key]);
        }
    }
    if document.game.maps.files.is_empty() && tree::find(root, &["level", name, "map"]).is_none() {
        tree::set(root, &["level", name, "size"], pair(document.settings.size));
    }
    tree::move_item(root, &["goal"], &["level", name, "goal"]);
    tree::move_item(root, &["view", "label"], &["level", name, "label"]);
    let mut player = player_of(&document.kinds).map(|(id, _)| document.kinds.name_of(id));
    for array in arrays().filter(|array| can_have_level(array)) {
        for table in tree::tables(root, array) {
            // The player's own spawn serves every level.
            let is_players = |player: &mut Arc<str>| {
                array == "spawn" && tree::text_at(table, "kind") == Some(player)
            };
            if player.take_if(is_players).is_none() {
                table.insert("level", Item::Value(name.into()));
            }
        }
    }
}

/// Adds an empty level, with a floor if the game is seen from the side.
pub fn add(root: &mut Item, document: &Document, name: &str) {
    let row = |letter: &str| letter.repeat(COLUMNS) + "\n";
    let bottom = row(if document.is_side_view() { "#" } else { "." });
    tree::set(
        root,
        &["level", name, "map"],
        (row(".").repeat(ROWS - 1) + &bottom).into(),
    );
    let cell = document.level.arena.cell.x;
    let start = Vec2::new(2.5 * cell, cell + document.unit());
    tree::set(root, &["level", name, "start"], pair(start));
}

/// `new_name` gives `None` for a level that keeps its name.
pub fn rename<'a>(root: &mut Item, new_name: impl Fn(&str) -> Option<&'a str>) {
    let follow = |item: Option<&mut Item>| {
        if let Some(item) = item
            && let Some(name) = item.as_str().and_then(&new_name)
        {
            tree::replace(item, name.into());
        }
    };
    follow(tree::find(root, &["arena", "level"]));
    for array in arrays() {
        tree::tables(root, array)
            .into_iter()
            .for_each(|table| follow(table.get_mut("level")));
    }
    // All are taken out and put back, so that they keep their order.
    if let Some(levels) = tree::find(root, &["level"]).and_then(Item::as_table_like_mut) {
        let all: Table = levels
            .iter()
            .map(|(name, level)| (new_name(name).unwrap_or(name), level.clone()))
            .collect();
        levels.clear();
        for (name, level) in all {
            levels.insert(&name, level);
        }
    }
}

/// Removes the level with all that belongs to it. `listed` is its place in `map_file`, if any.
pub fn remove(root: &mut Item, document: &Document, name: &str, listed: Option<usize>) {
    if let Some(index) = listed {
        match tree::find(root, &["arena", "map_file"]).and_then(Item::as_array_mut) {
            Some(files) if files.len() > 1 => _ = files.remove(index),
            _ => ["map_file", "bounds", "wall_layers"]
                .into_iter()
                .for_each(|key| tree::remove(root, &["arena", key])),
        }
    }
    tree::remove(root, &["level", name]);
    let mut changes = ArrayChanges::new(root, None);
    let mut zones = BTreeSet::new();
    for array in arrays() {
        for (index, table) in tree::tables(root, array).into_iter().enumerate() {
            if tree::text_at(table, "level") == Some(name) {
                changes.remove(TableId { array, index });
                zones.extend(tree::text_at(table, "name").map(str::to_owned));
            }
        }
    }
    changes.apply(root);
    // A rule may outlive the last of its zones, if it is written so.
    zones.extend(document.stage().zones().map(|zone| zone.name().to_owned()));
    for rule in tree::tables(root, "rule") {
        if let Some(item) = rule.get_mut("touches")
            && let Some(zone) = item
                .as_str()
                .filter(|name| zones.contains(*name) && document.kinds.id_of(name).is_none())
        {
            let table = InlineTable::from_iter([("zone", zone)]);
            tree::replace(item, table.into());
        }
    }
}
