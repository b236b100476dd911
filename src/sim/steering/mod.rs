//! Bodies that choose their own way.

pub mod approach;
pub mod forces;
mod pace;
pub mod target;
pub mod wind;

pub use self::flee::Flee;
pub use self::flock::Flock;
pub use self::forces::SteeringForces;
pub use self::patrol::Patrol;
pub use self::seek::Seek;
pub use self::target::Target;
pub use self::wander::{Wander, WanderMode};
use super::params::plugin_list as cfg_if;

// Each line declares a module and adds its plugin. Within a phase, systems run in this order.
// The `cfg_if` and the `if` are there only so that rustfmt finds these modules.
cfg_if::plugins! { if #[cfg(true)] {
    pub mod knockback;
    pub mod seek;
    pub mod patrol;
    pub mod passing;
    pub mod flock;
    pub mod flee;
    pub mod blend;
    pub mod wander;
}}
