//! The window's layout: panels around the arena. Widgets read the world and leave commands.

mod arena;
mod build;
mod dialogs;
mod export;
mod help;
mod hud;
mod inspector;
mod legend;
mod level;
mod messages;
mod pacing;
mod plots;
mod scene_menu;
mod shortcuts;
mod side;
mod tables;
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
use super::playback::Playback;
use super::previews::Previews;
use crate::panel::{Asked, KindsPanel, Tuner};
use crate::scene::settings::Units;
use crate::sim::actions::Action;
use crate::sim::body;

use crate::timeline::Timeline;
use crate::timeline::report::Quantity;
use crate::view::Viewer;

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
    is_themed: bool,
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

    fn choose_tool(&mut self, tool: tools::Tool) {
        self.ui.tools.tool = tool;
        match tool {
            tools::Tool::Build => self.ui.tab = side::Tab::Level,
            tools::Tool::Place => self.ui.tab = side::Tab::Kinds,
            _ => {}
        }
    }

    fn edit(&mut self, action: Action) {
        self.tuner.asked.actions.push(action);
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
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone()) else { return };
    let (mut ui, mut editor, mut viewer, mut playback, mut bindings) =
        (take::<UiState>(world), take::<EditorState>(world), take::<Viewer>(world), take(world), take(world));

    if ui.scenes_shown != editor.scenes_shown {
        let is_new_map = world.resource::<Timeline>().template().is_map_alone();
        let shows_legend = is_new_map && world.resource::<WindowOptions>().is_attended();
        ui =
            UiState { is_themed: ui.is_themed, scenes_shown: editor.scenes_shown, shows_legend, ..default() };
    }

    let (timeline, opening) =
        (world.resource::<Timeline>(), &world.resource::<Document>().on_disk.setup.stage);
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
    lay_out(&context, &mut frame);
    let (Asked { actions, requests, choice, errors }, sling) =
        (frame.tuner.asked, frame.ui.tools.sling.clone());

    editor.commands.extend(actions.into_iter().map(|action| EditorCommand::Edit(action, editor.gesture)));
    editor
        .commands
        .extend(requests.into_iter().map(|request| EditorCommand::Request(request, editor.gesture)));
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

fn lay_out(context: &egui::Context, frame: &mut UiFrame) {
    if !std::mem::replace(&mut frame.ui.is_themed, true) {
        theme::apply(context);
    }
    shortcuts::listen(context, frame);
    frame.editor.notices.expire();
    let root = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut root = egui::Ui::new(context.clone(), "window".into(), root);

    // With less room than this, panels would leave none for the arena.
    if root.available_width() > 400.0 && root.available_height() > 200.0 {
        egui::Panel::bottom("transport").resizable(false).show(&mut root, |ui| transport::show(ui, frame));
        if !frame.ui.hides_side {
            egui::Panel::left("side")
                .resizable(false)
                .exact_size(300.0)
                .show(&mut root, |ui| side::show(ui, frame));
        }
        let selected = frame.viewer.view.select.and_then(|id| Some((id, body::find(frame.world, id)?)));
        if let Some((id, body)) =
            selected.filter(|_| root.available_width() > 450.0 && !frame.ui.tools.keeps_inspector_shut())
        {
            egui::Panel::right("inspector")
                .resizable(false)
                .exact_size(300.0)
                .show(&mut root, |ui| inspector::show(ui, frame, id, body));
        } else if let Some(survey) =
            frame.timeline.template().survey.as_deref().filter(|_| frame.ui.shows_legend)
        {
            egui::Panel::right("legend")
                .resizable(false)
                .exact_size(270.0)
                .show(&mut root, |ui| legend::show(ui, frame, survey));
        }
        egui::Panel::top("tools").resizable(false).show(&mut root, |ui| arena::toolbar(ui, frame));
    }
    arena::show(&mut root, frame);
    help::show(context, frame);
    messages::list(context, frame);
    dialogs::show(context, frame);

    frame.editor.is_typing =
        context.text_edit_focused() || frame.editor.question.is_some() || frame.ui.help.is_listening();
}

fn set_title(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    document: Res<Document>,
    timeline: Res<Timeline>,
) {
    let title =
        format!("wanderlab - {}{}", timeline.template().title(), if document.is_unsaved { " *" } else { "" });
    if window.title != title {
        window.title = title;
    }
}
