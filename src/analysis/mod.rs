//! Questions that are answered by playing a scene: how it feels, and whether it can be won.

pub mod feel;
pub mod levels;
pub mod limit;
pub mod search;
