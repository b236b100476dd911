//! An editor for any parameter, made from its declaration.

use std::sync::Arc;

use bevy::prelude::{FloatExt, Rect, Vec2};
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{
    self, Align, AsIdSalt, Button, CollapsingHeader, ComboBox, Label, Layout, Response, TextEdit,
    Ui, UiBuilder,
};

use super::Tuner;
use super::number::{self, DisplayScale};
use crate::sim::animation::SpriteAnim;
use crate::sim::animation::sprite::set::FACINGS;
use crate::sim::params::{DynParams, POINTER, ParamSpec, ParamType, ParamValue, Scale, Value};

const LABEL_WIDTH: f32 = 74.0;
const RESET_WIDTH: f32 = 14.0;

/// Shows every parameter that has an effect now. Returns the one that was changed, if any.
///
/// A reset goes back to `opening`, or else to the default.
pub fn all(
    ui: &mut Ui,
    tuner: &mut Tuner,
    params: &dyn DynParams,
    opening: Option<&dyn DynParams>,
    sprite: Option<&SpriteAnim>,
) -> Option<(usize, Value)> {
    let mut edit = |ui: &mut Ui, index: usize| {
        let (spec, value) = (params.spec(index), params.get(index));
        let default =
            opening.map_or_else(|| params.default_of(index), |opening| opening.get(index));
        let edited = ui
            .push_id(spec.key, |ui| {
                Editor {
                    tuner,
                    spec,
                    sprite,
                    value: &value,
                    default: &default,
                }
                .show(ui)
            })
            .inner;
        edited
            .filter(|edited| *edited != value)
            .map(|edited| (index, edited))
    };
    let mut show = |ui: &mut Ui, indices: &[usize]| {
        indices
            .iter()
            .fold(None, |first, index| first.or(edit(ui, *index)))
    };
    let (advanced, basic): (Vec<usize>, Vec<usize>) = (0..params.count())
        .filter(|&index| params.applies(index))
        .partition(|&index| params.spec(index).is_advanced);
    let edited = show(ui, &basic);
    let Some(&first) = advanced.first() else {
        return edited;
    };
    let title = if sprite.is_some() {
        "More poses"
    } else {
        "More moves"
    };
    let more = CollapsingHeader::new(title)
        .id_salt(params.spec(first).key)
        .show_unindented(ui, |ui| show(ui, &advanced));
    edited.or(more.body_returned.flatten())
}

/// A label, as wide as its neighbours unless it needs more, and then whatever `content` adds, right to left.
pub fn row<T>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    content: impl FnOnce(&mut Ui, &Response) -> T,
) -> T {
    let row = |ui: &mut Ui| {
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(name).extend().selectable(false))
                .on_hover_text(help)
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            content(ui, &label.inner)
        })
        .inner
    };
    with_stable_ids(ui, name, |ui| ui.horizontal(row).inner)
}

/// egui numbers its widgets in order, so a notice that comes or goes above a text box would make it
/// another box, without the focus or the typed text. The widgets in `content` go by `name` instead.
pub fn with_stable_ids<T>(
    ui: &mut Ui,
    name: impl AsIdSalt,
    content: impl FnOnce(&mut Ui) -> T,
) -> T {
    ui.scope_builder(UiBuilder::new().id(ui.id().with(name)), content)
        .inner
}

/// A text box that gives its text once, when the user has finished with it.
pub fn text_field(ui: &mut Ui, current: &str, hint: &str) -> (Response, Option<String>) {
    let id = ui.next_auto_id().with("draft");
    let mut draft = ui
        .data_mut(|data| data.remove_temp::<String>(id))
        .unwrap_or_else(|| current.to_owned());
    let response = ui.add(
        TextEdit::singleline(&mut draft)
            .hint_text(hint)
            .desired_width(ui.available_width()),
    );
    let is_done = response.lost_focus()
        && !ui.input(|input| input.key_pressed(egui::Key::Escape))
        && draft != current;
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    (response, is_done.then(|| draft.trim().to_owned()))
}

/// So that what is typed next replaces its text.
pub fn select_all(field: &Response) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(usize::MAX),
    )));
    TextEdit::store_state(&field.ctx, field.id, state);
}

/// A menu of `options`. Returns the one that was clicked.
pub fn menu<'a>(
    ui: &mut Ui,
    label: &Response,
    current: &str,
    options: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let menu = ComboBox::from_id_salt(label.id)
        .selected_text(current)
        .width(ui.available_width())
        .truncate()
        .show_ui(ui, |ui| {
            options.into_iter().fold(None, |chosen, option| {
                if ui.selectable_label(option == current, option).clicked() {
                    Some(option)
                } else {
                    chosen
                }
            })
        });
    menu.response.labelled_by(label.id);
    menu.inner.flatten()
}

/// It keeps its room while it is not shown. Tells whether it was clicked.
fn small_button(ui: &mut Ui, symbol: &str, is_shown: bool, name: &str, help: &str) -> bool {
    let button = Button::new(symbol)
        .frame(false)
        .min_size(egui::vec2(RESET_WIDTH, 0.0));
    let button = ui.add_visible(is_shown, button).on_hover_text(help);
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, is_shown, name));
    button.clicked()
}

/// Tells whether it was clicked.
pub fn reset_button(ui: &mut Ui, name: &str, is_shown: bool) -> bool {
    small_button(
        ui,
        "↺",
        is_shown,
        &format!("reset {name}"),
        "Back to the value in the file",
    )
}

/// What an optional number becomes when it is switched on: a quarter of the way along its slider.
pub fn first_number(scale: Scale) -> f32 {
    scale
        .slider
        .0
        .lerp(scale.slider.1, 0.25)
        .round()
        .clamp(scale.limit.0, scale.limit.1)
}

struct Editor<'a, 't> {
    tuner: &'a mut Tuner<'t>,
    spec: &'static ParamSpec,
    /// The sprite that this parameter belongs to, for its tags and offsets.
    sprite: Option<&'a SpriteAnim>,
    value: &'a Value,
    default: &'a Value,
}

impl Editor<'_, '_> {
    fn show(&mut self, ui: &mut Ui) -> Option<Value> {
        let name = self.spec.name().replace('_', " ");
        match (self.spec.param_type, self.value) {
            (ParamType::Number(scale), Value::Number(number)) => self.slider(
                ui,
                &name,
                *number,
                scale,
                Some(self.default.clone()),
                Value::Number,
            ),
            (ParamType::Downward(scale), Value::Pair(pull)) => {
                let down = self.component(ui, &name, -pull.y, scale, 1, |down| {
                    Vec2::new(pull.x, 0.0 - down)
                });
                let sideways = Scale {
                    slider: (-1000.0, 1000.0),
                    ..scale
                };
                down.or(self.component(ui, "sideways", pull.x, sideways, 0, |x| pull.with_x(x)))
            }
            (ParamType::Range(scale), Value::Pair(ends)) => {
                let low = self.component(ui, &format!("{name} min"), ends.x, scale, 0, |low| {
                    Vec2::new(low, ends.y.max(low))
                });
                let edited =
                    low.or(
                        self.component(ui, &format!("{name} max"), ends.y, scale, 1, |high| {
                            Vec2::new(ends.x.min(high), high)
                        }),
                    );
                edited
                    .and_then(|value| Vec2::from_value(&value))
                    .map(|ends| Value::Pair(ends.with_x(ends.min_element())))
            }
            (ParamType::Pair(scale), Value::Pair(pair)) => self.point(ui, &name, *pair, scale),
            (ParamType::Area, Value::Numbers(_)) => {
                let area = Rect::from_value(self.value)?;
                let mut corner = |name: &str, at: Vec2| {
                    Vec2::from_value(&self.point(ui, name, at, Scale::COORDINATE)?)
                };
                let (low, high) = (corner("from", area.min), corner("to", area.max));
                Some(
                    Rect::from_corners(low.unwrap_or(area.min), high.unwrap_or(area.max))
                        .to_value(),
                )
            }
            (ParamType::List(scale), Value::Numbers(numbers)) => {
                (0..numbers.len().min(64)).fold(None, |edited, index| {
                    let with = |number: f32| {
                        Value::Numbers(
                            numbers
                                .iter()
                                .enumerate()
                                .map(|(at, own)| if at == index { number } else { *own })
                                .collect(),
                        )
                    };
                    edited.or(self.slider(
                        ui,
                        &format!("offset {index}"),
                        numbers[index],
                        scale,
                        None,
                        with,
                    ))
                })
            }
            (ParamType::Points(_), Value::Numbers(numbers)) => {
                self.row(ui, &name, Some(self.default.clone()), |_, ui, _| {
                    ui.weak(format!(
                        "{} points; draw them under Build",
                        numbers.len() / 2
                    ));
                    None
                })
            }
            (ParamType::Tags, Value::Tags(tags)) => self.tags(ui, &name, tags),
            (ParamType::Target, Value::Pair(point)) => {
                self.single(ui, &name)
                    .or(self.point(ui, "point", *point, Scale::COORDINATE))
            }
            _ => self.single(ui, &name),
        }
    }

    /// A row that ends in a reset button. `reset` is what that gives.
    fn row(
        &mut self,
        ui: &mut Ui,
        name: &str,
        reset: Option<Value>,
        content: impl FnOnce(&mut Self, &mut Ui, &Response) -> Option<Value>,
    ) -> Option<Value> {
        row(ui, name, self.spec.help, |ui, label| {
            // Switching off has a button of its own, so that a reset is always safe to press.
            let reset = reset
                .filter(|reset| ![self.value, &Value::None, &Value::Bool(false)].contains(&reset));
            let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
            let is_reset = reset_button(ui, name, reset.is_some());
            let off = self.spec.absent.filter(|_| *self.value != Value::None);
            let help = format!("Switch it off: {}", off.unwrap_or_default());
            let is_off = small_button(ui, "×", off.is_some(), &format!("switch off {name}"), &help);
            ui.spacing_mut().item_spacing.x = gap;
            content(self, ui, label)
                .or(reset.filter(|_| is_reset))
                .or(is_off.then_some(Value::None))
        })
    }

    fn slider(
        &mut self,
        ui: &mut Ui,
        name: &str,
        number: f32,
        scale: Scale,
        reset: Option<Value>,
        wrap: impl Fn(f32) -> Value,
    ) -> Option<Value> {
        // A frame's offsets are pixels of the picture, and not lengths in the world.
        let is_length =
            scale.unit.starts_with("px") && !matches!(self.spec.param_type, ParamType::List(_));
        let scale = if is_length {
            scale.for_cell(self.tuner.stage.arena.cell.min_element())
        } else {
            scale
        };
        let shown = DisplayScale::new(scale, self.tuner.metre.filter(|_| is_length));
        let (number, scale) = (shown.to_shown(number), shown.scale);
        self.row(ui, name, reset, |editor, ui, label| {
            let (slider, edited) = number::slider(
                ui,
                label,
                (name, editor.spec.help),
                number,
                scale,
                &mut editor.tuner.output.errors,
            );
            if let Some(marks) = editor
                .tuner
                .marks
                .filter(|marks| marks.key == editor.spec.key && name != "sideways")
            {
                marks.paint(ui, slider.rect, shown);
            }
            edited.map(|number| wrap(shown.to_stored(number)))
        })
    }

    /// A slider for one half of a pair.
    fn component(
        &mut self,
        ui: &mut Ui,
        name: &str,
        number: f32,
        scale: Scale,
        axis: usize,
        with: impl Fn(f32) -> Vec2,
    ) -> Option<Value> {
        let reset = match (self.default, self.value) {
            (Value::Pair(default), Value::Pair(pair)) => Some(Value::Pair(if axis == 0 {
                pair.with_x(default.x)
            } else {
                pair.with_y(default.y)
            })),

            _ => None,
        };
        self.slider(ui, name, number, scale, reset, |number| {
            Value::Pair(with(number))
        })
    }

    fn point(&mut self, ui: &mut Ui, name: &str, pair: Vec2, scale: Scale) -> Option<Value> {
        let x = self.component(ui, &format!("{name} x"), pair.x, scale, 0, |x| {
            pair.with_x(x)
        });
        x.or(
            self.component(ui, &format!("{name} y"), pair.y, scale, 1, |y| {
                pair.with_y(y)
            }),
        )
    }

    /// The types that take one widget.
    fn single(&mut self, ui: &mut Ui, name: &str) -> Option<Value> {
        let reset =
            Some(self.default.clone()).filter(|_| !matches!(self.spec.param_type, ParamType::Kind));
        self.row(ui, name, reset, |editor, ui, label| {
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                editor.widget(ui, label)
            })
            .inner
        })
    }

    fn widget(&mut self, ui: &mut Ui, label: &Response) -> Option<Value> {
        const POINT: &str = "a point";
        let kinds = &self.tuner.stage.kinds;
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
                let button = ui
                    .button(current)
                    .on_hover_text(format!("{} Click to give it a value.", self.spec.help));
                button.clicked().then(|| self.first_value())
            }
            (_, &Value::Bool(mut on)) => ui
                .checkbox(&mut on, "")
                .labelled_by(label.id)
                .changed()
                .then_some(Value::Bool(on)),
            (_, &Value::Color(mut rgb)) => ui
                .color_edit_button_srgb(&mut rgb)
                .changed()
                .then_some(Value::Color(rgb)),
            (ParamType::Kind, _) => {
                menu(ui, label, current, kinds.names()).map(|name| Value::Text(name.into()))
            }
            (ParamType::Target, _) => menu(
                ui,
                label,
                current,
                [POINTER, POINT].into_iter().chain(kinds.names()),
            )
            .map(|choice| match choice {
                POINTER => Value::Word(POINTER),
                POINT => Value::Pair(self.tuner.stage.arena.size / 2.0),
                name => Value::Text(name.into()),
            }),
            (ParamType::Sheet, _) => {
                let (field, typed) = text_field(ui, current, "runner, or a file");
                field.labelled_by(label.id);
                typed.map(|path| Value::Text(path.trim_matches('"').into()))
            }
            _ => text_field(ui, current, "")
                .1
                .map(|text| Value::Text(text.into())),
        }
    }

    /// What an optional parameter becomes when it is switched on.
    fn first_value(&self) -> Value {
        match (self.spec.param_type, self.sprite) {
            (ParamType::Pair(scale) | ParamType::Range(scale) | ParamType::Downward(scale), _) => {
                Value::Pair(Vec2::splat(first_number(scale)))
            }
            (ParamType::List(_), Some(SpriteAnim { animations, .. })) => Value::Numbers(
                (0..animations.count().min(64) as usize)
                    .map(|index| animations.offsets().get(index).copied().unwrap_or(0.0))
                    .collect(),
            ),
            (ParamType::Toggle, _) => Value::Bool(true),
            (ParamType::Color, _) => Value::Color([u8::MAX; 3]),
            (ParamType::Text, _) => Value::Text(Arc::default()),
            (ParamType::Target, _) => Value::Word(POINTER),
            (ParamType::Area, _) => self.tuner.stage.arena.bounds().to_value(),
            (other, _) => Value::Number(other.scale().map_or(0.0, first_number)),
        }
    }

    fn tags(&mut self, ui: &mut Ui, name: &str, tags: &[String; 4]) -> Option<Value> {
        const BY_FACING: &str = "one for each facing...";
        let known: Vec<&str> = self
            .sprite
            .iter()
            .flat_map(|sprite| &sprite.animations.sheet.tags)
            .map(|(tag, _)| tag.as_str())
            .collect();
        let is_one = tags.iter().all(|tag| *tag == tags[0]);
        let split_id = ui.id().with("split");
        let is_split = !is_one || ui.data(|data| data.get_temp(split_id)).unwrap_or(false);

        (0..if is_split { 4 } else { 1 }).fold(None, |edited, facing| {
            let name = if is_split {
                format!("{name} {}", FACINGS[facing])
            } else {
                name.to_owned()
            };
            let edit = self.row(ui, &name, Some(self.default.clone()), |_, ui, label| {
                let tag = if known.is_empty() {
                    text_field(ui, &tags[facing], "frames, such as 0-5").1?
                } else {
                    let current = if tags[facing].is_empty() {
                        "automatic"
                    } else {
                        &tags[facing]
                    };
                    menu(
                        ui,
                        label,
                        current,
                        known
                            .iter()
                            .copied()
                            .chain((!is_split).then_some(BY_FACING)),
                    )?
                    .to_owned()
                };
                if tag == BY_FACING {
                    ui.data_mut(|data| data.insert_temp(split_id, true));
                    return None;
                }
                let chosen = |index: usize| {
                    if index == facing || !is_split {
                        tag.clone()
                    } else {
                        tags[index].clone()
                    }
                };
                Some(Value::Tags(Arc::new(std::array::from_fn(chosen))))
            });
            edited.or(edit)
        })
    }
}
