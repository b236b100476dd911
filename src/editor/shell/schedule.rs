//! The order of a frame: input and requests, then the ticks, and then the user interface.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

/// The steps before a frame's ticks. They are in the `RunFixedMainLoop` schedule.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum FrameSet {
    Input,
    /// Carries out what the user has asked for.
    Requests,
    /// Checks on things outside the program, such as a file or a file dialog.
    Poll,
    /// Catches up with a seek, and decides how many ticks this frame runs.
    Clocks,
}

/// The steps that draw the window. They are in the `EguiPrimaryContextPass` schedule.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum UiSet {
    Begin,
    /// Lays out the panels, runs the widgets in their slots, and leaves the rest to the arena.
    Panels,
    Camera,
    /// The mouse in the arena.
    Tools,
    /// Paints the arena.
    Paint,
    /// Cards and windows that float over the arena.
    Floating,
    Dialog,
    /// Every widget has been drawn.
    Finish,
}

/// Set by any system whose work in this frame is unfinished and will change the picture. The window
/// does not rest, and a screenshot waits.
#[derive(Resource, Default)]
pub struct Busy(pub bool);

pub fn plugin(app: &mut App) {
    let before_ticks = (
        FrameSet::Input,
        FrameSet::Requests,
        FrameSet::Poll,
        FrameSet::Clocks,
    );
    let drawing = (
        UiSet::Begin,
        UiSet::Panels,
        UiSet::Camera,
        UiSet::Tools,
        UiSet::Paint,
        UiSet::Floating,
        UiSet::Dialog,
        UiSet::Finish,
    );
    app.init_resource::<Busy>()
        .add_systems(First, |mut busy: ResMut<Busy>| busy.0 = false)
        .configure_sets(EguiPrimaryContextPass, drawing.chain())
        .configure_sets(
            RunFixedMainLoop,
            before_ticks
                .chain()
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        );
}
