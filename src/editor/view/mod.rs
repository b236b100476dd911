//! Draws the world in the wanderlab window. It is downstream of the simulation, and only reads components.
//!
//! Bodies, walls and tiles go to the [`gpu`] as batches of quads. Lines and text are egui shapes.

mod arena;
pub mod camera;
pub mod gpu;
mod guards;
mod overlays;
pub mod painter;
pub mod paths;
mod pipelines;
pub mod reach;
mod sparks;
pub mod textbook;

use bevy::prelude::*;

use self::camera::ArenaCamera;
use self::painter::WorldPainter;
use self::paths::Paths;
use self::pipelines::Blending;
use crate::render::art::MapArt;
use crate::render::bodies;
use crate::render::bodies::Appearance;
use crate::render::quads::Quads;
use crate::render::{outlines, terrain_shapes, wall_cells};
use crate::scene::lesson::formula::Formula;
use crate::scene::settings::{Overlay, Units, View};
use crate::sim::animation::{CameraFocus, CameraRig};
use crate::sim::body;
use crate::sim::body::BodyId;
use crate::sim::character::Control;
use crate::sim::motion::{Position, StepStart};
use crate::timeline::{Timeline, lesson};

/// How the world is being looked at.
#[derive(Resource, Default)]
pub struct Viewer {
    pub view: View,
    pub camera: ArenaCamera,
    /// How far the display is from the last tick's start to its end, from 0 to 1.
    pub blend: f32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Viewer>()
        .init_resource::<Paths>()
        .init_resource::<paths::PinnedPaths>()
        .init_resource::<reach::Explorer>()
        .add_plugins(sparks::plugin);
}

impl Viewer {
    pub fn showing(view: &View) -> Self {
        Self {
            view: view.clone(),
            camera: ArenaCamera::with_zoom(view.zoom),
            blend: 1.0,
        }
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.view.overlays.contains(&overlay)
    }

    pub fn set_overlay(&mut self, overlay: Overlay, is_on: bool) {
        self.view.overlays.retain(|shown| *shown != overlay);
        self.view.overlays.extend(is_on.then_some(overlay));
    }

    /// Where a body is drawn: between its last two ticks.
    #[inline]
    pub fn place(&self, position: &Position, start: &StepStart) -> Vec2 {
        start.interpolate(position, self.blend)
    }

    pub fn place_of(&self, body: EntityRef) -> Option<Vec2> {
        Some(self.place(body.get()?, body.get()?))
    }

    /// The point midway between the players, each as its camera rig would have it.
    pub fn focus(&self, world: &World) -> Option<Vec2> {
        let mut leads: Vec<EntityRef> = players(world)
            .into_iter()
            .map(|(_, body)| world.entity(body))
            .collect();
        leads.dedup_by_key(|body| body.get::<Control>().map(|control| control.player));
        let rigged = |body: &EntityRef| {
            body.get::<CameraFocus>()
                .filter(|_| body.contains::<CameraRig>())
                .map(|focus| focus.at(self.blend))
        };
        let sum = leads
            .iter()
            .filter_map(|body| rigged(body).or(self.place_of(*body)))
            .reduce(|sum, point| sum + point);
        sum.map(|sum| sum / leads.len() as f32)
    }

    /// The unit of length, and how many of it a pixel is.
    pub fn unit(&self) -> (&'static str, f32) {
        match self.view.units {
            Units::Pixels => ("px", 1.0),
            Units::Metres => ("m", 1.0 / self.view.pixels_per_metre),
        }
    }

    /// A length, with its unit and then `per`, such as `/s`.
    pub fn measure(&self, pixels: f32, per: &str) -> String {
        let (unit, scale) = self.unit();
        format!(
            "{} {unit}{per}",
            crate::widgets::number::short((pixels * scale).into())
        )
    }
}

/// A formula's value now, to a few digits.
pub fn shown_value(world: &World, formula: &Formula) -> String {
    lesson::value(world, formula).map_or("?".to_owned(), crate::widgets::number::short)
}

/// The first few bodies that obey a player, by player and then by id.
pub fn players(world: &World) -> Vec<(u32, Entity)> {
    let Some(mut query) = world.try_query::<(&BodyId, Entity, &Control)>() else {
        return Vec::new();
    };
    let mut players: Vec<_> = query
        .iter(world)
        .filter_map(|(id, entity, control)| Some((control.player?, id.0, entity)))
        .collect();
    players.sort_unstable();
    players
        .into_iter()
        .take(4)
        .map(|(_, id, entity)| (id, entity))
        .collect()
}

pub fn paint(painter: &WorldPainter, world: &World) {
    let (viewer, clock, stage) = (painter.viewer, world.resource(), world.resource());
    let tiles = world.resource::<Timeline>().template().tiles.as_deref();
    let art = tiles.and_then(|tiles| {
        MapArt::new(
            tiles,
            painter.arena,
            clock,
            viewer.blend,
            gpu::pixel_scale(painter),
        )
    });
    let add_level = |quads: &mut Quads| {
        wall_cells::add(quads, painter.arena, art);
        terrain_shapes::add(quads, stage, clock, viewer.blend, art);
    };
    let add_bodies = |quads: &mut Quads| {
        if let Some(mut query) = world.try_query::<(&Position, &StepStart, Appearance)>() {
            let placed = query
                .iter(world)
                .map(|(position, start, body)| (viewer.place(position, start), body));
            let tile_sprites = art.map(|art| art.tile_sprites(world.resource()));
            bodies::add(
                quads,
                placed,
                body::count(world),
                viewer.view.sprite_scale,
                tile_sprites.as_ref(),
            );
        }
    };

    // A map's front layers blend with the bodies, so all three go on one canvas, and the marks over that.
    match art {
        Some(art) => gpu::paint(painter, Blending::InGamma, |quads| {
            add_level(quads);
            add_bodies(quads);
            art.add_in_front_of_bodies(quads);
        }),
        None => gpu::paint(painter, Blending::InLight, add_level),
    }
    if viewer.shows(Overlay::Collision) || art.is_some_and(|art| art.tiles.needs_outlines) {
        gpu::paint(painter, Blending::InLight, |quads| {
            outlines::add(quads, stage, clock, viewer.blend)
        });
    }
    reach::paint(painter, world);
    arena::paint_marks(painter, world);
    paths::paint_trails(painter, world);
    guards::paint(painter, world);
    overlays::paint_under(painter, world);
    if art.is_none() {
        gpu::paint(painter, Blending::InLight, add_bodies);
    }
    arena::paint_surround(painter);
    // Before the labels that move, which make way for these.
    overlays::paint_labels(painter, world);
    paths::paint_pinned(painter, world);
    paths::paint_previews(painter, world);
    sparks::paint(painter, world);
    textbook::paint(painter, world);
    overlays::paint_over(painter, world);
}
