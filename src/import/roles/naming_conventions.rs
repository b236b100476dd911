//! What names and properties usually mean, in the engines that people make levels for.

use crate::import::roles::{Block, Meaning};
use crate::import::tiled::properties::{Properties, PropertyValue, last_member, letters};

/// The part that something plays in a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl Role {
    pub const ALL: [(Self, &str); 12] = [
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
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The entry of a legend that gives it.
    pub fn meaning(self) -> Meaning {
        match self {
            Self::Nothing => Meaning::FLOOR,
            Self::Wall => Meaning::WALL,
            Self::OneWay => Meaning::Block(Block::OneWay),
            Self::Ice => Meaning::Block(Block::Ice),
            Self::Ladder => Meaning::Block(Block::LadderTop),
            Self::Start => Meaning::Block(Block::Start),
            Self::Hazard | Self::Checkpoint | Self::Exit => Meaning::Zone(self.word().into()),
            Self::Pickup => Meaning::Spawn("coin".into()),
            Self::Enemy => Meaning::Spawn("enemy".into()),
            Self::Flyer => Meaning::Spawn("flyer".into()),
        }
    }

    pub fn of(meaning: &Meaning) -> Option<Self> {
        let plain_ladder = (*meaning == Meaning::Block(Block::Ladder)).then_some(Self::Ladder);
        plain_ladder.or(Self::ALL
            .into_iter()
            .map(|(role, _)| role)
            .find(|role| role.meaning() == *meaning))
    }

    /// What it makes with no legend. Bodies and rules are the scene's to ask for.
    pub fn by_custom(self) -> Option<Meaning> {
        match self {
            Self::Ladder => Some(Meaning::Block(Block::Ladder)),
            Self::OneWay | Self::Hazard => Some(self.meaning()),
            _ => None,
        }
    }
}

/// For each role, the stems that count anywhere in a name, and the words that count only whole.
const CUSTOMS: [(Role, &str, &str); 8] = [
    (
        Role::OneWay,
        "oneway onesided jumpthr passthr dropthr fallthr semisolid toponly",
        "",
    ),
    (Role::Ladder, "ladder climbable", "vine rope"),
    (Role::Flyer, "flyer flying", "fly flie bat bird bee"),
    (
        Role::Enemy,
        "enemy enemie monster slime zombie skeleton goblin",
        "mob foe baddie guard robot snail",
    ),
    (
        Role::Hazard,
        "spike lava hazard lethal deadly death danger killzone killbox killplane killarea donttouch",
        "kill killer hurt damage harm harmful acid trap saw pit",
    ),
    (Role::Checkpoint, "checkpoint savepoint", ""),
    (
        Role::Pickup,
        "coin pickup collectible collectable treasure powerup",
        "gem star key item chest fruit cherry apple diamond ring heart loot score",
    ),
    (Role::Exit, "nextlevel levelend", "exit goal finish flag"),
];

/// Split where the case changes too: `isSpike` is `is` and `Spike`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
        let mut was_lower = false;
        let end = rest.find(|letter: char| {
            let ends_word = !letter.is_alphabetic() || was_lower && letter.is_uppercase();
            was_lower = letter.is_lowercase();
            ends_word
        });
        let word = &rest[..end.unwrap_or(rest.len())];
        rest = &rest[word.len()..];
        Some(word).filter(|word| !word.is_empty())
    })
}

/// Whether a name has one of these words, or its plural.
pub fn has_word(name: &str, wanted: &str) -> bool {
    words(name).any(|word| {
        let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
        wanted
            .split_ascii_whitespace()
            .any(|own| own.eq_ignore_ascii_case(word) || own.eq_ignore_ascii_case(singular))
    })
}

pub fn has_stem(name: &str, stems: &str) -> bool {
    let letters = letters(name);
    stems
        .split_ascii_whitespace()
        .any(|stem| stem.len() <= letters.len() && letters.contains(stem))
}

fn is_denied(name: &str) -> bool {
    has_word(name, "no non not") || has_stem(name, "nonsolid nocolli noncolli")
}

pub fn is_scenery(name: &str) -> bool {
    has_stem(name, "background backdrop decor parallax scenery") || has_word(name, "bg back deco")
}

pub fn is_foreground(name: &str) -> bool {
    has_stem(name, "foreground overhead") || has_word(name, "fg front above")
}

/// Whether a property of this name points to where its owner goes.
pub fn sounds_like_route(name: &str) -> bool {
    has_word(name, "path route patrol track waypoint follow destination")
}

pub fn role_of(name: &str) -> Option<Role> {
    if is_denied(name) || is_scenery(name) {
        return None;
    }
    let found = CUSTOMS
        .into_iter()
        .find(|(_, stems, words)| has_stem(name, stems) || has_word(name, words));
    let found = found.map(|(role, ..)| role);
    // `Flying coins` and `Flying platform` are no enemies.
    let is_other_flyer = found == Some(Role::Flyer) && has_stem(name, "coin platform");
    found
        .filter(|_| !is_other_flyer)
        .or((letters(name) == "points" || has_stem(name, "coin")).then_some(Role::Pickup))
}

pub fn sounds_like_collision(name: &str) -> bool {
    !is_denied(name) && has_stem(name, "collision collide collidable solid")
}

pub fn sounds_solid(name: &str) -> bool {
    sounds_like_collision(name)
        || !is_denied(name)
            && name
                .to_lowercase()
                .replace("wallpaper", "")
                .contains("wall")
}

pub fn sounds_like_ground(name: &str) -> bool {
    !is_denied(name)
        && !is_scenery(name)
        && (has_stem(name, "terrain platform obstacle") || has_word(name, "ground"))
}

/// How strongly a name says "start here", lower being stronger. `Player Start` does; `enemy spawn` does not.
pub fn start_rank(name: &str) -> Option<usize> {
    const WORDS: [&str; 6] = ["start", "player", "spawn", "hero", "character", "entrance"];
    const FILLERS: [&str; 12] = [
        "point", "position", "pos", "location", "entity", "main", "level", "marker", "one", "ing",
        "er", "s",
    ];
    let letters = letters(name);
    let rank = WORDS.iter().position(|word| letters.contains(word))?;
    let rest = WORDS
        .iter()
        .chain(&FILLERS)
        .fold(letters.clone(), |rest, word| rest.replace(word, ""));
    (rest.is_empty() && !letters.starts_with("spawner")).then_some(rank)
}

/// The names that properties give to their owner: of each that is on, and the value of one like `type`.
pub fn labels(properties: &Properties) -> Vec<&str> {
    let mut labels = Vec::new();
    for (name, value) in properties.iter() {
        let member = last_member(name);
        match value.is_on() {
            Some(true) => labels.push(member),
            None if has_word(member, "type class kind role tag variant collision") => {
                labels.extend(value.items().iter().filter_map(PropertyValue::text))
            }
            _ => {}
        }
    }
    labels
}

/// Whether properties say outright that their owner is solid or that it is not, and the name that does.
pub fn stated_solidity(properties: &Properties) -> Option<(&str, bool)> {
    // A class named `collision` only says so if none of its members says otherwise.
    let is_class = |(_, value): &(&str, &PropertyValue)| matches!(value, PropertyValue::Class(_));
    let plain = properties.iter().filter(|entry| !is_class(entry));
    plain
        .chain(properties.iter().filter(is_class))
        .find_map(|(name, value)| {
            let member = Some(last_member(name)).filter(|member| *member != name);
            [name]
                .into_iter()
                .chain(member)
                .find_map(|name| Some((name, solidity_by(name, value)?)))
        })
}

fn solidity_by(name: &str, value: &PropertyValue) -> Option<bool> {
    const SOLID: &str = "collides collide collidable collider colliding collision hascollision cancollide solid \
                         wall blocked blocks blocking obstacle";
    let key = letters(name);
    let is_among = |names: &str| {
        names
            .split_ascii_whitespace()
            .any(|own| own == key || key.strip_prefix("is") == Some(own))
    };
    match value.is_on() {
        Some(on) if is_among(SOLID) => Some(on),
        Some(true) if is_among("nocollide nocollision nonsolid passable sensor") => Some(false),
        None if is_among("bodytype body") && letters(value.text()?) == "static" => Some(true),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_its_role_in_any_spelling_and_a_lookalike_has_none() {
        for (role, names) in [
            (
                Some(Role::Hazard),
                "isSpike|ISLETHAL|Player Death Zones|kill_zone|KILLZONE|Kill|Don't Touch",
            ),
            (
                Some(Role::OneWay),
                "one-way|OneWayPlatforms|jumpThru|semi_solid",
            ),
            (Some(Role::Ladder), "Ladders|is_climbable"),
            (Some(Role::Pickup), "CoinEntity|Gems|Points|Flying coins"),
            (Some(Role::Flyer), "FlyEntity|Flies"),
            (
                None,
                "skill|Starfield|Spawn Points|no spikes|Lava background|Flying platform|battery",
            ),
        ] {
            names
                .split('|')
                .for_each(|name| assert_eq!(role_of(name), role, "{name}"));
        }
    }

    #[test]
    fn a_start_is_known_by_its_usual_names() {
        for name in [
            "hero",
            "mainPlayer",
            "Spawn Point",
            "PlayerSpawnPoint",
            "player_1",
            "Starting position",
            "player spawner",
        ] {
            assert!(start_rank(name).is_some(), "{name}");
        }
        for name in ["enemy spawn", "Spawner", "Player Death Zones", "Heron", ""] {
            assert_eq!(start_rank(name), None, "{name}");
        }
    }
}
