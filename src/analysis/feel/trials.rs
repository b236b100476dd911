//! The keys that are pressed to measure each figure.

use std::ops::Range;

use bevy::prelude::*;

use super::figure::Figure;
use super::rig::FeelRig;
use crate::sim::body::ControlKey::{self, Back, Forward, Jump, Left, Right, Run};
use crate::sim::body::{Character, Contacts};
use crate::sim::character::{Control, Dash};
use crate::sim::collision::WallContact;

use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{TerrainShape, Wall, Zone};

/// After this many seconds, a body is taken never to stop, land or reach its speed.
const TIMEOUT: f32 = 30.0;
/// The height from which a falling trial begins. Any higher, and an `f32` position is too coarse.
pub(super) const DROP_HEIGHT: f32 = 20_000.0;

/// A jump, from the ground to the ground.
#[derive(Default)]
struct Flight {
    /// The height at each tick.
    heights: Vec<f32>,
    peak: f32,
    peak_time: f32,
    air_time: f32,
    length: f32,
}

impl FeelRig {
    pub(super) fn measure_all(&mut self) -> Vec<(Figure, Option<f32>)> {
        let figures = self.figures.clone().into_iter();
        figures
            .map(|figure| (figure, self.measure(figure)))
            .collect()
    }

    /// `None` if the figure does not exist, as when a coasting body never stops.
    pub fn measure(&mut self, figure: Figure) -> Option<f32> {
        self.begin(Vec2::X, None);
        Some(match figure {
            Figure::TimeToTopSpeed => self.run_up(&[])?,
            Figure::StoppingDistance => self.stop()?,
            Figure::TurningDistance => self.turn_round()?,
            Figure::TurningCircle => self.circle()?,
            Figure::JumpHeight => self.jump(&[], &[])?.peak,
            Figure::AirTime => self.jump(&[], &[])?.air_time,
            Figure::JumpLength => self.running_jump(&[])?,
            Figure::DashJumpLength => self.running_jump(&[ControlKey::Dash])?,
            Figure::FallTime => self.fall_time(&[])?,
            Figure::FastFallTime => self.fall_time(&[Back])?,
            Figure::HangTime => self.hang_time()?,
            Figure::DropToTopSpeed => self.drop_until_steady(&[])?.0,
            Figure::SlideSpeed => self.drop_until_steady(&[Left])?.1,
            Figure::HeightWithAirJumps => self.chain_air_jumps()?,
            Figure::WallJumpDistance => self.wall_jump()?,
            Figure::DashDistance => self.dash()?,
            Figure::CornerSlipped => self.widest_obstacle(Vec2::Y)?,
            Figure::LedgeStepped => self.widest_obstacle(Vec2::X)?,
            Figure::ClimbSpeed => self.climb(),
            Figure::TimeToPeak => self.jump(&[], &[])?.peak_time,
            Figure::JumpSpeed => self.starting_velocity(&[Jump])?.y,
            Figure::RisingGravity => self.gravity(&[Jump], |_| 1.0)?,
            Figure::FallingGravity => self.gravity(&[], |fall| fall.descent)?,
            Figure::ReleaseGravity => self.gravity(&[], |fall| fall.ascent)?,
            Figure::HeldRise => self.held_rise()?,
            Figure::RunningSpeed => self.top_speed(&[Run])?,
            Figure::RunningJumpHeight => {
                self.run_up(&[Run])?;
                self.jump(&[Right, Run], &[])?.peak
            }
            Figure::TimeToTopSpeedInAir => self.drop().run_up(&[])?,
            Figure::StoppingDistanceInAir => self.drop().stop()?,
            Figure::ExcessTime => self.lose_excess()?,
            Figure::DashSpeed => self.starting_velocity(&[ControlKey::Dash])?.length(),
            Figure::DashEndSpeed => self.dash().map(|_| self.ground_speed())?,
            Figure::CrouchSpeed => self.top_speed(&[Back])?,
            Figure::LedgeCaught => self.highest_ledge()?,
            Figure::LedgeClimbTime => self.ledge_climb_time()?,
        })
    }

    pub(super) fn dt(&self) -> f32 {
        1.0 / self.setup.tick_rate
    }

    pub(super) fn ticks(&self) -> Range<u32> {
        0..(TIMEOUT * self.setup.tick_rate) as u32
    }

    /// Its speed, without any fall.
    pub(super) fn ground_speed(&self) -> f32 {
        let velocity = self.velocity();
        if self.ahead == Right {
            velocity.x.abs()
        } else {
            velocity.length()
        }
    }

    /// Accelerates to top speed with these keys held too, and returns the seconds that it took.
    pub(super) fn run_up(&mut self, keys: &[ControlKey]) -> Option<f32> {
        let keys = [keys, &[self.ahead]].concat();
        let mut speed = 0.0;
        let mut gains = [0.0_f32; 2];
        for tick in self.ticks() {
            let gain = self.step(&keys).ground_speed() - speed;
            speed += gain;
            if gain <= 1e-4 * speed {
                // Only part of the last tick that gained was needed. One tick counts as instant.
                let part = (gains[1] / gains[0]).min(1.0);
                let seconds = (tick as f32 - 1.0 + part) * self.dt();
                return Some(if tick < 2 { 0.0 } else { seconds });
            }
            gains = [gains[1], gain];
        }
        None
    }

    fn stop(&mut self) -> Option<f32> {
        self.run_up(&[])?;
        let start = self.position();
        for _ in self.ticks() {
            let before = self.ground_speed();
            let after = self.step(&[]).ground_speed();
            if after < 0.01 {
                let way = self.position() - start;
                return Some(if self.ahead == Right {
                    way.x
                } else {
                    way.length()
                });
            } else if after == before {
                return None;
            }
        }
        None
    }

    /// The width of the third full turn, by which time a sluggish body has settled into it.
    fn circle(&mut self) -> Option<f32> {
        self.run_up(&[])?;
        let turn_rate = self.kind()?.get::<Control>()?.turn_rate;
        let lap = (360.0 / turn_rate / self.dt()).ceil() as u32;
        if !self.ticks().contains(&lap) {
            return None;
        }
        let mut bounds = Rect::EMPTY;
        for tick in 0..3 * lap {
            self.step(&[Forward, Left]);
            if tick >= 2 * lap {
                bounds = bounds.union_point(self.position());
            }
        }
        Some(bounds.size().element_sum() / 2.0)
    }

    fn turn_round(&mut self) -> Option<f32> {
        self.run_up(&[])?;
        let direction = self.velocity().try_normalize()?;
        let start = self.position().dot(direction);
        let back = if self.ahead == Right { Left } else { Back };
        Some(self.turning_point(&[back], direction)? - start)
    }

    /// The coordinate along `direction` at which the body turns back, with these keys held.
    fn turning_point(&mut self, keys: &[ControlKey], direction: Vec2) -> Option<f32> {
        let dt = self.dt();
        for _ in self.ticks() {
            let start = self.position();
            let before = self.velocity().dot(direction);
            let after = self.step(keys).velocity().dot(direction);
            if after <= 0.0 {
                // Within this tick it slowed evenly to a stop, unless it turned at once.
                let mut furthest = start.dot(direction);
                if (self.position() - start).dot(direction) > after * dt + 1e-3 {
                    furthest += before * before * dt / (2.0 * (before - after));
                }
                return Some(furthest);
            }
        }
        None
    }

    /// A held jump with `keys` down throughout, and with `from_peak` down as well after its peak.
    fn jump(&mut self, keys: &[ControlKey], from_peak: &[ControlKey]) -> Option<Flight> {
        let mut keys = [keys, &[Jump]].concat();
        let start = self.position();
        let mut flight = Flight::default();
        flight.heights.push(0.0);
        let mut is_rising = true;
        for tick in self.ticks() {
            // On the ground, back would make it crouch.
            let held = keys.iter().copied().filter(|key| tick > 0 || *key != Back);
            let height = self.step(&held.collect::<Vec<_>>()).position().y - start.y;
            let rise = self.velocity().y;
            let seconds = (tick + 1) as f32 * self.dt();
            let contacts = self.simulation.world.resource::<Messages<WallContact>>();
            if let Some(landing) = contacts.iter_current_update_messages().next() {
                flight.air_time = seconds - self.dt() + landing.time;
                flight.length = landing.point.x - start.x;
                return Some(flight);
            } else if height <= 0.0 {
                return None;
            }
            flight.heights.push(height);
            if is_rising && (rise > 0.0 || tick == 0) {
                // The peak falls between two ticks, so it is extrapolated from the one before.
                let fall = self.body::<Character>()?.fall;
                let gravity = fall.gravity.length() * fall.apex;
                flight.peak = height + rise * rise / (2.0 * gravity);
                flight.peak_time = seconds + rise / gravity;
            } else if is_rising {
                is_rising = false;
                keys.extend(from_peak);
            }
        }
        None
    }

    fn running_jump(&mut self, from_peak: &[ControlKey]) -> Option<f32> {
        self.run_up(&[])?;
        Some(self.jump(&[Right], from_peak)?.length)
    }

    fn fall_time(&mut self, keys: &[ControlKey]) -> Option<f32> {
        let flight = self.jump(keys, &[])?;
        Some(flight.air_time - flight.peak_time)
    }

    /// The seconds spent in the top tenth of a jump, taking the path as straight between ticks.
    fn hang_time(&mut self) -> Option<f32> {
        let flight = self.jump(&[], &[])?;
        let mut ticks = 0.0;
        for &[from, to] in flight.heights.array_windows() {
            let share = (from.max(to) - 0.9 * flight.peak) / (from - to).abs().max(1e-9);
            ticks += share.clamp(0.0, 1.0);
        }
        Some(ticks * self.dt())
    }

    /// The distance and the speed at which a fall beside the left wall stops gaining speed.
    fn drop_until_steady(&mut self, keys: &[ControlKey]) -> Option<(f32, f32)> {
        self.begin(Vec2::Y * DROP_HEIGHT, None);
        let start = self.position();
        let mut gains = [0.0_f32; 2];
        for _ in self.ticks() {
            let before = -self.velocity().y;
            let speed = -self.step(keys).velocity().y;
            if self.body::<Contacts>()?.is_grounded() {
                return None;
            }
            if speed - before <= 1e-4 * speed {
                // All of this tick was at that speed, and so was part of the one before.
                let steady_ticks = 2.0 - (gains[1] / gains[0]).min(1.0);
                let distance = start.y - self.position().y - speed * steady_ticks * self.dt();
                return Some((distance.max(0.0), speed));
            }
            gains = [gains[1], speed - before];
        }
        None
    }

    fn chain_air_jumps(&mut self) -> Option<f32> {
        let floor = self.position().y;
        let air_jumps = self.kind()?.get::<Control>()?.jump.air_jumps;
        let mut peak = 0.0_f32;
        let mut ticks_left = self.ticks();
        for _ in 0..=air_jumps {
            ticks_left.find(|_| self.step(&[Jump]).velocity().y <= 0.0)?;
            peak = peak.max(self.position().y - floor);
            self.step(&[]);
        }
        Some(peak)
    }

    fn wall_jump(&mut self) -> Option<f32> {
        self.begin(Vec2::Y * DROP_HEIGHT, None);
        let start = self.position().x;
        self.step(&[Jump]);
        Some(self.turning_point(&[Jump, Left], Vec2::X)? - start)
    }

    fn dash(&mut self) -> Option<f32> {
        let start = self.position();
        let ticks = (self.kind()?.get::<Dash>()?.time / self.dt() - 1e-3).ceil() as u32;
        for _ in 0..ticks {
            self.step(&[ControlKey::Dash]);
        }
        (ticks > 0).then(|| self.position().distance(start))
    }

    /// Bisects for the most that a wall can stick into a path along `direction`, and be passed.
    fn widest_obstacle(&mut self, direction: Vec2) -> Option<f32> {
        let half = self.kind()?.shape().half_size();
        let control = self.kind()?.get::<Control>()?;
        let (key, allowance) = if direction == Vec2::X {
            (Right, control.corner_nudge.max(control.step_up))
        } else if control.jumps() {
            (Jump, control.corner_nudge)
        } else {
            (Forward, control.corner_nudge)
        };
        let side = direction.yx();
        let corner = Vec2::X * (4.0 * half.x + 10.0);
        let mut passed = 0.0;
        let mut step = 1.5 * allowance;
        for _ in 0..12 {
            let overlap = passed + step;
            let near = corner + (2.0 * half + 0.5) * direction + side * overlap;
            let far = near + (direction - side) * 1e4;
            let wall = Wall {
                outline: Outline::rect(Rect::from_corners(near, far)),
                ..default()
            };
            self.begin(corner, Some(TerrainShape::Wall(wall)));
            let start = self.position();
            let mut ticks = 0..(0.3 / self.dt()) as u32;
            if ticks.any(|_| (self.step(&[key]).position() - start).dot(side) > overlap - 0.01) {
                passed = overlap;
            }
            step /= 2.0;
        }
        Some(passed)
    }

    fn climb(&mut self) -> f32 {
        let ladder = Zone {
            outline: Outline::rect(Rect::new(0.0, 0.0, DROP_HEIGHT, DROP_HEIGHT)),
            ladder: true,
            ..default()
        };
        self.begin(Vec2::X, Some(TerrainShape::Zone(ladder)));
        self.step(&[Forward]).velocity().y
    }
}
