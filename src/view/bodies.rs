//! A quad for each body.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::quads::{Quads, Style, corners};
use super::runner::RUNNER;
use super::{Viewer, palette};
use crate::sim::body::{Position, StepStart};
use crate::sim::control::Control;
use crate::sim::flock::Flock;
use crate::sim::gravity::Gravity;
use crate::sim::heading::Heading;
use crate::sim::shape::Shape;
use crate::sim::sprite::SpriteAnim;
use crate::sim::tint::Tint;

/// Up to this many bodies are drawn back to front. In a bigger crowd nobody can tell.
const SORTED: usize = 4_000;
/// Display pixels across, below which a body is one dot.
const TINY: f32 = 1.5;

type Drawn = (
    (&'static Position, &'static StepStart),
    (&'static Shape, Option<&'static Tint>, Option<&'static SpriteAnim>, &'static Heading),
    (Has<Control>, Has<Gravity>, Has<Flock>),
);

struct Body<'a> {
    at: Vec2,
    shape: &'a Shape,
    color: Color32,
    sprite: Option<&'a SpriteAnim>,
    heading: &'a Heading,
    is_player: bool,
    falls: bool,
    flocks: bool,
}

pub fn add(quads: &mut Quads, world: &World, viewer: &Viewer) {
    let Some(mut query) = world.try_query::<Drawn>() else { return };
    let is_sorted = query.iter(world).len() <= SORTED;
    let (visible, scale) = (viewer.lens.visible(), viewer.view.sprite_scale);
    let mut later = Vec::new();
    query.iter(world).for_each(
        |((position, start), (shape, tint, sprite, heading), (is_player, falls, flocks))| {
            let body = Body {
                at: viewer.place(position, start),
                shape,
                color: palette::of(tint),
                sprite,
                heading,
                is_player,
                falls,
                flocks,
            };
            if is_sorted || is_player {
                later.push(body);
            } else {
                body.add(quads, visible, scale);
            }
        },
    );

    later.sort_by(|a, b| a.is_player.cmp(&b.is_player).then(b.at.y.total_cmp(&a.at.y)));
    for layer in later.chunk_by(|a, b| a.is_player == b.is_player) {
        quads.begin_layer();
        layer.iter().for_each(|body| body.add(quads, visible, scale));
    }
}

impl Body<'_> {
    #[inline]
    fn add(&self, quads: &mut Quads, visible: Rect, sprite_scale: f32) {
        if self
            .sprite
            .is_some_and(|sprite| self.add_sprite(quads, sprite, visible, sprite.scale * sprite_scale))
        {
            return;
        }
        let half = self.shape.half_size();
        let area = Rect { min: self.at - half, max: self.at + half };
        if !is_worth_a_quad(quads, area, visible, self.color) {
            return;
        }
        if !self.shape.is_round() {
            quads.flat(corners(area), self.color.lerp_to_gamma(Color32::BLACK, 0.3));
            quads.flat(corners(area.inflate(-0.15 * half.min_element())), self.color);
        } else if self.flocks {
            let (ahead, side) = (self.heading.direction() * half.x, self.heading.direction().perp() * half.x);
            quads.flat(
                [2.0 * ahead, side * 1.2 - ahead * 1.4, -0.6 * ahead, -side * 1.2 - ahead * 1.4]
                    .map(|point| self.at + point),
                self.color,
            );
        } else {
            quads.disc(self.at, half.x, self.color);
        }
    }

    /// Returns false if the sheet has no picture.
    #[inline]
    fn add_sprite(&self, quads: &mut Quads, sprite: &SpriteAnim, visible: Rect, scale: f32) -> bool {
        let art = &sprite.art;
        let (style, picture, drawing, color) = match &art.sheet.picture {
            Some(picture) => (Style::Picture, picture, art.drawing(sprite.frame()), Color32::WHITE),
            None if art.sheet.is_runner() => (
                Style::Tinted,
                &RUNNER.picture,
                RUNNER.drawings[sprite.frame() as usize % RUNNER.drawings.len()],
                self.color,
            ),
            None => return false,
        };
        let (area, pixels) = lay_out(&drawing, sprite.mirrored());
        // What falls stands on its feet, however much taller than its shape it is drawn.
        let lift = if self.falls { drawing.height * scale / 2.0 - self.shape.half_size().y } else { 0.0 };
        let origin = self.at + Vec2::new(sprite.shift() * scale, lift);
        let area = Rect { min: origin + area.min * scale, max: origin + area.max * scale };
        if is_worth_a_quad(quads, area, visible, self.color) {
            quads.picture(style, picture, corners(area), pixels, color);
        }
        true
    }
}

/// Passes over what is off the screen, and draws what is tiny as a dot.
#[inline]
fn is_worth_a_quad(quads: &mut Quads, area: Rect, visible: Rect, color: Color32) -> bool {
    if (area.max.cmplt(visible.min) | area.min.cmpgt(visible.max)).any() {
        return false;
    }
    let is_tiny = area.size().max_element() * quads.sharpness < TINY;
    if is_tiny {
        quads.dot(area.center(), color);
    }
    !is_tiny
}

/// Where a drawing goes around the body, and the picture's pixels at that area's corners.
#[inline]
fn lay_out(drawing: &crate::sim::sheet::Drawing, mirrored: bool) -> (Rect, [Vec2; 4]) {
    // The picture's y points down, so its corners come top left first.
    let [top_left, top_right, bottom_right, bottom_left] = corners(drawing.source);
    let (size, [a, b, c, d]) = if drawing.rotated {
        (drawing.source.size().yx(), [top_left, bottom_left, bottom_right, top_right])
    } else {
        (drawing.source.size(), [bottom_left, bottom_right, top_right, top_left])
    };
    let (centre, pixels) = if mirrored {
        (drawing.shift * Vec2::new(-1.0, 1.0), [b, a, d, c])
    } else {
        (drawing.shift, [a, b, c, d])
    };
    (Rect { min: centre - size / 2.0, max: centre + size / 2.0 }, pixels)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::sheet::Drawing;

    #[test]
    fn a_trimmed_rotated_drawing_is_mirrored_about_the_body() {
        // Ten wide and four high when shown, and stored a quarter turn clockwise.
        let drawing = Drawing {
            source: Rect::new(0.0, 0.0, 4.0, 10.0),
            rotated: true,
            shift: Vec2::new(3.0, 1.0),
            height: 8.0,
            seconds: None,
        };
        let (area, pixels) = lay_out(&drawing, false);
        assert_eq!(area, Rect::new(-2.0, -1.0, 8.0, 3.0));
        assert_eq!(pixels[3], Vec2::new(4.0, 0.0), "the top left is stored at the top right");

        let (area, pixels) = lay_out(&drawing, true);
        assert_eq!(area, Rect::new(-8.0, -1.0, 2.0, 3.0));
        assert_eq!(pixels[2], Vec2::new(4.0, 0.0));
    }
}
