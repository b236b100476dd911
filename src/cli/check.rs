//! `wanderlab check`.

use std::io::{self, Write};
use std::path::Path;

use bevy::math::Rect;
use clap::Args;
use indexmap::IndexSet;
use serde_json::json;

use super::arguments::SceneArgs;
use super::messages::{CliError, tell};
use crate::files::{self, Files};
use crate::import::gameplay::Feature;
use crate::import::loader::Loader;
use crate::import::roles::Role;
use crate::import::roles::legend::BORDERS;
use crate::import::sheet;
use crate::scene::SceneFile;
use crate::scene::document::level::MapSource;
use crate::scene::share::link;
use crate::sim::params::suggest::{quoted_list, shortened};

#[derive(Args)]
pub struct CheckOptions {
    #[command(flatten)]
    scene: SceneArgs,
    /// Check every level of a game, and not only the one that it opens at
    #[arg(long)]
    all: bool,
    /// Print what was found as JSON
    #[arg(long)]
    json: bool,
}

pub fn check(options: &CheckOptions) -> Result<(), CliError> {
    let file = &options.scene.scene[0];
    let (found, summary) = if sheet::is_sheet_file(&Files::default(), file) {
        of_sheet(file)?
    } else {
        of_scene(options)?
    };
    let name = file.to_string_lossy();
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

fn of_sheet(file: &Path) -> Result<(serde_json::Value, String), CliError> {
    let mut loader = Loader::default();
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let sheet = sheet::load(&name, &files::folder_of(file), &mut loader)?;
    loader
        .warnings
        .iter()
        .for_each(|warning| tell("warning", warning));
    let tags = sheet.tags.iter().map(|(name, clip)| json!({ "name": name, "from": sheet.frame_at(clip.from), "to": sheet.frame_at(clip.to), "direction": clip.direction() }));
    let found = json!({ "frames": sheet.frames.len(), "tags": tags.collect::<Vec<_>>(), "warnings": loader.warnings });
    Ok((
        found,
        format!("frames: {}, tags: {}", sheet.frames.len(), sheet.tags.len()),
    ))
}

fn of_scene(options: &CheckOptions) -> Result<(serde_json::Value, String), CliError> {
    let scene = options.scene.open()?;
    let document = &scene.document;
    let kinds: Vec<&str> = document.kinds.names().collect();
    let (mut found, about_level) = of_level(&scene);
    found["kinds"] = json!(kinds);
    found["view"] = document.point_of_view().word().into();
    let mut summary = format!("kinds: {}{about_level}", kinds.len());
    let mut warnings: IndexSet<String> = scene.warnings.iter().cloned().collect();
    let mut guesses: IndexSet<String> = document.guesses().into_iter().collect();

    let names: Vec<&str> = scene.levels().collect();
    if document.game.has_levels || document.game.maps.is_project {
        found["levels"] = json!(names);
        found["level"] = scene.level().into();
        summary += &format!(", levels: {}", names.len());
    }
    if options.all {
        let reader = scene.level_reader()?;
        let mut all = Vec::new();
        for name in names {
            let level = reader.open(name)?;
            level.check_first_tick()?;
            for warning in level
                .warnings
                .iter()
                .filter(|own| warnings.insert((*own).clone()))
            {
                tell("warning", warning);
            }
            let (mut entry, _) = of_level(&level);
            entry["level"] = name.into();
            entry["guesses"] = json!(level.document.level_guesses());
            guesses.extend(level.document.level_guesses());
            all.push(entry);
        }
        found["all"] = all.into();
    }

    let features = document
        .level
        .report
        .iter()
        .flat_map(|report| &report.features);
    let unused: Vec<&str> = features
        .filter(|own| own.lacks_meaning())
        .map(|own| &*own.name)
        .collect();
    if !unused.is_empty() {
        summary += &format!(", not in the legend: {}", shortened(&unused.join(", ")));
    }
    if let Some(list) = quoted_list(&guesses) {
        summary += &format!(", guesses: {list}");
    }
    found["guesses"] = guesses.into_iter().collect();
    found["warnings"] = warnings.into_iter().collect();
    Ok((found, summary))
}

fn of_level(scene: &SceneFile) -> (serde_json::Value, String) {
    let level = &scene.document.level;
    let mut found = json!({ "size": level.arena.size.to_array() });
    let mut summary = String::new();
    if level.map != MapSource::None {
        let size = level.arena.cells.size();
        let walls = level
            .report
            .as_ref()
            .map_or(level.arena.cells.wall_count(), |report| report.wall_count);
        found["columns"] = size.x.into();
        found["rows"] = size.y.into();
        found["walls"] = walls.into();
        summary += &format!(", map: {} by {} cells, walls: {walls}", size.x, size.y);
    }
    let pieces = scene.document.stage().shaped_walls().count();
    if pieces > 0 {
        found["pieces"] = pieces.into();
        summary += &format!(", pieces: {pieces}");
    }
    if let Some(report) = &level.report {
        if report.level.has_own_origin {
            found["origin"] = json!(
                report
                    .level
                    .bounds
                    .to_level_rect(Rect::default())
                    .min
                    .to_array()
            );
        }
        let entry = |feature: &Feature| {
            json!({
                "name": feature.name,
                "count": feature.count,
                "role": Role::of(&feature.meaning).map_or("other", Role::word),
                "looks_like": feature.guess.map(Role::word),
            })
        };
        let drawn = report
            .features
            .iter()
            .filter(|feature| !BORDERS.contains(&&*feature.name));
        found["features"] = drawn.map(entry).collect();
    }
    (found, summary)
}
