//! Keeps egui on a camera that can be seen.
//!
//! bevy_egui gives its context to the first camera alone. A game that replaces that camera with
//! each level would lose the panel for good.

use bevy::camera::{ClearColorConfig, RenderTarget};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowRef};
use bevy_egui::{EguiGlobalSettings, PrimaryEguiContext};

#[derive(QueryData)]
pub struct Candidate {
    entity: Entity,
    camera: &'static Camera,
    target: &'static RenderTarget,
    has_egui: Has<PrimaryEguiContext>,
}

pub fn keep_egui_in_view(
    mut commands: Commands,
    cameras: Query<Candidate>,
    settings: Res<EguiGlobalSettings>,
    primary: Query<Entity, With<PrimaryWindow>>,
) {
    // A game that places egui's context itself is left to do so.
    if !settings.auto_create_primary_context {
        return;
    }
    let window_of = |target: &RenderTarget| match target {
        RenderTarget::Window(WindowRef::Primary) => primary.single().ok(),
        RenderTarget::Window(WindowRef::Entity(window)) => Some(*window),
        _ => None,
    };
    // It stays in the window that it is in, and otherwise goes to the main one.
    let held = cameras
        .iter()
        .filter(|own| own.has_egui)
        .find_map(|own| window_of(own.target));
    let Some(window) = held.or(primary.single().ok()) else {
        return;
    };
    let on_screen = || {
        cameras
            .iter()
            .filter(|own| own.camera.is_active && window_of(own.target) == Some(window))
    };
    let is_covered = |under: &Camera| {
        on_screen().map(|over| over.camera).any(|over| {
            over.order > under.order
                && over.viewport.is_none()
                && !matches!(over.clear_color, ClearColorConfig::None)
        })
    };
    if on_screen().any(|own| own.has_egui && !is_covered(own.camera)) {
        return;
    }
    let Some(best) =
        on_screen().max_by_key(|own| (own.camera.viewport.is_none(), own.camera.order))
    else {
        return;
    };
    for old in cameras.iter().filter(|own| own.has_egui) {
        commands
            .entity(old.entity)
            .remove_with_requires::<PrimaryEguiContext>();
    }
    commands.entity(best.entity).insert(PrimaryEguiContext);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn egui_moves_on_when_its_camera_goes_is_switched_off_or_is_covered_and_not_for_an_overlay_or_another_window()
     {
        let mut app = App::new();
        app.init_resource::<EguiGlobalSettings>()
            .add_systems(Update, keep_egui_in_view);
        let world = app.world_mut();
        let holder = |world: &mut World| {
            world.run_schedule(Update);
            world
                .query_filtered::<Entity, With<PrimaryEguiContext>>()
                .single(world)
                .unwrap()
        };
        world.spawn(PrimaryWindow);
        let other_window = RenderTarget::Window(WindowRef::Entity(world.spawn_empty().id()));
        world.spawn((
            Camera {
                order: 9,
                ..default()
            },
            other_window,
        ));
        let first = world.spawn((Camera::default(), PrimaryEguiContext)).id();
        let overlay = world
            .spawn(Camera {
                order: 1,
                clear_color: ClearColorConfig::None,
                ..default()
            })
            .id();
        assert_eq!(holder(world), first);
        let cover = world
            .spawn(Camera {
                order: 2,
                ..default()
            })
            .id();
        assert_eq!(holder(world), cover);
        world.get_mut::<Camera>(cover).unwrap().is_active = false;
        assert_eq!(holder(world), overlay);
        world.despawn(overlay);
        assert_eq!(holder(world), first);
    }
}
