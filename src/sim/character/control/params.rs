//! The keys of [`Control`].

use bevy::prelude::*;

use super::{Control, JumpState, Scheme};
use crate::sim::limits::MAX_PLAYERS;
use crate::sim::params::{Behaviour, Param, ParamType, Scale, field};

const RATE: ParamType = ParamType::Number(Scale::new("px/s²", 0.0, 4000.0));
const WEIGHT: ParamType = ParamType::Number(Scale::new("×", 0.1, 4.0).limit(0.01, 1000.0));
const FORGIVENESS: ParamType = ParamType::Number(Scale::new("px", 0.0, 32.0));
const GRACE: ParamType = ParamType::Number(Scale::new("s", 0.0, 0.4).limit(0.0, 60.0));

impl Behaviour for Control {
    const NAME: &str = "control";
    const HELP: &str = "Obeys the keys.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "control.scheme",
            field!(scheme),
            ParamType::Choice(Scheme::WORDS),
            "What the keys do.",
        )
        .labelled("steering"),
        Param::new(
            "control.speed",
            field!(speed),
            ParamType::Number(Scale::SPEED),
            "Top speed.",
        ),
        Param::new(
            "control.turn_rate",
            field!(turn_rate),
            ParamType::Number(Scale::new("°/s", 0.0, 720.0)),
            "How fast left and right turn a `tank` or `thrust` body.",
        )
        .only_if(Self::turns),
        Param::new(
            "control.jump_height",
            field!(jump.height),
            ParamType::Number(Scale::new("px", 0.0, 300.0)),
            "The peak of a held jump.",
        )
        .only_if(Self::jumps),
        Param::new(
            "control.accel",
            field!(accel),
            RATE,
            "How fast it gains speed while a key is held.",
        )
        .optional("instant")
        .labelled("acceleration"),
        Param::new(
            "control.brake",
            field!(brake),
            RATE,
            "How fast it stops once the keys are let go. Without it, `thrust` coasts and the rest \
             stop dead.",
        )
        .optional("none")
        .labelled("braking"),
        Param::new(
            "control.jump_cut",
            field!(jump.cut),
            ParamType::Number(Scale::SHARE),
            "The share of upward speed kept when the jump key is let go early.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.jump_hold",
            field!(jump.hold),
            GRACE,
            "How long a held jump keeps its take-off speed.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.release_gravity",
            field!(jump.release_gravity),
            WEIGHT,
            "Times gravity, while it rises with the jump key let go.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.run_speed",
            field!(run_speed),
            ParamType::Number(Scale::new("px/s", 0.0, 1600.0)),
            "Top speed while the run key is held.",
        )
        .optional("no running")
        .advanced(),
        Param::<Self>::new(
            "control.run_jump_height",
            field!(jump.run_height),
            ParamType::Number(Scale::new("px", 0.0, 560.0)),
            "The peak of a held jump at `run_speed`. It grows in proportion from `speed` up.",
        )
        .optional("as jump height")
        .only_if(|control| control.jumps() && control.run_speed.is_some())
        .labelled("running jump")
        .advanced(),
        Param::new(
            "control.coyote",
            field!(jump.coyote),
            GRACE,
            "How long after leaving a ledge a jump still works.",
        )
        .only_if(Self::jumps)
        .labelled("coyote time")
        .advanced(),
        Param::new(
            "control.buffer",
            field!(jump.buffer),
            GRACE,
            "How long before landing a jump may be pressed.",
        )
        .only_if(Self::jumps)
        .labelled("jump buffer")
        .advanced(),
        Param::new(
            "control.air_control",
            field!(jump.air_control),
            ParamType::Number(Scale::SHARE),
            "The share of its acceleration and braking that works in the air.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.air_accel",
            field!(jump.air_accel),
            RATE,
            "How fast it gains speed or turns round in the air.",
        )
        .optional("by air control")
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.air_brake",
            field!(jump.air_brake),
            RATE,
            "How fast it slows in the air. At 0 it keeps its speed.",
        )
        .optional("by air control")
        .only_if(Self::jumps)
        .labelled("air braking")
        .advanced(),
        Param::new(
            "control.excess_brake",
            field!(excess_brake),
            RATE,
            "How fast speed above its top wears off, as after a dash, while it steers the same \
             way.",
        )
        .optional("as acceleration")
        .labelled("excess braking")
        .advanced(),
        Param::new(
            "control.turn_brake",
            field!(turn_brake),
            ParamType::Number(Scale::new("px/s²", 0.0, 8000.0)),
            "How fast it loses speed while it steers against its motion.",
        )
        .optional("as acceleration")
        .advanced()
        .labelled("turn braking"),
        Param::new(
            "control.fall_gravity",
            field!(fall.gravity),
            WEIGHT,
            "Times gravity, on the way down.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.max_fall",
            field!(fall.max_speed),
            ParamType::Number(Scale::new("px/s", 0.0, 2000.0)),
            "The top falling speed.",
        )
        .optional("no limit")
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.apex_gravity",
            field!(fall.apex_gravity),
            ParamType::Number(Scale::new("×", 0.1, 1.0).limit(0.01, 1000.0)),
            "Times gravity, near the top of a held jump. Below 1, it hangs.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.apex_speed",
            field!(fall.apex_speed),
            ParamType::Number(Scale::new("px/s", 0.0, 300.0)),
            "It is near the top while it rises or falls slower than this.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.fast_fall",
            field!(fall.fast),
            ParamType::Number(Scale::new("×", 1.0, 4.0).limit(0.01, 1000.0)),
            "Times the fall's gravity and `max_fall`, while back is held.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.air_jumps",
            field!(jump.air_jumps),
            ParamType::Number(Scale::new("", 0.0, 4.0).whole()),
            "Further jumps before it lands. Each rises `jump_height` from where it starts.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.corner_nudge",
            field!(corner_nudge),
            FORGIVENESS,
            "A head or a side that clips a corner by this much slips past.",
        )
        .advanced(),
        Param::new(
            "control.step_up",
            field!(step_up),
            FORGIVENESS,
            "The highest ledge that it walks up without a jump.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.max_slope",
            field!(max_slope),
            ParamType::Number(Scale::new("°", 0.0, 85.0).limit(0.0, 89.0)),
            "Anything steeper is a wall.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.climb_speed",
            field!(climb_speed),
            ParamType::Number(Scale::new("px/s", 0.0, 400.0)),
            "Speed on a ladder, with forward and back.",
        )
        .only_if(Self::jumps)
        .advanced(),
        Param::new(
            "control.player",
            field!(player),
            ParamType::Number(
                Scale::new("", 1.0, 4.0)
                    .limit(1.0, MAX_PLAYERS as f32)
                    .whole(),
            ),
            "Whose keys or gamepad it obeys. With `\"none\"`, only a game steers it.",
        )
        .optional("none")
        .advanced(),
    ];

    fn start(body: &mut EntityWorldMut) {
        body.insert(JumpState::default());
    }
}
