//! The `thrust` scheme: turn as a tank does, accelerate along the heading, and coast.

use bevy::prelude::*;

use super::tank;
use crate::sim::character::control::Scheme;
use crate::sim::character::control::controlled::Controlled;
use crate::sim::tick::Clock;

pub fn fly(mut bodies: Query<Controlled>, clock: Res<Clock>) {
    let dt = clock.dt;
    for mut body in &mut bodies {
        let control = body.control;
        if control.scheme != Scheme::Thrust {
            continue;
        }
        let stick = tank::turn(&mut body, dt);
        if body.character.is_dashing() || stick == Vec2::ZERO && control.brake.is_none() {
            continue;
        }
        match control.accel.and(body.rate(stick, dt)) {
            Some(accel) if stick != Vec2::ZERO => {
                // The engine adds no speed past the top, but leaves what a fall or a shove gave.
                let velocity = body.velocity.0;
                let top_speed = body.top_speed().max(velocity.length());
                let next = (velocity + stick * accel * dt).clamp_length_max(top_speed);
                body.steering().accelerate((next - velocity) / dt);
                body.motor.is_on = true;
            }
            _ => body.follow_stick(stick, dt),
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
    fn it_gains_speed_up_to_its_top_and_then_coasts() {
        let mut rig = Rig::whole(Edges::Open);
        let control = Control {
            accel: Some(100.0),
            ..Control::new(Scheme::Thrust, 150.0)
        };
        let body = rig.spawn(control);
        for (forward, speed) in [(1.0, 100.0), (0.0, 100.0), (1.0, 150.0)] {
            rig.intent(body).forward = forward;
            rig.step(60);
            assert_near(rig.get::<Velocity>(body).0, speed, 0.0, 0.01);
        }
    }
}
