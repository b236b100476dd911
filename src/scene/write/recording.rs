//! A recording: the scene that a run began from, with all its actions written out.

use toml_edit::Item;

use super::{actions, changes, document, quick_controls};
use crate::files::error::SceneError;
use crate::scene::quick_controls::{QuickControls, nameable_kinds};
use crate::scene::read::ACTION_TABLES;
use crate::scene::settings::FORMAT;
use crate::scene::{Recorded, SceneFile};
use crate::sim::replay::{Action, ActionLog, ActionStamp, ElementType, Setup};

/// `scene` gives the text to write into. The run began from `opening`, and `log` is what it came to.
/// With no `controls`, its `[panel]` table stays as it is.
pub fn text(
    scene: &SceneFile,
    opening: &Setup,
    log: &ActionLog,
    controls: Option<&QuickControls>,
    recorded: Recorded,
) -> Result<String, SceneError> {
    let mut document = document::open(&scene.text, &scene.origin.name)?;
    // What a scene has no key for, such as walls added to a map file, comes first as actions.
    let written = &scene.setup.stage;
    let lead_in = changes::between(written, &opening.stage, written.kinds.next_id());
    let tables = actions::tables(&opening.stage, log);

    // The author's own tables stay, comments and all, unless the run has changed one of them.
    let is_authored = |stamp: &ActionStamp| stamp.serial < opening.log.next_serial();
    let authored = tables
        .iter()
        .filter(|(stamp, _)| is_authored(stamp))
        .map(|(_, text)| text);
    let in_scene = actions::tables(written, &scene.setup.log);
    // A wall with no `id` is numbered by its place in time, which one that is added before it would shift.
    let added = log
        .iter()
        .filter(|(_, action)| matches!(***action, Action::AddElement(..)));
    let keeps_ids = added.is_sorted_by_key(|(stamp, _)| !is_authored(&stamp));
    let is_intact =
        lead_in.is_empty() && keeps_ids && authored.eq(in_scene.iter().map(|(_, text)| text));
    let replaced = ACTION_TABLES
        .into_iter()
        .filter(|name| !is_intact || *name == "input");
    for name in replaced.chain(["recording"]) {
        document.remove(name);
    }
    document::make_appendable(&mut document);
    for element_type in ElementType::ALL.into_iter().filter(|_| !is_intact) {
        if let Some(tables) = document
            .get_mut(element_type.word())
            .and_then(Item::as_array_of_tables_mut)
        {
            tables.retain(|table| !table.contains_key("tick"));
        }
    }
    // The legend's spawns are written out with the rest, which keeps their ids.
    for kind in written.kinds.names().filter(|_| !is_intact) {
        document::drop_legend_spawns(&mut document, kind);
    }
    if let Some(controls) = controls {
        quick_controls::write(
            &mut document,
            scene,
            controls,
            &nameable_kinds(&opening.stage, log),
        );
    }
    document::set(&mut document, &["format"], i64::from(FORMAT).into());

    let mut text = format!("\n[recording]\nticks = {}\n", recorded.ticks);
    text.extend(
        recorded
            .hash
            .map(|hash| format!("state_hash = \"{hash:016x}\"\n")),
    );
    text.extend(
        lead_in
            .iter()
            .map(|action| actions::action(0, action, written)),
    );
    let is_written = |stamp: &ActionStamp| is_intact && is_authored(stamp);
    text.extend(
        tables
            .into_iter()
            .filter(|(stamp, _)| !is_written(stamp))
            .map(|(_, text)| text),
    );
    text += &actions::input(&log.inputs().collect::<Vec<_>>(), recorded.ticks);
    Ok(document::text(&document, &scene.text, &text))
}
