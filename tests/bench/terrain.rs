//! How cost grows where the terrain moves, changes or hides things, and with the newer features.

use bevy::prelude::*;

use crate::race;
use crate::scaling::{HEADER, compare_ticks, report};
use crate::scene::SceneFile;
use crate::sim::body::{BodyId, BodyRng, Seed};
use crate::sim::simulation::Simulation;

fn start(text: &str) -> Result<Simulation> {
    Ok(Simulation::new(&SceneFile::parse(text)?.setup()))
}

fn spawn(kind: &str, count: u32) -> String {
    format!("[[spawn]]\nkind = '{kind}'\ncount = {count}\n")
}

/// A square arena with the same room for each of `count` things, and places scattered over it.
fn field(count: u32) -> (String, impl FnMut() -> Vec2) {
    let size = Vec2::splat(150.0 * (count as f32).sqrt()).round();
    let mut rng = BodyRng::new(Seed(1), BodyId(count), "field", 0);
    let place = move || {
        rng.within(Rect::from_corners(Vec2::ZERO, size - 50.0))
            .round()
    };
    (format!("arena.size = {size}\n"), place)
}

fn rect(corner: Vec2) -> String {
    let far = corner + Vec2::new(40.0, 16.0);
    format!("rect = {:?}\n", [corner.x, corner.y, far.x, far.y])
}

fn hidden_targets(count: u32, wall: &str, sight: &str) -> String {
    format!(
        "arena.size = [2048, 2048]\n{wall}\n[kind.target]\nradius = 2\n\
         [kind.guard]\nradius = 2\nseek = {{ target = 'target', {sight} }}\n\
         {}area = [0, 0, 1000, 2048]\nheading = 180\n{}area = [1100, 0, 2048, 2048]\n",
        spawn("guard", count),
        spawn("target", count)
    )
}

/// Each goes between two places anywhere in the arena.
fn on_long_paths(count: u32, table: &str, more: &str) -> String {
    let (mut text, mut place) = field(count);
    text += &format!("[kind.a]\nradius = 4\nwander = {{}}\n{}", spawn("a", count));
    text += "[[zone]]\nname = 'saw'\nrect = [0, 0, 1, 1]\n[[rule]]\nwhen = 'a'\ntouches = 'saw'\nthen = 'notify'\n";
    for _ in 0..count {
        let from = place();
        text += &format!(
            "[[{table}]]\n{}path = [[0, 0], {}]\n{more}\n",
            rect(from),
            place() - from
        );
    }
    text
}

fn added_later(count: u32, table: &str) -> String {
    let (mut text, mut place) = field(count);
    text += &format!("[kind.a]\nradius = 4\nwander = {{}}\n{}", spawn("a", 20));
    for tick in 1..=count {
        text += &format!("[[{table}]]\ntick = {tick}\n{}", rect(place()));
    }
    text
}

fn among_walls(count: u32, kind: &str) -> String {
    let (mut text, mut place) = field(count);
    text += &format!(
        "[kind.a]\nbox = [12, 20]\ngravity = 1800\n{kind}\n{}",
        spawn("a", count)
    );
    text += "[[input]]\nfrom = 0\nto = 1000\nhold = ['right', 'jump']\n";
    for _ in 0..4 * count {
        text += &format!("[[wall]]\n{}", rect(place()));
    }
    text
}

pub fn run() -> Result {
    println!("{HEADER}");
    let row = format!("{}#{}\n", ".".repeat(32), ".".repeat(31));
    let cells = format!("arena.map = '''\n{}'''", row.repeat(64));
    let shape = "[[wall]]\nrect = [1024, 0, 1056, 2048]";
    let moves = "control = { scheme = 'platformer', speed = 200 }\ncrouch = {}\nledge_grab = {}\nwall_jump = {}";
    let scenes: [(&str, &dyn Fn(u32) -> String); 8] = [
        ("guards, and as many targets behind wall cells", &|count| {
            hidden_targets(count, &cells, "sight = 4000").replacen(
                "arena.size = [2048, 2048]\n",
                "",
                1,
            )
        }),
        ("guards, and as many targets behind a polygon", &|count| {
            hidden_targets(count, shape, "sight = 4000")
        }),
        (
            "guards, and as many targets outside their cones",
            &|count| hidden_targets(count, "", "cone = 90"),
        ),
        ("wanderers, and as many platforms on long paths", &|count| {
            on_long_paths(count, "wall", "")
        }),
        ("wanderers, and as many saws on long paths", &|count| {
            on_long_paths(count, "zone", "name = 'saw'")
        }),
        ("wanderers, and as many gusts on long paths", &|count| {
            on_long_paths(count, "zone", "push = [200, 0]")
        }),
        ("pacing walkers among walls", &|count| {
            among_walls(count, "patrol.pace = true")
        }),
        (
            "characters that crouch and grab ledges, among walls",
            &|count| among_walls(count, moves),
        ),
    ];
    for (what, scene) in scenes {
        let pair = [start(&scene(500))?, start(&scene(5_000))?];
        compare_ticks(&format!("a tick of 500 and 5,000 {what}"), 96, pair);
    }
    for table in ["wall", "zone"] {
        let play = |count: u32, text: &str| {
            let mut simulation = start(text).expect("the scene is sound");
            (0..count).for_each(|_| simulation.step());
        };
        let [few, many] = [1_000, 10_000].map(|count| added_later(count, table));
        let times = race(3, || play(1_000, &few), || play(10_000, &many));
        report(
            &format!("loading and playing 1,000 and 10,000 {table}s, added one in each tick"),
            times,
            "",
        );
    }
    Ok(())
}
