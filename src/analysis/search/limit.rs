//! How far one value can go before a level is no longer won, found by stepping away and then halving.

use thiserror::Error;

use super::{Replay, Search, Solution};
use crate::sim::params::Scale;
use crate::sim::replay::{Action, Address, Setup};

/// Played keys may win again further off, so they are followed from here in this many steps.
const STEPS_FOR_KEYS: f32 = 40.0;
/// A win costs far less than a search that finds none, so it pays to come at the limit from the winning side.
const STEPS_FOR_SEARCH: f32 = 8.0;

#[derive(Debug, Error)]
pub enum LimitError {
    #[error(
        "this is not a number that the scene has; choose one with a slider, and give it a value if it is off"
    )]
    NotANumber,
}

/// What has to win.
#[derive(Clone)]
pub enum Strategy {
    /// With this effort.
    Search(u64),
    Keys(Solution),
}

enum LimitTrial {
    /// Some keys, which for a search are its last win. They often win again, at no cost.
    Replay(Box<Replay>),
    Search(Box<Search>),
}

/// It begins at a value that is known to win.
pub struct Limit {
    setup: Setup,
    address: Address,
    scale: Scale,
    contender: Strategy,
    last_win: Option<Solution>,
    end: f32,
    stride: f32,
    /// The furthest value that has won so far, and the nearest that has not.
    pub wins: f32,
    pub fails: Option<f32>,
    /// The value under test.
    trial: Option<(f32, LimitTrial)>,
}

/// The value at `address` as the run begins, and its slider.
pub fn number_at(setup: &Setup, address: Address) -> Result<(f32, Scale), LimitError> {
    let param_type = address.spec().param_type;
    let number = setup
        .opening_stage()
        .value(address)
        .and_then(|value| param_type.number_in(&value));
    number.zip(param_type.scale()).ok_or(LimitError::NotANumber)
}

impl Limit {
    /// Toward `end`. `win` is a way that wins at the scene's own value, if one is known.
    pub fn new(
        setup: &Setup,
        address: Address,
        end: f32,
        contender: Strategy,
        win: Option<Solution>,
    ) -> Result<Self, LimitError> {
        let (own, scale) = number_at(setup, address)?;
        let (stride, last_win) = match &contender {
            Strategy::Search(_) => ((end - own) / STEPS_FOR_SEARCH, win),
            Strategy::Keys(way) => ((end - own) / STEPS_FOR_KEYS, Some(way.clone())),
        };
        let stride = if scale.whole {
            stride.abs().ceil().copysign(stride)
        } else {
            stride
        };
        Ok(Self {
            setup: setup.clone(),
            address,
            scale,
            contender,
            last_win,
            end,
            stride,
            wins: own,
            fails: None,
            trial: None,
        })
    }

    /// `None` once the limit is known to 1%, or there is none.
    fn next_value(&self) -> Option<f32> {
        let Some(fails) = self.fails else {
            let is_last = (self.end - self.wins).abs() <= 1.001 * self.stride.abs();
            return (self.wins != self.end).then_some(if is_last {
                self.end
            } else {
                self.wins + self.stride
            });
        };
        let middle = self.wins.midpoint(fails);
        let middle = if self.scale.whole {
            middle.round()
        } else {
            format!("{middle:.3e}").parse().ok()?
        };
        // Toward zero, 1% of the value would never be reached.
        let is_close = (self.wins - fails).abs()
            <= 0.01
                * self
                    .wins
                    .abs()
                    .min(fails.abs())
                    .max(0.1 * self.stride.abs());
        (!is_close && middle != self.wins && middle != fails).then_some(middle)
    }

    pub fn is_found(&self) -> bool {
        self.next_value().is_none()
    }

    /// The value under test, and how far that has got.
    pub fn testing(&self) -> Option<(f32, f32)> {
        self.trial.as_ref().map(|(value, trial)| {
            (
                *value,
                if let LimitTrial::Search(search) = trial {
                    search.progress()
                } else {
                    0.0
                },
            )
        })
    }

    /// `None` if the scene would refuse the value.
    fn setup_with(&self, number: f32) -> Option<Setup> {
        let value = self
            .address
            .spec()
            .param_type
            .with_number(&self.setup.opening_stage().value(self.address)?, number);
        let (edit, mut setup) = (Action::Set(self.address, value.into()), self.setup.clone());
        // A value that the scene's own actions give at tick 0 has to be set after them.
        if !setup.stage.attempt(&edit)
            || number_at(&setup, self.address).is_ok_and(|(own, _)| own != number)
        {
            setup.opening_stage().perform(&edit).ok()?;
            setup.log.push(0, edit);
        }
        Some(setup)
    }

    fn search(&self, setup: &Setup) -> Option<LimitTrial> {
        let Strategy::Search(effort) = self.contender else {
            return None;
        };
        Some(LimitTrial::Search(Box::new(
            Search::new(setup, effort).ok()?,
        )))
    }

    /// Does a few ticks' work.
    pub fn step(&mut self) {
        let (value, next) = match self.trial.take() {
            None => {
                let Some(value) = self.next_value() else {
                    return;
                };
                let replay = |setup: &Setup| {
                    Some(LimitTrial::Replay(Box::new(Replay::new(
                        setup,
                        self.last_win.clone()?,
                    ))))
                };
                (
                    value,
                    self.setup_with(value)
                        .and_then(|setup| replay(&setup).or_else(|| self.search(&setup))),
                )
            }
            Some((value, LimitTrial::Replay(mut replay))) => match replay.step() {
                None => (value, Some(LimitTrial::Replay(replay))),
                Some(true) => return self.wins = value,
                Some(false) => (
                    value,
                    self.setup_with(value).and_then(|setup| self.search(&setup)),
                ),
            },
            Some((value, LimitTrial::Search(mut search))) => match search.verdict() {
                None => {
                    search.step();
                    (value, Some(LimitTrial::Search(search)))
                }
                Some(_) if search.free_some_memory() => (value, Some(LimitTrial::Search(search))),
                Some(true) => return (self.wins, self.last_win) = (value, search.win),
                Some(false) => (value, None),
            },
        };
        match next {
            Some(trial) => self.trial = Some((value, trial)),
            None => self.fails = Some(value),
        }
    }
}
