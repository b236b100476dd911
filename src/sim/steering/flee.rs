//! Keeping away from something.

use bevy::prelude::*;

use super::forces::SteeringForces;
use super::target::{Anything, Target, TargetFinder};
use crate::sim::body::BodyId;
use crate::sim::motion::Position;
use crate::sim::params::{Behaviour, Param, ParamType, RegisterBehaviour, Scale, field};
use crate::sim::tick::TickSet;
use crate::sim::tick::parallel::{Work, for_each_body};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<Flee>();
    app.add_tick_system(TickSet::Steer, "flee", "Looks out for threats.", flee);
}

/// Runs from a threat that comes near.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, SteeringForces)]
#[non_exhaustive]
pub struct Flee {
    /// The threat.
    pub from: Target,
    /// How near it may come, in pixels.
    pub radius: f32,
    /// Speed in full flight, in px/s.
    pub speed: f32,
}

impl Flee {
    /// Runs from `from` at up to `speed`, once that is within `radius`.
    pub fn new(from: Target, radius: f32, speed: f32) -> Self {
        Self {
            from,
            radius,
            speed,
        }
    }
}

impl Default for Flee {
    fn default() -> Self {
        Self::new(Target::Pointer, 120.0, 140.0)
    }
}

impl Behaviour for Flee {
    const NAME: &str = "flee";
    const HELP: &str = "Runs from a threat that comes near.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "flee.from",
            field!(from),
            ParamType::Target,
            "The pointer, the nearest body of a kind, or a point.",
        ),
        Param::new(
            "flee.radius",
            field!(radius),
            ParamType::Number(Scale::new("px", 0.0, 400.0)),
            "How near the threat may come.",
        ),
        Param::new(
            "flee.speed",
            field!(speed),
            ParamType::Number(Scale::SPEED),
            "Speed in full flight.",
        ),
    ];
}

/// Fear grows from nothing to full across this outer share of the radius.
const FRINGE: f32 = 0.25;
/// Full fear outweighs flocking and walls at their default strengths.
const PANIC: f32 = 4.0;

fn flee(
    mut bodies: Query<(&Flee, &BodyId, &Position, &mut SteeringForces)>,
    mut targets: TargetFinder,
) {
    targets.prepare(bodies.iter().map(|(flee, ..)| &flee.from));
    for_each_body(Work::Heavy, &mut bodies, |body| {
        let (flee, id, position, mut forces) = body;
        let threat =
            targets.offset_to_nearest(&flee.from, position.0, *id, flee.radius, &mut Anything);
        if let Some(threat) = threat
            && threat.length() < flee.radius
        {
            forces.fear = ((1.0 - threat.length() / flee.radius) / FRINGE).min(1.0);
            forces.flee = -threat.normalize_or(Vec2::X) * PANIC * forces.fear;
            forces.flee_speed = flee.speed;
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::motion::Velocity;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn speed_grows_with_fear_over_the_outer_quarter_of_the_radius() {
        for (distance, speed) in [(101.0, 0.0), (87.5, 70.0), (75.0, 140.0), (10.0, 140.0)] {
            let mut rig = Rig::whole(Edges::Open);
            let flee = Flee::new(Target::Point(Vec2::ZERO), 100.0, 140.0);
            let body = rig.spawn((flee, Position(Vec2::Y * distance)));
            rig.step(1);
            assert_near(rig.get::<Velocity>(body).0, 0.0, speed, 0.01);
        }
    }
}
