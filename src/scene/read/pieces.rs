//! The `[[wall]]` and `[[zone]]` tables.

use super::keys_of;
use super::table::{ReadResult, Table};
use crate::sim::actions::{Action, Stage};
use crate::sim::limits::{MAX_PIECE_ID, MAX_PIECES, MAX_TICK, MAX_TOTAL_POINTS};
use crate::sim::terrain::outline::OUTLINE_KEYS;
use crate::sim::terrain::{Piece, PieceId, PieceType};

/// Puts those of tick 0 on the stage. Returns the later ones as actions, each with its tick and its table.
///
/// One with no `id` is numbered by its place: by tick, and then in the file.
pub fn read<'a>(root: &Table<'a>, stage: &mut Stage) -> ReadResult<Vec<(u32, Action, Table<'a>)>> {
    let (mut later, mut count, mut points) = (Vec::new(), stage.arena.pieces.count(), 0);
    for piece_type in PieceType::ALL {
        let keys = [keys_of(piece_type.blank().params()), vec!["id", "tick"]].concat();
        let mut tables = Vec::new();
        for table in root.tables(piece_type.word())? {
            tables.push((table.optional("tick", |tick| tick.count(0, MAX_TICK))?.unwrap_or(0), table));
        }
        tables.sort_by_key(|(tick, _)| *tick);
        for ((tick, table), place) in tables.into_iter().zip(0..) {
            table.allow(&keys)?;
            let piece = piece(&table, piece_type)?;
            (count, points) = (count + 1, points + piece.outline().points.len());
            if count > MAX_PIECES || points > MAX_TOTAL_POINTS {
                return Err(table.field.error(format!(
                    "this takes the scene over the limit of {MAX_PIECES} walls and zones, with {MAX_TOTAL_POINTS} points in all; use fewer"
                )));
            }
            let id =
                PieceId(piece_type, table.optional("id", |id| id.count(0, MAX_PIECE_ID))?.unwrap_or(place));
            let action = Action::AddPiece(id, Box::new(piece));
            match tick {
                0 => stage
                    .perform(&action)
                    .map_err(|error| table.get("id").unwrap_or(table.field.clone()).error(error))?,
                _ => later.push((tick, action, table)),
            }
        }
    }
    Ok(later)
}

fn piece(table: &Table, piece_type: PieceType) -> ReadResult<Piece> {
    table.at_most_one(&OUTLINE_KEYS)?;
    let Some(outline) = OUTLINE_KEYS.into_iter().find_map(|key| table.get(key)) else {
        return Err(table
            .field
            .error("it has no shape; add `rect = [x0, y0, x1, y1]` or `polygon = [[x, y], ...]`"));
    };
    let mut piece = piece_type.blank();
    table.fill(piece.params_mut())?;
    piece.outline().validate().map_err(|invalid| outline.error(invalid))?;
    if let (Some(speed), None) = (table.get("speed"), table.get("path")) {
        speed.warn("it has nowhere to go; add `path = [[0, 0], [x, y]]`");
    }
    Ok(piece)
}
