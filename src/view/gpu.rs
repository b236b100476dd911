//! Draws batches of quads inside egui's own render pass.
//!
//! Bevy's sprites are entities that are extracted and sorted every frame. A crowd is much cheaper
//! as one vertex buffer, filled straight from the components.

use std::sync::{Arc, OnceLock, Weak};

use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::binding_types::texture_2d;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy_egui::egui::PaintCallbackInfo;
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::render::{EguiBevyPaintCallback, EguiBevyPaintCallbackImpl, EguiPipelineKey};

use super::painter::WorldPainter;
use crate::draw::quads::{Batch, Quads, Style, Vertex};
use crate::sim::params::sheet::RgbaImage;

/// Quads in one draw, so that 16-bit indices reach them all.
const QUADS_A_DRAW: usize = 1 << 14;

/// Draws the quads that `fill` adds, over what has been painted so far.
pub fn paint(painter: &WorldPainter, fill: impl FnOnce(&mut Quads)) {
    let (camera, pixels_per_point) = (painter.viewer.camera, painter.egui.pixels_per_point());
    // The viewport is whole pixels, so the scale must be worked out from those.
    let area = camera.area.round_to_pixels(pixels_per_point);
    let to_clip = 2.0 * camera.zoom / Vec2::new(area.width(), area.height()).max(Vec2::ONE);
    let mut quads = Quads::new(camera.visible(), camera.zoom * pixels_per_point)
        .projected(camera.to_world(area.center()), to_clip);
    fill(&mut quads);
    if !quads.batches.is_empty() && area.is_positive() {
        let batches = DrawBatches { batches: quads.batches, draws: OnceLock::new() };
        painter.egui.add(EguiBevyPaintCallback::new_paint_callback(area, batches));
    }
}

struct DrawBatches {
    batches: Vec<Batch>,
    draws: OnceLock<Vec<Draw>>,
}

struct Draw {
    style: Style,
    picture: Option<BindGroup>,
    buffer: Buffer,
    vertices: u32,
}

/// What lasts from frame to frame, in the render world.
#[derive(Resource)]
struct Gpu {
    /// By [`Style`].
    pipelines: [RenderPipeline; 6],
    layout: BindGroupLayout,
    indices: Buffer,
    pictures: Vec<(Weak<RgbaImage>, BindGroup)>,
}

impl Gpu {
    fn new(device: &RenderDevice, format: TextureFormat) -> Self {
        let source = ShaderSource::Wgsl(include_str!("quads.wgsl").into());
        let module =
            device.create_and_validate_shader_module(ShaderModuleDescriptor { label: Some("quads"), source });
        let entries = BindGroupLayoutEntries::single(
            ShaderStages::FRAGMENT,
            texture_2d(TextureSampleType::Float { filterable: false }),
        );
        let layout = device.create_bind_group_layout("picture", &entries);
        let attributes = [
            (VertexFormat::Float32x2, 0, 0),
            (VertexFormat::Float32x2, 8, 1),
            (VertexFormat::Unorm8x4, 16, 2),
        ]
        .map(|(format, offset, shader_location)| VertexAttribute { format, offset, shader_location });
        let buffers = [RawVertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &attributes,
        }];

        let pipelines = [Style::Flat, Style::Veil, Style::Disc, Style::Picture, Style::Tinted, Style::Dot]
            .map(|style| {
                let (entry, blends, has_picture) = match style {
                    Style::Flat | Style::Dot => ("plain", false, false),
                    Style::Veil => ("plain", true, false),
                    Style::Disc => ("disc", true, false),
                    Style::Picture => ("pictured", true, true),
                    Style::Tinted => ("tinted", false, true),
                };
                let groups = [Some(&*layout)];
                let groups = PipelineLayoutDescriptor {
                    bind_group_layouts: &groups[..has_picture.into()],
                    ..default()
                };
                let topology = if style == Style::Dot {
                    PrimitiveTopology::PointList
                } else {
                    PrimitiveTopology::TriangleList
                };
                let target =
                    ColorTargetState { blend: blends.then_some(BlendState::ALPHA_BLENDING), ..format.into() };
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
                        targets: &[Some(target)],
                    }),
                    primitive: PrimitiveState { topology, ..default() },
                    depth_stencil: None,
                    multisample: default(),
                    multiview_mask: None,
                    cache: None,
                })
            });
        let indices: Vec<u16> = (0..QUADS_A_DRAW as u16)
            .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
            .collect();
        Self {
            pipelines,
            layout,
            indices: buffer(device, bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            pictures: Vec::new(),
        }
    }

    /// Uploads a picture the first time that it is drawn.
    fn bind(&mut self, picture: &Arc<RgbaImage>, device: &RenderDevice, queue: &RenderQueue) -> BindGroup {
        if let Some((_, group)) =
            self.pictures.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(picture))
        {
            return group.clone();
        }
        self.pictures.retain(|(known, _)| known.strong_count() > 0);
        let descriptor = TextureDescriptor {
            label: Some("picture"),
            size: Extent3d { width: picture.size.x, height: picture.size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba8UnormSrgb,
            usage: TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let view = device
            .create_texture_with_data(queue, &descriptor, default(), &picture.rgba)
            .create_view(&default());
        let group = device.create_bind_group("picture", &self.layout, &BindGroupEntries::single(&view));
        self.pictures.push((Arc::downgrade(picture), group.clone()));
        group
    }
}

fn buffer(device: &RenderDevice, contents: &[u8], usage: BufferUsages) -> Buffer {
    device.create_buffer_with_data(&BufferInitDescriptor { label: Some("quads"), contents, usage })
}

impl EguiBevyPaintCallbackImpl for DrawBatches {
    fn update(&self, _: PaintCallbackInfo, _: RenderEntity, key: EguiPipelineKey, world: &mut World) {
        let (device, queue) =
            (world.resource::<RenderDevice>().clone(), world.resource::<RenderQueue>().clone());
        let mut gpu = world.get_resource_or_insert_with(|| Gpu::new(&device, key.target_format));
        self.draws.get_or_init(|| {
            let parts = self
                .batches
                .iter()
                .flat_map(|batch| batch.vertices.chunks(4 * QUADS_A_DRAW).map(move |part| (batch, part)));
            let draw = |(batch, part): (&Batch, &[Vertex])| Draw {
                style: batch.style,
                picture: batch.picture.as_ref().map(|picture| gpu.bind(picture, &device, &queue)),
                buffer: buffer(&device, bytemuck::cast_slice(part), BufferUsages::VERTEX),
                vertices: part.len() as u32,
            };
            parts.map(draw).collect()
        });
    }

    fn render<'pass>(
        &self,
        _: PaintCallbackInfo,
        pass: &mut TrackedRenderPass<'pass>,
        _: RenderEntity,
        _: EguiPipelineKey,
        world: &'pass World,
    ) {
        let (Some(gpu), Some(draws)) = (world.get_resource::<Gpu>(), self.draws.get()) else { return };
        let pass = pass.wgpu_pass();
        pass.set_index_buffer(*gpu.indices.slice(..), IndexFormat::Uint16);
        for draw in draws {
            pass.set_pipeline(&gpu.pipelines[draw.style as usize]);
            if let Some(picture) = &draw.picture {
                pass.set_bind_group(0, &**picture, &[]);
            }
            pass.set_vertex_buffer(0, *draw.buffer.slice(..));
            if draw.style == Style::Dot {
                pass.draw(0..draw.vertices, 0..1);
            } else {
                pass.draw_indexed(0..draw.vertices / 4 * 6, 0, 0..1);
            }
        }
    }
}
