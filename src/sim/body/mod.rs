//! What a body is, apart from its motion: its id, kind and shape, its input and its contacts.

mod character;
pub mod contacts;
mod controls;
pub mod fall_profile;
pub mod id;
mod intent;
pub mod kinds;
pub mod motor;
mod rng;
pub mod shape;
pub mod tint;

use bevy::prelude::*;

pub use self::character::{Activity, Character, GroundFrame};
pub use self::contacts::{Contact, ContactLog, Contacts};
pub use self::controls::{ControlKey, Controls, PlayerInput};
pub use self::id::{BodyId, BodyIndex, NextId, count, find};
pub use self::intent::Intent;
pub use self::kinds::{KindDef, KindError, KindId, Kinds};
pub use self::motor::Motor;
pub use self::rng::{BodyRng, Seed};
pub use self::shape::Shape;
pub use self::tint::Tint;
use super::params::RegisterState;

pub fn plugin(app: &mut App) {
    app.init_resource::<BodyIndex>()
        .init_resource::<NextId>()
        .init_resource::<Seed>()
        .register_resource_state::<Controls>()
        .init_resource::<Kinds>()
        .register_state::<KindId>()
        .register_state::<Intent>()
        .register_state::<Contacts>()
        .register_state::<ContactLog>()
        .register_state::<Motor>()
        .register_state::<Character>();
}
