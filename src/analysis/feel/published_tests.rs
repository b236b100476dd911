//! The published presets against frame-by-frame models of their games' rules, and typing those
//! games' numbers into Feel.

use bevy::prelude::*;

use super::FeelRig;
use super::Figure::{self, *};
use super::presets::{self, PUBLISHED};
use crate::scene::SceneFile;
use crate::sim::body::ControlKey::{self, Dash, Jump, Right, Run};
use crate::sim::body::KindId;
use crate::sim::character::Control;
use crate::sim::replay::{Action, Owner, Stage};

const FRAME: f32 = 1.0 / 60.0;
const KIND: KindId = KindId(0);

/// Keys, and the frames for which they are held.
type Script<'a> = &'a [(&'a [ControlKey], u32)];

fn stage(control: &str) -> Stage {
    let text =
        format!("[kind.a]\ngravity = 1800\ncontrol = {{ scheme = 'platformer', {control} }}");
    SceneFile::parse(&text).unwrap().document.stage()
}

fn control(stage: &Stage) -> Control {
    stage
        .kinds
        .get(KIND)
        .unwrap()
        .get::<Control>()
        .unwrap()
        .clone()
}

fn perform(stage: &mut Stage, edits: Vec<Action>) {
    edits.iter().for_each(|edit| stage.perform(edit).unwrap());
}

fn preset(nth: usize, cell: f32) -> Stage {
    let mut stage = stage("");
    let edits = PUBLISHED[nth].apply(Owner::Kind(KIND), &control(&stage), None, cell);
    perform(&mut stage, edits);
    stage
}

/// These games change the velocity first, and then move by it for a whole frame.
#[derive(Default)]
struct Model {
    position: Vec2,
    velocity: Vec2,
    before: Vec<ControlKey>,
    hold_frames: u32,
    dash_frames: u32,
}

fn approach(from: f32, to: f32, rate: f32) -> f32 {
    from + (to - from).clamp(-rate * FRAME, rate * FRAME)
}

impl Model {
    fn is_pressed(&self, key: ControlKey, keys: &[ControlKey]) -> bool {
        keys.contains(&key) && !self.before.contains(&key)
    }

    fn nimble(&mut self, keys: &[ControlKey]) {
        if self.is_pressed(Dash, keys) {
            (self.dash_frames, self.hold_frames) = (10, 0);
        }
        if self.dash_frames > 0 {
            self.dash_frames -= 1;
            self.velocity = Vec2::X * if self.dash_frames > 0 { 240.0 } else { 160.0 };
            return;
        }
        let is_grounded = self.position.y == 0.0;
        let (right, jump) = (keys.contains(&Right), keys.contains(&Jump));
        let rate = if right && self.velocity.x > 90.0 {
            400.0
        } else {
            1000.0
        };
        let share = if is_grounded { 1.0 } else { 0.65 };
        self.velocity.x = approach(
            self.velocity.x,
            if right { 90.0 } else { 0.0 },
            rate * share,
        );
        let gravity = if jump && self.velocity.y.abs() < 40.0 {
            450.0
        } else {
            900.0
        };
        self.velocity.y = approach(self.velocity.y, -160.0, gravity);
        if is_grounded && self.is_pressed(Jump, keys) {
            self.hold_frames = 12;
        }
        if jump && self.hold_frames > 0 {
            (self.velocity.y, self.hold_frames) = (105.0, self.hold_frames - 1);
        } else {
            self.hold_frames = 0;
        }
    }

    fn bounding(&mut self, keys: &[ControlKey]) {
        let is_grounded = self.position.y == 0.0;
        let top_speed = if keys.contains(&Run) { 150.0 } else { 90.0 };
        if keys.contains(&Right) && (is_grounded || self.velocity.x < top_speed) {
            self.velocity.x = approach(self.velocity.x, top_speed, 200.0);
        } else if is_grounded {
            self.velocity.x = approach(self.velocity.x, 0.0, 180.0);
        }
        let gravity = if keys.contains(&Jump) && self.velocity.y > 0.0 {
            450.0
        } else {
            1575.0
        };
        self.velocity.y = approach(self.velocity.y, -270.0, gravity);
        if is_grounded && self.is_pressed(Jump, keys) {
            // The speeds from which whole frames peak at 66 px and at 82.5 px.
            self.velocity.y = if self.velocity.x > 149.0 {
                268.8
            } else {
                240.0
            };
        }
    }
}

/// The furthest apart that the preset and the model are after any frame, and how their peaks differ.
fn differences(stage: &Stage, rules: fn(&mut Model, &[ControlKey]), script: Script) -> (f32, f32) {
    let mut rig = FeelRig::new(stage, KIND, 60.0).unwrap();
    rig.begin(Vec2::X, None);
    let start = rig.position();
    let mut model = Model::default();
    let (mut apart, mut peaks) = (0.0_f32, Vec2::ZERO);
    for &(keys, frames) in script {
        for _ in 0..frames {
            rules(&mut model, keys);
            model.position = (model.position + model.velocity * FRAME).max(Vec2::ZERO);
            model.velocity.y *= f32::from(model.position.y > 0.0);
            model.before = keys.to_vec();
            let own = rig.step(keys).position() - start;
            apart = apart.max(own.distance(model.position));
            peaks = peaks.max(Vec2::new(own.y, model.position.y));
        }
    }
    (apart, (peaks.x - peaks.y).abs())
}

#[test]
fn each_preset_stays_near_a_frame_by_frame_model_of_its_game() {
    let nimble: [Script; 4] = [
        &[(&[Jump], 60)],
        &[(&[Jump], 3), (&[], 40)],
        &[(&[Right], 20), (&[Right, Jump], 20), (&[], 40)],
        &[(&[Right, Jump], 15), (&[Right, Dash], 40), (&[], 20)],
    ];
    let bounding: [Script; 4] = [
        &[(&[Jump], 70)],
        &[(&[Jump], 6), (&[], 40)],
        &[(&[Right], 40), (&[Right, Jump], 20), (&[], 60)],
        &[(&[Right, Run], 60), (&[Right, Run, Jump], 2), (&[Jump], 70)],
    ];
    let worst = |stage: Stage, rules, scripts: [Script; 4]| {
        let each = scripts.map(|script| Vec2::from(differences(&stage, rules, script)));
        each.into_iter().fold(Vec2::ZERO, Vec2::max)
    };
    // These are the figures in `docs/moves.md`.
    let found = [
        worst(
            preset(0, 8.0),
            Model::nimble as fn(&mut Model, &[ControlKey]),
            nimble,
        ),
        worst(preset(1, 16.0), Model::bounding, bounding),
    ];
    assert_eq!(
        found.map(|own| ((own * 10.0).ceil() / 10.0).to_array()),
        [[3.7, 1.3], [2.9, 1.2]]
    );
}

#[track_caller]
fn assert_measures(stage: &Stage, figures: &[(Figure, f32)]) {
    for &(figure, wanted) in figures {
        let got = FeelRig::new(stage, KIND, 60.0)
            .unwrap()
            .measure(figure)
            .unwrap();
        assert!(
            (got / wanted - 1.0).abs() < 0.002,
            "{figure:?} is {got}, not {wanted}"
        );
    }
}

#[test]
fn the_presets_measure_as_published_on_any_cell_and_another_preset_clears_them() {
    let nimble = [
        (JumpSpeed, 420.0),
        (HeldRise, 84.0),
        (DashSpeed, 960.0),
        (DashEndSpeed, 640.0),
        (ExcessTime, 0.225),
        (CrouchSpeed, 120.0),
    ];
    assert_measures(&preset(0, 32.0), &nimble);
    let mut stage = preset(1, 32.0);
    let bounding = [
        (JumpHeight, 132.0),
        (RunningJumpHeight, 165.0),
        (RunningSpeed, 300.0),
        (FallingGravity, 3150.0),
        (ReleaseGravity, 3150.0),
    ];
    assert_measures(&stage, &bounding);
    let edits = presets::apply(1, Owner::Kind(KIND), &control(&stage), None, 32.0);
    perform(&mut stage, edits);
    let tight = control(&stage);
    assert_eq!(
        (
            tight.run_speed,
            tight.jump.air_brake,
            tight.jump.release_gravity
        ),
        (None, None, 1.0)
    );
}

fn typed(control: &str, figures: &[(Figure, f32)]) -> Stage {
    let mut stage = stage(control);
    let mut before = Vec::new();
    for &(figure, wanted) in figures {
        let mut rig = FeelRig::new(&stage, KIND, 60.0).unwrap();
        perform(
            &mut stage,
            rig.solve_keeping(figure, wanted, &before).unwrap(),
        );
        before.push(figure);
    }
    stage
}

#[test]
fn any_two_figures_of_a_jump_hold_in_either_order_and_so_does_a_falling_gravity() {
    let arc = [
        (JumpHeight, 70.0),
        (JumpSpeed, 260.0),
        (TimeToPeak, 0.45),
        (RisingGravity, 600.0),
    ];
    for control in ["", "jump_hold = 0.1, apex_gravity = 0.5, apex_speed = 40"] {
        for first in arc {
            for second in arc.into_iter().filter(|second| *second != first) {
                let figures = [
                    (FallingGravity, 1575.0),
                    first,
                    (ReleaseGravity, 1400.0),
                    second,
                ];
                assert_measures(&typed(control, &figures), &figures);
            }
        }
    }
    let round = control(&typed(
        "",
        &[
            (JumpSpeed, 240.0),
            (RisingGravity, 450.0),
            (FallingGravity, 1575.0),
        ],
    ));
    assert_eq!((round.jump.height, round.fall.gravity), (64.0, 3.5));
}

#[test]
fn a_time_to_the_peak_that_the_hold_alone_outlasts_is_refused() {
    let mut rig = FeelRig::new(&stage("jump_hold = 0.3"), KIND, 60.0).unwrap();
    let error = rig.solve_keeping(TimeToPeak, 0.2, &[]).unwrap_err();
    assert!(error.to_string().contains("the nearest is 0.3"), "{error}");
}
