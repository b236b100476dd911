//! A behaviour of a game's own.

use bevy::prelude::*;
use wanderlab::params::*;
use wanderlab::*;

use crate::support::{Folder, Game};

#[derive(Component, Clone, Debug, PartialEq)]
struct Sail {
    push: Vec2,
    reefs: u32,
    most_reefs: Option<f32>,
    flag: String,
}

impl Default for Sail {
    fn default() -> Self {
        Self {
            push: Vec2::X * 10.0,
            reefs: 0,
            most_reefs: None,
            flag: "plain".to_owned(),
        }
    }
}

const COUNT: ParamType = ParamType::Number(Scale::new("", 0.0, 3.0).limit(0.0, 9.0).whole());

impl Behaviour for Sail {
    const NAME: &str = "sail";
    const HELP: &str = "Catches the wind.";
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "sail.push",
            field!(push),
            ParamType::Pair(Scale::new("px/s²", -500.0, 500.0)),
            "",
        ),
        Param::new("sail.reefs", field!(reefs), COUNT, ""),
        Param::new("sail.most_reefs", field!(most_reefs), COUNT, "").optional("any"),
        Param::new("sail.flag", field!(flag), ParamType::Text, ""),
    ];

    fn validate(&self) -> Result<(), InvalidParam> {
        match self.most_reefs {
            Some(most) if self.reefs as f32 > most => {
                Err(InvalidParam::new("sail.reefs", "shake out a reef"))
            }
            _ => Ok(()),
        }
    }
}

fn plugin(app: &mut App) {
    app.register_behaviour::<Sail>()
        .add_tick_system(TickSet::Accelerate, "sail", "Blows.", blow);
}

fn blow(mut boats: Query<(&Sail, &mut Acceleration)>) {
    for (sail, mut acceleration) in &mut boats {
        acceleration.0 += sail.push;
    }
}

fn parse(text: &str) -> Result<SceneFile, SceneError> {
    SceneFile::parse_with(text, App::new().add_plugins(plugin).world().resource())
}

const BOAT: &str = "[kind.boat]\nsail = { push = [200, -20], reefs = 2 }\n[[spawn]]\nkind = 'boat'\nat = [100, 100]\n";

#[test]
fn its_keys_are_read_edited_and_switched_off_whichever_plugin_comes_first() {
    let edits = "[[edit]]\ntick = 60\nset = 'system.sail'\nto = false\n[[edit]]\ntick = 70\nset = 'kind.boat.sail.flag'\nto = 'skull'";
    for is_first in [true, false] {
        let ours = WanderlabPlugin::new(parse(&format!("{BOAT}{edits}")).unwrap()).with_actions();
        let mut app = App::new();
        app.insert_resource(Time::<Fixed>::from_hz(60.0));
        if is_first {
            app.add_plugins((plugin, ours))
        } else {
            app.add_plugins((ours, plugin))
        }
        .update();
        let mut game = Game(app);
        let own = game.spawn((
            Kind::new("boat"),
            Sail::default(),
            Position(Vec2::splat(500.0)),
        ));

        game.step(120).body().assert_at(400.0, 70.0, 0.01);
        let world = game.0.world_mut();
        let sails: Vec<_> = world.query::<(Entity, &Sail)>().iter(world).collect();
        let edited = Sail {
            push: Vec2::new(200.0, -20.0),
            reefs: 2,
            most_reefs: None,
            flag: "skull".to_owned(),
        };
        assert_eq!(sails.len(), 2);
        for (boat, sail) in sails {
            assert_eq!(
                *sail,
                if boat == own {
                    Sail::default()
                } else {
                    edited.clone()
                }
            );
        }
    }
}

#[test]
fn its_keys_are_checked_as_ours_are() {
    for (keys, words) in [
        ("reefs = 12", ["kind.boat.sail.reefs", "from 0 to 9"]),
        ("reefs = 1.5", ["kind.boat.sail.reefs", "whole number"]),
        (
            "reefs = 3, most_reefs = 2",
            ["kind.boat.sail.reefs", "shake out a reef"],
        ),
        ("psuh = [1, 2]", ["kind.boat.sail.psuh", "`push`"]),
    ] {
        let message = parse(&format!("[kind.boat]\nsail = {{ {keys} }}"))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("line 2") && words.iter().all(|word| message.contains(word)),
            "{message}"
        );
    }
}

#[test]
fn the_program_refuses_its_keys_unless_the_file_lists_them_and_then_keeps_them() {
    Folder::with_scene(&BOAT.replace("sail", "jetpack"))
        .assert_refused("check scene.toml", &["load_with", "game_keys"]);

    let listed = format!("game_keys = ['sail']\n{BOAT}");
    assert_eq!(parse(&listed).unwrap().warnings(), [""; 0]);
    let folder = Folder::with_scene(&listed);
    assert!(
        folder.json("check scene.toml")["warnings"][0]
            .as_str()
            .unwrap()
            .contains("kind.boat.sail")
    );
    folder.output("run scene.toml --set kind.boat.drag=1 --save scene.toml");
    assert_eq!(
        folder.read("scene.toml"),
        listed.replace("2 }\n", "2 }\ndrag = 1\n")
    );
}

#[test]
fn what_it_requires_belongs_to_the_kind_and_not_to_the_game() {
    #[derive(Component, Clone, Default)]
    #[require(Gravity)]
    struct Anchor;

    impl Behaviour for Anchor {
        const NAME: &str = "anchor";
        const HELP: &str = "";
        const PARAMS: &[Param<Self>] = &[];
    }

    let mut app = App::new();
    app.register_behaviour::<Anchor>();
    let text = "[kind]\na.anchor = {}\nb.anchor = {}\nheavy.gravity = 300\nplain = {}";
    let scene = SceneFile::parse_with(text, app.world().resource()).unwrap();
    app.add_plugins(WanderlabPlugin::new(scene));
    let mut body = app.world_mut().spawn(Kind::new("a"));
    let pulls = ["b", "heavy", "plain"].map(|kind| {
        body.insert(Kind::new(kind))
            .get::<Gravity>()
            .map(|own| own.0.y)
    });
    assert_eq!(pulls, [Some(-980.0), Some(-300.0), None]);
}

#[test]
fn the_program_passes_over_actions_on_listed_keys_and_not_those_on_a_kind_of_that_name() {
    let actions = "[[edit]]\nset = 'kind.boat.sail.reefs'\nto = 1\n[[edit]]\nset = 'system.sail'\nto = false\n\
                   [[remove]]\nkind = 'boat'\ncomponent = 'sail'\n[[edit]]\nset = 'kind.sail.gravity'\nto = 5";
    let text = format!(
        "game_keys = ['sail']\nkind.sail = {{}}\n{}{actions}",
        BOAT.replace("[kind.boat]\n", "kind.boat.")
    );
    parse(&text).unwrap();
    let done = Folder::with_scene(&text).call("run scene.toml");
    assert!(done.status.success());
    assert_eq!(
        String::from_utf8_lossy(&done.stderr)
            .matches("belongs to a game")
            .count(),
        4
    );
}
