//! The scene that is made up around a map that is opened alone.

use std::path::Path;

use bevy::prelude::*;
use toml_edit::Value;

use super::document::Document;
use super::document::level::MapSource;
use super::file::SceneFile;
use super::origin::Origin;
use super::read::{self, ReadOptions};
use crate::files::error::SceneError;
use crate::import::loader::Loader;
use crate::import::map;
use crate::sim::params::suggest::shortened;

/// Of the names that nothing is known about, a warning lists this many.
const MOST_LISTED: usize = 8;

pub fn around(path: &Path, origin: Origin, options: &ReadOptions) -> Result<SceneFile, SceneError> {
    let has_layers = map::has_layers(path);
    let file = Value::from(&*path.file_name().unwrap_or_default().to_string_lossy());
    let bounds = if has_layers {
        "bounds = \"objects\"\n"
    } else {
        ""
    };
    let bare = format!("format = 1\n\n[arena]\nmap_file = {file}\n{bounds}");
    // These decide what is found in the map. A legend entry that spawns has to wait for its kind.
    let mut about_map = options.clone();
    about_map.overrides.retain(|change| {
        has_layers && change.trim_start().starts_with("arena.") && !change.contains("spawn")
    });

    let mut scene = read::scene(&bare, origin, &about_map)?;
    let document = &mut scene.document;
    if let (MapSource::File(file), Some(report)) = (&mut document.level.map, &document.level.report)
    {
        file.takes_in_objects &= report.is_infinite;
        file.level = report
            .levels
            .as_ref()
            .map(|levels| levels.names[levels.chosen].clone());
    }
    document.fit_to_map(&scene.origin.folder, &mut Loader::new(&scene.origin.files))?;
    choose_view(document);

    // The other overrides name keys of the made-up scene, so they need its text.
    if about_map.overrides.len() < options.overrides.len() {
        scene = read::scene(&scene.text()?, scene.origin.clone(), options)?;
    }
    let checked = scene.document.check_script();
    checked.map_err(|error| SceneError::new(&scene.origin.name, error))?;
    scene.warnings.extend(unexplained(&scene));
    Ok(scene)
}

/// A level that does not fit the window is followed, at a size that suits its player.
fn choose_view(document: &mut Document) {
    let arena = &document.level.arena;
    let mut zoom = 1.0 / document.sprite_scale().max(1.0 / 64.0);
    let is_large = if document.is_side_view() {
        // A level that is not much wider than the window is shown at a size that fills it.
        if zoom < 1.0 {
            zoom = (zoom * 1.5).min(1.0);
        }
        (arena.size / document.unit())
            .cmpgt(Vec2::new(30.0, 20.0))
            .any()
    } else {
        arena.cells.size().max_element() > 48
    };
    if is_large {
        document.view.follow = true;
        document.view.zoom = Some(zoom);
    }
}

/// Names the things in a level that look as if they mattered, and play no part.
fn unexplained(scene: &SceneFile) -> Option<String> {
    let features = scene.document.level.report.as_ref()?.features.iter();
    let unexplained = features.filter(|feature| feature.is_unexplained);
    let names: Vec<String> = unexplained
        .map(|feature| format!("`{}`", shortened(&feature.name)))
        .collect();
    let list = match names.len() {
        0 => return None,
        1..=MOST_LISTED => names.join(", "),
        count => format!(
            "{} and {} more",
            names[..MOST_LISTED].join(", "),
            count - MOST_LISTED
        ),
    };
    let name = &scene.origin.name;
    Some(format!(
        "{name}: no meaning is known for {list}; give one in the legend, if the game needs it"
    ))
}
