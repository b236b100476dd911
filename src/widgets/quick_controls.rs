//! The sliders and spawn buttons at the top of the panel, and the menu that chooses them.

use std::collections::BTreeSet;

use bevy_egui::egui::containers::menu::{MenuButton, MenuConfig};
use bevy_egui::egui::{
    Button, Checkbox, Label, PopupCloseBehavior, Response, ScrollArea, Ui, WidgetInfo, WidgetType,
};

use super::fields::number::DisplayScale;
use super::params::{self, with_swatch};
use super::tuner::Tuner;
use crate::scene::document::quick_controls::{
    KindValue, MAX_QUICK_CONTROLS, QuickControls, QuickSlider, SpawnButton, can_slide,
};
use crate::sim::body::{KindDef, KindId};
use crate::sim::params::{ParamId, ParamSpec};
use crate::sim::replay::{Address, Owner};

/// A longer label is cut short, so that its slider keeps its room.
const MAX_LABEL_WIDTH: f32 = 112.0;
const MENU_HEIGHT: f32 = 280.0;
const OFFERED_COUNTS: [u32; 5] = [1, 10, 100, 500, 1_000];

/// A slider, with those of its targets that this program knows. The lab lacks a game's own.
struct SliderRow<'a> {
    slider: &'a QuickSlider,
    label: String,
    kind: &'a KindDef,
    /// Never empty. The first is the one that is shown.
    targets: Vec<(KindId, ParamId)>,
}

pub fn show(ui: &mut Ui, tuner: &mut Tuner, controls: &QuickControls) {
    let controls = controls.among(&tuner.stage.kinds);
    let mut rows = rows(tuner, &controls);
    drop_kind_from_long_labels(ui, &mut rows);
    let widest = rows.iter().map(|row| row.width(ui)).fold(0.0, f32::max);
    let label_width = widest.ceil().min(MAX_LABEL_WIDTH);
    for (index, row) in rows.iter().enumerate() {
        params::with_stable_ids(ui, ("quick slider", index), |ui| {
            ui.horizontal(|ui| row.show(ui, tuner, label_width));
        });
    }
    if !controls.buttons.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label("Spawn");
            for &button in &controls.buttons {
                spawn_button(ui, tuner, button);
            }
        });
    }
}

fn rows<'a, 't: 'a>(tuner: &Tuner<'t>, controls: &'a QuickControls) -> Vec<SliderRow<'a>> {
    let mut values = controls.sliders.iter().flat_map(|slider| &slider.sets);
    let first_kind = values.next().map(|value| value.kind);
    let has_one_kind = values.all(|value| Some(value.kind) == first_kind);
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

/// "jump height" says more than "player jump hei…", and the dot still shows the kind.
fn drop_kind_from_long_labels(ui: &Ui, rows: &mut [SliderRow]) {
    let names: Vec<String> = rows
        .iter()
        .map(|row| name(row.targets[0].1.spec()))
        .collect();
    for (row, name) in rows.iter_mut().zip(&names) {
        let is_unique = names.iter().filter(|other| *other == name).count() == 1;
        if row.slider.label.is_none() && is_unique && row.width(ui) > MAX_LABEL_WIDTH {
            row.label.clone_from(name);
        }
    }
}

/// What to call a parameter away from its component's heading.
fn name(spec: &ParamSpec) -> String {
    match spec.key {
        "restitution" => "bounce".to_owned(),
        _ => spec.full_label(),
    }
}

impl SliderRow<'_> {
    fn width(&self, ui: &Ui) -> f32 {
        let label = with_swatch(ui, self.kind, &self.label);
        ui.painter().layout_job(label).size().x
    }

    fn show(&self, ui: &mut Ui, tuner: &mut Tuner, label_width: f32) {
        let (id, param) = self.targets[0];
        let spec = param.spec();
        let help = format!(
            "The {} of each {}. {}",
            name(spec),
            self.kind.name,
            spec.tooltip()
        );
        let label = Label::new(with_swatch(ui, self.kind, &self.label));
        let label = params::padded_label(ui, label, label_width).on_hover_text(&help);
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &self.label));

        let value = tuner.stage.value(address(id, param));
        params::from_the_right(ui, |ui| {
            self.reset_button(ui, tuner);
            match value.and_then(|value| spec.param_type.number_in(&value)) {
                Some(number) => self.slider(ui, tuner, &label, &help, number),
                None => self.switch_on_button(ui, tuner),
            }
        });
    }

    fn reset_button(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let mut resets = Vec::new();
        for &(id, param) in &self.targets {
            if let Some(kind) = tuner.saved_kind(id)
                && let Some(saved) = kind.behaviour(param.behaviour)
                && tuner.stage.value(address(id, param)) != Some(saved.get(param.index))
            {
                resets.push((address(id, param), saved.get(param.index)));
            }
        }
        if params::reset_button(ui, &self.label, !resets.is_empty()) {
            for (address, value) in resets {
                tuner.set(address, value);
            }
        }
    }

    fn slider(&self, ui: &mut Ui, tuner: &mut Tuner, label: &Response, help: &str, number: f32) {
        let (id, param) = self.targets[0];
        let Some(scale) = param.spec().param_type.scale() else {
            return;
        };
        let mut scale = scale.for_cell(tuner.cell());
        scale.slider = self.slider.range.map_or(scale.slider, Into::into);
        let shown = DisplayScale::new(scale, tuner.metre);
        let value = shown.to_shown(number);
        let mut field = tuner.number_field(&self.label, shown.scale);
        let (slider, edited) = field.with_slider(ui, label, help, value);
        if let Some(marks) = tuner.marks
            && marks.key == param.spec().key
            && tuner.current_kind().is_some_and(|(chosen, _)| chosen == id)
        {
            marks.paint(ui, slider.rect, shown);
        }
        if let Some(edited) = edited
            && shown.to_stored(edited) != number
        {
            self.set_all(tuner, shown.to_stored(edited));
        }
    }

    /// Stands in for the slider while its kind lacks the component, or has the value switched off.
    fn switch_on_button(&self, ui: &mut Ui, tuner: &mut Tuner) {
        let param = self.targets[0].1;
        let spec = param.spec();
        if ui.button(format!("Switch on {}", name(spec))).clicked() {
            let default = (param.behaviour.default)().get(param.index);
            let default = spec.param_type.number_in(&default);
            let number = default.or(spec.param_type.scale().map(params::first_number));
            self.set_all(tuner, number.unwrap_or_default());
        }
    }

    fn set_all(&self, tuner: &mut Tuner, number: f32) {
        for &(id, param) in &self.targets {
            let param_type = param.spec().param_type;
            let Some(scale) = param_type.scale() else {
                continue;
            };
            let number = if scale.whole { number.round() } else { number };
            let old = tuner.stage.value(address(id, param));
            let old = old.unwrap_or_else(|| (param.behaviour.default)().get(param.index));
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
    let button = ui.add(Button::new(with_swatch(ui, kind, &text)));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &text));
    tuner.spawn_on_click(button, id, count);
}

/// The menu that chooses which of the current kind's sliders and spawn buttons are at the top.
pub fn menu(ui: &mut Ui, tuner: &mut Tuner, controls: &QuickControls) {
    let Some((id, kind)) = tuner.current_kind() else {
        return;
    };
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let menu = MenuButton::new("Show at the top").config(config);
    let (button, _) = menu.ui(ui, |ui| {
        let mut chosen = controls.clone();
        ui.weak(format!("Buttons that spawn {}", kind.name));
        ui.horizontal(|ui| button_checkboxes(ui, &mut chosen, id));
        ui.separator();
        ui.weak(format!("Sliders of {}", kind.name));
        ScrollArea::vertical()
            .max_height(MENU_HEIGHT)
            .show(ui, |ui| slider_checkboxes(ui, tuner, &mut chosen, id, kind));
        if chosen != *controls {
            tuner.output.quick_controls = Some(chosen);
        }
    });
    button.on_hover_text(
        "Choose which of this kind's sliders and spawn buttons stand at the top of the panel.",
    );
}

fn slider_checkboxes(
    ui: &mut Ui,
    tuner: &Tuner,
    chosen: &mut QuickControls,
    id: KindId,
    kind: &KindDef,
) {
    let mut offered = Vec::new();
    for component in kind.behaviours() {
        for (index, spec) in component.specs().into_iter().enumerate() {
            if component.applies(index) && can_slide(spec) {
                let key = spec.key.into();
                offered.push(KindValue { kind: id, key });
            }
        }
    }
    // A slider whose component has been removed can still be taken away.
    for value in chosen.sliders.iter().flat_map(|slider| &slider.sets) {
        if value.kind == id && !offered.contains(value) {
            offered.push(value.clone());
        }
    }
    for value in offered {
        let text = match tuner.registry.param(&value.key) {
            Ok(param) => name(param.spec()),
            Err(_) => value.key.replace(['.', '_'], " "),
        };
        if checkbox(ui, text, chosen.has_slider(&value), chosen.sliders.len()) {
            chosen.toggle_slider(value);
        }
    }
}

fn button_checkboxes(ui: &mut Ui, chosen: &mut QuickControls, kind: KindId) {
    let mut counts = BTreeSet::from(OFFERED_COUNTS);
    let existing = chosen.buttons.iter().filter(|button| button.kind == kind);
    counts.extend(existing.map(|button| button.count));
    for count in counts {
        let button = SpawnButton { kind, count };
        let is_on = chosen.buttons.contains(&button);
        if checkbox(ui, format!("+{count}"), is_on, chosen.buttons.len()) {
            chosen.toggle_button(button);
        }
    }
}

/// Returns whether the box was clicked. `taken` counts the sliders, or buttons, already chosen.
fn checkbox(ui: &mut Ui, text: String, mut is_on: bool, taken: usize) -> bool {
    let has_room = is_on || taken < MAX_QUICK_CONTROLS;
    ui.add_enabled(has_room, Checkbox::new(&mut is_on, text))
        .on_disabled_hover_text(format!(
            "The top has room for {MAX_QUICK_CONTROLS} of these. Untick another first."
        ))
        .clicked()
}
