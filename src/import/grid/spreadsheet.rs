//! A map whose cells are separated by commas, semicolons or tabs.
//!
//! A spreadsheet pads its export with empty cells, as far as any title or formatting reaches. Where the map
//! writes its floor as `0` or `.`, empty cells round it are that padding. Where it does not, they may be floor.

use super::rows::{GridRow, LineRemark, NumberedLine};
use crate::import::level::error::{LineResult, MapError, MapRemark};
use crate::import::roles::{Legend, Meaning};
use crate::sim::params::suggest::shortened;

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// What an empty cell becomes.
const EMPTY: char = ' ';

/// `None` if its cells are not separated. The first `titles` lines have words in them.
pub fn read(
    lines: &[NumberedLine],
    titles: usize,
    legend: &Legend,
) -> Option<LineResult<(Vec<GridRow>, Vec<LineRemark>)>> {
    let find =
        |test: &dyn Fn(char) -> bool| SEPARATORS.into_iter().find(|separator| test(*separator));
    let rows = &lines[titles..];
    let separator = find(&|own| has_only_letters(rows, own))
        .or_else(|| find(&|own| is_table_with_mistake(rows, own, legend)))?;
    Some(read_separated(lines, separator, legend))
}

fn read_separated(
    lines: &[NumberedLine],
    separator: char,
    legend: &Legend,
) -> LineResult<(Vec<GridRow>, Vec<LineRemark>)> {
    let is_above_map = |(_, line): &NumberedLine| {
        is_heading(line, separator) || filled(line, separator).next().is_none()
    };
    let above = &lines[..lines.iter().take_while(|line| is_above_map(line)).count()];
    let last_heading = above
        .iter()
        .rposition(|(_, line)| is_heading(line, separator));
    // Words with no rows below them are the map itself.
    let headings = last_heading
        .filter(|_| above.len() < lines.len())
        .map_or(0, |last| last + 1);
    let of_many_cells = lines[..headings]
        .iter()
        .find(|(_, line)| has_several_cells(line, separator));
    let mut remarks: Vec<LineRemark> = of_many_cells
        .map(|(number, _)| (*number, MapRemark::Heading))
        .into_iter()
        .collect();

    let mut rows: Vec<GridRow> = Vec::new();
    for &(number, line) in lines[headings..]
        .iter()
        .filter(|(_, line)| line.contains(separator) || !line.trim().is_empty())
    {
        if let Some(wide) = filled(line, separator).find(|cell| is_wide(cell)) {
            return Err((number, MapError::WideCell(shortened(wide))));
        }
        rows.push((
            number,
            cells(line.trim_end(), separator)
                .map(|cell| cell.chars().next().unwrap_or(EMPTY))
                .collect(),
        ));
    }
    let is_floor = |letter: char| {
        legend
            .of_letter(letter)
            .map_or(".0\u{ff10}".contains(letter), |own| *own == Meaning::FLOOR)
    };
    if rows.iter().any(|(_, row)| row.contains(is_floor)) {
        remarks.extend(remove_padding(&mut rows));
    } else {
        remarks.extend(check_edges(&mut rows, headings > 0));
    }
    Ok((rows, remarks))
}

fn is_empty(row: &GridRow) -> bool {
    row.1.trim().is_empty()
}

/// For a map that writes its floor.
fn remove_padding(rows: &mut Vec<GridRow>) -> Option<LineRemark> {
    let first = rows.iter().position(|row| !is_empty(row))?;
    let last = rows.iter().rposition(|row| !is_empty(row))?;
    let skipped = rows[first..last]
        .iter()
        .find(|row| is_empty(row))
        .map(|(number, _)| (*number, MapRemark::SkippedRow));
    rows.retain(|row| !is_empty(row));
    let margin = rows
        .iter()
        .filter_map(|(_, row)| row.find(|letter| letter != EMPTY))
        .min()?;
    for (_, row) in rows {
        *row = row[margin..].trim_end().to_owned();
    }
    skipped
}

/// For a map whose floor is empty cells. Those above it and to its left are there because it was drawn so.
fn check_edges(rows: &mut [GridRow], has_title: bool) -> Option<LineRemark> {
    let width_of = |row: &str| row.chars().count();
    let drawn_width = rows.iter().map(|(_, row)| width_of(row.trim_end())).max()?;
    if rows
        .iter()
        .all(|(_, row)| row.chars().take_while(|letter| *letter != EMPTY).count() == drawn_width)
    {
        // It has no floor at all, so nothing suggests that a last comma is any.
        rows.iter_mut()
            .for_each(|(_, row)| row.truncate(row.trim_end().len()));
    }
    let below = rows.last().filter(|row| is_empty(row));
    let under_title = rows.first().filter(|row| has_title && is_empty(row));
    let wider = rows.iter().find(|(_, row)| width_of(row) > drawn_width);
    below
        .or(under_title)
        .or(wider)
        .map(|(number, _)| (*number, MapRemark::EmptyEdge))
}

/// A spreadsheet may put quotes round each.
fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    line.split(separator)
        .map(str::trim)
        .map(|cell| {
            cell.strip_prefix('"')
                .and_then(|cell| cell.strip_suffix('"'))
                .unwrap_or(cell)
        })
        .map(as_digit)
}

/// A spreadsheet or a script may format the digit 1 as `1.00`, `1,0` or `1E+00`.
fn as_digit(cell: &str) -> &str {
    let Some((digit, format)) = cell.split_at_checked(1) else {
        return cell;
    };
    let format = format
        .strip_suffix("E+00")
        .or(format.strip_suffix("e+00"))
        .unwrap_or(format);
    let decimals = format
        .strip_prefix(['.', ','])
        .filter(|decimals| !decimals.is_empty());
    let is_whole = format.is_empty()
        || decimals.is_some_and(|decimals| decimals.bytes().all(|own| own == b'0'));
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

/// How many more of its cells are single letters than are not.
fn letters_over_words(line: &str, separator: char) -> isize {
    filled(line, separator)
        .map(|cell| if is_wide(cell) { -1 } else { 1 })
        .sum()
}

/// A title, or the names of the columns. A row with one word among its letters is a mistake instead.
fn is_heading(line: &str, separator: char) -> bool {
    let has_word =
        filled(line, separator).any(|cell| is_wide(cell) && cell.contains(char::is_alphabetic));
    has_word && letters_over_words(line, separator) <= 0
}

/// A title with a separator in it is in quotes.
fn has_several_cells(line: &str, separator: char) -> bool {
    let text = line.trim().trim_matches(separator);
    let is_one_quotation = text
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
        .is_some_and(|text| !text.contains('"'));
    !is_one_quotation && filled(line, separator).nth(1).is_some()
}

fn texts<'a>(lines: &'a [NumberedLine]) -> impl Iterator<Item = &'a str> + Clone {
    lines
        .iter()
        .map(|(_, line)| line.trim())
        .filter(|line| !line.is_empty())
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
    if separator != '\t'
        && separated.any(|line| line.contains(|letter: char| letter.is_ascii_digit()))
    {
        return true;
    }
    let is_mostly_letters = || {
        texts(lines)
            .map(|line| letters_over_words(line, separator))
            .sum::<isize>()
            > 0
    };
    is_mostly_separated && legend.of_letter(separator).is_none() && is_mostly_letters()
}
