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

/// What a figure is called, and how it is solved for.
#[derive(Clone, Copy, Debug)]
pub struct About {
    pub name: &'static str,
    pub unit: &'static str,
    /// The parameter that is changed to get a wanted figure.
    pub key: &'static str,
    /// Whether the figure grows with that parameter.
    pub grows: bool,
}

impl Figure {
    /// The basic figures, and one for each further move that the kind uses.
    pub(super) fn all_for(kind: &KindDef, control: &Control, has_ladders: bool) -> Vec<Self> {
        let jumps = control.jumps();
        let fall = control.fall;
        let dashes = kind.get::<Dash>().is_some();
        let wall_jumps = jumps && kind.get::<WallJump>().is_some();
        let air_jumps = jumps && control.jump.air_jumps > 0;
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
            (Self::HeightWithAirJumps, air_jumps),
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
        let (name, unit, key, grows) = match self {
            Self::TimeToTopSpeed => ("time to top speed", "s", "control.accel", false),
            Self::StoppingDistance => ("stopping distance", "px", "control.brake", false),
            Self::TurningDistance => ("turning distance", "px", "control.turn_brake", false),
            Self::TurningCircle => ("turning circle", "px", "control.turn_rate", false),
            Self::JumpHeight => ("jump height", "px", "control.jump_height", true),
            Self::AirTime => ("air time", "s", "gravity", false),
            Self::JumpLength => ("jump length", "px", "control.speed", true),
            Self::FallTime => ("fall time", "s", "control.fall_gravity", false),
            Self::HangTime => ("hang time", "s", "control.apex_gravity", false),
            Self::FastFallTime => ("fast fall time", "s", "control.fast_fall", false),
            Self::DropToTopSpeed => ("drop to max fall", "px", "control.max_fall", true),
            Self::HeightWithAirJumps => ("height, all jumps", "px", "control.jump_height", true),
            Self::SlideSpeed => ("wall slide speed", "px/s", "wall_jump.slide", true),
            Self::WallJumpDistance => ("wall jump kick", "px", "wall_jump.push", true),
            Self::DashDistance => ("dash distance", "px", "dash.distance", true),
            Self::DashJumpLength => ("dash jump length", "px", "dash.distance", true),
            Self::CornerSlipped => ("corner slipped", "px", "control.corner_nudge", true),
            Self::LedgeStepped => ("ledge stepped", "px", "control.step_up", true),
            Self::ClimbSpeed => ("climb speed", "px/s", "control.climb_speed", true),
        };
        About {
            name,
            unit,
            key,
            grows,
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::TimeToTopSpeed => "From rest.",
            Self::StoppingDistance => "From top speed, with the keys let go.",
            Self::TurningDistance => "How far it goes on from top speed, steering the other way.",
            Self::TurningCircle => "Its width, at top speed.",
            Self::JumpHeight => "The peak of a held jump.",
            Self::AirTime => "Of a held jump.",
            Self::JumpLength => "Of a held jump at top speed.",
            Self::FallTime => "From the peak of a held jump to the ground.",
            Self::HangTime => "Spent in the top tenth of a held jump.",
            Self::FastFallTime => "From the peak to the ground, with back held.",
            Self::DropToTopSpeed => "How far it falls from rest before it stops gaining speed.",
            Self::HeightWithAirJumps => "With each air jump made at the peak of the last.",
            Self::SlideSpeed => "While it holds toward a wall.",
            Self::WallJumpDistance => "How far from the wall it gets while it steers back.",
            Self::DashDistance => "From rest, until the dash ends.",
            Self::DashJumpLength => "Of a running jump with a level dash at its peak.",
            Self::CornerSlipped => "The widest corner that it slips past.",
            Self::LedgeStepped => "The highest ledge that it walks up.",
            Self::ClimbSpeed => "Up a ladder.",
        }
    }
}
