//! Keeps a walker's feet on the ground.
//!
//! A standing body has one speed, along the ground and relative to it. At a join, a crest or a
//! platform's turn, its velocity is turned to the new ground and that speed is kept. Gravity only
//! presses it down, so it neither slides nor slows uphill.

use bevy::math::DVec2;

use super::Sweep;
use super::manifold::{Manifold, SurfaceContact};
use crate::sim::body::Character;
use crate::sim::terrain::depenetration;
use crate::sim::terrain::surfaces::{Contour, Plane, Surface, TINY};

/// Radians of a crest that a round walker takes in one straight leg.
const ARC_STEP: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub normal: DVec2,
    velocity: DVec2,
}

impl Footing {
    pub fn of(character: &Character) -> Option<Self> {
        let frame = character.frame;
        let normal = frame.tilt.rotate(character.up).as_dvec2().normalize();
        character.is_standing.then_some(Self {
            normal,
            velocity: frame.velocity.as_dvec2(),
        })
    }

    fn on(touch: &SurfaceContact) -> Self {
        Self {
            normal: touch.normal,
            velocity: touch.surface.wall.velocity,
        }
    }

    /// A vector as it is once level has been turned to this ground's slope.
    pub fn tilted(self, vector: DVec2, up: DVec2) -> DVec2 {
        self.normal.perp() * up.perp().dot(vector) + self.normal * up.dot(vector)
    }

    /// The velocity of a walker on it that would have `level` on level ground.
    pub fn velocity_for(self, level: DVec2, up: DVec2) -> DVec2 {
        self.velocity_at(up.perp().dot(level))
    }

    fn velocity_at(self, speed: f64) -> DVec2 {
        self.velocity + self.normal.perp() * speed
    }
}

impl Sweep<'_> {
    fn up(&self) -> DVec2 {
        self.mover.character.up.as_dvec2()
    }

    fn is_pressed_down(&self) -> bool {
        self.trajectory.acceleration.dot(self.up()) <= TINY
    }

    /// Goes from the ground that it was on to the ground that is here, if there is any.
    pub(super) fn follow_ground(&mut self, touching: &mut Manifold) {
        let Some(old) = self.ground.take().filter(|_| self.is_pressed_down()) else {
            return;
        };
        let speed = old
            .normal
            .perp()
            .dot(self.trajectory.velocity - old.velocity);
        let speed = if speed.abs() < 1e-4 { 0.0 } else { speed };
        if let Some(touch) = self.next_ground(old, speed) {
            let ground = Footing::on(&touch);
            self.trajectory.position -=
                touch.normal * touch.surface.distance(self.trajectory.position);
            self.trajectory.velocity = ground.velocity_at(speed);
            self.ground = Some(ground);
            // Any other ground that it touches falls away from this.
            touching.retain(|other| {
                !self.mover.character.can_walk_on(other.normal)
                    || other.closing(self.trajectory.velocity) > 1e-4
            });
            touching.add_first(touch);
        }
    }

    /// Of the ground that goes on ahead, that which it touches and which lifts it most. After a
    /// straight leg on a crest it touches none, and takes what is just below.
    fn next_ground(&self, old: Footing, speed: f64) -> Option<SurfaceContact> {
        let (hull, centre, up) = (&self.probe.hull, self.trajectory.position, self.up());
        let pull = up.perp().dot(self.trajectory.acceleration);
        let sense = [speed, pull]
            .into_iter()
            .find(|way| way.abs() > TINY)
            .map_or(0.0, f64::signum);
        let reach = hull.radius * ARC_STEP * ARC_STEP + 4.0 * hull.slack;
        let goes_on = |surface: &Surface, normal: DVec2| {
            let ahead = normal.perp() * sense;
            match surface.contour {
                Contour::Face { ends, .. } => ends.iter().all(|end| {
                    let is_behind = end.normal.dot(ahead) < -TINY;
                    end.gap(centre)
                        < if is_behind {
                            4.0 * hull.slack
                        } else {
                            -hull.slack / 2.0
                        }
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
        let rank = |touch: &SurfaceContact| {
            let (wall, ground) = (touch.surface.wall, Footing::on(touch));
            let is_touched = touch.surface.distance(centre) <= hull.slack;
            let lift = (ground.velocity_at(sense * speed.abs().max(1.0)).dot(up) * 1e4).round();
            (
                is_touched,
                is_touched || touch.surface.is_face(),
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
            let touch = SurfaceContact::new(surface, centre);
            if self.mover.character.can_walk_on(touch.normal)
                && (-4.0 * hull.slack..=reach).contains(&surface.distance(centre))
                && goes_on(&surface, touch.normal)
                && has_room(centre - touch.normal * surface.distance(centre))
                && best.is_none_or(|best| rank(&touch) > rank(&best))
            {
                best = Some(touch);
            }
        });
        best
    }

    /// A round walker that has gone up a step is level with the tread, and still short of its corner. This is
    /// the tread drawn out to meet it, or it would fall back onto the corner and lose its pace.
    fn tread_ahead(&self, surface: &Surface, sense: f64) -> Option<Surface> {
        let Contour::Corner { point, faces, .. } = surface.contour else {
            return None;
        };
        let hull = &self.probe.hull;
        let normal = self.up();
        let ahead = normal.perp() * sense;
        let plane = Plane {
            normal,
            offset: normal.dot(point) + hull.radius,
        };
        let corner = Plane {
            normal: ahead,
            offset: ahead.dot(point),
        };
        let is_tread = self.mover.character.step_up > 0.0
            && faces
                .into_iter()
                .any(|face| self.mover.character.can_walk_on(face))
            && plane.gap(self.trajectory.position).abs() <= 4.0 * hull.slack
            && corner.gap(self.trajectory.position) < -hull.slack;
        let ends = [
            Plane {
                normal: -ahead,
                offset: f64::INFINITY,
            },
            corner,
        ];
        is_tread.then_some(Surface {
            contour: Contour::Face { plane, ends },
            ..*surface
        })
    }

    fn is_walkable(&self, touch: &SurfaceContact) -> bool {
        touch.surface.is_face()
            && self.mover.character.can_walk_on(touch.normal)
            && self.is_pressed_down()
    }

    /// Lands on a slope with the level speed that it had, so that its fall does not become a slide.
    pub(super) fn land_on(&mut self, touch: &SurfaceContact) -> bool {
        let lands = self.ground.is_none() && touch.normal != self.up() && self.is_walkable(touch);
        if lands {
            let ground = Footing::on(touch);
            self.trajectory.velocity =
                ground.velocity_for(self.trajectory.velocity - ground.velocity, self.up());
            self.ground = Some(ground);
        }
        lands
    }

    /// Once it has bounced off what it must, it stands on any ground that it is not leaving.
    pub(super) fn find_footing(&mut self, touching: &Manifold) {
        let kept = touching.iter().find(|touch| {
            self.ground
                .is_some_and(|ground| ground.normal == touch.normal)
        });
        self.ground = kept
            .or_else(|| touching.iter().find(|touch| self.is_walkable(touch)))
            .map(Footing::on);
    }

    /// The way that a surface turns a walker back, if that is not along its normal: along the ground,
    /// or level from a slope that is too steep. Otherwise steering would carry it up either.
    pub(super) fn way_off(&self, touch: &SurfaceContact) -> Option<DVec2> {
        let character = &self.mover.character;
        let is_steep = character.min_ground.is_some()
            && touch.surface.is_face()
            && touch.normal.dot(self.up()) > TINY
            && !character.can_walk_on(touch.normal);
        let along = self
            .ground
            .map(|ground| ground.normal.perp())
            .or(is_steep.then(|| self.up().perp()))?;
        let share = along.dot(touch.normal);
        (0.05..1.0 - 1e-12)
            .contains(&share.abs())
            .then(|| along * share.signum())
    }

    /// The acceleration, with what legs make of it: turned to the ground, and kept from climbing walls.
    pub(super) fn pull_on_legs(&self, acceleration: DVec2, touching: &Manifold) -> DVec2 {
        let mut pull = self.ground.map_or(acceleration, |ground| {
            ground.tilted(acceleration, self.up())
        });
        // What the ground takes does not press on a wall.
        let pressing = self.ground.map_or(DVec2::ZERO, |ground| {
            ground.normal * ground.normal.dot(pull)
        });
        for touch in touching.iter() {
            if let Some(way) = self.way_off(touch) {
                pull += way * (-touch.normal.dot(pull - pressing)).max(0.0) / way.dot(touch.normal);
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
