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
    Running,
    Crouching,
    Hanging,
    Swimming,
}

/// For each [`Pose`]: its key, and the usual names of its tag, which fill it unless a tag is given.
pub const SLOTS: [(&str, &[&str]); 11] = [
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
    ("sprite.sprint", &["sprint", "sprinting"]),
    ("sprite.crouch", &["crouch", "crouching", "duck", "crawl"]),
    ("sprite.hang", &["hang", "hanging", "ledge-grab", "ledge"]),
    ("sprite.swim", &["swim", "swimming"]),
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
        let mut set = Self {
            sheet: Sheet::runner(),
            grid: Vec2::ONE,
            tags: default(),
            offsets: None,
            clips: default(),
        };
        set.resolve();
        set
    }
}

impl AnimationSet {
    pub fn has(&self, pose: Pose) -> bool {
        self.clips[RIGHT][pose as usize].is_some()
    }

    /// The clip for a pose that the set [`has`](Self::has), and whether that was drawn for this
    /// facing. A set always has the first three poses.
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
            let size = self.sheet.frames[0].source.size();
            SpriteFrame::in_grid(size, self.grid.as_uvec2(), index)
        } else {
            self.sheet.frames[index as usize]
        }
    }

    pub fn offsets(&self) -> &[f32] {
        match &self.offsets {
            Some(offsets) => offsets,
            None if self.sheet.is_runner() => &RUNNER_OFFSETS,
            None => &[],
        }
    }

    /// The clip of the sheet's first tag whose name `matches`.
    fn find_tag(&self, matches: impl Fn(&str) -> bool) -> Option<Clip> {
        let tag = self.sheet.tags.iter().find(|(name, _)| matches(name))?;
        Some(tag.1)
    }

    /// A tag of the sheet, or frames by number, such as `4` or `0-5`.
    fn find(&self, name: &str) -> Option<Clip> {
        let exact = self.find_tag(|tag| tag == name);
        if let Some(clip) = exact.or_else(|| self.find_tag(|tag| tag.eq_ignore_ascii_case(name))) {
            return Some(clip);
        }
        let (from, to) = name.split_once('-').unwrap_or((name, name));
        let from: u32 = from.trim().parse().ok()?;
        let to: u32 = to.trim().parse().ok()?;
        let mut clip = Clip::new(from.min(to), from.max(to));
        clip.reversed = from > to;
        (clip.to < self.count()).then_some(clip)
    }

    /// Drops what made sense only for the sheet that was here before.
    pub fn forget_other_sheet(&mut self) {
        if !self.sheet.is_plain {
            self.grid = Vec2::ONE;
        }
        let mut tags = self.tags.clone();
        for tag in tags.iter_mut().flat_map(Arc::make_mut) {
            if self.find(tag).is_none() {
                tag.clear();
            }
        }
        self.tags = tags;
    }

    /// The clip that the kind names for the pose in `slot`, and whether it is for this very facing.
    fn named_clip(&self, slot: usize, facing: usize) -> Option<(Clip, bool)> {
        let tags = &self.tags[slot];
        if let Some(clip) = self.find(&tags[facing]) {
            // The same tag for every facing is one clip, to be mirrored.
            return Some((clip, tags.iter().any(|tag| *tag != tags[0])));
        }
        let other_facing = tags.iter().find_map(|tag| self.find(tag))?;
        Some((other_facing, false))
    }

    /// The clip whose tag has one of the usual names for the pose in `slot`.
    fn usual_clip(&self, slot: usize) -> Option<(Clip, bool)> {
        // The built-in runner falls in its stride unless the kind says otherwise.
        if self.sheet.is_runner() && slot == Pose::Falling as usize {
            return None;
        }
        let mut names = SLOTS[slot].1.iter();
        let clip = names.find_map(|name| self.find_tag(|tag| is_same_word(tag, name)))?;
        Some((clip, false))
    }

    /// Works out the clips, once for each edit and not once for each body in each tick.
    pub fn resolve(&mut self) {
        let built_in = |tag: &str| self.find(tag).filter(|_| self.sheet.is_runner());
        let run = built_in("run").unwrap_or(Clip::new(0, self.count() - 1));
        self.clips = std::array::from_fn(|facing| {
            let moving = self.named_clip(Pose::Moving as usize, facing);
            let moving = moving.unwrap_or((run, false));
            let standing = match built_in("stand") {
                Some(clip) => (clip, false),
                None => (Clip::new(moving.0.from, moving.0.from), moving.1),
            };
            let fallbacks = [moving, standing, moving];
            std::array::from_fn(|slot| {
                self.named_clip(slot, facing)
                    .or(self.usual_clip(slot))
                    .or(fallbacks.get(slot).copied())
            })
        });
    }

    pub fn validate(&self) -> Result<(), InvalidParam> {
        if self.grid != Vec2::ONE && !self.sheet.is_plain {
            let message = "only a plain picture is cut by `grid`; remove it";
            return Err(InvalidParam::new("sprite.grid", message));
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
            let is_unknown = |tag: &&String| !tag.is_empty() && self.find(tag).is_none();
            if let Some(tag) = tags.iter().find(is_unknown) {
                let all = format!("0-{}", self.count() - 1);
                let known = self.sheet.tags.iter().map(|(name, _)| name.as_str());
                let known = known.chain([all.as_str()]);
                return Err(InvalidParam::new(key, UnknownName::new("tag", tag, known)));
            }
        }
        Ok(())
    }
}
