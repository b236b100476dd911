//! The parts that a level's tiles and objects can play, as the user chooses among them.

use super::meaning::{Block, Meaning};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Nothing,
    Wall,
    OneWay,
    Ice,
    Ladder,
    Hazard,
    Pickup,
    Enemy,
    Flyer,
    Checkpoint,
    Exit,
    Start,
    Door,
    Switch,
    Spring,
    Water,
}

impl Role {
    pub const ALL: [(Self, &str); 16] = [
        (Self::Nothing, "nothing"),
        (Self::Wall, "wall"),
        (Self::OneWay, "one-way"),
        (Self::Ice, "ice"),
        (Self::Ladder, "ladder"),
        (Self::Hazard, "hazard"),
        (Self::Pickup, "pickup"),
        (Self::Enemy, "enemy"),
        (Self::Flyer, "flying enemy"),
        (Self::Checkpoint, "checkpoint"),
        (Self::Exit, "exit"),
        (Self::Start, "start"),
        (Self::Door, "door"),
        (Self::Switch, "switch"),
        (Self::Spring, "spring"),
        (Self::Water, "water"),
    ];

    /// The roles that make a zone of their own name.
    pub const ZONES: [Self; 5] = [
        Self::Hazard,
        Self::Checkpoint,
        Self::Exit,
        Self::Switch,
        Self::Spring,
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The legend entry that gives this role.
    pub fn meaning(self) -> Meaning {
        match self {
            Self::Nothing => Meaning::FLOOR,
            Self::Wall => Meaning::WALL,
            Self::OneWay => Meaning::Block(Block::OneWay),
            Self::Ice => Meaning::Block(Block::Ice),
            Self::Ladder => Meaning::Block(Block::LadderTop),
            Self::Start => Meaning::Block(Block::Start),
            Self::Water => Meaning::Block(Block::Water),
            Self::Door => Meaning::Door(self.word().into()),
            Self::Hazard | Self::Checkpoint | Self::Exit | Self::Switch | Self::Spring => {
                Meaning::Zone(self.word().into())
            }
            Self::Pickup => Meaning::Spawn("coin".into()),
            Self::Enemy => Meaning::Spawn("enemy".into()),
            Self::Flyer => Meaning::Spawn("flyer".into()),
        }
    }

    pub fn of(meaning: &Meaning) -> Option<Self> {
        if *meaning == Meaning::Block(Block::Ladder) {
            return Some(Self::Ladder);
        }
        let mut roles = Self::ALL.into_iter().map(|(role, _)| role);
        roles.find(|role| role.meaning() == *meaning)
    }

    /// What the role makes with no legend. A role that needs a body or a rule makes nothing.
    pub fn built_in_meaning(self) -> Option<Meaning> {
        match self {
            Self::Ladder => Some(Meaning::Block(Block::Ladder)),
            Self::OneWay | Self::Hazard => Some(self.meaning()),
            _ => None,
        }
    }
}
