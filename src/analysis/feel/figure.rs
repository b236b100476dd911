//! The figures that describe a controlled kind, in a designer's terms.

use crate::sim::body::KindDef;
use crate::sim::character::{Control, Dash, WallJump};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    TimeToTopSpeed,
    StoppingDistance,
    TurningDistance,
    TurningCircle,
    JumpHeight,
    AirTime,
    JumpLength,
    FallTime,
    HangTime,
    FastFallTime,
    DropToTopSpeed,
    HeightWithAirJumps,
    SlideSpeed,
    WallJumpDistance,
    DashDistance,
    DashJumpLength,
    CornerSlipped,
    LedgeStepped,
    ClimbSpeed,
}

/// What the panel says of a figure, and how it is solved for.
#[derive(Clone, Copy)]
pub struct About {
    pub name: &'static str,
    pub unit: &'static str,
    /// The parameter that is changed to reach it.
    pub key: &'static str,
    /// Whether it grows with that parameter.
    pub grows: bool,
    pub help: &'static str,
}

impl Figure {
    /// The basic ones, and one for each further move that the kind uses.
    pub fn all_for(kind: &KindDef, has_ladders: bool) -> Vec<Self> {
        let Some(control) = kind.get::<Control>() else {
            return Vec::new();
        };
        let (jumps, fall) = (control.jumps(), control.fall);
        let (dashes, wall_jumps) = (
            kind.get::<Dash>().is_some(),
            jumps && kind.get::<WallJump>().is_some(),
        );
        let all = [
            (Self::TimeToTopSpeed, true),
            (Self::StoppingDistance, true),
            (Self::TurningCircle, control.turns()),
            (Self::JumpHeight, jumps),
            (Self::AirTime, jumps),
            (Self::JumpLength, jumps),
            (Self::DashJumpLength, jumps && dashes),
            (Self::DashDistance, dashes),
            (Self::TurningDistance, control.turn_brake.is_some()),
            (Self::FallTime, jumps && fall.gravity != 1.0),
            (Self::HangTime, jumps && fall.apex_gravity != 1.0),
            (Self::FastFallTime, jumps && fall.fast != 1.0),
            (Self::DropToTopSpeed, jumps && fall.max_speed.is_some()),
            (
                Self::HeightWithAirJumps,
                jumps && control.jump.air_jumps > 0,
            ),
            (Self::SlideSpeed, wall_jumps),
            (Self::WallJumpDistance, wall_jumps),
            (Self::CornerSlipped, control.corner_nudge > 0.0),
            (Self::LedgeStepped, jumps && control.step_up > 0.0),
            (Self::ClimbSpeed, jumps && has_ladders),
        ];
        all.into_iter()
            .filter_map(|(figure, applies)| applies.then_some(figure))
            .collect()
    }

    pub fn about(self) -> About {
        let (name, unit, key, grows, help) = match self {
            Self::TimeToTopSpeed => (
                "time to top speed",
                "s",
                "control.accel",
                false,
                "From rest.",
            ),
            Self::StoppingDistance => (
                "stopping distance",
                "px",
                "control.brake",
                false,
                "From top speed, with the keys let go.",
            ),
            Self::TurningDistance => (
                "turning distance",
                "px",
                "control.turn_brake",
                false,
                "How far it goes on from top speed, steering the other way.",
            ),
            Self::TurningCircle => (
                "turning circle",
                "px",
                "control.turn_rate",
                false,
                "Its width, at top speed.",
            ),
            Self::JumpHeight => (
                "jump height",
                "px",
                "control.jump_height",
                true,
                "The peak of a held jump.",
            ),
            Self::AirTime => ("air time", "s", "gravity", false, "Of a held jump."),
            Self::JumpLength => (
                "jump length",
                "px",
                "control.speed",
                true,
                "Of a held jump at top speed.",
            ),
            Self::FallTime => (
                "fall time",
                "s",
                "control.fall_gravity",
                false,
                "From the peak of a held jump to the ground.",
            ),
            Self::HangTime => (
                "hang time",
                "s",
                "control.apex_gravity",
                false,
                "Spent in the top tenth of a held jump.",
            ),
            Self::FastFallTime => (
                "fast fall time",
                "s",
                "control.fast_fall",
                false,
                "From the peak to the ground, with back held.",
            ),
            Self::DropToTopSpeed => (
                "drop to max fall",
                "px",
                "control.max_fall",
                true,
                "How far it falls from rest before it stops gaining speed.",
            ),
            Self::HeightWithAirJumps => (
                "height, all jumps",
                "px",
                "control.jump_height",
                true,
                "With each air jump made at the peak of the last.",
            ),
            Self::SlideSpeed => (
                "wall slide speed",
                "px/s",
                "wall_jump.slide",
                true,
                "While it holds toward a wall.",
            ),
            Self::WallJumpDistance => (
                "wall jump kick",
                "px",
                "wall_jump.push",
                true,
                "How far from the wall it gets while it steers back.",
            ),
            Self::DashDistance => (
                "dash distance",
                "px",
                "dash.distance",
                true,
                "From rest, until the dash ends.",
            ),
            Self::DashJumpLength => (
                "dash jump length",
                "px",
                "dash.distance",
                true,
                "Of a running jump with a level dash at its peak.",
            ),
            Self::CornerSlipped => (
                "corner slipped",
                "px",
                "control.corner_nudge",
                true,
                "The widest corner that it slips past.",
            ),
            Self::LedgeStepped => (
                "ledge stepped",
                "px",
                "control.step_up",
                true,
                "The highest ledge that it walks up.",
            ),
            Self::ClimbSpeed => (
                "climb speed",
                "px/s",
                "control.climb_speed",
                true,
                "Up a ladder.",
            ),
        };
        About {
            name,
            unit,
            key,
            grows,
            help,
        }
    }
}
