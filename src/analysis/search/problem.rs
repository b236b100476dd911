//! What a search has to know of a level before it starts.

use bevy::prelude::*;
use thiserror::Error;

use crate::sim::body::{BodyId, BodyIndex, KindId, Shape};
use crate::sim::character::Control;
use crate::sim::motion::Position;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::terrain::Arena;

/// Units beyond the level, its start and its goal from which a body is taken to be gone for good.
const MARGIN: f32 = 12.0;

#[derive(Clone, Copy, Debug, Error)]
#[error("no body obeys a player at tick 0; give a kind `control`, and spawn one")]
pub struct NoPlayer;

pub struct Problem {
    pub player: BodyId,
    pub kind: KindId,
    /// The place of its player's input.
    pub slot: usize,
    /// The length that tells places apart: a cell, unless the body is far larger or smaller than one.
    pub unit: f32,
    pub bounds: Rect,
    pub arena: Arena,
    /// The areas and the bodies that win the game.
    pub goals: Vec<Rect>,
    pub is_timed: bool,
    /// The score that a win needs.
    pub needed_score: u32,
    /// The bodies that add to the score.
    pub coins: Vec<(BodyId, Vec2)>,
    /// The other bodies that bear on the player, once the rest have been left out.
    pub others: Vec<BodyId>,
}

impl Problem {
    /// For the lowest id among the bodies of the lowest player.
    pub fn of(world: &World) -> Result<Self, NoPlayer> {
        let stage = world.resource::<Stage>();
        let bodies: Vec<(BodyId, EntityRef)> = world
            .resource::<BodyIndex>()
            .sorted()
            .into_iter()
            .map(|(id, body)| (id, world.entity(body)))
            .collect();
        let controlled = bodies
            .iter()
            .filter_map(|(id, body)| Some((body.get::<Control>()?.player?, *id, *body)));
        let (number, player, body) = controlled
            .min_by_key(|(number, id, _)| (*number, *id))
            .ok_or(NoPlayer)?;
        let (&kind, &Position(start), shape) = body
            .get_components::<(&KindId, &Position, &Shape)>()
            .map_err(|_| NoPlayer)?;
        let size = (2.0 * shape.half_size()).max(Vec2::ONE);
        let unit = stage
            .arena
            .cell
            .min_element()
            .clamp(size.min_element(), 4.0 * size.max_element());

        let touched_to = |effect: Effect, name: &str| {
            stage
                .rules
                .0
                .values()
                .any(|rule| rule.then == effect && &*rule.touches == name)
        };
        let bodies_touched_to = |effect: Effect| {
            let kinds: Vec<KindId> = stage
                .kinds
                .iter()
                .filter(|(_, kind)| touched_to(effect, &kind.name))
                .map(|(id, _)| id)
                .collect();
            let own = bodies
                .iter()
                .filter(move |(_, body)| body.get().is_some_and(|kind| kinds.contains(kind)));
            own.filter_map(|(id, body)| {
                Some((
                    *id,
                    Rect::from_center_half_size(
                        body.get::<Position>()?.0,
                        body.get::<Shape>()?.half_size(),
                    ),
                ))
            })
        };
        let zones = stage
            .zones()
            .filter(|zone| touched_to(Effect::Win, zone.name()))
            .map(|zone| zone.outline.bounds);
        let goals: Vec<Rect> = stage
            .goal
            .iter()
            .map(|goal| goal.into)
            .chain(zones)
            .chain(bodies_touched_to(Effect::Win).map(|(_, area)| area))
            .collect();
        let win_scores = stage
            .rules
            .0
            .values()
            .filter(|rule| rule.then == Effect::Win)
            .map(|rule| rule.score);
        Ok(Self {
            player,
            kind,
            slot: number as usize - 1,
            unit,
            bounds: goals
                .iter()
                .fold(stage.arena.bounds().union_point(start), |all, goal| {
                    all.union(*goal)
                })
                .inflate(MARGIN * unit),
            arena: stage.arena.clone(),
            needed_score: win_scores
                .chain(stage.goal.as_ref().map(|_| 0))
                .min()
                .unwrap_or(0),
            goals,
            is_timed: stage
                .goal
                .as_ref()
                .is_some_and(|goal| goal.within.is_some()),
            coins: bodies_touched_to(Effect::Collect)
                .map(|(id, area)| (id, area.center()))
                .collect(),
            others: Vec::new(),
        })
    }

    /// The square of this many units a side that a point is in.
    pub fn square(&self, point: Vec2, units: f32) -> IVec2 {
        (point / (units * self.unit)).floor().as_ivec2()
    }
}
