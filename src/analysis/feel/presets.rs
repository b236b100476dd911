//! Tunings to start from. Their lengths are in cells, so they suit any map.

use bevy::prelude::*;

use crate::sim::character::{Control, Dash, Scheme, WallJump};
use crate::sim::motion::Gravity;
use crate::sim::params::{BehaviourType, DynBehaviour, ParamId, Value};
use crate::sim::replay::{Action, Address, Owner};
use crate::sim::simulation::built_in_registry;

/// The side of a cell that the behaviours' defaults were chosen for.
const DEFAULT_CELL: f32 = 32.0;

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

/// Each parameter's key, and its value in each of the [`PRESETS`].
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
    let scale = param.spec().param_type.scale();
    scale.is_some_and(|scale| scale.unit.starts_with("px"))
}

/// The edit that sets a parameter to `value` times `factor`, within the parameter's limits.
fn set_scaled(owner: Owner, param: ParamId, value: &Value, factor: f32) -> Option<Action> {
    let (low, high) = param.spec().param_type.scale()?.limit;
    let scaled = |number: f32| (number * factor).clamp(low, high);
    let value = match *value {
        Value::Number(number) => Value::Number(scaled(number)),
        Value::Pair(pair) => Value::Pair(pair.map(scaled)),
        _ => return None,
    };
    Some(Action::Set(Address::Param(owner, param), value.into()))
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
        let unit = match *key {
            "gravity" => Value::Pair(down),
            _ => Value::Number(1.0),
        };
        set_scaled(owner, param, &unit, amount)
    };
    rows.filter_map(edit).collect()
}

/// The edits that scale a move's lengths to the cell. Only lengths at their defaults are scaled.
pub fn fit_to_cell(owner: Owner, component: &dyn DynBehaviour, cell: f32) -> Vec<Action> {
    let moves = [
        BehaviourType::of::<Control>(),
        BehaviourType::of::<Gravity>(),
        BehaviourType::of::<Dash>(),
        BehaviourType::of::<WallJump>(),
    ];
    let behaviour = component.behaviour_type();
    if !moves.contains(&behaviour) || cell == DEFAULT_CELL {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for param in behaviour.params().filter(|param| is_length(*param)) {
        let value = component.get(param.index);
        if value == component.default_of(param.index) && value != Value::Number(0.0) {
            edits.extend(set_scaled(owner, param, &value, cell / DEFAULT_CELL));
        }
    }
    edits
}

/// The edits that go with choosing a scheme. A platformer gets gravity, which it needs to jump.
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
    use crate::analysis::feel::FeelRig;
    use crate::analysis::feel::Figure::{AirTime, JumpHeight, StoppingDistance};
    use crate::scene::SceneFile;
    use crate::sim::body::KindId;

    const OWNER: Owner = Owner::Kind(KindId(0));

    fn measured(actions: Vec<Action>) -> [f32; 3] {
        let scene = SceneFile::parse("kind.a.control.scheme = 'platformer'").unwrap();
        let mut stage = scene.document.stage();
        for action in &actions {
            stage.perform(action).unwrap();
        }
        let mut rig = FeelRig::new(&stage, KindId(0), 60.0).unwrap();
        [JumpHeight, AirTime, StoppingDistance].map(|figure| rig.measure(figure).unwrap())
    }

    #[test]
    fn each_preset_earns_its_name() {
        let control = Control::new(Scheme::Platformer, 0.0);
        let [floaty, tight, heavy, icy] =
            [0, 1, 2, 3].map(|nth| measured(apply(nth, OWNER, &control, None, 32.0)));
        assert!(floaty[1] > 1.5 * tight[1] && heavy[0] < tight[0] && heavy[1] < tight[1]);
        assert!(tight[2] < 8.0 && icy[2] > 300.0);
        let edits = apply(0, OWNER, &control, None, 32.0);
        assert_eq!(edits.len(), STEERING.len() + JUMPING.len());
    }

    #[test]
    fn a_preset_or_a_new_scheme_on_a_larger_cell_jumps_as_many_cells_in_the_same_time() {
        let control = Control::new(Scheme::Platformer, 200.0);
        let preset = |cell: f32| apply(2, OWNER, &control, None, cell);
        let scheme = |cell: f32| with_scheme(OWNER, Scheme::Platformer, &control, false, cell);
        for edits in [[32.0, 128.0].map(preset), [32.0, 128.0].map(scheme)] {
            let [small, large] = edits.map(measured);
            assert!((large[0] / small[0] - 4.0).abs() < 1e-3 && (large[1] - small[1]).abs() < 1e-3);
        }
    }
}
