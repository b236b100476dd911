//! What bodies do of their own accord. Each behaviour is a plugin, with its component, its system
//! and its tests in one file.
//!
//! [`gravity`] is the shortest, and [`wander`] has running state. [`forces`], [`steering`] and
//! [`target`] are what the steering behaviours share.

pub mod animation;
pub mod blend;
pub mod camera;
pub mod control;
pub mod flee;
pub mod flock;
pub mod footing;
pub mod forces;
pub mod gravity;
pub mod ground_frame;
pub mod juice;
mod kd_tree;
pub mod knock;
pub mod passing;
pub mod patrol;
pub mod pursuit;
pub mod seek;
pub mod steering;
pub mod target;
pub mod wander;
pub mod wayfinding;

pub use self::animation::{PlayMode, SpriteAnim};
pub use self::camera::{CameraFocus, CameraRig};
pub use self::control::{Control, Dash, Fall, Jump, Scheme, WallJump};
pub use self::flee::Flee;
pub use self::flock::Flock;
pub use self::forces::SteeringForces;
pub use self::gravity::Gravity;
pub use self::juice::Juice;
pub use self::patrol::Patrol;
pub use self::seek::Seek;
pub use self::target::Target;
pub use self::wander::{Wander, WanderMode};
