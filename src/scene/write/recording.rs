//! A recording: the scene that a run began from, with all its actions written out.

use super::{actions, document};
use crate::scene::error::SceneError;
use crate::scene::read::ACTION_TABLES;
use crate::scene::settings::FORMAT;
use crate::scene::{Recorded, SceneFile};
use crate::sim::door::action::Action;
use crate::sim::door::script::Script;

pub fn text(scene: &SceneFile, script: &Script, recorded: Recorded) -> Result<String, SceneError> {
    let mut document = document::open(&scene.text, &scene.origin.name)?;
    let authored = &scene.setup.script;
    let is_input = |action: &Action| matches!(action, Action::Input(_));

    // An edit in the past can spoil a later action. It then does nothing, and a file must not have it.
    let (mut stage, mut ids) = (scene.setup.stage.clone(), 0);
    let mut works = |action: &Action| {
        let works = action.body().is_none_or(|id| id < ids) && stage.attempt(action);
        if works && let Action::Spawn(spawn) = action {
            ids = ids.max(spawn.first_id + spawn.count);
        }
        works
    };
    let effective: Vec<_> = script.iter().filter(|(_, action)| !is_input(action) && works(action)).collect();

    // The author's own tables stay, comments and all, unless the run has changed one of them.
    let (theirs, ours): (Vec<_>, Vec<_>) =
        effective.iter().copied().partition(|(stamp, _)| stamp.serial < authored.next_serial());
    let is_intact = authored.iter().filter(|(_, action)| !is_input(action)).eq(theirs);
    let replaced = ACTION_TABLES.into_iter().filter(|name| !is_intact || *name == "input");
    replaced.chain(["recording"]).for_each(|name| _ = document.remove(name));
    document::make_appendable(&mut document);
    document::set(&mut document, &["format"], i64::from(FORMAT).into());

    let inputs: Vec<_> = script
        .iter()
        .filter_map(|(stamp, action)| match **action {
            Action::Input(controls) => Some((stamp.tick, controls)),
            _ => None,
        })
        .collect();
    let mut tables = format!("\n[recording]\nticks = {}\n", recorded.ticks);
    tables.extend(recorded.hash.map(|hash| format!("hash = \"{hash:016x}\"\n")));
    tables.extend(
        (if is_intact { ours } else { effective })
            .into_iter()
            .map(|(stamp, action)| actions::action(stamp.tick, action)),
    );
    tables += &actions::input(&inputs, recorded.ticks);
    Ok(document::text(&document, &scene.text, &tables))
}
