//! Boxes for text and for numbers, and reading a number as people type it.

pub mod hotspots;
pub mod number;
pub mod text;
pub mod typed;
pub mod units;
