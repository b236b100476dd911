//! The keyboard, gathered each frame and handed to the simulation each tick.

use bevy::input::keyboard::KeyboardFocusLost;
use bevy::prelude::*;
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};

use super::bindings::Bindings;
use super::desk::Desk;
use super::pace::Playback;
use super::previews;
use crate::sim::input::{ControlKey, Controls};
use crate::sim::stage::Stage;
use crate::timeline::Timeline;

/// Frames and ticks do not keep step, so a tap waits here until a tick has seen it once.
#[derive(Resource, Default)]
pub struct Latch {
    held: Controls,
    tapped: Controls,
}

impl Latch {
    fn hear(&mut self, keys: &ButtonInput<KeyCode>, bindings: &Bindings) {
        self.held = Controls::holding(
            ControlKey::ALL.into_iter().filter(|&control| keys.any_pressed(bindings.keys(control))),
        );
        for control in
            ControlKey::ALL.into_iter().filter(|&control| keys.any_just_pressed(bindings.keys(control)))
        {
            self.tapped.set(control, true);
        }
    }

    fn take(&mut self) -> Controls {
        Controls::holding(self.held.held().chain(std::mem::take(&mut self.tapped).held()))
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Latch>()
        .add_systems(
            PreUpdate,
            keep_keys_from_widgets.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(RunFixedMainLoop, gather.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(FixedPreUpdate, feed);
}

pub fn is_command_held(keys: &ButtonInput<KeyCode>) -> bool {
    keys.any_pressed([KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight])
}

pub fn gather(
    (keys, bindings): (Res<ButtonInput<KeyCode>>, Res<Bindings>),
    (desk, playback): (Res<Desk>, Res<Playback>),
    mut lost_focus: MessageReader<KeyboardFocusLost>,
    mut latch: ResMut<Latch>,
) {
    if lost_focus.read().count() > 0 || desk.is_typing || is_command_held(&keys) {
        *latch = Latch::default();
        return;
    }
    latch.hear(&keys, &bindings);
    if playback.paused {
        latch.tapped = Controls::default();
    }
}

/// The keys that are down now, and the pointer if any kind cares where it is.
pub fn live(world: &World) -> Controls {
    let mut live = world.resource::<Latch>().held;
    live.pointer = world
        .resource::<Desk>()
        .pointer
        .filter(|_| world.resource::<Stage>().kinds.iter().any(|(_, kind)| kind.watches_pointer()));
    live
}

pub fn feed(world: &mut World) {
    let mut controls = world.resource_mut::<Latch>().take();
    controls.pointer = live(world).pointer;
    if world.resource::<Timeline>().is_catching_up() {
        return;
    }
    if controls.held().next().is_some() && world.resource::<Timeline>().is_replaying(world) {
        previews::trace_ghost(world, 0.0);
        world
            .resource_mut::<Desk>()
            .notices
            .info("You have taken over from here. Ctrl+Z brings the old steering back.");
    }
    Timeline::with(world, |timeline, world| timeline.steer(world, controls));
}

/// Tab would give a widget the focus, and then arrows and Space would work it as they steer.
fn keep_keys_from_widgets(mut inputs: Query<&mut EguiInput>, desk: Res<Desk>) {
    for mut input in inputs.iter_mut().filter(|_| !desk.is_typing) {
        input.events.retain(|event| !matches!(event, egui::Event::Key { key, modifiers, pressed: true, .. } if !modifiers.command && *key != egui::Key::Escape));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many ticks see one tap that begins and ends within a frame.
    fn ticks_that_see_a_tap(frames_a_second: u32) -> usize {
        let (mut latch, mut keys, mut seen) = (Latch::default(), ButtonInput::default(), 0);
        for frame in 0..frames_a_second {
            keys.clear();
            if frame == 5 {
                keys.press(KeyCode::Space);
                keys.release(KeyCode::Space);
            }
            latch.hear(&keys, &Bindings::default());
            let ticks = (frame + 1) * 60 / frames_a_second - frame * 60 / frames_a_second;
            seen += (0..ticks).filter(|_| latch.take().holds(ControlKey::Jump)).count();
        }
        seen
    }

    #[test]
    fn a_tap_is_one_action_at_any_frame_rate() {
        assert_eq!([20, 60, 240].map(ticks_that_see_a_tap), [1, 1, 1]);
    }
}
