//! Feeling for a floor near a point, as a hand does for a ledge and a foot for the ground ahead.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::Hull;
use super::probe::Probe;
use crate::sim::body::Shape;
use crate::sim::body::contacts::MIN_GROUND;
use crate::sim::terrain::arena::Arena;

/// Half the side of the box that feels, in pixels.
const TIP: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Floor {
    /// How far above the point it is, as the arena's tick starts.
    pub height: f32,
    /// How far it moves in that tick.
    pub shift: Vec2,
}

/// The highest floor that is straight above or below `point`, at one of these `heights` from it.
pub fn near(arena: &Arena, point: Vec2, up: Vec2, heights: RangeInclusive<f32>) -> Option<Floor> {
    let (centre, up) = (point.as_dvec2(), up.as_dvec2());
    let tip = Shape::upright_box(Vec2::splat(2.0 * TIP));
    let probe = Probe::new(arena, Hull::new(&tip, centre));
    let [low, high] = [heights.start(), heights.end()].map(|end| centre + up * f64::from(*end));
    let mut highest: Option<(f32, Option<u32>)> = None;
    probe.near(low.min(high), low.max(high), 0.0, |surface| {
        let slope = surface.normal_at(centre).dot(up);
        let rise = -surface.distance(centre) / slope;
        let height = rise as f32 - TIP;
        if slope >= f64::from(MIN_GROUND)
            && heights.contains(&height)
            && surface.gap(centre + up * rise, &probe.hull).is_some()
            && highest.is_none_or(|(highest, _)| height > highest)
        {
            highest = Some((height, surface.wall.platform));
        }
    });
    let (height, platform) = highest?;
    let shift = platform.map_or(Vec2::ZERO, |number| {
        let travel = &arena.shapes.index().platforms.get(number as usize).travel;
        let offset = |ahead: f32| travel.motion(probe.seconds + f64::from(ahead)).offset;
        (offset(arena.clock.dt) - offset(0.0)).as_vec2()
    });
    Some(Floor { height, shift })
}
