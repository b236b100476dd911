//! Bands under a slider, for the values at which a level is won.

use bevy_egui::egui::{self, Color32, Rangef, Rect, Stroke, Ui};

use super::number::DisplayScale;

#[derive(Clone, Copy)]
pub struct SliderMarks {
    /// The parameter whose slider has them.
    pub key: &'static str,
    /// Each from its lowest value to its highest.
    pub bands: [Option<([f32; 2], Color32)>; 2],
}

impl SliderMarks {
    pub fn paint(&self, ui: &Ui, slider: Rect, shown: DisplayScale) {
        // The handle's middle stops short of the rail's ends by its radius.
        let (rail, (low, high)) = (
            slider.x_range().shrink(0.75 * slider.height() / 2.5),
            shown.scale.slider,
        );
        let x = |value: f32| egui::remap_clamp(shown.to_shown(value), low..=high, rail);
        for (band, y) in self
            .bands
            .into_iter()
            .zip([slider.bottom() - 1.0, slider.top() + 1.0])
        {
            let Some((ends, color)) = band else { continue };
            ui.painter().hline(
                Rangef::new(x(ends[0]), x(ends[1])),
                y,
                Stroke::new(2.0, color),
            );
            ends.into_iter().for_each(|end| {
                _ = ui
                    .painter()
                    .vline(x(end), y - 3.0..=y + 3.0, Stroke::new(2.0, color))
            });
        }
    }
}
