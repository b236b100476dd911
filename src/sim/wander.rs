//! Random walks.

use std::iter::zip;

use bevy::prelude::*;

use super::behaviour::{Behaviour, Birth};
use super::body::{BodyId, Position, Velocity};
use super::gravity::Gravity;
use super::heading::Heading;
use super::parallel::{CROWD, each_stretch};
use super::param::{Form, Param, Scale, Tunable, field};
use super::random::{Dice, Seed};
use super::state::Digest;
use super::steering::{down, sideways};
use super::tick::Clock;
use super::urges::Urges;
use super::value::words;
use super::walls::Touches;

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

words!(WanderMode { Velocity = "velocity", Angle = "angle", Cardinal = "cardinal", Smooth = "smooth" });

/// Walks at random, and turns away from walls.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position)]
pub struct Wander {
    /// How the next course is drawn.
    pub mode: WanderMode,
    /// Pixels a second.
    pub speed: f32,
    /// The shortest (x) and longest (y) time between draws, in seconds.
    pub interval: Vec2,
    /// The fastest turn of [`WanderMode::Smooth`], in degrees a second.
    pub turn_rate: f32,
    /// Where it means to go, as a share of `speed`. Zero until the first draw.
    pub(crate) course: Vec2,
    /// The velocity that its legs gave it last tick. Any difference is a shove or a fall.
    pace: Vec2,
    drawn_at: u32,
    /// A draw in [0, 1) that picks the wait, or the rate of turn. Negative before the first.
    luck: f32,
    hit_wall: bool,
}

impl Wander {
    /// A wanderer with the default interval and rate of turn.
    pub fn new(mode: WanderMode, speed: f32) -> Self {
        Self { mode, speed, ..default() }
    }
}

impl Default for Wander {
    fn default() -> Self {
        Self {
            mode: WanderMode::Angle,
            speed: 60.0,
            interval: Vec2::new(0.5, 2.0),
            turn_rate: 90.0,
            course: Vec2::ZERO,
            pace: Vec2::ZERO,
            drawn_at: 0,
            luck: -1.0,
            hit_wall: false,
        }
    }
}

impl Tunable for Wander {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "wander.mode",
            field!(mode),
            Form::Choice(WanderMode::WORDS),
            "How the next course is drawn.",
        ),
        Param::new(
            "wander.speed",
            field!(speed),
            Form::Number(Scale::new("px/s", 0.0, 400.0)),
            "Walking speed.",
        ),
        Param::<Self>::new(
            "wander.interval",
            field!(interval),
            Form::Range(Scale::new("s", 0.05, 5.0)),
            "The time between draws: a number, or the shortest and the longest.",
        )
        .only_if(|wander| wander.mode != WanderMode::Smooth),
        Param::<Self>::new(
            "wander.turn_rate",
            field!(turn_rate),
            Form::Number(Scale::new("°/s", 0.0, 720.0)),
            "The fastest turn of a `smooth` wanderer.",
        )
        .only_if(|wander| wander.mode == WanderMode::Smooth),
    ];
}

impl Behaviour for Wander {
    const NAME: &str = "wander";
    const HELP: &str = "Walks at random.";

    fn start(&mut self, birth: Birth) {
        self.course = Heading(birth.heading).direction();
        self.pace = birth.velocity;
    }

    fn digest_state(&self, digest: &mut Digest) {
        digest
            .pair(self.course)
            .pair(self.pace)
            .word(self.drawn_at.into())
            .number(self.luck)
            .word(self.hit_wall.into());
    }
}

/// Seconds that a smooth wanderer keeps one rate of turn. Counting seconds, not ticks, gives the
/// same spread at any tick rate.
const BEND: f32 = 0.4;
/// Per second: how fast a shove wears off.
const RECOVERY: f32 = 5.0;

impl Wander {
    #[inline(always)]
    fn is_due(&self, clock: Clock) -> bool {
        let wait = match self.mode {
            WanderMode::Smooth => BEND,
            _ => self.interval.x + (self.interval.y - self.interval.x) * self.luck,
        };
        self.luck < 0.0 || (clock.tick.wrapping_sub(self.drawn_at) as f32 + 0.5) * clock.dt >= wait
    }

    /// On nearly every tick a wanderer just walks on, and nothing needs working out.
    #[inline(always)]
    fn walks_on(&self, velocity: Vec2, clock: Clock) -> bool {
        (self.mode != WanderMode::Smooth)
            & !self.is_due(clock)
            & (velocity == self.pace)
            & (self.pace == self.bearing() * self.speed)
    }

    #[inline(never)]
    fn choose_course(&mut self, dice: impl FnOnce() -> Dice, clock: Clock) {
        if self.is_due(clock) {
            self.draw(dice(), clock.tick);
        }
        if self.mode == WanderMode::Smooth {
            let turn = (2.0 * self.luck - 1.0) * self.turn_rate * clock.dt;
            self.course = Vec2::from_angle(turn.to_radians()).rotate(self.course).normalize_or(Vec2::X);
        }
    }

    /// The new velocity: its own pace, what is left of any shove, and its fall.
    #[inline(never)]
    fn walk(&mut self, velocity: Vec2, urges: &Urges, down: Vec2, dt: f32) -> Vec2 {
        let shove = sideways(velocity - self.pace, down) / (1.0 + RECOVERY * dt);
        let shove = if shove.length_squared() < 1.0 { Vec2::ZERO } else { shove };
        self.pace = sideways(self.bearing() * urges.hurried(self.speed), down);
        self.pace + shove + down * velocity.dot(down)
    }

    fn draw(&mut self, mut dice: Dice, tick: u32) {
        // A body that was given a heading walks its first leg that way.
        let keeps_course = self.course != Vec2::ZERO && (self.luck < 0.0 || self.mode == WanderMode::Smooth);
        self.course = match self.mode {
            WanderMode::Velocity => Vec2::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0)),
            _ if keeps_course => self.course,
            _ => Heading(dice.between(0.0, 360.0)).direction(),
        };
        self.luck = dice.unit();
        self.drawn_at = tick;
    }

    /// The course as this mode walks it, so that a change of mode shows on the next step.
    #[inline(always)]
    fn bearing(&self) -> Vec2 {
        let course = self.course;
        match self.mode {
            WanderMode::Velocity => course,
            WanderMode::Cardinal if course.x.abs() > course.y.abs() => Vec2::X * course.x.signum(),
            WanderMode::Cardinal => Vec2::Y * course.y.signum(),
            _ if course.is_normalized() => course,
            _ => course.normalize_or(Vec2::X),
        }
    }
}

type Walker = (
    &'static mut Wander,
    &'static mut Velocity,
    &'static BodyId,
    Option<&'static Urges>,
    Option<&'static Gravity>,
);

pub fn wander(mut walkers: Query<Walker>, clock: Res<Clock>, seed: Res<Seed>) {
    let (clock, seed) = (*clock, *seed);
    for (mut wanders, mut velocities, ids, urges, gravities) in
        walkers.contiguous_iter_mut().into_iter().flatten()
    {
        let is_alone = urges.is_none() && gravities.is_none();
        let columns = ((wanders.bypass_change_detection(), &mut *velocities), 0..ids.len());
        each_stretch(if is_alone { CROWD } else { CROWD / 8 }, columns, |((wanders, velocities), rows)| {
            for ((wander, velocity), row) in zip(zip(wanders, velocities), rows) {
                if is_alone && wander.walks_on(velocity.0, clock) {
                    continue;
                }
                let urges = urges.map_or_else(Urges::default, |urges| urges[row]);
                if urges.fear == 0.0 {
                    wander.choose_course(|| Dice::new(seed, ids[row], "wander", clock.tick), clock);
                }
                velocity.0 = wander.walk(
                    velocity.0,
                    &urges,
                    down(gravities.map(|gravities| &gravities[row])),
                    clock.dt,
                );
            }
        });
    }
}

pub fn turn_from_walls(
    mut walkers: Query<(&mut Wander, &mut Velocity, Option<&Gravity>)>,
    mut touches: ResMut<Touches>,
) {
    for touch in touches.in_order() {
        let Ok((mut wander, mut velocity, gravity)) = walkers.get_mut(touch.contact.body) else {
            continue;
        };
        let (normal, down) = (touch.contact.normal, down(gravity));
        let bearing = wander.bearing();
        if sideways(bearing, down).dot(normal) >= 0.0 || normal.dot(down) < -0.7 {
            continue;
        }
        wander.course = match wander.mode {
            // Twice in a row without a step between means a tight corridor, so try along it.
            _ if wander.hit_wall && !touch.is_fresh => {
                normal.perp() * bearing.length().copysign(bearing.dot(normal.perp()) + 0.0)
            }
            WanderMode::Cardinal => -bearing,
            _ => bearing.reflect(normal),
        };
        wander.hit_wall = !touch.is_fresh;
        wander.pace = sideways(wander.bearing() * wander.speed, down);
        velocity.0 = wander.pace + down * velocity.0.dot(down);
    }
}
