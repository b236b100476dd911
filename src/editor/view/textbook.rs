//! What the formulas predict, drawn beside what the simulation does.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Stroke};

use super::painter::WorldPainter;
use crate::render::palette;
use crate::render::palette::INK;
use crate::scene::settings::Overlay;
use crate::sim::body;
use crate::sim::body::{BodyId, Shape};
use crate::sim::character::Control;
use crate::sim::motion::Gravity;
use crate::sim::motion::Restitution;
use crate::sim::motion::{Drag, Position, Trajectory};
use crate::sim::replay::{Action, ActionLog, Address, Owner, Stage};
use crate::sim::steering::{Seek, SteeringForces, Wander};
use crate::sim::terrain::{Arena, normals_near};
use crate::sim::terrain::{Edges, depenetration};
use crate::sim::tick::Clock;
use crate::timeline::Timeline;
use crate::timeline::trace::{Sample, Trace};

/// The closed-form trajectory from a body's last launch, bounce or edit.
pub struct Prediction {
    trajectory: Trajectory,
    /// How far the body now is from where the formula says, in pixels.
    pub error: f32,
}

/// The first sample after the last edit that bears on this body, and after `bounce` if there is one.
fn launch<'a>(
    world: &World,
    body: EntityRef,
    trace: &'a Trace,
    bounce: Option<u32>,
) -> Option<&'a Sample> {
    let log = world.resource::<ActionLog>();
    let bears = |action: &Action| match action {
        Action::Set(Address::Param(Owner::Kind(kind), _), _)
        | Action::Attach(Owner::Kind(kind), _)
        | Action::Detach(Owner::Kind(kind), _) => Some(kind) == body.get(),
        Action::Set(Address::World(_) | Address::System(_), _) => true,
        other => other.body().map(BodyId).as_ref() == body.get(),
    };
    let mut edits = log
        .iter()
        .rev()
        .filter(|(stamp, action)| *stamp < log.due && bears(action));
    let first = trace.samples.front()?.tick;
    trace.at(edits
        .next()
        .map_or(0, |(stamp, _)| stamp.tick)
        .max(bounce.unwrap_or(0))
        .max(first))
}

/// `None` for a body that steers or rests on something, as no simple formula covers those.
pub fn predict(world: &World, id: u32) -> Option<Prediction> {
    let (body, stage, clock) = (
        world.entity(body::find(world, id)?),
        world.resource::<Stage>(),
        world.resource::<Clock>(),
    );
    let trace = world.resource::<Timeline>().traces.of.get(&id)?;
    let (position, gravity) = (
        body.get::<Position>()?.0,
        body.get::<Gravity>()
            .map_or(Vec2::ZERO, |gravity| gravity.0),
    );
    let steers = body.contains::<Control>()
        || body.contains::<Wander>()
        || body.contains::<Seek>()
        || body.contains::<SteeringForces>();
    let start = launch(world, body, trace, trace.hits.back().map(|hit| hit.tick))?;
    let arena = Arena {
        clock: *clock,
        ..stage.arena.clone()
    };
    let rests = start.tick < clock.tick
        && gravity != Vec2::ZERO
        && normals_near(&arena, body.get()?, position, 0.1)
            .iter()
            .any(|normal| normal.dot(gravity) < 0.0);
    let trajectory = Trajectory::new(
        start.position,
        start.velocity,
        gravity,
        Drag::of(body.get()),
    );
    let now =
        trajectory.after(f64::from(clock.tick.checked_sub(start.tick)?) * f64::from(clock.dt));
    (!steers && !rests).then(|| Prediction {
        trajectory,
        error: stage
            .arena
            .shortest(now.position.as_vec2() - position)
            .length(),
    })
}

pub fn paint(painter: &WorldPainter, world: &World) {
    for (&id, trace) in &world.resource::<Timeline>().traces.of {
        if painter.viewer.shows(Overlay::Textbook) {
            paint_curve(painter, world, id);
        }
        if painter.viewer.shows(Overlay::Heights) {
            paint_heights(painter, world, id, trace);
        }
    }
}

fn paint_curve(painter: &WorldPainter, world: &World, id: u32) -> Option<()> {
    let (prediction, body) = (predict(world, id)?, world.entity(body::find(world, id)?));
    let shape = body.get::<Shape>()?;
    let points = (0..480).map(|step| {
        painter.arena.wrapped(
            prediction
                .trajectory
                .after(f64::from(step) / 60.0)
                .position
                .as_vec2(),
        )
    });
    painter.path(
        points.take_while(|point| depenetration::is_free(painter.arena, *point, shape)),
        Stroke::new(1.0, INK.gamma_multiply(0.55)),
        true,
    );
    if painter.viewer.view.select == Some(id) {
        painter.label(
            painter.viewer.place_of(body)?,
            [16.0, -12.0],
            Align2::LEFT_BOTTOM,
            format!("error {}", painter.viewer.measure(prediction.error, "")),
            INK,
        );
    }
    Some(())
}

/// Marks h e², h e⁴, ... above the arena's floor, where h is as high as the launch could reach.
fn paint_heights(painter: &WorldPainter, world: &World, id: u32, trace: &Trace) -> Option<()> {
    let body = world.entity(body::find(world, id)?);
    let (gravity, restitution, shape) = body
        .get_components::<(&Gravity, &Restitution, &Shape)>()
        .ok()?;
    let (start, half) = (launch(world, body, trace, None)?, shape.half_size());
    let pull =
        Some(-gravity.0.y).filter(|pull| *pull > 0.0 && painter.arena.edges == Edges::Bounce)?;
    let mut height = start.position.y - half.y + start.velocity.y.powi(2) / (2.0 * pull);
    let (x, reach, color) = (
        painter.viewer.place_of(body)?.x,
        half.x + 10.0 / painter.viewer.camera.zoom,
        palette::of(body.get()),
    );
    let mut labelled = f32::INFINITY;
    for _ in 0..14 {
        painter.line(
            Vec2::new(x - reach, height),
            Vec2::new(x + reach, height),
            Stroke::new(1.0, color.gamma_multiply(0.8)),
        );
        if (labelled - height) * painter.viewer.camera.zoom > 17.0 {
            painter.label(
                Vec2::new(x + reach, height),
                [5.0, 0.0],
                Align2::LEFT_CENTER,
                painter.viewer.measure(height, ""),
                color,
            );
            labelled = height;
        }
        height *= restitution.0 * restitution.0;
        if height < 12.0 / painter.viewer.camera.zoom || restitution.0 >= 1.0 {
            break;
        }
    }
    Some(())
}
