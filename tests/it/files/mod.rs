//! Stored scenes, maps and sprite sheets.

mod format_1;
mod levels;
mod maps_and_sheets;
