//! Building a level: the mouse's tools in the arena, and the Level tab.

mod level_tab;
mod mouse;
pub mod pieces;
mod place;
mod shapes;
mod sketch;
mod stencil;
mod tool;
mod toolbar;
mod walls;

use bevy::prelude::*;

pub use self::level_tab::begin_exit;
#[cfg(test)]
pub use self::place::put_down;
pub use self::tool::LEVEL_TAB;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        tool::plugin,
        toolbar::plugin,
        place::plugin,
        shapes::plugin,
        mouse::plugin,
        walls::plugin,
        level_tab::plugin,
    ));
}
