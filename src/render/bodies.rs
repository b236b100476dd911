//! A quad for each body.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use ecolor::Color32;

use super::art::TileSprites;
use super::icons::Icon;
use super::palette;
use super::quads::{Quads, Style};
use super::runner::RUNNER;
use super::zones;
use crate::sim::animation::juice::{JuiceState, PUFF_LIFE};
use crate::sim::animation::sprite::set::Pose;
use crate::sim::animation::{Juice, SpriteAnim};
use crate::sim::body::{BodyId, KindId, Shape, Tint};
use crate::sim::character::Control;
use crate::sim::character::moves::crouch::CrouchState;
use crate::sim::motion::{Gravity, Heading};
use crate::sim::params::sheet::SpriteFrame;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::rules::goal::GoalProgress;
use crate::sim::rules::respawn::SafeUntil;
use crate::sim::steering::{Flock, Patrol, Seek, Wander};
use crate::sim::terrain::outline::corners_of;
use crate::sim::tick::Clock;

/// Up to this many bodies are drawn back to front. In a bigger crowd nobody can tell.
const MAX_SORTED: usize = 4_000;
/// A body that is fewer display pixels across than this is drawn as one dot.
const DOT_SIZE: f32 = 1.5;

/// Everything that decides how a body is drawn, except its position.
#[derive(QueryData)]
pub struct Appearance {
    id: Option<&'static BodyId>,
    kind: Option<&'static KindId>,
    shape: &'static Shape,
    tint: Option<&'static Tint>,
    sprite: Option<&'static SpriteAnim>,
    heading: &'static Heading,
    is_player: Has<Control>,
    falls: Has<Gravity>,
    flocks: Has<Flock>,
    crouch: Option<&'static CrouchState>,
    safe_until: Option<&'static SafeUntil>,
    juice: Option<(&'static Juice, &'static JuiceState)>,
}

/// How bodies look, beyond what their own components say.
pub struct Looks {
    sprite_scale: f32,
    /// Since the run began.
    seconds: f64,
    /// By kind, the picture that shows what touching it does. A body's own sprite comes first.
    icons: Vec<Option<Icon>>,
}

impl Looks {
    pub fn new(stage: &Stage, progress: &GoalProgress, clock: &Clock, sprite_scale: f32) -> Self {
        let kinds = &stage.kinds;
        let is_player = |name: &str| {
            kinds
                .named(name)
                .is_ok_and(|(_, kind)| kind.get::<Control>().is_some())
        };
        let mut icons = vec![None; kinds.next_id().index()];
        // A stomp does not make an enemy look like a spring.
        for rule in stage.rules.0.values().filter(|rule| {
            rule.from.is_none() || stage.rules.effect_of(&rule.touches) == Some(rule.then)
        }) {
            let Ok((id, kind)) = kinds.named(&rule.touches) else {
                continue;
            };
            let walks = kind.get::<Seek>().is_some()
                || kind.get::<Patrol>().is_some()
                || kind.get::<Wander>().is_some();
            let icon = match Icon::of(rule.then) {
                _ if is_player(&rule.touches) => None,
                _ if rule.then == Effect::Become => walks.then_some(Icon::Guard),
                Some(Icon::Mine) if !is_player(&rule.when) => None,
                Some(Icon::Mine) if walks && kind.get::<Seek>().is_none() => Some(Icon::Walker),
                Some(Icon::Mine) if walks => Some(Icon::Guard),
                Some(Icon::OpenDoor | Icon::Switch) => {
                    zones::icon_of(stage, &rule.touches, None, progress)
                }
                other => other,
            };
            // A long, thin body would stretch its picture out of shape.
            let size = kind.shape().half_size();
            if size.max_element() <= 2.0 * size.min_element() {
                icons[id.index()] = icons[id.index()].or(icon);
            }
        }
        Self {
            sprite_scale,
            seconds: clock.seconds(),
            icons,
        }
    }

    #[inline]
    fn icon(&self, kind: Option<&KindId>) -> Option<Icon> {
        *self.icons.get(kind?.index())?
    }
}

/// Draws each of `bodies` at its position, with players on top. `count` is roughly their number.
pub fn add<'w, 's>(
    quads: &mut Quads,
    bodies: impl Iterator<Item = (Vec2, AppearanceItem<'w, 's>)>,
    count: usize,
    looks: &Looks,
    tile_sprites: Option<&TileSprites>,
) {
    let mut sorted = Vec::new();
    bodies.for_each(|(at, body)| {
        if let Some((tiles, id)) = tile_sprites.zip(body.id)
            && body.sprite.is_none()
            && tiles.add(quads, id.0, at)
        {
            return;
        }
        if count <= MAX_SORTED || body.is_player {
            sorted.push((at, body));
        } else {
            body.add(quads, at, looks);
        }
    });

    sorted.sort_by(|(a_at, a), (b_at, b)| {
        let far_first = b_at.y.total_cmp(&a_at.y);
        a.is_player.cmp(&b.is_player).then(far_first)
    });
    for layer in sorted.chunk_by(|a, b| a.1.is_player == b.1.is_player) {
        quads.begin_layer();
        for (at, body) in layer {
            body.add(quads, *at, looks);
        }
    }
}

impl AppearanceItem<'_, '_> {
    #[inline]
    fn add(&self, quads: &mut Quads, at: Vec2, looks: &Looks) {
        if let Some((_, state)) = self.juice {
            self.add_dust(quads, state);
        }
        if self.safe_until.is_some_and(|until| looks.seconds < until.0) {
            let bubble = Vec2::splat(1.4 * self.shape.half_size().max_element());
            quads.ellipse(
                Rect::from_center_half_size(at, bubble),
                palette::INK.gamma_multiply(0.25),
            );
        }
        if let Some(sprite) = self.sprite
            && self.add_sprite(quads, at, sprite, sprite.scale * looks.sprite_scale)
        {
            return;
        }
        let half = self.shape.half_size();
        let color = palette::of(self.tint);
        let mut area = self.squashed(at - half, at + half, at);
        if !needs_quad(quads, area, color) {
            return;
        }
        if let Some(icon) = looks.icon(self.kind) {
            if matches!(icon, Icon::Guard | Icon::Walker) && self.heading.direction().x < 0.0 {
                std::mem::swap(&mut area.min.x, &mut area.max.x);
            }
            icon.add(quads, area, color);
        } else if !self.shape.is_round() {
            quads.flat(corners_of(area), color.lerp_to_gamma(Color32::BLACK, 0.3));
            quads.flat(corners_of(area.inflate(-0.15 * half.min_element())), color);
        } else if self.flocks {
            let ahead = self.heading.direction() * half.x;
            let side = ahead.perp();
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

    /// The area from `min` to `max`, after squash and stretch. A body that falls is squashed onto
    /// its feet, and any other about its centre `at`.
    #[inline]
    fn squashed(&self, min: Vec2, max: Vec2, mut at: Vec2) -> Rect {
        let Some((juice, state)) = self.juice else {
            return Rect { min, max };
        };
        if self.falls {
            at.y -= self.shape.half_size().y;
        }
        let [min, max] = [min, max].map(|corner| at + (corner - at) * state.scale(juice));
        Rect { min, max }
    }

    fn add_dust(&self, quads: &mut Quads, state: &JuiceState) {
        for puff in &state.puffs {
            let spent = puff.age / PUFF_LIFE;
            let radius = self.shape.half_size().max_element() * (0.12 + 0.16 * spent);
            let area = Rect::from_center_half_size(puff.position, Vec2::splat(radius));
            quads.ellipse(area, palette::INK.gamma_multiply(0.55 * (1.0 - spent)));
        }
    }

    /// Returns false if the sheet has no picture.
    #[inline]
    fn add_sprite(&self, quads: &mut Quads, at: Vec2, sprite: &SpriteAnim, scale: f32) -> bool {
        let animations = &sprite.animations;
        let tint = palette::of(self.tint);
        let (style, picture, frame, color) = if let Some(picture) = &animations.sheet.image {
            let frame = animations.frame(sprite.frame());
            (Style::Picture, picture, frame, Color32::WHITE)
        } else if animations.sheet.is_runner() {
            let frame = RUNNER.frames[sprite.frame() as usize % RUNNER.frames.len()];
            (Style::Tinted, &RUNNER.picture, frame, tint)
        } else {
            return false;
        };
        let (area, pixels) = lay_out(&frame, sprite.mirrored());
        let mut origin = at + Vec2::X * sprite.shift() * scale;
        if self.falls {
            // The sprite stands on the body's feet, however much taller than the body it is.
            origin.y += frame.height * scale / 2.0 - self.shape.half_size().y;
        }
        let mut area = self.squashed(origin + area.min * scale, origin + area.max * scale, at);
        if let Some(crouch) = self.crouch.filter(|_| !animations.has(Pose::Crouching)) {
            let feet = at.y - self.shape.half_size().y;
            for y in [&mut area.min.y, &mut area.max.y] {
                *y = feet.lerp(*y, crouch.height_share());
            }
        }
        if needs_quad(quads, area, tint) {
            quads.picture(style, picture, corners_of(area), pixels, color);
        }
        true
    }
}

/// An area off the screen needs no quad. Nor does a tiny one, which this draws as a dot.
#[inline]
fn needs_quad(quads: &mut Quads, area: Rect, color: Color32) -> bool {
    if !quads.is_visible(area) {
        return false;
    }
    let is_tiny = area.size().max_element() * quads.pixel_scale < DOT_SIZE;
    if is_tiny {
        quads.dot(area.center(), color);
    }
    !is_tiny
}

/// Where a frame goes around the body, and the picture's pixels at that area's corners.
#[inline]
fn lay_out(frame: &SpriteFrame, mirrored: bool) -> (Rect, [Vec2; 4]) {
    // The picture's y points down, so its corners come top left first.
    let [top_left, top_right, bottom_right, bottom_left] = corners_of(frame.source);
    let mut pixels = [bottom_left, bottom_right, top_right, top_left];
    let mut size = frame.source.size();
    let mut centre = frame.shift;
    if frame.rotated {
        pixels.rotate_right(1);
        size = size.yx();
    }
    if mirrored {
        pixels = [pixels[1], pixels[0], pixels[3], pixels[2]];
        centre.x = -centre.x;
    }
    let min = centre - size / 2.0;
    let max = centre + size / 2.0;
    (Rect { min, max }, pixels)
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

    #[test]
    fn a_kind_looks_like_what_touching_it_does() {
        let stage = crate::scene::SceneFile::builtin("heist")
            .setup()
            .opening_stage();
        let looks = Looks::new(&stage, &default(), &default(), 1.0);
        let icons =
            ["player", "guard", "coin"].map(|name| looks.icon(stage.kinds.id_of(name).as_ref()));
        assert_eq!(icons, [None, Some(Icon::Guard), Some(Icon::Coin)]);
    }
}
