//! The Level tab: the rules, what is picked in the arena, the goal, and the scene's size and words.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::shapes::Builder;
use super::sketch::{Level, Picked};
use super::stencil::Stencil;
use super::tool::{LEVEL_TAB, Tool};
use crate::editor::document;
use crate::editor::shell::{AddWidget, Notices, RequestExt, Slot, heading};
use crate::editor::tuning::Tuning;
use crate::scene::document::edits::{Presentation, Rebuild};
use crate::sim::params::Scale;
use crate::sim::replay::{Address, Stage};
use crate::timeline::Timeline;
use crate::widgets::hotspots::TextKind;
use crate::widgets::text::{self, TextBox};
use crate::widgets::{elements, number, params, rules};

pub fn plugin(app: &mut App) {
    let tab = Slot::Tab(LEVEL_TAB);
    app
        // What has just been picked must not be out of sight, under a long list of rules.
        .add_widget_if(tab, picked_shape, is_picked)
        .add_widget(tab, show_rules)
        .add_widget_if(tab, picked_shape, not(is_picked))
        .add_widget(tab, goal)
        .add_widget(tab, size)
        .add_widget(tab, words);
}

fn is_picked(builder: Res<Builder>) -> bool {
    builder.picked.is_some()
}

/// Readies the mouse to mark a place that wins the level.
pub fn begin_exit(world: &mut World) {
    world.insert_resource(Tool::Build);
    world.resource_mut::<Builder>().stencil = Stencil::Exit;
    world
        .resource_mut::<Notices>()
        .info("Click the place to reach.");
}

fn show_rules(InMut(ui): InMut<Ui>, builder: Res<Builder>, mut tuning: Tuning) {
    if builder.picked.is_some() {
        ui.separator();
    }
    ui.strong("Rules");
    tuning.show(|tuner| rules::show(ui, tuner));
}

fn picked_shape(
    InMut(ui): InMut<Ui>,
    mut builder: ResMut<Builder>,
    mut tool: ResMut<Tool>,
    level: Level,
    mut tuning: Tuning,
    mut commands: Commands,
) {
    heading(ui, "Shapes");
    tuning.show(|tuner| {
        let current = match builder.picked {
            Some(Picked::Element(id)) => Some(id),
            _ => None,
        };
        let chosen = elements::menu(ui, tuner, current);
        if let Some(id) = chosen {
            builder.picked = Some(Picked::Element(id));
            *tool = Tool::Build;
        }
        if let Some(id) = chosen.or(current) {
            elements::sliders(ui, tuner, id);
        }
    });
    if let Some(Picked::Label(index)) = builder.picked
        && let Some(label) = level.labels().get(index)
    {
        let (field, typed) = params::row(ui, "label", "What it says.", |ui, _| {
            text::field(ui, &label.text, "")
        });
        if std::mem::take(&mut builder.is_naming) {
            field.request_focus();
            text::select_all(ui.ctx(), field.id);
        }
        if let Some(text) = typed {
            level.edit_labels(&mut commands, |labels| labels[index].text = text);
        }
    }
    if let Some(picked) = builder.picked {
        if picked != Picked::Start && ui.button(format!("Delete {}", picked.name())).clicked() {
            picked.delete(&level, &mut commands);
            builder.picked = None;
        }
    } else if *tool == Tool::Build {
        ui.weak("Choose a shape above the arena, and draw it.");
    } else if ui.button("Draw slopes, spikes, an exit and more").clicked() {
        *tool = Tool::Build;
    }

    let has_map_letters = !level.stage.arena.shapes.unnumbered().is_empty()
        && level.timeline.document().level.report.is_none();
    if has_map_letters {
        let help = "Slopes, ladders and the like that are letters of the map become shapes that \
                    can be moved. It restarts the run.";
        let button = ui.button("Make the map's pieces editable");
        if button.on_hover_text(help).clicked() {
            document::rebuild(&mut commands, Rebuild::Unpack);
        }
    }
}

fn goal(InMut(ui): InMut<Ui>, mut tuning: Tuning) {
    tuning.show(|tuner| {
        if let Some(goal) = &tuner.stage.goal {
            heading(ui, "Goal");
            let saved = tuner.saved.goal.as_ref().unwrap_or(goal);
            if let Some((index, value)) = params::all(ui, tuner, goal, Some(saved), None) {
                tuner.set(Address::Goal(index), value);
            }
        }
    });
}

fn size(InMut(ui): InMut<Ui>, mut tuning: Tuning, mut commands: Commands) {
    heading(ui, "Scene");
    tuning.show(|tuner| {
        let arena = &tuner.stage.arena;
        let mut length = |ui: &mut Ui, name: &str, pixels: f32| {
            let scale = Scale::new("px", 1.0, 1.0).at_least(1.0);
            let current = number::with_unit(pixels.into(), "px");
            tuner.number_field(name, scale).typed(ui, &current)
        };
        let help = "Width and height, in pixels or as in \"40 tiles\". It restarts the run.";
        params::row(ui, "size", help, |ui, label| {
            // A row is filled from the right.
            for axis in [1, 0] {
                let mut size = arena.size;
                let (field, typed) = length(ui, "size", size[axis]);
                field.labelled_by(label.id);
                if let Some(side) = typed {
                    size[axis] = side;
                    document::rebuild(&mut commands, Rebuild::Size(size));
                }
            }
        });
        let help = "Your game's tile. Every length and speed changes with it, so the level plays \
                    the same. It restarts the run.";
        params::row(ui, "tile size", help, |ui, label| {
            let (field, typed) = length(ui, "tile size", arena.cell.x);
            field.labelled_by(label.id);
            if let Some(width) = typed {
                document::rebuild(&mut commands, Rebuild::TileSize(width));
                commands.request(move |world| explain_tile_size(world, width));
            }
        });
    });
}

/// The level looks just as it did, so nothing else shows that anything has happened.
fn explain_tile_size(world: &mut World, width: f32) {
    if world.resource::<Stage>().arena.cell.x == width {
        let notice =
            format!("A tile is now {width} px. Every length and speed has changed to match.");
        world.resource_mut::<Notices>().info(notice);
    }
}

fn words(InMut(ui): InMut<Ui>, timeline: Res<Timeline>, mut commands: Commands) {
    let scene = timeline.scene();
    params::row(ui, "title", "Shown in the title bar.", |ui, label| {
        let (field, typed) = text::field(ui, &scene.document.settings.title, "");
        field.labelled_by(label.id);
        if let Some(title) = typed {
            document::present(&mut commands, Presentation::Title(title.into()));
        }
    });
    let paragraph = TextBox {
        id: ui.id().with("about"),
        hint: "A sentence or two for the player",
        ..TextBox::new(ui, TextKind::Paragraph)
    };
    if let (_, Some(about)) = paragraph.show(ui, &scene.document.settings.about) {
        document::present(&mut commands, Presentation::About(about.into()));
    }
    let mut wait = scene.document.view.wait;
    let help = "Nothing moves until the player steers, so there is time to arrange things.";
    let checkbox = ui.checkbox(&mut wait, "wait for the player to start");
    if checkbox.on_hover_text(help).changed() {
        document::present(&mut commands, Presentation::Wait(wait));
    }
}
