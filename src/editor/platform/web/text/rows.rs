//! Works out which part of a text is on each of the rows that egui has wrapped it into.
//!
//! The glyphs' own characters will not do, because shaping has merged and reordered them. Their
//! number is right, though, except that right-to-left words get extra glyphs of no width.

use bevy::platform::collections::HashMap;
use bevy_egui::egui::Galley;
use bevy_egui::egui::epaint::text::Glyph;

pub struct Letter<'a> {
    pub glyph: &'a Glyph,
    /// The index of its section of the layout job.
    pub section: usize,
    /// One character, with its marks if it is a right-to-left one.
    pub text: &'a str,
}

/// Hebrew, Arabic and their neighbours.
fn is_right_to_left(sign: char) -> bool {
    matches!(sign, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// Each row's letters, in the order that they are read. `widths` has those of the marks.
pub fn letters<'a>(galley: &'a Galley, widths: &HashMap<char, f32>) -> Vec<Vec<Letter<'a>>> {
    let text = galley.text();
    let mut rest = text;
    let mut rows = Vec::new();
    for row in &galley.rows {
        let mut letters: Vec<Letter> = Vec::new();
        for glyph in &row.glyphs {
            let before = letters.last().map(|letter| letter.glyph.chr);
            let is_extra = is_right_to_left(glyph.chr) || before.is_some_and(is_right_to_left);
            let Some(sign) = rest
                .chars()
                .next()
                .filter(|_| glyph.advance_width > 0.0 || !is_extra)
            else {
                continue;
            };
            let mut after = &rest[sign.len_utf8()..];
            if is_right_to_left(sign) {
                after = after.trim_start_matches(|mark| widths.get(&mark) == Some(&0.0));
            }
            let start = text.len() - rest.len();
            let sections = &galley.job.sections;
            letters.push(Letter {
                glyph,
                section: sections.partition_point(|section| section.byte_range.end.0 <= start),
                text: &rest[..rest.len() - after.len()],
            });
            rest = after;
        }
        if row.ends_with_newline {
            rest = rest.split_once('\n').map_or("", |(_, next)| next);
        }
        rows.push(letters);
    }
    if let Some(last) = rows.iter_mut().flatten().last().filter(|_| galley.elided) {
        last.text = "…";
    }
    rows
}
