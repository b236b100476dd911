//! Heading for something, and stopping on it: Reynolds's "seek" and "arrival" (Steering
//! Behaviors for Autonomous Characters, 1999).

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::approach::Steering;
use super::patrol::Patrol;
use super::target::wayfinding::Wayfinding;
use super::target::{Anything, Target, TargetFinder, View};
use super::wander::Wander;
use crate::sim::body::{BodyId, KindId, Kinds, Motor, Shape};
use crate::sim::motion::gravity::sideways;
use crate::sim::motion::{Heading, Position};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field, reset,
};
use crate::sim::terrain::navigation::{Destination, Navigation, NextLeg};
use crate::sim::terrain::{Arena, sight};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Seek>();
    app.register_state::<Pursuit>();
    app.add_tick_system(TickSet::Steer, "seek", "Heads for a target.", seek);
}

/// Heads for a target, and stops on it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, Motor, Pursuit)]
#[component(on_discard = reset::<Pursuit>)]
#[non_exhaustive]
pub struct Seek {
    /// Where to go.
    pub target: Target,
    /// Top speed, in px/s.
    pub speed: f32,
    /// In px/s². `None` changes velocity at once.
    pub accel: Option<f32>,
    /// Whether it finds a way round walls. A body with gravity does not.
    pub around_walls: bool,
    /// It chases only a target that is within this many pixels, and not behind a wall. With `None`
    /// it always knows where its target is.
    pub sight: Option<f32>,
    /// How wide its view is about its heading, in degrees. With `None` it sees all round.
    pub cone: Option<f32>,
    /// Seconds after losing sight at which it stops chasing.
    pub give_up: f32,
}

impl Seek {
    /// A seeker that changes velocity at once.
    pub fn new(target: Target, speed: f32) -> Self {
        Self {
            target,
            speed,
            accel: None,
            around_walls: false,
            sight: None,
            cone: None,
            give_up: 2.0,
        }
    }

    /// How far it sees, if it has to see its target at all.
    pub(crate) fn range(&self) -> Option<f32> {
        self.sight.or(self.cone.map(|_| f32::INFINITY))
    }
}

impl Default for Seek {
    fn default() -> Self {
        Self::new(Target::Pointer, 120.0)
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
        Param::new(
            "seek.speed",
            field!(speed),
            ParamType::Number(Scale::SPEED),
            "Top speed.",
        ),
        Param::new(
            "seek.accel",
            field!(accel),
            ParamType::Number(Scale::new("px/s²", 0.0, 2000.0)),
            "How fast it changes velocity. It brakes in time to stop on the target.",
        )
        .labelled("acceleration")
        .optional("instant"),
        Param::new(
            "seek.around_walls",
            field!(around_walls),
            ParamType::Toggle,
            "It takes a short way round walls that it fits through.",
        ),
        Param::new(
            "seek.sight",
            field!(sight),
            ParamType::Number(Scale::new("px", 0.0, 800.0)),
            "It chases only a target that is this near, and not behind a wall.",
        )
        .optional("always knows"),
        Param::<Self>::new(
            "seek.cone",
            field!(cone),
            ParamType::Number(Scale::new("°", 0.0, 360.0).limit(0.0, 360.0)),
            "How wide its view is, about the way that it faces.",
        )
        .optional("all round")
        .only_if(|seek| seek.range().is_some()),
        Param::<Self>::new(
            "seek.give_up",
            field!(give_up),
            ParamType::Number(Scale::new("s", 0.0, 10.0)),
            "How long after losing sight it stops making for the last place seen.",
        )
        .only_if(|seek| seek.range().is_some()),
    ];

    fn start(body: &mut EntityWorldMut) {
        body.insert(Pursuit::default());
    }
}

/// What a seeker remembers from tick to tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Pursuit {
    /// Where its target was when it last knew. `None` while it is not chasing.
    pub goal: Option<Vec2>,
    /// Ticks since it last saw its target.
    pub unseen_for: u32,
    pub wayfinding: Wayfinding,
}

/// Pixels from the target that count as being on it.
const ARRIVED: f32 = 0.002;

#[derive(QueryData)]
#[query_data(mutable)]
struct Seeker {
    seek: &'static Seek,
    pursuit: &'static mut Pursuit,
    steering: Steering,
    id: &'static BodyId,
    position: &'static Position,
    heading: &'static Heading,
    shape: &'static Shape,
    kind: Option<&'static KindId>,
    patrols: Has<Patrol>,
    wanders: Has<Wander>,
}

fn seek(
    mut seekers: Query<Seeker>,
    mut targets: TargetFinder,
    navigation: Res<Navigation>,
    clock: Res<Clock>,
) {
    targets.prepare(seekers.iter().map(|body| &body.seek.target));
    for_each_body(Work::Heavy, &mut seekers, |mut body| {
        let seek = body.seek;
        let goal = body.offset_to_goal(&targets, clock.dt);

        // A guard goes back to its other business between chases. A plain seeker that also wanders
        // does both at once.
        let is_guard = seek.range().is_some() || seek.around_walls || body.patrols;
        if goal.is_none() && is_guard && (body.patrols || body.wanders) {
            return;
        }
        body.steering.motor.is_claimed = is_guard;

        let mut offset = goal.unwrap_or_default();
        if seek.around_walls && goal.is_some() && body.steering.down() == Vec2::ZERO {
            let here = body.position.0;
            match body.next_leg(&targets, &navigation, offset, *clock) {
                NextLeg::Via(waypoint) => return body.pass_through(waypoint - here, clock.dt),
                NextLeg::Last(waypoint) => {
                    offset = body
                        .target_in_view(&targets, offset)
                        .unwrap_or(waypoint - here);
                }
                NextLeg::Straight => {}
            }
        }
        let is_mutual = target_also_seeks(&seek.target, &targets.kinds);
        body.arrive(offset, if is_mutual { 0.5 } else { 1.0 }, clock.dt);
    });
}

impl SeekerItem<'_, '_> {
    fn can_see(&self, arena: &Arena, offset: Vec2) -> bool {
        sight::can_see(arena, [self.position.0, self.position.0 + offset])
    }

    fn nearest_seen(&self, targets: &TargetFinder, radius: f32) -> Option<Vec2> {
        let here = self.position.0;
        let mut view = View::new(&targets.arena, here, *self.heading, self.seek.cone);
        targets.offset_to_nearest(&self.seek.target, here, *self.id, radius, &mut view)
    }

    /// The vector to the target, or to where that was last seen. `None` if it is not chasing.
    fn offset_to_goal(&mut self, targets: &TargetFinder, dt: f32) -> Option<Vec2> {
        let seek = self.seek;
        let here = self.position.0;
        let seen = match seek.range() {
            Some(radius) => self.nearest_seen(targets, radius),
            None => targets.offset_to_nearest(
                &seek.target,
                here,
                *self.id,
                f32::INFINITY,
                &mut Anything,
            ),
        };
        if let Some(offset) = seen {
            self.pursuit.goal = Some(here + offset);
            self.pursuit.unseen_for = 0;
            return seen;
        }
        let has_patience = (self.pursuit.unseen_for as f32 + 0.5) * dt < seek.give_up;
        if let Some(goal) = self.pursuit.goal
            && seek.range().is_some()
            && has_patience
        {
            self.pursuit.unseen_for += 1;
            return Some(targets.arena.shortest(goal - here));
        }
        *self.pursuit = Pursuit::default();
        None
    }

    /// The first leg of the way round the walls to a goal that is `offset` from it.
    fn next_leg(
        &mut self,
        targets: &TargetFinder,
        navigation: &Navigation,
        offset: Vec2,
        clock: Clock,
    ) -> NextLeg {
        let here = self.position.0;
        let find_leg = || {
            let destination = match targets.bodies_of(&self.seek.target) {
                // One flow field leads a whole crowd to the nearest body of a kind. It cannot
                // choose those that are in sight, and would lead one of that kind to itself.
                Some((kind, places)) if self.seek.range().is_none() && self.kind != Some(&kind) => {
                    Destination::Nearest(kind, places)
                }
                _ => Destination::Point(here + offset),
            };
            navigation.next_leg(
                &targets.arena,
                self.shape,
                [here, here + offset],
                destination,
            )
        };
        let step = self.seek.speed * clock.dt;
        self.pursuit
            .wayfinding
            .update(here, step, *self.id, clock, find_leg)
    }

    /// At the end of the way round: the vector to its goal, or else to another target nearby, once
    /// that is in view.
    fn target_in_view(&self, targets: &TargetFinder, offset: Vec2) -> Option<Vec2> {
        if self.can_see(&targets.arena, offset) {
            return Some(offset);
        }
        let nearby = self.nearest_seen(targets, 6.0 * targets.arena.cell.max_element());
        nearby.filter(|_| self.seek.range().is_none())
    }

    /// Goes `share` of `offset`, and stops there.
    fn arrive(&mut self, offset: Vec2, share: f32, dt: f32) {
        let down = self.steering.down();
        let velocity = self.steering.velocity.0;
        let offset = sideways(offset, down);
        let distance = share * offset.length();
        let direction = offset.normalize_or_zero();
        let exact_step = if distance < ARRIVED {
            0.0
        } else {
            distance / dt
        };
        // Within one tick's braking of the target, it steps onto it.
        let needs_braking = |accel: &f32| velocity.length().max(exact_step) > accel * dt;
        let accel = self.seek.accel.filter(needs_braking);
        let speed = match accel {
            Some(accel) => arrival_speed(distance, velocity.dot(direction), accel, dt),
            None => exact_step,
        };
        let wish = direction * speed.min(self.seek.speed);
        self.steering.approach(wish, down, accel, dt);
    }

    /// Heads for a waypoint without stopping on it.
    fn pass_through(&mut self, offset: Vec2, dt: f32) {
        let mut speed = self.seek.speed;
        if let Some(accel) = self.seek.accel {
            // Any faster, it could not turn onto the waypoint and would circle round it.
            speed = speed.min((2.0 * accel * offset.length()).sqrt());
        }
        let wish = (offset / dt).clamp_length_max(speed);
        self.steering
            .approach(wish, self.steering.down(), self.seek.accel, dt);
    }
}

/// The speed at the end of this step from which braking just stops on the target.
fn arrival_speed(distance: f32, closing_speed: f32, accel: f32, dt: f32) -> f32 {
    let brake = 0.9 * accel;
    let left = (distance - closing_speed * dt / 2.0).max(0.0);
    ((brake * dt / 2.0).powi(2) + 2.0 * brake * left).sqrt() - brake * dt / 2.0
}

/// Two that seek each other must each go half the way, or they would swap places for ever.
fn target_also_seeks(target: &Target, kinds: &Kinds) -> bool {
    let Target::Kind(name) = target else {
        return false;
    };
    let kind = kinds.id_of(name).and_then(|id| kinds.get(id).ok());
    let theirs = kind.and_then(|kind| kind.get::<Seek>());
    theirs.is_some_and(|seek| matches!(seek.target, Target::Kind(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::motion::{Gravity, Velocity};
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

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
        let body = rig.spawn((
            Seek::new(Target::Point(Vec2::splat(500.0)), 100.0),
            Gravity(Vec2::NEG_Y * 20.0),
        ));
        rig.step(60);
        assert_near(rig.get::<Position>(body).0, 100.0, -10.0, 0.01);
    }
}
