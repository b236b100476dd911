//! A box for one number, which can be dragged or typed into.

use bevy_egui::egui::{
    Align2, Area, Direction, DragValue, Frame, Layout, Order, Response, Slider, SliderClamping, Ui,
    vec2,
};

use super::hotspots::{self, Purpose, TextKind};
use super::text::TextBox;
use super::typed::{self, TypedNumberError};
use super::units::Lengths;
use crate::sim::params::Scale;

const WIDTH: f32 = 76.0;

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

/// What goes after a number: its unit, with a space unless the unit is a sign.
fn suffix(unit: &str) -> String {
    let needs_space = !unit.is_empty() && !unit.starts_with(['/', '°', '×']);
    format!("{}{unit}", if needs_space { " " } else { "" })
}

pub fn with_unit(number: f64, unit: &str) -> String {
    short(number) + &suffix(unit)
}

/// Each way of showing it returns the new value, if there is one. A refusal goes to `errors`.
pub struct NumberField<'a> {
    pub name: &'a str,
    pub scale: Scale,
    pub lengths: Lengths,
    pub errors: &'a mut Vec<String>,
}

impl NumberField<'_> {
    fn read(&self, typed: &str) -> Result<f32, TypedNumberError> {
        let number = typed::read(typed, self.scale.unit, self.lengths)?;
        Ok(self.scale.check(number)?)
    }

    /// Runs `content` in a box's room, with a text box whose id is the one that a `DragValue` takes.
    fn in_box<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui, TextBox) -> T) -> T {
        let size = vec2(
            ui.available_width().min(WIDTH),
            ui.spacing().interact_size.y,
        );
        let layout = Layout::centered_and_justified(Direction::LeftToRight);
        let room = ui.allocate_ui_with_layout(size, layout, |ui| {
            let id = ui.next_auto_id();
            content(
                ui,
                TextBox {
                    id,
                    ..TextBox::new(ui, TextKind::Number)
                },
            )
        });
        room.inner
    }

    /// A box that can only be typed in, for a number that is costly to change. It shows `current`.
    pub fn typed(&mut self, ui: &mut Ui, current: &str) -> (Response, Option<f32>) {
        Self::in_box(ui, |ui, text_box| self.type_in(ui, &text_box, current))
    }

    fn type_in(
        &mut self,
        ui: &mut Ui,
        text_box: &TextBox,
        current: &str,
    ) -> (Response, Option<f32>) {
        let (field, typed) = text_box.show(ui, current);
        if let Some(draft) = text_box.draft(ui).filter(|draft| draft != current) {
            self.say_how_it_is_read(ui, &field, &draft);
        }
        match typed.map(|typed| self.read(&typed)) {
            Some(Ok(number)) => return (field, Some(number)),
            Some(Err(error)) => self.errors.push(format!("{}: {error}", self.name)),
            None => {}
        }
        (field, None)
    }

    /// The note is above the box, because a phone's keyboard covers what is below it.
    fn say_how_it_is_read(&self, ui: &Ui, field: &Response, draft: &str) {
        let note = match self.read(draft) {
            _ if draft.trim_matches([' ', '-', '.']).is_empty() => return,
            Ok(number) if draft.trim().parse() == Ok(number) => return,
            Ok(number) => format!("= {}", with_unit(number.into(), self.scale.unit)),
            Err(error) => error.to_string(),
        };
        let area = Area::new(field.id.with("reading"))
            .order(Order::Tooltip)
            .interactable(false)
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(field.rect.right_top() - vec2(0.0, 2.0));
        area.show(ui.ctx(), |ui| {
            ui.set_max_width(240.0);
            Frame::popup(ui.style()).show(ui, |ui| ui.label(note));
        });
    }

    /// A box that can be dragged, and that a click opens for typing.
    pub fn show(&mut self, ui: &mut Ui, value: f32) -> (Response, Option<f32>) {
        let shown = short(value.into());
        Self::in_box(ui, |ui, text_box| {
            if text_box.draft(ui).is_some() {
                let (field, typed) = self.type_in(ui, &text_box, &shown);
                return (field, typed.filter(|typed| *typed != value));
            }
            let (field, dragged) = self.drag(ui, value);
            if ui.memory(|memory| memory.has_focus(field.id)) {
                text_box.open(ui, &shown);
            }
            hotspots::add(&field, Purpose::Type(TextKind::Number, shown));
            (field, dragged)
        })
    }

    fn drag(&self, ui: &mut Ui, value: f32) -> (Response, Option<f32>) {
        let scale = self.scale;
        let mut dragged = value;
        let widget = DragValue::new(&mut dragged)
            .speed((scale.slider.1 - scale.slider.0) / 300.0)
            .range(scale.limit.0..=scale.limit.1)
            .clamp_existing_to_range(false)
            .suffix(suffix(scale.unit))
            .custom_formatter(|number, _| short(number))
            // The text box has taken over by the time that anything is typed.
            .custom_parser(|_| None);
        let field = ui.add(widget);
        (field, (dragged != value).then(|| self.rounded(dragged)))
    }

    /// The box and a slider, in a row that runs from right to left. The response is the slider's.
    pub fn with_slider(
        &mut self,
        ui: &mut Ui,
        label: &Response,
        help: &str,
        value: f32,
    ) -> (Response, Option<f32>) {
        let (field, typed) = self.show(ui, value);
        field.labelled_by(label.id);
        ui.spacing_mut().slider_width = ui.available_width();
        let mut slid = value;
        let slider = Slider::new(&mut slid, self.scale.slider.0..=self.scale.slider.1)
            .show_value(false)
            .clamping(SliderClamping::Never);
        let mut slider = ui.add(slider).labelled_by(label.id);
        // During a drag, the tooltip would cover the rows below.
        if !slider.is_pointer_button_down_on() {
            slider = slider.on_hover_text(help);
        }
        hotspots::add(&slider, Purpose::Slide);
        let slid = slider.changed().then(|| self.rounded(slid));
        (slider, typed.or(slid))
    }

    fn rounded(&self, number: f32) -> f32 {
        if self.scale.whole {
            number.round()
        } else {
            number
        }
    }
}
