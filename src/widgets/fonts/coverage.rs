//! Finds the characters on screen that egui has no glyph for.

use bevy::platform::collections::HashSet;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::epaint::{ClippedShape, TextShape};
use bevy_egui::egui::{Context, FontData, FontFamily, Shape};
use skrifa::{FontRef, MetadataProvider};

/// Remembers which characters have been looked up, so that each is looked up once.
#[derive(Default)]
pub struct Coverage {
    seen: HashSet<char>,
}

impl Coverage {
    /// The characters that are shown for the first time, and that none of egui's fonts has.
    pub fn newly_missing(&mut self, context: &Context, shapes: &[ClippedShape]) -> Vec<char> {
        let mut new = Vec::new();
        for clipped in shapes {
            each_text(&clipped.shape, &mut |text| {
                let signs = text.galley.text().chars();
                let signs = signs.filter(|sign| !sign.is_ascii() && !sign.is_control());
                new.extend(signs.filter(|sign| self.seen.insert(*sign)));
            });
        }
        if !new.is_empty() {
            for data in context
                .fonts(|fonts| fonts.definitions().font_data.clone())
                .values()
            {
                let covered = covered_by(&data.font, data.index, &new);
                new.retain(|sign| !covered.contains(sign));
            }
        }
        new
    }
}

pub fn each_text(shape: &Shape, visit: &mut impl FnMut(&TextShape)) {
    match shape {
        Shape::Text(text) => visit(text),
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| each_text(shape, visit)),
        _ => {}
    }
}

/// Those of `signs` that the font with this index in a font file has a glyph for.
pub fn covered_by(file: &[u8], index: u32, signs: &[char]) -> HashSet<char> {
    let Ok(font) = FontRef::from_index(file, index) else {
        return HashSet::new();
    };
    let glyphs = font.charmap();
    let has_glyph = |sign: &char| glyphs.map(*sign).is_some_and(|id| id.to_u32() != 0);
    signs.iter().copied().filter(has_glyph).collect()
}

/// Adds a font for the characters that no earlier font has. It is used from the next frame on.
pub fn add_fallback(context: &Context, name: &str, font: FontData) {
    let families = [FontFamily::Proportional, FontFamily::Monospace];
    let families = families.map(|family| InsertFontFamily {
        family,
        priority: FontPriority::Lowest,
    });
    context.add_font(FontInsert::new(name, font, families.into()));
}

/// What to tell the user about characters that the device has no font for either.
pub fn warning(sign: char) -> String {
    format!(
        "This device has no font for some of this text (U+{:04X}), so it shows as boxes. Install \
         one for that language, such as Noto Sans, and start again.",
        u32::from(sign)
    )
}
