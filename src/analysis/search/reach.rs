//! Where a search has got the player to, and what it has missed.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::policy::Moment;
use super::problem::Problem;
use super::ways::WayId;
use crate::sim::body;
use crate::sim::body::Shape;
use crate::sim::character::Control;
use crate::sim::collision::Solid;
use crate::sim::motion::Gravity;
use crate::sim::motion::Velocity;
use crate::sim::steering::{Flee, Flock, Patrol, Seek, Wander};
use crate::sim::terrain::overlap::{RoundedBox, Segment};
use crate::sim::terrain::{Arena, depenetration};

/// The first time that the player's body covered a patch.
#[derive(Clone, Copy)]
pub struct Visit {
    pub way: WayId,
    pub tick: u32,
}

#[derive(Clone, Copy)]
struct Patch {
    covered: Option<Visit>,
    was_stood_on: bool,
}

pub struct Coin {
    pub at: Vec2,
    pub shape: Shape,
    pub is_reached: bool,
}

pub struct Reach {
    /// The side of a patch, in pixels.
    pub side: f32,
    patches: HashMap<IVec2, Patch>,
    /// For the player's middle, in quarter patches and with whether it stood: the earliest tick noted.
    noted: HashMap<(IVec2, bool), u32>,
    /// Those that keep still. Whether a moving one can be caught depends on when.
    pub coins: Vec<Coin>,
    coins_near: HashMap<IVec2, Vec<u32>>,
    pub goals: Vec<Rect>,
    /// Its shape, and the cosine of the steepest slope that it stands on, if it stands with y up.
    walker: Option<(Shape, f32)>,
}

/// Patches a side of the squares that coins are looked up by.
const COIN_SQUARE: f32 = 8.0;

fn squares(area: IRect) -> impl Iterator<Item = IVec2> {
    (area.min.y..=area.max.y)
        .flat_map(move |row| (area.min.x..=area.max.x).map(move |column| IVec2::new(column, row)))
}

fn keeps_still(body: EntityRef) -> bool {
    let steers = body.contains::<Wander>()
        || body.contains::<Seek>()
        || body.contains::<Flee>()
        || body.contains::<Flock>()
        || body.contains::<Patrol>();
    let is_pushed = body
        .get::<Gravity>()
        .is_some_and(|gravity| gravity.0 != Vec2::ZERO)
        || body.get::<Solid>().is_some_and(|solid| solid.enabled);
    !steers
        && !is_pushed
        && body
            .get::<Velocity>()
            .is_none_or(|velocity| velocity.0 == Vec2::ZERO)
}

impl Reach {
    pub(super) fn new(world: &World, problem: &Problem) -> Self {
        let body = |id: u32| body::find(world, id).map(|body| world.entity(body));
        let coins = problem.coins.iter().filter_map(|&(id, at)| {
            Some(Coin {
                at,
                shape: *body(id.0).filter(|body| keeps_still(*body))?.get()?,
                is_reached: false,
            })
        });
        let player = body(problem.player.0);
        let shape: Shape = player
            .and_then(|body| body.get().copied())
            .unwrap_or_default();
        let falls_down = |body: &EntityRef| {
            body.get::<Gravity>()
                .is_some_and(|gravity| gravity.0.x == 0.0 && gravity.0.y < 0.0)
        };
        let control = player
            .filter(falls_down)
            .and_then(|body| body.get::<Control>())
            .filter(|control| control.jumps());
        let mut reach = Self {
            // A very long body is not worth covering with small patches.
            side: (problem.unit / 2.0).max(shape.half_size().max_element() / 8.0),
            patches: default(),
            noted: default(),
            coins: coins.collect(),
            coins_near: default(),
            goals: problem.goals.clone(),
            walker: control.map(|control| (shape, ops::cos(control.max_slope.to_radians()))),
        };
        for (coin, number) in reach.coins.iter().zip(0..) {
            // A step is shorter than a square, but for a dash at a low tick rate.
            let half = (coin.shape.half_size() + shape.half_size())
                .min(Vec2::splat(64.0 * reach.side))
                + COIN_SQUARE * reach.side;
            let [min, max] =
                [coin.at - half, coin.at + half].map(|corner| reach.patch_at(corner / COIN_SQUARE));
            squares(IRect { min, max })
                .for_each(|square| reach.coins_near.entry(square).or_default().push(number));
        }
        reach
    }

    fn patch_at(&self, point: Vec2) -> IVec2 {
        (point / self.side).floor().as_ivec2()
    }

    pub(super) fn note(&mut self, now: &Moment, way: WayId) {
        for &number in self
            .coins_near
            .get(&self.patch_at(now.position / COIN_SQUARE))
            .into_iter()
            .flatten()
        {
            let coin = &mut self.coins[number as usize];
            let both = RoundedBox::of(&now.shape).plus(RoundedBox::of(&coin.shape));
            coin.is_reached =
                coin.is_reached || both.is_crossed_by([now.from - coin.at, now.position - coin.at]);
        }
        let earliest = self
            .noted
            .entry((self.patch_at(2.0 * now.position), now.is_grounded))
            .or_insert(u32::MAX);
        if now.tick >= *earliest {
            return;
        }
        *earliest = now.tick;
        let (empty, half) = (
            Patch {
                covered: None,
                was_stood_on: false,
            },
            now.shape.half_size().min(Vec2::splat(16.0 * self.side)),
        );
        // The patches whose middles it covers, or at least the one that it is in.
        let inner = (half - self.side / 2.0).max(Vec2::ZERO);
        for patch in squares(IRect {
            min: self.patch_at(now.position - inner),
            max: self.patch_at(now.position + inner),
        }) {
            let covered = &mut self.patches.entry(patch).or_insert(empty).covered;
            *covered = covered
                .filter(|visit| visit.tick <= now.tick)
                .or(Some(Visit {
                    way,
                    tick: now.tick,
                }));
        }
        let (feet, around) = (
            now.position - Vec2::Y * half.y,
            Vec2::new(half.x + self.side / 2.0, 0.75 * self.side),
        );
        for patch in squares(IRect {
            min: self.patch_at(feet - around),
            max: self.patch_at(feet + around),
        })
        .filter(|_| now.is_grounded)
        {
            self.patches.entry(patch).or_insert(empty).was_stood_on = true;
        }
    }

    pub fn visit_at(&self, point: Vec2) -> Option<Visit> {
        self.patches.get(&self.patch_at(point))?.covered
    }

    /// In any order.
    pub fn covered(&self) -> impl Iterator<Item = Rect> {
        let covered = self
            .patches
            .iter()
            .filter(|(_, patch)| patch.covered.is_some());
        covered.map(|(patch, _)| Rect {
            min: patch.as_vec2() * self.side,
            max: (patch + 1).as_vec2() * self.side,
        })
    }

    /// The stretches of fixed ground in `area` that the player would fit on, and has not stood on.
    /// `is_deadly` tells the places that are not meant to be stood at.
    pub fn missed_ledges(
        &self,
        arena: &Arena,
        area: Rect,
        is_deadly: impl Fn(Vec2) -> bool,
    ) -> Vec<Segment> {
        let Some((shape, least_up)) = self.walker else {
            return Vec::new();
        };
        let mut tops: Vec<Segment> = Vec::new();
        arena
            .cells
            .any_wall(arena.cell_at(area.min), arena.cell_at(area.max), |cell| {
                let bounds = arena.cell_bounds(cell);
                tops.extend(
                    (!arena.is_wall(cell + IVec2::Y))
                        .then_some([bounds.max.with_x(bounds.min.x), bounds.max]),
                );
                false
            });
        let mut edges = Vec::new();
        arena
            .shapes
            .index()
            .edges
            .any(area.min, area.max, |number, edge| {
                edges.push((number, edge.ends));
                false
            });
        edges.sort_unstable_by_key(|(number, _)| *number);
        edges.dedup_by_key(|(number, _)| *number);
        tops.extend(edges.into_iter().map(|(_, ends)| ends));

        let (half, mut missed) = (shape.half_size(), Vec::new());
        for [from, to] in tops.into_iter().filter(|[from, to]| {
            (to.x - from.x).abs() >= least_up * from.distance(*to) && from.x != to.x
        }) {
            let (count, slope) = (
                (from.distance(to) / self.side).ceil().clamp(1.0, 4096.0),
                ((to.y - from.y) / (to.x - from.x)).abs(),
            );
            for stretch in (0..count as u32)
                .map(|step| [step, step + 1].map(|end| from.lerp(to, end as f32 / count)))
            {
                let middle = stretch[0].midpoint(stretch[1]);
                let standing = middle + Vec2::Y * (half.y + half.x * slope + 0.5);
                let was_stood_on = self
                    .patches
                    .get(&self.patch_at(middle))
                    .is_some_and(|patch| patch.was_stood_on);
                let is_ground = || {
                    depenetration::is_free(arena, standing, &shape)
                        && !arena
                            .shapes
                            .index()
                            .is_in_fixed_wall((middle + Vec2::Y * 0.25).as_dvec2())
                };
                if !was_stood_on
                    && area.contains(middle)
                    && arena.bounds().contains(standing)
                    && is_ground()
                    && !is_deadly(middle + Vec2::Y)
                {
                    missed.push(stretch);
                }
            }
        }
        missed
    }
}
