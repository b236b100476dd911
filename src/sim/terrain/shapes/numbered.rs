//! Walls or zones by id, in blocks that copies share.
//!
//! Every action copies the stage, and each block has an index of its own. So that adding a wall does
//! not copy and index all the others, the latest ids are in small blocks, which merge as they fill
//! (the logarithmic method of Bentley and Saxe, "Decomposable Searching Problems", 1980).

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::index::ShapeIndex;
use super::shape::TerrainShape;

/// A block begins at the highest id, rounded down to a multiple of each of these. The blocks
/// therefore depend on the shapes alone, and not on the order in which they were added.
const BLOCK_SIZES: [u32; 5] = [u32::MAX, 32_768, 4_096, 512, 64];

#[derive(Clone, Default)]
pub(super) struct Block {
    first_id: u32,
    pub shapes: Arc<BTreeMap<u32, TerrainShape>>,
    /// Built when it is first needed after a change.
    pub index: Arc<OnceLock<ShapeIndex>>,
}

#[derive(Clone)]
pub struct NumberedShapes {
    /// In order of id. There is always one that begins at 0.
    pub(super) blocks: Vec<Block>,
}

impl Default for NumberedShapes {
    fn default() -> Self {
        let blocks = vec![Block::default()];
        Self { blocks }
    }
}

impl NumberedShapes {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&u32, &TerrainShape)> {
        self.blocks.iter().flat_map(|block| block.shapes.iter())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &u32> {
        self.iter().map(|(id, _)| id)
    }

    pub fn values(&self) -> impl Iterator<Item = &TerrainShape> {
        self.iter().map(|(_, shape)| shape)
    }

    pub fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.shapes.len()).sum()
    }

    /// The last block holds the highest id, if there is one.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.blocks
            .last()
            .is_none_or(|block| block.shapes.is_empty())
    }

    fn block_of(&self, id: u32) -> usize {
        self.blocks.partition_point(|block| block.first_id <= id) - 1
    }

    pub fn get(&self, id: u32) -> Option<&TerrainShape> {
        self.blocks[self.block_of(id)].shapes.get(&id)
    }

    fn block_mut(&mut self, id: u32) -> &mut BTreeMap<u32, TerrainShape> {
        let place = self.block_of(id);
        let block = &mut self.blocks[place];
        block.index = Arc::default();
        Arc::make_mut(&mut block.shapes)
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut TerrainShape> {
        self.block_mut(id).get_mut(&id)
    }

    pub fn insert(&mut self, id: u32, shape: TerrainShape) {
        self.block_mut(id).insert(id, shape);
        self.regroup();
    }

    pub fn remove(&mut self, id: u32) -> Option<TerrainShape> {
        let shape = self.block_mut(id).remove(&id);
        self.regroup();
        shape
    }

    pub fn retain(&mut self, keeps: impl Fn(&TerrainShape) -> bool) {
        let unwanted = self.iter().filter(|(_, shape)| !keeps(shape));
        for id in unwanted.map(|(id, _)| *id).collect::<Vec<u32>>() {
            self.remove(id);
        }
    }

    pub(super) fn forget_indexes(&mut self) {
        for block in &mut self.blocks {
            block.index = Arc::default();
        }
    }

    /// Merges and splits the last blocks, if the highest id now calls for others.
    fn regroup(&mut self) {
        let highest = self.keys().next_back().copied().unwrap_or(0);
        let mut firsts = BLOCK_SIZES.map(|size| highest / size * size).to_vec();
        firsts.dedup();
        let old_firsts = self.blocks.iter().map(|block| block.first_id);
        let same = old_firsts
            .zip(&firsts)
            .take_while(|(old, new)| old == *new)
            .count();
        if same == self.blocks.len() && same == firsts.len() {
            return;
        }
        // The last block that still begins in the same place now ends in another.
        let kept = same - 1;
        let mut shapes = BTreeMap::new();
        for block in self.blocks.drain(kept..) {
            shapes.append(&mut Arc::unwrap_or_clone(block.shapes));
        }
        for &first_id in firsts[kept..].iter().rev() {
            let block = Block {
                first_id,
                shapes: Arc::new(shapes.split_off(&first_id)),
                index: Arc::default(),
            };
            self.blocks.insert(kept, block);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};
    use crate::sim::terrain::Zone;

    fn zone(id: u32) -> TerrainShape {
        TerrainShape::Zone(Zone {
            name: id.to_string().into(),
            ..Zone::default()
        })
    }

    fn layout(shapes: &NumberedShapes) -> Vec<(u32, usize)> {
        let blocks = shapes.blocks.iter();
        blocks
            .map(|block| (block.first_id, block.shapes.len()))
            .collect()
    }

    #[test]
    fn it_holds_what_a_plain_map_holds_in_blocks_that_do_not_depend_on_its_history() {
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "test", 0);
        let mut shapes = NumberedShapes::default();
        let mut plain = BTreeMap::new();
        for step in 0..3_000 {
            let id = rng.between(0.0, 2.0 * step as f32) as u32;
            if rng.unit() < 0.3 {
                let highest = plain.keys().next_back().copied().unwrap_or(id);
                assert_eq!(shapes.remove(highest), plain.remove(&highest));
            } else {
                shapes.insert(id, zone(id));
                plain.insert(id, zone(id));
            }
            assert_eq!(shapes.get(id), plain.get(&id));
        }
        assert!(shapes.iter().eq(&plain));
        let mut in_order = NumberedShapes::default();
        plain.keys().for_each(|id| in_order.insert(*id, zone(*id)));
        assert_eq!(layout(&shapes), layout(&in_order));
        assert!(shapes.blocks.len() > 2);
    }

    #[test]
    fn a_copy_with_one_more_shape_shares_all_but_its_last_block() {
        let mut shapes = NumberedShapes::default();
        (0..5_000).for_each(|id| shapes.insert(id, zone(id)));
        let mut copy = shapes.clone();
        copy.insert(5_000, zone(5_000));
        let blocks = shapes.blocks.iter().zip(&copy.blocks);
        let copied = blocks.filter(|(old, new)| !Arc::ptr_eq(&old.index, &new.index));
        assert_eq!(copied.map(|(_, new)| new.shapes.len()).sum::<usize>(), 9);
    }
}
