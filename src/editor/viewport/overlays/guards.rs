//! What a guard can see, its patrol route, and its path round the walls.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Stroke};

use crate::editor::viewport::bodies::Bodies;
use crate::editor::viewport::painter::{Layer, WorldPainter};
use crate::render::palette::{self, FAINT, HAZARD, YELLOW};
use crate::scene::document::settings::Overlay;
use crate::sim::body::{BodyId, KindId, Shape};
use crate::sim::motion::{Gravity, Heading, Position};
use crate::sim::steering::seek::Pursuit;
use crate::sim::steering::{Patrol, Seek, Target};
use crate::sim::terrain::navigation::{Destination, Navigation, NextLeg, Places};
use crate::sim::terrain::{Arena, sight};
use crate::sim::tick::Clock;

const DEGREES_A_RAY: f32 = 3.0;
const MAX_GUARDS: usize = 24;
const MAX_WAYPOINTS: usize = 200;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        paint_guards.in_set(Layer::UnderBodies),
    );
}

fn paint_guards(
    painter: WorldPainter,
    bodies: Bodies,
    seekers: Query<(&BodyId, &Seek, &Position)>,
    navigation: Res<Navigation>,
    clock: Res<Clock>,
) {
    // The tick's own copy of the arena lacks the edits that were made while paused.
    let arena = Arena {
        clock: *clock,
        ..painter.stage.arena.clone()
    };
    let selected = painter.viewer.view.select;
    // A cone is part of the game, since nothing else shows where its guard is looking.
    let shows_all = painter.viewer.shows(Overlay::Sight);
    let is_shown = |seek: &Seek| seek.cone.is_some() || shows_all && seek.sight.is_some();
    let visible = painter.viewer.camera.visible();
    let others = seekers.iter().filter(|(id, seek, position)| {
        let is_near = visible
            .inflate(seek.range().unwrap_or(0.0))
            .contains(position.0);
        is_shown(seek) && is_near && Some(id.0) != selected
    });
    for body in others
        .take(MAX_GUARDS)
        .filter_map(|(id, ..)| bodies.get(id.0))
    {
        paint_sight(&painter, &arena, body);
    }
    let Some(body) = selected.and_then(|id| bodies.get(id)) else {
        return;
    };
    paint_sight(&painter, &arena, body);
    paint_path(&painter, &arena, &navigation, &bodies, body);
    if let Some(Patrol { route, .. }) = body.get() {
        let color = palette::of(body.get());
        let circuit = route.iter().chain(route.first()).copied();
        painter.path(circuit, Stroke::new(1.5, color), true);
        for (point, number) in route.iter().zip(1..=99) {
            painter.label(*point, number, color);
        }
    }
}

/// Paints a fan of rays, each as long as the guard can see in that direction.
fn paint_sight(painter: &WorldPainter, arena: &Arena, body: EntityRef) -> Option<()> {
    let at = painter.viewer.position_of(body)?;
    let seek = body.get::<Seek>()?;
    let radius = seek.range()?.min(arena.size.length());
    let cone = seek.cone.unwrap_or(360.0);
    let facing = seek
        .cone
        .and(body.get::<Heading>())
        .map_or(0.0, |heading| heading.0);
    let color = match body.get::<Pursuit>()?.goal {
        Some(_) => HAZARD.gamma_multiply(0.3),
        None => YELLOW.gamma_multiply(0.18),
    };
    let mut fan = egui::Mesh::default();
    fan.colored_vertex(painter.screen(at), color);
    let rays = (cone / DEGREES_A_RAY).ceil().max(1.0) as u32;
    for index in 0..=rays {
        let ray =
            Heading::new(facing + cone * (index as f32 / rays as f32 - 0.5)).direction() * radius;
        // A binary search finds the share of the ray that is in sight.
        let mut share = 0.0;
        for halvings in 0..9 {
            let longer = share + 1.0 / (1 << halvings) as f32;
            if longer <= 1.0 && sight::can_see(arena, [at, at + ray * longer]) {
                share = longer;
            }
        }
        fan.colored_vertex(painter.screen(at + ray * share), color);
        if index > 0 {
            fan.add_triangle(0, index, index + 1);
        }
    }
    painter.egui.add(fan);
    if body.get::<Pursuit>()?.goal.is_some() {
        let top = at + body.get::<Shape>()?.half_size().with_x(0.0);
        painter.label_beside(top, [0.0, -3.0], "!", HAZARD);
    }
    Some(())
}

struct Positions(Vec<Vec2>);

impl Places for Positions {
    fn list(&self) -> Vec<Vec2> {
        self.0.clone()
    }
}

/// Paints the path that a seeker would take if its target stood still.
fn paint_path(
    painter: &WorldPainter,
    arena: &Arena,
    navigation: &Navigation,
    bodies: &Bodies,
    body: EntityRef,
) -> Option<()> {
    let (seek, pursuit, shape) = body.get_components::<(&Seek, &Pursuit, &Shape)>().ok()?;
    let goal = pursuit.goal?;
    let mut targets = Positions(Vec::new());
    let mut destination = Destination::Point(goal);
    if let Target::Kind(name) = &seek.target
        && seek.sight.is_none()
        && let Some(kind) = painter.stage.kinds.id_of(name)
        && body.get::<KindId>() != Some(&kind)
    {
        let of_kind = bodies.iter().filter(|other| other.get() == Some(&kind));
        let positions = of_kind.filter_map(|other| Some(other.get::<Position>()?.0));
        targets.0.extend(positions);
        destination = Destination::Nearest(kind, &targets);
    }

    let mut end = painter.viewer.position_of(body)?;
    let mut path = vec![end];
    let navigates = seek.around_walls && !body.contains::<Gravity>();
    while navigates
        && path.len() < MAX_WAYPOINTS
        && let NextLeg::Via(waypoint) = navigation.next_leg(arena, shape, [end, goal], destination)
    {
        end = waypoint;
        path.push(waypoint);
    }
    let by_distance = |a: &&Vec2, b: &&Vec2| a.distance(end).total_cmp(&b.distance(end));
    path.push(*targets.0.iter().min_by(by_distance).unwrap_or(&goal));
    painter.path(path, Stroke::new(2.0, HAZARD), false);
    if pursuit.unseen_for > 0 {
        painter.label_beside(goal, [0.0, -8.0], "last seen", FAINT);
    }
    Some(())
}
