//! The one way to files. Everything that a scene reads or writes goes through a [`FileSource`],
//! so that a bundle in memory can take the place of the [`Disk`].

pub mod csv;
mod disk;
pub mod error;
mod finder;
mod memory;
mod text;
pub mod zip;

use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use self::disk::Disk;
use self::error::{Cause, SceneError};
pub use self::finder::{PathFinder, base_name, folded};
pub use self::memory::{Memory, confined};
pub use self::text::{Encoding, decode_text, with_unix_line_ends};
use crate::sim::limits::MAX_FILE_BYTES;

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
    /// Never leaves half a file.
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

impl Default for Files {
    fn default() -> Self {
        Self::new(Disk)
    }
}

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

    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, SceneError> {
        let fail = |message: String| SceneError::new(path.display(), message);
        let cannot_read = |error: io::Error| SceneError {
            cause: if error.kind() == io::ErrorKind::NotFound {
                Cause::Missing(path.to_owned())
            } else {
                Cause::Other
            },
            ..fail(format!("cannot read it: {error}; check the path"))
        };
        let too_large = || {
            fail(format!(
                "the file is over the limit of {} MB; use a smaller one",
                MAX_FILE_BYTES >> 20
            ))
        };

        if self
            .info(path)
            .is_some_and(|info| info.bytes > MAX_FILE_BYTES)
        {
            return Err(too_large());
        }
        // A pipe or a device has no length to go by.
        let mut bytes = Vec::new();
        self.open(path)
            .map_err(cannot_read)?
            .take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(cannot_read)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            Err(too_large())
        } else {
            Ok(bytes)
        }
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

    /// Finds a path that was written on any system.
    pub fn locate(&self, folder: &Path, written: &str) -> PathBuf {
        PathFinder::default().locate(self, folder, written)
    }

    /// What tells two paths to one file from paths to two. The file need not exist.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let absolute = self.absolute(path);
        self.canonical(&absolute).unwrap_or(absolute)
    }

    /// How a scene in `folder` should name `path`: relative where the two share a folder.
    pub fn relative(&self, folder: &Path, path: &Path) -> String {
        let folder = self.identity(folder);
        let path = self.identity(path);
        let shared = folder
            .components()
            .zip(path.components())
            .take_while(|(a, b)| a == b)
            .count();
        if path.has_root()
            && !folder
                .components()
                .take(shared)
                .any(|part| matches!(part, Component::Normal(_)))
        {
            return path.to_string_lossy().into_owned();
        }
        let up = folder.components().skip(shared).map(|_| "..".into());
        let down = path
            .components()
            .skip(shared)
            .map(|part| part.as_os_str().to_string_lossy());
        up.chain(down).collect::<Vec<_>>().join("/")
    }
}

pub fn folder_of(path: &Path) -> PathBuf {
    path.parent()
        .filter(|parent| *parent != Path::new(""))
        .unwrap_or(Path::new("."))
        .to_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|extension| own.eq_ignore_ascii_case(extension))
    })
}
