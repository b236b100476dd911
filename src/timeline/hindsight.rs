//! Fitting an action into the past. Actions name kinds, and a name can change hands along the run.

use std::sync::Arc;

use super::history::Rewrite;
use crate::sim::door::action::{Action, Owner};
use crate::sim::door::script::{Script, Stamp};
use crate::sim::stage::Stage;

fn new_name(action: &Action) -> Option<&Arc<str>> {
    match action {
        Action::NewKind { name, .. } | Action::RenameKind { to: name, .. } => Some(name),
        _ => None,
    }
}

fn names_kind(action: &Action, name: &str) -> bool {
    action.renamed(name, &"".into()) != *action
}

/// Refuses a name that a later action gives out, whose bodies and edits would go to the wrong kind.
pub fn check_name(script: &Script, tick: u32, action: &Action) -> Result<(), String> {
    let Some(name) = new_name(action) else { return Ok(()) };
    match script.from(Stamp::start_of(tick.saturating_add(1))).find(|later| new_name(later.1) == Some(name)) {
        Some((stamp, _)) => {
            Err(format!("a kind gets the name `{name}` at tick {}; choose another name", stamp.tick))
        }
        None => Ok(()),
    }
}

/// The edit as it must be put at tick 0, when its kind may have had another name. `None` if it has
/// no start to be made from, as for a kind that was added later.
pub fn at_start(script: &Script, opening: &Stage, now: u32, edit: &Action) -> Option<Action> {
    if !(matches!(edit, Action::Set(..)) && edit.is_tuning()) {
        return None;
    }
    let mut edit = edit.clone();
    for (_, earlier) in script.iter().rev().filter(|(stamp, _)| (1..=now).contains(&stamp.tick)) {
        match &**earlier {
            Action::RenameKind { from, to } => edit = edit.renamed(to, from),
            Action::NewKind { name, .. } if names_kind(&edit, name) => return None,
            _ => {}
        }
    }
    let mut stage = opening.clone();
    for (_, first) in script.iter().take_while(|(stamp, _)| stamp.tick == 0) {
        if !matches!(**first, Action::Spawn(_)) {
            stage.attempt(first);
        }
    }
    stage.attempt(&edit).then_some(edit)
}

/// What becomes of the later actions when `action` goes in at `stamp`.
pub fn adjustments(script: &Script, stamp: Stamp, action: &Action) -> Rewrite {
    let (mut action, mut rewrite) = (action.clone(), Rewrite::new());
    for (stamp, later) in script.from(stamp) {
        match (&action, &**later) {
            // Or the slider would spring back on reaching the old edit.
            (Action::Set(address, _), Action::Set(same, _)) if address == same => rewrite.push((stamp, None)),
            (Action::Set(..), Action::RenameKind { from, to }) => action = action.renamed(from, to),
            (Action::Set(..), Action::Remove(Owner::Kind(gone))) if names_kind(&action, gone) => break,
            (Action::RenameKind { from, to }, _) if names_kind(later, from) => {
                rewrite.push((stamp, Some(Arc::new(later.renamed(from, to)))));
                // From here on, the old name is free for another kind.
                if matches!(**later, Action::RenameKind { .. } | Action::Remove(Owner::Kind(_))) {
                    break;
                }
            }
            _ => {}
        }
    }
    rewrite
}
