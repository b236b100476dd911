//! The scene file: reading it, checking it and writing it back, with the maps and sheets it names.

pub mod builtin;
pub mod layout;
pub mod lesson;
mod origin;
pub mod quick_controls;
pub mod read;
#[cfg(test)]
mod reference;
pub mod settings;
pub mod share;
mod starter;
pub mod tuning;
pub mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::UVec2;

use self::lesson::Lesson;
pub use self::origin::{Origin, Package};
use self::quick_controls::QuickControls;
use self::settings::{Settings, View};
use self::share::{bundle, link};
use crate::files::Encoding;
use crate::files::error::SceneError;
use crate::import::art::TileArt;
use crate::import::gameplay::ImportReport;
use crate::import::loader::UsedFile;
use crate::import::{map, sheet};
use crate::sim::params::Registry;
use crate::sim::params::suggest::UnknownName;
use crate::sim::replay::Setup;
use crate::sim::simulation::built_in_registry;

/// A scene that has been read and checked, ready to run.
#[derive(Clone)]
pub struct SceneFile {
    pub(crate) origin: Origin,
    /// The TOML, with `\n` line ends.
    pub(crate) text: String,
    pub(crate) settings: Settings,
    pub(crate) setup: Setup,
    pub(crate) view: View,
    pub(crate) lesson: Option<Arc<Lesson>>,
    /// `None` if it has no `[panel]` table.
    pub(crate) quick_controls: Option<QuickControls>,
    pub(crate) recorded: Option<Recorded>,
    pub(crate) has_map: bool,
    /// Whether saving draws painted walls into its map, and not as actions after the spawns.
    pub(crate) redraws_map: bool,
    /// The cell in which its map marks the start.
    pub(crate) start_letter: Option<UVec2>,
    pub(crate) tiles: Option<Arc<TileArt>>,
    /// Of a map from a level editor.
    pub(crate) survey: Option<Arc<ImportReport>>,
    /// The maps, sheets and images that it names.
    pub(crate) sources: Vec<PathBuf>,
    /// Those of them that sharing packs.
    pub(crate) used: Vec<UsedFile>,
    pub(crate) warnings: Vec<String>,
}

/// How a recorded run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recorded {
    pub ticks: u32,
    /// Its `state_hash`. Left out once the file has been tuned, since it then ends differently.
    pub hash: Option<u64>,
}

impl Recorded {
    /// What to tell the user when a replay has reached the recorded length with this hash.
    pub fn warning(&self, hash: u64) -> Option<String> {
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
    /// Reads a scene file, a bundle, or a map file, which gets a default player.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Self::load_with(path, built_in_registry())
    }

    /// Like [`Self::load`], for a file whose kinds may have your own behaviours. `registry` is the
    /// app's resource, once you have registered them.
    pub fn load_with(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, SceneError> {
        from_file(
            path.as_ref(),
            &[],
            &Origin::default().with_registry(registry),
        )
    }

    /// Reads a scene from its text. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        Self::parse_with(text, built_in_registry())
    }

    /// Like [`Self::parse`], with your own behaviours as in [`Self::load_with`].
    pub fn parse_with(text: &str, registry: &Registry) -> Result<Self, SceneError> {
        read::scene(
            text,
            Origin::default().with_registry(registry).named("the scene"),
        )
    }

    /// The ticks a second that the scene was tuned at. Give it to `Time::<Fixed>::from_hz`.
    pub fn tick_rate(&self) -> f64 {
        self.setup.tick_rate.into()
    }

    /// Things in the file that are allowed, but probably not meant.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Opens a built-in scene, a link or a file, with `KEY=VALUE` changes written into its text. `beside`
    /// gives the source of files and the behaviours.
    pub(crate) fn open(
        name: &Path,
        changes: &[String],
        beside: &Origin,
    ) -> Result<Self, SceneError> {
        let beside = &beside.outside();
        if let Some(link) = name
            .to_str()
            .filter(|text| link::is_link(text) && !beside.files.exists(name))
        {
            return link::open(link, changes, beside);
        }
        match builtin::text(name).filter(|_| !beside.files.is_file(name)) {
            Some(text) => write::overrides::read_with(text, beside.named(name.display()), changes),
            None if !beside.files.exists(name) && name.extension().is_none() => {
                let message = UnknownName::new(
                    "file or built-in scene",
                    &name.to_string_lossy(),
                    builtin::names(),
                );
                Err(SceneError::new(name.display(), message))
            }
            None => from_file(name, changes, beside),
        }
    }

    /// Whether it was made up around a map, and has not been saved since.
    pub(crate) fn is_map_alone(&self) -> bool {
        self.origin.path.is_none() && map::is_map_file(Path::new(&self.origin.name))
    }

    /// A scene that is in no file yet.
    pub(crate) fn blank(text: &str, beside: &Origin) -> Result<Self, SceneError> {
        read::scene(text, beside.outside().named("untitled"))
    }

    /// One of [`builtin::names`].
    #[cfg_attr(
        not(test),
        allow(dead_code, reason = "the page and the benchmarks use it")
    )]
    pub(crate) fn builtin(name: &str) -> Self {
        let text = builtin::text(Path::new(name)).unwrap_or_default();
        read::scene(text, Origin::default().named(name)).expect("a test reads every built-in scene")
    }

    pub(crate) fn title(&self) -> String {
        if self.settings.title.is_empty() {
            self.stem()
        } else {
            self.settings.title.to_string()
        }
    }
}

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "SceneFile({})", self.origin.name)
    }
}

fn from_file(path: &Path, changes: &[String], beside: &Origin) -> Result<SceneFile, SceneError> {
    if let Some(zip) = bundle::containing(&beside.files, path).filter(|_| beside.package.is_none())
    {
        return bundle::open(zip, path, changes, beside);
    }
    if let Some(link) = link::in_file(&beside.files, path).filter(|_| beside.package.is_none()) {
        let mut scene = link::open(&link, changes, beside)?;
        scene.origin.link_file = Some(path.to_owned());
        return Ok(scene);
    }
    if sheet::is_sheet_file(&beside.files, path) {
        let message = "this is a sprite sheet, not a scene; name it in a kind, as `sprite = { sheet = \"...\" }`";
        return Err(SceneError::new(path.display(), message));
    }
    map::check_is_read(path)?;
    if map::is_map_file(path) {
        let origin = Origin {
            path: None,
            ..beside.of_file(path, "", Encoding::default())
        };
        let read = |text: String| write::overrides::read_with(&text, origin.clone(), changes);
        let mut scene = starter::text(path, &origin, changes)
            .and_then(read)
            .map_err(SceneError::without_scene)?;
        scene.warnings.extend(starter::unexplained(&scene));
        return Ok(scene);
    }
    let (text, encoding) = beside.files.read_text(path)?;
    write::overrides::read_with(&text, beside.of_file(path, &text, encoding), changes)
}
