//! The middle of the window: the arena, and the strip of tools and key hints above it.

use std::cell::RefCell;

use bevy::prelude::EntityRef;
use bevy_egui::egui::{Align, Button, Label, Layout, RichText, Sense, Ui};

use super::tools::{self, Tool};
use super::{UiFrame, build, hud, share};
use crate::editor::view;
use crate::editor::view::painter::WorldPainter;
use crate::editor::{bindings, input};
use crate::render::palette;
use crate::scene::settings::Overlay;
use crate::sim::body::ControlKey::{
    self, Back, Forward, Jump, Left, Right, StrafeLeft, StrafeRight,
};
use crate::sim::character::{Control, Dash, Scheme};
use crate::sim::terrain::Zone;

pub fn toolbar(ui: &mut Ui, frame: &mut UiFrame) {
    ui.horizontal(|ui| {
        let (arrow, help) = if frame.ui.hides_side {
            ("▸", "Show the panel")
        } else {
            ("◂", "Hide the panel, for a larger arena")
        };
        frame.ui.hides_side ^= ui.button(arrow).on_hover_text(help).clicked();
        for (tool, name) in [
            (Tool::Select, "Select"),
            (Tool::Place, "Place"),
            (Tool::Walls, "Walls"),
            (Tool::Build, "Build"),
        ] {
            if ui
                .selectable_label(frame.ui.tools.tool == tool, name)
                .on_hover_text(tool.hint())
                .clicked()
            {
                frame.choose_tool(tool);
            }
        }
        let is_on = frame.viewer.shows(Overlay::Reach);
        let help = "Let wanderlab play the level, and show where the player can get to";
        if ui.available_width() > 150.0
            && ui
                .add(Button::new("Reach").selected(is_on))
                .on_hover_text(help)
                .clicked()
        {
            frame.viewer.set_overlay(Overlay::Reach, !is_on);
        }
        if !frame.viewer.camera.fits
            && ui
                .button("Fit")
                .on_hover_text("Show the whole arena. F")
                .clicked()
        {
            (frame.viewer.camera.fits, frame.viewer.view.follow) = (true, false);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .button("Share")
                .on_hover_text("Copy a link to this scene, or save it with its maps and art")
                .clicked()
            {
                share::begin(frame);
            }
            if ui.available_width() < 80.0 || frame.editor.is_touched {
                return;
            }
            frame.ui.help.is_open ^= ui.button("F1 keys").clicked();
            // The other tools need the room for their own hints.
            if frame.ui.tools.tool == Tool::Select {
                show_key_hints(ui, frame);
            }
            let hint = if frame.ui.tools.tool == Tool::Build {
                frame.ui.build.stencil.hint()
            } else {
                frame.ui.tools.tool.hint()
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(hint).weak()).truncate())
            });
        });
    });
    if frame.ui.tools.tool == Tool::Build {
        ui.horizontal_wrapped(|ui| build::toolbar(ui, &mut frame.ui.build));
    }
}

/// As many as fit, from right to left.
pub fn show_key_hints(ui: &mut Ui, frame: &UiFrame) {
    for (keys, job) in key_hints(frame).into_iter().rev() {
        if ui.available_width() > 110.0 {
            ui.label(job);
            ui.label(RichText::new(keys).strong().color(palette::YELLOW));
            ui.add_space(4.0);
        }
    }
}

/// The keys that do something for the first player, and for a second one.
fn key_hints(frame: &UiFrame) -> Vec<(String, &'static str)> {
    let body = view::players(frame.world)
        .first()
        .map(|(_, player)| frame.world.entity(*player));
    let groups: &[(&[ControlKey], &str)] = match body
        .and_then(|body| body.get::<Control>())
        .map(|control| control.scheme)
    {
        Some(Scheme::Tank) => &[
            (&[Forward, Back], "move"),
            (&[Left, Right], "turn"),
            (&[StrafeLeft, StrafeRight], "strafe"),
        ],
        Some(Scheme::Thrust) => &[(&[Forward, Back], "thrust"), (&[Left, Right], "turn")],
        Some(Scheme::EightWay) => &[(&[Forward, Left, Back, Right], "move")],
        Some(Scheme::Platformer) if frame.tuner.stage.zones().any(Zone::is_ladder) => &[
            (&[Forward, Back], "climb"),
            (&[Left, Right], "run"),
            (&[Jump], "jump"),
        ],
        Some(Scheme::Platformer) => &[(&[Left, Right], "run"), (&[Jump], "jump")],
        None => &[],
    };
    let dash: Option<(&[ControlKey], &str)> = body
        .filter(EntityRef::contains::<Dash>)
        .map(|_| (&[ControlKey::Dash][..], "dash"));
    let caps = |controls: &[ControlKey], slot: usize| {
        let keys = controls
            .iter()
            .filter_map(|control| frame.bindings.keys(*control).nth(slot));
        keys.map(bindings::cap).collect::<Vec<_>>().join(" ")
    };
    let second = input::has_second_player(frame.world)
        .then(|| (caps(&[Forward, Left, Back, Right], 1), "player 2"));
    let first = groups
        .iter()
        .copied()
        .chain(dash)
        .map(|(controls, job)| (caps(controls, 0), job));
    first
        .chain(second)
        .chain([("P".to_owned(), "pause")])
        .collect()
}

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    let area = ui.available_rect_before_wrap();
    // As a widget, the arena never gets a drag that began on a slider.
    let response = ui.allocate_rect(area, Sense::click_and_drag());
    let (world, arena) = (frame.world, &frame.tuner.stage.arena);
    let focus = frame
        .viewer
        .view
        .follow
        .then(|| frame.viewer.focus(world))
        .flatten();
    frame
        .viewer
        .camera
        .frame(area, arena, focus, ui.pixels_per_point());

    tools::handle(ui, &response, frame);
    let painter = WorldPainter {
        egui: &ui.painter_at(area),
        viewer: frame.viewer,
        arena,
        plates: &RefCell::default(),
    };
    view::paint(&painter, world);
    if frame.ui.tools.tool == Tool::Build {
        build::paint(&painter, frame);
    }
    frame.ui.tools.paint(&painter, world, frame.editor.pointer);
    hud::show(ui.ctx(), area, frame);
}
