//! 2D movement for Bevy, tuned in the wanderlab window and run from the same file in your game.
//!
//! Add [`WanderlabPlugin`], spawn entities with a [`Kind`], write [`Controls`], and read
//! [`Position`] and [`WallContact`]. Units are pixels, seconds and degrees, with y up.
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
//! With `default-features = false` there is no renderer and no egui. The feature `panel` adds
//! `TuningPanelPlugin`, and the default feature `app` is the wanderlab window.

// Saving, rewinding and tile art have no caller without the window. The default build checks them.
#![cfg_attr(not(feature = "app"), allow(dead_code))]

// Each layer imports only from those above it in this list.
mod sim;

mod scene;

mod host;

mod timeline;

#[cfg(feature = "panel")]
mod panel;

#[cfg(feature = "app")]
mod view;

#[cfg(feature = "app")]
#[expect(clippy::disallowed_methods, reason = "the window runs in real time")]
mod app;

#[expect(clippy::disallowed_methods, reason = "progress is shown in real time")]
mod cli;

pub use host::{Kind, WanderlabPlugin};
#[cfg(feature = "panel")]
pub use panel::plugin::TuningPanelPlugin;
pub use scene::SceneFile;
pub use scene::error::SceneError;
pub use sim::body::{Acceleration, Position, Velocity};
pub use sim::gravity::Gravity;
pub use sim::heading::Heading;
pub use sim::input::{ControlKey, Controls};
pub use sim::shape::Shape;
pub use sim::sprite::{PlayMode, SpriteAnim};
pub use sim::stage::Stage;
pub use sim::surface::Restitution;
pub use sim::tick::TickSet;
pub use sim::walls::WallContact;
pub use sim::wander::{Wander, WanderMode};

/// The `wanderlab` program. It is public only so that the binary can call it.
#[doc(hidden)]
pub use cli::main;
