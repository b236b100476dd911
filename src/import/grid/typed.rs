//! A map as people type it: perhaps indented, and perhaps under a title or a `.cub` file's header.

use super::error::{GridError, GridRemark, LineResult};
use super::rows::{NumberedLine, Rows, is_wall};
use crate::import::roles::Legend;

/// The first `titles` lines have words in them. They are rows all the same, and get a remark.
pub fn read(lines: &[NumberedLine], titles: usize) -> Rows {
    let filled = lines.iter().filter(|(_, line)| !line.trim().is_empty());
    let indent = filled
        .map(|(_, line)| leading_tabs(line))
        .min()
        .unwrap_or(0);
    let row = |(number, line): &NumberedLine| (*number, without_tabs(line.trim_end(), indent));
    let rows = lines.iter().map(row).collect();

    let mut remarks = Vec::new();
    if titles > 0 {
        remarks.push((lines[0].0, GridRemark::Title));
    }
    let body = || {
        lines[titles..]
            .iter()
            .map(|(number, line)| (*number, line.trim()))
    };
    let is_spaced = |line: &str| {
        let mut letters = line.chars().enumerate();
        letters.all(|(index, letter)| (letter == ' ') == (index % 2 == 1))
    };
    if body().all(|(_, line)| is_spaced(line))
        && let Some((number, _)) = body().find(|(_, line)| line.len() > 2)
    {
        remarks.push((number, GridRemark::Spaces));
    }
    // Where floor is drawn as spaces, a blank line is just floor.
    if body().any(|(_, line)| line.contains(['.', '0']))
        && let Some((number, _)) = body().find(|(_, line)| line.is_empty())
    {
        remarks.push((number, GridRemark::BlankRow));
    }
    Rows { rows, remarks }
}

/// Removes the header of a `.cub` file. Nothing but rows may follow the first row.
pub fn remove_header(lines: &mut Vec<NumberedLine>, legend: &Legend) -> LineResult<()> {
    let first_row = lines.iter().position(|(_, line)| is_cub_row(line, legend));
    lines.drain(..first_row.unwrap_or(lines.len()));
    for (number, line) in lines {
        if !line.trim().is_empty() && !is_cub_row(line, legend) {
            return Err((*number, GridError::NotARow));
        }
    }
    Ok(())
}

/// Whether a line has a word in it: three different letters together that the legend lacks.
fn has_word(line: &str, legend: &Legend) -> bool {
    let is_word = |letters: &str| {
        let mut different: Vec<char> = letters.chars().take(64).collect();
        different.retain(|letter| legend.of_letter(*letter).is_none());
        different.sort_unstable();
        different.dedup();
        different.len() >= 3
    };
    line.split(|letter: char| !letter.is_alphabetic())
        .any(is_word)
}

/// How many lines at the top are words, above rows that have none.
pub fn title_lines(lines: &[NumberedLine], legend: &Legend) -> usize {
    let is_row = |(_, line): &NumberedLine| !has_word(line, legend) && !line.trim().is_empty();
    let count = lines.iter().position(is_row).unwrap_or(0);
    let has_later_words = lines[count..]
        .iter()
        .any(|(_, line)| has_word(line, legend));
    if has_later_words { 0 } else { count }
}

/// A header line has a path, a colour or a resolution, and may begin like a row: `S ./sprite.xpm`.
fn is_cub_row(line: &str, legend: &Legend) -> bool {
    let trimmed = line.trim();
    let (first_word, rest) = trimmed.split_once([' ', '\t']).unwrap_or_default();
    let is_setting = !rest.is_empty() && first_word.chars().all(char::is_alphabetic);
    let is_plain = |letter: char| {
        letter.is_ascii_digit()
            || letter.is_ascii_uppercase()
            || "# \t".contains(letter)
            || legend.of_letter(letter).is_some()
    };
    // Doors and sprites have letters of their own, between the walls at a row's ends.
    let is_walled = trimmed.starts_with(is_wall)
        && trimmed.ends_with(is_wall)
        && !has_word(line, legend)
        && !line.contains([',', '/']);
    !is_setting && line.contains(is_wall) && (is_walled || line.chars().all(is_plain))
}

fn leading_tabs(line: &str) -> usize {
    line.len() - line.trim_start_matches('\t').len()
}

/// Tabs that every row begins with are layout, and further ones are four cells.
fn without_tabs(line: &str, indent: usize) -> String {
    let further_tabs = leading_tabs(line).saturating_sub(indent).min(4096);
    "    ".repeat(further_tabs) + line.trim_start_matches('\t')
}
