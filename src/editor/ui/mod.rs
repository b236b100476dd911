//! The panels around the arena. Widgets read the world and leave commands.

mod arena;
mod build;
mod dialogs;
mod export;
mod help;
mod hud;
mod inspector;
mod layout;
mod legend;
mod lesson;
mod level;
mod messages;
mod pacing;
mod pins;
mod play_only;
mod plots;
mod reach;
mod scene_menu;
mod share;
mod shortcuts;
mod side;
mod tables;
#[cfg(all(test, feature = "app"))]
mod tests;
mod theme;
mod tools;
mod transport;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use super::WindowOptions;
use super::bindings::Bindings;
use super::command::EditorCommand;
use super::document::Document;
use super::editor::EditorState;
use super::pins::PinCommand;
use super::playback::Playback;
use super::previews::Previews;
use super::view::Viewer;
use crate::scene::settings::Units;
use crate::sim::replay::Action;
use crate::timeline::Timeline;
use crate::timeline::report::Quantity;
use crate::widgets::{KindsPanel, Tuner, TunerOutput};

/// What the widgets remember between frames.
#[derive(Resource, Default)]
pub struct UiState {
    kinds: KindsPanel,
    tab: side::Tab,
    build: build::Builder,
    tools: tools::Tools,
    help: help::Help,
    plotted: Quantity,
    /// The goal's outcome has been seen and waved away.
    plays_on: bool,
    hides_side: bool,
    lists_warnings: bool,
    shows_legend: bool,
    /// Whether the theme in use is the one for fingers, once there is one.
    theme: Option<bool>,
    /// The body that was selected in the last frame.
    selected: Option<u32>,
    /// The editor's count of scenes that the rest of this is about.
    scenes_shown: u64,
}

/// One frame's access for the widgets: the world to read, and the window's own state to change.
struct UiFrame<'a> {
    world: &'a World,
    timeline: &'a Timeline,
    ui: &'a mut UiState,
    editor: &'a mut EditorState,
    viewer: &'a mut Viewer,
    playback: &'a mut Playback,
    bindings: &'a mut Bindings,
    tuner: Tuner<'a>,
}

impl UiFrame<'_> {
    fn send(&mut self, command: EditorCommand) {
        self.editor.commands.push(command);
    }

    fn is_play_only(&self) -> bool {
        self.world.resource::<WindowOptions>().is_play_only
    }

    fn choose_tool(&mut self, tool: tools::Tool) {
        self.ui.tools.tool = tool;
        match tool {
            tools::Tool::Build => self.ui.tab = side::Tab::Level,
            tools::Tool::Place => self.ui.tab = side::Tab::Kinds,
            _ => {}
        }
    }

    fn edit(&mut self, action: Action) {
        self.tuner.output.actions.push(action);
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<UiState>()
        .add_systems(EguiPrimaryContextPass, draw)
        .add_systems(Update, set_title)
        .add_plugins((shortcuts::plugin, pacing::plugin));
}

fn draw(world: &mut World) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    if let Ok(context) = contexts
        .single_mut(world)
        .map(|mut context| context.get_mut().clone())
    {
        show(&context, world);
    }
}

fn show(context: &egui::Context, world: &mut World) {
    let (mut ui, mut editor, mut viewer, mut playback, mut bindings) = (
        take::<UiState>(world),
        take::<EditorState>(world),
        take::<Viewer>(world),
        take(world),
        take(world),
    );

    if ui.scenes_shown != editor.scenes_shown {
        let is_new_map = world.resource::<Timeline>().template().is_map_alone();
        let shows_legend = is_new_map && world.resource::<WindowOptions>().is_attended();
        let has_top = world.resource::<Timeline>().quick_controls(world) != default();
        let tab = match world.resource::<Timeline>().template().lesson {
            Some(_) => side::Tab::Lesson,
            None if has_top => side::Tab::Folded,
            None => side::Tab::Kinds,
        };
        let (theme, selected, scenes_shown) = (ui.theme, viewer.view.select, editor.scenes_shown);
        ui = UiState {
            tab,
            theme,
            selected,
            scenes_shown,
            shows_legend,
            ..default()
        };
    }

    let (timeline, opening) = (
        world.resource::<Timeline>(),
        &world.resource::<Document>().on_disk.setup.stage,
    );
    let mut tuner = Tuner::new(world, opening, world.resource(), editor.chosen_kind);
    tuner.metre = (viewer.view.units == Units::Metres).then_some(viewer.view.pixels_per_metre);
    let mut frame = UiFrame {
        world,
        timeline,
        ui: &mut ui,
        editor: &mut editor,
        viewer: &mut viewer,
        playback: &mut playback,
        bindings: &mut bindings,
        tuner,
    };
    (frame.tuner.marks, frame.tuner.can_pin) = (reach::marks(&frame), true);
    layout::show(context, &mut frame);
    let (
        TunerOutput {
            actions,
            requests,
            choice,
            quick_controls,
            errors,
            wants_pin,
        },
        sling,
    ) = (frame.tuner.output, frame.ui.tools.sling.clone());

    editor.commands.extend(
        actions
            .into_iter()
            .map(|action| EditorCommand::Edit(action, editor.gesture)),
    );
    editor.commands.extend(
        requests
            .into_iter()
            .map(|request| EditorCommand::Request(request, editor.gesture)),
    );
    editor
        .commands
        .extend(wants_pin.then_some(EditorCommand::Pin(PinCommand::Add)));
    editor
        .commands
        .extend(quick_controls.map(EditorCommand::ChooseQuickControls));
    editor.commands.append(&mut editor.after_typing);
    editor.chosen_kind = choice.or(editor.chosen_kind);
    errors.iter().for_each(|error| editor.notices.error(error));
    editor.gesture += u64::from(!context.input(|input| input.pointer.any_down()));
    world.resource_mut::<Previews>().sling = sling;
    *world.resource_mut() = ui;
    *world.resource_mut() = editor;
    *world.resource_mut() = viewer;
    *world.resource_mut() = playback;
    *world.resource_mut() = bindings;
}

/// Borrows a resource out of the world, so that the rest of it can be read meanwhile.
fn take<T: Resource<Mutability = bevy::ecs::component::Mutable> + Default>(world: &mut World) -> T {
    std::mem::take(&mut world.resource_mut::<T>())
}

fn set_title(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    document: Res<Document>,
    timeline: Res<Timeline>,
) {
    let title = format!(
        "wanderlab - {}{}",
        timeline.template().title(),
        if document.is_unsaved { " *" } else { "" }
    );
    if window.title != title {
        window.title = title;
    }
}
