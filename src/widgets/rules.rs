//! The rules, each as a row of menus.

use std::collections::BTreeSet;

use bevy::prelude::default;
use bevy_egui::egui::{Button, Ui};

use super::tuner::Tuner;
use super::{elements, params};
use crate::sim::character::Control;
use crate::sim::params::{DynParams, Value};
use crate::sim::replay::{Action, Address, Element, ElementId, ElementType, Stage};
use crate::sim::rules::{Effect, Rule};

const MENU_WIDTH: f32 = 82.0;

pub fn show(ui: &mut Ui, tuner: &mut Tuner) {
    let stage = tuner.stage;
    let mut zones: BTreeSet<&str> = stage.zones().map(|zone| zone.name()).collect();
    zones.remove("");
    let touchable: Vec<&str> = stage.kinds.names().chain(zones).collect();
    for (id, rule) in stage.rules.0.iter() {
        let id = ElementId(ElementType::Rule, *id);
        ui.push_id(id.to_string(), |ui| row(ui, tuner, id, rule, &touchable));
        if !touchable.contains(&&*rule.touches) {
            let warning = format!("Nothing is called {} now.", rule.touches);
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        elements::sliders(ui, tuner, id);
        ui.separator();
    }
    let suggested = suggest_rule(tuner, &touchable);
    let button = ui.add_enabled(suggested.is_some(), Button::new("Add a rule"));
    if let Some(rule) = suggested
        && button.clicked()
    {
        tuner.add(Element::Rule(rule));
    }
}

/// A rule about the player, and the first thing that no rule is about yet.
fn suggest_rule(tuner: &Tuner, touchable: &[&str]) -> Option<Rule> {
    let Stage { kinds, rules, .. } = tuner.stage;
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
    let kinds: Vec<&str> = tuner.stage.kinds.names().collect();
    let mut set = |key: &str, value: Value| {
        if let Some(index) = rule.index_of(key) {
            tuner.set(Address::Element(id, index), value);
        }
    };
    ui.horizontal(|ui| {
        if let Some(name) = menu(ui, "when", &rule.when, &kinds) {
            set("when", Value::Text(name.into()));
        }
        if let Some(name) = menu(ui, "touches", &rule.touches, touchable) {
            set("touches", Value::Text(name.into()));
        }
    });
    let remove = ui.horizontal(|ui| {
        if let Some(word) = menu(ui, "then", rule.then.word(), Effect::WORDS) {
            set("then", Value::Word(word));
        }
        params::remove_button(ui, &id.to_string())
    });
    if remove.inner {
        tuner.push(Action::RemoveElement(id));
    }
}

/// Returns the option that was clicked, unless it is the current one.
fn menu<'a>(ui: &mut Ui, key: &str, current: &str, options: &[&'a str]) -> Option<&'a str> {
    let label = ui.label(key);
    let size = [MENU_WIDTH, ui.spacing().interact_size.y];
    let menu = |ui: &mut Ui| params::menu(ui, &label, current, options.iter().copied());
    let clicked = ui.allocate_ui(size.into(), menu).inner;
    clicked.filter(|clicked| *clicked != current)
}
