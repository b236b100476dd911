//! How cost grows with the bodies, the map and the recording.

use bevy::prelude::*;

use crate::race;
use crate::scene::SceneFile;
use crate::sim::replay::Snapshot;
use crate::sim::simulation::Simulation;

pub const HEADER: &str = "| what | smaller | larger | ratio | ratio of a snapshot's size |\n| --- | --- | --- | --- | --- |";
const WANDER: &str = "radius = 3\nwander = {}";

fn crowd(arena: &str, kind: &str, spawn: &str) -> Result<Simulation> {
    let scene = SceneFile::parse(&format!(
        "[arena]\n{arena}\n[kind.a]\n{kind}\n[[spawn]]\nkind = 'a'\n{spawn}"
    ))?;
    Ok(Simulation::new(&scene.setup()))
}

/// A map in which one cell in sixteen is a pillar.
fn pillars(side: usize) -> String {
    let row = |row: usize| {
        (0..side)
            .map(move |column| {
                if row % 4 == 1 && column % 4 == 1 {
                    '#'
                } else {
                    '.'
                }
            })
            .chain(['\n'])
    };
    (0..side).flat_map(row).collect()
}

/// Pixels from one polygon to the next.
const SPACING: f32 = 200.0;

/// Walls of four edges each, in rows and columns.
fn diamonds(count: usize) -> String {
    let columns = (count as f32).sqrt().round() as usize;
    let diamond = |index: usize| {
        let middle =
            (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5) * SPACING;
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
            .map(|way| (middle + way * 50.0).to_array());
        format!("[[wall]]\npolygon = {corners:?}\n")
    };
    (0..count).map(diamond).collect()
}

pub fn report(what: &str, [small, large]: [f64; 2], more: &str) {
    println!(
        "| {what} | {small:.2} ms | {large:.2} ms | {:.1} | {more} |",
        large / small
    );
}

pub fn compare_ticks(what: &str, turns: usize, [mut small, mut large]: [Simulation; 2]) {
    // A tick that passes a budget leaves out work, so its time would mean nothing.
    let step = |simulation: &mut Simulation| {
        simulation.step();
        assert!(simulation.overrun().is_none(), "{what} passes a budget");
    };
    let times = race(turns, || step(&mut small), || step(&mut large));
    let [small, large] =
        [small, large].map(|simulation| Snapshot::take(&simulation.world).bytes(None) as f64);
    report(what, times, &format!("{:.1}", large / small));
}

pub fn run() -> Result {
    println!("{HEADER}");
    for (what, more) in [
        ("wanderers", ""),
        ("flocking wanderers", "flock = {}"),
        ("solid wanderers", "solid = true"),
    ] {
        let of = |count: f32| {
            crowd(
                &format!("size = {}", Vec2::splat(20.0 * count.sqrt())),
                &format!("{WANDER}\n{more}"),
                &format!("count = {count}"),
            )
        };
        compare_ticks(
            &format!("a tick of 10,000 and 100,000 {what}"),
            120,
            [of(1e4)?, of(1e5)?],
        );
    }
    let heap = |count: u32| {
        crowd(
            "",
            "solid = true\nflock = {}",
            &format!("count = {count}\nat = [640, 360]"),
        )
    };
    compare_ticks(
        "a tick of 200 and 2,000 solid flockers on one point",
        9,
        [heap(200)?, heap(2_000)?],
    );
    for (what, kind) in [
        ("seekers", "seek = { target = 'b', speed = 10 }"),
        ("fleers", "flee = { from = 'b', radius = 9000 }"),
    ] {
        let of = |count: u32| {
            let cluster = format!(
                "[kind.b]\n[[spawn]]\nkind = 'b'\ncount = {count}\narea = [100, 100, 140, 140]"
            );
            crowd(
                "size = [8000, 8000]",
                kind,
                &format!("count = {count}\n{cluster}"),
            )
        };
        compare_ticks(
            &format!("a tick of 2,000 and 20,000 {what}, and as many targets in a cluster"),
            60,
            [of(2_000)?, of(20_000)?],
        );
    }
    let ring = |kinds: u32| -> Result<Simulation> {
        let kind = |own: u32| {
            format!(
                "[kind.k{own}]\nseek.target = 'k{}'\n[[spawn]]\nkind = 'k{own}'\ncount = 10\n",
                (own + 1) % kinds
            )
        };
        Ok(Simulation::new(
            &SceneFile::parse(&(0..kinds).map(kind).collect::<String>())?.setup(),
        ))
    };
    compare_ticks(
        "a tick of 100 and 1,000 kinds of ten, that each seek the next",
        120,
        [ring(100)?, ring(1_000)?],
    );
    let falling = |seconds: u32| -> Result<Simulation> {
        let mut simulation = crowd(
            "edges = 'wrap'",
            "radius = 4\nsolid = true\ngravity = 980",
            "count = 200",
        )?;
        (0..60 * seconds).for_each(|_| simulation.step());
        Ok(simulation)
    };
    compare_ticks(
        "a tick of 200 solids that have fallen through wrapped edges for 20 and 200 s",
        120,
        [falling(20)?, falling(200)?],
    );
    let edited = |count: u32| {
        let actions = |body: u32| {
            let tick = 1 + body % 20;
            format!(
                "[[move]]\ntick = {tick}\nbody = {body}\nat = [99, 99]\n[[edit]]\ntick = {tick}\nset = 'body.{body}.drag'\nto = 1\n"
            )
        };
        let kinds: String = (0..count / 25)
            .map(|kind| format!("[kind.k{kind}]\n"))
            .collect();
        format!(
            "count = {count}\n{kinds}{}",
            (0..count).map(actions).collect::<String>()
        )
    };
    let few = edited(2_000);
    let many = edited(20_000);
    let play = |spawn: &str| {
        let mut simulation = crowd("", "", spawn).expect("the scene is sound");
        (0..21).for_each(|_| simulation.step());
    };
    report(
        "loading and playing a move and an edit of each of 2,000 and 20,000 bodies",
        race(5, || play(&few), || play(&many)),
        "",
    );
    let mapped = |side: usize| {
        crowd(
            &format!("map = '''\n{}'''", pillars(side)),
            WANDER,
            "count = 10000",
        )
    };
    compare_ticks(
        "a tick of 10,000 wanderers on 64 and 4,096 cells a side",
        300,
        [mapped(64)?, mapped(4096)?],
    );

    let among = |polygons: usize| {
        crowd(
            &format!(
                "size = {}\n{}",
                Vec2::splat(SPACING * (polygons as f32).sqrt()),
                diamonds(polygons)
            ),
            WANDER,
            "count = 10000",
        )
    };
    compare_ticks(
        "a tick of 10,000 wanderers among 100 and 100,000 polygon edges",
        600,
        [among(25)?, among(25_000)?],
    );

    let folder = tempfile::tempdir()?;
    let compare_loads = |what: &str, extension: &str, texts: [String; 2]| -> Result {
        let paths =
            ["small", "large"].map(|name| folder.path().join(name).with_extension(extension));
        for (path, text) in paths.iter().zip(texts) {
            std::fs::write(path, text)?;
            SceneFile::load(path)?;
        }
        report(
            what,
            race(
                5,
                || _ = SceneFile::load(&paths[0]),
                || _ = SceneFile::load(&paths[1]),
            ),
            "",
        );
        Ok(())
    };
    let tiled = |side: usize| {
        let ids = pillars(side).replace('#', "1,").replace('.', "0,");
        format!(
            "<map width='{side}' height='{side}' tilewidth='16' tileheight='16'><layer name='a'><data encoding='csv'>{ids}</data></layer></map>"
        )
    };
    compare_loads(
        "loading Tiled maps of 316 and 1,000 cells a side",
        "tmx",
        [316, 1000].map(tiled),
    )?;
    let shaped = |side: usize| {
        let slope = "<tile id='0'><objectgroup><object><polygon points='0,16 16,0 16,16'/></object></objectgroup></tile>";
        let ids = "0,".repeat(side) + &"1,".repeat(side * (side - 1));
        format!(
            "<map width='{side}' height='{side}' tilewidth='16' tileheight='16'><tileset>{slope}</tileset><layer name='a'><data encoding='csv'>{ids}</data></layer></map>"
        )
    };
    compare_loads(
        "the same, with a slope in every cell",
        "tmx",
        [316, 1000].map(shaped),
    )?;
    let span = |index: u32| {
        format!(
            "[[input]]\nfrom = {}\nto = {}\nhold = ['left']\n[[edit]]\ntick = {0}\nset = 'kind.a.drag'\nto = 1\n",
            9 * index,
            9 * index + 4
        )
    };
    compare_loads(
        "loading recordings of 4,000 and 40,000 actions",
        "toml",
        [2_000, 20_000]
            .map(|count| "[kind.a]\n".to_owned() + &(0..count).map(span).collect::<String>()),
    )
}
