//! wanderlab as a guest in someone's game.

use std::borrow::Cow;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use crate::scene::SceneFile;
use crate::sim::behaviour::Birth;
use crate::sim::body::{self, Acceleration, BodyId, Position, Velocity};
use crate::sim::door::script::Script;
use crate::sim::door::{self, spawn};
use crate::sim::gravity::Gravity;
use crate::sim::heading::Heading;
use crate::sim::shape::Shape;
use crate::sim::simulation::Setup;
use crate::sim::sprite::SpriteAnim;
use crate::sim::stage::Stage;
use crate::sim::surface::Restitution;
use crate::sim::tick;
use crate::sim::wander::Wander;

/// Adds the movement systems to `FixedUpdate`, in the phases of [`TickSet`](crate::TickSet).
///
/// It leaves your clocks, camera, window and other entities alone. The default has no kinds and
/// no edges, for components that you insert by hand.
#[derive(Debug, Default)]
pub struct WanderlabPlugin {
    scene: Option<SceneFile>,
    with_actions: bool,
}

impl WanderlabPlugin {
    /// Takes the arena, the kinds and the seed from a scene. You spawn the bodies, with [`Kind`].
    pub fn new(scene: SceneFile) -> Self {
        Self { scene: Some(scene), with_actions: false }
    }

    /// Also plays the scene's own spawns, inputs and edits, as `wanderlab run` does.
    #[must_use]
    pub fn with_actions(self) -> Self {
        Self { with_actions: true, ..self }
    }
}

impl Plugin for WanderlabPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(tick::plugin)
            .register_type::<Position>()
            .register_type::<Velocity>()
            .register_type::<Acceleration>()
            .register_type::<Heading>()
            .register_type::<Shape>()
            .register_type::<Gravity>()
            .register_type::<Restitution>()
            .register_type::<Wander>()
            .register_type::<SpriteAnim>();
        let world = app.world_mut();
        match &self.scene {
            None => world.resource_mut::<Stage>().arena.edges = crate::sim::arena::Edges::Open,
            Some(scene) if self.with_actions => scene.setup.lend(world),
            Some(scene) => {
                Setup { script: Script::default(), stage: scene.setup.painted_stage(), ..scene.setup.clone() }
                    .lend(world)
            }
        }
        app.insert_resource(HostScene(self.scene.clone())).add_systems(PreStartup, door::arrive);
    }
}

/// The scene that a game gave, which the tuning panel saves into.
#[derive(Resource)]
pub struct HostScene(pub Option<SceneFile>);

/// Makes an entity a body of one of the scene's kinds, with that kind's components.
///
/// Insert it with a [`Position`], and a [`Velocity`] or a [`Heading`] if you like. An unknown name
/// goes to Bevy's error handler, with the nearest known one.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_add = become_kind)]
#[require(Position)]
pub struct Kind(Cow<'static, str>);

impl Kind {
    /// The kind that the scene file calls `[kind.NAME]`.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }

    /// The name that this was made with.
    pub fn name(&self) -> &str {
        &self.0
    }
}

fn become_kind(mut world: DeferredWorld, context: HookContext) {
    world.commands().queue(move |world: &mut World| -> Result {
        let stage =
            world.get_resource::<Stage>().ok_or("add `WanderlabPlugin` before spawning a `Kind`")?.clone();
        let seed = *world.resource();
        let Ok(mut body) = world.get_entity_mut(context.entity) else { return Ok(()) };
        let (Some(name), Some(&id)) = (body.get::<Kind>(), body.get::<BodyId>()) else { return Ok(()) };
        let (kind_id, kind) = stage.kinds.named(name.name())?;

        let given = body::as_it_is(&body);
        let heading = match (given.heading, given.velocity) {
            (0.0, Vec2::ZERO) => spawn::first_heading(kind, &mut spawn::birth_dice(seed, id)),
            (0.0, velocity) => Heading::along(velocity),
            (degrees, _) => Heading::new(degrees),
        };
        spawn::dress(&mut body, &stage, kind_id, Birth { heading: heading.0, ..given });
        Ok(())
    });
}
