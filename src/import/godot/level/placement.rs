//! Where each node is in the level, and how it is drawn, with all that it takes from its parents.

use bevy::math::Affine2;
use bevy::prelude::*;

use crate::import::godot::tree::{Node, Tree};
use crate::import::level::{PlacedShape, ShapeForm};

/// Godot's `PROCESS_MODE_DISABLED`.
const DISABLED: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Placement {
    pub transform: Affine2,
    /// Its alpha is zero for a hidden node.
    pub tint: Vec4,
    pub z_index: i32,
    /// False for what is fixed to the screen or scrolls behind the level.
    pub is_in_world: bool,
    /// Its process mode takes it out of the physics.
    pub is_disabled: bool,
}

impl Placement {
    const ROOT: Self = Self {
        transform: Affine2::IDENTITY,
        tint: Vec4::ONE,
        z_index: 0,
        is_in_world: true,
        is_disabled: false,
    };

    /// One for each node.
    pub fn of_all(tree: &Tree) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::with_capacity(tree.nodes.len());
        for node in &tree.nodes {
            let parent = node.parent.map_or(Self::ROOT, |parent| all[parent]);
            all.push(parent.child(node));
        }
        all
    }

    fn child(self, node: &Node) -> Self {
        let record = &node.record;
        let is_in_world = self.is_in_world
            && !matches!(node.class(), "ParallaxBackground" | "Parallax2D")
            && (node.class() != "CanvasLayer" || record.is_on("follow_viewport_enabled"));
        // A node that is not itself drawn passes nothing on.
        let starts_afresh = matches!(node.class(), "Node" | "SubViewport" | "AnimationPlayer");
        let parent = if starts_afresh || record.is_on("top_level") {
            Self::ROOT
        } else {
            self
        };
        let angle = record.number("rotation").unwrap_or(0.0);
        let skew = record.number("skew").unwrap_or(0.0);
        let scale = record.vector("scale").unwrap_or(Vec2::ONE);
        let own = Affine2::from_cols(
            direction(angle) * scale.x,
            direction(angle + skew).perp() * scale.y,
            node.moved_to
                .or(record.vector("position"))
                .unwrap_or_default(),
        );
        let shown = Vec4::ONE.with_w(f32::from(!record.is_off("visible")));
        let below = if record.is_off("z_as_relative") {
            0
        } else {
            parent.z_index
        };
        Self {
            transform: parent.transform * own,
            tint: parent.tint * record.color("modulate") * shown,
            z_index: below.saturating_add(record.number("z_index").unwrap_or(0.0) as i32),
            is_in_world,
            is_disabled: record
                .number("process_mode")
                .map_or(self.is_disabled, |mode| mode == DISABLED),
        }
    }
}

/// Godot saves an angle in few digits, and a right angle has to stay one.
fn direction(radians: f32) -> Vec2 {
    let direction = Vec2::from_angle(radians);
    let is_on_axis = direction.abs().min_element() < 1e-4;
    if is_on_axis {
        direction.round()
    } else {
        direction
    }
}

/// A form in a local area, as `transform` places it. Also returns whether that mirrors it from top
/// to bottom. Any skew is lost.
pub fn placed(transform: Affine2, form: ShapeForm, area: Rect) -> (PlacedShape, bool) {
    let (along, length) = transform.x_axis.normalize_and_length();
    let scale = Vec2::new(length, along.perp_dot(transform.y_axis));
    let shape = PlacedShape {
        form,
        origin: transform.translation,
        rotation: Rot2 {
            cos: along.x,
            sin: along.y,
        },
        area: Rect::from_corners(area.min * scale, area.max * scale),
    };
    (shape, scale.y < 0.0)
}
