//! What an unfolded row of the legend offers: a hit box, a way to move, and its single tiles.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{Popup, RichText, Ui, WidgetInfo, WidgetType};

use super::highlight::{Pointed, Subject};
use super::thumbnails::Thumbnails;
use crate::editor::document;
use crate::editor::shell::RequestExt;
use crate::editor::viewport::Viewer;
use crate::import::game::SurveyRow;
use crate::import::roles::legend::{BORDERS, USUAL_SPEED};
use crate::import::roles::{LegendEntry, Meaning, Role};
use crate::scene::document::Document;
use crate::scene::document::edits::Rebuild;
use crate::scene::document::settings::Overlay;
use crate::sim::params::Scale;
use crate::widgets::{Tuner, number, params};

const MOST_TILES: usize = 400;
const LENGTH: Scale = Scale::new("px", 0.0, 1.0).signed();
/// Each with its corners, as shares of the whole from the bottom left.
const HIT_BOXES: [(&str, [f32; 4]); 4] = [
    ("the lower half", [0.0, 0.0, 1.0, 0.5]),
    ("the lowest quarter", [0.0, 0.0, 1.0, 0.25]),
    ("the upper half", [0.0, 0.5, 1.0, 1.0]),
    ("the middle", [0.25, 0.25, 0.75, 0.75]),
];
const WHOLE: &str = "as the map has it";
const WAYS: [(&str, Vec2); 2] = [("sideways", Vec2::X), ("up and down", Vec2::Y)];

/// The roles that a name can be given.
pub fn role_menu(ui: &mut Ui, commands: &mut Commands, name: &str, current: &str) {
    for (role, word) in Role::ALL {
        if ui.selectable_label(word == current, word).clicked() {
            document::rebuild(commands, Rebuild::Role(name.into(), role));
            if word != current && role.meaning().has_shape() {
                show_collision(commands);
            }
        }
    }
}

/// The map may have no picture there, and then only an outline shows a change.
fn show_collision(commands: &mut Commands) {
    commands.request(|world| {
        world
            .resource_mut::<Viewer>()
            .set_overlay(Overlay::Collision, true)
    });
}

pub fn show_entry(
    ui: &mut Ui,
    tuner: &mut Tuner,
    commands: &mut Commands,
    row: &SurveyRow,
    document: &Document,
) {
    let feature = &row.feature;
    if BORDERS.contains(&&*feature.name) {
        return;
    }
    let stated = document
        .map_options()
        .legend
        .of_name(&feature.name)
        .cloned();
    let old = stated
        .filter(|_| feature.is_from_legend)
        .unwrap_or(feature.meaning.clone().into());
    let mut entry = old.clone();
    let cell = document.level.arena.cell;
    if entry.meaning.has_shape() {
        hit_box(ui, tuner, &mut entry, row.size * cell);
    }
    if entry.meaning.has_shape() || matches!(entry.meaning, Meaning::Spawn(_)) {
        way(ui, tuner, &mut entry, cell.x);
    }
    if entry != old {
        if entry.hit_box != old.hit_box {
            show_collision(commands);
        }
        document::rebuild(
            commands,
            Rebuild::Entry(feature.name.as_str().into(), entry),
        );
    }
}

/// A row of boxes to type numbers in. They cannot be dragged, since each change restarts the run.
fn numbers<const N: usize>(
    ui: &mut Ui,
    tuner: &mut Tuner,
    name: &str,
    help: &str,
    scale: Scale,
    mut values: [f32; N],
) -> [f32; N] {
    params::row(ui, name, help, |ui, label| {
        // A row is filled from the right.
        for value in values.iter_mut().rev() {
            let current = number::with_unit((*value).into(), scale.unit);
            let (field, typed) = tuner.number_field(name, scale).typed(ui, &current);
            field.labelled_by(label.id);
            *value = typed.unwrap_or(*value);
        }
    });
    values
}

fn hit_box(ui: &mut Ui, tuner: &mut Tuner, entry: &mut LegendEntry, size: Vec2) {
    let area = |[x0, y0, x1, y1]: [f32; 4]| {
        Rect::from_corners(Vec2::new(x0, y0) * size, Vec2::new(x1, y1) * size)
    };
    let preset = HIT_BOXES
        .iter()
        .find(|(_, shares)| Some(area(*shares)) == entry.hit_box);
    let otherwise = if entry.hit_box.is_some() {
        "as typed"
    } else {
        WHOLE
    };
    let options = [WHOLE].into_iter().chain(HIT_BOXES.map(|(name, _)| name));
    let chosen = params::row(ui, "hit box", "The part of it that counts.", |ui, label| {
        params::menu(
            ui,
            label,
            preset.map_or(otherwise, |(name, _)| name),
            options,
        )
    });
    if let Some(chosen) = chosen {
        entry.hit_box = HIT_BOXES
            .iter()
            .find(|(name, _)| *name == chosen)
            .map(|(_, shares)| area(*shares));
    } else if let Some(Rect { min, max }) = entry.hit_box {
        let [x0, x1] = numbers(
            ui,
            tuner,
            "across",
            "From its left side.",
            LENGTH,
            [min.x, max.x],
        );
        let [y0, y1] = numbers(ui, tuner, "up", "From its bottom.", LENGTH, [min.y, max.y]);
        entry.hit_box = Some(Rect::new(x0, y0, x1, y1))
            .filter(|area| !area.is_empty())
            .or(entry.hit_box);
    }
}

fn way(ui: &mut Ui, tuner: &mut Tuner, entry: &mut LegendEntry, cell: f32) {
    let reach = entry.path.as_ref().and_then(|path| path.last().copied());
    let along = WAYS
        .iter()
        .find(|(_, way)| reach.is_some_and(|reach| reach.perp_dot(*way) == 0.0));
    let otherwise = if reach.is_some() { "as typed" } else { WHOLE };
    let options = [WHOLE].into_iter().chain(WAYS.map(|(name, _)| name));
    let chosen = params::row(
        ui,
        "moves",
        "Where it goes, unless the map gives it a path.",
        |ui, label| {
            params::menu(
                ui,
                label,
                along.map_or(otherwise, |(name, _)| name),
                options,
            )
        },
    );
    let path_to = |reach: Vec2| Arc::from([Vec2::ZERO, reach]);
    if let Some(chosen) = chosen {
        entry.path = WAYS
            .iter()
            .find(|(name, _)| *name == chosen)
            .map(|(_, way)| path_to(*way * 3.0 * cell));
        return;
    }
    if let Some(reach) = reach {
        let typed = numbers(
            ui,
            tuner,
            "as far as",
            "To the right, and up.",
            LENGTH,
            reach.to_array(),
        );
        if typed != reach.to_array() {
            entry.path = Some(path_to(typed.into()));
        }
    }
    if reach.is_some() && entry.meaning.has_shape() {
        let speed = entry.speed.unwrap_or(USUAL_SPEED * cell);
        let [typed] = numbers(
            ui,
            tuner,
            "speed",
            "Along its way.",
            Scale::new("px/s", 0.0, 1.0),
            [speed],
        );
        entry.speed = (typed != speed).then_some(typed).or(entry.speed);
    }
}

/// Many games go by a tile's number, and not by its layer.
pub fn show_tiles(
    ui: &mut Ui,
    commands: &mut Commands,
    row: &SurveyRow,
    thumbnails: &mut Thumbnails,
    pointed: &mut Pointed,
) {
    if row.tiles.len() < 2 {
        return;
    }
    ui.label(
        RichText::new("Click a tile to give it a meaning of its own.")
            .small()
            .weak(),
    );
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [2.0, 2.0].into();
        for (id, (tile, count)) in row.tiles.iter().take(MOST_TILES) {
            let picture = thumbnails.show(ui, Some(tile), None);
            picture.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, id));
            if picture.hovered() {
                pointed.0 = Some(Subject::Tile(id.clone()));
            }
            Popup::menu(&picture).show(|ui| role_menu(ui, commands, &id.to_string(), ""));
            picture.on_hover_text(format!("{id}, used {count} times"));
        }
    });
}
