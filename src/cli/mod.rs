//! The command line.

mod arguments;
mod check;
mod export;
mod feel;
mod messages;
mod progress;
mod run;
mod share;
mod solve;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::arguments::{SetArgs, names_or_input, open, ticks};
use self::messages::{CliError, tell};
use crate::files;
use crate::scene::share::link;
use crate::scene::{Origin, SceneFile, builtin};

const EXAMPLES: &str = "\
Examples:
  wanderlab                                    play the playground
  wanderlab round-up                           herd wanderers into a pen
  wanderlab level.tmx                          walk around a Tiled map
  wanderlab maps/                              play a folder of maps as one game
  wanderlab bounce --set kind.ball.gravity=162
  wanderlab --record run.toml                  keep everything that you do
  wanderlab run run.toml --json                replay it with no window
  wanderlab run bounce --ticks 600 --csv bounce.csv
  wanderlab check my-scene.toml
  wanderlab solve platformer --save win.toml
  wanderlab solve caves --all                  which levels can be won?
  wanderlab export platformer --godot out --project
  wanderlab share my-scene.toml --bundle game.zip
  wanderlab game.zip --play                    the game alone, with no tools";

/// A playable 2D movement lab: steer, tune, rewind, and take the tuning into your own game.
#[derive(Parser)]
#[command(name = "wanderlab", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    /// A built-in scene's name, a scene file, a bundle, a link, or a game's maps or their folder;
    /// `-` reads a link from standard input
    #[arg(default_value = builtin::DEFAULT)]
    scene: Vec<PathBuf>,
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
    /// Write each controlled kind as a character for Godot 4
    Export(export::ExportOptions),
    /// List the built-in scenes
    Scenes,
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
        Some(CliCommand::Export(options)) => export::export(&options),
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

fn list_scenes() -> Result<(), CliError> {
    for scene in builtin::all() {
        writeln!(io::stdout(), "{:<14}{}", scene.name, scene.summary)?;
    }
    Ok(())
}

#[cfg(feature = "app")]
fn play(cli: Cli) -> Result<(), CliError> {
    use crate::editor::platform::desktop;

    let names = names_or_input(&cli.scene)?;
    let name = names[0].clone();
    let held_link = link::in_file(&files::Files::default(), &name);
    let screenshot = cli.screenshot.map(|file| (file, cli.ticks.unwrap_or(0)));
    let mut options = crate::editor::WindowOptions {
        changes: cli.changes.overrides(),
        record: cli.record,
        screenshot,
        measure: cli.measure,
        ask_about: None,
        is_play_only: cli.play
            || link::is_play_only(held_link.as_deref().unwrap_or(&name.to_string_lossy())),
    };
    let scene = match open(&names, &options.changes) {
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
    Err(files::error::SceneError::new(cli.scene[0].display(), message).into())
}
