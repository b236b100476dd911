//! What a letter or a name of a map can stand for, and the terrain that each meaning makes.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::params::choices;
use crate::sim::terrain::Medium;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::{TerrainShape, Wall, Zone};

const ICE_GRIP: f32 = 0.1;
const WATER: Medium = Medium {
    gravity: 0.2,
    drag: 4.0,
    can_swim: true,
    ..Medium::AIR
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    Wall,
    Floor,
    SlopeUp,
    SlopeDown,
    OneWay,
    Ice,
    Ladder,
    /// A ladder with a one-way platform to stand on.
    LadderTop,
    /// A zone to swim in.
    Water,
    Start,
    /// Floor, whose tile is drawn only on a body that is spawned there.
    Hidden,
}

choices!(Block {
    Wall = "wall",
    Floor = "floor",
    SlopeUp = "slope-up",
    SlopeDown = "slope-down",
    OneWay = "one-way",
    Ice = "ice",
    Ladder = "ladder",
    LadderTop = "ladder-top",
    Water = "water", Start = "start",
    Hidden = "hidden",
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Block(Block),
    Zone(Arc<str>),
    /// A body of the kind with this name.
    Spawn(Arc<str>),
    /// A wall with this name, which a rule can open.
    Door(Arc<str>),
}

impl Meaning {
    pub const FLOOR: Self = Self::Block(Block::Floor);
    pub const WALL: Self = Self::Block(Block::Wall);

    /// Whether it stops bodies from every side.
    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Block(Block::Wall | Block::Ice) | Self::Door(_)) || self.is_slope()
    }

    pub fn is_slope(&self) -> bool {
        matches!(self, Self::Block(Block::SlopeUp | Block::SlopeDown))
    }

    pub fn is_door(&self) -> bool {
        matches!(self, Self::Door(_))
    }

    /// Whether it makes any terrain.
    pub fn has_shape(&self) -> bool {
        self.is_solid() || self.is_area() || *self == Self::Block(Block::OneWay)
    }

    /// Whether the player or another body may take the place of its tile.
    pub fn is_replaced_by_body(&self) -> bool {
        matches!(
            self,
            Self::Spawn(_) | Self::Block(Block::Hidden | Block::Start)
        )
    }

    /// Whether it makes a zone.
    pub fn is_area(&self) -> bool {
        matches!(
            self,
            Self::Zone(_) | Self::Block(Block::Ladder | Block::LadderTop | Block::Water)
        )
    }

    /// Adds the terrain that it makes of a rectangle.
    pub fn add_rect(&self, area: Rect, shapes: &mut Vec<TerrainShape>) {
        let Rect { min, max } = area;
        let slope =
            |peak: Vec2| Outline::new(OutlineForm::Polygon, [min, min.with_x(max.x), peak].into());
        let outline = match self {
            Self::Block(Block::SlopeUp) => slope(max),
            Self::Block(Block::SlopeDown) => slope(min.with_y(max.y)),
            Self::Block(Block::OneWay) => {
                Outline::new(OutlineForm::Line, [min.with_y(max.y), max].into())
            }
            _ => Outline::rect(area),
        };
        self.add_outline(outline, shapes);
    }

    /// Adds the terrain that it makes of any outline.
    pub fn add_outline(&self, outline: Outline, shapes: &mut Vec<TerrainShape>) {
        let bounds = outline.bounds;
        if self.is_area() {
            let mut zone = Zone {
                outline,
                ..default()
            };
            match self {
                Self::Zone(name) => zone.name = name.clone(),
                Self::Block(Block::Water) => (zone.name, zone.medium) = ("water".into(), WATER),
                _ => (zone.name, zone.ladder) = ("ladder".into(), true),
            }
            shapes.push(TerrainShape::Zone(zone));
        } else if self.has_shape() {
            let mut wall = Wall {
                outline,
                ..default()
            };
            match self {
                Self::Block(Block::OneWay) => wall.one_way = true,
                Self::Block(Block::Ice) => wall.grip = ICE_GRIP,
                Self::Door(name) => wall.name = name.clone(),
                _ => {}
            }
            shapes.push(TerrainShape::Wall(wall));
        }
        if *self == Self::Block(Block::LadderTop) {
            Self::Block(Block::OneWay).add_rect(bounds, shapes);
        }
    }
}
