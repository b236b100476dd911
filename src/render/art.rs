//! Quads for a map's own pictures.

use std::ops::Range;
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ecolor::Color32;

use super::quads::{Quads, Style, corners};
use super::{palette, wall_cells};
use crate::import::art::{TileArt, TileQuad, TileSprite};
use crate::import::level::BlendMode;
use crate::sim::replay::{Action, ActionLog, Place, Spawn};
use crate::sim::terrain::{Arena, TerrainShape};
use crate::sim::tick::Clock;

/// A map's art at one moment.
#[derive(Clone, Copy)]
pub struct MapArt<'a> {
    pub tiles: &'a TileArt,
    arena: &'a Arena,
    seconds: f64,
}

impl<'a> MapArt<'a> {
    /// `None` from so far away that tiles are too small to tell. `blend` is how far the display is through the last tick.
    pub fn new(
        tiles: &'a TileArt,
        arena: &'a Arena,
        clock: &Clock,
        blend: f32,
        pixel_scale: f32,
    ) -> Option<Self> {
        wall_cells::is_detailed(arena, pixel_scale).then(|| Self {
            tiles,
            arena,
            seconds: clock.seconds_shown(blend),
        })
    }

    pub fn add_behind_bodies(self, quads: &mut Quads) {
        if let Some(background) = self.tiles.background {
            quads.flat(
                corners(self.arena.bounds()),
                palette::FLOOR.blend(color(background)),
            );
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
        let mut last = None;
        self.tiles.visit(layers, view, self.seconds, |quad| {
            if quad
                .wall
                .is_some_and(|cell| !self.arena.cells.is_wall(cell))
            {
                return;
            }
            let batch = Some((Arc::as_ptr(quad.picture), quad.look.blend));
            if std::mem::replace(&mut last, batch) != batch {
                quads.begin_layer();
            }
            self.add_quad(quads, &quad, Vec2::ZERO);
        });
        quads.begin_layer();
    }

    fn add_quad(self, quads: &mut Quads, quad: &TileQuad, origin: Vec2) {
        let style = match quad.look.blend {
            BlendMode::Add => Style::Added,
            BlendMode::Multiply => Style::Multiplied,
            BlendMode::Screen => Style::Screened,
            BlendMode::Normal | BlendMode::Other => Style::Picture,
        };
        let points = quad.points.map(|point| origin + point * self.arena.cell);
        quads.picture(
            style,
            quad.picture,
            points,
            quad.pixels,
            color(quad.look.tint),
        );
    }

    pub fn bare_shapes(self) -> Vec<TerrainShape> {
        let mut pieces: Vec<TerrainShape> = self.tiles.bare_shapes().to_vec();
        pieces
            .iter_mut()
            .for_each(|piece| piece.scale(self.arena.cell.x / self.tiles.cell().x));
        pieces
    }

    /// Finds the bodies that were spawned where the map has a tile for one.
    pub fn tile_sprites(self, log: &ActionLog) -> TileSprites<'a> {
        let opening = log
            .iter()
            .take_while(|(stamp, _)| stamp.tick == 0 && self.tiles.has_sprites());
        let worn = opening.filter_map(|(_, action)| match **action {
            Action::Spawn(Spawn {
                place: Place::At(at),
                first_id,
                count: 1,
                ..
            }) => Some((first_id, self.tiles.sprite_at(at / self.arena.cell)?)),
            _ => None,
        });
        TileSprites {
            art: self,
            worn: worn.collect(),
        }
    }
}

pub struct TileSprites<'a> {
    art: MapArt<'a>,
    /// By body id.
    worn: HashMap<u32, &'a TileSprite>,
}

impl TileSprites<'_> {
    /// Tells whether the body has a tile to be drawn as.
    pub fn add(&self, quads: &mut Quads, id: u32, at: Vec2) -> bool {
        let quad = self
            .worn
            .get(&id)
            .and_then(|own| self.art.tiles.sprite_quad(own, self.art.seconds));
        quad.inspect(|quad| self.art.add_quad(quads, quad, at))
            .is_some()
    }
}

fn color(shares: Vec4) -> Color32 {
    let [red, green, blue, alpha] = (shares * 255.0).round().as_u8vec4().to_array();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
