//! What a guard can see, its route, and its way round the walls.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Stroke};

use super::painter::WorldPainter;
use crate::render::palette;
use crate::render::palette::{FAINT, HAZARD, YELLOW};
use crate::scene::settings::Overlay;
use crate::sim::body;
use crate::sim::body::{KindId, Shape};
use crate::sim::motion::Gravity;
use crate::sim::motion::{Heading, Position};
use crate::sim::replay::Stage;
use crate::sim::steering::seek::Pursuit;
use crate::sim::steering::{Patrol, Seek, Target};
use crate::sim::terrain::navigation::{Destination, Navigation, NextLeg, Places};
use crate::sim::terrain::{Arena, sight};

const RAYS: u32 = 120;
/// Guards whose sight the overlay draws.
const MOST: usize = 24;
const MOST_WAYPOINTS: usize = 200;

pub fn paint(painter: &WorldPainter, world: &World) {
    // The tick's own copy of the arena does not have the edits that were made while paused.
    let arena = Arena {
        clock: *world.resource(),
        ..painter.arena.clone()
    };
    let painter = &WorldPainter {
        arena: &arena,
        ..*painter
    };
    let selected = painter
        .viewer
        .view
        .select
        .and_then(|id| body::find(world, id));
    if let Some(mut seekers) = world
        .try_query::<(Entity, &Seek)>()
        .filter(|_| painter.viewer.shows(Overlay::Sight))
    {
        let others = seekers
            .iter(world)
            .filter(|(body, seek)| seek.sight.is_some() && Some(*body) != selected);
        others
            .take(MOST)
            .for_each(|(body, _)| _ = paint_sight(painter, world.entity(body)));
    }
    if let Some(body) = selected.map(|body| world.entity(body)) {
        paint_sight(painter, body);
        paint_way(painter, world, body);
        if let Some(patrol) = body.get::<Patrol>() {
            let color = palette::of(body.get());
            painter.path(
                patrol.route.iter().chain(patrol.route.first()).copied(),
                Stroke::new(1.5, color),
                true,
            );
            for (point, number) in patrol.route.iter().zip(1..=99) {
                painter.label(*point, [0.0, 0.0], Align2::CENTER_CENTER, number, color);
            }
        }
    }
}

/// A fan of rays, each as long as the guard can see that way.
fn paint_sight(painter: &WorldPainter, body: EntityRef) -> Option<()> {
    let (at, radius, arena) = (
        painter.viewer.place_of(body)?,
        body.get::<Seek>()?.sight?,
        painter.arena,
    );
    let is_chasing = body.get::<Pursuit>()?.goal.is_some();
    let color = if is_chasing {
        HAZARD.gamma_multiply(0.3)
    } else {
        YELLOW.gamma_multiply(0.13)
    };
    let mut fan = egui::Mesh::default();
    fan.colored_vertex(painter.screen(at), color);
    for ray in 0..RAYS {
        let whole = Heading(360.0 * ray as f32 / RAYS as f32).direction() * radius;
        let is_seen = |share: f32| sight::can_see(arena, [at, at + whole * share]);
        let further = |seen: f32, more: f32| {
            if is_seen(seen + more) {
                seen + more
            } else {
                seen
            }
        };
        let share = if is_seen(1.0) {
            1.0
        } else {
            (1..9)
                .map(|halvings| 1.0 / (1 << halvings) as f32)
                .fold(0.0, further)
        };
        fan.colored_vertex(painter.screen(at + whole * share), color);
        fan.add_triangle(0, ray + 1, (ray + 1) % RAYS + 1);
    }
    painter.egui.add(fan);
    Some(())
}

struct KindPlaces<'a>(&'a World, KindId);

impl Places for KindPlaces<'_> {
    fn list(&self) -> Vec<Vec2> {
        let Some(mut bodies) = self.0.try_query::<(&KindId, &Position)>() else {
            return Vec::new();
        };
        bodies
            .iter(self.0)
            .filter(|(kind, _)| **kind == self.1)
            .map(|(_, position)| position.0)
            .collect()
    }
}

/// The waypoints that it would take if its target stood still.
fn paint_way(painter: &WorldPainter, world: &World, body: EntityRef) -> Option<()> {
    let (seek, pursuit, shape) = body.get_components::<(&Seek, &Pursuit, &Shape)>().ok()?;
    let (goal, mut way) = (pursuit.goal?, vec![painter.viewer.place_of(body)?]);
    let crowd = match &seek.target {
        Target::Kind(name) if seek.sight.is_none() => world
            .resource::<Stage>()
            .kinds
            .id_of(name)
            .filter(|kind| Some(kind) != body.get()),
        _ => None,
    };
    let places = crowd.map(|kind| KindPlaces(world, kind));
    let to = places.as_ref().map_or(Destination::Point(goal), |places| {
        Destination::Nearest(places.1, places)
    });
    while seek.around_walls && !body.contains::<Gravity>() && way.len() < MOST_WAYPOINTS {
        match world.resource::<Navigation>().next_leg(
            painter.arena,
            shape,
            [way[way.len() - 1], goal],
            to,
        ) {
            NextLeg::Via(waypoint) => way.push(waypoint),
            _ => break,
        }
    }
    let end = way[way.len() - 1];
    let nearest = places.and_then(|places| {
        places
            .list()
            .into_iter()
            .min_by(|a, b| a.distance(end).total_cmp(&b.distance(end)))
    });
    painter.path(
        way.into_iter().chain([nearest.unwrap_or(goal)]),
        Stroke::new(2.0, HAZARD),
        false,
    );
    if pursuit.unseen_for > 0 {
        painter.label(goal, [0.0, -8.0], Align2::CENTER_BOTTOM, "last seen", FAINT);
    }
    Some(())
}
