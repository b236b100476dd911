//! Where a map says that the player starts.

use bevy::prelude::*;

use super::bounds::Bounds;
use super::model::Layer;
use super::objects::Object;
use super::words;

/// How strongly a name says "start here", lower being stronger. `Player Start` does; `enemy spawn` does not.
fn rank(name: &str) -> Option<usize> {
    const WORDS: [&str; 3] = ["start", "player", "spawn"];
    let letters: String = words(name).collect();
    let rest = WORDS
        .iter()
        .chain(&["point", "position", "s"])
        .fold(letters.clone(), |rest, word| rest.replace(word, ""));
    WORDS.iter().position(|word| letters.contains(word)).filter(|_| rest.is_empty())
}

/// In cells. An object's name or class counts for more than a layer's name.
pub fn find(layers: &[Layer], objects: &[Vec<Object>], bounds: &Bounds) -> Option<Vec2> {
    let by_object = objects
        .iter()
        .flatten()
        .filter_map(|object| Some((rank(&object.name).or(rank(&object.class))?, object.middle())));
    let by_layer = layers.iter().zip(objects).filter_map(|(layer, objects)| {
        let rank = rank(&layer.name)? + 3;
        let first_tile =
            || layer.tiles().next().map(|(at, _)| layer.look.offset + (at.as_vec2() + 0.5) * bounds.tile);
        Some((rank, objects.first().map(Object::middle).or_else(first_tile)?))
    });
    by_object
        .chain(by_layer)
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, pixels)| bounds.place(pixels))
        .filter(|start| start.is_finite())
}
