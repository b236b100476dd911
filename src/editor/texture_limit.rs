//! Tells of pictures that are too large for the graphics device. They are not drawn.

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;

use super::editor::EditorState;
use crate::sim::animation::SpriteAnim;
use crate::sim::replay::Stage;
use crate::timeline::Timeline;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        warn_of_large_pictures.run_if(resource_changed::<Stage>),
    );
}

fn warn_of_large_pictures(
    device: Res<RenderDevice>,
    stage: Res<Stage>,
    timeline: Res<Timeline>,
    mut editor: ResMut<EditorState>,
) {
    let limit = device.limits().max_texture_dimension_2d;
    let sheets = stage
        .kinds
        .iter()
        .filter_map(|(_, kind)| Some(&kind.get::<SpriteAnim>()?.animations.sheet));
    let of_sheets = sheets.filter_map(|sheet| Some((sheet.source.as_str(), sheet.image.as_ref()?)));
    let of_map = timeline
        .template()
        .tiles
        .iter()
        .flat_map(|tiles| tiles.pictures())
        .map(|picture| ("the map", picture));
    for (owner, picture) in of_sheets
        .chain(of_map)
        .filter(|(_, picture)| picture.size.max_element() > limit)
    {
        let UVec2 {
            x: width,
            y: height,
        } = picture.size;
        editor.notices.warn(&[format!(
            "{owner}: a picture of {width} by {height} pixels is not drawn, as this device takes {limit} a side at most; split it up, or make it smaller"
        )]);
    }
}
