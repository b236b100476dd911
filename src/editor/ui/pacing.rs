//! Gives each press and each release of a mouse button a frame of its own.
//!
//! egui looks at where the pointer is, and whether it is down, once a frame. At a few frames a second a
//! whole click or drag can fall inside one, and a slider would never see it.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{Event, PointerButton, TouchPhase};
use bevy_egui::{EguiInput, EguiPreUpdateSet};

pub fn plugin(app: &mut App) {
    let pace = pace
        .after(super::shortcuts::keep_keys_from_widgets)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, pace);
}

fn pace(mut input: Single<&mut EguiInput>, mut waiting: Local<VecDeque<Event>>) {
    for event in input.events.drain(..) {
        // A touch that the system takes away is never released, and its slider would follow the next one.
        if let Event::Touch {
            phase: TouchPhase::Cancel,
            pos,
            ..
        } = event
        {
            waiting.push_back(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed: false,
                modifiers: default(),
            });
        }
        waiting.push_back(event);
    }
    input.events = next_batch(&mut waiting);
}

/// One button event alone, or else all that comes before the next.
fn next_batch(waiting: &mut VecDeque<Event>) -> Vec<Event> {
    let button = waiting
        .iter()
        .position(|event| matches!(event, Event::PointerButton { .. }));
    waiting
        .drain(..button.map_or(waiting.len(), |place| place.max(1)))
        .collect()
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{self, Slider};

    use super::*;

    #[test]
    fn a_click_that_falls_inside_one_frame_moves_a_slider_only_when_it_is_paced() {
        let (pos, button, modifiers) = (egui::pos2(60.0, 9.0), PointerButton::Primary, default());
        let click = [true, false].map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        });
        let events = [
            &[Event::PointerMoved(pos)][..],
            &click,
            &[Event::PointerMoved(egui::pos2(300.0, 300.0))],
        ]
        .concat();
        let slid = |batch: fn(&mut VecDeque<Event>) -> Vec<Event>| {
            let (context, mut waiting, mut value) =
                (egui::Context::default(), VecDeque::new(), 0.0);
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
