//! Which of a project's scenes are its levels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::error::GodotError;
use super::level::terrain_amount;
use super::player::find_player;
use super::project::Projects;
use super::tree::{Node, Tree};
use crate::files::error::{Cause, SceneError};
use crate::files::{self, Files};
use crate::import::level::LinkedFiles;
use crate::import::loader::Loader;
use crate::import::roles::naming_conventions::{has_stem, has_word};

/// With fewer tiles than this, or their worth in walls, a scene is a piece of a level.
const LEAST_TERRAIN: usize = 12;

struct Candidate {
    terrain: usize,
    has_player: bool,
    /// It adds or changes some terrain itself, and does not only instance it.
    has_own_terrain: bool,
    instanced: BTreeSet<PathBuf>,
}

/// `paths` are all the files in the folder of the project file at `project`.
pub fn levels_among(
    files: &Files,
    project: &Path,
    paths: &[PathBuf],
) -> Result<Vec<PathBuf>, SceneError> {
    let mut loader = Loader::new(files);
    let mut projects = Projects::default();
    let mut links = LinkedFiles::new(project, &mut loader);
    if projects
        .reader(&mut links)?
        .project
        .settings
        .is_from_godot_3()
    {
        return Err(GodotError::Godot3.in_file(project));
    }
    let mut candidates = BTreeMap::new();
    let mut levels = Vec::new();
    let root = files.identity(&files::folder_of(project));
    let is_inside = |path: &Path| files.identity(path).starts_with(&root);
    for path in paths
        .iter()
        .filter(|path| may_be_level(path) && is_inside(path))
    {
        loader.budget.free_parsed(0);
        match candidate(&mut projects, &mut LinkedFiles::new(path, &mut loader)) {
            Ok(found) => candidates.extend(found.map(|own| (files.identity(path), (path, own)))),
            Err(error) if error.cause == Cause::OverReadBudget => return Err(error),
            // It is listed all the same, so that the user hears what is wrong with it.
            Err(_) if sounds_like_level(path) => levels.push(path.clone()),
            Err(_) => {}
        }
    }
    let mut left_out = BTreeSet::new();
    for (identity, (_, outer)) in &candidates {
        for inner_path in outer.instanced.iter().map(|path| files.identity(path)) {
            match candidates.get(&inner_path) {
                // A main scene that only holds a whole level adds nothing to it.
                Some((_, inner))
                    if inner.has_player
                        && inner.terrain == outer.terrain
                        && !outer.has_own_terrain =>
                {
                    left_out.insert(identity.clone());
                }
                // A level that another inherits is still one, unlike a frame for all of them.
                Some((_, inner)) if inner.has_player && 2 * inner.terrain > outer.terrain => {}
                Some(_) => _ = left_out.insert(inner_path),
                None => {}
            }
        }
    }
    candidates.retain(|identity, _| !left_out.contains(identity));
    levels.extend(candidates.into_values().map(|(path, _)| path.clone()));
    if levels.is_empty() {
        return Err(GodotError::NoLevels.in_file(project));
    }
    Ok(levels)
}

fn may_be_level(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    files::has_extension(path, &["tscn", "scn"])
        && !path.iter().any(|part| part == "addons")
        && !has_stem(&stem, "menu titlescreen credits cutscene")
        && !has_word(&stem, "ui gui hud title")
}

fn sounds_like_level(path: &Path) -> bool {
    let mut last_two = path.iter().rev().take(2).map(|part| part.to_string_lossy());
    last_two.any(|name| has_stem(&name, "level stage world") || has_word(&name, "map room main"))
}

fn candidate(
    projects: &mut Projects,
    links: &mut LinkedFiles,
) -> Result<Option<Candidate>, SceneError> {
    let tree = Tree::read(&mut projects.reader(links)?)?;
    let terrain = terrain_amount(&tree);
    let has_player = find_player(&tree).is_some_and(|(_, index)| index > 0);
    let root = tree.nodes[0].class();
    let is_a_thing = root.ends_with("Body2D") || root == "Area2D" || root.starts_with("Parallax");
    let is_level = terrain >= LEAST_TERRAIN && !is_a_thing || terrain > 0 && has_player;
    let is_changed_here = |node: &&Node| {
        node.record
            .sections()
            .any(|(_, file)| !tree.instanced.contains(&file.path))
    };
    let is_terrain = |node: &Node| {
        node.is_tile_map() || node.class().contains("Collision") || node.class() == "StaticBody2D"
    };
    let has_own_terrain = tree.nodes.iter().filter(is_changed_here).any(is_terrain);
    Ok(is_level.then_some(Candidate {
        terrain,
        has_player,
        has_own_terrain,
        instanced: tree.instanced,
    }))
}
