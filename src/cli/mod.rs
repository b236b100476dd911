//! The command line.

mod check;
mod feel;
mod progress;
mod run;
mod share;
mod solve;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use clap::{Args, Parser, Subcommand};

use crate::files;
use crate::files::error::SceneError;
use crate::scene::share::link;
use crate::scene::{Origin, SceneFile, builtin};
use crate::sim::limits::{MAX_LINK, MAX_TICK};

const EXAMPLES: &str = "\
Examples:
  wanderlab                                    play the playground
  wanderlab round-up                           herd wanderers into a pen
  wanderlab level.tmx                          walk around a Tiled map
  wanderlab bounce --set kind.ball.gravity=162
  wanderlab --record run.toml                  keep everything that you do
  wanderlab run run.toml --json                replay it with no window
  wanderlab run bounce --ticks 600 --csv bounce.csv
  wanderlab check my-scene.toml
  wanderlab solve platformer --save win.toml
  wanderlab share my-scene.toml --bundle game.zip
  wanderlab game.zip --play                    the game alone, with no tools";

/// A playable 2D movement lab: steer, tune, rewind, and take the tuning into your own game.
#[derive(Parser)]
#[command(name = "wanderlab", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    /// A built-in scene's name, a scene file, a map file, a bundle or a link; `-` reads a link from standard input
    #[arg(default_value = builtin::DEFAULT)]
    scene: PathBuf,
    #[command(flatten)]
    changes: SetArgs,
    /// Show the game alone, with no tools
    #[arg(long)]
    play: bool,
    /// Save a recording of the run to this file on exit
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Save a picture of the window as a PNG, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// The tick to take the screenshot at [default: 0]
    #[arg(long, value_name = "N", requires = "screenshot", value_parser = ticks)]
    ticks: Option<u32>,
    /// Print the frame rate and tick time over this many seconds as JSON, and exit
    #[arg(long, value_name = "SECONDS", conflicts_with = "screenshot", value_parser = clap::value_parser!(u16).range(1..))]
    measure: Option<u16>,
}

#[derive(Args)]
struct SetArgs {
    /// Change a value of the scene, such as kind.ball.restitution=0.9
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

#[derive(Args)]
struct ThreadArgs {
    /// How many threads to use; the result is the same [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl ThreadArgs {
    fn start(&self) {
        let threads = self
            .threads
            .map_or_else(bevy::tasks::available_parallelism, usize::from);
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    }
}

#[derive(Subcommand)]
enum CliCommand {
    /// Run a scene with no window
    Run(run::RunOptions),
    /// Validate a scene, a map or a sprite sheet without running it
    Check(check::CheckOptions),
    /// Search for input that wins a scene; exit with 1 if none is found
    Solve(solve::SolveOptions),
    /// Print every parameter and measured figure of each controlled kind
    Feel(feel::FeelOptions),
    /// Print a link that holds a scene, or write a bundle of it
    Share(share::ShareOptions),
    /// List the built-in scenes
    Scenes,
}

#[derive(Debug, thiserror::Error)]
#[error("write a whole number of ticks from 0 to {MAX_TICK}")]
struct NotTicks;

fn ticks(text: &str) -> Result<u32, NotTicks> {
    let whole = text
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0 && (0.0..=MAX_TICK.into()).contains(number));
    whole.map(|number| number as u32).ok_or(NotTicks)
}

enum CliError {
    BadInput(SceneError),
    /// Writing to standard output failed.
    Output(io::Error),
    /// The command has said all that there is to say, and only its exit code is left.
    Exit(u8),
}

impl From<SceneError> for CliError {
    fn from(error: SceneError) -> Self {
        Self::BadInput(error)
    }
}

impl From<io::Error> for CliError {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Like `eprintln!`, which would panic on a closed pipe.
fn tell(label: &str, message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{label}: {message}");
}

/// Runs the program with the arguments that it was started with.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match cli.command {
        Some(CliCommand::Run(options)) => run::run(&options),
        Some(CliCommand::Check(options)) => check::check(&options),
        Some(CliCommand::Solve(options)) => solve::solve(&options),
        Some(CliCommand::Feel(options)) => feel::feel(&options),
        Some(CliCommand::Share(options)) => share::share(&options),
        Some(CliCommand::Scenes) => list_scenes(),
        None => play(cli),
    };
    match done {
        Ok(()) => return ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has had enough.
        Err(CliError::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(CliError::Output(error)) => tell("error", format!("cannot write the output: {error}")),
        Err(CliError::Exit(code)) => return ExitCode::from(code),
        Err(CliError::BadInput(error)) => tell("error", error),
    }
    ExitCode::from(2)
}

/// The SCENE argument, or for `-` the link on standard input.
fn argument_or_input(name: &Path) -> Result<PathBuf, SceneError> {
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

fn open(name: &Path, changes: &[String]) -> Result<SceneFile, SceneError> {
    SceneFile::open(&argument_or_input(name)?, changes, &Origin::default()).inspect(|scene| {
        scene
            .warnings
            .iter()
            .for_each(|warning| tell("warning", warning))
    })
}

fn list_scenes() -> Result<(), CliError> {
    for scene in builtin::all() {
        writeln!(io::stdout(), "{:<14}{}", scene.name, scene.summary)?;
    }
    Ok(())
}

#[cfg(feature = "app")]
fn play(cli: Cli) -> Result<(), CliError> {
    use crate::editor::platform::desktop;

    let name = argument_or_input(&cli.scene)?;
    let held_link = link::in_file(&files::Files::default(), &name);
    let screenshot = cli.screenshot.map(|file| (file, cli.ticks.unwrap_or(0)));
    let mut options = crate::editor::WindowOptions {
        changes: cli.changes.set,
        record: cli.record,
        screenshot,
        measure: cli.measure,
        ask_about: None,
        is_play_only: cli.play
            || link::is_play_only(held_link.as_deref().unwrap_or(&name.to_string_lossy())),
    };
    let scene = match open(&name, &options.changes) {
        Err(error) if desktop::can_ask_about(&error, &options) => {
            options.ask_about = Some(name);
            SceneFile::blank("format = 1", &Origin::default())?
        }
        opened => opened?,
    };
    Ok(desktop::play(scene, options)?)
}

#[cfg(not(feature = "app"))]
fn play(cli: Cli) -> Result<(), CliError> {
    let message =
        "this build has no window; use `wanderlab run`, or build with the default features";
    Err(SceneError::new(cli.scene.display(), message).into())
}
