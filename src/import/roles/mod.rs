//! What the letters and names in a map mean.

mod legend;
pub mod naming_conventions;

pub use self::legend::{Block, Legend, Meaning};
pub use self::naming_conventions::Role;
