//! Stored scenes, maps and sprite sheets.

mod format_1;
mod games;
mod guesses;
mod map_and_sheet_formats;
mod played_levels;
