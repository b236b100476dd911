//! A sprite sheet as the simulation sees it, whichever file it came from.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;

/// Pixels as RGBA bytes, top row first.
#[derive(Clone)]
pub struct RgbaImage {
    pub size: UVec2,
    pub rgba: Vec<u8>,
}

impl PartialEq for RgbaImage {
    fn eq(&self, other: &Self) -> bool {
        // An image is nearly always compared with itself, through a shared pointer.
        std::ptr::eq(self, other) || (self.size, &self.rgba) == (other.size, &other.rgba)
    }
}

impl std::fmt::Debug for RgbaImage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "RgbaImage({})", self.size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteFrame {
    /// Where its pixels are in the image, with y down.
    pub source: Rect,
    /// Stored a quarter turn clockwise.
    pub rotated: bool,
    /// The vector from its pivot, or else from the centre of the untrimmed frame, to the centre of
    /// these pixels, with y up.
    pub shift: Vec2,
    /// The height of the untrimmed frame, to stand it on its bottom. It is 0 for a frame that
    /// stands on its pivot.
    pub height: f32,
    pub seconds: Option<f32>,
}

impl SpriteFrame {
    /// One cell of an image that is cut into `grid` columns and rows.
    pub fn in_grid(size: Vec2, grid: UVec2, index: u32) -> Self {
        let cell = (size / grid.as_vec2()).floor();
        let corner = UVec2::new(index % grid.x, index / grid.x).as_vec2() * cell;
        Self {
            source: Rect::from_corners(corner, corner + cell),
            rotated: false,
            shift: Vec2::ZERO,
            height: cell.y,
            seconds: None,
        }
    }
}

/// A run of frames and the order to play them in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clip {
    pub from: u32,
    /// Inclusive.
    pub to: u32,
    pub reversed: bool,
    pub ping_pong: bool,
    /// How many passes to play before holding the last frame. Zero is for ever.
    pub repeat: u32,
}

impl Clip {
    /// Loops forward from frame `from` to frame `to`.
    pub fn new(from: u32, to: u32) -> Self {
        Self {
            from,
            to,
            ..default()
        }
    }

    pub fn direction(&self) -> &'static str {
        match (self.ping_pong, self.reversed) {
            (false, false) => "forward",
            (false, true) => "reverse",
            (true, false) => "pingpong",
            (true, true) => "pingpong_reverse",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// `runner`, or the path as the scene gives it.
    pub source: String,
    /// What it was read from, for whoever watches for changes.
    pub files: Vec<std::path::PathBuf>,
    /// Absent for the built-in sheet, whose image the view has, and if the file is missing.
    pub image: Option<Arc<RgbaImage>>,
    pub frames: Vec<SpriteFrame>,
    /// A clip is a range, so one whose frames are not in a row goes through this list of them. Its
    /// places are numbered on from the last frame.
    pub listed: Vec<u32>,
    pub tags: Vec<(String, Clip)>,
    /// A plain image, which `grid` may cut up.
    pub is_plain: bool,
}

pub const RUNNER: &str = "runner";
/// How far right of true the helmet is drawn in each of the runner's six strides.
pub const RUNNER_OFFSETS: [f32; 6] = [0.0, 2.0, -3.0, -2.0, -1.0, 4.0];
/// Side by side: six strides, standing, a leap, a fall, a wall slide, a dash and two of climbing.
pub const RUNNER_FRAMES: u32 = 13;
pub const RUNNER_CELL: Vec2 = Vec2::new(26.0, 24.0);

impl Sheet {
    /// The frame that a place in a clip stands for.
    pub fn frame_at(&self, place: u32) -> u32 {
        let in_list = (place as usize).checked_sub(self.frames.len());
        in_list
            .and_then(|index| self.listed.get(index))
            .map_or(place, |frame| *frame)
    }

    pub fn runner() -> Arc<Self> {
        static SHEET: LazyLock<Arc<Sheet>> = LazyLock::new(|| {
            let grid = UVec2::new(RUNNER_FRAMES, 1);
            let tag = |name: &str, from, to| (name.to_owned(), Clip::new(from, to));
            Arc::new(Sheet {
                listed: Vec::new(),
                source: RUNNER.to_owned(),
                files: Vec::new(),
                image: None,
                frames: (0..grid.x)
                    .map(|index| SpriteFrame::in_grid(RUNNER_CELL * grid.as_vec2(), grid, index))
                    .collect(),
                tags: vec![
                    tag("run", 0, 5),
                    tag("stand", 6, 6),
                    tag("leap", 7, 7),
                    tag("fall", 8, 8),
                    tag("slide", 9, 9),
                    tag("dash", 10, 10),
                    tag("climb", 11, 12),
                    tag("hang", 11, 11),
                ],
                is_plain: false,
            })
        });
        SHEET.clone()
    }

    pub fn is_runner(&self) -> bool {
        self.source == RUNNER
    }
}
