//! `wanderlab export`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::arguments::SceneArgs;
use super::messages::{CliError, tell};
use crate::export::{Changed, Export, Extent, Plan};
use crate::files::Files;

#[derive(Args)]
pub struct ExportOptions {
    #[command(flatten)]
    scene: SceneArgs,
    /// The folder to write KIND.gd and KIND.tscn in, for each controlled kind
    #[arg(long, value_name = "DIR")]
    godot: PathBuf,
    /// Add the level, a camera and a project.godot, ready to play
    #[arg(long)]
    project: bool,
    /// Replace files that you have changed where new numbers are not enough, and keep a copy of each
    #[arg(long)]
    replace: bool,
}

pub fn export(options: &ExportOptions) -> Result<(), CliError> {
    let extent = if options.project {
        Extent::Project
    } else {
        Extent::Characters
    };
    let changed = if options.replace {
        Changed::Replace
    } else {
        Changed::Ask
    };
    let export = Export::of(&options.scene.open()?, extent)?;
    let plan = Plan::new(&export, &Files::default(), &options.godot, changed)?;
    let lines = plan.carry_out()?;
    for warning in &plan.overridden {
        tell("warning", warning);
    }
    for remark in &export.left_out {
        tell("note", remark);
    }
    Ok(writeln!(io::stdout(), "{}", lines.join("\n"))?)
}
