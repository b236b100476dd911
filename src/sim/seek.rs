//! Heading straight for something.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::{Acceleration, BodyId, Position, Velocity};
use super::gravity::Gravity;
use super::kind::Kinds;
use super::parallel::each_body_sharing_from;
use super::param::{Form, Param, Scale, Tunable, field};
use super::stage::Stage;
use super::steering::{Reins, down, sideways};
use super::target::{Lookout, Target};
use super::tick::Clock;

#[derive(Component, Clone, Debug, PartialEq)]
#[require(Position)]
pub struct Seek {
    pub target: Target,
    pub speed: f32,
    pub accel: Option<f32>,
}

impl Default for Seek {
    fn default() -> Self {
        Self { target: Target::Pointer, speed: 120.0, accel: None }
    }
}

impl Tunable for Seek {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "seek.target",
            field!(target),
            Form::Target,
            "The pointer, the nearest body of a kind, or a point.",
        ),
        Param::new("seek.speed", field!(speed), Form::Number(Scale::SPEED), "Top speed."),
        Param::new(
            "seek.accel",
            field!(accel),
            Form::Number(Scale::new("px/s²", 0.0, 2000.0)),
            "How fast it changes velocity. It brakes in time to stop on the target.",
        )
        .optional("instant"),
    ];
}

impl Behaviour for Seek {
    const NAME: &str = "seek";
    const HELP: &str = "Heads for a target, and stops on it.";
}

/// Pixels from the target that count as being on it.
const ARRIVED: f32 = 0.002;

type Seeker = (
    &'static Seek,
    &'static Position,
    &'static BodyId,
    &'static mut Velocity,
    &'static mut Acceleration,
    Option<&'static Gravity>,
);

pub fn seek(mut seekers: Query<Seeker>, mut lookout: Lookout, stage: Res<Stage>, clock: Res<Clock>) {
    lookout.survey(seekers.iter().map(|(seek, ..)| &seek.target));
    let dt = clock.dt;
    each_body_sharing_from(
        4_000,
        &mut seekers,
        |(seek, position, id, mut velocity, mut acceleration, gravity)| {
            let down = down(gravity);
            let way = sideways(lookout.way_to(&seek.target, position.0, *id).unwrap_or_default(), down);
            let share = if may_come_to_meet(&seek.target, &stage.kinds) { 0.5 } else { 1.0 };
            let (distance, direction) = (share * way.length(), way.normalize_or_zero());
            let mut reins = Reins { velocity: &mut velocity.0, acceleration: &mut acceleration.0, dt };

            let exact_step = if distance < ARRIVED { 0.0 } else { distance / dt };
            match seek.accel {
                // More than one tick's braking remains.
                Some(accel) if reins.velocity.length().max(exact_step) > accel * dt => {
                    // The speed at the end of this step from which braking just stops on the target.
                    let (brake, closing) = (0.9 * accel, reins.velocity.dot(direction));
                    let room = (distance - closing * dt / 2.0).max(0.0);
                    let safe = ((brake * dt / 2.0).powi(2) + 2.0 * brake * room).sqrt() - brake * dt / 2.0;
                    reins.reach(direction * safe.min(seek.speed), down, seek.accel);
                }
                _ => reins.reach(direction * exact_step.min(seek.speed), down, None),
            }
        },
    );
}

/// Two that seek each other must each go half the way, or they would swap places for ever.
fn may_come_to_meet(target: &Target, kinds: &Kinds) -> bool {
    let Target::Kind(name) = target else { return false };
    let theirs = kinds.id_of(name).and_then(|id| kinds.get(id)?.get::<Seek>());
    theirs.is_some_and(|seek| matches!(seek.target, Target::Kind(_)))
}
