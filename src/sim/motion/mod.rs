//! Where a body is, and how it moves when nothing is in its way.
//!
//! Start with [`position`], [`velocity`] and [`gravity`].

mod arctangent;
pub mod heading;
pub mod trajectory;

pub use self::drag::Drag;
pub use self::friction::Friction;
pub use self::gravity::Gravity;
pub use self::heading::Heading;
pub use self::position::{Position, StepStart};
pub use self::restitution::Restitution;
pub use self::trajectory::{Integrator, Trajectory};
pub use self::velocity::{Acceleration, Velocity};
use super::params::plugin_list as cfg_if;

// Each line declares a module and adds its plugin. Within a phase, systems run in this order.
// The `cfg_if` and the `if` are there only so that rustfmt finds these modules.
cfg_if::plugins! { if #[cfg(true)] {
    pub mod gravity;
    pub mod velocity;
    pub mod position;
    pub mod drag;
    pub mod restitution;
    pub mod friction;
}}
