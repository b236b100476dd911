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
    // egui stays in the window that it is in, and otherwise goes to the primary one.
    let with_egui = || cameras.iter().filter(|view| view.has_egui);
    let current = with_egui().find_map(|view| window_of(view.target));
    let Some(window) = current.or(primary.single().ok()) else {
        return;
    };
    let mut on_screen: Vec<_> = cameras.iter().collect();
    on_screen.retain(|view| view.camera.is_active && window_of(view.target) == Some(window));
    let is_covered = |under: &Camera| {
        on_screen.iter().map(|view| view.camera).any(|over| {
            over.order > under.order
                && over.viewport.is_none()
                && !matches!(over.clear_color, ClearColorConfig::None)
        })
    };
    let mut views = on_screen.iter();
    if views.any(|view| view.has_egui && !is_covered(view.camera)) {
        return;
    }
    let rank = |view: &&CandidateItem| (view.camera.viewport.is_none(), view.camera.order);
    let Some(best) = on_screen.iter().max_by_key(rank) else {
        return;
    };
    for old in with_egui() {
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
    fn egui_leaves_a_camera_only_when_it_is_gone_inactive_or_covered_in_its_own_window() {
        let mut app = App::new();
        app.init_resource::<EguiGlobalSettings>()
            .add_systems(Update, keep_egui_in_view);
        let world = app.world_mut();
        let holder = |world: &mut World| {
            world.run_schedule(Update);
            let mut holders = world.query_filtered::<Entity, With<PrimaryEguiContext>>();
            holders.single(world).unwrap()
        };
        let camera = |order: isize, clear_color: ClearColorConfig| Camera {
            order,
            clear_color,
            ..default()
        };
        world.spawn(PrimaryWindow);
        let other_window = RenderTarget::Window(WindowRef::Entity(world.spawn_empty().id()));
        world.spawn((camera(9, default()), other_window));
        let first = world.spawn((Camera::default(), PrimaryEguiContext)).id();
        let overlay = world.spawn(camera(1, ClearColorConfig::None)).id();
        assert_eq!(holder(world), first);
        let cover = world.spawn(camera(2, default())).id();
        assert_eq!(holder(world), cover);
        world.get_mut::<Camera>(cover).unwrap().is_active = false;
        assert_eq!(holder(world), overlay);
        world.despawn(overlay);
        assert_eq!(holder(world), first);
    }
}
