//! The physical facts of a level that guesses are made from: where it is solid, and where its
//! things are. All places here are in cells.

use bevy::prelude::*;

use crate::import::gameplay::{Feature, Map, Member};
use crate::import::level::each_cell;
use crate::import::roles::{Meaning, Role};
use crate::sim::terrain::outline::OutlineForm;
use crate::sim::terrain::{Cells, TerrainShape};

/// A map's shapes are traced until this many squares have been marked.
const MOST_MARKS: usize = 2_000_000;
/// Of each feature, so that a hundred spikes do not outweigh all else.
const MOST_THINGS: usize = 12;
/// Something that is larger than this many cells is an area, and stands on nothing.
const LARGEST_THING: f32 = 6.0;

/// Where a level has walls of any shape, on a grid that is finer than its own if it is small.
pub struct Solids {
    pub squares: Cells,
    /// Squares along the side of a cell.
    fineness: f32,
}

impl Solids {
    pub fn of(map: &Map) -> Self {
        let fineness = match map.cells.size().element_product() {
            _ if map.shapes.iter().all(|shape| shape.as_wall().is_none()) => 1,
            ..=16_000 => 4,
            16_001..=64_000 => 2,
            _ => 1,
        };
        let size = map.cells.size() * fineness;
        let mut squares = Cells::new(size);
        for cell in map.cells.walls() {
            each_cell(URect::from_corners(cell * fineness, (cell + 1) * fineness))
                .for_each(|square| squares.set(square, true));
        }
        let scale = fineness as f32 / map.cell;
        let square_at = |point: Vec2| (point * scale).as_uvec2().min(size - 1);
        let walls = map.shapes.iter().filter_map(TerrainShape::as_wall);
        let marks = walls.flat_map(|wall| {
            let outline = &wall.outline;
            let inner = outline.bounds.inflate(-0.01);
            let area = URect::from_corners(square_at(inner.min), square_at(inner.max) + 1);
            let is_rect = outline.form == OutlineForm::Rect;
            let edges = outline
                .edges()
                .filter(move |_| !is_rect)
                .flat_map(move |[from, to]| {
                    let steps = ((to - from) * scale).abs().max_element().ceil().max(1.0);
                    // A line that is stood on lies along the top of its squares.
                    (0..=steps as u32).map(move |step| {
                        square_at(from.lerp(to, step as f32 / steps) - Vec2::Y * 0.01)
                    })
                });
            each_cell(if is_rect { area } else { URect::default() }).chain(edges)
        });
        marks
            .take(MOST_MARKS)
            .for_each(|square| squares.set(square, true));
        Self {
            squares,
            fineness: fineness as f32,
        }
    }

    pub fn has(&self, point: Vec2) -> bool {
        self.squares
            .is_wall((point * self.fineness).floor().as_ivec2())
    }

    /// The cells between a thing and the nearest wall straight under or over it, if one is within
    /// `reach`. `direction` is -1 or 1.
    pub fn gap(&self, thing: Rect, direction: f32, reach: f32) -> Option<f32> {
        let edge = thing.center() + Vec2::Y * direction * thing.half_size().y;
        let across = Vec2::X * 0.3 * thing.width();
        let mut gaps = (0..=(4.0 * reach) as u32).map(|quarters| quarters as f32 / 4.0);
        gaps.find(|gap| {
            let probe = edge + Vec2::Y * direction * (gap + 0.1);
            self.has(probe - across) || self.has(probe + across)
        })
    }
}

/// The things that would stand on something in a side view, each with its weight as evidence.
pub fn things(map: &Map) -> Vec<(Rect, f32)> {
    let mut things = Vec::new();
    if let Some(start) = map.start {
        let size = map
            .report
            .as_ref()
            .map_or(Vec2::ONE, |report| report.start_size);
        things.push((Rect::from_center_size(start.position, size), 2.0));
    }
    if let Some(report) = &map.report {
        for feature in &report.features {
            let Some(weight) = weight_of(feature) else {
                continue;
            };
            let small = report
                .places(&feature.members)
                .take(MOST_THINGS)
                .filter(|area| area.size().max_element() <= LARGEST_THING);
            things.extend(small.map(|area| (area, weight)));
        }
    }
    things
}

fn weight_of(feature: &Feature) -> Option<f32> {
    use Role::{Checkpoint, Door, Enemy, Exit, Hazard, Spring, Switch};
    let is_objects = matches!(feature.members.first(), Some(Member::Object(..)));
    match feature.role()? {
        _ if matches!(feature.members.first(), Some(Member::Area(_))) => None,
        Exit | Checkpoint | Enemy | Door | Switch | Spring => Some(1.0),
        Hazard => Some(0.5),
        Role::Pickup => Some(0.3),
        Role::Nothing
            if is_objects && feature.meaning == Meaning::FLOOR && feature.is_unexplained =>
        {
            Some(0.3)
        }
        _ => None,
    }
}
