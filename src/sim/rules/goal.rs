//! A goal: get enough of one kind into an area in time.

use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::body_changes::BodyChanges;
use super::step_path::Bends;
use crate::sim::body::{BodyId, BodyIndex, KindId, Kinds};
use crate::sim::motion::{Position, StepStart};
use crate::sim::params::{Param, ParamType, Scale, Tunable, field};
use crate::sim::terrain::Arena;
use crate::sim::terrain::overlap::{RoundedBox, Segment};
use crate::sim::tick::Clock;

/// This resource exists only while the scene has a goal.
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

impl Goal {
    /// How many of `count` bodies must be inside.
    fn needed(&self, count: usize) -> u32 {
        // The nearest float to 0.8 is a little more than 0.8, and 0.8 of 200 must be 160.
        (f64::from(self.share) * count as f64 * (1.0 - 1e-7)).ceil() as u32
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
        .labelled("time limit")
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
    /// How many bodies are still to be collected. They are counted only if a rule waits for all.
    pub(crate) left_to_collect: u32,
    pub(crate) inside: u32,
    pub(crate) needed: u32,
    /// The tick that the progress is up to date with.
    pub(crate) tick: u32,
    /// The id of the rule that ended the game, if one did.
    pub(crate) ended_by: Option<u32>,
}

#[derive(QueryData)]
pub struct GoalBody {
    id: &'static BodyId,
    kind: &'static KindId,
    start: &'static StepStart,
    position: &'static Position,
}

/// The bodies that a goal gathers, and the paths that they took in this tick.
#[derive(SystemParam)]
pub struct GoalBodies<'w, 's> {
    bodies: Query<'w, 's, GoalBody>,
    index: Res<'w, BodyIndex>,
    goal: Option<Res<'w, Goal>>,
    kinds: Res<'w, Kinds>,
    bends: Res<'w, Bends>,
    arena: Res<'w, Arena>,
}

impl GoalBodies<'_, '_> {
    fn gathered_kind(&self) -> Option<KindId> {
        self.kinds.id_of(&self.goal.as_ref()?.gather)
    }

    fn members(&self) -> impl Iterator<Item = GoalBodyItem<'_, '_>> {
        let kind = self.gathered_kind();
        self.bodies
            .iter()
            .filter(move |body| Some(*body.kind) == kind)
    }

    /// Several bodies must be inside at one time, but a single one need only pass through.
    pub fn needs_only_one(&self) -> bool {
        self.goal.as_ref().is_some_and(|goal| {
            let too_many = (2.0 / goal.share) as usize;
            goal.needed(self.members().take(too_many).count()) == 1
        })
    }

    /// The body, with the share of the tick at which it comes into the area after `since`.
    fn arrival(&self, body: &GoalBodyItem, since: f32) -> Option<(BodyId, f32)> {
        let area = self.goal.as_ref()?.into;
        let shape = RoundedBox::sharp(area.half_size());
        let crosses = |line: Segment| shape.is_crossed_by(line.map(|end| end - area.center()));
        let ends = [body.start.position, body.position.0];
        let path = self.bends.path(*body.id, ends, &self.arena);
        let share = path
            .legs_since(since)
            .find_map(|leg| leg.first_share(crosses))?;
        Some((*body.id, share))
    }

    fn arrivals(&self) -> impl Iterator<Item = (BodyId, f32)> {
        self.members().filter_map(|body| self.arrival(&body, 0.0))
    }

    /// The arrivals of this tick, if any one of them wins.
    pub fn lone_arrivals(&self) -> Vec<(BodyId, f32)> {
        if self.needs_only_one() {
            self.arrivals().collect()
        } else {
            Vec::new()
        }
    }

    /// The arrivals of some bodies since they were last changed.
    pub fn arrivals_of(&self, ids: &[BodyId], changes: &BodyChanges) -> Vec<(BodyId, f32)> {
        let kind = self.gathered_kind();
        let arrival = |id: &BodyId| {
            let body = self.bodies.get(self.index.get(id.0)?).ok()?;
            let since = changes.get(*id).filter(|_| Some(*body.kind) == kind)?.share;
            self.arrival(&body, since)
        };
        ids.iter().filter_map(arrival).collect()
    }
}

pub fn evaluate_goal(bodies: GoalBodies, clock: Res<Clock>, mut progress: ResMut<GoalProgress>) {
    if progress.outcome != Outcome::Open {
        return;
    }
    progress.tick = clock.tick;
    let Some(goal) = bodies.goal.as_deref() else {
        return;
    };
    let mut count = 0;
    progress.inside = 0;
    for body in bodies.members() {
        count += 1;
        progress.inside += u32::from(goal.into.contains(body.position.0));
    }
    progress.needed = goal.needed(count);
    if progress.needed == 1 {
        progress.inside = progress.inside.max(bodies.arrivals().count() as u32);
    }

    let seconds = (clock.tick as f32 + 0.5) * clock.dt;
    if count > 0 && progress.inside >= progress.needed {
        progress.outcome = Outcome::Won;
    } else if goal.within.is_some_and(|limit| seconds >= limit) {
        progress.outcome = Outcome::Lost;
    }
}
