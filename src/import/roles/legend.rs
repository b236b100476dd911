//! What a scene says that a map's letters or names mean, and the terrain that each meaning makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::params::choices;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::{TerrainShape, Wall, Zone};

const ICE_GRIP: f32 = 0.1;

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
    Start = "start",
    Hidden = "hidden",
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Block(Block),
    Zone(Arc<str>),
    /// A body of the kind with this name.
    Spawn(Arc<str>),
}

#[derive(Default)]
pub struct Legend {
    entries: BTreeMap<String, Meaning>,
    in_lower_case: BTreeMap<String, Meaning>,
}

impl Legend {
    pub fn insert(&mut self, name: &str, meaning: Meaning) {
        let lower_case = name.to_lowercase();
        self.in_lower_case.insert(lower_case, meaning.clone());
        self.entries.insert(name.to_owned(), meaning);
    }

    pub fn of_letter(&self, letter: char) -> Option<&Meaning> {
        self.entries.get(&*letter.encode_utf8(&mut [0; 4]))
    }

    /// An entry that is spelt exactly so comes first, and then one in any letter case.
    pub fn of_name(&self, name: &str) -> Option<&Meaning> {
        let exact = self.entries.get(name);
        exact.or_else(|| self.in_lower_case.get(&name.to_lowercase()))
    }
}

impl Meaning {
    pub const FLOOR: Self = Self::Block(Block::Floor);
    pub const WALL: Self = Self::Block(Block::Wall);

    /// Whether it stops bodies from every side.
    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Block(Block::Wall | Block::Ice)) || self.is_slope()
    }

    pub fn is_slope(&self) -> bool {
        matches!(self, Self::Block(Block::SlopeUp | Block::SlopeDown))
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
            Self::Zone(_) | Self::Block(Block::Ladder | Block::LadderTop)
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
            let (name, ladder) = match self {
                Self::Zone(name) => (name.clone(), false),
                _ => ("ladder".into(), true),
            };
            shapes.push(TerrainShape::Zone(Zone {
                name,
                outline,
                ladder,
                ..Default::default()
            }));
        } else if self.has_shape() {
            let mut wall = Wall {
                outline,
                ..default()
            };
            match self {
                Self::Block(Block::OneWay) => wall.one_way = true,
                Self::Block(Block::Ice) => wall.grip = ICE_GRIP,
                _ => {}
            }
            shapes.push(TerrainShape::Wall(wall));
        }
        if *self == Self::Block(Block::LadderTop) {
            Self::Block(Block::OneWay).add_rect(bounds, shapes);
        }
    }
}
