//! How far one value can go before a level is no longer won.
//!
//! It steps away from the scene's own value until a step fails, and then bisects. The last win
//! guides each search, which gives up once it stops getting further along that win's route. Failures
//! take nearly all of the time, so only the failure next to the last win gets a patient search.

use thiserror::Error;

use super::search::{Replay, Search, SearchOptions, Solution, Threads};
use crate::sim::params::Scale;
use crate::sim::replay::{Action, Address, Setup};

/// Fixed keys may fail and then win again further on, so their steps are small.
const STEPS_FOR_KEYS: f32 = 40.0;
/// A win is a good guide only at a value near its own, so stepping beats bisecting at once.
const STEPS_FOR_SEARCH: f32 = 8.0;
/// The effort is this many times the patience of a value's first search, and of its last.
const EFFORT_PER_FIRST_PATIENCE: u64 = 10;
const EFFORT_PER_FINAL_PATIENCE: u64 = 4;

#[derive(Debug, Error)]
pub enum LimitError {
    #[error(
        "this is not a number that the scene has; choose one with a slider, and give it a value if it is off"
    )]
    NotANumber,
}

/// How the level is played at each value.
#[derive(Clone, Copy)]
pub enum Strategy {
    /// By a search with this effort.
    Search(u64),
    /// With the keys of the first win every time.
    SameKeys,
}

#[derive(Clone, Copy)]
pub enum Direction {
    /// As low as the value may be. A positive value is not followed below zero.
    Down,
    /// To the end of its slider.
    Up,
}

enum Trial {
    Replay(Box<Replay>),
    Search(Box<Search>),
}

/// A value that has not won.
#[derive(Clone, Copy)]
struct Failure {
    value: f32,
    /// Whether it has had all the effort that it may have.
    is_final: bool,
}

pub struct Limit {
    setup: Setup,
    address: Address,
    scale: Scale,
    strategy: Strategy,
    last_win: Solution,
    end: f32,
    stride: f32,
    /// The furthest value that has won so far.
    pub wins: f32,
    /// The values beyond it that have failed, with the nearest last.
    failures: Vec<Failure>,
    /// The test that is under way, and what it will mean if it fails.
    trial: Option<(Trial, Failure)>,
}

/// The value at `address` when the run begins, and its slider's scale.
pub fn number_at(setup: &Setup, address: Address) -> Result<(f32, Scale), LimitError> {
    let param_type = address.spec().param_type;
    let value = setup.opening_stage().value(address);
    let number = value.and_then(|value| param_type.number_in(&value));
    number.zip(param_type.scale()).ok_or(LimitError::NotANumber)
}

impl Limit {
    /// Goes from the scene's own value, at which `win` wins.
    pub fn new(
        setup: &Setup,
        address: Address,
        direction: Direction,
        strategy: Strategy,
        win: Solution,
    ) -> Result<Self, LimitError> {
        let (start, scale) = number_at(setup, address)?;
        let slider = scale.for_cell(setup.stage.arena.cell.min_element()).slider;
        let end = match direction {
            Direction::Down if start < 0.0 => slider.0.min(start),
            Direction::Down => scale.limit.0.max(0.0),
            Direction::Up => slider.1.max(start),
        };
        let steps = match strategy {
            Strategy::Search(_) => STEPS_FOR_SEARCH,
            Strategy::SameKeys => STEPS_FOR_KEYS,
        };
        Ok(Self {
            setup: setup.clone(),
            address,
            scale,
            strategy,
            last_win: win,
            end,
            stride: (end - start) / steps,
            wins: start,
            failures: Vec::new(),
            trial: None,
        })
    }

    /// The gap between the round numbers near `value`: 1, 2 or 5 times a power of ten, and at most
    /// 1% of it. Only those are tried, so that the answer does not depend on the starting value.
    fn spacing(&self, value: f32) -> f64 {
        // The stride gives a floor, because a limit at zero is never known to 1% of itself.
        let size = f64::from(value.abs().max(0.1 * self.stride.abs()).max(1e-6)) / 100.0;
        let power = libm::exp10(libm::log10(size).floor());
        let leading = [5.0, 2.0].into_iter().find(|digit| digit * power <= size);
        let spacing = leading.unwrap_or(1.0) * power;
        if self.scale.whole {
            spacing.max(1.0)
        } else {
            spacing
        }
    }

    fn rounded(&self, value: f32) -> f32 {
        let spacing = self.spacing(value);
        ((f64::from(value) / spacing).round() * spacing) as f32
    }

    /// The next test, as the failure that it may turn out to be. `None` once the limit is known, or
    /// every value up to the end has won.
    fn next_test(&self) -> Option<Failure> {
        let wins = self.wins;
        let is_before = |value: f32, end: f32| (value - wins) * (end - value) > 0.0;
        let first_test = |value: f32| Failure {
            value,
            is_final: matches!(self.strategy, Strategy::SameKeys),
        };
        let Some(&nearest) = self.failures.last() else {
            let stride = self.stride.abs().max(1.5 * self.spacing(wins) as f32);
            let next = self.rounded(wins + stride.copysign(self.stride));
            let next = if is_before(next, self.end) {
                next
            } else {
                self.end
            };
            return (wins != self.end).then(|| first_test(next));
        };
        let middle = self.rounded(wins.midpoint(nearest.value));
        if is_before(middle, nearest.value) {
            return Some(first_test(middle));
        }
        (!nearest.is_final).then_some(Failure {
            is_final: true,
            ..nearest
        })
    }

    pub fn is_found(&self) -> bool {
        self.next_test().is_none()
    }

    /// The nearest value that has not won.
    #[cfg(test)]
    pub fn fails(&self) -> Option<f32> {
        self.failures.last().map(|failure| failure.value)
    }

    /// The value under test, and the progress of that test.
    pub fn testing(&self) -> Option<(f32, f32)> {
        match self.trial.as_ref()? {
            (Trial::Search(search), test) if test.is_final => Some((test.value, search.progress())),
            (_, test) => Some((test.value, 0.0)),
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

    /// `None` if the level cannot be played at that value.
    fn new_trial(&self, test: Failure) -> Option<Trial> {
        let setup = self.setup_with(test.value)?;
        let win = self.last_win.clone();
        let Strategy::Search(effort) = self.strategy else {
            return Some(Trial::Replay(Replay::new(&setup, win).into()));
        };
        let divisor = if test.is_final {
            EFFORT_PER_FINAL_PATIENCE
        } else {
            EFFORT_PER_FIRST_PATIENCE
        };
        let options = SearchOptions {
            patience: Some(effort / divisor),
            guide: Some(win),
            ..SearchOptions::effort(effort)
        };
        Some(Trial::Search(Search::new(&setup, options).ok()?.into()))
    }

    /// Does a few milliseconds' work.
    pub fn step(&mut self, threads: Threads) {
        let Some((trial, test)) = &mut self.trial else {
            if let Some(test) = self.next_test() {
                match self.new_trial(test) {
                    Some(trial) => self.trial = Some((trial, test)),
                    None => self.note_result(test, false),
                }
            }
            return;
        };
        let has_won = match trial {
            Trial::Replay(replay) => replay.step(),
            Trial::Search(search) => {
                search.step(threads);
                if let Some(win) = &search.win {
                    self.last_win = win.clone();
                }
                search.verdict()
            }
        };
        if let Some(has_won) = has_won {
            let test = *test;
            self.note_result(test, has_won);
        }
    }

    fn note_result(&mut self, test: Failure, has_won: bool) {
        self.trial = None;
        self.failures.pop_if(|earlier| earlier.value == test.value);
        if has_won {
            self.wins = test.value;
        } else {
            self.failures.push(test);
        }
    }
}
