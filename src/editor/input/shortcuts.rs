//! The window's own keys. A feature adds each of its own with `add_shortcut`.

use bevy::ecs::system::SystemId;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::bindings::{Bindings, Rebinding};
use super::keyboard::{self, Keyboard, Press};
use super::pacing::Pacing;
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{FrameSet, RequestExt, Screen, UiSet, WindowOptions};

pub fn plugin(app: &mut App) {
    let run_shortcuts = run_shortcuts
        .in_set(FrameSet::Input)
        .after(keyboard::read_keys);
    app.init_resource::<Shortcuts>()
        .add_systems(RunFixedMainLoop, run_shortcuts)
        .add_systems(EguiPrimaryContextPass, note_typing.in_set(UiSet::Finish));
}

pub struct Shortcut {
    press: Press,
    /// What the list of keys says that it does.
    job: Option<&'static str>,
    repeats: bool,
    works_in_play_only: bool,
    works_while_typing: bool,
}

impl Shortcut {
    /// A key by its position. It is in the list of keys, and cannot be chosen for steering.
    pub fn key(key: KeyCode, job: &'static str) -> Self {
        Self::new(Press::Key(key), Some(job))
    }

    /// A key that is a shortcut only if the user has not chosen it for steering.
    pub fn unreserved(key: KeyCode) -> Self {
        Self::new(Press::Key(key), None)
    }

    /// A letter with Ctrl or Command. A capital letter needs Shift too.
    pub fn chord(letter: char) -> Self {
        Self::new(Press::Chord(letter), None)
    }

    fn new(press: Press, job: Option<&'static str>) -> Self {
        Self {
            press,
            job,
            repeats: false,
            works_in_play_only: false,
            works_while_typing: false,
        }
    }

    pub fn repeating(mut self) -> Self {
        self.repeats = true;
        self
    }

    pub fn also_in_play_only(mut self) -> Self {
        self.works_in_play_only = true;
        self
    }

    /// The text box hands in its text before the shortcut runs.
    pub fn also_while_typing(mut self) -> Self {
        self.works_while_typing = true;
        self
    }

    fn matches(&self, press: Press) -> bool {
        match press {
            Press::Repeat(key) => self.repeats && self.press == Press::Key(key),
            _ => self.press == press,
        }
    }
}

#[derive(Resource, Default)]
pub struct Shortcuts {
    all: Vec<(Shortcut, SystemId)>,
    /// More rows for the list of keys: what to press, and what that does.
    pub help: Vec<(&'static str, &'static str)>,
}

impl Shortcuts {
    /// The keys that cannot be chosen for steering, with what they do.
    pub fn reserved(&self) -> Vec<(KeyCode, &'static str)> {
        let reserved = |(shortcut, _): &(Shortcut, _)| match shortcut.press {
            Press::Key(key) => Some((key, shortcut.job?)),
            _ => None,
        };
        self.all.iter().filter_map(reserved).collect()
    }

    fn find(&self, press: Press) -> Option<&(Shortcut, SystemId)> {
        let exact = self.all.iter().find(|(own, _)| own.matches(press));
        match press {
            Press::Chord(letter) if exact.is_none() && letter.is_ascii_uppercase() => {
                self.find(Press::Chord(letter.to_ascii_lowercase()))
            }
            _ => exact,
        }
    }
}

pub trait AddShortcut {
    /// The system runs as a request, so it may change the timeline.
    fn add_shortcut<M>(
        &mut self,
        shortcut: Shortcut,
        system: impl IntoSystem<(), (), M> + 'static,
    ) -> &mut Self;

    /// Adds a row to the list of keys, for anything but a [`Shortcut::key`].
    fn add_key_help(&mut self, keys: &'static str, job: &'static str) -> &mut Self;
}

impl AddShortcut for App {
    fn add_shortcut<M>(
        &mut self,
        shortcut: Shortcut,
        system: impl IntoSystem<(), (), M> + 'static,
    ) -> &mut Self {
        let system = self.register_system(system);
        let mut shortcuts = self.world_mut().get_resource_or_init::<Shortcuts>();
        let is_free = shortcuts
            .all
            .iter()
            .all(|(own, _)| own.press != shortcut.press);
        assert!(is_free, "{:?} is a shortcut already", shortcut.press);
        shortcuts.all.push((shortcut, system));
        self
    }

    fn add_key_help(&mut self, keys: &'static str, job: &'static str) -> &mut Self {
        let mut shortcuts = self.world_mut().get_resource_or_init::<Shortcuts>();
        shortcuts.help.push((keys, job));
        self
    }
}

/// A press waits until the widgets have seen every click that came before it. Otherwise, at a low
/// frame rate, Ctrl+S would save without the click's edit.
fn run_shortcuts(
    mut keyboard: ResMut<Keyboard>,
    pacing: Res<Pacing>,
    shortcuts: Res<Shortcuts>,
    (bindings, rebinding): (Res<Bindings>, Res<Rebinding>),
    (screen, options): (Res<Screen>, Res<WindowOptions>),
    dialogs: Query<(), With<Dialog>>,
    mut commands: Commands,
) {
    let is_due = |(_, buttons_before): &mut (Press, usize)| *buttons_before <= pacing.handled;
    while let Some((press, _)) = keyboard.presses.pop_front_if(is_due) {
        let Some(&(ref shortcut, system)) = shortcuts.find(press) else {
            continue;
        };
        let is_blocked = !dialogs.is_empty()
            || rebinding.0.is_some()
            || screen.is_typing && !shortcut.works_while_typing
            || screen.takes_digits && is_digit(press)
            || options.is_play_only && !shortcut.works_in_play_only
            || matches!(press, Press::Key(key) if bindings.contains(key));
        if !is_blocked {
            commands.request_after_typing(move |world| world.commands().run_system(system));
        }
    }
}

fn is_digit(press: Press) -> bool {
    matches!(press, Press::Key(key) if format!("{key:?}").starts_with("Digit"))
}

fn note_typing(
    mut screen: ResMut<Screen>,
    rebinding: Res<Rebinding>,
    dialogs: Query<(), With<Dialog>>,
) {
    screen.is_typing =
        screen.context.text_edit_focused() || !dialogs.is_empty() || rebinding.0.is_some();
}
