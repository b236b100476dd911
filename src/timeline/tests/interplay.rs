//! The state that features leave with each other is in every snapshot.

use super::assert_same_state;
use crate::scene::SceneFile;
use crate::sim::collision::solids::Sleep;
use crate::sim::replay::Snapshot;
use crate::sim::simulation::Simulation;

/// A launch with steering still owed, a buried body, a spawn that is moved before its first step
/// and then respawned, crates that grip, and guards that pass each other, go round a door and give
/// up on a point.
const SCENE: &str = "
tick_rate = 30
kind.player = { gravity = 900, control = { scheme = 'platformer' } }
kind.rock = { gravity = 900 }
kind.crate = { box = [20, 20], solid = true, gravity = 900, friction = 1 }
kind.guard = { solid = true, patrol = { speed = 200 } }
wall = [
    { rect = [500, 100, 700, 110], path = [[0, 0], [90, 0]] },
    { rect = [900, 0, 920, 720] },
    { rect = [700, 460, 710, 540], path = [[0, 0], [0, 20]] },
]
zone = [{ name = 'fan', rect = [130, 0, 140, 30] }, { name = 'pit', rect = [1000, 0, 1100, 20] }]
rule = [
    { when = 'player', touches = 'fan', then = 'launch', velocity = [-200, 300] },
    { when = 'rock', touches = 'pit', then = 'respawn' },
]
spawn = [
    { kind = 'player', at = [100, 8] },
    { kind = 'rock', at = [16, 700] },
    { kind = 'crate', at = [600, 120], grid = [1, 3], spacing = 20 },
    { kind = 'guard', at = [500, 500], route = [[1000, 500], [500, 500]] },
    { kind = 'guard', at = [600, 500], route = [[500, 500], [800, 500]] },
    { tick = 5, kind = 'rock', at = [1050, 300] },
]
move = [{ tick = 5, body = 7, at = [1050, 100] }]
paint = [{ cells = [[1, 22], [1, 21], [1, 20], [0, 20]] }, { tick = 3, cells = [[0, 21], [0, 22]] }, { tick = 40, cells = [[0, 21]], wall = false }]
input = [{ hold = ['right'] }]
";

#[test]
fn a_run_goes_on_the_same_from_a_snapshot_of_any_tick() {
    go_on_from_each_tick(SCENE, 150);
    go_on_from_each_tick(
        include_str!("../../../tests/fixtures/format-1-character.toml"),
        420,
    );
}

fn go_on_from_each_tick(scene: &str, ticks: u32) {
    let setup = SceneFile::parse(scene).unwrap().setup();
    let mut original = Simulation::new(&setup);
    for tick in 0..ticks {
        let mut copy = Simulation::empty();
        setup.install(&mut copy.world);
        Snapshot::take(&original.world).restore(&mut copy.world);
        original.step();
        copy.step();
        assert_eq!(copy.hash(), original.hash(), "tick {tick}");
        assert_same_state(&copy.world, &original.world, &format!("tick {tick}"));
    }
}

#[test]
fn a_pile_sleeps_and_wakes_at_the_same_ticks_after_a_rewind() {
    let text = "
        arena.size = [100, 400]
        kind.ball = { radius = 5, solid = true, gravity = 980, restitution = 0.2 }
        spawn = [{ kind = 'ball', at = [6, 6], grid = [8, 10], spacing = 12, speed = 30, heading = [0, 360] }]
        move = [{ tick = 600, body = 79, velocity = [40, 200] }]
    ";
    let setup = SceneFile::parse(text).unwrap().setup();
    let mut straight = Simulation::new(&setup);
    let mut rewound = Simulation::new(&setup);
    let mut sleepers = Vec::new();
    for _ in 0..170 {
        let snapshot = Snapshot::take(&straight.world);
        (0..40).for_each(|_| rewound.step());
        snapshot.restore(&mut rewound.world);
        for _ in 0..7 {
            straight.step();
            rewound.step();
        }
        assert_eq!(straight.hash(), rewound.hash(), "at {}", straight.tick());
        sleepers.push(straight.world.resource::<Sleep>().count());
    }
    sleepers.dedup();
    assert_eq!(sleepers, [0, 80, 0, 80]);
}
