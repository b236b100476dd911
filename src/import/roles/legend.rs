//! What a scene says that a map's letters or names mean, and the pieces that each meaning makes.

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
    /// With a one-way platform to stand on.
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
        self.in_lower_case
            .insert(name.to_lowercase(), meaning.clone());
        self.entries.insert(name.to_owned(), meaning);
    }

    pub fn of_letter(&self, letter: char) -> Option<&Meaning> {
        self.entries.get(&*letter.encode_utf8(&mut [0; 4]))
    }

    /// In any letter case, unless it is there as it is spelt.
    pub fn of_name(&self, name: &str) -> Option<&Meaning> {
        self.entries
            .get(name)
            .or_else(|| self.in_lower_case.get(&name.to_lowercase()))
    }
}

impl Meaning {
    pub const FLOOR: Self = Self::Block(Block::Floor);
    pub const WALL: Self = Self::Block(Block::Wall);

    /// Whether it stops bodies from every side.
    pub fn is_solid(&self) -> bool {
        matches!(
            self,
            Self::Block(Block::Wall | Block::Ice | Block::SlopeUp | Block::SlopeDown)
        )
    }

    pub fn is_area(&self) -> bool {
        matches!(
            self,
            Self::Zone(_) | Self::Block(Block::Ladder | Block::LadderTop)
        )
    }

    /// What it makes of a rectangle.
    pub fn fill(&self, area: Rect, pieces: &mut Vec<TerrainShape>) {
        let Rect { min, max } = area;
        let slope =
            |peak: Vec2| Outline::new(OutlineForm::Polygon, [min, min.with_x(max.x), peak].into());
        let outline = match self {
            Self::Block(Block::SlopeUp) => slope(max),
            Self::Block(Block::SlopeDown) => slope(min.with_y(max.y)),
            Self::Block(Block::OneWay) => top_of(area),
            _ => Outline::rect(area),
        };
        self.shape(outline, pieces);
    }

    /// What it makes of any outline.
    pub fn shape(&self, outline: Outline, pieces: &mut Vec<TerrainShape>) {
        let one_way = |outline: Outline| {
            TerrainShape::Wall(Wall {
                outline,
                one_way: true,
                ..default()
            })
        };
        let top = (*self == Self::Block(Block::LadderTop)).then(|| one_way(top_of(outline.bounds)));
        pieces.push(match self {
            Self::Block(Block::Wall | Block::SlopeUp | Block::SlopeDown) => {
                TerrainShape::Wall(Wall {
                    outline,
                    ..default()
                })
            }
            Self::Block(Block::OneWay) => one_way(outline),
            Self::Block(Block::Ice) => TerrainShape::Wall(Wall {
                outline,
                grip: ICE_GRIP,
                ..default()
            }),
            Self::Block(Block::Ladder | Block::LadderTop) => TerrainShape::Zone(Zone {
                name: "ladder".into(),
                outline,
                ladder: true,
            }),
            Self::Zone(name) => TerrainShape::Zone(Zone {
                name: name.clone(),
                outline,
                ladder: false,
            }),
            Self::Block(Block::Floor | Block::Start | Block::Hidden) | Self::Spawn(_) => return,
        });
        pieces.extend(top);
    }
}

fn top_of(Rect { min, max }: Rect) -> Outline {
    Outline::new(OutlineForm::Line, [min.with_y(max.y), max].into())
}
