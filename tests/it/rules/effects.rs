//! What happens when things touch.

use bevy::prelude::*;
use wanderlab::{BodyContact, Effect, Kind, Outcome, Position, RuleTouch};

use crate::support::{
    Folder, Game, OPEN, assert_near, at_rate, highest, hold, others, player, rule, scene, zone,
};

const WALKER: &str = "control = { scheme = 'eight-way', speed = 200 }";

#[test]
fn no_speed_skips_a_coin_a_zone_or_a_goal_and_a_near_miss_is_none() {
    for (shape, tick_rate) in ["", "box = [16, 16]"]
        .into_iter()
        .flat_map(|shape| [(shape, 10), (shape, 60)])
    {
        let coins = others(
            "coin",
            "radius = 2",
            &[[225, 109], [425, 91], [625, 111], [825, 100]],
        );
        let zones = zone("thin", [900, 107, 901, 200]) + &zone("missed", [500, 108, 600, 200]);
        let rules = rule("a", "coin", "collect")
            + &rule("a", "thin", "notify")
            + &rule("a", "missed", "lose");
        let goal = "[goal]\ngather = 'a'\ninto = [950, 0, 951, 200]";
        let text = scene(OPEN, shape, "at = [50, 100]\nvelocity = [70000, 0]")
            + &coins
            + &zones
            + &rules
            + goal;
        let mut game = at_rate(tick_rate, &text);
        let progress = game.step(2).progress();
        assert_eq!(
            (progress.score, progress.outcome, game.bodies().len()),
            (3, Outcome::Won, 2)
        );
        let touched: Vec<_> = game
            .messages::<RuleTouch>()
            .into_iter()
            .map(|touch| touch.touched.to_string())
            .collect();
        assert_eq!(touched, ["coin", "coin", "coin", "thin"]);
    }
}

#[test]
fn a_touch_follows_both_bodies_a_bounce_and_a_wrapped_edge() {
    let touches = |arena: &str, spawn: &str, other: &str| {
        let text = scene(arena, "restitution = 1", spawn)
            + &format!("[kind.b]\n[[spawn]]\nkind = 'b'\n{other}")
            + &rule("a", "b", "notify");
        Game::new(&text).step(1).messages::<RuleTouch>().len()
    };
    let eastward = "at = [100, 300]\nvelocity = [12000, 0]";
    assert_eq!(
        touches("", eastward, "at = [200, 200]\nvelocity = [0, 12000]"),
        1
    );
    assert_eq!(
        touches("", eastward, "at = [200, 280]\nvelocity = [0, 12000]"),
        0,
        "their paths cross at different times"
    );
    assert_eq!(
        touches(
            "",
            "at = [100, 108]\nvelocity = [0, -12000]",
            "at = [100, 10]"
        ),
        1,
        "it is back where it began"
    );
    assert_eq!(
        touches(
            "edges = 'wrap'",
            "at = [1250, 300]\nvelocity = [6000, 0]",
            "at = [1275, 300]"
        ),
        1
    );
}

#[test]
fn a_rule_fires_once_for_each_touch() {
    let text = scene("", WALKER, "at = [100, 100]")
        + &zone("mat", [150, 0, 250, 200])
        + &rule("a", "mat", "notify");
    let mut game = Game::new(&(text + &hold(&["right"], 0, 60) + &hold(&["left"], 60, 90)));
    let fired: Vec<u32> = (1..200)
        .filter(|_| !game.step(1).messages::<RuleTouch>().is_empty())
        .collect();
    assert_eq!(fired, [13, 73]);
}

#[test]
fn solid_bodies_touch_when_they_bounce_or_lean_and_a_game_hears_of_the_one_blow() {
    for restitution in [0.0, 0.5, 1.0] {
        let solid = format!("solid = true\nrestitution = {restitution}");
        let text = scene(OPEN, &solid, "at = [100, 100]\nvelocity = [500, 0]")
            + &others("b", &solid, &[[203, 100]])
            + &rule("b", "a", "notify");
        let mut game = Game::new(&text);
        let touches = game.step(60).messages::<RuleTouch>();
        let blows = game.messages::<BodyContact>();
        assert_eq!((touches.len(), blows.len()), (1, 1), "{restitution}");
        assert!(
            blows[0].bodies.contains(&touches[0].body)
                && blows[0].bodies.contains(&touches[0].other.unwrap())
        );
        assert_near(blows[0].speed, 500.0, 0.01);
        assert_near(blows[0].point.x, 195.0, 0.1);
    }
}

#[test]
fn a_shot_and_its_target_remove_each_other_and_a_coin_counts_once() {
    let shots = scene(OPEN, "", "at = [100, 100]\ncount = 2\nvelocity = [600, 0]")
        + &others("b", "", &[[200, 100]]);
    let mut game =
        Game::new(&(shots.clone() + &rule("a", "b", "remove") + &rule("b", "a", "remove")));
    assert_eq!(game.step(30).bodies().len(), 0);
    let mut game = Game::new(&(shots.clone() + &rule("a", "b", "collect")));
    assert_eq!(
        (game.step(30).progress().score, game.bodies().len()),
        (1, 2)
    );
    let mut game = Game::new(&(shots + &rule("a", "a", "collect")));
    assert_eq!((game.step(1).progress().score, game.bodies().len()), (1, 2));
}

#[test]
fn an_exit_opens_at_its_score_even_under_the_player_and_the_first_ending_stands() {
    let level = scene("", WALKER, "at = [100, 100]")
        + &others("coin", "", &[[200, 100], [300, 100], [400, 100]])
        + &zone("exit", [150, 0, 500, 200]);
    let rules = rule("a", "coin", "collect")
        + &rule("a", "exit", "win")
        + "score = 2"
        + &rule("a", "coin", "lose")
        + "score = 2";
    let mut game = Game::new(&(level + &rules + &hold(&["right"], 0, 999)));
    assert_eq!(game.step(50).progress().outcome, Outcome::Open);
    let progress = game.step(100).progress();
    assert_eq!((progress.outcome, progress.score), (Outcome::Won, 2));
}

#[test]
fn a_body_respawns_at_rest_where_it_began_or_at_its_checkpoint_and_passes_no_goal_on_the_way() {
    let level = scene("", "", "at = [100, 100]\nvelocity = [600, 0]")
        + &zone("pit", [500, 0, 540, 200])
        + &rule("a", "pit", "respawn");
    Game::new(&level)
        .step(90)
        .body()
        .assert_at(100.0, 100.0, 0.0);
    let flag = zone("flag", [280, 90, 320, 500])
        + &rule("a", "flag", "checkpoint")
        + "[goal]\ngather = 'a'\ninto = [350, 150, 450, 250]";
    let mut game = Game::new(&(level + &flag));
    game.step(90).body().assert_at(300.0, 295.0, 0.0);
    assert_eq!(game.progress().outcome, Outcome::Open);
}

#[test]
fn a_spring_throws_as_high_whatever_the_jump_key_or_a_dash_is_doing() {
    let spring =
        zone("spring", [200, 0, 260, 400]) + &rule("a", "spring", "launch") + "velocity = [0, 900]";
    for keys in [
        String::new(),
        hold(&["jump"], 20, 27),
        hold(&["dash"], 20, 21),
    ] {
        let text = scene("", &(player("") + "dash = {}"), "at = [100, 20]")
            + &spring
            + &hold(&["right"], 0, 23)
            + &keys;
        let path = Game::new(&text).path(70);
        let flying = path.iter().find(|body| body.velocity.y > 800.0).unwrap();
        let launched_from =
            flying.at.y - (900.0 * 900.0 - flying.velocity.y.powi(2)) / (2.0 * 1800.0);
        assert!((19.99..50.0).contains(&launched_from), "{launched_from}");
        assert_near(highest(&path) - launched_from, 225.0, 0.1);
    }
}

#[test]
fn instant_steering_takes_half_a_second_to_undo_a_knock() {
    for (steering, tick_rate) in [WALKER, "seek = { target = [100, 100], speed = 0 }"]
        .into_iter()
        .flat_map(|own| [(own, 30), (own, 120)])
    {
        let text = scene("", steering, "at = [100, 100]")
            + &zone("fan", [90, 90, 110, 110])
            + &rule("a", "fan", "launch")
            + "velocity = [400, 0]";
        at_rate(tick_rate, &text)
            .step(tick_rate)
            .body()
            .assert_at(200.0, 100.0, 0.5);
    }
}

#[test]
fn a_games_own_body_is_turned_in_place_and_passes_it_on() {
    let kinds = "[kind.human]\n[kind.zombie]\nradius = 9\n".to_owned()
        + &rule("human", "zombie", "become")
        + "kind = 'zombie'";
    let mut game = Game::without_actions(&kinds);
    let row = [("zombie", 100.0), ("human", 115.0), ("human", 130.0)]
        .map(|(kind, x)| game.spawn((Kind::new(kind), Position(Vec2::new(x, 50.0)))));
    let kinds = |game: &Game| row.map(|body| game.get::<Kind>(body).unwrap().name().to_owned());
    assert_eq!(kinds(game.step(1)), ["zombie", "zombie", "human"]);
    let touch = game.messages::<RuleTouch>().remove(0);
    assert_eq!(
        (touch.body, touch.other, touch.effect),
        (row[1], Some(row[0]), Effect::Become)
    );
    assert_eq!(kinds(game.step(1)), ["zombie"; 3]);
    assert_eq!(game.get(row[2]), Some(Position(Vec2::new(130.0, 50.0))));
}

#[test]
fn rules_and_their_zones_come_change_and_go_during_a_run() {
    let level = scene("", "", "at = [100, 100]\nvelocity = [60, 0]")
        + &others("coin", "", &[[130, 100], [190, 100], [250, 100]]);
    let later = rule("a", "coin", "collect") + "tick = 60\n[[remove]]\ntick = 100\nrule = 1\n";
    let exit = rule("a", "exit", "lose")
        + &zone("exit", [0, 0, 900, 900])
        + "tick = 200\n[[edit]]\ntick = 9\nset = 'rule.0.then'\nto = 'win'";
    let summary = Folder::with_scene(&(level + &later + &exit)).json("run scene.toml --ticks 210");
    assert_eq!(
        (summary["score"].as_u64(), summary["goal"].as_str()),
        (Some(1), Some("won"))
    );
}

#[test]
fn a_bad_rule_is_refused_with_its_mend() {
    for (bad, words) in [
        (
            rule("a", "coim", "collect"),
            ["line", "did you mean `coin`"],
        ),
        (rule("b", "coin", "collect"), ["line", "unknown kind `b`"]),
        (rule("a", "coin", "colect"), ["then", "`collect`"]),
        (rule("a", "coin", "become"), ["`become`", "add `kind"]),
        (rule("a", "coin", "launch"), ["`launch`", "add `velocity"]),
        (
            "[[rule]]\nwhen = 'a'\nthen = 'win'".to_owned(),
            ["`touches`", "missing"],
        ),
        (
            rule("a", "coin", "win") + "[[remove]]\nkind = 'coin'",
            ["a rule names `coin`", "first"],
        ),
        (
            rule("a", "coin", "win").repeat(1001),
            ["1000 rules", "fewer"],
        ),
    ] {
        Folder::with_scene(&(scene("", "", "") + "[kind.coin]\n" + &bad))
            .assert_refused("run scene.toml", &words);
    }
}
