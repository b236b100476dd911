//! The rooms of a world: which of them adjoin, and making one level of those.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::math::I64Vec2;
use bevy::prelude::*;

use super::reading::{MapContent, MapLevel};
use crate::import::level::{
    Bounds, Chunk, Layer, Level, Look, MapError, PaletteEntry, PlacedTile, RoomPlace, extent_of,
    moved,
};

fn place_of(room: &MapLevel) -> Option<RoomPlace> {
    room.layered()?.place
}

/// Whether they share a stretch of edge, and not just a corner.
fn adjoin(first: RoomPlace, second: RoomPlace) -> bool {
    let shared = first.area.max.min(second.area.max) - first.area.min.max(second.area.min);
    first.plane == second.plane && shared.min_element() == 0.0 && shared.max_element() > 0.0
}

/// The areas of the rooms that adjoin this one and come after it, in this one's level pixels.
pub fn later_rooms(rooms: &[MapLevel], index: usize) -> Vec<Rect> {
    let Some(own) = place_of(&rooms[index]) else {
        return Vec::new();
    };
    let later = rooms[index + 1..].iter().filter_map(place_of);
    later
        .filter(|other| adjoin(own, *other))
        .map(|other| moved(other.area, -own.area.min))
        .collect()
}

/// The indices of the rooms, grouped by which can be walked between.
pub fn groups(rooms: &[MapLevel]) -> Vec<Vec<usize>> {
    let mut left: Vec<usize> = (0..rooms.len()).rev().collect();
    let mut groups = Vec::new();
    while let Some(first) = left.pop() {
        let mut group = vec![first];
        let mut next = 0;
        while let Some(place) = group.get(next).and_then(|index| place_of(&rooms[*index])) {
            let is_beside = |index: &mut usize| {
                place_of(&rooms[*index]).is_some_and(|other| adjoin(place, other))
            };
            group.extend(left.extract_if(.., is_beside));
            next += 1;
        }
        group.sort_by_cached_key(|index| *index);
        groups.push(group);
    }
    groups
}

/// One level for each group of rooms. It is named after the room that has the start.
pub fn join(rooms: &[MapLevel]) -> Vec<MapLevel> {
    let join_group = |group: Vec<usize>| {
        let mut members: Vec<&MapLevel> = group.iter().map(|index| &rooms[*index]).collect();
        // Of several starts, the first that is met is the one that counts.
        let leader = members
            .iter()
            .position(|room| room.has_start())
            .unwrap_or(0);
        members[..=leader].rotate_right(1);
        let leader = members[0];
        if members.len() == 1 {
            return leader.clone();
        }
        let levels: Vec<&Level> = members
            .iter()
            .filter_map(|room| Some(&**room.layered()?))
            .collect();
        let joined = one_level(&levels).map_err(|error| error.in_file(&leader.path));
        MapLevel {
            name: leader.name.clone(),
            rooms: members.iter().map(|room| room.name.clone()).collect(),
            path: leader.path.clone(),
            content: joined.map(|level| MapContent::Layered(Arc::new(level))),
            warnings: members
                .iter()
                .flat_map(|room| room.warnings.clone())
                .collect(),
        }
    };
    groups(rooms).into_iter().map(join_group).collect()
}

fn one_level(rooms: &[&Level]) -> Result<Level, MapError> {
    let areas: Vec<Rect> = rooms
        .iter()
        .filter_map(|room| Some(room.place?.area))
        .collect();
    let whole = extent_of(areas.iter().flat_map(|area| [area.min, area.max]));
    let cell = rooms[0].bounds.cell;
    let size = (whole.size() / cell).ceil().as_i64vec2();
    let mut level = Level {
        bounds: Bounds::between(I64Vec2::ZERO, size, cell)?,
        background: rooms[0].background,
        parallax_origin: whole.half_size(),
        ..default()
    };
    for (room, area) in rooms.iter().zip(areas) {
        let shift = area.min - whole.min;
        level.rooms.push(moved(area, -whole.min));
        level.pictures.extend(room.pictures.iter().cloned());
        // A room leaves out the art layers that it has nothing in, so layers are matched by name.
        let mut next = 0;
        for layer in &room.layers {
            let is_same = |own: &Layer| own.name == layer.name && own.content == layer.content;
            match level.layers[next..].iter().position(is_same) {
                Some(further) => next += further,
                None => level.layers.insert(next, emptied(layer)),
            }
            add_to(&mut level.layers[next], layer, shift);
            next += 1;
        }
    }
    level
        .pictures
        .sort_by_cached_key(|picture| Arc::as_ptr(picture) as usize);
    level.pictures.dedup_by(|a, b| Arc::ptr_eq(a, b));
    Ok(level)
}

/// The same layer, with nothing in it and no offset.
fn emptied(layer: &Layer) -> Layer {
    Layer {
        name: layer.name.clone(),
        look: Look {
            offset: Vec2::ZERO,
            ..layer.look
        },
        content: layer.content,
        is_tile_layer: layer.is_tile_layer,
        cell: layer.cell,
        draws_in_list_order: layer.draws_in_list_order,
        ..default()
    }
}

fn add_to(whole: &mut Layer, part: &Layer, shift: Vec2) {
    // Each room numbers its tiles afresh.
    let first = whole.palette.len() as u32 + 1;
    let numbers: BTreeMap<u32, u32> = part.palette.keys().copied().zip(first..).collect();
    for (number, PaletteEntry { tile, count }) in &part.palette {
        whole.palette.insert(
            numbers[number],
            PaletteEntry {
                tile: tile.clone(),
                count: *count,
            },
        );
    }
    let cells = (shift + part.look.offset) / whole.cell;
    let is_on_grid = cells == cells.round() && part.cell == whole.cell;
    let renumbered = |number: &u32| numbers.get(number).copied().unwrap_or(0);
    let loosen = |tile: PlacedTile| PlacedTile {
        foot: tile.foot + shift,
        number: renumbered(&tile.number),
        ..tile
    };
    if is_on_grid {
        whole.chunks.extend(part.chunks.iter().map(|chunk| Chunk {
            first: chunk.first + cells.as_ivec2(),
            size: chunk.size,
            numbers: chunk.numbers.iter().map(renumbered).collect(),
        }));
        whole
            .loose_tiles
            .extend(part.loose_tiles.iter().copied().map(loosen));
    } else {
        whole.loose_tiles.extend(part.placed_tiles().map(loosen));
    }
    for mut object in part.objects.iter().cloned() {
        object.shape.origin += shift;
        whole.objects.push(object);
    }
}
