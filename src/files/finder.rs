//! Finds a path that was written on another system.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::paths::{base_name, folded, folder_of};
use super::source::Files;

/// A path with more parts than this is only taken as it is spelt, since each part costs a search.
const MOST_PARTS: usize = 32;

impl Files {
    /// Finds a path that was written on any system.
    pub fn locate(&self, folder: &Path, written: &str) -> PathBuf {
        PathFinder::default().locate(self, folder, written)
    }
}

/// Lists each folder once, however many paths lead through it.
#[derive(Default)]
pub struct PathFinder {
    /// For each folder, its entries by their folded names.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl PathFinder {
    /// The path may have either kind of slash, any letter case, and either form of accents.
    pub fn locate(&mut self, files: &Files, folder: &Path, written: &str) -> PathBuf {
        let written = PathBuf::from(written.trim().replace('\\', "/"));
        let mut found = if folder == Path::new(".") {
            PathBuf::new()
        } else {
            folder.to_owned()
        };
        if written.components().count() > MOST_PARTS {
            return found.join(written);
        }
        for part in written.components() {
            found.push(part);
            if !files.exists(&found)
                && let Some(name) = self.other_spelling(files, &found)
            {
                found.set_file_name(name);
            }
        }
        found
    }

    /// Like [`Self::locate`], but if nothing is at the path, its last part is tried in `folder`.
    pub fn locate_nearby(
        &mut self,
        files: &Files,
        folder: &Path,
        written: &str,
    ) -> Option<PathBuf> {
        let mut candidates = [written, base_name(written)]
            .into_iter()
            .map(|path| self.locate(files, folder, path));
        candidates.find(|path| files.is_file(path))
    }

    /// The name in a path's folder that differs from its last part only in spelling.
    fn other_spelling(&mut self, files: &Files, path: &Path) -> Option<&OsString> {
        let wanted = folded(&path.file_name()?.to_string_lossy());
        let folder = folder_of(path);
        let entry = |path: PathBuf| {
            let name = path.file_name()?;
            Some((folded(&name.to_string_lossy()), name.to_owned()))
        };
        let listing = self.listings.entry(files.identity(&folder));
        let listing = listing.or_insert_with(|| files.list(&folder).filter_map(entry).collect());
        listing.get(&wanted)
    }
}
