//! Crouching: a lower shape and a lower speed, with the feet where they were.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use crate::sim::body::{Activity, Shape};
use crate::sim::character::control::controlled::{Controlled, ControlledItem, PRESSED};
use crate::sim::motion::Position;
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field,
};
use crate::sim::terrain::{Arena, depenetration};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Crouch>();
    app.register_state::<CrouchState>();
}

/// Lets a `platformer` crouch while it holds back on the ground. That changes its
/// [`Shape`], and it stays down until there is room to stand.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(CrouchState)]
#[non_exhaustive]
pub struct Crouch {
    /// In pixels.
    pub height: f32,
    /// Its top speed on the ground, in px/s.
    pub speed: f32,
}

impl Default for Crouch {
    fn default() -> Self {
        Self {
            height: 20.0,
            speed: 100.0,
        }
    }
}

impl Behaviour for Crouch {
    const NAME: &str = "crouch";
    const HELP: &str = "A platformer crouches while it holds back.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "crouch.height",
            field!(height),
            ParamType::Number(Scale::new("px", 2.0, 64.0).at_least(0.2)),
            "How tall it is then. It stays down until there is room to stand.",
        ),
        Param::new(
            "crouch.speed",
            field!(speed),
            ParamType::Number(Scale::SPEED),
            "Its top speed then.",
        ),
    ];
}

/// It outlasts [`Crouch`], so that a body which loses that still stands up.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct CrouchState(Option<Shapes>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shapes {
    standing: Shape,
    crouched: Shape,
}

impl CrouchState {
    /// Its height, as a share of its standing height.
    pub fn height_share(&self) -> f32 {
        self.0.map_or(1.0, |own| {
            own.crouched.half_size().y / own.standing.half_size().y
        })
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Croucher {
    crouch: Option<&'static Crouch>,
    state: &'static mut CrouchState,
    shape: &'static mut Shape,
    position: &'static mut Position,
}

pub fn crouch(mut bodies: Query<(Controlled, Croucher)>, arena: Res<Arena>) {
    for (mut body, mut own) in &mut bodies {
        // A slider or a game may have given the body another shape meanwhile.
        let shapes = own.state.0.filter(|shapes| shapes.crouched == *own.shape);
        let standing = shapes.map_or(*own.shape, |shapes| shapes.standing);
        let was_down = own.state.0.is_some();
        let wants_down = own.crouch.is_some()
            && body.control.jumps()
            && body.intent.forward < -PRESSED
            && body.contacts.is_grounded()
            && body.character.activity != Activity::Climbing;
        if !wants_down && !was_down {
            continue;
        }

        let (position, current) = (own.position.0, *own.shape);
        let place_for = |shape: &Shape| position + growth(&body, &current, shape);
        let has_room = |shape: &Shape| {
            body.contacts
                .ceiling()
                .is_none_or(|above| above.entity.is_none())
                && depenetration::has_room(&arena, place_for(shape), shape)
        };
        let is_down = wants_down || !has_room(&standing);
        let lowered = own.crouch.map_or(current, |crouch| {
            lowered(standing, crouch.height, body.character.up)
        });
        let is_taller = lowered.half_size().cmpgt(current.half_size()).any();
        let shape = match is_down {
            false => standing,
            true if is_taller && !has_room(&lowered) => current,
            true => lowered,
        };
        own.position.0 = place_for(&shape);
        own.shape.set_if_neq(shape);
        own.state.0 = is_down.then_some(Shapes {
            standing,
            crouched: shape,
        });

        if is_down && body.contacts.is_grounded() {
            body.character.crouch_speed = own.crouch.map(|crouch| crouch.speed);
        }
        if is_down && body.character.activity == Activity::Free {
            body.character.activity = Activity::Crouching;
        }
    }
}

/// The axis that is nearest to `up`, since a box stays upright.
fn upright(up: Vec2) -> Vec2 {
    if up.x.abs() > up.y.abs() {
        Vec2::X * up.x.signum()
    } else {
        Vec2::Y * if up.y < 0.0 { -1.0 } else { 1.0 }
    }
}

fn lowered(standing: Shape, height: f32, up: Vec2) -> Shape {
    let size = 2.0 * standing.half_size();
    if standing.is_round() {
        return Shape::circle(height.min(size.y) / 2.0);
    }
    let is_height = upright(up).cmpne(Vec2::ZERO);
    Shape::upright_box(Vec2::select(is_height, size.min(Vec2::splat(height)), size))
}

/// How far the centre moves, for the feet to stay put. A circle's feet are where it meets its slope.
fn growth(body: &ControlledItem, from: &Shape, to: &Shape) -> Vec2 {
    let gain = to.half_size() - from.half_size();
    match body.contacts.ground() {
        Some(ground) if to.is_round() => ground.normal * gain.y,
        _ => upright(body.character.up) * gain,
    }
}
