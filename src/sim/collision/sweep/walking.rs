//! Keeps a walker's feet on the ground.
//!
//! A standing body has one speed, along the ground and relative to it. At a join, a crest or a
//! platform's turn, its velocity is turned to the new ground and that speed is kept. Gravity only
//! presses it down, so it neither slides nor slows uphill.

use bevy::math::DVec2;

use super::Sweep;
use super::ground::Ground;
use super::manifold::{Manifold, SurfaceContact};

use crate::sim::terrain::depenetration;
use crate::sim::terrain::surfaces::{Contour, Plane, Surface, TINY};

/// Radians of a crest that a round walker takes in one straight leg.
const ARC_STEP: f64 = 0.05;

impl Sweep<'_> {
    pub(super) fn up(&self) -> DVec2 {
        self.mover.character.up.as_dvec2()
    }

    fn is_pressed_down(&self) -> bool {
        self.trajectory.acceleration.dot(self.up()) <= TINY
    }

    /// Moves a walker from the ground that it was on to the ground that is here, if there is any.
    pub(super) fn follow_ground(&mut self, manifold: &mut Manifold) {
        let Some(old) = self.ground.take().filter(|_| self.is_pressed_down()) else {
            return;
        };
        let relative = self.trajectory.velocity - old.velocity;
        let speed = old.normal.perp().dot(relative);
        let speed = if speed.abs() < 1e-4 { 0.0 } else { speed };
        if let Some(contact) = self.next_ground(old, speed) {
            let ground = Ground::on(&contact);
            self.trajectory.position -=
                contact.normal * contact.surface.distance(self.trajectory.position);
            self.trajectory.velocity = ground.velocity_at(speed);
            self.ground = Some(ground);
            // Any other ground that the walker touches slopes away from this one.
            manifold.retain(|other| {
                !self.mover.character.can_walk_on(other.normal)
                    || other.closing(self.trajectory.velocity) > 1e-4
            });
            manifold.add_first(contact);
        }
    }

    /// Picks the ground ahead that the walker touches and that lifts it most. After a straight leg
    /// on a crest the walker touches none, so it takes the ground just below.
    fn next_ground(&self, old: Ground, speed: f64) -> Option<SurfaceContact> {
        let hull = &self.probe.hull;
        let centre = self.trajectory.position;
        let up = self.up();
        let pull = up.perp().dot(self.trajectory.acceleration);
        let leading = if speed.abs() > TINY { speed } else { pull };
        let sense = if leading.abs() > TINY {
            leading.signum()
        } else {
            0.0
        };
        let reach = hull.radius * ARC_STEP * ARC_STEP + 4.0 * hull.slack;
        let goes_on = |surface: &Surface, normal: DVec2| {
            let ahead = normal.perp() * sense;
            match surface.contour {
                Contour::Face { ends, .. } => ends.iter().all(|end| {
                    let is_behind = end.normal.dot(ahead) < -TINY;
                    let slacks = if is_behind { 4.0 } else { -0.5 };
                    end.gap(centre) < slacks * hull.slack
                }),
                // A crest leads on to more ground, and a ledge does not.
                Contour::Corner { faces, .. } => {
                    let leads_on = |face: DVec2| {
                        self.mover.character.can_walk_on(face)
                            && (sense == 0.0 || face.dot(ahead) > 0.0)
                    };
                    surface.gap(centre, hull).is_some() && faces.into_iter().any(leads_on)
                }
            }
        };
        let rank = |contact: &SurfaceContact| {
            let wall = contact.surface.wall;
            let ground = Ground::on(contact);
            let is_touched = contact.surface.distance(centre) <= hull.slack;
            let lift = (ground.velocity_at(sense * speed.abs().max(1.0)).dot(up) * 1e4).round();
            (
                is_touched,
                is_touched || contact.surface.is_face(),
                lift,
                !wall.is_one_way,
                -wall.velocity.distance(old.velocity).round(),
                wall.grip,
            )
        };
        let has_room = |place: DVec2| {
            place.distance(centre) <= hull.slack
                || depenetration::crosses_nothing(self.probe.arena, hull, place)
        };
        let mut best: Option<SurfaceContact> = None;
        self.probe.around(centre, reach, |surface| {
            let surface = self.tread_ahead(&surface, sense).unwrap_or(surface);
            let contact = SurfaceContact::new(surface, centre);
            if self.mover.character.can_walk_on(contact.normal)
                && (-4.0 * hull.slack..=reach).contains(&surface.distance(centre))
                && goes_on(&surface, contact.normal)
                && has_room(centre - contact.normal * surface.distance(centre))
                && best.is_none_or(|best| rank(&contact) > rank(&best))
            {
                best = Some(contact);
            }
        });
        best
    }

    /// A round walker that has gone up a step is level with the tread, but still short of its
    /// corner. This extends the tread to meet the walker, which would otherwise fall back and lose
    /// its pace.
    fn tread_ahead(&self, surface: &Surface, sense: f64) -> Option<Surface> {
        let Contour::Corner { point, faces, .. } = surface.contour else {
            return None;
        };
        let hull = &self.probe.hull;
        let normal = self.up();
        let ahead = normal.perp() * sense;
        let plane = Plane::new(normal, normal.dot(point) + hull.radius);
        let corner = Plane::new(ahead, ahead.dot(point));
        let character = &self.mover.character;
        let is_tread = character.step_up > 0.0
            && faces.into_iter().any(|face| character.can_walk_on(face))
            && plane.gap(self.trajectory.position).abs() <= 4.0 * hull.slack
            && corner.gap(self.trajectory.position) < -hull.slack;
        let ends = [Plane::at_infinity(-ahead), corner];
        is_tread.then_some(Surface {
            contour: Contour::Face { plane, ends },
            ..*surface
        })
    }

    fn is_walkable(&self, contact: &SurfaceContact) -> bool {
        contact.surface.is_face()
            && self.mover.character.can_walk_on(contact.normal)
            && self.is_pressed_down()
    }

    /// Lands a walker on a slope with the level speed that it had, so that it does not slide down.
    pub(super) fn land_on(&mut self, contact: &SurfaceContact) -> bool {
        let lands =
            self.ground.is_none() && contact.normal != self.up() && self.is_walkable(contact);
        if lands {
            let ground = Ground::on(contact);
            self.trajectory.velocity =
                ground.velocity_for(self.trajectory.velocity - ground.velocity, self.up());
            self.ground = Some(ground);
        }
        lands
    }

    /// After all its bounces, a walker stands on any ground that it is not leaving.
    pub(super) fn find_ground(&mut self, manifold: &Manifold) {
        let kept = manifold.iter().find(|contact| self.is_ground(contact));
        let found = kept.or_else(|| manifold.iter().find(|contact| self.is_walkable(contact)));
        self.ground = found.map(Ground::on);
    }

    /// The direction in which a surface pushes a walker back, if not along its normal: along the
    /// ground, or level from a slope that is too steep. Otherwise steering would carry the walker
    /// up it.
    pub(super) fn turning_direction(&self, contact: &SurfaceContact) -> Option<DVec2> {
        let character = &self.mover.character;
        let is_steep = character.min_ground.is_some()
            && contact.surface.is_face()
            && contact.normal.dot(self.up()) > TINY
            && !character.can_walk_on(contact.normal);
        let along = match self.ground {
            Some(ground) => ground.normal.perp(),
            None if is_steep => self.up().perp(),
            None => return None,
        };
        let share = along.dot(contact.normal);
        let is_slanted = (0.05..1.0 - 1e-12).contains(&share.abs());
        is_slanted.then(|| along * share.signum())
    }

    /// A walker's acceleration, turned to follow the ground, and kept from climbing walls.
    pub(super) fn pull_on_legs(&self, acceleration: DVec2, manifold: &Manifold) -> DVec2 {
        let mut pull = acceleration;
        // The part of the pull that the ground bears does not press on a wall.
        let mut pressing = DVec2::ZERO;
        if let Some(ground) = self.ground {
            pull = ground.tilted(acceleration, self.up());
            pressing = ground.normal * ground.normal.dot(pull);
        }
        for contact in manifold.iter() {
            if let Some(way) = self.turning_direction(contact) {
                pull +=
                    way * (-contact.normal.dot(pull - pressing)).max(0.0) / way.dot(contact.normal);
            }
        }
        pull
    }

    /// How long a round walker may go straight on a crest.
    pub(super) fn arc_leg(&self, speed: f64, pull: f64) -> f64 {
        let length = self.probe.hull.radius * ARC_STEP;
        length / (speed + (pull * length).sqrt())
    }
}
