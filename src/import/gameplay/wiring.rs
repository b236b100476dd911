//! Which of a level's switches works which door.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::sim::terrain::TerrainShape;

/// The doors and switches so far.
#[derive(Default)]
pub struct Wiring {
    /// Each object's id, with the indices of its shapes.
    objects: Vec<(u32, Range<usize>)>,
    /// For an id, those that it points to and those that point to it.
    linked: BTreeMap<u32, BTreeSet<u32>>,
}

impl Wiring {
    pub fn add(&mut self, id: u32, links: Vec<u32>, shapes: Range<usize>) {
        self.objects.push((id, shapes));
        for other in links {
            self.linked.entry(id).or_default().insert(other);
            self.linked.entry(other).or_default().insert(id);
        }
    }

    /// A switch that is linked with no door is left to open all of them.
    pub fn connect(&self, shapes: &mut [TerrainShape]) {
        let mut doors = BTreeSet::new();
        for (id, own) in &self.objects {
            for shape in &mut shapes[own.clone()] {
                if let TerrainShape::Wall(door) = shape {
                    door.object_id = *id;
                    doors.insert(*id);
                }
            }
        }
        for (id, own) in &self.objects {
            let linked = self.linked.get(id).into_iter().flatten();
            let worked: Vec<u32> = linked
                .copied()
                .filter(|other| doors.contains(other))
                .collect();
            for shape in &mut shapes[own.clone()] {
                if let TerrainShape::Zone(switch) = shape {
                    switch.doors = (!worked.is_empty()).then(|| worked[..].into());
                }
            }
        }
    }
}
