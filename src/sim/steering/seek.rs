//! Heading for something, and stopping on it: Reynolds's "seek" and "arrival" (Steering
//! Behaviors for Autonomous Characters, 1999).

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::approach::Steering;
use super::patrol::Patrol;
use super::target::wayfinding::Wayfinding;
use super::target::{Target, TargetFinder};
use super::wander::Wander;
use crate::sim::body::{BodyId, KindId, Kinds, Motor, Shape};
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Acceleration, Position, Velocity};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field, reset,
};
use crate::sim::terrain::navigation::{Destination, Navigation, NextLeg};
use crate::sim::terrain::{Arena, sight};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Seek>()
        .register_state::<Pursuit>()
        .add_tick_system(TickSet::Steer, "seek", "Heads for a target.", seek);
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
    /// It chases only a target that is within this many pixels, and not behind a wall. `None` always knows.
    pub sight: Option<f32>,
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
            give_up: 2.0,
        }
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
            "seek.give_up",
            field!(give_up),
            ParamType::Number(Scale::new("s", 0.0, 10.0)),
            "How long after losing sight it stops making for the last place seen.",
        )
        .only_if(|seek| seek.sight.is_some()),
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
    /// Ticks since it saw that.
    pub unseen_for: u32,
    pub wayfinding: Wayfinding,
}

/// One seeker, and all that it can look at.
pub struct Pursuer<'a, 'w, 's> {
    pub seek: &'a Seek,
    pub id: BodyId,
    pub kind: Option<KindId>,
    pub position: Vec2,
    pub shape: &'a Shape,
    pub targets: &'a TargetFinder<'w, 's>,
    pub navigation: &'a Navigation,
    pub arena: &'a Arena,
    pub clock: Clock,
}

impl Pursuer<'_, '_, '_> {
    fn nearest_seen(&self, radius: f32) -> Option<Vec2> {
        let is_seen = |way: Vec2| sight::can_see(self.arena, [self.position, self.position + way]);
        self.targets
            .way_to_nearest(&self.seek.target, self.position, self.id, radius, is_seen)
    }

    /// The vector to the target, or to where that was last seen. `None` if it is not chasing.
    #[inline]
    pub fn way_to_goal(&self, pursuit: &mut Pursuit) -> Option<Vec2> {
        let seen = match self.seek.sight {
            Some(radius) => self.nearest_seen(radius),
            None => self
                .targets
                .way_to(&self.seek.target, self.position, self.id),
        };
        if let Some(way) = seen {
            (pursuit.goal, pursuit.unseen_for) = (Some(self.position + way), 0);
            return seen;
        }
        let has_patience = (pursuit.unseen_for as f32 + 0.5) * self.clock.dt < self.seek.give_up;
        if self.seek.sight.is_none() || !has_patience || pursuit.goal.is_none() {
            *pursuit = Pursuit::default();
        }
        pursuit.unseen_for += u32::from(pursuit.goal.is_some());
        pursuit
            .goal
            .map(|goal| self.arena.shortest(goal - self.position))
    }

    /// The first leg of the way to a goal that is `direct` from it.
    #[inline]
    pub fn next_leg(&self, pursuit: &mut Pursuit, direct: Vec2) -> NextLeg {
        let line = [self.position, self.position + direct];
        pursuit.wayfinding.update(
            self.position,
            self.seek.speed * self.clock.dt,
            self.id,
            self.clock,
            || {
                // One field leads a crowd to any of a kind, but not to those in sight alone, or to each other.
                let crowd = self
                    .targets
                    .bodies_of(&self.seek.target)
                    .filter(|(kind, _)| self.seek.sight.is_none() && Some(*kind) != self.kind);
                let to = crowd.map_or(Destination::Point(line[1]), |(kind, places)| {
                    Destination::Nearest(kind, places)
                });
                self.navigation.next_leg(self.arena, self.shape, line, to)
            },
        )
    }

    /// The vector to the target that the way round has ended beside, once that is in view.
    pub fn way_to_neighbour(&self, direct: Vec2) -> Option<Vec2> {
        let is_in_view = sight::can_see(self.arena, [self.position, self.position + direct]);
        is_in_view.then_some(direct).or_else(|| {
            self.nearest_seen(6.0 * self.arena.cell.max_element())
                .filter(|_| self.seek.sight.is_none())
        })
    }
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
    pursuit: &'static mut Pursuit,
    shape: &'static Shape,
    kind: Option<&'static KindId>,
    gravity: Option<&'static Gravity>,
    patrols: Has<Patrol>,
    wanders: Has<Wander>,
}

fn seek(
    mut seekers: Query<Seeker>,
    mut targets: TargetFinder,
    (kinds, arena, navigation): (Res<Kinds>, Res<Arena>, Res<Navigation>),
    clock: Res<Clock>,
) {
    targets.prepare(seekers.iter().map(|body| &body.seek.target));
    let (targets, navigation, arena, clock) = (&targets, &*navigation, &*arena, *clock);
    for_each_body(Work::Heavy, &mut seekers, |mut body| {
        let (seek, id, position, shape, kind) = (
            body.seek,
            *body.id,
            body.position.0,
            body.shape,
            body.kind.copied(),
        );
        let pursuer = Pursuer {
            seek,
            id,
            kind,
            position,
            shape,
            targets,
            navigation,
            arena,
            clock,
        };
        let goal = pursuer.way_to_goal(&mut body.pursuit);

        // A plain seeker that also wanders does both at once.
        let is_guard = seek.sight.is_some() || seek.around_walls || body.patrols;
        if goal.is_none() && is_guard && (body.patrols || body.wanders) {
            return;
        }
        body.motor.is_claimed = is_guard;

        let direct = goal.unwrap_or_default();
        let goes_round = seek.around_walls && goal.is_some() && down(body.gravity) == Vec2::ZERO;
        let way = match if goes_round {
            pursuer.next_leg(&mut body.pursuit, direct)
        } else {
            NextLeg::Straight
        } {
            NextLeg::Via(waypoint) => return body.pass_through(waypoint - position, clock.dt),
            NextLeg::Last(waypoint) => pursuer
                .way_to_neighbour(direct)
                .unwrap_or(waypoint - position),
            NextLeg::Straight => direct,
        };
        body.arrive(
            way,
            if may_come_to_meet(&seek.target, &kinds) {
                0.5
            } else {
                1.0
            },
            clock.dt,
        );
    });
}

impl SeekerItem<'_, '_> {
    /// Goes `share` of `way`, and stops there.
    fn arrive(&mut self, way: Vec2, share: f32, dt: f32) {
        let way = sideways(way, down(self.gravity));
        let (distance, direction) = (share * way.length(), way.normalize_or_zero());
        let exact_step = if distance < ARRIVED {
            0.0
        } else {
            distance / dt
        };
        // Within one tick's braking of the target, it steps onto it.
        let accel = self
            .seek
            .accel
            .filter(|accel| self.velocity.0.length().max(exact_step) > accel * dt);
        let speed = match accel {
            Some(accel) => arrival_speed(distance, self.velocity.0.dot(direction), accel, dt),
            None => exact_step,
        };
        self.steer(direction * speed.min(self.seek.speed), accel, dt);
    }

    /// Heads for a waypoint without stopping on it.
    fn pass_through(&mut self, way: Vec2, dt: f32) {
        // Slowly enough to turn onto it, or it would circle round.
        let turnable = self
            .seek
            .accel
            .map_or(f32::INFINITY, |accel| (2.0 * accel * way.length()).sqrt());
        self.steer(
            (way / dt).clamp_length_max(self.seek.speed.min(turnable)),
            self.seek.accel,
            dt,
        );
    }

    fn steer(&mut self, wish: Vec2, accel: Option<f32>, dt: f32) {
        let mut steering = Steering {
            velocity: &mut self.velocity.0,
            acceleration: &mut self.acceleration.0,
            motor: &mut self.motor,
            dt,
        };
        steering.reach(wish, down(self.gravity), accel);
    }
}

/// The speed at the end of this step from which braking just stops on the target.
fn arrival_speed(distance: f32, closing_speed: f32, accel: f32, dt: f32) -> f32 {
    let brake = 0.9 * accel;
    let left = (distance - closing_speed * dt / 2.0).max(0.0);
    ((brake * dt / 2.0).powi(2) + 2.0 * brake * left).sqrt() - brake * dt / 2.0
}

/// Two that seek each other must each go half the way, or they would swap places for ever.
fn may_come_to_meet(target: &Target, kinds: &Kinds) -> bool {
    let Target::Kind(name) = target else {
        return false;
    };
    let theirs = kinds
        .id_of(name)
        .and_then(|id| kinds.get(id).ok()?.get::<Seek>());
    theirs.is_some_and(|seek| matches!(seek.target, Target::Kind(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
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
