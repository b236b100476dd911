//! The surfaces of walls as a body's centre meets them, and when a path runs into one.
//!
//! [`minkowski`] makes the surfaces, and a [`probe`] finds those near a body.

pub mod floor;
pub mod minkowski;
pub mod probe;

use bevy::math::DVec2;

use crate::sim::body::Shape;

/// Speeds and accelerations below this are rounding.
pub const TINY: f64 = 1e-7;

/// A shape in double precision, with the slack that single-precision positions need.
#[derive(Clone, Copy, Debug)]
pub struct Hull {
    pub half_box: DVec2,
    pub radius: f64,
    /// A gap within this counts as touching. It is a few units in the last place of the position.
    pub slack: f64,
}

impl Hull {
    pub fn new(shape: &Shape, near: DVec2) -> Self {
        let rounding = near.abs().max_element().max(256.0) * 2.4e-7;
        let slack = rounding.min(f64::from(shape.half_size().min_element()) / 8.0);
        Self {
            half_box: shape.half_box.as_dvec2(),
            radius: shape.radius.into(),
            slack,
        }
    }

    pub fn half_size(&self) -> DVec2 {
        self.half_box + self.radius
    }

    pub fn is_round(&self) -> bool {
        self.radius > 0.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: DVec2,
    pub offset: f64,
}

impl Plane {
    pub fn new(normal: DVec2, offset: f64) -> Self {
        Self { normal, offset }
    }

    /// A plane that every point is behind, for a face that has no end.
    pub fn at_infinity(normal: DVec2) -> Self {
        Self::new(normal, f64::INFINITY)
    }

    /// How far a point is in front of the plane.
    #[inline]
    pub fn gap(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Contour {
    /// The centre stays in front of `plane`, while it is behind both `ends`.
    Face { plane: Plane, ends: [Plane; 2] },
    /// The centre stays `radius` from `point`, while it is on the side that both `sides` point to.
    /// `faces` are the normals of the faces that it rounds off.
    Corner {
        point: DVec2,
        radius: f64,
        sides: [DVec2; 2],
        faces: [DVec2; 2],
    },
}

impl Contour {
    /// The corner at `point`, as a circle meets it. It is sunk by twice the slack. So a circle on a
    /// flush neighbour never touches it, and a circle fits a gap of exactly its own width.
    pub fn corner(point: DVec2, hull: &Hull, sides: [DVec2; 2], faces: [DVec2; 2]) -> Self {
        Self::Corner {
            point,
            radius: hull.radius - 2.0 * hull.slack,
            sides,
            faces,
        }
    }
}

/// The properties that a surface takes from its wall.
#[derive(Clone, Copy, Debug)]
pub struct WallTraits {
    pub velocity: DVec2,
    /// The seconds for which the wall keeps that velocity.
    pub lasts: f64,
    pub grip: f32,
    pub is_one_way: bool,
    /// The wall's number among the moving platforms.
    pub platform: Option<u32>,
}

impl WallTraits {
    pub const PLAIN: Self = Self {
        velocity: DVec2::ZERO,
        lasts: f64::INFINITY,
        grip: 1.0,
        is_one_way: false,
        platform: None,
    };
}

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub contour: Contour,
    pub wall: WallTraits,
}

/// A path `position + velocity * t + acceleration * t² / 2`.
#[derive(Clone, Copy, Debug)]
pub struct Parabola {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Parabola {
    pub fn at(&self, time: f64) -> DVec2 {
        self.position + (self.velocity + 0.5 * time * self.acceleration) * time
    }
}

impl Surface {
    /// Whether the centre is in front of or behind this surface, and not beyond its ends. Where two
    /// faces meet, a box touches neither until it is one slack past their corner, and then touches
    /// the face that it is less deep behind. So a box passes a flush join, and fits a gap of
    /// exactly its own width.
    fn covers(&self, centre: DVec2, hull: &Hull) -> bool {
        match self.contour {
            Contour::Face { plane, ends } => {
                let depth = -plane.gap(centre) * (1.0 - 1e-6);
                let margin = if hull.is_round() {
                    0.0
                } else {
                    depth.max(hull.slack).min(4.0 * hull.slack)
                };
                ends.iter().all(|end| end.gap(centre) <= -margin)
            }
            Contour::Corner { point, sides, .. } => {
                sides.iter().all(|side| side.dot(centre - point) > 0.0)
            }
        }
    }

    pub fn is_face(&self) -> bool {
        matches!(self.contour, Contour::Face { .. })
    }

    pub fn normal_at(&self, centre: DVec2) -> DVec2 {
        match self.contour {
            Contour::Face { plane, .. } => plane.normal,
            Contour::Corner { point, sides, .. } => {
                (centre - point).normalize_or((sides[0] + sides[1]).normalize())
            }
        }
    }

    /// The distance to the surface's whole plane or circle. It is negative behind the surface.
    pub fn distance(&self, centre: DVec2) -> f64 {
        match self.contour {
            Contour::Face { plane, .. } => plane.gap(centre),
            Contour::Corner { point, radius, .. } => centre.distance(point) - radius,
        }
    }

    /// The [`distance`](Self::distance), unless the centre is beyond the surface's ends.
    pub fn gap(&self, centre: DVec2, hull: &Hull) -> Option<f64> {
        self.covers(centre, hull).then(|| self.distance(centre))
    }

    pub fn is_touched(&self, centre: DVec2, hull: &Hull) -> bool {
        (-4.0 * hull.slack..=hull.slack).contains(&self.distance(centre))
            && self.covers(centre, hull)
    }

    /// When, within `limit` seconds, the path first runs into this surface.
    pub fn time_of_impact(&self, path: &Parabola, limit: f64, hull: &Hull) -> Option<f64> {
        let path = &Parabola {
            velocity: path.velocity - self.wall.velocity,
            ..*path
        };
        let lands = |time: &f64| *time <= limit && self.covers(path.at(*time), hull);
        let is_behind = |gap: f64| gap < -4.0 * hull.slack;
        match self.contour {
            Contour::Face { plane, .. } => {
                let gap = plane.gap(path.position);
                let speed = plane.normal.dot(path.velocity);
                let pull = plane.normal.dot(path.acceleration);
                if is_behind(gap) {
                    // The body may rise past a ledge, or through a one-way platform, and land on
                    // it.
                    let coming_down = |gap: f64| {
                        time_to_close(gap, speed, pull).filter(|time| speed > 0.0 && lands(time))
                    };
                    return coming_down(gap).or_else(|| coming_down(gap + 2.0 * hull.slack));
                }
                // A box that comes in exactly corner to corner slips between two faces' ends.
                // A second plane just behind each face closes that crack.
                let crossing = |gap: f64| time_to_close(gap.max(0.0), speed, pull).filter(lands);
                crossing(gap).or_else(|| crossing(gap + 2.0 * hull.slack))
            }
            Contour::Corner { .. }
                if self.wall.is_one_way && is_behind(self.distance(path.position)) =>
            {
                None
            }
            Contour::Corner { point, radius, .. } => {
                time_to_reach_circle(path, point, radius, limit).filter(lands)
            }
        }
    }
}

/// The candidate that is nearest to `point`, and the first if several are.
pub fn nearest_to(point: DVec2, candidates: impl Iterator<Item = DVec2>) -> Option<DVec2> {
    let distance = |candidate: &DVec2| candidate.distance_squared(point);
    candidates.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// The first time at which `gap + speed * t + pull * t² / 2` falls through zero.
pub fn time_to_close(gap: f64, speed: f64, pull: f64) -> Option<f64> {
    let root = (speed * speed - 2.0 * pull * gap).sqrt();
    if root.is_nan() {
        None
    } else if speed < -TINY {
        Some(2.0 * gap / (root - speed))
    } else {
        (pull < -TINY).then(|| (speed + root) / -pull)
    }
}

/// The squared distance to the circle is a quartic in time. Its derivatives cut the time into
/// stretches on which it only rises or only falls, and bisection finds the root in one.
fn time_to_reach_circle(path: &Parabola, centre: DVec2, radius: f64, limit: f64) -> Option<f64> {
    let d = path.position - centre;
    let v = path.velocity;
    let a = path.acceleration;
    if d.length() - (v.length() + 0.5 * a.length() * limit) * limit > radius {
        return None;
    }
    let c = [
        (d.length_squared() - radius * radius).max(0.0),
        2.0 * d.dot(v),
        v.dot(v) + d.dot(a),
        v.dot(a),
        a.dot(a) / 4.0,
    ];
    let value = |t: f64| c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * c[4])));
    let slope = |t: f64| c[1] + t * (2.0 * c[2] + t * (3.0 * c[3] + t * 4.0 * c[4]));

    let root = (9.0 * c[3] * c[3] - 24.0 * c[4] * c[2]).sqrt();
    let inflection = |sign: f64| {
        let time = (-3.0 * c[3] + sign * root) / (12.0 * c[4]);
        if time.is_finite() {
            time.clamp(0.0, limit)
        } else {
            0.0
        }
    };
    let mut outside = 0.0;
    for &[from, to] in [0.0, inflection(-1.0), inflection(1.0), limit].array_windows() {
        let falling = slope(from) < 0.0;
        let turn = if falling == (slope(to) < 0.0) {
            from
        } else {
            bisect(from, to, |t| (slope(t) < 0.0) == falling)
        };
        for time in [turn, to] {
            if value(time) < -1e-9 * radius {
                return Some(bisect(outside, time, |t| value(t) >= 0.0));
            }
            outside = time;
        }
    }
    None
}

/// The last time between the two at which `holds` is still true.
fn bisect(mut early: f64, mut late: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..44 {
        let middle = 0.5 * (early + late);
        if holds(middle) {
            early = middle;
        } else {
            late = middle;
        }
    }
    early
}
