//! Bodies and a substep for the solver's unit tests.

use bevy::prelude::*;

use super::solver_body::{SolverBody, Substep};
use crate::sim::body::{BodyId, BodyRng, Seed, Shape};
use crate::sim::collision::WallImpacts;
use crate::sim::collision::surroundings::OpenSpace;
use crate::sim::motion::Integrator;
use crate::sim::terrain::{Arena, Edges};

pub fn with_substep(edges: Edges, test: impl FnOnce(&Substep)) {
    let arena = Arena { edges, ..default() };
    test(&Substep {
        arena: &arena,
        open: OpenSpace::of(&arena),
        integrator: Integrator::Exact,
        wall_impacts: &WallImpacts::default(),
        details: &|_| unreachable!("no wall is met"),
        agents: &[],
        elapsed: 0.0,
        length: 0.01,
        calm_time: 0.01,
        has_friction: false,
    });
}

pub fn at_rest(id: u32, position: Vec2, shape: Shape) -> SolverBody {
    SolverBody {
        position,
        shape,
        inverse_mass: 1.0,
        node: SolverBody::FREE,
        id: BodyId(id),
        ..default()
    }
}

/// Bodies of every sort around the corner of a wrapped arena, and every pair of them.
pub fn jostling() -> (Vec<SolverBody>, Vec<[u32; 2]>) {
    let mut rng = BodyRng::new(Seed(6), BodyId(0), "test", 0);
    let arena = Arena {
        edges: Edges::Wrap,
        ..default()
    };
    let body = |id: u32| {
        let [position, velocity, acceleration] =
            [30.0, 400.0, 9000.0].map(|most| rng.within(Rect::new(-most, -most, most, most)));
        let size = rng.between(2.0, 9.0);
        let shape = if id.is_multiple_of(7) {
            Shape::upright_box(Vec2::new(size, 8.0))
        } else {
            Shape::circle(size)
        };
        let is_resting = id.is_multiple_of(3);
        let node = if is_resting { id } else { SolverBody::FREE };
        let restitution = [0.0, 0.5, 1.0, 1.0][id as usize % 4];
        SolverBody {
            velocity,
            acceleration,
            node,
            restitution,
            time: rng.between(0.0, 0.005),
            ..at_rest(id, arena.wrapped(position + 15.0), shape)
        }
    };
    let pairs = (0..150).flat_map(|a| (a + 1..150).map(move |b| [a, b]));
    ((0..150).map(body).collect(), pairs.collect())
}
