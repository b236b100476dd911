//! The arguments that several commands take.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use clap::Args;

use super::messages::tell;
use crate::files;
use crate::files::error::SceneError;
use crate::scene::share::link;
use crate::scene::{Origin, ReadOptions, SceneFile};
use crate::sim::limits::{MAX_LINK, MAX_TICK};

#[derive(Args)]
pub struct SetArgs {
    /// Change a value of the scene, such as kind.ball.restitution=0.9
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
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

/// The SCENE argument, or for `-` the link on standard input.
pub fn argument_or_input(name: &Path) -> Result<PathBuf, SceneError> {
    if name != Path::new("-") {
        return Ok(name.to_owned());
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
    link::in_text(&text).map(PathBuf::from).ok_or_else(no_link)
}

pub fn open(name: &Path, changes: &[String]) -> Result<SceneFile, SceneError> {
    SceneFile::open(
        &argument_or_input(name)?,
        &ReadOptions::setting(changes),
        &Origin::default(),
    )
    .inspect(|scene| {
        scene
            .warnings
            .iter()
            .for_each(|warning| tell("warning", warning))
    })
}
