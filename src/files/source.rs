//! Where files come from, and what can be done with any source of them.

use std::collections::HashSet;
use std::io::{self, ErrorKind, Read};
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::error::{Cause, SceneError};
use super::text::{Encoding, decode_text};
use crate::sim::limits::{MAX_FILE_BYTES, MAX_FOLDER_FILES};

pub trait FileSource: Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    /// `None` if there is nothing at `path`.
    fn info(&self, path: &Path) -> Option<FileInfo>;
    /// The files and folders in a folder, in any order.
    fn list(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>>;
    /// The path from the top of this source. An empty one is the current folder.
    fn absolute(&self, path: &Path) -> PathBuf;
    /// Whether its files are still there when the program has ended.
    fn lasts(&self) -> bool {
        false
    }
    /// The one name of a file that exists, with links followed.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;
    /// Whether writing at one path would change what is at the other. Neither need exist yet.
    fn is_same(&self, first: &Path, second: &Path) -> bool {
        self.absolute(first) == self.absolute(second)
    }
    /// Makes a folder, unless it is there. A source with no folders of its own does nothing.
    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Replaces a file all at once, so that no failure leaves half of it.
    fn write_whole(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileInfo {
    pub is_folder: bool,
    pub bytes: u64,
    pub modified: Option<SystemTime>,
}

/// A shared source of files. The default is the disk.
#[derive(Clone)]
pub struct Files(Arc<dyn FileSource>);

impl Deref for Files {
    type Target = dyn FileSource;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Files {
    pub fn new(source: impl FileSource + 'static) -> Self {
        Self(Arc::new(source))
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.info(path).is_some()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.info(path).is_some_and(|info| !info.is_folder)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.info(path).is_some_and(|info| info.is_folder)
    }

    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, SceneError> {
        let cannot_read = |error: io::Error| {
            let message = format!("cannot read it: {error}; check the path");
            SceneError::new(path.display(), message).with_cause(match error.kind() {
                ErrorKind::NotFound => Cause::Missing(path.to_owned()),
                _ => Cause::Other,
            })
        };
        let check_length = |length: u64| {
            if length <= MAX_FILE_BYTES {
                return Ok(());
            }
            let megabytes = MAX_FILE_BYTES >> 20;
            let message =
                format!("the file is over the limit of {megabytes} MB; use a smaller one");
            Err(SceneError::new(path.display(), message))
        };
        check_length(self.info(path).map_or(0, |info| info.bytes))?;
        // A pipe or a device has no length to go by, so the reading is limited too.
        let mut file = self
            .open(path)
            .map_err(cannot_read)?
            .take(MAX_FILE_BYTES + 1);
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(cannot_read)?;
        check_length(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// The first bytes of a file, as text.
    pub fn read_start(&self, path: &Path, length: u64) -> Option<String> {
        let mut bytes = Vec::new();
        self.open(path)
            .ok()?
            .take(length)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The files in a folder and in those inside it, but for hidden ones, builds and backups.
    pub fn all_under(&self, folder: &Path) -> Result<Vec<PathBuf>, SceneError> {
        const PASSED_OVER: [&str; 4] = ["target", "node_modules", "backups", "__MACOSX"];
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![folder.to_owned()];
        while let Some(next) = waiting.pop() {
            // A link may lead back to a folder that it is in.
            if !seen.insert(self.identity(&next)) {
                continue;
            }
            for path in self.list(&next) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if name.starts_with('.') || PASSED_OVER.contains(&&*name) {
                    continue;
                } else if self.is_folder(&path) {
                    waiting.push(path);
                } else {
                    found.push(path);
                }
                if found.len() + waiting.len() + seen.len() > MAX_FOLDER_FILES {
                    let message = format!(
                        "it holds over the limit of {MAX_FOLDER_FILES} files; open the folder of the maps alone"
                    );
                    return Err(SceneError::new(folder.display(), message));
                }
            }
        }
        Ok(found)
    }

    /// The file's text with `\n` line ends, and how it was stored.
    pub fn read_text(&self, path: &Path) -> Result<(String, Encoding), SceneError> {
        decode_text(&self.read_bytes(path)?, path)
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), SceneError> {
        self.write_whole(path, bytes).map_err(|error| {
            let message =
                format!("cannot write it: {error}. Nothing was changed; choose another place");
            SceneError::new(path.display(), message)
        })
    }

    pub fn ensure_folder(&self, path: &Path) -> Result<(), SceneError> {
        self.make_folder(path).map_err(|error| {
            SceneError::new(
                path.display(),
                format!("cannot make this folder: {error}; choose another place"),
            )
        })
    }

    /// A path that is the same for all the paths to one file. The file need not exist.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let absolute = self.absolute(path);
        self.canonical(&absolute).unwrap_or(absolute)
    }

    /// How a scene in `folder` should name `path`: relative where the two share a folder.
    pub fn relative(&self, folder: &Path, path: &Path) -> String {
        let folder = self.identity(folder);
        let path = self.identity(path);
        let pairs = folder.components().zip(path.components());
        let shared = pairs.take_while(|(a, b)| a == b).count();
        let is_name = |part: Component| matches!(part, Component::Normal(_));
        if path.has_root() && !folder.components().take(shared).any(is_name) {
            return path.to_string_lossy().into_owned();
        }
        let up = folder.iter().skip(shared).map(|_| "..".into());
        let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
        up.chain(down).collect::<Vec<_>>().join("/")
    }
}
