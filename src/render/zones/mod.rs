//! Quads for zones and the goal. Each shows what it does by a picture as well as by its colour.

mod media;

use bevy::prelude::*;
use ecolor::Color32;

use super::art::MapArt;
use super::icons::Icon;
use super::palette;
use super::quads::Quads;
use super::wall_shapes::{add_path, fill};
use crate::sim::replay::Stage;
use crate::sim::rules::Effect;
use crate::sim::rules::goal::GoalProgress;
use crate::sim::terrain::outline::{OutlineForm, corners_of};
use crate::sim::terrain::{Medium, TerrainShape, Zone};
use crate::sim::tick::Clock;

pub fn color_of(effect: Option<Effect>) -> Color32 {
    match effect {
        Some(Effect::Respawn | Effect::Remove | Effect::Lose) => palette::HAZARD,
        Some(Effect::Win) => palette::GREEN,
        Some(Effect::Checkpoint) => palette::BLUE,
        Some(Effect::Launch | Effect::Open) => palette::YELLOW,
        _ => palette::PINK,
    }
}

/// The picture of whatever has this name. An exit is locked until the score is enough, and a switch
/// is thrown once its doors are open.
pub fn icon_of(
    stage: &Stage,
    name: &str,
    zone: Option<&Zone>,
    progress: &GoalProgress,
) -> Option<Icon> {
    let effect = stage.rules.effect_of(name)?;
    let rules = stage.rules.0.values();
    let mut rules = rules.filter(|rule| &*rule.touches == name && rule.then == effect);
    Some(match Icon::of(effect)? {
        Icon::OpenDoor
            if rules
                .clone()
                .all(|rule| progress.score < rule.score.given(progress)) =>
        {
            Icon::LockedDoor
        }
        Icon::Switch
            if rules.all(|rule| stage.arena.shapes.doors(&rule.wall, zone).next().is_none()) =>
        {
            Icon::ThrownSwitch
        }
        icon => icon,
    })
}

struct ShownZone<'a> {
    zone: &'a Zone,
    /// How far its path has moved it.
    offset: Vec2,
    icon: Option<Icon>,
    color: Color32,
    is_over_art: bool,
}

/// A map's art takes the place of the map's own ladders and hazards, except for those that no
/// picture shows. It seldom has a picture for an exit or a checkpoint, so those are drawn over it.
pub fn add(
    quads: &mut Quads,
    stage: &Stage,
    progress: &GoalProgress,
    (clock, blend): (&Clock, f32),
    art: Option<MapArt>,
) {
    let arena = &stage.arena;
    let of_map = arena
        .shapes
        .unnumbered()
        .iter()
        .map(|shape| (shape, art.is_some()));
    let bare = art.map(MapArt::bare_shapes).unwrap_or_default();
    let mut shown = Vec::new();
    let others = arena.shapes.numbered().chain(&*bare);
    for (shape, is_over_art) in of_map.chain(others.map(|shape| (shape, false))) {
        let TerrainShape::Zone(zone) = shape else {
            continue;
        };

        if !quads.is_visible(zone.reach()) || is_over_art && zone.ladder {
            continue;
        }
        let effect = stage.rules.effect_of(&zone.name);
        let is_saw = zone.travel.is_moving()
            && zone.outline.bounds.size().max_element()
                <= 1.5 * zone.outline.bounds.size().min_element();
        let icon = icon_of(stage, &zone.name, Some(zone), progress);
        let icon = icon.map(|icon| {
            if icon == Icon::Mine && is_saw {
                Icon::Saw
            } else {
                icon
            }
        });
        if is_over_art && effect.is_none_or(Effect::is_harmful) {
            continue;
        }
        let color = match icon {
            _ if zone.ladder => palette::LADDER,
            Some(Icon::LockedDoor) => palette::FAINT,
            Some(Icon::ThrownSwitch) => palette::GREEN,
            None if zone.medium != Medium::AIR => media::color(zone.medium),
            _ => color_of(effect),
        };
        shown.push(ShownZone {
            zone,
            offset: zone.offset(clock, blend),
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
        quads.translucent(corners_of(area), palette::GREEN.gamma_multiply(0.2));
    }
    quads.begin_layer();
    for zone in &shown {
        zone.add_picture(quads, tile);
        media::add(
            quads,
            zone.zone,
            zone.offset,
            tile,
            clock.seconds_shown(blend),
        );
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
        add_path(
            quads,
            &self.zone.travel,
            self.zone.outline.bounds,
            0.05 * tile,
        );
        let opacity = match self.icon {
            Some(Icon::Saw | Icon::Switch | Icon::ThrownSwitch) => return,
            None if self.zone.medium.push != Vec2::ZERO && !self.zone.medium.can_swim => 0.015,
            _ if self.zone.ladder => 0.08,
            _ if self.is_a_row(tile) => return,
            Some(Icon::Mine) => 0.45,
            Some(_) => 0.14,
            None => 0.22,
        };
        fill(
            quads,
            &self.zone.outline,
            self.offset,
            self.color.gamma_multiply(opacity),
        );
        if self.is_over_art {
            let width = (0.05 * tile).max(0.75 / quads.pixel_scale);
            for side in self.zone.outline.sides() {
                quads.line(side.map(|end| end + self.offset), width, self.color);
            }
        }
    }

    fn add_picture(&self, quads: &mut Quads, tile: f32) {
        let Rect { min, max } = self.zone.outline.bounds;
        let area = Rect::from_corners(min + self.offset, max + self.offset);
        let color = self.color;
        let is_rect = self.zone.outline.form == OutlineForm::Rect;
        match self.icon {
            _ if self.zone.ladder => {
                Icon::Rungs.add_tiled(quads, area, Vec2::new(1.0, 0.375) * tile, color);
            }
            Some(Icon::Saw) => Icon::Saw.add(quads, area.inflate(0.1 * area.width()), color),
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

    #[test]
    fn spikes_with_no_picture_are_drawn_in_a_map_that_has_art() {
        let scene = SceneFile::load("tests/fixtures/hill.tmx").unwrap();
        let stage = scene.setup().opening_stage();
        let tiles = scene.document.level.tiles.as_deref().unwrap();
        let art = MapArt::new(tiles, &stage.arena, &Clock::default(), 1.0, 1.0);
        assert!(art.is_some());
        let mut quads = Quads::new(stage.arena.bounds(), 1.0);
        add(&mut quads, &stage, &default(), (&default(), 1.0), art);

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
        let doors = [0, 7, 8].map(|score| {
            let progress = GoalProgress {
                score,
                left_to_collect: 8 - score,
                ..default()
            };
            icon_of(&stage, "door", None, &progress).unwrap()
        });
        assert_eq!(doors, [Icon::LockedDoor, Icon::LockedDoor, Icon::OpenDoor]);
    }
}
