//! Draws the world. It is downstream of the simulation, and only reads components.
//!
//! Bodies, walls and tiles go to the GPU as batches of [`quads`]. Lines and text are egui shapes.

mod bodies;
mod gpu;
pub mod lens;
mod level;
mod overlays;
pub mod palette;
pub mod paths;
pub mod pen;
mod quads;
mod runner;
mod sparks;
pub mod textbook;

use bevy::prelude::*;
use bevy_egui::egui::Painter;

use self::lens::Lens;
use self::paths::Paths;
use self::pen::Pen;
use self::quads::Quads;
use crate::scene::settings::{Overlay, Units, View};
use crate::sim::body::{BodyId, Position, StepStart};
use crate::sim::control::Control;
use crate::sim::stage::Stage;

/// How the world is being looked at.
#[derive(Resource, Default)]
pub struct Viewer {
    pub view: View,
    pub lens: Lens,
    /// How far the display is from the last tick's start to its end, from 0 to 1.
    pub blend: f32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Viewer>().init_resource::<Paths>().add_plugins(sparks::plugin);
}

impl Viewer {
    pub fn showing(view: &View) -> Self {
        Self { view: view.clone(), lens: Lens::with_zoom(view.zoom), blend: 1.0 }
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.view.overlays.contains(&overlay)
    }

    /// Where a body is drawn: between its last two ticks.
    #[inline]
    pub fn place(&self, position: &Position, start: &StepStart) -> Vec2 {
        start.position.lerp(position.0, self.blend)
    }

    pub fn place_of(&self, body: EntityRef) -> Option<Vec2> {
        Some(self.place(body.get()?, body.get()?))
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
        format!("{} {unit}{per}", crate::panel::number::short((pixels * scale).into()))
    }
}

/// The first few bodies that obey the keys, by id.
pub fn players(world: &World) -> Vec<(u32, Entity)> {
    let mut players: Vec<_> = world
        .try_query_filtered::<(&BodyId, Entity), With<Control>>()
        .map_or_else(Vec::new, |mut players| {
            players.iter(world).map(|(id, entity)| (id.0, entity)).collect()
        });
    players.sort_unstable();
    players.truncate(4);
    players
}

pub fn paint(painter: &Painter, world: &World, viewer: &Viewer) {
    let pen = Pen { painter, viewer, arena: &world.resource::<Stage>().arena };
    let pixels_per_point = painter.pixels_per_point();

    let mut quads = Quads::new(&viewer.lens, pixels_per_point);
    level::add(&mut quads, world, &viewer.lens);
    quads.paint(painter);
    level::paint_marks(&pen, world);
    paths::paint_trails(&pen, world);
    overlays::paint_under(&pen, world);

    let mut quads = Quads::new(&viewer.lens, pixels_per_point);
    bodies::add(&mut quads, world, viewer);
    quads.paint(painter);
    level::paint_surround(&pen);
    paths::paint_previews(&pen, world);
    sparks::paint(&pen, world);
    textbook::paint(&pen, world);
    overlays::paint_over(&pen, world);
}
