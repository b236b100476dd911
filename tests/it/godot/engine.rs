//! Seeded tunings and keys, played here and in Godot. `GODOT` names the engine's program.

use std::process::Command;

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::{Folder, Game, hold, player, project, scene, wall};

const HEIGHT: f32 = 4000.0;
/// Each key, with its action, how often it is pressed, and for how many seconds at most.
const KEYS: [(&str, &str, u32, f32); 8] = [
    ("left", "move_left", 2, 0.9),
    ("right", "move_right", 2, 1.2),
    ("forward", "move_up", 2, 1.0),
    ("back", "move_down", 1, 0.5),
    ("strafe-left", "strafe_left", 1, 0.6),
    ("jump", "jump", 4, 0.5),
    ("dash", "dash", 2, 0.1),
    ("run", "run", 1, 1.5),
];
/// These are errors here. Most are warnings by default, and the rest keep the script typed.
const WARNINGS: &str = "unused_variable unused_parameter unused_private_class_variable \
    unused_local_constant shadowed_variable shadowed_variable_base_class shadowed_global_identifier \
    unreachable_code standalone_expression narrowing_conversion integer_division incompatible_ternary \
    confusable_local_declaration confusable_local_usage int_as_enum_without_cast untyped_declaration \
    unsafe_property_access unsafe_method_access unsafe_cast unsafe_call_argument";

struct Dice(Xoshiro128PlusPlus);

impl Dice {
    /// Some of the keys in a list such as `accel 600 3000, air_jumps 1 2`, each between its ends.
    fn some_of(&mut self, list: &str) -> String {
        let mut chosen = Vec::new();
        for entry in list.split(", ") {
            let [key, low, high] = entry.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{entry}")
            };
            let value: f32 = self
                .0
                .random_range(low.parse::<f32>().unwrap()..high.parse().unwrap());
            if self.0.random_bool(0.4) {
                chosen.push(format!(
                    "{key} = {value:.*}",
                    if low.contains('.') { 2 } else { 0 }
                ));
            }
        }
        chosen.iter().map(|line| format!("{line}\n")).collect()
    }

    fn kind(&mut self, scheme: &str, shape: &str) -> String {
        let speed = self.0.random_range(120..300);
        let mut kind = format!("{shape}\ncontrol.scheme = '{scheme}'\ncontrol.speed = {speed}\n");
        kind += &self.some_of(
            "control.accel 600 3000, control.brake 600 3000, control.turn_brake 1000 5000, \
             control.excess_brake 200 2000, control.run_speed 320 420, control.corner_nudge 2 6, \
             drag 0.1 1.5, sprite.stride 5 9",
        );
        if self.0.random_bool(0.5) {
            kind += &self.some_of("dash.distance 60 140, dash.time 0.1 0.25, dash.cooldown 0.1 0.5, dash.in_air 0 2, dash.end_speed 0 400");
        }
        if scheme != "platformer" {
            return kind
                + &self.some_of("control.turn_rate 90 360, gravity 50 200, restitution 0.1 0.9");
        }
        kind += &format!(
            "gravity = {}\ncontrol.jump_height = {}\n",
            self.0.random_range(900..2400),
            self.0.random_range(60..130)
        );
        kind + &self.some_of(
            "control.run_jump_height 130 160, control.jump_cut 0.1 0.9, control.jump_hold 0.03 0.15, \
             control.release_gravity 1.0 3.0, control.coyote 0.0 0.2, control.buffer 0.0 0.2, \
             control.air_control 0.2 1.0, control.air_accel 300 2000, control.air_brake 0 1000, \
             control.fall_gravity 1.0 2.0, control.max_fall 300 800, control.apex_gravity 0.3 0.9, \
             control.fast_fall 1.0 2.0, control.air_jumps 1 2, control.step_up 4 12, \
             wall_jump.slide 30 150, crouch.height 15 30, ledge_grab.speed 100 300",
        )
    }

    /// For each tick of three seconds, the indices of the keys that are held.
    fn keys(&mut self, rate: u32, scheme: &str) -> Vec<Vec<usize>> {
        let mut held = vec![Vec::new(); 3 * rate as usize];
        for (key, (name, _, presses, longest)) in KEYS.into_iter().enumerate() {
            // In this scheme the strafe keys only repeat left and right, so they have no actions.
            if scheme == "eight-way" && name.starts_with("strafe") {
                continue;
            }
            for _ in 0..presses {
                let [from, length] = [0.15..2.8, 0.05..longest]
                    .map(|seconds| (self.0.random_range::<f32, _>(seconds) * rate as f32) as usize);
                held.iter_mut()
                    .skip(from)
                    .take(length)
                    .for_each(|keys| keys.push(key));
            }
        }
        held
    }
}

fn godot(folder: &Folder, arguments: &str) -> String {
    let program = std::env::var("GODOT").unwrap_or("godot".to_owned());
    let mut command = Command::new(program);
    command
        .args(["--headless", "--path"])
        .arg(folder.path(""))
        .args(arguments.split(' '));
    let done = command.output().expect("set GODOT to the path of Godot 4");
    let errors = String::from_utf8_lossy(&done.stderr);
    assert!(
        done.status.success() && !errors.contains("ERROR") && !errors.contains("WARNING"),
        "{errors}"
    );
    String::from_utf8(done.stdout).unwrap()
}

/// A scheme, a shape, the height to start at, and what is on the floor.
type Course<'a> = (&'a str, &'a str, u32, &'a str);

/// For each course, the widest gap between the two engines' paths in each run, from least to most.
fn gaps(rate: u32, runs: u64, courses: &[Course]) -> Vec<Vec<f32>> {
    let folder = Folder::new();
    let warnings = WARNINGS
        .split_whitespace()
        .map(|name| format!("gdscript/warnings/{name}=2\n"));
    let settings = format!(
        "config_version=5\n[debug]\n{}[physics]\ncommon/physics_ticks_per_second={rate}\n",
        warnings.collect::<String>()
    );
    folder.write("project.godot", settings);
    folder.write(
        "replay.gd",
        std::fs::read(project("tests/it/godot/replay.gd")).unwrap(),
    );
    let (mut jobs, mut ours) = (Vec::new(), Vec::new());
    for (scheme, shape, height, terrain) in courses {
        for _ in 0..runs {
            let mut dice = Dice(Xoshiro128PlusPlus::seed_from_u64(
                u64::from(rate) << 32 | jobs.len() as u64,
            ));
            let level = scene(
                "size = [4000, 4000]",
                &dice.kind(scheme, shape),
                &format!("at = [2000, {height}]"),
            );
            let mut text = format!(
                "tick_rate = {rate}\n{level}{}{terrain}",
                wall("rect = [0, 0, 4000, 100]")
            );
            let held = dice.keys(rate, scheme);
            for (keys, tick) in held.iter().zip(0..).filter(|(keys, _)| !keys.is_empty()) {
                text += &hold(
                    &keys.iter().map(|key| KEYS[*key].0).collect::<Vec<_>>(),
                    tick,
                    tick + 1,
                );
            }
            let name = format!("run-{}", jobs.len());
            folder.write("scene.toml", &text);
            folder.output(&format!("export scene.toml --godot {name} --project"));
            std::fs::remove_file(folder.path(&format!("{name}/project.godot"))).unwrap();
            let actions = held
                .iter()
                .map(|keys| keys.iter().map(|key| KEYS[*key].1).collect::<Vec<_>>());
            jobs.push(json!({ "folder": name, "keys": actions.collect::<Vec<_>>() }));
            ours.push(Game::new(&text).path(3 * rate));
        }
    }
    folder.write("jobs.json", json!(jobs).to_string());
    godot(&folder, "--import");
    let printed = godot(&folder, &format!("--fixed-fps {rate} -s replay.gd"));
    let places = printed
        .lines()
        .filter_map(|line| line.strip_prefix("AT "))
        .map(|line| {
            let numbers: Vec<f32> = line
                .split(' ')
                .skip(1)
                .map(|own| own.parse().unwrap())
                .collect();
            Vec2::new(numbers[0], HEIGHT - numbers[1])
        });
    let theirs: Vec<Vec2> = places.collect();
    assert_eq!(theirs.len(), ours.concat().len());
    let widest = ours
        .iter()
        .zip(theirs.chunks(3 * rate as usize))
        .map(|(ours, theirs)| {
            ours.iter()
                .zip(theirs)
                .map(|(body, place)| body.at.distance(*place))
                .fold(0.0, f32::max)
        });
    let mut gaps: Vec<Vec<f32>> = widest
        .collect::<Vec<_>>()
        .chunks(runs as usize)
        .map(Vec::from)
        .collect();
    gaps.iter_mut().for_each(|own| own.sort_by(f32::total_cmp));
    gaps
}

const BOX: &str = "box = [18, 40]";

#[test]
#[ignore = "needs Godot"]
fn in_the_open_every_scheme_keeps_within_a_pixel_and_a_half_at_any_tick_rate() {
    let courses = [
        ("platformer", BOX, 121, ""),
        ("platformer", "radius = 20", 121, ""),
        ("eight-way", BOX, 2000, ""),
        ("tank", "radius = 20", 2000, ""),
        ("thrust", "radius = 20", 2000, ""),
    ];
    for (rate, runs) in [(30, 8), (60, 20), (240, 8)] {
        let gaps = gaps(rate, runs, &courses).concat();
        let widest = gaps.iter().copied().fold(0.0, f32::max);
        println!(
            "open, {rate} ticks a second: {} runs, widest {widest:.2}",
            gaps.len()
        );
        assert!(widest <= 1.5, "{rate}: {gaps:?}");
    }
}

/// A landing or a corner that is a near tie can go either way, and the paths then part for good.
#[test]
#[ignore = "needs Godot"]
fn on_terrain_most_runs_keep_within_four_pixels() {
    let walls = |all: &[&str]| all.iter().map(|keys| wall(keys)).collect::<String>();
    let plank = |y: u32| format!("line = [[1800, {y}], [2200, {y}]]\none_way = true");
    let slopes = walls(&[
        "polygon = [[2060, 100], [2260, 200], [2360, 200], [2480, 100]]",
        "polygon = [[1600, 100], [1600, 220], [1940, 100]]",
    ]);
    let shaft = walls(&[
        "rect = [2120, 100, 2200, 900]",
        "rect = [1800, 100, 1880, 900]",
        "rect = [1800, 270, 2200, 300]",
    ]);
    let planks = walls(&[&plank(160), &plank(220)]);
    let ledges = walls(&[
        "rect = [2080, 100, 2300, 190]",
        "rect = [1700, 100, 1920, 230]",
    ]);
    let steps = walls(&[
        "rect = [2080, 100, 2200, 108]",
        "rect = [1800, 100, 1920, 150]",
        "rect = [2000, 200, 2100, 220]",
    ]);
    let lift = wall("rect = [1700, 100, 2300, 120]\npath = [[0, 0], [200, 100]]\nspeed = 60");
    let ladder =
        wall(&plank(260)) + "[[zone]]\nname = 'z'\nrect = [1940, 100, 2060, 260]\nladder = true\n";
    let water =
        "[[zone]]\nname = 'z'\nrect = [0, 100, 4000, 200]\nswim = true\ngravity = 0.3\ndrag = 3\n";
    let named = [
        ("slopes", ("platformer", BOX, 121, &*slopes)),
        ("walls", ("platformer", BOX, 121, &shaft)),
        ("planks", ("platformer", BOX, 121, &planks)),
        ("ledges", ("platformer", BOX, 121, &ledges)),
        ("steps", ("platformer", BOX, 121, &steps)),
        ("lift", ("platformer", BOX, 141, &lift)),
        ("ladder", ("platformer", BOX, 121, &ladder)),
        ("water", ("platformer", BOX, 121, water)),
        (
            "round, on ledges",
            ("platformer", "radius = 20", 121, &ledges),
        ),
        ("eight-way", ("eight-way", BOX, 180, &shaft)),
        ("thrust", ("thrust", "radius = 20", 180, &shaft)),
    ];
    let found = gaps(60, 30, &named.map(|(_, course)| course));
    let close = |gaps: &[f32]| gaps.partition_point(|gap| *gap <= 4.0);
    for ((name, _), gaps) in named.iter().zip(&found) {
        println!(
            "{name}: {} of 30 within 4 px, median {:.2}",
            close(gaps),
            gaps[15]
        );
    }
    for ((name, (scheme, shape, ..)), gaps) in named.iter().zip(&found) {
        let least = if (*scheme, *shape) == ("platformer", BOX) {
            27
        } else {
            21
        };
        assert!(
            close(gaps) >= least && gaps[15] <= 1.0,
            "{name}: {gaps:.1?}"
        );
    }
}

#[test]
#[ignore = "needs Godot"]
fn a_project_runs_whatever_its_names_and_godots_own_saving_of_it_reads_back() {
    let kind = "[kind.\"é \\\"[x]\\n\\u202e\"]\ngravity = 900\nsprite = {}\ncontrol = { scheme = 'platformer', speed = 123 }\n";
    let folder = Folder::with_scene(&format!(
        "title = \"\\\"\\\\\\n;=\"\n{kind}[[spawn]]\nkind = \"é \\\"[x]\\n\\u202e\""
    ));
    folder.output("export scene.toml --godot . --project");
    let resave = "extends SceneTree\nfunc _initialize():\n\tvar hero = load(\"res://é___x.tscn\").instantiate()\n\
        \thero.jump_height = 55.5\n\tvar packed = PackedScene.new()\n\tpacked.pack(hero)\n\
        \tResourceSaver.save(packed, \"res://é___x.tscn\")\n\thero.free()\n\tquit()\n";
    folder.write("resave.gd", resave);
    for arguments in ["--import", "-s resave.gd", "--quit-after 30"] {
        godot(&folder, arguments);
    }
    let numbers = || {
        let found = &folder.json("feel project.godot")["player"]["parameters"];
        [
            found["control.speed"].clone(),
            found["control.jump_height"].clone(),
        ]
    };
    assert_eq!(numbers(), [json!(123), json!(55.5)]);
    assert!(
        folder
            .output("export scene.toml --godot .")
            .contains("updated only the numbers in é___x.tscn")
    );
    godot(&folder, "--quit-after 30");
    assert_eq!(numbers(), [json!(123), json!(96)]);
}

#[test]
#[ignore = "needs Godot"]
fn a_games_own_code_can_stop_time_launch_it_and_take_it_off_a_ledge() {
    let level = scene(
        "size = [800, 800]",
        &(player("") + "ledge_grab = {}"),
        "at = [191, 299]",
    );
    let folder = Folder::with_scene(&(level + &wall("rect = [200, 0, 600, 300]")));
    folder.output("export scene.toml --godot . --project");
    folder.write(
        "meddle.gd",
        std::fs::read(project("tests/it/godot/meddle.gd")).unwrap(),
    );
    let printed = godot(&folder, "--fixed-fps 60 -s meddle.gd");
    let places: Vec<&str> = printed
        .lines()
        .filter_map(|line| line.strip_prefix("AT "))
        .collect();
    // Hanging, then put on the floor, and at the top of a throw of 600 px/s.
    assert_eq!(places, ["(191.0, 520.0)", "(50.0, 780.0)", "(50.0, 680.0)"]);
}
