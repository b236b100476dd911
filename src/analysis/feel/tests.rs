use super::Figure::*;
use super::{FeelError, FeelRig};
use crate::scene::SceneFile;
use crate::sim::body::KindId;
use crate::sim::replay::Stage;

const JUMPER: &str = "gravity = 1800\ncontrol = { scheme = 'platformer', speed = 200, accel = 900, brake = 500, jump_height = 100 }";
const MOVES: &str = "box = [18, 40]\ngravity = 1800\ndash = {}\nwall_jump = { push = 200 }\ncontrol = { scheme = 'platformer', speed = 200, \
    accel = 900, turn_brake = 4000, jump_height = 100, fall_gravity = 2, fast_fall = 2, max_fall = 1000, corner_nudge = 5, step_up = 7 }";
const TANK: &str = "control = { scheme = 'tank', speed = 200, turn_rate = 90 }";

fn stage(kind: &str) -> Stage {
    let scene = SceneFile::parse(&format!("[kind.a]\n{kind}")).unwrap();
    scene.document.stage()
}

fn rig(stage: &Stage, tick_rate: f32) -> FeelRig {
    FeelRig::new(stage, KindId(0), tick_rate).unwrap()
}

#[test]
fn measured_figures_match_their_formulas() {
    let air_jumper = JUMPER.replace("}", ", air_jumps = 2 }");
    let hanger = JUMPER.replace("}", ", apex_gravity = 0.1, apex_speed = 100 }");
    let shaped = JUMPER.replace(
        "}",
        ", air_accel = 400, air_brake = 200 }\nbox = [20, 40]\nledge_grab = {}",
    );
    let slipper = "box = [10, 10]\ncontrol = { corner_nudge = 3 }";
    for (kind, figure, formula) in [
        (JUMPER, TimeToTopSpeed, 200.0 / 900.0),
        (JUMPER, StoppingDistance, 40.0),
        (JUMPER, JumpHeight, 100.0),
        (JUMPER, AirTime, 2.0 / 3.0),
        (JUMPER, JumpLength, 400.0 / 3.0),
        (MOVES, TurningDistance, 200.0 * 200.0 / 8000.0),
        (MOVES, JumpHeight, 100.0),
        (MOVES, FallTime, (200.0_f32 / 3600.0).sqrt()),
        (MOVES, FastFallTime, (200.0_f32 / 7200.0).sqrt()),
        (MOVES, DropToTopSpeed, 1000.0 * 1000.0 / 7200.0),
        (MOVES, SlideSpeed, 80.0),
        (MOVES, WallJumpDistance, 30.0 + 200.0 * 200.0 / 8000.0),
        (MOVES, DashDistance, 90.0),
        (MOVES, CornerSlipped, 5.0),
        (MOVES, LedgeStepped, 7.0),
        (MOVES, ClimbSpeed, 120.0),
        (&air_jumper, HeightWithAirJumps, 299.5),
        (&hanger, HangTime, 2.0 / 3.0),
        (&shaped, TimeToPeak, 1.0 / 3.0),
        (&shaped, JumpSpeed, 600.0),
        (&shaped, TimeToTopSpeedInAir, 0.5),
        (&shaped, StoppingDistanceInAir, 100.0),
        (&shaped, LedgeCaught, 140.0),
        (&shaped, LedgeClimbTime, 0.3),
        (slipper, CornerSlipped, 3.0),
        (TANK, TurningCircle, 800.0 / std::f32::consts::PI),
    ] {
        let got = rig(&stage(kind), 60.0).measure(figure).unwrap();
        assert!(
            (got / formula - 1.0).abs() < 0.002,
            "{figure:?}: {got}, not {formula}"
        );
    }
}

#[test]
fn each_solved_figure_measures_within_one_percent_of_what_was_typed() {
    let kinds = [
        JUMPER,
        TANK,
        &format!("drag = 0.4\n{JUMPER}"),
        "control = { scheme = 'thrust', accel = 600 }",
        "control = { scheme = 'eight-way' }",
    ];
    for (kind, rate) in kinds.into_iter().zip([60.0, 60.0, 144.0, 60.0, 30.0]) {
        let original = stage(kind);
        for figure in rig(&original, rate).figures {
            let is_time = figure.about().unit == "s";
            let wanted = if is_time { 0.45 } else { 73.0 };
            let edit = rig(&original, rate).solve(figure, wanted).unwrap();
            let mut tuned = original.clone();
            tuned.perform(&edit).unwrap();
            let got = rig(&tuned, rate).measure(figure).unwrap();
            assert!(
                (got / wanted - 1.0).abs() <= 0.01,
                "{figure:?} of {kind}: {got}"
            );
        }
    }
}

#[test]
fn each_figure_of_a_move_can_be_solved_for() {
    let kind = MOVES.replace(
        "step_up",
        "air_jumps = 1, apex_gravity = 0.5, jump_hold = 0.05, run_speed = 300, air_accel = 500, air_brake = 400, excess_brake = 300, step_up",
    );
    let kind = kind.replace(
        "dash = {}",
        "dash = { end_speed = 250 }\ncrouch = {}\nledge_grab = {}",
    );
    let original = stage(&(kind + "\n[[zone]]\nrect = [0, 0, 9, 9]\nladder = true"));
    let mut figures = rig(&original, 60.0).figures;
    assert_eq!(figures.len(), 34);
    figures.retain(|figure| *figure != StoppingDistance);
    for figure in figures {
        let mut rig = rig(&original, 60.0);
        let wanted = 1.2 * rig.measure(figure).unwrap();
        rig.solve(figure, wanted)
            .unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn a_figure_out_of_reach_is_refused_with_the_nearest() {
    let error = rig(&stage(JUMPER), 60.0).solve(AirTime, 500.0).unwrap_err();
    assert!(
        matches!(error, FeelError::OutOfReach { nearest, .. } if nearest < 30.0),
        "{error}"
    );
}
