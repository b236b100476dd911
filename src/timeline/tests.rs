use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use super::antics::Antics;
use super::keeping::Bodies;
use super::*;
use crate::scene::write::changes;
use crate::sim::body::{self, BodyId, Position};
use crate::sim::door::action::{Address, Owner};
use crate::sim::door::spawn::{Place, Spawn};
use crate::sim::input::ControlKey;
use crate::sim::kind::KindId;
use crate::sim::simulation::Simulation;
use crate::sim::stage::Stage;
use crate::sim::state::{self, Snapshot};
use crate::sim::value::Value;

const SCENE: &str = "# Mine.
[arena]
cell = 40
map = '''
........
..#.....
....##..
........
'''

[kind.player] # the hero
control = { speed = 100 }
solid = true

[kind.ball]
gravity   = 500  # a small planet
restitution = 0.5
solid = true

[kind.walker]
wander = { mode = 'smooth' }
flee = { from = 'player' }
flock = {}
sprite = {}

[[spawn]]
kind = 'player'
at = [20, 100]

[[spawn]]
kind = 'ball'
count = 12

[[spawn]]
kind = 'walker'
count = 10
tick = 5
";

struct Lab {
    world: World,
    gesture: u64,
}

impl Lab {
    fn new(text: &str) -> Self {
        let mut app = App::new();
        app.add_plugins((crate::sim::tick::plugin, simulation::single_threaded, plugin));
        let mut world = std::mem::take(app.world_mut());
        Timeline::open(&mut world, SceneFile::parse(text).unwrap());
        Self { world, gesture: 0 }
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut Timeline, &mut World) -> T) -> T {
        let result = Timeline::with(&mut self.world, work);
        catch_up(&mut self.world, || true);
        result
    }

    fn timeline(&self) -> &Timeline {
        self.world.resource()
    }

    fn play(&mut self, ticks: u32, keys: Controls) {
        for _ in 0..ticks {
            self.with(|timeline, world| timeline.steer(world, keys));
            simulation::step(&mut self.world);
        }
    }

    fn seek(&mut self, tick: u32) {
        self.with(|timeline, world| timeline.seek(world, tick));
    }

    fn perform(&mut self, action: Action, when: When) -> Result<(), String> {
        self.gesture += 1;
        let gesture = self.gesture;
        self.with(|timeline, world| timeline.perform(world, action, gesture, when))
    }

    fn hash(&self) -> u64 {
        state::hash(&self.world)
    }

    fn player_x(&self) -> f32 {
        self.world.get::<Position>(body::find(&self.world, 0).unwrap()).unwrap().0.x.round()
    }

    fn tuned(&self, bodies: Bodies) -> String {
        self.timeline().tuned_text(&self.world, bodies).unwrap()
    }
}

fn set(kind: &str, key: &'static str, number: f32) -> Action {
    Action::Set(Address::Part(Owner::Kind(kind.into()), key), Value::Number(number))
}

fn forward() -> Controls {
    Controls::holding([ControlKey::Forward])
}

#[test]
fn any_mix_of_play_edits_rewinds_and_undos_matches_a_straight_run_of_its_recording() {
    for seed in 0..40 {
        let (mut lab, mut antics) = (Lab::new(SCENE), Antics::new(seed));
        if seed % 2 == 0 {
            lab.with(|timeline, _| timeline.snapshots.budget = 30_000);
        }
        for _ in 0..70 {
            match antics.below(12) {
                0 | 1 => lab.play(antics.below(50), antics.keys(&lab.world)),
                2 => lab.play(antics.below(50), Controls::default()),
                3 => lab.seek(antics.below(lab.timeline().end() + 1)),
                4 => lab.with(Timeline::undo),
                5 => lab.with(Timeline::redo),
                _ => {
                    let when = if antics.below(5) == 0 { When::FromStart } else { When::Now };
                    // Twice, as a drag does, so that the second overrides the first.
                    for action in
                        antics.action(&lab.world).into_iter().flat_map(|action| [action.clone(), action])
                    {
                        _ = lab.perform(action, when);
                    }
                }
            }
            assert!(lab.timeline().snapshots.bytes() <= lab.timeline().snapshots.budget);
        }

        let recording =
            lab.timeline().recording(&lab.world).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let mut straight = Simulation::new(&recording.setup);
        let mut hashes = vec![straight.hash()];
        for _ in 0..lab.timeline().end() {
            straight.step();
            hashes.push(straight.hash());
        }
        assert_eq!(
            lab.hash(),
            hashes[lab.timeline().now(&lab.world) as usize],
            "seed {seed}\n{}",
            recording.text
        );
        assert_eq!(
            recording.recorded.and_then(|recorded| recorded.hash),
            hashes.last().copied(),
            "seed {seed}"
        );
        for _ in 0..8 {
            let tick = antics.below(hashes.len() as u32);
            lab.seek(tick);
            assert_eq!(lab.hash(), hashes[tick as usize], "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn any_tuning_is_saved_so_that_it_reads_back_the_same() {
    for seed in 0..60 {
        let (mut lab, mut antics) = (Lab::new(SCENE), Antics::new(seed));
        for _ in 0..40 {
            if let Some(action) = antics.action(&lab.world) {
                _ = lab.perform(action, When::Now);
            }
        }
        let text = lab.tuned(Bodies::AsPlaced);
        let saved = lab
            .timeline()
            .tuned_scene(&lab.world, Bodies::AsPlaced)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        assert_eq!(
            changes::between(&saved.setup.painted_stage(), lab.world.resource()),
            [],
            "seed {seed}\n{text}"
        );
    }
}

#[test]
fn however_names_change_hands_in_the_past_each_kind_is_saved_with_its_own_bodies_and_values() {
    let cast = |world: &World| {
        let mut bodies = world.try_query::<&KindId>().unwrap();
        let mut count = |id| bodies.iter(world).filter(|own| **own == id).count();
        let kinds = world.resource::<Stage>().kinds.iter();
        kinds.map(|(id, kind)| (kind.name.clone(), count(id))).collect::<BTreeMap<_, _>>()
    };
    for seed in 0..150 {
        let mut lab = Lab::new("[kind.a]\n[kind.b]\n[[spawn]]\nkind = 'a'\ncount = 3\n[[spawn]]\nkind = 'b'");
        let mut antics = Antics::new(seed);
        lab.play(9, Controls::default());
        for step in 0..40 {
            lab.seek(antics.below(10));
            let [kind, other] =
                [(); 2].map(|()| Arc::<str>::from(["a", "b", "c", "d"][antics.below(4) as usize]));
            let action = match antics.below(9) {
                0 => Action::NewKind { name: kind, like: None },
                1 => Action::Remove(Owner::Kind(kind)),
                2 | 3 => Action::RenameKind { from: kind, to: other },
                4 | 5 => Action::Spawn(Spawn::new(kind, 2, Place::Anywhere)),
                6 => Action::Set(Address::Part(Owner::Kind(kind), "seek.target"), Value::Text(other)),
                _ => set(&kind, "drag", step as f32),
            };
            _ = lab.perform(action, [When::Now, When::FromStart][step % 2]);
        }
        lab.seek(9);
        let text = lab.tuned(Bodies::AsPlaced);
        let saved = SceneFile::parse(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        assert_eq!(cast(&Simulation::new(&saved.setup).world), cast(&lab.world), "seed {seed}\n{text}");
        assert_eq!(changes::between(&saved.setup.stage, lab.world.resource()), [], "seed {seed}\n{text}");
    }
}

#[test]
fn an_edit_from_the_start_follows_its_kind_through_a_rename_and_a_later_name_is_refused() {
    let rename = |from: &str, to: &str| Action::RenameKind { from: from.into(), to: to.into() };
    let mut lab = Lab::new(SCENE);
    lab.play(20, forward());
    lab.perform(rename("player", "hero"), When::Now).unwrap();
    lab.perform(set("hero", "control.speed", 10.0), When::Now).unwrap();
    lab.play(10, forward());
    lab.perform(set("hero", "control.speed", 0.0), When::FromStart).unwrap();
    let mut still = Lab::new(&SCENE.replace("speed = 100", "speed = 0"));
    still.play(30, forward());
    assert_eq!(lab.player_x(), still.player_x());

    lab.seek(10);
    assert!(lab.perform(rename("ball", "hero"), When::Now).unwrap_err().contains("at tick 20"));
}

#[test]
fn saving_changes_what_was_tuned_and_keeps_the_rest_to_the_letter() {
    let mut lab = Lab::new(SCENE);
    assert_eq!(lab.tuned(Bodies::AsPlaced), SCENE);
    lab.perform(set("ball", "restitution", 0.95), When::Now).unwrap();
    lab.perform(set("walker", "wander.speed", 30.0), When::Now).unwrap();
    lab.perform(Action::RenameKind { from: "player".into(), to: "hero".into() }, When::Now).unwrap();
    lab.perform(Action::Spawn(Spawn::new("ball".into(), 3, Place::Anywhere)), When::Now).unwrap();

    let expected = SCENE
        .replace("0.5", "0.95")
        .replace("'smooth'", "'smooth', speed = 30")
        .replace("kind.player", "kind.hero")
        .replace("'player'", "\"hero\"");
    assert_eq!(lab.tuned(Bodies::AsSaved), expected);
    assert_eq!(lab.tuned(Bodies::AsPlaced), expected + "\n[[spawn]]\nkind = \"ball\"\ncount = 3\n");
}

#[test]
fn a_restart_keeps_the_bodies_that_were_saved_and_drops_the_rest() {
    let mut lab = Lab::new(LONE_PLAYER);
    let spawn = |count: u32| Action::Spawn(Spawn::new("player".into(), count, Place::Anywhere));
    lab.perform(spawn(7), When::Now).unwrap();
    lab.perform(spawn(1), When::Now).unwrap();
    lab.perform(Action::Remove(Owner::Body(8)), When::Now).unwrap();
    lab.with(|timeline, world| timeline.note_saved(world));
    lab.perform(spawn(9), When::Now).unwrap();
    assert_eq!(SceneFile::parse(&lab.tuned(Bodies::AsSaved)).unwrap().setup.script.next_id(), 8);
}

#[test]
fn a_kind_that_an_action_adds_can_be_tuned_and_saved() {
    let mut lab = Lab::new("[[add]]\ntick = 5\nkind = 'late'");
    lab.play(10, Controls::default());
    lab.perform(set("late", "drag", 2.0), When::Now).unwrap();
    lab.perform(Action::Spawn(Spawn::new("late".into(), 1, Place::Anywhere)), When::Now).unwrap();
    let mut saved = Simulation::new(&SceneFile::parse(&lab.tuned(Bodies::AsPlaced)).unwrap().setup);
    (0..10).for_each(|_| saved.step());
    assert_eq!(saved.hash(), lab.hash());
}

#[test]
fn a_reload_in_the_past_is_not_undone_by_later_edits() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(20, Controls::default());
    lab.perform(Action::Paint { cells: vec![UVec2::splat(9)], wall: true }, When::Now).unwrap();
    lab.seek(5);
    let old = lab.timeline().template().clone();
    lab.with(|timeline, world| timeline.reload(world, &old, old.clone(), 0)).unwrap();
    assert_eq!(lab.tuned(Bodies::AsPlaced), LONE_PLAYER);
}

#[test]
fn walling_in_a_spawn_does_not_cost_the_tuning() {
    let mut lab = Lab::new(LONE_PLAYER);
    let cells = (0..64).map(|cell| UVec2::new(cell % 8, cell / 8)).collect();
    lab.perform(Action::Paint { cells, wall: true }, When::Now).unwrap();
    lab.perform(set("player", "radius", 500.0), When::Now).unwrap();
    let saved = lab.timeline().tuned_scene(&lab.world, Bodies::AsPlaced).unwrap();
    assert!(
        saved.text.contains("radius = 500") && saved.warnings[1].contains("count of 0"),
        "{:?}",
        saved.warnings
    );
}

const LONE_PLAYER: &str = "kind.player.control.speed = 100\nspawn = [{ kind = 'player', at = [100, 100] }]";

#[test]
fn an_edit_in_the_past_replays_the_same_keys_and_steering_takes_over() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(120, forward());
    lab.seek(60);
    lab.perform(set("player", "control.speed", 300.0), When::Now).unwrap();
    lab.play(60, Controls::default());
    assert_eq!(lab.player_x(), 500.0);

    lab.perform(set("player", "control.speed", 50.0), When::FromStart).unwrap();
    assert_eq!(lab.player_x(), 200.0);

    lab.seek(60);
    lab.play(12, Controls::holding([ControlKey::Back]));
    assert_eq!((lab.player_x(), lab.timeline().end()), (140.0, 72));
    lab.with(Timeline::undo);
    assert_eq!((lab.player_x(), lab.timeline().end()), (160.0, 120));
}

#[test]
fn one_drag_is_one_step_of_undo_and_a_restart_is_another() {
    let mut lab = Lab::new(LONE_PLAYER);
    for speed in [200.0, 300.0, 400.0] {
        lab.with(|timeline, world| {
            timeline.perform(world, set("player", "control.speed", speed), 1, When::Now)
        })
        .unwrap();
        lab.play(20, forward());
    }
    let dragged = lab.hash();
    lab.with(|timeline, world| timeline.restart(world, SceneFile::parse(SCENE).unwrap(), "restart"));
    lab.with(Timeline::undo);
    assert_eq!(lab.hash(), dragged);
    lab.with(Timeline::undo);
    assert_eq!((lab.player_x(), lab.timeline().undo_labels()[0]), (200.0, None));
    lab.with(Timeline::redo);
    assert_eq!(lab.hash(), dragged);
}

#[test]
fn undoing_a_spawn_renumbers_nobody() {
    let mut lab = Lab::new(LONE_PLAYER);
    let spawn = || Action::Spawn(Spawn::new("player".into(), 2, Place::Anywhere));
    lab.perform(spawn(), When::Now).unwrap();
    lab.with(Timeline::undo);
    lab.perform(spawn(), When::Now).unwrap();
    assert_eq!((0..6).filter(|id| body::find(&lab.world, *id).is_some()).collect::<Vec<_>>(), [0, 3, 4]);
}

#[test]
fn what_the_forecast_draws_is_what_then_happens() {
    let mut lab = Lab::new(SCENE);
    lab.play(45, forward());
    lab.with(|timeline, world| timeline.traces.watch(&[0, 3, 15], world));
    let forecast = lab.timeline().preview(&lab.world, 45, 225).trace(&[0, 3, 15], &AtomicBool::new(false));
    lab.play(180, forward());
    for (id, trace) in &forecast.of {
        assert_eq!(trace.samples.len(), 181);
        assert_eq!(trace.samples, lab.timeline().traces.of[id].samples);
    }
}

#[test]
fn a_reload_keeps_playing_if_only_values_changed() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(60, forward());
    let reload = |lab: &mut Lab, text: &str| {
        let old = lab.timeline().template().clone();
        lab.with(|timeline, world| timeline.reload(world, &old, SceneFile::parse(text).unwrap(), 0)).unwrap()
    };
    let faster = format!("# Faster.\n{}", LONE_PLAYER.replace("speed = 100", "speed = 200"));
    assert!(!reload(&mut lab, &faster));
    lab.play(60, forward());
    assert_eq!((lab.player_x(), lab.tuned(Bodies::AsPlaced)), (400.0, faster.clone()));
    assert!(reload(&mut lab, &format!("seed = 2\n{faster}")));
}

#[test]
fn query_order_changes_nothing_and_the_hash_sees_the_least_difference() {
    let setup = SceneFile::parse(SCENE).unwrap().setup;
    let (mut original, mut shuffled) = (Simulation::new(&setup), Simulation::blank());
    (0..100).for_each(|_| original.step());
    setup.install(&mut shuffled.world);
    Snapshot::take(&original.world).restore(&mut shuffled.world);

    #[derive(Component)]
    struct InAnotherTable;
    let bodies: Vec<(Entity, BodyId)> = shuffled
        .world
        .query::<(Entity, &BodyId)>()
        .iter(&shuffled.world)
        .map(|(body, id)| (body, *id))
        .collect();
    bodies
        .iter()
        .rev()
        .filter(|(_, id)| id.0 % 3 == 0)
        .for_each(|(body, _)| _ = shuffled.world.entity_mut(*body).insert(InAnotherTable));
    for _ in 0..200 {
        [&mut original, &mut shuffled].into_iter().for_each(Simulation::step);
        assert_eq!(original.hash(), shuffled.hash());
    }

    let mut position = shuffled.world.get_mut::<Position>(bodies[0].0).unwrap();
    position.0.x = position.0.x.next_up();
    assert_ne!(original.hash(), shuffled.hash());
}
