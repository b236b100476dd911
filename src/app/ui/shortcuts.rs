//! The window's own keys.

use bevy::prelude::*;
use bevy_egui::egui;

use super::Frame;
use super::tools::Tool;
use crate::app::command::{Command, Question};
use crate::app::keys::Keyboard;
use crate::scene::files;
use crate::sim::door::action::{Action, Owner};

pub fn listen(context: &egui::Context, frame: &mut Frame) {
    // egui may lay a frame out twice, and a key must count once.
    if frame.desk.is_typing || context.current_pass_index() > 0 {
        return;
    }
    // Chords go by letter, as in every other program, and the rest by position.
    let keyboard = frame.world.resource::<Keyboard>();
    for chord in &keyboard.chords {
        match chord {
            ('z', true) | ('y', _) => frame.send(Command::Redo),
            ('z', false) => frame.send(Command::Undo),
            ('s', _) => frame.send(Command::Save),
            ('o', _) => frame.desk.question = Some(open_question(frame)),
            _ => {}
        }
    }
    for key in keyboard.plain.get_just_pressed() {
        match key {
            KeyCode::KeyP => frame.playback.paused ^= true,
            KeyCode::KeyR => frame.send(Command::Restart(Vec::new())),
            KeyCode::Period => frame.send(Command::Step(1)),
            KeyCode::Comma => frame.send(Command::Step(-1)),
            KeyCode::KeyF => (frame.viewer.lens.fits, frame.viewer.view.follow) = (true, false),
            KeyCode::Digit1 => frame.ui.tools.tool = Tool::Select,
            KeyCode::Digit2 => frame.ui.tools.tool = Tool::Place,
            KeyCode::Digit3 => frame.ui.tools.tool = Tool::Walls,
            KeyCode::F1 => frame.ui.help.is_open ^= true,
            KeyCode::Escape if frame.ui.help.is_open => frame.ui.help.is_open = false,
            KeyCode::Escape => frame.viewer.view.select = None,
            KeyCode::Delete => frame
                .tuner
                .actions
                .extend(frame.viewer.view.select.take().map(|id| Action::Remove(Owner::Body(id)))),
            _ => {}
        }
    }
}

pub fn open_question(frame: &Frame) -> Question {
    let folder = files::absolute(&frame.timeline.template().origin.folder);
    Question::File(None, folder.join("").display().to_string())
}
