//! What bodies move among, and the questions that can be asked of it.

mod arena;
mod box_grid;
mod cells;
pub mod corridor;
pub mod depenetration;
mod minkowski;
pub mod navigation;
pub mod outline;
pub mod overlap;
pub mod path;
pub mod piece;
mod pieces;
mod probe;
pub mod sight;
pub mod surfaces;

use bevy::prelude::*;

pub use self::arena::{Arena, Edges, Start};
pub use self::cells::Cells;
pub use self::piece::{Piece, Wall, Zone};
pub use self::pieces::Pieces;
pub use self::probe::{Probe, normals_near};
use super::tick::Clock;

pub fn plugin(app: &mut App) {
    app.init_resource::<Arena>().init_resource::<navigation::Navigation>();
}

/// A platform's place is worked out from the time when it is asked for, so a far one costs nothing.
pub fn move_platforms(mut arena: ResMut<Arena>, clock: Res<Clock>) {
    arena.clock = *clock;
}
