//! The steps that undo and redo take.

use std::sync::Arc;

use super::Run;
use crate::scene::SceneFile;
use crate::scene::quick_controls::QuickControls;
use crate::sim::replay::{Action, ActionLog, ActionStamp};

/// For each stamp, the action to put there, or `None` to empty it.
pub type Rewrite = Vec<(ActionStamp, Option<Arc<Action>>)>;

/// A swap. Making it gives the change that swaps back.
pub(super) enum Change {
    /// Made last entry first.
    ActionLog(Rewrite),
    /// All input from a stamp on, and the length of the run.
    Steering {
        from: ActionStamp,
        inputs: Vec<(ActionStamp, Arc<Action>)>,
        end: u32,
    },
    /// How the scene is shown.
    Template(Box<SceneFile>),
    /// What stands at the top of the panel.
    QuickControls(Option<QuickControls>),
    /// The serial below which every change to a body belongs to the scene.
    Kept(u64),
    Run {
        run: Box<Run>,
        log: ActionLog,
        tick: u32,
        next_id: u32,
    },
}

pub(super) struct Step {
    pub label: String,
    gesture: Option<u64>,
    pub change: Change,
}

impl Step {
    /// The step, with nothing more to be added to it.
    pub fn closed(self) -> Self {
        Self {
            gesture: None,
            ..self
        }
    }
}

#[derive(Default)]
pub(super) struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
}

impl History {
    pub fn push(&mut self, label: String, gesture: Option<u64>, change: Change) {
        self.undone.clear();
        match (self.done.last_mut(), change) {
            (
                Some(Step {
                    gesture: last @ Some(_),
                    change: Change::ActionLog(so_far),
                    ..
                }),
                Change::ActionLog(more),
            ) if *last == gesture => {
                so_far.extend(more);
            }
            (_, change) => self.done.push(Step {
                label,
                gesture,
                change,
            }),
        }
    }
}
