//! `wanderlab feel`.

use std::io::{self, Write};

use clap::Args;
use serde_json::Value as Json;

use super::arguments::SceneArgs;
use super::messages::CliError;
use crate::analysis::feel::export;
use crate::files::error::SceneError;

#[derive(Args)]
pub struct FeelOptions {
    #[command(flatten)]
    scene: SceneArgs,

    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn feel(options: &FeelOptions) -> Result<(), CliError> {
    let scene = options.scene.open()?;
    let setup = scene.setup();
    let kinds = export::all_kinds(&setup.opening_stage(), setup.tick_rate);
    let mut out = io::stdout();
    if kinds.is_empty() {
        return Err(SceneError::new(
            &scene.origin.name,
            "no kind has `control`, so there is no feel to measure; give one `control = {}`",
        )
        .into());
    }
    if options.json {
        return Ok(writeln!(out, "{}", Json::from(kinds))?);
    }
    for (name, kind) in &kinds {
        for part in ["figures", "parameters"] {
            writeln!(out, "{name}: {part}")?;
            for (key, value) in kind[part].as_object().into_iter().flatten() {
                let value = if value.is_null() {
                    "none".to_owned()
                } else {
                    value.to_string()
                };
                writeln!(out, "  {key:<24}{value}")?;
            }
        }
    }
    Ok(())
}
