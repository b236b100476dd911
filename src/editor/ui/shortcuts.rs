//! The window's own keys.

use bevy::prelude::*;
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

use super::tools::Tool;
use super::{UiFrame, build};
use crate::editor::command::EditorCommand;
use crate::editor::editor::EditorState;
use crate::editor::keyboard::Keyboard;
use crate::editor::pins::PinCommand;
use crate::editor::platform;
use crate::editor::question::Question;
use crate::sim::replay::{Action, Owner};
use crate::timeline::restart::Restart;

pub fn plugin(app: &mut App) {
    let system = keep_keys_from_widgets
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, system);
}

/// Tab would give a widget the focus, and then arrows and Space would work it as they steer.
pub fn keep_keys_from_widgets(mut inputs: Query<&mut EguiInput>, editor: Res<EditorState>) {
    for mut input in inputs.iter_mut().filter(|_| !editor.is_typing) {
        input.events.retain(|event| match event {
            egui::Event::Key {
                key,
                modifiers,
                pressed: true,
                ..
            } => modifiers.command || *key == egui::Key::Escape,
            _ => true,
        });
    }
}

pub fn listen(context: &egui::Context, frame: &mut UiFrame) {
    // egui may lay a frame out twice, and a key must count once.
    if context.current_pass_index() > 0 {
        return;
    }
    if frame.editor.question.is_none() && !frame.ui.help.is_listening() {
        chords(frame);
    }
    if !frame.editor.after_typing.is_empty() {
        context.memory_mut(egui::Memory::stop_text_input);
    }
    if !frame.editor.is_typing {
        plain_keys(frame);
    }
}

/// Chords go by letter, as in every other program.
fn chords(frame: &mut UiFrame) {
    for chord in &frame.world.resource::<Keyboard>().chords {
        match chord {
            ('q', _) if !platform::IS_BROWSER => {
                frame.editor.send_after_typing(EditorCommand::Quit)
            }
            _ if frame.is_play_only() => {}
            ('s', _) => frame.editor.send_after_typing(EditorCommand::Save),
            // A text box has an undo of its own.
            _ if frame.editor.is_typing => {}
            ('z', true) | ('y', _) => frame.send(EditorCommand::Redo),
            ('z', false) => frame.send(EditorCommand::Undo),
            ('o', _) => frame.editor.question = Some(open_question(frame)),
            _ => {}
        }
    }
}

/// These go by position.
fn plain_keys(frame: &mut UiFrame) {
    let keyboard = frame.world.resource::<Keyboard>();
    let has_tools = !frame.is_play_only();
    for key in keyboard.plain.get_just_pressed() {
        match key {
            KeyCode::KeyP => frame.playback.toggle(),
            KeyCode::KeyR => frame.send(EditorCommand::Restart(Restart::default())),
            KeyCode::F1 => frame.ui.help.is_open ^= true,
            KeyCode::Escape if frame.ui.help.is_open => frame.ui.help.is_open = false,
            _ if !has_tools => {}
            KeyCode::KeyF => (frame.viewer.camera.fits, frame.viewer.view.follow) = (true, false),
            KeyCode::Period => frame.send(EditorCommand::Step(1)),
            KeyCode::Comma => frame.send(EditorCommand::Step(-1)),
            // Key bindings from before there were pins may steer with it.
            KeyCode::KeyT if !frame.bindings.0.as_flattened().contains(&Some(*key)) => {
                frame.send(EditorCommand::Pin(PinCommand::SwitchToNext))
            }
            KeyCode::Digit1 => frame.choose_tool(Tool::Select),
            KeyCode::Digit2 => frame.choose_tool(Tool::Place),
            KeyCode::Digit3 => frame.choose_tool(Tool::Walls),
            KeyCode::Digit4 => frame.choose_tool(Tool::Build),
            KeyCode::Escape => {
                frame.viewer.view.select = None;
                frame.ui.build.cancel();
            }
            KeyCode::Enter => build::finish(frame),
            KeyCode::Delete
                if frame.ui.tools.tool == Tool::Build && frame.ui.build.picked.is_some() =>
            {
                build::delete_picked(frame)
            }
            KeyCode::Delete => frame.tuner.output.actions.extend(
                frame
                    .viewer
                    .view
                    .select
                    .take()
                    .map(|id| Action::Remove(Owner::Body(id))),
            ),
            _ => {}
        }
    }
}

pub fn open_question(frame: &UiFrame) -> Question {
    let outside = frame.timeline.template().origin.outside();
    Question::file(
        None,
        outside
            .files
            .absolute(&outside.folder)
            .join("")
            .display()
            .to_string(),
    )
}
