//! The lab's look in someone's game, as a few meshes that are filled again each frame.

use bevy::asset::{AssetEventSystems, RenderAssetUsages};
use bevy::camera::visibility::{NoFrustumCulling, VisibilitySystems};
use bevy::ecs::system::SystemParam;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::transform::TransformSystems;
use ecolor::Color32;

use super::art::MapArt;
use super::bodies::{self, Appearance};
use super::materials::{DISC_REACH, Materials};
use super::quads::{Batch, Quads, Style, Vertex, corners};
use super::{camera, outlines, palette, terrain_shapes, wall_cells};
use crate::plugin::{CurrentLevel, TransformInterpolationPlugin};
use crate::scene::settings::Overlay;
use crate::sim::replay::{ActionLog, Stage};
use crate::sim::tick::Clock;

/// Draws the floor, walls, zones, tiles, goal, shapes and sprites as the wanderlab window does, for your
/// `Camera2d`. Add it after `DefaultPlugins`. It adds [`TransformInterpolationPlugin`].
///
/// The level is at a z from -200 and the bodies from -100, so what you draw at 0 is in front. It
/// leaves out a body that has a `Sprite` or a `Mesh2d` of its own, or is `Visibility::Hidden`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct DrawPlugin {}

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        let draw = (camera::follow, draw)
            .chain()
            .before(TransformSystems::Propagate)
            .before(AssetEventSystems);
        app.add_plugins(TransformInterpolationPlugin::default())
            .add_systems(
                PostUpdate,
                draw.before(VisibilitySystems::VisibilityPropagate),
            );
    }
}

const LEVEL_Z: f32 = -200.0;
const BODIES_Z: f32 = -100.0;
/// From one batch to the next.
const Z_STEP: f32 = 0.001;

/// Shows the batch that has this place in the order of drawing.
#[derive(Component)]
struct BatchMesh(usize);

#[derive(SystemParam)]
struct Cameras<'w, 's> {
    cameras: Query<'w, 's, (Entity, &'static Camera), With<Camera2d>>,
    transforms: TransformHelper<'w, 's>,
}

impl Cameras<'_, '_> {
    /// Empty quads for all that the active cameras see, as sharp as the nearest of them needs.
    fn quads(&self) -> Quads {
        let (mut visible, mut pixel_scale) = (Rect::EMPTY, f32::MIN_POSITIVE);
        for (entity, camera) in self.cameras.iter().filter(|(_, camera)| camera.is_active) {
            let (Ok(place), Some(screen)) = (
                self.transforms.compute_global_transform(entity),
                camera.logical_viewport_rect(),
            ) else {
                continue;
            };
            let seen = corners(screen)
                .into_iter()
                .filter_map(|corner| camera.viewport_to_world_2d(&place, corner).ok());
            let seen = seen.fold(Rect::EMPTY, |area, point| area.union_point(point));
            // The projection is last frame's, so a camera that is zooming out sees a little more.
            visible = visible.union(seen.inflate(0.1 * seen.size().max_element()));
            pixel_scale = pixel_scale
                .max(screen.width() * camera.target_scaling_factor().unwrap_or(1.0) / seen.width());
        }
        Quads::new(visible, pixel_scale)
    }
}

type LeftToUs = (Without<Sprite>, Without<Mesh2d>);

#[derive(SystemParam)]
struct Drawn<'w, 's> {
    stage: Res<'w, Stage>,
    level: Res<'w, CurrentLevel>,
    log: Res<'w, ActionLog>,
    clock: Res<'w, Clock>,
    time: Res<'w, Time<Fixed>>,
    bodies: Query<'w, 's, (&'static Transform, Option<&'static Visibility>, Appearance), LeftToUs>,
}

impl Drawn<'_, '_> {
    fn blend(&self) -> f32 {
        self.time.overstep_fraction().min(1.0)
    }

    fn art(&self, quads: &Quads) -> Option<MapArt<'_>> {
        MapArt::new(
            self.level.scene.as_ref()?.tiles.as_deref()?,
            &self.stage.arena,
            &self.clock,
            self.blend(),
            quads.pixel_scale,
        )
    }

    fn add_level(&self, quads: &mut Quads) {
        if self.level.scene.is_none() {
            return;
        }
        let art = self.art(quads);
        quads.flat(corners(self.stage.arena.bounds()), palette::FLOOR);
        wall_cells::add(quads, &self.stage.arena, art);
        terrain_shapes::add(quads, &self.stage, &self.clock, self.blend(), art);
        if let Some(goal) = &self.stage.goal {
            quads.begin_layer();
            quads.flat(corners(goal.into), palette::GREEN.gamma_multiply(0.2));
        }
    }

    fn add_bodies(&self, quads: &mut Quads) {
        let shown = self
            .bodies
            .iter()
            .filter(|(_, visibility, _)| *visibility != Some(&Visibility::Hidden));
        let placed = shown.map(|(transform, _, body)| (transform.translation.truncate(), body));
        let scale = self
            .level
            .scene
            .as_ref()
            .map_or(1.0, |scene| scene.view.sprite_scale);
        let art = self.art(quads);
        bodies::add(
            quads,
            placed,
            self.bodies.iter().len(),
            scale,
            art.map(|art| art.tile_sprites(&self.log)).as_ref(),
        );
        art.inspect(|art| art.add_in_front_of_bodies(quads));
        let is_asked_for = self
            .level
            .scene
            .as_ref()
            .is_some_and(|scene| scene.view.overlays.contains(&Overlay::Collision));
        if is_asked_for || art.is_some_and(|art| art.tiles.needs_outlines) {
            outlines::add(quads, &self.stage, &self.clock, self.blend());
        }
    }
}

fn draw(
    mut commands: Commands,
    cameras: Cameras,
    drawn: Drawn,
    shown: Query<(Entity, &BatchMesh, &Mesh2d)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: Materials,
) -> Result {
    let mut quads = cameras.quads();
    let mut level_batches = 0;
    if !quads.visible.is_empty() {
        drawn.add_level(&mut quads);
        level_batches = quads.batches.len();
        quads.begin_layer();
        drawn.add_bodies(&mut quads);
    }

    // Entities are reused, and made afresh if a game has despawned them with the rest of its level.
    let mut reusable = vec![None; quads.batches.len()];
    for (entity, batch, mesh) in &shown {
        match reusable.get_mut(batch.0) {
            Some(slot) => *slot = Some((entity, mesh)),
            None => commands.entity(entity).despawn(),
        }
    }
    for (place, (batch, old)) in quads.batches.iter().zip(reusable).enumerate() {
        let z = if place < level_batches {
            LEVEL_Z
        } else {
            BODIES_Z
        } + Z_STEP * place as f32;
        let look = (
            MeshMaterial2d(materials.of(batch)),
            Transform::from_xyz(0.0, 0.0, z),
        );
        let mesh = mesh_of(batch, quads.pixel_scale);
        match old {
            Some((entity, handle)) => {
                meshes.insert(handle, mesh)?;
                commands.entity(entity).insert(look);
            }
            None => {
                _ = commands.spawn((
                    BatchMesh(place),
                    Mesh2d(meshes.add(mesh)),
                    NoFrustumCulling,
                    look,
                ))
            }
        }
    }
    Ok(())
}

fn mesh_of(batch: &Batch, pixel_scale: f32) -> Mesh {
    let size = batch
        .picture
        .as_ref()
        .map_or(Vec2::ONE, |picture| picture.size.as_vec2());
    let (mut positions, mut uvs, mut colors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |at: Vec2, uv: Vec2, [red, green, blue, alpha]: [u8; 4]| {
        let color =
            Color32::from_rgba_premultiplied(red, green, blue, alpha).to_srgba_unmultiplied();
        positions.push(at.extend(0.0));
        uvs.push(uv);
        colors.push(LinearRgba::from(Srgba::from_u8_array(color)).to_vec4());
    };
    let parts = |vertex: &Vertex| {
        (
            Vec2::from(vertex.position),
            Vec2::from(vertex.uv),
            vertex.color,
        )
    };
    for quad in batch
        .vertices
        .chunks(if batch.style == Style::Dot { 1 } else { 4 })
    {
        for (at, uv, color) in quad.iter().map(parts) {
            match batch.style {
                Style::Flat
                | Style::Translucent
                | Style::Picture
                | Style::Added
                | Style::Multiplied
                | Style::Screened => add(at, uv / size, color),
                Style::Disc => add(at, uv / (2.0 * DISC_REACH) + 0.5, color),
                Style::Tinted => add(at, uv / size / Vec2::new(1.0, 2.0), color),
                Style::Dot => {
                    for corner in
                        corners(Rect::from_center_size(at, Vec2::splat(1.0 / pixel_scale)))
                    {
                        add(corner, uv, color);
                    }
                }
            }
        }
        if batch.style == Style::Tinted {
            for (at, uv, _) in quad.iter().map(parts) {
                add(
                    at,
                    (uv / size + Vec2::Y) / Vec2::new(1.0, 2.0),
                    [u8::MAX; 4],
                );
            }
        }
    }
    let indices = (0..positions.len() as u32)
        .step_by(4)
        .flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_indices(Indices::U32(indices.collect()))
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
}
