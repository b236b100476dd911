//! Which files are maps, by their names and by what they hold.

use std::path::Path;

use serde::Deserialize;

use crate::files;
use crate::files::error::SceneError;

const GRIDS: [&str; 3] = ["txt", "csv", "cub"];
const LAYERED: [&str; 7] = ["tmx", "tmj", "xml", "json", "ldtk", "tscn", "scn"];

pub fn is_map_file(path: &Path) -> bool {
    files::has_extension(path, &GRIDS) || has_layers(path)
}

/// Whether a file is from a level editor, and so has names where a text map has letters.
pub fn has_layers(path: &Path) -> bool {
    files::has_extension(path, &LAYERED)
}

/// Refuses a file whose name is not a map's.
pub fn check_name(path: &Path) -> Result<(), SceneError> {
    check_is_read(path)?;
    if !is_map_file(path) {
        let message = "a map's name ends in .txt, .csv, .cub, .tmx, .tmj, .xml, .json, .ldtk or .tscn; \
                       rename it or export it as one of those";
        return Err(SceneError::new(path.display(), message));
    }
    Ok(())
}

/// Refuses the files of level editors that are not maps, and says what they are.
pub fn check_is_read(path: &Path) -> Result<(), SceneError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    refuse_as(&extension.to_lowercase(), path)
}

fn refuse_as(extension: &str, path: &Path) -> Result<(), SceneError> {
    let what = match extension {
        "world" => "a Tiled world, which lists several maps; open their folder",
        "tsx" | "tsj" => "a Tiled tileset; open a map that uses it",
        "tx" | "tj" => "a Tiled object template; open a map that uses it",
        "tiled-project" | "tiled-session" => "a Tiled project; open one of its maps",
        "tres" | "res" | "gd" => "a Godot resource or script; open a .tscn file that uses it",
        "ldtkl" => {
            "one level of an LDtk project, without its tilesets; open the project's .ldtk file"
        }
        _ => return Ok(()),
    };
    Err(SceneError::new(path.display(), format!("this is {what}")))
}

/// Tiled's other files may end in `.json` too.
pub fn check_json_is_a_map(text: &str, path: &Path) -> Result<(), SceneError> {
    #[derive(Deserialize, Default)]
    struct Header {
        r#type: String,
    }
    if text.contains("\"layers\"") {
        return Ok(());
    }
    let header: Header = serde_json::from_str(text).unwrap_or_default();
    match header.r#type.as_str() {
        "tileset" => refuse_as("tsj", path),
        "template" => refuse_as("tj", path),
        "world" => refuse_as("world", path),
        _ => Ok(()),
    }
}
