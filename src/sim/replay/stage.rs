//! Everything about a run that is not a body, as one value that actions edit and snapshots copy.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::body::Kinds;
use crate::sim::collision::BodyImpacts;
use crate::sim::motion::Integrator;
use crate::sim::params::{Param, ParamType, Tunable, field};
use crate::sim::rules::goal::Goal;
use crate::sim::rules::{Effect, Rules};
use crate::sim::terrain::{Arena, Edges, TerrainShape, Wall, Zone};
use crate::sim::tick::DisabledSystems;

/// The scene as it stands now: its arena and its kinds. Read it to draw your level.
#[derive(Resource, Clone, Default)]
pub struct Stage {
    pub(crate) arena: Arena,
    pub(crate) kinds: Kinds,
    pub(crate) goal: Option<Goal>,
    pub(crate) rules: Rules,
    pub(crate) integrator: Integrator,
    pub(crate) disabled: DisabledSystems,
}

impl Stage {
    /// The arena's width and height in pixels.
    pub fn size(&self) -> Vec2 {
        self.arena.size
    }

    /// The start that the map marks, if it marks one.
    pub fn start(&self) -> Option<Vec2> {
        self.arena.start.map(|start| start.position)
    }

    /// The rectangle of each wall cell.
    pub fn walls(&self) -> impl Iterator<Item = Rect> {
        self.arena
            .cells
            .walls()
            .map(|cell| self.arena.cell_bounds(cell.as_ivec2()))
    }

    /// The walls that are not cells: polygons, lines, slopes, ice and platforms.
    pub fn shaped_walls(&self) -> impl Iterator<Item = &Wall> {
        self.arena.shapes.all().filter_map(TerrainShape::as_wall)
    }

    /// The zones, ladders among them.
    pub fn zones(&self) -> impl Iterator<Item = &Zone> {
        self.arena.shapes.all().filter_map(TerrainShape::as_zone)
    }

    /// Whether anything can win or lose the game.
    pub(crate) fn can_end(&self) -> bool {
        self.goal.is_some()
            || self
                .rules
                .0
                .values()
                .any(|rule| rule.then.outcome().is_some())
    }

    pub(crate) fn can_be_won(&self) -> bool {
        self.goal.is_some() || self.rules.0.values().any(|rule| rule.then == Effect::Win)
    }

    /// Roughly the memory that this does not share with `other`.
    pub(crate) fn bytes(&self, other: Option<&Self>) -> usize {
        let same_walls =
            other.is_some_and(|other| Arc::ptr_eq(&self.arena.cells, &other.arena.cells));
        let same_kinds = other.is_some_and(|other| self.kinds.is_shared_with(&other.kinds));

        (if same_walls {
            0
        } else {
            self.arena.cells.bytes()
        }) + self
            .arena
            .shapes
            .bytes(other.map(|other| &*other.arena.shapes))
            + self.kinds.next_id().index() * if same_kinds { 8 } else { 512 }
    }
}

/// Hands each part of a changed stage to the systems that read it, as a resource of its own.
pub fn publish_stage(world: &mut World) {
    let Stage {
        arena,
        kinds,
        goal,
        rules,
        integrator,
        disabled,
    } = world.resource::<Stage>().clone();
    world.insert_resource(arena);
    world.insert_resource(kinds);
    world.get_resource_or_init::<BodyImpacts>().has_rules = !rules.0.is_empty();
    world.insert_resource(rules);
    world.insert_resource(integrator);
    world.insert_resource(disabled);
    match goal {
        Some(goal) => world.insert_resource(goal),
        None => _ = world.remove_resource::<Goal>(),
    }
}

/// The settings of the whole world that can change in the middle of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldSettings {
    integrator: Integrator,
    edges: Edges,
}

impl WorldSettings {
    pub fn of(stage: &Stage) -> Self {
        Self {
            integrator: stage.integrator,
            edges: stage.arena.edges,
        }
    }

    pub fn apply_to(self, stage: &mut Stage) {
        stage.integrator = self.integrator;
        stage.arena.edges = self.edges;
    }
}

impl Tunable for WorldSettings {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "integrator",
            field!(integrator),
            ParamType::Choice(Integrator::WORDS),
            "How a step is taken: in closed form, velocity first, or position first.",
        ),
        Param::new(
            "arena.edges",
            field!(edges),
            ParamType::Choice(Edges::WORDS),
            "What happens at the arena's edges.",
        ),
    ];
}
