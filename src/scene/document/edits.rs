//! The design edits that are not actions: how a scene is shown, and what a run cannot change as it
//! goes.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;

use super::Document;
use super::level::MapSource;
use super::quick_controls::QuickControls;
use super::script::Entry;
use super::settings::{Label, View};
use crate::files::error::SceneError;
use crate::import::loader::Loader;
use crate::import::roles::{Block, Meaning, Role};
use crate::sim::replay::{Element, Place};
use crate::sim::rules::goal::Goal;

/// A change to how a scene is shown. The run goes on.
#[derive(Clone, Debug)]
pub enum Presentation {
    Title(Arc<str>),
    About(Arc<str>),
    Labels(Vec<Label>),
    /// Whether a run is held until the first key.
    Wait(bool),
    /// The overlays and display settings.
    View(View),
    QuickControls(QuickControls),
}

impl Presentation {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Title(_) => "change the title",
            Self::About(_) => "change the text",
            Self::Labels(_) => "change the labels",
            Self::Wait(_) | Self::View(_) => "change how the scene opens",
            Self::QuickControls(_) => "change the top of the panel",
        }
    }

    pub fn apply(self, document: &mut Document) {
        match self {
            Self::Title(title) => document.settings.title = title,
            Self::About(about) => document.settings.about = about,
            Self::Labels(labels) => document.view.labels = labels,
            Self::Wait(wait) => document.view.wait = wait,
            Self::View(view) => {
                document.view = View {
                    labels: std::mem::take(&mut document.view.labels),
                    select: document.view.select,
                    wait: document.view.wait,
                    ..view
                };
            }
            Self::QuickControls(controls) => document.quick_controls = Some(controls),
        }
    }
}

/// A change that starts the run again.
#[derive(Clone, Debug)]
pub enum Rebuild {
    Size(Vec2),
    /// The width of a tile. Every length and speed changes with it.
    TileSize(f32),
    /// The first player's spawn moves there too.
    Start(Vec2),
    Goal(Option<Goal>),
    /// Gives a table to each wall and zone that the legend makes, so that it can be reshaped.
    Unpack,
    /// What a name in a level file plays as.
    Role(Arc<str>, Role),
    /// Whether a level file is seen from the side, or from above.
    SideView(bool),
    /// Another level of the LDtk project, with the same kinds, rules and legend.
    Level(String),
}

impl Rebuild {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Size(_) => "resize the arena",
            Self::TileSize(_) => "change the tile size",
            Self::Start(_) => "move the start",
            Self::Goal(Some(_)) => "add the goal",
            Self::Goal(None) => "remove the goal",
            Self::Unpack => "make the map's pieces editable",
            Self::Role(..) => "change what a part of the map does",
            Self::SideView(_) => "change the point of view",
            Self::Level(_) => "change the level",
        }
    }

    /// `document` must be settled, and `folder` is its scene's. After an error it is half changed.
    pub fn apply(
        &self,
        document: &mut Document,
        folder: &Path,
        loader: &mut Loader,
    ) -> Result<(), SceneError> {
        match self {
            Self::Size(size) => {
                document.resize(*size)?;
                document.import_map(folder, loader)?;
                document.check_script()?;
            }
            Self::TileSize(width) => {
                document.set_tile_size(*width)?;
                document.import_map(folder, loader)?;
                document.check_script()?;
            }
            Self::Start(position) => {
                move_start(document, *position);
                document.check_script()?;
            }
            Self::Goal(goal) => document.level.goal.clone_from(goal),
            Self::Unpack => {
                unpack(document);
                document.import_map(folder, loader)?;
            }
            Self::Role(name, role) => {
                document.change_role(name, *role);
                document.import_map(folder, loader)?;
            }
            Self::SideView(is_side_view) => document.set_point_of_view(*is_side_view),
            Self::Level(name) => {
                if let MapSource::File(file) = &mut document.level.map {
                    file.level = Some(name.clone());
                }
                document.level.start = None;
                document.import_map(folder, loader)?;
                document.fit_to_map(folder, loader)?;
            }
        }
        Ok(())
    }
}

fn move_start(document: &mut Document, position: Vec2) {
    document.set_start(position);
    let is_placed = |entry: &Entry| {
        entry
            .spawn()
            .is_some_and(|spawn| spawn.place == Place::Start)
    };
    if !document.level.script.iter().any(is_placed) {
        document.place_player(Place::Start);
    }
}

fn unpack(document: &mut Document) {
    for meaning in document.legend.values_mut() {
        if !matches!(
            meaning,
            Meaning::Spawn(_) | Meaning::Block(Block::Wall | Block::Start)
        ) {
            *meaning = Meaning::FLOOR;
        }
    }
    let shapes = document.level.arena.shapes.clone();
    document.add_elements(shapes.unnumbered().iter().cloned().map(Element::from));
}
