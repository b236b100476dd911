//! The pinned tunings, with their Feel figures beside the present one's.

use bevy_egui::egui::{Grid, RichText, Ui};

use super::UiFrame;
use crate::editor::command::EditorCommand;
use crate::editor::pins::{PinCommand, Pins};
use crate::editor::view::paths::PinnedPaths;
use crate::sim::params::Scale;
use crate::widgets::number;
use crate::widgets::number::DisplayScale;
use crate::widgets::params;

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    let (world, feel, metre) = (frame.world, frame.tuner.feel, frame.tuner.metre);
    let (pins, paths) = (
        &world.resource::<Pins>().all,
        &world.resource::<PinnedPaths>().0,
    );
    let mut send = |command: PinCommand| frame.send(EditorCommand::Pin(command));
    Grid::new("pins").spacing([8.0, 2.0]).show(ui, |ui| {
        ui.weak("T switches");
        ui.strong("now");
        for (place, path) in paths.iter().enumerate() {
            let name = ui.allocate_ui([64.0, 18.0].into(), |ui| {
                ui.visuals_mut().override_text_color = Some(path.color());
                params::with_stable_ids(ui, place, |ui| params::text_field(ui, &path.name, "").1)
            });
            name.inner
                .into_iter()
                .for_each(|name| send(PinCommand::Rename(place, name)));
        }
        ui.end_row();
        for (figure, now) in &feel.figures {
            let pinned = pins.iter().map(|pin| {
                pin.figures
                    .iter()
                    .find(|(own, _)| own == figure)
                    .and_then(|(_, value)| *value)
            });
            let shown = DisplayScale::new(Scale::new(figure.about().unit, 0.0, 0.0), metre);
            let text = |value: Option<f32>| {
                value.map_or("none".to_owned(), |value| {
                    number::short(shown.to_shown(value).into())
                })
            };
            // Figures that are the same in all are left out, so that the differences stand out.
            if pinned.clone().all(|value| text(value) == text(*now)) {
                continue;
            }
            ui.label(format!("{}, {}", figure.about().name, shown.scale.unit));
            ui.label(text(*now));
            pinned.zip(paths).for_each(|(value, path)| {
                _ = ui.label(RichText::new(text(value)).color(path.color()))
            });
            ui.end_row();
        }
        (0..2).for_each(|_| _ = ui.label(""));
        for (place, pin) in pins.iter().enumerate() {
            ui.horizontal(|ui| {
                if ui.selectable_label(pin.is_in_use(world), "Use").clicked() {
                    send(PinCommand::SwitchTo(place));
                }
                if ui
                    .small_button("×")
                    .on_hover_text("Remove this pin")
                    .clicked()
                {
                    send(PinCommand::Remove(place));
                }
            });
        }
    });
}
