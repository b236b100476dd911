//! The players' keys and sticks, and the pointer.

use bevy::prelude::*;

use crate::sim::limits::MAX_PLAYERS;
use crate::sim::params::choices;

/// Something that a player can hold down. What it does depends on the control scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ControlKey {
    /// Along the heading, or up the screen.
    Forward,
    /// Against the heading, or down the screen.
    Back,
    /// Turn or run left.
    Left,
    /// Turn or run right.
    Right,
    /// Sidestep to the left.
    StrafeLeft,
    /// Sidestep to the right.
    StrafeRight,
    /// Jump, in the platformer scheme.
    Jump,
    /// Dash, for a body that has a [`Dash`](crate::behaviours::Dash).
    Dash,
    /// Go at `control.run_speed`.
    Run,
}

choices!(ControlKey {
    Forward = "forward",
    Back = "back",
    Left = "left",
    Right = "right",
    StrafeLeft = "strafe-left",
    StrafeRight = "strafe-right",
    Jump = "jump",
    Dash = "dash",
    Run = "run",
});

impl ControlKey {
    pub(crate) const ALL: [Self; 9] = [
        Self::Forward,
        Self::Back,
        Self::Left,
        Self::Right,
        Self::StrafeLeft,
        Self::StrafeRight,
        Self::Jump,
        Self::Dash,
        Self::Run,
    ];
}

/// Player 1's keys, which become the [`Intent`](crate::Intent) of that player's bodies, and the
/// pointer. A game writes it before [`TickSet::Steer`](crate::TickSet::Steer).
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// The wanderlab window has further players.
    pub(crate) players: [PlayerInput; MAX_PLAYERS],
    /// The pointer, in arena pixels. Without one, its seekers wait.
    pub pointer: Option<Vec2>,
}

impl Controls {
    /// Holds a key down, or lets it go.
    pub fn set(&mut self, key: ControlKey, held: bool) {
        self.players[0].set(key, held);
    }

    pub(crate) fn holding(keys: impl IntoIterator<Item = ControlKey>) -> Self {
        let mut controls = Self::default();
        controls.players[0] = PlayerInput::holding(keys);
        controls
    }

    pub(crate) fn holds_any(&self) -> bool {
        self.players.iter().any(PlayerInput::is_active)
    }
}

/// One player's keys and stick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayerInput {
    held: [bool; ControlKey::ALL.len()],
    /// Right and forward, after the dead zone.
    pub stick: Vec2,
}

impl PlayerInput {
    pub fn holding(keys: impl IntoIterator<Item = ControlKey>) -> Self {
        let mut input = Self::default();
        for key in keys {
            input.set(key, true);
        }
        input
    }

    pub fn set(&mut self, key: ControlKey, held: bool) {
        self.held[key as usize] = held;
    }

    pub fn holds(&self, key: ControlKey) -> bool {
        self.held[key as usize]
    }

    pub fn is_active(&self) -> bool {
        *self != Self::default()
    }

    pub fn held(self) -> impl Iterator<Item = ControlKey> {
        let keys = ControlKey::ALL.into_iter();
        keys.filter(move |&key| self.holds(key))
    }

    /// 1, -1, or 0 when neither key or both are down.
    pub fn axis(&self, positive: ControlKey, negative: ControlKey) -> f32 {
        f32::from(i8::from(self.holds(positive)) - i8::from(self.holds(negative)))
    }
}
