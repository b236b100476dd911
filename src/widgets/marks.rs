//! Bands under a slider, for the values at which a level is won.

use bevy_egui::egui::{self, Color32, Rect, Stroke, Ui};

use super::fields::number::DisplayScale;

#[derive(Clone, Copy)]
pub struct SliderMarks {
    /// The parameter whose slider has them.
    pub key: &'static str,
    /// The bands under and over the slider, each with its lowest value, its highest and its colour.
    pub bands: [Option<([f32; 2], Color32)>; 2],
}

impl SliderMarks {
    pub fn paint(&self, ui: &Ui, slider: Rect, shown: DisplayScale) {
        // The handle's middle stops short of the rail's ends by its radius.
        let rail = slider.x_range().shrink(0.75 * slider.height() / 2.5);
        let (low, high) = shown.scale.slider;
        let heights = [slider.bottom() - 1.0, slider.top() + 1.0];
        for (band, y) in self.bands.into_iter().zip(heights) {
            let Some((ends, color)) = band else { continue };
            let ends = ends.map(|end| egui::remap_clamp(shown.to_shown(end), low..=high, rail));
            let stroke = Stroke::new(2.0, color);
            ui.painter().hline(ends[0]..=ends[1], y, stroke);
            for x in ends {
                ui.painter().vline(x, y - 3.0..=y + 3.0, stroke);
            }
        }
    }
}
