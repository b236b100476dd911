//! The cells of a text map that a legend has made something other than wall or floor.

use bevy::prelude::*;

use crate::import::level::error::MapError;
use crate::import::map::{Map, MapSpawn};
use crate::import::roles::{Block, Meaning};
use crate::sim::limits::MAX_TERRAIN_SHAPES;

/// As runs along a row.
#[derive(Default)]
pub struct Marks(Vec<(URect, Meaning)>);

impl Marks {
    /// Cells come row by row, from left to right.
    pub fn add(&mut self, cell: UVec2, meaning: &Meaning) -> Result<(), MapError> {
        let stands_alone = matches!(
            meaning,
            Meaning::Spawn(_) | Meaning::Block(Block::SlopeUp | Block::SlopeDown)
        );
        match self.0.last_mut() {
            Some((run, last)) if last == meaning && !stands_alone && run.max == cell + UVec2::Y => {
                run.max.x += 1
            }
            _ => self.0.push((
                URect {
                    min: cell,
                    max: cell + 1,
                },
                meaning.clone(),
            )),
        }
        if self.0.len() > MAX_TERRAIN_SHAPES {
            Err(MapError::TooManyMarks)
        } else {
            Ok(())
        }
    }

    pub fn put_in(self, map: &mut Map) {
        for (run, meaning) in self.0 {
            let area = Rect {
                min: run.min.as_vec2() * map.cell,
                max: run.max.as_vec2() * map.cell,
            };
            match meaning {
                Meaning::Spawn(kind) => map.spawns.push(MapSpawn {
                    kind,
                    at: area.center(),
                    route: None,
                }),
                _ => meaning.fill(area, &mut map.pieces),
            }
        }
    }
}
