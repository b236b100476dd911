//! What a search has to know about a level before it starts.

use bevy::prelude::*;
use thiserror::Error;

use crate::sim::body::{BodyId, BodyIndex, KindId, Shape};
use crate::sim::character::Control;
use crate::sim::motion::Position;
use crate::sim::replay::ActionLog;
use crate::sim::replay::Stage;
use crate::sim::rules::CRUSH;
use crate::sim::rules::Effect;
use crate::sim::terrain::Arena;
use crate::sim::tick::Clock;

/// A player this many units outside the level, its start and its goals is taken to be gone.
const MARGIN: f32 = 12.0;
/// A nearby body makes a state count as distinct. In a larger crowd nearly every state would.
const MAX_OTHERS: usize = 64;

#[derive(Clone, Copy, Debug, Error)]
#[error("no body obeys a player at tick 0; give a kind `control`, and spawn one")]
pub struct NoPlayer;

pub struct Problem {
    pub player: BodyId,
    pub kind: KindId,
    /// The player's index in `Controls::players`.
    pub slot: usize,
    /// The length that tells places apart: a cell, unless the player is far larger or smaller.
    pub unit: f32,
    pub bounds: Rect,
    dt: f32,
    pub arena: Arena,
    /// The areas and the bodies that win the game.
    pub goals: Vec<Rect>,
    pub is_timed: bool,
    /// The score that a win needs.
    pub needed_score: u32,
    /// The bodies that add to the score, by id, each with its bounds at the start.
    pub coins: Vec<(BodyId, Rect)>,
    /// The other bodies that can affect the player. [`Self::list_others`] fills this in.
    pub others: Vec<BodyId>,
}

impl Problem {
    /// The search plays the body with the lowest id among those of the lowest player.
    pub fn of(world: &World) -> Result<Self, NoPlayer> {
        let stage = world.resource::<Stage>();
        let (number, player, body) = bodies(world)
            .filter_map(|(id, body)| Some((body.get::<Control>()?.player?, id, body)))
            .min_by_key(|(number, id, _)| (*number, *id))
            .ok_or(NoPlayer)?;
        let (&kind, &Position(start), shape) = body
            .get_components::<(&KindId, &Position, &Shape)>()
            .map_err(|_| NoPlayer)?;
        let size = (2.0 * shape.half_size()).max(Vec2::ONE);
        let cell = stage.arena.cell.min_element();
        let unit = cell.clamp(size.min_element(), 4.0 * size.max_element());

        let mut goals: Vec<Rect> = stage.goal.iter().map(|goal| goal.into).collect();
        for zone in stage.zones() {
            if has_rule(stage, zone.name(), Effect::Win) {
                goals.push(zone.reach());
            }
        }
        for (_, area) in bodies_with_rule(world, Effect::Win) {
            goals.push(area);
        }
        let level = stage.arena.bounds().union_point(start);
        let bounds = goals.iter().fold(level, |all, goal| all.union(*goal));

        // A `[goal]` wins at any score.
        let wins = stage.rules.0.values();
        let wins = wins.filter(|rule| rule.then == Effect::Win && stage.goal.is_none());
        Ok(Self {
            player,
            kind,
            slot: number as usize - 1,
            unit,
            bounds: bounds.inflate(MARGIN * unit),
            dt: world.resource::<Clock>().dt,
            arena: stage.arena.clone(),
            needed_score: wins
                .map(|rule| rule.score.given(world.resource()))
                .min()
                .unwrap_or(0),
            goals,
            is_timed: stage.goal.iter().any(|goal| goal.within.is_some()),
            coins: bodies_with_rule(world, Effect::Collect),
            others: Vec::new(),
        })
    }

    pub fn list_others(&mut self, pruned: &World) {
        let is_coin = |id: &BodyId| self.coins.binary_search_by_key(id, |coin| coin.0).is_ok();
        let ids = bodies(pruned).map(|(id, _)| id);
        let others: Vec<BodyId> = ids
            .filter(|id| *id != self.player && !is_coin(id))
            .collect();
        if others.len() <= MAX_OTHERS {
            self.others = others;
        }
    }

    /// Rounded up, so it is at least one.
    pub fn ticks_in(&self, seconds: f32) -> u32 {
        (seconds / self.dt).ceil() as u32
    }

    /// Whether the level lacks anything that could win it. What a script or a rule brings later is
    /// not looked into.
    pub fn has_no_ending(&self, world: &World) -> bool {
        let mut later = world
            .resource::<ActionLog>()
            .iter()
            .filter(|(stamp, _)| stamp.tick > 0);
        let mut rules = world.resource::<Stage>().rules.0.values();
        self.goals.is_empty()
            && later.all(|(_, action)| !action.is_design())
            && rules.all(|rule| {
                rule.then != Effect::Become && (rule.then != Effect::Win || &*rule.touches != CRUSH)
            })
    }

    /// The square that holds `point`, on a grid whose squares are `units` wide.
    pub fn square(&self, point: Vec2, units: f32) -> IVec2 {
        (point / (units * self.unit)).floor().as_ivec2()
    }
}

/// Every body, in order of id.
pub fn bodies(world: &World) -> impl Iterator<Item = (BodyId, EntityRef<'_>)> {
    let sorted = world.resource::<BodyIndex>().sorted().into_iter();
    sorted.map(|(id, body)| (id, world.entity(body)))
}

/// Whether touching the kind or zone called `name` can have this effect.
fn has_rule(stage: &Stage, name: &str, effect: Effect) -> bool {
    let mut rules = stage.rules.0.values();
    rules.any(|rule| rule.then == effect && &*rule.touches == name)
}

/// The id and bounds of each body that has this effect when it is touched.
fn bodies_with_rule(world: &World, effect: Effect) -> Vec<(BodyId, Rect)> {
    let stage = world.resource::<Stage>();
    let mut kinds: Vec<_> = stage.kinds.iter().collect();
    kinds.retain(|(_, kind)| has_rule(stage, &kind.name, effect));
    let mut found = Vec::new();
    for (id, body) in bodies(world) {
        if let Ok((kind, position, shape)) = body.get_components::<(&KindId, &Position, &Shape)>()
            && kinds.iter().any(|(id, _)| id == kind)
        {
            let area = Rect::from_center_half_size(position.0, shape.half_size());
            found.push((id, area));
        }
    }
    found
}
