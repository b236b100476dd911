//! Climbing the zones that are ladders.

use bevy::prelude::*;

use super::jump::is_within;
use crate::sim::body::{Activity, Contact, Shape};
use crate::sim::character::control::JumpState;
use crate::sim::character::control::controlled::{Controlled, PRESSED};
use crate::sim::motion::Position;
use crate::sim::steering::knockback;
use crate::sim::terrain::{Arena, normals_near, sight};
use crate::sim::tick::Clock;

/// Pixels. At the top of a ladder the feet stop half this far above it, which clears a floor that
/// is flush with it.
const TOEHOLD: f32 = 0.1;

pub fn climb(
    mut bodies: Query<(Controlled, &mut JumpState, &Position, &Shape)>,
    arena: Res<Arena>,
    clock: Res<Clock>,
) {
    for (mut body, mut state, position, shape) in &mut bodies {
        if !body.control.jumps() {
            continue;
        }
        let up = body.character.up.normalize_or(Vec2::Y);
        let intent = body.intent.clamped();
        let height = shape.half_size().dot(up.abs());
        let ladder_at = |above_feet: f32| {
            let point = position.0 + up * (above_feet - height);
            let index = arena.has_shapes().then(|| arena.shapes.index())?;
            index.ladder_at(point, clock.seconds())
        };
        let is_ladder = |above_feet: f32| ladder_at(above_feet).is_some();
        let can_rise = is_ladder(TOEHOLD) || is_ladder(height);
        let can_sink = is_ladder(-TOEHOLD);
        // With its middle over the ladder's hole, it may climb down with a foot still on the rim.
        let is_going_down_hole = |ground: Contact| {
            let below_feet = position.0 - up * (height + TOEHOLD);
            intent.forward < -PRESSED
                && ground.entity.is_none()
                && sight::can_see(&arena, [position.0, below_feet])
        };
        let is_way_down =
            |ground: Contact| can_sink && (ground.is_one_way || is_going_down_hole(ground));
        let ground = body.contacts.ground();
        let is_on_floor = ground.is_some_and(|ground| !is_way_down(ground));
        let is_at_landing = can_sink
            && !can_rise
            && intent.forward >= 0.0
            && normals_near(&arena, shape, position.0, TOEHOLD.into())
                .iter()
                .any(|normal| normal.dot(up) > 0.9);

        let is_knocked_back = is_within(state.launched_at, knockback::RECOVERY, *clock);
        if !is_knocked_back && body.velocity.0.dot(up) <= 0.0 {
            state.launched_at = None;
        }
        // A jump or a launch off a ladder would otherwise catch hold again at once.
        let is_flying = state.rising || state.launched_at.is_some();
        let grabs =
            !is_flying && (intent.forward > PRESSED && can_rise || intent.forward < -PRESSED);
        let lets_go = is_on_floor && intent.forward <= 0.0 || body.character.is_dashing();
        state.is_climbing =
            (state.is_climbing || grabs) && (can_rise || can_sink) && !lets_go && !is_at_landing;
        if !state.is_climbing {
            continue;
        }

        let stick = Vec2::new(intent.sideways, intent.forward).clamp_length_max(1.0);
        let mut stick = stick * body.control.climb_speed;
        if stick.y > 0.0 {
            let holds_on = |rise: f32| is_ladder(rise - TOEHOLD / 2.0) || is_ladder(rise + height);
            stick.y = longest_rise(stick.y * clock.dt, holds_on) / clock.dt;
        }
        let carried = [height, TOEHOLD, -TOEHOLD].into_iter().find_map(ladder_at);
        let velocity = carried.unwrap_or_default() + body.rightward() * stick.x + up * stick.y;
        body.character.leave_ground();
        body.character.activity = Activity::Climbing;
        // It climbs down through a one-way platform only if the ladder goes on below it.
        body.character.passes_one_way = stick.y < 0.0 && is_ladder(stick.y * clock.dt - TOEHOLD);
        body.drive_at(velocity);

        // It slips into a hole from anywhere that its middle is on the ladder.
        let goes_on = if stick.y > 0.0 { can_rise } else { can_sink };
        if goes_on && stick.y.abs() > stick.x.abs() {
            let half_width = shape.half_size().dot(up.perp().abs());
            body.character.corner_nudge = body.character.corner_nudge.max(half_width);
        }
    }
}

/// As much of `wanted` as leaves it on the ladder, by bisection.
fn longest_rise(wanted: f32, holds_on: impl Fn(f32) -> bool) -> f32 {
    if holds_on(wanted) {
        return wanted;
    }
    let mut rise = 0.0;
    for halvings in 1..12 {
        let higher = rise + wanted / (1 << halvings) as f32;
        if holds_on(higher) {
            rise = higher;
        }
    }
    rise
}
