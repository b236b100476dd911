//! Where the moving walls and zones are during a few ticks.
//!
//! The [`ShapeIndex`] finds a platform anywhere along its path. Among many long paths, every body
//! would then have to look at most of the platforms.

use bevy::prelude::*;

use super::box_grid::BoxGrid;
use super::index::ShapeIndex;
use super::travel::Travel;
use super::zone::Zone;
use crate::sim::tick::Clock;

/// With no more moving shapes than this, looking at them all is quicker than making the grids.
pub const FEW_MOVERS: usize = 32;
/// Each set of grids serves this many ticks. The periods are counted from tick 0, so that a rewound
/// run gets the same grids.
const PERIOD: u32 = 16;

/// Each grid gives the numbers that the items have in the [`ShapeIndex`].
pub struct MoverGrids {
    /// The clock at the start of the period.
    start: Clock,
    pub platforms: BoxGrid,
    pub zones: BoxGrid,
    pub media: BoxGrid,
}

impl std::fmt::Debug for MoverGrids {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "MoverGrids({})", self.start.tick)
    }
}

fn start_of_period(clock: Clock) -> Clock {
    let tick = clock.tick / PERIOD * PERIOD;
    Clock { tick, ..clock }
}

impl MoverGrids {
    pub fn new(index: &ShapeIndex, clock: Clock) -> Self {
        let start = start_of_period(clock);
        let half_period = PERIOD as f32 / 2.0 * clock.dt;
        let middle = start.seconds() + f64::from(half_period);
        let covered = |travel: &Travel, bounds: Rect| {
            let offset = travel.motion(middle).offset.as_vec2();
            let moved = Rect::from_corners(bounds.min + offset, bounds.max + offset);
            let spread = moved.inflate(travel.speed * (half_period + clock.dt));
            spread.intersect(travel.reach(bounds)).inflate(1.0)
        };
        let of_zone = |zone: &Zone| covered(&zone.travel, zone.outline.bounds);
        let grid = |areas: &mut dyn Iterator<Item = Rect>| {
            BoxGrid::new(&areas.zip(0..).collect::<Vec<_>>())
        };
        let platforms = index.platforms.iter();
        Self {
            start,
            platforms: grid(&mut platforms.map(|wall| covered(&wall.travel, wall.outline.bounds))),
            zones: grid(&mut index.zones.iter().map(of_zone)),
            media: grid(&mut index.media.iter().map(of_zone)),
        }
    }

    pub fn are_for(&self, clock: Clock) -> bool {
        self.start == start_of_period(clock)
    }
}
