//! The scene's file: opening, saving, autosaving and reloading it, and the menus for those.

mod edits;
mod file_choice;
mod hot_reload;
mod menu;
mod open;
mod open_dialogs;
mod output;
mod recent;
mod save;
mod scene_file;
mod sheets;
pub mod stored;
mod watcher;

use bevy::prelude::*;

pub use self::edits::{edit_levels, present, rebuild};
pub use self::file_choice::FileChoice;
#[cfg(feature = "app")]
pub use self::open::can_ask_about;
#[cfg(not(feature = "app"))]
pub use self::open::{ArrivedFiles, MissingFiles, open_all, open_among};
pub use self::open::{open, start};
pub use self::output::{
    Output, ask_for_output_folder, export_csv_button, is_download, note_written, outside_files,
};
pub use self::recent::note_recent;
pub use self::scene_file::{OpenFile, check_output};
#[cfg(test)]
pub use self::{hot_reload::reload, save::save, scene_file::is_unsaved, scene_file::scene_text};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        open::plugin,
        open_dialogs::plugin,
        file_choice::plugin,
        save::plugin,
        edits::plugin,
        hot_reload::plugin,
        menu::plugin,
        stored::plugin,
        recent::plugin,
    ));
}
