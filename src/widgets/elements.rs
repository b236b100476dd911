//! The sliders of a scene's walls and zones, one at a time.

use bevy::prelude::Vec2;
use bevy_egui::egui::{ComboBox, ScrollArea, Ui};

use super::params;
use super::tuner::Tuner;
use crate::sim::params::{DynParams, Value};
use crate::sim::replay::{Address, Element, ElementId, ElementType};

/// A menu of every wall and zone. Returns the one that was picked, if any.
pub fn menu(ui: &mut Ui, tuner: &Tuner, chosen: Option<ElementId>) -> Option<ElementId> {
    let stage = tuner.stage;
    let ids = || stage.element_ids().filter(|id| id.0 != ElementType::Rule);
    ids().next()?;
    let describe = |id: ElementId| stage.element(id).as_ref().map(describe);
    let current = chosen.and_then(describe);
    let mut picked = None;
    ComboBox::from_id_salt("element")
        .selected_text(current.as_deref().unwrap_or("choose a wall or a zone"))
        .width(ui.available_width())
        .truncate()
        .show_ui(ui, |ui| {
            let all: Vec<ElementId> = ids().collect();
            let height = ui.spacing().interact_size.y;
            ScrollArea::vertical().show_rows(ui, height, all.len(), |ui, rows| {
                for &id in &all[rows] {
                    ui.selectable_value(&mut picked, Some(id), describe(id).unwrap_or_default());
                }
            });
        });
    picked
}

pub fn sliders(ui: &mut Ui, tuner: &mut Tuner, id: ElementId) {
    let Some(element) = tuner.stage.element(id) else {
        return;
    };
    let saved = tuner.saved.element(id).unwrap_or_else(|| element.clone());
    let edit = |ui: &mut Ui| params::all(ui, tuner, element.params(), Some(saved.params()), None);
    if let Some((index, value)) = ui.push_id(id.to_string(), edit).inner {
        if let (Element::Zone(zone), Value::Text(_)) = (&element, &value) {
            rename_in_rules(tuner, zone.name(), &value);
        }
        tuner.set(Address::Element(id, index), value);
    }
}

/// Renaming the only thing that has a name renames it in the rules too.
fn rename_in_rules(tuner: &mut Tuner, from: &str, to: &Value) {
    let stage = tuner.stage;
    let namesakes = stage.zones().filter(|zone| zone.name() == from).count();
    if namesakes != 1 || stage.kinds.id_of(from).is_some() {
        return;
    }
    for (&id, rule) in stage.rules.0.iter() {
        if &*rule.touches == from
            && let Some(index) = rule.index_of("touches")
        {
            let id = ElementId(ElementType::Rule, id);
            tuner.set(Address::Element(id, index), to.clone());
        }
    }
}

fn describe(element: &Element) -> String {
    let what = match element {
        Element::Zone(zone) if zone.name().is_empty() => "zone",
        Element::Zone(zone) => zone.name(),
        Element::Wall(wall) if wall.path.is_some() => "moving platform",
        Element::Wall(wall) if wall.one_way => "one-way ledge",
        Element::Wall(wall) if wall.is_filled() => "wall",
        _ => "line",
    };
    let outline = element.outline();
    let middle = outline.map_or(Vec2::ZERO, |outline| outline.bounds.center());
    format!("{what} at {:.0}, {:.0}", middle.x, middle.y)
}
