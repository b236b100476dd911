//! A box for one number, which can be dragged or typed into.

use std::cell::Cell;

use bevy_egui::egui::{DragValue, Key, Response, Slider, SliderClamping, Ui};
use thiserror::Error;

use crate::scene::syntax::parse::number_typo;
use crate::sim::params::{NumberError, Scale};

const WIDTH: f32 = 76.0;

#[derive(Debug, Error)]
pub enum TypedNumberError {
    #[error(transparent)]
    Refused(#[from] NumberError),
    #[error("{}", number_typo(.0).unwrap_or_else(|| format!("`{}` is not a number; type one such as 0.5", .0)))]
    Unreadable(String),
}

/// Reads a typed number, which may end in the scale's unit.
pub fn parse(text: &str, scale: Scale) -> Result<f32, TypedNumberError> {
    let text = text.trim();
    let text = text.strip_suffix(scale.unit).unwrap_or(text).trim_end();
    let unreadable = |_| TypedNumberError::Unreadable(text.to_owned());
    Ok(scale.check(text.parse().map_err(unreadable)?)?)
}

/// A parameter's scale in the units that the user has chosen to see, pixels or metres.
#[derive(Clone, Copy)]
pub struct DisplayScale {
    pub scale: Scale,
    stored: Scale,
    /// Stored units per shown unit.
    factor: f32,
}

impl DisplayScale {
    /// `metre` is the pixels in a metre, if lengths are to be shown in metres.
    pub fn new(stored: Scale, metre: Option<f32>) -> Self {
        let (unit, factor) = match (stored.unit, metre) {
            ("px", Some(metre)) => ("m", metre),
            ("px/s", Some(metre)) => ("m/s", metre),
            ("px/s²", Some(metre)) => ("m/s²", metre),
            (unit, _) => (unit, 1.0),
        };
        let [slider, limit] =
            [stored.slider, stored.limit].map(|(low, high)| (low / factor, high / factor));
        Self {
            scale: Scale {
                unit,
                slider,
                limit,
                ..stored
            },
            stored,
            factor,
        }
    }

    pub fn to_shown(self, stored: f32) -> f32 {
        stored / self.factor
    }

    pub fn to_stored(self, shown: f32) -> f32 {
        let mut stored = shown * self.factor;
        if self.factor != 1.0 {
            // Six digits, so that 9.8 m/s² is saved as 980 and not as 980.00006.
            stored = format!("{stored:.5e}").parse().unwrap_or(stored);
        }
        stored.clamp(self.stored.limit.0, self.stored.limit.1)
    }
}

/// A few significant digits, without trailing zeros.
pub fn short(number: f64) -> String {
    let decimals = match number.abs() {
        1000.0.. => 0,
        100.0.. => 1,
        10.0.. => 2,
        _ => 3,
    };
    let mut text = &*format!("{number:.decimals$}");
    if decimals > 0 {
        text = text.trim_end_matches('0').trim_end_matches('.');
    }
    if text == "-0" { "0" } else { text }.to_owned()
}

/// Returns the new value if there is one. A refusal goes to `errors`, under `name`.
pub fn field(
    ui: &mut Ui,
    name: &str,
    value: f32,
    scale: Scale,
    errors: &mut Vec<String>,
) -> (Response, Option<f32>) {
    let mut edited = value;
    let shown = short(value.into());
    let refusal = Cell::new(None);
    let needs_space = !scale.unit.is_empty() && !scale.unit.starts_with(['/', '°', '×']);
    let space = if needs_space { " " } else { "" };
    // After Escape, egui reports the lost focus for two frames and takes the text in the second.
    let cancel_id = ui.next_auto_id().with("cancelled");
    let was_cancelled = ui.data_mut(|data| data.remove_temp(cancel_id)) == Some(true);
    let widget = DragValue::new(&mut edited)
        .speed((scale.slider.1 - scale.slider.0) / 300.0)
        .range(scale.limit.0..=scale.limit.1)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .suffix(format!("{space}{}", scale.unit))
        .custom_formatter(|number, _| short(number))
        .custom_parser(|text| {
            // Clicking in and out again must not round the value to what is shown.
            if text == shown || was_cancelled {
                return None;
            }
            let typed = parse(text, scale).map_err(|error| refusal.set(Some(error)));
            typed.ok().map(f64::from)
        });
    let response = ui.add_sized([WIDTH, ui.spacing().interact_size.y], widget);
    let is_cancelled = was_cancelled || ui.input(|input| input.key_pressed(Key::Escape));
    if response.lost_focus() && is_cancelled {
        ui.data_mut(|data| data.insert_temp(cancel_id, true));
    }
    errors.extend(refusal.take().map(|message| format!("{name}: {message}")));
    let edited = if scale.whole { edited.round() } else { edited };
    (response, (edited != value).then_some(edited))
}

/// A [`field`] and a slider, in a row that runs from right to left. The response is the slider's.
pub fn slider(
    ui: &mut Ui,
    label: &Response,
    (name, help): (&str, &str),
    value: f32,
    scale: Scale,
    errors: &mut Vec<String>,
) -> (Response, Option<f32>) {
    let (field, typed) = field(ui, name, value, scale, errors);
    field.labelled_by(label.id).on_hover_text(help);
    ui.spacing_mut().slider_width = ui.available_width();
    let mut slid = value;
    let slider = Slider::new(&mut slid, scale.slider.0..=scale.slider.1)
        .show_value(false)
        .clamping(SliderClamping::Never);
    let response = ui.add(slider).labelled_by(label.id).on_hover_text(help);
    let slid = if scale.whole { slid.round() } else { slid };
    let slid = response.changed().then_some(slid);
    (response, typed.or(slid))
}
