//! Writing input as `[[input]]` spans.

use bevy::prelude::Vec2;
use toml_edit::Value;

use super::values::{pair, whole};
use crate::scene::syntax::tree::Entries;
use crate::sim::body::Controls;
use crate::sim::limits::MAX_PLAYERS;

/// Spans for the moments at which the input changed. The last ones run to `end`.
///
/// Each player's keys, each stick and the pointer have their own, so that a change in one does not
/// write the others again.
pub fn spans(changes: &[(u32, Controls)], end: u32) -> Vec<Entries> {
    let end = changes.last().map_or(end, |(tick, _)| end.max(tick + 1));
    let mut spans = Vec::new();
    let mut add = |(from, to): (u32, u32), player: usize, key: &'static str, value: Value| {
        let mut keys = vec![("from", whole(from)), ("to", whole(to))];
        keys.extend((player > 0).then(|| ("player", whole(player as u32 + 1))));
        keys.push((key, value));
        spans.push((from, keys));
    };
    for (ticks, pointer) in stretches(changes, end, |controls| controls.pointer) {
        if let Some(pointer) = pointer {
            add(ticks, 0, "pointer", pair(pointer));
        }
    }
    for player in 0..MAX_PLAYERS {
        let held = |controls: &Controls| Vec::from_iter(controls.players[player].held());
        for (ticks, keys) in stretches(changes, end, held) {
            if !keys.is_empty() {
                add(
                    ticks,
                    player,
                    "hold",
                    keys.iter().map(|key| key.word()).collect(),
                );
            }
        }
        for (ticks, stick) in stretches(changes, end, |controls| controls.players[player].stick) {
            if stick != Vec2::ZERO {
                add(ticks, player, "stick", pair(stick));
            }
        }
    }
    spans.sort_by_cached_key(|(from, _)| *from);
    spans.into_iter().map(|(_, keys)| keys).collect()
}

/// Each stretch of ticks in which one part of the input stays the same, with that part.
fn stretches<T: PartialEq>(
    changes: &[(u32, Controls)],
    end: u32,
    part: impl Fn(&Controls) -> T,
) -> Vec<((u32, u32), T)> {
    let mut starts: Vec<(u32, T)> = changes
        .iter()
        .map(|(tick, controls)| (*tick, part(controls)))
        .collect();
    starts.dedup_by(|later, earlier| later.1 == earlier.1);
    let ends: Vec<u32> = starts
        .iter()
        .skip(1)
        .map(|(tick, _)| *tick)
        .chain([end])
        .collect();
    let stretches = starts
        .into_iter()
        .zip(ends)
        .map(|((from, part), to)| ((from, to), part));
    stretches.filter(|((from, to), _)| to > from).collect()
}
