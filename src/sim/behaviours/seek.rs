//! Heading straight for something, and stopping on it: Reynolds's "seek" and "arrival" (Steering
//! Behaviors for Autonomous Characters, 1999).

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::gravity::Gravity;
use super::steering::{Steering, down, sideways};
use super::target::{Target, TargetFinder};
use crate::sim::body::{Acceleration, BodyId, Kinds, Motor, Position, Velocity};
use crate::sim::parallel::{Work, for_each_body};
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Seek>().add_tick_system(TickSet::Steer, "seek", "Heads for a target.", seek);
}

/// Heads for a target, and stops on it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, Motor)]
#[non_exhaustive]
pub struct Seek {
    /// Where to go.
    pub target: Target,
    /// Top speed, in px/s.
    pub speed: f32,
    /// In px/s². `None` changes velocity at once.
    pub accel: Option<f32>,
}

impl Seek {
    /// A seeker that changes velocity at once.
    pub fn new(target: Target, speed: f32) -> Self {
        Self { target, speed, accel: None }
    }
}

impl Default for Seek {
    fn default() -> Self {
        Self { target: Target::Pointer, speed: 120.0, accel: None }
    }
}

impl Behaviour for Seek {
    const NAME: &str = "seek";
    const HELP: &str = "Heads for a target, and stops on it.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "seek.target",
            field!(target),
            ParamType::Target,
            "The pointer, the nearest body of a kind, or a point.",
        ),
        Param::new("seek.speed", field!(speed), ParamType::Number(Scale::SPEED), "Top speed."),
        Param::new(
            "seek.accel",
            field!(accel),
            ParamType::Number(Scale::new("px/s²", 0.0, 2000.0)),
            "How fast it changes velocity. It brakes in time to stop on the target.",
        )
        .optional("instant"),
    ];
}

/// Pixels from the target that count as being on it.
const ARRIVED: f32 = 0.002;

#[derive(QueryData)]
#[query_data(mutable)]
struct Seeker {
    seek: &'static Seek,
    id: &'static BodyId,
    position: &'static Position,
    velocity: &'static mut Velocity,
    acceleration: &'static mut Acceleration,
    motor: &'static mut Motor,
    gravity: Option<&'static Gravity>,
}

fn seek(mut seekers: Query<Seeker>, mut targets: TargetFinder, kinds: Res<Kinds>, clock: Res<Clock>) {
    targets.prepare(seekers.iter().map(|body| &body.seek.target));
    let dt = clock.dt;
    for_each_body(Work::Heavy, &mut seekers, |mut body| {
        let (seek, down) = (body.seek, down(body.gravity));
        let way = sideways(targets.way_to(&seek.target, body.position.0, *body.id).unwrap_or_default(), down);
        let share = if may_come_to_meet(&seek.target, &kinds) { 0.5 } else { 1.0 };
        let (distance, direction) = (share * way.length(), way.normalize_or_zero());

        let exact_step = if distance < ARRIVED { 0.0 } else { distance / dt };
        // Within one tick's braking of the target, it steps onto it.
        let accel = seek.accel.filter(|accel| body.velocity.0.length().max(exact_step) > accel * dt);
        let speed = match accel {
            Some(accel) => arrival_speed(distance, body.velocity.0.dot(direction), accel, dt),
            None => exact_step,
        };
        let mut steering = Steering {
            velocity: &mut body.velocity.0,
            acceleration: &mut body.acceleration.0,
            motor: &mut body.motor,
            dt,
        };
        steering.reach(direction * speed.min(seek.speed), down, accel);
    });
}

/// The speed at the end of this step from which braking just stops on the target.
fn arrival_speed(distance: f32, closing_speed: f32, accel: f32, dt: f32) -> f32 {
    let brake = 0.9 * accel;
    let left = (distance - closing_speed * dt / 2.0).max(0.0);
    ((brake * dt / 2.0).powi(2) + 2.0 * brake * left).sqrt() - brake * dt / 2.0
}

/// Two that seek each other must each go half the way, or they would swap places for ever.
fn may_come_to_meet(target: &Target, kinds: &Kinds) -> bool {
    let Target::Kind(name) = target else { return false };
    let theirs = kinds.id_of(name).and_then(|id| kinds.get(id).ok()?.get::<Seek>());
    theirs.is_some_and(|seek| matches!(seek.target, Target::Kind(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::terrain::Edges;
    use crate::sim::testing::{Rig, assert_near};

    #[test]
    fn it_goes_at_its_speed_and_stops_on_the_target() {
        let mut rig = Rig::whole(Edges::Open);
        let body = rig.spawn(Seek::new(Target::Point(Vec2::new(90.0, 120.0)), 100.0));
        rig.step(60);
        assert_near(rig.get::<Position>(body).0, 60.0, 80.0, 0.01);
        rig.step(60);
        assert_near(rig.get::<Position>(body).0, 90.0, 120.0, 0.01);
        assert_eq!(rig.get::<Velocity>(body), Velocity(Vec2::ZERO));
    }

    #[test]
    fn one_that_falls_steers_only_across_its_fall() {
        let mut rig = Rig::whole(Edges::Open);
        let body =
            rig.spawn((Seek::new(Target::Point(Vec2::splat(500.0)), 100.0), Gravity(Vec2::NEG_Y * 20.0)));
        rig.step(60);
        assert_near(rig.get::<Position>(body).0, 100.0, -10.0, 0.01);
    }
}
