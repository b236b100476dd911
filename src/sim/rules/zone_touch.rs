//! A body's touch with a zone, which may be moving.

use bevy::prelude::*;

use super::step_path::{StepPath, TimedLeg};
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::overlap::{self, RoundedBox, Segment};
use crate::sim::terrain::{Travel, Zone};
use crate::sim::tick::Clock;

pub fn offset_at(travel: &Travel, share: f32, clock: Clock) -> Vec2 {
    let seconds = clock.seconds() + f64::from(share * clock.dt);
    travel.motion(seconds).offset.as_vec2()
}

/// Fills `legs` with a body's path from `since` on, as seen from the zone.
pub fn trace(path: StepPath, since: f32, zone: &Zone, clock: Clock, legs: &mut Vec<TimedLeg>) {
    legs.clear();
    let travel = &zone.travel;
    if !travel.is_moving() {
        return legs.extend(path.legs_since(since));
    }
    let turn = travel.motion(clock.seconds()).lasts as f32 / clock.dt;
    let relative = |shares: [f32; 2]| TimedLeg {
        shares,
        line: shares.map(|share| path.at(share) - offset_at(travel, share, clock)),
    };
    for TimedLeg {
        shares: [from, to], ..
    } in path.legs_since(since)
    {
        if from < turn && turn < to {
            legs.extend([[from, turn], [turn, to]].map(relative));
        } else {
            legs.push(relative([from, to]));
        }
    }
}

/// The way out of an outline, for a body at `centre` that has just come to it.
pub fn normal(outline: &Outline, shape: RoundedBox, centre: Vec2) -> Vec2 {
    if outline.form == OutlineForm::Rect {
        let both = shape.plus(RoundedBox::sharp(outline.bounds.half_size()));
        return both.normal_at(centre - outline.bounds.center());
    }
    let distance = |edge: &Segment| overlap::distance_to(*edge, centre);
    let nearest = outline
        .edges()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.map_or(Vec2::ZERO, |[from, to]| {
        (to - from).perp().normalize_or_zero()
    })
}
