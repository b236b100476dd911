//! The force that each contact bore in the last substep. Starting from it is what lets a
//! pile stand (Catto, "Iterative Dynamics with Temporal Coherence", 2005).
//!
//! It is simulation state, keyed by ids, and is in every snapshot.

use bevy::prelude::*;

use crate::sim::body::BodyId;
use crate::sim::collision::spatial_grid;

/// The two ids of a contact. A wall has no id, so it gets one above any body's, from its normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ContactKey(u64);

impl ContactKey {
    #[inline(always)]
    fn new(low: u32, high: u32) -> Self {
        Self(u64::from(high) << 32 | u64::from(low))
    }

    /// Neighbours often have ids that are close, and then their buckets are close in memory.
    #[inline(always)]
    fn bucket(self, buckets: usize) -> usize {
        self.0.wrapping_add(self.0 >> 32) as usize & (buckets - 1)
    }

    #[inline]
    pub fn pair(first: BodyId, second: BodyId) -> Self {
        Self::new(first.0.min(second.0), first.0.max(second.0))
    }

    /// The one body at a wall, or the first of a pair.
    pub fn body(self) -> BodyId {
        BodyId(self.0 as u32)
    }

    pub fn wall(body: BodyId, normal: Vec2) -> Self {
        let side = |part: f32| u32::from(part > 0.0) + 2 * u32::from(part < 0.0);
        Self::new(body.0, u32::MAX - 3 * side(normal.x) - side(normal.y))
    }
}

/// This many entries are compared without a branch. Few buckets hold more.
const WINDOW: usize = 4;

/// A hash table that is filled all at once, by a counting sort.
#[derive(Resource, Clone, Default)]
pub struct WarmStart {
    /// The keys in order of bucket, with a window of spare entries at the end.
    keys: Vec<ContactKey>,
    forces: Vec<f32>,
    /// Where each bucket begins, and two more entries. Empty if there are no forces.
    starts: Vec<u32>,
    /// How many impacts at restitution 1 the last tick had.
    pub elastic_impacts: usize,
}

impl WarmStart {
    pub fn replace(&mut self, forces: &[(ContactKey, f32)]) {
        self.keys.clear();
        self.forces.clear();
        self.starts.clear();
        if forces.is_empty() {
            return;
        }
        let buckets = forces.len().next_power_of_two();
        self.starts.resize(buckets + 2, 0);
        for (key, _) in forces {
            self.starts[key.bucket(buckets) + 2] += 1;
        }
        spatial_grid::accumulate(&mut self.starts);
        self.keys.resize(forces.len() + WINDOW, default());
        self.forces.resize(forces.len() + WINDOW, 0.0);
        for &(key, force) in forces {
            let cursor = &mut self.starts[key.bucket(buckets) + 1];
            self.keys[*cursor as usize] = key;
            self.forces[*cursor as usize] = force;
            *cursor += 1;
        }
    }

    pub fn forces(&self) -> impl Iterator<Item = (ContactKey, f32)> {
        let entries = self.keys.iter().copied().zip(self.forces.iter().copied());
        entries.take(self.keys.len().saturating_sub(WINDOW))
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// The force that a contact bore, which is zero for a new contact.
    #[inline(always)]
    pub fn force(&self, key: ContactKey) -> f32 {
        let Some(buckets) = self.starts.len().checked_sub(2) else {
            return 0.0;
        };
        let bucket = key.bucket(buckets);
        let start = self.starts[bucket] as usize;
        let end = self.starts[bucket + 1] as usize;
        let mut index = self.keys.len() - 1;
        if end - start > WINDOW {
            index = (start..end)
                .find(|&index| self.keys[index] == key)
                .unwrap_or(index);
        } else {
            for (offset, other) in self.keys[start..start + WINDOW].iter().enumerate().rev() {
                index = std::hint::select_unpredictable(*other == key, start + offset, index);
            }
        }
        self.forces[index]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.keys) + size_of_val(&*self.forces) + size_of_val(&*self.starts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_back_each_force_even_from_a_full_bucket_and_no_other() {
        let key = |a: u32, b: u32| ContactKey::pair(BodyId(a), BodyId(b));
        let forces: Vec<_> = (1..40)
            .flat_map(|a| [(key(a, 100 - a), a as f32), (key(a, a + 1), 0.5 * a as f32)])
            .collect();
        let mut table = WarmStart::default();
        table.replace(&forces);
        assert!(forces.iter().all(|&(key, force)| table.force(key) == force));
        assert_eq!(
            [key(45, 55), key(3, 5)].map(|key| table.force(key)),
            [0.0; 2]
        );
        table.replace(&[]);
        assert_eq!(table.force(key(1, 2)), 0.0);
    }
}
