//! Bodies that obey input, their moves, and the ground under them.

pub mod control;
pub mod footing;
pub mod ground_frame;

pub use self::control::{Control, Dash, Fall, Jump, Scheme, WallJump};
