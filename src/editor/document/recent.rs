//! The files that were last opened or saved.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::scene_file::OpenFile;
use crate::editor::shell::Store;
use crate::scene::share::bundle;

const STORE_ENTRY: &str = "recent.json";
const MAX_RECENT: usize = 8;

pub fn plugin(app: &mut App) {
    app.init_resource::<RecentFiles>();
}

/// Absolute paths, newest first.
#[derive(Resource, Default)]
pub struct RecentFiles(pub Vec<PathBuf>);

/// Puts a scene first among the recent files, if it is in a file that will still be there.
pub fn note_recent(world: &mut World, name: &Path) {
    // Another window may have added to the list. A list that cannot be read is not worth a message.
    let store = world.resource::<Store>();
    let stored = store.read(STORE_ENTRY).unwrap_or_default();
    let mut recent: Vec<PathBuf> = serde_json::from_str(&stored).unwrap_or_default();

    let files = world.resource::<OpenFile>().origin.outside().files;
    if files.lasts() && files.is_file(bundle::containing(&files, name).unwrap_or(name)) {
        let path = files.absolute(name);
        recent.retain(|known| *known != path);
        recent.insert(0, path);
        recent.truncate(MAX_RECENT);
        if let Ok(text) = serde_json::to_string(&recent) {
            _ = store.write(STORE_ENTRY, &text);
        }
    }
    world.insert_resource(RecentFiles(recent));
}
