//! `wanderlab solve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use serde_json::json;

use super::arguments::{SetArgs, ThreadArgs, open};
use super::messages::{CliError, tell};
use super::progress::ProgressLine;
use crate::analysis::search::limit::{self, Limit, Strategy};
use crate::analysis::search::{DEFAULT_EFFORT, Replay, Search, Solution};
use crate::files::error::SceneError;
use crate::scene::{OutputRole, SceneFile, check_name};
use crate::sim::replay::Address;

const NOT_FOUND: u8 = 1;
const INTERRUPTED: u8 = 130;
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct SolveOptions {
    /// A built-in scene's name, a scene file, a map file, a bundle or a link; `-` reads a link from
    /// standard input
    scene: PathBuf,
    #[command(flatten)]
    changes: SetArgs,
    /// How many ticks a search may try; the same effort gives the same answer everywhere
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EFFORT, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    effort: u64,
    /// Also find the least value of this key at which a win is still found, to 1%
    #[arg(long, value_name = "KEY")]
    lowest: Option<String>,
    /// Write the win to this file, as a recording
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn solve(options: &SolveOptions) -> Result<(), CliError> {
    let scene = open(&options.scene, &options.changes.set)?;
    if let Some(path) = &options.save {
        check_name(path)?;
        scene
            .origin
            .check_outputs(&[(path, OutputRole::Other)], &scene.sources)?;
    }
    let lowest = options
        .lowest
        .as_ref()
        .map(|key| floor_of(&scene, key))
        .transpose()?;
    if !scene.setup().opening_stage().can_be_won() {
        let message = "nothing wins this scene; add a `[goal]`, or a rule with `then = \"win\"`";
        return Err(SceneError::new(&scene.origin.name, message).into());
    }
    options.threads.start();
    #[cfg(not(target_arch = "wasm32"))]
    {
        _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
    }

    let Some(win) = find_win(&scene, options.effort)? else {
        let words =
            "not-found, which is no proof that there is no win; a larger --effort searches longer";
        writeln!(
            io::stdout(),
            "{}",
            if options.json {
                json!({ "result": "not-found" }).to_string()
            } else {
                words.to_owned()
            }
        )?;
        return Err(CliError::Exit(NOT_FOUND));
    };
    if let Some(path) = &options.save {
        save(&scene, &win, path)?;
    }
    let mut summary = json!({ "result": "won", "ticks": win.ticks });
    let mut words = format!(
        "won in {} ticks ({:.1} s)",
        win.ticks,
        win.ticks as f32 / scene.document.settings.tick_rate
    );
    if let (Some(key), Some((address, floor))) = (&options.lowest, lowest) {
        let limit = Limit::new(
            &scene.setup(),
            address,
            floor,
            Strategy::Search(options.effort),
            Some(win),
        );
        let lowest =
            find_limit(limit.map_err(|error| SceneError::new(key, error))?, key)?.to_string();
        summary["lowest"] = serde_json::from_str(&lowest).unwrap_or_default();
        words += &format!("; the lowest {key} at which a win is found is {lowest}");
    }
    Ok(writeln!(
        io::stdout(),
        "{}",
        if options.json {
            summary.to_string()
        } else {
            words
        }
    )?)
}

/// What a key names, and the least that it may be. One that may be negative is followed down to
/// zero.
fn floor_of(scene: &SceneFile, key: &str) -> Result<(Address, f32), SceneError> {
    let fail = |error: &dyn std::fmt::Display| SceneError::new(format!("--lowest {key}"), error);
    let address = Address::parse(
        key.trim(),
        &scene.setup().opening_stage().kinds,
        &scene.origin.registry,
    )
    .map_err(|error| fail(&error))?;
    let (own, scale) = limit::number_at(&scene.setup(), address).map_err(|error| fail(&error))?;
    Ok((address, scale.limit.0.max(own.min(0.0))))
}

fn stop_if_interrupted(
    progress: &mut ProgressLine,
    so_far: impl FnOnce() -> String,
) -> Result<(), CliError> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        *progress = ProgressLine::new(false);
        tell("stopped", so_far());
        return Err(CliError::Exit(INTERRUPTED));
    }
    Ok(())
}

fn find_win(scene: &SceneFile, effort: u64) -> Result<Option<Solution>, CliError> {
    let mut search = Search::new(&scene.setup(), effort)
        .map_err(|error| SceneError::new(&scene.origin.name, error))?;
    let mut progress = ProgressLine::new(true);
    while search.verdict().is_none() {
        search.step();
        let spent = || {
            format!(
                "no win yet, with {:.0}% of the effort spent",
                100.0 * search.progress()
            )
        };
        progress.show(spent);
        stop_if_interrupted(&mut progress, spent)?;
    }
    match search.overrun {
        Some(overrun) => Err(SceneError::new(&scene.origin.name, overrun).into()),
        None => Ok(search.win),
    }
}

fn find_limit(mut limit: Limit, key: &str) -> Result<f32, CliError> {
    let mut progress = ProgressLine::new(true);
    while !limit.is_found() {
        limit.step();
        if let Some((value, share)) = limit.testing() {
            progress.show(|| {
                format!(
                    "{} wins; trying {value} ({:.0}%)",
                    limit.wins,
                    100.0 * share
                )
            });
        }
        stop_if_interrupted(&mut progress, || {
            format!("the lowest {key} that has won so far is {}", limit.wins)
        })?;
    }
    Ok(limit.wins)
}

fn save(scene: &SceneFile, win: &Solution, path: &Path) -> Result<(), SceneError> {
    let mut replay = Replay::new(&scene.setup(), win.clone());
    while replay.step().is_none() {}
    let hash = Some(replay.simulation.hash());
    scene
        .with_keys(win.inputs.clone(), win.ticks, hash)
        .save(path)
        .map(drop)
}
