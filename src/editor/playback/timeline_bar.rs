//! The bar that shows the run and its edits, and that is dragged to rewind.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Rangef, Sense, Stroke, Ui};

use super::clock::Playback;
use super::seeking;
use crate::editor::shell::RequestExt;
use crate::editor::viewport::player_ids;
use crate::render::palette::{self, FAINT};
use crate::sim::replay::{Action, ActionLog, Stage};
use crate::timeline::Timeline;

pub fn show(ui: &mut Ui, world: &World, commands: &mut Commands) {
    let size = egui::vec2(ui.available_width().max(40.0), 32.0);
    let (area, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let timeline = world.resource::<Timeline>();
    let now = timeline.now(world);
    let end = timeline.end().max(now);
    let tick_rate = timeline.setup().tick_rate;
    // The bar starts ten seconds long, so that the first moments are not stretched across it.
    let length = (end as f32).max(10.0 * tick_rate);
    let track = Rangef::new(area.left() + 10.0, area.right() - 10.0);
    let x_of = |tick: u32| egui::lerp(track, (tick as f32 / length).min(1.0));
    let y = area.bottom() - 10.0;

    let painter = ui.painter();
    let fill_to = |x, color| painter.hline(track.min..=x, y, Stroke::new(6.0, color));
    fill_to(track.max, palette::SURROUND);
    fill_to(x_of(end), palette::WALL);
    fill_to(x_of(now), ui.visuals().selection.bg_fill);

    let mut last_x = f32::MIN;
    let mut hovered = None;
    for (stamp, action) in world.resource::<ActionLog>().iter() {
        let x = x_of(stamp.tick);
        let is_spawn = matches!(**action, Action::Spawn(_));
        let has_room = x - last_x >= 2.0 || stamp.tick == 0 && !is_spawn;
        if stamp.tick > end || matches!(**action, Action::Input(_)) || !has_room {
            continue;
        }
        last_x = x;
        if is_spawn {
            painter.circle_filled(egui::pos2(x, y), 3.5, palette::GREEN);
        } else {
            painter.vline(x, y - 6.0..=y + 6.0, Stroke::new(2.0, palette::ORANGE));
        }
        if response
            .hover_pos()
            .is_some_and(|at| (at.x - x).abs() < 4.0)
        {
            hovered.get_or_insert((stamp.tick, action));
        }
    }
    if let Some(recorded_end) = timeline.recorded_end(world) {
        // A flag marks where the recording ends.
        let top = egui::pos2(x_of(recorded_end), y - 12.0);
        painter.vline(top.x, top.y..=y + 8.0, Stroke::new(1.5, palette::INK));
        let flag = vec![top, top + egui::vec2(9.0, 3.5), top + egui::vec2(0.0, 7.0)];
        painter.add(egui::Shape::convex_polygon(
            flag,
            palette::INK,
            Stroke::NONE,
        ));
    }
    let rim = Stroke::new(1.5, palette::PANEL);
    painter.circle(egui::pos2(x_of(now), y), 6.5, palette::INK, rim);

    let write = |x: f32, anchor: Align2, text: &str| {
        let font = FontId::proportional(11.5);
        painter.text(egui::pos2(x, area.top()), anchor, text, font, FAINT)
    };
    let time = format!("{:.2} s, tick {now}", now as f32 / tick_rate);
    let time = write(track.min, Align2::LEFT_TOP, &time);
    let hint = hint(world, now, end);
    if track.max - time.right() > 5.5 * hint.len() as f32 {
        write(track.max, Align2::RIGHT_TOP, hint);
    }

    if let Some(pointer) = response.interact_pointer_pos() {
        let tick = (egui::remap_clamp(pointer.x, track, 0.0..=length).round() as u32).min(end);
        if tick != now || !world.resource::<Playback>().paused {
            commands.request(move |world| seeking::seek(world, tick));
        }
    } else if let Some((tick, action)) = hovered {
        let description = action.describe(&world.resource::<Stage>().kinds);
        response.on_hover_text_at_pointer(format!("tick {tick}: {description}"));
    }
}

fn hint(world: &World, now: u32, end: u32) -> &'static str {
    if world.resource::<Timeline>().is_catching_up() {
        "catching up..."
    } else if now < end && player_ids(world).is_empty() {
        "the past: retune, or play on"
    } else if now < end {
        "the past: retune, play on, or steer to take over"
    } else if now == 0 && world.resource::<Timeline>().document().lesson.is_none() {
        "the start: drag bodies to arrange them"
    } else if world.resource::<Playback>().resumes_on_steering {
        "steer to play on, or drag to rewind"
    } else {
        "drag to rewind"
    }
}
