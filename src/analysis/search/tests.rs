use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};

use super::trails::Trails;
use super::{Findings, Replay, Search, SearchOptions, Solution, Threads};
use crate::analysis::limit::{Direction, Limit, Strategy};
use crate::scene::SceneFile;
use crate::sim::body::{self, Contacts, ControlKey, Controls};
use crate::sim::motion::Position;
use crate::sim::replay::{Address, Setup};
use crate::sim::simulation::{Simulation, built_in_registry};

const PLAYER: &str = "[kind.a]\nbox = [18, 40]\ngravity = 1800\ncontrol = { scheme = 'platformer', speed = 240, jump_height = 104 }\n";
const SPAWN: &str = "[[spawn]]\nkind = 'a'\nat = [50, 20]\n";
const GOAL: &str = "[goal]\ngather = 'a'\ninto = [450, 100, 500, 300]\n";
const EFFORT: u64 = 60_000;

fn level(more: &str) -> Setup {
    SceneFile::parse(&format!("arena.size = [500, 320]\n{PLAYER}{SPAWN}{more}"))
        .unwrap()
        .setup()
}

fn ledge(height: u32) -> String {
    format!("[[wall]]\nrect = [300, 0, 500, {height}]\n{GOAL}")
}

fn finish(setup: &Setup, options: SearchOptions, threads: Threads, until_won: bool) -> Search {
    let mut search = Search::new(setup, options).unwrap();
    while !(search.is_finished() || until_won && search.win.is_some()) {
        search.step(threads);
    }
    search
}

fn mapping() -> SearchOptions {
    SearchOptions {
        maps_reach: true,
        ..SearchOptions::effort(EFFORT)
    }
}

fn searched(setup: &Setup, until_won: bool) -> Search {
    finish(setup, mapping(), Threads::default(), until_won)
}

fn mapped(setup: &Setup) -> Findings {
    searched(setup, false).findings().unwrap()
}

/// Whether the solution wins, and where the player ends up.
fn replayed(setup: &Setup, solution: Solution) -> (bool, Vec2) {
    let mut replay = Replay::new(setup, solution);
    loop {
        if let Some(has_won) = replay.step() {
            return (has_won, player::<Position>(&replay.simulation).0);
        }
    }
}

fn player<T: Component>(simulation: &Simulation) -> &T {
    let world = &simulation.world;
    world.get(body::find(world, 0).unwrap()).unwrap()
}

#[test]
fn it_reaches_every_place_where_random_input_has_stood() {
    let mut rng = Xoshiro128PlusPlus::seed_from_u64(15);
    for _ in 0..8 {
        let mut walls = String::new();
        for _ in 0..5 {
            let x = rng.random_range(90..420);
            let y = rng.random_range(0..200);
            let width = rng.random_range(30..120);
            let right = x + width;
            let keys = match rng.random_range(0..4) {
                0 => format!("line = [[{x}, {y}], [{right}, {y}]]\none_way = true"),
                1 => format!(
                    "polygon = {:?}",
                    [[x, y], [right, y], [right, y + width / 2]]
                ),
                2 => format!(
                    "rect = {:?}\npath = [[0, 0], [0, 60]]\nspeed = 50",
                    [x, y, right, y + 10]
                ),
                _ => format!("rect = {:?}", [x, y, right, y + 24]),
            };
            walls += &format!("[[wall]]\n{keys}\n");
        }
        let setup = level(&walls);
        let search = mapped(&setup);
        let mut simulation = Simulation::new(&setup);
        let mut stood = 0;
        for _ in 0..400 {
            let keys = [ControlKey::Left, ControlKey::Right, ControlKey::Jump]
                .into_iter()
                .filter(|_| rng.random_bool(0.5));
            simulation.world.insert_resource(Controls::holding(keys));
            (0..rng.random_range(1..25)).for_each(|_| simulation.step());
            if player::<Contacts>(&simulation).is_grounded() {
                let at = player::<Position>(&simulation).0;
                assert!(search.solution_to(at).is_some(), "{at} among\n{walls}");
                stood += 1;
            }
        }
        assert!(stood > 50);
    }
}

#[test]
fn a_solution_leads_to_its_place_and_what_is_too_high_is_marked() {
    let coins = "[kind.coin]\n[[spawn]]\nkind = 'coin'\nat = [100, 150]\n[[spawn]]\nkind = 'coin'\nat = [150, 154]\n\
                 [[rule]]\nwhen = 'a'\ntouches = 'coin'\nthen = 'collect'\n";
    let setup = level(&(ledge(110) + coins));
    let search = mapped(&setup);
    assert!(search.is_finished && search.win.is_none());
    assert!(search.solution_to(Vec2::new(400.0, 130.0)).is_none());
    let (_, at) = replayed(&setup, search.solution_to(Vec2::new(250.0, 100.0)).unwrap());
    assert!(at.distance(Vec2::new(250.0, 100.0)) < 36.0, "{at}");

    // Its head gets to 144 px, and a coin's radius is 8.
    let reached = search.reach.coins.iter().map(|coin| coin.is_reached);
    assert!(reached.eq([true, false]));
    let arena = &setup.stage.arena;
    let missed = search.reach.missed_ledges(arena, arena.bounds(), |_| false);
    assert!(
        missed.len() > 9 && missed.iter().flatten().all(|end| end.y == 110.0),
        "{missed:?}"
    );
}

#[test]
fn it_fetches_the_coins_that_a_win_needs_and_keeps_off_the_spikes() {
    let setup = level(
        "[kind.coin]\n[[spawn]]\nkind = 'coin'\nat = [450, 100]\n[[spawn]]\nkind = 'coin'\nat = [20, 120]\n\
         [[zone]]\nname = 'door'\nrect = [90, 0, 120, 60]\n[[zone]]\nname = 'spikes'\nrect = [220, 0, 330, 10]\n\
         [[rule]]\nwhen = 'a'\ntouches = 'coin'\nthen = 'collect'\n[[rule]]\nwhen = 'a'\ntouches = 'spikes'\nthen = 'lose'\n\
         [[rule]]\nwhen = 'a'\ntouches = 'door'\nthen = 'win'\nscore = 2\n",
    );
    assert!(replayed(&setup, searched(&setup, true).win.unwrap()).0);
}

#[test]
fn a_crowd_that_cannot_touch_the_player_is_left_out_and_a_crate_is_not() {
    let crowd = "[kind.crowd]\nwander = {}\n[[spawn]]\nkind = 'crowd'\ncount = 500\n";
    let step = "[kind.crate]\nbox = [40, 40]\nsolid = true\ngravity = 1800\nfriction = 1\n[[spawn]]\nkind = 'crate'\nat = [200, 20]\n";
    let text = format!(
        "arena.size = [500, 320]\n{PLAYER}solid = true\n{SPAWN}{crowd}{step}{}",
        ledge(130)
    );
    let search = searched(&SceneFile::parse(&text).unwrap().setup(), true);
    let explorer = search.explorers[0].as_ref().unwrap();
    assert_eq!(body::count(&explorer.simulation.world), 2);
    assert_eq!(search.verdict(), Some(true));
}

#[test]
fn a_win_that_only_leaving_something_out_allows_is_not_reported() {
    // The door turns solid only once the run has begun.
    let door = "[kind.door]\nbox = [40, 320]\nmass = 1000000\nsolid = false\n[[spawn]]\nkind = 'door'\nat = [250, 160]\n\
                [[edit]]\ntick = 1\nset = 'kind.door.solid'\nto = true\n";
    let text = format!("arena.size = [500, 320]\n{PLAYER}solid = true\n{SPAWN}{door}{GOAL}");
    let search = searched(&SceneFile::parse(&text).unwrap().setup(), true);
    assert!(search.pruning.is_none() && search.win.is_none());
}

fn limit_of_jump(
    setup: &Setup,
    direction: Direction,
    strategy: Strategy,
    win: Solution,
) -> (f32, Option<f32>) {
    let key = "kind.a.control.jump_height";
    let address = Address::parse(key, &setup.stage.kinds, built_in_registry()).unwrap();
    let mut limit = Limit::new(setup, address, direction, strategy, win).unwrap();
    while !limit.is_found() {
        limit.step(Threads::default());
    }
    (limit.wins, limit.fails())
}

fn with_jump(height: u32, more: &str) -> Setup {
    let player = PLAYER.replace("104", &height.to_string());
    SceneFile::parse(&format!("arena.size = [500, 320]\n{player}{SPAWN}{more}"))
        .unwrap()
        .setup()
}

#[test]
fn the_limit_of_a_jump_is_the_height_of_the_ledge_from_any_starting_value() {
    for start in [97, 104, 177] {
        let setup = with_jump(start, &ledge(96).replace("96", "96.2"));
        let win = searched(&setup, true).win.unwrap();
        let found = limit_of_jump(&setup, Direction::Down, Strategy::Search(EFFORT / 2), win);
        assert_eq!(found, (96.5, Some(96.0)), "from {start}");
    }
}

#[test]
fn fixed_keys_have_limits_too() {
    let setup = level(&ledge(96).replace("96", "96.2"));
    // One jump at the foot of the wall.
    let run = Controls::holding([ControlKey::Right]);
    let jump = Controls::holding([ControlKey::Right, ControlKey::Jump]);
    let keys = Solution::new([(0, run), (70, jump)], 200);
    let found = |direction| limit_of_jump(&setup, direction, Strategy::SameKeys, keys.clone());
    assert_eq!(found(Direction::Down), (96.5, Some(96.0)));
    assert!(found(Direction::Up).0 >= 200.0);
}

#[test]
fn any_number_of_threads_finds_the_same_win_and_the_same_reach() {
    let setup = SceneFile::builtin("platformer").setup();
    let trails = mapped(&setup).trails;
    let result = |threads: Threads| {
        let trails = trails.clone();
        let search = finish(
            &setup,
            SearchOptions {
                trails,
                ..mapping()
            },
            threads,
            false,
        );
        let findings = search.findings().unwrap();
        let mut patches: Vec<_> = findings.reach.covered().map(<[i32; 2]>::from).collect();
        patches.sort_unstable();
        (search.spent, search.win.clone(), search.closest(), patches)
    };
    let alone = result(Threads::default());
    assert!(alone.3.len() > 500);
    for count in [2, 5] {
        let pool = bevy::tasks::TaskPoolBuilder::new()
            .num_threads(count)
            .build();
        assert!(
            result(Threads::of(Box::leak(Box::new(pool)))) == alone,
            "{count} threads"
        );
    }
}

fn retuned(change: &str) -> Setup {
    let options = crate::scene::ReadOptions::setting(&[format!("kind.player.control.{change}")]);
    SceneFile::open("platformer".as_ref(), &options, &default())
        .unwrap()
        .setup()
}

fn mapped_along(setup: &Setup, trails: &Trails, effort: u64) -> Findings {
    let options = SearchOptions {
        trails: trails.clone(),
        effort,
        ..mapping()
    };
    finish(setup, options, Threads::default(), false)
        .findings()
        .unwrap()
}

#[test]
fn with_the_trails_of_the_search_before_it_covers_more_with_half_the_effort() {
    let none = Trails::default();
    let old = mapped_along(&retuned("speed=240"), &none, 300_000);
    let setup = retuned("jump_height=96");
    // A drag cuts many searches short, and the trails outlast those.
    let cut_short = mapped_along(&retuned("jump_height=40"), &old.trails, 5_000);
    let with = mapped_along(&setup, &cut_short.trails, 100_000);
    let without = mapped_along(&setup, &none, 200_000);
    let [with, without] = [with, without].map(|own| own.reach.covered().count());
    assert!(with > without, "{with} and {without}");
}

#[test]
fn trails_shade_nothing_that_the_new_tuning_cannot_reach() {
    let on_ledge = Vec2::new(400.0, 116.0);
    let high = mapped(&with_jump(104, &ledge(96)));
    assert!(high.solution_to(on_ledge).is_some());
    let low = mapped_along(&with_jump(90, &ledge(96)), &high.trails, EFFORT);
    assert!(low.win.is_none() && low.solution_to(on_ledge).is_none());

    let rows = high.reach.covered_rows(|_| true);
    let area: f32 = rows.iter().map(|row| row.size().element_product()).sum();
    let patches = high.reach.covered().count();
    assert_eq!(area, patches as f32 * high.reach.side * high.reach.side);
    assert!(rows.len() < patches / 10);
}

#[test]
fn a_search_obeys_the_systems_that_a_scene_switches() {
    let is_won = |more: &str| searched(&level(&(ledge(200) + more)), true).win.is_some();
    let switch = |tick: u32, to: bool| {
        format!("[[edit]]\ntick = {tick}\nset = 'system.gravity'\nto = {to}\n")
    };
    assert!(!is_won(""));
    assert!(is_won(&switch(30, false)));
    assert!(!is_won(&(switch(0, false) + &switch(2, true))));
}

#[test]
fn an_old_win_that_no_longer_replays_still_shortens_the_search() {
    let solve = |setup: &Setup, guide: Option<Solution>| {
        let options = SearchOptions {
            guide,
            ..SearchOptions::effort(super::DEFAULT_EFFORT)
        };
        finish(setup, options, Threads::default(), true)
    };
    let old_win = solve(&retuned("speed=240"), None).win.unwrap();
    let [mut with_guide, mut without] = [0, 0];
    for change in ["jump_height=96", "jump_height=120", "speed=225"] {
        let setup = retuned(change);
        assert!(!replayed(&setup, old_win.clone()).0);
        let guided = solve(&setup, Some(old_win.clone()));
        with_guide += guided.spent;
        without += solve(&setup, None).spent;
        assert!(replayed(&setup, guided.win.unwrap()).0);
    }
    assert!(with_guide < without / 2, "{with_guide} and {without}");
}
