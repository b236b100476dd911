//! Random walks.
//!
//! A wanderer keeps a direction, and draws a new one whenever its interval is up. Its velocity is
//! that direction times its speed, plus what is left of any shove, plus its fall. Later in the
//! tick, [`turn`] points it away from any wall that it has met.

pub mod turn;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::forces::SteeringForces;
use crate::sim::body::{BodyId, BodyRng, Motor, Seed};
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Gravity, Heading, Position, Velocity};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, choices, field, reset,
};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Wander>();
    app.register_state::<WanderState>();
    let help = "Picks a direction and walks it.";
    let systems = (wander, wander_with_other_behaviours).chain();
    app.add_tick_system(TickSet::Steer, "wander", help, systems);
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
        let parts = body.get_components_mut::<(&Heading, &Velocity, &mut WanderState)>();
        if let Ok((heading, velocity, mut state)) = parts {
            *state = WanderState::default();
            state.direction = heading.direction();
            state.own_velocity = velocity.0;
        }
    }
}

/// What a wanderer remembers from tick to tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct WanderState {
    /// Where it means to go, as a share of its speed. Zero until the first draw.
    pub direction: Vec2,
    /// The velocity that walking gave it in the last tick. Any difference is a shove or a fall.
    own_velocity: Vec2,
    /// The tick of the last draw.
    drawn_at: u32,
    /// A random number in [0, 1) that picks the wait, or the rate of turn.
    roll: f32,
    has_drawn: bool,
    /// It was already against the wall that it last turned from.
    hit_wall: bool,
}

/// Seconds for which a smooth wanderer keeps one rate of turn.
const SMOOTH_INTERVAL: f32 = 0.4;
/// Per second: how fast a shove wears off.
const SHOVE_DECAY: f32 = 5.0;

#[derive(QueryData)]
#[query_data(mutable)]
struct Wanderer {
    wander: &'static Wander,
    state: &'static mut WanderState,
    velocity: &'static mut Velocity,
    id: &'static BodyId,
}

type OnlyWanders = (Without<Motor>, Without<SteeringForces>, Without<Gravity>);

fn wander(mut bodies: Query<Wanderer, OnlyWanders>, clock: Res<Clock>, seed: Res<Seed>) {
    let clock = *clock;
    let seed = *seed;
    for_each_body(Work::Moderate, &mut bodies, move |mut body| {
        let wander = body.wander;
        let velocity = body.velocity.0;
        if !wander.just_walks_on(&body.state, velocity, clock) {
            wander.choose_direction(&mut body.state, seed, *body.id, clock);
            body.velocity.0 = wander.walk(
                &mut body.state,
                velocity,
                wander.speed,
                Vec2::ZERO,
                clock.dt,
            );
        }
    });
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Influences {
    motor: Option<&'static mut Motor>,
    forces: Option<&'static SteeringForces>,
    gravity: Option<&'static Gravity>,
}

type DoesMore = Or<(With<Motor>, With<SteeringForces>, With<Gravity>)>;

/// The same for a wanderer that also chases, grips, flocks, flees or falls.
fn wander_with_other_behaviours(
    mut bodies: Query<(Wanderer, Influences), DoesMore>,
    clock: Res<Clock>,
    seed: Res<Seed>,
) {
    for_each_body(Work::Moderate, &mut bodies, |(mut body, influences)| {
        let wander = body.wander;
        let velocity = body.velocity.0;
        let down = down(influences.gravity);
        if let Some(mut motor) = influences.motor {
            motor.is_on |= wander.speed > 0.0;
            if motor.is_claimed {
                // A chase or a patrol is steering. The walk will go on from where that leaves off.
                body.state.own_velocity = sideways(velocity, down);
                body.state.direction = body.state.own_velocity.normalize_or(body.state.direction);
                return;
            }
        }
        let forces = influences.forces.copied().unwrap_or_default();
        if forces.fear == 0.0 {
            wander.choose_direction(&mut body.state, *seed, *body.id, *clock);
        }
        let speed = forces.speed(wander.speed);
        body.velocity.0 = wander.walk(&mut body.state, velocity, speed, down, clock.dt);
    });
}

// A huge crowd spends nearly all its time in `just_walks_on`. Keeping the rarer work out of line
// keeps that loop small.
impl Wander {
    /// Whether this tick would change nothing: no draw is due, and nothing has shoved the body.
    #[inline]
    fn just_walks_on(&self, state: &WanderState, velocity: Vec2, clock: Clock) -> bool {
        self.mode != WanderMode::Smooth
            && !self.is_due(state, clock)
            && velocity == state.own_velocity
            && velocity == self.bearing(state) * self.speed
    }

    /// Whether it is time for the next draw, to the nearest tick.
    #[inline]
    fn is_due(&self, state: &WanderState, clock: Clock) -> bool {
        let wait = match self.mode {
            WanderMode::Smooth => SMOOTH_INTERVAL,
            _ => self.interval.x + (self.interval.y - self.interval.x) * state.roll,
        };
        let ticks_waited = clock.tick.wrapping_sub(state.drawn_at) as f32;
        !state.has_drawn || (ticks_waited + 0.5) * clock.dt >= wait
    }

    #[inline(never)]
    fn choose_direction(&self, state: &mut WanderState, seed: Seed, id: BodyId, clock: Clock) {
        let is_smooth = self.mode == WanderMode::Smooth;
        if self.is_due(state, clock) {
            let mut rng = BodyRng::new(seed, id, "wander", clock.tick);
            let keeps_direction = state.direction != Vec2::ZERO && (!state.has_drawn || is_smooth);
            state.direction = match self.mode {
                WanderMode::Velocity => Vec2::new(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0)),
                _ if keeps_direction => state.direction,
                _ => Heading(rng.between(0.0, 360.0)).direction(),
            };
            state.roll = rng.unit();
            state.drawn_at = clock.tick;
            state.has_drawn = true;
        }
        if is_smooth {
            let degrees = (2.0 * state.roll - 1.0) * self.turn_rate * clock.dt;
            let turn = Vec2::from_angle(degrees.to_radians());
            state.direction = turn.rotate(state.direction).normalize_or(Vec2::X);
        }
    }

    /// The new velocity: its own, what is left of any shove, and its fall along `down`.
    #[inline(never)]
    fn walk(
        &self,
        state: &mut WanderState,
        velocity: Vec2,
        speed: f32,
        down: Vec2,
        dt: f32,
    ) -> Vec2 {
        let mut shove = sideways(velocity - state.own_velocity, down) / (1.0 + SHOVE_DECAY * dt);
        if shove.length_squared() < 1.0 {
            shove = Vec2::ZERO;
        }
        state.own_velocity = sideways(self.bearing(state) * speed, down);
        state.own_velocity + shove + down * velocity.dot(down)
    }

    /// The direction as this mode walks it, so that a change of mode shows on the next step.
    #[inline]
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

#[cfg(test)]
mod tests {
    use super::WanderMode::{Angle, Cardinal, Smooth};
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn it_walks_at_its_speed_and_turns_once_an_interval() {
        let mut rig = Rig::whole(Edges::Open);
        let mut wander = Wander::new(Angle, 40.0);
        wander.interval = Vec2::splat(0.5);
        let body = rig.spawn(wander);
        let mut velocities = Vec::new();
        for _ in 0..120 {
            rig.step(1);
            let velocity = rig.get::<Velocity>(body).0;
            assert!((velocity.length() - 40.0).abs() < 1e-3);
            velocities.push(velocity);
        }
        let legs = velocities.chunk_by(|a, b| a == b);
        assert_eq!(legs.map(|leg| leg.len()).collect::<Vec<_>>(), [30; 4]);
    }

    #[test]
    fn a_shove_wears_off() {
        let mut rig = Rig::whole(Edges::Open);
        let body = rig.spawn((Wander::new(Angle, 0.0), Velocity(Vec2::X * 100.0)));
        rig.step(60);
        assert_near(rig.get::<Position>(body).0, 100.0 / SHOVE_DECAY, 0.0, 0.3);
        assert_eq!(rig.get::<Velocity>(body), Velocity(Vec2::ZERO));
    }

    #[test]
    fn just_walking_on_gives_the_path_that_working_everything_out_gives() {
        fn end_of_walk(bundle: impl Bundle) -> Position {
            let mut rig = Rig::whole(Edges::Bounce);
            let body = rig.spawn((bundle, Position(Vec2::splat(50.0))));
            rig.step(600);
            rig.get(body)
        }
        for mode in [WanderMode::Velocity, Angle, Cardinal, Smooth] {
            let quick = end_of_walk(Wander::new(mode, 300.0));
            // Even a gravity of zero hands the body to the system that takes no short cut.
            let plain = end_of_walk((Wander::new(mode, 300.0), Gravity(Vec2::ZERO)));
            assert_eq!(quick, plain, "{mode:?}");
        }
    }
}
