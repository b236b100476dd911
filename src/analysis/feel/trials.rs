//! The keys that are pressed to measure each figure.

use bevy::prelude::*;

use super::{FeelRig, Figure};
use crate::sim::body::ControlKey::{self, Back, Forward, Jump, Left, Right};
use crate::sim::body::{Character, Contacts};
use crate::sim::character::{Control, Dash};
use crate::sim::collision::WallContact;
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::{TerrainShape, Wall, Zone};

/// Pixels up at which a trial of falling begins. Any higher, and positions would be too coarse.
const HIGH: f32 = 20_000.0;

/// A jump, from the ground to the ground.
#[derive(Default)]
struct Flight {
    /// At each tick, from the start.
    heights: Vec<f32>,
    height: f32,
    /// Seconds.
    peak_at: f32,
    time: f32,
    length: f32,
}

impl FeelRig {
    /// `None` if the figure does not exist, as when a coasting body never stops.
    pub fn measure(&mut self, figure: Figure) -> Option<f32> {
        self.begin(Vec2::X, None);
        match figure {
            Figure::TimeToTopSpeed => self.run_up(),
            Figure::StoppingDistance => self.run_up().and_then(|_| self.stop()),
            Figure::TurningDistance => self.run_up().and_then(|_| self.turn_round()),
            Figure::TurningCircle => self.run_up().and_then(|_| self.circle()),
            Figure::JumpHeight => self.jump(&[], &[]).map(|flight| flight.height),
            Figure::AirTime => self.jump(&[], &[]).map(|flight| flight.time),
            Figure::JumpLength => self
                .run_up()
                .and_then(|_| self.jump(&[Right], &[]))
                .map(|flight| flight.length),
            Figure::DashJumpLength => self
                .run_up()
                .and_then(|_| self.jump(&[Right], &[ControlKey::Dash]))
                .map(|flight| flight.length),
            Figure::FallTime => self
                .jump(&[], &[])
                .map(|flight| flight.time - flight.peak_at),
            Figure::FastFallTime => self
                .jump(&[Back], &[])
                .map(|flight| flight.time - flight.peak_at),
            Figure::HangTime => self
                .jump(&[], &[])
                .map(|flight| ticks_above(&flight.heights, 0.9 * flight.height) * self.dt()),
            Figure::DropToTopSpeed => self.drop_until_steady(&[]).map(|(drop, _)| drop),
            Figure::SlideSpeed => self.drop_until_steady(&[Left]).map(|(_, speed)| speed),
            Figure::HeightWithAirJumps => self.jump_again_and_again(),
            Figure::WallJumpDistance => self.wall_jump(),
            Figure::DashDistance => self.dash(),
            Figure::CornerSlipped => self.widest_passed(Vec2::Y),
            Figure::LedgeStepped => self.widest_passed(Vec2::X),
            Figure::ClimbSpeed => self.climb(),
        }
    }

    fn run_up(&mut self) -> Option<f32> {
        let (mut speed, mut gains) = (0.0, [0.0_f32; 2]);
        for tick in self.ticks() {
            let gain = self.step(&[self.go]).1.length() - speed;
            speed += gain;
            if gain <= 1e-4 * speed {
                // The last tick that gained was only partly needed. One tick alone is "instant".
                return Some(if tick < 2 {
                    0.0
                } else {
                    ((tick - 1) as f32 + (gains[1] / gains[0]).min(1.0)) * self.dt()
                });
            }
            gains = [gains[1], gain];
        }
        None
    }

    fn stop(&mut self) -> Option<f32> {
        let (start, mut last) = self.state();
        for _ in self.ticks() {
            let (position, velocity) = self.step(&[]);
            if velocity.length() < 0.01 {
                return Some(position.distance(start));
            } else if velocity == last {
                return None;
            }
            last = velocity;
        }
        None
    }

    /// The width of the third full turn, by which time a sluggish body has settled into it.
    fn circle(&mut self) -> Option<f32> {
        let turn_rate = self.kind()?.get::<Control>()?.turn_rate;
        let lap = Some((360.0 / turn_rate / self.dt()).ceil() as u32)
            .filter(|lap| self.ticks().contains(lap))?;
        let path: Vec<Vec2> = (0..3 * lap)
            .map(|_| self.step(&[Forward, Left]).0)
            .skip(2 * lap as usize)
            .collect();
        let bounds = path
            .iter()
            .fold(Rect::EMPTY, |bounds, point| bounds.union_point(*point));
        Some(bounds.size().element_sum() / 2.0)
    }

    fn turn_round(&mut self) -> Option<f32> {
        let (start, way) = self.state();
        self.furthest(
            &[if self.go == Right { Left } else { Back }],
            way.try_normalize()?,
        )
        .map(|end| end - start.dot(way.normalize()))
    }

    /// How far along `way` it gets, with these keys held, before it turns back.
    fn furthest(&mut self, keys: &[ControlKey], way: Vec2) -> Option<f32> {
        let (mut position, mut velocity) = self.state();
        for _ in self.ticks() {
            let next = self.step(keys);
            let (before, after) = (velocity.dot(way), next.1.dot(way));
            if after <= 0.0 {
                // It slowed evenly until then, unless it turned at once.
                let went_on = (next.0 - position).dot(way) > after * self.dt() + 1e-3;
                return Some(
                    position.dot(way)
                        + if went_on {
                            before * before * self.dt() / (2.0 * (before - after))
                        } else {
                            0.0
                        },
                );
            }
            (position, velocity) = next;
        }
        None
    }

    /// A held jump with `keys` down, and from its peak `at_peak` too.
    fn jump(&mut self, keys: &[ControlKey], at_peak: &[ControlKey]) -> Option<Flight> {
        let (mut keys, start) = ([keys, &[Jump]].concat(), self.state().0);
        let (mut flight, mut is_rising) = (
            Flight {
                heights: vec![0.0],
                ..default()
            },
            true,
        );
        for tick in self.ticks() {
            let (position, velocity) = self.step(&keys);
            let (seconds, height) = ((tick + 1) as f32 * self.dt(), position.y - start.y);
            let contacts = self.simulation.world.resource::<Messages<WallContact>>();
            if let Some(landing) = contacts.iter_current_update_messages().next() {
                return Some(Flight {
                    time: seconds - self.dt() + landing.time,
                    length: landing.point.x - start.x,
                    ..flight
                });
            } else if height <= 0.0 {
                return None;
            }
            flight.heights.push(height);
            if is_rising && (velocity.y > 0.0 || tick == 0) {
                let fall = self.body::<Character>()?.fall;
                let gravity = fall.gravity.length() * fall.apex;
                (flight.height, flight.peak_at) = (
                    height + velocity.y * velocity.y / (2.0 * gravity),
                    seconds + velocity.y / gravity,
                );
            } else if std::mem::take(&mut is_rising) {
                keys.extend(at_peak);
            }
        }
        None
    }

    /// The drop and the speed at which a fall beside the left wall stops gaining.
    fn drop_until_steady(&mut self, keys: &[ControlKey]) -> Option<(f32, f32)> {
        self.begin(Vec2::Y * HIGH, None);
        let ((start, mut velocity), mut gains) = (self.state(), [0.0_f32; 2]);
        for _ in self.ticks() {
            let (position, next) = self.step(keys);
            if self.body::<Contacts>()?.is_grounded() {
                return None;
            }
            let (speed, gain) = (-next.y, velocity.y - next.y);
            if gain <= 1e-4 * speed {
                // This tick was all at that speed, and so was some of the one before.
                let steady = 2.0 - (gains[1] / gains[0]).min(1.0);
                return Some((
                    (start.y - position.y - speed * steady * self.dt()).max(0.0),
                    speed,
                ));
            }
            (velocity, gains) = (next, [gains[1], gain]);
        }
        None
    }

    fn jump_again_and_again(&mut self) -> Option<f32> {
        let (floor, jumps) = (
            self.state().0.y,
            self.kind()?
                .get::<Control>()?
                .jump
                .air_jumps
                .saturating_add(1),
        );
        let (mut top, mut left) = (0.0_f32, self.ticks());
        for _ in 0..jumps {
            left.find(|_| self.step(&[Jump]).1.y <= 0.0)?;
            top = top.max(self.state().0.y - floor);
            self.step(&[]);
        }
        Some(top)
    }

    fn wall_jump(&mut self) -> Option<f32> {
        self.begin(Vec2::Y * HIGH, None);
        let wall = self.state().0.x;
        self.step(&[Jump]);
        self.furthest(&[Jump, Left], Vec2::X).map(|end| end - wall)
    }

    fn dash(&mut self) -> Option<f32> {
        let (start, ticks) = (
            self.state().0,
            (self.kind()?.get::<Dash>()?.time / self.dt() - 1e-3).ceil() as u32,
        );
        (0..ticks)
            .map(|_| self.step(&[ControlKey::Dash]).0.distance(start))
            .last()
    }

    /// By bisection, the most that a wall may stick into its way as it goes along `way`.
    fn widest_passed(&mut self, way: Vec2) -> Option<f32> {
        let (kind, side) = (self.kind()?, way.yx());
        let (half, control) = (kind.shape().half_size(), kind.get::<Control>()?.clone());
        let keys: &[ControlKey] = match (way == Vec2::X, control.jumps()) {
            (true, _) => &[Right],
            (false, true) => &[Jump],
            (false, false) => &[Forward],
        };
        let (corner, mut passed) = (Vec2::X * (4.0 * half.x + 10.0), 0.0);
        let mut step = 1.5
            * control
                .corner_nudge
                .max(if way == Vec2::X { control.step_up } else { 0.0 });
        for _ in 0..12 {
            let near = corner + (2.0 * half + 0.5) * way + side * (passed + step);
            let wall = Wall {
                outline: Outline::rect(Rect::from_corners(near, near + (way - side) * 1e4)),
                ..default()
            };
            self.begin(corner, Some(TerrainShape::Wall(wall)));
            let (start, ticks) = (self.state().0, (0.3 / self.dt()) as u32);
            if (0..ticks).any(|_| (self.step(keys).0 - start).dot(side) > passed + step - 0.01) {
                passed += step;
            }
            step /= 2.0;
        }
        Some(passed)
    }

    fn climb(&mut self) -> Option<f32> {
        let outline = Outline::rect(Rect::new(0.0, 0.0, HIGH, HIGH));
        self.begin(
            Vec2::X,
            Some(TerrainShape::Zone(Zone {
                outline,
                ladder: true,
                ..default()
            })),
        );
        Some(self.step(&[Forward]).1.y)
    }
}

/// For how many ticks a path that is straight between them is above `level`.
fn ticks_above(heights: &[f32], level: f32) -> f32 {
    let share = |&[from, to]: &[f32; 2]| {
        ((from.max(to) - level) / (from - to).abs().max(1e-9)).clamp(0.0, 1.0)
    };
    heights.array_windows().map(share).sum()
}
