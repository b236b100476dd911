//! Picks the frame that a body shows. Drawing it is somebody else's business.

pub mod set;

use std::sync::{Arc, LazyLock};

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use self::set::{AnimationSet, LEFT, Pose, RIGHT};
use crate::sim::body::{Activity, Character, Contacts};
use crate::sim::character::control::Control;
use crate::sim::motion::gravity::Gravity;
use crate::sim::motion::{Heading, Position, StepStart, Velocity, position};
use crate::sim::params::sheet::Clip;
use crate::sim::params::{
    Behaviour, DynParams, InvalidParam, Param, ParamType, ParamValue, RegisterBehaviour, Scale,
    Value, choices, field,
};
use crate::sim::tick::parallel::{Work, for_each_body};
use crate::sim::tick::{Clock, DisabledSystems, TickSet};

pub fn plugin(app: &mut App) {
    app.register_behaviour::<SpriteAnim>()
        .add_observer(give_contacts);
    app.add_tick_system(
        TickSet::Animate,
        "sprite",
        "Picks each sprite's frame.",
        animate,
    );
}

type LacksContacts = (With<SpriteAnim>, With<Gravity>, Without<Contacts>);

/// Only a sprite that falls has to know whether it is in the air.
fn give_contacts(
    added: On<Add, (SpriteAnim, Gravity)>,
    sprites: Query<(), LacksContacts>,
    mut commands: Commands,
) {
    if sprites.contains(added.entity) {
        commands
            .entity(added.entity)
            .try_insert_if_new(Contacts::default());
    }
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
        let offset = self
            .animations
            .offsets()
            .get(self.playhead.frame as usize)
            .copied()
            .unwrap_or(0.0);
        if self.playhead.mirrored {
            offset
        } else {
            -offset
        }
    }
}

/// The access to a field of the shared [`AnimationSet`].
macro_rules! shared_field {
    ($($path:tt)+) => {
        (
            |anim: &Self| anim.animations.$($path)+.to_value(),
            |anim: &mut Self, value| {
                anim.edit_animations(value, |animations, value| animations.$($path)+ = value)
            },
        )
    };
}

const DEFAULT_HOLD: f32 = 4.0;
/// Below this many px/s a body stands still.
const STILL: f32 = 0.5;

impl Behaviour for SpriteAnim {
    const NAME: &str = "sprite";
    const HELP: &str = "Shows an animated frame.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "sprite.sheet",
            (|anim| anim.animations.sheet.to_value(), Self::set_sheet),
            ParamType::Sheet,
            "`runner`, an Aseprite file, an Aseprite or TexturePacker JSON file, or a picture.",
        ),
        Param::<Self>::new(
            "sprite.grid",
            shared_field!(grid),
            ParamType::Pair(Scale::new("", 1.0, 16.0).limit(1.0, 1024.0).whole()),
            "The columns and rows of frames in a picture.",
        )
        .only_if(|anim| anim.animations.sheet.is_plain),
        Param::new(
            "sprite.tag",
            shared_field!(tags[Pose::Moving as usize]),
            ParamType::Tags,
            "The frames for moving.",
        ),
        Param::new(
            "sprite.stand",
            shared_field!(tags[Pose::Standing as usize]),
            ParamType::Tags,
            "The frames for standing still.",
        ),
        Param::new(
            "sprite.air",
            shared_field!(tags[Pose::InAir as usize]),
            ParamType::Tags,
            "The frames for being in the air.",
        ),
        Param::new(
            "sprite.fall",
            shared_field!(tags[Pose::Falling as usize]),
            ParamType::Tags,
            "The frames for the way down. Left out, a file's tag `fall` or `falling`.",
        )
        .advanced(),
        Param::new(
            "sprite.slide",
            shared_field!(tags[Pose::WallSliding as usize]),
            ParamType::Tags,
            "The frames for sliding down a wall. Left out, a tag such as `wall_slide` or `slide`.",
        )
        .advanced(),
        Param::new(
            "sprite.dash",
            shared_field!(tags[Pose::Dashing as usize]),
            ParamType::Tags,
            "The frames for a dash. Left out, a tag `dash` or `dashing`.",
        )
        .advanced(),
        Param::new(
            "sprite.climb",
            shared_field!(tags[Pose::Climbing as usize]),
            ParamType::Tags,
            "The frames for a ladder. Left out, a tag `climb`, `climbing` or `ladder`.",
        )
        .advanced(),
        Param::new(
            "sprite.mode",
            field!(mode),
            ParamType::Choice(PlayMode::WORDS),
            "The order of the frames.",
        )
        .optional("the tag's own"),
        Param::<Self>::new(
            "sprite.hold",
            field!(hold),
            ParamType::Number(Scale::new("ticks", 1.0, 30.0).at_least(1.0).whole()),
            "Ticks a frame. Left out, the sheet's durations apply, or else 4 ticks.",
        )
        .optional("the sheet's own")
        .only_if(|anim| anim.stride.is_none()),
        Param::new(
            "sprite.stride",
            field!(stride),
            ParamType::Number(Scale::new("px", 1.0, 40.0).at_least(0.01)),
            "Pixels travelled a frame, so that feet do not slide. It takes the place of `hold`.",
        )
        .optional("by time"),
        Param::new(
            "sprite.offsets",
            shared_field!(offsets),
            ParamType::List(Scale::new("px", -8.0, 8.0).signed()),
            "How far right of true each frame's reference point lies. The view shifts it back.",
        )
        .optional("the sheet's own"),
        Param::new(
            "sprite.scale",
            field!(scale),
            ParamType::Number(Scale::new("×", 0.25, 8.0).limit(0.01, 1000.0)),
            "How large the frames are shown.",
        ),
    ];

    fn start(body: &mut EntityWorldMut) {
        if let Ok((heading, velocity, mut anim)) =
            body.get_components_mut::<(&Heading, &Velocity, &mut Self)>()
        {
            let pose = if velocity.0.length() < STILL {
                Pose::Standing
            } else {
                Pose::Moving
            };
            anim.show(pose, *heading, velocity.0.x, 0.0, 0.0);
        }
    }

    fn validate(&self) -> Result<(), InvalidParam> {
        self.animations.validate()
    }

    fn copy_param(&mut self, kind: &Self, index: usize) {
        DynParams::set(self, index, &kind.get(index));
        // Setting made a private copy, and a crowd should share one.
        if !Arc::ptr_eq(&self.animations, &kind.animations) && self.animations == kind.animations {
            self.animations = kind.animations.clone();
        }
    }
}

impl SpriteAnim {
    fn edit_animations<T: ParamValue>(
        &mut self,
        value: &Value,
        edit: impl FnOnce(&mut AnimationSet, T),
    ) {
        if let Some(value) = T::from_value(value) {
            let animations = Arc::make_mut(&mut self.animations);
            edit(animations, value);
            animations.resolve();
        }
    }

    fn set_sheet(&mut self, value: &Value) {
        self.edit_animations(value, |animations, sheet| {
            animations.sheet = sheet;
            animations.forget_other_sheet();
        });
    }

    /// Advances by one tick of `dt` seconds, in which the body went `distance` pixels.
    fn show(&mut self, pose: Pose, heading: Heading, vx: f32, distance: f32, dt: f32) {
        // It faces the way it moves, or at rest its heading. Straight up or down, it stays as it was.
        if vx.abs() > STILL {
            self.playhead.faces_left = vx < 0.0;
        } else if (heading.0 % 180.0 - 90.0).abs() > 1.0 {
            self.playhead.faces_left = (90.0..270.0).contains(&heading.0);
        }
        // A clip for this very facing is best, then one for its side, and last a mirrored one.
        let facing = ((heading.0 + 45.0) / 90.0) as usize % 4;
        let (mut clip, is_drawn_facing) = self.animations.clip(pose, facing);
        self.playhead.mirrored = self.playhead.faces_left && !is_drawn_facing;
        if !is_drawn_facing
            && let (side, true) = self.animations.clip(
                pose,
                if self.playhead.faces_left {
                    LEFT
                } else {
                    RIGHT
                },
            )
        {
            (clip, self.playhead.mirrored) = (side, false);
        }
        if let Some(mode) = self.mode {
            clip.ping_pong = mode == PlayMode::PingPong;
            clip.repeat = (mode == PlayMode::Once).into();
        }

        // A new pose starts its clip from the beginning.
        if pose != self.playhead.pose {
            (
                self.playhead.pose,
                self.playhead.step,
                self.playhead.progress,
            ) = (pose, 0, 0.0);
        } else if dt > 0.0 && (pose != Pose::Climbing || distance > 0.0) {
            self.advance(clip, distance, dt);
        }
        self.playhead.frame = frame_at(clip, self.playhead.step);
    }

    fn advance(&mut self, clip: Clip, distance: f32, dt: f32) {
        // Thirty sixtieths of a second must count as half a second.
        const NEARLY_ONE: f32 = 1.0 - 1e-4;
        let seconds = |step: u32| {
            self.animations
                .sheet
                .frames
                .get(frame_at(clip, step) as usize)?
                .seconds
        };
        let own_length = seconds(self.playhead.step).filter(|_| self.hold.is_none());
        match (
            self.stride
                .filter(|_| matches!(self.playhead.pose, Pose::Moving | Pose::Climbing)),
            own_length,
        ) {
            (None, Some(mut length)) => {
                let mut elapsed = self.playhead.progress * length + dt;
                while elapsed >= length * NEARLY_ONE {
                    elapsed -= length;
                    self.playhead.step = self.playhead.step.wrapping_add(1);
                    length = seconds(self.playhead.step).unwrap_or(length);
                }
                self.playhead.progress = elapsed.max(0.0) / length;
            }
            (stride, _) => {
                self.playhead.progress += stride
                    .map_or(1.0 / self.hold.unwrap_or(DEFAULT_HOLD), |stride| {
                        distance / stride
                    });
                let passed = (self.playhead.progress + (1.0 - NEARLY_ONE)) as u32;
                self.playhead.step = self.playhead.step.wrapping_add(passed);
                self.playhead.progress = (self.playhead.progress - passed as f32).clamp(0.0, 1.0);
            }
        }
    }
}

/// The frame that is showing after `step` changes.
fn frame_at(clip: Clip, step: u32) -> u32 {
    let last = clip.to - clip.from;
    let place = if last == 0 {
        0
    } else if clip.ping_pong {
        let step = if clip.repeat > 0 {
            step.min(clip.repeat.saturating_mul(last))
        } else {
            step
        };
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
    is_controlled: Has<Control>,
}

fn animate(mut sprites: Query<Animated>, clock: Res<Clock>, disabled: Res<DisabledSystems>) {
    // With moving switched off, a body shows what it would be doing.
    let (dt, is_held) = (clock.dt, disabled.contains(position::SYSTEM));
    for_each_body(Work::Heavy, &mut sprites, |mut body| {
        let ground = body
            .contacts
            .and_then(Contacts::ground)
            .map_or(Vec2::ZERO, |ground| ground.velocity);
        let (velocity, tried) = (
            body.velocity.0 - ground,
            (body.start.velocity - ground).length(),
        );
        let distance = (body.position.0 - body.start.position - ground * dt).length();
        let [speed, real_speed] = [
            velocity.length(),
            if is_held { tried } else { distance / dt },
        ];
        // One that is jammed among others still trembles a little.
        let is_still = speed.min(real_speed) < STILL || speed.max(real_speed) < 0.1 * tried;
        // A player who backs up or strafes keeps facing the way they point.
        let vx = if body.is_controlled { 0.0 } else { velocity.x };
        let pose = body.pose(is_still);
        body.anim.show(pose, *body.heading, vx, distance, dt);
    });
}

impl AnimatedItem<'_, '_> {
    /// The most telling pose that it has frames for.
    fn pose(&self, is_still: bool) -> Pose {
        let is_airborne =
            self.gravity.is_some() && self.contacts.is_some_and(Contacts::is_airborne);
        let of_move = self
            .character
            .and_then(|character| match character.activity {
                Activity::Free => None,
                Activity::WallSliding => Some(Pose::WallSliding),
                Activity::Climbing => Some(Pose::Climbing),
                Activity::Dashing { .. } => Some(Pose::Dashing),
            });
        let is_falling = is_airborne
            && self
                .gravity
                .is_some_and(|gravity| gravity.0.dot(self.velocity.0) > 0.0);
        let mut telling = of_move
            .into_iter()
            .chain(is_falling.then_some(Pose::Falling));
        telling
            .find(|pose| self.anim.animations.has(*pose))
            .unwrap_or(match (is_airborne, is_still) {
                (true, _) => Pose::InAir,
                (false, true) => Pose::Standing,
                (false, false) => Pose::Moving,
            })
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
        let [runner, stander] = [runner, stander].map(|body| rig.get::<SpriteAnim>(body));
        assert_eq!(
            (runner.frame(), runner.mirrored(), stander.frame()),
            (3, true, 6)
        );
    }

    fn played(clip: Clip) -> Vec<u32> {
        (0..9).map(|step| frame_at(clip, step)).collect()
    }

    #[test]
    fn each_direction_and_repeat_plays_in_its_order() {
        let clip = Clip {
            from: 4,
            to: 6,
            ..default()
        };
        assert_eq!(played(clip), [4, 5, 6, 4, 5, 6, 4, 5, 6]);
        assert_eq!(
            played(Clip {
                reversed: true,
                ..clip
            }),
            [6, 5, 4, 6, 5, 4, 6, 5, 4]
        );
        assert_eq!(
            played(Clip {
                ping_pong: true,
                ..clip
            }),
            [4, 5, 6, 5, 4, 5, 6, 5, 4]
        );
        assert_eq!(
            played(Clip {
                ping_pong: true,
                reversed: true,
                repeat: 2,
                ..clip
            }),
            [6, 5, 4, 5, 6, 6, 6, 6, 6]
        );
        assert_eq!(
            played(Clip { repeat: 1, ..clip }),
            [4, 5, 6, 6, 6, 6, 6, 6, 6]
        );
    }

    #[test]
    fn the_shift_undoes_the_offset_on_either_side() {
        let mut anim = SpriteAnim {
            hold: Some(1.0),
            ..default()
        };
        anim.show(Pose::Moving, Heading(0.0), 60.0, 1.0, 0.01);
        assert_eq!(
            (anim.frame(), anim.mirrored(), anim.shift()),
            (1, false, -2.0)
        );
        anim.show(Pose::Moving, Heading(180.0), -60.0, 1.0, 0.01);
        assert_eq!(
            (anim.frame(), anim.mirrored(), anim.shift()),
            (2, true, -3.0)
        );
    }
}
