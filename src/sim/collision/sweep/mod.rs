//! Carries one body through a stretch of time, from contact to contact.
//!
//! This is continuous collision detection by time of impact (Ericson, Real-Time Collision
//! Detection, chapter 5): find the first surface that the path meets, go there, respond, and repeat
//! with the time that is left. The path is a parabola and not a line, so a bounce is exact.
//!
//! [`Sweep::travel`] is that loop. [`rebound`] changes the velocity at a contact, and [`support`]
//! the acceleration. [`medium`] adds wind and water. Only a character needs [`walking`], [`nudge`]
//! and [`phases`].

mod ground;
mod manifold;
mod medium;
mod nudge;
mod phases;
mod rebound;
mod support;
mod walking;

use bevy::math::DVec2;
use bevy::prelude::*;

use self::ground::Ground;
use self::manifold::{Manifold, SurfaceContact};
pub use self::nudge::place_past_corner;
use crate::sim::body::{Character, Contact, Motor, Shape};
use crate::sim::motion::{Integrator, Trajectory};
use crate::sim::terrain::surfaces::{Hull, Parabola, Surface, TINY};
use crate::sim::terrain::{Arena, Probe, depenetration};

/// After this many contacts in one go, the time left over is dropped.
const MAX_CONTACTS: u32 = 64;
/// The same limit for the legs of a trajectory, each of which crosses two cells at most.
const MAX_LEGS: u32 = 10_000;
/// How many cells away to look for room for a body that a wall was painted over.
pub const RESCUE_RINGS: i32 = 8;

/// Everything that decides how a body responds to the terrain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mover {
    pub shape: Shape,
    pub restitution: f32,
    pub friction: f32,
    /// What a zone may scale. It is zero while gravity is switched off.
    pub gravity: Vec2,
    pub motor: Motor,
    /// The default character has no moves.
    pub character: Character,
}

impl Mover {
    /// The body's friction on a surface. It is zero while the body steers itself.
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
    /// Whether the body struck the wall, and did not just press on it.
    pub is_fresh: bool,
    /// A platform has left the body no room, and passes over it.
    pub is_crush: bool,
}

impl Impact {
    /// For a body at `centre` that presses on a wall at time 0.
    pub fn new(shape: &Shape, centre: DVec2, normal: DVec2, speed: f64) -> Self {
        let side = if shape.is_round() {
            normal
        } else {
            normal.map(|part| if part == 0.0 { 0.0 } else { part.signum() })
        };
        Self {
            centre,
            point: centre - side * shape.half_size().as_dvec2(),
            normal,
            speed,
            time: 0.0,
            is_fresh: false,
            is_crush: false,
        }
    }
}

/// How a body moves outside every zone, and how many sides of zones it has crossed.
#[derive(Clone, Copy)]
struct StillAir {
    acceleration: DVec2,
    drag: f64,
    fall_gravity: Vec2,
    crossings: u32,
}

pub struct Sweep<'a> {
    pub probe: Probe<'a>,
    mover: Mover,
    trajectory: Trajectory,
    /// The seconds of the tick that had passed when the sweep began, and that have passed since.
    began: f64,
    time: f64,
    /// The ground that a walker is keeping to.
    ground: Option<Ground>,
    /// The part of the motor's drive that walls are holding back.
    blocked: DVec2,
    /// `None` if the sweep heeds no wind or water.
    still_air: Option<StillAir>,
    /// The upward push of the wind that the body is in.
    lift: f64,
    report: Option<&'a mut dyn FnMut(Impact)>,
    contact_log: Option<&'a mut Vec<Contact>>,
}

impl<'a> Sweep<'a> {
    /// A sweep of a body that is on `trajectory`, `began` seconds into the tick.
    pub fn new(arena: &'a Arena, mover: Mover, trajectory: Trajectory, began: f64) -> Self {
        let mut probe = Probe::new(arena, Hull::new(&mover.shape, trajectory.position));
        probe.seconds += began;
        probe.passes_one_way = mover.character.passes_one_way;
        let ground = Ground::of(&mover.character);
        Self {
            probe,
            mover,
            trajectory,
            began,
            time: 0.0,
            ground,
            blocked: DVec2::ZERO,
            still_air: None,
            lift: 0.0,
            report: None,
            contact_log: None,
        }
    }

    /// Makes the sweep tell `report` of each impact, and add each contact to `contact_log`.
    pub fn observed(
        mut self,
        report: &'a mut dyn FnMut(Impact),
        contact_log: Option<&'a mut Vec<Contact>>,
    ) -> Self {
        self.report = Some(report);
        self.contact_log = contact_log;
        self
    }

    /// The position and velocity after one step of the integrator.
    pub fn step(mut self, mut integrator: Integrator, dt: f64) -> (Vec2, Vec2) {
        self.heed_media();
        if self.mover.character.is_dashing() {
            integrator = Integrator::Exact;
        } else if integrator != Integrator::Exact {
            // Euler's methods take one acceleration for the whole step.
            self.enter_medium();
            self.still_air = None;
            self.mover.character.fall = default();
            if let Some(ground) = self.ground {
                self.trajectory.acceleration =
                    ground.tilted(self.trajectory.acceleration, self.up());
            }
        }
        let start = self.trajectory;
        let travel = |trajectory| Self { trajectory, ..self }.travel(dt);
        start.step(integrator, dt, travel).rounded()
    }

    /// The trajectory after `duration` seconds among the walls. Each contact is solved for its
    /// moment.
    pub fn travel(mut self, duration: f64) -> Trajectory {
        if !self.depenetrate() {
            self.trajectory.velocity = DVec2::ZERO;
            return self.trajectory;
        }
        let mut left = duration;
        let mut contact_count = 0;
        let mut struck = None;
        for _ in 0..MAX_LEGS {
            let is_held_back = self.blocked != DVec2::ZERO && struck.is_none();
            self.trajectory.velocity += std::mem::take(&mut self.blocked);
            self.end_dash_if_due();
            self.end_hold_if_due();
            self.enter_medium();
            let mut manifold = self.manifold(struck);
            self.follow_ground(&mut manifold);
            if contact_count < MAX_CONTACTS && self.slip_past_corner(&manifold) {
                struck = None;
                contact_count += 1;
                continue;
            }
            let impacts = self.rebound(&mut manifold, is_held_back);
            if !is_held_back {
                contact_count += impacts.max(struck.is_some().into());
            }
            manifold.retain(|contact| !contact.is_left_by(self.trajectory.velocity));
            self.find_ground(&manifold);
            if left <= 0.0 || contact_count >= MAX_CONTACTS {
                manifold
                    .iter()
                    .for_each(|contact| self.log_contact(contact));
                break;
            }

            let time;
            (time, struck) = self.take_leg(&manifold, left);
            left -= time;
            if left < 1e-12 {
                left = 0.0;
            }
            self.time = duration - left;
            self.probe.seconds += time * self.probe.time_scale;
        }
        self.trajectory
    }

    /// Moves the body out of any wall that has been put over it. Tells whether there was room.
    fn depenetrate(&mut self) -> bool {
        let arena = self.probe.arena;
        let hull = self.probe.hull;
        let position = &mut self.trajectory.position;
        if !depenetration::crosses_nothing(arena, &hull, *position) {
            let free = depenetration::nearest(arena, &hull, *position, RESCUE_RINGS);
            *position =
                free.unwrap_or_else(|| depenetration::inside_edges(arena, &hull, *position));
            if free.is_none() {
                return false;
            }
        }
        *position = depenetration::out_of_platforms(&mut self.probe, *position);
        if !self.probe.ignored.is_empty() {
            self.report_crush();
        }
        true
    }

    fn report_crush(&mut self) {
        if let Some(report) = &mut self.report {
            let impact = Impact::new(
                &self.mover.shape,
                self.trajectory.position,
                DVec2::ZERO,
                0.0,
            );
            report(Impact {
                time: self.time,
                is_crush: true,
                ..impact
            });
        }
    }

    /// Slips the body past a corner or up a step. Tells whether it did.
    fn slip_past_corner(&mut self, manifold: &Manifold) -> bool {
        let character = &self.mover.character;
        if character.step_up == 0.0 && character.corner_nudge == 0.0 && character.seam == 0.0 {
            return false;
        }
        let centre = self.trajectory.position;
        // A body at rest is led into a step by its acceleration.
        let pull = self.pull_on_legs(self.trajectory.acceleration, &Manifold::default());
        let heading = self.trajectory.velocity + pull * 1e-6;
        for contact in manifold
            .iter()
            .filter(|contact| contact.closing(heading) > TINY)
        {
            let relative = heading - contact.surface.wall.velocity;
            if let Some(place) =
                place_past_corner(&self.probe, character, centre, relative, &contact.surface)
            {
                self.trajectory.position = place;
                return true;
            }
        }
        false
    }

    fn manifold(&mut self, struck: Option<Surface>) -> Manifold {
        let mut manifold = Manifold::default();
        let centre = self.trajectory.position;
        // A struck platform has moved since, so the probe below finds it where it is now.
        if let Some(surface) = struck.filter(|surface| surface.wall.platform.is_none()) {
            manifold.add(SurfaceContact::new(surface, centre));
        }
        self.probe.around(centre, 0.0, |surface| {
            if surface.is_touched(centre, &self.probe.hull) {
                manifold.add(SurfaceContact::new(surface, centre));
            }
        });
        // On a slope, rounding would let the body sink a little further in each tick.
        for contact in manifold.iter() {
            if contact.surface.is_face() && contact.normal.element_product() != 0.0 {
                let gap = contact.surface.distance(self.trajectory.position);
                self.trajectory.position -= contact.normal * gap.min(0.0);
            }
        }
        manifold
    }

    /// Moves the body until something changes, for `left` seconds at most. Returns the time taken,
    /// and the surface that the body struck, if any.
    fn take_leg(&mut self, manifold: &Manifold, left: f64) -> (f64, Option<Surface>) {
        let (leg, phase_end) = self.in_phase();
        let (leg, supported_for) = self.supported(leg, manifold);
        let phase_lasts = self.time_in_phase(&leg, phase_end);
        let longest = supported_for.min(phase_lasts).max(1e-9);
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
        let end = path.at(time);
        let bulge = path.acceleration.abs() * time * time / 8.0;
        let low = end.min(path.position) - bulge;
        let high = end.max(path.position) + bulge;
        time = self.time_in_medium(&path, [low, high], time);
        self.probe.near(low, high, time, |surface| {
            let until_turn = surface.wall.lasts.max(1e-9);
            if until_turn < time {
                time = until_turn;
                struck = None;
            }
            if let Some(sooner) = surface.time_of_impact(&path, time, &self.probe.hull) {
                time = sooner;
                struck = Some(surface);
            }
        });
        self.trajectory.position = path.at(time);
        self.trajectory.velocity = leg.after(time).velocity;
        let carrier = manifold.iter().next();
        let rest = carrier.map_or(DVec2::ZERO, |contact| contact.surface.wall.velocity);
        if self.trajectory.velocity.distance_squared(rest) < 1e-10 {
            self.trajectory.velocity = rest;
        }
        (time, struck)
    }

    fn is_ground(&self, contact: &SurfaceContact) -> bool {
        self.ground
            .is_some_and(|ground| ground.normal == contact.normal)
    }

    fn log_contact(&mut self, contact: &SurfaceContact) {
        let is_followed = self.is_ground(contact);
        let normal = contact.normal.as_vec2();
        let centre = self.trajectory.position.as_vec2();
        if let Some(contact_log) = &mut self.contact_log {
            contact_log.push(contact_with(&contact.surface, normal, centre, is_followed));
        }
    }
}

pub fn contact_with(surface: &Surface, normal: Vec2, centre: Vec2, is_followed: bool) -> Contact {
    Contact {
        normal,
        velocity: surface.wall.velocity.as_vec2(),
        entity: None,
        centre,
        grip: surface.wall.grip,
        is_one_way: surface.wall.is_one_way,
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
    if !arena.has_terrain() {
        return curved;
    }
    let reach = 2.0 * f64::from(arena.cell.min_element());
    curved.min(reach / (leg.velocity.length() + (leg.acceleration.length() * reach).sqrt()))
}
