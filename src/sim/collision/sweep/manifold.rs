//! The surfaces that a body is up against at one moment, and the motion that they leave it.

use bevy::math::DVec2;

use crate::sim::terrain::surfaces::{Surface, TINY};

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

    /// The speed into it.
    pub fn closing(&self, velocity: DVec2) -> f64 {
        -self.normal.dot(velocity - self.surface.wall.velocity)
    }

    /// A velocity is stored in single precision, so along a slant it is never exactly parallel.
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

/// One for each normal.
#[derive(Default)]
pub struct Manifold([Option<SurfaceContact>; 5]);

impl Manifold {
    /// Of two with one normal, the one that comes on faster counts, and then the solid one.
    pub fn add(&mut self, touch: SurfaceContact) {
        let rank = |own: &SurfaceContact| (own.closing(DVec2::ZERO), !own.surface.wall.is_one_way);
        if let Some(twin) = self
            .0
            .iter_mut()
            .flatten()
            .find(|known| known.normal.dot(touch.normal) >= 1.0 - 1e-12)
        {
            if rank(&touch) > rank(twin) {
                *twin = touch;
            }
        } else if let Some(free) = self.0.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(touch);
        }
    }

    /// Puts `touch` before all others, in place of any with its normal.
    pub fn add_first(&mut self, touch: SurfaceContact) {
        let others = std::mem::replace(self, Self([Some(touch), None, None, None, None]));
        others
            .iter()
            .filter(|other| other.normal.dot(touch.normal) < 1.0 - 1e-12)
            .for_each(|other| self.add(*other));
    }

    pub fn retain(&mut self, keeps: impl Fn(&SurfaceContact) -> bool) {
        for slot in &mut self.0 {
            slot.take_if(|touch| !keeps(touch));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &SurfaceContact> + Clone {
        self.0.iter().flatten()
    }

    /// The nearest vector to `vector` that leads into none of the surfaces, were they still.
    pub fn allow(&self, vector: DVec2) -> DVec2 {
        let normals = || self.iter().map(|touch| touch.normal);
        let is_allowed =
            |candidate: &DVec2| normals().all(|normal| normal.dot(*candidate) >= -TINY);
        let slides = normals().filter(|normal| normal.dot(vector) < 0.0);
        let candidates = slides.map(|normal| normal.perp() * normal.perp().dot(vector));
        [vector]
            .into_iter()
            .chain(candidates)
            .find(is_allowed)
            .unwrap_or(DVec2::ZERO)
    }

    /// The nearest velocity that keeps out of their way as they move: along one, or squeezed out
    /// between two. `None` if they crush the body.
    pub fn escape(&self, velocity: DVec2) -> Option<DVec2> {
        /// Two that are nearer to parallel than this sine would shoot the body out.
        const PINCH: f64 = 0.2;
        let slides = self
            .iter()
            .map(|touch| velocity + touch.normal * touch.closing(velocity));
        let pairs = self
            .iter()
            .flat_map(|first| self.iter().map(move |second| (first, second)));
        let squeezes = pairs
            .filter(|(first, second)| first.normal.perp_dot(second.normal) > PINCH)
            .map(|(first, second)| {
                let [a, b] = [first, second].map(|touch| touch.closing(DVec2::ZERO));
                (first.normal.perp() * b - second.normal.perp() * a)
                    / first.normal.perp_dot(second.normal)
            });
        let carried = self.iter().map(|touch| touch.surface.wall.velocity);
        slides
            .chain(squeezes)
            .chain(carried)
            .filter(|candidate| self.iter().all(|touch| touch.closing(*candidate) <= TINY))
            .min_by(|a, b| {
                a.distance_squared(velocity)
                    .total_cmp(&b.distance_squared(velocity))
            })
    }
}
