//! What the letters of a text map mean, beyond wall, floor and start.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::error::MapError;
use crate::sim::limits::MAX_PIECES;
use crate::sim::params::choices;
use crate::sim::terrain::outline::{Outline, OutlineForm};
use crate::sim::terrain::{Piece, Wall, Zone};

const ICE_GRIP: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
});

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Block(Block),
    Zone(Arc<str>),
    /// A body of the kind with this name.
    Spawn(Arc<str>),
}

pub type Legend = BTreeMap<char, Meaning>;

/// The cells that a legend has made something other than wall or floor, as runs along a row.
#[derive(Default)]
pub struct Marks(Vec<(URect, Meaning)>);

impl Marks {
    /// Cells come row by row, from left to right.
    pub fn add(&mut self, cell: UVec2, meaning: &Meaning) -> Result<(), MapError> {
        let stands_alone =
            matches!(meaning, Meaning::Spawn(_) | Meaning::Block(Block::SlopeUp | Block::SlopeDown));
        match self.0.last_mut() {
            Some((run, last)) if last == meaning && !stands_alone && run.max == cell + UVec2::Y => {
                run.max.x += 1
            }
            _ => self.0.push((URect { min: cell, max: cell + 1 }, meaning.clone())),
        }
        if self.0.len() > MAX_PIECES { Err(MapError::TooManyMarks) } else { Ok(()) }
    }

    fn areas(&self, cell: Vec2) -> impl Iterator<Item = (Rect, &Meaning)> {
        self.0.iter().map(move |(run, meaning)| {
            (Rect { min: run.min.as_vec2() * cell, max: run.max.as_vec2() * cell }, meaning)
        })
    }

    pub fn spawns(&self, cell: Vec2) -> impl Iterator<Item = (Vec2, &str)> {
        self.areas(cell).filter_map(|(area, meaning)| match meaning {
            Meaning::Spawn(kind) => Some((area.center(), &**kind)),
            _ => None,
        })
    }

    pub fn pieces(&self, cell: Vec2) -> Vec<Piece> {
        self.areas(cell).flat_map(|(area, meaning)| pieces_of(area, meaning)).collect()
    }
}

fn pieces_of(area: Rect, meaning: &Meaning) -> Vec<Piece> {
    let (Rect { min, max }, whole) = (area, Outline::rect(area));
    let slope = |peak: Vec2| {
        let outline = Outline::new(OutlineForm::Polygon, [min, min.with_x(max.x), peak].into());
        Piece::Wall(Wall { outline, ..default() })
    };
    let top = || {
        let outline = Outline::new(OutlineForm::Line, [min.with_y(max.y), max].into());
        Piece::Wall(Wall { outline, one_way: true, ..default() })
    };
    let ladder = |outline: Outline| Piece::Zone(Zone { name: "ladder".into(), outline, ladder: true });
    match meaning {
        Meaning::Block(Block::SlopeUp) => vec![slope(max)],
        Meaning::Block(Block::SlopeDown) => vec![slope(min.with_y(max.y))],
        Meaning::Block(Block::OneWay) => vec![top()],
        Meaning::Block(Block::Ice) => vec![Piece::Wall(Wall { outline: whole, grip: ICE_GRIP, ..default() })],
        Meaning::Block(Block::Ladder) => vec![ladder(whole)],
        Meaning::Block(Block::LadderTop) => vec![ladder(whole), top()],
        Meaning::Zone(name) => vec![Piece::Zone(Zone { name: name.clone(), outline: whole, ladder: false })],
        Meaning::Block(Block::Wall | Block::Floor) | Meaning::Spawn(_) => Vec::new(),
    }
}
