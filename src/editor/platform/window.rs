//! Builds the app: Bevy's own plugins, a window, a camera and the editor.

use bevy::app::PluginGroupBuilder;
use bevy::asset::AssetEventSystems;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::{RenderApp, RenderPlugin};
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
};

use super::redraw;
use crate::editor::shell::{Screen, UiSet, WindowOptions};
use crate::editor::{self, document};
use crate::render::palette;
use crate::scene::SceneFile;

pub fn bevy_plugins(window: Window) -> PluginGroupBuilder {
    let window = Window {
        title: "wanderlab".to_owned(),
        ..window
    };
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
}

pub fn build_app(
    bevy_plugins: PluginGroupBuilder,
    platform: fn(&mut App),
    scene: SceneFile,
    options: WindowOptions,
) -> App {
    let [red, green, blue, _] = palette::FLOOR.to_array();
    let mut app = App::new();
    app.add_plugins((bevy_plugins, EguiPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .insert_resource(options)
        .add_plugins((editor::plugin, redraw::plugin, platform))
        .add_systems(EguiPrimaryContextPass, take_context.before(UiSet::Begin));
    // Otherwise the font's texture reaches the renderer a frame late, and new glyphs are missing.
    app.configure_sets(
        PostUpdate,
        EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
    );
    run_systems_in_turn(app.world_mut());
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        run_systems_in_turn(renderer.world_mut());
    }
    let plain = (Msaa::Off, Tonemapping::None, DebandDither::Disabled);
    app.world_mut().spawn((Camera2d, plain));
    document::start(app.world_mut(), scene);
    app
}

fn take_context(
    mut egui: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut screen: ResMut<Screen>,
) {
    screen.context = egui.get_mut().clone();
}

/// A frame has hundreds of systems that take next to no time. Waking threads would take longer.
fn run_systems_in_turn(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}
