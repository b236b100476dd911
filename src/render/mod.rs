//! What walls, tiles and bodies look like, as batches of [`quads`].
//!
//! The wanderlab window sends the batches straight to the GPU. In a game, `DrawPlugin` makes meshes
//! of them.

pub mod art;
pub mod bodies;
#[cfg(feature = "draw")]
pub mod camera;
pub mod icons;
#[cfg(feature = "draw")]
mod materials;
pub mod outlines;
pub mod palette;
#[cfg(feature = "draw")]
pub mod plugin;
pub mod quads;
mod runner;
pub mod wall_cells;
pub mod wall_shapes;
pub mod zones;
