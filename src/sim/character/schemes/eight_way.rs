//! The `eight-way` scheme: forward is up the screen.

use bevy::prelude::*;

use crate::sim::character::control::Scheme;
use crate::sim::character::control::controlled::{Controlled, stick};
use crate::sim::motion::Heading;
use crate::sim::tick::Clock;

pub fn walk(mut bodies: Query<Controlled>, clock: Res<Clock>) {
    for mut body in &mut bodies {
        if body.control.scheme != Scheme::EightWay {
            continue;
        }
        let stick = stick(body.intent.clamped(), Vec2::Y);
        body.follow_stick(stick, clock.dt);
        if stick != Vec2::ZERO {
            *body.heading = Heading::along(stick);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::character::Control;
    use crate::sim::motion::Velocity;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn speed_follows_the_tilt_up_to_1_whatever_a_game_writes() {
        for (sideways, forward, vx, vy) in [
            (0.3, 0.4, 30.0, 40.0),
            (-1.0, 1.0, -70.71, 70.71),
            (f32::INFINITY, 0.0, 100.0, 0.0),
            (f32::NAN, -5.0, 0.0, -100.0),
        ] {
            let mut rig = Rig::whole(Edges::Open);
            let body = rig.spawn(Control::new(Scheme::EightWay, 100.0));
            rig.intent(body).sideways = sideways;
            rig.intent(body).forward = forward;
            rig.step(1);
            assert_near(rig.get::<Velocity>(body).0, vx, vy, 0.01);
        }
    }
}
