//! Notices which of some files have changed, by looking at them now and then.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use bevy::platform::time::Instant;

use crate::files::{FileInfo, Files};
use crate::scene::SceneFile;

const POLL: Duration = Duration::from_millis(400);

pub struct Watcher {
    files: Files,
    /// Each file, as last seen, if it ever was.
    seen: Vec<(PathBuf, Option<FileInfo>)>,
    /// Those that were not there at the last poll, each with whether that has been reported.
    missing: BTreeMap<PathBuf, bool>,
    polled: Instant,
}

impl Watcher {
    /// For the files that a scene is made from.
    pub fn new(scene: &SceneFile) -> Self {
        // The scene's own file may have changed since it was read, so the first poll reports it.
        let unknown = FileInfo {
            is_folder: false,
            bytes: 0,
            modified: None,
        };
        let own = scene
            .origin
            .path
            .iter()
            .map(|path| (path.clone(), Some(unknown)));
        let mut watcher = Self {
            files: scene.origin.files.clone(),
            seen: own.collect(),
            missing: BTreeMap::new(),
            polled: Instant::now(),
        };
        watcher.add(scene.sources.iter().cloned());
        watcher
    }

    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            if self.seen.iter().all(|(seen, _)| *seen != path) {
                let now = self.files.info(&path);
                self.seen.push((path, now));
            }
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.seen.iter().map(|(path, _)| path)
    }

    /// The files that are now missing for the second time running, which is longer than an editor takes to save.
    pub fn newly_deleted(&mut self) -> Vec<PathBuf> {
        let (before, mut deleted) = (std::mem::take(&mut self.missing), Vec::new());
        for (path, _) in self
            .seen
            .iter()
            .filter(|(path, seen)| seen.is_some() && !self.files.exists(path))
        {
            self.missing.insert(path.clone(), before.contains_key(path));
            deleted.extend((before.get(path) == Some(&false)).then(|| path.clone()));
        }
        deleted
    }

    pub fn is_due(&self) -> bool {
        self.polled.elapsed() >= POLL
    }

    /// The files that have changed since the last poll.
    pub fn poll(&mut self) -> Vec<PathBuf> {
        self.polled = Instant::now();
        let mut changed = Vec::new();
        for (path, seen) in &mut self.seen {
            // While an editor saves, there is no file for a moment, or an empty one.
            if let Some(now) = self
                .files
                .info(path)
                .filter(|now| now.bytes > 0 && Some(*now) != *seen)
            {
                *seen = Some(now);
                changed.push(path.clone());
            }
        }
        changed
    }
}
