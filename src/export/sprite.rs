//! A kind's sprite sheet as a `SpriteFrames` resource, with a picture of evenly spaced frames.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::I64Vec2;
use bevy::prelude::*;

use super::godot_text::{float, section};
use crate::import::level::flip_y;
use crate::import::sheet::runner_picture;
use crate::sim::animation::sprite::set::{FACINGS, Pose};
use crate::sim::animation::{PlayMode, SpriteAnim};
use crate::sim::limits::MAX_IMAGE_SIDE;
use crate::sim::params::sheet::{Clip, RgbaImage};

/// What the script calls each pose's animation.
const POSES: [(Pose, &str); 11] = [
    (Pose::Standing, "stand"),
    (Pose::Moving, "move"),
    (Pose::InAir, "air"),
    (Pose::Falling, "fall"),
    (Pose::WallSliding, "slide"),
    (Pose::Dashing, "dash"),
    (Pose::Climbing, "climb"),
    (Pose::Running, "sprint"),
    (Pose::Crouching, "crouch"),
    (Pose::Hanging, "hang"),
    (Pose::Swimming, "swim"),
];
/// Ticks a frame, when neither the kind nor the sheet says.
const DEFAULT_HOLD: f32 = 4.0;

pub struct Sprite {
    pub png: Vec<u8>,
    /// The sections of its frames, which end with the resource `frames`.
    pub resources: String,
    /// From the body's feet, or its centre if it does not fall, to the middle of a frame.
    pub offset: Vec2,
    /// What it switches on in the script.
    pub switches: BTreeSet<String>,
}

pub struct SpriteSource<'a> {
    pub anim: &'a SpriteAnim,
    pub tint: [u8; 3],
    pub falls: bool,
    pub speed: f32,
    pub tick_rate: f32,
}

impl SpriteSource<'_> {
    /// `None` if the sheet's picture is missing, or its frames would not fit in one.
    pub fn export(&self) -> Option<Sprite> {
        let set = &self.anim.animations;
        let mut switches = BTreeSet::from(["sprite".to_owned()]);
        let mut clips: Vec<(String, Pose, Clip)> = Vec::new();
        for (pose, name) in POSES.into_iter().filter(|(pose, _)| set.has(*pose)) {
            switches.insert(format!("pose_{name}"));
            clips.push((name.to_owned(), pose, set.clip(pose, 0).0));
            for (facing, word) in FACINGS.iter().enumerate() {
                if let (clip, true) = set.clip(pose, facing) {
                    switches.insert("facings".to_owned());
                    clips.push((format!("{name}_{word}"), pose, clip));
                }
            }
        }
        switches.extend(self.anim.stride.map(|_| "stride".to_owned()));
        let used: BTreeSet<u32> = clips
            .iter()
            .flat_map(|(.., clip)| self.frames_of(*clip))
            .collect();
        let (picture, cell, places) = self.packed(&used)?;
        let mut resources = String::new();
        for (frame, corner) in &places {
            let region = format!(
                "Rect2({}, {}, {}, {})",
                corner.x,
                corner.y,
                cell.width(),
                cell.height()
            );
            let heading = format!("sub_resource type=\"AtlasTexture\" id=\"frame_{frame}\"");
            resources += &section(
                &heading,
                &[
                    ("atlas", "ExtResource(\"picture\")".to_owned()),
                    ("region", region),
                ],
            );
        }
        let animations: Vec<String> = clips
            .iter()
            .map(|(name, pose, clip)| self.animation(name, *pose, *clip))
            .collect();
        let heading = "sub_resource type=\"SpriteFrames\" id=\"frames\"";
        resources += &section(
            heading,
            &[("animations", format!("[{}]", animations.join(", ")))],
        );
        Some(Sprite {
            png: png_of(&picture)?,
            resources,
            offset: cell.as_rect().center(),
            switches,
        })
    }

    /// The frames of one pass, in the order that they play.
    fn frames_of(&self, clip: Clip) -> Vec<u32> {
        let sheet = &self.anim.animations.sheet;
        let mut frames: Vec<u32> = (clip.from..=clip.to)
            .map(|place| sheet.frame_at(place))
            .collect();
        if clip.reversed {
            frames.reverse();
        }
        if self
            .anim
            .mode
            .map_or(clip.ping_pong, |mode| mode == PlayMode::PingPong)
            && frames.len() > 2
        {
            let back: Vec<u32> = frames[1..frames.len() - 1].iter().rev().copied().collect();
            frames.extend(back);
        }
        frames
    }

    fn animation(&self, name: &str, pose: Pose, clip: Clip) -> String {
        let anim = self.anim;
        let stride = anim
            .stride
            .filter(|_| matches!(pose, Pose::Moving | Pose::Running | Pose::Climbing));
        let frames_a_second = stride.map_or(
            self.tick_rate / anim.hold.unwrap_or(DEFAULT_HOLD),
            |stride| self.speed.max(1.0) / stride,
        );
        let entry = |frame: u32| {
            let seconds = anim
                .animations
                .frame(frame)
                .seconds
                .filter(|_| stride.is_none() && anim.hold.is_none());
            let duration = float(seconds.map_or(1.0, |seconds| seconds * frames_a_second));
            format!(
                "{{\n\"duration\": {duration},\n\"texture\": SubResource(\"frame_{frame}\")\n}}"
            )
        };
        let frames: Vec<String> = self.frames_of(clip).into_iter().map(entry).collect();
        let loops = anim
            .mode
            .map_or(clip.repeat == 0, |mode| mode != PlayMode::Once);
        format!(
            "{{\n\"frames\": [{}],\n\"loop\": {loops},\n\"name\": &\"{name}\",\n\"speed\": {}\n}}",
            frames.join(", "),
            float(frames_a_second)
        )
    }

    /// Where a frame's pixels are drawn, from the sprite's anchor.
    fn area_of(&self, index: u32) -> IRect {
        let set = &self.anim.animations;
        let frame = set.frame(index);
        let size = if frame.rotated {
            frame.source.size().yx()
        } else {
            frame.source.size()
        };
        let untrue = set.offsets().get(index as usize).copied().unwrap_or(0.0);
        let middle =
            frame.shift + Vec2::new(-untrue, if self.falls { frame.height / 2.0 } else { 0.0 });
        let corner = (flip_y(middle) - size / 2.0)
            .clamp(Vec2::splat(-1e5), Vec2::splat(1e5))
            .floor();
        Rect::from_corners(corner, corner + size.min(Vec2::splat(1e5))).as_irect()
    }

    /// Godot has no turned frames and no pivots, so each gets a cell of one size. This returns the
    /// picture, a cell's area from the anchor, and each cell's corner in the picture.
    fn packed(&self, used: &BTreeSet<u32>) -> Option<(RgbaImage, IRect, BTreeMap<u32, IVec2>)> {
        let set = &self.anim.animations;
        let source = set
            .sheet
            .image
            .clone()
            .or_else(|| set.sheet.is_runner().then(runner_picture))?;
        let mut cell = used
            .iter()
            .map(|frame| self.area_of(*frame))
            .reduce(|a, b| a.union(b))?;
        // It is mirrored about its middle.
        cell.max.x = cell.max.x.max(-cell.min.x);
        cell.min.x = -cell.max.x;
        let columns = used.len().isqrt() + 1;
        let step = (cell.size() + 1).as_i64vec2();
        let size = step * I64Vec2::new(columns as i64, used.len().div_ceil(columns) as i64);
        let size = Some(size.as_uvec2()).filter(|_| size.max_element() <= MAX_IMAGE_SIDE.into())?;
        let mut picture = RgbaImage {
            size,
            rgba: vec![0; 4 * size.element_product() as usize],
        };
        let mut places = BTreeMap::new();
        for (place, &index) in used.iter().enumerate() {
            let corner =
                IVec2::new((place % columns) as i32, (place / columns) as i32) * step.as_ivec2();
            self.copy(index, &source, &mut picture, corner - cell.min);
            places.insert(index, corner);
        }
        Some((picture, cell, places))
    }

    fn copy(&self, index: u32, from: &RgbaImage, to: &mut RgbaImage, anchor: IVec2) {
        let set = &self.anim.animations;
        let (frame, area) = (set.frame(index), self.area_of(index));
        for inner in
            (0..area.height()).flat_map(|y| (0..area.width()).map(move |x| IVec2::new(x, y)))
        {
            let turned = if frame.rotated {
                IVec2::new(area.height() - 1 - inner.y, inner.x)
            } else {
                inner
            };
            let source = (frame.source.min.as_ivec2().saturating_add(turned)).as_uvec2();
            if source.cmpge(from.size).any() {
                continue;
            }
            let mut pixel =
                from.rgba.as_chunks::<4>().0[(source.y * from.size.x + source.x) as usize];
            // The built-in runner's greys take the kind's colour.
            if set.sheet.is_runner() && pixel[0] == pixel[2] {
                for (part, tint) in pixel.iter_mut().zip(self.tint) {
                    *part = (u16::from(*part) * u16::from(tint) / 255) as u8;
                }
            }
            let target = (anchor + area.min + inner).as_uvec2();
            to.rgba.as_chunks_mut::<4>().0[(target.y * to.size.x + target.x) as usize] = pixel;
        }
    }
}

fn png_of(picture: &RgbaImage) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size.x, picture.size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .ok()?
        .write_image_data(&picture.rgba)
        .ok()?;
    Some(bytes)
}
