//! Bodies against the terrain and against each other.
//!
//! Moving ignores obstacles, and keeps where each step began. The systems here solve the step
//! again from there, for the few bodies that came near something.

pub mod body_impacts;
mod branchless_vec;
pub mod buried;
pub mod endless_fall;
mod lanes;
pub mod solids;
mod spatial_grid;
pub mod surroundings;
pub mod sweep;
pub mod wall_impacts;
pub mod walls;

pub use self::body_impacts::{BodyContact, BodyImpacts};
pub use self::solids::Solid;
pub use self::spatial_grid::SpatialGrid;
pub use self::wall_impacts::{WallContact, WallImpacts};
