//! The Place tool's choice of what to place.

use bevy::prelude::*;
use bevy_egui::egui::{ScrollArea, Ui};

use super::tool::Tool;
use crate::editor::shell::{AddWidget, Slot};
use crate::editor::tuning::Tuning;
use crate::editor::viewport::ChosenKind;
use crate::sim::body::KindDef;
use crate::sim::character::Control;
use crate::sim::replay::Stage;
use crate::widgets::kinds;

pub fn plugin(app: &mut App) {
    let is_taken_up = resource_changed::<Tool>.and_then(resource_equals(Tool::Place));
    app.add_widget_if(
        Slot::UnderToolbar,
        kind_buttons,
        resource_equals(Tool::Place),
    )
    .add_systems(Update, choose_something_to_place.run_if(is_taken_up));
}

/// A level has its player already, so a second one is seldom what is wanted.
fn choose_something_to_place(mut chosen: ResMut<ChosenKind>, stage: Res<Stage>) {
    let is_player = |kind: &KindDef| kind.get::<Control>().is_some();
    let current = stage.kinds.chosen_or_first(chosen.0);
    if current.is_some_and(|(_, kind)| is_player(kind))
        && let Some((other, _)) = stage.kinds.iter().find(|(_, kind)| !is_player(kind))
    {
        chosen.0 = Some(other);
    }
}

fn kind_buttons(InMut(ui): InMut<Ui>, mut tuning: Tuning) {
    tuning.show(|tuner| {
        let rows = ScrollArea::vertical().id_salt("place").max_height(70.0);
        rows.show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                kinds::kind_buttons(ui, tuner);
                kinds::new_kind_menu(ui, tuner);
            });
        });
    });
}
