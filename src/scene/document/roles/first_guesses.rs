//! What a game's maps are taken for when they are opened with no scene.

use std::collections::BTreeMap;

use super::character::point_of_view_of;
use super::endings::Ending;
use super::guesses::{ENDING, START, VIEW};
use crate::files::error::SceneError;
use crate::import::game::{Survey, SurveyRow, WayOut};
use crate::import::level::Character;
use crate::import::roles::naming_conventions::has_word;
use crate::import::roles::{Meaning, Role};
use crate::scene::document::Document;
use crate::scene::document::level::PointOfView;
use crate::sim::replay::Place;

impl Document {
    /// Whether the open room has no way to win, and one that it leads to has.
    pub fn needs_joining(&self) -> bool {
        let maps = &self.game.maps;
        let Some(own) = maps
            .find(&self.level.name, false)
            .filter(|_| maps.has_adjoining_rooms())
        else {
            return false;
        };
        let survey = self.survey();
        let rooms_with = |role: Role| -> Vec<usize> {
            let rows = survey
                .rows
                .iter()
                .filter(|row| row.feature.role() == Some(role));
            rows.flat_map(|row| row.levels.iter().copied()).collect()
        };
        let mut winning = rooms_with(Role::Exit);
        if winning.is_empty() {
            winning = rooms_with(Role::Pickup);
        }
        !winning.contains(&own)
            && maps
                .rooms_joined_to(own)
                .iter()
                .any(|room| winning.contains(room))
    }

    /// Gives the game a player, a legend, a point of view and an ending.
    pub fn fit_to_maps(&mut self, character: Option<&Character>) -> Result<(), SceneError> {
        self.add_player();
        let has_layers = self.game.maps.has_layers();
        if let Some(character) = character {
            self.start_at(character);
        }
        if has_layers {
            self.guess_legend();
        }
        let survey = self.survey();
        self.guess_point_of_view(&survey, character.and_then(point_of_view_of));
        if let Some(character) = character {
            self.take_character(character);
        }
        self.guess_ending(&survey);

        if has_layers && !self.game.has_levels {
            self.list_as_guess(START);
        }
        self.import_map()?;
        if !self.level.is_start_guessed {
            self.settle_guess(START);
        }
        if self.level.arena.start.is_none() {
            self.place_player(Place::Anywhere);
        }
        Ok(())
    }

    fn guess_legend(&mut self) {
        let mut survey = self.survey();
        let stated = self.map_options().legend;
        let alike = survey.walls_by_likeness();
        for name in alike.iter().filter(|name| stated.of_name(name).is_none()) {
            self.give_role(name, Role::Wall);
            self.list_as_guess(name);
        }
        if !alike.is_empty() {
            survey = self.survey();
        }
        for (row, role) in agreed_roles(&survey) {
            let feature = &row.feature;
            if feature.is_from_legend {
                self.provide_for(role);
            } else {
                self.give_role(&feature.name, role);
                if !feature.is_certain || feature.role() != Some(role) {
                    self.list_as_guess(&feature.name);
                }
            }
        }
    }

    /// `by_script` is the view that the way an engine steers its player leaves no doubt of.
    fn guess_point_of_view(&mut self, survey: &Survey, by_script: Option<PointOfView>) {
        let evidence = survey.view;
        let has_layers = self.game.maps.has_layers();
        // A text map has too little in it to tell by, so it is from above unless the user says.
        let is_side_view = has_layers && evidence.is_side_view();
        let likely = if is_side_view {
            PointOfView::Side
        } else {
            PointOfView::Top
        };
        let view = self.game.point_of_view.or(by_script).unwrap_or(likely);
        self.set_point_of_view(view);
        let is_doubtful = if has_layers {
            !evidence.is_sure()
        } else {
            evidence.is_side_view()
        };
        if self.game.point_of_view.or(by_script).is_none() && is_doubtful {
            self.list_as_guess(VIEW);
        }
        // Seen from above, water is more often in the way than swum in.
        if view == PointOfView::Top {
            for name in self.game.guesses.clone() {
                if self
                    .legend
                    .get(&name)
                    .is_some_and(|entry| entry.meaning == Role::Water.meaning())
                {
                    self.give_role(&name, Role::Nothing);
                }
            }
        }
    }

    fn guess_ending(&mut self, survey: &Survey) {
        let is_most = |count: usize| count > 0 && 2 * count >= survey.levels.len();
        let leaving = |way: WayOut| {
            survey
                .levels
                .iter()
                .filter(|level| level.way_out == Some(way))
                .count()
        };
        let ending = if !survey.levels_with(Role::Exit).is_empty() || !self.game.maps.has_layers() {
            return;
        } else if is_most(leaving(WayOut::ToAnotherRoom)) {
            Ending::NextRoom
        } else if is_most(survey.levels_with(Role::Pickup).len()) {
            Ending::CollectAll
        } else if survey.levels.len() > 1
            && self.is_side_view()
            && is_most(leaving(WayOut::ByTheFarSide))
        {
            Ending::NextRoom
        } else {
            return;
        };
        self.set_ending(ending);
        self.list_as_guess(ENDING);
    }
}

/// The role that a row has in this game. What a door is depends on what else there is.
fn role_in_game(survey: &Survey) -> impl Fn(&SurveyRow) -> Option<Role> {
    let has = |role: Role| {
        survey
            .rows
            .iter()
            .any(|row| row.feature.role() == Some(role))
    };
    let is_key = |row: &SurveyRow| has_word(&row.feature.name, "key");
    let (has_door, has_switch, has_exit) = (has(Role::Door), has(Role::Switch), has(Role::Exit));
    let has_key = survey.rows.iter().any(is_key);
    move |row| match row.feature.role()? {
        role if row.feature.is_from_legend => Some(role),
        Role::Door if has_switch || has_key && has_exit => Some(Role::Door),
        Role::Door if !has_exit && row.most_in_a_level == 1 => Some(Role::Exit),
        Role::Door => Some(Role::Nothing),
        Role::Switch if !has_door => Some(Role::Nothing),
        Role::Pickup if is_key(row) && has_door && has_exit && !has_switch => Some(Role::Switch),
        role => Some(role),
    }
}

/// The names that play a part. A name that has two roles is left to the naming conventions.
fn agreed_roles(survey: &Survey) -> Vec<(&SurveyRow, Role)> {
    let role_of = role_in_game(survey);
    let mut by_name: BTreeMap<String, Vec<&SurveyRow>> = BTreeMap::new();
    for row in &survey.rows {
        by_name
            .entry(row.feature.name.to_lowercase())
            .or_default()
            .push(row);
    }
    let mut roles = Vec::new();
    for row in survey
        .rows
        .iter()
        .filter(|row| !row.feature.name.is_empty())
    {
        let feature = &row.feature;
        let Some(role) =
            role_of(row).filter(|role| *role != Role::Nothing || feature.meaning != Meaning::FLOOR)
        else {
            continue;
        };
        let Some(namesakes) = by_name.remove(&feature.name.to_lowercase()) else {
            continue;
        };
        // A likely role stands, though nothing was made of the same name in another level.
        let agrees = |other: &&SurveyRow| {
            role_of(other) == Some(role)
                || feature.guess.is_some()
                    && other.feature.is_unexplained
                    && other.feature.guess.is_none()
        };
        if namesakes.iter().all(agrees) {
            roles.push((row, role));
        }
    }
    roles
}
