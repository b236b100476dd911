//! From the text of a map, as people type it or a spreadsheet saves it, to one letter a cell.

use super::is_wall;
use super::spreadsheet;
use crate::import::level::error::{LineResult, MapError, MapRemark};
use crate::import::roles::Legend;

/// A row's letters, and the number of its line.
pub type GridRow = (usize, String);
/// What the map may have meant otherwise, and the number of the line.
pub type LineRemark = (usize, MapRemark);
pub type NumberedLine<'a> = (usize, &'a str);

pub fn split(
    text: &str,
    has_header: bool,
    legend: &Legend,
) -> LineResult<(Vec<GridRow>, Vec<LineRemark>)> {
    let is_preamble = |(_, line): &NumberedLine| {
        line.trim().is_empty() || has_header && !is_cub_row(line, legend)
    };
    let lines: Vec<NumberedLine> = (1..)
        .zip(text.trim_end().lines())
        .skip_while(is_preamble)
        .collect();
    if let Some((number, _)) = lines
        .iter()
        .find(|(_, line)| has_header && !line.trim().is_empty() && !is_cub_row(line, legend))
    {
        return Err((*number, MapError::NotARow));
    }
    let titles = title_lines(&lines, legend);
    if let Some(read) = spreadsheet::read(&lines, titles, legend) {
        return read;
    }
    let indent = lines
        .iter()
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(_, line)| leading_tabs(line))
        .min()
        .unwrap_or(0);
    let rows = lines
        .iter()
        .map(|(number, line)| (*number, without_tabs(line.trim_end(), indent)))
        .collect();
    Ok((rows, remarks(&lines, titles)))
}

fn remarks(lines: &[NumberedLine], titles: usize) -> Vec<(usize, MapRemark)> {
    let rows = || {
        lines[titles..]
            .iter()
            .map(|(number, line)| (*number, line.trim_end()))
    };
    let is_spaced = |line: &str| {
        line.trim_start()
            .chars()
            .enumerate()
            .all(|(place, letter)| (letter == ' ') == (place % 2 == 1))
    };
    // Where floor is drawn as spaces, these are just floor.
    let draws_floor = rows().any(|(_, line)| line.contains(['.', '0']));
    let spaced = rows()
        .find(|(_, line)| line.trim_start().len() > 2)
        .filter(|_| rows().all(|(_, line)| is_spaced(line)));
    let blank = rows().find(|(_, line)| line.is_empty() && draws_floor);
    [
        (
            lines.first().copied().filter(|_| titles > 0),
            MapRemark::Title,
        ),
        (spaced, MapRemark::Spaces),
        (blank, MapRemark::BlankRow),
    ]
    .into_iter()
    .filter_map(|(line, remark)| Some((line?.0, remark)))
    .collect()
}

/// Whether a line has a word in it: three different letters together, not all of which the legend knows.
fn has_word(line: &str, legend: &Legend) -> bool {
    let is_word = |letters: &str| {
        let mut different: Vec<char> = letters
            .chars()
            .take(64)
            .filter(|letter| legend.of_letter(*letter).is_none())
            .collect();
        different.sort_unstable();
        different.dedup();
        different.len() >= 3
    };
    line.split(|letter: char| !letter.is_alphabetic())
        .any(is_word)
}

/// How many lines at the top are words, above rows that have none.
fn title_lines(lines: &[NumberedLine], legend: &Legend) -> usize {
    let count = lines
        .iter()
        .take_while(|(_, line)| has_word(line, legend) || line.trim().is_empty())
        .count();
    if count < lines.len()
        && !lines[count..]
            .iter()
            .any(|(_, line)| has_word(line, legend))
    {
        count
    } else {
        0
    }
}

/// Header lines have a path, a colour or a resolution, and may begin like a row: `S ./sprite.xpm`.
fn is_cub_row(line: &str, legend: &Legend) -> bool {
    let (first_word, rest) = line
        .trim()
        .split_once([' ', '\t'])
        .unwrap_or((line.trim(), ""));
    let is_setting = !rest.is_empty() && first_word.chars().all(char::is_alphabetic);
    let is_plain = |letter: char| {
        letter.is_ascii_digit()
            || letter.is_ascii_uppercase()
            || "# \t".contains(letter)
            || legend.of_letter(letter).is_some()
    };
    // Doors and sprites have letters of their own, between the walls at a row's ends.
    let is_walled = line.trim().starts_with(is_wall)
        && line.trim().ends_with(is_wall)
        && !has_word(line, legend)
        && !line.contains([',', '/']);
    !is_setting && line.contains(is_wall) && (is_walled || line.chars().all(is_plain))
}

fn leading_tabs(line: &str) -> usize {
    line.len() - line.trim_start_matches('\t').len()
}

/// Tabs that every row begins with are layout, and further ones are four cells.
fn without_tabs(line: &str, indent: usize) -> String {
    "    ".repeat(leading_tabs(line).saturating_sub(indent).min(4096))
        + line.trim_start_matches('\t')
}
