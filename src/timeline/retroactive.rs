//! Fitting an action into the past.

use super::history::Rewrite;
use crate::sim::replay::{Action, ActionError, ActionLog, ActionStamp, Stage};

/// Refuses a name that a later action gives out, which would spoil that action and its kind.
pub fn check_name(log: &ActionLog, tick: u32, action: &Action) -> Result<(), ActionError> {
    let Some(name) = action.new_name() else {
        return Ok(());
    };
    match log
        .from(ActionStamp::start_of(tick.saturating_add(1)))
        .find(|later| later.1.new_name() == Some(name))
    {
        Some((stamp, _)) => Err(ActionError::NameTakenLater {
            name: name.clone(),
            tick: stamp.tick,
        }),
        None => Ok(()),
    }
}

/// Whether the action is an edit that can be made at tick 0. One of a kind that was added later cannot.
pub fn works_from_start(log: &ActionLog, opening: &Stage, action: &Action) -> bool {
    if !(matches!(action, Action::Set(..)) && action.is_tuning()) {
        return false;
    }
    let mut stage = opening.clone();
    for (_, first) in log.iter().take_while(|(stamp, _)| stamp.tick == 0) {
        if !matches!(**first, Action::Spawn(_)) {
            stage.attempt(first);
        }
    }
    stage.attempt(action)
}

/// Removes the later edits of the value that `action` sets, or a slider would spring back on reaching them.
pub fn superseded(log: &ActionLog, stamp: ActionStamp, action: &Action) -> Rewrite {
    let Action::Set(address, _) = action else {
        return Rewrite::new();
    };
    let same = log
        .from(stamp)
        .filter(|(_, later)| matches!(&***later, Action::Set(own, _) if own == address));
    same.map(|(stamp, _)| (stamp, None)).collect()
}
