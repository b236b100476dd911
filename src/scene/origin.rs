//! Where a scene's text came from, and what it takes to read that text again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::files::{Encoding, FileInfo, Files, Memory};
use crate::sim::params::{Registry, StateHasher};
use crate::sim::simulation::built_in_registry;

#[derive(Clone)]
pub struct Origin {
    /// What messages call it.
    pub name: String,
    /// Absent for a built-in scene, for one made up around a map, and for one in a package.
    pub path: Option<PathBuf>,
    /// What the paths in it are relative to.
    pub folder: PathBuf,
    pub encoding: Encoding,
    /// Of the text that the file had when it was read or written.
    pub fingerprint: u64,
    pub files: Files,
    /// The behaviours that its kinds may have.
    pub registry: Registry,
    /// If it has one, `files` are that package's, and no others can be reached.
    pub package: Option<Arc<Package>>,
    /// The user's file that held its link.
    pub link_file: Option<PathBuf>,
}

/// The bundle or the link that a scene came in.
pub struct Package {
    pub contents: Memory,
    /// The scene's path among them.
    pub entry: PathBuf,
    /// The user's own files, which the package is opened from and saved to.
    pub outside: Files,
    /// A bundle's path among those, and how it was when it was read.
    pub zip: Option<(PathBuf, Option<FileInfo>)>,
}

/// No file yet, on the disk, with the built-in behaviours.
impl Default for Origin {
    fn default() -> Self {
        Self {
            name: String::new(),
            path: None,
            folder: PathBuf::new(),
            encoding: Encoding::default(),
            fingerprint: 0,
            files: Files::default(),
            registry: built_in_registry().clone(),
            package: None,
            link_file: None,
        }
    }
}

fn fingerprint(text: &str) -> u64 {
    StateHasher::default().text(text).finish()
}

impl Origin {
    /// With a game's own behaviours too.
    pub fn with_registry(self, registry: &Registry) -> Self {
        Self {
            registry: self.registry.merged_with(registry),
            ..self
        }
    }

    /// For text that is in no file, with the same source of files and the same behaviours.
    pub fn named(&self, name: impl ToString) -> Self {
        Self {
            name: name.to_string(),
            files: self.files.clone(),
            registry: self.registry.clone(),
            package: self.package.clone(),
            ..Self::default()
        }
    }

    /// For the files in a package.
    pub fn inside(&self, package: Package) -> Self {
        Self {
            files: package.contents.clone().into(),
            package: Some(Arc::new(package)),
            ..self.clone()
        }
    }

    /// For the user's own files, even if this scene is in a package.
    pub fn outside(&self) -> Self {
        let Some(package) = &self.package else {
            return self.clone();
        };
        let folder = self.home().map(files::folder_of).unwrap_or_default();
        Self {
            files: package.outside.clone(),
            folder,
            package: None,
            ..self.named(&self.name)
        }
    }

    /// The user's file that holds the scene: its own, or its bundle.
    pub fn home(&self) -> Option<&Path> {
        match &self.package {
            Some(package) => package.zip.as_ref().map(|(path, _)| path.as_path()),
            None => self.path.as_deref(),
        }
    }

    /// For a file from the same source, with the same behaviours.
    pub fn of_file(&self, path: &Path, text: &str, encoding: Encoding) -> Self {
        let (folder, fingerprint) = (files::folder_of(path), fingerprint(text));
        Self {
            path: Some(path.to_owned()),
            folder,
            encoding,
            fingerprint,
            ..self.named(path.display())
        }
    }

    /// Whether the file is as it was, or gone, so that saving would overwrite nothing new.
    pub fn is_unchanged(&self) -> bool {
        if let Some(Package {
            outside,
            zip: Some((path, seen)),
            ..
        }) = self.package.as_deref()
        {
            return outside.info(path).is_none_or(|now| Some(now) == *seen);
        }
        let is_same = |path: &Path| {
            self.files
                .read_text(path)
                .is_ok_and(|(text, _)| fingerprint(&text) == self.fingerprint)
        };
        self.path
            .as_deref()
            .is_none_or(|path| !self.files.exists(path) || is_same(path))
    }
}
