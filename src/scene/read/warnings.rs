//! Things that a scene may do, but that its author would want to hear about.

use bevy::prelude::Vec2;

use crate::scene::file::SceneFile;
use crate::sim::animation::SpriteAnim;
use crate::sim::character::{Control, Crouch, Dash, LedgeGrab, WallJump};
use crate::sim::motion::Gravity;
use crate::sim::replay::Place;
use crate::sim::steering::Seek;

/// Motion slower than this many px/s may be lost to rounding without a warning.
const SLOWEST: f32 = 1.0;

pub fn about(scene: &SceneFile) -> Vec<String> {
    let mut warnings: Vec<String> = precision(scene).into_iter().collect();
    let document = &scene.document;
    if let Some(stated) = document
        .game
        .point_of_view
        .filter(|view| *view != document.point_of_view())
    {
        let change = if document.is_side_view() {
            "take its `gravity` away"
        } else {
            "give it `gravity`"
        };
        warnings.push(format!(
            "the view is `{}`, and the player does not move so; {change}, or change `arena.view`",
            stated.word()
        ));
    }
    for (_, kind) in document.kinds.iter() {
        let name = &kind.name;
        if kind.get::<Control>().is_some_and(Control::jumps) && kind.get::<Gravity>().is_none() {
            warnings.push(format!(
                "kind.{name} cannot jump without gravity; add `gravity = 1800`"
            ));
        }
        for (key, has_it) in [
            ("wall_jump", kind.get::<WallJump>().is_some()),
            ("crouch", kind.get::<Crouch>().is_some()),
            ("ledge_grab", kind.get::<LedgeGrab>().is_some()),
        ] {
            if has_it && !kind.get::<Control>().is_some_and(Control::jumps) {
                warnings.push(format!(
                    "kind.{name} cannot use `{key}`; add `control = {{ scheme = \"platformer\" }}`"
                ));
            }
        }
        if kind
            .get::<Control>()
            .is_some_and(|own| own.jump.run_height.is_some() && own.run_speed.is_none())
        {
            warnings.push(format!(
                "kind.{name} cannot use `run_jump_height`; add `run_speed`"
            ));
        }
        if kind.get::<Dash>().is_some() && kind.get::<Control>().is_none() {
            warnings.push(format!("kind.{name} cannot use `dash`; add `control`"));
        }
        if kind.get::<Seek>().is_some_and(|seek| seek.around_walls)
            && kind
                .get::<Gravity>()
                .is_some_and(|gravity| gravity.0 != Vec2::ZERO)
        {
            warnings.push(format!(
                "kind.{name} has gravity, so it only walks sideways, and `around_walls` does nothing"
            ));
        }
        if kind
            .get::<SpriteAnim>()
            .is_some_and(|sprite| sprite.hold.is_some() && sprite.stride.is_some())
        {
            warnings.push(format!(
                "kind.{name} has `stride`, so `hold` only paces it standing or in the air"
            ));
        }
    }
    warnings
}

fn precision(scene: &SceneFile) -> Option<String> {
    let spawns = scene
        .entries()
        .filter_map(|entry| Some(entry.spawn()?.place));
    let farthest = spawns.fold(
        scene.document.level.arena.size.max_element(),
        |farthest, place| match place {
            Place::At(point) => farthest.max(point.abs().max_element()),
            Place::Area(area) => farthest.max(area.min.abs().max(area.max.abs()).max_element()),
            Place::Anywhere | Place::Start => farthest,
        },
    );
    // A step shorter than half the gap to the next float rounds to no step at all.
    let lost = (farthest.next_up() - farthest) / 2.0 * scene.document.settings.tick_rate;
    (lost > SLOWEST).then(|| {
        format!(
            "at {farthest} px from the origin and {} ticks a second, single precision loses motion under {lost:.1} px/s; \
             use a smaller arena or a lower tick_rate",
            scene.document.settings.tick_rate
        )
    })
}
