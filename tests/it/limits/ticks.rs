//! A small scene cannot ask a tick for unbounded work.

use wanderlab::{Overrun, TickBudget};

use crate::support::{Folder, Game, rule, scene, wall, zone};

fn heap(kind: &str, count: u32) -> String {
    scene("", kind, &format!("at = [600, 108]\ncount = {count}"))
}

#[test]
fn work_past_a_budget_is_refused_with_its_limit() {
    let sealed: String = (0..24)
        .map(|row| {
            format!(
                "[[spawn]]\nkind = 'a'\nat = [100, {0}]\nroute = [[29000, {0}]]\n",
                100 + 500 * row
            )
        })
        .collect();
    let sealed = scene("size = [30000, 30000]", "patrol = {}", "count = 0") + &sealed;
    let walls = wall("rect = [0, 0, 1000, 100]").repeat(5000);
    for (text, words) in [
        (
            heap("solid = true", 100_000),
            ["solid bodies", "2000000 pairs"],
        ),
        (
            heap("", 2000) + &rule("a", "a", "notify").repeat(1000),
            ["rules", "2000000 touches"],
        ),
        (
            heap("", 5000) + &zone("z", [0, 0, 900, 900]).repeat(500) + &rule("a", "z", "notify"),
            ["rules", "touches"],
        ),
        (
            walls + &heap("gravity = 900", 20_000),
            ["walls", "50000000 checks"],
        ),
        (
            sealed + &wall("rect = [15000, 0, 15010, 30000]"),
            ["ways round walls", "10000000 nodes"],
        ),
    ] {
        Folder::with_scene(&text).assert_refused("run scene.toml --ticks 5", &words);
    }
}

#[test]
fn a_search_stops_at_a_budget_and_gives_no_verdict() {
    let text =
        heap("solid = true\ncontrol = {}", 100_000) + "[goal]\ngather = 'a'\ninto = [0, 0, 9, 9]";
    Folder::with_scene(&text).assert_refused("solve scene.toml", &["solid bodies", "pairs"]);
}

#[test]
fn a_game_can_read_of_an_overrun_and_goes_on_once_the_cause_has_gone() {
    let text =
        heap("", 2000) + &rule("a", "a", "notify").repeat(10) + "[[clear]]\ntick = 2\nkind = 'a'";
    let mut game = Game::new(&text);
    let mut next = || game.step(1).0.world().resource::<TickBudget>().overrun();
    assert_eq!(
        [next(), next(), next()],
        [Some(Overrun::RuleTouches), Some(Overrun::RuleTouches), None]
    );
}

#[test]
fn an_ordinary_heap_is_well_within_the_budgets() {
    let text = heap("solid = true\ngravity = 900", 3000) + &rule("a", "a", "notify");
    assert_eq!(
        Folder::with_scene(&text).json("run scene.toml --ticks 3")["ticks"],
        3
    );
}
