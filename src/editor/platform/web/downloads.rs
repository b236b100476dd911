//! A page's files: it reads those that it has been given, and what it writes is downloaded.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bevy::prelude::Resource;

use super::page;
use crate::files::{FileInfo, FileSource, Memory};

#[derive(Resource, Clone, Default)]
pub struct Downloads {
    pub given: Memory,
}

impl FileSource for Downloads {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.given.open(path)
    }

    fn info(&self, path: &Path) -> Option<FileInfo> {
        self.given.info(path)
    }

    fn list(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        self.given.list(folder)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.given.absolute(path)
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        self.given.canonical(path)
    }

    fn write_whole(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let name = path.file_name().unwrap_or_default();
        page::download(&name.to_string_lossy(), bytes);
        self.given.write_whole(path, bytes)
    }
}
