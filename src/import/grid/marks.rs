//! The cells of a text map that a legend has made something other than wall or floor.

use bevy::prelude::*;

use crate::import::gameplay::{Map, MapSpawn};
use crate::import::level::{MapError, moved};
use crate::import::roles::{LegendEntry, Meaning};
use crate::sim::limits::MAX_TERRAIN_SHAPES;

/// Runs of cells along a row, each with one meaning.
pub struct Marks<'a> {
    runs: Vec<(URect, &'a LegendEntry)>,
    cell: Vec2,
}

impl<'a> Marks<'a> {
    pub fn new(cell: Vec2) -> Self {
        Self {
            runs: Vec::new(),
            cell,
        }
    }

    /// Cells come row by row, from left to right.
    pub fn add(&mut self, cell: UVec2, entry: &'a LegendEntry) -> Result<(), MapError> {
        let can_join = !entry.meaning.is_slope()
            && !matches!(entry.meaning, Meaning::Spawn(_))
            && entry.hit_box.is_none_or(|area| area.width() >= self.cell.x);
        if let Some((run, last)) = self.runs.last_mut()
            && can_join
            && *last == entry
            && run.max == cell + UVec2::Y
        {
            run.max.x += 1;
        } else if self.runs.len() < MAX_TERRAIN_SHAPES {
            self.runs.push((URect::from_corners(cell, cell + 1), entry));
        } else {
            return Err(MapError::TooManyMarks);
        }
        Ok(())
    }

    pub fn put_in(self, map: &mut Map) {
        for (URect { min, max }, entry) in self.runs {
            let mut area = Rect::from_corners(min.as_vec2() * map.cell, max.as_vec2() * map.cell);
            if let Meaning::Spawn(kind) = &entry.meaning {
                let at = area.center();
                let route = entry
                    .path
                    .as_ref()
                    .map(|path| MapSpawn::route_along(path, at));
                map.spawns.push(MapSpawn {
                    kind: kind.clone(),
                    at,
                    route,
                });
                continue;
            }
            if let Some(hit_box) = entry.hit_box {
                let last_cell = area.min.with_x(area.max.x - map.cell.x);
                area = moved(hit_box, area.min).union(moved(hit_box, last_cell));
            }
            entry.add_rect(area, map.cell, &mut map.shapes);
        }
    }
}
