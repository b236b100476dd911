//! The bottom bar: playback, the timeline, undo, and how the machine is doing.

use bevy_egui::egui::{
    self, Align, Align2, Button, ComboBox, FontId, Layout, Rangef, RichText, Sense, Stroke, Ui,
};

use super::UiFrame;
use crate::editor::command::EditorCommand;
use crate::editor::timings::Timings;
use crate::editor::view;
use crate::render::palette;
use crate::sim::body;
use crate::sim::replay::{Action, ActionLog};
use crate::timeline::restart::Restart;

const SPEEDS: [f32; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub fn show(ui: &mut Ui, frame: &mut UiFrame) {
    let has_two_rows = ui.available_width() < 640.0;
    if has_two_rows {
        ui.horizontal_wrapped(|ui| buttons(ui, frame));
    }
    ui.horizontal(|ui| {
        ui.set_height(32.0);
        if !has_two_rows {
            buttons(ui, frame);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() > 600.0 {
                let timings = frame.world.resource::<Timings>();
                // A stopped window draws only when something changes, so it has no rate.
                let rate = if frame.playback.is_stopped() { "-".to_owned() } else { format!("{:.0}", 1.0 / timings.frame.max(1e-4)) };
                let figures = format!("bodies {:<4} tick {:.2} ms  fps {rate:<3}", body::count(frame.world), timings.tick * 1e3);
                ui.label(RichText::new(figures).monospace().size(11.0).weak()).on_hover_text("Bodies, the time that a tick takes, and frames a second.");
                ui.separator();
            }
            ui.checkbox(&mut frame.editor.from_start, "edit from start")
                .on_hover_text("A slider changes its value for the whole run, as if it had always been so. Otherwise it acts from this tick on.");
            timeline(ui, frame);
        });
    });
}

fn buttons(ui: &mut Ui, frame: &mut UiFrame) {
    let button = |ui: &mut Ui, text: &str, help: &str| {
        ui.add(Button::new(text).min_size([28.0, 22.0].into()))
            .on_hover_text(help)
            .clicked()
    };
    if button(
        ui,
        "Restart",
        "Start again with the tuning and the layout as they are now. R",
    ) {
        frame.send(EditorCommand::Restart(Restart::default()));
    }
    if button(ui, "◂", "One tick back. Comma") {
        frame.send(EditorCommand::Step(-1));
    }
    let is_stopped = frame.playback.is_stopped();
    let pause = Button::new(if is_stopped { "▶ Play" } else { "‖ Pause" }).selected(is_stopped);
    if ui
        .add(pause.min_size([68.0, 22.0].into()))
        .on_hover_text("P")
        .clicked()
    {
        frame.playback.toggle();
    }
    if button(ui, "▸", "One tick on. Full stop") {
        frame.send(EditorCommand::Step(1));
    }
    ComboBox::from_id_salt("speed")
        .selected_text(format!("{}×", frame.playback.speed))
        .width(56.0)
        .show_ui(ui, |ui| {
            SPEEDS.into_iter().for_each(|speed| {
                _ = ui.selectable_value(&mut frame.playback.speed, speed, format!("{speed}×"))
            });
        });
    for ((text, command), label) in [("Undo", EditorCommand::Undo), ("Redo", EditorCommand::Redo)]
        .into_iter()
        .zip(frame.timeline.undo_labels())
    {
        let button = ui.add_enabled(
            label.is_some(),
            Button::new(text).min_size([28.0, 22.0].into()),
        );
        if button
            .on_hover_text(format!("{text}: {}", label.unwrap_or_default()))
            .clicked()
        {
            frame.send(command);
        }
    }
}

fn timeline(ui: &mut Ui, frame: &mut UiFrame) {
    let (area, response) = ui.allocate_exact_size(
        egui::vec2(ui.available_width().max(40.0), 32.0),
        Sense::click_and_drag(),
    );
    let (now, rate) = (
        frame.timeline.now(frame.world),
        frame.timeline.setup().tick_rate,
    );
    let end = frame.timeline.end().max(now);
    // The bar starts ten seconds long, so that the first moments are not stretched across it.
    let (length, track) = (
        (end as f32).max(10.0 * rate),
        Rangef::new(area.left() + 10.0, area.right() - 10.0),
    );
    let (x, y) = (
        |tick: u32| egui::lerp(track, (tick as f32 / length).min(1.0)),
        area.bottom() - 10.0,
    );

    let painter = ui.painter();
    painter.hline(track, y, Stroke::new(6.0, palette::SURROUND));
    painter.hline(track.min..=x(end), y, Stroke::new(6.0, palette::WALL));
    painter.hline(
        track.min..=x(now),
        y,
        Stroke::new(6.0, ui.visuals().selection.bg_fill),
    );
    let (mut last_x, mut hovered) = (f32::MIN, None);
    let marked = frame
        .world
        .resource::<ActionLog>()
        .iter()
        .filter(|(stamp, action)| stamp.tick <= end && !matches!(***action, Action::Input(_)));
    for (stamp, action) in marked {
        let at = egui::pos2(x(stamp.tick), y);
        if at.x - last_x >= 2.0 || stamp.tick == 0 && !matches!(**action, Action::Spawn(_)) {
            last_x = at.x;
            match **action {
                Action::Spawn(_) => _ = painter.circle_filled(at, 3.5, palette::GREEN),
                _ => _ = painter.vline(at.x, y - 6.0..=y + 6.0, Stroke::new(2.0, palette::ORANGE)),
            }
            hovered = hovered.or(response
                .hover_pos()
                .filter(|pointer| (pointer.x - at.x).abs() < 4.0)
                .map(|_| (stamp.tick, action)));
        }
    }
    painter.circle(
        egui::pos2(x(now), y),
        6.5,
        palette::INK,
        Stroke::new(1.5, palette::PANEL),
    );

    let state = match (frame.timeline.is_catching_up(), now < end) {
        (true, _) => "catching up...",
        (false, true) if view::players(frame.world).is_empty() => "the past: retune, or play on",
        (false, true) => "the past: retune, play on, or steer to take over",
        (false, false) if now > 0 && frame.playback.resumes_on_steering => {
            "steer to play on, or drag to rewind"
        }
        (false, false) if now == 0 => "what you arrange now is the scene",
        (false, false) => "drag to rewind",
    };
    let text = |at: f32, anchor: Align2, text: String| {
        painter.text(
            egui::pos2(at, area.top()),
            anchor,
            text,
            FontId::proportional(11.5),
            palette::FAINT,
        )
    };
    let clock = text(
        track.min,
        Align2::LEFT_TOP,
        format!("{:.2} s, tick {now}", now as f32 / rate),
    );
    if track.max - clock.right() > 5.5 * state.len() as f32 {
        text(track.max, Align2::RIGHT_TOP, state.to_owned());
    }

    if let Some(pointer) = response.interact_pointer_pos() {
        let tick = (egui::remap_clamp(pointer.x, track, 0.0..=length).round() as u32).min(end);
        if tick != now || !frame.playback.paused {
            frame.send(EditorCommand::Seek(tick));
        }
    } else if let Some((tick, action)) = hovered {
        response.on_hover_text_at_pointer(format!(
            "tick {tick}: {}",
            action.describe(&frame.tuner.stage.kinds)
        ));
    }
}
