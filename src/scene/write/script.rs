//! Writing the arrays of tables: walls, zones and rules, the script, and a recording's run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml_edit::Item;

use super::actions::{self, Names};
use super::arrays::ArrayChanges;
use super::inputs;
use super::other_levels;
use super::values::whole;
use crate::import::roles::Meaning;
use crate::scene::document::Document;
use crate::scene::document::script::{Entry, TableId, all_kinds, follow_names};
use crate::scene::document::settings::FORMAT;
use crate::scene::file::Recording;
use crate::scene::syntax::tree::{self, Entries};
use crate::sim::body::{Controls, Kinds};
use crate::sim::params::Value;
use crate::sim::replay::{Action, Address, Element, NewValue};
use crate::sim::rules::CRUSH;

/// A document and any recording of it, which share one file.
pub struct Scripted<'a> {
    pub document: &'a Document,
    recording: Option<&'a Recording>,
    /// The entries of both in the order that they happen, each with whether it is the recording's.
    entries: Vec<(&'a Entry, bool)>,
    /// The names that a rule can give plainly for what it touches.
    touchable: BTreeSet<Arc<str>>,
}

/// One entry, as it would be written afresh.
struct Rendered<'a> {
    entry: &'a Entry,
    is_played: bool,
    array: &'static str,
    keys: Entries,
}

impl<'a> Scripted<'a> {
    pub fn new(document: &'a Document, recording: Option<&'a Recording>) -> Self {
        let own = document.level.script.iter().map(|entry| (entry, false));
        let played = recording
            .iter()
            .flat_map(|recording| recording.played.iter());
        let mut entries: Vec<_> = own.chain(played.map(|entry| (entry, true))).collect();
        entries.retain(|(entry, _)| !entry.is_from_map());
        entries.sort_by_cached_key(|(entry, _)| entry.tick);

        let mut touchable: BTreeSet<Arc<str>> = document.kinds.names().map(Arc::from).collect();
        touchable.extend(document.stage().zones().map(|zone| zone.name.clone()));
        touchable.insert(CRUSH.into());
        for entry in document
            .legend
            .values()
            .chain(document.level.legend.values())
        {
            if let Meaning::Zone(name) = &entry.meaning {
                touchable.insert(name.clone());
            }
        }
        touchable.extend(
            entries
                .iter()
                .filter_map(|(entry, _)| name_given_by(&entry.action)),
        );
        Self {
            document,
            recording,
            entries,
            touchable,
        }
    }

    pub fn all_kinds(&self) -> Kinds {
        all_kinds(
            &self.document.kinds,
            self.entries.iter().map(|(entry, _)| *entry),
        )
    }

    fn names<'k>(&'k self, kinds: &'k Kinds) -> Names<'k> {
        Names {
            kinds,
            touchable: &self.touchable,
        }
    }

    fn rendered(&self) -> Vec<Rendered<'a>> {
        let mut kinds = self.document.kinds.clone();
        let mut rendered = Vec::new();
        for &(entry, is_played) in &self.entries {
            if let Some((array, keys)) =
                actions::table(entry.tick, &entry.action, self.names(&kinds))
            {
                rendered.push(Rendered {
                    entry,
                    is_played,
                    array,
                    keys,
                });
            }
            follow_names(&mut kinds, &entry.action);
        }
        rendered
    }

    fn inputs(&self) -> &'a [(u32, Controls)] {
        &self
            .recording
            .map_or(&self.document.level.script, |recording| &recording.played)
            .inputs
    }

    fn recording_keys(&self) -> Option<Entries> {
        let recording = self.recording?;
        let mut keys = vec![("ticks", whole(recording.ticks))];
        keys.extend(
            recording
                .hash
                .map(|hash| ("state_hash", format!("{hash:016x}").into())),
        );
        let timed = self
            .document
            .level
            .script
            .iter()
            .filter(|entry| entry.tick > 0)
            .count();
        keys.extend((timed > 0).then(|| ("scene_actions", whole(timed as u32))));
        Some(keys)
    }
}

/// The name that an action gives to a kind or a zone.
fn name_given_by(action: &Action) -> Option<Arc<str>> {
    match action {
        Action::AddElement(_, element) if let Element::Zone(zone) = &**element => {
            Some(zone.name.clone())
        }
        Action::Set(address @ Address::Element(..), NewValue::Plain(Value::Text(name)))
            if address.spec().key == "name" =>
        {
            Some(name.clone())
        }
        _ => action.new_name().cloned(),
    }
}

pub fn write(root: &mut Item, arrays: &mut ArrayChanges, old: &Scripted, new: &Scripted) {
    let mut old_tables = BTreeMap::new();
    for rendered in old.rendered() {
        old_tables.extend(rendered.entry.table.map(|table| (table, rendered.keys)));
    }
    write_elements(root, arrays, old, new, &old_tables);
    other_levels::follow_kinds(root, arrays, [old.document, new.document], &old_tables);

    let (played, own): (Vec<_>, Vec<_>) = new
        .rendered()
        .into_iter()
        .partition(|rendered| rendered.is_played);
    for rendered in own {
        write_entry(root, arrays, rendered, &mut old_tables);
    }
    write_recording_table(root, arrays, old, new);
    for rendered in played {
        write_entry(root, arrays, rendered, &mut old_tables);
    }
    old_tables
        .into_keys()
        .for_each(|table| arrays.remove(table));

    if old.inputs() != new.inputs() {
        tree::remove(root, &["input"]);
        let end = new.recording.map_or(0, |recording| recording.ticks);
        for keys in inputs::spans(new.inputs(), end) {
            arrays.add("input", keys, None);
        }
    }
}

/// Updates the entry's table, and takes that out of `old_tables`. An entry that has none gets one.
fn write_entry(
    root: &mut Item,
    arrays: &mut ArrayChanges,
    new: Rendered,
    old_tables: &mut BTreeMap<TableId, Entries>,
) {
    let Some((id, mut old)) = new.entry.table.and_then(|id| old_tables.remove_entry(&id)) else {
        let adds_element = matches!(*new.entry.action, Action::AddElement(..));
        return arrays.add(
            new.array,
            new.keys,
            new.entry.action.element().filter(|_| adds_element),
        );
    };
    // A file may spell out a speed of 0, which cannot stand beside a velocity.
    if new
        .entry
        .spawn()
        .is_some_and(|spawn| spawn.velocity.is_some())
    {
        old.push(("speed", 0.into()));
    }
    if let Some(table) = tree::nth(root, id.array, id.index) {
        tree::update(table, &old, &new.keys);
    }
}

/// The walls, zones and rules that are there from the start.
fn write_elements(
    root: &mut Item,
    arrays: &mut ArrayChanges,
    old: &Scripted,
    new: &Scripted,
    timed: &BTreeMap<TableId, Entries>,
) {
    let old_stage = old.document.stage();
    let new_stage = new.document.stage();
    for (id, table) in arrays.elements() {
        // Another level's table may have the same id.
        let is_elsewhere = other_levels::is_elsewhere(root, table, new.document);
        let Some(before) = old_stage
            .element(id)
            .filter(|_| !timed.contains_key(&table) && !is_elsewhere)
        else {
            continue;
        };
        if let Some(after) = new_stage.element(id)
            && let Some(table) = tree::nth(root, table.array, table.index)
        {
            let before = actions::element_keys(&before, old.names(&old_stage.kinds));
            tree::update(
                table,
                &before,
                &actions::element_keys(&after, new.names(&new_stage.kinds)),
            );
        } else {
            arrays.remove(table);
        }
    }
    for id in new_stage
        .element_ids()
        .filter(|id| old_stage.element(*id).is_none())
    {
        if let Some(element) = new_stage.element(id) {
            arrays.add(
                id.0.word(),
                actions::element_keys(&element, new.names(&new_stage.kinds)),
                Some(id),
            );
        }
    }
}

fn write_recording_table(
    root: &mut Item,
    arrays: &mut ArrayChanges,
    old: &Scripted,
    new: &Scripted,
) {
    match (old.recording_keys(), new.recording_keys()) {
        (_, None) => tree::remove(root, &["recording"]),
        (Some(old), Some(new)) => tree::update(&mut root["recording"], &old, &new),
        (None, Some(new)) => {
            root["format"].or_insert(whole(FORMAT).into());
            arrays.add("recording", new, None);
        }
    }
}
