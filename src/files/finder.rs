//! Finds a path that was written on another system.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Files, folder_of};

/// A path with more parts than this is only taken as it is spelt, since each part costs a search.
const MOST_PARTS: usize = 32;

/// A name without what differs between systems: its letter case, and whether `ö` is one character or two.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_lowercase().nfd().collect()
    }
}

/// The last part of a path with either kind of slash.
pub fn base_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// Lists each folder once, however many paths lead through it.
#[derive(Default)]
pub struct PathFinder {
    /// For each folder, its entries by their folded names.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl PathFinder {
    /// The path may have either kind of slash, any letter case, and composed or decomposed accents.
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
                && let Some(name) = self.alike(files, &found)
            {
                found.set_file_name(name);
            }
        }
        found
    }

    /// Like [`Self::locate`], but a stale path falls back to its last part, beside the file that gave it.
    pub fn locate_nearby(
        &mut self,
        files: &Files,
        folder: &Path,
        written: &str,
    ) -> Option<PathBuf> {
        let candidates = [written, base_name(written)].into_iter();
        candidates
            .map(|path| self.locate(files, folder, path))
            .find(|path| files.is_file(path))
    }

    fn alike(&mut self, files: &Files, path: &Path) -> Option<&OsString> {
        let wanted = folded(&path.file_name()?.to_string_lossy());
        let folder = folder_of(path);
        let listing = self
            .listings
            .entry(files.identity(&folder))
            .or_insert_with(|| {
                let names = files
                    .list(&folder)
                    .filter_map(|entry| Some(entry.file_name()?.to_owned()));
                names
                    .map(|name| (folded(&name.to_string_lossy()), name))
                    .collect()
            });
        listing.get(&wanted)
    }
}
