//! The Level tab: what is picked in the arena, the rules, the goal, and the scene's size and words.

use bevy::prelude::Vec2;
use bevy_egui::egui::{Key, TextEdit, Ui};

use super::UiFrame;
use super::build::{self, Picked};
use super::side::heading;
use super::tools::Tool;
use crate::editor::command::EditorCommand;
use crate::scene::write::edits::{Presentation, Rebuild};
use crate::sim::params::{DynParams, Scale};
use crate::sim::replay::Address;
use crate::widgets::{elements, number, params, rules};

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    if frame.timeline.template().survey.is_some() {
        let button = ui
            .button("How this level plays")
            .on_hover_text("Its walls, ladders, hazards, pickups and start.");
        frame.ui.shows_legend ^= button.clicked();
        ui.add_space(4.0);
    }
    ui.strong("Rules");
    rules::show(ui, &mut frame.tuner);
    heading(ui, "Shapes");
    picked(ui, frame);
    if let Some(goal) = &frame.tuner.stage.goal {
        heading(ui, "Goal");
        let opening = frame.tuner.saved.goal.as_ref().unwrap_or(goal) as &dyn DynParams;
        if let Some((index, value)) = params::all(ui, &mut frame.tuner, goal, Some(opening), None) {
            frame.tuner.set(Address::Goal(index), value);
        }
    }
    heading(ui, "Scene");
    size(ui, frame);
    words(ui, frame);
}

fn picked(ui: &mut Ui, frame: &mut UiFrame) {
    let element = if let Some(Picked::Element(id)) = frame.ui.build.picked {
        Some(id)
    } else {
        None
    };
    if let Some(id) = elements::menu(ui, &frame.tuner, element) {
        (frame.ui.build.picked, frame.ui.tools.tool) = (Some(Picked::Element(id)), Tool::Build);
    }
    let labels = &frame.timeline.template().view.labels;
    match frame.ui.build.picked {
        Some(Picked::Element(id)) => elements::sliders(ui, &mut frame.tuner, id),
        Some(Picked::Label(place)) if place < labels.len() => {
            let (field, typed) = params::row(ui, "label", "What it says.", |ui, _| {
                params::text_field(ui, &labels[place].text, "")
            });
            if std::mem::take(&mut frame.ui.build.is_naming) {
                field.request_focus();
                params::select_all(&field);
            }
            if let Some(text) = typed {
                let mut labels = labels.clone();
                labels[place].text = text;
                frame.send(EditorCommand::Present(Presentation::Labels(labels)));
            }
        }
        Some(_) => {}
        None if frame.ui.tools.tool == Tool::Build => {
            _ = ui.weak("Choose a shape above the arena, and draw it.")
        }
        None if ui.button("Draw walls, zones and more").clicked() => frame.choose_tool(Tool::Build),
        None => {}
    }
    if let Some(picked) = frame
        .ui
        .build
        .picked
        .filter(|picked| *picked != Picked::Start)
        && ui.button(format!("Delete {}", picked.name())).clicked()
    {
        build::delete_picked(frame);
    }
    if !frame.tuner.stage.arena.shapes.unnumbered().is_empty()
        && frame.timeline.template().survey.is_none()
    {
        let help = "Slopes, ladders and the like that are letters of the map become shapes that can be moved. It restarts the run.";
        if ui
            .button("Make the map's pieces editable")
            .on_hover_text(help)
            .clicked()
        {
            frame.send(EditorCommand::Rebuild(Rebuild::Unpack));
        }
    }
}

fn size(ui: &mut Ui, frame: &mut UiFrame) {
    let size = frame.tuner.stage.arena.size;
    let typed = params::row(
        ui,
        "size",
        "Width and height. A new size restarts the run.",
        |ui, _| {
            [1, 0].map(|axis| {
                ui.allocate_ui([76.0, 18.0].into(), |ui| {
                    params::text_field(ui, &format!("{} px", size[axis]), "").1
                })
                .inner
            })
        },
    );
    for (axis, typed) in [1, 0]
        .into_iter()
        .zip(typed)
        .filter_map(|(axis, typed)| Some((axis, typed?)))
    {
        match number::parse(&typed, Scale::new("px", 1.0, 1.0).at_least(1.0)) {
            Ok(side) => frame.send(EditorCommand::Rebuild(Rebuild::Size(if axis == 0 {
                size.with_x(side)
            } else {
                Vec2::new(size.x, side)
            }))),
            Err(error) => frame.tuner.output.errors.push(format!("size: {error}")),
        }
    }
}

fn words(ui: &mut Ui, frame: &mut UiFrame) {
    let scene = frame.timeline.template();
    let title = params::row(ui, "title", "Shown in the title bar.", |ui, label| {
        let (field, typed) = params::text_field(ui, &scene.settings.title, "");
        field.labelled_by(label.id);
        typed
    });
    let about = paragraph(ui, &scene.settings.about);
    let mut wait = scene.view.wait;
    let is_toggled = ui
        .checkbox(&mut wait, "wait for the first key")
        .on_hover_text("Holds each run at tick 0, where what you arrange is the scene.")
        .changed();
    let edits = [
        title.map(|title| Presentation::Title(title.into())),
        about.map(|about| Presentation::About(about.into())),
        is_toggled.then_some(Presentation::Wait(wait)),
    ];
    frame
        .editor
        .commands
        .extend(edits.into_iter().flatten().map(EditorCommand::Present));
}

/// Gives its text once, when the user has finished with it.
fn paragraph(ui: &mut Ui, current: &str) -> Option<String> {
    let id = ui.id().with("about");
    let mut draft = ui
        .data_mut(|data| data.remove_temp::<String>(id))
        .unwrap_or_else(|| current.to_owned());
    let field = ui.add(
        TextEdit::multiline(&mut draft)
            .id(id)
            .hint_text("A sentence or two for the player")
            .desired_rows(2)
            .desired_width(f32::INFINITY)
            .return_key(None),
    );
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
        if ui.input(|input| input.key_pressed(Key::Enter)) {
            field.surrender_focus();
            return Some(draft).filter(|draft| draft != current);
        }
    }
    Some(draft).filter(|draft| {
        field.lost_focus() && draft != current && !ui.input(|input| input.key_pressed(Key::Escape))
    })
}
