//! Solid bodies against each other, and against walls while they are at it.
//!
//! A tick is one round, or several if somebody moves further than their own width. A round finds
//! the [`pairs`] that come near, solves [`impacts`] at their exact moments, and leaves the bodies
//! that lean on each other to the [`pressure`] solver. All work goes in order of id and of grid
//! cell, never in query order.

mod contact;
mod impacts;
mod links;
mod mover;
mod pairs;
mod pressure;
mod pressures;
mod spring;

use bevy::prelude::*;

use self::impacts::Impacts;
use self::mover::{Mover, Round, WORTH_SHARING};
use self::pairs::PairFinder;
use self::pressure::Solver;
pub use self::pressures::Pressures;
use super::arena::{Arena, Edges};
use super::behaviour::Behaviour;
use super::body::{Acceleration, BodyId, Position, StepStart, Velocity};
use super::drag::Drag;
use super::parallel::each_stretch;
use super::param::{Form, Param, Scale, Tunable, field};
use super::shape::Shape;
use super::stage::Stage;
use super::surface::{Friction, Restitution};
use super::tick::Clock;
use super::walls::sweep::Material;
use super::walls::{self, Touches};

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

/// Buffers that are kept between ticks, so that a tick allocates nothing.
#[derive(Resource)]
pub struct Workspace {
    movers: Vec<Mover>,
    /// For each solid body in query order, its place in `movers`, which go by id.
    places: Vec<u32>,
    /// Stands in for the arena while the walls' system is switched off.
    no_walls: Arena,
    finder: PairFinder,
    impacts: Impacts,
    solver: Solver,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Pressures>().insert_resource(Workspace {
        movers: default(),
        places: default(),
        no_walls: Arena { edges: Edges::Open, ..default() },
        finder: default(),
        impacts: default(),
        solver: default(),
    });
}

/// Rounds are rationed by this many bodies and pairs a tick, so one bullet cannot stall a huge crowd.
const ROUND_BUDGET: usize = 100_000;

type Gathered = (
    Entity,
    &'static BodyId,
    &'static Solid,
    &'static Shape,
    &'static Acceleration,
    (Option<&'static Restitution>, Option<&'static Friction>, Option<&'static Drag>),
    (&'static mut Position, &'static mut Velocity, &'static mut StepStart),
);

pub fn collide(
    mut bodies: Query<Gathered>,
    mut workspace: ResMut<Workspace>,
    mut pressures: ResMut<Pressures>,
    (stage, clock, touches): (Res<Stage>, Res<Clock>, ResMut<Touches>),
) {
    if !stage.runs("move") {
        return;
    }
    let Workspace { movers, places, no_walls, finder, impacts, solver } = &mut *workspace;
    gather(&bodies, movers, places);
    let arena = if stage.runs("walls") { &stage.arena } else { no_walls };

    let mut rounds_left = (ROUND_BUDGET / movers.len().max(1)).clamp(4, 256) as f32;
    let mut elapsed = 0.0;
    loop {
        let left = clock.dt - elapsed;
        let widths_crossed = movers
            .iter()
            .map(Mover::widths_a_second_squared)
            .fold(0.0, |a, b| if b > a { b } else { a })
            .sqrt()
            * left;
        let rounds = widths_crossed.ceil().clamp(1.0, rounds_left);
        let round =
            Round { arena, integrator: stage.integrator, touches: &touches, elapsed, length: left / rounds };

        let pairs = finder.find(movers, &round);
        let affordable = (ROUND_BUDGET / (movers.len() + pairs.len()).max(1)).max(3) as f32;
        solver.choose(movers, pairs, &pressures, &round, impacts);
        impacts.solve(movers, &round);
        solver.solve(movers, &mut pressures, &round);
        each_stretch(4 * WORTH_SHARING, &mut movers[..], |movers| {
            movers.iter_mut().for_each(|mover| mover.finish_round(&round))
        });
        if rounds <= 1.0 {
            break;
        }
        elapsed += round.length;
        rounds_left = (rounds_left - 1.0).min(affordable);
    }

    let mut places = places.iter();
    bodies.iter_mut().for_each(|(_, _, solid, .., (mut position, mut velocity, mut start))| {
        if let Some(mover) = solid.on.then(|| places.next()).flatten().map(|&place| &movers[place as usize]) {
            (position.0, velocity.0) = (mover.position, mover.velocity);
            walls::wrap(arena, &mut position, start.bypass_change_detection());
        }
    });
}

fn gather(bodies: &Query<Gathered>, movers: &mut Vec<Mover>, places: &mut Vec<u32>) {
    movers.clear();
    bodies.iter().for_each(
        |(entity, id, solid, shape, acceleration, (restitution, friction, drag), (.., start))| {
            if solid.on {
                movers.push(Mover {
                    position: start.position,
                    velocity: start.velocity,
                    acceleration: acceleration.0,
                    material: Material::new(*shape, restitution, friction),
                    drag: drag.map_or(0.0, |drag| drag.0),
                    outer_radius: shape.radius + shape.half_box.length(),
                    lightness: 1.0 / solid.mass,
                    time: 0.0,
                    node: Mover::FREE,
                    partings: 0,
                    id: *id,
                    entity,
                    gathered: movers.len() as u32,
                });
            }
        },
    );
    movers.sort_unstable_by_key(|mover| mover.id);
    places.resize(movers.len(), 0);
    for (place, mover) in movers.iter().enumerate() {
        places[mover.gathered as usize] = place as u32;
    }
}
