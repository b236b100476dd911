//! What a user has made of a scene, apart from playing it. Saving writes this into the scene's
//! text, and restarting begins a run from it.

use std::sync::Arc;

use super::quick_controls::QuickControls;
use crate::sim::body::Kinds;
use crate::sim::replay::{Action, Owner, Stage};

pub struct Tuning {
    /// The kinds, walls, rules, settings and goal.
    pub stage: Stage,
    /// In the order that they were made, since the scene was read.
    pub cast: Vec<CastChange>,
    /// With the ids that kinds have in `stage`. `None` if none have been chosen.
    pub quick_controls: Option<QuickControls>,
    pub seed: u64,
    pub tick_rate: f32,
}

/// A change to who is in the scene and how they start, which comparing two stages would not show. It goes
/// by name, because a file's kinds have other ids than a run's.
#[derive(Clone, Debug, PartialEq)]
pub enum CastChange {
    Renamed {
        from: Arc<str>,
        to: Arc<str>,
    },
    Cleared(Arc<str>),
    Removed(Arc<str>),
    /// A spawn, or an action on one body. Its kinds have their ids in the tuning's stage.
    Arranged(Action),
}

impl CastChange {
    /// `kinds` are as they were just before the action.
    pub fn of(action: &Action, kinds: &Kinds) -> Option<Self> {
        match action {
            Action::RenameKind { kind, to } => Some(Self::Renamed {
                from: kinds.name_of(*kind),
                to: to.clone(),
            }),
            Action::Clear(kind) => Some(Self::Cleared(kinds.name_of(*kind))),
            Action::Remove(Owner::Kind(kind)) => Some(Self::Removed(kinds.name_of(*kind))),
            _ if action.is_about_bodies() => Some(Self::Arranged(action.clone())),
            _ => None,
        }
    }
}
