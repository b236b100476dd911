//! Where bodies have been, will go, and would have gone before the last edit.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, Stroke};

use super::painter::WorldPainter;
use crate::render::palette;
use crate::render::palette::FAINT;
use crate::scene::settings::Overlay;
use crate::sim::body::{self, Shape};
use crate::sim::tick::Clock;
use crate::timeline::Timeline;
use crate::timeline::trace::{Trace, Traces};

/// Ticks of a trail that are drawn.
const TRAIL: usize = 360;

#[derive(Resource, Default)]
pub struct Paths {
    pub forecast: Option<Traces>,
    pub ghost: Option<Traces>,
}

/// The paths of the pinned tunings, which stay as they were.
#[derive(Resource, Default)]
pub struct PinnedPaths(pub Vec<PinnedPath>);

pub struct PinnedPath {
    pub name: String,
    /// Its place among the colours.
    pub color: usize,
    pub traces: Option<Traces>,
}

impl PinnedPath {
    pub fn color(&self) -> Color32 {
        [
            palette::PINK,
            palette::BLUE,
            palette::GREEN,
            palette::ORANGE,
        ][self.color % 4]
    }
}

pub fn paint_pinned(painter: &WorldPainter, world: &World) {
    for path in &world.resource::<PinnedPaths>().0 {
        for (id, trace) in path.traces.iter().flat_map(|traces| &traces.of) {
            let stroke = Stroke::new(1.5, path.color());
            trace
                .lines(0)
                .into_iter()
                .for_each(|line| painter.path(line.into_iter(), stroke, true));
            let shape = body::find(world, *id)
                .and_then(|body| world.get::<Shape>(body))
                .copied()
                .unwrap_or_default();
            if let Some(now) = trace.at(world.resource::<Clock>().tick) {
                painter.outline(now.position, &shape, 0.0, stroke);
            }
            // Paths part in the air, so the name goes on the highest point that is in view.
            let in_view = trace
                .samples
                .iter()
                .map(|sample| sample.position)
                .filter(|at| painter.viewer.camera.visible().contains(*at));
            if let Some(top) = in_view.max_by(|a, b| a.y.total_cmp(&b.y)) {
                label_above(painter, top, &shape, &path.name, path.color());
            }
        }
    }
}

pub fn paint_trails(painter: &WorldPainter, world: &World) {
    if !painter.viewer.shows(Overlay::Trail) {
        return;
    }
    for (id, trace) in &world.resource::<Timeline>().traces.of {
        let Some(color) = body::find(world, *id).map(|body| palette::of(world.get(body))) else {
            continue;
        };
        for (age, sample) in trace.samples.iter().rev().take(TRAIL).enumerate() {
            let fading = color.gamma_multiply(0.85 * (1.0 - age as f32 / TRAIL as f32).sqrt());
            painter
                .egui
                .circle_filled(painter.screen(sample.position), 1.4, fading);
        }
    }
}

/// The ghost and the forecast.
pub fn paint_previews(painter: &WorldPainter, world: &World) {
    let (paths, clock) = (world.resource::<Paths>(), world.resource::<Clock>());
    let is_on_art = world.resource::<Timeline>().template().tiles.is_some();
    let draw = |trace: &Trace, from: u32, stroke: Stroke, is_dashed: bool| {
        for line in trace.lines(from) {
            // A map's own art may be any colour, so the line brings a dark ground with it.
            if is_on_art {
                painter.path(
                    line.iter().copied(),
                    Stroke::new(stroke.width + 2.0, palette::FLOOR),
                    is_dashed,
                );
            }
            painter.path(line.into_iter(), stroke, is_dashed);
        }
    };
    for (id, trace) in &world.resource::<Timeline>().traces.of {
        let Some(body) = body::find(world, *id).map(|body| world.entity(body)) else {
            continue;
        };
        let color = palette::of(body.get());
        let forecast = paths
            .forecast
            .as_ref()
            .and_then(|forecast| forecast.of.get(id));
        if let Some(ghost) = paths.ghost.as_ref().and_then(|ghost| ghost.of.get(id))
            && let (Some(first), Some(last), Some(shape)) = (
                ghost.samples.front(),
                ghost.samples.back(),
                body.get::<Shape>(),
            )
            && has_parted(ghost, trace, forecast)
        {
            draw(ghost, 0, Stroke::new(2.0, FAINT), true);
            draw(
                trace,
                first.tick,
                Stroke::new(2.0, color.gamma_multiply(0.6)),
                false,
            );
            label_above(painter, last.position, shape, "before", FAINT);
            if let Some(now) = ghost.at(clock.tick) {
                painter.outline(now.position, shape, 0.0, Stroke::new(2.0, FAINT));
            }
        }
        if let Some(forecast) = forecast {
            let ahead = forecast.lines(clock.tick).concat();
            if let (Some(&end), Some(shape)) = (ahead.last(), body.get::<Shape>())
                && ahead.iter().any(|point| point.distance(end) > 1.0)
            {
                painter.outline(end, shape, 0.0, Stroke::new(1.5, color));
                painter.label(
                    end - shape.half_size().with_x(0.0),
                    [0.0, 4.0],
                    Align2::CENTER_TOP,
                    format!("in {:.1} s", (ahead.len() - 1) as f32 * clock.dt),
                    color,
                );
                draw(
                    forecast,
                    clock.tick,
                    Stroke::new(1.5, color.gamma_multiply(0.85)),
                    false,
                );
            }
        }
    }
}

fn label_above(painter: &WorldPainter, at: Vec2, shape: &Shape, text: &str, color: Color32) {
    painter.label(
        at + shape.half_size().with_x(0.0),
        [0.0, -4.0],
        Align2::CENTER_BOTTOM,
        text,
        color,
    );
}

/// An edit that changes nothing for a body leaves it no ghost.
fn has_parted(ghost: &Trace, past: &Trace, forecast: Option<&Trace>) -> bool {
    ghost.samples.iter().any(|old| {
        let new = past.at(old.tick).or_else(|| forecast?.at(old.tick));
        new.map_or(forecast.is_none(), |new| new.position != old.position)
    })
}
