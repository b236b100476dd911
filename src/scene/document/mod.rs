//! The document: a scene as typed data. Every design edit changes it, Save writes it, and each run
//! starts from it. What happens in a run is not here, but in that run's log.
//!
//! Kinds and bodies have the same ids here as in the run, so one [`Action`] can change both.
//!
//! [`Action`]: crate::sim::replay::Action

mod apply;
mod bodies;
pub mod edits;
pub mod key_names;
pub mod lesson;
pub mod level;
pub mod quick_controls;
pub mod rescale;
pub mod roles;
pub mod script;
pub mod settings;
mod settle;
mod terrain;

use std::sync::Arc;

use indexmap::IndexMap;

use self::lesson::Lesson;
use self::level::{Game, Level};
use self::quick_controls::QuickControls;
use self::settings::{Settings, View};
use crate::import::roles::LegendEntry;
use crate::sim::body::Kinds;
use crate::sim::motion::Integrator;
use crate::sim::replay::{Action, ActionLog, Setup, Stage};
use crate::sim::rules::Rules;

/// Copies are cheap, because they share every large part that neither has changed.
#[derive(Clone, Default)]
pub struct Document {
    pub settings: Settings,
    pub seed: u64,
    pub integrator: Integrator,
    pub kinds: Kinds,
    pub rules: Rules,
    /// What each letter or name of a map means, in the file's order.
    pub legend: IndexMap<String, LegendEntry>,
    pub game: Game,
    pub view: View,
    pub lesson: Option<Arc<Lesson>>,
    /// `None` if the scene has not chosen any.
    pub quick_controls: Option<QuickControls>,
    /// The fields above serve every level. This holds what belongs to the open one.
    pub level: Level,
}

impl Document {
    /// The stage before any of the script's actions.
    pub fn stage(&self) -> Stage {
        Stage {
            arena: self.level.arena.clone(),
            goal: self.level.goal.clone(),
            kinds: self.kinds.clone(),
            rules: self.rules.clone(),
            integrator: self.integrator,
            ..Stage::default()
        }
    }

    pub fn set_stage(&mut self, stage: Stage) {
        self.level.arena = stage.arena;
        self.level.goal = stage.goal;
        self.kinds = stage.kinds;
        self.rules = stage.rules;
        self.integrator = stage.integrator;
    }

    /// The stage with the walls that the script paints at tick 0. That is how walls are added to a
    /// map that cannot be redrawn.
    pub fn painted_stage(&self) -> Stage {
        let mut stage = self.stage();
        for entry in self.level.script.iter().take_while(|entry| entry.tick == 0) {
            if matches!(*entry.action, Action::Paint { .. }) {
                stage.attempt(&entry.action);
            }
        }
        stage
    }

    /// What a run starts from. The script's entries get the log's first serials, in their order.
    pub fn setup(&self) -> Setup {
        let mut log = ActionLog::default();
        self.level.script.push_to(&mut log);
        Setup {
            seed: self.seed,
            tick_rate: self.settings.tick_rate,
            stage: self.stage(),
            log,
        }
    }
}
