//! Lets a finger scroll a panel from anywhere, even from a slider or a number.
//!
//! A slider jumps to wherever it is pressed. So a touch on one is held back until it has moved far
//! enough to show its direction. Sideways it is a drag, and up or down it turns the mouse's wheel.

use bevy_egui::egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, vec2};

use crate::widgets::hotspots::{Hotspot, Purpose};

/// Points that a finger moves before its direction counts.
const SLOP: f32 = 8.0;
/// egui gives a press to a widget that it misses by up to this many points.
const NEAR_MISS: f32 = 5.0;

#[derive(Clone, Copy, Default)]
pub enum Swipe {
    #[default]
    None,
    /// A finger has come down here, and its press is the next button event.
    Touched(Pos2),
    Undecided(Pos2),
    /// The finger was last at this height.
    Scrolling(f32),
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

fn wheel(phase: TouchPhase, down: f32) -> Event {
    Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, down),
        phase,
        modifiers: Modifiers::NONE,
    }
}

fn takes_drags(hotspots: &[Hotspot], at: Pos2) -> bool {
    hotspots.iter().any(|hotspot| {
        matches!(hotspot.purpose, Purpose::Slide | Purpose::Type(..))
            && hotspot.rect.expand(NEAR_MISS).contains(at)
    })
}

impl Swipe {
    /// Returns the events that egui is to get in place of this one.
    pub fn filter(&mut self, event: Event, hotspots: &[Hotspot]) -> Vec<Event> {
        let (next, events) = match (*self, &event) {
            (Self::None | Self::Touched(_), &Event::Touch { phase, pos, .. }) => match phase {
                TouchPhase::Start if takes_drags(hotspots, pos) => {
                    (Self::Touched(pos), vec![event])
                }
                _ => (Self::None, vec![event]),
            },
            (Self::Touched(origin), Event::PointerButton { pressed: true, .. }) => {
                (Self::Undecided(origin), Vec::new())
            }
            (Self::Undecided(origin), &Event::PointerMoved(at)) => match at - origin {
                moved if moved.length() < SLOP => (*self, Vec::new()),
                moved if moved.x.abs() > moved.y.abs() => {
                    (Self::None, vec![button(origin, true), event])
                }
                moved => {
                    let scroll = vec![
                        wheel(TouchPhase::Start, 0.0),
                        wheel(TouchPhase::Move, moved.y),
                    ];
                    (Self::Scrolling(at.y), scroll)
                }
            },
            (Self::Undecided(origin), Event::PointerButton { pressed: false, .. }) => (
                Self::None,
                vec![button(origin, true), button(origin, false)],
            ),
            (Self::Undecided(_), Event::PointerGone) => (Self::None, vec![event]),
            (Self::Scrolling(last), Event::PointerMoved(at)) => (
                Self::Scrolling(at.y),
                vec![wheel(TouchPhase::Move, at.y - last)],
            ),
            (Self::Scrolling(_), Event::PointerButton { .. }) => (*self, Vec::new()),
            (Self::Scrolling(_), Event::PointerGone) => {
                (Self::None, vec![wheel(TouchPhase::End, 0.0), event])
            }
            _ => (*self, vec![event]),
        };
        *self = next;
        events
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{self, ScrollArea, TouchDeviceId, TouchId, pos2};

    use super::*;
    use crate::sim::params::Scale;
    use crate::widgets::fields::units::Lengths;
    use crate::widgets::hotspots;
    use crate::widgets::number::NumberField;

    /// The slider's value and the scrolled distance, after a finger has moved this far from it.
    fn after_touch(moved: egui::Vec2) -> (f32, f32) {
        let from = pos2(60.0, 140.0);
        let touch = |phase, pos| Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(0),
            phase,
            pos,
            force: None,
        };
        let mut events = vec![
            touch(TouchPhase::Start, from),
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(from + moved / 2.0),
            Event::PointerMoved(from + moved),
            button(from + moved, false),
            Event::PointerGone,
        ];
        events.reverse();
        let list = |ui: &mut egui::Ui, (value, offset, spots): &mut (f32, f32, Vec<Hotspot>)| {
            let area = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let label = ui.allocate_response(vec2(10.0, 120.0), egui::Sense::hover());
                let mut field = NumberField {
                    name: "",
                    scale: Scale::new("", 0.0, 100.0),
                    lengths: Lengths {
                        metre: 1.0,
                        tile: 1.0,
                    },
                    errors: &mut Vec::new(),
                };
                ui.horizontal(|ui| {
                    let row = crate::widgets::params::from_the_right(ui, |ui| {
                        field.with_slider(ui, &label, "", *value)
                    });
                    *value = row.1.unwrap_or(*value);
                });
                ui.add_space(900.0);
            });
            *offset = area.state.offset.y;
            *spots = hotspots::take(ui.ctx());
        };
        let harness = egui_kittest::Harness::builder().with_size([300.0, 300.0]);
        let mut harness = harness.build_ui_state(list, (0.0, 0.0, Vec::new()));
        let mut swipe = Swipe::default();
        while let Some(event) = events.pop() {
            for event in swipe.filter(event, &harness.state().2) {
                harness.event(event);
            }
            harness.step();
        }
        (harness.state().0, harness.state().1)
    }

    #[test]
    fn a_swipe_up_from_a_slider_scrolls_and_a_drag_or_a_tap_slides() {
        assert_eq!(after_touch(vec2(10.0, -100.0)), (0.0, 100.0));
        let (dragged, scrolled) = after_touch(vec2(100.0, -10.0));
        let (tapped, _) = after_touch(vec2(3.0, -3.0));
        assert!(
            scrolled == 0.0 && 0.0 < tapped && tapped < dragged,
            "{tapped}, {dragged}"
        );
    }
}
