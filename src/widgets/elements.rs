//! The sliders of a scene's walls and zones, one at a time.

use bevy_egui::egui::{ComboBox, ScrollArea, Ui};

use super::{Tuner, params};
use crate::sim::params::{DynParams, Value};
use crate::sim::replay::{Address, Element, ElementId, ElementType};

/// A menu of them all. Returns the one that was picked, if any.
pub fn menu(ui: &mut Ui, tuner: &Tuner, chosen: Option<ElementId>) -> Option<ElementId> {
    let stage = tuner.stage;
    let ids = || stage.element_ids().filter(|id| id.0 != ElementType::Rule);
    ids().next()?;
    let describe = |id: ElementId| stage.element(id).map(|element| describe(id, &element));
    let current = chosen
        .and_then(describe)
        .unwrap_or("choose a wall or a zone".to_owned());
    let mut picked = None;
    ComboBox::from_id_salt("element")
        .selected_text(current)
        .width(ui.available_width())
        .truncate()
        .show_ui(ui, |ui| {
            let all: Vec<ElementId> = ids().collect();
            ScrollArea::vertical().show_rows(
                ui,
                ui.spacing().interact_size.y,
                all.len(),
                |ui, rows| {
                    for &id in &all[rows] {
                        ui.selectable_value(
                            &mut picked,
                            Some(id),
                            describe(id).unwrap_or_default(),
                        );
                    }
                },
            );
        });
    picked
}

pub fn sliders(ui: &mut Ui, tuner: &mut Tuner, id: ElementId) {
    let Some(element) = tuner.stage.element(id) else {
        return;
    };
    let opening = tuner.saved.element(id).unwrap_or_else(|| element.clone());
    let edit = |ui: &mut Ui| params::all(ui, tuner, element.params(), Some(opening.params()), None);
    if let Some((index, value)) = ui.push_id(id.to_string(), edit).inner {
        if let (Element::Zone(zone), Value::Text(_)) = (&element, &value) {
            rename_in_rules(tuner, zone.name(), &value);
        }
        tuner.set(Address::Element(id, index), value);
    }
}

/// The rules go with the last zone of a name.
fn rename_in_rules(tuner: &mut Tuner, from: &str, to: &Value) {
    let stage = tuner.stage;
    let is_last = stage.zones().filter(|zone| zone.name() == from).count() == 1
        && stage.kinds.id_of(from).is_none();
    for (id, rule) in stage
        .rules
        .0
        .iter()
        .filter(|(_, rule)| is_last && &*rule.touches == from)
    {
        if let Some(index) = rule.index_of("touches") {
            tuner.set(
                Address::Element(ElementId(ElementType::Rule, *id), index),
                to.clone(),
            );
        }
    }
}

fn describe(id: ElementId, element: &Element) -> String {
    let what = match element {
        Element::Zone(zone) => zone.name(),
        Element::Wall(wall) if wall.path.is_some() => "moving platform",
        Element::Wall(wall) if wall.is_filled() => "polygon",
        _ => "line",
    };
    let middle = element
        .outline()
        .map(|outline| outline.bounds.center())
        .unwrap_or_default();
    format!("{id}: {what} at {:.0}, {:.0}", middle.x, middle.y)
}
