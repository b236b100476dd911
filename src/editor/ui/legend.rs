//! What was understood of a level file, with a menu to change each part. The level can be played meanwhile.

use bevy_egui::egui::{Align, ComboBox, Grid, Label, Layout, RichText, ScrollArea, Ui};

use super::UiFrame;
use crate::editor::command::EditorCommand;
use crate::import::gameplay::{Feature, ImportReport, Levels};
use crate::import::roles::Role;
use crate::import::roles::{Block, Meaning};
use crate::render::palette;
use crate::scene::settings::Overlay;
use crate::scene::write::edits::Rebuild;
use crate::scene::write::level;

/// A map may have a name for each of thousands of objects.
const MOST_ROWS: usize = 200;

pub fn show(ui: &mut Ui, frame: &mut UiFrame, survey: &ImportReport) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new("How this level plays").strong().size(15.0));
        frame.ui.shows_legend &= !ui
            .with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.button("Close")
            })
            .inner
            .clicked();
    });
    ui.weak("A change restarts the run. Save keeps all this as the scene's legend.");
    ui.separator();
    survey
        .levels
        .iter()
        .filter(|levels| levels.names.len() > 1)
        .for_each(|levels| level_menu(ui, frame, levels));
    point_of_view(ui, frame);
    let mut shows = frame.viewer.shows(Overlay::Collision);
    if ui.checkbox(&mut shows, "show collision").changed() {
        frame.viewer.set_overlay(Overlay::Collision, shows);
    }
    ui.separator();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        features(ui, frame, survey);
        if frame.tuner.stage.arena.start.is_none() {
            ui.weak(
                "The level marks no start. Choose one here, or put one down with the Build tool.",
            );
        }
    });
}

fn level_menu(ui: &mut Ui, frame: &mut UiFrame, levels: &Levels) {
    let mut chosen = levels.chosen;
    ui.horizontal(|ui| {
        ui.label("level");
        ComboBox::from_id_salt("level")
            .width(ui.available_width())
            .truncate()
            .show_index(ui, &mut chosen, levels.names.len(), |index| {
                &levels.names[index]
            });
    });
    if chosen != levels.chosen {
        let change = format!(
            "arena.level={}",
            toml_edit::Value::from(&levels.names[chosen])
        );
        frame.send(EditorCommand::Open {
            name: levels.project.clone(),
            changes: vec![change],
        });
    }
}

fn point_of_view(ui: &mut Ui, frame: &mut UiFrame) {
    let Some((_, is_side_view)) = level::player_of(frame.tuner.stage) else {
        return;
    };
    ui.horizontal(|ui| {
        for (own, name) in [(true, "side view"), (false, "from above")] {
            if ui.radio(own == is_side_view, name).clicked() && own != is_side_view {
                frame.send(EditorCommand::Rebuild(Rebuild::SideView(own)));
            }
        }
    });
}

fn features(ui: &mut Ui, frame: &mut UiFrame, survey: &ImportReport) {
    let mut listed: Vec<&Feature> = survey
        .features
        .iter()
        .filter(|feature| !feature.name.is_empty())
        .collect();
    listed.sort_by_cached_key(|feature| {
        !feature.is_unexplained && feature.role() == Some(Role::Nothing) && !feature.is_from_legend
    });
    Grid::new("features")
        .num_columns(3)
        .min_col_width(24.0)
        .show(ui, |ui| {
            for (row, feature) in listed.iter().take(MOST_ROWS).enumerate() {
                let doubt = match feature.guess.filter(|role| *role != Role::Start) {
                    Some(role) => Some(format!("It looks like this: {}.", role.word())),
                    None => feature
                        .is_unexplained
                        .then(|| "Nothing is known about it.".to_owned()),
                };
                let name = RichText::new(&feature.name).color(if doubt.is_some() {
                    palette::YELLOW
                } else {
                    palette::INK
                });
                let label = ui
                    .allocate_ui([105.0, 18.0].into(), |ui| {
                        ui.set_min_width(105.0);
                        ui.add(Label::new(name).truncate())
                    })
                    .inner;
                doubt.map(|doubt| label.on_hover_text(doubt));
                ui.weak(feature.count.to_string());
                ComboBox::from_id_salt(row)
                    .width(98.0)
                    .truncate()
                    .height(400.0)
                    .selected_text(described(feature))
                    .show_ui(ui, |ui| {
                        for (role, word) in Role::ALL {
                            if ui
                                .selectable_label(word == described(feature), word)
                                .clicked()
                            {
                                frame.send(EditorCommand::Rebuild(Rebuild::Role(
                                    feature.name.as_str().into(),
                                    role,
                                )));
                                // The map may have no picture there, and then only an outline shows the change.
                                if matches!(
                                    role,
                                    Role::Wall
                                        | Role::OneWay
                                        | Role::Ice
                                        | Role::Ladder
                                        | Role::Hazard
                                ) {
                                    frame.viewer.set_overlay(Overlay::Collision, true);
                                }
                            }
                        }
                    });
                ui.end_row();
            }
        });
    if listed.len() > MOST_ROWS {
        ui.weak(format!("and {} more", listed.len() - MOST_ROWS));
    }
}

fn described(feature: &Feature) -> &str {
    match (Role::of(&feature.meaning), &feature.meaning) {
        _ if feature.guess == Some(Role::Start) => Role::Start.word(),
        (Some(role), _) => role.word(),
        (None, Meaning::Block(Block::Hidden)) => "placed by the scene",
        (None, Meaning::Block(block)) => block.word(),
        (None, Meaning::Zone(name) | Meaning::Spawn(name)) => name,
    }
}
