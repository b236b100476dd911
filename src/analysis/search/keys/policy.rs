//! The keys that a search tries. They are random, but have a player's habits: jumping at an edge,
//! dashing at the top of a jump, kicking off walls, and waiting for platforms.

use bevy::prelude::*;

use crate::analysis::search::player_state::PlayerState;
use crate::sim::body::ControlKey::{
    self, Back, Dash, Forward, Jump, Left, Right, Run, StrafeLeft, StrafeRight,
};
use crate::sim::body::{BodyRng, PlayerInput};
use crate::sim::character::Scheme;

/// Seconds that round up to one tick at any tick rate.
const ONE_TICK: f32 = 1e-4;

pub struct Policy {
    pub rng: BodyRng,
    memory: Memory,
}

/// What the policy remembers from one choice to the next.
#[derive(Default)]
struct Memory {
    has_chosen: bool,
    /// The number of choices for which it will go on standing still.
    waits: u32,
    /// A choice that waits a tick, because a held button must be released to be pressed again.
    deferred: Option<(PlayerInput, f32)>,
    was_grounded: bool,
}

impl Policy {
    pub fn new(rng: BodyRng) -> Self {
        let memory = Memory::default();
        Self { rng, memory }
    }

    pub fn is_waiting(&self) -> bool {
        self.memory.waits > 0
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.rng.unit() < probability
    }

    /// Holds one of two opposite keys, each with its probability, or else neither.
    fn pick(&mut self, keys: &mut PlayerInput, pair: [(ControlKey, f32); 2]) {
        let [(first, of_first), (second, of_second)] = pair;
        let draw = self.rng.unit();
        keys.set(first, draw < of_first);
        keys.set(second, (of_first..of_first + of_second).contains(&draw));
    }

    /// The next keys, and the seconds to hold them for.
    pub fn choose(&mut self, player: &PlayerState) -> (PlayerInput, f32) {
        if let Some(choice) = self.memory.deferred.take() {
            return choice;
        }
        let is_first = !self.memory.has_chosen;
        self.memory.has_chosen = true;
        if is_first && player.neighbour.is_some() && player.has_footing() && self.chance(0.2) {
            self.memory.waits = self.rng.between(1.0, 6.0) as u32;
        }
        if self.is_waiting() {
            self.memory.waits -= 1;
            return (PlayerInput::default(), 0.25);
        }
        let mut keys = player.keys;
        let seconds = self.rng.between(0.02, 0.2);
        let turns = is_first && self.chance(0.5) || self.chance(0.1) || !keys.is_active();
        let is_airborne = player.up != Vec2::ZERO && !player.is_grounded;
        let is_at_apex = is_airborne && player.velocity.dot(player.up).abs() < 0.3;
        let dashes = player.can_dash && self.chance(if is_at_apex { 0.3 } else { 0.07 });
        keys.set(Dash, dashes);
        if player.can_run && (is_first || turns) {
            keys.set(Run, self.chance(0.75));
        }
        let mut jumps = false;
        if player.scheme == Scheme::Platformer {
            jumps = self.side_view(player, &mut keys, turns);
        } else {
            self.top_down(player, &mut keys, turns);
        }
        if jumps && player.keys.holds(Jump) || dashes && player.keys.holds(Dash) {
            self.memory.deferred = Some((keys, seconds));
            keys.set(Jump, keys.holds(Jump) && !jumps);
            keys.set(Dash, false);
            return (keys, ONE_TICK);
        }
        (keys, seconds)
    }

    fn top_down(&mut self, player: &PlayerState, keys: &mut PlayerInput, turns: bool) {
        if player.scheme == Scheme::EightWay && (turns || self.chance(0.1)) {
            self.pick(keys, [(Left, 0.36), (Right, 0.36)]);
            self.pick(keys, [(Forward, 0.36), (Back, 0.36)]);
        } else if player.scheme != Scheme::EightWay && (turns || self.chance(0.4)) {
            self.pick(keys, [(Left, 0.25), (Right, 0.25)]);
            self.pick(keys, [(Forward, 0.7), (Back, 0.1)]);
            self.pick(keys, [(StrafeLeft, 0.06), (StrafeRight, 0.06)]);
        }
    }

    /// Returns whether it wants a new press of jump.
    fn side_view(&mut self, player: &PlayerState, keys: &mut PlayerInput, turns: bool) -> bool {
        let is_rising = player.is_rising();
        let has_left_ledge = self.memory.was_grounded && !player.is_grounded && !is_rising;
        self.memory.was_grounded = player.is_grounded;
        let is_climbing = player.is_at_ladder && (keys.holds(Forward) || keys.holds(Back));
        let jumps = self.chance(if player.is_hanging {
            0.25
        } else if has_left_ledge || player.can_swim {
            0.6
        } else if player.can_wall_jump {
            if is_rising { 0.3 } else { 0.7 }
        } else if is_climbing {
            0.05
        } else if player.is_grounded {
            0.35
        } else if player.air_jumps > 0 && !is_rising {
            0.4
        } else if is_rising || player.keys.holds(Jump) {
            0.0
        } else {
            // A press while falling may still count, through coyote time or the jump buffer.
            0.15
        });
        let holds_jump = jumps || keys.holds(Jump) && !player.is_grounded && !self.chance(0.04);
        keys.set(Jump, holds_jump);
        if turns || jumps && player.can_wall_jump && self.chance(0.7) {
            self.pick(keys, [(Left, 0.46), (Right, 0.46)]);
        }
        if keys.holds(Dash) {
            self.pick(keys, [(Forward, 0.45), (Back, 0.05)]);
        } else if player.is_hanging {
            self.pick(keys, [(Forward, 0.8), (Back, 0.1)]);
        } else if player.is_at_ladder && (!is_climbing || turns) {
            self.pick(keys, [(Forward, 0.5), (Back, 0.2)]);
            if (keys.holds(Forward) || keys.holds(Back)) && self.chance(0.8) {
                self.pick(keys, [(Left, 0.0), (Right, 0.0)]);
            }
        } else if !player.is_at_ladder {
            let can_drop = jumps && player.is_on_one_way;
            // A wall in the way may have a tunnel under it.
            let may_crawl = player.can_crouch && player.is_grounded && !jumps;
            let back_chance = match may_crawl {
                true if player.is_at_wall || keys.holds(Back) => 0.6,
                true => 0.03,
                false if can_drop => 0.3,
                false => 0.0,
            };
            self.pick(keys, [(Forward, 0.0), (Back, back_chance)]);
        }
        jumps
    }
}
