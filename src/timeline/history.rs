//! The one undo stack. A step changes the document, the run, or both.

use std::collections::VecDeque;
use std::sync::Arc;

use super::run::{AsPlayed, Run, RunOnly};
use crate::scene::SceneFile;
use crate::sim::replay::{Action, ActionLog, ActionStamp};

/// Beyond this many, the oldest steps are merged into one that goes back to the scene as it was
/// opened.
pub const MOST_STEPS: usize = 200;

/// For each stamp, the action to put there, or `None` to empty it. The last is done first.
pub type Rewrite = Vec<(ActionStamp, Option<Arc<Action>>)>;

/// A swap. Making it gives the change that swaps back.
pub enum Change {
    Scene(Arc<SceneFile>),
    Log(Rewrite),
    RunOnly(RunOnly),
    /// All input from a stamp on, with the length of the run and how it was played.
    Steering {
        from: ActionStamp,
        inputs: Rewrite,
        end: u32,
        played: Vec<Arc<AsPlayed>>,
    },
    Run {
        run: Box<Run>,
        log: ActionLog,
        tick: u32,
        next_id: u32,
    },
}

impl Change {
    /// Puts a run that has not been played in place of the current one.
    pub fn new_run(run: Run) -> Self {
        Self::Run {
            log: run.setup.log.clone(),
            run: Box::new(run),
            tick: 0,
            next_id: 0,
        }
    }
}

pub struct Step {
    pub label: String,
    /// The drag that may still add to this step.
    pub gesture: Option<u64>,
    /// The last is made first.
    pub changes: Vec<Change>,
}

pub struct History {
    opened: SceneFile,
    pub done: VecDeque<Step>,
    pub undone: Vec<Step>,
}

impl History {
    pub fn new(opened: SceneFile) -> Self {
        Self {
            opened,
            done: VecDeque::new(),
            undone: Vec::new(),
        }
    }

    /// Whether the last step is part of this gesture.
    pub fn continues(&self, gesture: u64) -> bool {
        self.done
            .back()
            .is_some_and(|last| last.gesture == Some(gesture))
    }

    /// Adds the step that takes back what has just been done.
    pub fn push(&mut self, step: Step) {
        self.undone.clear();
        match self.done.back_mut() {
            Some(last) if step.gesture.is_some() && last.gesture == step.gesture => {
                step.changes
                    .into_iter()
                    .for_each(|change| last.merge(change));
            }
            _ => self.done.push_back(step),
        }
        if self.done.len() > MOST_STEPS {
            self.done.pop_front();
            let scene = Change::Scene(Arc::new(self.opened.without_recording()));
            self.done[0] = Step {
                label: "every earlier change".to_owned(),
                gesture: None,
                changes: vec![scene, Change::new_run(Run::of(self.opened.clone()))],
            };
        }
    }
}

impl Step {
    /// Undo goes back to before the whole gesture, so only its first copy of the document is
    /// needed.
    fn merge(&mut self, change: Change) {
        let is_alike =
            |own: &&mut Change| std::mem::discriminant(*own) == std::mem::discriminant(&change);
        match (self.changes.iter_mut().find(is_alike), change) {
            (Some(Change::Log(so_far)), Change::Log(more)) => so_far.extend(more),
            (Some(Change::Scene(_) | Change::RunOnly(_)), _) => {}
            (_, change) => self.changes.push(change),
        }
    }
}
