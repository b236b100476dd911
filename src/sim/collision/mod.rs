//! Bodies against the terrain and against each other.
//!
//! Moving ignores obstacles, and keeps where each step began. The systems here solve the step
//! again from there, for the few bodies that came near something.

pub mod blows;
pub mod buried;
pub mod solids;
mod spatial_grid;
pub mod sweep;
pub mod touches;
pub mod walls;

pub use self::blows::{Blows, BodyContact};
pub use self::solids::{Solid, WarmStart};
pub use self::spatial_grid::SpatialGrid;
pub use self::touches::{WallContact, WallTouches};
