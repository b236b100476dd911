//! How a wall or a zone moves: along its path and back, with a wait at each end.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::path::{PlatformMotion, PlatformPath};
use crate::sim::tick::Clock;

#[derive(Clone, Debug, PartialEq)]
pub struct Travel {
    /// With none, it stays where it is.
    pub path: Option<PlatformPath>,
    pub speed: f32,
    /// Seconds at each end of the path, the first time included.
    pub wait: f32,
    /// Pixels added to speed × time, so that it goes on from where it is when its speed changes.
    pub head_start: f64,
}

impl Default for Travel {
    fn default() -> Self {
        Self {
            path: None,
            speed: 100.0,
            wait: 0.0,
            head_start: 0.0,
        }
    }
}

impl Travel {
    pub fn along(offsets: &[Vec2]) -> Self {
        Self {
            path: Some(PlatformPath::new(offsets.into())),
            ..default()
        }
    }

    pub fn is_moving(&self) -> bool {
        self.path.is_some()
    }

    pub fn motion(&self, seconds: f64) -> PlatformMotion {
        let Some(path) = &self.path else {
            return PlatformMotion::still(DVec2::ZERO);
        };
        let (moved, waits_for) = self.progress(seconds);
        let motion = path.motion(moved, self.speed.into());
        if waits_for > 0.0 {
            PlatformMotion {
                lasts: waits_for,
                ..PlatformMotion::still(motion.offset)
            }
        } else {
            motion
        }
    }

    /// The offset to draw, `blend` of the way through the last tick.
    pub fn offset(&self, clock: &Clock, blend: f32) -> Vec2 {
        self.motion(clock.seconds_shown(blend)).offset.as_vec2()
    }

    /// The path's length, and the pixels that it could have gone in one wait.
    fn length_and_pause(&self) -> Option<(f64, f64)> {
        let length = self.path.as_ref()?.length();
        let pause = f64::from(self.wait) * f64::from(self.speed);
        (length > 0.0 && pause > 0.0).then_some((length, pause))
    }

    /// The pixels that it has moved in all, and the seconds for which it will go on waiting.
    fn progress(&self, seconds: f64) -> (f64, f64) {
        let speed = f64::from(self.speed);
        let with_waits = self.head_start + speed * seconds;
        let Some((length, pause)) = self.length_and_pause() else {
            return (with_waits, 0.0);
        };
        let crossings = (with_waits / (pause + length)).floor();
        let since_wait = with_waits - crossings * (pause + length) - pause;
        let moved = crossings * length + since_wait.max(0.0);
        (moved, (-since_wait).max(0.0) / speed)
    }

    /// Makes it be where `old` is at this time, or with no `old` at the start of its path.
    pub fn carry_on_from(&mut self, old: Option<&Self>, seconds: f64) {
        let speed = f64::from(self.speed);
        let old = old.filter(|old| old.is_moving());
        let (moved, waits_for) = old.map_or((0.0, 0.0), |old| old.progress(seconds));
        // A wait that has begun, as the first has before any move, lasts for the new time in all.
        let stood_for = old.map_or(0.0, |old| f64::from(old.wait) - waits_for);
        let is_at_end = waits_for > 0.0 || moved == 0.0;
        let waited = self.length_and_pause().map_or(0.0, |(length, pause)| {
            let earlier_waits = (moved / length + 1e-9).floor();
            let latest = if is_at_end {
                stood_for.min(seconds) * speed
            } else {
                pause
            };
            earlier_waits * pause + latest.min(pause)
        });
        self.head_start = moved + waited - speed * seconds;
    }

    /// The offset at this share of its path. With no speed, it stays where it is.
    pub fn offset_along_path(&self, share: f64) -> DVec2 {
        match &self.path {
            Some(path) if self.speed > 0.0 => path.motion(share * path.length(), 1.0).offset,
            _ => self.motion(0.0).offset,
        }
    }

    /// The area that `bounds` covers anywhere along the path.
    pub fn reach(&self, bounds: Rect) -> Rect {
        let Some(path) = &self.path else {
            return bounds;
        };
        path.offsets.iter().fold(Rect::EMPTY, |area, offset| {
            area.union_point(bounds.min + offset)
                .union_point(bounds.max + offset)
        })
    }

    /// It then takes as long over its path as it did before.
    pub fn scale(&mut self, factor: f32) {
        if let Some(path) = &mut self.path {
            *path = PlatformPath::new(path.offsets.iter().map(|own| own * factor).collect());
            self.speed *= factor;
            self.head_start *= f64::from(factor);
        }
    }
}

/// A parameter of the `travel` field, which walls and zones share.
macro_rules! travel_param {
    (path) => {
        Param::<Self>::new(
            "path",
            field!(travel.path),
            ParamType::Points(2),
            "Offsets. It moves along them and back, for ever.",
        )
        .optional("fixed")
    };
    (speed) => {
        Param::<Self>::new(
            "speed",
            field!(travel.speed),
            ParamType::Number(Scale::new("px/s", 0.0, 400.0)),
            "Its speed along its path.",
        )
        .only_if(|own| own.travel.is_moving())
    };
    (wait) => {
        Param::<Self>::new(
            "wait",
            field!(travel.wait),
            ParamType::Number(Scale::new("s", 0.0, 4.0)),
            "How long it waits at each end of its path, the first time included.",
        )
        .only_if(|own| own.travel.is_moving())
    };
}
pub(super) use travel_param;

#[cfg(test)]
mod tests {
    use super::*;

    fn lift(speed: f32, wait: f32) -> Travel {
        let travel = Travel::along(&[Vec2::ZERO, Vec2::Y * 100.0]);
        Travel {
            speed,
            wait,
            ..travel
        }
    }

    #[test]
    fn it_waits_at_both_ends_and_first_of_all() {
        let times = [0.25, 1.0, 1.75, 2.5, 3.25];
        let motions = times.map(|seconds| lift(100.0, 0.5).motion(seconds));
        assert_eq!(
            motions.map(|own| own.offset.y),
            [0.0, 50.0, 100.0, 50.0, 0.0]
        );
        assert_eq!(
            motions.map(|own| own.velocity.y),
            [0.0, 100.0, 0.0, -100.0, 0.0]
        );
        assert_eq!(motions.map(|own| own.lasts), [0.25, 0.5, 0.25, 0.5, 0.25]);
    }

    #[test]
    fn a_wait_that_is_set_at_the_start_is_as_if_the_file_had_it() {
        for old in [lift(100.0, 0.0), lift(100.0, 0.5), lift(0.0, 0.5)] {
            let mut new = lift(100.0, 2.0);
            new.carry_on_from(Some(&old), 0.0);
            assert_eq!(new, lift(100.0, 2.0));
        }
    }

    #[test]
    fn a_new_speed_or_wait_takes_over_from_where_it_is() {
        let old = lift(100.0, 0.5);
        for seconds in [0.25, 1.0, 1.75, 2.5, 3.25, 1000.1] {
            for mut new in [lift(40.0, 0.5), lift(100.0, 2.0), lift(300.0, 0.0)] {
                new.carry_on_from(Some(&old), seconds);
                let [before, after] = [&old, &new].map(|own| own.motion(seconds));
                assert!(before.offset.distance(after.offset) < 1e-6, "{new:?}");
                assert!(before.velocity.dot(after.velocity) >= 0.0, "{new:?}");
            }
        }
    }
}
