//! The arguments that several commands take.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use clap::Args;
use indexmap::IndexSet;

use super::messages::tell;
use crate::files;
use crate::files::error::SceneError;
use crate::scene::share::link;
use crate::scene::{Origin, ReadOptions, SceneFile};
use crate::sim::limits::{MAX_LINK, MAX_TICK};
use crate::sim::params::suggest::quoted_list;

#[derive(Args)]
pub struct SceneArgs {
    /// A built-in scene's name, a scene file, a bundle, a link, or a game's maps or their folder;
    /// `-` reads a link from standard input
    #[arg(required = true)]
    pub scene: Vec<PathBuf>,
    #[command(flatten)]
    pub changes: SetArgs,
}

#[derive(Args)]
pub struct SetArgs {
    /// Change a value of the scene, such as kind.ball.restitution=0.9
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Whether a map is seen from the side or from above [default: as it looks]
    #[arg(long, value_parser = ["side", "top"])]
    view: Option<String>,
}

impl SetArgs {
    pub fn overrides(&self) -> Vec<String> {
        let view = self.view.iter().map(|view| format!("arena.view={view}"));
        view.chain(self.set.iter().cloned()).collect()
    }
}

impl SceneArgs {
    pub fn open(&self) -> Result<SceneFile, SceneError> {
        let mut scene = open(&names_or_input(&self.scene)?, &self.changes.overrides())?;
        if let Some(warning) = unexplained(&scene) {
            tell("warning", &warning);
            scene.warnings.push(warning);
        }
        Ok(scene)
    }
}

/// Names the things in maps that were opened alone which may matter, and play no part. The window
/// has a page for them.
fn unexplained(scene: &SceneFile) -> Option<String> {
    let survey = scene.origin.is_map_alone.then(|| scene.document.survey())?;
    let features = survey.rows.iter().map(|row| &row.feature);
    let names: IndexSet<&str> = features
        .filter(|own| own.lacks_meaning() && !own.name.is_empty())
        .map(|own| &*own.name)
        .collect();
    let list = quoted_list(names)?;
    Some(format!(
        "{}: no meaning is known for {list}; give one in the legend, if the game needs it",
        scene.origin.name
    ))
}

#[derive(Args)]
pub struct ThreadArgs {
    /// How many threads to use; the result is the same [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub fn start(&self) {
        let threads = self
            .threads
            .map_or_else(bevy::tasks::available_parallelism, usize::from);
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    }
}

#[derive(Debug, thiserror::Error)]
#[error("write a whole number of ticks from 0 to {MAX_TICK}")]
pub struct NotTicks;

pub fn ticks(text: &str) -> Result<u32, NotTicks> {
    let whole = text
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0 && (0.0..=MAX_TICK.into()).contains(number));
    whole.map(|number| number as u32).ok_or(NotTicks)
}

/// The SCENE arguments, or for `-` the link on standard input.
pub fn names_or_input(names: &[PathBuf]) -> Result<Vec<PathBuf>, SceneError> {
    if names != [Path::new("-")] {
        return Ok(names.to_vec());
    }
    let input = Path::new("standard input");
    let fail = |message: &dyn std::fmt::Display| SceneError::new(input.display(), message);
    let mut bytes = Vec::new();
    // This is enough to tell that a link is too long, even in UTF-16.
    io::stdin()
        .take(4 * MAX_LINK as u64)
        .read_to_end(&mut bytes)
        .map_err(|error| fail(&error))?;
    let (text, _) = files::decode_text(&bytes, input)?;
    let no_link =
        || fail(&"there is no link in it; give `-` a link, or name a scene's file in its place");
    link::in_text(&text)
        .map(|link| vec![link.into()])
        .ok_or_else(no_link)
}

pub fn open(names: &[PathBuf], changes: &[String]) -> Result<SceneFile, SceneError> {
    SceneFile::open_all(names, &ReadOptions::setting(changes), &Origin::default()).inspect(
        |scene| {
            scene
                .warnings
                .iter()
                .for_each(|warning| tell("warning", warning))
        },
    )
}
