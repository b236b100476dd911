//! The machine's own files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::paths::folder_of;
use super::source::{FileInfo, FileSource, Files};

pub struct Disk;

impl Default for Files {
    fn default() -> Self {
        Self::new(Disk)
    }
}

impl FileSource for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn info(&self, path: &Path) -> Option<FileInfo> {
        let metadata = fs::metadata(path).ok()?;
        Some(FileInfo {
            is_folder: metadata.is_dir(),
            bytes: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }

    fn list(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        Box::new(entries.map(|entry| entry.path()))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn lasts(&self) -> bool {
        true
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok()
    }

    fn is_same(&self, first: &Path, second: &Path) -> bool {
        match [first, second].map(|path| fs::metadata(path).ok().map(|found| found.is_file())) {
            [Some(true), Some(true)] => same_file::is_same_file(first, second).unwrap_or(false),
            [None, None] => where_made(first) == where_made(second),
            // A device or a pipe holds nothing to lose.
            _ => false,
        }
    }

    /// Writes a new file beside the old and then swaps them, so a crash leaves one or the other.
    fn write_whole(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let target = self.canonical(path).unwrap_or_else(|| path.to_owned());
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // Renaming over a device or a pipe would destroy it.
            return fs::write(&target, bytes);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            let message = "the file is read-only";
            return Err(io::Error::new(ErrorKind::PermissionDenied, message));
        }
        // The file is created here because `tempfile` would make it private to its owner.
        let mut new = tempfile::Builder::new()
            .prefix(".wanderlab-")
            .make_in(folder_of(&target), |path| File::create_new(path))?;
        new.write_all(bytes)?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        new.persist(&target)?;
        Ok(())
    }
}

/// The one name of a file that does not exist yet, which a link may already point to.
fn where_made(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut end = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&end) else {
            break;
        };
        end = folder_of(&end).join(target);
    }
    let folder = fs::canonicalize(folder_of(&end)).unwrap_or_else(|_| folder_of(&end));
    folder.join(end.file_name().unwrap_or_default())
}

/// What only the command line needs.
impl Disk {
    /// A file to stream into.
    pub fn create(path: &Path) -> io::Result<impl Write + use<>> {
        File::create(path)
    }

    /// Finds out, without writing it, whether a file could be written.
    pub fn check_writable(path: &Path) -> io::Result<()> {
        if path.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        tempfile::tempfile_in(folder_of(path)).map(drop)
    }
}
