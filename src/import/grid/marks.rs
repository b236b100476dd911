//! The cells of a text map that a legend has made something other than wall or floor.

use bevy::prelude::*;

use crate::import::gameplay::{Map, MapSpawn};
use crate::import::level::MapError;
use crate::import::roles::Meaning;
use crate::sim::limits::MAX_TERRAIN_SHAPES;

/// Runs of cells along a row, each with one meaning.
#[derive(Default)]
pub struct Marks(Vec<(URect, Meaning)>);

impl Marks {
    /// Cells come row by row, from left to right.
    pub fn add(&mut self, cell: UVec2, meaning: &Meaning) -> Result<(), MapError> {
        let can_join = !meaning.is_slope() && !matches!(meaning, Meaning::Spawn(_));
        if let Some((run, last)) = self.0.last_mut()
            && can_join
            && last == meaning
            && run.max == cell + UVec2::Y
        {
            run.max.x += 1;
        } else if self.0.len() < MAX_TERRAIN_SHAPES {
            let run = URect::from_corners(cell, cell + 1);
            self.0.push((run, meaning.clone()));
        } else {
            return Err(MapError::TooManyMarks);
        }
        Ok(())
    }

    pub fn put_in(self, map: &mut Map) {
        for (URect { min, max }, meaning) in self.0 {
            let area = Rect::from_corners(min.as_vec2() * map.cell, max.as_vec2() * map.cell);
            match meaning {
                Meaning::Spawn(kind) => map.spawns.push(MapSpawn {
                    kind,
                    at: area.center(),
                    route: None,
                }),
                _ => meaning.add_rect(area, &mut map.shapes),
            }
        }
    }
}
