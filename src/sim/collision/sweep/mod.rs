//! Carries one body through a stretch of time, from contact to contact.
//!
//! This is continuous collision detection by time of impact (Ericson, Real-Time Collision
//! Detection, chapter 5): find the first surface that the path meets, go there, respond, and repeat
//! with the time that is left. The path is a parabola and not a line, so a bounce is exact.
//!
//! [`Sweep::travel`] is that loop. [`rebound`] changes the velocity at a contact, and [`support`] the
//! acceleration. Only a character needs [`walking`], [`nudge`] and [`phases`].

mod manifold;
mod nudge;
mod phases;
mod rebound;
mod support;
mod walking;

use bevy::math::DVec2;
use bevy::prelude::*;

use self::manifold::{Manifold, SurfaceContact};
pub use self::nudge::way_past;
use crate::sim::body::{Character, Contact, Motor, Shape};
use crate::sim::motion::{Integrator, Trajectory};
use crate::sim::terrain::surfaces::{Hull, Parabola, Surface};
use crate::sim::terrain::{Arena, Probe, depenetration};

/// After this many contacts in one go, the time left over is dropped.
const MAX_CONTACTS: u32 = 64;
/// The same for the legs of a trajectory, each of which crosses two cells at most.
const MAX_LEGS: u32 = 10_000;
/// How many cells away to look for room for a body that a wall was painted over.
pub const RESCUE_RINGS: i32 = 8;

/// All that decides how a body responds to the terrain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mover {
    pub shape: Shape,
    pub restitution: f32,
    pub friction: f32,
    pub motor: Motor,
    /// The default one has no moves.
    pub character: Character,
}

impl Mover {
    /// The point of the body's outline that a surface with this normal touches.
    pub fn touch_point(&self, centre: DVec2, normal: DVec2) -> DVec2 {
        let side = if self.shape.is_round() {
            normal
        } else {
            normal.map(|part| if part == 0.0 { 0.0 } else { part.signum() })
        };
        centre - side * self.shape.half_size().as_dvec2()
    }

    /// Friction neither fights a body's own steering nor feeds on it.
    pub fn friction_on(&self, surface: &Surface) -> f32 {
        if self.motor.is_on {
            0.0
        } else {
            self.friction * surface.wall.grip
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub centre: DVec2,
    pub point: DVec2,
    pub normal: DVec2,
    pub speed: f64,
    pub time: f64,
    pub is_fresh: bool,
}

pub struct Sweep<'a> {
    pub probe: Probe<'a>,
    mover: Mover,
    trajectory: Trajectory,
    /// Seconds of the tick that had passed when it began, and that have passed since.
    began: f64,
    time: f64,
    /// The ground that a walker is keeping to.
    ground: Option<walking::Footing>,
    /// The part of the motor's drive that walls are holding back.
    blocked: DVec2,
    report: Option<&'a mut dyn FnMut(Impact)>,
    touches: Option<&'a mut Vec<Contact>>,
}

impl<'a> Sweep<'a> {
    /// For a body that is on `trajectory`, `began` seconds into the tick.
    pub fn new(arena: &'a Arena, mover: Mover, trajectory: Trajectory, began: f64) -> Self {
        let mut probe = Probe::new(arena, Hull::new(&mover.shape, trajectory.position));
        probe.seconds += began;
        probe.passes_one_way = mover.character.passes_one_way;
        let ground = walking::Footing::of(&mover.character);
        Self {
            probe,
            mover,
            trajectory,
            began,
            time: 0.0,
            ground,
            blocked: DVec2::ZERO,
            report: None,
            touches: None,
        }
    }

    /// Has it tell `report` of each impact, and add each contact to `touches`.
    pub fn observed(
        self,
        report: &'a mut dyn FnMut(Impact),
        touches: Option<&'a mut Vec<Contact>>,
    ) -> Self {
        Self {
            report: Some(report),
            touches,
            ..self
        }
    }

    /// The position and velocity after one step of the integrator.
    pub fn step(mut self, mut integrator: Integrator, dt: f64) -> (Vec2, Vec2) {
        let character = &mut self.mover.character;
        if character.is_dashing() {
            integrator = Integrator::Exact;
        } else if integrator != Integrator::Exact {
            // Euler's methods take one acceleration for the whole step.
            character.fall = default();
            if let Some(ground) = self.ground {
                self.trajectory.acceleration =
                    ground.tilted(self.trajectory.acceleration, character.up.as_dvec2());
            }
        }
        let start = self.trajectory;
        start
            .step(integrator, dt, |trajectory| {
                Self { trajectory, ..self }.travel(dt)
            })
            .rounded()
    }

    /// The trajectory after `duration` seconds among the walls. Each contact is solved for its moment.
    pub fn travel(mut self, duration: f64) -> Trajectory {
        if !self.make_room() {
            return Trajectory {
                velocity: DVec2::ZERO,
                ..self.trajectory
            };
        }
        let (mut left, mut contacts, mut struck) = (duration, 0, None);
        for _ in 0..MAX_LEGS {
            let is_held_back = self.blocked != DVec2::ZERO && struck.is_none();
            self.trajectory.velocity += std::mem::take(&mut self.blocked);
            self.end_dash_if_due();
            let mut touching = self.touching(struck);
            self.follow_ground(&mut touching);
            if contacts < MAX_CONTACTS && self.slip_past_corner(&touching) {
                (struck, contacts) = (None, contacts + 1);
                continue;
            }
            let impacts = self.rebound(&mut touching, is_held_back);
            contacts += if is_held_back {
                0
            } else {
                impacts.max(struck.is_some().into())
            };
            touching.retain(|touch| !touch.is_left_by(self.trajectory.velocity));
            self.find_footing(&touching);
            if left <= 0.0 || contacts >= MAX_CONTACTS {
                touching.iter().for_each(|touch| self.note(touch));
                break;
            }

            let time;
            (time, struck) = self.take_leg(&touching, left);
            left = if left - time < 1e-12 {
                0.0
            } else {
                left - time
            };
            self.time = duration - left;
            self.probe.seconds += time * self.probe.time_scale;
        }
        self.trajectory
    }

    /// Gets the body out of whatever has been put over it. Tells whether there is room.
    fn make_room(&mut self) -> bool {
        let (arena, hull, position) = (
            self.probe.arena,
            self.probe.hull,
            &mut self.trajectory.position,
        );
        if !depenetration::crosses_nothing(arena, &hull, *position) {
            let free = depenetration::nearest(arena, &hull, *position, RESCUE_RINGS);
            *position =
                free.unwrap_or_else(|| depenetration::inside_edges(arena, &hull, *position));
            if free.is_none() {
                return false;
            }
        }
        if arena.has_shapes() {
            *position = depenetration::out_of_platforms(&mut self.probe, *position);
        }
        true
    }

    fn touching(&mut self, struck: Option<Surface>) -> Manifold {
        let (mut touching, centre) = (Manifold::default(), self.trajectory.position);
        // A platform has moved on since, and is found where it is now.
        if let Some(surface) = struck.filter(|surface| surface.wall.platform.is_none()) {
            touching.add(SurfaceContact::new(surface, centre));
        }
        self.probe.around(centre, 0.0, |surface| {
            if surface.is_touched(centre, &self.probe.hull) {
                touching.add(SurfaceContact::new(surface, centre));
            }
        });
        // Along a slant, rounding would let it sink tick by tick.
        for touch in touching
            .iter()
            .filter(|touch| touch.surface.is_face() && touch.normal.element_product() != 0.0)
        {
            self.trajectory.position -=
                touch.normal * touch.surface.distance(self.trajectory.position).min(0.0);
        }
        touching
    }

    /// Goes on until something changes, for `left` seconds at most. Returns the time that that took,
    /// and the surface that ended it, if one did.
    fn take_leg(&mut self, touching: &Manifold, left: f64) -> (f64, Option<Surface>) {
        let (leg, phase_end) = self.in_phase();
        let (leg, supported_for) = self.supported(leg, touching);
        let longest = supported_for
            .min(self.time_in_phase(&leg, phase_end))
            .max(1e-9);
        let mut time = longest.min(left).min(longest_leg(self.probe.arena, &leg));
        // The parabola through the leg's two ends, which without drag is the trajectory itself.
        let mut path = Parabola {
            position: leg.position,
            velocity: leg.velocity,
            acceleration: leg.acceleration,
        };
        if leg.drag > 0.0 {
            let local = Trajectory {
                position: DVec2::ZERO,
                ..leg
            };
            path.acceleration =
                2.0 * (local.after(time).position - leg.velocity * time) / (time * time);
        }

        let mut struck = None;
        let (end, bulge) = (path.at(time), path.acceleration.abs() * time * time / 8.0);
        self.probe.near(
            end.min(path.position) - bulge,
            end.max(path.position) + bulge,
            time,
            |surface| {
                if surface.wall.lasts.max(1e-9) < time {
                    (time, struck) = (surface.wall.lasts.max(1e-9), None);
                }
                if let Some(sooner) = surface.time_of_impact(&path, time, &self.probe.hull) {
                    (time, struck) = (sooner, Some(surface));
                }
            },
        );
        self.trajectory.position = path.at(time);
        self.trajectory.velocity = leg.after(time).velocity;
        let rest = touching
            .iter()
            .next()
            .map_or(DVec2::ZERO, |touch| touch.surface.wall.velocity);
        if self.trajectory.velocity.distance_squared(rest) < 1e-10 {
            self.trajectory.velocity = rest;
        }
        (time, struck)
    }

    fn note(&mut self, touch: &SurfaceContact) {
        let is_followed = self
            .ground
            .is_some_and(|ground| ground.normal == touch.normal);
        if let Some(touches) = &mut self.touches {
            touches.push(contact_with(
                &touch.surface,
                touch.normal.as_vec2(),
                self.trajectory.position.as_vec2(),
                is_followed,
            ));
        }
    }
}

pub fn contact_with(surface: &Surface, normal: Vec2, centre: Vec2, is_followed: bool) -> Contact {
    let wall = surface.wall;
    let velocity = wall.velocity.as_vec2();
    Contact {
        normal,
        velocity,
        entity: None,
        centre,
        grip: wall.grip,
        is_one_way: wall.is_one_way,
        is_followed,
    }
}

/// Short legs keep a fast body's search among few cells, and a dragged path close to a parabola.
fn longest_leg(arena: &Arena, leg: &Trajectory) -> f64 {
    let jerk = leg.drag * (leg.acceleration - leg.drag * leg.velocity).length();
    let curved = if jerk > 0.0 {
        libm::cbrt(0.001 / jerk).min(0.1 / leg.drag)
    } else {
        f64::INFINITY
    };
    if !arena.has_walls() && !arena.has_shapes() {
        return curved;
    }
    let reach = 2.0 * f64::from(arena.cell.min_element());
    curved.min(reach / (leg.velocity.length() + (leg.acceleration.length() * reach).sqrt()))
}
