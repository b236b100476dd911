//! Where a level says that the player starts.

use bevy::prelude::*;

use super::report::Feature;
use crate::import::level::{Layer, Object, flip_y};
use crate::import::roles::naming_conventions::start_rank;
use crate::import::roles::{Legend, Role};

/// What marks a start, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MarkedBy {
    Legend,
    Object,
    Layer,
    Tile,
}

#[derive(Clone, Copy)]
pub struct StartMark {
    /// The lowest wins.
    pub rank: (MarkedBy, usize),
    /// In level pixels.
    pub area: Rect,
    pub layer: usize,
}

impl StartMark {
    /// `None` unless the feature is a start.
    pub fn of(feature: &Feature, by: MarkedBy, area: Rect, layer: usize) -> Option<Self> {
        if feature.role() != Some(Role::Start) {
            return None;
        }
        let by = if feature.is_from_legend {
            MarkedBy::Legend
        } else {
            by
        };
        let rank = (by, start_rank(&feature.name).unwrap_or(0));
        Some(Self { rank, area, layer })
    }

    pub fn area_of(object: &Object) -> Rect {
        Rect::from_center_size(object.shape.middle(), object.shape.area.size().abs())
    }
}

/// The strongest of these marks, and of the first things in layers that are named like a start.
pub fn strongest(
    mut marks: Vec<StartMark>,
    layers: &[Layer],
    cell: Vec2,
    legend: &Legend,
) -> Option<StartMark> {
    let is_not_in_legend = |name: &str| legend.of_name(name).is_none();
    for (index, layer) in layers.iter().enumerate() {
        let Some(rank) = start_rank(&layer.name).filter(|_| is_not_in_legend(&layer.name)) else {
            continue;
        };
        let area = match (layer.objects.first(), layer.placed_tiles().next()) {
            (Some(object), _) if is_not_in_legend(&object.name) => StartMark::area_of(object),
            (_, Some(tile)) => Rect::from_corners(tile.foot, tile.foot + flip_y(cell)),
            _ => continue,
        };
        marks.push(StartMark {
            rank: (MarkedBy::Layer, rank),
            area,
            layer: index,
        });
    }
    marks.retain(|mark| mark.area.center().is_finite());
    marks.into_iter().min_by_key(|mark| mark.rank)
}
