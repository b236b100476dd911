//! Which frames a sprite has for each thing that it does. Bodies of a kind share one.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::params::InvalidParam;
use crate::sim::params::sheet::{Clip, RUNNER_OFFSETS, Sheet, SpriteFrame};
use crate::sim::params::suggest::{UnknownName, is_same_word};

/// The order of a set of tags.
pub const FACINGS: [&str; 4] = ["right", "up", "left", "down"];
pub const RIGHT: usize = 0;
pub const LEFT: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pose {
    #[default]
    Moving,
    Standing,
    InAir,
    Falling,
    WallSliding,
    Dashing,
    Climbing,
}

/// For each [`Pose`]: its key, and the usual names of its tag, which fill it unless a tag is given.
pub const SLOTS: [(&str, &[&str]); 7] = [
    ("sprite.tag", &[]),
    ("sprite.stand", &[]),
    ("sprite.air", &[]),
    ("sprite.fall", &["fall", "falling"]),
    (
        "sprite.slide",
        &["wall-slide", "wall-sliding", "wall", "slide", "sliding"],
    ),
    ("sprite.dash", &["dash", "dashing"]),
    ("sprite.climb", &["climb", "climbing", "ladder"]),
];

#[derive(Clone, Debug, PartialEq)]
pub struct AnimationSet {
    pub sheet: Arc<Sheet>,
    pub grid: Vec2,
    /// By pose and facing.
    pub tags: [Arc<[String; 4]>; SLOTS.len()],
    pub offsets: Option<Arc<[f32]>>,
    /// By facing and pose: the clip, and whether it was drawn for that very facing.
    clips: [[Option<(Clip, bool)>; SLOTS.len()]; 4],
}

impl Default for AnimationSet {
    fn default() -> Self {
        let mut art = Self {
            sheet: Sheet::runner(),
            grid: Vec2::ONE,
            tags: default(),
            offsets: None,
            clips: default(),
        };
        art.resolve();
        art
    }
}

impl AnimationSet {
    pub fn has(&self, pose: Pose) -> bool {
        self.clips[RIGHT][pose as usize].is_some()
    }

    /// For a pose that it [`has`](Self::has), as it always has the first three.
    pub fn clip(&self, pose: Pose, facing: usize) -> (Clip, bool) {
        self.clips[facing][pose as usize].unwrap_or_default()
    }

    pub fn count(&self) -> u32 {
        if self.sheet.is_plain {
            self.grid.element_product() as u32
        } else {
            self.sheet.frames.len() as u32
        }
    }

    pub fn frame(&self, index: u32) -> SpriteFrame {
        let index = index.min(self.count() - 1);
        if self.sheet.is_plain {
            SpriteFrame::in_grid(
                self.sheet.frames[0].source.size(),
                self.grid.as_uvec2(),
                index,
            )
        } else {
            self.sheet.frames[index as usize]
        }
    }

    pub fn offsets(&self) -> &[f32] {
        self.offsets
            .as_deref()
            .unwrap_or(if self.sheet.is_runner() {
                &RUNNER_OFFSETS
            } else {
                &[]
            })
    }

    /// A tag of the sheet, or frames by number, such as `4` or `0-5`.
    fn find(&self, name: &str) -> Option<Clip> {
        let tags = || self.sheet.tags.iter();
        let named = tags()
            .find(|tag| tag.0 == name)
            .or_else(|| tags().find(|tag| tag.0.eq_ignore_ascii_case(name)));
        named.map(|tag| tag.1).or_else(|| {
            let (from, to) = name.split_once('-').unwrap_or((name, name));
            let (from, to): (u32, u32) = (from.trim().parse().ok()?, to.trim().parse().ok()?);
            let clip = Clip {
                from: from.min(to),
                to: from.max(to),
                reversed: from > to,
                ..default()
            };
            (clip.to < self.count()).then_some(clip)
        })
    }

    /// Drops what made sense only for the sheet that was here before.
    pub fn forget_other_sheet(&mut self) {
        if !self.sheet.is_plain {
            self.grid = Vec2::ONE;
        }
        let kept = |tags: &[String; 4]| {
            Arc::new(tags.clone().map(|tag| {
                if self.find(&tag).is_some() {
                    tag
                } else {
                    String::new()
                }
            }))
        };
        self.tags = self.tags.each_ref().map(|tags| kept(tags));
    }

    /// Works out the clips, once per edit and not once per body a tick.
    pub fn resolve(&mut self) {
        let built_in = |tag: &str| self.find(tag).filter(|_| self.sheet.is_runner());
        let named = |tags: &[String; 4], facing: usize| {
            // The same tag for every facing is one clip, to be mirrored.
            let is_one_tag = tags.iter().all(|tag| *tag == tags[0]);
            let own = self.find(&tags[facing]).map(|clip| (clip, !is_one_tag));
            own.or_else(|| {
                tags.iter()
                    .find_map(|tag| self.find(tag))
                    .map(|clip| (clip, false))
            })
        };
        let usual = |names: &[&str]| {
            let tag = |name: &&str| {
                self.sheet
                    .tags
                    .iter()
                    .find(|tag| is_same_word(&tag.0, name))
            };
            // The runner leaves the ground in its stride unless it is told otherwise.
            names
                .iter()
                .find_map(tag)
                .filter(|tag| !(self.sheet.is_runner() && tag.0 == "fall"))
                .map(|tag| (tag.1, false))
        };
        let all = Clip {
            to: self.count() - 1,
            ..default()
        };
        self.clips = std::array::from_fn(|facing| {
            let moving = named(&self.tags[Pose::Moving as usize], facing)
                .unwrap_or((built_in("run").unwrap_or(all), false));
            let first = Clip {
                from: moving.0.from,
                to: moving.0.from,
                ..default()
            };
            let standing = built_in("stand").map_or((first, moving.1), |clip| (clip, false));
            let fallbacks = [moving, standing, moving];
            std::array::from_fn(|slot| {
                named(&self.tags[slot], facing)
                    .or(usual(SLOTS[slot].1))
                    .or(fallbacks.get(slot).copied())
            })
        });
    }

    pub fn validate(&self) -> Result<(), InvalidParam> {
        if self.grid != Vec2::ONE && !self.sheet.is_plain {
            return Err(InvalidParam::new(
                "sprite.grid",
                "only a plain picture is cut by `grid`; remove it",
            ));
        }
        let size = self.sheet.frames[0].source.size();
        if self.sheet.is_plain && size % self.grid != Vec2::ZERO {
            let message = format!(
                "{} by {} pixels do not divide into {} columns and {} rows; count the frames again",
                size.x, size.y, self.grid.x, self.grid.y
            );
            return Err(InvalidParam::new("sprite.grid", message));
        }
        for ((key, _), tags) in SLOTS.into_iter().zip(&self.tags) {
            if let Some(tag) = tags
                .iter()
                .find(|tag| !tag.is_empty() && self.find(tag).is_none())
            {
                let all = format!("0-{}", self.count() - 1);
                let known = self
                    .sheet
                    .tags
                    .iter()
                    .map(|tag| tag.0.as_str())
                    .chain([all.as_str()]);
                return Err(InvalidParam::new(key, UnknownName::new("tag", tag, known)));
            }
        }
        Ok(())
    }
}
