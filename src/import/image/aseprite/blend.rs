//! Lays one picture over another in one of Aseprite's blend modes.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::file::File;
use aseprite_loader::binary::header::Header;
use aseprite_loader::binary::image::Image;
use aseprite_loader::loader::{AsepriteFile, Frame, FrameCel, Layer, LayerSelection};
use bevy::prelude::*;

use crate::import::image::error::ImageError;
use crate::sim::params::sheet::RgbaImage;

pub struct Blend {
    pub mode: BlendMode,
    pub opacity: u8,
}

impl Blend {
    /// `corner` is where the top left of `source` goes. `header` may be that of any file.
    pub fn draw(
        &self,
        source: &RgbaImage,
        corner: IVec2,
        target: &mut RgbaImage,
        header: Header,
    ) -> Result<(), ImageError> {
        let covered = IRect::from_corners(corner, corner + source.size.as_ivec2());
        let area = covered.intersect(IRect::from_corners(IVec2::ZERO, target.size.as_ivec2()));
        if area.is_empty() {
            return Ok(());
        }
        let row_bytes = 4 * area.width() as usize;
        let offset = |at: IVec2, size: UVec2| 4 * (at.y as usize * size.x as usize + at.x as usize);
        let mut file = self.file_of_one_row(area.width() as u16, header);
        for y in area.min.y..area.max.y {
            let start = area.min.with_y(y);
            file.images[0].data = &source.rgba[offset(start - corner, source.size)..][..row_bytes];
            let row = &mut target.rgba[offset(start, target.size)..][..row_bytes];
            file.render_frame(0, row, &LayerSelection::All)
                .map_err(|_| ImageError::Aseprite)?;
        }
        Ok(())
    }

    /// The loader's blend functions are reached only by drawing a file, so each row is made a file.
    fn file_of_one_row<'a>(&self, width: u16, header: Header) -> AsepriteFile<'a> {
        let header = Header {
            width,
            height: 1,
            color_depth: ColorDepth::Rgba,
            ..header
        };
        let layer = Layer {
            name: String::new(),
            opacity: self.opacity,
            blend_mode: self.mode,
            visible: true,
            layer_type: LayerType::Normal,
        };
        let cel = FrameCel {
            origin: (0, 0),
            size: (width, 1),
            layer_index: 0,
            image_index: 0,
        };
        AsepriteFile {
            file: File {
                header,
                palette: None,
                layers: vec![],
                frames: vec![],
                tags: vec![],
                slices: vec![],
            },
            layers: vec![layer],
            frames: vec![Frame {
                duration: 0,
                origin: (0, 0),
                cels: vec![cel],
            }],
            tags: Vec::new(),
            images: vec![Image {
                width,
                height: 1,
                data: &[],
                compressed: false,
            }],
        }
    }
}
