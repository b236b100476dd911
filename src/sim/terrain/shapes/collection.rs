//! All of an arena's walls and zones, and the index that finds those near a body.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::box_grid::{BoxGrid, cell_for};
use super::shape::{Edge, TerrainShape, Wall};
use super::zone::{Medium, Zone};

#[derive(Clone, Default)]
pub struct TerrainShapes {
    walls: BTreeMap<u32, TerrainShape>,
    zones: BTreeMap<u32, TerrainShape>,
    /// The walls that a rule has opened. They are kept, so that they can still be edited.
    opened: BTreeSet<WallKey>,
    /// The shapes that a map's legend makes. They have no ids, and only the map changes them.
    from_map: Arc<[TerrainShape]>,
    /// Built when it is first needed after a change.
    index: OnceLock<Arc<ShapeIndex>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WallKey {
    Numbered(u32),
    /// Its place among the map's shapes.
    OfMap(usize),
}

impl std::fmt::Debug for TerrainShapes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "TerrainShapes({})", self.count())
    }
}

impl TerrainShapes {
    pub fn of_map(from_map: Vec<TerrainShape>) -> Self {
        Self {
            from_map: from_map.into(),
            ..default()
        }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.walls.len() + self.zones.len() + self.from_map.len()
    }

    /// Every shape but the walls that have been opened.
    pub fn all(&self) -> impl Iterator<Item = &TerrainShape> {
        let of_map = self
            .keyed_of_map()
            .filter(|(key, _)| !self.opened.contains(key));
        of_map.map(|(_, shape)| shape).chain(self.numbered())
    }

    /// The shapes that have ids, but for the walls that have been opened.
    pub fn numbered(&self) -> impl Iterator<Item = &TerrainShape> {
        let closed = self
            .keyed_walls()
            .filter(|(key, _)| !self.opened.contains(key));
        closed.map(|(_, wall)| wall).chain(self.zones.values())
    }

    fn keyed_of_map(&self) -> impl Iterator<Item = (WallKey, &TerrainShape)> {
        (0..).map(WallKey::OfMap).zip(self.from_map.iter())
    }

    fn keyed_walls(&self) -> impl Iterator<Item = (WallKey, &TerrainShape)> {
        self.walls
            .iter()
            .map(|(id, wall)| (WallKey::Numbered(*id), wall))
    }

    pub fn opened_walls(&self) -> impl Iterator<Item = &Wall> {
        self.opened.iter().filter_map(|key| match key {
            WallKey::Numbered(id) => self.walls.get(id)?.as_wall(),
            WallKey::OfMap(index) => self.from_map.get(*index)?.as_wall(),
        })
    }

    /// The walls of this name that are still closed. A `switch` may work only some of them.
    pub fn doors(&self, name: &str, switch: Option<&Zone>) -> impl Iterator<Item = WallKey> {
        let only = switch.and_then(|zone| zone.doors.as_ref());
        let is_worked = move |wall: &Wall| {
            !name.is_empty()
                && wall.name() == name
                && only.is_none_or(|ids| ids.contains(&wall.object_id))
        };
        self.keyed_of_map()
            .chain(self.keyed_walls())
            .filter(move |(key, shape)| {
                shape.as_wall().is_some_and(is_worked) && !self.opened.contains(key)
            })
            .map(|(key, _)| key)
    }

    pub fn open(&mut self, doors: Vec<WallKey>) {
        self.index.take();
        self.opened.extend(doors);
    }

    pub fn remove_wall(&mut self, id: u32) -> Option<TerrainShape> {
        self.opened.remove(&WallKey::Numbered(id));
        self.walls_mut().remove(&id)
    }

    pub fn unnumbered(&self) -> &[TerrainShape] {
        &self.from_map
    }

    pub fn walls(&self) -> &BTreeMap<u32, TerrainShape> {
        &self.walls
    }

    pub fn zones(&self) -> &BTreeMap<u32, TerrainShape> {
        &self.zones
    }

    pub fn walls_mut(&mut self) -> &mut BTreeMap<u32, TerrainShape> {
        self.index.take();
        &mut self.walls
    }

    pub fn zones_mut(&mut self) -> &mut BTreeMap<u32, TerrainShape> {
        self.index.take();
        &mut self.zones
    }

    /// A rough size in memory, including the index.
    pub fn bytes(&self) -> usize {
        self.all()
            .map(|shape| 2 * size_of::<TerrainShape>() + 64 * shape.outline().points.len())
            .sum()
    }

    #[inline]
    pub fn index(&self) -> &ShapeIndex {
        self.index.get_or_init(|| Arc::new(ShapeIndex::new(self)))
    }
}

/// A list of items, and the grid that finds them by place.
pub struct Indexed<T> {
    items: Vec<T>,
    grid: BoxGrid,
}

impl<T> Indexed<T> {
    fn new<Boxes: IntoIterator<Item = Rect>>(
        items: Vec<T>,
        boxes_of: impl Fn(&T) -> Boxes,
    ) -> Self {
        let mut boxes = Vec::new();
        for (item, number) in items.iter().zip(0..) {
            boxes.extend(boxes_of(item).into_iter().map(|area| (area, number)));
        }
        let grid = BoxGrid::new(&boxes);
        Self { items, grid }
    }

    pub fn get(&self, number: usize) -> &T {
        &self.items[number]
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Visits the items that may touch a box, each with its number, until `visit` returns true.
    #[inline]
    pub fn any(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize, &T) -> bool) -> bool {
        self.grid
            .any(low, high, |place| visit(place, &self.items[place]))
    }
}

pub struct ShapeIndex {
    /// The edges of the fixed walls.
    pub edges: Indexed<Edge>,
    /// The fixed walls that have an inside.
    filled: Indexed<Wall>,
    /// A platform is found anywhere along its path, so the index does not change as it moves.
    pub platforms: Indexed<Wall>,
    pub zones: Indexed<Zone>,
    /// The zones of wind or water.
    pub media: Indexed<Zone>,
}

impl ShapeIndex {
    fn new(shapes: &TerrainShapes) -> Self {
        let walls = shapes.all().filter_map(TerrainShape::as_wall);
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
        let zones = || shapes.all().filter_map(TerrainShape::as_zone);
        let media = zones().filter(|zone| zone.medium != Medium::AIR);
        Self {
            edges: Indexed::new(edges, boxes_along),
            filled: Indexed::new(filled.cloned().collect(), |wall| [wall.outline.bounds]),
            platforms: Indexed::new(moving.into_iter().cloned().collect(), |wall| [wall.reach()]),
            zones: Indexed::new(zones().cloned().collect(), |zone| [zone.reach()]),
            media: Indexed::new(media.cloned().collect(), |zone| [zone.reach()]),
        }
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
