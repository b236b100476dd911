//! `wanderlab solve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::Vec2;
use bevy::tasks::ComputeTaskPool;
use clap::Args;
use indexmap::IndexSet;
use serde_json::json;

use super::arguments::{SceneArgs, ThreadArgs};
use super::messages::{CliError, tell};
use super::progress::ProgressLine;
use crate::analysis::levels::{LevelRow, LevelTable, Verdict};
use crate::analysis::limit::{self, Direction, Limit, Strategy};
use crate::analysis::search::{DEFAULT_EFFORT, Replay, Search, SearchOptions, Solution, Threads};
use crate::files;
use crate::files::error::SceneError;
use crate::scene::share::packing;
use crate::scene::{OutputRole, SceneFile, check_name, read};
use crate::sim::params::suggest::quoted_list;
use crate::sim::replay::Address;

const NOT_FOUND: u8 = 1;
const INTERRUPTED: u8 = 130;
const NO_PROOF: &str =
    "\nFinding no win is no proof that there is none; a larger --effort searches longer.";
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct SolveOptions {
    #[command(flatten)]
    scene: SceneArgs,

    /// How many ticks a search may try; the same effort gives the same answer everywhere
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EFFORT, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    effort: u64,
    /// Also find the least value of this key at which a win is still found, to 1%
    #[arg(long, value_name = "KEY")]
    lowest: Option<String>,
    /// Search every level of a game, and print a table
    #[arg(long)]
    all: bool,
    /// Write the win, or else the closest try, to this file as a recording. With --all it is a
    /// folder, and the wins that are in it already are replayed before any search
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn solve(options: &SolveOptions) -> Result<(), CliError> {
    let scene = options.scene.open()?;
    let lowest = options
        .lowest
        .as_ref()
        .map(|key| address_of(&scene, key))
        .transpose()?;
    options.threads.start();
    #[cfg(not(target_arch = "wasm32"))]
    {
        _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
    }
    let job = Job { options, lowest };
    let (is_won, summary, words) = if options.all {
        job.all_levels(&scene)?
    } else {
        job.one_level(&scene)?
    };
    let text = if options.json {
        summary.to_string()
    } else {
        words
    };
    writeln!(io::stdout(), "{text}")?;
    if is_won {
        Ok(())
    } else {
        Err(CliError::Exit(NOT_FOUND))
    }
}

/// Whether all is won, and the same as JSON and in words.
type Answer = (bool, serde_json::Value, String);

struct Job<'a> {
    options: &'a SolveOptions,
    /// What `--lowest` names.
    lowest: Option<Address>,
}

impl Job<'_> {
    fn one_level(&self, scene: &SceneFile) -> Result<Answer, CliError> {
        let save = self.options.save.as_deref();
        if let Some(path) = save {
            check_name(path)?;
            scene
                .origin
                .check_outputs(&[(path, OutputRole::Other)], &scene.sources)?;
        }
        if !scene.setup().opening_stage().can_be_won() {
            let message =
                "nothing wins this scene; add a `[goal]`, or a rule with `then = \"win\"`";
            return Err(SceneError::new(&scene.origin.name, message).into());
        }
        let verdict = search(scene, self.options.effort)?;
        let (mut summary, mut words) = self.report(scene, &verdict, save)?;
        if matches!(verdict, Verdict::NotFound(..)) {
            words += NO_PROOF;
        }
        words += &note_guesses(&mut summary, scene.document.level_guesses());
        Ok((verdict.is_won(), summary, words))
    }

    fn all_levels(&self, scene: &SceneFile) -> Result<Answer, CliError> {
        let rows = LevelRow::list(scene, &[]);
        let mut table = LevelTable::new(scene, rows, &[self.options.effort])?;
        if let Some(folder) = &self.options.save {
            scene.origin.outside().files.ensure_folder(folder)?;
        }
        let mut paths = Vec::new();
        for index in 0..table.rows.len() {
            let path = self
                .options
                .save
                .as_ref()
                .map(|folder| win_path(folder, &table, index));
            if let Some(path) = &path {
                scene
                    .origin
                    .check_outputs(&[(path, OutputRole::Other)], &scene.sources)?;
                table.rows[index].known_win = keys_in(path, scene)?;
            }
            paths.push(path);
        }
        let mut progress = ProgressLine::new(true);
        while table.step(threads()) {
            let so_far = || {
                let done = table.rows.iter().filter(|row| row.is_final).count();
                format!("{done} of {} levels are done", table.rows.len())
            };
            progress.show(so_far);
            stop_if_interrupted(&mut progress, so_far)?;
        }
        drop(progress);

        let width = table
            .rows
            .iter()
            .map(|row| row.name.chars().count())
            .max()
            .unwrap_or(0);
        let (mut levels, mut lines, mut won) = (Vec::new(), String::new(), 0);
        for (index, (row, path)) in table.rows.iter().zip(paths).enumerate() {
            let Some(verdict) = &row.verdict else {
                continue;
            };
            // A win that was saved may serve again, so no mere try takes its place.
            let path = path.filter(|_| verdict.is_won() || row.known_win.is_none());
            let needs_level =
                (path.is_some() || self.lowest.is_some()) && !matches!(verdict, Verdict::Failed(_));
            let level = needs_level.then(|| table.level(index)).transpose()?;
            let (mut summary, words) =
                self.report(level.as_ref().unwrap_or(scene), verdict, path.as_deref())?;
            summary["level"] = row.name.as_str().into();
            summary["guesses"] = json!(row.guesses);
            levels.push(summary);
            lines += &format!("{:width$}  {words}\n", row.name);
            won += usize::from(verdict.is_won());
        }
        let is_won = won == levels.len();
        lines += &format!("{won} of {} levels won", levels.len());
        if table
            .rows
            .iter()
            .any(|row| matches!(row.verdict, Some(Verdict::NotFound(..))))
        {
            lines += NO_PROOF;
        }
        let mut summary =
            json!({ "result": if is_won { "won" } else { "not-found" }, "levels": levels });
        let guesses: IndexSet<String> = table
            .rows
            .iter()
            .flat_map(|row| row.guesses.clone())
            .collect();
        lines += &note_guesses(&mut summary, guesses.into_iter().collect());
        Ok((is_won, summary, lines))
    }

    /// Saves a level's keys, finds its lowest value, and says how it went.
    fn report(
        &self,
        level: &SceneFile,
        verdict: &Verdict,
        path: Option<&Path>,
    ) -> Result<(serde_json::Value, String), CliError> {
        if let (Some(path), Verdict::Won(keys) | Verdict::NotFound(_, keys)) = (path, verdict) {
            save(level, keys, path)?;
        }
        let not_found = |reason: &str| {
            (
                json!({ "result": "not-found", "reason": reason }),
                format!("not-found: {reason}"),
            )
        };
        let win = match verdict {
            Verdict::Won(win) => win,
            Verdict::NotFound(Vec2 { x, y }, _) => {
                let summary = json!({ "result": "not-found", "closest": [x, y] });
                return Ok((
                    summary,
                    format!("not-found; it came closest at [{x:.0}, {y:.0}]"),
                ));
            }
            Verdict::NoEnding => {
                return Ok(not_found(
                    "the level has nothing that wins it; give it an exit",
                ));
            }
            Verdict::Failed(reason) => return Ok(not_found(reason)),
        };
        let mut summary = json!({ "result": "won", "ticks": win.ticks });
        let seconds = win.ticks as f32 / level.document.settings.tick_rate;
        let mut words = format!("won in {} ticks ({seconds:.1} s)", win.ticks);
        if let (Some(key), Some(address)) = (&self.options.lowest, self.lowest) {
            let strategy = Strategy::Search(self.options.effort);
            let limit = Limit::new(
                &level.setup(),
                address,
                Direction::Down,
                strategy,
                win.clone(),
            );
            let lowest =
                find_limit(limit.map_err(|error| SceneError::new(key, error))?, key)?.to_string();
            summary["lowest"] = serde_json::from_str(&lowest).unwrap_or_default();
            words += &format!("; the lowest {key} at which a win is found is {lowest}");
        }
        Ok((summary, words))
    }
}

/// Adds the guesses to a summary, and returns a line that names them, if there are any.
fn note_guesses(summary: &mut serde_json::Value, guesses: Vec<String>) -> String {
    summary["guesses"] = json!(guesses);
    let line = |list| {
        format!(
            "\nThis rests on guesses: {list}. Confirm them in the window, or in the scene's legend."
        )
    };
    quoted_list(guesses).map(line).unwrap_or_default()
}

/// Where a level's win is kept. Its number tells apart the names that a file system would not.
fn win_path(folder: &Path, table: &LevelTable, index: usize) -> PathBuf {
    let stem = |row: &LevelRow| packing::portable(&row.name).replace('/', "_");
    let own = stem(&table.rows[index]);
    let is_taken = table.rows[..index]
        .iter()
        .any(|row| files::folded(&stem(row)) == files::folded(&own));
    let number = if is_taken {
        format!("-{}", index + 1)
    } else {
        String::new()
    };
    folder.join(format!("{own}{number}-win.toml"))
}

/// The keys of the recording at `path`, if there is a file there. Any other file must not be lost.
fn keys_in(path: &Path, game: &SceneFile) -> Result<Option<Solution>, SceneError> {
    let files = game.origin.outside().files;
    if !files.exists(path) {
        return Ok(None);
    }
    let not_a_recording = || {
        SceneError::new(
            path.display(),
            "a win would go here, and this is no recording; move it",
        )
    };
    let (inputs, ticks) =
        read::recorded_keys(&files.read_text(path)?.0, path)?.ok_or_else(not_a_recording)?;
    Ok(Some(Solution::new(inputs, ticks)))
}

/// What a key names, which has to be a number.
fn address_of(scene: &SceneFile, key: &str) -> Result<Address, SceneError> {
    let fail = |error: &dyn std::fmt::Display| SceneError::new(format!("--lowest {key}"), error);
    let address = Address::parse(
        key.trim(),
        &scene.setup().opening_stage().kinds,
        &scene.origin.registry,
    )
    .map_err(|error| fail(&error))?;
    limit::number_at(&scene.setup(), address).map_err(|error| fail(&error))?;
    Ok(address)
}

fn threads() -> Threads {
    Threads::of(ComputeTaskPool::get())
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

fn search(scene: &SceneFile, effort: u64) -> Result<Verdict, CliError> {
    let mut search = Search::new(&scene.setup(), SearchOptions::effort(effort))
        .map_err(|error| SceneError::new(&scene.origin.name, error))?;
    let mut progress = ProgressLine::new(true);
    loop {
        match Verdict::of(&search) {
            Some(Verdict::Failed(reason)) => {
                return Err(SceneError::new(&scene.origin.name, reason).into());
            }
            Some(verdict) => return Ok(verdict),
            None => search.step(threads()),
        }
        let spent = || {
            format!(
                "no win yet, with {:.0}% of the effort spent",
                100.0 * search.progress()
            )
        };
        progress.show(spent);
        stop_if_interrupted(&mut progress, spent)?;
    }
}

fn find_limit(mut limit: Limit, key: &str) -> Result<f32, CliError> {
    let mut progress = ProgressLine::new(true);
    while !limit.is_found() {
        limit.step(threads());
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
        .with_keys(win.inputs.to_vec(), win.ticks, hash)
        .save(path)
        .map(drop)
}
