//! Which layers are walls, and how much of each.

use super::{Drawing, TileCounts};
use crate::import::level::error::MapError;
use crate::import::map::MapOptions;
use crate::import::roles::Role;
use crate::import::roles::naming_conventions;
use crate::import::tiled::model::{Layer, LayerContent, TileDetails};
use crate::sim::params::suggest::UnknownName;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solidity {
    Nothing,
    /// What has a property such as `collides`.
    Stated,
    /// The tiles of tilesets that have collision shapes.
    ShapedTilesets,
    /// The tiles with a shape of their own, or a class like `wall`.
    Recognised,
    /// All that does not say otherwise.
    All,
}

/// One for each layer.
pub fn choose(drawing: &Drawing, options: &MapOptions) -> Result<Vec<Solidity>, MapError> {
    let layers = drawing.layers;
    let any_tile = |index: usize, is_it: &dyn Fn(&TileDetails) -> bool| {
        drawing.used[index]
            .keys()
            .filter_map(|id| drawing.tilesets.details(*id))
            .any(is_it)
    };
    let has_stated_tiles = |index: usize| {
        any_tile(index, &|tile| {
            naming_conventions::stated_solidity(&tile.properties)
                .is_some_and(|(_, is_solid)| is_solid)
        })
    };
    let as_its_tiles_say = |index: usize| {
        if has_stated_tiles(index) && stated(&layers[index]) != Some(true) {
            Solidity::Stated
        } else {
            Solidity::All
        }
    };
    let mut chosen = vec![Solidity::Nothing; layers.len()];
    if let Some(names) = &options.wall_layers {
        for name in names {
            named(layers, name)?
                .into_iter()
                .for_each(|index| chosen[index] = as_its_tiles_say(index));
        }
        return Ok(chosen);
    }

    let open: Vec<usize> = (0..layers.len())
        .filter(|index| could_be_walls(&layers[*index]))
        .collect();
    let matching = |is_it: &dyn Fn(usize) -> bool| -> Vec<usize> {
        open.iter().copied().filter(|index| is_it(*index)).collect()
    };
    let is_named = |index: usize, is_it: fn(&str) -> bool| {
        layers[index].names().any(is_it)
            && layers[index]
                .names()
                .filter_map(naming_conventions::role_of)
                .all(|role| role.by_custom().is_none())
    };
    // A solid tile that is put in the background is there to be looked at.
    let in_play = matching(&|index| {
        has_stated_tiles(index) && !layers[index].names().any(naming_conventions::is_scenery)
    });
    let with_stated_tiles = if in_play.is_empty() {
        matching(&has_stated_tiles)
    } else {
        in_play
    };
    let outright = [
        matching(&|index| stated(&layers[index]) == Some(true)),
        with_stated_tiles,
    ]
    .concat();
    let by_name = if outright.is_empty() {
        naming_conventions::sounds_solid
    } else {
        naming_conventions::sounds_like_collision
    };
    let plain = [matching(&|index| is_named(index, by_name)), outright].concat();
    plain
        .iter()
        .for_each(|&index| chosen[index] = as_its_tiles_say(index));
    if !plain.is_empty() {
        return Ok(chosen);
    }

    let only = Some(matching(&|index| layers[index].has_tiles)).filter(|tiled| tiled.len() == 1);
    let guessed = only.unwrap_or_else(|| {
        matching(&|index| is_named(index, naming_conventions::sounds_like_ground))
    });
    for &index in &guessed {
        chosen[index] = if is_mostly_shaped(&drawing.used[index], drawing) {
            Solidity::ShapedTilesets
        } else {
            Solidity::All
        };
    }
    if guessed.is_empty() {
        let is_scenery = |index: usize| layers[index].names().any(naming_conventions::is_scenery);
        matching(&|index| !is_scenery(index) && any_tile(index, &is_recognised))
            .into_iter()
            .for_each(|index| chosen[index] = Solidity::Recognised);
    }
    Ok(chosen)
}

pub fn is_recognised(tile: &TileDetails) -> bool {
    !tile.shapes.is_empty()
        && naming_conventions::role_of(&tile.class).is_none_or(|role| role == Role::OneWay)
        || naming_conventions::sounds_solid(&tile.class)
}

fn could_be_walls(layer: &Layer) -> bool {
    layer.backdrop.is_none()
        && layer.content != LayerContent::OnlyArt
        && stated(layer) != Some(false)
}

/// What a layer's properties or class say outright.
pub fn stated(layer: &Layer) -> Option<bool> {
    let by_class = || {
        layer
            .classes
            .iter()
            .any(|class| naming_conventions::sounds_solid(class))
            .then_some(true)
    };
    naming_conventions::stated_solidity(&layer.properties)
        .map(|(_, is_solid)| is_solid)
        .or_else(by_class)
}

fn named(layers: &[Layer], name: &str) -> Result<Vec<usize>, MapError> {
    let matching = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..layers.len())
            .filter(|&index| layers[index].names().any(is_it))
            .collect()
    };
    let exact = matching(&|own| own == name);
    let found = if exact.is_empty() {
        matching(&|own| own.to_lowercase() == name.to_lowercase())
    } else {
        exact
    };
    if found.is_empty() {
        Err(UnknownName::new(
            "layer",
            name,
            layers.iter().map(|layer| layer.name.as_str()),
        )
        .into())
    } else {
        Ok(found)
    }
}

fn is_mostly_shaped(used: &TileCounts, drawing: &Drawing) -> bool {
    let is_shaped = |id: u32| {
        drawing
            .tilesets
            .details(id)
            .is_some_and(|tile| !tile.shapes.is_empty())
    };
    let shaped: u64 = used
        .iter()
        .filter(|(id, _)| is_shaped(**id))
        .map(|(_, count)| u64::from(*count))
        .sum();
    let has_others = used
        .keys()
        .any(|id| !drawing.tilesets.is_in_set_with_shapes(*id));
    has_others && 4 * shaped > 3 * used.values().map(|count| u64::from(*count)).sum::<u64>()
}
