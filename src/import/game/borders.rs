//! What lies past a level's edges: a pit under its floor, and the next room.

use bevy::prelude::*;

use crate::import::gameplay::{Feature, Map, Member};
use crate::import::level::each_cell;
use crate::import::roles::Legend;
use crate::import::roles::legend::{NEXT_ROOM, UNDER_THE_LEVEL};
use crate::sim::terrain::{TerrainShape, Wall};

/// Pixels that a border reaches into the level, so that a body on the edge is in it.
const OVERLAP: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WayOut {
    ToAnotherRoom,
    /// The side that is further from the start is open, and nothing is known to lie there.
    ByTheFarSide,
}

/// Adds the zones that the legend makes of the borders. `later_rooms` are in level pixels.
pub fn add_borders(map: &mut Map, legend: &Legend, later_rooms: &[Rect]) {
    let leads_on = legend
        .of_name(NEXT_ROOM)
        .is_some_and(|entry| entry.meaning.is_area());
    let ways_out = || {
        way_out(map, later_rooms)
            .map(|(_, areas)| areas)
            .unwrap_or_default()
    };
    let exits = legend
        .of_name(NEXT_ROOM)
        .map(|_| ways_out())
        .unwrap_or_default();
    let below: &[Rect] = if leads_on { &exits } else { &[] };
    let pits = legend
        .of_name(UNDER_THE_LEVEL)
        .map(|_| pits(map, below))
        .unwrap_or_default();
    for (name, areas) in [(UNDER_THE_LEVEL, pits), (NEXT_ROOM, exits)] {
        let Some(entry) = legend.of_name(name).filter(|_| !areas.is_empty()) else {
            continue;
        };
        for area in &areas {
            entry.meaning.add_rect(*area, &mut map.shapes);
        }
        // It is lit up over the edge, since what lies outside is not drawn.
        let member = |area: &Rect| {
            Member::Area(Rect::from_corners(area.min / map.cell, area.max / map.cell).inflate(0.5))
        };
        if let Some(report) = &mut map.report {
            report.features.push(Feature {
                is_from_legend: true,
                count: areas.len() as u32,
                members: areas.iter().map(member).collect(),
                ..Feature::new(name, entry.meaning.clone())
            });
        }
    }
}

fn bounds(map: &Map) -> Rect {
    Rect::from_corners(Vec2::ZERO, map.cells.size().as_vec2() * map.cell)
}

/// Whether some cell that the area reaches into is no wall.
fn is_open(map: &Map, area: Rect) -> bool {
    let inside = area.intersect(bounds(map));
    let cells = URect::from_corners(
        (inside.min / map.cell).as_uvec2(),
        (inside.max / map.cell).ceil().as_uvec2(),
    );
    !inside.is_empty() && each_cell(cells).any(|cell| !map.cells.is_wall(cell.as_ivec2()))
}

/// How the level can be left, with the strips of its edge that lead there.
pub fn way_out(map: &Map, later_rooms: &[Rect]) -> Option<(WayOut, Vec<Rect>)> {
    let own = bounds(map);
    let around = own.inflate(map.cell.max_element());
    let strip = |beyond: Rect| {
        // It grows only toward the level, and not along the edge.
        let is_across = beyond.min.cmpge(own.max - map.cell) | beyond.max.cmple(own.min + map.cell);
        let growth = Vec2::select(is_across, Vec2::splat(OVERLAP), Vec2::ZERO);
        Rect::from_corners(beyond.min - growth, beyond.max + growth).intersect(around)
    };
    let level = map.report.as_ref().map(|report| report.level.bounds);
    let rooms = later_rooms
        .iter()
        .filter_map(|room| Some(strip(level?.to_arena_rect(*room))));
    let open: Vec<Rect> = rooms.filter(|area| is_open(map, *area)).collect();
    if !open.is_empty() {
        return Some((WayOut::ToAnotherRoom, open));
    }
    let goes_left = map
        .start
        .is_some_and(|start| start.position.x * map.cell.x > own.center().x);
    let shift = if goes_left { -own.width() } else { own.width() };
    let side = strip(Rect::new(shift, 0.0, shift + own.width(), own.height()));
    is_open(map, side).then(|| (WayOut::ByTheFarSide, vec![side]))
}

/// The strips under each room's floor that a body can fall into, but for those among `exits`.
fn pits(map: &Map, exits: &[Rect]) -> Vec<Rect> {
    if !has_ground(map) {
        return Vec::new();
    }
    let level = map.report.as_ref().map(|report| &report.level);
    let mut rooms: Vec<Rect> = level
        .iter()
        .flat_map(|level| {
            level
                .rooms
                .iter()
                .map(|room| level.bounds.to_arena_rect(*room))
        })
        .collect();
    if rooms.is_empty() {
        rooms.push(bounds(map));
    }
    let mut pits: Vec<Rect> = Vec::new();
    for room in &rooms {
        let mut own: Vec<Rect> = Vec::new();
        for column in 0..(room.width() / map.cell.x).round() as u32 {
            let foot = room.min + Vec2::X * column as f32 * map.cell.x;
            let under = Rect::new(
                foot.x,
                foot.y - map.cell.y,
                foot.x + map.cell.x,
                foot.y + OVERLAP,
            );
            if rooms
                .iter()
                .chain(exits)
                .any(|other| other.contains(under.center()))
            {
                continue;
            }
            match own.last_mut() {
                Some(run) if run.max.x == under.min.x => run.max.x = under.max.x,
                _ => own.push(under),
            }
        }
        pits.extend(own.into_iter().filter(|run| is_open(map, *run)));
    }
    pits
}

/// Whether the player begins on ground of the level's own, and not on the arena's bottom edge.
fn has_ground(map: &Map) -> bool {
    let cell_bounds = |cell: UVec2| {
        Rect::from_corners(cell.as_vec2() * map.cell, (cell + 1).as_vec2() * map.cell)
    };
    let cells = || map.cells.walls().map(cell_bounds);
    let shapes = map.shapes.iter().filter_map(TerrainShape::as_wall);
    let mut walls = cells().chain(shapes.map(Wall::reach));
    let Some(start) = map.start.map(|start| start.position * map.cell) else {
        return walls.next().is_some();
    };
    let is_under_start = |wall: Rect| {
        (start.x - wall.center().x).abs() < wall.half_size().x + map.cell.x / 2.0
            && wall.min.y < start.y
    };
    // From high up, the player can be steered onto the ground while falling.
    let drops_in =
        start.y > 2.0 * map.cell.y && cells().next().is_some_and(|lowest| lowest.min.y == 0.0);
    drops_in || walls.any(is_under_start)
}
