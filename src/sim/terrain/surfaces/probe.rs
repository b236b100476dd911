//! The terrain as one body meets it at one moment.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Contour, Hull, Plane, Surface, WallTraits, minkowski};
use crate::sim::body::Shape;
use crate::sim::terrain::arena::{Arena, Edges};
use crate::sim::terrain::shapes::shape::Edge;

pub struct Probe<'a> {
    pub arena: &'a Arena,
    pub hull: Hull,
    /// Seconds since the level began, which place the moving platforms.
    pub seconds: f64,
    /// How many seconds pass for the platforms in one of the body's. At 0 they stand still.
    pub time_scale: f64,
    pub passes_one_way: bool,
    /// The platforms that are allowed to overlap the body, because it cannot get out of them.
    pub ignored: Vec<u32>,
}

impl<'a> Probe<'a> {
    /// A probe for the start of the arena's tick.
    pub fn new(arena: &'a Arena, hull: Hull) -> Self {
        Self {
            arena,
            hull,
            seconds: arena.clock.seconds(),
            time_scale: 1.0,
            passes_one_way: false,
            ignored: Vec::new(),
        }
    }

    /// Visits the surfaces that a centre might touch while it stays between `low` and `high`, in
    /// the next `duration` seconds.
    pub fn near(&self, low: DVec2, high: DVec2, duration: f64, mut visit: impl FnMut(Surface)) {
        let arena = self.arena;
        let hull = &self.hull;
        let half = self.hull.half_size();
        let low = low - half - 4.0 * hull.slack;
        let high = high + half + 4.0 * hull.slack;
        let wall = WallTraits::PLAIN;
        let mut plain = |contour: Contour| visit(Surface { contour, wall });
        if arena.edges == Edges::Bounce {
            let size = arena.size.as_dvec2();
            for (is_near, normal, offset) in [
                (low.x <= 0.0, DVec2::X, half.x),
                (low.y <= 0.0, DVec2::Y, half.y),
                (high.x >= size.x, DVec2::NEG_X, half.x - size.x),
                (high.y >= size.y, DVec2::NEG_Y, half.y - size.y),
            ] {
                if is_near {
                    let plane = Plane::new(normal, offset);
                    let ends = [-normal.perp(), normal.perp()].map(Plane::at_infinity);
                    plain(Contour::Face { plane, ends });
                }
            }
        }
        if arena.has_walls() {
            arena.any_wall(low.as_vec2(), high.as_vec2(), |cell, copy| {
                minkowski::of_cell(arena, hull, cell, copy.as_dvec2(), &mut plain);
                false
            });
        }
        if arena.has_shapes() {
            self.shapes_near(low, high, duration, &mut visit);
        }
    }

    /// Visits the surfaces within `reach` of a centre, and maybe more.
    pub fn around(&self, centre: DVec2, reach: f64, visit: impl FnMut(Surface)) {
        self.near(centre - reach, centre + reach, 0.0, visit);
    }

    /// Whether going straight between two places takes the body's feet down through a one-way
    /// platform.
    pub fn sinks_through_one_way(&self, from: DVec2, to: DVec2) -> bool {
        let behind = -4.0 * self.hull.slack;
        let mut sinks = false;
        self.near(from.min(to), from.max(to), 0.0, |surface| {
            sinks |= surface.wall.is_one_way
                && surface.distance(from) >= behind
                && surface.gap(to, &self.hull).is_some_and(|gap| gap < behind);
        });
        sinks
    }

    fn shapes_near(&self, low: DVec2, high: DVec2, duration: f64, visit: &mut dyn FnMut(Surface)) {
        let centre = low.midpoint(high);
        let half = (high - low) / 2.0;
        let mut visit_edge = |edge: &Edge, offset: DVec2, wall: WallTraits| {
            let half = half + wall.velocity.length() * duration;
            if !(edge.is_one_way && self.passes_one_way)
                && edge.box_gap(centre - offset, half) <= 0.0
            {
                let wall = WallTraits {
                    grip: edge.grip,
                    is_one_way: edge.is_one_way,
                    ..wall
                };
                minkowski::of_edge(edge, offset, &self.hull, |contour| {
                    visit(Surface { contour, wall })
                });
            }
        };
        let low = low.as_vec2();
        let high = high.as_vec2();
        self.arena.any_edge(low, high, |edge, copy| {
            visit_edge(edge, copy, WallTraits::PLAIN);
            false
        });
        self.arena
            .any_platform(low, high, |number, platform, copy| {
                if !self.ignored.contains(&(number as u32)) {
                    let motion = platform.travel.motion(self.seconds);
                    let wall = WallTraits {
                        velocity: motion.velocity * self.time_scale,
                        lasts: motion.lasts / self.time_scale,
                        platform: Some(number as u32),
                        ..WallTraits::PLAIN
                    };
                    for edge in platform.edges() {
                        visit_edge(&edge, copy + motion.offset, wall);
                    }
                }
                false
            });
    }
}

/// The normals of the surfaces that a body is within `reach` pixels of, as the arena's tick starts.
pub fn normals_near(arena: &Arena, shape: &Shape, position: Vec2, reach: f64) -> Vec<Vec2> {
    let centre = position.as_dvec2();
    let mut normals = Vec::new();
    let probe = Probe::new(arena, Hull::new(shape, centre));
    let reach = reach + 4.0 * probe.hull.slack;
    probe.around(centre, reach, |surface| {
        let gap = surface.gap(centre, &probe.hull);
        if gap.is_some_and(|gap| gap.abs() <= reach) {
            normals.push(surface.normal_at(centre).as_vec2());
        }
    });
    normals
}
