//! Notices which of some files have changed, by polling them.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use bevy::platform::time::Instant;

use crate::files::{FileInfo, Files};
use crate::scene::Origin;

const POLL_INTERVAL: Duration = Duration::from_millis(400);

pub struct Watcher {
    files: Files,
    watched: Vec<WatchedFile>,
    polled: Instant,
}

struct WatchedFile {
    path: PathBuf,
    /// `None` if the file has never been there.
    last_seen: Option<FileInfo>,
    /// The number of polls in a row that have not found it.
    misses: u32,
}

#[derive(Default)]
pub struct FileChanges {
    pub changed: Vec<PathBuf>,
    pub deleted: Vec<PathBuf>,
}

impl Watcher {
    /// Watches the files that a scene is made from.
    pub fn new(origin: &Origin, sources: &[PathBuf]) -> Self {
        let mut watcher = Self {
            files: origin.files.clone(),
            watched: Vec::new(),
            polled: Instant::now(),
        };
        watcher.add(origin.path.clone());
        // The scene's own file may have changed since it was read, so the first poll reports it.
        for own in &mut watcher.watched {
            own.last_seen = Some(FileInfo {
                is_folder: false,
                bytes: 0,
                modified: None,
            });
        }
        watcher.add(sources.iter().cloned());
        watcher
    }

    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut known: HashSet<PathBuf> =
            self.watched.iter().map(|file| file.path.clone()).collect();
        for path in paths {
            if known.insert(path.clone()) {
                self.watched.push(WatchedFile {
                    last_seen: self.files.info(&path),
                    path,
                    misses: 0,
                });
            }
        }
    }

    pub fn is_due(&self) -> bool {
        self.polled.elapsed() >= POLL_INTERVAL
    }

    /// While a text editor saves, the file is missing or empty for a moment. So an empty file has
    /// not changed, and a file is deleted only when it is missing for the second time in a row.
    pub fn poll(&mut self) -> FileChanges {
        self.polled = Instant::now();
        let mut changes = FileChanges::default();
        for file in &mut self.watched {
            if let Some(info) = self.files.info(&file.path) {
                file.misses = 0;
                if info.bytes > 0 && file.last_seen != Some(info) {
                    file.last_seen = Some(info);
                    changes.changed.push(file.path.clone());
                }
            } else if file.last_seen.is_some() {
                file.misses = file.misses.saturating_add(1);
                if file.misses == 2 {
                    changes.deleted.push(file.path.clone());
                }
            }
        }
        changes
    }
}
