//! A hash that is the same on every platform and in every release. It also seeds random streams.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct StateHasher(u64);

impl StateHasher {
    pub fn word(&mut self, word: u64) -> &mut Self {
        let mixed = (self.0 ^ word)
            .wrapping_add(0x9E37_79B9_7F4A_7C15)
            .wrapping_mul(0xD6E8_FEB8_6659_FD93);
        self.0 = (mixed ^ mixed >> 32)
            .wrapping_mul(0xD6E8_FEB8_6659_FD93)
            .rotate_left(32);
        self
    }

    pub fn pair(&mut self, pair: Vec2) -> &mut Self {
        // Adding zero makes -0 and 0 hash alike.
        self.word((pair.x + 0.0).to_bits().into())
            .word((pair.y + 0.0).to_bits().into())
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        for chunk in text.as_bytes().chunks(8) {
            let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
            self.word(chunk.iter().fold(0, append));
        }
        self.word(text.len() as u64)
    }

    pub fn finish(&self) -> u64 {
        self.0
    }
}
