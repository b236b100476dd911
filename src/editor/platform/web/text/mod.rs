//! Text in any alphabet, from the fonts of the device.
//!
//! A page cannot read those fonts, but it can have the browser draw with them. So egui lays such
//! text out by its widths alone, and each of its rows is then swapped for the browser's picture.

mod metrics_font;
mod rows;

use std::mem::take;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_egui::egui::epaint::{ClippedShape, TextShape};
use bevy_egui::egui::{
    self, Color32, ColorImage, Context, FontData, Shape, TextureHandle, TextureId, TextureOptions,
};
use bevy_egui::{EguiFullOutput, EguiPostUpdateSet};
use serde_json::json;

use self::rows::Letter;
use super::page;
use crate::editor::shell::{Notices, Screen};
use crate::widgets::fonts::coverage::{self, Coverage};

/// A row's picture is this many ems high, which leaves room for marks above and below the letters.
const HEIGHT: f32 = 1.9;
const BASELINE: f32 = 1.3;
const WHOLE_TEXTURE: egui::Rect = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));

pub fn plugin(app: &mut App) {
    let systems = (list_texts.run_if(page::wants_texts), add_widths, swap_rows)
        .chain()
        .after(EguiPostUpdateSet::EndPass)
        .before(EguiPostUpdateSet::ProcessOutput);
    app.init_resource::<BrowserText>()
        .add_systems(PostUpdate, systems);
}

#[derive(Resource, Default)]
struct BrowserText {
    coverage: Coverage,
    /// The characters that only the browser can draw, with their widths in ems.
    widths: HashMap<char, f32>,
    /// The rows that were on screen in the last frame.
    pictures: HashMap<RowKey, TextureHandle>,
}

/// A row's text, and its font size and its width in display pixels.
type RowKey = (String, u32, u32);

/// Tells the page what is written where. The canvas has no elements for a test to look at.
fn list_texts(output: Single<&EguiFullOutput>) {
    let mut texts = Vec::new();
    for ClippedShape { clip_rect, shape } in output.0.iter().flat_map(|output| &output.shapes) {
        coverage::each_text(shape, &mut |text| {
            let rect = text.galley.rect.translate(text.pos.to_vec2());
            if clip_rect.contains(rect.center()) {
                let area = [rect.left(), rect.top(), rect.width(), rect.height()];
                texts.push(json!([text.galley.text(), area]));
            }
        });
    }
    page::list_texts(&json!(texts).to_string());
}

fn add_widths(
    output: Single<&EguiFullOutput>,
    mut browser: ResMut<BrowserText>,
    screen: Res<Screen>,
    mut notices: ResMut<Notices>,
) {
    let Some(output) = &output.0 else { return };
    let mut missing = browser
        .coverage
        .newly_missing(&screen.context, &output.shapes);
    missing.sort_unstable();
    if let Some(&sign) = missing
        .iter()
        .find(|sign| !page::has_glyph(u32::from(**sign)))
    {
        notices.warn(&[coverage::warning(sign)]);
    }
    for signs in missing.chunks(metrics_font::MAX_GLYPHS) {
        let with_width = |&sign: &char| (sign, page::width_of(sign.into()));
        let glyphs: Vec<(char, f32)> = signs.iter().map(with_width).collect();
        let font = FontData::from_owned(metrics_font::build(&glyphs));
        coverage::add_fallback(&screen.context, &format!("widths from {}", signs[0]), font);
        browser.widths.extend(glyphs);
    }
}

fn swap_rows(
    mut output: Single<&mut EguiFullOutput>,
    browser: ResMut<BrowserText>,
    screen: Res<Screen>,
) {
    let browser = browser.into_inner();
    let Some(output) = output.0.as_mut().filter(|_| !browser.widths.is_empty()) else {
        return;
    };
    let mut swapper = Swapper {
        context: &screen.context,
        widths: &browser.widths,
        unused: take(&mut browser.pictures),
        pictures: &mut browser.pictures,
    };
    for ClippedShape { clip_rect, shape } in &mut output.shapes {
        swapper.swap(shape, *clip_rect);
    }
    drop(swapper);
    // The pass has ended, and its new textures would otherwise wait for the next frame.
    let textures = screen.context.tex_manager().write().take_delta();
    output.textures_delta.append(textures);
}

struct Swapper<'a> {
    context: &'a Context,
    widths: &'a HashMap<char, f32>,
    /// Last frame's pictures that this frame has not needed yet.
    unused: HashMap<RowKey, TextureHandle>,
    pictures: &'a mut HashMap<RowKey, TextureHandle>,
}

impl Swapper<'_> {
    fn swap(&mut self, shape: &mut Shape, clip: egui::Rect) {
        match shape {
            Shape::Vec(shapes) => shapes.iter_mut().for_each(|shape| self.swap(shape, clip)),
            Shape::Text(text)
                if text
                    .galley
                    .text()
                    .contains(|sign| self.widths.contains_key(&sign)) =>
            {
                *shape = Shape::Vec(self.pictures_of(text, clip));
            }
            _ => {}
        }
    }

    /// A picture for each stretch of one colour in each row, as far as it is in view.
    fn pictures_of(&mut self, text: &TextShape, clip: egui::Rect) -> Vec<Shape> {
        let mut pictures = Vec::new();
        for (row, mut letters) in text
            .galley
            .rows
            .iter()
            .zip(rows::letters(&text.galley, self.widths))
        {
            let origin = text.pos + row.pos.to_vec2();
            letters.retain(|letter| {
                clip.intersects(letter.glyph.logical_rect().translate(origin.to_vec2()))
            });
            for stretch in letters.chunk_by(|a, b| a.section == b.section) {
                let Letter {
                    glyph: first,
                    section,
                    ..
                } = stretch[0];
                let format = &text.galley.job.sections[section].format;
                let color = match text.override_text_color {
                    Some(color) => color,
                    None if format.color == Color32::PLACEHOLDER => text.fallback_color,
                    None => format.color,
                };
                let letters = stretch.iter().map(|letter| letter.text).collect();
                let ends = stretch.iter().map(|letter| letter.glyph.max_x());
                let width = ends.fold(first.pos.x, f32::max) - first.pos.x;
                let baseline = origin + egui::vec2(first.pos.x, first.font_ascent);
                let (texture, area) = self.picture(letters, format.font_id.size, width, baseline);
                let color = color.gamma_multiply(text.opacity_factor);
                pictures.push(Shape::image(texture, area, WHOLE_TEXTURE, color));
            }
        }
        pictures
    }

    /// A white picture of the letters, and where it goes for them to start at `baseline`.
    fn picture(
        &mut self,
        letters: String,
        size: f32,
        width: f32,
        baseline: egui::Pos2,
    ) -> (TextureId, egui::Rect) {
        let scale = self.context.pixels_per_point();
        let em = (size * scale).round();
        let above = (BASELINE * em).round();
        let pixels = egui::vec2(width * scale + 1.0, HEIGHT * em).ceil();
        let key = (letters, em as u32, pixels.x as u32);
        let texture = self.pictures.entry(key).or_insert_with_key(|key| {
            self.unused.remove(key).unwrap_or_else(|| {
                let cover = page::draw_text(&key.0, em, above, pixels.x, pixels.y);
                let white = cover.into_iter().map(Color32::from_white_alpha).collect();
                let image = ColorImage::new([pixels.x as usize, pixels.y as usize], white);
                self.context
                    .load_texture("text", image, TextureOptions::LINEAR)
            })
        });
        let corner = (baseline * scale).round() - egui::vec2(0.0, above);
        (
            texture.id(),
            egui::Rect::from_min_size(corner, pixels) / scale,
        )
    }
}
