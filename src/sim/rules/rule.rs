//! A rule: when a kind touches a kind or a zone, then one effect from a short table.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::goal::{GoalProgress, Outcome};
use crate::sim::body::contacts::MIN_GROUND;
use crate::sim::limits::MAX_SCORE;
use crate::sim::params::{
    ALL, Param, ParamType, ParamValue, Scale, Tunable, Value, choices, field,
};

/// What a rule's `touches` is for being pinned by a platform, unless a kind or a zone is called so.
pub const CRUSH: &str = "crush";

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
    /// Takes away the walls of some name.
    Open,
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
    Open = "open",
});

impl Effect {
    /// Whether it is bad for the `when` body.
    pub(crate) fn is_harmful(self) -> bool {
        matches!(self, Self::Respawn | Self::Remove | Self::Lose)
    }

    pub(crate) fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Win => Some(Outcome::Won),
            Self::Lose => Some(Outcome::Lost),
            _ => None,
        }
    }
}

/// Where one thing comes from as it touches another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    Above,
    Side,
    Below,
}

choices!(Approach { Above = "above", Side = "side", Below = "below" });

impl Approach {
    /// `normal` points out of the touched thing. Within 45 degrees of `up` is above.
    pub fn along(normal: Vec2, up: Vec2) -> Self {
        match normal.dot(up) {
            rise if rise >= MIN_GROUND => Self::Above,
            rise if rise <= -MIN_GROUND => Self::Below,
            _ => Self::Side,
        }
    }
}

/// The score that a rule waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NeededScore {
    AtLeast(u32),
    /// Nothing may be left to collect.
    All,
}

impl NeededScore {
    pub const NONE: Self = Self::AtLeast(0);

    pub fn given(self, progress: &GoalProgress) -> u32 {
        match self {
            Self::AtLeast(score) => score,
            Self::All => progress.score + progress.left_to_collect,
        }
    }
}

impl ParamValue for NeededScore {
    fn to_value(&self) -> Value {
        match self {
            Self::AtLeast(score) => score.to_value(),
            Self::All => Value::Word(ALL),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Word(ALL) => Some(Self::All),
            other => u32::from_value(other).map(Self::AtLeast),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub when: Arc<str>,
    pub touches: Arc<str>,
    pub from: Option<Approach>,
    pub then: Effect,
    /// The kind for `become`. It is empty for other effects.
    pub kind: Arc<str>,
    pub velocity: Vec2,
    /// The name of the walls for `open`.
    pub wall: Arc<str>,
    /// Seconds of safety after a `respawn`.
    pub safe_time: f32,
    pub score: NeededScore,
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            when: default(),
            touches: default(),
            from: None,
            then: default(),
            kind: default(),
            velocity: Vec2::new(0.0, 800.0),
            wall: default(),
            safe_time: 0.0,
            score: NeededScore::NONE,
        }
    }
}

impl Rule {
    pub fn waits_for_score(&self) -> bool {
        self.score != NeededScore::NONE
    }

    /// The names that must be those of kinds.
    pub fn kinds(&self) -> impl Iterator<Item = &Arc<str>> {
        let new_kind = Some(&self.kind).filter(|name| !name.is_empty());
        std::iter::once(&self.when).chain(new_kind)
    }
}

/// The panel shows the names and the choices as a sentence with menus in it, and not as sliders.
impl Tunable for Rule {
    const PARAMS: &[Param<Self>] = &[
        Param::new("when", field!(when), ParamType::Kind, "A kind. Required.").only_if(|_| false),
        Param::new(
            "touches",
            field!(touches),
            ParamType::KindOrZone,
            "A kind, a zone's name, or `crush` for being pinned by a platform. Required.",
        )
        .only_if(|_| false),
        Param::<Self>::new(
            "from",
            field!(from),
            ParamType::Choice(Approach::WORDS),
            "Where the `when` body must come from, as the touch begins.",
        )
        .optional("any side")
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
        Param::new(
            "wall",
            field!(wall),
            ParamType::Text,
            "The name of the walls that `open` takes away.",
        )
        .only_if(|_| false),
        Param::<Self>::new(
            "safe_time",
            field!(safe_time),
            ParamType::Number(Scale::new("s", 0.0, 5.0)),
            "How long after this respawn no body, moving zone or platform can harm it.",
        )
        .only_if(|rule| rule.then == Effect::Respawn),
        Param::<Self>::new(
            "score",
            field!(score),
            ParamType::Score(Scale::new("", 0.0, 50.0).limit(0.0, MAX_SCORE).whole()),
            "The rule waits until the score is this or more. With `\"all\"`, until nothing is \
             left to collect.",
        )
        .labelled("score needed")
        .only_if(|rule| matches!(rule.then, Effect::Win | Effect::Open) || rule.waits_for_score()),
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

    /// The effect of the first rule whose `touches` is this name. One that holds only from above
    /// comes last, so that an enemy which can be stomped is still known as an enemy.
    pub fn effect_of(&self, touched: &str) -> Option<Effect> {
        let about = self.0.values().filter(|rule| &*rule.touches == touched);
        Some(
            about
                .min_by_key(|rule| rule.from == Some(Approach::Above))?
                .then,
        )
    }
}
