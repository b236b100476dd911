//! The Place tool's choice of what to place: a ready-made piece, or a body of some kind.

use bevy::prelude::*;
use bevy_egui::egui::{Button, ScrollArea, Ui, WidgetInfo, WidgetType};

use super::pieces::{PIECES, Piece};
use super::tool::Tool;
use crate::editor::playback;
use crate::editor::shell::{AddWidget, Outcome, SceneOpened, Slot, reset};
use crate::editor::tuning::Tuning;
use crate::editor::viewport::ChosenKind;
use crate::sim::body::KindDef;
use crate::sim::character::Control;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;
use crate::widgets::kinds;

pub fn plugin(app: &mut App) {
    let is_taken_up = resource_changed::<Tool>.and_then(resource_equals(Tool::Place));
    app.init_resource::<ChosenPiece>()
        .add_observer(reset::<SceneOpened, ChosenPiece>)
        .add_widget_if(Slot::UnderToolbar, palette, resource_equals(Tool::Place))
        .add_systems(Update, choose_something_to_place.run_if(is_taken_up));
}

/// With none, a click places a body of the chosen kind.
#[derive(Resource, Default)]
pub struct ChosenPiece(pub Option<&'static Piece>);

/// A level has its player already, so a second one is seldom what is wanted.
fn choose_something_to_place(
    mut chosen: ResMut<ChosenKind>,
    mut piece: ResMut<ChosenPiece>,
    stage: Res<Stage>,
) {
    let is_player = |kind: &KindDef| kind.get::<Control>().is_some();
    let current = stage.kinds.chosen_or_first(chosen.0);
    if current.is_some_and(|(_, kind)| is_player(kind)) {
        match stage.kinds.iter().find(|(_, kind)| !is_player(kind)) {
            Some((other, _)) => chosen.0 = Some(other),
            None => piece.0 = piece.0.or(PIECES.first()),
        }
    }
}

fn palette(InMut(ui): InMut<Ui>, mut chosen: ResMut<ChosenPiece>, mut tuning: Tuning) {
    let rows = ScrollArea::vertical().id_salt("place").max_height(96.0);
    rows.show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Pieces");
            for piece in &PIECES {
                let is_chosen = chosen.0.is_some_and(|own| own.name == piece.name);
                let button = ui.add(Button::new(piece.name).selected(is_chosen));
                let name = format!("{} piece", piece.name);
                button.widget_info(|| {
                    WidgetInfo::selected(WidgetType::Button, true, is_chosen, &name)
                });
                if button.on_hover_text(piece.help).clicked() {
                    chosen.0 = Some(piece);
                }
            }
        });
        tuning.show(|tuner| {
            ui.horizontal_wrapped(|ui| {
                ui.weak("Kinds");
                kinds::kind_buttons(ui, tuner, chosen.0.is_none());
                kinds::new_kind_menu(ui, tuner);
            });
            if tuner.output.choice.is_some() {
                chosen.0 = None;
            }
        });
    });
}

/// All of its actions belong to one click, so they are one step of undo.
pub fn put_down(world: &mut World, piece: &Piece, pointer: Vec2) -> Outcome {
    let mut stage = world.resource::<Stage>().clone();
    stage.arena.clock = *world.resource();
    for action in piece.actions(&stage, world.resource(), pointer)? {
        playback::edit(world, action)?;
    }
    let label = format!("place the {}", piece.name);
    world.resource_mut::<Timeline>().name_last_step(label);
    Ok(())
}
