//! Keeping away from something.

use bevy::prelude::*;

use super::behaviour::Behaviour;
use super::body::{BodyId, Position};
use super::parallel::each_body_sharing_from;
use super::param::{Form, Param, Scale, Tunable, field};
use super::target::{Lookout, Target};
use super::urges::Urges;

#[derive(Component, Clone, Debug, PartialEq)]
#[require(Position, Urges)]
pub struct Flee {
    pub from: Target,
    pub radius: f32,
    pub speed: f32,
}

impl Default for Flee {
    fn default() -> Self {
        Self { from: Target::Pointer, radius: 120.0, speed: 140.0 }
    }
}

impl Tunable for Flee {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "flee.from",
            field!(from),
            Form::Target,
            "The pointer, the nearest body of a kind, or a point.",
        ),
        Param::new(
            "flee.radius",
            field!(radius),
            Form::Number(Scale::new("px", 0.0, 400.0)),
            "How near the threat may come.",
        ),
        Param::new("flee.speed", field!(speed), Form::Number(Scale::SPEED), "Speed in full flight."),
    ];
}

impl Behaviour for Flee {
    const NAME: &str = "flee";
    const HELP: &str = "Runs from a threat that comes near.";
}

/// Fear grows from nothing to full across this outer share of the radius.
const FRINGE: f32 = 0.25;
/// Full fear outweighs flocking and walls at their default strengths.
const PANIC: f32 = 4.0;

pub fn flee(mut timid: Query<(&Flee, &Position, &BodyId, &mut Urges)>, mut lookout: Lookout) {
    lookout.survey(timid.iter().map(|(flee, ..)| &flee.from));
    each_body_sharing_from(4_000, &mut timid, |(flee, position, id, mut urges)| {
        if let Some(threat) = lookout.way_to(&flee.from, position.0, *id)
            && threat.length() < flee.radius
        {
            urges.fear = ((1.0 - threat.length() / flee.radius) / FRINGE).min(1.0);
            urges.flee = -threat.normalize_or(Vec2::X) * PANIC * urges.fear;
            urges.flee_speed = flee.speed;
        }
    });
}
