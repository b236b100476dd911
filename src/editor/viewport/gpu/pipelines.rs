//! A render pipeline for each way of filling a quad.

use bevy::prelude::*;
use bevy::render::render_resource::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha};
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;

use crate::render::quads::{Style, Vertex};

/// Which numbers are mixed when one thing is drawn over another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blending {
    /// Amounts of light, as the window's own target does.
    InLight,
    /// The sRGB numbers themselves, as Tiled and LDtk do. It takes a canvas of its own.
    InGamma,
}

impl Blending {
    pub fn texture_format(self) -> TextureFormat {
        match self {
            Self::InLight => TextureFormat::Rgba8UnormSrgb,
            Self::InGamma => TextureFormat::Rgba8Unorm,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PipelineKey {
    Quads(Style, Blending),
    /// Copies the canvas to the window.
    Canvas,
}

fn blend(src_factor: BlendFactor, dst_factor: BlendFactor) -> Option<BlendState> {
    let color = BlendComponent {
        src_factor,
        dst_factor,
        operation: BlendOperation::Add,
    };
    Some(BlendState {
        color,
        alpha: BlendComponent::OVER,
    })
}

/// `window` is the format of the window's target, and `layout` that of a picture.
pub fn create(
    device: &RenderDevice,
    key: PipelineKey,
    window: TextureFormat,
    layout: &BindGroupLayout,
) -> RenderPipeline {
    let (style, blending) = match key {
        PipelineKey::Quads(style, blending) => (Some(style), blending),
        PipelineKey::Canvas => (None, Blending::InLight),
    };
    let over = Some(BlendState::ALPHA_BLENDING);
    let (entry, blend, has_picture) = match style {
        Some(Style::Flat | Style::Dot) => ("plain", None, false),
        Some(Style::Translucent) => ("plain", over, false),
        Some(Style::Disc) => ("disc", over, false),
        Some(Style::Picture) => ("pictured", over, true),
        Some(Style::Added) => ("premultiplied", blend(One, One), true),
        Some(Style::Multiplied) => ("premultiplied", blend(Dst, OneMinusSrcAlpha), true),
        Some(Style::Screened) => ("premultiplied", blend(One, OneMinusSrc), true),
        Some(Style::Tinted) => ("tinted", None, true),
        None => ("from_canvas", None, true),
    };
    let is_in_gamma = blending == Blending::InGamma;
    let source = format!(
        "const IN_GAMMA = {is_in_gamma};\n{}",
        include_str!("quads.wgsl")
    );
    let module = device.create_and_validate_shader_module(ShaderModuleDescriptor {
        label: Some(entry),
        source: ShaderSource::Wgsl(source.into()),
    });
    let attributes = [
        (VertexFormat::Float32x2, 0, 0),
        (VertexFormat::Float32x2, 8, 1),
        (VertexFormat::Unorm8x4, 16, 2),
    ]
    .map(|(format, offset, shader_location)| VertexAttribute {
        format,
        offset,
        shader_location,
    });
    let buffers = [RawVertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &attributes,
    }];
    let groups = [Some(&**layout)];
    let groups = PipelineLayoutDescriptor {
        bind_group_layouts: &groups[..has_picture.into()],
        ..default()
    };
    let topology = match style {
        Some(Style::Dot) => PrimitiveTopology::PointList,
        _ => PrimitiveTopology::TriangleList,
    };
    let format = match blending {
        Blending::InGamma => blending.texture_format(),
        Blending::InLight => window,
    };
    device.create_render_pipeline(&RawRenderPipelineDescriptor {
        label: Some(entry),
        layout: Some(&device.create_pipeline_layout(&groups)),
        vertex: RawVertexState {
            module: &module,
            entry_point: Some("vertex"),
            compilation_options: default(),
            buffers: &buffers,
        },
        fragment: Some(RawFragmentState {
            module: &module,
            entry_point: Some(entry),
            compilation_options: default(),
            targets: &[Some(ColorTargetState {
                blend,
                ..format.into()
            })],
        }),
        primitive: PrimitiveState {
            topology,
            ..default()
        },
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
