//! Finds the layers that may matter though their names say nothing, and those whose names mislead.

use bevy::prelude::*;

use super::evidence::{self, Solids};
use crate::import::gameplay::{Feature, ImportReport, Map, Member};
use crate::import::level::{Layer, LayerContent};
use crate::import::roles::naming_conventions::{
    is_foreground, is_negated, is_scenery, likely_role_of, sounds_like_floor, sounds_solid,
    stated_solidity,
};
use crate::import::roles::{Meaning, Role};

/// A layer is judged by this many of its tiles.
const SAMPLE: usize = 2_000;
/// A layer that covers this share of a level is its floor or its sky.
const COVERING: f32 = 0.9;

pub fn raise(map: &mut Map) {
    let Some(report) = &map.report else { return };
    let solids = Solids::of(map);
    let things = evidence::things(map);
    let mut features = report.features.clone();
    for feature in &mut features {
        let Some(layer) = layer_of(report, feature) else {
            continue;
        };
        if feature.is_decoration() && may_matter(report, feature, layer, &solids) {
            feature.is_unexplained = true;

            feature.guess = likely_role_of(&layer.name);
        } else if feature.meaning == Meaning::WALL
            && !sounds_solid(&layer.name)
            && buries(report, feature, &things)
        {
            feature.guess = Some(Role::Nothing);
            feature.is_certain = false;
        }
    }
    if report.lacks_walls {
        let could_be_walls = |feature: &&mut Feature| {
            layer_of(report, feature).is_some_and(|layer| {
                feature.is_unexplained
                    && feature.guess.is_none_or(|role| role == Role::Wall)
                    && report.level.share_covered_by(layer) < COVERING
                    && !sounds_like_floor(&layer.name)
                    && !buries(report, feature, &things)
            })
        };
        if let Some(largest) = features
            .iter_mut()
            .filter(could_be_walls)
            .max_by_key(|feature| feature.count)
        {
            largest.guess = Some(Role::Wall);
        }
    }
    if let Some(report) = &mut map.report {
        report.features = features;
    }
}

/// The layer of tiles that a feature is named after, unless the legend has settled it.
fn layer_of<'a>(report: &'a ImportReport, feature: &Feature) -> Option<&'a Layer> {
    let Member::Tiles(index, _) = feature.members.first()? else {
        return None;
    };
    let layer = &report.level.layers[*index];
    let is_named_so = layer.name == feature.name && layer.content == LayerContent::ArtAndGameplay;
    (is_named_so && !feature.is_from_legend).then_some(layer)
}

fn may_matter(report: &ImportReport, feature: &Feature, layer: &Layer, solids: &Solids) -> bool {
    let says_what_is_solid = layer
        .tiles()
        .any(|tile| stated_solidity(&tile.properties).is_some());
    if says_what_is_solid
        || layer
            .names()
            .any(|name| is_scenery(name) || is_negated(name))
        || layer.look.parallax != Vec2::ONE
    {
        return false;
    }
    // With no walls found, any layer may hold them.
    if report.lacks_walls {
        return true;
    }
    let (mut all, mut on_walls) = (0, 0);
    for place in report.places(&feature.members).take(SAMPLE) {
        all += 1;
        on_walls += usize::from(solids.has(place.center()));
    }
    let depicts_walls = 5 * on_walls >= 3 * all;
    let is_art = layer
        .names()
        .any(|name| is_foreground(name) || sounds_like_floor(name));
    !depicts_walls && !is_art && report.level.share_covered_by(layer) < COVERING
}

/// Whether most of the level's things are inside these tiles, which then cannot be walls.
fn buries(report: &ImportReport, feature: &Feature, things: &[(Rect, f32)]) -> bool {
    let things = &things[..things.len().min(24)];
    let mut is_buried = vec![false; things.len()];
    for place in report.places(&feature.members).take(100 * SAMPLE) {
        for (is_buried, (thing, _)) in is_buried.iter_mut().zip(things) {
            // A point that marks where something stands lies on the edge of its ground.
            *is_buried |= place.contains(thing.center() + Vec2::Y * 0.25);
        }
    }
    let weight = |wanted: bool| -> f32 {
        let weights = things
            .iter()
            .zip(&is_buried)
            .filter(|(_, is_buried)| **is_buried == wanted);
        weights.map(|((_, weight), _)| weight).sum()
    };
    weight(true) > 2.0 * weight(false)
}
