//! Picks the frame that a body shows. The `render` layer draws it.
//!
//! What the body is doing gives a [`Pose`], the pose and the facing give a clip from the
//! [`AnimationSet`], and the playhead steps through that clip by time or by distance.

mod params;
pub mod set;

use std::sync::{Arc, LazyLock};

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use self::set::{AnimationSet, LEFT, Pose, RIGHT};
use crate::sim::body::{Activity, Character, Contacts, Intent, Motor};
use crate::sim::character::Control;
use crate::sim::motion::{Gravity, Heading, Position, StepStart, Velocity, position};
use crate::sim::params::sheet::Clip;
use crate::sim::params::{RegisterBehaviour, choices};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, DisabledSystems, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<SpriteAnim>();
    app.add_observer(add_contacts);
    let help = "Picks each sprite's frame.";
    app.add_tick_system(TickSet::Animate, "sprite", help, animate);
}

/// The order in which a run of frames plays.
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

choices!(PlayMode { Loop = "loop", Once = "once", PingPong = "ping-pong" });

/// Steps through a sheet's frames as the body moves. The default has the built-in runner's.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Position)]
pub struct SpriteAnim {
    /// `None` plays each tag in its own direction.
    pub mode: Option<PlayMode>,
    /// Ticks a frame. `None` uses the sheet's durations, or 4 ticks.
    pub hold: Option<f32>,
    /// Pixels travelled a frame. It takes the place of `hold`.
    pub stride: Option<f32>,
    pub(crate) scale: f32,
    #[reflect(ignore, clone)]
    pub(crate) animations: Arc<AnimationSet>,
    /// Running state. It is kept in here because a game asks this component for its frame.
    #[reflect(ignore, clone)]
    playhead: Playhead,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Playhead {
    pose: Pose,
    /// Frames shown since the pose began.
    step: u32,
    /// The share of the current frame's time that has passed.
    progress: f32,
    frame: u32,
    faces_left: bool,
    mirrored: bool,
}

impl Default for SpriteAnim {
    fn default() -> Self {
        static RUNNER: LazyLock<Arc<AnimationSet>> = LazyLock::new(Arc::default);
        Self {
            mode: None,
            hold: None,
            stride: None,
            scale: 1.0,
            animations: RUNNER.clone(),
            playhead: Playhead::default(),
        }
    }
}

impl SpriteAnim {
    /// The index of the frame to show, in the sheet's own order.
    pub fn frame(&self) -> u32 {
        self.playhead.frame
    }

    /// Whether to draw it flipped left to right.
    pub fn mirrored(&self) -> bool {
        self.playhead.mirrored
    }

    /// Pixels to shift the frame to the right, so that its reference point advances evenly.
    pub fn shift(&self) -> f32 {
        let offsets = self.animations.offsets();
        let offset = offsets.get(self.frame() as usize).copied().unwrap_or(0.0);
        if self.mirrored() { offset } else { -offset }
    }
}

/// Ticks a frame, when neither the kind nor the sheet says.
const DEFAULT_HOLD: f32 = 4.0;
/// Below this many px/s a body stands still.
const STILL: f32 = 0.5;

#[derive(QueryData)]
#[query_data(mutable)]
struct Animated {
    anim: &'static mut SpriteAnim,
    heading: &'static Heading,
    velocity: &'static Velocity,
    position: &'static Position,
    start: &'static StepStart,
    contacts: Option<&'static Contacts>,
    character: Option<&'static Character>,
    gravity: Option<&'static Gravity>,
    motor: Option<&'static Motor>,
    control: Option<(&'static Control, &'static Intent)>,
}

fn animate(mut sprites: Query<Animated>, clock: Res<Clock>, disabled: Res<DisabledSystems>) {
    let dt = clock.dt;
    let can_move = !disabled.contains(position::SYSTEM);
    for_each_body(Work::Heavy, &mut sprites, |mut body| {
        // All motion is relative to the ground, so that a body on a platform stands.
        let ground = body.contacts.and_then(Contacts::ground);
        let carried = ground.map_or(Vec2::ZERO, |ground| ground.velocity);
        let velocity = body.velocity.0 - carried;
        let distance = (body.position.0 - body.start.position - carried * dt).length();

        let tried_speed = (body.start.velocity - carried).length();
        // With moving switched off, a body shows what it would be doing.
        let real_speed = if can_move { distance / dt } else { tried_speed };
        // A body that is jammed among others still trembles a little.
        let is_jammed = velocity.length().max(real_speed) < 0.1 * tried_speed;
        let pose = body.pose(is_jammed || velocity.length().min(real_speed) < STILL);

        // A player who backs up or strafes keeps facing the way they point.
        let vx = if body.control.is_some() {
            0.0
        } else {
            velocity.x
        };
        body.anim.show(pose, *body.heading, vx, distance, dt);
    });
}

impl AnimatedItem<'_, '_> {
    /// The most specific pose that the body has frames for.
    fn pose(&self, is_still: bool) -> Pose {
        let has = |pose| self.anim.animations.has(pose);
        let is_airborne =
            self.gravity.is_some() && self.contacts.is_some_and(Contacts::is_airborne);
        let pull = self.gravity.map_or(Vec2::ZERO, |gravity| gravity.0);
        let is_falling = is_airborne && pull.dot(self.velocity.0) > 0.0;
        let swims = self.motor.is_some_and(|motor| motor.can_swim);
        let runs = self
            .control
            .is_some_and(|(control, intent)| intent.run && control.run_speed.is_some());
        match self.character.map(|character| character.activity) {
            Some(Activity::WallSliding) if has(Pose::WallSliding) => Pose::WallSliding,
            Some(Activity::Climbing) if has(Pose::Climbing) => Pose::Climbing,
            Some(Activity::Dashing { .. }) if has(Pose::Dashing) => Pose::Dashing,
            Some(Activity::Crouching) if has(Pose::Crouching) => Pose::Crouching,
            Some(Activity::Hanging) if has(Pose::Hanging) => Pose::Hanging,
            _ if is_airborne && swims && has(Pose::Swimming) => Pose::Swimming,
            _ if is_falling && has(Pose::Falling) => Pose::Falling,
            _ if is_airborne => Pose::InAir,
            _ if is_still => Pose::Standing,
            _ if runs && has(Pose::Running) => Pose::Running,
            _ => Pose::Moving,
        }
    }
}

impl SpriteAnim {
    /// Advances by one tick of `dt` seconds, in which the body went `distance` pixels.
    fn show(&mut self, pose: Pose, heading: Heading, vx: f32, distance: f32, dt: f32) {
        let mut clip = self.face(pose, heading, vx);
        if let Some(mode) = self.mode {
            clip.ping_pong = mode == PlayMode::PingPong;
            clip.repeat = (mode == PlayMode::Once).into();
        }
        if pose != self.playhead.pose {
            self.playhead.pose = pose;
            self.playhead.step = 0;
            self.playhead.progress = 0.0;
        } else if dt > 0.0 && (pose != Pose::Climbing || distance > 0.0) {
            self.advance(clip, distance, dt);
        }
        let place = frame_at(clip, self.playhead.step);
        self.playhead.frame = self.animations.sheet.frame_at(place);
    }

    /// Turns the sprite the way it moves, or at rest to its heading, and returns the clip to play.
    fn face(&mut self, pose: Pose, heading: Heading, vx: f32) -> Clip {
        let playhead = &mut self.playhead;
        let points_up_or_down = (heading.0 % 180.0 - 90.0).abs() <= 1.0;
        if vx.abs() > STILL {
            playhead.faces_left = vx < 0.0;
        } else if !points_up_or_down {
            playhead.faces_left = (90.0..270.0).contains(&heading.0);
        }
        // A clip for this very facing is best, then one for its side, and last a mirrored one.
        let facing = ((heading.0 + 45.0) / 90.0) as usize % 4;
        let side = if playhead.faces_left { LEFT } else { RIGHT };
        for wanted in [facing, side] {
            if let (clip, true) = self.animations.clip(pose, wanted) {
                playhead.mirrored = false;
                return clip;
            }
        }
        playhead.mirrored = playhead.faces_left;
        self.animations.clip(pose, facing).0
    }

    /// Moves the playhead on: by `stride`, or else by `hold`, or else by the sheet's durations.
    fn advance(&mut self, clip: Clip, distance: f32, dt: f32) {
        // Thirty sixtieths of a second must count as half a second.
        const NEARLY_ONE: f32 = 1.0 - 1e-4;
        let playhead = &mut self.playhead;
        let sheet = &self.animations.sheet;
        let duration = |step: u32| {
            sheet
                .frames
                .get(sheet.frame_at(frame_at(clip, step)) as usize)?
                .seconds
        };
        let walks = matches!(playhead.pose, Pose::Moving | Pose::Running | Pose::Climbing);
        let stride = self.stride.filter(|_| walks);
        if stride.is_none()
            && self.hold.is_none()
            && let Some(mut length) = duration(playhead.step)
        {
            let mut elapsed = playhead.progress * length + dt;
            while elapsed >= length * NEARLY_ONE {
                elapsed -= length;
                playhead.step = playhead.step.wrapping_add(1);
                length = duration(playhead.step).unwrap_or(length);
            }
            playhead.progress = elapsed.max(0.0) / length;
            return;
        }
        playhead.progress += match stride {
            Some(stride) => distance / stride,
            None => 1.0 / self.hold.unwrap_or(DEFAULT_HOLD),
        };
        let passed = (playhead.progress + (1.0 - NEARLY_ONE)) as u32;
        playhead.step = playhead.step.wrapping_add(passed);
        playhead.progress = (playhead.progress - passed as f32).clamp(0.0, 1.0);
    }
}

/// The frame that is showing after `step` changes.
fn frame_at(clip: Clip, mut step: u32) -> u32 {
    let last = clip.to - clip.from;
    let place = if last == 0 {
        0
    } else if clip.ping_pong {
        if clip.repeat > 0 {
            step = step.min(clip.repeat.saturating_mul(last));
        }
        last - (step % (2 * last)).abs_diff(last)
    } else if clip.repeat > 0 && step / (last + 1) >= clip.repeat {
        last
    } else {
        step % (last + 1)
    };
    if clip.reversed {
        clip.to - place
    } else {
        clip.from + place
    }
}

type LacksContacts = (With<SpriteAnim>, With<Gravity>, Without<Contacts>);

/// Only a sprite that falls has to know whether it is in the air.
fn add_contacts(
    added: On<Add, (SpriteAnim, Gravity)>,
    sprites: Query<(), LacksContacts>,
    mut commands: Commands,
) {
    if sprites.contains(added.entity) {
        let mut body = commands.entity(added.entity);
        body.try_insert_if_new(Contacts::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::testing::Rig;

    #[test]
    fn a_moving_body_steps_through_its_frames_and_a_still_one_stands() {
        let mut rig = Rig::new(60.0, (position::plugin, plugin));
        let runner = rig.spawn((SpriteAnim::default(), Velocity(Vec2::NEG_X * 60.0)));
        let stander = rig.spawn(SpriteAnim::default());
        rig.step(13);
        let runner: SpriteAnim = rig.get(runner);
        assert_eq!(runner.frame(), 3);
        assert!(runner.mirrored());
        assert_eq!(rig.get::<SpriteAnim>(stander).frame(), 6);
    }

    #[test]
    fn each_direction_and_repeat_plays_in_its_order() {
        for (reversed, ping_pong, repeat, frames) in [
            (false, false, 0, [4, 5, 6, 4, 5, 6, 4, 5, 6]),
            (true, false, 0, [6, 5, 4, 6, 5, 4, 6, 5, 4]),
            (false, true, 0, [4, 5, 6, 5, 4, 5, 6, 5, 4]),
            (true, true, 2, [6, 5, 4, 5, 6, 6, 6, 6, 6]),
            (false, false, 1, [4, 5, 6, 6, 6, 6, 6, 6, 6]),
        ] {
            let clip = Clip {
                from: 4,
                to: 6,
                reversed,
                ping_pong,
                repeat,
            };
            let played: Vec<u32> = (0..9).map(|step| frame_at(clip, step)).collect();
            assert_eq!(played, frames, "{clip:?}");
        }
    }

    #[test]
    fn the_shift_undoes_the_offset_on_either_side() {
        let mut anim = SpriteAnim {
            hold: Some(1.0),
            ..default()
        };
        let mut shown = |heading: f32, vx: f32| {
            anim.show(Pose::Moving, Heading(heading), vx, 1.0, 0.01);
            (anim.frame(), anim.mirrored(), anim.shift())
        };
        assert_eq!(shown(0.0, 60.0), (1, false, -2.0));
        assert_eq!(shown(180.0, -60.0), (2, true, -3.0));
    }
}
