//! The top of the legend's page: the choices that are made once for the whole game.

use bevy::prelude::*;
use bevy_egui::egui::{Button, ComboBox, Label, RichText, Ui, WidgetInfo, WidgetType};

use super::panel::{GAME_TAB, Page, shows};
use super::table;
use crate::editor::shell::{AddWidget, RequestExt, Slot};
use crate::editor::viewport::Viewer;
use crate::editor::{build, document};
use crate::render::palette::{INK, YELLOW};
use crate::scene::document::Document;
use crate::scene::document::edits::Rebuild;
use crate::scene::document::level::PointOfView;
use crate::scene::document::roles::{CHARACTER, ENDING, Ending, START, VIEW};
use crate::scene::document::settings::Overlay;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;
use crate::widgets::params;

pub fn plugin(app: &mut App) {
    app.add_widget_if(Slot::Tab(GAME_TAB), show_choices, shows(Page::Legend));
}

/// A name that is a guess is yellow, and has a question mark.
pub fn name_text(name: &str, is_guess: bool) -> RichText {
    match is_guess {
        true => RichText::new(format!("? {name}")).color(YELLOW),
        false => RichText::new(name).color(INK),
    }
}

/// The button that confirms a guess. It keeps its room where there is none.
pub fn confirm_button(ui: &mut Ui, commands: &mut Commands, name: &str, is_guess: bool) {
    let button = ui.add_visible(is_guess, Button::new("OK"));
    button.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, is_guess, format!("confirm {name}"))
    });
    if button.on_hover_text("That is right").clicked() {
        document::rebuild(commands, Rebuild::Confirm(vec![name.to_owned()]));
    }
}

fn choice(
    ui: &mut Ui,
    commands: &mut Commands,
    name: &str,
    is_guess: bool,
    content: impl FnOnce(&mut Ui, &mut Commands),
) {
    ui.horizontal(|ui| {
        params::padded_label(ui, Label::new(name_text(name, is_guess)), 62.0);
        params::from_the_right(ui, |ui| {
            confirm_button(ui, commands, name, is_guess);
            content(ui, commands);
        });
    });
}

fn menu(ui: &Ui, name: &str, current: &str) -> ComboBox {
    ComboBox::from_id_salt(name)
        .width(ui.available_width())
        .selected_text(current)
        .truncate()
}

fn show_choices(
    InMut(ui): InMut<Ui>,
    timeline: Res<Timeline>,
    stage: Res<Stage>,
    mut viewer: ResMut<Viewer>,
    mut commands: Commands,
) {
    let document = timeline.document();
    let guesses = document.guesses();
    let has_start_guess = guesses.iter().any(|guess| guess == START);
    if guesses.is_empty() {
        ui.weak("A change holds for every level. Save keeps it.");
    } else {
        ui.label("Only the game's code knows what the yellow ones are. Confirm or change each, for every level.");
        if ui.button("Confirm all").clicked() {
            document::rebuild(&mut commands, Rebuild::Confirm(guesses));
        }
    }
    ui.separator();

    choice(
        ui,
        &mut commands,
        VIEW,
        document.is_listed_as_guess(VIEW),
        |ui, commands| {
            let words = |view: PointOfView| {
                if view == PointOfView::Side {
                    "from the side"
                } else {
                    "from above"
                }
            };
            let current = document.point_of_view();
            menu(ui, VIEW, words(current)).show_ui(ui, |ui| {
                for view in [PointOfView::Side, PointOfView::Top] {
                    if ui.selectable_label(view == current, words(view)).clicked() {
                        document::rebuild(commands, Rebuild::PointOfView(view));
                    }
                }
            });
        },
    );
    choice(
        ui,
        &mut commands,
        ENDING,
        document.is_listed_as_guess(ENDING),
        |ui, commands| {
            let current = document.ending();
            let otherwise = if stage.can_be_won() {
                "by the scene's rules"
            } else {
                "none is known"
            };
            menu(ui, ENDING, current.map_or(otherwise, Ending::words)).show_ui(ui, |ui| {
                for (ending, words) in Ending::ALL {
                    if ui
                        .selectable_label(Some(ending) == current, words)
                        .clicked()
                    {
                        document::rebuild(commands, Rebuild::Ending(ending));
                    }
                }
                if ui
                    .selectable_label(false, "reach a place that I mark")
                    .clicked()
                {
                    commands.request(build::begin_exit);
                }
            });
        },
    );
    let numbers: Vec<String> = document
        .guessed_numbers()
        .map(|name| name.replace('_', " "))
        .collect();
    if !numbers.is_empty() {
        choice(ui, &mut commands, CHARACTER, true, |ui, _| {
            ui.add(Label::new("from your project").truncate());
        });
        ui.weak(format!(
            "Found by their names: {}. Its other numbers are our own.",
            numbers.join(", ")
        ));
    }
    if document.is_start_a_guess() {
        choice(ui, &mut commands, START, true, |ui, _| {
            let help = "Say below which name is the start, or put one down with the Build tool.";
            ui.add(Label::new("this level marks none").truncate())
                .on_hover_text(help);
        });
    } else if has_start_guess && let Some(level) = level_without_start(document) {
        choice(ui, &mut commands, START, false, |ui, commands| {
            if ui
                .add(Button::new(format!("{level} marks none: show it")).truncate())
                .clicked()
            {
                commands.request(move |world| table::go_to(world, &level));
            }
        });
    }
    let mut joins = document.game.joins;
    if document.game.maps.has_adjoining_rooms()
        && ui
            .checkbox(&mut joins, "rooms that adjoin are one level")
            .changed()
    {
        document::rebuild(&mut commands, Rebuild::Join(joins));
    }
    let mut is_on = viewer.shows(Overlay::Collision);
    if ui.checkbox(&mut is_on, "show collision").changed() {
        viewer.set_overlay(Overlay::Collision, is_on);
    }
    ui.separator();
}

fn level_without_start(document: &Document) -> Option<String> {
    let survey = document.survey();
    let mut levels = document.game.level_names().zip(&survey.levels);
    let (name, _) =
        levels.find(|(name, facts)| !facts.has_start && *name != document.level.name)?;
    Some(name.to_owned())
}
