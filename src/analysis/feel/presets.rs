//! Tunings to start from. Their lengths are in cells, so they suit any map.

use bevy::prelude::*;

use crate::sim::character::{Control, Crouch, Dash, LedgeGrab, Scheme, WallJump};
use crate::sim::motion::Gravity;
use crate::sim::params::{BehaviourType, DynBehaviour, DynParams, ParamId, Value};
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

/// What only some presets give. The others put these back, so that each is a whole tuning.
const EXTRAS: [&str; 7] = [
    "control.jump_hold",
    "control.release_gravity",
    "control.air_accel",
    "control.air_brake",
    "control.excess_brake",
    "control.run_speed",
    "control.run_jump_height",
];

/// A `platformer` with the numbers of a known game, in that game's pixels.
pub struct Published {
    pub name: &'static str,
    pub help: &'static str,
    tile: f32,
    size: Option<Vec2>,
    numbers: &'static [(&'static str, f32)],
}

pub const PUBLISHED: [Published; 2] = [
    Published {
        name: "nimble",
        help: "Quick to turn, with a jump that is held, a dash, a wall jump and a crouch. As in \
               Celeste.",
        tile: 8.0,
        size: Some(Vec2::new(8.0, 11.0)),
        numbers: &[
            ("gravity", 900.0),
            ("control.speed", 90.0),
            ("control.accel", 1000.0),
            ("control.brake", 1000.0),
            ("control.turn_brake", 1000.0),
            ("control.air_control", 0.65),
            ("control.excess_brake", 400.0),
            // This is the peak of a jump that takes off at 105 px/s.
            ("control.jump_height", 28.0139),
            ("control.jump_hold", 0.2),
            ("control.jump_cut", 1.0),
            ("control.apex_gravity", 0.5),
            ("control.apex_speed", 40.0),
            ("control.fall_gravity", 1.0),
            ("control.max_fall", 160.0),
            ("control.coyote", 0.1),
            ("crouch.height", 6.0),
            ("crouch.speed", 30.0),
            ("dash.distance", 36.0),
            ("dash.time", 0.15),
            ("dash.end_speed", 160.0),
            ("dash.cooldown", 0.05),
            ("dash.in_air", 1.0),
            ("wall_jump.push", 130.0),
            ("wall_jump.slide", 40.0),
        ],
    },
    Published {
        name: "bounding",
        help: "A run key, a higher jump at speed, and momentum that lasts in the air. As in \
               Super Mario Bros.",
        tile: 16.0,
        size: None,
        numbers: &[
            ("gravity", 450.0),
            ("control.speed", 90.0),
            ("control.run_speed", 150.0),
            ("control.accel", 200.0),
            ("control.brake", 180.0),
            ("control.turn_brake", 360.0),
            ("control.air_control", 1.0),
            ("control.air_brake", 0.0),
            ("control.jump_height", 66.0),
            ("control.run_jump_height", 82.5),
            ("control.jump_cut", 1.0),
            ("control.release_gravity", 3.5),
            ("control.fall_gravity", 3.5),
            ("control.apex_gravity", 1.0),
            ("control.max_fall", 270.0),
        ],
    },
];

impl Published {
    pub fn apply(
        &self,
        owner: Owner,
        control: &Control,
        gravity: Option<&Gravity>,
        cell: f32,
    ) -> Vec<Action> {
        let factor = cell / self.tile;
        let mut edits = tune(
            owner,
            control,
            gravity,
            factor,
            self.numbers.iter().copied(),
        );
        if let Some((size, param)) = self.size.zip(built_in_registry().param("box").ok()) {
            edits.extend(set_scaled(owner, param, &Value::Pair(size), factor));
        }
        edits
    }
}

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
    let rows = STEERING
        .iter()
        .chain(JUMPING.iter().filter(|_| control.jumps()));
    tune(
        owner,
        control,
        gravity,
        cell,
        rows.map(|(key, values)| (*key, values[nth])),
    )
}

/// The edits that set these `numbers`, with each length times `factor`.
fn tune(
    owner: Owner,
    control: &Control,
    gravity: Option<&Gravity>,
    factor: f32,
    numbers: impl Iterator<Item = (&'static str, f32)>,
) -> Vec<Action> {
    let down = gravity.map_or(Vec2::NEG_Y, |gravity| gravity.0.normalize_or(Vec2::NEG_Y));
    let put_back = |key: &str| {
        let param = built_in_registry().param(key).ok()?;
        let usual = control.default_of(param.index);
        (control.get(param.index) != usual)
            .then(|| Action::Set(Address::Param(owner, param), usual.into()))
    };
    let set = |(key, number): (&str, f32)| {
        let param = built_in_registry().param(key).ok()?;
        let amount = number * if is_length(param) { factor } else { 1.0 };
        let unit = match key {
            "gravity" => Value::Pair(down),
            _ => Value::Number(1.0),
        };
        set_scaled(owner, param, &unit, amount)
    };
    EXTRAS
        .into_iter()
        .filter_map(put_back)
        .chain(numbers.filter_map(set))
        .collect()
}

/// The edits that scale a move's lengths to the cell. Only lengths at their defaults are scaled.
pub fn fit_to_cell(owner: Owner, component: &dyn DynBehaviour, cell: f32) -> Vec<Action> {
    let moves = [
        BehaviourType::of::<Control>(),
        BehaviourType::of::<Gravity>(),
        BehaviourType::of::<Dash>(),
        BehaviourType::of::<WallJump>(),
        BehaviourType::of::<Crouch>(),
        BehaviourType::of::<LedgeGrab>(),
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
