//! LDtk projects. This file lists a project's levels, and [`layers`] reads each.

mod entities;
mod layers;
mod schema;
mod tiles;

use std::path::Path;

use bevy::prelude::*;

use self::schema::{LdtkLevel, LdtkProject};
use super::budget::JsonFormat;
use super::level::{Level, LinkedFiles, RoomPlace};
use super::loader::{FileRole, Loader};
use crate::files;
use crate::files::error::SceneError;

const JSON: JsonFormat = JsonFormat {
    exporter: "LDtk",
    object_bytes: 512,
};

/// Early versions of LDtk named their projects `.json`.
pub fn is_project(text: &str, path: &Path) -> bool {
    let has_its_keys = || text.contains("\"jsonVersion\"") && text.contains("\"defs\"");
    files::has_extension(path, &["ldtk"]) || files::has_extension(path, &["json"]) && has_its_keys()
}

pub struct Project {
    project: LdtkProject,
    levels: Vec<(LdtkLevel, Option<RoomPlace>)>,
}

impl Project {
    pub fn parse(text: &str, path: &Path, loader: &mut Loader) -> Result<Self, SceneError> {
        let mut project: LdtkProject = JSON.parse(text, path, &loader.budget)?;
        let own = (
            project.world_layout.take(),
            std::mem::take(&mut project.levels),
        );
        let others = project
            .worlds
            .drain(..)
            .map(|world| (world.world_layout, world.levels));
        let mut levels = Vec::new();
        for (world, (layout, in_world)) in [own].into_iter().chain(others).enumerate() {
            // The other layouts only line their levels up.
            let has_places = matches!(layout.as_deref(), Some("Free" | "GridVania"));
            for level in in_world {
                if let Some(written) = &level.external_rel_path {
                    loader.note_unread(&files::folder_of(path), written)?;
                }
                let place = has_places.then(|| place_of(&level, world));
                levels.push((level, place));
            }
        }
        if levels.is_empty() {
            return Err(SceneError::new(
                path.display(),
                "the project has no levels; add one in LDtk",
            ));
        }
        Ok(Self { project, levels })
    }

    pub fn names(&self) -> Vec<String> {
        self.levels
            .iter()
            .map(|(level, _)| level.identifier.clone())
            .collect()
    }

    pub fn read(&self, index: usize, links: &mut LinkedFiles) -> Result<Level, SceneError> {
        let (listed, place) = &self.levels[index];
        let level = match (&listed.layer_instances, &listed.external_rel_path) {
            (None, Some(written)) => {
                let file = links.loader.locate(&links.folder, written);
                let text = links.loader.read_text(&file)?;
                let source = JSON.parse(&text, &file, &links.loader.budget)?;
                links.loader.mark_used(&file, FileRole::Linking);
                layers::read(&self.project, &source, links)?
            }
            _ => layers::read(&self.project, listed, links)?,
        };
        Ok(Level {
            place: *place,
            ..level
        })
    }
}

fn place_of(level: &LdtkLevel, world: usize) -> RoomPlace {
    let corner = Vec2::new(level.world_x, level.world_y);
    let size = Vec2::new(level.px_wid as f32, level.px_hei as f32);
    RoomPlace {
        plane: (world, level.world_depth),
        area: Rect::from_corners(corner, corner + size),
    }
}
