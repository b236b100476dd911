//! Which of a kind's numbers its script has, and what of the kind is left out.

use bevy::prelude::*;

use super::godot_text::{float, vector};
use crate::import::godot::text::script::{SCRIPTED, variable_name};
use crate::import::level::flip_y;
use crate::sim::animation::SpriteAnim;
use crate::sim::body::KindDef;
use crate::sim::body::kinds::is_essential;
use crate::sim::character::{Control, Scheme};
use crate::sim::motion::Gravity;
use crate::sim::params::{BehaviourType, DynParams, ParamSpec, Value};
use crate::sim::terrain::{Medium, Zone};

/// The inspector's groups, each with its keys. One with a star is left out while it is at its
/// default, where it changes nothing.
pub const GROUPS: [(&str, &str); 10] = [
    (
        "Steering",
        "control.speed control.run_speed control.turn_rate control.accel control.brake \
         control.turn_brake control.excess_brake",
    ),
    (
        "Steering in the air",
        "*control.air_control control.air_accel control.air_brake",
    ),
    (
        "Jump",
        "control.jump_height control.run_jump_height control.jump_cut *control.jump_hold \
         *control.release_gravity *control.air_jumps control.coyote control.buffer",
    ),
    ("Forces", "gravity *drag restitution"),
    (
        "Fall",
        "*control.fall_gravity control.max_fall *control.fast_fall *control.apex_gravity \
         *control.apex_speed",
    ),
    (
        "Terrain",
        "control.max_slope *control.step_up *control.corner_nudge *control.climb_speed",
    ),
    (
        "Dash",
        "dash.distance dash.time dash.cooldown dash.in_air dash.end_speed",
    ),
    ("Wall jump", "wall_jump.slide wall_jump.push wall_jump.lock"),
    ("Crouch", "crouch.height crouch.speed"),
    ("Ledge grab", "ledge_grab.speed"),
];

/// What a game's levels have that a platformer needs a move for.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    pub has_ladders: bool,
    pub water: Option<Medium>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub group: &'static str,
    pub spec: &'static ParamSpec,
    /// As the script writes it.
    pub value: String,
    /// Whether the kind uses it. The others matter only to a script that was exported earlier.
    pub is_used: bool,
}

pub fn of_kind(kind: &KindDef, scheme: Scheme, around: Surroundings) -> Vec<Variable> {
    let is_platformer = scheme == Scheme::Platformer;
    let fall = kind
        .get::<Control>()
        .map(|control| control.fall)
        .unwrap_or_default();
    let usual = Control::default().fall;
    let hangs = (fall.apex_gravity, fall.apex_speed) != (usual.apex_gravity, usual.apex_speed);
    let mut kind = kind.clone();
    if is_platformer && kind.get::<Gravity>().is_none() {
        kind.insert(Gravity(Vec2::ZERO));
    }
    let mut variables = Vec::new();
    for (group, keys) in GROUPS {
        for listed in keys.split(' ') {
            let key = listed.trim_start_matches('*');
            let Some((own, index)) = kind
                .behaviours()
                .find_map(|own| Some((own, own.index_of(key)?)))
            else {
                continue;
            };
            let (spec, value) = (own.spec(index), own.get(index));
            let is_used = own.applies(index)
                && match key
                    .split('.')
                    .next()
                    .filter(|_| !key.starts_with("control"))
                    .unwrap_or(key)
                {
                    "restitution" => !is_platformer && value != Value::Number(0.0),
                    "wall_jump" | "crouch" | "ledge_grab" => is_platformer,
                    "control.apex_gravity" | "control.apex_speed" => hangs,
                    "control.climb_speed" if around.has_ladders => true,
                    _ => key == listed || value != own.default_of(index),
                };
            let value = match value {
                Value::Number(count) if spec.param_type.scale().is_some_and(|own| own.whole) => {
                    count.to_string()
                }
                Value::Number(number) => float(number),
                Value::Pair(pull) if is_platformer => float(pull.length()),
                Value::Pair(pull) => vector(flip_y(pull)),
                _ => continue,
            };
            variables.push(Variable {
                name: variable_name(key),
                group,
                spec,
                value,
                is_used,
            });
        }
    }
    variables.extend(
        around
            .water
            .filter(|_| is_platformer)
            .into_iter()
            .flat_map(of_water),
    );
    variables
}

fn of_water(water: Medium) -> impl Iterator<Item = Variable> {
    let specs = Zone::default().specs();
    [("gravity", water.gravity), ("drag", water.drag)]
        .into_iter()
        .filter_map(move |(key, value)| {
            Some(Variable {
                name: format!("water_{key}"),
                group: "Water",
                spec: specs.iter().find(|spec| spec.key == key)?,
                value: float(value),
                is_used: true,
            })
        })
}

/// What the kind does that its script will not, each as the end of a sentence.
pub fn left_out(kind: &KindDef, control: &Control) -> Vec<String> {
    let mut left_out = Vec::new();
    for own in kind.behaviours() {
        let behaviour = own.behaviour_type();
        let is_idle = matches!(behaviour.name, "friction" | "restitution")
            && own.get(0) == Value::Number(0.0);
        let is_exported = match behaviour.name {
            "restitution" => !control.jumps(),
            _ => {
                SCRIPTED.contains(&behaviour)
                    || is_essential(behaviour)
                    || behaviour == BehaviourType::of::<SpriteAnim>()
            }
        };
        if !is_exported && !is_idle {
            left_out.push(format!("its `{}` is not exported", behaviour.name));
        }
    }
    let pull = kind
        .get::<Gravity>()
        .map_or(Vec2::ZERO, |gravity| gravity.0);
    if control.jumps() && (pull.x != 0.0 || pull.y > 0.0) {
        left_out.push("its gravity pulls straight down in Godot".to_owned());
    }
    if control.player != Some(1) {
        left_out.push("it reads player 1's actions in Godot; rename them in its script".to_owned());
    }
    left_out
}
