//! Questions about a scene that are answered by playing it: how it feels, and whether it can be won.

pub mod feel;
pub mod search;
