//! `wanderlab check`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{Failure, open, tell};
use crate::scene::files;
use crate::scene::sheet::{self, Notes};

#[derive(Args)]
pub struct Options {
    /// A scene, a map or a sprite sheet
    file: PathBuf,
    /// Print what was found as JSON
    #[arg(long)]
    json: bool,
}

pub fn check(options: &Options) -> Result<(), Failure> {
    let (found, summary) =
        if sheet::is_sheet_file(&options.file) { of_sheet(options)? } else { of_scene(options)? };
    let line =
        if options.json { found.to_string() } else { format!("{}: ok, {summary}", options.file.display()) };
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn of_sheet(options: &Options) -> Result<(serde_json::Value, String), Failure> {
    let mut notes = Notes::default();
    let name = options.file.file_name().unwrap_or_default().to_string_lossy();
    let sheet = sheet::load(&name, &files::folder_of(&options.file), &mut notes)?;
    notes.warnings.iter().for_each(|warning| tell("warning", warning));
    let tags = sheet.tags.iter().map(|(name, clip)| json!({ "name": name, "from": clip.from, "to": clip.to, "direction": clip.direction() }));
    let found = json!({ "frames": sheet.drawings.len(), "tags": tags.collect::<Vec<_>>(), "warnings": notes.warnings });
    Ok((found, format!("frames: {}, tags: {}", sheet.drawings.len(), sheet.tags.len())))
}

fn of_scene(options: &Options) -> Result<(serde_json::Value, String), Failure> {
    let scene = open(&options.file, &[])?;
    let stage = &scene.setup.stage;
    let kinds: Vec<&str> = stage.kinds.names().collect();
    let (mut found, mut summary) =
        (json!({ "kinds": kinds, "warnings": scene.warnings }), format!("kinds: {}", kinds.len()));
    if scene.has_map {
        let (size, walls) = (stage.arena.cells.size(), stage.arena.cells.wall_count());
        (found["columns"], found["rows"], found["walls"]) = (size.x.into(), size.y.into(), walls.into());
        summary += &format!(", map: {} by {} cells, walls: {walls}", size.x, size.y);
    }
    Ok((found, summary))
}
