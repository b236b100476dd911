//! The test bench on which figures are measured.

use bevy::prelude::*;

use super::figure::Figure;
use crate::sim::body::{self, ControlKey, Controls, KindDef, KindId};
use crate::sim::character::Control;
use crate::sim::motion::{Gravity, Position, Velocity};
use crate::sim::replay::{Action, ActionLog, Place, Setup, Spawn, Stage, apply_due_actions};
use crate::sim::simulation::{Simulation, built_in_registry};
use crate::sim::terrain::{Arena, Edges, TerrainShape, TerrainShapes, Zone};

/// One body of a kind, alone on a long floor or in open space.
pub struct FeelRig {
    pub(super) setup: Setup,
    pub(super) kind: KindId,
    /// The figures that apply to this kind in its scene.
    pub(super) figures: Vec<Figure>,
    /// The key that moves the body ahead.
    pub(super) ahead: ControlKey,
    /// The direction in which the kind falls in its scene. On the rig it falls straight down.
    pub(super) down: Vec2,
    pub(super) simulation: Simulation,
}

impl FeelRig {
    /// `None` if the kind is not controlled.
    pub fn new(scene: &Stage, kind: KindId, tick_rate: f32) -> Option<Self> {
        let original = scene.kinds.get(kind).ok()?;
        let control = original.get::<Control>()?;
        let gravity = original.get::<Gravity>();
        let (edges, ahead) = if control.jumps() {
            (Edges::Bounce, ControlKey::Right)
        } else {
            (Edges::Open, ControlKey::Forward)
        };
        let mut stage = Stage {
            arena: Arena::empty(Vec2::splat(1e6), Vec2::splat(1e6)),
            goal: None,
            rules: default(),
            disabled: default(),
            ..scene.clone()
        };
        stage.arena.edges = edges;

        // Only the keys may move the body, and a game's own behaviours have no systems here.
        let tested = stage.kinds.get_mut(kind).ok()?;
        let left_out = ["gravity", "wander", "seek", "patrol", "flee", "flock"];
        tested.retain(|behaviour| {
            built_in_registry().has(behaviour) && !left_out.contains(&behaviour.name)
        });
        tested.insert(Control {
            player: Some(1),
            ..control.clone()
        });
        if let Some(gravity) = gravity.filter(|_| control.jumps()) {
            tested.insert(Gravity(Vec2::NEG_Y * gravity.0.length()));
        }

        Some(Self {
            setup: Setup {
                seed: 0,
                tick_rate,
                stage,
                log: default(),
            },
            kind,
            figures: Figure::all_for(original, control, scene.zones().any(Zone::is_ladder)),
            ahead,
            down: gravity.map_or(Vec2::NEG_Y, |gravity| gravity.0.normalize_or(Vec2::NEG_Y)),
            simulation: Simulation::empty(),
        })
    }

    pub(super) fn kind(&self) -> Option<&KindDef> {
        self.setup.stage.kinds.get(self.kind).ok()
    }

    /// Starts a trial with the body's bottom left at `corner`, and maybe a wall or a ladder.
    pub(super) fn begin(&mut self, corner: Vec2, terrain: Option<TerrainShape>) {
        let shape = self.kind().map(KindDef::shape).unwrap_or_default();
        let mut spawn = Spawn::new(self.kind, 1, Place::At(corner + shape.half_size()));
        if self.ahead == ControlKey::Forward {
            // Whatever the scheme, forward is then up the screen.
            spawn.heading = Some(Vec2::splat(90.0));
        }
        self.setup.stage.arena.shapes = TerrainShapes::of_map(Vec::from_iter(terrain)).into();
        self.setup.log = ActionLog::default();
        self.setup.log.push(0, Action::Spawn(spawn));
        self.setup.install(&mut self.simulation.world);
        apply_due_actions(&mut self.simulation.world);
    }

    pub(super) fn body<T: Component>(&self) -> Option<&T> {
        let world = &self.simulation.world;
        world.get(body::find(world, 0)?)
    }

    pub(super) fn position(&self) -> Vec2 {
        self.body::<Position>().copied().unwrap_or_default().0
    }

    pub(super) fn velocity(&self) -> Vec2 {
        self.body::<Velocity>().copied().unwrap_or_default().0
    }

    /// Plays one tick with these keys held.
    pub(super) fn step(&mut self, keys: &[ControlKey]) -> &Self {
        *self.simulation.world.resource_mut() = Controls::holding(keys.iter().copied());
        self.simulation.step();
        self
    }
}
