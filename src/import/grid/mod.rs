//! Maps drawn in text, top row first. `#` and `1` are wall, and N, E, S or W is the start, unless
//! a legend says otherwise.

mod marks;
mod rows;
mod spreadsheet;

use bevy::prelude::*;

use super::map::Map;
use crate::import::grid::marks::Marks;
use crate::import::level::check_size;
use crate::import::level::error::{LineResult, MapError, MapRemark};
use crate::import::roles::{Block, Legend, Meaning};
use crate::sim::limits::MAX_CELLS;
use crate::sim::terrain::{Cells, Start};

/// Pixels along the side of a cell, where a scene gives no size.
pub const DEFAULT_CELL: f32 = 32.0;
/// Bytes. No spreadsheet pads a row of a map that fits to this length.
const LONGEST_LINE: usize = 64 * MAX_CELLS as usize;

/// Whether a map is one letter a cell, so that saving can redraw it.
pub fn is_redrawable(text: &str) -> bool {
    !text.contains([',', ';', '\t', '"', '\\'])
}

/// A Chinese or Japanese keyboard types the full-width `#` and `1`.
pub fn is_wall(letter: char) -> bool {
    matches!(letter, '#' | '1' | '\u{ff03}' | '\u{ff11}')
}

pub fn read(text: &str, has_header: bool, legend: &Legend) -> LineResult<Map> {
    let text = text.trim_end();
    // Counted first, so that a huge file is refused before it is taken apart.
    if text.lines().count() > 3 * MAX_CELLS as usize {
        check_size(1, text.trim().lines().count() as u64).map_err(|error| (1, error))?;
    }
    for (line, number) in text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.len() > LONGEST_LINE)
    {
        let separated = line.split([',', ';', '\t']).count();
        let columns = if separated > 1 {
            separated
        } else {
            line.trim_end().chars().count()
        };
        check_size(columns.max(1) as u64, 1).map_err(|error| (number, error))?;
    }
    let (rows, remarks) = rows::split(text, has_header, legend)?;
    let first_line = rows.first().map_or(1, |(number, _)| *number);
    let columns = rows
        .iter()
        .map(|(_, row)| row.chars().count())
        .max()
        .unwrap_or(0);
    let size =
        check_size(columns as u64, rows.len() as u64).map_err(|error| (first_line, error))?;
    let has_title = remarks.contains(&(first_line, MapRemark::Title));

    let mut map = Map {
        cells: Cells::new(size),
        cell: Vec2::splat(DEFAULT_CELL),
        remarks,
        ..default()
    };
    let mut marks = Marks::default();
    for (index, (line, row)) in rows.iter().enumerate() {
        let fail = |error: MapError| Err((*line, error));
        for (letter, column) in row.chars().zip(0..) {
            let cell = UVec2::new(column, size.y - 1 - index as u32);
            if let Some(meaning) = legend.of_letter(letter) {
                match meaning {
                    Meaning::Block(Block::Start) if map.start.is_some() => {
                        return fail(MapError::SecondStart);
                    }
                    Meaning::Block(Block::Start) => {
                        map.start = Some(Start {
                            position: cell.as_vec2() + 0.5,
                            heading: None,
                        })
                    }
                    Meaning::Block(block @ (Block::Wall | Block::Floor | Block::Hidden)) => {
                        map.cells.set(cell, *block == Block::Wall)
                    }
                    _ => marks.add(cell, meaning).map_err(|error| (*line, error))?,
                }
                continue;
            }
            match "ENWS".find(letter) {
                Some(_) if map.start.is_some() => {
                    let is_in_title = has_title && rows[0].1.contains(['E', 'N', 'W', 'S']);
                    return if is_in_title {
                        Err((first_line, MapError::Title))
                    } else {
                        fail(MapError::SecondStart)
                    };
                }
                Some(quarters) => {
                    map.start = Some(Start {
                        position: cell.as_vec2() + 0.5,
                        heading: Some(90.0 * quarters as f32),
                    })
                }
                None if letter == '\t' => {
                    return fail(MapError::TabInRow);
                }
                None => map.cells.set(cell, is_wall(letter)),
            }
        }
    }
    let is_unknown = |letter: char| {
        !letter.is_whitespace() && !".0ENWS".contains(letter) && legend.of_letter(letter).is_none()
    };
    if map.cells.wall_count() == 0 && rows.iter().any(|(_, row)| row.contains(is_unknown)) {
        map.remarks.push((first_line, MapRemark::NoWalls));
    }
    marks.put_in(&mut map);
    Ok(map)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its size and its walls, and its remarks or its error, each with its line.
    fn outcome(text: &str, has_header: bool) -> String {
        match read(text, has_header, &Legend::default()) {
            Ok(map) => format!(
                "{} {} {:?}",
                map.cells.size(),
                map.cells.wall_count(),
                map.remarks
            ),
            Err((line, error)) => format!("{line} {error:?}"),
        }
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
