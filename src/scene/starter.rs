//! The scene that is made up around maps that are opened with none.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use toml_edit::{Array, Value};

use super::document::Document;
use super::file::SceneFile;
use super::origin::Origin;
use super::read::{self, ReadOptions};
use crate::files;
use crate::files::error::SceneError;
use crate::import::game::map;
use crate::import::godot;

/// `named` is what the user has opened: the one map, or the folder of several.
pub fn around(
    maps: &[PathBuf],
    named: &Path,
    beside: &Origin,
    options: &ReadOptions,
) -> Result<SceneFile, SceneError> {
    maps.iter().try_for_each(|path| map::check_name(path))?;
    let origin = origin_of(named, maps.len() > 1, beside);
    made_up(maps, origin, options).map_err(SceneError::without_scene)
}

fn origin_of(named: &Path, is_folder: bool, beside: &Origin) -> Origin {
    let folder = match named {
        _ if !is_folder => files::folder_of(named),
        _ if named == Path::new("") => PathBuf::from("."),
        _ => named.to_owned(),
    };
    // A folder that is named `.` gives the scene no name to go by.
    let name = match named.file_name() {
        Some(_) => named.to_owned(),
        None => beside.files.identity(&folder),
    };
    let name = Some(name.display().to_string()).filter(|name| !name.is_empty());
    Origin {
        folder,
        is_map_alone: true,
        ..beside.named(name.unwrap_or("game".to_owned()))
    }
}

fn made_up(
    maps: &[PathBuf],
    origin: Origin,
    options: &ReadOptions,
) -> Result<SceneFile, SceneError> {
    let bare = format!(
        "format = 1\n\n[arena]\nmap_file = {}\n",
        map_file(maps, &origin)
    );
    // These decide what is found in the maps. A legend entry that spawns has to wait for its kind.
    let has_layers = maps.iter().any(|path| map::has_layers(path));
    let mut about_maps = ReadOptions {
        is_bare: true,
        ..options.clone()
    };
    about_maps.overrides.retain(|change| {
        let keys: &[&str] = if has_layers {
            &["arena."]
        } else {
            &["arena.level", "arena.view"]
        };
        keys.iter().any(|key| change.trim_start().starts_with(key)) && !change.contains("spawn")
    });
    let bounds = if has_layers {
        "bounds = \"objects\"\n"
    } else {
        ""
    };
    let mut scene = read::scene(&(bare.clone() + bounds), origin.clone(), &about_maps)?;
    if has_layers && !scene.document.game.maps.has_infinite_map() {
        about_maps.earlier = Some(scene.document);
        scene = read::scene(&bare, origin, &about_maps)?;
    }

    let document = &mut scene.document;
    let is_told = options
        .overrides
        .iter()
        .any(|change| change.contains("arena.join"));
    if !is_told && document.needs_joining() {
        document.game.joins = true;
        document.import_map()?;
    }
    document.fit_to_maps(godot::character_of(&scene.origin.files, maps).as_ref())?;
    choose_view(document);
    let warnings = document.settle();
    // The other overrides name keys of the made-up scene, so they need its text.
    if about_maps.overrides.len() < options.overrides.len() {
        let options = ReadOptions {
            earlier: Some(document.clone()),
            ..options.clone()
        };
        scene = read::scene(&scene.text()?, scene.origin.clone(), &options)?;
    }
    scene.warnings.extend(warnings);
    Ok(scene)
}

/// The one map's name, or a list with a line for each.
fn map_file(maps: &[PathBuf], origin: &Origin) -> Value {
    if let [only] = maps {
        return Value::from(&*only.file_name().unwrap_or_default().to_string_lossy());
    }
    let mut list = Array::new();
    for path in maps {
        let written = origin.files.relative(&origin.folder, path);
        list.push_formatted(Value::from(written).decorated("\n  ", ""));
    }
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    list.into()
}

/// Levels that do not fit the window are followed, at a size that suits their player.
fn choose_view(document: &mut Document) {
    let survey = document.survey();
    let cells = survey
        .levels
        .iter()
        .fold(UVec2::ZERO, |largest, level| largest.max(level.size));
    let mut zoom = 1.0 / document.sprite_scale().max(1.0 / 64.0);
    let is_large = if document.is_side_view() {
        // A level that is not much wider than the window is shown at a size that fills it.
        if zoom < 1.0 {
            zoom = (zoom * 1.5).min(1.0);
        }
        let units = cells.as_vec2() * document.level.arena.cell / document.unit();
        units.cmpgt(Vec2::new(30.0, 20.0)).any()
    } else {
        cells.max_element() > 48
    };
    if is_large {
        document.view.follow = true;
        document.view.zoom = Some(zoom);
    }
}
