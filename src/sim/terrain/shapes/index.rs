//! The index that finds the walls and zones near a body.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::box_grid::{BoxGrid, cell_for};
use super::shape::{Edge, TerrainShape, Wall};
use super::zone::{Medium, Zone};

/// Some items, and the grid that finds them by place.
struct Layer<T> {
    items: Vec<T>,
    grid: BoxGrid,
}

/// Items that can be found by place. They are numbered through all the layers.
pub struct Indexed<T>(Vec<Arc<Layer<T>>>);

impl<T> Default for Indexed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Indexed<T> {
    fn new<Boxes: IntoIterator<Item = Rect>>(
        items: Vec<T>,
        boxes_of: impl Fn(&T) -> Boxes,
    ) -> Self {
        if items.is_empty() {
            return Self::default();
        }
        let mut boxes = Vec::new();
        for (item, number) in items.iter().zip(0..) {
            boxes.extend(boxes_of(item).into_iter().map(|area| (area, number)));
        }
        let grid = BoxGrid::new(&boxes);
        Self(vec![Arc::new(Layer { items, grid })])
    }

    fn append(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn get(&self, mut number: usize) -> &T {
        let mut layer = 0;
        while number >= self.0[layer].items.len() {
            number -= self.0[layer].items.len();
            layer += 1;
        }
        &self.0[layer].items[number]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flat_map(|layer| &layer.items)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Visits the items that may touch a box, each with its number, until `visit` returns true.
    #[inline]
    pub fn any(&self, low: Vec2, high: Vec2, visit: impl FnMut(usize, &T) -> bool) -> bool {
        self.any_in(None, low, high, visit)
    }

    /// The same, but with a `grid` of all the items' numbers in place of the layers' own grids.
    #[inline]
    pub fn any_in(
        &self,
        grid: Option<&BoxGrid>,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(usize, &T) -> bool,
    ) -> bool {
        let mut first = 0;
        for layer in &self.0 {
            let visit_place = |place: usize| visit(first + place, self.get(first + place));
            let is_found = grid.unwrap_or(&layer.grid).any(low, high, visit_place);
            if is_found || grid.is_some() {
                return is_found;
            }
            first += layer.items.len();
        }
        false
    }
}

/// A moving wall or zone is found anywhere along its path, so the index does not change with time.
#[derive(Default)]
pub struct ShapeIndex {
    /// The edges of the fixed walls.
    pub edges: Indexed<Edge>,
    /// The fixed walls that have an inside.
    filled: Indexed<Wall>,
    pub platforms: Indexed<Wall>,
    pub zones: Indexed<Zone>,
    /// The zones of wind or water.
    pub media: Indexed<Zone>,
    /// How many of the walls and zones move.
    pub movers: usize,
}

impl ShapeIndex {
    pub(super) fn new(shapes: &[&TerrainShape]) -> Self {
        let walls = shapes.iter().filter_map(|shape| shape.as_wall());
        let (moving, fixed): (Vec<&Wall>, Vec<&Wall>) =
            walls.partition(|wall| wall.travel.is_moving());
        let edges: Vec<Edge> = fixed.iter().flat_map(|wall| wall.edges()).collect();
        let length = |edge: &Edge| edge.ends[0].distance(edge.ends[1]);
        let total: f64 = edges.iter().map(|edge| f64::from(length(edge))).sum();
        let stretch = cell_for(total as f32, edges.len());
        // A long slope gets many small boxes, because one large box would hold mostly air.
        let boxes_along = |edge: &Edge| {
            let [from, to] = edge.ends;
            let count = (length(edge) / stretch).ceil().max(1.0);
            let point = move |step: u32| from.lerp(to, step as f32 / count);
            (0..count as u32)
                .map(move |step| Rect::from_corners(point(step), point(step + 1)).inflate(0.25))
        };
        let filled = fixed
            .into_iter()
            .filter(|wall| wall.is_filled() && !wall.one_way);
        let zones = || shapes.iter().filter_map(|shape| shape.as_zone());
        let media = zones().filter(|zone| zone.medium != Medium::AIR);
        Self {
            movers: moving.len() + zones().filter(|zone| zone.travel.is_moving()).count(),
            edges: Indexed::new(edges, boxes_along),
            filled: Indexed::new(filled.cloned().collect(), |wall| [wall.outline.bounds]),
            platforms: Indexed::new(moving.into_iter().cloned().collect(), |wall| [wall.reach()]),
            zones: Indexed::new(zones().cloned().collect(), |zone| [zone.reach()]),
            media: Indexed::new(media.cloned().collect(), |zone| [zone.reach()]),
        }
    }

    /// Adds the layers of another index, which the two then share.
    pub(super) fn append(&mut self, other: &Self) {
        self.edges.append(&other.edges);
        self.filled.append(&other.filled);
        self.platforms.append(&other.platforms);
        self.zones.append(&other.zones);
        self.media.append(&other.media);
        self.movers += other.movers;
    }

    pub fn is_in_fixed_wall(&self, point: DVec2) -> bool {
        let near = point.as_vec2();
        self.filled
            .any(near, near, |_, wall| wall.outline.contains(point))
    }

    /// The velocity of the ladder that is at `point` at this time, if one is.
    pub fn ladder_at(&self, point: Vec2, seconds: f64) -> Option<Vec2> {
        let mut velocity = None;
        self.zones.any(point, point, |_, zone| {
            if zone.ladder && zone.contains(point.as_dvec2(), seconds) {
                velocity = Some(zone.travel.motion(seconds).velocity.as_vec2());
            }
            velocity.is_some()
        });
        velocity
    }
}
