//! The Level tab: the rules, what is picked in the arena, the goal, and the scene's size and words.

use bevy::prelude::*;
use bevy_egui::egui::{Key, TextEdit, Ui};

use super::legend::LegendPanel;
use super::shapes::Builder;
use super::sketch::{Level, Picked};
use super::tool::{LEVEL_TAB, Tool};
use crate::editor::document;
use crate::editor::shell::{AddWidget, Notices, Slot, heading};
use crate::editor::tuning::Tuning;
use crate::scene::document::edits::{Presentation, Rebuild};
use crate::sim::params::Scale;
use crate::sim::replay::{Address, Stage};
use crate::timeline::Timeline;
use crate::widgets::{elements, number, params, rules};

pub fn plugin(app: &mut App) {
    let tab = Slot::Tab(LEVEL_TAB);
    app.add_widget(tab, legend_button)
        .add_widget(tab, show_rules)
        .add_widget(tab, picked_shape)
        .add_widget(tab, goal)
        .add_widget(tab, size)
        .add_widget(tab, words);
}

fn legend_button(InMut(ui): InMut<Ui>, timeline: Res<Timeline>, mut legend: ResMut<LegendPanel>) {
    if timeline.document().level.report.is_some() {
        let help = "Its walls, ladders, hazards, pickups and start.";
        let button = ui.button("How this level plays").on_hover_text(help);
        legend.is_open ^= button.clicked();
        ui.add_space(4.0);
    }
}

fn show_rules(InMut(ui): InMut<Ui>, mut tuning: Tuning) {
    ui.strong("Rules");
    tuning.show(|tuner| rules::show(ui, tuner));
}

fn picked_shape(
    InMut(ui): InMut<Ui>,
    mut builder: ResMut<Builder>,
    mut tool: ResMut<Tool>,
    level: Level,
    mut tuning: Tuning,
    mut commands: Commands,
) {
    heading(ui, "Shapes");
    tuning.show(|tuner| {
        let current = match builder.picked {
            Some(Picked::Element(id)) => Some(id),
            _ => None,
        };
        let chosen = elements::menu(ui, tuner, current);
        if let Some(id) = chosen {
            builder.picked = Some(Picked::Element(id));
            *tool = Tool::Build;
        }
        if let Some(id) = chosen.or(current) {
            elements::sliders(ui, tuner, id);
        }
    });
    if let Some(Picked::Label(index)) = builder.picked
        && let Some(label) = level.labels().get(index)
    {
        let (field, typed) = params::row(ui, "label", "What it says.", |ui, _| {
            params::text_field(ui, &label.text, "")
        });
        if std::mem::take(&mut builder.is_naming) {
            field.request_focus();
            params::select_all(&field);
        }
        if let Some(text) = typed {
            level.edit_labels(&mut commands, |labels| labels[index].text = text);
        }
    }
    if let Some(picked) = builder.picked {
        if picked != Picked::Start && ui.button(format!("Delete {}", picked.name())).clicked() {
            picked.delete(&level, &mut commands);
            builder.picked = None;
        }
    } else if *tool == Tool::Build {
        ui.weak("Choose a shape above the arena, and draw it.");
    } else if ui.button("Draw walls, zones and more").clicked() {
        *tool = Tool::Build;
    }

    let has_map_letters = !level.stage.arena.shapes.unnumbered().is_empty()
        && level.timeline.document().level.report.is_none();
    if has_map_letters {
        let help = "Slopes, ladders and the like that are letters of the map become shapes that \
                    can be moved. It restarts the run.";
        let button = ui.button("Make the map's pieces editable");
        if button.on_hover_text(help).clicked() {
            document::rebuild(&mut commands, Rebuild::Unpack);
        }
    }
}

fn goal(InMut(ui): InMut<Ui>, mut tuning: Tuning) {
    tuning.show(|tuner| {
        if let Some(goal) = &tuner.stage.goal {
            heading(ui, "Goal");
            let saved = tuner.saved.goal.as_ref().unwrap_or(goal);
            if let Some((index, value)) = params::all(ui, tuner, goal, Some(saved), None) {
                tuner.set(Address::Goal(index), value);
            }
        }
    });
}

fn size(
    InMut(ui): InMut<Ui>,
    stage: Res<Stage>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    heading(ui, "Scene");
    let help = "Width and height. A new size restarts the run.";
    params::row(ui, "size", help, |ui, _| {
        // A row is filled from the right.
        for axis in [1, 0] {
            let mut size = stage.arena.size;
            let field = |ui: &mut Ui| params::text_field(ui, &format!("{} px", size[axis]), "").1;
            let Some(typed) = ui.allocate_ui([76.0, 18.0].into(), field).inner else {
                continue;
            };
            match number::parse(&typed, Scale::new("px", 1.0, 1.0).at_least(1.0)) {
                Ok(side) => {
                    size[axis] = side;
                    document::rebuild(&mut commands, Rebuild::Size(size));
                }
                Err(error) => notices.error(format!("size: {error}")),
            }
        }
    });
}

fn words(InMut(ui): InMut<Ui>, timeline: Res<Timeline>, mut commands: Commands) {
    let scene = timeline.scene();
    params::row(ui, "title", "Shown in the title bar.", |ui, label| {
        let (field, typed) = params::text_field(ui, &scene.document.settings.title, "");
        field.labelled_by(label.id);
        if let Some(title) = typed {
            document::present(&mut commands, Presentation::Title(title.into()));
        }
    });
    if let Some(about) = paragraph(ui, &scene.document.settings.about) {
        document::present(&mut commands, Presentation::About(about.into()));
    }
    let mut wait = scene.document.view.wait;
    let help = "Holds each run at tick 0, where what you arrange is the scene.";
    let checkbox = ui.checkbox(&mut wait, "wait for the first key");
    if checkbox.on_hover_text(help).changed() {
        document::present(&mut commands, Presentation::Wait(wait));
    }
}

/// A text box of several lines. Returns its text once, when the user has finished with it.
fn paragraph(ui: &mut Ui, current: &str) -> Option<String> {
    let id = ui.id().with("about");
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut draft = draft.unwrap_or_else(|| current.to_owned());
    let field = TextEdit::multiline(&mut draft)
        .id(id)
        .hint_text("A sentence or two for the player")
        .desired_rows(2)
        .desired_width(f32::INFINITY)
        .return_key(None);
    let field = ui.add(field);
    let pressed = |key| ui.input(|input| input.key_pressed(key));
    let is_entered = field.has_focus() && pressed(Key::Enter);
    let is_done = is_entered || field.lost_focus() && !pressed(Key::Escape);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    if is_entered {
        field.surrender_focus();
    }
    (is_done && draft != current).then_some(draft)
}
