//! The keys of [`SpriteAnim`].

use std::sync::Arc;

use bevy::prelude::*;

use super::set::{AnimationSet, Pose};
use super::{PlayMode, STILL, SpriteAnim};
use crate::sim::motion::{Heading, Velocity};
use crate::sim::params::{
    Behaviour, DynParams, InvalidParam, Param, ParamType, ParamValue, Scale, Value, field,
};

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
            "sprite.sprint",
            shared_field!(tags[Pose::Running as usize]),
            ParamType::Tags,
            "The frames for moving with the run key held. Left out, a tag such as `sprint`.",
        )
        .advanced(),
        Param::new(
            "sprite.crouch",
            shared_field!(tags[Pose::Crouching as usize]),
            ParamType::Tags,
            "The frames for a crouch. Left out, a tag such as `crouch` or `duck`.",
        )
        .advanced(),
        Param::new(
            "sprite.hang",
            shared_field!(tags[Pose::Hanging as usize]),
            ParamType::Tags,
            "The frames for hanging from a ledge. Left out, a tag such as `hang` or `ledge_grab`.",
        )
        .advanced(),
        Param::new(
            "sprite.swim",
            shared_field!(tags[Pose::Swimming as usize]),
            ParamType::Tags,
            "The frames for swimming. Left out, a tag such as `swim`.",
        )
        .advanced(),
        Param::new(
            "sprite.mode",
            field!(mode),
            ParamType::Choice(PlayMode::WORDS),
            "The order of the frames.",
        )
        .optional("automatic"),
        Param::<Self>::new(
            "sprite.hold",
            field!(hold),
            ParamType::Number(Scale::new("ticks", 1.0, 30.0).at_least(1.0).whole()),
            "Ticks a frame. Left out, the sheet's durations apply, or else 4 ticks.",
        )
        .optional("automatic")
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
        .optional("automatic"),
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
            let is_still = velocity.0.length() < STILL;
            let pose = if is_still {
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
}
