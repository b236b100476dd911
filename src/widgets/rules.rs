//! The rules, each as a row of menus.

use std::collections::BTreeSet;

use bevy::prelude::default;
use bevy_egui::egui::{self, Button, Ui, WidgetInfo, WidgetType};

use super::{Tuner, elements, params};
use crate::sim::character::Control;
use crate::sim::params::{DynParams, Value};
use crate::sim::replay::{Action, Address, Element, ElementId, ElementType};
use crate::sim::rules::{Effect, Rule};

const MENU_WIDTH: f32 = 82.0;

pub fn show(ui: &mut Ui, tuner: &mut Tuner) {
    let stage = tuner.stage;
    let zones: BTreeSet<&str> = stage
        .zones()
        .map(|zone| zone.name())
        .filter(|name| !name.is_empty())
        .collect();
    let touchable: Vec<&str> = stage.kinds.names().chain(zones).collect();
    for (id, rule) in stage.rules.0.iter() {
        let id = ElementId(ElementType::Rule, *id);
        ui.push_id(id.to_string(), |ui| row(ui, tuner, id, rule, &touchable));
        if !touchable.contains(&&*rule.touches) {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("Nothing is called {} now.", rule.touches),
            );
        }
        elements::sliders(ui, tuner, id);
        ui.separator();
    }
    let first = first_guess(tuner, &touchable);
    if ui
        .add_enabled(first.is_some(), Button::new("Add a rule"))
        .clicked()
    {
        first.map(|rule| tuner.add(Element::Rule(rule)));
    }
}

/// The player, and the first thing that no rule is about yet.
fn first_guess(tuner: &Tuner, touchable: &[&str]) -> Option<Rule> {
    let (kinds, rules) = (&tuner.stage.kinds, &tuner.stage.rules);
    let player = kinds
        .iter()
        .find(|(_, kind)| kind.get::<Control>().is_some());
    let when = player.or(tuner.current_kind())?.1.name.clone();
    let touches = touchable
        .iter()
        .find(|name| **name != &*when && rules.effect_of(name).is_none())
        .or(touchable.last())?;
    let then = if kinds.id_of(touches).is_some() {
        Effect::Collect
    } else {
        Effect::Respawn
    };
    Some(Rule {
        when,
        touches: (*touches).into(),
        then,
        ..default()
    })
}

fn row(ui: &mut Ui, tuner: &mut Tuner, id: ElementId, rule: &Rule, touchable: &[&str]) {
    let (kinds, mut edits) = (tuner.stage.kinds.names().collect::<Vec<_>>(), Vec::new());
    ui.horizontal(|ui| {
        edits.extend(
            menu(ui, rule, "when", &rule.when, &kinds)
                .map(|(index, name)| (index, Value::Text(name.into()))),
        );
        edits.extend(
            menu(ui, rule, "touches", &rule.touches, touchable)
                .map(|(index, name)| (index, Value::Text(name.into()))),
        );
    });
    ui.horizontal(|ui| {
        edits.extend(
            menu(ui, rule, "then", rule.then.word(), Effect::WORDS)
                .map(|(index, word)| (index, Value::Word(word))),
        );
        let remove = ui.add(Button::new(egui::RichText::new("remove").small().weak()).frame(false));
        remove
            .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("remove {id}")));
        tuner
            .output
            .actions
            .extend(remove.clicked().then_some(Action::RemoveElement(id)));
    });
    for (index, value) in edits {
        tuner.set(Address::Element(id, index), value);
    }
}

/// Returns the place of the parameter `key`, and the option that was clicked.
fn menu<'a>(
    ui: &mut Ui,
    rule: &Rule,
    key: &str,
    current: &str,
    options: &[&'a str],
) -> Option<(usize, &'a str)> {
    let (label, height) = (ui.label(key), ui.spacing().interact_size.y);
    let chosen = ui
        .allocate_ui([MENU_WIDTH, height].into(), |ui| {
            params::menu(ui, &label, current, options.iter().copied())
        })
        .inner;
    rule.index_of(key)
        .zip(chosen.filter(|chosen| *chosen != current))
}
