//! Where a map says that the player starts.

use bevy::prelude::*;

use super::Drawing;
use super::casting::Feature;
use crate::import::roles::Legend;
use crate::import::roles::Role;
use crate::import::roles::naming_conventions;
use crate::import::tiled::bounds::upward;
use crate::import::tiled::objects::Object;

/// How a start is marked, the strongest way first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marking {
    Legend,
    Object,
    Layer,
    Tile,
}

#[derive(Clone, Copy)]
pub struct StartMark {
    rank: (Marking, usize),
    /// In Tiled's pixels.
    pub area: Rect,
    pub layer: usize,
}

impl StartMark {
    pub fn of(feature: &Feature, marking: Marking, area: Rect, layer: usize) -> Option<Self> {
        let marking = if feature.is_from_legend {
            Marking::Legend
        } else {
            marking
        };
        let rank = (
            marking,
            naming_conventions::start_rank(&feature.name).unwrap_or(0),
        );
        (feature.role() == Some(Role::Start)).then_some(Self { rank, area, layer })
    }

    pub fn area_of(object: &Object) -> Rect {
        Rect::from_center_size(object.middle(), object.area.size().abs())
    }
}

/// The strongest of these marks, and of the first things in layers that are named like a start.
pub fn strongest(marks: Vec<StartMark>, drawing: &Drawing, legend: &Legend) -> Option<StartMark> {
    let cell = drawing.bounds.tile;
    let by_layer = drawing
        .layers
        .iter()
        .zip(drawing.objects)
        .enumerate()
        .filter_map(|(index, (layer, objects))| {
            let rank = naming_conventions::start_rank(&layer.name)
                .filter(|_| legend.of_name(&layer.name).is_none())?;
            let first_tile = || {
                layer
                    .placed_tiles(cell)
                    .next()
                    .map(|tile| Rect::from_corners(tile.foot, tile.foot + upward(cell)))
            };
            let first_object = objects
                .first()
                .filter(|object| legend.of_name(&object.name).is_none());
            Some(StartMark {
                rank: (Marking::Layer, rank),
                area: first_object.map(StartMark::area_of).or_else(first_tile)?,
                layer: index,
            })
        });
    marks
        .into_iter()
        .chain(by_layer)
        .filter(|mark| mark.area.center().is_finite())
        .min_by_key(|mark| mark.rank)
}
