//! How far one value can go before a level is no longer won. It steps away from the scene's own
//! value until a step fails, and then bisects.

use thiserror::Error;

use super::go_explore::Search;
use super::solution::{Replay, Solution};
use crate::sim::params::Scale;
use crate::sim::replay::{Action, Address, Setup};

/// Fixed keys may fail and then win again further on, so their steps are small.
const STEPS_FOR_KEYS: f32 = 40.0;
/// A search that wins costs far less than one that fails, so stepping beats bisecting at once.
const STEPS_FOR_SEARCH: f32 = 8.0;

#[derive(Debug, Error)]
pub enum LimitError {
    #[error(
        "this is not a number that the scene has; choose one with a slider, and give it a value if it is off"
    )]
    NotANumber,
}

/// How the level is played at each value.
#[derive(Clone)]
pub enum Strategy {
    /// By a search with this effort.
    Search(u64),
    /// With the same keys every time.
    Keys(Solution),
}

enum Trial {
    /// The keys that last won are tried first, because they often win again and cost little.
    Replay(Box<Replay>),
    Search(Box<Search>),
}

pub struct Limit {
    setup: Setup,
    address: Address,
    scale: Scale,
    strategy: Strategy,
    last_win: Option<Solution>,
    end: f32,
    stride: f32,
    /// The furthest value that has won so far.
    pub wins: f32,
    /// The nearest value that has not won.
    pub fails: Option<f32>,
    /// The value under test, and its test.
    trial: Option<(f32, Trial)>,
}

/// The value at `address` when the run begins, and its slider's scale.
pub fn number_at(setup: &Setup, address: Address) -> Result<(f32, Scale), LimitError> {
    let param_type = address.spec().param_type;
    let value = setup.opening_stage().value(address);
    let number = value.and_then(|value| param_type.number_in(&value));
    number.zip(param_type.scale()).ok_or(LimitError::NotANumber)
}

impl Limit {
    /// Goes from the scene's own value, which must win, toward `end`. `win` is a solution for the
    /// scene's own value, if one is known.
    pub fn new(
        setup: &Setup,
        address: Address,
        end: f32,
        strategy: Strategy,
        win: Option<Solution>,
    ) -> Result<Self, LimitError> {
        let (start, scale) = number_at(setup, address)?;
        let (steps, last_win) = match &strategy {
            Strategy::Search(_) => (STEPS_FOR_SEARCH, win),
            Strategy::Keys(keys) => (STEPS_FOR_KEYS, Some(keys.clone())),
        };
        let mut stride = (end - start) / steps;
        if scale.whole {
            stride = stride.abs().ceil().copysign(stride);
        }
        Ok(Self {
            setup: setup.clone(),
            address,
            scale,
            strategy,
            last_win,
            end,
            stride,
            wins: start,
            fails: None,
            trial: None,
        })
    }

    /// `None` once the limit is known to 1%, or every value up to the end has won.
    fn next_value(&self) -> Option<f32> {
        let wins = self.wins;
        let Some(fails) = self.fails else {
            let is_last = (self.end - wins).abs() <= 1.001 * self.stride.abs();
            let next = if is_last {
                self.end
            } else {
                wins + self.stride
            };
            return (wins != self.end).then_some(next);
        };
        let middle = wins.midpoint(fails);
        let middle = if self.scale.whole {
            middle.round()
        } else {
            format!("{middle:.3e}").parse().ok()?
        };
        // The stride gives a floor, because a limit at zero is never known to 1% of itself.
        let size = wins.abs().min(fails.abs()).max(0.1 * self.stride.abs());
        let is_close = (wins - fails).abs() <= 0.01 * size;
        (!is_close && middle != wins && middle != fails).then_some(middle)
    }

    pub fn is_found(&self) -> bool {
        self.next_value().is_none()
    }

    /// The value under test, and the progress of that test.
    pub fn testing(&self) -> Option<(f32, f32)> {
        match self.trial.as_ref()? {
            (value, Trial::Replay(_)) => Some((*value, 0.0)),
            (value, Trial::Search(search)) => Some((*value, search.progress())),
        }
    }

    /// `None` if the scene would refuse the value.
    fn setup_with(&self, number: f32) -> Option<Setup> {
        let old = self.setup.opening_stage().value(self.address)?;
        let new = self.address.spec().param_type.with_number(&old, number);
        let edit = Action::Set(self.address, new.into());
        let mut setup = self.setup.clone();
        // If the scene's own actions set this value at tick 0, the edit has to come after them.
        if !setup.stage.attempt(&edit)
            || number_at(&setup, self.address).is_ok_and(|(actual, _)| actual != number)
        {
            setup.opening_stage().perform(&edit).ok()?;
            setup.log.push(0, edit);
        }
        Some(setup)
    }

    /// Tests `value` with `keys`, or else by a search. If neither is possible, the value fails.
    fn begin_trial(&mut self, value: f32, keys: Option<Solution>) {
        let trial = match (self.setup_with(value), keys, &self.strategy) {
            (Some(setup), Some(keys), _) => Some(Trial::Replay(Replay::new(&setup, keys).into())),
            (Some(setup), None, &Strategy::Search(effort)) => {
                let search = Search::new(&setup, effort).ok();
                search.map(|search| Trial::Search(search.into()))
            }
            _ => None,
        };
        match trial {
            Some(trial) => self.trial = Some((value, trial)),
            None => self.fails = Some(value),
        }
    }

    /// Does a few ticks' work.
    pub fn step(&mut self) {
        let Some((value, mut trial)) = self.trial.take() else {
            if let Some(value) = self.next_value() {
                self.begin_trial(value, self.last_win.clone());
            }
            return;
        };
        let has_won = match &mut trial {
            Trial::Replay(replay) => replay.step(),
            Trial::Search(search) => step_search(search),
        };
        match (has_won, trial) {
            (None, trial) => self.trial = Some((value, trial)),
            (Some(true), Trial::Replay(_)) => self.wins = value,
            (Some(false), Trial::Replay(_)) => self.begin_trial(value, None),
            (Some(true), Trial::Search(search)) => {
                self.wins = value;
                self.last_win = search.win;
            }
            (Some(false), Trial::Search(_)) => self.fails = Some(value),
        }
    }
}

/// Returns the verdict, once the search has one and has also freed its memory.
fn step_search(search: &mut Search) -> Option<bool> {
    let Some(has_won) = search.verdict() else {
        search.step();
        return None;
    };
    (!search.free_some_memory()).then_some(has_won)
}
