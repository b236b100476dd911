//! Draws the arena. It is downstream of the simulation, and only reads components.
//!
//! Bodies, walls and tiles go to the [`gpu`] as batches of quads. Lines and text are egui shapes.
//! To paint something, add a system that takes a [`WorldPainter`] to one of the [`Layer`]s.

mod bodies;
mod camera;
pub mod gpu;
mod level;
mod navigation;
mod overlays;
mod painter;
mod viewer;

use bevy::prelude::*;

pub use self::bodies::{Bodies, player_ids};
pub use self::painter::{Layer, WorldPainter, round_step};
pub use self::viewer::{ChosenKind, FloorClicked, Viewer, shows};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        viewer::plugin,
        navigation::plugin,
        painter::plugin,
        gpu::plugin,
        level::plugin,
        overlays::plugin,
    ));
}
