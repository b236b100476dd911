//! What the letters and names in a map mean.

mod legend;
pub mod naming_conventions;
mod role;

pub use self::legend::{Block, Legend, Meaning};
pub use self::role::Role;
