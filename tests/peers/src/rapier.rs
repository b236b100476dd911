//! Rapier.

use bevy::prelude::Vec2;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

use crate::{Ball, DT, Engine, Opening, SUBSTEPS};

struct Rapier {
    world: PhysicsWorld,
    scale: f32,
}

pub fn new(opening: &Opening, scale: f32) -> Box<dyn Engine> {
    let metres = |pixels: Vec2| Vector::new(pixels.x / scale, pixels.y / scale);
    let surfaced =
        |collider: ColliderBuilder| collider.friction(0.0).restitution(opening.restitution);
    let mut world = PhysicsWorld::new();
    world.gravity = metres(opening.gravity);
    world.integration_parameters.dt = DT;
    world.integration_parameters.num_solver_iterations = SUBSTEPS as usize;
    for (centre, half) in opening.slabs() {
        world.insert(
            RigidBodyBuilder::fixed().translation(metres(centre)),
            surfaced(ColliderBuilder::cuboid(half.x / scale, half.y / scale)),
        );
    }
    for &(position, velocity) in &opening.balls {
        let body = RigidBodyBuilder::dynamic()
            .translation(metres(position))
            .linvel(metres(velocity))
            .lock_rotations()
            .can_sleep(false);
        world.insert(
            body,
            surfaced(ColliderBuilder::ball(opening.radius / scale)),
        );
    }
    Box::new(Rapier { world, scale })
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn throw(&mut self, first: usize, stride: usize, velocity: Vec2) {
        let metres = Vector::new(velocity.x / self.scale, velocity.y / self.scale);
        let balls = self
            .world
            .bodies
            .iter_mut()
            .filter(|(_, body)| body.is_dynamic());
        for (_, body) in balls.skip(first).step_by(stride) {
            body.set_linvel(metres, true);
        }
    }

    fn balls(&mut self) -> Vec<Ball> {
        let pixels = |metres: Vector| Vec2::new(metres.x, metres.y) * self.scale;
        let moving = self
            .world
            .bodies
            .iter()
            .filter(|(_, body)| body.is_dynamic());
        moving
            .map(|(_, body)| (pixels(body.translation()), pixels(body.linvel())))
            .collect()
    }
}
