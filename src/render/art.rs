//! Quads for a map's own pictures.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ecolor::Color32;

use super::palette;
use super::quads::{Quads, Style};
use crate::import::art::{TileArt, TileQuad, TileSprite};
use crate::import::level::BlendMode;
use crate::sim::replay::{Action, ActionLog, Place};
use crate::sim::terrain::outline::corners_of;
use crate::sim::terrain::{Arena, TerrainShape};
use crate::sim::tick::Clock;

/// Whether a cell is large enough on the display for tiles and wall edges to be told apart.
pub fn is_detailed(arena: &Arena, pixel_scale: f32) -> bool {
    arena.cell.min_element() * pixel_scale >= 4.0
}

/// A map's art at one moment.
#[derive(Clone, Copy)]
pub struct MapArt<'a> {
    pub tiles: &'a TileArt,
    arena: &'a Arena,
    seconds: f64,
}

impl<'a> MapArt<'a> {
    /// `None` if tiles are too small to see. `blend` is how far the display is through the tick.
    pub fn new(
        tiles: &'a TileArt,
        arena: &'a Arena,
        clock: &Clock,
        blend: f32,
        pixel_scale: f32,
    ) -> Option<Self> {
        is_detailed(arena, pixel_scale).then(|| Self {
            tiles,
            arena,
            seconds: clock.seconds_shown(blend),
        })
    }

    pub fn add_behind_bodies(self, quads: &mut Quads) {
        if let Some(background) = self.tiles.background {
            let floor = palette::FLOOR.blend(color(background));
            quads.flat(corners_of(self.arena.bounds()), floor);
        }
        self.add_layers(quads, self.tiles.behind_bodies());
    }

    pub fn add_in_front_of_bodies(self, quads: &mut Quads) {
        self.add_layers(quads, self.tiles.in_front_of_bodies());
    }

    fn add_layers(self, quads: &mut Quads, layers: Range<usize>) {
        let view = Rect {
            min: quads.visible.min / self.arena.cell,
            max: quads.visible.max / self.arena.cell,
        };
        let mut last_batch = None;
        self.tiles.visit(layers, view, self.seconds, |quad| {
            // The tile of a wall that has been erased goes with it.
            if let Some(cell) = quad.wall
                && !self.arena.cells.is_wall(cell)
            {
                return;
            }
            if quad.is_door
                && self.is_in_open_door(quad.points[0].midpoint(quad.points[2]) * self.arena.cell)
            {
                return;
            }
            // Tiles must be drawn in order, so a change of picture starts a new layer.
            let batch = Some((Arc::as_ptr(quad.picture), quad.look.blend));
            if batch != last_batch {
                quads.begin_layer();
                last_batch = batch;
            }
            self.add_quad(quads, &quad, Vec2::ZERO);
        });
        quads.begin_layer();
    }

    pub fn is_in_open_door(self, point: Vec2) -> bool {
        let mut doors = self.arena.shapes.opened_walls();
        doors.any(|door| door.outline.bounds.contains(point))
    }

    fn add_quad(self, quads: &mut Quads, quad: &TileQuad, origin: Vec2) {
        let style = match quad.look.blend {
            BlendMode::Add => Style::Added,
            BlendMode::Multiply => Style::Multiplied,
            BlendMode::Screen => Style::Screened,
            BlendMode::Normal | BlendMode::Other => Style::Picture,
        };
        let points = quad.points.map(|point| origin + point * self.arena.cell);
        let tint = color(quad.look.tint);
        quads.picture(style, quad.picture, points, quad.pixels, tint);
    }

    /// The map's walls and zones that no picture shows, at the arena's scale.
    pub fn bare_shapes(self) -> Cow<'a, [TerrainShape]> {
        let mut shapes = Cow::Borrowed(self.tiles.bare_shapes());
        let scale = self.arena.cell.x / self.tiles.cell().x;
        if scale != 1.0 {
            for shape in shapes.to_mut() {
                shape.scale(scale);
            }
        }
        shapes
    }

    /// Finds the bodies that were spawned at tick 0 where the map has a tile for a body.
    pub fn tile_sprites(self, log: &ActionLog) -> TileSprites<'a> {
        let mut by_body = HashMap::new();
        for (stamp, action) in log.iter() {
            if stamp.tick > 0 || !self.tiles.has_sprites() {
                break;
            }
            if let Action::Spawn(spawn) = &**action
                && let Place::At(at) = spawn.place
                && spawn.count == 1
                && let Some(sprite) = self.tiles.sprite_at(at / self.arena.cell)
            {
                by_body.insert(spawn.first_id, sprite);
            }
        }
        TileSprites { art: self, by_body }
    }
}

/// The tiles that bodies are drawn as.
pub struct TileSprites<'a> {
    art: MapArt<'a>,
    by_body: HashMap<u32, &'a TileSprite>,
}

impl TileSprites<'_> {
    /// Draws the body with this id as its tile, and returns whether it has one.
    pub fn add(&self, quads: &mut Quads, id: u32, at: Vec2) -> bool {
        if let Some(sprite) = self.by_body.get(&id)
            && let Some(quad) = self.art.tiles.sprite_quad(sprite, self.art.seconds)
        {
            self.art.add_quad(quads, &quad, at);
            return true;
        }
        false
    }
}

fn color(shares: Vec4) -> Color32 {
    let [red, green, blue, alpha] = (shares * 255.0).round().as_u8vec4().to_array();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
