//! Rules happen at their moment inside the tick, so they give the same answer at any tick rate.

use bevy::prelude::*;
use wanderlab::{BodyContact, Effect, Outcome, RuleTouch, WallContact};

use crate::support::{
    Folder, Game, OPEN, assert_near, at_rate, highest, hold, others, player, rule, scene, wall,
    zone,
};

const RATES: [u32; 4] = [10, 30, 60, 240];

fn shot(more: &str) -> String {
    scene(OPEN, "radius = 2", "at = [100, 100]\nvelocity = [1500, 0]") + more
}

fn launch(zone: &str, velocity: [i32; 2]) -> String {
    rule("a", zone, "launch") + &format!("velocity = {velocity:?}\n")
}

#[test]
fn only_the_first_of_two_things_in_a_row_is_reached_whatever_the_order_of_their_rules() {
    for rate in RATES {
        let row = zone("spikes", [300, 0, 304, 200]) + &zone("flag", [304, 0, 400, 200]);
        let rules = rule("a", "flag", "checkpoint") + &rule("a", "spikes", "respawn");
        at_rate(rate, &shot(&(row + &rules)))
            .step(rate)
            .body()
            .assert_at(100.0, 100.0, 0.0);

        let row = zone("flag", [296, 90, 300, 200]) + &zone("spikes", [302, 0, 400, 200]);
        let rules = rule("a", "spikes", "respawn") + &rule("a", "flag", "checkpoint");
        at_rate(rate, &shot(&(row + &rules)))
            .step(rate)
            .body()
            .assert_at(298.0, 145.0, 0.0);

        let row = zone("exit", [300, 0, 304, 200]) + &zone("lava", [304, 0, 400, 200]);
        let rules = rule("a", "lava", "lose") + &rule("a", "exit", "win");
        assert_eq!(
            at_rate(rate, &shot(&(row + &rules)))
                .step(rate)
                .progress()
                .outcome,
            Outcome::Won
        );
    }
}

#[test]
fn a_goal_counts_before_a_hazard_and_not_behind_one() {
    for (rate, then) in RATES
        .into_iter()
        .flat_map(|rate| ["respawn", "remove", "lose"].map(|then| (rate, then)))
    {
        let is_won = |goal: [i32; 4]| {
            let hazard = zone("lava", [310, 0, 320, 200]) + &rule("a", "lava", then);
            let text = shot(&hazard) + &format!("[goal]\ngather = 'a'\ninto = {goal:?}");
            at_rate(rate, &text).step(rate).progress().outcome == Outcome::Won
        };
        assert!(
            is_won([302, 0, 304, 200]) && !is_won([322, 0, 324, 200]),
            "{then} at {rate}"
        );
    }
}

#[test]
fn one_shot_takes_the_first_target_and_one_coin_goes_to_the_first_comer() {
    for rate in RATES {
        let targets = others("b", "", &[[360, 100], [340, 100], [320, 100], [300, 100]]);
        let text = shot(&(targets + &rule("a", "b", "collect") + &rule("a", "b", "remove")));
        let mut game = at_rate(rate, &text);
        let left: Vec<f32> = game
            .step(rate)
            .bodies()
            .iter()
            .map(|body| body.at.x)
            .collect();
        assert_eq!(
            (game.progress().score, left),
            (1, vec![360.0, 340.0, 320.0]),
            "{rate}"
        );

        let rival = "[[spawn]]\nkind = 'a'\nat = [495, 100]\nvelocity = [-1500, 0]\n".to_owned();
        let rules = rule("a", "b", "collect") + &rule("a", "b", "remove");
        let mut game = at_rate(
            rate,
            &shot(&(rival + &others("b", "", &[[300, 100]]) + &rules)),
        );
        assert_eq!(game.step(rate).bodies().len(), 1);
        assert_eq!(
            game.body().velocity.x,
            1500.0,
            "the one that was 5 px nearer has gone, at {rate}"
        );
    }
}

#[test]
fn an_exit_that_was_passed_before_the_last_coin_stays_shut() {
    for rate in RATES {
        let outcome = |exit: [i32; 4]| {
            let level = others("coin", "radius = 1", &[[310, 100]]) + &zone("exit", exit);
            let rules = rule("a", "coin", "collect") + &rule("a", "exit", "win") + "score = 1";
            at_rate(rate, &shot(&(level + &rules)))
                .step(rate)
                .progress()
                .outcome
        };
        assert_eq!(outcome([300, 0, 302, 200]), Outcome::Open, "{rate}");
        assert_eq!(outcome([300, 0, 308, 200]), Outcome::Won, "{rate}");
    }
}

#[test]
fn a_body_touches_as_its_new_kind_from_the_moment_that_it_changes() {
    for rate in RATES {
        let row = zone("fire", [300, 0, 302, 200]) + &zone("gate", [310, 0, 312, 200]);
        let rules =
            rule("a", "gate", "lose") + &rule("b", "gate", "win") + &rule("a", "fire", "become");
        let text = shot(&("[kind.b]\nradius = 2\n".to_owned() + &row + &rules + "kind = 'b'"));
        assert_eq!(
            at_rate(rate, &text).step(rate).progress().outcome,
            Outcome::Won,
            "{rate}"
        );
    }
}

#[test]
fn a_guard_that_stands_on_the_start_catches_the_player_again() {
    let text = scene("", "control = { scheme = 'eight-way' }", "at = [100, 100]")
        + &others("guard", "", &[[105, 100]])
        + &rule("a", "guard", "respawn")
        + &hold(&["right"], 30, 90);
    let mut game = Game::new(&text);
    game.step(90).body().assert_at(100.0, 100.0, 0.0);
    assert_eq!(game.messages::<RuleTouch>().len(), 90);
}

#[test]
fn a_spring_throws_from_its_edge_and_at_the_moment_of_the_touch() {
    for (rate, drop) in [30, 60, 240]
        .into_iter()
        .flat_map(|rate| [(rate, 180.0), (rate, 183.0), (rate, 187.0)])
    {
        for solid in [false, true] {
            let text = scene(
                "",
                &(player("") + &format!("solid = {solid}")),
                &format!("at = [300, {}]", 120.0 + drop),
            ) + &zone("spring", [280, 90, 320, 100])
                + &launch("spring", [0, 600]);
            let flown = 0.8 - f32::sqrt(2.0 * drop / 1800.0);
            let height = 120.0 + 600.0 * flown - 900.0 * flown * flown;
            at_rate(rate, &text)
                .step(rate * 4 / 5)
                .body()
                .assert_at(300.0, height, 0.05);
        }
    }
}

#[test]
fn a_runner_goes_on_running_over_a_spring() {
    for (rate, control) in [30, 60, 240]
        .into_iter()
        .flat_map(|rate| [(rate, ""), (rate, "accel = 2400")])
    {
        let text = scene("", &player(control), "at = [100, 20]\nvelocity = [240, 0]")
            + &zone("spring", [212, 0, 240, 300])
            + &launch("spring", [0, 900])
            + &hold(&["right"], 0, 999);
        let mut game = at_rate(rate, &text);
        // With `accel`, it takes 0.1 s to get its speed back, and loses 12 px.
        let x = if control.is_empty() { 340.0 } else { 328.0 };
        let flown = 1.0 - 103.0 / 240.0;
        game.step(rate)
            .body()
            .assert_at(x, 20.0 + 900.0 * flown - 900.0 * flown * flown, 1.4);
        assert_eq!(game.messages::<RuleTouch>().len(), 1);
    }
}

#[test]
fn a_launched_body_meets_what_is_on_its_new_path_and_not_what_was_on_the_old() {
    for rate in RATES {
        let level = zone("turn", [302, 0, 310, 200])
            + &wall("rect = [306, 0, 400, 200]")
            + &others("coin", "radius = 1", &[[300, 108], [304, 100]]);
        let rules = launch("turn", [0, 1500]) + &rule("a", "coin", "collect");
        let mut game = at_rate(rate, &shot(&(level + &rules)));
        game.step(rate).body().assert_at(300.0, 1400.0, 0.05);
        let effects: Vec<Effect> = game
            .messages::<RuleTouch>()
            .iter()
            .map(|touch| touch.effect)
            .collect();
        assert_eq!(effects, [Effect::Launch, Effect::Collect], "{rate}");
        assert_eq!(
            (game.bodies()[1].at.x, game.messages::<WallContact>().len()),
            (304.0, 0)
        );
    }
}

#[test]
fn two_springs_pass_a_body_to_and_fro_inside_one_tick() {
    for rate in RATES {
        let springs = zone("west", [0, 0, 78, 200]) + &zone("east", [122, 0, 200, 200]);
        let rules = launch("west", [1500, 0]) + &launch("east", [-1500, 0]);
        let mut game = at_rate(rate, &shot(&(springs + &rules)));
        // 1,500 px is 18 laps of 80 px, and then 20 px out and 40 px back.
        game.step(rate).body().assert_at(80.0, 100.0, 1.0);
    }
}

#[test]
fn a_launch_takes_no_body_through_a_wall_or_a_solid_body() {
    for rate in RATES {
        let fan = zone("fan", [150, 0, 152, 200]) + &launch("fan", [9000, 0]);
        let text = shot(&(fan.clone() + &wall("line = [[170, 0], [170, 200]]")));
        at_rate(rate, &text)
            .step(rate)
            .body()
            .assert_at(168.0, 100.0, 0.01);

        let text = scene(OPEN, "solid = true", "at = [100, 100]\nvelocity = [90, 0]")
            + &others("post", "solid = true\nmass = 1000000", &[[175, 100]]);
        at_rate(rate, &(text + &fan))
            .step(rate)
            .body()
            .assert_at(159.0, 100.0, 0.5);
    }
}

#[test]
fn a_changed_body_takes_its_turn_among_the_others() {
    let rival = others("rival", "radius = 2", &[[100, 600]]) + "velocity = [1500, 0]\n";
    let turn = zone("turn", [305, 0, 307, 200]);
    let become_b = rule("a", "turn", "become") + "kind = 'b'\n";
    for rate in RATES {
        for (change, winner) in [(&launch("turn", [1500, 0]), "a"), (&become_b, "b")] {
            let outcome = |trap: i32| {
                let text = shot(&rival)
                    + "[kind.b]\nradius = 2\n"
                    + &turn
                    + change
                    + &zone("exit", [308, 0, 320, 200])
                    + &zone("trap", [trap, 500, 320, 700])
                    + &rule(winner, "exit", "win")
                    + &rule("rival", "trap", "lose");
                at_rate(rate, &text).step(rate).progress().outcome
            };
            assert_eq!(outcome(307), Outcome::Lost, "{change} at {rate}");
            assert_eq!(outcome(309), Outcome::Won, "{change} at {rate}");
        }
    }
}

#[test]
fn two_launched_bodies_meet_on_their_new_paths() {
    for rate in RATES {
        let text = shot(&others("b", "radius = 2", &[[100, 130]]))
            + "velocity = [1500, 0]\n"
            + &zone("up", [305, 90, 310, 101])
            + &launch("up", [0, 9000])
            + &zone("down", [306, 129, 310, 140])
            + &rule("b", "down", "launch")
            + "velocity = [0, -9000]\n"
            + &rule("a", "b", "notify")
            + &rule("b", "a", "notify");
        let touches = at_rate(rate, &text).step(rate).messages::<RuleTouch>();
        let effects: Vec<Effect> = touches.iter().map(|touch| touch.effect).collect();
        assert_eq!(
            effects,
            [
                Effect::Launch,
                Effect::Launch,
                Effect::Notify,
                Effect::Notify
            ],
            "{rate}"
        );
    }
}

fn between_springs(gap: f32, speed: i32) -> String {
    let east = format!(
        "[[zone]]\nname = 'east'\nrect = [{}, 0, 200, 200]\n",
        102.0 + gap
    );
    scene(
        OPEN,
        "radius = 2",
        &format!("at = [100, 100]\nvelocity = [{speed}, 0]"),
    ) + &east
        + &zone("west", [0, 0, 98, 200])
        + &launch("west", [speed, 0])
        + &launch("east", [-speed, 0])
}

#[test]
fn no_launch_is_missed_however_many_there_are_in_a_tick() {
    for rate in RATES {
        let mut game = at_rate(rate, &between_springs(4.0, 12_000));
        assert_near(game.step(rate / 10).body().at.x, 102.0, 2.01);
        // A crossing is 4 px, and 0.005 px into each spring.
        assert_eq!(game.messages::<RuleTouch>().len(), 299, "{rate}");
    }
}

#[test]
fn launches_without_end_go_over_the_budget() {
    let text = "tick_rate = 30\n".to_owned() + &between_springs(0.0, 1_000_000);
    Folder::with_scene(&text).assert_refused("run scene.toml --ticks 1", &["rules", "checks"]);
}

#[test]
fn every_body_of_a_crowd_is_launched_at_its_own_moment_and_then_finds_its_coin() {
    let column = |x: fn(i32) -> i32| Vec::from_iter((0..150).map(|row| [x(row), 100 + 10 * row]));
    for rate in RATES {
        let runners = others("a", "radius = 2", &column(|row| 100 + row % 23));
        let text = format!("[arena]\n{OPEN}\n")
            + &runners.replace("at =", "velocity = [1500, 0]\nat =")
            + &others("coin", "radius = 1", &column(|_| 308))
            + &zone("fan", [300, 0, 302, 2000])
            + &launch("fan", [3000, 0])
            + &rule("coin", "a", "remove");
        let bodies = at_rate(rate, &text).step(rate / 5).bodies();
        assert_eq!(bodies.len(), 150, "{rate}");
        for (row, body) in bodies.iter().enumerate() {
            let flown = 0.2 - (198 - row % 23) as f32 / 1500.0;
            assert_near(body.at.x, 298.0 + 3000.0 * flown, 0.05);
        }
    }
}

#[test]
fn a_launched_solid_body_strikes_another_at_its_moment_and_both_fly_on() {
    for rate in RATES {
        for (restitution, speeds) in [(1.0, [-1500.0, 1500.0]), (0.0, [750.0, 750.0])] {
            let kind = format!("solid = true\nrestitution = {restitution}");
            let text = scene(OPEN, &kind, "at = [100, 100]\nvelocity = [90, 0]")
                + &others("post", "solid = true\nmass = 3", &[[161, 100]])
                + &zone("fan", [150, 0, 152, 200])
                + &launch("fan", [3000, 0]);
            let mut game = at_rate(rate, &text);
            let bodies = game.step(rate / 2).bodies();
            let after_impact = 0.5 - 42.005 / 90.0 - 2.995 / 3000.0;
            for ((body, x), speed) in bodies.iter().zip([145.0, 161.0]).zip(speeds) {
                assert_near(body.velocity.x, speed, 1.0);
                body.assert_at(x + speed * after_impact, 100.0, 0.1);
            }
            let contacts = game.messages::<BodyContact>();
            let impact = contacts.last().unwrap();
            assert_near(impact.speed, 3000.0, 1.0);
            assert_near(impact.point.x, 153.0, 0.01);
        }
    }
}

#[test]
fn a_launch_into_a_long_row_of_solid_bodies_passes_through_none_and_keeps_its_momentum() {
    let row = Vec::from_iter((0..12).map(|index| [161 + 30 * index, 100]));
    for rate in RATES {
        let text = scene(OPEN, "solid = true", "at = [100, 100]\nvelocity = [90, 0]")
            + &others("b", "solid = true\nrestitution = 1", &row)
            + &zone("fan", [150, 0, 152, 200])
            + &launch("fan", [9000, 0]);
        let bodies = at_rate(rate, &text).step(rate).bodies();
        assert!(bodies.is_sorted_by_key(|body| body.at.x), "{rate}");
        assert_near(bodies[12].velocity.x, 9000.0, 5.0);
        assert_near(bodies.iter().map(|body| body.velocity.x).sum(), 9000.0, 5.0);
    }
}

#[test]
fn a_body_that_is_respawned_and_launched_at_one_moment_only_respawns() {
    let rules = [rule("a", "mine", "respawn"), launch("mine", [0, 500])];
    for rules in [rules[0].clone() + &rules[1], rules[1].clone() + &rules[0]] {
        let text = shot(&(zone("mine", [300, 0, 310, 200]) + &rules));
        Game::new(&text)
            .step(60)
            .body()
            .assert_at(100.0, 100.0, 0.0);
    }
}

#[test]
fn no_jump_in_the_air_makes_a_spring_throw_lower() {
    let spring = zone("spring", [280, 0, 320, 10]) + &launch("spring", [0, 900]);
    let kind = player("air_jumps = 1, jump_cut = 0.1") + "wall_jump = { push = 0 }";
    for (rate, beside) in [30, 60, 240]
        .into_iter()
        .flat_map(|rate| [(rate, 900), (rate, 309)])
    {
        for pressed in (1..12).map(|thirtieths| thirtieths * rate / 30) {
            let text = scene("", &kind, "at = [300, 20]")
                + &spring
                + &wall(&format!("rect = [{beside}, 0, 999, 700]"))
                + &hold(&["jump"], pressed, pressed + rate / 30);
            let peak = highest(&at_rate(rate, &text).path(rate * 7 / 10));
            assert!(
                peak > 244.5,
                "{peak} with a tap at tick {pressed} of {rate}"
            );
        }
    }
}

#[test]
fn a_ladder_does_not_cancel_a_launch() {
    let ladder =
        zone("ladder", [284, 0, 316, 700]) + "ladder = true" + &zone("fan", [280, 100, 320, 110]);
    for rate in [30, 60, 240] {
        let path = |velocity: [i32; 2]| {
            let text =
                scene("", &player(""), "at = [300, 20]") + &ladder + &launch("fan", velocity);
            at_rate(rate, &(text + &hold(&["forward"], 0, 9999))).path(rate * 3 / 2)
        };
        assert_near(path([300, 300]).last().unwrap().at.x, 375.0, 0.5);
        // It is launched from 80 px after half a second, rises 400 px in 2/3 s, and then climbs on
        // within a tick.
        assert_near(highest(&path([0, 1200])), 517.5, 3.0);
    }
}

#[test]
fn a_rule_that_comes_late_respawns_a_body_where_it_began_in_any_crowd() {
    for crowd in [0, 6000] {
        let text = scene("", "", "at = [50, 50]\nvelocity = [200, 0]")
            + "[[move]]\nbody = 0\nat = [100, 100]\n[[move]]\ntick = 9\nbody = 0\nat = [130, 100]\n"
            + &format!("[kind.b]\n[[spawn]]\nkind = 'b'\ncount = {crowd}\n")
            + &zone("spikes", [300, 0, 320, 720])
            + &rule("a", "spikes", "respawn")
            + "tick = 30";
        Game::new(&text)
            .step(70)
            .body()
            .assert_at(100.0, 100.0, 0.0);
    }
}

fn level_with_a_gap(rows: [&str; 4], start: [i32; 2]) -> String {
    let tiles = rows.map(|row| {
        row.chars()
            .map(|cell| if cell == '#' { "1" } else { "0" })
            .collect::<Vec<_>>()
            .join(",")
    });
    format!(
        r#"<map orientation="orthogonal" width="30" height="4" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
<layer name="walls" width="30" height="4"><data encoding="csv">{}</data></layer>
<objectgroup name="things"><object name="ladder" x="0" y="0" width="16" height="16"/>
<object name="player" x="{}" y="{}" width="16" height="16"/><object name="exit" x="448" y="0" width="16" height="64"/>
</objectgroup></map>"#,
        tiles.join(","),
        start[0],
        start[1]
    )
}

#[test]
fn a_level_that_is_opened_alone_has_a_pit_unless_it_starts_on_the_arenas_edge() {
    let air = &*".".repeat(30);
    let banks = &*format!("####{}####", ".".repeat(22));
    let block = &*format!("{}#{}", ".".repeat(15), ".".repeat(14));
    for (rows, start, can_be_won) in [
        ([air, air, air, banks], [16, 32], false),
        ([air, air, banks, air], [16, 16], false),
        ([air, air, air, block], [16, 48], true),
    ] {
        let folder = Folder::new();
        folder.write("level.tmx", level_with_a_gap(rows, start));
        let solved = folder.call("solve level.tmx --effort 20000");
        assert_eq!(
            solved.status.code(),
            Some(if can_be_won { 0 } else { 1 }),
            "{rows:?}"
        );
    }
}

#[test]
fn the_shallow_pit_of_a_stored_level_respawns() {
    let text = scene("", &player(""), "at = [100, 200]")
        + "[[zone]]\nname = 'pit'\nrect = [0, -32, 1280, 0.01]\n"
        + &rule("a", "pit", "respawn");
    assert_eq!(Game::new(&text).step(60).messages::<RuleTouch>().len(), 2);
}

#[test]
fn the_playgrounds_balls_never_come_to_rest_so_its_sliders_always_show() {
    for (bounce, gravity) in [(0.0, 200), (0.38, 1400)] {
        let sliders =
            format!("--set kind.ball.restitution={bounce} --set kind.ball.gravity={gravity}");
        let rows = Folder::new().output(&format!(
            "run playground {sliders} --ticks 9000 --every 9000 --csv -"
        ));
        let balls = rows
            .lines()
            .filter(|row| row.starts_with("9000,") && row.contains(",ball,"));
        let is_moving = |row: &&str| {
            row.split(',')
                .skip(6)
                .take(2)
                .any(|part| part.parse::<f32>().unwrap().abs() > 30.0)
        };
        assert!(balls.filter(is_moving).count() >= 4, "{sliders}");
    }
}
