//! The meaning of each tile and object, by the scene's legend or else by custom.

use bevy::platform::collections::{HashMap, HashSet};

use super::wall_layers::{self, Solidity};
use crate::import::roles::Role;
use crate::import::roles::naming_conventions;
use crate::import::roles::{Block, Legend, Meaning};
use crate::import::tiled::model::{Layer, LayerContent, ObjectForm, TileDetails};
use crate::import::tiled::objects::Object;
use crate::import::tiled::properties::letters;
use crate::import::tiled::tilesets::Tilesets;

/// The name, in a legend, of the tiles that are walls only for having collision shapes.
const SHAPED: &str = "tile shapes";

/// All in a map that goes by one name and has one meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub name: String,
    pub meaning: Meaning,
    /// What it looks like, if that is for a legend to ask for.
    pub guess: Option<Role>,
    pub is_from_legend: bool,
    /// It looks as if it mattered to the game, and nothing is known of it.
    pub is_unexplained: bool,
    pub count: u32,
}

impl Feature {
    fn new(name: &str, meaning: Meaning) -> Self {
        Self {
            name: name.to_owned(),
            meaning,
            guess: None,
            is_from_legend: false,
            is_unexplained: false,
            count: 0,
        }
    }

    /// What it would be if its guess were taken.
    pub fn role(&self) -> Option<Role> {
        self.guess.or(Role::of(&self.meaning))
    }
}

/// What is known of one tile or object, apart from its layer.
#[derive(Default)]
struct Subject<'a> {
    /// The most particular first.
    names: Vec<&'a str>,
    /// The name that makes it a wall, if its layer does not.
    solid_by: Option<&'a str>,
    is_never_solid: bool,
    /// What it is whatever its names sound like.
    custom: Option<(&'a str, Role)>,
    needs_explaining: bool,
}

pub struct Casting<'a> {
    legend: &'a Legend,
    /// Only `wall_layers` may make a layer's objects walls.
    has_named_layers: bool,
    pub features: Vec<Feature>,
    places: HashMap<(String, Meaning, Option<u8>), usize>,
    /// In lower case.
    pub names_seen: HashSet<String>,
    roles: HashMap<String, Option<Role>>,
}

impl<'a> Casting<'a> {
    pub fn new(legend: &'a Legend, has_named_layers: bool) -> Self {
        let (places, names_seen, roles) = Default::default();
        Self {
            legend,
            has_named_layers,
            features: Vec::new(),
            places,
            names_seen,
            roles,
        }
    }

    pub fn tile(
        &mut self,
        (layer, solidity): (&Layer, Solidity),
        tilesets: &Tilesets,
        id: u32,
        count: u32,
    ) -> &Feature {
        let blank = TileDetails::default();
        let tile = tilesets.details(id).unwrap_or(&blank);
        let stated = naming_conventions::stated_solidity(&tile.properties);
        let is_value = layer.content == LayerContent::OnlyValues;
        let is_fluid = is_value
            && (naming_conventions::is_scenery(&tile.class)
                || naming_conventions::has_word(&tile.class, "water air empty sky"));
        let solid_by = match solidity {
            Solidity::Stated => stated.map(|(name, _)| name),
            Solidity::ShapedTilesets => tilesets.is_in_set_with_shapes(id).then_some(SHAPED),
            Solidity::Recognised => {
                wall_layers::is_recognised(tile).then_some(if tile.shapes.is_empty() {
                    &tile.class
                } else {
                    SHAPED
                })
            }
            Solidity::All => is_value
                .then_some(tile.class.as_str())
                .or(stated.map(|(name, _)| name)),
            Solidity::Nothing => None,
        };
        // A tile's shapes may carry the class, as in `one-way`.
        let of_shapes = tile.shapes.iter().take(1).flat_map(|shape| {
            shape
                .class
                .as_deref()
                .into_iter()
                .chain(naming_conventions::labels(&shape.properties))
        });
        let names = [tile.class.as_str()]
            .into_iter()
            .chain(naming_conventions::labels(&tile.properties))
            .chain(of_shapes);
        let subject = Subject {
            names: names
                .filter(|name| stated.is_none_or(|(own, _)| own != *name))
                .collect(),
            solid_by,
            is_never_solid: is_fluid || stated.is_some_and(|(_, is_solid)| !is_solid),
            custom: naming_conventions::start_rank(&tile.class)
                .map(|_| (tile.class.as_str(), Role::Start)),
            needs_explaining: is_value,
        };
        self.cast(subject, layer, solidity, count)
    }

    /// `moves` tells that it has a path or bounds.
    pub fn object(
        &mut self,
        (layer, solidity): (&Layer, Solidity),
        object: &Object,
        moves: bool,
    ) -> &Feature {
        let own = [object.class.as_str(), &object.name];
        let stated = naming_conventions::stated_solidity(&object.properties);
        let labels = naming_conventions::labels(&object.properties)
            .into_iter()
            .filter(|name| stated.is_none_or(|(own, _)| own != *name));
        let names: Vec<&str> = [own[1], own[0]].into_iter().chain(labels).collect();
        let is_line = matches!(object.form, ObjectForm::Line(_));
        let has_body = !matches!(object.form, ObjectForm::Point | ObjectForm::Text)
            && object.extent().size().max_element() > 0.0;

        let is_platform = |name: &&str| {
            naming_conventions::has_stem(name, "platform elevator")
                || naming_conventions::has_word(name, "lift")
        };
        let carrier = own
            .into_iter()
            .chain(layer.names())
            .find(is_platform)
            .filter(|_| moves);
        let by_class = Some(own[0]).filter(|class| {
            naming_conventions::sounds_solid(class)
                || naming_conventions::sounds_like_ground(class)
                || naming_conventions::has_word(class, "slope")
        });
        let is_allowed = solidity != Solidity::Nothing
            || !self.has_named_layers && wall_layers::stated(layer) != Some(false);
        let solid_by = stated
            .map(|(name, _)| name)
            .or(by_class.filter(|_| solidity != Solidity::All))
            .filter(|_| is_allowed)
            .or(carrier);

        // In melonJS, `platform` is the class of what can be jumped through.
        let is_plank = letters(own[0]) == "platform"
            && !moves
            && (is_line
                || solidity == Solidity::All
                    && naming_conventions::sounds_like_collision(&layer.name));
        let start = names
            .iter()
            .find(|name| naming_conventions::start_rank(name).is_some());
        let is_door = own
            .iter()
            .any(|name| naming_conventions::has_word(name, "trigger"))
            && object.properties.iter().any(|(name, _)| name == "to");
        let custom = (is_plank.then_some((own[0], Role::OneWay)))
            .or(start.map(|name| (*name, Role::Start)))
            .or(is_door.then(|| (if own[0].is_empty() { own[1] } else { own[0] }, Role::Exit)));
        let is_decoration =
            object.form == ObjectForm::Text || object.tile.is_some() && own == ["", ""];
        let is_never_solid =
            !has_body || start.is_some() || stated.is_some_and(|(_, is_solid)| !is_solid);
        let subject = Subject {
            names,
            solid_by,
            is_never_solid,
            custom,
            needs_explaining: !is_decoration && stated.is_none(),
        };
        self.cast(subject, layer, solidity, 1)
    }

    fn role_of(&mut self, name: &str) -> Option<Role> {
        if let Some(role) = self.roles.get(name) {
            return *role;
        }
        self.names_seen.insert(name.to_lowercase());
        *self
            .roles
            .entry(name.to_owned())
            .or_insert(naming_conventions::role_of(name))
    }

    fn cast(
        &mut self,
        subject: Subject,
        layer: &Layer,
        solidity: Solidity,
        count: u32,
    ) -> &Feature {
        let feature = self.decide(subject, layer, solidity);
        let key = (
            feature.name.clone(),
            feature.meaning.clone(),
            feature.guess.map(|role| role as u8),
        );
        let place = *self.places.entry(key).or_insert(self.features.len());
        if place == self.features.len() {
            self.features.push(feature);
        }
        self.features[place].count += count;
        &self.features[place]
    }

    fn decide(&mut self, subject: Subject, layer: &Layer, solidity: Solidity) -> Feature {
        let own: Vec<&str> = subject
            .names
            .iter()
            .copied()
            .chain(subject.solid_by)
            .filter(|name| !name.is_empty())
            .collect();
        let of_layer = [layer.name.as_str()]
            .into_iter()
            .chain(layer.classes.iter().map(String::as_str));
        let of_layer = of_layer
            .chain(naming_conventions::labels(&layer.properties))
            .chain(layer.groups.iter().rev().map(String::as_str));
        let with_role = |name| {
            (
                name,
                subject
                    .custom
                    .filter(|(own, _)| *own == name)
                    .map(|(_, role)| role)
                    .or(self.role_of(name)),
            )
        };
        let names: Vec<(&str, Option<Role>)> =
            own.iter().copied().chain(of_layer).map(with_role).collect();
        let first = names.iter().position(|(_, role)| role.is_some());
        let role = first.and_then(|place| names[place].1);
        let by_custom = role.and_then(Role::by_custom);

        // An entry overrides the custom of its own name, and of no more particular one.
        for (place, (name, own_role)) in names.iter().enumerate() {
            let Some(meaning) = self.legend.of_name(name) else {
                continue;
            };
            if subject.is_never_solid && subject.solid_by == Some(name) {
                continue;
            }
            let is_outranked = first.is_some_and(|first| first < place)
                && *own_role != role
                && (by_custom.is_some() || role == Some(Role::Start));
            let is_layers = place >= own.len();
            let is_excused = is_layers
                && if meaning.is_solid() {
                    subject.is_never_solid
                } else {
                    *meaning == Meaning::FLOOR
                        && subject.solid_by.is_some()
                        && solidity != Solidity::All
                };
            if !is_outranked && !is_excused {
                return Feature {
                    is_from_legend: true,
                    ..Feature::new(name, meaning.clone())
                };
            }
        }
        // The widest name that says so keeps the legend short.
        let widest = names
            .iter()
            .rev()
            .find(|(_, own)| *own == role)
            .map_or("", |(name, _)| name);
        if let Some(meaning) = by_custom {
            return Feature::new(widest, meaning);
        }
        let solid_by = subject
            .solid_by
            .or((solidity == Solidity::All).then_some(&layer.name));
        if let Some(name) = solid_by.filter(|_| !subject.is_never_solid) {
            return Feature::new(name, Meaning::Block(Block::Wall));
        }
        if role.is_some() {
            return Feature {
                guess: role,
                ..Feature::new(widest, Meaning::FLOOR)
            };
        }
        let name = subject
            .names
            .iter()
            .take(2)
            .rev()
            .find(|name| !name.is_empty())
            .filter(|_| subject.needs_explaining);
        Feature {
            is_unexplained: subject.needs_explaining,
            ..Feature::new(name.unwrap_or(&layer.name.as_str()), Meaning::FLOOR)
        }
    }
}
