//! Which of a game's levels can be won. It works in small steps, and the cheapest tests come first.

use bevy::prelude::*;

use super::search::{NoPlayer, Replay, Search, SearchOptions, Solution, Threads};
use crate::files::error::SceneError;
use crate::scene::{LevelReader, SceneFile};
use crate::sim::replay::Setup;

#[derive(Clone, Debug)]
pub enum Verdict {
    Won(Solution),
    /// The place nearest to the goal that was reached, and the keys that lead there.
    NotFound(Vec2, Solution),
    /// The level has nothing that would win it.
    NoEnding,
    /// It cannot be opened or searched, for this reason.
    Failed(String),
}

impl Verdict {
    pub fn is_won(&self) -> bool {
        matches!(self, Self::Won(_))
    }

    /// `None` while the search has neither won nor given up.
    pub fn of(search: &Search) -> Option<Self> {
        if search.has_no_ending() {
            return Some(Self::NoEnding);
        }
        search.verdict()?;
        Some(match (&search.win, search.overrun, search.closest()) {
            (Some(win), ..) => Self::Won(win.clone()),
            (None, Some(overrun), _) => Self::Failed(overrun.to_string()),
            (None, None, closest) => {
                let (place, keys) = closest.unwrap_or_default();
                Self::NotFound(place, keys)
            }
        })
    }
}

#[derive(Clone, Default)]
pub struct LevelRow {
    pub name: String,
    /// `None` until a test has had something to say.
    pub verdict: Option<Verdict>,
    /// Whether no more tests are to come. Until then, a level that is not found may yet be won.
    pub is_final: bool,
    /// The share of its search's effort that is spent, while it is being searched.
    pub progress: Option<f32>,
    /// Whether it was won before the last change, if that is known.
    pub was_won: Option<bool>,
    /// The guesses that its verdict rests on.
    pub guesses: Vec<String>,
    /// Keys that have won it at some tuning.
    pub known_win: Option<Solution>,
    /// How many of the tests it has been through. The first is to replay the known win.
    tests_done: usize,
}

impl LevelRow {
    /// An untested row for each level of a game. Each keeps the known win of its row in `old`.
    pub fn list(game: &SceneFile, old: &[Self]) -> Vec<Self> {
        let mut names: Vec<&str> = game.levels().collect();
        if names.is_empty() {
            names.push("");
        }
        let row = |name: &str| {
            let before = old.iter().find(|row| row.name == name);
            let was_won = |row: &Self| row.verdict.as_ref().map(Verdict::is_won).or(row.was_won);
            Self {
                name: name.to_owned(),
                was_won: before.and_then(was_won),
                known_win: before.and_then(|row| row.known_win.clone()),
                ..default()
            }
        };
        names.into_iter().map(row).collect()
    }

    pub fn is_won(&self) -> bool {
        self.verdict.as_ref().is_some_and(Verdict::is_won)
    }

    /// Has the level tested afresh, beginning with these keys.
    pub fn offer_win(&mut self, keys: Solution) {
        self.known_win = Some(keys);
        self.verdict = None;
        self.is_final = false;
        self.tests_done = 0;
    }

    fn next_test(&self, setup: &Setup, efforts: &[u64]) -> Result<Test, NoPlayer> {
        if let (0, Some(keys)) = (self.tests_done, &self.known_win) {
            let replay = Replay::new(setup, keys.with_time_to_spare());
            return Ok(Test::Replay(replay.into()));
        }
        let options = SearchOptions {
            guide: self.known_win.clone(),
            ..SearchOptions::effort(efforts[self.tests_done - 1])
        };
        Ok(Test::Search(Search::new(setup, options)?.into()))
    }

    /// `verdict` is `None` for a replay that did not win.
    fn note_result(&mut self, verdict: Option<Verdict>, searches: usize) {
        self.progress = None;
        self.tests_done += 1;
        self.is_final = match &verdict {
            None | Some(Verdict::NotFound(..)) => self.tests_done > searches,
            Some(_) => true,
        };
        if let Some(Verdict::Won(win)) = &verdict {
            self.known_win = Some(win.clone());
        }
        // A short search says little of a level that has never been searched in full.
        self.verdict = verdict.filter(|_| self.is_final || self.was_won.is_some());
    }
}

enum Test {
    Replay(Box<Replay>),
    Search(Box<Search>),
}

/// Fills in the rows of a game.
pub struct LevelTable {
    pub rows: Vec<LevelRow>,
    /// The row that others are taken in order of their distance from.
    nearest: usize,
    /// Every level is searched with the first of these before any is with the next.
    efforts: Vec<u64>,
    reader: LevelReader,
    /// The row under test, and its test.
    active: Option<(usize, Test)>,
}

impl LevelTable {
    /// Goes on from whatever tests the rows have had, nearest to the open level first.
    pub fn new(
        game: &SceneFile,
        mut rows: Vec<LevelRow>,
        efforts: &[u64],
    ) -> Result<Self, SceneError> {
        for row in &mut rows {
            row.progress = None;
        }
        let open = rows.iter().position(|row| row.name == game.level());
        Ok(Self {
            rows,
            nearest: open.unwrap_or(0),
            efforts: efforts.to_vec(),
            reader: game.level_reader()?,
            active: None,
        })
    }

    /// The level of this row, as the table has it.
    pub fn level(&self, index: usize) -> Result<SceneFile, SceneError> {
        self.reader.open(&self.rows[index].name)
    }

    /// Does a little of the work, and returns whether there was any.
    pub fn step(&mut self, threads: Threads) -> bool {
        let Some((index, test)) = &mut self.active else {
            return self.begin_next_test();
        };
        let row = &mut self.rows[*index];
        let verdict = match test {
            Test::Replay(replay) => match replay.step() {
                None => return true,
                Some(has_won) => has_won.then(|| Verdict::Won(replay.played())),
            },
            Test::Search(search) => match Verdict::of(search) {
                None => {
                    search.step(threads);
                    row.progress = Some(search.progress());
                    return true;
                }
                verdict => verdict,
            },
        };
        row.note_result(verdict, self.efforts.len());
        self.active = None;
        true
    }

    fn begin_next_test(&mut self) -> bool {
        for row in self.rows.iter_mut().filter(|row| row.known_win.is_none()) {
            row.tests_done = row.tests_done.max(1);
        }
        let open = (0..self.rows.len()).filter(|index| !self.rows[*index].is_final);
        let Some(index) =
            open.min_by_key(|index| (self.rows[*index].tests_done, index.abs_diff(self.nearest)))
        else {
            return false;
        };
        let level = self.level(index);
        let row = &mut self.rows[index];
        let test = level.and_then(|level| {
            row.guesses = level.document.level_guesses();
            // A level that has no room for the player says so in a warning.
            row.next_test(&level.setup(), &self.efforts)
                .map_err(|error| {
                    SceneError::new("", level.warnings().last().unwrap_or(&error.to_string()))
                })
        });
        match test {
            Ok(test) => self.active = Some((index, test)),
            Err(error) => row.note_result(Some(Verdict::Failed(error.to_string())), 0),
        }
        true
    }
}
