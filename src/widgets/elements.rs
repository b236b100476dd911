//! The sliders of a scene's walls and zones, one at a time.

use bevy::prelude::Vec2;
use bevy_egui::egui::{ComboBox, ScrollArea, Ui};

use super::params;
use super::tuner::Tuner;
use crate::sim::params::{DynParams, Value};
use crate::sim::replay::{Address, Element, ElementId, ElementType, Stage};
use crate::sim::terrain::{Wall, Zone};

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
        if let Value::Text(_) = value {
            rename_in_rules(tuner, &element, &value);
        }
        tuner.set(Address::Element(id, index), value);
    }
}

/// Renaming the only thing that has a name renames it in the rules too.
fn rename_in_rules(tuner: &mut Tuner, renamed: &Element, to: &Value) {
    let stage = tuner.stage;
    let (key, from, namesakes) = match renamed {
        Element::Zone(Zone { name, .. }) => {
            let zones = stage.zones().filter(|zone| zone.name == *name).count();
            (
                "touches",
                name,
                zones + stage.kinds.id_of(name).iter().count(),
            )
        }
        Element::Wall(Wall { name, .. }) => (
            "wall",
            name,
            wall_names(stage).filter(|own| *own == &**name).count(),
        ),
        Element::Rule(_) => return,
    };
    for (&id, rule) in stage.rules.0.iter().filter(|_| namesakes == 1) {
        if let Some(index) = rule.index_of(key)
            && rule.get(index) == Value::Text(from.clone())
        {
            let id = ElementId(ElementType::Rule, id);
            tuner.set(Address::Element(id, index), to.clone());
        }
    }
}

/// The name of each wall that has one, whether or not it has been opened.
pub fn wall_names(stage: &Stage) -> impl Iterator<Item = &str> {
    let walls = stage.arena.shapes.walls().values();
    let names = walls.filter_map(|shape| Some(shape.as_wall()?.name()));
    names.filter(|name| !name.is_empty())
}

fn describe(element: &Element) -> String {
    let what = match element {
        Element::Zone(zone) if zone.name().is_empty() => "zone",
        Element::Zone(zone) => zone.name(),
        Element::Wall(wall) if !wall.name().is_empty() => wall.name(),
        Element::Wall(wall) if wall.travel.is_moving() => "moving platform",
        Element::Wall(wall) if wall.one_way => "one-way ledge",
        Element::Wall(wall) if wall.is_filled() => "wall",
        _ => "line",
    };
    let outline = element.outline();
    let middle = outline.map_or(Vec2::ZERO, |outline| outline.bounds.center());
    format!("{what} at {:.0}, {:.0}", middle.x, middle.y)
}
