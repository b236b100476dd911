//! Which of a game's meanings are guesses, and confirming them.

use indexmap::IndexSet;

use crate::import::gameplay::Feature;
use crate::import::roles::{Meaning, Role};
use crate::scene::document::Document;
use crate::scene::document::level::PointOfView;
use crate::sim::replay::Place;

/// The guesses that are about no name in a map.
pub const VIEW: &str = "view";
pub const ENDING: &str = "ending";
pub const START: &str = "start";
/// It is listed as `character.speed` and so on, once for each number that was guessed.
pub const CHARACTER: &str = "character";

impl Document {
    pub fn is_listed_as_guess(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.game
            .guesses
            .iter()
            .any(|guess| guess.to_lowercase() == name)
    }

    pub(super) fn list_as_guess(&mut self, name: &str) {
        if !self.is_listed_as_guess(name) {
            self.game.guesses.push(name.to_owned());
        }
    }

    pub(super) fn settle_guess(&mut self, name: &str) {
        let name = name.to_lowercase();
        self.game
            .guesses
            .retain(|guess| guess.to_lowercase() != name);
    }

    /// The player's numbers that were taken from names in an engine's project.
    pub fn guessed_numbers(&self) -> impl Iterator<Item = &str> {
        let guesses = self.game.guesses.iter();
        guesses.filter_map(|guess| guess.strip_prefix(CHARACTER)?.strip_prefix('.'))
    }

    /// Whether nobody has said what it is, though it plays a part or may matter.
    pub fn is_guess(&self, feature: &Feature) -> bool {
        if feature.is_from_legend {
            // An object that is named `start` is certain, whatever else goes by that word.
            return self.is_listed_as_guess(&feature.name)
                && !feature.name.eq_ignore_ascii_case(START);
        }
        !feature.name.is_empty()
            && !self.game.confirmed.contains(&feature.name)
            && (feature.lacks_meaning() || !feature.is_certain && !feature.is_decoration())
    }

    /// The guesses that any level rests on.
    pub fn guesses(&self) -> Vec<String> {
        let survey = self.survey();
        let lacks_starts = survey.levels.iter().any(|level| !level.has_start);
        let mut guesses = self.guesses_among(survey.rows.iter().map(|row| &row.feature));
        if lacks_starts
            && self.game.has_levels
            && self.starts_at_the_start()
            && self.level.start.is_none()
        {
            guesses.insert(START.to_owned());
        }
        guesses.into_iter().collect()
    }

    /// The guesses that the open level rests on.
    pub fn level_guesses(&self) -> Vec<String> {
        let features = self.level.report.iter().flat_map(|report| &report.features);
        self.guesses_among(features).into_iter().collect()
    }

    pub fn is_start_a_guess(&self) -> bool {
        self.level.is_start_guessed && self.starts_at_the_start()
    }

    fn starts_at_the_start(&self) -> bool {
        self.level
            .script
            .spawns()
            .any(|spawn| spawn.place == Place::Start)
    }

    fn guesses_among<'a>(&self, features: impl Iterator<Item = &'a Feature>) -> IndexSet<String> {
        let choices = [VIEW, ENDING]
            .into_iter()
            .filter(|name| self.is_listed_as_guess(name));
        let start = self.is_start_a_guess().then_some(START);
        let names = features
            .filter(|feature| self.is_guess(feature))
            .map(|feature| &*feature.name);
        choices
            .chain(self.guessed_numbers().next().map(|_| CHARACTER))
            .chain(start)
            .chain(names)
            .map(str::to_owned)
            .collect()
    }

    /// Takes each of these for what it is now.
    pub(in crate::scene::document) fn confirm(&mut self, names: &[String]) {
        let survey = self.survey();
        for name in names {
            let rows = survey.rows.iter().filter(|row| row.feature.name == *name);
            let mut meanings = rows.map(|row| match &row.feature {
                feature if feature.guess == Some(Role::Start) => Role::Start.meaning(),
                feature => feature.meaning.clone(),
            });
            let meaning: Option<Meaning> = meanings.next();
            if meanings.any(|other| Some(other) != meaning) {
                self.game.confirmed.push(name.clone());
                continue;
            }
            if let Some(meaning) = meaning
                && self.map_options().legend.of_name(name).is_none()
            {
                self.legend.insert(name.clone(), meaning.into());
            }
            match (&**name, self.level.arena.start) {
                (CHARACTER, _) => self
                    .game
                    .guesses
                    .retain(|guess| !guess.starts_with(&format!("{CHARACTER}."))),
                (VIEW, _) => self.game.point_of_view = Some(self.point_of_view()),
                (START, Some(start)) if self.level.is_start_guessed => {
                    self.set_start(start.position)
                }
                _ => {}
            }
            self.settle_guess(name);
        }
    }

    /// Choosing the view that it has already leaves the player's tuning alone.
    pub(in crate::scene::document) fn choose_point_of_view(&mut self, view: PointOfView) {
        if view != self.point_of_view() {
            self.set_point_of_view(view);
        }
        self.game.point_of_view = Some(view);
        self.settle_guess(VIEW);
    }
}
