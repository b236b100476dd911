//! wanderlab, through the plugin that any game would use.

use std::path::Path;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use wanderlab::{
    Gravity, Position, Restitution, SceneFile, Shape, Stage, Velocity, WallContact, WanderlabPlugin,
};

use crate::{Ball, Engine, Opening};

pub struct Ours(App);

impl Ours {
    pub fn open(path: &Path) -> Result<Self> {
        let scene = SceneFile::load(path)?;
        let mut app = App::new();
        app.insert_resource(Time::<Fixed>::from_hz(scene.tick_rate()))
            .add_plugins(WanderlabPlugin::new(scene).with_actions())
            .edit_schedule(FixedUpdate, |schedule| {
                _ = schedule.set_executor(SingleThreadedExecutor::new())
            })
            .update();
        Ok(Self(app))
    }

    pub fn opening(&mut self) -> Opening {
        let balls = self.balls();
        let world = self.0.world_mut();
        let mut bodies = world.query::<(&Shape, Option<&Gravity>, Option<&Restitution>)>();
        let (shape, gravity, restitution) = bodies
            .iter(world)
            .next()
            .expect("a benchmark scene has bodies");
        Opening {
            size: world.resource::<Stage>().size(),
            radius: shape.half_size().x,
            gravity: gravity.map_or(Vec2::ZERO, |gravity| gravity.0),
            restitution: restitution.map_or(0.0, |restitution| restitution.0),
            balls,
        }
    }
}

impl Engine for Ours {
    fn step(&mut self) {
        self.0
            .world_mut()
            .resource_mut::<Messages<WallContact>>()
            .update();
        self.0.world_mut().run_schedule(FixedUpdate);
    }

    fn throw(&mut self, first: usize, stride: usize, velocity: Vec2) {
        let world = self.0.world_mut();
        let mut balls = world.query::<&mut Velocity>();
        for mut own in balls.iter_mut(world).skip(first).step_by(stride) {
            own.0 = velocity;
        }
    }

    fn balls(&mut self) -> Vec<Ball> {
        let world = self.0.world_mut();
        world
            .query::<(&Position, &Velocity)>()
            .iter(world)
            .map(|(position, velocity)| (position.0, velocity.0))
            .collect()
    }
}
