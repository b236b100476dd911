//! Stomps, crushes, moving zones, doors, safe times, and exits that wait for everything.

use wanderlab::{Outcome, RuleTouch, SceneFile, Stage};

use crate::support::{
    Folder, Game, assert_near, at_rate, highest, hold, others, player, rule, scene, wall, zone,
};

const RATES: [u32; 3] = [30, 60, 240];

#[test]
fn a_touch_counts_from_the_side_that_it_began_on_and_no_other() {
    let body = others("thing", "box = [40, 40]", &[[300, 300]]);
    let ball = others("thing", "radius = 20", &[[300, 300]]);
    let diamond =
        "\n[[zone]]\nname = 'thing'\npolygon = [[270, 290], [330, 280], [330, 320], [270, 310]]\n"
            .to_owned();
    for thing in [body, ball, zone("thing", [280, 280, 320, 320]), diamond] {
        for (start, side) in [
            ("at = [305, 400]\nvelocity = [0, -900]", "above"),
            ("at = [200, 305]\nvelocity = [900, 0]", "side"),
            ("at = [295, 200]\nvelocity = [0, 900]", "below"),
        ] {
            for (rate, from) in RATES
                .into_iter()
                .flat_map(|rate| ["above", "side", "below"].map(|from| (rate, from)))
            {
                let text = scene("", "box = [10, 10]", start)
                    + &thing
                    + &rule("a", "thing", "win")
                    + &format!("from = '{from}'");
                let is_won = at_rate(rate, &text).step(rate / 5).progress().outcome == Outcome::Won;
                assert_eq!(
                    is_won,
                    from == side,
                    "{thing} from {side}, asking for {from} at {rate}"
                );
            }
        }
    }
}

#[test]
fn a_stomp_bounces_the_player_from_the_enemys_top_and_removes_it() {
    for (rate, solid) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "solid = true")])
    {
        let text = scene("", &(player("") + solid), "at = [310, 200]")
            + &others(
                "enemy",
                &format!("box = [24, 24]\ngravity = 1800\n{solid}"),
                &[[300, 12]],
            )
            + &rule("a", "enemy", "launch")
            + "from = 'above'\nvelocity = [0, 600]"
            + &rule("enemy", "a", "remove")
            + "from = 'below'"
            + &rule("a", "enemy", "lose")
            + "from = 'side'";
        let mut game = at_rate(rate, &text);
        assert_near(highest(&game.step(rate / 2).path(rate / 2)), 144.0, 0.5);
        assert_eq!(
            (game.bodies().len(), game.progress().outcome),
            (1, Outcome::Open)
        );
    }
}

#[test]
fn only_a_body_that_has_nowhere_to_go_is_crushed_and_only_once() {
    let press = wall("rect = [0, 100, 400, 140]\npath = [[0, 0], [0, -95]]");
    let pusher = wall("rect = [100, 0, 150, 60]\npath = [[0, 0], [140, 0]]");
    let lift = wall("rect = [100, -10, 300, 0]\npath = [[0, 0], [0, 200]]");
    let backstop = wall("rect = [300, 0, 350, 60]");
    for (terrain, crushes) in [
        (press.clone(), 1),
        (pusher.clone() + &backstop, 1),
        (pusher, 0),
        (lift, 0),
        (press + &zone("crush", [900, 0, 910, 10]), 0),
    ] {
        for (rate, solid) in RATES
            .into_iter()
            .flat_map(|rate| [(rate, ""), (rate, "solid = true")])
        {
            let text = scene("", &(player("") + solid), "at = [200, 20]")
                + &terrain
                + &rule("a", "crush", "notify");
            assert_eq!(
                at_rate(rate, &text)
                    .step(2 * rate)
                    .messages::<RuleTouch>()
                    .len(),
                crushes,
                "{terrain} at {rate}"
            );
        }
    }
}

#[test]
fn a_fast_saw_is_not_missed_even_at_the_tip_of_its_path() {
    for rate in [10, 60, 240] {
        let outcome = |reach: i32| {
            let saw = zone("saw", [400, 90, 404, 110])
                + &format!("path = [[0, 0], [-{reach}, 0]]\nspeed = 1234");
            let text =
                scene("", "box = [4, 4]", "at = [200, 100]") + &saw + &rule("a", "saw", "lose");
            at_rate(rate, &text).step(rate / 5).progress().outcome
        };
        assert_eq!(
            [197, 199, 400].map(outcome),
            [Outcome::Open, Outcome::Lost, Outcome::Lost]
        );
    }
}

#[test]
fn a_switch_opens_the_walls_of_its_name_and_no_others() {
    let text = scene("", &player(""), "at = [100, 20]")
        + &wall("name = 'gate'\nrect = [300, 0, 310, 200]")
        + &wall("name = 'gate'\nrect = [400, 0, 410, 200]")
        + &wall("name = 'other'\nrect = [500, 0, 510, 200]")
        + &zone("switch", [20, 0, 30, 30])
        + &rule("a", "switch", "open")
        + "wall = 'gate'"
        + &hold(&["right"], 0, 60)
        + &hold(&["left"], 60, 130)
        + &hold(&["right"], 130, 999);
    let mut game = Game::new(&text);
    game.step(60).body().assert_at(291.0, 20.0, 0.01);
    game.step(240).body().assert_at(491.0, 20.0, 0.01);
    assert_eq!(game.0.world().resource::<Stage>().shaped_walls().count(), 1);
}

#[test]
fn a_guard_takes_the_short_way_once_a_door_has_opened() {
    let text = scene(
        "",
        "seek = { target = [400, 50], speed = 100, around_walls = true }",
        "at = [200, 50]",
    ) + &wall("name = 'gate'\nrect = [300, 0, 310, 650]")
        + &others("b", "gravity = 200", &[[50, 100]])
        + &zone("switch", [0, 0, 100, 60])
        + &rule("b", "switch", "open")
        + "wall = 'gate'";
    Game::new(&text)
        .step(240)
        .body()
        .assert_at(400.0, 50.0, 0.01);
}

#[test]
fn a_safe_time_holds_off_an_enemy_and_not_a_pit() {
    let respawns = |hazard: &str, safe_time: f32, rate: u32| {
        let text = scene("", "", "at = [100, 100]")
            + hazard
            + &rule("a", "thing", "respawn")
            + &format!("safe_time = {safe_time}");
        at_rate(rate, &text)
            .step(rate * 5 / 2)
            .messages::<RuleTouch>()
            .len()
    };
    let enemy = others("thing", "", &[[100, 100]]);
    for rate in RATES {
        assert_eq!(respawns(&enemy, 1.0, rate), 3);
        assert!(respawns(&zone("thing", [0, 0, 200, 200]), 1.0, rate) > 10);
    }
}

#[test]
fn an_exit_that_needs_all_opens_with_the_last_coin_however_it_goes() {
    let level = |coins: &[[i32; 2]], more: &str| {
        scene("", "", "at = [100, 100]\nvelocity = [300, 0]")
            + &others("coin", "", coins)
            + &zone("exit", [150, 0, 900, 200])
            + &rule("a", "coin", "collect")
            + &rule("a", "exit", "win")
            + "score = 'all'\n"
            + more
    };
    let outcomes =
        |text: String| [40, 80].map(|ticks| Game::new(&text).step(ticks).progress().outcome);
    assert_eq!(outcomes(level(&[], "")), [Outcome::Won; 2]);
    assert_eq!(
        outcomes(level(&[[200, 100], [400, 100]], "")),
        [Outcome::Open, Outcome::Won]
    );
    assert_eq!(
        outcomes(level(&[[200, 100], [400, 500]], "")),
        [Outcome::Open; 2]
    );
    assert_eq!(
        outcomes(level(&[[400, 500]], "[[clear]]\ntick = 50\nkind = 'coin'")),
        [Outcome::Open, Outcome::Won]
    );
}

#[test]
fn a_mistake_in_a_new_key_is_named() {
    for (keys, then, words) in [
        ("from = 'top'", "win", "above"),
        ("score = 'every'", "win", "all"),
        ("", "open", "wall = "),
    ] {
        let text = scene("", "", "") + &rule("a", "crush", then) + keys;
        let message = SceneFile::parse(&text).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_search_runs_crouches_swims_climbs_ledges_and_opens_doors() {
    for (needs, kind, terrain) in [
        (
            "run_speed = 480",
            "control",
            zone("pit", [300, 0, 560, 8]) + &rule("a", "pit", "lose"),
        ),
        ("crouch = {}", "", wall("rect = [300, 24, 400, 720]")),
        ("ledge_grab = {}", "", wall("rect = [300, 0, 400, 135]")),
        (
            "swim = true",
            "zone",
            wall("rect = [300, 0, 400, 300]") + &zone("water", [200, 0, 300, 300]),
        ),
        (
            "[[rule]]\nwhen = 'a'\ntouches = 'switch'\nthen = 'open'\nwall = 'gate'",
            "zone",
            wall("name = 'gate'\nrect = [300, 0, 400, 720]") + &zone("switch", [0, 100, 20, 120]),
        ),
    ] {
        for has_it in [true, false] {
            let given = |place: &str| if has_it && kind == place { needs } else { "" };
            let text = scene(
                "size = [700, 400]",
                &(player(given("control")) + given("")),
                "at = [100, 20]",
            ) + &terrain
                + given("zone")
                + &zone("exit", [650, 0, 700, 50])
                + &rule("a", "exit", "win");
            let done = Folder::with_scene(&text).call("solve scene.toml");
            assert_eq!(
                done.status.code(),
                Some(i32::from(!has_it)),
                "{needs}: {has_it}"
            );
        }
    }
}
