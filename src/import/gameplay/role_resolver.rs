//! The meaning of each tile and object, by the scene's legend or else by naming conventions.

use bevy::platform::collections::{HashMap, HashSet};

use super::map::MapOptions;
use super::report::{Feature, Member};
use super::routes::MapRoute;
use super::wall_layers::{self, Solidity};
use crate::import::level::properties::letters;
use crate::import::level::{EngineBody, Physics};
use crate::import::level::{Layer, LayerContent, Object, ShapeForm, Tile, TileId};
use crate::import::roles::naming_conventions::{
    self, has_stem, has_word, is_scenery, is_well_known, labels, likely_role_of,
    sounds_like_collision, sounds_like_ground, sounds_solid, start_rank, stated_solidity,
};
use crate::import::roles::{LegendEntry, Meaning, Role};

/// The name, in a legend, of the tiles that are walls only for having collision shapes.
const SHAPED: &str = "tile shapes";

/// What is known of one tile or object, apart from its layer.
struct Evidence<'a> {
    tile: Option<&'a TileId>,
    /// The most particular first.
    names: Vec<&'a str>,
    /// The name that makes it a wall, if its layer does not.
    solid_by: Option<&'a str>,
    /// That name is a property or a shape, which says so outright.
    is_stated_solid: bool,
    is_never_solid: bool,
    /// A name that has this role here, whatever it sounds like.
    forced_role: Option<(&'a str, Role)>,
    /// If nothing is found out about it, the user should be told.
    needs_explaining: bool,
}

pub struct RoleResolver<'a> {
    options: &'a MapOptions,
    pub features: Vec<Feature>,
    /// Each feature's index, by its name, meaning and guess.
    indices: HashMap<(String, Meaning, Option<Role>), usize>,
    /// In lower case.
    pub names_seen: HashSet<String>,
    /// Names repeat, and comparing one with every convention is slow.
    known_roles: HashMap<String, Option<Role>>,
}

impl<'a> RoleResolver<'a> {
    pub fn new(options: &'a MapOptions) -> Self {
        Self {
            options,
            features: Vec::new(),
            indices: HashMap::new(),
            names_seen: HashSet::new(),
            known_roles: HashMap::new(),
        }
    }

    pub fn tile(&mut self, layer: &Layer, solidity: Solidity, tile: &Tile) -> Feature {
        let class = tile.class.as_str();
        let (stated_by, is_stated_solid) = stated_solidity(&tile.properties).unzip();
        let is_value = layer.content == LayerContent::OnlyValues;
        let is_fluid = is_value && (is_scenery(class) || has_word(class, "water air empty sky"));
        let solid_by = match solidity {
            Solidity::Nothing => None,
            _ if is_fluid => None,
            Solidity::All if is_value => Some(class),
            Solidity::All | Solidity::Stated => stated_by,
            Solidity::ShapedTilesets => tile.is_in_set_with_shapes.then_some(SHAPED),
            Solidity::Recognised if !wall_layers::is_recognised(tile) => None,
            Solidity::Recognised if tile.shapes.is_empty() => Some(class),
            Solidity::Recognised => Some(SHAPED),
        };
        let mut names = vec![class];
        names.extend(labels(&tile.properties));
        // A tile's shape may carry the class, such as `one-way`.
        if let Some(shape) = tile.shapes.first() {
            names.push(&shape.class);
            names.extend(labels(&shape.properties));
        }
        names.retain(|name| stated_by != Some(name));
        let evidence = Evidence {
            tile: tile.id.as_ref(),
            names,
            solid_by,
            is_stated_solid: solid_by.is_some_and(|name| name != class),
            is_never_solid: is_fluid || is_stated_solid == Some(false),
            forced_role: start_rank(class).map(|_| (class, Role::Start)),
            needs_explaining: is_value || tile.has_placed_shapes && !class.is_empty(),
        };
        let mut feature = self.decide(&evidence, layer, solidity);
        // In a layer for collisions, a value with no name of its own may be anything.
        if is_value && class.starts_with(&layer.name) && !is_well_known(class) {
            feature.is_certain = false;
        }
        feature
    }

    pub fn object(
        &mut self,
        layer: &Layer,
        solidity: Solidity,
        object: &Object,
        route: Option<&MapRoute>,
    ) -> Feature {
        if let Some(body) = &object.body {
            return self.engine_body(layer, solidity, object, body);
        }
        let moves = route.is_some();
        let name = object.name.as_str();
        let class = object.class.as_str();
        let form = &object.shape.form;
        let (stated_by, is_stated_solid) = stated_solidity(&object.properties).unzip();
        let mut names = vec![name, class];
        let labels = labels(&object.properties).into_iter();
        names.extend(labels.filter(|label| stated_by != Some(label)));

        let class_is_solid =
            sounds_solid(class) || sounds_like_ground(class) || has_word(class, "slope");
        let by_class = (class_is_solid && solidity != Solidity::All).then_some(class);
        // Where the scene names its wall layers, the objects of other layers are no walls.
        let may_be_solid = solidity != Solidity::Nothing
            || self.options.wall_layers.is_none() && wall_layers::stated(layer) != Some(false);
        let mut solid_by = stated_by.or(by_class).filter(|_| may_be_solid);
        if solid_by.is_none() && moves {
            let mut names = [class, name].into_iter().chain(layer.names());
            solid_by =
                names.find(|name| has_stem(name, "platform elevator") || has_word(name, "lift"));
        }

        // In melonJS, `platform` is the class of what can be jumped through.
        let is_in_collision_layer = solidity == Solidity::All && sounds_like_collision(&layer.name);
        let is_one_way = letters(class) == "platform"
            && !moves
            && (matches!(form, ShapeForm::Line(_)) || is_in_collision_layer);
        // Also in melonJS, a trigger with a `to` leads to another level.
        let is_exit = (has_word(class, "trigger") || has_word(name, "trigger"))
            && object.properties.iter().any(|(key, _)| key == "to");
        let start = names.iter().copied().find(|own| start_rank(own).is_some());
        let forced_role = match start {
            _ if is_one_way => Some((class, Role::OneWay)),
            Some(start) => Some((start, Role::Start)),
            None if is_exit => Some((if class.is_empty() { name } else { class }, Role::Exit)),
            None => None,
        };

        let has_size = !matches!(form, ShapeForm::Point | ShapeForm::Text)
            && object.shape.extent().size().max_element() > 0.0;
        let is_nameless_tile = object.tile.is_some() && name.is_empty() && class.is_empty();
        let evidence = Evidence {
            tile: object.tile.as_ref().and_then(|tile| tile.id.as_ref()),
            names,
            solid_by,
            is_stated_solid: stated_by.is_some(),
            is_never_solid: !has_size || start.is_some() || is_stated_solid == Some(false),
            forced_role,
            needs_explaining: *form != ShapeForm::Text && !is_nameless_tile && stated_by.is_none(),
        };
        let mut feature = self.decide(&evidence, layer, solidity);
        if feature.is_unexplained && route.is_some_and(|route| !route.is_guessed) {
            feature.guess = feature.guess.or(Some(Role::Enemy));
        }
        let can_move = feature
            .role()
            .is_some_and(|role| role.meaning().has_shape());
        feature.doubt = match route {
            Some(route) if route.is_guessed => {
                Some("How far it moves is guessed from its properties.")
            }
            None if can_move && object.properties.number("speed").is_some() => {
                Some("It has a speed, and the file does not say where it goes.")
            }
            _ => None,
        };
        feature.is_certain &= feature.doubt.is_none();
        feature
    }

    /// Its file says whether it is solid, so only what else it does is guessed.
    fn engine_body(
        &mut self,
        layer: &Layer,
        solidity: Solidity,
        object: &Object,
        body: &EngineBody,
    ) -> Feature {
        let (name, class) = (object.name.as_str(), object.class.as_str());
        let is_solid = body.physics.is_solid();
        let evidence = Evidence {
            tile: None,
            names: vec![name, class],
            solid_by: is_solid.then_some(class),
            is_stated_solid: is_solid,
            is_never_solid: false,
            forced_role: match body.physics {
                Physics::OneWay => Some((class, Role::OneWay)),
                Physics::Player => Some((name, Role::Start)),
                Physics::Sensor | Physics::Actor => start_rank(class).map(|_| (class, Role::Start)),
                _ => None,
            },
            needs_explaining: true,
        };
        let mut feature = self.decide(&evidence, layer, solidity);
        let any_role = |name: &str| naming_conventions::role_of(name).or(likely_role_of(name));
        let is_small = object.extent().size().cmple(2.0 * layer.cell).all();
        match body.physics {
            _ if feature.is_from_legend => {}
            Physics::OneWay => feature.is_certain = true,
            Physics::Solid if let Some(role @ (Role::Door | Role::Spring)) = any_role(class) => {
                (feature.guess, feature.is_certain) = (Some(role), false);
            }
            Physics::Actor if feature.is_unexplained => feature.guess = Some(Role::Enemy),
            Physics::Sensor if feature.is_unexplained && feature.guess.is_none() => {
                let by_names = body.other_names.iter().find_map(|name| any_role(name));
                feature.guess =
                    by_names.or((is_small && object.is_pictured()).then_some(Role::Pickup));
            }
            _ => {}
        }
        if body.is_scripted
            && feature
                .role()
                .is_some_and(|role| role.meaning().has_shape())
        {
            feature.doubt = Some("The file does not say all of how it moves.");
            feature.is_certain = false;
        }
        feature
    }

    fn role_of(&mut self, name: &str, evidence: &Evidence) -> Option<Role> {
        let usual = *self.known_roles.entry_ref(name).or_insert_with(|| {
            self.names_seen.insert(name.to_lowercase());
            naming_conventions::role_of(name)
        });
        match evidence.forced_role {
            Some((forced, role)) if forced == name => Some(role),
            _ => usual,
        }
    }

    /// Adds `count` things to a feature, which is listed if it is new.
    pub fn record(&mut self, mut feature: Feature, member: Member, count: u32) {
        feature.count = count;
        let key = (feature.name.clone(), feature.meaning.clone(), feature.guess);
        let index = *self.indices.entry(key).or_insert(self.features.len());
        match self.features.get_mut(index) {
            Some(listed) => listed.merge(&feature),
            None => self.features.push(feature),
        }
        self.features[index].members.push(member);
    }

    /// What the feature makes, with any hit box and path that the legend gives it.
    pub fn entry_of(&self, feature: &Feature) -> LegendEntry {
        let stated = self
            .options
            .legend
            .of_name(&feature.name)
            .filter(|_| feature.is_from_legend);
        stated
            .cloned()
            .unwrap_or_else(|| feature.meaning.clone().into())
    }

    fn decide(&mut self, evidence: &Evidence, layer: &Layer, solidity: Solidity) -> Feature {
        let mut names = evidence.names.clone();
        names.extend(evidence.solid_by);
        names.retain(|name| !name.is_empty());
        let own_count = names.len();
        names.push(&layer.name);
        names.extend(layer.classes.iter().map(String::as_str));
        names.extend(labels(&layer.properties));
        names.extend(layer.groups.iter().rev().map(String::as_str));
        let roles: Vec<_> = names
            .iter()
            .map(|name| self.role_of(name, evidence))
            .collect();
        let role = roles.iter().find_map(|role| *role);
        let built_in = role.and_then(Role::built_in_meaning);

        let legend = &self.options.legend;
        let from_legend = |name: &str, meaning: &Meaning| Feature {
            is_from_legend: true,
            ..Feature::new(name, meaning.clone())
        };
        if let Some(name) = evidence.tile.and_then(|id| legend.name_of_tile(id))
            && let Some(entry) = legend.of_name(name)
        {
            return from_legend(name, &entry.meaning);
        }
        for (index, name) in names.iter().enumerate() {
            let Some(LegendEntry { meaning, .. }) = legend.of_name(name) else {
                continue;
            };
            // A legend entry replaces the built-in meaning of its own name, and not that of a more
            // particular name: spikes stay a hazard in a layer that the legend makes a wall.
            let is_outranked = (built_in.is_some() || role == Some(Role::Start))
                && roles[index] != role
                && roles[..index].contains(&role);
            let is_denied = evidence.is_never_solid && evidence.solid_by == Some(name);
            // An entry for a whole layer yields to what a thing in it says of its own solidity.
            let is_solid_by_itself = evidence.solid_by.is_some() && solidity != Solidity::All;
            let contradicts = meaning.is_solid() && evidence.is_never_solid
                || *meaning == Meaning::FLOOR && is_solid_by_itself;
            let yields = index >= own_count && contradicts;
            if !is_outranked && !is_denied && !yields {
                return from_legend(name, meaning);
            }
        }

        // Listing it under the most general name that has its role keeps the legend short.
        let most_general = roles.iter().rposition(|own| *own == role);
        let most_general = most_general.map_or("", |index| names[index]);
        let is_certain = role.is_some()
            && names
                .iter()
                .zip(&roles)
                .any(|(name, own)| *own == role && is_well_known(name));
        if let Some(meaning) = built_in {
            return Feature {
                is_certain,
                ..Feature::new(most_general, meaning)
            };
        }
        let solid_layer = (solidity == Solidity::All).then_some(layer.name.as_str());
        if let Some(name) = evidence.solid_by.or(solid_layer)
            && !evidence.is_never_solid
        {
            let is_by_layer = solidity == Solidity::All
                && (wall_layers::stated(layer) == Some(true)
                    || self.options.wall_layers.is_some()
                    || layer.names().any(is_well_known));
            let is_certain = evidence.is_stated_solid || is_by_layer || is_well_known(name);
            return Feature {
                is_certain,
                ..Feature::new(name, Meaning::WALL)
            };
        }
        let mut feature = Feature::new(&layer.name, Meaning::FLOOR);
        if role.is_some() {
            feature.name = most_general.to_owned();
            feature.guess = role;
            feature.is_certain = is_certain;
        } else if evidence.needs_explaining {
            feature.is_unexplained = true;
            feature.guess = names.iter().find_map(|name| likely_role_of(name));
            // An object is listed by its class, or failing that by its name.
            if let Some(name) = evidence.names.iter().take(2).rfind(|name| !name.is_empty()) {
                feature.name = (*name).to_owned();
            }
        }
        feature
    }
}
