//! The keyboard and gamepads: the keys that steer, the shortcuts, and the list of both.

mod bindings;
pub mod gamepad;
mod help;
mod keyboard;
mod latch;
mod pacing;
mod shortcuts;
mod swipe;

use bevy::prelude::*;

pub use self::bindings::{Bindings, key_label};
pub use self::help::Help;
pub use self::keyboard::{Keyboard, read_keys};
pub use self::latch::Latch;
#[cfg(not(feature = "app"))]
pub use self::pacing::{Pacing, pace};
pub use self::shortcuts::{AddShortcut, Shortcut};

pub fn plugin(app: &mut App) {
    app.init_resource::<Bindings>()
        .init_resource::<Latch>()
        .add_plugins((
            pacing::plugin,
            keyboard::plugin,
            gamepad::plugin,
            shortcuts::plugin,
            help::plugin,
        ));
}
