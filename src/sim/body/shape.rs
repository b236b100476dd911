//! The space that a body takes.

use bevy::prelude::*;

use crate::sim::params::{
    Behaviour, Param, ParamType, ParamValue, RegisterBehaviour, Scale, Value,
};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Shape>();
}

/// A body's collision shape. The default is a circle of radius 8.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
pub struct Shape {
    /// Zero for a circle. Both shapes are a box grown by a radius, so one solver serves them.
    pub(crate) half_box: Vec2,
    /// Zero for a box.
    pub(crate) radius: f32,
}

impl Shape {
    /// What a body has until a game or a kind gives it a shape. It acts as the default circle, and
    /// only the sign of its zero tells it from one that a game chose.
    pub(crate) const PLACEHOLDER: Self = Self {
        half_box: Vec2::splat(-0.0),
        radius: 8.0,
    };

    /// A circle, with its radius in pixels.
    pub fn circle(radius: f32) -> Self {
        Self {
            half_box: Vec2::ZERO,
            radius,
        }
    }

    /// A box that stays upright, with its width and height in pixels.
    pub fn upright_box(size: Vec2) -> Self {
        Self {
            half_box: size / 2.0,
            radius: 0.0,
        }
    }

    /// Half the width and half the height.
    #[inline]
    pub fn half_size(&self) -> Vec2 {
        self.half_box + self.radius
    }

    pub(crate) fn is_placeholder(&self) -> bool {
        *self == Self::PLACEHOLDER && self.half_box.x.is_sign_negative()
    }

    pub(crate) fn is_round(&self) -> bool {
        self.radius > 0.0
    }

    fn set_radius(&mut self, value: &Value) {
        if let Some(radius) = f32::from_value(value) {
            *self = Self::circle(radius);
        }
    }

    fn set_box(&mut self, value: &Value) {
        *self = match Vec2::from_value(value) {
            Some(size) => Self::upright_box(size),
            None => Self::circle(self.half_size().min_element()),
        };
    }
}

impl Default for Shape {
    fn default() -> Self {
        Self::circle(8.0)
    }
}

impl Behaviour for Shape {
    const NAME: &str = "shape";
    const HELP: &str = "A circle, or a box that stays upright.";
    const PARAMS: &[Param<Self>] = &[
        Param::<Self>::new(
            "radius",
            (
                |shape| Value::Number(shape.half_size().min_element()),
                Self::set_radius,
            ),
            ParamType::Number(Scale::new("px", 1.0, 64.0).at_least(0.1)),
            "The radius of a round body.",
        )
        .only_if(Self::is_round),
        Param::<Self>::new(
            "box",
            (
                |shape| (!shape.is_round()).then(|| shape.half_box * 2.0).to_value(),
                Self::set_box,
            ),
            ParamType::Pair(Scale::new("px", 2.0, 128.0).at_least(0.2)),
            "The width and height of an upright box, instead of `radius`.",
        )
        .optional("round")
        // The panel has a choice of round or box, which switches this on.
        .only_if(|shape| !shape.is_round()),
    ];
}
