//! Every name in the game's maps, with its picture, its count and what it is taken for.

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Label, RichText, Sense, Ui};
use indexmap::IndexSet;

use super::choices::{confirm_button, name_text};
use super::details::{self, role_menu};
use super::highlight::{Pointed, Subject};
use super::panel::{GAME_TAB, Page, shows};
use super::table;
use super::thumbnails::Thumbnails;
use crate::editor::shell::{AddWidget, RequestExt, SceneOpened, Slot, reset};
use crate::editor::tuning::Tuning;
use crate::import::game::SurveyRow;
use crate::import::roles::legend::tile_range;
use crate::import::roles::{Block, Meaning, Role};
use crate::scene::document::Document;
use crate::timeline::Timeline;
use crate::widgets::params;

/// A map may have a name for each of thousands of objects.
const MOST_ROWS: usize = 300;

pub fn plugin(app: &mut App) {
    app.init_resource::<Listing>()
        .add_observer(reset::<SceneOpened, Listing>)
        .add_widget_if(Slot::Tab(GAME_TAB), show_rows, shows(Page::Legend));
}

#[derive(Resource, Default)]
struct Listing {
    /// The names in the order that they were first shown, so that none moves as it is answered.
    order: IndexSet<String>,
    /// The name whose details are shown.
    unfolded: Option<String>,
}

impl Listing {
    /// Guesses come first, and what is only decoration last.
    fn arrange<'a>(&mut self, rows: &'a [SurveyRow], document: &Document) -> Vec<&'a SurveyRow> {
        let mut rows: Vec<&SurveyRow> = rows
            .iter()
            .filter(|row| !row.feature.name.is_empty())
            .collect();
        if rows
            .iter()
            .any(|row| !self.order.contains(&row.feature.name))
        {
            rows.sort_by_cached_key(|row| {
                (
                    !document.is_guess(&row.feature),
                    row.feature.is_decoration(),
                )
            });
            self.order
                .extend(rows.iter().map(|row| row.feature.name.clone()));
        }
        rows.sort_by_cached_key(|row| self.order.get_index_of(&row.feature.name));
        rows
    }
}

fn show_rows(
    InMut(ui): InMut<Ui>,
    timeline: Res<Timeline>,
    (mut listing, mut thumbnails, mut pointed): (
        ResMut<Listing>,
        ResMut<Thumbnails>,
        ResMut<Pointed>,
    ),
    mut tuning: Tuning,
    mut commands: Commands,
) {
    let document = timeline.document();
    let survey = document.survey();
    let rows = listing.arrange(&survey.rows, document);
    for (index, &row) in rows.iter().take(MOST_ROWS).enumerate() {
        let feature = &row.feature;
        let is_unfolded = listing.unfolded.as_ref() == Some(&feature.name);
        let line = ui.horizontal(|ui| {
            thumbnails.show(ui, row.picture.as_deref(), feature.role());
            let is_guess = document.is_guess(feature);
            let arrow = if is_unfolded { "▾" } else { "▸" };
            // A tileset's name would leave no room for the numbers. Unfolding the row shows it.
            let shown = match tile_range(&feature.name).and(feature.name.rsplit_once(':')) {
                Some((_, numbers)) => format!("tile {numbers}"),
                None => feature.name.clone(),
            };
            let name = Label::new(name_text(&shown, is_guess)).sense(Sense::click());
            let fold = ui.add(
                Label::new(RichText::new(arrow).weak())
                    .selectable(false)
                    .sense(Sense::click()),
            );
            let name = params::padded_label(ui, name, 86.0);
            params::from_the_right(ui, |ui| {
                confirm_button(ui, &mut commands, &feature.name, is_guess);
                let menu = ComboBox::from_id_salt(("role", index))
                    .width(88.0)
                    .height(420.0)
                    .truncate();
                let menu = ui.allocate_ui([88.0, 20.0].into(), |ui| {
                    menu.selected_text(meaning_word(row)).show_ui(ui, |ui| {
                        role_menu(ui, &mut commands, &feature.name, meaning_word(row))
                    })
                });
                menu.inner.response.labelled_by(name.id);
                ui.add(
                    Label::new(RichText::new(feature.count.to_string()).small().weak()).truncate(),
                );
            });
            (name | fold).clicked()
        });
        if line.response.contains_pointer() {
            pointed.0 = Some(Subject::Name(feature.name.clone()));
        }
        if line.inner {
            listing.unfolded = (!is_unfolded).then(|| feature.name.clone());
        }
        if let Some(doubt) = feature.doubt.filter(|_| document.is_guess(feature)) {
            ui.label(RichText::new(doubt).small().weak());
        }
        if is_unfolded {
            ui.indent(index, |ui| {
                where_it_is(ui, &mut commands, row, document);
                tuning.show(|tuner| details::show_entry(ui, tuner, &mut commands, row, document));
                details::show_tiles(ui, &mut commands, row, &mut thumbnails, &mut pointed);
            });
        }
    }
    if rows.len() > MOST_ROWS {
        ui.weak(format!("and {} more", rows.len() - MOST_ROWS));
    }
}

/// Offers a level that has it, if the open one has not.
fn where_it_is(ui: &mut Ui, commands: &mut Commands, row: &SurveyRow, document: &Document) {
    let name_of = |index: &usize| document.game.level_names().nth(*index).unwrap_or_default();
    ui.label(&row.feature.name);
    if row
        .levels
        .iter()
        .all(|index| name_of(index) != document.level.name)
        && let Some(level) = row.levels.first().map(name_of)
        && ui.button(format!("Show it in {level}")).clicked()
    {
        let level = level.to_owned();
        commands.request(move |world| table::go_to(world, &level));
    }
}

fn meaning_word(row: &SurveyRow) -> &str {
    let feature = &row.feature;
    match (Role::of(&feature.meaning), &feature.meaning) {
        _ if feature.guess == Some(Role::Start) => Role::Start.word(),
        (Some(role), _) => role.word(),
        (None, Meaning::Block(Block::Hidden)) => "placed by the scene",
        (None, Meaning::Block(block)) => block.word(),
        (None, Meaning::Zone(name) | Meaning::Spawn(name) | Meaning::Door(name)) => name,
    }
}
