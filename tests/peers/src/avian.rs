//! Avian.

use std::time::Duration;

use avian2d::dynamics::solver::SolverConfig;
use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

use crate::{Ball, DT, Engine, Opening, SUBSTEPS};

struct Avian(App);

pub fn new(opening: &Opening, scale: f32) -> Box<dyn Engine> {
    let tick = Duration::from_secs_f32(DT);
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        PhysicsPlugins::default().with_length_unit(scale),
    ))
    .insert_resource(Time::<Fixed>::from_duration(tick))
    .insert_resource(TimeUpdateStrategy::ManualDuration(tick))
    .insert_resource(Gravity(opening.gravity))
    .insert_resource(SubstepCount(SUBSTEPS));
    if opening.restitution >= 1.0 {
        app.world_mut()
            .resource_mut::<SolverConfig>()
            .restitution_threshold = 0.0;
    }
    let placed = |at: Vec2| {
        (
            Transform::from_translation(at.extend(0.0)),
            Friction::ZERO,
            Restitution::new(opening.restitution),
        )
    };
    for (centre, half) in opening.slabs() {
        app.world_mut().spawn((
            RigidBody::Static,
            Collider::rectangle(2.0 * half.x, 2.0 * half.y),
            placed(centre),
        ));
    }
    for &(position, velocity) in &opening.balls {
        let ball = (
            RigidBody::Dynamic,
            Collider::circle(opening.radius),
            LinearVelocity(velocity),
        );
        app.world_mut().spawn((
            ball,
            LockedAxes::ROTATION_LOCKED,
            SleepingDisabled,
            placed(position),
        ));
    }
    app.finish();
    app.cleanup();
    // The first update runs no tick.
    app.update();
    Box::new(Avian(app))
}

impl Engine for Avian {
    fn step(&mut self) {
        self.0.update();
    }

    fn throw(&mut self, first: usize, stride: usize, velocity: Vec2) {
        let world = self.0.world_mut();
        let mut balls = world.query_filtered::<&mut LinearVelocity, With<SleepingDisabled>>();
        for mut own in balls.iter_mut(world).skip(first).step_by(stride) {
            own.0 = velocity;
        }
    }

    fn balls(&mut self) -> Vec<Ball> {
        let world = self.0.world_mut();
        let mut moving =
            world.query_filtered::<(&Position, &LinearVelocity), With<SleepingDisabled>>();
        moving
            .iter(world)
            .map(|(position, velocity)| (position.0, velocity.0))
            .collect()
    }
}
