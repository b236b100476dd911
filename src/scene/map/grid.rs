//! Maps drawn in text, top row first. `#` and `1` are wall, and N, E, S or W is the start, unless
//! a legend says otherwise.

use bevy::prelude::*;

use super::error::{LineResult, MapError};
use super::legend::{Block, Legend, Meaning};
use super::{Map, check_size};
use crate::sim::terrain::{Cells, Start};

/// Whether a map is one letter a cell, so that saving can redraw it.
pub fn is_redrawable(text: &str) -> bool {
    !text.contains([',', ';', '\t', '"', '\\'])
}

pub fn is_wall(letter: char) -> bool {
    matches!(letter, '#' | '1')
}

pub fn read(text: &str, has_header: bool, legend: &Legend) -> LineResult<Map> {
    let is_preamble = |line: &&str| line.trim().is_empty() || has_header && !is_cub_row(line, legend);
    let first = text.lines().take_while(is_preamble).count();
    let lines = || text.trim_end().lines().skip(first).map(str::trim_end);
    let at_first_line = |error: MapError| (first + 1, error);
    check_size(1, lines().count() as u64).map_err(at_first_line)?;

    let separator =
        [',', ';', '\t'].into_iter().find(|&separator| lines().all(|line| is_separated(line, separator)));
    if let Some(row) = lines().position(|line| {
        separator.is_none()
            && line.contains([',', ';'])
            && line.contains(|letter: char| letter.is_ascii_digit())
    }) {
        return Err((first + row + 1, MapError::WideCell));
    }
    let indent = lines().filter(|line| !line.is_empty()).map(leading_tabs).min().unwrap_or(0);
    let rows: Vec<String> = lines().map(|line| plain_row(line, separator, indent)).collect();
    let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let size = check_size(columns as u64, rows.len() as u64).map_err(at_first_line)?;

    let mut map = Map { cells: Cells::new(size), cell: None, start: None, tiles: None, marks: default() };
    for (index, row) in rows.iter().enumerate() {
        let fail = |error: MapError| Err((first + index + 1, error));
        if has_header && !row.is_empty() && !is_cub_row(row, legend) {
            return fail(MapError::NotARow);
        }
        for (letter, column) in row.chars().zip(0..) {
            let cell = UVec2::new(column, size.y - 1 - index as u32);
            if let Some(meaning) = legend.get(&letter) {
                match meaning {
                    Meaning::Block(block @ (Block::Wall | Block::Floor)) => {
                        map.cells.set(cell, *block == Block::Wall)
                    }
                    _ => map.marks.add(cell, meaning).map_err(|error| (first + index + 1, error))?,
                }
                continue;
            }
            match "ENWS".find(letter) {
                Some(_) if map.start.is_some() => {
                    return fail(MapError::SecondStart);
                }
                Some(quarters) => {
                    map.start =
                        Some(Start { position: cell.as_vec2() + 0.5, heading: Some(90.0 * quarters as f32) })
                }
                None if letter == '\t' => {
                    return fail(MapError::TabInRow);
                }
                None => map.cells.set(cell, is_wall(letter)),
            }
        }
    }
    Ok(map)
}

/// Header lines have a path, a colour or a resolution, and may begin like a row: `S ./sprite.xpm`.
fn is_cub_row(line: &str, legend: &Legend) -> bool {
    let (first_word, rest) = line.trim().split_once([' ', '\t']).unwrap_or((line.trim(), ""));
    let is_setting = !rest.is_empty() && first_word.chars().all(char::is_alphabetic);
    let is_cell = |letter: char| {
        letter.is_ascii_digit()
            || letter.is_ascii_uppercase()
            || "# \t".contains(letter)
            || legend.contains_key(&letter)
    };
    !is_setting && line.contains(is_wall) && line.chars().all(is_cell)
}

/// A row from a spreadsheet: one letter a cell, with a separator between.
fn is_separated(line: &str, separator: char) -> bool {
    line.trim_start().contains(separator)
        && line.split(separator).all(|cell| cell.trim().chars().count() <= 1)
}

fn leading_tabs(line: &str) -> usize {
    line.len() - line.trim_start_matches('\t').len()
}

/// One letter a cell. Tabs that every row begins with are layout, and further ones are four cells.
fn plain_row(line: &str, separator: Option<char>, indent: usize) -> String {
    if let Some(separator) = separator {
        return line.split(separator).map(|cell| cell.trim().chars().next().unwrap_or(' ')).collect();
    }
    "    ".repeat(leading_tabs(line).saturating_sub(indent).min(4096)) + line.trim_start_matches('\t')
}
