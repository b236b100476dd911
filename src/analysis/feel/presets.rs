//! Tunings to start from. Their lengths are in cells, so they suit any map.

use bevy::prelude::*;

use crate::sim::character::{Control, Dash, Scheme, WallJump};
use crate::sim::motion::Gravity;
use crate::sim::params::{BehaviourType, DynBehaviour, ParamId, Value};
use crate::sim::replay::{Action, Address, Owner};
use crate::sim::simulation::built_in_registry;

/// The side of a cell that the behaviours' defaults were chosen for.
const USUAL_CELL: f32 = 32.0;

pub const PRESETS: [(&str, &str); 4] = [
    (
        "floaty",
        "A slow, high jump that hangs, and gentle steering.",
    ),
    (
        "tight",
        "Starts and stops at once, with a quick jump and a quicker fall.",
    ),
    (
        "heavy",
        "Slow to start and to turn, with a low jump and little say in the air.",
    ),
    ("icy", "Fast, and slides a long way."),
];

/// A key, and its value in each preset.
const STEERING: [(&str, [f32; 4]); 4] = [
    ("control.speed", [6.0, 8.0, 6.5, 9.0]),
    ("control.accel", [25.0, 110.0, 18.0, 12.0]),
    ("control.brake", [20.0, 140.0, 30.0, 4.0]),
    ("control.turn_brake", [35.0, 220.0, 35.0, 14.0]),
];
const JUMPING: [(&str, [f32; 4]); 7] = [
    ("gravity", [24.0, 62.0, 85.0, 50.0]),
    ("control.jump_height", [4.25, 3.25, 2.5, 3.25]),
    ("control.jump_cut", [0.6, 0.35, 0.7, 0.5]),
    ("control.air_control", [1.0, 0.85, 0.4, 1.0]),
    ("control.fall_gravity", [0.9, 1.5, 1.6, 1.2]),
    ("control.max_fall", [9.0, 22.0, 36.0, 22.0]),
    ("control.apex_gravity", [0.5, 0.6, 1.0, 1.0]),
];

fn is_length(param: ParamId) -> bool {
    param
        .spec()
        .param_type
        .scale()
        .is_some_and(|scale| scale.unit.starts_with("px"))
}

fn set(owner: Owner, param: ParamId, value: Value) -> Action {
    let (low, high) = param
        .spec()
        .param_type
        .scale()
        .map_or((f32::MIN, f32::MAX), |scale| scale.limit);
    let value = match value {
        Value::Number(number) => Value::Number(number.clamp(low, high)),
        Value::Pair(pair) => Value::Pair(pair.clamp(Vec2::splat(low), Vec2::splat(high))),
        other => other,
    };
    Action::Set(Address::Param(owner, param), value.into())
}

/// The edits that give the nth preset to an owner with this `control` and `gravity`.
pub fn apply(
    nth: usize,
    owner: Owner,
    control: &Control,
    gravity: Option<&Gravity>,
    cell: f32,
) -> Vec<Action> {
    let down = gravity.map_or(Vec2::NEG_Y, |gravity| gravity.0.normalize_or(Vec2::NEG_Y));
    let rows = STEERING
        .iter()
        .chain(JUMPING.iter().filter(|_| control.jumps()));
    let edit = |(key, values): &(&str, [f32; 4])| {
        let param = built_in_registry().param(key).ok()?;
        let amount = values[nth] * if is_length(param) { cell } else { 1.0 };
        Some(set(
            owner,
            param,
            if *key == "gravity" {
                Value::Pair(down * amount)
            } else {
                Value::Number(amount)
            },
        ))
    };
    rows.filter_map(edit).collect()
}

/// The edits that scale a move's lengths to the cell, of those that are still at their defaults.
pub fn fit_to_cell(owner: Owner, own: &dyn DynBehaviour, cell: f32) -> Vec<Action> {
    let moves = [
        BehaviourType::of::<Control>(),
        BehaviourType::of::<Gravity>(),
        BehaviourType::of::<Dash>(),
        BehaviourType::of::<WallJump>(),
    ];
    let (behaviour, scale) = (own.behaviour_type(), cell / USUAL_CELL);
    let lengths = behaviour
        .params()
        .filter(|param| moves.contains(&behaviour) && is_length(*param));
    let edit = |param: ParamId| {
        let value = own.get(param.index);
        let scaled = match value {
            Value::Number(number) => Value::Number(number * scale),
            Value::Pair(pair) => Value::Pair(pair * scale),
            _ => return None,
        };
        (value == own.default_of(param.index) && scaled != value).then(|| set(owner, param, scaled))
    };
    lengths.filter_map(edit).collect()
}

/// What else choosing a scheme changes. A platformer cannot jump without gravity.
pub fn with_scheme(
    owner: Owner,
    scheme: Scheme,
    control: &Control,
    has_gravity: bool,
    cell: f32,
) -> Vec<Action> {
    let mut actions = fit_to_cell(owner, control, cell);
    if scheme == Scheme::Platformer && !has_gravity {
        actions.push(Action::Attach(owner, BehaviourType::of::<Gravity>()));
        actions.extend(fit_to_cell(owner, &Gravity::default(), cell));
    }
    actions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::feel::{FeelRig, Figure};
    use crate::scene::SceneFile;
    use crate::sim::body::KindId;

    const OWNER: Owner = Owner::Kind(KindId(0));

    fn measured(actions: Vec<Action>) -> [f32; 3] {
        let mut stage = SceneFile::parse("kind.a.control.scheme = 'platformer'")
            .unwrap()
            .setup
            .stage;
        actions
            .iter()
            .for_each(|action| stage.perform(action).unwrap());
        let mut rig = FeelRig::new(&stage, KindId(0), 60.0).unwrap();
        [
            Figure::JumpHeight,
            Figure::AirTime,
            Figure::StoppingDistance,
        ]
        .map(|figure| rig.measure(figure).unwrap())
    }

    #[test]
    fn each_preset_earns_its_name() {
        let control = Control::new(Scheme::Platformer, 0.0);
        let [floaty, tight, heavy, icy] =
            [0, 1, 2, 3].map(|nth| measured(apply(nth, OWNER, &control, None, 32.0)));
        assert!(floaty[1] > 1.5 * tight[1] && heavy[0] < tight[0] && heavy[1] < tight[1]);
        assert!(tight[2] < 8.0 && icy[2] > 300.0);
        assert_eq!(
            apply(0, OWNER, &control, None, 32.0).len(),
            STEERING.len() + JUMPING.len()
        );
    }

    #[test]
    fn a_preset_or_a_new_scheme_on_a_larger_cell_jumps_as_many_cells_in_the_same_time() {
        let control = Control::new(Scheme::Platformer, 200.0);
        let preset = |cell: f32| apply(2, OWNER, &control, None, cell);
        let scheme = |cell: f32| with_scheme(OWNER, Scheme::Platformer, &control, false, cell);
        for [small, large] in
            [[32.0, 128.0].map(preset), [32.0, 128.0].map(scheme)].map(|pair| pair.map(measured))
        {
            assert!((large[0] / small[0] - 4.0).abs() < 1e-3 && (large[1] - small[1]).abs() < 1e-3);
        }
    }
}
