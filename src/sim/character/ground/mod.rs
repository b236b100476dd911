//! What a body stands on, and walking relative to that.

pub mod footing;
pub mod frame;
