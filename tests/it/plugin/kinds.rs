//! A game's bodies, their kinds, and the next level.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use wanderlab::behaviours::*;
use wanderlab::params::{BodyId, Clock};
use wanderlab::*;

use crate::support::Game;

const KINDS: &str = "
kind.walker = { radius = 4, gravity = 100, drag = 1, wander = {} }
kind.ghost = { box = [10, 20], gravity = 5, seek = { target = 'walker' } }
";

fn names(game: &mut Game) -> Vec<String> {
    let world = game.0.world_mut();
    let mut kinds: Vec<_> = world.query::<(&BodyId, &Kind)>().iter(world).collect();
    kinds.sort_by_key(|(id, _)| **id);
    kinds
        .into_iter()
        .map(|(_, kind)| kind.name().to_owned())
        .collect()
}

fn load(game: &mut Game, level: LoadLevel) {
    game.0
        .world_mut()
        .run_system_once(move |mut commands: Commands| commands.queue(level.clone()))
        .unwrap();
}

#[test]
fn the_bodies_that_a_scene_spawns_have_their_kind_through_a_rename() {
    let actions = "spawn = [{ kind = 'ghost' }, { kind = 'walker' }]\nrename = [{ tick = 5, kind = 'walker', to = 'prey' }]";
    let mut game = Game::new(&format!("{KINDS}{actions}"));
    assert_eq!(names(&mut game), ["ghost", "walker"]);
    assert_eq!(names(game.step(5)), ["ghost", "prey"]);
}

#[test]
fn a_new_kind_replaces_the_old_ones_components_and_keeps_the_motion() {
    let mut game = Game::without_actions(KINDS);
    let position = Position(Vec2::splat(300.0));
    let velocity = Velocity(Vec2::X * 40.0);
    let body = game.spawn((Kind::new("walker"), position, velocity));
    game.entity(body).insert(Kind::new("ghost"));

    assert_eq!(
        (game.get(body), game.get(body)),
        (Some(position), Some(velocity))
    );
    assert_eq!(
        game.get(body),
        Some(Shape::upright_box(Vec2::new(10.0, 20.0)))
    );
    assert_eq!(game.get(body), Some(Gravity(Vec2::NEG_Y * 5.0)));
    assert_eq!(
        game.get(body),
        Some(Seek::new(Target::Kind("walker".into()), 120.0))
    );
    assert_eq!(
        (game.get::<Wander>(body), game.get::<Drag>(body)),
        (None, None)
    );

    let seeker = game.spawn((
        Seek::new(Target::Kind("ghost".into()), 6000.0),
        Position(Vec2::splat(100.0)),
    ));
    game.step(30);
    assert!(
        game.get::<Position>(seeker).unwrap().0.distance(position.0) < 2.0,
        "others see the new kind"
    );
}

#[test]
fn a_component_that_the_game_supplies_wins_until_the_game_removes_it() {
    let edit = "edit = [{ tick = 1, set = 'kind.walker.gravity', to = 7 }, { tick = 1, set = 'kind.walker.radius', to = 2 }]";
    let mut game = Game::new(&format!("{KINDS}{edit}"));
    // The default shape is the hardest to tell from none.
    let own = (Shape::default(), Gravity(Vec2::X));
    let together = game.spawn((Kind::new("walker"), own));
    let before = game.spawn(own);
    game.entity(before).insert(Kind::new("walker"));
    let after = game.spawn(Kind::new("walker"));
    game.entity(after).insert(own);
    let with_a_change = game.spawn(Kind::new("ghost"));
    game.entity(with_a_change)
        .insert((Kind::new("walker"), own));
    let plain = game.spawn(Position::default());
    game.entity(plain).insert(Kind::new("walker"));

    game.step(2);
    let parts = |game: &Game, body| {
        (
            game.get::<Shape>(body).unwrap(),
            game.get::<Gravity>(body).unwrap(),
        )
    };
    assert_eq!(
        parts(&game, plain),
        (Shape::circle(2.0), Gravity(Vec2::NEG_Y * 7.0))
    );
    for body in [together, before, after, with_a_change] {
        assert_eq!((parts(&game, body), game.get(body)), (own, Some(Drag(1.0))));
        game.entity(body)
            .remove::<Gravity>()
            .insert(Kind::new("ghost"));
        assert_eq!(parts(&game, body), (own.0, Gravity(Vec2::NEG_Y * 5.0)));
    }
}

#[test]
fn a_loaded_level_plays_as_it_would_have_from_the_start() {
    let next = format!(
        "seed = 4\narena.size = [300, 200]\n{KINDS}spawn = [{{ kind = 'walker', count = 3 }}, {{ kind = 'ghost', tick = 9 }}]"
    );
    let mut game = Game::new(
        "kind.old.control = {}\nspawn = [{ kind = 'old', count = 9 }]\ninput = [{ hold = ['left'] }]",
    );
    game.step(50);
    load(
        &mut game,
        LoadLevel::new(SceneFile::parse(&next).unwrap()).with_actions(),
    );
    assert_eq!(game.0.world().resource::<Clock>().tick, 0);
    assert_eq!(game.0.world().resource::<Controls>(), &Controls::default());

    let places = |game: &mut Game| {
        let mut places: Vec<Vec2> = game.step(90).bodies().iter().map(|body| body.at).collect();
        places.sort_by(|a, b| a.x.total_cmp(&b.x));
        places
    };
    assert_eq!(places(&mut game), places(&mut Game::new(&next)));
}

#[test]
fn a_games_own_bodies_go_on_into_the_next_level() {
    let hero = "kind.hero = { gravity = 1000, control = { scheme = 'platformer' } }";
    let mut game = Game::without_actions(&format!("{hero}{KINDS}"));
    let hero = game.spawn((Kind::new("hero"), Position(Vec2::new(50.0, 400.0))));
    let stray = game.spawn(Kind::new("ghost"));
    // A press in the air that is too early to count must not count when the clock starts again.
    game.step(20).entity(hero).get_mut::<Intent>().unwrap().jump = true;
    game.step(1).entity(hero).get_mut::<Intent>().unwrap().jump = false;
    game.step(60);

    let next = "arena.map = '....'\nkind.rock = {}\nkind.hero = { gravity = 500, control = { scheme = 'platformer' } }\n\
                spawn = [{ kind = 'rock', count = 2 }]";
    load(
        &mut game,
        LoadLevel::new(SceneFile::parse(next).unwrap()).with_actions(),
    );
    assert_eq!(
        game.0.world().resource::<Stage>().size(),
        Vec2::new(128.0, 32.0)
    );
    assert_eq!(names(&mut game), ["rock", "rock", "hero", "ghost"]);
    assert_eq!(
        [hero, stray].map(|body| game.get::<Gravity>(body).unwrap().0.y),
        [-500.0, -5.0]
    );
    for _ in 0..40 {
        assert_eq!(game.step(1).get(hero), Some(Position(Vec2::new(50.0, 8.0))));
    }
}

#[test]
fn a_body_whose_kind_a_level_lacks_gives_up_that_kinds_components_for_its_next() {
    let mut game = Game::without_actions("kind.walker.gravity = 900");
    let body = game.spawn((Kind::new("walker"), Position(Vec2::splat(300.0))));
    load(
        &mut game,
        LoadLevel::new(SceneFile::parse("kind.swimmer.restitution = 0.5").unwrap()),
    );
    assert!(game.get::<Gravity>(body).is_some());
    game.entity(body).insert(Kind::new("swimmer"));
    assert_eq!(
        (game.get::<Gravity>(body), game.get(body)),
        (None, Some(Restitution(0.5)))
    );
}
