//! A document, with the file that it came from.

use std::path::PathBuf;
use std::sync::Arc;

use super::document::Document;
use super::document::edits::Rebuild;
use super::document::script::{Entry, Script};
use super::origin::Origin;
use crate::files::error::SceneError;
use crate::import::loader::UsedFile;
use crate::sim::body::Controls;
use crate::sim::replay::{Setup, Stage};
use crate::sim::simulation::Simulation;

/// A scene that has been read and checked, ready to run.
#[derive(Clone)]
pub struct SceneFile {
    pub(crate) origin: Origin,
    pub(crate) document: Document,
    /// The run that the file holds besides, if it is a recording.
    pub(crate) recording: Option<Recording>,
    pub(super) as_read: Arc<AsRead>,
    /// The maps, sheets and images that it names.
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

/// A file's text and what it was read as. Saving changes the text where the scene differs from
/// this.
pub struct AsRead {
    /// The TOML, with `\n` line ends.
    pub text: String,
    /// The `--set` changes. They are in `document`, and not yet in `text`.
    pub overrides: Vec<String>,
    pub document: Document,
    pub recording: Option<Recording>,
    /// The files that sharing packs.
    pub used: Vec<UsedFile>,
}

/// A run of a document, as a file holds it.
#[derive(Clone, Debug)]
pub struct Recording {
    pub ticks: u32,
    /// The `state_hash` at the last tick, unless the file has been changed since it was recorded.
    pub hash: Option<u64>,
    /// What happened in the run, besides the document's own script.
    pub played: Script,
}

impl Recording {
    /// What to tell the user when a replay has reached the recorded length with this hash.
    pub fn warning(&self, hash: u64) -> Option<String> {
        let recorded = self.hash.filter(|recorded| *recorded != hash)?;
        Some(format!(
            "this replay differs from the recording: the hash at tick {} is {hash:016x}, not \
             {recorded:016x}. The file has been edited, or was recorded by a release with \
             different physics",
            self.ticks
        ))
    }
}

impl SceneFile {
    /// The ticks a second that the scene was tuned at. Give it to `Time::<Fixed>::from_hz`.
    pub fn tick_rate(&self) -> f64 {
        self.document.settings.tick_rate.into()
    }

    /// Things in the file that are allowed, but probably not meant.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn title(&self) -> String {
        self.title_at(&self.origin)
    }

    /// A scene with no title goes by the name of the file that it is kept in.
    pub(crate) fn title_at(&self, origin: &Origin) -> String {
        match &*self.document.settings.title {
            "" => origin.stem(),
            title => title.to_owned(),
        }
    }

    /// What a run starts from. Its log has the document's script, and then the recording's.
    pub(crate) fn setup(&self) -> Setup {
        let mut setup = self.document.setup();
        if let Some(recording) = &self.recording {
            recording.played.push_to(&mut setup.log);
        }
        setup
    }

    /// The document's entries, and then the recording's.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        let played = self
            .recording
            .iter()
            .flat_map(|recording| recording.played.iter());
        self.document.level.script.iter().chain(played)
    }

    /// The stage as the file had it when it was opened.
    pub(crate) fn stage_as_read(&self) -> Stage {
        self.as_read.document.stage()
    }

    pub(crate) fn without_recording(&self) -> Self {
        Self {
            recording: None,
            ..self.clone()
        }
    }

    /// A recording of `ticks` ticks with these keys, in place of any that the scene has.
    pub(crate) fn with_keys(
        &self,
        inputs: Vec<(u32, Controls)>,
        ticks: u32,
        hash: Option<u64>,
    ) -> Self {
        let mut scene = self.clone();
        let old = scene.recording.take();
        let actions = old.iter().flat_map(|old| old.played.iter().cloned());
        let played = Script::new(actions.collect(), inputs);
        scene.document.level.script.inputs = Arc::default();
        scene.recording = Some(Recording {
            ticks,
            hash,
            played,
        });
        scene
    }

    /// The scene after an edit that may import its map again.
    pub(crate) fn rebuilt(&self, edit: &Rebuild) -> Result<Self, SceneError> {
        let mut scene = self.clone();

        scene.warnings = scene.document.settle();
        edit.apply(&mut scene.document)?;
        scene.warnings.extend(scene.document.settle());
        scene.check_first_tick()?;
        Ok(scene)
    }

    /// Refuses a scene whose very first tick passes a budget, before it replaces one that runs.
    pub(crate) fn check_first_tick(&self) -> Result<(), SceneError> {
        let mut trial = Simulation::new(&self.setup());
        // Its spawns may have passed a budget already.
        if trial.overrun().is_none() {
            trial.step();
        }
        match trial.overrun() {
            Some(overrun) => Err(SceneError::new(&self.origin.name, overrun)),
            None => Ok(()),
        }
    }
}

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "SceneFile({})", self.origin.name)
    }
}
