//! Giving a scene's spawns their ids: counting from 0, and skipping those that are asked for.

use std::ops::Range;

#[derive(Clone, Default)]
pub struct SpawnIds {
    /// In rising order.
    reserved: Vec<Range<u32>>,
    next: u32,
}

impl SpawnIds {
    /// Keeps these ids for the spawn that asks for them, or returns those of another that are in
    /// the way.
    pub fn reserve(&mut self, ids: Range<u32>) -> Result<(), Range<u32>> {
        let place = self
            .reserved
            .partition_point(|taken| taken.end <= ids.start);
        if let Some(taken) = self
            .reserved
            .get(place)
            .filter(|taken| taken.start < ids.end)
        {
            return Err(taken.clone());
        }
        self.reserved.insert(place, ids);
        Ok(())
    }

    /// The first of the next `count` free ids in a row.
    pub fn take(&mut self, count: u32) -> u32 {
        for taken in &self.reserved[self
            .reserved
            .partition_point(|taken| taken.end <= self.next)..]
        {
            if taken.start >= self.next + count {
                break;
            }
            self.next = taken.end;
        }
        self.next += count;
        self.next - count
    }

    pub fn next(&self) -> u32 {
        self.next
    }
}
