//! Patrols that pace and wait, and cones of sight.

use crate::support::{Game, assert_near, at_rate, others, scene, wall};

const RATES: [u32; 3] = [30, 60, 240];
const WALKER: &str =
    "box = [20, 20]\ngravity = 1800\npatrol = { speed = 70, pace = true, wait = 0.25 }";

#[test]
fn a_walker_turns_at_a_ledge_and_at_a_wall_and_loses_no_time() {
    for floor in [
        "rect = [0, 90, 300, 100]",
        "line = [[0, 100], [300, 100]]\none_way = true",
    ] {
        let text = scene("", WALKER, "at = [200, 110]")
            + &wall(floor)
            + &wall("rect = [100, 100, 120, 200]");
        for rate in RATES {
            // It goes 90 px to the ledge and 160 px to the wall, and waits at each.
            let x = 130.0 + 70.0 * (5.0 - 0.5) - 250.0;
            at_rate(rate, &text)
                .step(5 * rate)
                .body()
                .assert_at(x, 110.0, 0.1);
        }
    }
}

#[test]
fn a_walker_goes_over_a_hill_and_stays_on_a_lift() {
    let hill =
        wall("polygon = [[200, 0], [300, 80], [400, 0]]") + &wall("rect = [500, 0, 520, 200]");
    let path = Game::new(&(scene("", WALKER, "at = [100, 10]") + &hill)).path(600);
    assert_near(
        path.iter().map(|body| body.at.x).fold(0.0, f32::max),
        490.0,
        0.1,
    );
    let lift = wall("rect = [100, 200, 200, 210]\npath = [[0, 0], [200, 100]]\nspeed = 120");
    let path = Game::new(&(scene("", WALKER, "at = [150, 220]") + &lift)).path(1200);
    assert!(path.iter().all(|body| body.at.y > 219.0));
}

#[test]
fn a_patrol_waits_at_each_point_for_the_same_time_at_any_tick_rate() {
    let text = scene(
        "",
        "patrol = { route = [[200, 100], [100, 100]], speed = 70, wait = 0.31 }",
        "at = [100, 100]",
    );
    for rate in RATES {
        let x = 100.0 + 70.0 * (4.0 - 0.62) - 200.0;
        at_rate(rate, &text)
            .step(4 * rate)
            .body()
            .assert_at(x, 100.0, 0.01);
    }
}

#[test]
fn a_cone_sees_to_its_rim_and_not_behind_or_through_a_wall() {
    let chases = |seek: &str, at: [i32; 2], more: &str| {
        let text = scene(
            "",
            &format!("seek = {{ target = 'b', {seek} }}"),
            "at = [300, 300]\nheading = 90",
        );
        Game::new(&(text + &others("b", "", &[at]) + more))
            .step(5)
            .body()
            .velocity
            .length()
            > 0.0
    };
    let cone = "sight = 200, cone = 90";
    assert!(chases(cone, [399, 400], "") && chases("cone = 90", [300, 700], ""));
    assert!(
        !chases(cone, [401, 400], "")
            && !chases(cone, [300, 200], "")
            && !chases("cone = 90", [300, 200], "")
    );
    assert!(!chases(
        cone,
        [300, 400],
        &wall("rect = [250, 340, 350, 350]")
    ));
}
