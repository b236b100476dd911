//! LDtk projects. This file chooses one of a project's levels, and [`layers`] reads it.

mod entities;
mod layers;
mod schema;
mod tiles;

use std::path::{Path, PathBuf};

use bevy::prelude::default;

use self::schema::{LdtkLevel, LdtkProject};
use super::budget::JsonFormat;
use super::level::{Level, Levels, LinkedFiles};
use super::loader::FileRole;
use super::roles::naming_conventions;
use crate::files;
use crate::files::error::{Cause, SceneError};
use crate::sim::params::suggest::{UnknownName, is_same_word};

const JSON: JsonFormat = JsonFormat {
    exporter: "LDtk",
    object_bytes: 512,
};

/// Early versions of LDtk named their projects `.json`.
pub fn is_project(text: &str, path: &Path) -> bool {
    let has_its_keys = || text.contains("\"jsonVersion\"") && text.contains("\"defs\"");
    files::has_extension(path, &["ldtk"]) || files::has_extension(path, &["json"]) && has_its_keys()
}

/// Reads the level of this name, or else the one with the start, or else the first.
pub fn read(text: &str, name: Option<&str>, links: &mut LinkedFiles) -> Result<Level, SceneError> {
    let path = links.path;
    let mut project: LdtkProject = JSON.parse(text, path, &links.loader.budget)?;
    let mut levels = std::mem::take(&mut project.levels);
    levels.extend(project.worlds.drain(..).flat_map(|world| world.levels));
    let mut names = Vec::new();
    for level in &levels {
        names.push(level.identifier.clone());
        if let Some(written) = &level.external_rel_path {
            links.loader.note_unread(&links.folder, written)?;
        }
    }

    let chosen = match name {
        Some(name) => level_named(name, &names, path)?,
        None => level_with_start(&levels, links)?.unwrap_or(0),
    };
    let Some(source) = levels.get_mut(chosen) else {
        let message = "the project has no levels; add one in LDtk";
        return Err(SceneError::new(path.display(), message));
    };
    if let Some(file) = own_file(source, links) {
        *source = JSON.parse(&links.loader.read_text(&file)?, &file, &links.loader.budget)?;
        links.loader.mark_used(&file, FileRole::Linking);
    }
    let mut level = layers::read(&project, source, links)?;
    level.levels = Some(Levels { names, chosen });
    Ok(level)
}

/// The `.ldtkl` file of a level that is saved separately.
fn own_file(level: &LdtkLevel, links: &mut LinkedFiles) -> Option<PathBuf> {
    if level.layer_instances.is_some() {
        return None;
    }
    let written = level.external_rel_path.as_ref()?;
    Some(links.loader.locate(&links.folder, written))
}

fn level_named(name: &str, names: &[String], path: &Path) -> Result<usize, SceneError> {
    let exact = names.iter().position(|own| own == name);
    let found = exact.or_else(|| names.iter().position(|own| is_same_word(own, name)));
    found.ok_or_else(|| {
        let unknown = UnknownName::new("level", name, names.iter().map(String::as_str));
        SceneError::new(path.display(), unknown).with_cause(Cause::UnknownLevel)
    })
}

fn level_with_start(
    levels: &[LdtkLevel],
    links: &mut LinkedFiles,
) -> Result<Option<usize>, SceneError> {
    for (index, level) in levels.iter().enumerate() {
        let is_found = match own_file(level, links) {
            None => has_start(level),
            // A level whose file is missing or damaged is only an error once it is wanted.
            Some(file) if !links.loader.files.is_file(&file) => false,
            Some(file) => {
                // The parsed level is dropped again, so its values have a budget of their own.
                let text = links.loader.read_text(&file);
                match text.and_then(|text| JSON.parse(&text, &file, &default())) {
                    Err(error) if error.cause == Cause::OverReadBudget => return Err(error),
                    read => read.is_ok_and(|level| has_start(&level)),
                }
            }
        };
        if is_found {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn has_start(level: &LdtkLevel) -> bool {
    let layers = level.layer_instances.iter().flatten();
    let mut entities = layers.flat_map(|layer| &layer.entity_instances);
    entities.any(|entity| naming_conventions::start_rank(&entity.identifier).is_some())
}
