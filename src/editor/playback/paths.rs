//! Paints where bodies have been, will go, and would have gone before the last edit.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Stroke;

use super::previews::{MAX_SECONDS, Previews};
use crate::editor::viewport::{Bodies, Layer, WorldPainter, shows};
use crate::render::palette::{self, FAINT};
use crate::scene::document::settings::Overlay;
use crate::sim::body::Shape;
use crate::sim::tick::Clock;
use crate::timeline::Timeline;
use crate::timeline::trace::{Sample, Trace};

const TRAIL_TICKS: usize = 360;

pub fn plugin(app: &mut App) {
    let paint_trails = paint_trails.run_if(shows(Overlay::Trail));
    app.add_systems(
        EguiPrimaryContextPass,
        (
            paint_trails.in_set(Layer::UnderBodies),
            paint_previews.in_set(Layer::Paths),
        ),
    );
}

fn paint_trails(painter: WorldPainter, timeline: Res<Timeline>, bodies: Bodies) {
    for (id, trace) in &timeline.traces.of {
        let Some(body) = bodies.get(*id) else {
            continue;
        };
        for (age, sample) in trace.samples.iter().rev().take(TRAIL_TICKS).enumerate() {
            let opacity = 0.85 * (1.0 - age as f32 / TRAIL_TICKS as f32).sqrt();
            let color = palette::of(body.get()).gamma_multiply(opacity);
            let at = painter.screen(sample.position);
            painter.egui.circle_filled(at, 1.4, color);
        }
    }
}

fn paint_previews(
    painter: WorldPainter,
    previews: Res<Previews>,
    timeline: Res<Timeline>,
    clock: Res<Clock>,
    bodies: Bodies,
) {
    // A ghost is traced further than the forecast looks, and is cut off where that ends.
    let until = clock.tick + (MAX_SECONDS / clock.dt).round() as u32;
    let draw = |trace: &Trace, from: u32, stroke: Stroke, is_dashed: bool| {
        for line in trace.lines(from..=until) {
            // A map's art may be any colour, so the line gets a dark rim.
            if timeline.document().level.tiles.is_some() {
                let rim = Stroke::new(stroke.width + 2.0, palette::FLOOR);
                painter.path(line.iter().copied(), rim, is_dashed);
            }
            painter.path(line, stroke, is_dashed);
        }
    };
    for (id, past) in &timeline.traces.of {
        let Some(body) = bodies.get(*id) else {
            continue;
        };
        let shape = body.get::<Shape>().copied().unwrap_or_default();
        let to_top = shape.half_size().with_x(0.0);
        let color = palette::of(body.get());
        let forecast = previews.forecast.finished.as_ref();
        let forecast = forecast.and_then(|forecast| forecast.of.get(id));

        // The path that was really played comes before the one from just before the last edit.
        let ghosts = [&previews.played, &previews.ghost].map(|paths| {
            let ghost = paths.finished.as_ref()?.of.get(id)?;
            Some((ghost, parting_tick(ghost, past, forecast)?))
        });
        if let Some((ghost, from)) = ghosts.into_iter().flatten().next()
            && let Some(last) = ghost.at(until).or(ghost.samples.back())
        {
            let faint = Stroke::new(2.0, FAINT);
            draw(ghost, from, faint, true);
            let stroke = Stroke::new(2.0, color.gamma_multiply(0.6));
            draw(past, from, stroke, false);
            painter.label_beside(last.position + to_top, [0.0, -4.0], "before", FAINT);
            if let Some(now) = ghost.at(clock.tick) {
                painter.outline(now.position, &shape, 0.0, faint);
            }
        }
        if let Some(forecast) = forecast
            && let ahead = forecast.lines(clock.tick..).concat()
            && let Some(&end) = ahead.last()
            && ahead.iter().any(|point| point.distance(end) > 1.0)
        {
            painter.outline(end, &shape, 0.0, Stroke::new(1.5, color));
            let text = format!("in {:.1} s", (ahead.len() - 1) as f32 * clock.dt);
            painter.label_beside(end - to_top, [0.0, 4.0], text, color);
            let stroke = Stroke::new(1.5, color.gamma_multiply(0.85));
            draw(forecast, clock.tick, stroke, false);
        }
    }
}

/// The last tick at which the ghost and the body are together. A body gets no ghost from an edit
/// that does not change its path.
fn parting_tick(ghost: &Trace, past: &Trace, forecast: Option<&Trace>) -> Option<u32> {
    let differs = |old: &&Sample| match past.at(old.tick).or_else(|| forecast?.at(old.tick)) {
        Some(new) => new.position != old.position,
        None => forecast.is_none(),
    };
    Some(ghost.samples.iter().find(differs)?.tick.saturating_sub(1))
}
