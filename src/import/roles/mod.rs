//! What the letters and names in a map mean.

pub mod legend;
mod meaning;
pub mod naming_conventions;
mod role;

pub use self::legend::{Legend, LegendEntry};
pub use self::meaning::{Block, Meaning};
pub use self::role::Role;
