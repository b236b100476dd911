//! `wanderlab check`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::arguments::open;
use super::messages::{CliError, tell};
use crate::files::{self, Files};
use crate::import::gameplay::Feature;
use crate::import::loader::Loader;
use crate::import::roles::Role;
use crate::import::sheet;
use crate::scene::document::level::MapSource;
use crate::scene::share::link;
use crate::sim::params::suggest::shortened;

#[derive(Args)]
pub struct CheckOptions {
    /// A scene, a map, a sprite sheet, a bundle or a link; `-` reads a link from standard input
    file: PathBuf,
    /// Print what was found as JSON
    #[arg(long)]
    json: bool,
}

pub fn check(options: &CheckOptions) -> Result<(), CliError> {
    let (found, summary) = if sheet::is_sheet_file(&Files::default(), &options.file) {
        of_sheet(options)?
    } else {
        of_scene(options)?
    };
    let name = options.file.to_string_lossy();
    let name = if link::is_link(&name) {
        "the link"
    } else {
        &name
    };
    let line = if options.json {
        found.to_string()
    } else {
        format!("{name}: ok, {summary}")
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn of_sheet(options: &CheckOptions) -> Result<(serde_json::Value, String), CliError> {
    let mut loader = Loader::default();
    let name = options
        .file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let sheet = sheet::load(&name, &files::folder_of(&options.file), &mut loader)?;
    loader
        .warnings
        .iter()
        .for_each(|warning| tell("warning", warning));
    let tags = sheet.tags.iter().map(|(name, clip)| json!({ "name": name, "from": clip.from, "to": clip.to, "direction": clip.direction() }));
    let found = json!({ "frames": sheet.frames.len(), "tags": tags.collect::<Vec<_>>(), "warnings": loader.warnings });
    Ok((
        found,
        format!("frames: {}, tags: {}", sheet.frames.len(), sheet.tags.len()),
    ))
}

fn of_scene(options: &CheckOptions) -> Result<(serde_json::Value, String), CliError> {
    let scene = open(&options.file, &[])?;
    let stage = &scene.document.stage();
    let kinds: Vec<&str> = stage.kinds.names().collect();
    let mut found = json!({ "kinds": kinds, "warnings": scene.warnings });
    let mut summary = format!("kinds: {}", kinds.len());
    if scene.document.level.map != MapSource::None {
        let size = stage.arena.cells.size();
        let walls = scene
            .document
            .level
            .report
            .as_ref()
            .map_or(stage.arena.cells.wall_count(), |report| report.wall_count);
        found["columns"] = size.x.into();
        found["rows"] = size.y.into();
        found["walls"] = walls.into();
        summary += &format!(", map: {} by {} cells, walls: {walls}", size.x, size.y);
    }
    let pieces = stage.shaped_walls().count();
    if pieces > 0 {
        found["pieces"] = pieces.into();
        summary += &format!(", pieces: {pieces}");
    }
    if let Some(report) = &scene.document.level.report {
        let entry = |feature: &Feature| {
            let role = Role::of(&feature.meaning).map_or("other", Role::word);
            json!({ "name": feature.name, "count": feature.count, "role": role, "looks_like": feature.guess.map(Role::word) })
        };
        found["features"] = report.features.iter().map(entry).collect();
        let is_unused = |feature: &&Feature| {
            feature.is_unexplained || feature.guess.is_some_and(|role| role != Role::Start)
        };
        let unused: Vec<&str> = report
            .features
            .iter()
            .filter(is_unused)
            .map(|feature| &*feature.name)
            .collect();
        if !unused.is_empty() {
            summary += &format!(", not in the legend: {}", shortened(&unused.join(", ")));
        }
        if let Some(levels) = &report.levels {
            found["levels"] = json!(levels.names);
            found["level"] = json!(levels.names[levels.chosen]);
        }
    }
    Ok((found, summary))
}
