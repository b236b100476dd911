//! Writing the keys that a scene has once: its title, arena, legend, goal and view.

use toml_edit::{Array, InlineTable, Item, Value};

use super::values::{self, pair};
use crate::import::roles::Meaning;
use crate::scene::document::Document;
use crate::scene::document::level::MapSource;
use crate::scene::document::settings::{Label, View};
use crate::scene::syntax::tree::{self, Entries};
use crate::sim::replay::WorldSettings;
use crate::sim::rules::goal::Goal;

pub fn write(root: &mut Item, old: &Document, new: &Document) {
    tree::update(root, &top_level(old), &top_level(new));
    if new.level.map != MapSource::None && old.level.arena.size != new.level.arena.size {
        tree::remove(root, &["arena", "size"]);
    }
    for (name, meaning) in &new.legend {
        if old.legend.get(name) != Some(meaning) {
            tree::set(root, &["arena", "legend", name], legend_entry(meaning));
        }
    }
    update_table(root, "view", &view(&old.view), &view(&new.view));
    match &new.level.goal {
        Some(goal) => {
            let mut before = values::entries(old.level.goal.as_ref().unwrap_or(&Goal::default()));
            // A new goal must spell these out, even at their defaults.
            before.retain(|(key, _)| old.level.goal.is_some() || !["gather", "into"].contains(key));
            update_table(root, "goal", &before, &values::entries(goal));
        }
        None => tree::remove(root, &["goal"]),
    }
}

/// Makes the table only if there is something to write in it.
fn update_table(root: &mut Item, name: &str, old: &Entries, new: &Entries) {
    let is_same = old.len() == new.len() && new.iter().all(|entry| tree::contains(old, entry));
    if !is_same && let Some(table) = tree::table(root, &[name]) {
        tree::update(table, old, new);
    }
}

fn top_level(document: &Document) -> Entries {
    let mut entries = values::entries(&document.settings);
    entries.extend(values::entries(&WorldSettings::of(&document.stage())));
    entries.push(("seed", (document.seed as i64).into()));
    entries.extend(
        document
            .level
            .start
            .map(|start| ("arena.start", pair(start))),
    );
    match &document.level.map {
        MapSource::None => {}
        MapSource::Rows(rows) => entries.push(("arena.map", (&**rows).into())),
        MapSource::File(file) => {
            entries.extend(file.level.as_ref().map(|name| ("arena.level", name.into())));
            entries.extend(
                file.takes_in_objects
                    .then(|| ("arena.bounds", "objects".into())),
            );
        }
    }
    entries
}

fn legend_entry(meaning: &Meaning) -> Value {
    match meaning {
        Meaning::Block(block) => block.word().into(),
        Meaning::Zone(zone) => InlineTable::from_iter([("zone", &**zone)]).into(),
        Meaning::Spawn(kind) => InlineTable::from_iter([("spawn", &**kind)]).into(),
    }
}

fn view(view: &View) -> Entries {
    let mut entries = values::entries(view);
    entries.push((
        "overlays",
        view.overlays.iter().map(|overlay| overlay.word()).collect(),
    ));
    entries.push(("label", labels(&view.labels)));
    entries
}

/// Each label has a line of its own.
fn labels(labels: &[Label]) -> Value {
    let mut list = Array::new();
    for label in labels {
        let table =
            InlineTable::from_iter([("at", pair(label.at)), ("text", label.text.as_str().into())]);
        list.push_formatted(Value::from(table).decorated("\n  ", ""));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    list.into()
}
