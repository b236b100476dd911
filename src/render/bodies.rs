//! A quad for each body.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use ecolor::Color32;

use super::art::TileSprites;
use super::palette;
use super::quads::{Quads, Style, corners};
use super::runner::RUNNER;
use crate::sim::animation::juice::{JuiceState, PUFF_LIFE};
use crate::sim::animation::{Juice, SpriteAnim};
use crate::sim::body::{BodyId, Shape, Tint};
use crate::sim::character::Control;
use crate::sim::motion::Gravity;
use crate::sim::motion::Heading;
use crate::sim::params::sheet::SpriteFrame;
use crate::sim::steering::Flock;

/// Up to this many bodies are drawn back to front. In a bigger crowd nobody can tell.
const SORTED: usize = 4_000;
/// Display pixels across, below which a body is one dot.
const TINY: f32 = 1.5;

/// All that decides how a body is drawn, but for where.
#[derive(QueryData)]
pub struct Appearance {
    id: Option<&'static BodyId>,
    shape: &'static Shape,
    tint: Option<&'static Tint>,
    sprite: Option<&'static SpriteAnim>,
    heading: &'static Heading,
    is_player: Has<Control>,
    falls: Has<Gravity>,
    flocks: Has<Flock>,
    juice: Option<(&'static Juice, &'static JuiceState)>,
}

/// `count` is about how many `bodies` there are, each with its place.
pub fn add<'w, 's>(
    quads: &mut Quads,
    bodies: impl Iterator<Item = (Vec2, AppearanceItem<'w, 's>)>,
    count: usize,
    sprite_scale: f32,
    tile_sprites: Option<&TileSprites>,
) {
    let mut later = Vec::new();
    bodies.for_each(|(at, body)| {
        let costumed = tile_sprites.zip(body.id).filter(|_| body.sprite.is_none());
        if costumed.is_some_and(|(tile_sprites, id)| tile_sprites.add(quads, id.0, at)) {
            return;
        }
        if count <= SORTED || body.is_player {
            later.push((at, body));
        } else {
            body.add(quads, at, sprite_scale);
        }
    });

    later.sort_by(|a, b| {
        a.1.is_player
            .cmp(&b.1.is_player)
            .then(b.0.y.total_cmp(&a.0.y))
    });
    for layer in later.chunk_by(|a, b| a.1.is_player == b.1.is_player) {
        quads.begin_layer();
        for (at, body) in layer {
            body.add(quads, *at, sprite_scale);
        }
    }
}

impl AppearanceItem<'_, '_> {
    #[inline]
    fn add(&self, quads: &mut Quads, at: Vec2, sprite_scale: f32) {
        if let Some((_, state)) = self.juice {
            self.add_dust(quads, state);
        }
        if self
            .sprite
            .is_some_and(|sprite| self.add_sprite(quads, at, sprite, sprite.scale * sprite_scale))
        {
            return;
        }
        let (half, color) = (self.shape.half_size(), palette::of(self.tint));
        let area = self.squashed(
            Rect {
                min: at - half,
                max: at + half,
            },
            at,
        );
        if !is_worth_a_quad(quads, area, color) {
            return;
        }
        if !self.shape.is_round() {
            quads.flat(corners(area), color.lerp_to_gamma(Color32::BLACK, 0.3));
            quads.flat(corners(area.inflate(-0.15 * half.min_element())), color);
        } else if self.flocks {
            let (ahead, side) = (
                self.heading.direction() * half.x,
                self.heading.direction().perp() * half.x,
            );
            let dart = [
                2.0 * ahead,
                side * 1.2 - ahead * 1.4,
                -0.6 * ahead,
                -side * 1.2 - ahead * 1.4,
            ];
            quads.flat(dart.map(|point| at + point), color);
        } else {
            quads.ellipse(area, color);
        }
    }

    /// What falls is squashed onto its feet, and anything else about its middle.
    #[inline]
    fn squashed(&self, area: Rect, at: Vec2) -> Rect {
        let Some((juice, state)) = self.juice else {
            return area;
        };
        let (anchor, scale) = (
            at - if self.falls {
                self.shape.half_size().with_x(0.0)
            } else {
                Vec2::ZERO
            },
            state.scale(juice),
        );
        Rect {
            min: anchor + (area.min - anchor) * scale,
            max: anchor + (area.max - anchor) * scale,
        }
    }

    fn add_dust(&self, quads: &mut Quads, state: &JuiceState) {
        for puff in &state.puffs {
            let spent = puff.age / PUFF_LIFE;
            let radius = self.shape.half_size().max_element() * (0.12 + 0.16 * spent);
            quads.ellipse(
                Rect::from_center_half_size(puff.position, Vec2::splat(radius)),
                palette::INK.gamma_multiply(0.55 * (1.0 - spent)),
            );
        }
    }

    /// Returns false if the sheet has no picture.
    #[inline]
    fn add_sprite(&self, quads: &mut Quads, at: Vec2, sprite: &SpriteAnim, scale: f32) -> bool {
        let (animations, tint) = (&sprite.animations, palette::of(self.tint));
        let (style, picture, frame, color) = match &animations.sheet.image {
            Some(picture) => (
                Style::Picture,
                picture,
                animations.frame(sprite.frame()),
                Color32::WHITE,
            ),
            None if animations.sheet.is_runner() => (
                Style::Tinted,
                &RUNNER.picture,
                RUNNER.frames[sprite.frame() as usize % RUNNER.frames.len()],
                tint,
            ),
            None => return false,
        };
        let (area, pixels) = lay_out(&frame, sprite.mirrored());
        // What falls stands on its feet, however much taller than its shape it is drawn.
        let lift = if self.falls {
            frame.height * scale / 2.0 - self.shape.half_size().y
        } else {
            0.0
        };
        let origin = at + Vec2::new(sprite.shift() * scale, lift);
        let area = self.squashed(
            Rect {
                min: origin + area.min * scale,
                max: origin + area.max * scale,
            },
            at,
        );
        if is_worth_a_quad(quads, area, tint) {
            quads.picture(style, picture, corners(area), pixels, color);
        }
        true
    }
}

/// Passes over what is off the screen, and draws what is tiny as a dot.
#[inline]
fn is_worth_a_quad(quads: &mut Quads, area: Rect, color: Color32) -> bool {
    if (area.max.cmplt(quads.visible.min) | area.min.cmpgt(quads.visible.max)).any() {
        return false;
    }
    let is_tiny = area.size().max_element() * quads.pixel_scale < TINY;
    if is_tiny {
        quads.dot(area.center(), color);
    }
    !is_tiny
}

/// Where a frame goes around the body, and the picture's pixels at that area's corners.
#[inline]
fn lay_out(frame: &SpriteFrame, mirrored: bool) -> (Rect, [Vec2; 4]) {
    // The picture's y points down, so its corners come top left first.
    let [top_left, top_right, bottom_right, bottom_left] = corners(frame.source);
    let (size, [a, b, c, d]) = if frame.rotated {
        (
            frame.source.size().yx(),
            [top_left, bottom_left, bottom_right, top_right],
        )
    } else {
        (
            frame.source.size(),
            [bottom_left, bottom_right, top_right, top_left],
        )
    };
    let (centre, pixels) = if mirrored {
        (frame.shift * Vec2::new(-1.0, 1.0), [b, a, d, c])
    } else {
        (frame.shift, [a, b, c, d])
    };
    (
        Rect {
            min: centre - size / 2.0,
            max: centre + size / 2.0,
        },
        pixels,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trimmed_rotated_frame_is_mirrored_about_the_body() {
        // Ten wide and four high when shown, and stored a quarter turn clockwise.
        let frame = SpriteFrame {
            source: Rect::new(0.0, 0.0, 4.0, 10.0),
            rotated: true,
            shift: Vec2::new(3.0, 1.0),
            height: 8.0,
            seconds: None,
        };
        let (area, pixels) = lay_out(&frame, false);
        assert_eq!(area, Rect::new(-2.0, -1.0, 8.0, 3.0));
        assert_eq!(
            pixels[3],
            Vec2::new(4.0, 0.0),
            "the top left is stored at the top right"
        );

        let (area, pixels) = lay_out(&frame, true);
        assert_eq!(area, Rect::new(-8.0, -1.0, 2.0, 3.0));
        assert_eq!(pixels[2], Vec2::new(4.0, 0.0));
    }
}
