//! Picks the drawing that a body shows. Drawing it is the view's business.

pub mod art;

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;

use self::art::{Art, LEFT, Pose, RIGHT};
use super::behaviour::{Behaviour, Birth};
use super::body::{Position, StepStart, Velocity};
use super::control::Control;
use super::footing::Footing;
use super::gravity::Gravity;
use super::heading::Heading;
use super::parallel::each_body_sharing_from;
use super::param::{Form, Knobs, Param, Scale, Tunable, field};
use super::sheet::Clip;
use super::state::Digest;
use super::tick::Clock;
use super::value::{Field, Value, words};

/// The order in which a run of drawings plays.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayMode {
    /// 0 1 2 0 1 2
    Loop,
    /// 0 1 2 2 2 2
    Once,
    /// 0 1 2 1 0 1
    PingPong,
}

words!(PlayMode { Loop = "loop", Once = "once", PingPong = "ping-pong" });

/// Steps through a sheet's drawings as the body moves. The default has the built-in runner's.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position, Footing)]
pub struct SpriteAnim {
    /// `None` plays each tag in its own direction.
    pub mode: Option<PlayMode>,
    /// Ticks a drawing. `None` uses the sheet's durations, or 4 ticks.
    pub hold: Option<f32>,
    /// Pixels travelled a drawing. It takes the place of `hold`.
    pub stride: Option<f32>,
    pub(crate) scale: f32,
    #[reflect(ignore, clone)]
    pub(crate) art: Arc<Art>,
    #[reflect(ignore, clone)]
    pose: Pose,
    /// Drawings shown since the pose began.
    step: u32,
    /// The share of the current drawing's time that has passed.
    progress: f32,
    frame: u32,
    faces_left: bool,
    mirrored: bool,
}

impl Default for SpriteAnim {
    fn default() -> Self {
        static RUNNER: LazyLock<Arc<Art>> = LazyLock::new(Arc::default);
        Self {
            mode: None,
            hold: None,
            stride: None,
            scale: 1.0,
            art: RUNNER.clone(),
            pose: Pose::Moving,
            step: 0,
            progress: 0.0,
            frame: 0,
            faces_left: false,
            mirrored: false,
        }
    }
}

impl SpriteAnim {
    /// The index of the drawing to show, in the sheet's own order.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// Whether to draw it flipped left to right.
    pub fn mirrored(&self) -> bool {
        self.mirrored
    }

    /// Pixels to shift the drawing to the right, so that its reference point advances evenly.
    pub fn shift(&self) -> f32 {
        let offset = self.art.offsets().get(self.frame as usize).copied().unwrap_or(0.0);
        if self.mirrored { offset } else { -offset }
    }
}

/// The access to a field of the shared [`Art`].
macro_rules! art_field {
    ($name:ident) => {
        (
            |anim: &Self| anim.art.$name.to_value(),
            |anim: &mut Self, value| anim.edit_art(value, |art, value| art.$name = value),
        )
    };
}

const DEFAULT_HOLD: f32 = 4.0;
/// Below this many px/s a body stands still.
const STILL: f32 = 0.5;

impl Tunable for SpriteAnim {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "sprite.sheet",
            (|anim| anim.art.sheet.to_value(), Self::set_sheet),
            Form::Sheet,
            "`runner`, an Aseprite or TexturePacker JSON file, or a PNG.",
        ),
        Param::<Self>::new(
            "sprite.grid",
            art_field!(grid),
            Form::Pair(Scale::new("", 1.0, 16.0).limit(1.0, 1024.0).whole()),
            "The columns and rows of drawings in a PNG.",
        )
        .only_if(|anim| anim.art.sheet.is_plain),
        Param::new("sprite.tag", art_field!(moving), Form::Tags, "The drawings for moving."),
        Param::new("sprite.stand", art_field!(standing), Form::Tags, "The drawings for standing still."),
        Param::new("sprite.air", art_field!(in_air), Form::Tags, "The drawings for being in the air."),
        Param::new("sprite.mode", field!(mode), Form::Choice(PlayMode::WORDS), "The order of the drawings.")
            .optional("the tag's own"),
        Param::<Self>::new(
            "sprite.hold",
            field!(hold),
            Form::Number(Scale::new("ticks", 1.0, 30.0).at_least(1.0).whole()),
            "Ticks a drawing. Left out, the sheet's durations apply, or else 4 ticks.",
        )
        .optional("the sheet's own")
        .only_if(|anim| anim.stride.is_none()),
        Param::new(
            "sprite.stride",
            field!(stride),
            Form::Number(Scale::new("px", 1.0, 40.0).at_least(0.01)),
            "Pixels travelled a drawing, so that feet do not slide. It takes the place of `hold`.",
        )
        .optional("by time"),
        Param::new(
            "sprite.offsets",
            art_field!(offsets),
            Form::List(Scale::new("px", -8.0, 8.0).signed()),
            "How far right of true each drawing's reference point lies. The view shifts it back.",
        )
        .optional("the sheet's own"),
        Param::new(
            "sprite.scale",
            field!(scale),
            Form::Number(Scale::new("×", 0.25, 8.0).limit(0.01, 1000.0)),
            "How large the drawings are shown.",
        ),
    ];
}

impl Behaviour for SpriteAnim {
    const NAME: &str = "sprite";
    const HELP: &str = "Shows an animated drawing.";

    fn start(&mut self, birth: Birth) {
        let pose = if birth.velocity.length() < STILL { Pose::Standing } else { Pose::Moving };
        self.show(pose, Heading(birth.heading), birth.velocity.x, 0.0, 0.0);
    }

    fn digest_state(&self, digest: &mut Digest) {
        digest.word(self.pose as u64).word(self.step.into()).number(self.progress);
        digest.word(self.frame.into()).word(self.faces_left.into());
    }

    fn check(&self) -> Result<(), (&'static str, String)> {
        self.art.check()
    }

    fn follow(&mut self, kind: &Self, index: usize) {
        Knobs::set(self, index, &kind.get(index));
        // Setting made a private copy, and a crowd should share one.
        if !Arc::ptr_eq(&self.art, &kind.art) && self.art == kind.art {
            self.art = kind.art.clone();
        }
    }
}

impl SpriteAnim {
    fn edit_art<T: Field>(&mut self, value: &Value, edit: impl FnOnce(&mut Art, T)) {
        if let Some(value) = T::from_value(value) {
            let art = Arc::make_mut(&mut self.art);
            edit(art, value);
            art.resolve();
        }
    }

    fn set_sheet(&mut self, value: &Value) {
        self.edit_art(value, |art, sheet| {
            art.sheet = sheet;
            art.forget_other_sheet();
        });
    }

    /// Advances by one tick of `dt` seconds, in which the body went `distance` pixels.
    fn show(&mut self, pose: Pose, heading: Heading, vx: f32, distance: f32, dt: f32) {
        if vx.abs() > STILL {
            self.faces_left = vx < 0.0;
        } else if (heading.0 % 180.0 - 90.0).abs() > 1.0 {
            self.faces_left = (90.0..270.0).contains(&heading.0);
        }
        let facing = ((heading.0 + 45.0) / 90.0) as usize % 4;
        let (mut clip, is_drawn_facing) = self.art.clip(pose, facing);
        self.mirrored = self.faces_left && !is_drawn_facing;
        if !is_drawn_facing
            && let (side, true) = self.art.clip(pose, if self.faces_left { LEFT } else { RIGHT })
        {
            (clip, self.mirrored) = (side, false);
        }
        if let Some(mode) = self.mode {
            clip.ping_pong = mode == PlayMode::PingPong;
            clip.repeat = (mode == PlayMode::Once).into();
        }

        if pose != self.pose {
            (self.pose, self.step, self.progress) = (pose, 0, 0.0);
        } else if dt > 0.0 {
            self.advance(clip, distance, dt);
        }
        self.frame = drawing_at(clip, self.step);
    }

    fn advance(&mut self, clip: Clip, distance: f32, dt: f32) {
        // Thirty sixtieths of a second must count as half a second.
        const NEARLY_ONE: f32 = 1.0 - 1e-4;
        let seconds = |step: u32| self.art.sheet.drawings.get(drawing_at(clip, step) as usize)?.seconds;
        let own_pace = seconds(self.step).filter(|_| self.hold.is_none());
        match (self.stride.filter(|_| self.pose == Pose::Moving), own_pace) {
            (None, Some(mut length)) => {
                let mut elapsed = self.progress * length + dt;
                while elapsed >= length * NEARLY_ONE {
                    elapsed -= length;
                    self.step = self.step.wrapping_add(1);
                    length = seconds(self.step).unwrap_or(length);
                }
                self.progress = elapsed.max(0.0) / length;
            }
            (stride, _) => {
                self.progress +=
                    stride.map_or(1.0 / self.hold.unwrap_or(DEFAULT_HOLD), |stride| distance / stride);
                let passed = (self.progress + (1.0 - NEARLY_ONE)) as u32;
                self.step = self.step.wrapping_add(passed);
                self.progress = (self.progress - passed as f32).clamp(0.0, 1.0);
            }
        }
    }
}

/// The drawing that is showing after `step` changes.
fn drawing_at(clip: Clip, step: u32) -> u32 {
    let last = clip.to - clip.from;
    let place = if last == 0 {
        0
    } else if clip.ping_pong {
        let step = if clip.repeat > 0 { step.min(clip.repeat.saturating_mul(last)) } else { step };
        last - (step % (2 * last)).abs_diff(last)
    } else if clip.repeat > 0 && step / (last + 1) >= clip.repeat {
        last
    } else {
        step % (last + 1)
    };
    if clip.reversed { clip.to - place } else { clip.from + place }
}

type Animated = (
    &'static mut SpriteAnim,
    &'static Heading,
    &'static Velocity,
    &'static Position,
    &'static StepStart,
    &'static Footing,
    (Option<&'static Control>, Has<Gravity>),
);

pub fn animate(mut sprites: Query<Animated>, clock: Res<Clock>) {
    let dt = clock.dt;
    each_body_sharing_from(
        10_000,
        &mut sprites,
        |(mut anim, heading, velocity, position, start, footing, (control, falls))| {
            let pose = match (footing.airborne && falls, velocity.0.length_squared() < STILL * STILL) {
                (true, _) => Pose::InAir,
                (false, true) => Pose::Standing,
                (false, false) => Pose::Moving,
            };
            // A player who backs up or strafes keeps facing the way they point.
            let vx = if control.is_some() { 0.0 } else { velocity.0.x };
            anim.show(pose, *heading, vx, position.0.distance(start.position), dt);
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(clip: Clip) -> Vec<u32> {
        (0..9).map(|step| drawing_at(clip, step)).collect()
    }

    #[test]
    fn each_direction_and_repeat_plays_in_its_order() {
        let clip = Clip { from: 4, to: 6, ..default() };
        assert_eq!(played(clip), [4, 5, 6, 4, 5, 6, 4, 5, 6]);
        assert_eq!(played(Clip { reversed: true, ..clip }), [6, 5, 4, 6, 5, 4, 6, 5, 4]);
        assert_eq!(played(Clip { ping_pong: true, ..clip }), [4, 5, 6, 5, 4, 5, 6, 5, 4]);
        assert_eq!(
            played(Clip { ping_pong: true, reversed: true, repeat: 2, ..clip }),
            [6, 5, 4, 5, 6, 6, 6, 6, 6]
        );
        assert_eq!(played(Clip { repeat: 1, ..clip }), [4, 5, 6, 6, 6, 6, 6, 6, 6]);
    }

    #[test]
    fn the_shift_undoes_the_offset_on_either_side() {
        let mut anim = SpriteAnim { hold: Some(1.0), ..default() };
        anim.show(Pose::Moving, Heading(0.0), 60.0, 1.0, 0.01);
        assert_eq!((anim.frame(), anim.mirrored(), anim.shift()), (1, false, -2.0));
        anim.show(Pose::Moving, Heading(180.0), -60.0, 1.0, 0.01);
        assert_eq!((anim.frame(), anim.mirrored(), anim.shift()), (2, true, -3.0));
    }
}
