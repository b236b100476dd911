//! Where a search has taken the player, and which coins and ledges it has missed.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::keys::InputId;
use super::player_state::PlayerState;
use super::problem::Problem;
use crate::sim::body::{self, Shape};
use crate::sim::character::Control;
use crate::sim::collision::Solid;
use crate::sim::motion::{Gravity, Velocity};
use crate::sim::steering::{Flee, Flock, Patrol, Seek, Wander};
use crate::sim::terrain::overlap::{RoundedBox, Segment};
use crate::sim::terrain::{Arena, depenetration};

/// Coins are looked up on a coarser grid, whose squares are this many patches wide.
const COIN_SQUARE: f32 = 8.0;

/// The earliest tick at which the player's body covered a patch, and the keys that led there.
#[derive(Clone, Copy)]
pub struct Visit {
    pub input: InputId,
    pub tick: u32,
}

/// A small square of the level.
#[derive(Clone, Default)]
struct Patch {
    visit: Option<Visit>,
    was_stood_on: bool,
}

#[derive(Clone)]
pub struct Coin {
    pub at: Vec2,
    pub shape: Shape,
    pub is_reached: bool,
}

/// One step of the player's that adds to what is known.
pub struct Footprint {
    tick: u32,
    /// Where the step began and ended.
    step: Segment,
    shape: Shape,
    is_grounded: bool,
}

#[derive(Clone)]
pub struct Reach {
    /// The side of a patch, in pixels.
    pub side: f32,
    patches: HashMap<IVec2, Patch>,
    /// The earliest tick at which the player's centre was in each quarter of a patch, grounded or
    /// not. A later pass through the same quarter is not recorded.
    earliest: HashMap<(IVec2, bool), u32>,
    /// Only the coins that keep still, since catching a moving one depends on the moment.
    pub coins: Vec<Coin>,
    coins_near: HashMap<IVec2, Vec<usize>>,
    pub goals: Vec<Rect>,
    /// For a platformer that falls straight down: its shape, and the cosine of its steepest slope.
    walker: Option<(Shape, f32)>,
}

/// The squares that cover the area from `min` to `max`, on a grid of squares `side` wide.
fn squares(min: Vec2, max: Vec2, side: f32) -> impl Iterator<Item = IVec2> {
    let min = square_at(min, side);
    let max = square_at(max, side);
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

fn square_at(point: Vec2, side: f32) -> IVec2 {
    (point / side).floor().as_ivec2()
}

fn keeps_still(body: EntityRef) -> bool {
    let moves = body.contains::<Wander>()
        || body.contains::<Seek>()
        || body.contains::<Flee>()
        || body.contains::<Flock>()
        || body.contains::<Patrol>()
        || body.get().is_some_and(|Gravity(pull)| *pull != Vec2::ZERO)
        || body.get().is_some_and(|Velocity(now)| *now != Vec2::ZERO)
        || body.get::<Solid>().is_some_and(|solid| solid.enabled);
    !moves
}

fn walker(player: EntityRef) -> Option<(Shape, f32)> {
    let (shape, gravity, control) = player
        .get_components::<(&Shape, &Gravity, &Control)>()
        .ok()?;
    let walks = control.jumps() && gravity.0.x == 0.0 && gravity.0.y < 0.0;
    walks.then(|| (*shape, ops::cos(control.max_slope.to_radians())))
}

impl Reach {
    pub(super) fn new(world: &World, problem: &Problem) -> Self {
        let find = |id: u32| body::find(world, id).map(|body| world.entity(body));
        let player = find(problem.player.0);
        let player_shape = player.and_then(|body| body.get::<Shape>().copied());
        let player_half = player_shape.unwrap_or_default().half_size();
        // A very long body is not worth covering with small patches.
        let side = (problem.unit / 2.0).max(player_half.max_element() / 8.0);

        let mut coins = Vec::new();
        let mut coins_near: HashMap<IVec2, Vec<usize>> = default();
        for (id, area) in &problem.coins {
            let still = find(id.0).filter(|body| keeps_still(*body));
            let Some(&shape) = still.and_then(|body| body.get::<Shape>()) else {
                continue;
            };
            // The margin of one square covers a step, except for a dash at a low tick rate.
            let touching = (shape.half_size() + player_half).min(Vec2::splat(64.0 * side));
            let range = touching + COIN_SQUARE * side;
            let at = area.center();
            for square in squares(at - range, at + range, COIN_SQUARE * side) {
                coins_near.entry(square).or_default().push(coins.len());
            }
            coins.push(Coin {
                at,
                shape,
                is_reached: false,
            });
        }
        Self {
            side,
            patches: default(),
            earliest: default(),
            coins,
            coins_near,
            goals: problem.goals.clone(),
            walker: player.and_then(walker),
        }
    }

    /// The quarter of a patch that a step ends in, and whether it ends on the ground.
    fn quarter(&self, footprint: &Footprint) -> (IVec2, bool) {
        (
            square_at(footprint.step[1], self.side / 2.0),
            footprint.is_grounded,
        )
    }

    fn is_earliest(&self, footprint: &Footprint) -> bool {
        let earliest = self.earliest.get(&self.quarter(footprint));
        earliest.is_none_or(|earliest| footprint.tick < *earliest)
    }

    /// The indices of the coins that this step is the first to touch.
    fn new_coins(&self, footprint: &Footprint) -> impl Iterator<Item = usize> {
        let square = square_at(footprint.step[1], COIN_SQUARE * self.side);
        let near = self.coins_near.get(&square).into_iter().flatten();
        near.copied().filter(|index| {
            let coin = &self.coins[*index];
            let both = RoundedBox::of(&footprint.shape).plus(RoundedBox::of(&coin.shape));
            !coin.is_reached && both.is_crossed_by(footprint.step.map(|end| end - coin.at))
        })
    }

    /// The player's last step, if it is worth recording.
    pub(super) fn news_of(&self, player: &PlayerState) -> Option<Footprint> {
        let footprint = Footprint {
            tick: player.tick,
            step: [player.step_start, player.position],
            shape: player.shape,
            is_grounded: player.is_grounded,
        };
        let is_news = self.is_earliest(&footprint) || self.new_coins(&footprint).next().is_some();
        is_news.then_some(footprint)
    }

    /// Returns the middle of each patch that had not been covered before.
    pub(super) fn record(&mut self, footprint: &Footprint, input: InputId) -> Vec<Vec2> {
        let mut places = Vec::new();
        for index in self.new_coins(footprint).collect::<Vec<usize>>() {
            self.coins[index].is_reached = true;
        }
        if !self.is_earliest(footprint) {
            return places;
        }
        let side = self.side;
        let position = footprint.step[1];
        let tick = footprint.tick;
        self.earliest.insert(self.quarter(footprint), tick);

        // The player visits the patches whose centres it covers, or at least the one it is in.
        let half = footprint.shape.half_size().min(Vec2::splat(16.0 * side));
        let inner = (half - side / 2.0).max(Vec2::ZERO);
        for square in squares(position - inner, position + inner, side) {
            let patch = self.patches.entry(square).or_default();
            if patch.visit.is_none() {
                places.push((square.as_vec2() + 0.5) * side);
            }
            if patch.visit.is_none_or(|visit| tick < visit.tick) {
                patch.visit = Some(Visit { input, tick });
            }
        }
        if footprint.is_grounded {
            let feet = position - Vec2::Y * half.y;
            let around = Vec2::new(half.x + side / 2.0, 0.75 * side);
            for square in squares(feet - around, feet + around, side) {
                self.patches.entry(square).or_default().was_stood_on = true;
            }
        }
        places
    }

    pub fn visit_at(&self, point: Vec2) -> Option<Visit> {
        self.patches.get(&square_at(point, self.side))?.visit
    }

    /// The patches that the player has covered, in no particular order.
    pub fn covered(&self) -> impl Iterator<Item = IVec2> {
        let patches = self.patches.iter();
        patches.filter_map(|(square, patch)| patch.visit.and(Some(*square)))
    }

    /// The covered patches whose middles are `wanted`, joined into rows, which are quicker to draw.
    pub fn covered_rows(&self, wanted: impl Fn(Vec2) -> bool) -> Vec<Rect> {
        let is_shaded = |square: IVec2| {
            let middle = (square.as_vec2() + 0.5) * self.side;
            self.visit_at(middle).is_some() && wanted(middle)
        };
        let firsts = self.covered();
        let firsts = firsts.filter(|square| is_shaded(*square) && !is_shaded(square - IVec2::X));
        let row = |first: IVec2| {
            let length = (0..).take_while(|step| is_shaded(first + IVec2::X * *step));
            Rect {
                min: first.as_vec2() * self.side,
                max: (first + IVec2::new(length.count() as i32, 1)).as_vec2() * self.side,
            }
        };
        firsts.map(row).collect()
    }

    /// The stretches of fixed ground in `area` that the player would fit on, and has not stood on.
    /// Places for which `is_deadly` is true are not meant to be stood at, and are left out.
    pub fn missed_ledges(
        &self,
        arena: &Arena,
        area: Rect,
        is_deadly: impl Fn(Vec2) -> bool,
    ) -> Vec<Segment> {
        let Some((shape, min_cosine)) = self.walker else {
            return Vec::new();
        };
        let half = shape.half_size();
        let terrain = arena.shapes.index();
        let mut missed = Vec::new();
        for [from, to] in possible_ledges(arena, area) {
            let extent = (to - from).abs();
            if extent.x == 0.0 || extent.x < min_cosine * extent.length() {
                continue;
            }
            let centre_height = half.y + half.x * (extent.y / extent.x) + 0.5;
            let count = (extent.length() / self.side).ceil().clamp(1.0, 4096.0);
            for step in 0..count as u32 {
                let stretch = [step, step + 1].map(|end| from.lerp(to, end as f32 / count));
                let middle = stretch[0].midpoint(stretch[1]);
                let standing = middle + Vec2::Y * centre_height;
                let patch = self.patches.get(&square_at(middle, self.side));
                if patch.is_none_or(|patch| !patch.was_stood_on)
                    && area.contains(middle)
                    && arena.bounds().contains(standing)
                    && depenetration::is_free(arena, standing, &shape)
                    && !terrain.is_in_fixed_wall((middle + Vec2::Y * 0.25).as_dvec2())
                    && !is_deadly(middle + Vec2::Y)
                {
                    missed.push(stretch);
                }
            }
        }
        missed
    }
}

/// The open tops of the wall cells in `area`, and every edge of the fixed shapes there.
fn possible_ledges(arena: &Arena, area: Rect) -> Vec<Segment> {
    let mut ledges = Vec::new();
    let first = arena.cell_at(area.min);
    let last = arena.cell_at(area.max);
    arena.cells.any_wall(first, last, |cell| {
        if !arena.is_wall(cell + IVec2::Y) {
            let bounds = arena.cell_bounds(cell);
            ledges.push([bounds.max.with_x(bounds.min.x), bounds.max]);
        }
        false
    });
    // The index may give an edge more than once.
    let mut edges = BTreeMap::new();
    let index = &arena.shapes.index().edges;
    index.any(area.min, area.max, |number, edge| {
        edges.insert(number, edge.ends);
        false
    });
    ledges.extend(edges.into_values());
    ledges
}
