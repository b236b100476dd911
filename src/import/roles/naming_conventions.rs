//! What names and properties usually mean, in the engines that people make levels for.
//!
//! Lists of words are written as one text, with spaces between the words.

use super::role::Role;
use crate::import::level::properties::{Properties, PropertyValue, last_member, letters};

/// For each role, the stems that count anywhere in a name, and the words that count only whole.
const ROLE_NAMES: [(Role, &str, &str); 8] = [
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
        "spike lava hazard lethal deadly death danger killzone killbox killplane killarea \
         donttouch",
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

/// Names that often have a role, and often do not. They play no part until a legend says so.
const LIKELY_NAMES: [(Role, &str, &str); 11] = [
    (Role::Switch, "switch lever", "button plate"),
    (Role::Door, "door", "gate barrier"),
    (
        Role::Exit,
        "portal endpoint endzone",
        "end ending final win victory escape",
    ),
    (
        Role::Spring,
        "spring trampoline bouncer jumppad",
        "bounce bumper",
    ),
    (Role::Water, "water", ""),
    (
        Role::Hazard,
        "sawblade buzzsaw laser thorn poison",
        "mine bomb fire flame blade cactus",
    ),
    (
        Role::Enemy,
        "walker crawler spider ghost soldier",
        "boss chicken pig rat frog crab snake turtle worm bug blob orc knight goomba",
    ),
    (
        Role::Pickup,
        "crystal banana berry",
        "target orb shard gold egg token collect",
    ),
    (Role::Ice, "", "ice"),
    (Role::OneWay, "platform", ""),
    (Role::Wall, "obstacle", "crate box block brick"),
];

/// A change of letter case also begins a word: `isSpike` is `is` and `Spike`.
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
        let mut wanted = wanted.split_ascii_whitespace();
        wanted.any(|own| own.eq_ignore_ascii_case(word) || own.eq_ignore_ascii_case(singular))
    })
}

/// Whether a name has one of these stems anywhere among its letters.
pub fn has_stem(name: &str, stems: &str) -> bool {
    let letters = letters(name);
    let mut stems = stems.split_ascii_whitespace();
    stems.any(|stem| stem.len() <= letters.len() && letters.contains(stem))
}

pub fn is_negated(name: &str) -> bool {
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
    if is_negated(name) || is_scenery(name) {
        return None;
    }
    let mut rows = ROLE_NAMES.into_iter();
    match rows.find(|(_, stems, words)| has_stem(name, stems) || has_word(name, words)) {
        // `Flying coins` and `Flying platform` are no enemies.
        Some((Role::Flyer, ..)) if has_stem(name, "coin") => Some(Role::Pickup),
        Some((Role::Flyer, ..)) if has_stem(name, "platform") => None,
        Some((role, ..)) => Some(role),
        None => (letters(name) == "points").then_some(Role::Pickup),
    }
}

/// For a name that has no [`role_of`].
pub fn likely_role_of(name: &str) -> Option<Role> {
    if is_negated(name) || is_scenery(name) || has_word(name, "ui gui hud menu camera") {
        return None;
    }
    let mut rows = LIKELY_NAMES.into_iter();
    let (role, ..) =
        rows.find(|(_, stems, words)| has_stem(name, stems) || has_word(name, words))?;
    Some(role)
}

/// Whether a name leaves no doubt of its role. Any other role that a name is given is a guess.
pub fn is_well_known(name: &str) -> bool {
    const ALONE: &str = "exit goal spike lava hazard ladder coin checkpoint oneway wall collision \
                         solid ground terrain";
    const FILLERS: &str = "is layer tile point";
    // `Collision 2` may be anything.
    let number: String = name.chars().filter(char::is_ascii_digit).collect();
    let telling: Vec<&str> = words(name)
        .filter(|word| !has_word(word, FILLERS))
        .collect();
    let is_start = telling
        .iter()
        .all(|word| has_word(word, "start player spawn"));
    matches!(&*number, "" | "1")
        && !telling.is_empty()
        && (is_start || has_word(&telling.concat().to_lowercase(), ALONE))
}

/// Whether a layer of this name is what bodies walk over, when they are seen from above.
pub fn sounds_like_floor(name: &str) -> bool {
    has_word(name, "floor flooring grass carpet road roof")
}

pub fn sounds_like_collision(name: &str) -> bool {
    !is_negated(name) && has_stem(name, "collision collide collidable solid")
}

pub fn sounds_solid(name: &str) -> bool {
    let has_wall = name
        .to_lowercase()
        .replace("wallpaper", "")
        .contains("wall");
    sounds_like_collision(name) || has_wall && !is_negated(name)
}

pub fn sounds_like_ground(name: &str) -> bool {
    !is_negated(name)
        && !is_scenery(name)
        && (has_stem(name, "terrain platform obstacle") || has_word(name, "ground"))
}

/// How strongly a name says "start here", where lower is stronger. `Player Start` has a rank, and
/// `enemy spawn` has none.
pub fn start_rank(name: &str) -> Option<usize> {
    const WORDS: [&str; 6] = ["start", "player", "spawn", "hero", "character", "entrance"];
    const FILLERS: [&str; 12] = [
        "point", "position", "pos", "location", "entity", "main", "level", "marker", "one", "ing",
        "er", "s",
    ];
    let letters = letters(name);
    let rank = WORDS.iter().position(|word| letters.contains(word))?;
    let mut rest = letters.clone();
    for word in WORDS.iter().chain(&FILLERS) {
        rest = rest.replace(word, "");
    }
    (rest.is_empty() && !letters.starts_with("spawner")).then_some(rank)
}

/// The names that properties give to their owner. A property that is on gives its own name, and
/// one like `type` or `tags` gives its value.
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

/// The property that says outright whether its owner is solid, and what it says.
pub fn stated_solidity(properties: &Properties) -> Option<(&str, bool)> {
    // A class named `collision` only says so if none of its members says otherwise.
    let is_class = |(_, value): &(&str, &PropertyValue)| matches!(value, PropertyValue::Class(_));
    let plain = properties.iter().filter(|entry| !is_class(entry));
    for (name, value) in plain.chain(properties.iter().filter(is_class)) {
        for name in [name, last_member(name)] {
            if let Some(is_solid) = solidity_by(name, value) {
                return Some((name, is_solid));
            }
        }
    }
    None
}

fn solidity_by(name: &str, value: &PropertyValue) -> Option<bool> {
    const SOLID: &str = "collides collide collidable collider colliding collision hascollision \
                         cancollide solid wall blocked blocks blocking obstacle";
    let key = letters(name);
    let is_among = |names: &str| {
        let mut names = names.split_ascii_whitespace();
        names.any(|own| own == key || key.strip_prefix("is") == Some(own))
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
        let check = |role: Option<Role>, names: &str| {
            for name in names.split('|') {
                assert_eq!(role_of(name), role, "{name}");
            }
        };
        let hazards = "isSpike|ISLETHAL|Player Death Zones|kill_zone|KILLZONE|Kill|Don't Touch";
        check(Some(Role::Hazard), hazards);
        check(
            Some(Role::OneWay),
            "one-way|OneWayPlatforms|jumpThru|semi_solid",
        );
        check(Some(Role::Ladder), "Ladders|is_climbable");
        check(Some(Role::Pickup), "CoinEntity|Gems|Points|Flying coins");
        check(Some(Role::Flyer), "FlyEntity|Flies");
        check(None, "skill|Starfield|Spawn Points|no spikes|battery");
        check(None, "Lava background|Flying platform");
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
