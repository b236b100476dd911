//! Quads for zones and the goal. Each shows what it does by a picture as well as by its colour.

use bevy::prelude::*;
use ecolor::Color32;

use super::art::MapArt;
use super::icons::Icon;
use super::palette;
use super::quads::{Quads, corners};
use super::wall_shapes::fill;
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::terrain::outline::OutlineForm;
use crate::sim::terrain::{TerrainShape, Zone};

pub fn color_of(effect: Option<Effect>) -> Color32 {
    match effect {
        Some(Effect::Respawn | Effect::Remove | Effect::Lose) => palette::HAZARD,
        Some(Effect::Win) => palette::GREEN,
        Some(Effect::Checkpoint) => palette::BLUE,
        Some(Effect::Launch) => palette::YELLOW,
        _ => palette::PINK,
    }
}

/// The picture of whatever has this name. An exit is locked until the `score` is enough.
pub fn icon_of(stage: &Stage, name: &str, score: u32) -> Option<Icon> {
    let icon = Icon::of(stage.rules.effect_of(name)?)?;
    let mut rules = stage.rules.0.values();
    let is_locked = icon == Icon::OpenDoor
        && !rules
            .any(|rule| &*rule.touches == name && rule.then == Effect::Win && rule.score <= score);
    Some(if is_locked { Icon::LockedDoor } else { icon })
}

struct ShownZone<'a> {
    zone: &'a Zone,
    icon: Option<Icon>,
    color: Color32,
    is_over_art: bool,
}

/// A map's art takes the place of the map's own ladders and hazards, except for those that no
/// picture shows. It seldom has a picture for an exit or a checkpoint, so those are drawn over it.
pub fn add(quads: &mut Quads, stage: &Stage, score: u32, art: Option<MapArt>) {
    let arena = &stage.arena;
    let under_art = art.map_or(0, |_| arena.shapes.unnumbered().len());
    let bare = art.map(MapArt::bare_shapes).unwrap_or_default();
    let mut shown = Vec::new();
    for (index, shape) in arena.shapes.all().chain(&*bare).enumerate() {
        let TerrainShape::Zone(zone) = shape else {
            continue;
        };
        let is_over_art = index < under_art;
        if !quads.is_visible(zone.outline.bounds) || is_over_art && zone.ladder {
            continue;
        }
        let effect = stage.rules.effect_of(&zone.name);
        let icon = icon_of(stage, &zone.name, score);
        if is_over_art && (effect.is_none() || icon == Some(Icon::Mine)) {
            continue;
        }
        let color = match icon {
            _ if zone.ladder => palette::LADDER,
            Some(Icon::LockedDoor) => palette::FAINT,
            _ => color_of(effect),
        };
        shown.push(ShownZone {
            zone,
            icon,
            color,
            is_over_art,
        });
    }

    let tile = arena.cell.y;
    quads.begin_layer();
    for zone in &shown {
        zone.add_tint(quads, tile);
    }
    let goal = stage.goal.as_ref().map(|goal| goal.into);
    if let Some(area) = goal {
        quads.translucent(corners(area), palette::GREEN.gamma_multiply(0.2));
    }
    quads.begin_layer();
    for zone in &shown {
        zone.add_picture(quads, tile);
    }
    if let Some(area) = goal {
        Icon::Finish.add_standing(quads, area, 1.5 * tile, palette::INK);
    }
}

impl ShownZone<'_> {
    /// Whether its picture fills it, as a row of spikes or of springs does.
    fn is_a_row(&self, tile: f32) -> bool {
        let outline = &self.zone.outline;
        matches!(self.icon, Some(Icon::Mine | Icon::Spring))
            && outline.form == OutlineForm::Rect
            && outline.bounds.height() <= tile
    }

    fn add_tint(&self, quads: &mut Quads, tile: f32) {
        let opacity = match self.icon {
            _ if self.zone.ladder => 0.08,
            _ if self.is_a_row(tile) => return,
            Some(Icon::Mine) => 0.45,
            Some(_) => 0.14,
            None => 0.22,
        };
        fill(
            quads,
            &self.zone.outline,
            Vec2::ZERO,
            self.color.gamma_multiply(opacity),
        );
        if self.is_over_art {
            let width = (0.05 * tile).max(0.75 / quads.pixel_scale);
            for side in self.zone.outline.sides() {
                quads.line(side, width, self.color);
            }
        }
    }

    fn add_picture(&self, quads: &mut Quads, tile: f32) {
        let area = self.zone.outline.bounds;
        let color = self.color;
        let is_rect = self.zone.outline.form == OutlineForm::Rect;
        match self.icon {
            _ if self.zone.ladder => {
                Icon::Rungs.add_tiled(quads, area, Vec2::new(1.0, 0.375) * tile, color);
            }
            Some(Icon::Mine) if is_rect => {
                // A tall hazard has spikes along its top.
                let height = if self.is_a_row(tile) {
                    area.height()
                } else {
                    0.5 * tile
                };
                let row = Rect::from_corners(area.min.with_y(area.max.y - height), area.max);
                Icon::Spike.add_tiled(quads, row, Vec2::new(0.5 * tile, height), color);
            }
            Some(Icon::Spring) if self.is_a_row(tile) => {
                Icon::Spring.add_tiled(quads, area, Vec2::new(tile, area.height()), color);
            }
            Some(icon) if is_rect => icon.add_standing(quads, area, 1.5 * tile, color),
            Some(icon) => {
                let size = (0.7 * area.size()).min(Vec2::splat(1.5 * tile));
                icon.add_standing(
                    quads,
                    Rect::from_center_size(area.center(), size),
                    size.y,
                    color,
                );
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::SceneFile;
    use crate::sim::tick::Clock;

    #[test]
    fn spikes_with_no_picture_are_drawn_in_a_map_that_has_art() {
        let scene = SceneFile::load("tests/fixtures/hill.tmx").unwrap();
        let stage = scene.setup().opening_stage();
        let tiles = scene.document.level.tiles.as_deref().unwrap();
        let art = MapArt::new(tiles, &stage.arena, &Clock::default(), 1.0, 1.0);
        assert!(art.is_some());
        let mut quads = Quads::new(stage.arena.bounds(), 1.0);
        add(&mut quads, &stage, 0, art);

        let mut drawn = Rect::EMPTY;
        for vertex in quads.batches.iter().flat_map(|batch| &batch.vertices) {
            if vertex.color == palette::HAZARD.to_array() {
                drawn = drawn.union_point(vertex.position.into());
            }
        }
        assert!(drawn.size().abs_diff_eq(Vec2::new(16.0, 6.0), 0.01));
    }

    #[test]
    fn an_exit_looks_locked_until_the_score_is_enough() {
        let stage = SceneFile::builtin("heist").setup().opening_stage();
        let doors = [0, 7, 8].map(|score| icon_of(&stage, "door", score).unwrap());
        assert_eq!(doors, [Icon::LockedDoor, Icon::LockedDoor, Icon::OpenDoor]);
    }
}
