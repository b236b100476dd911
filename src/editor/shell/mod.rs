//! What every feature builds on: the order of a frame, the layout, dialogs, notices and the store.

pub mod dialog;
mod events;
mod key_names;
mod layout;
mod notices;
mod options;
mod requests;
mod schedule;
mod screen;
mod side_panel;
mod slots;
mod store;
mod theme;

use bevy::prelude::*;

pub use self::events::{Edited, RunReplaced, SceneOpened, SceneReloaded, reset};
pub use self::key_names::KeyNames;
pub use self::notices::{Notices, guesses_note};
pub use self::options::{IS_BROWSER, WindowOptions, has_tools};
#[cfg(test)]
pub use self::requests::Report;
#[cfg(not(feature = "app"))]
pub use self::requests::Requests;
pub use self::requests::{Outcome, RequestExt};
pub use self::schedule::{Busy, FrameSet, UiSet};
pub use self::screen::{ArenaWidget, Screen};
pub use self::side_panel::{SidePanel, heading};
pub use self::slots::{AddWidget, Slot, Tab, TabKind};
pub use self::store::{Store, StoreLock};

pub fn plugin(app: &mut App) {
    app.init_resource::<WindowOptions>()
        .init_resource::<KeyNames>()
        .init_resource::<Store>()
        .add_plugins((crate::sim::plugin, crate::timeline::plugin))
        .add_plugins((
            schedule::plugin,
            screen::plugin,
            requests::plugin,
            notices::plugin,
            theme::plugin,
            layout::plugin,
            side_panel::plugin,
            dialog::plugin,
        ));
}
