//! 2D movement for Bevy, tuned in the wanderlab window and run from the same file in your game.
//!
//! Add [`WanderlabPlugin`], spawn entities with a [`Kind`], write their [`Intent`], and read their
//! [`Position`] and [`Contacts`]. Units are pixels, seconds and degrees, with y up.
//!
//! ```
//! use bevy::prelude::*;
//! use wanderlab::{Kind, Position, SceneFile, WanderlabPlugin};
//!
//! let scene = SceneFile::parse("[kind.ball]\ngravity = 980")?;
//! let mut app = App::new();
//! app.insert_resource(Time::<Fixed>::from_hz(scene.tick_rate()));
//! app.add_plugins(WanderlabPlugin::new(scene));
//! let ball = app.world_mut().spawn((Kind::new("ball"), Position(Vec2::new(100.0, 600.0)))).id();
//!
//! for _ in 0..60 {
//!     app.world_mut().run_schedule(FixedUpdate);
//! }
//! let fallen = 600.0 - app.world().get::<Position>(ball).unwrap().0.y;
//! assert!((fallen - 490.0).abs() < 0.01);
//! # Ok::<(), wanderlab::SceneError>(())
//! ```
//!
//! With `default-features = false` there is no renderer and no egui. The feature `draw` adds
//! `DrawPlugin` and `panel` adds `TuningPanelPlugin`. The default, `app`, is the wanderlab window.

// Much of the timeline, the analysis and the map art is called only by the window, so the other
// builds would need a `cfg` on each such item. The default build still finds code that is dead.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

// Each layer imports only from those above it in this list.
mod sim;

mod files;

mod import;

mod scene;

mod timeline;

mod analysis;

mod export;

mod plugin;

#[cfg(any(feature = "draw", feature = "lab"))]
mod render;

#[cfg(any(feature = "panel", feature = "lab"))]
mod widgets;

#[cfg(any(feature = "app", feature = "web"))]
#[allow(clippy::disallowed_methods, reason = "the window runs in real time")]
mod editor;

#[allow(clippy::disallowed_methods, reason = "progress is shown in real time")]
mod cli;

pub use files::error::SceneError;
pub use plugin::{LoadLevel, TransformInterpolationPlugin, WanderlabPlugin};
#[cfg(feature = "draw")]
pub use render::camera::FollowCamera;
#[cfg(feature = "draw")]
pub use render::plugin::DrawPlugin;
pub use scene::SceneFile;
pub use sim::animation::{PlayMode, SpriteAnim};
pub use sim::body::{Contact, Contacts, ControlKey, Controls, Intent, Shape};
pub use sim::collision::{BodyContact, WallContact};
pub use sim::motion::{Acceleration, Gravity, Heading, Position, Restitution, Velocity};
pub use sim::replay::Stage;
pub use sim::replay::kind::Kind;
pub use sim::rules::Effect;
pub use sim::rules::goal::{GoalProgress, Outcome};
pub use sim::rules::touches::RuleTouch;
pub use sim::steering::{Wander, WanderMode};
pub use sim::terrain::{Wall, Zone};
pub use sim::tick::TickSet;
pub use sim::tick::budget::{Overrun, TickBudget};
#[cfg(feature = "panel")]
pub use widgets::plugin::TuningPanelPlugin;

/// The component of every behaviour that a kind can have, to read, change or insert by hand.
pub mod behaviours {
    pub use crate::sim::animation::{CameraFocus, CameraRig, Juice, PlayMode, SpriteAnim};
    pub use crate::sim::body::{Shape, Tint};
    pub use crate::sim::character::{
        Control, Crouch, Dash, Fall, Jump, LedgeGrab, Scheme, WallJump,
    };
    pub use crate::sim::collision::Solid;
    pub use crate::sim::motion::{Drag, Friction, Gravity, Restitution};
    pub use crate::sim::steering::{Flee, Flock, Patrol, Seek, Target, Wander, WanderMode};
}

/// What it takes to write a behaviour of your own. Start at [`Behaviour`](params::Behaviour).
pub mod params {
    pub use crate::sim::body::{BodyId, BodyRng, Seed};
    pub use crate::sim::params::{
        Behaviour, InvalidParam, Param, ParamType, ParamValue, RegisterBehaviour, RegisterState,
        Registry, Scale, Value,
    };
    pub use crate::sim::tick::Clock;
    #[doc(inline)]
    pub use crate::{__wanderlab_choices as choices, __wanderlab_field as field};
}

/// The `wanderlab` program. It is public only so that the binary can call it.
#[doc(hidden)]
pub use cli::main;
