//! A goal: get enough of one kind into an area in time.

use std::sync::Arc;

use bevy::prelude::*;

use super::step_path::Bends;
use crate::sim::body::{BodyId, KindId, Kinds, Position, StepStart};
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
        Self { gather: "".into(), into: Rect::default(), share: 1.0, within: None }
    }
}

impl Tunable for Goal {
    const PARAMS: &[Param<Self>] = &[
        Param::new("gather", field!(gather), ParamType::Kind, "The kind to gather. Required."),
        Param::new("into", field!(into), ParamType::Area, "The area to gather it in. Required."),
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

pub fn judge(
    bodies: Query<(&BodyId, &KindId, &StepStart, &Position)>,
    goal: Option<Res<Goal>>,
    (kinds, bends, arena): (Res<Kinds>, Res<Bends>, Res<Arena>),
    clock: Res<Clock>,
    mut progress: ResMut<GoalProgress>,
) {
    if progress.outcome != Outcome::Open {
        return;
    }
    progress.tick = clock.tick;
    let Some(goal) = goal else { return };
    let kind = kinds.id_of(&goal.gather);
    let gathered = || bodies.iter().filter(|(_, own, ..)| Some(**own) == kind);
    let total = gathered().count();
    // The nearest float to 0.8 is a little more, and 0.8 of 200 must be 160.
    let needed = (f64::from(goal.share) * total as f64 * (1.0 - 1e-7)).ceil() as u32;

    // Several must be inside at one time, but one alone need only pass through.
    let area = RoundedBox { half: goal.into.half_size(), radius: 0.0 };
    let crosses = |leg: Segment| area.is_crossed_by(leg.map(|end| end - goal.into.center()));
    let inside = gathered().filter(|(id, _, start, position)| {
        goal.into.contains(position.0)
            || needed == 1 && bends.path(**id, [start.position, position.0], &arena).legs().any(crosses)
    });
    let inside = inside.count() as u32;

    let outcome = if total > 0 && inside >= needed {
        Outcome::Won
    } else if goal.within.is_some_and(|limit| (clock.tick as f32 + 0.5) * clock.dt >= limit) {
        Outcome::Lost
    } else {
        Outcome::Open
    };
    *progress = GoalProgress { outcome, inside, needed, ..*progress };
}
