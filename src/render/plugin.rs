//! The lab's look in someone's game, as a few meshes that are filled again each frame.

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::{NoFrustumCulling, VisibilitySystems};
use bevy::ecs::system::SystemParam;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::transform::TransformSystems;
use ecolor::Color32;

use super::art::MapArt;
use super::bodies::{self, Appearance, Looks};
use super::materials::{DISC_REACH, Materials};
use super::quads::{Batch, Quads, Style};
use super::{camera, outlines, palette, wall_cells, wall_shapes, zones};
use crate::plugin::{CurrentLevel, TransformInterpolationPlugin};
use crate::scene::document::settings::Overlay;
use crate::sim::replay::{ActionLog, Stage};
use crate::sim::rules::goal::GoalProgress;
use crate::sim::terrain::outline::corners_of;
use crate::sim::tick::Clock;

/// Draws the floor, walls, zones, tiles, goal, shapes and sprites for your `Camera2d`, as the
/// wanderlab window does. Add it after `DefaultPlugins`. It adds [`TransformInterpolationPlugin`].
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
            .before(AssetEventSystems)
            .before(VisibilitySystems::VisibilityPropagate);
        app.add_plugins(TransformInterpolationPlugin::default())
            .add_systems(PostUpdate, draw);
    }
}

const LEVEL_Z: f32 = -200.0;
const BODIES_Z: f32 = -100.0;
/// The gap in z from one batch to the next.
const Z_STEP: f32 = 0.001;

/// The entity that shows the batch with this index.
#[derive(Component)]
struct BatchMesh(usize);

#[derive(SystemParam)]
struct Cameras<'w, 's> {
    cameras: Query<'w, 's, (Entity, &'static Camera), With<Camera2d>>,
    transforms: TransformHelper<'w, 's>,
}

impl Cameras<'_, '_> {
    /// Empty quads for the area that the active cameras see, at the scale of the closest camera.
    fn quads(&self) -> Quads {
        let mut visible = Rect::EMPTY;
        let mut pixel_scale = f32::MIN_POSITIVE;
        for (entity, camera) in &self.cameras {
            if camera.is_active
                && let Ok(transform) = self.transforms.compute_global_transform(entity)
                && let Some(screen) = camera.logical_viewport_rect()
            {
                let seen = corners_of(screen)
                    .into_iter()
                    .filter_map(|corner| camera.viewport_to_world_2d(&transform, corner).ok())
                    .fold(Rect::EMPTY, |area, point| area.union_point(point));
                // The projection is last frame's, so a camera that zooms out sees a little more.
                visible = visible.union(seen.inflate(0.1 * seen.size().max_element()));
                let pixels = screen.width() * camera.target_scaling_factor().unwrap_or(1.0);
                pixel_scale = pixel_scale.max(pixels / seen.width());
            }
        }
        Quads::new(visible, pixel_scale)
    }
}

/// A body with a sprite or a mesh is drawn by the game itself.
type NoOwnLook = (Without<Sprite>, Without<Mesh2d>);

#[derive(SystemParam)]
struct SceneContents<'w, 's> {
    stage: Res<'w, Stage>,
    level: Res<'w, CurrentLevel>,
    log: Res<'w, ActionLog>,
    progress: Res<'w, GoalProgress>,
    clock: Res<'w, Clock>,
    time: Res<'w, Time<Fixed>>,
    bodies: Query<'w, 's, (&'static Transform, Option<&'static Visibility>, Appearance), NoOwnLook>,
}

impl SceneContents<'_, '_> {
    fn blend(&self) -> f32 {
        self.time.overstep_fraction().min(1.0)
    }

    fn art(&self, quads: &Quads) -> Option<MapArt<'_>> {
        let tiles = self.level.scene.as_ref()?.document.level.tiles.as_deref()?;
        let arena = &self.stage.arena;
        MapArt::new(tiles, arena, &self.clock, self.blend(), quads.pixel_scale)
    }

    fn add_level(&self, quads: &mut Quads) {
        if self.level.scene.is_none() {
            return;
        }
        let art = self.art(quads);
        quads.flat(corners_of(self.stage.arena.bounds()), palette::FLOOR);
        wall_cells::add(quads, &self.stage.arena, art);
        zones::add(
            quads,
            &self.stage,
            &self.progress,
            (&self.clock, self.blend()),
            art,
        );
        wall_shapes::add(quads, &self.stage, &self.clock, self.blend(), art);
    }

    fn add_bodies(&self, quads: &mut Quads) {
        let shown = self
            .bodies
            .iter()
            .filter(|(_, visibility, _)| *visibility != Some(&Visibility::Hidden));
        let placed = shown.map(|(transform, _, body)| (transform.translation.truncate(), body));
        let view = self.level.scene.as_ref().map(|scene| &scene.document.view);
        let scale = view.map_or(1.0, |view| view.sprite_scale);
        let art = self.art(quads);
        let tiles = art.map(|art| art.tile_sprites(&self.log));
        let count = self.bodies.iter().len();
        let looks = Looks::new(&self.stage, &self.progress, &self.clock, scale);
        bodies::add(quads, placed, count, &looks, tiles.as_ref());
        if let Some(art) = art {
            art.add_in_front_of_bodies(quads);
        }
        let shows_collision = view.is_some_and(|view| view.overlays.contains(&Overlay::Collision));
        if shows_collision || art.is_some_and(|art| art.tiles.needs_outlines) {
            outlines::add(quads, &self.stage, &self.clock, self.blend());
        }
    }
}

fn draw(
    mut commands: Commands,
    cameras: Cameras,
    contents: SceneContents,
    shown: Query<(Entity, &BatchMesh, &Mesh2d)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: Materials,
) -> Result {
    let mut quads = cameras.quads();
    let mut level_batches = 0;
    if !quads.visible.is_empty() {
        contents.add_level(&mut quads);
        level_batches = quads.batches.len();
        quads.begin_layer();
        contents.add_bodies(&mut quads);
    }

    // Entities are reused, and spawned again if a game has despawned them along with its level.
    let mut reusable = vec![None; quads.batches.len()];
    for (entity, batch, mesh) in &shown {
        match reusable.get_mut(batch.0) {
            Some(slot) => *slot = Some((entity, mesh)),
            None => commands.entity(entity).despawn(),
        }
    }
    for (index, (batch, old)) in quads.batches.iter().zip(reusable).enumerate() {
        let is_level = index < level_batches;
        let z = if is_level { LEVEL_Z } else { BODIES_Z };
        let transform = Transform::from_xyz(0.0, 0.0, z + Z_STEP * index as f32);
        let look = (MeshMaterial2d(materials.of(batch)), transform);
        let mesh = mesh_of(batch, quads.pixel_scale);
        if let Some((entity, handle)) = old {
            meshes.insert(handle, mesh)?;
            commands.entity(entity).insert(look);
        } else {
            let mesh = Mesh2d(meshes.add(mesh));
            commands.spawn((BatchMesh(index), mesh, NoFrustumCulling, look));
        }
    }
    Ok(())
}

fn mesh_of(batch: &Batch, pixel_scale: f32) -> Mesh {
    let picture = batch.picture.as_ref();
    let size = picture.map_or(Vec2::ONE, |picture| picture.size.as_vec2());
    let mut positions = Vec::new();
    let mut uvs = Vec::new();
    let mut colors = Vec::new();
    let mut add = |at: Vec2, uv: Vec2, [red, green, blue, alpha]: [u8; 4]| {
        let color =
            Color32::from_rgba_premultiplied(red, green, blue, alpha).to_srgba_unmultiplied();
        positions.push(at.extend(0.0));
        uvs.push(uv);
        colors.push(LinearRgba::from(Srgba::from_u8_array(color)).to_vec4());
    };
    for quad in batch.vertices.chunks(4) {
        for vertex in quad {
            let at = Vec2::from(vertex.position);
            let uv = Vec2::from(vertex.uv);
            match batch.style {
                Style::Disc => add(at, uv / (2.0 * DISC_REACH) + 0.5, vertex.color),
                Style::Tinted => add(at, uv / size * Vec2::new(1.0, 0.5), vertex.color),
                Style::Dot => {
                    let pixel = Rect::from_center_size(at, Vec2::splat(1.0 / pixel_scale));
                    for corner in corners_of(pixel) {
                        add(corner, uv, vertex.color);
                    }
                }
                _ => add(at, uv / size, vertex.color),
            }
        }
        // A second, white quad draws the texture's bottom half, which holds all but the greys.
        if batch.style == Style::Tinted {
            for vertex in quad {
                let uv = (Vec2::from(vertex.uv) / size + Vec2::Y) * Vec2::new(1.0, 0.5);
                add(vertex.position.into(), uv, [u8::MAX; 4]);
            }
        }
    }
    let indices = (0..positions.len() as u32)
        .step_by(4)
        .flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_indices(Indices::U32(indices.collect()))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
}
