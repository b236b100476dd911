//! Random walks.
//!
//! A wanderer keeps a direction, and draws a new one whenever its interval is up. Its velocity is
//! that direction times its speed, plus what is left of any shove, plus its fall.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::forces::SteeringForces;
use crate::sim::body::contacts::MIN_GROUND;
use crate::sim::body::{BodyId, BodyRng, Character, Motor, Seed, Shape};
use crate::sim::collision::WallImpacts;
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Heading, Position, StepStart, Velocity};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, choices, field, reset,
};
use crate::sim::terrain::{Arena, corridor};
use crate::sim::tick::parallel::{Work, for_each_row, sliced};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Wander>()
        .register_state::<WanderState>();
    app.add_tick_system(
        TickSet::Steer,
        "wander",
        "Picks a direction and walks it.",
        (wander, start_motors).chain(),
    );
}

/// Comes later in the tick, once the walls have been solved.
pub fn turn_plugin(app: &mut App) {
    let help = "Turns wanderers away from the walls they met.";
    app.add_tick_system(TickSet::Collide, "turn", help, turn_from_walls);
}

/// What a wanderer draws when its interval is up.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WanderMode {
    /// A vx and a vy, each within plus or minus the speed.
    Velocity,
    /// Any direction.
    Angle,
    /// Left, right, up or down.
    Cardinal,
    /// A rate of turn, so that the heading drifts and never jumps.
    Smooth,
}

choices!(WanderMode { Velocity = "velocity", Angle = "angle", Cardinal = "cardinal", Smooth = "smooth" });

/// Walks at random, and turns away from walls.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, WanderState)]
#[component(on_discard = reset::<WanderState>)]
#[non_exhaustive]
pub struct Wander {
    /// How the next direction is drawn.
    pub mode: WanderMode,
    /// Pixels a second.
    pub speed: f32,
    /// The shortest (x) and longest (y) time between draws, in seconds.
    pub interval: Vec2,
    /// The fastest turn of [`WanderMode::Smooth`], in degrees a second.
    pub turn_rate: f32,
}

impl Wander {
    /// A wanderer with the default interval and rate of turn.
    pub fn new(mode: WanderMode, speed: f32) -> Self {
        Self {
            mode,
            speed,
            ..default()
        }
    }
}

impl Default for Wander {
    fn default() -> Self {
        Self {
            mode: WanderMode::Angle,
            speed: 60.0,
            interval: Vec2::new(0.5, 2.0),
            turn_rate: 90.0,
        }
    }
}

impl Behaviour for Wander {
    const NAME: &str = "wander";
    const HELP: &str = "Walks at random.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "wander.mode",
            field!(mode),
            ParamType::Choice(WanderMode::WORDS),
            "How the next direction is drawn.",
        ),
        Param::new(
            "wander.speed",
            field!(speed),
            ParamType::Number(Scale::new("px/s", 0.0, 400.0)),
            "Walking speed.",
        ),
        Param::<Self>::new(
            "wander.interval",
            field!(interval),
            ParamType::Range(Scale::new("s", 0.05, 5.0)),
            "The time between draws: a number, or the shortest and the longest.",
        )
        .only_if(|wander| wander.mode != WanderMode::Smooth),
        Param::<Self>::new(
            "wander.turn_rate",
            field!(turn_rate),
            ParamType::Number(Scale::new("°/s", 0.0, 720.0)),
            "The fastest turn of a `smooth` wanderer.",
        )
        .only_if(|wander| wander.mode == WanderMode::Smooth),
    ];

    /// A body that was given a heading walks its first leg that way.
    fn start(body: &mut EntityWorldMut) {
        if let Ok((heading, velocity, mut state)) =
            body.get_components_mut::<(&Heading, &Velocity, &mut WanderState)>()
        {
            *state = WanderState {
                direction: heading.direction(),
                own_velocity: velocity.0,
                ..default()
            };
        }
    }
}

/// What a wanderer remembers from tick to tick.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct WanderState {
    /// Where it means to go, as a share of its speed. Zero until the first draw. Flocking and fear bend it.
    pub direction: Vec2,
    /// The velocity that its legs gave it last tick. Any difference is a shove or a fall.
    own_velocity: Vec2,
    drawn_at: u32,
    /// A draw in [0, 1) that picks the wait, or the rate of turn. Negative before the first.
    interval_roll: f32,
    hit_wall: bool,
}

impl Default for WanderState {
    fn default() -> Self {
        Self {
            direction: Vec2::ZERO,
            own_velocity: Vec2::ZERO,
            drawn_at: 0,
            interval_roll: -1.0,
            hit_wall: false,
        }
    }
}

impl WanderState {
    /// Another behaviour is steering, and the walk will take up from where that leaves off.
    #[inline(never)]
    fn go_on_from(&mut self, velocity: Vec2) {
        (self.direction, self.own_velocity) = (velocity.normalize_or(self.direction), velocity);
    }
}

/// Seconds that a smooth wanderer keeps one rate of turn. Counting seconds, not ticks, gives the
/// same spread at any tick rate.
const SMOOTH_INTERVAL: f32 = 0.4;
/// Per second: how fast a shove wears off.
const RECOVERY: f32 = 5.0;
/// Pixels. A step shorter than this has only wedged the body against a corner, and is taken back.
const WEDGED: f32 = 0.001;

#[derive(QueryData)]
#[query_data(mutable, contiguous(mutable))]
struct Wanderer {
    wander: &'static Wander,
    state: &'static mut WanderState,
    velocity: &'static mut Velocity,
    id: &'static BodyId,
    motor: Option<&'static Motor>,
    forces: Option<&'static SteeringForces>,
    gravity: Option<&'static Gravity>,
}
sliced!(
    Wanderer,
    WandererItem {
        wander,
        state,
        velocity,
        id,
        motor,
        forces,
        gravity
    }
);

fn wander(mut wanderers: Query<Wanderer>, clock: Res<Clock>, seed: Res<Seed>) {
    let (clock, seed) = (*clock, *seed);
    for_each_row(
        Work::Moderate,
        &mut wanderers,
        #[inline(always)]
        move |mut body| {
            if body.motor.is_some_and(|motor| motor.is_claimed) {
                return body
                    .state
                    .go_on_from(sideways(body.velocity.0, down(body.gravity)));
            }
            // Read for every body, the ids stream into the cache. Read only for a draw, each would be a miss.
            let id = std::hint::black_box(*body.id);
            let is_undisturbed = body.forces.is_none() && body.gravity.is_none();
            if is_undisturbed && body.wander.walks_on(&body.state, body.velocity.0, clock) {
                return;
            }
            let forces = body.forces.copied().unwrap_or_default();
            if forces.fear == 0.0 {
                let rng = || BodyRng::new(seed, id, "wander", clock.tick);
                body.wander.choose_direction(&mut body.state, rng, clock);
            }
            body.velocity.0 = body.wander.walk(
                &mut body.state,
                body.velocity.0,
                &forces,
                down(body.gravity),
                clock.dt,
            );
        },
    );
}

/// A wanderer is always under its own power. Only one with friction or legs has a motor to say so.
fn start_motors(mut wanderers: Query<(&Wander, &mut Motor)>) {
    for (wander, mut motor) in &mut wanderers {
        motor.is_on |= wander.speed > 0.0;
    }
}

impl Wander {
    /// On nearly every tick a wanderer just walks on, and nothing needs working out.
    #[inline(always)]
    fn walks_on(&self, state: &WanderState, velocity: Vec2, clock: Clock) -> bool {
        self.mode != WanderMode::Smooth
            && !self.is_due(state, clock)
            && velocity == state.own_velocity
            && velocity == self.bearing(state) * self.speed
    }

    #[inline(always)]
    fn is_due(&self, state: &WanderState, clock: Clock) -> bool {
        let wait = match self.mode {
            WanderMode::Smooth => SMOOTH_INTERVAL,
            _ => self.interval.x + (self.interval.y - self.interval.x) * state.interval_roll,
        };
        state.interval_roll < 0.0
            || (clock.tick.wrapping_sub(state.drawn_at) as f32 + 0.5) * clock.dt >= wait
    }

    #[inline(never)]
    fn choose_direction(
        &self,
        state: &mut WanderState,
        rng: impl FnOnce() -> BodyRng,
        clock: Clock,
    ) {
        let is_smooth = self.mode == WanderMode::Smooth;
        if self.is_due(state, clock) {
            let mut rng = rng();
            let keeps_direction =
                state.direction != Vec2::ZERO && (state.interval_roll < 0.0 || is_smooth);
            state.direction = match self.mode {
                WanderMode::Velocity => Vec2::new(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0)),
                _ if keeps_direction => state.direction,
                _ => Heading(rng.between(0.0, 360.0)).direction(),
            };
            state.interval_roll = rng.unit();
            state.drawn_at = clock.tick;
        }
        if is_smooth {
            let turn = (2.0 * state.interval_roll - 1.0) * self.turn_rate * clock.dt;
            state.direction = Vec2::from_angle(turn.to_radians())
                .rotate(state.direction)
                .normalize_or(Vec2::X);
        }
    }

    /// The new velocity: its own, what is left of any shove, and its fall.
    #[inline(never)]
    fn walk(
        &self,
        state: &mut WanderState,
        velocity: Vec2,
        forces: &SteeringForces,
        down: Vec2,
        dt: f32,
    ) -> Vec2 {
        let shove = sideways(velocity - state.own_velocity, down) / (1.0 + RECOVERY * dt);
        let shove = if shove.length_squared() < 1.0 {
            Vec2::ZERO
        } else {
            shove
        };
        state.own_velocity = sideways(self.bearing(state) * forces.speed(self.speed), down);
        state.own_velocity + shove + down * velocity.dot(down)
    }

    /// The direction as this mode walks it, so that a change of mode shows on the next step.
    #[inline(always)]
    fn bearing(&self, state: &WanderState) -> Vec2 {
        let direction = state.direction;
        match self.mode {
            WanderMode::Velocity => direction,
            WanderMode::Cardinal if direction.x.abs() > direction.y.abs() => {
                Vec2::X * direction.x.signum()
            }
            WanderMode::Cardinal => Vec2::Y * direction.y.signum(),
            _ if direction.is_normalized() => direction,
            _ => direction.normalize_or(Vec2::X),
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Turning {
    wander: &'static Wander,
    state: &'static mut WanderState,
    velocity: &'static mut Velocity,
    position: &'static mut Position,
    start: &'static StepStart,
    shape: &'static Shape,
    character: Option<&'static Character>,
    motor: Option<&'static Motor>,
    gravity: Option<&'static Gravity>,
}

fn turn_from_walls(
    mut wanderers: Query<Turning>,
    mut touches: ResMut<WallImpacts>,
    arena: Res<Arena>,
) {
    for touch in touches.in_order() {
        let Ok(mut body) = wanderers.get_mut(touch.contact.body) else {
            continue;
        };
        let (normal, down, bearing) = (
            touch.contact.normal,
            down(body.gravity),
            body.wander.bearing(&body.state),
        );
        let (is_leaving, is_floor) = (
            sideways(bearing, down).dot(normal) >= 0.0,
            normal.dot(down) < -MIN_GROUND,
        );
        if is_leaving || is_floor || body.motor.is_some_and(|motor| motor.is_claimed) {
            continue;
        }
        body.state.direction = if let Some(way) = follow_corridor(&mut body, &arena, bearing) {
            way * bearing.length()
        } else if body.state.hit_wall && !touch.is_fresh {
            // Twice in a row without a step between, it is hemmed in, so it tries along the wall.
            normal.perp() * bearing.length().copysign(bearing.dot(normal.perp()) + 0.0)
        } else if body.wander.mode == WanderMode::Cardinal {
            -bearing
        } else {
            bearing.reflect(normal)
        };
        body.state.hit_wall = !touch.is_fresh;
        body.state.own_velocity =
            sideways(body.wander.bearing(&body.state) * body.wander.speed, down);
        let frame = body
            .character
            .map(|character| character.frame)
            .unwrap_or_default();
        body.velocity.0 = frame
            .to_world(body.state.own_velocity + down * frame.to_local(body.velocity.0).dot(down));
    }
}

/// The way on, for a body that fills its corridor and is free to take a bend.
fn follow_corridor(body: &mut TurningItem, arena: &Arena, bearing: Vec2) -> Option<Vec2> {
    if down(body.gravity) != Vec2::ZERO || body.wander.mode == WanderMode::Cardinal {
        return None;
    }
    let way = corridor::open_direction(arena, body.position.0, body.shape.half_size(), bearing)?;
    if body.position.0.distance(body.start.position) < WEDGED {
        body.position.0 = body.start.position;
    }
    Some(way)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn it_walks_at_its_speed_and_turns_once_an_interval() {
        let mut rig = Rig::whole(Edges::Open);
        let body = rig.spawn(Wander {
            interval: Vec2::splat(0.5),
            ..Wander::new(WanderMode::Angle, 40.0)
        });
        let mut velocities = Vec::new();
        for _ in 0..120 {
            rig.step(1);
            velocities.push(rig.get::<Velocity>(body).0);
        }
        assert!(
            velocities
                .iter()
                .all(|velocity| (velocity.length() - 40.0).abs() < 1e-3)
        );
        assert_eq!(
            velocities
                .chunk_by(|a, b| a == b)
                .map(<[_]>::len)
                .collect::<Vec<_>>(),
            [30; 4]
        );
    }

    #[test]
    fn a_shove_wears_off() {
        let mut rig = Rig::whole(Edges::Open);
        let body = rig.spawn((
            Wander::new(WanderMode::Angle, 0.0),
            Velocity(Vec2::X * 100.0),
        ));
        rig.step(60);
        assert_near(rig.get::<Position>(body).0, 100.0 / RECOVERY, 0.0, 0.3);
        assert_eq!(rig.get::<Velocity>(body), Velocity(Vec2::ZERO));
    }

    #[test]
    fn walking_on_gives_the_path_that_working_everything_out_gives() {
        for mode in [
            WanderMode::Velocity,
            WanderMode::Angle,
            WanderMode::Cardinal,
            WanderMode::Smooth,
        ] {
            // Any gravity, even none, takes a body the long way.
            let [quick, plain] = [None, Some(Gravity(Vec2::ZERO))].map(|gravity| {
                let mut rig = Rig::whole(Edges::Bounce);
                let body = rig.spawn((Wander::new(mode, 300.0), Position(Vec2::splat(50.0))));
                if let Some(gravity) = gravity {
                    rig.insert(body, gravity);
                }
                rig.step(600);
                rig.get::<Position>(body)
            });
            assert_eq!(quick, plain, "{mode:?}");
        }
    }
}
