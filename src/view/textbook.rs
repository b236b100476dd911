//! What the formulas predict, drawn beside what the simulation does.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Stroke};

use super::palette::{self, INK};
use super::pen::Pen;
use crate::scene::settings::Overlay;
use crate::sim::arena::Edges;
use crate::sim::body::{self, BodyId, Position};
use crate::sim::control::Control;
use crate::sim::door::action::{Action, Address, Owner};
use crate::sim::door::script::Script;
use crate::sim::drag::Drag;
use crate::sim::flight::Flight;
use crate::sim::footing::Footing;
use crate::sim::gravity::Gravity;
use crate::sim::seek::Seek;
use crate::sim::shape::Shape;
use crate::sim::stage::Stage;
use crate::sim::surface::Restitution;
use crate::sim::tick::Clock;
use crate::sim::urges::Urges;
use crate::sim::walls::room;
use crate::sim::wander::Wander;
use crate::timeline::Timeline;
use crate::timeline::trace::{Sample, Trace};

/// The closed-form flight from a body's last launch, bounce or edit.
pub struct Prediction {
    flight: Flight,
    /// How far the body now is from where the formula says, in pixels.
    pub error: f32,
}

/// The first sample after the last edit that bears on this body, and after `bounce` if there is one.
fn launch<'a>(world: &World, body: EntityRef, trace: &'a Trace, bounce: Option<u32>) -> Option<&'a Sample> {
    let (script, kinds) = (world.resource::<Script>(), &world.resource::<Stage>().kinds);
    let bears = |action: &Action| match action {
        Action::Set(Address::Part(Owner::Kind(name), _), _)
        | Action::Attach(Owner::Kind(name), _)
        | Action::Detach(Owner::Kind(name), _) => kinds.id_of(name).as_ref() == body.get(),
        Action::Set(Address::Rule(_) | Address::System(_), _) => true,
        other => other.body().map(BodyId).as_ref() == body.get(),
    };
    let mut edits = script.iter().rev().filter(|(stamp, action)| *stamp < script.due && bears(action));
    let first = trace.samples.front()?.tick;
    trace.at(edits.next().map_or(0, |(stamp, _)| stamp.tick).max(bounce.unwrap_or(0)).max(first))
}

/// `None` for a body that steers or rests on something, as no simple formula covers those.
pub fn predict(world: &World, id: u32) -> Option<Prediction> {
    let (body, stage, clock) =
        (world.entity(body::find(world, id)?), world.resource::<Stage>(), world.resource::<Clock>());
    let trace = world.resource::<Timeline>().traces.of.get(&id)?;
    let (position, gravity) =
        (body.get::<Position>()?.0, body.get::<Gravity>().map_or(Vec2::ZERO, |gravity| gravity.0));
    let steers = body.contains::<Control>()
        || body.contains::<Wander>()
        || body.contains::<Seek>()
        || body.contains::<Urges>();
    let start = launch(world, body, trace, trace.hits.back().map(|hit| hit.tick))?;
    let rests = start.tick < clock.tick
        && gravity != Vec2::ZERO
        && !Footing::on_walls(stage, position, body.get()?, gravity).airborne;
    let flight =
        Flight::new(start.position, start.velocity, gravity, body.get::<Drag>().map_or(0.0, |drag| drag.0));
    let now = flight.after(f64::from(clock.tick.checked_sub(start.tick)?) * f64::from(clock.dt));
    (!steers && !rests).then(|| Prediction {
        flight,
        error: stage.arena.shortest(now.position.as_vec2() - position).length(),
    })
}

pub fn paint(pen: &Pen, world: &World) {
    for (&id, trace) in &world.resource::<Timeline>().traces.of {
        if pen.viewer.shows(Overlay::Textbook) {
            paint_curve(pen, world, id);
        }
        if pen.viewer.shows(Overlay::Heights) {
            paint_heights(pen, world, id, trace);
        }
    }
}

fn paint_curve(pen: &Pen, world: &World, id: u32) -> Option<()> {
    let (prediction, body) = (predict(world, id)?, world.entity(body::find(world, id)?));
    let shape = body.get::<Shape>()?;
    let points = (0..480)
        .map(|step| pen.arena.wrapped(prediction.flight.after(f64::from(step) / 60.0).position.as_vec2()));
    pen.path(
        points.take_while(|point| room::is_free(pen.arena, *point, shape)),
        Stroke::new(1.0, INK.gamma_multiply(0.55)),
        true,
    );
    if pen.viewer.view.select == Some(id) {
        pen.label(
            pen.viewer.place_of(body)?,
            [16.0, -12.0],
            Align2::LEFT_BOTTOM,
            format!("error {}", pen.viewer.measure(prediction.error, "")),
            INK,
        );
    }
    Some(())
}

/// Marks h e², h e⁴, ... above the arena's floor, where h is as high as the launch could reach.
fn paint_heights(pen: &Pen, world: &World, id: u32, trace: &Trace) -> Option<()> {
    let body = world.entity(body::find(world, id)?);
    let (gravity, restitution, shape) = body.get_components::<(&Gravity, &Restitution, &Shape)>().ok()?;
    let (start, half) = (launch(world, body, trace, None)?, shape.half_size());
    let pull = Some(-gravity.0.y).filter(|pull| *pull > 0.0 && pen.arena.edges == Edges::Bounce)?;
    let mut height = start.position.y - half.y + start.velocity.y.powi(2) / (2.0 * pull);
    let (x, reach, color) =
        (pen.viewer.place_of(body)?.x, half.x + 10.0 / pen.viewer.lens.zoom, palette::of(body.get()));
    let mut labelled = f32::INFINITY;
    for _ in 0..14 {
        pen.line(
            Vec2::new(x - reach, height),
            Vec2::new(x + reach, height),
            Stroke::new(1.0, color.gamma_multiply(0.8)),
        );
        if (labelled - height) * pen.viewer.lens.zoom > 17.0 {
            pen.label(
                Vec2::new(x + reach, height),
                [5.0, 0.0],
                Align2::LEFT_CENTER,
                pen.viewer.measure(height, ""),
                color,
            );
            labelled = height;
        }
        height *= restitution.0 * restitution.0;
        if height < 12.0 / pen.viewer.lens.zoom || restitution.0 >= 1.0 {
            break;
        }
    }
    Some(())
}
