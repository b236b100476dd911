//! Keys and clicks take effect in the order that they were made.

use bevy::input::mouse::MouseButtonInput;
use bevy_egui::EguiInput;

use super::*;

#[test]
fn a_click_and_then_ctrl_s_within_one_frame_saves_what_was_clicked() {
    let home = Home::with(SCENE);
    let mut session = home.open("scene.toml");
    let pos = session
        .harness
        .get_by_role_and_label(Role::Slider, "ball gravity")
        .rect()
        .center();

    // This stands in for bevy_egui, which hands the window's events to the pacing.
    let world = session.world_mut();
    let mut input = EguiInput::default();
    input.events.push(egui::Event::PointerMoved(pos));
    for state in [ButtonState::Pressed, ButtonState::Released] {
        world.write_message(WindowEvent::MouseButtonInput(MouseButtonInput {
            button: MouseButton::Left,
            state,
            window: Entity::PLACEHOLDER,
        }));
        input.events.push(egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed: state.is_pressed(),
            modifiers: Modifiers::NONE,
        });
    }
    for key in [KeyCode::ControlLeft, KeyCode::KeyS] {
        world.write_message(key_event(key, ButtonState::Pressed));
    }
    let input = world.spawn(input).id();
    let context = session.harness.ctx.clone();
    let app = session.harness.state_mut();
    for _ in 0..6 {
        app.update();
        let paced = app.world_mut().get_mut::<EguiInput>(input).unwrap().take();
        let draw = |_: &mut egui::Ui| app.world_mut().run_schedule(EguiPrimaryContextPass);
        context.run_ui(paced, draw).textures_delta.clear();
    }
    assert_ne!(session.text(), SCENE);
    assert_eq!(home.read("scene.toml"), session.text());
}
