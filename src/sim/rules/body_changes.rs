//! What the rules have done to each body so far in this tick.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::sim::body::BodyId;

/// How an effect changes the rest of a body's tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// The body was removed or respawned, so it touches nothing more.
    Gone,
    NewKind,
    /// A rule gave the body this velocity.
    Launched(Vec2),
    /// An impact that a launch led to gave the body this velocity.
    Deflected(Vec2),
    /// The body waits in front of another, with this velocity, for the next tick's solver.
    Stopped(Vec2),
}

#[derive(Clone, Copy, Debug)]
pub struct BodyChange {
    pub change: Change,
    /// When the change happened, as a share of the tick.
    pub share: f32,
    /// How many more solid bodies in a chain this body may strike. It is 0 for a body that is
    /// still on the path that the solver for solid bodies gave it.
    pub impacts_left: u32,
}

/// Whatever was found about a body before its latest change is out of date. Version numbers tell
/// the two apart: the version goes up at each moment at which some body changes.
#[derive(Default)]
pub struct BodyChanges {
    pub version: u32,
    latest: HashMap<BodyId, (u32, BodyChange)>,
}

impl BodyChanges {
    pub fn insert(&mut self, id: BodyId, change: BodyChange) {
        self.latest.insert(id, (self.version, change));
    }

    pub fn get(&self, id: BodyId) -> Option<&BodyChange> {
        self.latest.get(&id).map(|(_, change)| change)
    }

    pub fn has_changed_since(&self, id: BodyId, version: u32) -> bool {
        self.latest.get(&id).is_some_and(|(at, _)| *at > version)
    }

    pub fn impacts_left(&self, id: BodyId) -> u32 {
        self.get(id).map_or(0, |change| change.impacts_left)
    }
}
