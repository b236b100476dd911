//! The sliders of a scene's walls and zones, one piece at a time.

use bevy_egui::egui::{ComboBox, RichText, ScrollArea, Ui};

use super::{Tuner, params};
use crate::sim::actions::Address;
use crate::sim::terrain::{Piece, PieceId};

/// `chosen` is the piece that was last picked. Returns the one that is shown.
pub fn show(ui: &mut Ui, tuner: &mut Tuner, chosen: Option<PieceId>) -> Option<PieceId> {
    let pieces = &tuner.stage.arena.pieces;
    let (mut id, piece) =
        chosen.and_then(|id| Some((id, pieces.get(id)?))).or_else(|| pieces.numbered().next())?;
    ui.add_space(6.0);
    ui.label(RichText::new("Walls and zones").strong());
    let (shown, opening) = (id, tuner.opening.arena.pieces.get(id).map(Piece::params));
    ComboBox::from_id_salt("piece").selected_text(describe(id, piece)).width(ui.available_width()).show_ui(
        ui,
        |ui| {
            let all: Vec<_> = pieces.numbered().collect();
            ScrollArea::vertical().show_rows(ui, ui.spacing().interact_size.y, all.len(), |ui, rows| {
                all[rows]
                    .iter()
                    .for_each(|&(own, piece)| _ = ui.selectable_value(&mut id, own, describe(own, piece)));
            });
        },
    );
    if let Some((index, value)) =
        ui.push_id(shown.to_string(), |ui| params::all(ui, tuner, piece.params(), opening, None)).inner
    {
        tuner.set(Address::Piece(shown, index), value);
    }
    Some(id)
}

fn describe(id: PieceId, piece: &Piece) -> String {
    let what = match piece {
        Piece::Zone(zone) => zone.name(),
        Piece::Wall(wall) if wall.path.is_some() => "moving platform",
        Piece::Wall(wall) if wall.is_filled() => "polygon",
        Piece::Wall(_) => "line",
    };
    let middle = piece.outline().bounds.center();
    format!("{id}: {what} at {:.0}, {:.0}", middle.x, middle.y)
}
