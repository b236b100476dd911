//! Maps drawn in text, top row first. `#` and `1` are wall, and N, E, S or W is the start, unless
//! a legend says otherwise.

mod error;
mod marks;
mod rows;
mod spreadsheet;
mod typed;

use std::fmt::Display;
use std::path::Path;

use bevy::prelude::*;

use self::error::{GridError, GridRemark, LineResult};
use self::marks::Marks;
pub use self::rows::is_wall;
use self::rows::{NumberedLine, Rows};
use super::gameplay::Map;
use super::level::check_size;
use super::roles::{Block, Legend, Meaning};
use crate::files;
use crate::files::error::{SceneError, line_at};
use crate::sim::limits::MAX_CELLS;
use crate::sim::terrain::{Cells, Start};

/// Pixels along the side of a cell, where a scene gives no size.
pub const DEFAULT_CELL: f32 = 32.0;
/// Bytes. No spreadsheet pads a row of a map that fits to this length.
const LONGEST_LINE: usize = 64 * MAX_CELLS as usize;
/// A map that fits has no more lines than this, even with blank lines between its rows.
const MOST_LINES: usize = 3 * MAX_CELLS as usize;

/// Whether a map is one letter a cell, so that saving can redraw it.
pub fn is_redrawable(text: &str) -> bool {
    !text.contains([',', ';', '\t', '"', '\\'])
}

/// Like [`read`], for the text of the file at `path`. Its remarks become warnings.
pub fn read_file(text: &str, path: &Path, legend: &Legend) -> Result<Map, SceneError> {
    let on_line =
        |line, message: &dyn Display| SceneError::new(path.display(), message).on_line(line);
    let (first_line, body) = without_blank_ends(text);
    for (number, line) in (first_line..).zip(body.lines()).take(MOST_LINES) {
        let scene_lines = ["[kind.", "[[spawn]]", "[arena]", "format = ", "kind."];
        if scene_lines
            .iter()
            .any(|start| line.trim_start().starts_with(start))
        {
            return Err(on_line(number, &GridError::IsAScene));
        }
    }
    let has_header = files::has_extension(path, &["cub"]);
    let mut map = read(text, has_header, legend).map_err(|(line, error)| on_line(line, &error))?;
    for (line, remark) in map.remarks.drain(..) {
        map.warnings.push(on_line(line, &remark).to_string());
    }
    Ok(map)
}

/// `has_header` is for a `.cub` file.
pub fn read(text: &str, has_header: bool, legend: &Legend) -> LineResult<Map> {
    let mut rows = split(text, has_header, legend)?;
    let mut map = draw(&mut rows, legend)?;
    for (line, remark) in rows.remarks {
        map.remarks.push((line, remark.to_string()));
    }
    Ok(map)
}

/// The number of the first line that is not blank, and the text from there to the last such line.
fn without_blank_ends(text: &str) -> (usize, &str) {
    let text = text.trim_end();
    let blank = &text[..text.len() - text.trim_start().len()];
    let start = blank.rfind('\n').map_or(0, |end| end + 1);
    (line_at(text.as_bytes(), start), &text[start..])
}

fn split(text: &str, has_header: bool, legend: &Legend) -> LineResult<Rows> {
    let (first_line, text) = without_blank_ends(text);
    // The size is checked first, so that a huge file is refused before it is taken apart.
    let line_count = line_at(text.as_bytes(), text.len());
    if line_count > MOST_LINES {
        check_size(1, line_count as u64).map_err(|error| (1, error.into()))?;
    }
    let mut lines: Vec<NumberedLine> = (first_line..).zip(text.lines()).collect();
    for (number, line) in lines.iter().filter(|(_, line)| line.len() > LONGEST_LINE) {
        let columns = match line.split(spreadsheet::SEPARATORS).count() {
            1 => line.trim_end().chars().count().max(1),
            separated => separated,
        };
        check_size(columns as u64, 1).map_err(|error| (*number, error.into()))?;
    }
    if has_header {
        typed::remove_header(&mut lines, legend)?;
    }
    let titles = typed::title_lines(&lines, legend);
    match spreadsheet::separator(&lines[titles..], legend) {
        Some(separator) => spreadsheet::read(&lines, separator, legend),
        None => Ok(typed::read(&lines, titles)),
    }
}

/// Gives each letter its meaning.
fn draw(Rows { rows, remarks }: &mut Rows, legend: &Legend) -> LineResult<Map> {
    let first_line = rows.first().map_or(1, |(number, _)| *number);
    let columns = rows.iter().map(|(_, row)| row.chars().count()).max();
    let size = check_size(columns.unwrap_or(0) as u64, rows.len() as u64);
    let size = size.map_err(|error| (first_line, error.into()))?;
    let title_has_start = remarks.contains(&(first_line, GridRemark::Title))
        && rows[0].1.contains(['E', 'N', 'W', 'S']);

    let mut map = Map {
        cells: Cells::new(size),
        cell: Vec2::splat(DEFAULT_CELL),
        ..default()
    };
    let mut marks = Marks::new(map.cell);
    for ((line, row), y) in rows.iter().zip((0..size.y).rev()) {
        for (letter, x) in row.chars().zip(0..) {
            let cell = UVec2::new(x, y);
            let entry = legend.entry_of_letter(letter);
            let meaning = entry.map(|entry| &entry.meaning);
            let quarter_turns = "ENWS".find(letter).filter(|_| meaning.is_none());
            if quarter_turns.is_some() || meaning == Some(&Meaning::Block(Block::Start)) {
                let position = cell.as_vec2() + 0.5;
                let heading = quarter_turns.map(|turns| 90.0 * turns as f32);
                match map.start.replace(Start { position, heading }) {
                    None => continue,
                    Some(_) if title_has_start && heading.is_some() => {
                        return Err((first_line, GridError::Title));
                    }
                    Some(_) => return Err((*line, GridError::SecondStart)),
                }
            }
            match entry {
                None if letter == '\t' => return Err((*line, GridError::TabInRow)),
                None => map.cells.set(cell, is_wall(letter)),
                Some(entry) if entry.is_wall_cell() => map.cells.set(cell, true),
                Some(_)
                    if matches!(meaning, Some(Meaning::Block(Block::Floor | Block::Hidden))) => {}
                Some(entry) => marks
                    .add(cell, entry)
                    .map_err(|error| (*line, error.into()))?,
            }
        }
    }
    let is_unknown = |letter: char| {
        !letter.is_whitespace() && !".0ENWS".contains(letter) && legend.of_letter(letter).is_none()
    };
    if map.cells.wall_count() == 0 && rows.iter().any(|(_, row)| row.contains(is_unknown)) {
        remarks.push((first_line, GridRemark::NoWalls));
    }
    marks.put_in(&mut map);
    Ok(map)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A map's size and its count of walls, and then its remarks or its error, each with its line.
    fn outcome(text: &str, has_header: bool) -> String {
        let legend = Legend::default();
        let described = split(text, has_header, &legend).and_then(|mut rows| {
            let cells = draw(&mut rows, &legend)?.cells;
            Ok(format!(
                "{} {} {:?}",
                cells.size(),
                cells.wall_count(),
                rows.remarks
            ))
        });
        described.unwrap_or_else(|(line, error)| format!("{line} {error:?}"))
    }

    #[test]
    fn blank_lines_above_a_map_do_not_count_as_its_rows_and_those_inside_it_do() {
        let blank = "\n".repeat(20_000);
        assert_eq!(
            outcome(&format!("{blank}#N#\n#E#"), false),
            "20002 SecondStart"
        );
        assert_eq!(
            outcome(&format!("#{blank}#"), false),
            "1 Map(TooLarge(1, 20001))"
        );
    }

    #[test]
    fn a_grid_reads_as_it_was_meant_or_its_line_is_named() {
        for (text, expected) in [
            ("###\n#E#", "[3, 2] 5 []"),
            ("#,#,#\n\n#,E,#\n", "[3, 2] 5 []"),
            ("Level 1\n\n1;1;1\n1;E;1", "[3, 2] 5 []"),
            ("\"#\",\"#\",\"#\"\n\"#\",\"E\",\"#\"", "[3, 2] 5 []"),
            ("1\t1\t1\n1\t\t\n\t\t\n\tE\t1", "[3, 4] 5 []"),
            ("1,1,1\n1\n1,E,", "[3, 3] 5 []"),
            ("#####\n# # #\n\n#####", "[5, 4] 13 []"),
            ("1 1 1\n1 E 1", "[5, 2] 5 [(1, Spaces)]"),
            ("\n###\n\n#.#", "[3, 3] 5 [(3, BlankRow)]"),
            ("Level 2\n###\n#E#", "[7, 3] 5 [(1, Title)]"),
            ("XXX\nX.X", "[3, 2] 0 [(1, NoWalls)]"),
            ("New map\n###\n#E#", "1 Title"),
            ("1,1,1\n1,0,1\n1,10,1", "3 WideCell(\"10\")"),
            ("#N#\n#E#", "2 SecondStart"),
            ("Level one,,\n,,\n1,1,1\n1,0,1\n,,\n,,", "[3, 2] 5 []"),
            ("sep=;\n\"L1; north\";;\n1;1;1\n1;0;1", "[3, 2] 5 []"),
            (",,,,\n,1,1,1,\n,1,0,1,", "[3, 2] 5 []"),
            ("#,#,#,\n#,E,#,", "[3, 2] 5 []"),
            ("1,1,1\n,,\n1,0,1", "[3, 2] 5 [(2, SkippedRow)]"),
            ("left,middle,right\n1,1,1\n1,0,1", "[3, 2] 5 [(1, Heading)]"),
            ("wall,1,1\n1,0,1", "1 WideCell(\"wall\")"),
            ("#,#,#\n#,lava,#\n#,#,#", "2 WideCell(\"lava\")"),
            ("1\t1\t1\n1\tlava\t1", "2 WideCell(\"lava\")"),
            ("1,1,1\n1,0,1\nBy Ann,,", "3 WideCell(\"By Ann\")"),
            ("1.0,1E+00,１\n1.00,0.0,1", "[3, 2] 5 []"),
            ("1,0;1,0;1,0\n1,0;0,0;1,0", "[3, 2] 5 []"),
            ("1,1,1\n1,0.5,1", "2 WideCell(\"0.5\")"),
            (",,\n,E,\n1,1,1", "[3, 3] 3 []"),
            (",E,,\n1,1,1,\n,,,", "[4, 3] 3 [(3, EmptyEdge)]"),
            ("######\n#,,,,#\n######", "[6, 3] 14 []"),
        ] {
            assert_eq!(outcome(text, false), expected, "{text}");
        }
    }

    #[test]
    fn a_cub_file_may_have_doors_in_any_row_and_nothing_after_its_map() {
        assert_eq!(
            outcome("# Level 1\nNO ./a.xpm\nD ./door.xpm\n\n1d1\n1N1\n1*1", true),
            "[3, 3] 6 []"
        );
        assert_eq!(outcome("111\n1N1\nF 1,2,3", true), "3 NotARow");
    }
}
