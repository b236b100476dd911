//! The scene file: reading it, checking it and writing it back, with the maps and sheets it names.

pub mod builtin;
pub mod csv;
pub mod error;
pub mod files;
pub mod map;
pub mod picture;
pub mod read;
#[cfg(test)]
mod reference;
pub mod settings;
pub mod sheet;
pub mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::error::SceneError;
use self::files::Encoding;
use self::map::tiled::art::TileArt;
use self::settings::{Settings, View};
use crate::sim::simulation::Setup;
use crate::sim::state::Digest;
use crate::sim::suggest;

/// A scene that has been read and checked, ready to run.
#[derive(Clone)]
pub struct SceneFile {
    pub(crate) origin: Origin,
    /// The TOML, with `\n` line ends.
    pub(crate) text: String,
    pub(crate) settings: Settings,
    pub(crate) setup: Setup,
    pub(crate) view: View,
    pub(crate) recorded: Option<Recorded>,
    pub(crate) has_map: bool,
    pub(crate) tiles: Option<Arc<TileArt>>,
    /// The maps, sheets and pictures that it was made from.
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

/// Where a scene's text came from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// What messages call it.
    pub name: String,
    /// Absent for a built-in scene, and for one made up around a map.
    pub path: Option<PathBuf>,
    /// What the paths in it are relative to.
    pub folder: PathBuf,
    pub encoding: Encoding,
    /// Of the text that the file had when it was read or written.
    pub fingerprint: u64,
}

impl Origin {
    pub fn of_file(path: &Path, text: &str, encoding: Encoding) -> Self {
        let (name, fingerprint) = (path.display().to_string(), Digest::default().text(text).finish());
        Self { name, path: Some(path.to_owned()), folder: files::folder_of(path), encoding, fingerprint }
    }

    /// Whether the file is as it was, or gone, so that saving would overwrite nothing new.
    pub fn is_unchanged(&self) -> bool {
        let is_same = |path: &Path| {
            files::read_text(path).is_ok_and(|(text, encoding)| {
                Self::of_file(path, &text, encoding).fingerprint == self.fingerprint
            })
        };
        self.path.as_deref().is_none_or(|path| !path.exists() || is_same(path))
    }
}

/// How a recorded run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recorded {
    pub ticks: u32,
    /// Left out once the file has been tuned, since it then ends differently.
    pub hash: Option<u64>,
}

impl Recorded {
    /// What to tell the user when a replay has reached the recorded length with this hash.
    pub fn complaint(&self, hash: u64) -> Option<String> {
        self.hash.filter(|recorded| *recorded != hash).map(|recorded| {
            format!(
                "this replay differs from the recording: the hash at tick {} is {hash:016x}, not {recorded:016x}. \
                 The file has been edited, or was recorded by a release with different physics",
                self.ticks
            )
        })
    }
}

impl SceneFile {
    /// Reads a scene file, or a map file, which gets a default player.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let (text, origin) = text_of_file(path.as_ref())?;
        read::scene(&text, origin)
    }

    /// Reads a scene from its text. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        read::scene(text, Origin { name: "the scene".to_owned(), ..Origin::default() })
    }

    /// The ticks a second that the scene was tuned at. Give it to `Time::<Fixed>::from_hz`.
    pub fn tick_rate(&self) -> f64 {
        self.setup.tick_rate.into()
    }

    /// Things in the file that are allowed, but probably not meant.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Opens a built-in scene or a file, with `KEY=VALUE` changes written into its text.
    pub(crate) fn open(name: &Path, changes: &[String]) -> Result<Self, SceneError> {
        let (text, origin) = match builtin::text(name).filter(|_| !name.is_file()) {
            Some(text) => (text.to_owned(), Origin { name: name.display().to_string(), ..Origin::default() }),
            None if !name.exists() && name.extension().is_none() => {
                let message =
                    suggest::unknown("file or built-in scene", &name.to_string_lossy(), builtin::names());
                return Err(SceneError::new(name.display(), message));
            }
            None => text_of_file(name)?,
        };
        // The scene around a map has no lines that the user could look at.
        write::overrides::read_with(&text, origin, changes)
            .map_err(|error| SceneError { line: error.line.filter(|_| !map::is_map_file(name)), ..error })
    }

    /// One of [`builtin::names`].
    pub(crate) fn builtin(name: &str) -> Self {
        let text = builtin::text(Path::new(name)).unwrap_or_default();
        let origin = Origin { name: name.to_owned(), ..Origin::default() };
        read::scene(text, origin).expect("a test reads every built-in scene")
    }

    pub(crate) fn title(&self) -> String {
        let stem = Path::new(&self.origin.name).file_stem().unwrap_or_default().to_string_lossy();
        if self.settings.title.is_empty() { stem.into_owned() } else { self.settings.title.to_string() }
    }
}

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "SceneFile({})", self.origin.name)
    }
}

fn text_of_file(path: &Path) -> Result<(String, Origin), SceneError> {
    if sheet::is_sheet_file(path) {
        let message =
            "this is a sprite sheet, not a scene; name it in a kind, as `sprite = { sheet = \"...\" }`";
        return Err(SceneError::new(path.display(), message));
    }
    if map::is_map_file(path) {
        return Ok((
            map::scene_around(path)?,
            Origin { path: None, ..Origin::of_file(path, "", Encoding::default()) },
        ));
    }
    let (text, encoding) = files::read_text(path)?;
    let origin = Origin::of_file(path, &text, encoding);
    Ok((text, origin))
}
