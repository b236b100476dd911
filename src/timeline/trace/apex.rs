//! Finding the top of each of a body's flights, which falls between two ticks.

use bevy::prelude::*;

use super::sample::{Hit, Sample};

/// A landing that gravity gives in less than this many seconds is not reported as a contact.
const SHORTEST_FALL: f32 = 1.0 / 240.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Apex {
    /// The tick that the step with this apex led to.
    pub tick: u32,
    pub seconds: f64,
    pub position: Vec2,
}

/// One step of one body. Its contacts cut it into flights, and a small bounce may begin and end
/// inside it.
pub struct TracedStep<'a> {
    pub before: Sample,
    pub after: Sample,
    pub hits: &'a [Hit],
    /// The body's last contact before this step.
    pub last_hit: Option<Hit>,
    pub half_height: f32,
    pub dt: f32,
}

impl TracedStep<'_> {
    /// In the order of time.
    pub fn apexes(&self) -> Vec<Apex> {
        if self.gravity() <= 0.0 {
            return Vec::new();
        }
        let mut apexes = Vec::new();
        if let Some(first) = self.hits.first() {
            apexes.extend(self.before_contact(first));
        }
        apexes.extend(
            self.hits
                .windows(2)
                .filter_map(|pair| self.between_contacts(&pair[0], &pair[1])),
        );
        apexes.extend(self.in_last_flight());
        apexes.retain(|apex| !self.is_tremor(apex));
        apexes
    }

    fn gravity(&self) -> f32 {
        -self.after.acceleration.y
    }

    /// `time` is in seconds from the step's start.
    fn apex(&self, time: f32, position: Vec2) -> Apex {
        let start = f64::from(self.before.tick) * f64::from(self.dt);
        Apex {
            tick: self.after.tick,
            seconds: start + f64::from(time),
            position,
        }
    }

    /// Where free flight leads from a sample, after a time that may be negative.
    fn flown(&self, from: &Sample, time: f32) -> Vec2 {
        from.position + from.velocity * time + self.after.acceleration * (0.5 * time * time)
    }

    fn before_contact(&self, hit: &Hit) -> Option<Apex> {
        let time = self.before.velocity.y / self.gravity();
        (time > 0.0 && time <= hit.contact.time)
            .then(|| self.apex(time, self.flown(&self.before, time)))
    }

    /// On a level floor, the speed of a landing tells how long the fall was.
    fn between_contacts(&self, takeoff: &Hit, landing: &Hit) -> Option<Apex> {
        let fall = landing.contact.speed / self.gravity();
        let time = landing.contact.time - fall;
        if landing.contact.normal.y < 0.9999 || time <= takeoff.contact.time {
            return None;
        }
        let x = takeoff.contact.point.x.midpoint(landing.contact.point.x);
        let y = landing.contact.point.y + self.half_height + 0.5 * landing.contact.speed * fall;
        Some(self.apex(time, Vec2::new(x, y)))
    }

    fn in_last_flight(&self) -> Option<Apex> {
        let velocity = self.after.velocity;
        let since_top = -velocity.y / self.gravity();
        let has_turned = match self.hits.last() {
            None => {
                self.before.velocity.y > 0.0 && since_top >= 0.0 && since_top <= 1.001 * self.dt
            }
            Some(Hit { contact, .. }) => {
                let is_sliding =
                    contact.normal.y > 0.0 && velocity.dot(contact.normal).abs() < 1e-3;
                !is_sliding && since_top > 0.0 && since_top < 0.999 * (self.dt - contact.time)
            }
        };
        has_turned.then(|| self.apex(self.dt - since_top, self.flown(&self.after, -since_top)))
    }

    /// Whether it is one of the last hops of a dying bounce, which are too small to have contacts
    /// of their own.
    fn is_tremor(&self, apex: &Apex) -> bool {
        let earlier = self.hits.iter().rfind(|hit| hit.seconds <= apex.seconds);
        let Some(takeoff) = earlier.or(self.last_hit.as_ref()) else {
            return false;
        };
        let rise = apex.position.y - self.half_height - takeoff.contact.point.y;
        rise.abs() < 0.5 * self.gravity() * SHORTEST_FALL * SHORTEST_FALL
    }
}
