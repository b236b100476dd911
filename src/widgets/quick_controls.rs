//! The sliders and spawn buttons at the top of the panel, and the menu that chooses them.

use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{
    Align, Button, Checkbox, Label, Layout, PopupCloseBehavior, Response, ScrollArea, Ui,
    WidgetInfo, WidgetType, vec2,
};

use super::kinds::{in_file, swatch};
use super::number::{self, DisplayScale};
use super::{Tuner, params};
use crate::scene::quick_controls::{
    KindValue, MAX_QUICK_CONTROLS, QuickControls, QuickSlider, SpawnButton, can_slide,
};
use crate::sim::body::{KindDef, KindId};
use crate::sim::params::{ParamId, ParamSpec, Scale, Value};
use crate::sim::replay::{Action, Address, Owner, Place, Spawn};

/// A longer label is cut short, so that its slider keeps its room.
const WIDEST_LABEL: f32 = 112.0;
const MENU_HEIGHT: f32 = 280.0;
const OFFERED_COUNTS: [u32; 5] = [1, 10, 100, 500, 1_000];

/// A slider, with the values that the running program has a parameter for.
struct SliderRow<'a> {
    slider: &'a QuickSlider,
    label: String,
    kind: &'a KindDef,
    /// Never empty. The first is the one that is shown.
    targets: Vec<(KindId, ParamId)>,
}

pub fn show(ui: &mut Ui, tuner: &mut Tuner, controls: &QuickControls) {
    let controls = controls.among(&tuner.stage.kinds);
    let rows = rows(tuner, &controls);
    let width_of = |row: &SliderRow| {
        ui.painter()
            .layout_job(swatch(ui, row.kind, &row.label))
            .size()
            .x
    };
    let label_width = rows
        .iter()
        .map(width_of)
        .fold(0.0, f32::max)
        .ceil()
        .min(WIDEST_LABEL);
    for (place, row) in rows.iter().enumerate() {
        params::with_stable_ids(ui, ("quick slider", place), |ui| {
            ui.horizontal(|ui| row.show(ui, tuner, label_width));
        });
    }
    if !controls.buttons.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label("Spawn");
            controls
                .buttons
                .iter()
                .for_each(|button| spawn_button(ui, tuner, *button));
        });
    }
}

fn rows<'a, 't: 'a>(tuner: &Tuner<'t>, controls: &'a QuickControls) -> Vec<SliderRow<'a>> {
    let mut kinds = controls
        .sliders
        .iter()
        .flat_map(|slider| &slider.sets)
        .map(|value| value.kind);
    let first_kind = kinds.next();
    let has_one_kind = kinds.all(|kind| Some(kind) == first_kind);
    let row = |slider: &'a QuickSlider| {
        let known = |value: &KindValue| Some((value.kind, tuner.registry.param(&value.key).ok()?));
        let mut targets: Vec<_> = slider.sets.iter().filter_map(known).collect();
        targets.retain(|(_, param)| can_slide(param.spec()));
        let &(id, param) = targets.first()?;
        let kind = tuner.stage.kinds.get(id).ok()?;
        let label = match &slider.label {
            Some(label) => label.clone(),
            None if has_one_kind || targets.len() > 1 => name(param.spec()),
            None => format!("{} {}", kind.name, name(param.spec())),
        };
        Some(SliderRow {
            slider,
            label,
            kind,
            targets,
        })
    };
    controls.sliders.iter().filter_map(row).collect()
}

/// What to call a parameter away from its component's heading.
fn name(spec: &ParamSpec) -> String {
    match spec.key {
        "restitution" => "bounce".to_owned(),
        key => key.trim_start_matches("control.").replace(['.', '_'], " "),
    }
}

impl SliderRow<'_> {
    fn show(&self, ui: &mut Ui, tuner: &mut Tuner, label_width: f32) {
        let (id, param) = self.targets[0];
        let help = format!(
            "{} of {}. {}",
            param.spec().key,
            self.kind.name,
            param.spec().help
        );
        let size = vec2(label_width, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(
                Label::new(swatch(ui, self.kind, &self.label))
                    .truncate()
                    .selectable(false),
            )
        });
        let label = label.inner.on_hover_text(&help);
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &self.label));

        let value = tuner.stage.value(address(id, param));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.reset_button(ui, tuner);
            match value.and_then(|value| param.spec().param_type.number_in(&value)) {
                Some(number) => self.slider(ui, tuner, &label, &help, number),
                None => self.switch_on_button(ui, tuner),
            }
        });
    }

    fn reset_button(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let reset = |&(id, param): &(KindId, ParamId)| {
            let opening = in_file(tuner, id, tuner.stage.kinds.get(id).ok()?)?;
            let value = opening.behaviour(param.behaviour)?.get(param.index);
            (tuner.stage.value(address(id, param)).as_ref() != Some(&value))
                .then(|| (address(id, param), value))
        };
        let resets: Vec<_> = self.targets.iter().filter_map(reset).collect();
        if params::reset_button(ui, &self.label, !resets.is_empty()) {
            resets
                .into_iter()
                .for_each(|(address, value)| tuner.set(address, value));
        }
    }

    fn slider(&self, ui: &mut Ui, tuner: &mut Tuner, label: &Response, help: &str, number: f32) {
        let spec = self.targets[0].1.spec();
        let Some(own) = spec.param_type.scale() else {
            return;
        };
        let own = own.for_cell(tuner.stage.arena.cell.min_element());
        let scale = Scale {
            slider: self.slider.range.map_or(own.slider, Into::into),
            ..own
        };
        let shown = DisplayScale::new(scale, tuner.metre);
        let errors = &mut tuner.output.errors;
        let (slider, edited) = number::slider(
            ui,
            label,
            (&self.label, help),
            shown.to_shown(number),
            shown.scale,
            errors,
        );
        let is_chosen_kind = tuner
            .current_kind()
            .is_some_and(|(id, _)| id == self.targets[0].0);
        if let Some(marks) = tuner
            .marks
            .filter(|marks| marks.key == spec.key && is_chosen_kind)
        {
            marks.paint(ui, slider.rect, shown);
        }
        if let Some(edited) = edited
            .map(|edited| shown.to_stored(edited))
            .filter(|edited| *edited != number)
        {
            self.set_all(tuner, edited);
        }
    }

    /// Stands in for the slider while its kind lacks the component, or has the value switched off.
    fn switch_on_button(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let param = self.targets[0].1;
        if ui
            .button(format!("Switch on {}", name(param.spec())))
            .clicked()
        {
            let param_type = param.spec().param_type;
            let default = param_type.number_in(&(param.behaviour.default)().get(param.index));
            self.set_all(
                tuner,
                default
                    .or(param_type.scale().map(params::first_number))
                    .unwrap_or_default(),
            );
        }
    }

    fn set_all(&self, tuner: &mut Tuner, number: f32) {
        for &(id, param) in &self.targets {
            let param_type = param.spec().param_type;
            let Some(scale) = param_type.scale() else {
                continue;
            };
            let number = if scale.whole { number.round() } else { number };
            let default = || (param.behaviour.default)().get(param.index);
            let old: Value = tuner
                .stage
                .value(address(id, param))
                .unwrap_or_else(default);
            let new = param_type.with_number(&old, number.clamp(scale.limit.0, scale.limit.1));
            tuner.set(address(id, param), new);
        }
    }
}

fn address(kind: KindId, param: ParamId) -> Address {
    Address::Param(Owner::Kind(kind), param)
}

fn spawn_button(ui: &mut Ui, tuner: &mut Tuner, SpawnButton { kind: id, count }: SpawnButton) {
    let Ok(kind) = tuner.stage.kinds.get(id) else {
        return;
    };
    let text = format!("+{count} {}", kind.name);
    let button = ui.add(Button::new(swatch(ui, kind, &text)));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &text));
    if button
        .on_hover_text(format!(
            "Add {count} of {}, anywhere free of walls.",
            kind.name
        ))
        .clicked()
    {
        tuner
            .output
            .actions
            .push(Action::Spawn(Spawn::new(id, count, Place::Anywhere)));
    }
}

/// Ticks which of the chosen kind's sliders and spawn buttons are at the top.
pub fn menu(ui: &mut Ui, tuner: &mut Tuner, controls: &QuickControls) {
    let Some((id, kind)) = tuner.current_kind() else {
        return;
    };
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::new("Show at the top")
        .config(config)
        .ui(ui, |ui| {
            let mut chosen = controls.clone();
            ui.weak(format!("Buttons that spawn {}", kind.name));
            ui.horizontal(|ui| tick_buttons(ui, &mut chosen, id));
            ui.separator();
            ui.weak(format!("Sliders of {}", kind.name));
            ScrollArea::vertical()
                .max_height(MENU_HEIGHT)
                .show(ui, |ui| tick_sliders(ui, &mut chosen, id, kind));
            if chosen != *controls {
                tuner.output.quick_controls = Some(chosen);
            }
        });
    button.on_hover_text(
        "Choose which of this kind's sliders and spawn buttons stand at the top of the panel.",
    );
}

fn tick_sliders(ui: &mut Ui, chosen: &mut QuickControls, id: KindId, kind: &KindDef) {
    let own = kind.behaviours().flat_map(|own| {
        let specs = (0..own.count())
            .filter(|index| own.applies(*index))
            .map(|index| own.spec(index));
        specs.filter(|spec| can_slide(spec)).map(|spec| KindValue {
            kind: id,
            key: spec.key.into(),
        })
    });
    let mut offered: Vec<KindValue> = own.collect();
    // A slider whose component has been removed can still be taken away.
    for value in chosen.sliders.iter().flat_map(|slider| &slider.sets) {
        if value.kind == id && !offered.contains(value) {
            offered.push(value.clone());
        }
    }
    for value in offered {
        let text = value.key.replace(['.', '_'], " ");
        if tick(ui, text, chosen.has_slider(&value), chosen.sliders.len()) {
            chosen.toggle_slider(value);
        }
    }
}

fn tick_buttons(ui: &mut Ui, chosen: &mut QuickControls, kind: KindId) {
    let own = chosen
        .buttons
        .iter()
        .filter(|button| button.kind == kind)
        .map(|button| button.count);
    let mut counts: Vec<u32> = own.chain(OFFERED_COUNTS).collect();
    counts.sort_unstable();
    counts.dedup();
    for button in counts.into_iter().map(|count| SpawnButton { kind, count }) {
        let text = format!("+{}", button.count);
        if tick(
            ui,
            text,
            chosen.buttons.contains(&button),
            chosen.buttons.len(),
        ) {
            chosen.toggle_button(button);
        }
    }
}

/// Tells whether the box was clicked. `taken` is how many of its sort are at the top already.
fn tick(ui: &mut Ui, text: String, mut is_on: bool, taken: usize) -> bool {
    let has_room = is_on || taken < MAX_QUICK_CONTROLS;
    ui.add_enabled(has_room, Checkbox::new(&mut is_on, text))
        .on_disabled_hover_text(format!(
            "The top has room for {MAX_QUICK_CONTROLS} of these. Untick another first."
        ))
        .clicked()
}
