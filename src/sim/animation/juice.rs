//! Squash, stretch and dust. They are only for the eye, and change no motion.

use bevy::ecs::query::QueryData;
use bevy::math::ops;
use bevy::prelude::*;

use crate::sim::body::{Activity, Character, Contacts, Shape};
use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Gravity, Position, StepStart};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field,
};
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Juice>();
    app.register_state::<JuiceState>();
    let help = "Squashes, stretches and raises dust.";
    app.add_tick_system(TickSet::Animate, "juice", help, add_juice);
}

/// Stretches as it takes off, squashes as it lands, and raises dust. `DrawPlugin` shows them.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, Contacts, JuiceState)]
#[non_exhaustive]
pub struct Juice {
    /// From 0, rigid, to 1, rubber.
    pub squash: f32,
    /// Whether it raises dust.
    pub dust: bool,
}

impl Default for Juice {
    fn default() -> Self {
        Self {
            squash: 0.5,
            dust: true,
        }
    }
}

impl Behaviour for Juice {
    const NAME: &str = "juice";
    const HELP: &str = "Squashes, stretches and raises dust. It changes no motion.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "juice.squash",
            field!(squash),
            ParamType::Number(Scale::SHARE),
            "How much it stretches as it takes off, and squashes as it lands. 0 is off.",
        ),
        Param::new(
            "juice.dust",
            field!(dust),
            ParamType::Toggle,
            "Dust where it takes off, lands, slides down a wall or dashes.",
        ),
    ];
}

/// Seconds that a puff of dust lasts.
pub const PUFF_LIFE: f32 = 0.35;
/// Seconds between the puffs of a slide or a dash.
const TRAIL_INTERVAL: f32 = 0.04;
/// Seconds in which a body gets 63% of its shape back.
const SPRINGINESS: f32 = 0.09;
/// A body that lands at this many of its own heights a second is squashed fully.
const HARD_LANDING: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Puff {
    pub position: Vec2,
    pub velocity: Vec2,
    pub age: f32,
}

#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct JuiceState {
    /// From -1, flat, to 1, tall.
    stretch: f32,
    was_airborne: bool,
    /// Oldest first.
    pub puffs: Vec<Puff>,
}

impl JuiceState {
    /// The factors for the body's width and height, which keep its area.
    pub fn scale(&self, juice: &Juice) -> Vec2 {
        let height = ops::exp(0.7 * self.stretch * juice.squash);
        Vec2::new(1.0 / height, height)
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Juiced {
    juice: &'static Juice,
    state: &'static mut JuiceState,
    contacts: &'static Contacts,
    position: &'static Position,
    start: &'static StepStart,
    shape: &'static Shape,
    gravity: Option<&'static Gravity>,
    character: Option<&'static Character>,
}

fn add_juice(mut bodies: Query<Juiced>, clock: Res<Clock>) {
    for mut body in &mut bodies {
        let state = &mut *body.state;
        let half = body.shape.half_size();
        let down = down(body.gravity);
        state.stretch *= ops::exp(-clock.dt / SPRINGINESS);
        state.puffs.retain_mut(|puff| {
            puff.position += puff.velocity * clock.dt;
            puff.age += clock.dt;
            puff.age < PUFF_LIFE
        });
        let puff = |position: Vec2, way: Vec2| Puff {
            position,
            velocity: way * half.max_element() * 2.5,
            age: 0.0,
        };

        let falling =
            (body.start.velocity.dot(down) / (HARD_LANDING * 2.0 * half.y)).clamp(-1.0, 1.0);
        let is_airborne = body.contacts.is_airborne();
        let lands = state.was_airborne && !is_airborne && falling > 0.15;
        let takes_off = !state.was_airborne && is_airborne && falling < -0.15;
        state.was_airborne = is_airborne;
        if lands || takes_off {
            state.stretch = -falling;
            let centre = if lands {
                body.position.0
            } else {
                body.start.position
            };
            for side in [-1.0, -0.4, 0.4, 1.0] {
                let outward = down.perp() * side - down * 0.25;
                state.puffs.push(puff(centre + down * half, outward));
            }
        }

        let newest = state.puffs.last();
        let is_due = newest.is_none_or(|puff| puff.age >= TRAIL_INTERVAL);
        match body.character.map(|character| character.activity) {
            Some(Activity::Dashing { .. }) => {
                let forward = body.start.velocity.normalize_or_zero();
                state.stretch = 0.7 * (forward.y.abs() - forward.x.abs());
                if is_due {
                    state.puffs.push(puff(body.start.position, -forward * 0.3));
                }
            }
            Some(Activity::WallSliding) if is_due => {
                if let Some(wall) = body.contacts.wall() {
                    let side = body.position.0 - sideways(wall.normal, down) * half;
                    state.puffs.push(puff(side, wall.normal * 0.2));
                }
            }
            _ => {}
        }
        if !body.juice.dust {
            state.puffs.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::Rig;
    use crate::sim::terrain::Edges;

    #[test]
    fn a_landing_squashes_and_raises_dust_unless_they_are_off_and_both_pass() {
        for (squash, shows) in [(0.5, true), (0.0, false)] {
            let juice = Juice {
                squash,
                dust: shows,
            };
            let mut rig = Rig::whole(Edges::Bounce);
            let position = Position(Vec2::new(100.0, 108.0));
            let body = rig.spawn((juice, Gravity(Vec2::NEG_Y * 800.0), position));
            let mut looks_after = |ticks: u32| {
                rig.step(ticks);
                let state: JuiceState = rig.get(body);
                (state.scale(&juice).y < 0.95, !state.puffs.is_empty())
            };
            assert_eq!(
                [29, 3, 60].map(&mut looks_after),
                [(false, false), (shows, shows), (false, false)]
            );
        }
    }
}
