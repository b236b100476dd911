//! A goal: get enough of one kind into an area in time.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::step_path::{self, Bends};
use crate::sim::body::{BodyId, KindId, Kinds};
use crate::sim::motion::{Position, StepStart};
use crate::sim::params::{Param, ParamType, Scale, Tunable, field};
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::{RoundedBox, Segment};
use crate::sim::tick::Clock;

/// The resource is there only while the scene has a goal.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Goal {
    pub gather: Arc<str>,
    pub into: Rect,
    pub share: f32,
    pub within: Option<f32>,
}

impl Default for Goal {
    fn default() -> Self {
        Self {
            gather: "".into(),
            into: Rect::default(),
            share: 1.0,
            within: None,
        }
    }
}

impl Tunable for Goal {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "gather",
            field!(gather),
            ParamType::Kind,
            "The kind to gather. Required.",
        ),
        Param::new(
            "into",
            field!(into),
            ParamType::Area,
            "The area to gather it in. Required.",
        ),
        Param::new(
            "share",
            field!(share),
            ParamType::Number(Scale::SHARE),
            "The share that must be inside at the same time.",
        ),
        Param::new(
            "within",
            field!(within),
            ParamType::Number(Scale::new("s", 5.0, 300.0)),
            "The time allowed.",
        )
        .optional("no limit"),
    ];
}

/// How a game stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It has not ended.
    #[default]
    Open,
    /// By the goal, or by a rule.
    Won,
    /// By a rule, or because the time ran out.
    Lost,
}

impl Outcome {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Won => "won",
            Self::Lost => "lost",
        }
    }
}

/// The score and the outcome. It stops changing once the outcome is decided.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct GoalProgress {
    /// Whether the game is won or lost.
    pub outcome: Outcome,
    /// How many bodies the rules have collected.
    pub score: u32,
    pub(crate) inside: u32,
    pub(crate) needed: u32,
    /// The tick that it is up to date with.
    pub(crate) tick: u32,
    /// The id of the rule that ended the game, if one did.
    pub(crate) ended_by: Option<u32>,
}

/// The bodies that a goal gathers, and the paths that they took in this tick.
#[derive(SystemParam)]
pub struct Gathering<'w, 's> {
    bodies: Query<
        'w,
        's,
        (
            &'static BodyId,
            &'static KindId,
            &'static StepStart,
            &'static Position,
        ),
    >,
    goal: Option<Res<'w, Goal>>,
    kinds: Res<'w, Kinds>,
    bends: Res<'w, Bends>,
    arena: Res<'w, Arena>,
}

impl Gathering<'_, '_> {
    /// Each body's id, and where it began and ended the tick.
    fn members(&self, goal: &Goal) -> impl Iterator<Item = (BodyId, Segment)> {
        let kind = self.kinds.id_of(&goal.gather);
        let gathered = self
            .bodies
            .iter()
            .filter(move |(_, own, ..)| Some(**own) == kind);
        gathered.map(|(id, _, start, position)| (*id, [start.position, position.0]))
    }

    fn needed(&self, goal: &Goal) -> u32 {
        // The nearest float to 0.8 is a little more, and 0.8 of 200 must be 160.
        (f64::from(goal.share) * self.members(goal).count() as f64 * (1.0 - 1e-7)).ceil() as u32
    }

    /// Several must be inside at one time, but one alone need only pass through. This is each body that
    /// does so in this tick, with the share of the tick at which it comes in.
    pub fn lone_arrivals(&self) -> Vec<(BodyId, f32)> {
        let Some(goal) = self.goal.as_deref().filter(|goal| self.needed(goal) == 1) else {
            return Vec::new();
        };
        let area = RoundedBox {
            half: goal.into.half_size(),
            radius: 0.0,
        };
        let crosses = |line: Segment| area.is_crossed_by(line.map(|end| end - goal.into.center()));
        let arrival = |(id, ends): (BodyId, Segment)| {
            let path = self.bends.path(id, ends, &self.arena);
            Some((id, step_path::first_share(path.legs_since(0.0), crosses)?))
        };
        self.members(goal).filter_map(arrival).collect()
    }
}

pub fn evaluate_goal(gathering: Gathering, clock: Res<Clock>, mut progress: ResMut<GoalProgress>) {
    if progress.outcome != Outcome::Open {
        return;
    }
    progress.tick = clock.tick;
    let Some(goal) = gathering.goal.as_deref() else {
        return;
    };
    let needed = gathering.needed(goal);
    let inside = gathering
        .members(goal)
        .filter(|(_, [_, end])| goal.into.contains(*end))
        .count();
    let inside = inside.max(gathering.lone_arrivals().len()) as u32;

    let outcome = if gathering.members(goal).next().is_some() && inside >= needed {
        Outcome::Won
    } else if goal
        .within
        .is_some_and(|limit| (clock.tick as f32 + 0.5) * clock.dt >= limit)
    {
        Outcome::Lost
    } else {
        Outcome::Open
    };
    *progress = GoalProgress {
        outcome,
        inside,
        needed,
        ..*progress
    };
}
