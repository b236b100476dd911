//! Handing the scene or the run to somebody else: as a link, a bundle or a page, or to Godot.

mod dialog;
mod godot;
mod sharing;

use bevy::prelude::*;

#[cfg(not(feature = "app"))]
pub use self::sharing::ExportPage;
pub use self::sharing::{CopyText, PageAddress};

pub fn plugin(app: &mut App) {
    app.init_resource::<PageAddress>()
        .add_plugins((dialog::plugin, godot::plugin));
}
