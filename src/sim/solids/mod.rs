//! Solid bodies against each other, and against walls while they are at it.
//!
//! A tick is one round, or several if somebody moves further than their own width. A round finds
//! the [`pairs`] that come near, solves [`impacts`] at their exact moments, and leaves the bodies
//! that lean on each other to the [`pressure`] solver. All work goes in order of id and of grid
//! cell, never in query order.

mod contact;
mod impacts;
mod lanes;
mod links;
mod mover;
mod pairs;
mod pressure;
mod pressures;
mod roster;
mod spring;

use bevy::prelude::*;

use self::impacts::Impacts;
use self::mover::{Mover, Round, WORTH_SHARING};
use self::pairs::PairFinder;
use self::pressure::Solver;
pub use self::pressures::Pressures;
use self::roster::{Gathered, Roster};
use super::arena::{Arena, Edges};
use super::behaviour::Behaviour;
use super::body::Position;
use super::parallel::each_stretch;
use super::param::{Form, Param, Scale, Tunable, field};
use super::stage::Stage;
use super::tick::Clock;
use super::walls::Touches;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Position)]
pub struct Solid {
    pub on: bool,
    pub mass: f32,
}

impl Default for Solid {
    fn default() -> Self {
        Self { on: false, mass: 1.0 }
    }
}

impl Tunable for Solid {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "solid",
            field!(on),
            Form::Toggle,
            "Collides with other solid bodies, at the larger restitution of the two.",
        ),
        Param::new(
            "mass",
            field!(mass),
            Form::Number(Scale::new("kg", 0.1, 20.0).at_least(0.001)),
            "How hard it is to shove. Only the ratio between two solid bodies matters.",
        ),
    ];
}

impl Behaviour for Solid {
    const NAME: &str = "solid";
    const HELP: &str = "Collides with other solid bodies.";
}

/// Buffers that are kept between ticks, so that a tick need not allocate.
#[derive(Resource)]
pub struct Workspace {
    roster: Roster,
    /// Stands in for the arena while the walls' system is switched off.
    no_walls: Arena,
    finder: PairFinder,
    impacts: Impacts,
    solver: Solver,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Pressures>().insert_resource(Workspace {
        roster: default(),
        no_walls: Arena { edges: Edges::Open, ..default() },
        finder: default(),
        impacts: default(),
        solver: default(),
    });
}

/// Rounds are rationed by this many bodies and pairs a tick, so one bullet cannot stall a huge crowd.
const ROUND_BUDGET: usize = 100_000;

pub fn collide(
    mut bodies: Query<Gathered>,
    mut workspace: ResMut<Workspace>,
    mut pressures: ResMut<Pressures>,
    (stage, clock, touches): (Res<Stage>, Res<Clock>, ResMut<Touches>),
) {
    if !stage.runs("move") {
        return;
    }
    let Workspace { roster, no_walls, finder, impacts, solver } = &mut *workspace;
    let mut fastest = roster.gather(&bodies);
    let Roster { movers, members, unsorted } = roster;
    let arena = if stage.runs("walls") { &stage.arena } else { no_walls };

    let mut rounds_left = (ROUND_BUDGET / movers.len().max(1)).clamp(4, 256) as f32;
    let mut elapsed = 0.0;
    let last = loop {
        let left = clock.dt - elapsed;
        let widths_crossed = fastest.sqrt() * left;
        let rounds = widths_crossed.ceil().clamp(1.0, rounds_left);
        let (integrator, length) = (stage.integrator, left / rounds);
        let round = Round { arena, integrator, touches: &touches, members, elapsed, length };

        let pairs = finder.find(movers, &round);
        let affordable = (ROUND_BUDGET / (movers.len() + pairs.len()).max(1)).max(3) as f32;
        solver.choose(movers, pairs, &pressures, &round, impacts);
        impacts.solve(movers, &round);
        solver.solve(movers, &mut pressures, &round);
        if rounds <= 1.0 {
            break round;
        }
        each_stretch(2 * WORTH_SHARING, &mut movers[..], |movers| {
            movers.iter_mut().for_each(|mover| mover.finish_round(&round))
        });
        fastest = movers.iter().fold(0.0, Mover::faster);
        elapsed += round.length;
        rounds_left = (rounds_left - 1.0).min(affordable);
    };

    roster::finish(&mut bodies, movers, unsorted, &last);
}
