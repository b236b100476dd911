//! Where a camera that follows a body should look. It is worked out with the tick, so that it
//! rewinds, and is the same in a game as in the lab.

use bevy::math::ops;
use bevy::prelude::*;

use crate::sim::motion::gravity::{down, sideways};
use crate::sim::motion::{Gravity, Position, Velocity};
use crate::sim::params::{
    Behaviour, Param, ParamType, RegisterBehaviour, RegisterState, Scale, field,
};
use crate::sim::terrain::Arena;
use crate::sim::tick::{Clock, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<CameraRig>();
    app.register_state::<CameraFocus>();
    let help = "Moves the point that a following camera looks at.";
    app.add_tick_system(TickSet::Animate, "camera", help, follow);
}

/// How a camera follows this body. It moves the body's [`CameraFocus`].
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, CameraFocus)]
#[non_exhaustive]
pub struct CameraRig {
    /// Seconds in which the camera makes up 63% of its lag.
    pub smoothing: f32,
    /// The width and height of the box that the body moves in without moving the camera.
    pub dead_zone: Vec2,
    /// The camera looks at where the body will be in this many seconds.
    pub look_ahead: f32,
}

impl Default for CameraRig {
    fn default() -> Self {
        Self {
            smoothing: 0.2,
            dead_zone: Vec2::new(48.0, 96.0),
            look_ahead: 0.3,
        }
    }
}

impl Behaviour for CameraRig {
    const NAME: &str = "camera";
    const HELP: &str = "How the camera follows it, while the view is set to follow.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "camera.smoothing",
            field!(smoothing),
            ParamType::Number(Scale::new("s", 0.0, 1.0)),
            "The time in which the camera makes up 63% of its lag.",
        ),
        Param::new(
            "camera.dead_zone",
            field!(dead_zone),
            ParamType::Pair(Scale::new("px", 0.0, 400.0)),
            "The width and height in which it moves without moving the camera.",
        ),
        Param::new(
            "camera.look_ahead",
            field!(look_ahead),
            ParamType::Number(Scale::new("s", 0.0, 1.0).limit(0.0, 60.0)),
            "The camera looks at where it will be in this time, leaving out its fall.",
        ),
    ];

    fn start(body: &mut EntityWorldMut) {
        let position = body.get::<Position>().map(|position| position.0);
        body.insert(position.map(CameraFocus::on).unwrap_or_default());
    }
}

/// The point that a body's [`CameraRig`] looks at.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraFocus {
    before: Vec2,
    now: Vec2,
    /// The middle of the dead zone, which `now` eases toward.
    anchor: Vec2,
    /// Where the body was. `None` before the first tick of a rig that a game inserted.
    followed: Option<Vec2>,
}

impl CameraFocus {
    fn on(point: Vec2) -> Self {
        Self {
            before: point,
            now: point,
            anchor: point,
            followed: Some(point),
        }
    }

    /// The point, `blend` of the way through the last tick. For a frame, `blend` is
    /// `Time<Fixed>::overstep_fraction`.
    pub fn at(&self, blend: f32) -> Vec2 {
        self.before.lerp(self.now, blend)
    }
}

type Followed<'a> = (
    &'a CameraRig,
    &'a mut CameraFocus,
    &'a Position,
    &'a Velocity,
    Option<&'a Gravity>,
);

fn follow(mut bodies: Query<Followed>, arena: Res<Arena>, clock: Res<Clock>) {
    for (rig, mut focus, position, velocity, gravity) in &mut bodies {
        let Some(followed) = focus.followed else {
            *focus = CameraFocus::on(position.0);
            continue;
        };
        // The camera goes through a wrapped edge with the body.
        let wrapped = position.0 - followed - arena.shortest(position.0 - followed);
        let target = position.0 + sideways(velocity.0, down(gravity)) * rig.look_ahead;
        let anchor = (focus.anchor + wrapped)
            .max(target - rig.dead_zone / 2.0)
            .min(target + rig.dead_zone / 2.0);
        let before = focus.now + wrapped;
        *focus = CameraFocus {
            before,
            now: anchor.lerp(before, ops::exp(-clock.dt / rig.smoothing)),
            anchor,
            followed: Some(position.0),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn it_leads_by_its_look_ahead_less_half_its_dead_zone_and_its_lag() {
        for (smoothing, dead_zone, look_ahead, lead) in [
            (0.0, 0.0, 0.0, 0.0),
            (0.0, 40.0, 0.0, -20.0),
            (0.0, 0.0, 0.5, 50.0),
            (0.3, 40.0, 0.5, 0.8),
        ] {
            let mut rig = Rig::whole(Edges::Open);
            let camera = CameraRig {
                smoothing,
                dead_zone: Vec2::splat(dead_zone),
                look_ahead,
            };
            let body = rig.spawn((camera, Velocity(Vec2::X * 100.0)));
            rig.step(300);
            assert_near(rig.get::<CameraFocus>(body).at(1.0), 500.0 + lead, 0.0, 0.1);
        }
    }
}
