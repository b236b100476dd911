//! Everything about a run that is not a body: the arena, the kinds, the goal and the rules.

use std::sync::Arc;

use bevy::prelude::*;

use super::arena::{Arena, Edges};
use super::catalog;
use super::flight::Integrator;
use super::goal::Goal;
use super::kind::Kinds;
use super::param::{Form, Param, Tunable, field};
use super::state::Digest;

/// The scene as it stands now: its arena and its kinds. Read it to draw your level.
#[derive(Resource, Clone, Default)]
pub struct Stage {
    pub(crate) arena: Arena,
    pub(crate) kinds: Kinds,
    pub(crate) goal: Option<Goal>,
    pub(crate) integrator: Integrator,
    /// The names of the systems that are switched off, sorted.
    pub(crate) idle: Vec<&'static str>,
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
        self.arena.cells.walls().map(|cell| self.arena.cell_bounds(cell.as_ivec2()))
    }

    pub(crate) fn runs(&self, system: &str) -> bool {
        !self.idle.contains(&system)
    }

    pub(crate) fn digest(&self, digest: &mut Digest) {
        self.arena.digest(digest);
        digest.text(self.integrator.word());
        self.idle.iter().for_each(|name| _ = digest.text(name));
        if let Some(goal) = &self.goal {
            digest.knobs(goal, &Goal::default());
        }
        for part in self.kinds.iter().flat_map(|(_, kind)| kind.parts()) {
            digest.text(part.name()).knobs(part, catalog::behaviour(part.name()).unwrap_or(part));
        }
    }

    /// Roughly the memory that this does not share with `other`.
    pub(crate) fn bytes(&self, other: Option<&Self>) -> usize {
        let same_walls = other.is_some_and(|other| Arc::ptr_eq(&self.arena.cells, &other.arena.cells));
        let same_kinds = other.is_some_and(|other| self.kinds.is_shared_with(&other.kinds));
        (if same_walls { 0 } else { self.arena.bytes() })
            + self.kinds.slots() * if same_kinds { 8 } else { 512 }
    }
}

/// The rules that can change in the middle of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    integrator: Integrator,
    edges: Edges,
}

impl Rules {
    pub fn of(stage: &Stage) -> Self {
        Self { integrator: stage.integrator, edges: stage.arena.edges }
    }

    pub fn impose(self, stage: &mut Stage) {
        stage.integrator = self.integrator;
        stage.arena.edges = self.edges;
    }
}

impl Tunable for Rules {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "integrator",
            field!(integrator),
            Form::Choice(Integrator::WORDS),
            "How a step is taken: in closed form, velocity first, or position first.",
        ),
        Param::new(
            "arena.edges",
            field!(edges),
            Form::Choice(Edges::WORDS),
            "What happens at the arena's edges.",
        ),
    ];
}
