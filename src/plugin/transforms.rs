//! `Transform`s for a game's bodies.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use crate::sim::motion::{Position, StepStart};
use crate::sim::tick::TickSet;
use crate::sim::tick::parallel::{Work, for_each_body};

/// Gives every body a `Transform`, and each frame sets its x and y between the body's last two
/// ticks, so that motion is smooth at any frame rate.
///
/// The z, rotation and scale stay yours, and the `Transform` is ready before `Update`. To move a
/// body, write its [`Position`]: it is shown there at once, with no streak.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TransformInterpolationPlugin {}

impl Plugin for TransformInterpolationPlugin {
    fn build(&self, app: &mut App) {
        if app.is_plugin_added::<Self>() {
            return;
        }
        let each_frame = (add_transforms, interpolate)
            .chain()
            .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
        app.add_systems(RunFixedMainLoop, each_frame).add_systems(
            FixedUpdate,
            note_step_ends
                .after(TickSet::Collide)
                .before(TickSet::Animate),
        );
    }

    /// `DrawPlugin` adds it too, and a game may add the two in either order.
    fn is_unique(&self) -> bool {
        false
    }
}

/// Where the last step left a body. If it is anywhere else, the game has put it there.
#[derive(Component, Default)]
struct StepEnd(Option<Vec2>);

fn add_transforms(
    mut commands: Commands,
    bodies: Query<Entity, (With<Position>, Without<StepEnd>)>,
) {
    for body in &bodies {
        commands
            .entity(body)
            .try_insert_if_new((StepEnd::default(), Transform::default()));
    }
}

fn note_step_ends(mut bodies: Query<(&Position, &mut StepEnd)>) {
    for_each_body(Work::Light, &mut bodies, |(position, mut end)| {
        end.0 = Some(position.0)
    });
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Interpolated {
    transform: &'static mut Transform,
    position: &'static Position,
    start: &'static StepStart,
    end: &'static StepEnd,
}

fn interpolate(mut bodies: Query<Interpolated>, time: Res<Time<Fixed>>) {
    let blend = time.overstep_fraction().min(1.0);
    for_each_body(Work::Light, &mut bodies, |mut body| {
        let has_stepped_here = body.end.0 == Some(body.position.0);
        let at = if has_stepped_here {
            body.start.interpolate(body.position, blend)
        } else {
            body.position.0
        };
        if body.transform.translation.truncate() != at {
            body.transform.translation = at.extend(body.transform.translation.z);
        }
    });
}
