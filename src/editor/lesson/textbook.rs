//! What the formulas predict, drawn beside what the simulation does.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Stroke;

use crate::editor::tuning::Inspector;
use crate::editor::viewport::{Bodies, Layer, Viewer, WorldPainter};
use crate::render::palette::{self, INK};
use crate::scene::document::settings::Overlay;
use crate::sim::body::{BodyId, Shape};
use crate::sim::character::Control;
use crate::sim::motion::{Drag, Gravity, Position, Restitution, Trajectory};
use crate::sim::replay::{Action, ActionLog, Address, Owner, Stage};
use crate::sim::steering::{Seek, SteeringForces, Wander};
use crate::sim::terrain::{Arena, Edges, depenetration, normals_near};
use crate::sim::tick::Clock;
use crate::timeline::Timeline;
use crate::timeline::trace::Sample;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, tell_inspector)
        .add_systems(EguiPrimaryContextPass, paint.in_set(Layer::Paths));
}

/// The closed-form trajectory from a body's last launch, bounce or edit.
struct Prediction {
    trajectory: Trajectory,
    /// How far the body now is from where the formula says, in pixels.
    error: f32,
}

#[derive(SystemParam)]
struct Textbook<'w, 's> {
    stage: Res<'w, Stage>,
    clock: Res<'w, Clock>,
    log: Res<'w, ActionLog>,
    timeline: Res<'w, Timeline>,
    bodies: Bodies<'w, 's>,
}

impl Textbook<'_, '_> {
    /// The body's state after the last edit that affects it, and at `earliest` or later.
    fn start_of_flight(&self, id: u32, earliest: u32) -> Option<&Sample> {
        let body = self.bodies.get(id)?;
        let affects_body = |action: &Action| match action {
            Action::Set(Address::Param(Owner::Kind(kind), _), _)
            | Action::Attach(Owner::Kind(kind), _)
            | Action::Detach(Owner::Kind(kind), _) => Some(kind) == body.get(),
            Action::Set(Address::World(_) | Address::System(_), _) => true,
            other => other.body().map(BodyId).as_ref() == body.get(),
        };
        let mut actions = self.log.iter().rev();
        let edit = actions.find(|(stamp, action)| *stamp < self.log.due && affects_body(action));
        let edited_at = edit.map_or(0, |(stamp, _)| stamp.tick);
        let trace = self.timeline.traces.of.get(&id)?;
        trace.at(edited_at.max(earliest).max(trace.samples.front()?.tick))
    }

    /// Returns `None` for a body that steers or rests, because no simple formula covers those.
    fn predict(&self, id: u32) -> Option<Prediction> {
        let body = self.bodies.get(id)?;
        let position = body.get::<Position>()?.0;
        let gravity = body.get::<Gravity>().map_or(Vec2::ZERO, |own| own.0);
        let last_bounce = self.timeline.traces.of.get(&id)?.hits.back();
        let start = self.start_of_flight(id, last_bounce.map_or(0, |hit| hit.tick))?;
        let ticks = self.clock.tick.checked_sub(start.tick)?;

        let steers = body.contains::<Control>()
            || body.contains::<Wander>()
            || body.contains::<Seek>()
            || body.contains::<SteeringForces>();
        let arena = Arena {
            clock: *self.clock,
            ..self.stage.arena.clone()
        };
        let normals = normals_near(&arena, body.get()?, position, 0.1);
        let rests = ticks > 0 && normals.iter().any(|normal| normal.dot(gravity) < 0.0);
        if steers || rests {
            return None;
        }
        let drag = Drag::of(body.get());
        let trajectory = Trajectory::new(start.position, start.velocity, gravity, drag);
        let predicted = trajectory.after(f64::from(ticks) * f64::from(self.clock.dt));
        let error = arena
            .shortest(predicted.position.as_vec2() - position)
            .length();
        Some(Prediction { trajectory, error })
    }
}

fn tell_inspector(mut inspector: ResMut<Inspector>, viewer: Res<Viewer>, textbook: Textbook) {
    inspector.textbook_error = match viewer.view.select {
        Some(id) if viewer.shows(Overlay::Textbook) => textbook.predict(id).map(|own| own.error),
        _ => None,
    };
}

fn paint(painter: WorldPainter, textbook: Textbook) {
    for &id in textbook.timeline.traces.of.keys() {
        if painter.viewer.shows(Overlay::Textbook) {
            paint_curve(&painter, &textbook, id);
        }
        if painter.viewer.shows(Overlay::Heights) {
            paint_heights(&painter, &textbook, id);
        }
    }
}

fn paint_curve(painter: &WorldPainter, textbook: &Textbook, id: u32) -> Option<()> {
    let prediction = textbook.predict(id)?;
    let body = textbook.bodies.get(id)?;
    let shape = body.get::<Shape>()?;
    let arena = &painter.stage.arena;
    let curve = (0..480)
        .map(|step| prediction.trajectory.after(f64::from(step) / 60.0))
        .map(|state| arena.wrapped(state.position.as_vec2()))
        .take_while(|point| depenetration::is_free(arena, *point, shape));
    painter.path(curve, Stroke::new(1.0, INK.gamma_multiply(0.55)), true);
    let viewer = &painter.viewer;
    if viewer.view.select == Some(id) {
        let text = format!("error {}", viewer.format_length(prediction.error, ""));
        painter.label_beside(viewer.position_of(body)?, [16.0, -12.0], text, INK);
    }
    Some(())
}

/// Marks h, h e², h e⁴ and so on above the floor, where h is as high as the launch could reach.
fn paint_heights(painter: &WorldPainter, textbook: &Textbook, id: u32) -> Option<()> {
    let body = textbook.bodies.get(id)?;
    let (gravity, &Restitution(restitution), shape) = body
        .get_components::<(&Gravity, &Restitution, &Shape)>()
        .ok()?;
    let pull = -gravity.0.y;
    if pull <= 0.0 || painter.stage.arena.edges != Edges::Bounce {
        return None;
    }
    let start = textbook.start_of_flight(id, 0)?;
    let zoom = painter.viewer.camera.zoom;
    let x = painter.viewer.position_of(body)?.x;
    let half_width = shape.half_size().x + 10.0 / zoom;
    let color = palette::of(body.get());
    let mut height =
        start.position.y - shape.half_size().y + start.velocity.y.powi(2) / (2.0 * pull);
    let mut last_labelled = f32::INFINITY;
    for _ in 0..14 {
        let left = Vec2::new(x - half_width, height);
        let right = Vec2::new(x + half_width, height);
        painter.line(left, right, Stroke::new(1.0, color.gamma_multiply(0.8)));
        if (last_labelled - height) * zoom > 17.0 {
            let text = painter.viewer.format_length(height, "");
            painter.label_beside(right, [5.0, 0.0], text, color);
            last_labelled = height;
        }
        height *= restitution * restitution;
        if height < 12.0 / zoom || restitution >= 1.0 {
            break;
        }
    }
    Some(())
}
