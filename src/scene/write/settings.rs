//! Writing the keys that a scene has once: its title, arena, legend, goal and view.

use bevy::math::Rect;
use indexmap::IndexMap;
use toml_edit::{Array, InlineTable, Item, Value};

use super::values::{self, pair};
use crate::import::roles::{LegendEntry, Meaning};
use crate::scene::document::Document;
use crate::scene::document::level::MapSource;
use crate::scene::document::settings::{Label, View};
use crate::scene::syntax::tree::{self, Entries};
use crate::sim::replay::WorldSettings;
use crate::sim::rules::goal::Goal;

pub fn write(root: &mut Item, old: &Document, new: &Document) {
    let has_levels = new.game.has_levels;
    // In a game, what belongs to one level is in that level's table, and not in its usual one.
    let level = ["level", &*new.level.name];
    let home = |usual: &'static [&'static str]| if has_levels { &level[..] } else { usual };
    tree::update(root, &top_level(old), &top_level(new));
    update_table(root, home(&["arena"]), &of_level(old), &of_level(new));
    if new.level.start.is_none() && old.level.start.is_some() {
        tree::remove(root, &["arena", "start"]);
    }
    if new.level.map != MapSource::None && old.level.arena.size != new.level.arena.size {
        tree::remove(root, &[home(&["arena"]), &["size"]].concat());
    }
    update_legend(root, &["arena"], &old.legend, &new.legend);
    update_legend(root, &level, &old.level.legend, &new.level.legend);
    update_table(root, &["view"], &view(&old.view), &view(&new.view));
    update_table(
        root,
        home(&["view"]),
        &labels(&old.view.labels),
        &labels(&new.view.labels),
    );
    if old.level.goal != new.level.goal {
        update_goal(
            root,
            &[home(&[]), &["goal"]].concat(),
            &old.level.goal,
            &new.level.goal,
        );
    }
}

fn update_goal(root: &mut Item, path: &[&str], old: &Option<Goal>, new: &Option<Goal>) {
    let is_there = tree::find(root, path).is_some();
    let Some(new) = new else {
        return tree::remove(root, if is_there { path } else { &["goal"] });
    };
    let old = old.as_ref().filter(|_| is_there);
    let mut before = values::entries(old.unwrap_or(&Goal::default()));
    // A new goal must spell these out, even at their defaults.
    before.retain(|(key, _)| old.is_some() || !["gather", "into"].contains(key));
    update_table(root, path, &before, &values::entries(new));
}

/// `parent` is the path of the table that holds the legend.
fn update_legend(
    root: &mut Item,
    parent: &[&str],
    old: &IndexMap<String, LegendEntry>,
    new: &IndexMap<String, LegendEntry>,
) {
    for name in old.keys().filter(|name| !new.contains_key(*name)) {
        tree::remove(root, &[parent, &["legend", name]].concat());
    }
    for (name, entry) in new
        .iter()
        .filter(|(name, entry)| old.get(*name) != Some(entry))
    {
        tree::set(
            root,
            &[parent, &["legend", name]].concat(),
            legend_entry(entry),
        );
    }
}

/// Makes the table only if there is something to write in it.
fn update_table(root: &mut Item, path: &[&str], old: &Entries, new: &Entries) {
    let is_same = old.len() == new.len() && new.iter().all(|entry| tree::contains(old, entry));
    if !is_same && let Some(table) = tree::table(root, path) {
        tree::update(table, old, new);
    }
}

fn top_level(document: &Document) -> Entries {
    let mut entries = values::entries(&document.settings);
    entries.retain(|(key, _)| *key != "arena.size");
    entries.extend(values::entries(&WorldSettings::of(&document.stage())));
    entries.push(("seed", (document.seed as i64).into()));
    let game = &document.game;
    entries.extend(
        game.has_levels
            .then(|| ("arena.level", (&document.level.name).into())),
    );
    entries.extend(game.joins.then(|| ("arena.join", true.into())));
    entries.extend(
        game.point_of_view
            .map(|view| ("arena.view", view.word().into())),
    );
    for (key, names) in [
        ("arena.guesses", &game.guesses),
        ("arena.confirmed", &game.confirmed),
    ] {
        entries.extend((!names.is_empty()).then(|| (key, names.iter().collect())));
    }
    entries
}

fn of_level(document: &Document) -> Entries {
    let mut entries = vec![("size", pair(document.settings.size))];
    entries.extend(document.level.start.map(|start| ("start", pair(start))));
    if let MapSource::Rows(rows) = &document.level.map {
        entries.push(("map", (&**rows).into()));
    }
    entries
}

fn legend_entry(entry: &LegendEntry) -> Value {
    let meaning = match &entry.meaning {
        Meaning::Block(block) if *entry == entry.meaning.clone().into() => {
            return block.word().into();
        }
        Meaning::Block(block) => ("block", block.word()),
        Meaning::Zone(zone) => ("zone", &**zone),
        Meaning::Spawn(kind) => ("spawn", &**kind),
        Meaning::Door(wall) => ("wall", &**wall),
    };
    let mut table = InlineTable::from_iter([meaning]);
    table.extend(
        entry
            .hit_box
            .map(|Rect { min, max }| ("rect", values::list(&[min.x, min.y, max.x, max.y]))),
    );
    table.extend(
        entry
            .path
            .as_ref()
            .map(|path| ("path", path.iter().copied().map(pair).collect::<Value>())),
    );
    table.extend(entry.speed.map(|speed| ("speed", values::number(speed))));
    table.into()
}

fn view(view: &View) -> Entries {
    let mut entries = values::entries(view);
    entries.push((
        "overlays",
        view.overlays.iter().map(|overlay| overlay.word()).collect(),
    ));

    entries
}

/// Each label has a line of its own.
fn labels(labels: &[Label]) -> Entries {
    let mut list = Array::new();
    for label in labels {
        let table =
            InlineTable::from_iter([("at", pair(label.at)), ("text", label.text.as_str().into())]);
        list.push_formatted(Value::from(table).decorated("\n  ", ""));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    vec![("label", list.into())]
}
