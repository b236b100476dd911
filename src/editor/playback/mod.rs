//! Playing the run: the clock, steering, rewinding, editing with undo, and previews of paths.

mod clock;
mod editing;
mod ending;
mod paths;
pub mod previews;
mod score;
mod seeking;
mod steering;
mod timeline_bar;
mod timings;
mod transport;

use bevy::prelude::*;

pub use self::clock::{Playback, RunStopped, wait_for_first_key};
pub use self::editing::{Editing, edit, perform, request_edit};
#[cfg(test)]
pub use self::editing::{redo, undo};
pub use self::ending::{HAND_BACK, HandBackRun, NextLevel};
pub use self::seeking::{CHANGES_ARE_GONE, restart, seek};
pub use self::timings::Timings;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        clock::plugin,
        timings::plugin,
        steering::plugin,
        seeking::plugin,
        editing::plugin,
        previews::plugin,
        paths::plugin,
        transport::plugin,
        score::plugin,
        ending::plugin,
    ));
}
