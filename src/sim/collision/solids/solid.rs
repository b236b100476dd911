//! The component that makes a body collide with others.

use bevy::prelude::*;

use crate::sim::motion::Position;
use crate::sim::params::{Behaviour, Param, ParamType, Scale, field};

/// Collides with other solid bodies, at the larger restitution of the two.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position)]
#[non_exhaustive]
pub struct Solid {
    /// The file's `solid`. The default is false, as it is there, so make one with [`Solid::new`].
    pub enabled: bool,
    /// More than zero. Only the ratio between two bodies matters.
    pub mass: f32,
}

impl Solid {
    /// A body that collides, with this mass.
    pub fn new(mass: f32) -> Self {
        Self {
            enabled: true,
            mass,
        }
    }

    /// One over the mass. It is zero only if the body is not enabled.
    #[inline]
    pub(crate) fn inverse_mass(&self) -> f32 {
        if self.enabled {
            1.0 / self.mass + f32::MIN_POSITIVE
        } else {
            0.0
        }
    }
}

impl Default for Solid {
    fn default() -> Self {
        Self {
            enabled: false,
            mass: 1.0,
        }
    }
}

impl Behaviour for Solid {
    const NAME: &str = "solid";
    const HELP: &str = "Collides with other solid bodies.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "solid",
            field!(enabled),
            ParamType::Toggle,
            "Collides with other solid bodies, at the larger restitution of the two.",
        ),
        Param::new(
            "mass",
            field!(mass),
            ParamType::Number(Scale::new("kg", 0.1, 20.0).at_least(0.001)),
            "How hard it is to shove. Only the ratio between two solid bodies matters.",
        ),
    ];
}
