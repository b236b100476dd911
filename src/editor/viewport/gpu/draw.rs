//! The render world's side of drawing quads: buffers, textures and draw calls.

use std::sync::{Arc, OnceLock, Weak};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::binding_types::texture_2d;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy_egui::egui::{self, PaintCallbackInfo};
use bevy_egui::render::{EguiBevyPaintCallback, EguiBevyPaintCallbackImpl, EguiPipelineKey};

use super::pipelines::{self, Blending, PipelineKey};
use crate::render::palette;
use crate::render::quads::{Batch, Style, Vertex};
use crate::sim::params::sheet::RgbaImage;
use crate::sim::terrain::outline::corners_of;

/// Quads in one draw, so that 16-bit indices reach them all.
const QUADS_A_DRAW: usize = 1 << 14;

/// A shape that draws the batches in `area`, which is `size` display pixels large.
pub fn callback(
    area: egui::Rect,
    size: UVec2,
    batches: Vec<Batch>,
    blending: Blending,
) -> egui::Shape {
    let batches = DrawBatches {
        batches,
        blending,
        size,
        draws: OnceLock::new(),
    };
    EguiBevyPaintCallback::new_paint_callback(area, batches).into()
}

struct DrawBatches {
    batches: Vec<Batch>,
    blending: Blending,
    /// The size of the viewport, in display pixels.
    size: UVec2,
    draws: OnceLock<Vec<Draw>>,
}

struct Draw {
    pipeline: RenderPipeline,
    picture: Option<BindGroup>,
    buffer: Buffer,
    vertices: u32,
    is_dots: bool,
}

/// What lasts from frame to frame, in the render world.
#[derive(Resource)]
struct Gpu {
    device: RenderDevice,
    queue: RenderQueue,
    window_format: TextureFormat,
    pipelines: HashMap<PipelineKey, RenderPipeline>,
    layout: BindGroupLayout,
    indices: Buffer,
    pictures: Vec<(Weak<RgbaImage>, Blending, BindGroup)>,
    canvas: Option<(UVec2, TextureView, BindGroup)>,
}

fn texture(size: UVec2, blending: Blending, usage: TextureUsages) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some("picture"),
        size: Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: blending.texture_format(),
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

fn buffer(device: &RenderDevice, contents: &[u8], usage: BufferUsages) -> Buffer {
    device.create_buffer_with_data(&BufferInitDescriptor {
        label: Some("quads"),
        contents,
        usage,
    })
}

impl Gpu {
    fn new(device: RenderDevice, queue: RenderQueue, window_format: TextureFormat) -> Self {
        let entries = BindGroupLayoutEntries::single(
            ShaderStages::FRAGMENT,
            texture_2d(TextureSampleType::Float { filterable: false }),
        );
        let indices: Vec<u16> = (0..QUADS_A_DRAW as u16)
            .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
            .collect();
        Self {
            layout: device.create_bind_group_layout("picture", &entries),
            indices: buffer(&device, bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            device,
            queue,
            window_format,
            pipelines: HashMap::new(),
            pictures: Vec::new(),
            canvas: None,
        }
    }

    fn bind_group(&self, view: &TextureView) -> BindGroup {
        self.device
            .create_bind_group("picture", &self.layout, &BindGroupEntries::single(view))
    }

    /// Uploads a picture the first time that it is drawn.
    fn bind(&mut self, picture: &Arc<RgbaImage>, blending: Blending) -> BindGroup {
        for (known, known_blending, group) in &self.pictures {
            if known.as_ptr() == Arc::as_ptr(picture) && *known_blending == blending {
                return group.clone();
            }
        }
        self.pictures.retain(|(known, ..)| known.strong_count() > 0);
        let descriptor = texture(picture.size, blending, TextureUsages::empty());
        let uploaded = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            default(),
            &picture.rgba,
        );
        let group = self.bind_group(&uploaded.create_view(&default()));
        self.pictures
            .push((Arc::downgrade(picture), blending, group.clone()));
        group
    }

    fn draw(&mut self, key: PipelineKey, picture: Option<BindGroup>, vertices: &[Vertex]) -> Draw {
        let create = || pipelines::create(&self.device, key, self.window_format, &self.layout);
        Draw {
            pipeline: self.pipelines.entry(key).or_insert_with(create).clone(),
            picture,
            buffer: buffer(
                &self.device,
                bytemuck::cast_slice(vertices),
                BufferUsages::VERTEX,
            ),
            vertices: vertices.len() as u32,
            is_dots: matches!(key, PipelineKey::Quads(Style::Dot, _)),
        }
    }

    fn draws(&mut self, batches: &[Batch], blending: Blending) -> Vec<Draw> {
        let limit = self.device.limits().max_texture_dimension_2d;
        let mut draws = Vec::new();
        for batch in batches {
            let picture = match &batch.picture {
                Some(picture) if picture.size.max_element() > limit => continue,
                Some(picture) => Some(self.bind(picture, blending)),
                None => None,
            };
            let key = PipelineKey::Quads(batch.style, blending);
            for vertices in batch.vertices.chunks(4 * QUADS_A_DRAW) {
                draws.push(self.draw(key, picture.clone(), vertices));
            }
        }
        draws
    }

    /// Draws on a canvas ahead of the frame, and returns the draw that copies it to the window.
    fn through_canvas(&mut self, draws: &[Draw], size: UVec2) -> Draw {
        let (view, group) = match self.canvas.take() {
            Some((old_size, view, group)) if old_size == size => (view, group),
            _ => {
                let descriptor = texture(size, Blending::InGamma, TextureUsages::RENDER_ATTACHMENT);
                let canvas = self.device.create_texture(&descriptor);
                let view = canvas.create_view(&default());
                let group = self.bind_group(&view);
                (view, group)
            }
        };
        self.canvas = Some((size, view.clone(), group.clone()));
        // The canvas holds sRGB numbers, so they are given as they are.
        let floor = LinearRgba::from_u8_array(palette::FLOOR.to_array());
        let ops = Operations {
            load: LoadOp::Clear(floor.into()),
            store: StoreOp::Store,
        };
        let target = RenderPassColorAttachment {
            view: &view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let mut encoder = self.device.create_command_encoder(&default());
        let pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..default()
        });
        self.record(draws, &mut TrackedRenderPass::new(&self.device, pass));
        self.queue.submit([encoder.finish()]);

        let vertex = |at: Vec2| Vertex {
            position: at.into(),
            uv: ((Vec2::new(at.x, -at.y) + 1.0) * size.as_vec2() / 2.0).into(),
            color: [u8::MAX; 4],
        };
        let vertices = corners_of(Rect::new(-1.0, -1.0, 1.0, 1.0)).map(vertex);
        self.draw(PipelineKey::Canvas, Some(group), &vertices)
    }

    fn record(&self, draws: &[Draw], pass: &mut TrackedRenderPass) {
        let pass = pass.wgpu_pass();
        pass.set_index_buffer(*self.indices.slice(..), IndexFormat::Uint16);
        for draw in draws {
            pass.set_pipeline(&draw.pipeline);
            if let Some(picture) = &draw.picture {
                pass.set_bind_group(0, &**picture, &[]);
            }
            pass.set_vertex_buffer(0, *draw.buffer.slice(..));
            if draw.is_dots {
                pass.draw(0..draw.vertices, 0..1);
            } else {
                pass.draw_indexed(0..draw.vertices / 4 * 6, 0, 0..1);
            }
        }
    }
}

impl EguiBevyPaintCallbackImpl for DrawBatches {
    fn update(
        &self,
        _: PaintCallbackInfo,
        _: RenderEntity,
        key: EguiPipelineKey,
        world: &mut World,
    ) {
        let device = world.resource::<RenderDevice>().clone();
        let queue = world.resource::<RenderQueue>().clone();
        let mut gpu =
            world.get_resource_or_insert_with(|| Gpu::new(device, queue, key.target_format));
        self.draws.get_or_init(|| {
            let draws = gpu.draws(&self.batches, self.blending);
            if self.blending == Blending::InGamma {
                vec![gpu.through_canvas(&draws, self.size)]
            } else {
                draws
            }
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
        if let Some(gpu) = world.get_resource::<Gpu>()
            && let Some(draws) = self.draws.get()
        {
            gpu.record(draws, pass);
        }
    }
}
