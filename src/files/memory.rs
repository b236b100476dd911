//! Files that are on no disk: those of a bundle or a link, and those that a page has been given.
//!
//! No path leads out of here. `..` stops at the top, and so does a path from the root.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, UNIX_EPOCH};

use super::paths::{confined, folded};
use super::source::{FileInfo, FileSource, Files};

/// Clones share their files.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<HeldFiles>>);

#[derive(Clone, Default)]
struct HeldFiles {
    by_path: BTreeMap<PathBuf, HeldFile>,
    /// For each other spelling of a file's or folder's name, folded, the name that it has here.
    spellings: BTreeMap<String, String>,
    /// The zip that the files were unpacked from.
    zip: Option<Arc<[u8]>>,
}

#[derive(Clone)]
pub struct HeldFile {
    pub bytes: Arc<[u8]>,
    /// How often it has been replaced, which stands in for the time of its last change.
    pub revision: u64,
    /// Its place in the directory of the zip that it was unpacked from.
    pub zip_entry: Option<usize>,
}

impl HeldFiles {
    fn has_folder(&self, folder: &Path) -> bool {
        let first = self.by_path.range(folder.to_owned()..).next();
        first.is_some_and(|(first, _)| first != folder && first.starts_with(folder))
    }

    fn has(&self, path: &Path) -> bool {
        self.by_path.contains_key(path) || self.has_folder(path)
    }

    /// The path from the top, with each name as it is spelt here.
    fn resolve(&self, path: &Path) -> PathBuf {
        let path = confined(path);
        if self.spellings.is_empty() {
            return path;
        }
        let mut found = PathBuf::new();
        for part in &path {
            found.push(part);
            let spelling = self.spellings.get(&folded(&part.to_string_lossy()));
            if let Some(own) = spelling.filter(|_| !self.has(&found)) {
                found.set_file_name(own);
            }
        }
        found
    }
}

impl Memory {
    pub(super) fn of_zip(zip: &[u8]) -> Self {
        let memory = Self::default();
        memory.held().zip = Some(zip.into());
        memory
    }

    pub(super) fn zip(&self) -> Option<Arc<[u8]>> {
        self.held().zip.clone()
    }

    fn held(&self) -> MutexGuard<'_, HeldFiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn put(&self, path: &Path, bytes: impl Into<Arc<[u8]>>) {
        let mut held = self.held();
        let path = confined(path);
        let old = held.by_path.get(&path);
        let file = HeldFile {
            bytes: bytes.into(),
            revision: old.map_or(0, |old| old.revision + 1),
            zip_entry: old.and_then(|old| old.zip_entry),
        };
        held.by_path.insert(path, file);
    }

    pub(super) fn put_entry(&self, path: &Path, bytes: Vec<u8>, index: usize) {
        let file = HeldFile {
            bytes: bytes.into(),
            revision: 0,
            zip_entry: Some(index),
        };
        self.held().by_path.insert(confined(path), file);
    }

    /// Each is another spelling, and the name that it stands for.
    pub(super) fn add_spellings(&self, spellings: Vec<(String, String)>) {
        let mut held = self.held();
        for (spelling, name) in spellings {
            held.spellings.entry(folded(&spelling)).or_insert(name);
        }
    }

    pub(super) fn held_files(&self) -> Vec<(PathBuf, HeldFile)> {
        self.held().by_path.clone().into_iter().collect()
    }

    pub fn contents(&self) -> Vec<(PathBuf, Arc<[u8]>)> {
        let files = self.held_files().into_iter();
        files.map(|(path, file)| (path, file.bytes)).collect()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.held().by_path.keys().cloned().collect()
    }

    /// Unlike a clone, a copy shares no later changes.
    pub fn copy(&self) -> Self {
        Self(Arc::new(Mutex::new(self.held().clone())))
    }

    /// Files that are picked together lose their folders, so a path is also tried without those.
    fn find(&self, path: &Path) -> Option<(PathBuf, HeldFile)> {
        let held = self.held();
        let path = held.resolve(path);
        let mut rest = path.components();
        loop {
            if let Some(file) = held.by_path.get(rest.as_path()) {
                return Some((rest.as_path().to_owned(), file.clone()));
            }
            rest.next()?;
        }
    }

    fn find_folder(&self, path: &Path) -> Option<PathBuf> {
        let held = self.held();
        Some(held.resolve(path)).filter(|folder| held.has_folder(folder))
    }
}

impl From<Memory> for Files {
    fn from(memory: Memory) -> Self {
        Self::new(memory)
    }
}

impl FileSource for Memory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let Some((_, file)) = self.find(path) else {
            let message = "it is not among the files that were given";
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        };
        Ok(Box::new(Cursor::new(file.bytes)))
    }

    fn info(&self, path: &Path) -> Option<FileInfo> {
        if self.find_folder(path).is_some() {
            return Some(FileInfo {
                is_folder: true,
                bytes: 0,
                modified: None,
            });
        }
        let (_, file) = self.find(path)?;
        Some(FileInfo {
            is_folder: false,
            bytes: file.bytes.len() as u64,
            modified: Some(UNIX_EPOCH + Duration::from_secs(file.revision)),
        })
    }

    fn list(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        let held = self.held();
        let folder = held.resolve(folder);
        let from_folder_on = held.by_path.range(folder.clone()..);
        let inside = from_folder_on.map_while(|(path, _)| path.strip_prefix(&folder).ok());
        let first_parts = inside.filter_map(|rest| rest.iter().next());
        let mut entries: Vec<PathBuf> = first_parts.map(|name| folder.join(name)).collect();
        entries.dedup();
        Box::new(entries.into_iter())
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        confined(path)
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        self.find_folder(path).or_else(|| Some(self.find(path)?.0))
    }

    fn write_whole(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.put(path, bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Origin, SceneFile};

    #[test]
    fn a_scene_finds_its_map_tileset_and_sheet_among_files_that_have_lost_their_folders() {
        let memory = Memory::default();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        for entry in fixtures.read_dir().unwrap().flatten() {
            let bytes = std::fs::read(entry.path()).unwrap();
            memory.put(Path::new(&entry.file_name()), bytes);
        }
        let text = "arena.map_file = 'maps/level.tmx'\nkind.hero.sprite.sheet = '../HERO.json'";
        memory.put(Path::new("mine.toml"), text.as_bytes());

        let origin = Origin {
            files: memory.into(),
            ..Origin::default()
        };
        let scene = SceneFile::open(Path::new("mine.toml"), &Default::default(), &origin).unwrap();
        assert!(
            scene.warnings.is_empty() && scene.document.level.tiles.is_some(),
            "{:?}",
            scene.warnings
        );
        assert!(
            scene
                .save(Path::new("copy.toml"))
                .unwrap()
                .origin
                .is_unchanged()
        );
        assert_eq!(
            origin.files.read_text(Path::new("copy.toml")).unwrap().0,
            text
        );
    }

    #[test]
    fn no_path_leads_above_the_top() {
        for path in ["../../a/b", "/a/b", "a/../../a/./b"] {
            assert_eq!(confined(Path::new(path)), Path::new("a/b"));
        }
    }
}
