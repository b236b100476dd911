//! Where a body is, and how it moves when nothing is in its way.
//!
//! Start with [`position`], [`velocity`] and [`gravity`].

mod arctangent;
pub mod drag;
pub mod friction;
pub mod gravity;
pub mod heading;
pub mod position;
pub mod restitution;
pub mod trajectory;
pub mod velocity;

pub use self::drag::Drag;
pub use self::friction::Friction;
pub use self::gravity::Gravity;
pub use self::heading::Heading;
pub use self::position::{Position, StepStart};
pub use self::restitution::Restitution;
pub use self::trajectory::{Integrator, Trajectory};
pub use self::velocity::{Acceleration, Velocity};
