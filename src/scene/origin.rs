//! Where a scene's text came from, and what it takes to read that text again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::error::SceneError;
use crate::files::{self, Encoding, FileInfo, Files, Memory};
use crate::sim::params::{Registry, StateHasher};
use crate::sim::simulation::built_in_registry;

#[derive(Clone)]
pub struct Origin {
    /// What messages call the scene.
    pub name: String,
    /// Absent for a built-in scene, for one made up around a map, and for one in a package.
    pub path: Option<PathBuf>,
    /// The folder that the scene's paths are relative to.
    pub folder: PathBuf,
    pub encoding: Encoding,
    /// A hash of the text that the file had when it was read or written.
    pub fingerprint: u64,
    pub files: Files,
    /// The behaviours that its kinds may have.
    pub registry: Registry,
    /// If the scene came in a package, `files` are that package's, and no others can be reached.
    pub package: Option<Arc<Package>>,
    /// The user's file that held its link.
    pub link_file: Option<PathBuf>,
    /// The scene was made up around maps that were opened with none.
    pub is_map_alone: bool,
}

/// The bundle or the link that a scene came in.
pub struct Package {
    pub contents: Memory,
    /// The scene's path in `contents`.
    pub entry: PathBuf,
    /// The user's own files, which the package is opened from and saved to.
    pub outside: Files,
    /// A bundle's path in `outside`, and its size and date when it was read.
    pub zip: Option<(PathBuf, Option<FileInfo>)>,
}

/// An origin with no file yet, which uses the disk and the built-in behaviours.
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
            is_map_alone: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum OutputRole {
    /// Only a scene may take the place of the scene's own file.
    Scene,
    Other,
}

fn fingerprint(text: &str) -> u64 {
    StateHasher::default().text(text).finish()
}

impl Origin {
    /// Adds a game's own behaviours.
    pub fn with_registry(self, registry: &Registry) -> Self {
        Self {
            registry: self.registry.merged_with(registry),
            ..self
        }
    }

    /// An origin for text that is in no file, with the same source of files and the same
    /// behaviours.
    pub fn named(&self, name: impl ToString) -> Self {
        Self {
            name: name.to_string(),
            files: self.files.clone(),
            registry: self.registry.clone(),
            package: self.package.clone(),
            ..Self::default()
        }
    }

    /// An origin for the files in a package.
    pub fn inside(&self, package: Package) -> Self {
        Self {
            files: package.contents.clone().into(),
            package: Some(Arc::new(package)),
            ..self.clone()
        }
    }

    /// An origin for the user's own files, even if this scene is in a package.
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

    /// An origin for a file from the same source, with the same behaviours.
    pub fn of_file(&self, path: &Path, text: &str, encoding: Encoding) -> Self {
        let folder = files::folder_of(path);
        let fingerprint = fingerprint(text);
        Self {
            path: Some(path.to_owned()),
            folder,
            encoding,
            fingerprint,
            ..self.named(path.display())
        }
    }

    /// The scene's name, without a folder or an ending.
    pub fn stem(&self) -> String {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }

    /// Refuses an output that is, by any path or link, the scene's file, one of its `sources`, or
    /// another output.
    pub fn check_outputs(
        &self,
        outputs: &[(&Path, OutputRole)],
        sources: &[PathBuf],
    ) -> Result<(), SceneError> {
        let files = self.outside().files;
        // What is in a package cannot be written over.
        let sources = sources.iter().filter(|_| self.package.is_none());
        let inputs = sources.chain(&self.link_file).map(PathBuf::as_path);
        for (index, &(output, role)) in outputs.iter().enumerate() {
            let is_it = |other: &Path| files.is_same(output, other);
            let own = self.home().filter(|_| role == OutputRole::Other);
            let refusal = if inputs.clone().chain(own).any(is_it) {
                "the scene uses this file; choose another name"
            } else if outputs[..index].iter().any(|(earlier, _)| is_it(earlier)) {
                "two outputs would go to this file; give each its own name"
            } else {
                continue;
            };
            return Err(SceneError::new(output.display(), refusal));
        }
        Ok(())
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
