//! The terrain that is not cells: walls of any shape, moving platforms and zones.

mod box_grid;
pub mod collection;
pub mod outline;
pub mod path;
pub mod shape;
pub mod travel;
pub mod zone;
