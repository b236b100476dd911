//! wanderlab as a guest in someone's game.

mod current_level;
mod level;
mod transforms;

use bevy::prelude::*;

pub use self::current_level::CurrentLevel;
pub use self::level::LoadLevel;
pub use self::transforms::TransformInterpolationPlugin;
use crate::scene::SceneFile;
use crate::sim::animation::{CameraRig, Juice, SpriteAnim};
use crate::sim::body::{Contacts, Intent, Shape, Tint};
use crate::sim::character::{Control, Crouch, Dash, LedgeGrab, WallJump};
use crate::sim::collision::{BodyImpacts, Solid};
use crate::sim::motion::{
    Acceleration, Drag, Friction, Gravity, Heading, Position, Restitution, Velocity,
};
use crate::sim::params::{Overrides, Registry};
use crate::sim::replay::{self, Stage};
use crate::sim::steering::{Flee, Flock, Patrol, Seek, Wander};
use crate::sim::terrain::Edges;

/// Adds the movement systems to `FixedUpdate`, in the phases of [`TickSet`](crate::TickSet).
///
/// It leaves your clocks, camera, window and other entities alone. The default has no kinds and
/// no edges, for components that you insert by hand or until you queue a [`LoadLevel`].
#[derive(Debug, Default)]
pub struct WanderlabPlugin {
    level: Option<LoadLevel>,
}

impl WanderlabPlugin {
    /// Takes the arena, the kinds and the seed from a scene. You spawn the bodies, with
    /// [`Kind`](crate::Kind).
    pub fn new(scene: SceneFile) -> Self {
        Self {
            level: Some(LoadLevel::new(scene)),
        }
    }

    /// Also plays the scene's own spawns, inputs and edits, as `wanderlab run` does.
    #[must_use]
    pub fn with_actions(self) -> Self {
        Self {
            level: self.level.map(LoadLevel::with_actions),
        }
    }
}

impl Plugin for WanderlabPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((track_overrides, crate::sim::plugin, register_types))
            .init_resource::<CurrentLevel>()
            .add_systems(PreStartup, replay::apply_due_actions);
        app.world_mut().resource_mut::<BodyImpacts>().has_listener = true;
        match &self.level {
            Some(level) => level.insert_resources(app.world_mut()),
            None => app.world_mut().resource_mut::<Stage>().arena.edges = Edges::Open,
        }
    }
}

/// For the behaviours that the game has registered so far. Later ones see the resource, and track
/// their own.
fn track_overrides(app: &mut App) {
    let world = app.init_resource::<Overrides>().world_mut();
    for behaviour in world
        .get_resource_or_init::<Registry>()
        .clone()
        .behaviours()
    {
        (behaviour.track_overrides)(world);
    }
}

/// For a game's inspector. The lab's own worlds have no use for it.
fn register_types(app: &mut App) {
    app.register_type::<(
        Position,
        Velocity,
        Acceleration,
        Heading,
        Shape,
        Intent,
        Contacts,
        Tint,
        SpriteAnim,
    )>()
    .register_type::<(
        Control,
        Wander,
        Seek,
        Flee,
        Flock,
        Gravity,
        Drag,
        Restitution,
        Friction,
        Solid,
    )>()
    .register_type::<(Dash, WallJump, Crouch, LedgeGrab, CameraRig, Juice, Patrol)>();
}
