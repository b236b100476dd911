//! The terrain that is not cells: walls of any shape, moving platforms and zones.

pub mod box_grid;
pub mod collection;
pub mod index;
pub mod movers;
pub mod numbered;
pub mod outline;
pub mod path;
pub mod shape;
pub mod travel;
pub mod zone;
