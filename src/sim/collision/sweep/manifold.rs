//! The surfaces that a body is up against at one moment, and the motion that they leave it.

use bevy::math::DVec2;

use crate::sim::terrain::surfaces::{Surface, TINY, nearest_to};

#[derive(Clone, Copy, Debug)]
pub struct SurfaceContact {
    pub surface: Surface,
    pub normal: DVec2,
}

impl SurfaceContact {
    pub fn new(surface: Surface, centre: DVec2) -> Self {
        Self {
            surface,
            normal: surface.normal_at(centre),
        }
    }

    fn is_parallel_to(&self, other: &Self) -> bool {
        self.normal.dot(other.normal) >= 1.0 - 1e-12
    }

    /// The speed into the surface.
    pub fn closing(&self, velocity: DVec2) -> f64 {
        -self.normal.dot(velocity - self.surface.wall.velocity)
    }

    /// Whether a velocity leads away from the surface. A velocity is stored in single precision, so
    /// it is never exactly parallel to a slope.
    pub fn is_left_by(&self, velocity: DVec2) -> bool {
        let is_exact = self.normal.element_product() == 0.0 && self.surface.wall.platform.is_none();
        let rounding = if is_exact || !self.surface.is_face() {
            0.0
        } else {
            2e-7 * velocity.length()
        };
        -self.closing(velocity) > TINY + rounding
    }
}

/// The contacts of a body at one moment, with one contact for each normal.
#[derive(Default)]
pub struct Manifold([Option<SurfaceContact>; 5]);

impl Manifold {
    /// Of two contacts with the same normal, the faster wall is kept, and then the solid one.
    pub fn add(&mut self, contact: SurfaceContact) {
        let rank = |own: &SurfaceContact| (own.closing(DVec2::ZERO), !own.surface.wall.is_one_way);
        let mut known = self.0.iter_mut().flatten();
        if let Some(twin) = known.find(|known| known.is_parallel_to(&contact)) {
            if rank(&contact) > rank(twin) {
                *twin = contact;
            }
        } else if let Some(free) = self.0.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(contact);
        }
    }

    /// Puts `contact` before all the others, in place of any that has the same normal.
    pub fn add_first(&mut self, contact: SurfaceContact) {
        let others = std::mem::replace(self, Self([Some(contact), None, None, None, None]));
        for other in others
            .iter()
            .filter(|other| !other.is_parallel_to(&contact))
        {
            self.add(*other);
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(&SurfaceContact) -> bool) {
        for slot in &mut self.0 {
            slot.take_if(|contact| !keeps(contact));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &SurfaceContact> + Clone {
        self.0.iter().flatten()
    }

    /// The nearest vector to `vector` that leads into none of the surfaces, taken as still.
    pub fn allow(&self, vector: DVec2) -> DVec2 {
        let normals = || self.iter().map(|contact| contact.normal);
        let is_allowed =
            |candidate: &DVec2| normals().all(|normal| normal.dot(*candidate) >= -TINY);
        let slides = normals().filter(|normal| normal.dot(vector) < 0.0);
        let candidates = slides.map(|normal| normal.perp() * normal.perp().dot(vector));
        let mut candidates = std::iter::once(vector).chain(candidates);
        candidates.find(is_allowed).unwrap_or(DVec2::ZERO)
    }

    /// The nearest velocity that keeps out of the way of the moving surfaces: along one, or
    /// squeezed out between two. Returns `None` if they crush the body.
    pub fn escape(&self, velocity: DVec2) -> Option<DVec2> {
        /// Two surfaces that are nearer to parallel than this sine would shoot the body out.
        const PINCH: f64 = 0.2;
        let slides = self
            .iter()
            .map(|contact| velocity + contact.normal * contact.closing(velocity));
        let pairs = self
            .iter()
            .flat_map(|first| self.iter().map(move |second| (first, second)));
        let squeezes = pairs
            .filter(|(first, second)| first.normal.perp_dot(second.normal) > PINCH)
            .map(|(first, second)| {
                let [a, b] = [first, second].map(|contact| contact.closing(DVec2::ZERO));
                (first.normal.perp() * b - second.normal.perp() * a)
                    / first.normal.perp_dot(second.normal)
            });
        let carried = self.iter().map(|contact| contact.surface.wall.velocity);
        let is_clear = |candidate: &DVec2| {
            self.iter()
                .all(|contact| contact.closing(*candidate) <= TINY)
        };
        let candidates = slides.chain(squeezes).chain(carried);
        nearest_to(velocity, candidates.filter(is_clear))
    }
}
