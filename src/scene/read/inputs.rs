//! `[[input]]` spans, turned into the moments at which the input changes.

use std::collections::BTreeMap;

use bevy::prelude::Vec2;

use super::table::{Field, ReadResult, Table};
use crate::sim::body::{ControlKey, Controls, PlayerInput};
use crate::sim::limits::{MAX_PLAYERS, MAX_TICK};
use crate::sim::params::Scale;

#[derive(Clone, Copy)]
struct SpanEnd {
    tick: u32,
    /// 1 where a span begins and -1 where it ends.
    change: i32,
    /// The span's first tick, and its place in the file.
    order: (u32, usize),
    /// The player, counted from 0.
    player: usize,
    keys: PlayerInput,
    stick: Option<Vec2>,
    pointer: Option<Vec2>,
}

/// One player's spans that have begun and not ended.
#[derive(Default)]
struct OpenSpans {
    holders: [i32; ControlKey::ALL.len()],
    sticks: BTreeMap<(u32, usize), Vec2>,
}

/// Spans may overlap: a key is down while any of them holds it, and the stick is that of the last
/// to begin. The pointer stays where it was put.
pub fn read(root: &Table) -> ReadResult<Vec<(u32, Controls)>> {
    let mut ends = Vec::new();
    for (place, span) in root.tables("input")?.iter().enumerate() {
        span.allow(&["from", "to", "player", "hold", "stick", "pointer"])?;
        let from = span
            .optional("from", |from| from.count(0, MAX_TICK))?
            .unwrap_or(0);
        let keys = span
            .get("hold")
            .iter()
            .flat_map(Field::one_or_many)
            .map(|key| key.choice(ControlKey::WORDS))
            .collect::<ReadResult<Vec<_>>>()?;
        let start = SpanEnd {
            tick: from,
            change: 1,
            order: (from, place),
            player: span
                .optional("player", |player| player.count(1, MAX_PLAYERS as u32))?
                .unwrap_or(1) as usize
                - 1,
            keys: PlayerInput::holding(keys),
            stick: span.optional("stick", |stick| {
                stick.pair(Scale::new("", -1.0, 1.0).signed())
            })?,
            pointer: span.optional("pointer", Field::point)?,
        };
        ends.push(start);
        if let Some(to) = span.optional("to", |to| to.count(from, MAX_TICK))? {
            ends.push(SpanEnd {
                tick: to,
                change: -1,
                stick: None,
                pointer: None,
                ..start
            });
        }
    }
    ends.sort_by_cached_key(|end| end.tick);

    let mut changes = Vec::new();
    let mut controls = Controls::default();
    let mut open = <[OpenSpans; MAX_PLAYERS]>::default();
    for moment in ends.chunk_by(|a, b| a.tick == b.tick) {
        let before = controls;
        for end in moment {
            let OpenSpans { holders, sticks } = &mut open[end.player];
            let input = &mut controls.players[end.player];
            for key in end.keys.held() {
                holders[key as usize] += end.change;
                input.set(key, holders[key as usize] > 0);
            }
            match end.stick {
                Some(stick) => sticks.insert(end.order, stick),
                None => sticks.remove(&end.order),
            };
            input.stick = sticks.values().next_back().copied().unwrap_or_default();
            controls.pointer = end.pointer.or(controls.pointer);
        }
        if controls != before {
            changes.push((moment[0].tick, controls));
        }
    }
    Ok(changes)
}
