//! Which targets a body can see.
//!
//! One ray for each target would be slow among thousands that are all hidden. So a wall that has
//! stopped a ray is remembered as a shadow, and a whole group of targets in shadow is passed over.

use bevy::prelude::*;

use super::kd_tree::Filter;
use crate::sim::motion::Heading;
use crate::sim::terrain::outline::corners_of;
use crate::sim::terrain::overlap::Segment;
use crate::sim::terrain::{Arena, sight};

/// Shadows are worth making only once this many targets have been out of sight.
const FEW_MISSES: u32 = 3;
/// Each shadow slows every later test a little.
const MOST_SHADOWS: usize = 128;
/// The blind sector is taken to be this many degrees narrower on each side, to allow for rounding.
const RIM_MARGIN: f32 = 0.1;

/// The directions from `from` anticlockwise to `to`, which are less than half a turn apart.
#[derive(Clone, Copy, PartialEq)]
struct Shadow {
    from: Vec2,
    to: Vec2,
    /// A wall lies between `from` and `to`, and hides only what is beyond it.
    is_wall: bool,
}

impl Shadow {
    fn holds(&self, direction: Vec2) -> bool {
        self.from.perp_dot(direction) >= 0.0 && direction.perp_dot(self.to) > 0.0
    }

    fn is_in_front_of(&self, point: Vec2) -> bool {
        !self.is_wall || (self.to - self.from).perp_dot(point - self.from) < 0.0
    }
}

/// One look around. Targets and shadows are given as offsets from the eye.
pub struct View<'a> {
    arena: &'a Arena,
    eye: Vec2,
    heading: Heading,
    /// The heading as a unit vector, which every target is tested against.
    facing: Vec2,
    /// The angle from the heading to the rim of its cone, and that angle's cosine.
    rim: Option<(f32, f32)>,
    misses: u32,
    shadows: Vec<Shadow>,
}

impl<'a> View<'a> {
    /// `cone` is the whole width of the view in degrees, or `None` for all round.
    pub fn new(arena: &'a Arena, eye: Vec2, heading: Heading, cone: Option<f32>) -> Self {
        let rim = cone.filter(|cone| *cone < 360.0).map(|cone| cone / 2.0);
        Self {
            arena,
            eye,
            heading,
            facing: heading.direction(),
            rim: rim.map(|angle| (angle, Heading::new(angle).direction().x)),
            misses: 0,
            shadows: Vec::new(),
        }
    }

    fn is_in_cone(&self, offset: Vec2) -> bool {
        self.rim
            .is_none_or(|(_, cosine)| offset.dot(self.facing) >= cosine * offset.length())
    }

    fn shade_blind_sector(&mut self) {
        let Some((rim, _)) = self.rim.filter(|(rim, _)| *rim < 179.0) else {
            return;
        };
        let first = self.heading.0 + rim + RIM_MARGIN;
        let third = (360.0 - 2.0 * (rim + RIM_MARGIN)) / 3.0;
        let side = |number: u8| Heading::new(first + third * f32::from(number)).direction();
        self.shadows.extend((0..3).map(|number| Shadow {
            from: side(number),
            to: side(number + 1),
            is_wall: false,
        }));
    }

    fn shade_behind(&mut self, wall: Segment) {
        let [mut from, mut to] = wall.map(|end| end - self.eye);
        if from.perp_dot(to) < 0.0 {
            std::mem::swap(&mut from, &mut to);
        }
        let is_wall = true;
        let shadow = Shadow { from, to, is_wall };
        if !self.shadows.contains(&shadow) {
            self.shadows.push(shadow);
        }
    }
}

impl Filter for View<'_> {
    fn accepts(&mut self, offset: Vec2) -> bool {
        if self.is_in_cone(offset) && !self.rejects_all(Rect::from_corners(offset, offset)) {
            let Some(obstacle) = sight::obstacle(self.arena, [self.eye, self.eye + offset]) else {
                return true;
            };
            if self.misses >= FEW_MISSES && self.shadows.len() < MOST_SHADOWS {
                for side in obstacle.sides_toward(self.arena, self.eye) {
                    self.shade_behind(side);
                }
            }
        }
        self.misses += 1;
        if self.misses == FEW_MISSES {
            self.shade_blind_sector();
        }
        false
    }

    /// Sweeps anticlockwise across the box, from each shadow to one that begins where that ends.
    fn rejects_all(&self, offsets: Rect) -> bool {
        if self.shadows.is_empty() || offsets.contains(Vec2::ZERO) {
            return false;
        }
        let (mut swept, mut last) = (offsets.min, offsets.min);
        let corners = corners_of(offsets);
        for corner in corners {
            if swept.perp_dot(corner) < 0.0 {
                swept = corner;
            }
            if last.perp_dot(corner) > 0.0 {
                last = corner;
            }
        }
        for _ in &self.shadows {
            let hides = |shadow: &&Shadow| {
                shadow.holds(swept) && corners.iter().all(|corner| shadow.is_in_front_of(*corner))
            };
            let Some(shadow) = self.shadows.iter().find(hides) else {
                return false;
            };
            if last.perp_dot(shadow.to) >= 0.0 {
                return true;
            }
            swept = shadow.to;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::kd_tree::KdTree;
    use super::*;
    use crate::sim::body::{BodyId, BodyRng, Seed};
    use crate::sim::terrain::outline::{Outline, OutlineForm};
    use crate::sim::terrain::{TerrainShape, Wall};

    fn tree_of(points: &[Vec2]) -> KdTree {
        let mut tree = KdTree::default();
        (1..)
            .zip(points)
            .for_each(|(id, point)| tree.add(*point, BodyId(id)));
        tree.build();
        tree
    }

    #[test]
    fn shadows_hide_only_what_a_ray_would_not_reach() {
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "test", 0);
        let (mut seen, mut unseen) = (0, 0);
        for _ in 0..12 {
            let mut arena = Arena::default();
            let area = arena.bounds();
            for id in 0..14 {
                let at = rng.within(area);
                let along = if id % 2 == 0 { IVec2::X } else { IVec2::Y };
                for step in 0..12 {
                    let cell = (arena.cell_at(at) + along * step)
                        .as_uvec2()
                        .min(UVec2::new(39, 22));
                    Arc::make_mut(&mut arena.cells).set(cell, true);
                }
                let ends = [at, rng.within(area)];
                let wall = Wall {
                    outline: Outline::new(OutlineForm::Line, ends.into()),
                    one_way: id % 5 == 0,
                    ..default()
                };
                Arc::make_mut(&mut arena.shapes)
                    .walls_mut()
                    .insert(id, TerrainShape::Wall(wall));
            }
            let patch = Rect::from_center_size(rng.within(area), Vec2::splat(500.0));
            let targets: Vec<Vec2> = (0..300).map(|_| rng.within(patch)).collect();
            let tree = tree_of(&targets);
            for cone in [None, Some(50.0), Some(270.0)].repeat(25) {
                let eye = rng.within(area);
                let mut view = View::new(&arena, eye, Heading::new(rng.between(0.0, 360.0)), cone);
                let is_seen = |at: &&Vec2| {
                    view.is_in_cone(**at - eye) && sight::can_see(&arena, [eye, eye + (**at - eye)])
                };
                let distances = targets.iter().filter(is_seen).map(|at| at.distance(eye));
                let plain = distances.reduce(f32::min);
                let found = tree.nearest(eye, BodyId(0), None, f32::INFINITY, &mut view);
                assert_eq!(found.map(|at| at.distance(eye)), plain);
                *if plain.is_some() {
                    &mut seen
                } else {
                    &mut unseen
                } += 1;
            }
        }
        assert!(seen > 50 && unseen > 50, "{seen}, {unseen}");
    }

    #[test]
    fn a_guard_in_a_closed_room_looks_at_few_of_the_targets_all_round_it() {
        let mut arena = Arena::default();
        for step in 0..7 {
            for cell in [
                [17 + step, 8],
                [17 + step, 14],
                [17, 8 + step],
                [23, 8 + step],
            ] {
                Arc::make_mut(&mut arena.cells).set(cell.into(), true);
            }
        }
        let room = arena
            .cell_bounds([17, 8].into())
            .union(arena.cell_bounds([23, 14].into()));
        let mut rng = BodyRng::new(Seed(1), BodyId(0), "test", 0);
        let mut targets: Vec<Vec2> = (0..20_000).map(|_| rng.within(arena.bounds())).collect();
        targets.retain(|at| !room.contains(*at));
        let eye = room.center() + Vec2::new(20.0, -9.0);
        let mut view = View::new(&arena, eye, Heading(0.0), None);
        assert_eq!(
            tree_of(&targets).nearest(eye, BodyId(0), None, f32::INFINITY, &mut view),
            None
        );
        assert!(view.misses < 200, "{}", view.misses);
    }
}
