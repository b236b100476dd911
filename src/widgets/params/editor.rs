//! An editor for any parameter, made from its declaration.

use std::sync::Arc;

use bevy::prelude::{FloatExt, Rect, Vec2};
use bevy_egui::egui::{Align, CollapsingHeader, Layout, Response, Ui};

use super::rows::{self, icon_button, menu, reset_button};
use crate::sim::animation::SpriteAnim;
use crate::sim::animation::sprite::set::FACINGS;
use crate::sim::params::{ALL, DynParams, POINTER, ParamSpec, ParamType, ParamValue, Scale, Value};
use crate::widgets::fields::number::DisplayScale;
use crate::widgets::fields::text;
use crate::widgets::tuner::Tuner;

/// The most frames of a sprite that get a slider for their offset.
const MAX_OFFSETS: usize = 64;

/// Shows every parameter that applies. Returns the index and new value of one that was changed.
///
/// A reset goes back to the value in `saved`, or else to the default.
pub fn all(
    ui: &mut Ui,
    tuner: &mut Tuner,
    params: &dyn DynParams,
    saved: Option<&dyn DynParams>,
    sprite: Option<&SpriteAnim>,
) -> Option<(usize, Value)> {
    let is_searching = tuner.is_searching();
    let (advanced, basic): (Vec<usize>, Vec<usize>) = sought(tuner, params)
        .into_iter()
        .partition(|&index| params.spec(index).is_advanced && !is_searching);
    let mut changed = None;
    let mut show = |ui: &mut Ui, indices: &[usize]| {
        for &index in indices {
            let mut editor = Editor {
                tuner,
                spec: params.spec(index),
                sprite,
                value: &params.get(index),
                saved: &saved.map_or_else(|| params.default_of(index), |saved| saved.get(index)),
            };
            if let Some(edited) = ui.push_id(editor.spec.key, |ui| editor.show(ui)).inner
                && edited != *editor.value
            {
                changed.get_or_insert((index, edited));
            }
        }
    };
    show(ui, &basic);
    if let Some(&first) = advanced.first() {
        let key = params.spec(first).key;
        let title = match key.split_once('.') {
            Some(("control", _)) => "More moves",
            Some(("sprite", _)) => "More poses",
            _ => "More",
        };
        CollapsingHeader::new(title)
            .id_salt(key)
            .show_unindented(ui, |ui| show(ui, &advanced));
    }
    changed
}

/// The indices of the parameters that apply, and that match the search if there is one.
pub fn sought(tuner: &Tuner, params: &dyn DynParams) -> Vec<usize> {
    let is_shown = |index: &usize| {
        let spec = params.spec(*index);
        let label = spec.label.unwrap_or_default();
        params.applies(*index) && tuner.is_sought(&[spec.key, label, spec.help])
    };
    (0..params.count()).filter(is_shown).collect()
}

/// What an optional number becomes when it is switched on: a quarter of the way along its slider.
pub fn first_number(scale: Scale) -> f32 {
    let quarter = scale.slider.0.lerp(scale.slider.1, 0.25);
    quarter.round().clamp(scale.limit.0, scale.limit.1)
}

/// The widgets of one parameter. Each method returns the new value, if the user gave one.
struct Editor<'a, 't> {
    tuner: &'a mut Tuner<'t>,
    spec: &'static ParamSpec,
    /// The sprite that this parameter belongs to, for its tags and offsets.
    sprite: Option<&'a SpriteAnim>,
    value: &'a Value,
    /// What a reset goes back to.
    saved: &'a Value,
}

impl Editor<'_, '_> {
    fn show(&mut self, ui: &mut Ui) -> Option<Value> {
        let name = &self.spec.label();
        match (self.spec.param_type, self.value) {
            (ParamType::Number(scale), &Value::Number(number)) => {
                let reset = Some(self.saved.clone());
                self.slider(ui, name, number, scale, reset, Value::Number)
            }
            (ParamType::Score(scale), _) => self.score(ui, name, scale),
            (ParamType::Downward(scale), &Value::Pair(pull)) => self.pull(ui, name, pull, scale),
            (ParamType::Range(scale), &Value::Pair(ends)) => {
                // Dragging one end past the other takes the other along.
                let with_min = |min: f32| Vec2::new(min, ends.y.max(min));
                let with_max = |max: f32| Vec2::new(ends.x.min(max), max);
                let min = self.axis(ui, &format!("{name} min"), ends.x, scale, 0, with_min);
                let max = self.axis(ui, &format!("{name} max"), ends.y, scale, 1, with_max);
                let ends = Vec2::from_value(&min.or(max)?)?;
                Some(Value::Pair(ends.with_x(ends.min_element())))
            }
            (ParamType::Pair(scale), &Value::Pair(size)) if self.spec.key == "box" => {
                let width = self.axis(ui, "width", size.x, scale, 0, |x| size.with_x(x));
                width.or(self.axis(ui, "height", size.y, scale, 1, |y| size.with_y(y)))
            }
            (ParamType::Pair(scale), &Value::Pair(pair)) => self.point(ui, name, pair, scale),
            (ParamType::Area, Value::Numbers(_)) => {
                let area = Rect::from_value(self.value)?;
                let [from, to] = [("from", area.min), ("to", area.max)].map(|(name, corner)| {
                    let edited = self.point(ui, name, corner, Scale::COORDINATE);
                    edited.as_ref().and_then(Vec2::from_value).unwrap_or(corner)
                });
                Some(Rect::from_corners(from, to).to_value())
            }
            (ParamType::List(scale), Value::Numbers(numbers)) => {
                let mut edited = None;
                for (index, &number) in numbers.iter().enumerate().take(MAX_OFFSETS) {
                    let with_offset = |offset: f32| {
                        let mut numbers = numbers.to_vec();
                        numbers[index] = offset;
                        Value::Numbers(numbers.into())
                    };
                    let name = format!("offset {index}");
                    edited = edited.or(self.slider(ui, &name, number, scale, None, with_offset));
                }
                edited
            }
            (ParamType::Points(_), Value::Numbers(numbers)) => {
                let count = numbers.len() / 2;
                self.row(ui, name, Some(self.saved.clone()), |_, ui, _| {
                    ui.weak(format!("{count} points, drawn with Build"));
                    None
                })
            }
            (ParamType::Tags, Value::Tags(tags)) => self.tags(ui, name, tags),
            (ParamType::Target, &Value::Pair(point)) => {
                let target = self.single(ui, name);
                target.or(self.point(ui, "point", point, Scale::COORDINATE))
            }
            _ => self.single(ui, name),
        }
    }

    fn score(&mut self, ui: &mut Ui, name: &str, scale: Scale) -> Option<Value> {
        let mut needs_all = *self.value == Value::Word(ALL);
        if ui
            .checkbox(&mut needs_all, "needs everything collected")
            .changed()
        {
            return Some(if needs_all {
                Value::Word(ALL)
            } else {
                Value::Number(0.0)
            });
        }
        let number = f32::from_value(self.value)?;
        self.slider(
            ui,
            name,
            number,
            scale,
            Some(self.saved.clone()),
            Value::Number,
        )
    }

    fn pull(&mut self, ui: &mut Ui, name: &str, pull: Vec2, scale: Scale) -> Option<Value> {
        // Subtracting from zero keeps a pull of 0 from being saved as -0.
        let down = self.axis(ui, name, -pull.y, scale, 1, |down| pull.with_y(0.0 - down));
        // Few games pull sideways, so that row is there once it is used or searched for.
        let is_sideways = |value: &Value| Vec2::from_value(value).is_some_and(|own| own.x != 0.0);
        let id = ui.id().with("sideways");
        let has_row = is_sideways(self.value)
            || is_sideways(self.saved)
            || self.tuner.is_searching()
            || ui.data(|data| data.get_temp(id)) == Some(true);
        // It stays while its slider is dragged through 0.
        let is_held = has_row && ui.input(|input| input.pointer.any_down());
        ui.data_mut(|data| data.insert_temp(id, is_held));
        if !has_row {
            return down;
        }
        let slider = (-1000.0, 1000.0);
        let scale = Scale { slider, ..scale };
        down.or(self.axis(ui, "sideways", pull.x, scale, 0, |x| pull.with_x(x)))
    }

    /// A row that ends in a button to switch the value off, and one to change it to `reset`.
    fn row(
        &mut self,
        ui: &mut Ui,
        name: &str,
        mut reset: Option<Value>,
        content: impl FnOnce(&mut Self, &mut Ui, &Response) -> Option<Value>,
    ) -> Option<Value> {
        // A reset never switches a value off, so that it is always safe to press.
        reset.take_if(|reset| [self.value, &Value::None, &Value::Bool(false)].contains(&&*reset));
        rows::row(ui, name, &self.spec.tooltip(), |ui, label| {
            let mut edited = None;
            let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
            if reset_button(ui, name, reset.is_some()) {
                edited = reset;
            }
            let is_on = *self.value != Value::None && self.spec.key != "box";
            let when_off = self.spec.absent.filter(|_| is_on);
            let help = format!("Switch it off: {}", when_off.unwrap_or_default());
            let off = icon_button(ui, "×", &format!("switch off {name}"), when_off.is_some());
            if off.on_hover_text(help).clicked() {
                edited = Some(Value::None);
            }
            ui.spacing_mut().item_spacing.x = gap;
            content(self, ui, label).or(edited)
        })
    }

    fn slider(
        &mut self,
        ui: &mut Ui,
        name: &str,
        number: f32,
        scale: Scale,
        reset: Option<Value>,
        to_value: impl Fn(f32) -> Value,
    ) -> Option<Value> {
        let spec = self.spec;
        let shown = match spec.param_type {
            // A frame's offsets are pixels of the picture, and not lengths in the world.
            ParamType::List(_) => DisplayScale::new(scale, None),
            _ => DisplayScale::new(scale.for_cell(self.tuner.cell()), self.tuner.metre),
        };
        let number = shown.to_shown(number);
        self.row(ui, name, reset, |editor, ui, label| {
            let mut field = editor.tuner.number_field(name, shown.scale);
            let (slider, edited) = field.with_slider(ui, label, &spec.tooltip(), number);
            if let Some(marks) = editor.tuner.marks
                && marks.key == spec.key
                && name != "sideways"
            {
                marks.paint(ui, slider.rect, shown);
            }
            Some(to_value(shown.to_stored(edited?)))
        })
    }

    /// A slider for one axis of a pair, which its reset button resets alone.
    fn axis(
        &mut self,
        ui: &mut Ui,
        name: &str,
        number: f32,
        scale: Scale,
        axis: usize,
        to_pair: impl Fn(f32) -> Vec2,
    ) -> Option<Value> {
        let mut reset = None;
        if let (Value::Pair(saved), &Value::Pair(mut pair)) = (self.saved, self.value) {
            pair[axis] = saved[axis];
            reset = Some(Value::Pair(pair));
        }
        let to_value = |number: f32| Value::Pair(to_pair(number));
        self.slider(ui, name, number, scale, reset, to_value)
    }

    fn point(&mut self, ui: &mut Ui, name: &str, at: Vec2, scale: Scale) -> Option<Value> {
        let x = self.axis(ui, &format!("{name} x"), at.x, scale, 0, |x| at.with_x(x));
        let y = self.axis(ui, &format!("{name} y"), at.y, scale, 1, |y| at.with_y(y));
        x.or(y)
    }

    /// A row for the types that take one widget.
    fn single(&mut self, ui: &mut Ui, name: &str) -> Option<Value> {
        let can_reset = !matches!(self.spec.param_type, ParamType::Kind);
        let reset = can_reset.then(|| self.saved.clone());
        self.row(ui, name, reset, |editor, ui, label| {
            let layout = Layout::left_to_right(Align::Center);
            ui.with_layout(layout, |ui| editor.widget(ui, label)).inner
        })
    }

    fn widget(&mut self, ui: &mut Ui, label: &Response) -> Option<Value> {
        const POINT: &str = "a point";
        let stage = self.tuner.stage;
        let current = match self.value {
            Value::Word(word) => word,
            Value::Text(text) => &**text,
            Value::Sheet(sheet) => &sheet.source,
            _ => self.spec.absent.unwrap_or(POINT),
        };
        match (self.spec.param_type, self.value) {
            (ParamType::Choice(words), _) => {
                menu(ui, label, current, words.iter().copied()).map(Value::Word)
            }
            (_, Value::None) => {
                let help = format!("{} Click to give it a value.", self.spec.tooltip());
                let button = ui.button(current).on_hover_text(help);
                button.clicked().then(|| self.first_value())
            }
            (_, &Value::Bool(mut is_on)) => {
                let checkbox = ui.checkbox(&mut is_on, "").labelled_by(label.id);
                checkbox.changed().then_some(Value::Bool(is_on))
            }
            (_, &Value::Color(mut rgb)) => {
                let picker = ui.color_edit_button_srgb(&mut rgb);
                picker.changed().then_some(Value::Color(rgb))
            }
            (ParamType::Kind, _) => {
                menu(ui, label, current, stage.kinds.names()).map(|name| Value::Text(name.into()))
            }
            (ParamType::Target, _) => {
                let options = [POINTER, POINT].into_iter().chain(stage.kinds.names());
                Some(match menu(ui, label, current, options)? {
                    POINTER => Value::Word(POINTER),
                    POINT => Value::Pair(stage.arena.size / 2.0),
                    name => Value::Text(name.into()),
                })
            }
            (ParamType::Sheet, _) => {
                let (field, typed) = text::field(ui, current, "runner, or a file");
                field.labelled_by(label.id);
                Some(Value::Text(typed?.trim_matches('"').into()))
            }
            _ => Some(Value::Text(text::field(ui, current, "").1?.into())),
        }
    }

    /// What an optional parameter becomes when it is switched on.
    fn first_value(&self) -> Value {
        match (self.spec.param_type, self.sprite) {
            (ParamType::Pair(scale) | ParamType::Range(scale) | ParamType::Downward(scale), _) => {
                Value::Pair(Vec2::splat(first_number(scale)))
            }
            (ParamType::List(_), Some(SpriteAnim { animations, .. })) => {
                let mut offsets = animations.offsets().to_vec();
                offsets.resize(MAX_OFFSETS.min(animations.count() as usize), 0.0);
                Value::Numbers(offsets.into())
            }
            (ParamType::Points(_), _) => {
                Value::Numbers([0.0, 0.0, 4.0 * self.tuner.cell(), 0.0].into())
            }
            (ParamType::Toggle, _) => Value::Bool(true),
            (ParamType::Color, _) => Value::Color([u8::MAX; 3]),
            (ParamType::Text, _) => Value::Text(Arc::default()),
            (ParamType::Target, _) => Value::Word(POINTER),
            (ParamType::Area, _) => self.tuner.stage.arena.bounds().to_value(),
            (other, _) => Value::Number(other.scale().map_or(0.0, first_number)),
        }
    }

    /// One row for the tag of a pose, or one row for each facing if their tags differ.
    fn tags(&mut self, ui: &mut Ui, name: &str, tags: &[String; 4]) -> Option<Value> {
        const SPLIT: &str = "one for each facing...";
        let split_id = ui.id().with("split");
        let is_split = tags.iter().any(|tag| *tag != tags[0])
            || ui.data(|data| data.get_temp(split_id)).unwrap_or(false);
        let known = self.sprite.map(|sprite| &sprite.animations.sheet.tags);
        let known = known.into_iter().flatten();
        let mut options: Vec<&str> = known.map(|(tag, _)| tag.as_str()).collect();
        if !is_split && !options.is_empty() {
            options.push(SPLIT);
        }

        let mut edited = None;
        for (facing, tag) in tags.iter().enumerate().take(if is_split { 4 } else { 1 }) {
            let name = match is_split {
                true => &format!("{name} {}", FACINGS[facing]),
                false => name,
            };
            let row = self.row(ui, name, Some(self.saved.clone()), |_, ui, label| {
                let chosen = if options.is_empty() {
                    text::field(ui, tag, "frames, such as 0-5").1?
                } else {
                    let current = if tag.is_empty() { "automatic" } else { tag };
                    menu(ui, label, current, options.iter().copied())?.to_owned()
                };
                if chosen == SPLIT {
                    ui.data_mut(|data| data.insert_temp(split_id, true));
                    return None;
                }
                let mut tags = tags.clone();
                if is_split {
                    tags[facing] = chosen;
                } else {
                    tags.fill(chosen);
                }
                Some(Value::Tags(Arc::new(tags)))
            });
            edited = edited.or(row);
        }
        edited
    }
}
