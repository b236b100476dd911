//! One run of a document: what it began from, and what belongs to it alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::scene::SceneFile;
use crate::sim::replay::{Action, ActionLog, ActionStamp, Setup, Snapshot};

pub struct Run {
    /// The scene as it was when the run began, with any recording that the run replays.
    pub start: SceneFile,
    pub setup: Setup,
    /// The furthest tick that has been played.
    pub end: u32,
    /// The hash at `end`, if the world was there when another run took this one's place.
    pub end_hash: Option<u64>,
    pub only: RunOnly,
    /// The stretches of the run that edits have changed since they were played, oldest first.
    pub played: Vec<Arc<AsPlayed>>,
}

/// The changes that a run has, and its document lacks.
#[derive(Clone, Default)]
pub struct RunOnly {
    /// The logged actions that Keep would put in the document, such as throws.
    pub unkept: BTreeSet<ActionStamp>,
    /// What a lesson's steps have set. Unlike the rest of a run, these outlast a restart.
    pub conditions: Vec<Action>,
    pub tick_rate: Option<f32>,
}

/// The log as it stood while the ticks up to `until` were really played.
#[derive(Clone)]
pub struct AsPlayed {
    pub from: u32,
    pub until: u32,
    pub(super) log: ActionLog,
    /// Saves replaying from tick 0.
    pub(super) snapshot: Option<Arc<Snapshot>>,
}

impl Run {
    pub fn of(start: SceneFile) -> Self {
        let setup = start.setup();
        let first_played = start.document.level.script.iter().len() as u64;
        let played = setup
            .log
            .iter()
            .filter(|(stamp, action)| stamp.serial >= first_played && action.is_design());
        Self {
            end: start
                .recording
                .as_ref()
                .map_or(0, |recording| recording.ticks),
            end_hash: None,
            only: RunOnly {
                unkept: played.map(|(stamp, _)| stamp).collect(),
                ..RunOnly::default()
            },
            played: Vec::new(),
            setup,
            start,
        }
    }

    pub fn seconds(&self) -> f32 {
        self.end as f32 / self.setup.tick_rate
    }

    /// Whether the user made this action, as opposed to the scene or the recording that was opened.
    pub fn is_users(&self, stamp: ActionStamp) -> bool {
        stamp.serial >= self.setup.log.next_serial()
    }
}
