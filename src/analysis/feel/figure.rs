//! The figures that describe a controlled kind, in a designer's terms.

use crate::sim::body::KindDef;
use crate::sim::character::{Control, Crouch, Dash, LedgeGrab, WallJump};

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
    TimeToPeak,
    JumpSpeed,
    RisingGravity,
    FallingGravity,
    ReleaseGravity,
    HeldRise,
    RunningSpeed,
    RunningJumpHeight,
    TimeToTopSpeedInAir,
    StoppingDistanceInAir,
    ExcessTime,
    DashSpeed,
    DashEndSpeed,
    CrouchSpeed,
    LedgeCaught,
    LedgeClimbTime,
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
        let runs = control.run_speed.is_some();
        let grabs = jumps && kind.get::<LedgeGrab>().is_some();
        let all = [
            (Self::TimeToTopSpeed, true),
            (Self::StoppingDistance, true),
            (Self::TurningCircle, control.turns()),
            (Self::JumpHeight, jumps),
            (Self::TimeToPeak, jumps),
            (Self::AirTime, jumps),
            (Self::JumpLength, jumps),
            (Self::JumpSpeed, jumps),
            (Self::RisingGravity, jumps),
            (Self::FallingGravity, jumps),
            (Self::ReleaseGravity, jumps),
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
            (Self::HeldRise, jumps && control.jump.hold > 0.0),
            (Self::RunningSpeed, runs),
            (Self::RunningJumpHeight, jumps && runs),
            (
                Self::TimeToTopSpeedInAir,
                jumps && control.jump.air_accel.is_some(),
            ),
            (
                Self::StoppingDistanceInAir,
                jumps && control.jump.air_brake.is_some(),
            ),
            (Self::ExcessTime, control.excess_brake.is_some()),
            (Self::DashSpeed, dashes),
            (
                Self::DashEndSpeed,
                kind.get::<Dash>()
                    .is_some_and(|dash| dash.end_speed.is_some()),
            ),
            (Self::CrouchSpeed, jumps && kind.get::<Crouch>().is_some()),
            (Self::LedgeCaught, grabs),
            (Self::LedgeClimbTime, grabs),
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
            Self::TimeToPeak => ("time to peak", "s", "gravity", false),
            Self::JumpSpeed => ("jump speed", "px/s", "control.jump_height", true),
            Self::RisingGravity => ("rising gravity", "px/s²", "gravity", true),
            Self::FallingGravity => ("falling gravity", "px/s²", "control.fall_gravity", true),
            Self::ReleaseGravity => ("release gravity", "px/s²", "control.release_gravity", true),
            Self::HeldRise => ("rise at full speed", "px", "control.jump_hold", true),
            Self::RunningSpeed => ("running speed", "px/s", "control.run_speed", true),
            Self::RunningJumpHeight => {
                ("running jump height", "px", "control.run_jump_height", true)
            }
            Self::TimeToTopSpeedInAir => ("time to speed in air", "s", "control.air_accel", false),
            Self::StoppingDistanceInAir => ("stopping in air", "px", "control.air_brake", false),
            Self::ExcessTime => ("time to lose excess", "s", "control.excess_brake", false),
            Self::DashSpeed => ("dash speed", "px/s", "dash.distance", true),
            Self::DashEndSpeed => ("dash end speed", "px/s", "dash.end_speed", true),
            Self::CrouchSpeed => ("crouch speed", "px/s", "crouch.speed", true),
            Self::LedgeCaught => ("highest ledge", "px", "control.jump_height", true),
            Self::LedgeClimbTime => ("ledge climb time", "s", "ledge_grab.speed", false),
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
            Self::TimeToPeak => "Of a held jump.",
            Self::JumpSpeed => "At take-off.",
            Self::RisingGravity => "While it rises with the jump key held.",
            Self::FallingGravity => "On the way down.",
            Self::ReleaseGravity => "While it rises with the jump key let go.",
            Self::HeldRise => "How far a held jump rises before it slows.",
            Self::RunningSpeed => "With the run key held.",
            Self::RunningJumpHeight => "The peak of a held jump at running speed.",
            Self::TimeToTopSpeedInAir => "From rest, while it falls.",
            Self::StoppingDistanceInAir => "From top speed, with the keys let go, while it falls.",
            Self::ExcessTime => "From twice its top speed, while it steers the same way.",
            Self::DashSpeed => "While it dashes.",
            Self::DashEndSpeed => "As the dash ends.",
            Self::CrouchSpeed => "With back held.",
            Self::LedgeCaught => "That it catches from a held jump.",
            Self::LedgeClimbTime => "From hanging to standing on top.",
        }
    }
}
