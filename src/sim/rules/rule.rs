//! A rule: when a kind touches a kind or a zone, then one effect from a short table.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::goal::Outcome;
use crate::sim::limits::MAX_SCORE;
use crate::sim::params::{Param, ParamType, Scale, Tunable, choices, field};

/// What a rule does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Removes the touched body, and adds 1 to the score.
    #[default]
    Collect,
    /// Removes the body.
    Remove,
    /// The middle of the touched thing becomes the place where the body respawns.
    Checkpoint,
    /// Puts the body there, or where it was spawned, at rest.
    Respawn,
    /// Turns the body into another kind.
    Become,
    /// Gives the body a velocity.
    Launch,
    /// Ends the game.
    Win,
    /// Ends the game.
    Lose,
    /// Only sends the message, for a game to act on.
    Notify,
}

choices!(Effect {
    Collect = "collect",
    Remove = "remove",
    Checkpoint = "checkpoint",
    Respawn = "respawn",
    Become = "become",
    Launch = "launch",
    Win = "win",
    Lose = "lose",
    Notify = "notify",
});

impl Effect {
    pub(crate) fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Win => Some(Outcome::Won),
            Self::Lose => Some(Outcome::Lost),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub when: Arc<str>,
    pub touches: Arc<str>,
    pub then: Effect,
    /// The kind for `become`. It is empty for other effects.
    pub kind: Arc<str>,
    pub velocity: Vec2,
    pub score: u32,
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            when: default(),
            touches: default(),
            then: default(),
            kind: default(),
            velocity: Vec2::new(0.0, 800.0),
            score: 0,
        }
    }
}

impl Rule {
    /// The names that must be those of kinds.
    pub fn kinds(&self) -> impl Iterator<Item = &Arc<str>> {
        let new_kind = Some(&self.kind).filter(|name| !name.is_empty());
        std::iter::once(&self.when).chain(new_kind)
    }
}

/// The panel shows the first three parameters as a row of menus, and not as sliders.
impl Tunable for Rule {
    const PARAMS: &[Param<Self>] = &[
        Param::new("when", field!(when), ParamType::Kind, "A kind. Required.").only_if(|_| false),
        Param::new(
            "touches",
            field!(touches),
            ParamType::KindOrZone,
            "A kind, or a zone's name. Required.",
        )
        .only_if(|_| false),
        Param::new(
            "then",
            field!(then),
            ParamType::Choice(Effect::WORDS),
            "What happens as a touch begins. Required.",
        )
        .only_if(|_| false),
        Param::<Self>::new(
            "kind",
            field!(kind),
            ParamType::Kind,
            "The kind that it turns into.",
        )
        .labelled("into")
        .only_if(|rule| rule.then == Effect::Become),
        Param::<Self>::new(
            "velocity",
            field!(velocity),
            ParamType::Pair(Scale::new("px/s", -1500.0, 1500.0).signed()),
            "The velocity that it is launched with.",
        )
        .only_if(|rule| rule.then == Effect::Launch),
        Param::<Self>::new(
            "score",
            field!(score),
            ParamType::Number(Scale::new("", 0.0, 50.0).limit(0.0, MAX_SCORE).whole()),
            "The rule waits until the score is this or more.",
        )
        .labelled("score needed")
        .only_if(|rule| rule.then == Effect::Win || rule.score > 0),
    ];
}

/// The rules by id, which is the order of their effects. Snapshots share them until one changes.
#[derive(Resource, Clone, Debug, Default)]
pub struct Rules(pub Arc<BTreeMap<u32, Rule>>);

impl Rules {
    pub fn rename(&mut self, from: &str, to: &Arc<str>) {
        for rule in Arc::make_mut(&mut self.0).values_mut() {
            for name in [&mut rule.when, &mut rule.touches, &mut rule.kind] {
                if &**name == from {
                    *name = to.clone();
                }
            }
        }
    }

    /// The effect of the first rule whose `touches` is this name.
    pub fn effect_of(&self, touched: &str) -> Option<Effect> {
        let rule = self.0.values().find(|rule| &*rule.touches == touched)?;
        Some(rule.then)
    }
}
