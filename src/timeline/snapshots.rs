//! Snapshots of a run, within a budget of memory.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::replay::{ActionStamp, Snapshot};
use crate::sim::tick::Clock;

pub const DEFAULT_BUDGET_MB: usize = 256;
/// Ticks between snapshots, and so the most that a seek has to replay.
const SPACING: u32 = 60;

pub struct Snapshots {
    /// In order of tick.
    kept: Vec<Arc<Snapshot>>,
    /// The most bytes that the snapshots may take.
    pub budget: usize,
    used: usize,
}

impl Default for Snapshots {
    fn default() -> Self {
        Self {
            kept: Vec::new(),
            budget: DEFAULT_BUDGET_MB << 20,
            used: 0,
        }
    }
}

impl Snapshots {
    pub fn bytes(&self) -> usize {
        self.used
    }

    /// The last snapshot at or before `tick`.
    pub fn before(&self, tick: u32) -> Option<Arc<Snapshot>> {
        self.kept[..self.place_after(tick)].last().cloned()
    }

    fn place_after(&self, tick: u32) -> usize {
        self.kept
            .partition_point(|snapshot| snapshot.clock.tick <= tick)
    }

    /// What the snapshots in this stretch of `kept` take.
    fn bytes_of(&self, from: usize, to: usize) -> usize {
        let bytes_of = |index: usize| {
            self.kept[index].bytes(index.checked_sub(1).map(|earlier| &*self.kept[earlier]))
        };
        (from..to.min(self.kept.len())).map(bytes_of).sum()
    }

    /// Drops the snapshots that were taken after the action at `stamp`. `None` drops them all.
    pub fn forget_from(&mut self, stamp: Option<ActionStamp>) {
        let valid = self
            .kept
            .partition_point(|snapshot| Some(snapshot.due) <= stamp);
        self.used -= self.bytes_of(valid, usize::MAX);
        self.kept.truncate(valid);
    }

    /// Takes a snapshot, if one is due at this tick.
    pub fn offer(&mut self, world: &World) {
        let tick = world.resource::<Clock>().tick;
        let has_it = || {
            self.before(tick)
                .is_some_and(|snapshot| snapshot.clock.tick == tick)
        };
        if !tick.is_multiple_of(SPACING) || has_it() || Snapshot::least_bytes(world) > self.budget {
            return;
        }
        let place = self.place_after(tick);
        self.used -= self.bytes_of(place, place + 1);
        self.kept.insert(place, Arc::new(Snapshot::take(world)));
        self.used += self.bytes_of(place, place + 2);
        while self.used > self.budget {
            self.thin_out(tick);
        }
    }

    /// Drops the snapshot that leaves the smallest gap for its age, so the recent past stays dense.
    fn thin_out(&mut self, now: u32) {
        let tick = |index: usize| {
            self.kept
                .get(index)
                .map_or(u32::MAX, |snapshot| snapshot.clock.tick)
        };
        let worth = |index: usize| {
            let gap = tick(index + 1) - index.checked_sub(1).map_or(0, tick);
            f64::from(gap) / f64::from(tick(index).abs_diff(now) + 1).sqrt()
        };
        let least = (0..self.kept.len())
            .min_by(|&a, &b| worth(a).total_cmp(&worth(b)))
            .unwrap_or(0);
        self.used -= self.bytes_of(least, least + 2);
        self.kept.remove(least);
        self.used += self.bytes_of(least, least + 1);
    }
}
