//! What a body touches. The solvers note each [`Contact`] in [`ContactLog`], and
//! [`footing`](crate::sim::character::ground::footing) sorts them into [`Contacts`].

use bevy::prelude::*;

/// The cosine of the steepest ground for a body that has no `max_slope`: a little over 45 degrees.
pub const MIN_GROUND: f32 = 0.7;

/// One thing that a body touched.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The unit vector out of it, toward the body.
    pub normal: Vec2,
    /// Its own velocity, in px/s.
    pub velocity: Vec2,
    /// The other solid body, or `None` for terrain.
    pub entity: Option<Entity>,
    /// Where the body's centre was.
    pub(crate) centre: Vec2,
    pub(crate) grip: f32,
    pub(crate) is_one_way: bool,
    /// Ground that the body's feet are following.
    pub(crate) is_followed: bool,
}

/// What a body struck in the last tick, or was up against as that ended.
///
/// Controlled bodies have it. Insert `Contacts::default()` on any other body that you want to ask
/// about. A body with no gravity is neither grounded nor airborne, and all that it touches is wall.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(ContactLog)]
pub struct Contacts {
    pub(crate) ground: Option<Contact>,
    pub(crate) wall: Option<Contact>,
    pub(crate) ceiling: Option<Contact>,
    pub(crate) falls: bool,
}

impl Contacts {
    /// What is underfoot, if it is no steeper than `control.max_slope`.
    pub fn ground(&self) -> Option<Contact> {
        self.ground
    }

    /// What is beside it.
    pub fn wall(&self) -> Option<Contact> {
        self.wall
    }

    /// What is overhead.
    pub fn ceiling(&self) -> Option<Contact> {
        self.ceiling
    }

    /// Whether it has gravity, and terrain or a solid body holds it up.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// Whether it has gravity, and nothing underfoot.
    pub fn is_airborne(&self) -> bool {
        self.falls && self.ground.is_none()
    }
}

/// This tick's contacts so far, earliest first.
#[derive(Component, Clone, Debug, Default)]
pub struct ContactLog(pub Vec<Contact>);

pub fn clear_contact_logs(mut logs: Query<&mut ContactLog>) {
    for mut log in &mut logs {
        log.0.clear();
    }
}
