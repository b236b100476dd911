//! A map whose cells are separated by commas, semicolons or tabs.
//!
//! A spreadsheet pads its export with empty cells, as far as any title or formatting reaches.
//! Where the map writes its floor as `0` or `.`, the empty cells round it are that padding.
//! Otherwise they may be floor.

use super::error::{GridError, GridRemark, LineResult};
use super::rows::{NumberedLine, Row, Rows};
use crate::import::roles::{Legend, Meaning};
use crate::sim::params::suggest::shortened;

pub const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// What an empty cell becomes.
const EMPTY: char = ' ';

/// `None` if the cells of these rows are not separated.
pub fn separator(rows: &[NumberedLine], legend: &Legend) -> Option<char> {
    let separators = || SEPARATORS.into_iter();
    let clean = separators().find(|own| has_only_letters(rows, *own));
    clean.or_else(|| separators().find(|own| is_table_with_mistake(rows, *own, legend)))
}

pub fn read(lines: &[NumberedLine], separator: char, legend: &Legend) -> LineResult<Rows> {
    let is_a_heading = |(_, line): &NumberedLine| is_heading(line, separator);
    let is_a_row =
        |own: &NumberedLine| !is_a_heading(own) && filled(own.1, separator).next().is_some();
    // Words with no rows below them are the map itself.
    let first_row = lines.iter().position(is_a_row).unwrap_or(0);
    let last_heading = lines[..first_row].iter().rposition(is_a_heading);
    let (headings, lines) = lines.split_at(last_heading.map_or(0, |last| last + 1));
    let mut read = Rows::default();
    if let Some((number, _)) = headings
        .iter()
        .find(|(_, line)| has_several_cells(line, separator))
    {
        read.remarks.push((*number, GridRemark::Heading));
    }

    for &(number, line) in lines {
        if let Some(wide) = filled(line, separator).find(|cell| is_wide(cell)) {
            return Err((number, GridError::WideCell(shortened(wide))));
        }
        if line.contains(separator) || !line.trim().is_empty() {
            let letter = |cell: &str| cell.chars().next().unwrap_or(EMPTY);
            let letters = cells(line.trim_end(), separator).map(letter);
            read.rows.push((number, letters.collect()));
        }
    }
    let is_floor = |letter: char| match legend.of_letter(letter) {
        Some(meaning) => *meaning == Meaning::FLOOR,
        None => ".0\u{ff10}".contains(letter),
    };
    if read.rows.iter().any(|(_, row)| row.contains(is_floor)) {
        if let Some(number) = remove_padding(&mut read.rows) {
            read.remarks.push((number, GridRemark::SkippedRow));
        }
    } else if let Some(number) = doubtful_edge(&mut read.rows, !headings.is_empty()) {
        read.remarks.push((number, GridRemark::EmptyEdge));
    }
    Ok(read)
}

fn is_empty((_, letters): &Row) -> bool {
    letters.trim().is_empty()
}

/// For a map that writes its floor. Returns the line of an empty row that was inside the map.
fn remove_padding(rows: &mut Vec<Row>) -> Option<usize> {
    let first = rows.iter().position(|row| !is_empty(row))?;
    let last = rows.iter().rposition(|row| !is_empty(row))?;
    let skipped = rows[first..last].iter().find(|row| is_empty(row));
    let skipped = skipped.map(|(number, _)| *number);
    rows.retain(|row| !is_empty(row));
    let indent = |(_, letters): &Row| letters.find(|letter| letter != EMPTY);
    let margin = rows.iter().filter_map(indent).min()?;
    for (_, letters) in rows {
        *letters = letters[margin..].trim_end().to_owned();
    }
    skipped
}

/// For a map whose floor is empty cells. Returns the line of some that may be padding instead.
/// Empty cells above the map and to its left are never padding, since it was drawn there.
fn doubtful_edge(rows: &mut [Row], has_title: bool) -> Option<usize> {
    let width_of = |row: &str| row.chars().count();
    let drawn_width = rows.iter().map(|(_, row)| width_of(row.trim_end())).max()?;
    let is_full =
        |(_, row): &Row| row.chars().take_while(|own| *own != EMPTY).count() == drawn_width;
    // If the map has no floor at all, nothing suggests that a last comma is floor.
    if rows.iter().all(is_full) {
        for (_, row) in rows.iter_mut() {
            row.truncate(row.trim_end().len());
        }
    }
    let below = rows.last().filter(|row| is_empty(row));
    let under_title = rows.first().filter(|row| has_title && is_empty(row));
    let wider = rows.iter().find(|(_, row)| width_of(row) > drawn_width);
    let (number, _) = below.or(under_title).or(wider)?;
    Some(*number)
}

/// What is between a pair of quotes round a text.
fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

/// A spreadsheet may put quotes round each cell.
fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let cells = line.split(separator).map(str::trim);
    cells.map(|cell| as_digit(unquoted(cell).unwrap_or(cell)))
}

/// A spreadsheet or a script may format the digit 1 as `1.00`, `1,0` or `1E+00`.
fn as_digit(cell: &str) -> &str {
    let Some((digit, format)) = cell.split_at_checked(1) else {
        return cell;
    };
    let without_exponent = format.strip_suffix("E+00").or(format.strip_suffix("e+00"));
    let format = without_exponent.unwrap_or(format);
    let is_whole = match format.strip_prefix(['.', ',']) {
        Some(decimals) => !decimals.is_empty() && decimals.bytes().all(|own| own == b'0'),
        None => format.is_empty(),
    };
    if is_whole && digit.starts_with(|own: char| own.is_ascii_digit()) {
        digit
    } else {
        cell
    }
}

fn filled(line: &str, separator: char) -> impl Iterator<Item = &str> {
    cells(line, separator).filter(|cell| !cell.is_empty())
}

fn is_wide(cell: &str) -> bool {
    cell.chars().nth(1).is_some()
}

/// How many more of a line's cells are single letters than are not.
fn letters_over_words(line: &str, separator: char) -> isize {
    filled(line, separator)
        .map(|cell| if is_wide(cell) { -1 } else { 1 })
        .sum()
}

/// A title, or the names of the columns. One word among a row's letters is a mistake instead.
fn is_heading(line: &str, separator: char) -> bool {
    let has_word =
        filled(line, separator).any(|cell| is_wide(cell) && cell.contains(char::is_alphabetic));
    has_word && letters_over_words(line, separator) <= 0
}

/// A title with a separator in it is in quotes.
fn has_several_cells(line: &str, separator: char) -> bool {
    let text = line.trim().trim_matches(separator);
    let is_one_quotation = unquoted(text).is_some_and(|text| !text.contains('"'));
    !is_one_quotation && filled(line, separator).nth(1).is_some()
}

fn texts<'a>(lines: &'a [NumberedLine]) -> impl Iterator<Item = &'a str> + Clone {
    let trimmed = lines.iter().map(|(_, line)| line.trim());
    trimmed.filter(|line| !line.is_empty())
}

/// A row whose later cells are all empty may have no separator at all.
fn has_only_letters(lines: &[NumberedLine], separator: char) -> bool {
    texts(lines).any(|line| line.contains(separator))
        && texts(lines).all(|line| !filled(line, separator).any(is_wide))
}

/// A word or a number in a cell is that cell's mistake, if the rest is plainly a table.
fn is_table_with_mistake(lines: &[NumberedLine], separator: char, legend: &Legend) -> bool {
    let mut separated = texts(lines).filter(|line| line.contains(separator));
    let is_mostly_separated = 2 * separated.clone().count() > texts(lines).count();
    let has_digit = |line: &str| line.contains(|letter: char| letter.is_ascii_digit());
    if separator != '\t' && separated.any(has_digit) {
        return true;
    }
    let balances = texts(lines).map(|line| letters_over_words(line, separator));
    is_mostly_separated && legend.of_letter(separator).is_none() && balances.sum::<isize>() > 0
}
