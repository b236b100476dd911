//! A text map as one letter a cell, however it was written.

use super::error::GridRemark;

/// A line's number, counted from 1, and its text.
pub type NumberedLine<'a> = (usize, &'a str);
/// A line's number, and the letters of its cells.
pub type Row = (usize, String);

#[derive(Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    /// Each with the number of its line.
    pub remarks: Vec<(usize, GridRemark)>,
}

/// A Chinese or Japanese keyboard types the full-width `#` and `1`.
pub fn is_wall(letter: char) -> bool {
    matches!(letter, '#' | '1' | '\u{ff03}' | '\u{ff11}')
}
