//! Gives each press and each release of a mouse button a frame of its own.
//!
//! egui checks where the pointer is, and whether it is down, once a frame. At a few frames a second
//! a whole click or drag can fall inside one frame, and a slider would never see it.

use std::collections::VecDeque;
use std::ops::Range;

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, PointerButton, TouchPhase};
use bevy_egui::{EguiInput, EguiPreUpdateSet};

use super::swipe::Swipe;
use crate::editor::shell::Screen;

pub fn plugin(app: &mut App) {
    let pace = pace
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.init_resource::<Pacing>().add_systems(PreUpdate, pace);
}

/// Button events are numbered as they arrive, so that a shortcut can wait for those before it.
#[derive(Resource, Default)]
pub struct Pacing {
    waiting: VecDeque<Event>,
    swipe: Swipe,
    /// The numbers of the button events that have arrived in this frame.
    pub arrived: Range<usize>,
    /// How many button events the widgets have seen in earlier frames.
    pub handled: usize,
}

impl Pacing {
    /// Whether the widgets have seen every event so far.
    #[cfg(not(feature = "app"))]
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty()
    }
}

fn is_button(event: &Event) -> bool {
    matches!(event, Event::PointerButton { .. })
}

/// Tab would give a widget the focus, and then the arrows and Space would work it as they steer.
fn is_game_key(event: &Event) -> bool {
    matches!(event, Event::Key { key, modifiers, pressed: true, .. }
        if !modifiers.command && *key != Key::Escape)
}

pub fn pace(mut input: Single<&mut EguiInput>, mut pacing: ResMut<Pacing>, screen: Res<Screen>) {
    let buttons = |events: &VecDeque<Event>| events.iter().filter(|event| is_button(event)).count();
    pacing.handled = pacing.arrived.end - buttons(&pacing.waiting);
    let mut swipe = pacing.swipe;
    let events = input.events.drain(..);
    for event in events.flat_map(|event| swipe.filter(event, &screen.hotspots)) {
        // A cancelled touch is never released, and its slider would follow the next touch.
        if let Event::Touch { phase, pos, .. } = event
            && phase == TouchPhase::Cancel
        {
            pacing.waiting.push_back(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed: false,
                modifiers: default(),
            });
        }
        if screen.is_typing || !is_game_key(&event) {
            pacing.waiting.push_back(event);
        }
    }
    pacing.swipe = swipe;
    pacing.arrived = pacing.arrived.end..pacing.handled + buttons(&pacing.waiting);
    input.events = next_batch(&mut pacing.waiting);
}

/// Takes one button event alone, or else all the events before the next button event.
fn next_batch(waiting: &mut VecDeque<Event>) -> Vec<Event> {
    // The end of a swipe would wipe out any scrolling in its own frame.
    let ends_swipe = |event: &Event| {
        matches!(
            event,
            Event::MouseWheel {
                phase: TouchPhase::End,
                ..
            }
        )
    };
    let next_button = waiting
        .iter()
        .position(|event| is_button(event) || ends_swipe(event));
    let count = next_button.map_or(waiting.len(), |index| index.max(1));
    waiting.drain(..count).collect()
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{self, Slider};

    use super::*;

    #[test]
    fn a_click_that_falls_inside_one_frame_moves_a_slider_only_when_it_is_paced() {
        let pos = egui::pos2(60.0, 9.0);
        let [press, release] = [true, false].map(|pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: default(),
        });
        let away = Event::PointerMoved(egui::pos2(300.0, 300.0));
        let events = [Event::PointerMoved(pos), press, release, away];
        let slid = |batch: fn(&mut VecDeque<Event>) -> Vec<Event>| {
            let context = egui::Context::default();
            let mut waiting = VecDeque::new();
            let mut value = 0.0;
            for frame in 0..8 {
                waiting.extend(events.iter().filter(|_| frame == 2).cloned());
                let input = egui::RawInput {
                    events: batch(&mut waiting),
                    time: Some(0.25 * f64::from(frame)),
                    ..default()
                };
                context
                    .run_ui(input, |ui| _ = ui.add(Slider::new(&mut value, 0.0..=1.0)))
                    .textures_delta
                    .clear();
            }
            value
        };
        assert_eq!(slid(|waiting| waiting.drain(..).collect()), 0.0);
        assert!((0.5..0.7).contains(&slid(next_batch)));
    }
}
