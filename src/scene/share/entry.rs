//! Which of many files is the one to open, and which only serve it.

use std::path::{Path, PathBuf};

use crate::files::error::{Cause, SceneError};
use crate::files::{self, Files};
use crate::import::budget::ReadBudget;
use crate::import::game::{self, map};
use crate::import::{godot, image, sheet};
use crate::scene::read;
use crate::scene::syntax::parse;

use crate::sim::params::suggest::shortened;

/// The sorts of file, starting with the one that a user most likely means.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EntryRank {
    Scene,
    /// It has a name such as `credits.toml`, so any other scene is likelier.
    SideScene,
    Bundle,
    GodotProject,
    Level,
    SideLevel,
    Grid,
    /// It has no arena and no kind, so it may be another program's settings.
    EmptyScene,
    Sheet,
    Picture,
}

fn rank(files: &Files, path: &Path, budget: &ReadBudget) -> Option<EntryRank> {
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    // macOS adds a file of attributes for each file, under the same ending.
    if path.iter().any(|part| part == "__MACOSX") || stem.starts_with("._") {
        return None;
    }
    let is_side = [".", "readme", "license", "licence", "credits"]
        .iter()
        .any(|start| stem.starts_with(start));
    let level = if is_side {
        EntryRank::SideLevel
    } else {
        EntryRank::Level
    };
    let text = || {
        files
            .read_text(path)
            .map(|(text, _)| text)
            .unwrap_or_default()
    };
    if files::has_extension(path, &["toml"]) {
        rank_toml(&text(), is_side, budget)
    } else if godot::is_project_file(path) {
        Some(EntryRank::GodotProject)
    } else if files::has_extension(path, &["zip"]) {
        Some(EntryRank::Bundle)
    } else if sheet::is_sheet_file(files, path) {
        Some(if files::has_extension(path, &image::EXTENSIONS) {
            EntryRank::Picture
        } else {
            EntryRank::Sheet
        })
    } else if files::has_extension(path, &["json", "xml"]) {
        let text = text();
        ["\"layers\"", "\"levels\"", "<map"]
            .iter()
            .any(|mark| text.contains(mark))
            .then_some(level)
    } else if map::has_layers(path) {
        Some(level)
    } else {
        // Any text reads as a grid, so only its name tells `README.txt` from a map.
        (map::is_map_file(path) && !is_side).then_some(EntryRank::Grid)
    }
}

fn rank_toml(text: &str, is_side: bool, budget: &ReadBudget) -> Option<EntryRank> {
    let Ok(document) = parse::parse_within(text, "", budget) else {
        // A scene with a mistake in it still counts, so that the user hears of the mistake.
        return (!is_side).then_some(EntryRank::Scene);
    };
    if ["format", "arena", "kind"]
        .iter()
        .any(|key| document.contains_key(key))
    {
        return Some(if is_side {
            EntryRank::SideScene
        } else {
            EntryRank::Scene
        });
    }
    let known = read::top_keys();
    document
        .iter()
        .all(|(key, _)| known.contains(&key))
        .then_some(EntryRank::EmptyScene)
}

/// The files that the user could mean. In a bundle, those are only scenes and maps.
pub fn candidates(files: &Files, paths: &[PathBuf], is_bundle: bool) -> Vec<PathBuf> {
    let counts =
        |rank: &EntryRank| !is_bundle || *rank != EntryRank::Bundle && *rank < EntryRank::Sheet;
    let budget = ReadBudget::default();
    let ranked: Vec<_> = paths
        .iter()
        .filter_map(|path| Some((rank(files, path, &budget).filter(counts)?, path)))
        .collect();
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked
        .into_iter()
        .filter(|(rank, _)| Some(*rank) == best)
        .map(|(_, path)| path.clone())
        .collect()
}

/// The deepest folder that holds all of these files.
pub fn common_folder(paths: &[PathBuf]) -> PathBuf {
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let mut folders = paths
        .iter()
        .take(1)
        .flat_map(|first| first.ancestors().skip(1));
    folders.find(holds_all).unwrap_or(Path::new("")).to_owned()
}

/// The only candidate, or all of them in order if they are the maps of one game. `within` is the
/// bundle that they are in, or an empty path.
pub fn to_open(mut candidates: Vec<PathBuf>, within: &Path) -> Result<Vec<PathBuf>, SceneError> {
    game::in_natural_order(&mut candidates);
    let Some(first) = candidates.first() else {
        let message = "there is no scene or map among these files; add a .toml, .tmx, .tmj, .ldtk, .tscn or .txt one";
        return Err(SceneError::new(within.display(), message));
    };
    let is_one_level =
        |path: &PathBuf| map::is_map_file(path) && !files::has_extension(path, &["ldtk"]);
    if candidates.len() == 1 || candidates.iter().all(is_one_level) {
        return Ok(candidates);
    }
    let names: Vec<_> = candidates
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    let message = format!(
        "there are {} to choose from ({}); name one, as in {}",
        names.len(),
        shortened(&names.join(", ")),
        within.join(first).display()
    );
    let cause = Cause::SeveralScenes(candidates.iter().map(|path| within.join(path)).collect());
    Err(SceneError {
        cause,
        ..SceneError::new(within.display(), message)
    })
}
