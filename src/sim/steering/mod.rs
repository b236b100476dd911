//! Bodies that choose their own way.

pub mod approach;
pub mod blend;
pub mod flee;
pub mod flock;
pub mod forces;
pub mod knockback;
pub mod passing;
pub mod patrol;
pub mod seek;
pub mod target;
pub mod wander;

pub use self::flee::Flee;
pub use self::flock::Flock;
pub use self::forces::SteeringForces;
pub use self::patrol::Patrol;
pub use self::seek::Seek;
pub use self::target::Target;
pub use self::wander::{Wander, WanderMode};
