//! The files of one controlled kind: its script, its scene, and its picture.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::godot_text::{color, float, node, points, quoted, section, vector};
use super::script::{self, Script};
use super::sprite::{Sprite, SpriteSource};
use super::variables::{self, Surroundings, Variable};
use crate::import::godot::text::script::SCHEME_KEY;
use crate::scene::SceneFile;
use crate::sim::animation::SpriteAnim;
use crate::sim::body::{KindDef, Shape, Tint};
use crate::sim::character::{Control, Scheme};
use crate::sim::motion::Gravity;
use crate::sim::params::suggest::shortened;
use crate::sim::terrain::outline::corners_of;

/// It marks the built-in runner, which never takes the place of the user's own art.
pub const STAND_IN_KEY: &str = "metadata/is_stand_in";

pub struct Character {
    /// What its files are called, without their endings.
    pub stem: String,
    pub scheme: Scheme,
    pub shape: Shape,
    pub variables: Vec<Variable>,
    pub script: String,
    pub scene: String,
    pub picture: Option<Vec<u8>>,
    pub left_out: Vec<String>,
}

/// A shape's class in Godot, and its one property.
pub fn shape_resource(shape: Shape) -> (&'static str, &'static str, String) {
    match shape.is_round() {
        true => ("CircleShape2D", "radius", float(shape.half_size().x)),
        false => ("RectangleShape2D", "size", vector(2.0 * shape.half_size())),
    }
}

impl Character {
    pub fn new(
        kind: &KindDef,
        control: &Control,
        stem: String,
        scene: &SceneFile,
        around: Surroundings,
    ) -> Self {
        let tint = kind.get::<Tint>().map_or([255; 3], |tint| tint.0);
        let falls = kind.get::<Gravity>().is_some();
        let mut left_out = variables::left_out(kind, control);
        let anim = kind.get::<SpriteAnim>();
        let tick_rate = scene.document.settings.tick_rate;
        let sprite = anim.and_then(|anim| {
            SpriteSource {
                anim,
                tint,
                falls,
                speed: control.speed,
                tick_rate,
            }
            .export()
        });
        if anim.is_some() && sprite.is_none() {
            left_out.push(
                "its sprite is not exported, since the picture is missing or too large".to_owned(),
            );
        }
        let variables = variables::of_kind(kind, control.scheme, around);
        let mut switches = sprite
            .as_ref()
            .map(|own| own.switches.clone())
            .unwrap_or_default();
        switches.extend(kind.shape().is_round().then(|| "round".to_owned()));
        // Escaping keeps any name on its line of the comment.
        let [name, title] = [&*kind.name, &scene.title()].map(shortened);
        let script = Script {
            scheme: control.scheme,
            variables: variables.iter().filter(|own| own.is_used).collect(),
            switches,
            origin: script::comment("#", &format!("The kind {name:?} of the scene {title:?}.")),
        };
        let mut character = Self {
            script: script.text(),
            stem,
            scheme: control.scheme,
            shape: kind.shape(),
            variables,
            scene: String::new(),
            picture: None,
            left_out,
        };
        let look = match sprite.as_ref().zip(anim) {
            Some((sprite, anim)) => character.sprite_node(sprite, anim, falls),
            None => character.plain_look(tint),
        };
        character.scene = character.scene_text(sprite.as_ref(), &look);
        character.picture = sprite.map(|sprite| sprite.png);
        character
    }

    /// Its paths are relative, so that the files work from any folder of a project.
    fn scene_text(&self, sprite: Option<&Sprite>, look: &str) -> String {
        let link = |class: &str, ending: &str, id: &str| {
            format!(
                "[ext_resource type=\"{class}\" path=\"{}.{ending}\" id=\"{id}\"]\n",
                self.stem
            )
        };
        let (class, key, size) = shape_resource(self.shape);
        let mut letters = self.stem.chars();
        let name: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        [
            "[gd_scene format=3]\n\n".to_owned(),
            link("Script", "gd", "script"),
            sprite
                .map(|_| link("Texture2D", "png", "picture"))
                .unwrap_or_default(),
            // A crouch changes the shape, so each instance needs its own.
            section(
                &format!("sub_resource type=\"{class}\" id=\"shape\""),
                &[("resource_local_to_scene", "true".to_owned()), (key, size)],
            ),
            sprite
                .map(|sprite| sprite.resources.clone())
                .unwrap_or_default(),
            node(
                &name,
                "type=\"CharacterBody2D\"",
                &[
                    // Godot's usual gap to the walls would turn four times as many near ties.
                    ("safe_margin", "0.02".to_owned()),
                    ("script", "ExtResource(\"script\")".to_owned()),
                    (SCHEME_KEY, quoted(self.scheme.word())),
                ],
            ),
            node(
                "CollisionShape2D",
                "type=\"CollisionShape2D\" parent=\".\"",
                &[("shape", "SubResource(\"shape\")".to_owned())],
            ),
            look.to_owned(),
        ]
        .concat()
    }

    fn sprite_node(&self, sprite: &Sprite, anim: &SpriteAnim, falls: bool) -> String {
        let feet = Vec2::Y * if falls { self.shape.half_size().y } else { 0.0 };
        let mut properties = vec![
            ("texture_filter", "1".to_owned()),
            ("position", vector(feet)),
            ("scale", vector(Vec2::splat(anim.scale))),
            ("sprite_frames", "SubResource(\"frames\")".to_owned()),
            ("animation", "&\"stand\"".to_owned()),
            ("autoplay", "\"stand\"".to_owned()),
            ("offset", vector(sprite.offset)),
        ];
        properties.extend(
            anim.animations
                .sheet
                .is_runner()
                .then(|| (STAND_IN_KEY, "true".to_owned())),
        );
        node(
            "AnimatedSprite2D",
            "type=\"AnimatedSprite2D\" parent=\".\"",
            &properties,
        )
    }

    /// Its shape in its colour, and from above a mark for its heading.
    fn plain_look(&self, tint: [u8; 3]) -> String {
        let half = self.shape.half_size();
        let on_circle = |step: u8| {
            (Vec2::from_angle(f32::from(step) * TAU / 24.0) * half * 100.0).round() / 100.0
        };
        let outline = match self.shape.is_round() {
            true => points((0..24).map(on_circle)),
            false => points(corners_of(Rect::from_corners(-half, half))),
        };
        let polygon = |name: &str, tint: [u8; 3], outline: String| {
            node(
                name,
                "type=\"Polygon2D\" parent=\".\"",
                &[("color", color(tint)), ("polygon", outline)],
            )
        };
        let mut look = polygon("Look", tint, outline);
        if self.scheme != Scheme::Platformer {
            let nose = [Vec2::X, Vec2::new(0.25, 0.5), Vec2::new(0.25, -0.5)];
            look += &polygon(
                "Nose",
                [30; 3],
                points(nose.map(|point| point * half.min_element())),
            );
        }
        look
    }
}
