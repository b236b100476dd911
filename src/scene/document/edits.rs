//! The design edits that are not actions: how a scene is shown, and what a run cannot change as it
//! goes.

use std::sync::Arc;

use bevy::prelude::*;

use super::Document;
use super::level::PointOfView;
use super::quick_controls::QuickControls;
use super::roles::Ending;
use super::script::Entry;
use super::settings::{Label, View};
use crate::files::error::SceneError;
use crate::import::roles::{Block, LegendEntry, Meaning, Role};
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
    /// Gives a name's meaning a hit box or a path.
    Entry(Arc<str>, LegendEntry),
    /// Takes these guesses for right.
    Confirm(Vec<String>),
    PointOfView(PointOfView),
    Ending(Ending),
    /// Whether rooms that adjoin are one level.
    Join(bool),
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
            Self::Role(..) | Self::Entry(..) => "change what a part of the map does",
            Self::Confirm(_) => "confirm guesses",
            Self::PointOfView(_) => "change the point of view",
            Self::Ending(_) => "change the ending",
            Self::Join(true) => "join the rooms",
            Self::Join(false) => "part the rooms",
        }
    }

    /// `document` must be settled. After an error it is half changed.
    pub fn apply(&self, document: &mut Document) -> Result<(), SceneError> {
        match self {
            Self::Size(size) => document.resize(*size)?,
            Self::TileSize(width) => document.set_tile_size(*width)?,
            Self::Start(position) => move_start(document, *position),
            Self::Goal(goal) => document.level.goal.clone_from(goal),
            Self::Unpack => unpack(document),
            Self::Role(name, role) => document.change_role(name, *role),
            Self::Entry(name, entry) => document.state_entry(name, entry.clone()),
            Self::Confirm(names) => document.confirm(names),
            Self::PointOfView(view) => document.choose_point_of_view(*view),
            Self::Ending(ending) => document.choose_ending(*ending),
            Self::Join(joins) => document.game.joins = *joins,
        }
        if !matches!(self, Self::Start(_) | Self::Goal(_)) {
            document.import_map()?;
        }
        if matches!(self, Self::Size(_) | Self::TileSize(_) | Self::Start(_)) {
            document.check_script()?;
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
    document.change_legend_here(|meaning| {
        let stays = matches!(
            meaning,
            Meaning::Spawn(_) | Meaning::Block(Block::Wall | Block::Start | Block::Floor)
        );
        (!stays).then_some(Meaning::FLOOR)
    });
    let shapes = document.level.arena.shapes.clone();
    document.add_elements(shapes.unnumbered().iter().cloned().map(Element::from));
}
