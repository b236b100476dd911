//! Ready-made pieces of a level. Each is a small scene in `assets/pieces`, drawn round the origin
//! for tiles of 32 px. Its kind `player` stands for the level's own.

use std::sync::Arc;

use bevy::prelude::*;
use thiserror::Error;

use crate::files::error::SceneError;
use crate::scene::SceneFile;
use crate::scene::document::Document;
use crate::scene::document::roles::player_of;
use crate::sim::body::KindDef;
use crate::sim::params::{ParamId, Value};
use crate::sim::replay::{
    Action, ActionError, ActionLog, Address, Element, Owner, Place, Spawn, Stage,
};
use crate::sim::rules::{Effect, Rule};
use crate::sim::terrain::outline::Outline;
use crate::sim::terrain::surfaces::floor;
use crate::sim::terrain::{Wall, Zone};

const PLAYER: &str = "player";
/// A piece that stands drops to a floor that is within this many tiles below the pointer.
const DROP: f32 = 3.0;

pub struct Piece {
    pub name: &'static str,
    pub help: &'static str,
    side_view: &'static str,
    from_above: &'static str,
}

macro_rules! piece {
    ($name:literal, $help:literal) => {
        piece!($name, $help, "")
    };
    ($name:literal, $help:literal, $from_above:literal) => {
        Piece {
            name: $name,
            help: $help,
            side_view: include_str!(concat!("../../../assets/pieces/", $name, ".toml")),
            from_above: include_str!(concat!(
                "../../../assets/pieces/",
                $from_above,
                $name,
                ".toml"
            )),
        }
    };
}

pub static PIECES: [Piece; 12] = [
    piece!("coin", "The player collects it."),
    piece!("spikes", "They send the player back."),
    piece!("exit", "It wins, once every coin is collected."),
    piece!("checkpoint", "The player starts again from here."),
    piece!("spring", "It throws the player up."),
    piece!("platform", "It moves to and fro, and waits at each end."),
    piece!("saw", "It moves, and sends the player back."),
    piece!(
        "walker",
        "An enemy that paces. In a side view, land on it to beat it.",
        "from-above/"
    ),
    piece!(
        "guard",
        "It paces, and chases the player that it sees.",
        "from-above/"
    ),
    piece!("door", "A gate, and the switch that opens it."),
    piece!(
        "water",
        "It slows bodies down, and the player can swim in it.",
        "from-above/"
    ),
    piece!("wind", "It pushes whatever is in it.", "from-above/"),
];

#[derive(Debug, Error)]
pub enum PieceError {
    #[error("a piece needs a player to act on; choose New kind, and then A player")]
    NoPlayer,
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Refused(#[from] ActionError),
}

impl Piece {
    /// The actions that put it down near `pointer`. They have been tried, so all of them work.
    pub fn actions(
        &self,
        stage: &Stage,
        log: &ActionLog,
        pointer: Vec2,
    ) -> Result<Vec<Action>, PieceError> {
        let (player, falls) = player_of(&stage.kinds).ok_or(PieceError::NoPlayer)?;
        let text = if falls {
            self.side_view
        } else {
            self.from_above
        };
        let mut piece = SceneFile::parse(text)?.document;
        piece.set_tile_size(stage.arena.cell.min_element())?;
        let mut placing = Placing {
            origin: origin(&piece, stage, pointer, falls),
            player: stage.kinds.name_of(player),
            suffix: door_suffix(&piece, stage),
            before: stage,
            stage: stage.clone(),
            log,
            actions: Vec::new(),
        };
        placing.add_all(&piece)?;
        Ok(placing.actions)
    }
}

/// The middle of the pointer's tile. A piece with nothing below its origin stands on the floor.
fn origin(piece: &Document, stage: &Stage, pointer: Vec2, is_side_view: bool) -> Vec2 {
    let arena = &stage.arena;
    let tile = arena.cell_bounds(arena.cell_at(pointer));
    let shapes = piece
        .level
        .arena
        .shapes
        .all()
        .map(|shape| shape.outline().bounds.min.y);
    let bodies = spawns(piece).map(|(kind, at)| at.y - kind.shape().half_size().y);
    if shapes.chain(bodies).fold(f32::MAX, f32::min).abs() > 0.01 {
        return tile.center();
    }
    let point = tile.center().with_y(pointer.y);
    let heights = -DROP * tile.height()..=0.5 * tile.height();
    let floor = floor::near(arena, point, Vec2::Y, heights).filter(|_| is_side_view);
    point.with_y(floor.map_or(tile.min.y, |floor| {
        ((point.y + floor.height) * 100.0).round() / 100.0
    }))
}

fn spawns(piece: &Document) -> impl Iterator<Item = (&KindDef, Vec2)> {
    let spawns = piece.level.script.iter().filter_map(|entry| entry.spawn());
    spawns.filter_map(|spawn| match spawn.place {
        Place::At(at) => Some((piece.kinds.get(spawn.kind).ok()?, at)),
        _ => None,
    })
}

/// Each door has a switch of its own, so the names of a second pair end in `-2`.
fn door_suffix(piece: &Document, stage: &Stage) -> String {
    let Some(door) = piece
        .rules
        .0
        .values()
        .find(|rule| rule.then == Effect::Open)
    else {
        return String::new();
    };
    let is_taken = |name: String| {
        let mut rules = stage.rules.0.values();
        rules.any(|rule| *rule.touches == name || *rule.wall == name)
            || stage.zones().any(|zone| zone.name() == name)
            || stage.shaped_walls().any(|wall| wall.name() == name)
    };
    let mut suffixes =
        std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    let is_free = |suffix: &String| {
        ![&door.wall, &door.touches]
            .into_iter()
            .any(|name| is_taken(format!("{name}{suffix}")))
    };
    suffixes.find(is_free).unwrap_or_default()
}

struct Placing<'a> {
    origin: Vec2,
    player: Arc<str>,
    suffix: String,
    before: &'a Stage,
    /// With the actions so far.
    stage: Stage,
    log: &'a ActionLog,
    actions: Vec<Action>,
}

impl Placing<'_> {
    fn push(&mut self, action: Action) -> Result<(), ActionError> {
        self.stage.perform(&action)?;
        self.actions.push(action);
        Ok(())
    }

    /// What the level calls something that the piece names.
    fn name(&self, name: &str) -> Arc<str> {
        match name {
            PLAYER => self.player.clone(),
            "" => default(),
            _ => format!("{name}{}", self.suffix).into(),
        }
    }

    /// A kind or a rule that the level has already is left as the user has tuned it.
    fn add_all(&mut self, piece: &Document) -> Result<(), ActionError> {
        for (_, kind) in piece.kinds.iter() {
            if self.stage.kinds.id_of(&self.name(&kind.name)).is_none() {
                self.add_kind(kind)?;
            }
        }
        let own = piece.stage();
        for element in own.element_ids().filter_map(|id| own.element(id)) {
            let element = self.placed(element);
            if !matches!(&element, Element::Rule(rule) if self.is_ruled(rule)) {
                let id = self
                    .log
                    .free_element_id(&self.stage, element.element_type());
                self.push(Action::AddElement(id, Box::new(element)))?;
            }
        }
        for (kind, at) in spawns(piece) {
            let (kind, _) = self.stage.kinds.named(&self.name(&kind.name))?;
            self.push(Action::Spawn(Spawn::new(
                kind,
                1,
                Place::At(self.origin + at),
            )))?;
        }
        Ok(())
    }

    fn add_kind(&mut self, kind: &KindDef) -> Result<(), ActionError> {
        let id = self.log.free_kind_id(&self.stage);
        self.push(Action::NewKind {
            id,
            name: self.name(&kind.name),
            like: None,
        })?;
        for own in kind.behaviours() {
            let behaviour = own.behaviour_type();
            self.push(Action::Attach(Owner::Kind(id), behaviour))?;
            for (index, value) in (behaviour.default)().changes_to(own) {
                let param = ParamId { behaviour, index };
                let value = match value {
                    Value::Text(name) if param.spec().param_type.names_kind() => {
                        Value::Text(self.name(&name))
                    }
                    other => other,
                };
                self.push(Action::set(
                    Address::Param(Owner::Kind(id), param),
                    value,
                    &self.stage.kinds,
                )?)?;
            }
        }
        Ok(())
    }

    fn placed(&self, mut element: Element) -> Element {
        match &mut element {
            Element::Wall(Wall { name, outline, .. })
            | Element::Zone(Zone { name, outline, .. }) => {
                *name = self.name(name);
                let points = outline.points.iter().map(|point| point + self.origin);
                *outline = Outline::new(outline.form, points.collect());
            }
            Element::Rule(rule) => {
                for name in [&mut rule.when, &mut rule.touches, &mut rule.wall] {
                    *name = self.name(name);
                }
            }
        }
        element
    }

    /// Whether the level had a rule about the same two things.
    fn is_ruled(&self, new: &Rule) -> bool {
        self.before.rules.0.values().any(|old| {
            let names = [&old.when, &old.touches];
            names == [&new.when, &new.touches] || names == [&new.touches, &new.when]
        })
    }
}
