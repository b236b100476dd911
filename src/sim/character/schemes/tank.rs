//! The `tank` scheme: turn, and go along the heading or across it.

use bevy::prelude::*;

use crate::sim::character::control::Scheme;
use crate::sim::character::control::controlled::{Controlled, ControlledItem, stick};
use crate::sim::motion::Heading;
use crate::sim::tick::Clock;

pub fn drive(mut bodies: Query<Controlled>, clock: Res<Clock>) {
    for mut body in &mut bodies {
        if body.control.scheme == Scheme::Tank {
            let stick = turn(&mut body, clock.dt);
            body.follow_stick(stick, clock.dt);
        }
    }
}

/// Turns the body, and returns the way that its intent then points.
pub fn turn(body: &mut ControlledItem, dt: f32) -> Vec2 {
    let intent = body.intent.clamped();
    let angle = intent.turn * body.control.turn_rate * dt;
    // Moving along the heading halfway through the turn draws a true circle.
    let facing = Heading::new(body.heading.0 + angle / 2.0).direction();
    *body.heading = Heading::new(body.heading.0 + angle);
    stick(intent, facing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::character::Control;
    use crate::sim::motion::Position;
    use crate::sim::simulation::testing::{Rig, assert_near};
    use crate::sim::terrain::Edges;

    #[test]
    fn half_a_turn_ends_a_diameter_to_the_left() {
        let mut rig = Rig::whole(Edges::Open);
        let body = rig.spawn(Control::new(Scheme::Tank, 200.0));
        rig.intent(body).forward = 0.5;
        rig.intent(body).turn = 0.5;
        rig.step(120);
        // 100 px/s at 90 degrees a second.
        let diameter = 400.0 / std::f32::consts::PI;
        assert_near(rig.get::<Position>(body).0, 0.0, diameter, 0.01);
        assert!((rig.get::<Heading>(body).0 - 180.0).abs() < 1e-3);
    }
}
