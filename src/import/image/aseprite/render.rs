//! Flattens the visible layers of each frame, as Aseprite shows them.

use std::collections::BTreeMap;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use bevy::prelude::*;

use super::blend::Blend;
use super::cel::CelPixels;
use super::palette::IndexedColours;
use super::sprite::{AsepriteFrame, AsepriteSprite};
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::image::error::ImageError;
use crate::import::image::pixels;
use crate::sim::params::sheet::RgbaImage;

/// Flags of a layer. A reference layer is only there to be traced.
const VISIBLE: u16 = 1;
const REFERENCE: u16 = 64;
/// Flags of the file, which tell whose opacity and blend mode are in use.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_BLENDED: u32 = 2;
const DEEPEST_GROUP: u16 = 100;

/// A layer that is visible, in groups that all are.
struct ShownLayer {
    /// The nearest group above it that is flattened by itself, and then blended as one picture.
    parent: Option<usize>,
    is_flattened_group: bool,
}

/// A cel, or a group that is flattened by itself.
struct DrawStep<'a> {
    layer: usize,
    z_index: i16,
    corner: IVec2,
    blend: Blend,
    cel: Option<CelPixels<'a>>,
}

/// A frame's steps from back to front, for each flattened group and for the sprite itself.
type FramePlan<'a> = BTreeMap<Option<usize>, Vec<DrawStep<'a>>>;

/// All the frames in one picture, along its rows.
pub fn in_grid(
    sprite: &AsepriteSprite,
    grid: UVec2,
    budget: &ReadBudget,
) -> Result<RgbaImage, ImageError> {
    let cell = sprite.size();
    let mut sheet = pixels::blank(grid.saturating_mul(cell), budget)?;
    let layers = shown_layers(sprite)?;
    let groups = layers.iter().filter(|(_, layer)| layer.is_flattened_group);
    let groups: Vec<usize> = groups.map(|(index, _)| *index).collect();
    // A group's picture is both made and blended.
    let group_cost = 2 * u64::from(cell.max(UVec2::splat(32)).element_product());
    let mut plans = Vec::new();
    for frame in &sprite.frames {
        let plan = plan(sprite, frame, &layers, &groups)?;
        for step in plan.values().flatten() {
            let cost = step.cel.as_ref().map_or(group_cost, CelPixels::cost);
            budget.spend(ReadCost::BlendedPixels, cost)?;
        }
        plans.push(plan);
    }

    let mut palette = IndexedColours::CLEAR;
    for ((frame, plan), index) in sprite.frames.iter().zip(&plans).zip(0..) {
        palette.apply(&frame.palette_changes)?;
        let picture = flatten(sprite, plan, None, &palette)?;
        let corner = UVec2::new(index % grid.x, index / grid.x) * cell;
        for (row, y) in picture.rgba.chunks(4 * cell.x as usize).zip(corner.y..) {
            sheet.rgba[4 * (y * sheet.size.x + corner.x) as usize..][..row.len()]
                .copy_from_slice(row);
        }
    }
    Ok(sheet)
}

/// The layers that are shown, by their indices.
fn shown_layers(sprite: &AsepriteSprite) -> Result<BTreeMap<usize, ShownLayer>, ImageError> {
    let is_blended = |layer: &LayerChunk| !matches!(layer.blend_mode, BlendMode::Normal);
    let has_blend_modes = sprite.layers.iter().any(is_blended);
    let mut shown = BTreeMap::<usize, ShownLayer>::new();
    let mut ancestors: Vec<usize> = Vec::new();
    for (index, layer) in sprite.layers.iter().enumerate() {
        if layer.child_level > DEEPEST_GROUP {
            return Err(ImageError::Aseprite);
        }
        ancestors.truncate(layer.child_level.into());
        let group = ancestors.last().copied();
        ancestors.push(index);
        let is_visible = layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
        if !is_visible || group.is_some_and(|group| !shown.contains_key(&group)) {
            continue;
        }
        if matches!(layer.blend_mode, BlendMode::Unknown(_)) {
            return Err(ImageError::BlendMode(layer.name.to_owned()));
        }
        let parent = match group {
            Some(group) if !shown[&group].is_flattened_group => shown[&group].parent,
            _ => group,
        };
        // Where all is opaque and normal, flattening a group first changes nothing.
        let is_flattened_group = layer.layer_type == LayerType::Group
            && sprite.header.flags & GROUPS_ARE_BLENDED != 0
            && (layer.opacity < 255 || has_blend_modes);
        let layer = ShownLayer {
            parent,
            is_flattened_group,
        };
        shown.insert(index, layer);
    }
    Ok(shown)
}

fn plan<'a>(
    sprite: &'a AsepriteSprite<'a>,
    frame: &'a AsepriteFrame<'a>,
    layers: &BTreeMap<usize, ShownLayer>,
    groups: &[usize],
) -> Result<FramePlan<'a>, ImageError> {
    let step = |layer: usize, opacity: u8| {
        let own = &sprite.layers[layer];
        let has_opacity = sprite.header.flags & LAYERS_HAVE_OPACITY != 0;
        let opacity = if has_opacity {
            (u16::from(own.opacity) * u16::from(opacity) / 255) as u8
        } else {
            opacity
        };
        DrawStep {
            layer,
            z_index: 0,
            corner: IVec2::ZERO,
            blend: Blend {
                mode: own.blend_mode,
                opacity,
            },
            cel: None,
        }
    };
    let mut steps: Vec<DrawStep> = groups.iter().map(|group| step(*group, 255)).collect();
    for (&layer, cel) in &frame.cels {
        if !layers.contains_key(&layer) {
            continue;
        }
        steps.push(DrawStep {
            z_index: cel.z_index,
            corner: IVec2::new(cel.x.into(), cel.y.into()),
            cel: Some(CelPixels::new(sprite, layer, &cel.content)?),
            ..step(layer, cel.opacity)
        });
    }
    steps.sort_by_cached_key(|step| (step.layer as i32 + i32::from(step.z_index), step.z_index));
    let mut plan = FramePlan::new();
    for step in steps {
        let parent = layers[&step.layer].parent;
        plan.entry(parent).or_default().push(step);
    }
    Ok(plan)
}

fn flatten(
    sprite: &AsepriteSprite,
    plan: &FramePlan,
    group: Option<usize>,
    palette: &IndexedColours,
) -> Result<RgbaImage, ImageError> {
    let size = sprite.size();
    let mut canvas = RgbaImage {
        size,
        rgba: vec![0; 4 * size.element_product() as usize],
    };
    for step in plan.get(&group).into_iter().flatten() {
        let picture = match &step.cel {
            Some(cel) => cel.decode(palette)?,
            None => flatten(sprite, plan, Some(step.layer), palette)?,
        };
        step.blend
            .draw(&picture, step.corner, &mut canvas, sprite.header)?;
    }
    Ok(canvas)
}
