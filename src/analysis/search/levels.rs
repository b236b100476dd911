//! Which of a game's levels can be won. It works in small steps, and the cheapest tests come first.

use bevy::prelude::*;

use super::go_explore::Search;
use super::problem::NoPlayer;
use super::solution::{Replay, Solution};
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

#[derive(Default)]
pub struct LevelRow {
    pub name: String,
    /// `None` while it is still being searched.
    pub verdict: Option<Verdict>,
    /// Whether it was won before the last change, if that is known.
    pub was_won: Option<bool>,
    /// The guesses that its verdict rests on.
    pub guesses: Vec<String>,
    /// Keys that have won it at some tuning.
    pub known_win: Option<Solution>,
    /// How many of the tests it has been through. The first is to replay the known win.
    tests_done: usize,
}

enum Test {
    Replay(Box<Replay>),
    Search(Box<Search>),
}

pub struct LevelTable {
    pub rows: Vec<LevelRow>,
    pub tick_rate: f32,
    /// The row that others are taken in order of their distance from.
    pub nearest: usize,
    /// Every level is searched with the first of these before any is with the next.
    efforts: Vec<u64>,
    reader: LevelReader,
    /// The row under test, and its test.
    active: Option<(usize, Test)>,
    /// Searches that are over. Freeing one all at once would stall a frame.
    stale: Vec<Search>,
}

impl LevelTable {
    pub fn new(scene: &SceneFile, efforts: &[u64]) -> Result<Self, SceneError> {
        let mut table = Self {
            rows: Vec::new(),
            tick_rate: 0.0,
            nearest: 0,
            efforts: efforts.to_vec(),
            reader: scene.level_reader()?,
            active: None,
            stale: Vec::new(),
        };
        table.list_levels(scene);
        Ok(table)
    }

    /// Begins again for a game that has changed. Each level keeps its known win.
    pub fn restart(&mut self, scene: &SceneFile) -> Result<(), SceneError> {
        self.reader = scene.level_reader()?;
        self.end_test();
        self.list_levels(scene);
        Ok(())
    }

    fn list_levels(&mut self, scene: &SceneFile) {
        let mut old = std::mem::take(&mut self.rows);
        let mut names: Vec<&str> = scene.levels().collect();
        if names.is_empty() {
            names.push("");
        }
        for name in names {
            let before = old
                .iter()
                .position(|row| row.name == name)
                .map(|index| old.remove(index))
                .unwrap_or_default();
            self.rows.push(LevelRow {
                name: name.to_owned(),
                was_won: before
                    .verdict
                    .as_ref()
                    .map(Verdict::is_won)
                    .or(before.was_won),
                known_win: before.known_win,
                ..default()
            });
        }
        self.tick_rate = scene.document.settings.tick_rate;
    }

    /// Has a level that is not won tried with these keys, which have been seen to win it.
    pub fn offer_win(&mut self, index: usize, keys: Solution) {
        if self.rows[index]
            .verdict
            .as_ref()
            .is_some_and(Verdict::is_won)
        {
            return;
        }
        if self
            .active
            .as_ref()
            .is_some_and(|(active, _)| *active == index)
        {
            self.end_test();
        }
        let row = &mut self.rows[index];
        (row.known_win, row.verdict, row.tests_done) = (Some(keys), None, 0);
    }

    pub fn is_finished(&self) -> bool {
        self.rows.iter().all(|row| row.verdict.is_some())
    }

    /// The row that is being searched, and the share of its effort that is spent.
    pub fn searching(&self) -> Option<(usize, f32)> {
        match &self.active {
            Some((index, Test::Search(search))) => Some((*index, search.progress())),
            _ => None,
        }
    }

    /// The level of this row, as the table has it.
    pub fn level(&self, index: usize) -> Result<SceneFile, SceneError> {
        self.reader.open(&self.rows[index].name)
    }

    /// Does a little of the work, and returns whether there was any.
    pub fn step(&mut self) -> bool {
        if let Some(search) = self.stale.last_mut() {
            if !search.free_some_memory() {
                self.stale.pop();
            }
            return true;
        }
        let (index, verdict) = match &mut self.active {
            None => return self.begin_next_test(),
            Some((index, Test::Replay(replay))) => match replay.step() {
                None => return true,
                Some(has_won) => (*index, has_won.then(|| Verdict::Won(replay.played()))),
            },
            Some((index, Test::Search(search))) => match Verdict::of(search) {
                None => {
                    search.step();
                    return true;
                }
                verdict => (*index, verdict),
            },
        };
        self.end_test();
        let row = &mut self.rows[index];
        row.tests_done += 1;
        let has_more_effort = row.tests_done <= self.efforts.len();
        row.verdict =
            verdict.filter(|verdict| !matches!(verdict, Verdict::NotFound(..)) || !has_more_effort);
        if let Some(Verdict::Won(win)) = &row.verdict {
            row.known_win = Some(win.clone());
        }
        true
    }

    fn end_test(&mut self) {
        if let Some((_, Test::Search(search))) = self.active.take() {
            self.stale.push(*search);
        }
    }

    fn begin_next_test(&mut self) -> bool {
        for row in self.rows.iter_mut().filter(|row| row.known_win.is_none()) {
            row.tests_done = row.tests_done.max(1);
        }
        let open = (0..self.rows.len()).filter(|index| self.rows[*index].verdict.is_none());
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
            Err(error) => row.verdict = Some(Verdict::Failed(error.to_string())),
        }
        true
    }
}

impl LevelRow {
    fn next_test(&self, setup: &Setup, efforts: &[u64]) -> Result<Test, NoPlayer> {
        if let (0, Some(keys)) = (self.tests_done, &self.known_win) {
            return Ok(Test::Replay(
                Replay::new(setup, keys.clone().with_time_to_spare()).into(),
            ));
        }
        let search = Search::new(setup, efforts[self.tests_done - 1])?;
        Ok(Test::Search(search.into()))
    }
}
