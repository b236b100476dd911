//! Typing in a page, and the other things that a browser allows only during a tap.
//!
//! The page is told where the hotspots are. It lays a real text box over the one that is tapped,
//! which brings the device's own keyboard, input methods and clipboard, and sends the text back.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers, TextEdit};
use bevy_egui::{EguiInput, EguiPreUpdateSet};
use serde_json::{Value, json};

use super::page;
use crate::editor::input::{Pacing, pace};
use crate::editor::shell::Screen;
use crate::widgets::hotspots::{Hotspot, Purpose, TextKind};
use crate::widgets::text;

pub fn plugin(app: &mut App) {
    let receive = receive.after(EguiPreUpdateSet::ProcessInput).before(pace);
    app.init_resource::<Arrived>()
        .add_systems(PreUpdate, receive)
        .add_systems(Last, (place_hotspots, report_focus).chain());
}

/// What has been typed for a box that the tap has not reached yet, because it takes some frames.
#[derive(Resource, Default)]
struct Arrived {
    typed: VecDeque<Typed>,
    /// The widgets have seen every tap, so whichever box has the focus now is the right one.
    is_settled: bool,
}

struct Typed {
    /// The box's id, as the page has it.
    id: String,
    text: String,
    /// `Enter`, `Escape` or `Tab`, `Blur` if the box was left in another way, or else nothing.
    ending: String,
}

fn name(hotspot: &Hotspot) -> String {
    hotspot.id.value().to_string()
}

fn focused(screen: &Screen) -> Option<&Hotspot> {
    let id = screen.context.memory(|memory| memory.focused())?;
    screen.hotspots.iter().find(|hotspot| hotspot.id == id)
}

fn receive(mut arrived: ResMut<Arrived>, mut input: Single<&mut EguiInput>, screen: Res<Screen>) {
    let new = page::take_typing();
    let new = new.as_chunks().0.iter().cloned();
    arrived
        .typed
        .extend(new.map(|[id, text, ending]| Typed { id, text, ending }));
    let has_taps = input
        .events
        .iter()
        .any(|event| matches!(event, Event::PointerButton { .. }));
    let is_stale = arrived.is_settled && !has_taps;
    let field = screen.context.memory(|memory| memory.focused());
    while let Some(typed) = arrived.typed.pop_front() {
        let Some(id) = field.filter(|id| id.value().to_string() == typed.id) else {
            if is_stale {
                continue;
            }
            return arrived.typed.push_front(typed);
        };
        text::replace(&screen.context, id, typed.text);
        if let Some(key) = Key::from_name(&typed.ending) {
            let presses = [true, false].map(|pressed| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            });
            input.events.splice(..0, presses);
        } else if typed.ending == "Blur" {
            screen
                .context
                .memory_mut(|memory| memory.surrender_focus(id));
        }
        if !typed.ending.is_empty() {
            break;
        }
    }
}

fn describe(hotspot: &Hotspot) -> Option<Value> {
    let (purpose, text) = match &hotspot.purpose {
        Purpose::Slide => return None,
        Purpose::Type(TextKind::Line, text) => ("line", &**text),
        Purpose::Type(TextKind::Paragraph, text) => ("paragraph", &**text),
        Purpose::Type(TextKind::Number, text) => ("number", &**text),
        Purpose::OpenFiles => ("open", ""),
        Purpose::Copy => ("copy", ""),
    };
    let rect = hotspot.rect;
    let area = [rect.left(), rect.top(), rect.width(), rect.height()];
    Some(json!({ "id": name(hotspot), "purpose": purpose, "text": text, "area": area }))
}

fn place_hotspots(screen: Res<Screen>, mut placed: Local<(Vec<Hotspot>, f32)>) {
    let zoom = screen.context.zoom_factor();
    if placed.0 != screen.hotspots || placed.1 != zoom {
        *placed = (screen.hotspots.clone(), zoom);
        let hotspots = screen.hotspots.iter().filter_map(describe).collect();
        page::place_hotspots(&Value::Array(hotspots).to_string(), zoom);
    }
}

/// The page's box follows egui's focus, which a dialog or the Tab key may have moved.
fn report_focus(mut arrived: ResMut<Arrived>, screen: Res<Screen>, pacing: Res<Pacing>) {
    let is_pressed = screen.context.input(|input| input.pointer.any_down());
    arrived.is_settled = pacing.is_idle() && !is_pressed;
    if !arrived.is_settled || !arrived.typed.is_empty() {
        return;
    }
    match focused(&screen) {
        Some(field) => {
            let state = TextEdit::load_state(&screen.context, field.id);
            let selection = state.and_then(|state| state.cursor.char_range());
            page::type_into(
                &name(field),
                selection.is_some_and(|range| !range.is_empty()),
            );
        }
        // A box that has scrolled out of view keeps the keyboard.
        None if screen.context.text_edit_focused() => {}
        None => page::stop_typing(),
    }
}
