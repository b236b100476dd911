//! Which layers are walls, and how much of each.

use super::map::MapOptions;
use crate::import::level::{Layer, LayerContent, Level, Tile};
use crate::import::roles::Role;
use crate::import::roles::naming_conventions::{
    is_scenery, role_of, sounds_like_collision, sounds_like_ground, sounds_solid, stated_solidity,
};

/// What in a layer is solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solidity {
    Nothing,
    /// The tiles that have a property such as `collides`.
    Stated,
    /// The tiles of tilesets that have collision shapes.
    ShapedTilesets,
    /// The tiles with a shape of their own, or with a class like `wall`.
    Recognised,
    /// All that does not say otherwise.
    All,
}

/// The solidity of each layer.
pub fn choose(level: &Level, options: &MapOptions) -> Vec<Solidity> {
    let layers = &level.layers[..];
    let mut chosen = vec![Solidity::Nothing; layers.len()];
    let walls = match &options.wall_layers {
        Some(names) => names.iter().flat_map(|name| named(layers, name)).collect(),
        None => plainly_walls(layers),
    };
    if options.wall_layers.is_some() || !walls.is_empty() {
        for index in walls {
            let layer = &layers[index];
            let tiles_decide = has_solid_tiles(layer) && stated(layer) != Some(true);
            chosen[index] = if tiles_decide {
                Solidity::Stated
            } else {
                Solidity::All
            };
        }
        return chosen;
    }

    let mut guessed = matching(layers, |layer| layer.is_tile_layer);
    if guessed.len() != 1 {
        guessed = matching(layers, |layer| is_named(layer, sounds_like_ground));
    }
    // Tiles that leave no room are the floor, seen from above.
    guessed.retain(|index| {
        level.share_covered_by(&layers[*index]) < 0.98
            || layers[*index].palette.len() > 1
                && layers[*index].content == LayerContent::OnlyValues
    });
    for &index in &guessed {
        let is_shaped = is_mostly_shaped(&layers[index]);
        chosen[index] = if is_shaped {
            Solidity::ShapedTilesets
        } else {
            Solidity::All
        };
    }
    if guessed.is_empty() {
        let has_walls = |layer: &Layer| is_in_play(layer) && layer.tiles().any(is_recognised);
        for index in matching(layers, has_walls) {
            chosen[index] = Solidity::Recognised;
        }
    }
    chosen
}

/// The layers that the file says are solid, and those whose names leave little doubt.
fn plainly_walls(layers: &[Layer]) -> Vec<usize> {
    // A solid tile that is put in the background is there to be looked at.
    let mut walls = matching(layers, |layer| has_solid_tiles(layer) && is_in_play(layer));
    if walls.is_empty() {
        walls = matching(layers, has_solid_tiles);
    }
    walls.extend(matching(layers, |layer| stated(layer) == Some(true)));
    // Once the file has said what is solid, a name like `Back wall` is not enough.
    let by_name = if walls.is_empty() {
        sounds_solid
    } else {
        sounds_like_collision
    };
    walls.extend(matching(layers, |layer| is_named(layer, by_name)));
    walls
}

/// The layers that a name in `wall_layers` means, in any letter case unless one is spelt exactly so.
pub fn named(layers: &[Layer], name: &str) -> Vec<usize> {
    let with_name = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
        let indices = 0..layers.len();
        indices
            .filter(|index| layers[*index].names().any(is_it))
            .collect()
    };
    let exact = with_name(&|own| own == name);
    if exact.is_empty() {
        return with_name(&|own| own.to_lowercase() == name.to_lowercase());
    }
    exact
}

/// The indices of the layers that could be walls and pass a test.
fn matching(layers: &[Layer], test: impl Fn(&Layer) -> bool) -> Vec<usize> {
    let passes = |layer: &Layer| is_candidate(layer) && stated(layer) != Some(false) && test(layer);
    (0..layers.len())
        .filter(|index| passes(&layers[*index]))
        .collect()
}

pub fn is_candidate(layer: &Layer) -> bool {
    layer.backdrop.is_none() && layer.content != LayerContent::OnlyArt
}

fn is_in_play(layer: &Layer) -> bool {
    !layer.names().any(is_scenery)
}

/// Whether a name of the layer passes the test, and none makes it something else, like a ladder.
fn is_named(layer: &Layer, test: fn(&str) -> bool) -> bool {
    let mut roles = layer.names().filter_map(role_of);
    layer.names().any(test) && roles.all(|role| role.built_in_meaning().is_none())
}

fn has_solid_tiles(layer: &Layer) -> bool {
    let is_solid = |tile: &Tile| matches!(stated_solidity(&tile.properties), Some((_, true)));
    layer.tiles().any(is_solid)
}

pub fn is_recognised(tile: &Tile) -> bool {
    let has_other_role = role_of(&tile.class).is_some_and(|role| role != Role::OneWay);
    !tile.shapes.is_empty() && !has_other_role || sounds_solid(&tile.class)
}

/// Whether a layer's properties or classes say outright that it is solid, or that it is not.
pub fn stated(layer: &Layer) -> Option<bool> {
    if let Some((_, is_solid)) = stated_solidity(&layer.properties) {
        return Some(is_solid);
    }
    layer
        .classes
        .iter()
        .any(|class| sounds_solid(class))
        .then_some(true)
}

/// Whether over three quarters of the tiles have shapes, and some are from a tileset with none.
fn is_mostly_shaped(layer: &Layer) -> bool {
    let mut shaped = 0;
    let mut all = 0;
    for entry in layer.palette.values() {
        all += u64::from(entry.count);
        if !entry.tile.shapes.is_empty() {
            shaped += u64::from(entry.count);
        }
    }
    4 * shaped > 3 * all && layer.tiles().any(|tile| !tile.is_in_set_with_shapes)
}
