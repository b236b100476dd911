//! As much of LDtk's JSON as we use. The field names are those of its documentation.

use bevy::prelude::{UVec2, Vec2};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LdtkProject {
    pub defs: LdtkDefinitions,
    pub default_grid_size: Option<f64>,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub levels: Vec<LdtkLevel>,
    #[serde(default)]
    pub worlds: Vec<LdtkWorld>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LdtkWorld {
    pub world_layout: Option<String>,
    pub levels: Vec<LdtkLevel>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct LdtkDefinitions {
    pub layers: Vec<LdtkLayerDef>,
    pub tilesets: Vec<LdtkTileset>,
    pub entities: Vec<LdtkEntityDef>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct LdtkEntityDef {
    pub uid: i64,
    pub tile_render_mode: String,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct LdtkLayerDef {
    pub uid: i64,
    pub int_grid_values: Vec<LdtkValue>,
    pub int_grid_values_groups: Vec<LdtkValue>,
    pub parallax_factor_x: f32,
    pub parallax_factor_y: f32,
    /// The point of a tile that lies on the same point of its cell, as shares of their sizes.
    pub tile_pivot_x: f32,
    pub tile_pivot_y: f32,
}

/// A value of an IntGrid, or a group of values.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct LdtkValue {
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub uid: i64,
    pub group_uid: i64,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct LdtkTileset {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub px_wid: f32,
    pub px_hei: f32,
    pub tile_grid_size: f32,
    pub spacing: f32,
    pub padding: f32,
    pub enum_tags: Vec<LdtkEnumTag>,
}

impl LdtkTileset {
    /// Pixels from one tile to the next.
    fn pitch(&self) -> f32 {
        (self.tile_grid_size + self.spacing).max(1.0)
    }

    fn columns_and_rows(&self) -> UVec2 {
        let inner = Vec2::new(self.px_wid, self.px_hei) - 2.0 * self.padding;
        (inner / self.pitch()).ceil().as_uvec2().max(UVec2::ONE)
    }

    /// Ids count along the rows.
    pub fn id_of(&self, tile: &LdtkTile) -> u64 {
        let count = self.columns_and_rows();
        let place = ((Vec2::from(tile.src) - self.padding) / self.pitch()).round();
        let place = place.as_uvec2().min(count - 1).as_u64vec2();
        place.y * u64::from(count.x) + place.x
    }

    /// The column and row of a tile's id.
    pub fn place_of(&self, id: u64) -> UVec2 {
        let columns = u64::from(self.columns_and_rows().x);
        UVec2::new((id % columns) as u32, (id / columns) as u32)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LdtkEnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LdtkLevel {
    pub identifier: String,
    #[serde(default)]
    pub world_x: f32,
    #[serde(default)]
    pub world_y: f32,
    #[serde(default)]
    pub world_depth: i64,
    pub px_wid: f64,
    pub px_hei: f64,
    #[serde(rename = "__bgColor")]
    pub bg_color: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub bg_pos: Option<LdtkBackground>,
    pub external_rel_path: Option<String>,
    /// The topmost first. Absent if the level has a file of its own.
    pub layer_instances: Option<Vec<LdtkLayer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LdtkBackground {
    pub crop_rect: [f32; 4],
    pub scale: [f32; 2],
    pub top_left_px: [f32; 2],
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct LdtkLayer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub layer_type: String,
    #[serde(rename = "__cWid")]
    pub columns: f64,
    #[serde(rename = "__cHei")]
    pub rows: f64,
    #[serde(rename = "__gridSize")]
    pub grid_size: f32,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f32,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    pub int_grid_csv: Vec<u32>,
    pub auto_layer_tiles: Vec<LdtkTile>,
    pub grid_tiles: Vec<LdtkTile>,
    pub entity_instances: Vec<LdtkEntity>,
}

impl LdtkLayer {
    pub fn is_int_grid(&self) -> bool {
        self.layer_type == "IntGrid"
    }
}

#[derive(Deserialize)]
pub struct LdtkTile {
    pub px: [f32; 2],
    pub src: [f32; 2],
    #[serde(default)]
    pub f: u8,
    pub a: Option<f32>,
}

impl LdtkTile {
    /// Whether it is mirrored along x, and along y.
    pub fn flips(&self) -> [bool; 2] {
        [self.f & 1 != 0, self.f & 2 != 0]
    }
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct LdtkEntity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    pub iid: String,
    pub def_uid: i64,
    #[serde(rename = "__grid")]
    pub grid: [f32; 2],
    #[serde(rename = "__pivot")]
    pub pivot: [f32; 2],
    #[serde(rename = "__tags")]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub tile: Option<LdtkCutout>,
    pub width: f32,
    pub height: f32,
    pub px: [f32; 2],
    pub field_instances: Vec<LdtkField>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct LdtkCutout {
    pub tileset_uid: i64,
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

#[derive(Deserialize)]
pub struct LdtkField {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}
