use std::collections::BTreeMap;

mod document;
mod interplay;
mod layout;
pub mod random_actions;

use self::random_actions::RandomActions;
use super::differences::between as differences;
use super::reload::Reloaded;
use super::restart::Restart;
use super::*;
use crate::scene::ReadOptions;
use crate::sim::animation::juice::JuiceState;
use crate::sim::animation::{CameraFocus, SpriteAnim};
use crate::sim::body::{
    self, BodyId, BodyIndex, Character, Contact, Contacts, ControlKey, Controls, Intent, KindId,
};
use crate::sim::character::control::JumpState;
use crate::sim::character::moves::crouch::CrouchState;
use crate::sim::character::moves::dash::DashState;
use crate::sim::character::moves::ledge_grab::LedgeState;
use crate::sim::character::moves::wall_jump::WallJumpState;
use crate::sim::motion::{Gravity, Heading, Position};
use crate::sim::params::Value;
use crate::sim::replay::kind::Kind;
use crate::sim::replay::{ActionError, Address, Owner, Place, Snapshot, Spawn, Stage, state_hash};
use crate::sim::rules::goal::GoalProgress;
use crate::sim::rules::{
    respawn::{RespawnPoint, SafeUntil},
    touches::OngoingTouches,
};
use crate::sim::simulation::{Simulation, built_in_registry};
use crate::sim::steering::knockback::Knockback;
use crate::sim::steering::patrol::PatrolState;
use crate::sim::steering::seek::Pursuit;
use crate::sim::steering::wander::WanderState;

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

/// Every piece of terrain, every move and two players.
const MOVES: &str = "
[arena]
cell = 40
legend = { '/' = 'slope-up', '=' = 'one-way', '~' = 'ice', H = 'ladder', o = { spawn = 'ball' } }
map = '''
.o......o.
.H........
.H.==.....
.H..../##.
###~~~####
'''

[[wall]]
rect = [100, 130, 160, 140]
path = [[0, 0], [120, -40]]
wait = 0.2

[[wall]]
id = 5
polygon = [[330, 150], [400, 130], [400, 200]]

[[zone]]
rect = [370, 40, 400, 120]
ladder = true

[[zone]]
rect = [120, 40, 200, 80]
path = [[0, 0], [30, 0]]
swim = true
push = [100, 0]
gravity = 0.3
drag = 2

[kind.player]
box = [14, 24]
gravity = 1200
control = { scheme = 'platformer', air_jumps = 1, apex_gravity = 0.5, max_fall = 300, corner_nudge = 4, step_up = 6, jump_hold = 0.1, release_gravity = 2, run_speed = 300 }
crouch = { height = 12 }
ledge_grab = {}
dash = { in_air = 1, end_speed = 250 }
wall_jump = {}
camera = {}
juice = {}
sprite = {}
solid = true

[kind.ball]
gravity = 500
friction = 0.4
solid = true

[kind.walker]
gravity = 500
wander = {}
sprite = {}

[kind.rival]
control = { scheme = 'eight-way', player = 2 }
dash = {}

[[spawn]]
kind = 'player'
count = 3

[[spawn]]
kind = 'walker'
count = 5
tick = 5

[[spawn]]
kind = 'rival'
";

/// Every effect, guards, and bodies that have a spawn to themselves.
const RULES: &str = "
[arena]
cell = 40
legend = { '^' = { zone = 'spikes' }, o = { spawn = 'ball' } }
map = '''
.o...#..o.
.....#....
.N.^.#..^.
..........
'''
[[zone]]
name = 'flag'
rect = [80, 0, 100, 160]
[kind.player]
control = { scheme = 'eight-way' }
[kind.ball]
radius = 5
[kind.walker]
wander = {}
[kind.guard]
seek = { target = 'player', around_walls = true, sight = 150, give_up = 0.4 }
patrol = { route = [[300, 130], [60, 130]], speed = 150 }
[kind.zombie]
seek = { target = 'walker', around_walls = true, speed = 40 }
[[spawn]]
kind = 'player'
at = 'start'
[[spawn]]
kind = 'guard'
at = [380, 20]
[[spawn]]
kind = 'walker'
count = 6
[[spawn]]
kind = 'zombie'
at = [380, 140]
speed = 5
[[move]]
body = 8
heading = 20
[[rule]]
when = 'player'
touches = 'ball'
then = 'collect'
[[rule]]
when = 'player'
touches = 'flag'
then = 'checkpoint'
[[rule]]
when = 'player'
touches = 'spikes'
then = 'respawn'
[[rule]]
when = 'player'
touches = 'guard'
then = 'launch'
velocity = [200, 50]
[[rule]]
when = 'walker'
touches = 'zombie'
then = 'become'
kind = 'zombie'
[[rule]]
when = 'player'
touches = 'zombie'
then = 'lose'
score = 1
";

/// The scenes that the properties take in turn. In the last, a wall comes and a zone goes.
fn scene_for(seed: u64) -> String {
    let later =
        "[[wall]]\ntick = 9\nline = [[0, 100], [90, 90]]\n[[remove]]\ntick = 30\nzone = 0\n";
    [SCENE, MOVES, RULES, RULES, &format!("{MOVES}{later}")][seed as usize % 5].to_owned()
}

struct Lab {
    world: World,
    gesture: u64,
}

impl Lab {
    fn new(text: &str) -> Self {
        let mut app = App::new();
        app.add_plugins((crate::sim::plugin, simulation::single_threaded, plugin));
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

    fn perform(&mut self, action: Action, when: When) -> Result<(), ActionError> {
        self.gesture += 1;
        let gesture = self.gesture;
        self.with(|timeline, world| timeline.perform(world, action, gesture, when))
    }

    fn restart(&mut self) {
        self.with(|timeline, world| timeline.restart(world, Restart::default()));
    }

    fn hash(&self) -> u64 {
        state_hash(&self.world)
    }

    fn player_x(&self) -> f32 {
        self.world
            .get::<Position>(body::find(&self.world, 0).unwrap())
            .unwrap()
            .0
            .x
            .round()
    }

    fn log(&self) -> &ActionLog {
        self.world.resource()
    }

    fn stage(&self) -> &Stage {
        self.world.resource()
    }

    /// What Save would write.
    fn text(&self) -> String {
        self.timeline().scene().text().unwrap()
    }

    #[track_caller]
    fn reopened(&self) -> SceneFile {
        let text = self.text();
        SceneFile::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
    }

    fn reload(&mut self, text: &str) -> Reloaded {
        let old = self.timeline().scene();
        let new =
            crate::scene::read::scene(text, old.origin.clone(), &ReadOptions::in_place_of(old));
        self.with(|timeline, world| timeline.reload(world, new.unwrap()))
            .unwrap()
    }

    /// The run, saved as a recording and opened again.
    #[track_caller]
    fn recording(&self) -> SceneFile {
        let text = self.timeline().recording(&self.world).text().unwrap();
        SceneFile::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
    }
}

/// The kinds of `SCENE`. The player is the first in `LONE_PLAYER` too.
const PLAYER: KindId = KindId(0);
const BALL: KindId = KindId(1);
const WALKER: KindId = KindId(2);

fn address(kind: KindId, key: &str) -> Address {
    Address::Param(Owner::Kind(kind), built_in_registry().param(key).unwrap())
}

fn set(kind: KindId, key: &str, number: f32) -> Action {
    Action::Set(address(kind, key), Value::Number(number).into())
}

/// Also compares what the hash leaves out: the stage, and each body's settings and running state.
#[track_caller]
fn assert_same_state(got: &World, wanted: &World, context: &str) {
    let describe = |world: &World| -> Vec<String> {
        let each = world
            .resource::<BodyIndex>()
            .sorted()
            .into_iter()
            .map(|(id, body)| {
                let body = world.entity(body);
                let own = built_in_registry()
                    .behaviours()
                    .filter_map(|behaviour| (behaviour.get)(body));
                let values: Vec<_> = own
                    .flat_map(|own| (0..own.count()).map(|index| own.get(index)))
                    .collect();
                let state = body.get_components::<(
                    &Kind,
                    &Heading,
                    Option<&Intent>,
                    Option<&WanderState>,
                    Option<&Character>,
                )>();
                let moves = (
                    body.get::<JumpState>(),
                    body.get::<DashState>(),
                    body.get::<WallJumpState>(),
                    body.get::<CrouchState>(),
                    body.get::<LedgeState>(),
                );
                let looks = (
                    body.get().map(SpriteAnim::frame),
                    body.get::<JuiceState>(),
                    body.get::<CameraFocus>(),
                );
                // Entities are not the same from world to world.
                let contacts = body.get::<Contacts>().map(|own| {
                    [own.ground, own.wall, own.ceiling].map(|own| {
                        own.map(|own| Contact {
                            entity: None,
                            ..own
                        })
                    })
                });
                let guard = (
                    body.get::<Pursuit>(),
                    body.get::<PatrolState>(),
                    body.get::<Knockback>(),
                    body.get::<RespawnPoint>(),
                    body.get::<SafeUntil>(),
                );
                format!("{id:?} {state:?} {moves:?} {looks:?} {contacts:?} {guard:?} {values:?}")
            });
        each.chain([format!(
            "{:?} {:?} {:?}",
            world
                .resource::<Stage>()
                .arena
                .shapes
                .opened_walls()
                .collect::<Vec<_>>(),
            world.resource::<GoalProgress>(),
            world.resource::<OngoingTouches>()
        )])
        .collect()
    };
    assert_eq!(state_hash(got), state_hash(wanted), "{context}");
    assert_eq!(
        differences(got.resource(), wanted.resource()),
        [],
        "{context}"
    );
    assert_eq!(describe(got), describe(wanted), "{context}");
}

fn forward() -> Controls {
    Controls::holding([ControlKey::Forward])
}

#[test]
fn any_mix_of_play_edits_rewinds_and_undos_matches_a_straight_run_of_its_recording() {
    for seed in 0..80 {
        let mut lab = Lab::new(&scene_for(seed));
        let mut random = RandomActions::new(seed);
        if seed % 2 == 0 {
            lab.with(|timeline, _| timeline.snapshots.budget = 30_000);
        }
        for _ in 0..70 {
            match random.below(13) {
                0 | 1 => lab.play(random.below(50), random.keys(&lab.world)),
                2 => lab.play(random.below(50), Controls::default()),
                3 => lab.seek(random.below(lab.timeline().end() + 1)),
                4 => lab.with(Timeline::undo),
                5 => lab.with(Timeline::redo),
                6 if random.below(4) == 0 => {
                    _ = lab.with(|timeline, world| timeline.restart(world, Restart::default()))
                }
                _ => {
                    let when = if random.below(5) == 0 {
                        When::FromStart
                    } else {
                        When::Now
                    };
                    // Twice, as a drag does, so that the second overrides the first.
                    for action in random
                        .action(&lab.world)
                        .into_iter()
                        .flat_map(|action| [action.clone(), action])
                    {
                        _ = lab.perform(action, when);
                    }
                }
            }
            assert!(lab.timeline().snapshots.bytes() <= lab.timeline().snapshots.budget);
        }

        let recording = lab.recording();
        let end = lab.timeline().end();
        let mut ticks = vec![lab.timeline().now(&lab.world), end];
        ticks.extend((0..8).map(|_| random.below(end + 1)));
        for tick in ticks {
            let mut straight = Simulation::new(&recording.setup());
            (0..tick).for_each(|_| straight.step());
            lab.seek(tick);
            assert_same_state(
                &lab.world,
                &straight.world,
                &format!("seed {seed}, tick {tick}\n{}", recording.text().unwrap()),
            );
            assert!(
                tick < end || recording.recording.as_ref().unwrap().hash == Some(straight.hash()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_restart_gives_the_run_that_the_saved_file_gives() {
    let later = "[[edit]]\ntick = 9\nset = 'kind.ball.drag'\nto = 2\n[[spawn]]\nkind = 'ball'\nfirst_id = 14\ntick = 12";
    for seed in 0..60 {
        let painted = if seed % 2 == 0 {
            "\n[[paint]]\ncells = [[7, 3]]"
        } else {
            ""
        };
        let (_, kinds) = SCENE.split_once("[kind.").unwrap();
        let unmapped = format!("arena = {{ size = [320, 160], cell = 40 }}\n[kind.{kinds}");
        let scene = [&unmapped, SCENE, MOVES, RULES, RULES][seed as usize % 5];
        let mut lab = Lab::new(&format!("{scene}{later}{painted}"));
        let mut random = RandomActions::new(seed);
        for restart in [
            Restart::default(),
            Restart {
                seed: Some(seed),
                tick_rate: Some(50.0),
            },
        ] {
            for _ in 0..15 {
                if let Some(action) = random.action(&lab.world) {
                    _ = lab.perform(action, When::Now);
                }
            }
            lab.with(Timeline::keep).unwrap();
            lab.with(|timeline, world| timeline.restart(world, restart));
            let saved = lab.reopened();
            let mut opened = Simulation::new(&saved.setup());
            (0..20).for_each(|_| opened.step());
            lab.play(20, Controls::default());
            assert_same_state(
                &lab.world,
                &opened.world,
                &format!("seed {seed}\n{}", lab.text()),
            );
        }
    }
}

#[test]
fn a_restart_reads_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("level.txt");
    std::fs::write(&map, "....\n.N.#\n####").unwrap();
    let mut lab = Lab::new("");
    Timeline::open(&mut lab.world, SceneFile::load(&map).unwrap());
    std::fs::remove_file(map).unwrap();
    lab.perform(set(PLAYER, "radius", 3.0), When::Now).unwrap();
    lab.play(10, forward());
    lab.restart();
    let stage = lab.world.resource::<Stage>();
    assert_eq!(
        (
            stage.walls().count(),
            stage.kinds.get(PLAYER).unwrap().shape().radius
        ),
        (5, 3.0)
    );
    assert_eq!(lab.timeline().end(), 0);
}

#[test]
fn rewinding_keeps_each_body_on_its_entity_and_puts_its_components_back() {
    #[derive(Component)]
    struct NotOurs;

    let mut lab = Lab::new(SCENE);
    lab.play(70, forward());
    let before = lab.world.resource::<BodyIndex>().sorted();
    lab.world.entity_mut(before[0].1).insert(NotOurs);
    let gravity = built_in_registry().behaviour("gravity").unwrap();
    for action in [
        Action::Attach(Owner::Kind(PLAYER), gravity),
        Action::Detach(Owner::Kind(BALL), gravity),
        Action::Remove(Owner::Body(22)),
        Action::Spawn(Spawn::new(WALKER, 3, Place::Anywhere)),
    ] {
        lab.perform(action, When::Now).unwrap();
    }
    lab.seek(60);

    let after = lab.world.resource::<BodyIndex>().sorted();
    assert_eq!(
        (&after[..22], after[22].0, after.len()),
        (&before[..22], BodyId(22), 23)
    );
    let [player, ball] = [0, 1].map(|id| lab.world.entity(after[id].1));
    assert!(
        player.contains::<NotOurs>() && !player.contains::<Gravity>() && ball.contains::<Gravity>()
    );
}

#[test]
fn removing_the_last_key_of_a_table_keeps_the_table_however_it_is_written() {
    let gravity = built_in_registry().behaviour("gravity").unwrap();
    let instant = Action::Set(address(PLAYER, "control.accel"), Value::None.into());
    let weightless = Action::Detach(Owner::Kind(PLAYER), gravity);
    let uncontrolled = Action::Detach(
        Owner::Kind(PLAYER),
        built_in_registry().behaviour("control").unwrap(),
    );
    for (text, action) in [
        ("[kind.a]\ncontrol.accel = 900", &instant),
        ("kind.a.control.accel = 900", &instant),
        ("kind = { a = { control.accel = 900 } }", &instant),
        ("[kind.a.control]\naccel = 900", &instant),
        ("kind.a.gravity = 5\nkind.b.drag = 1", &weightless),
        ("[kind]\na.gravity = 5", &weightless),
        ("[kind.a.control]\naccel = 900", &uncontrolled),
        ("kind.a.control.accel = 900", &uncontrolled),
    ] {
        let mut lab = Lab::new(text);
        lab.perform(action.clone(), When::Now).unwrap();
        let saved = lab.reopened();
        assert_eq!(
            differences(&saved.document.stage(), lab.world.resource()),
            [],
            "{text}\nbecame\n{}",
            lab.text()
        );
    }
}

#[test]
fn any_tuning_is_saved_so_that_it_reads_back_the_same() {
    for seed in 0..60 {
        let mut lab = Lab::new([SCENE, MOVES, RULES][seed as usize % 3]);
        let mut random = RandomActions::new(seed);
        for _ in 0..40 {
            if let Some(action) = random.action(&lab.world) {
                _ = lab.perform(action, When::Now);
            }
        }
        let text = lab.text();
        let saved = lab.reopened();
        assert_eq!(
            differences(&saved.document.painted_stage(), lab.world.resource()),
            [],
            "seed {seed}\n{text}"
        );
    }
}

#[test]
fn however_names_change_hands_each_kind_is_saved_with_its_own_bodies_and_values() {
    let cast = |world: &World| {
        let mut bodies = world.try_query::<&KindId>().unwrap();
        let mut count = |id| bodies.iter(world).filter(|own| **own == id).count();
        let kinds = world.resource::<Stage>().kinds.iter();
        kinds
            .map(|(id, kind)| (kind.name.clone(), count(id)))
            .collect::<BTreeMap<_, _>>()
    };
    for seed in 0..150 {
        let mut lab =
            Lab::new("[kind.a]\n[kind.b]\n[[spawn]]\nkind = 'a'\ncount = 3\n[[spawn]]\nkind = 'b'");
        let mut random = RandomActions::new(seed);
        for step in 0..40 {
            lab.seek(step as u32);
            let name = Arc::<str>::from(["a", "b", "c", "d"][random.below(4) as usize]);
            let [kind, other] = [(); 2].map(|()| {
                KindId(random.below(lab.log().free_kind_id(lab.stage()).0.into()) as u16)
            });
            let action = match random.below(9) {
                0 => Action::NewKind {
                    id: lab.log().free_kind_id(lab.stage()),
                    name,
                    like: None,
                },
                1 => Action::Remove(Owner::Kind(kind)),
                2 | 3 => Action::RenameKind { kind, to: name },
                4 | 5 => Action::Spawn(Spawn::new(kind, 2, Place::Anywhere)),
                6 => Action::Set(address(kind, "seek.target"), replay::NewValue::Kind(other)),
                _ => set(kind, "drag", step as f32),
            };
            _ = lab.perform(action, [When::Now, When::FromStart][step % 2]);
        }
        let text = lab.text();
        let saved =
            SceneFile::parse(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        assert_eq!(
            cast(&Simulation::new(&saved.setup()).world),
            cast(&lab.world),
            "seed {seed}\n{text}"
        );
        assert_eq!(
            differences(&saved.document.stage(), lab.world.resource()),
            [],
            "seed {seed}\n{text}"
        );
    }
}

#[test]
fn an_edit_from_the_start_follows_its_kind_through_a_rename_and_a_later_name_is_refused() {
    let rename = |kind: KindId, to: &str| Action::RenameKind {
        kind,
        to: to.into(),
    };
    let mut lab = Lab::new(SCENE);
    lab.play(20, forward());
    lab.perform(rename(PLAYER, "hero"), When::Now).unwrap();
    lab.perform(set(PLAYER, "control.speed", 10.0), When::Now)
        .unwrap();
    lab.play(10, forward());
    lab.perform(set(PLAYER, "control.speed", 0.0), When::FromStart)
        .unwrap();
    let mut still = Lab::new(&SCENE.replace("speed = 100", "speed = 0"));
    still.play(30, forward());
    assert_eq!(lab.player_x(), still.player_x());

    lab.seek(10);
    let refusal = ActionError::NameTakenLater {
        name: "hero".into(),
        tick: 20,
    };
    assert_eq!(lab.perform(rename(BALL, "hero"), When::Now), Err(refusal));
}

#[test]
fn saving_changes_what_was_tuned_and_keeps_the_rest_to_the_letter() {
    let mut lab = Lab::new(SCENE);
    assert_eq!(lab.text(), SCENE);
    lab.perform(set(BALL, "restitution", 0.95), When::Now)
        .unwrap();
    lab.perform(set(WALKER, "wander.speed", 30.0), When::Now)
        .unwrap();
    lab.perform(
        Action::RenameKind {
            kind: PLAYER,
            to: "hero".into(),
        },
        When::Now,
    )
    .unwrap();
    lab.play(1, Controls::default());
    lab.perform(
        Action::Spawn(Spawn::new(BALL, 3, Place::Anywhere)),
        When::Now,
    )
    .unwrap();

    let expected = SCENE
        .replace("0.5", "0.95")
        .replace("'smooth'", "'smooth', speed = 30")
        .replace("kind.player", "kind.hero")
        .replace("'player'", "\"hero\"");
    assert_eq!(
        lab.text(),
        expected + "\n[[spawn]]\nkind = \"ball\"\ncount = 3\nfirst_id = 23\n"
    );
}

#[test]
fn a_restart_keeps_the_bodies_that_were_added_and_removed_at_any_tick() {
    let mut lab = Lab::new(LONE_PLAYER);
    let spawn = |count: u32| Action::Spawn(Spawn::new(PLAYER, count, Place::Anywhere));
    lab.play(1, Controls::default());
    lab.perform(spawn(7), When::Now).unwrap();
    lab.perform(spawn(1), When::Now).unwrap();
    lab.perform(Action::Remove(Owner::Body(8)), When::Now)
        .unwrap();
    lab.restart();
    assert_eq!(body::count(&lab.world), 8);
}

#[test]
fn a_kind_that_an_action_adds_can_be_tuned_and_saved() {
    let mut lab = Lab::new("[[add]]\ntick = 5\nkind = 'late'");
    lab.play(10, Controls::default());
    lab.perform(set(KindId(0), "drag", 2.0), When::Now).unwrap();
    lab.perform(
        Action::Spawn(Spawn::new(KindId(0), 1, Place::Anywhere)),
        When::Now,
    )
    .unwrap();
    assert!(lab.reopened().recording.is_none());
    let mut saved = Simulation::new(&lab.reopened().setup());
    (0..10).for_each(|_| saved.step());
    assert_same_state(&saved.world, &lab.world, "saved");

    lab.restart();
    lab.play(10, Controls::default());
    assert_same_state(&saved.world, &lab.world, "restarted");
}

#[test]
fn a_reload_in_the_past_is_not_undone_by_later_edits() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(20, Controls::default());
    lab.perform(
        Action::Paint {
            cells: vec![UVec2::splat(9)],
            wall: true,
        },
        When::Now,
    )
    .unwrap();
    lab.seek(5);
    assert_eq!(lab.reload(LONE_PLAYER), Reloaded::Restarted);
    assert_eq!(lab.text(), LONE_PLAYER);
}

#[test]
fn walling_in_a_spawn_does_not_cost_the_tuning() {
    let mut lab = Lab::new(LONE_PLAYER);
    let cells = (0..64).map(|cell| UVec2::new(cell % 8, cell / 8)).collect();
    lab.perform(Action::Paint { cells, wall: true }, When::Now)
        .unwrap();
    lab.perform(set(PLAYER, "radius", 500.0), When::Now)
        .unwrap();
    let saved = lab.timeline().scene().checked_text().unwrap();
    assert!(saved.text.contains("radius = 500"));
    assert!(
        saved.warnings[1].contains("count of 0"),
        "{:?}",
        saved.warnings
    );
    let warnings = lab.with(|timeline, world| timeline.restart(world, Restart::default()));
    assert_eq!(warnings, saved.warnings);
}

const LONE_PLAYER: &str =
    "kind.player.control.speed = 100\nspawn = [{ kind = 'player', at = [100, 100] }]";

#[test]
fn an_edit_in_the_past_replays_the_same_keys_and_steering_takes_over() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(120, forward());
    lab.seek(60);
    lab.perform(set(PLAYER, "control.speed", 300.0), When::Now)
        .unwrap();
    lab.play(60, Controls::default());
    assert_eq!(lab.player_x(), 500.0);

    lab.perform(set(PLAYER, "control.speed", 50.0), When::FromStart)
        .unwrap();
    assert_eq!(lab.player_x(), 200.0);

    lab.seek(60);
    lab.play(12, Controls::holding([ControlKey::Back]));
    assert_eq!((lab.player_x(), lab.timeline().end()), (140.0, 72));
    lab.with(Timeline::undo);
    assert_eq!((lab.player_x(), lab.timeline().end()), (160.0, 120));
}

#[test]
fn taking_over_makes_later_edits_at_once_and_drops_later_throws() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(60, forward());
    lab.perform(set(PLAYER, "control.speed", 300.0), When::Now)
        .unwrap();
    let throw = Action::Move {
        body: 0,
        at: Some(Vec2::splat(20.0)),
        velocity: None,
        heading: None,
    };
    lab.perform(throw, When::Now).unwrap();
    lab.play(30, forward());
    let played = lab.hash();

    lab.seek(30);
    let before = lab.player_x();
    lab.play(60, forward());
    assert_eq!(lab.player_x(), before + 300.0);

    lab.with(Timeline::undo);
    assert_eq!(lab.hash(), played);
}

#[test]
fn a_forecast_lets_go_of_the_keys_where_the_replay_does() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(30, forward());
    lab.seek(10);
    let mut forecast = lab.timeline().preview(&lab.world, 10, 90).start();
    (10..90).for_each(|_| forecast.step());
    lab.play(80, Controls::default());
    assert_eq!(forecast.hash(), lab.hash());
}

#[test]
fn one_drag_is_one_step_of_undo_and_a_restart_is_another() {
    let mut lab = Lab::new(LONE_PLAYER);
    for speed in [200.0, 300.0, 400.0] {
        lab.with(|timeline, world| {
            timeline.perform(world, set(PLAYER, "control.speed", speed), 1, When::Now)
        })
        .unwrap();
        lab.play(20, forward());
    }
    let dragged = lab.hash();
    lab.restart();
    lab.with(Timeline::undo);
    assert_eq!(lab.hash(), dragged);
    lab.with(Timeline::undo);
    assert_eq!(
        (lab.player_x(), lab.timeline().undo_labels()[0]),
        (200.0, None)
    );
    lab.with(Timeline::redo);
    assert_eq!(lab.hash(), dragged);
}

#[test]
fn undoing_a_spawn_renumbers_nobody() {
    let mut lab = Lab::new(LONE_PLAYER);
    let spawn = || Action::Spawn(Spawn::new(PLAYER, 2, Place::Anywhere));
    lab.perform(spawn(), When::Now).unwrap();
    lab.with(Timeline::undo);
    lab.perform(spawn(), When::Now).unwrap();
    assert_eq!(
        (0..6)
            .filter(|id| body::find(&lab.world, *id).is_some())
            .collect::<Vec<_>>(),
        [0, 3, 4]
    );
}

#[test]
fn what_the_forecast_draws_is_what_then_happens() {
    let mut lab = Lab::new(SCENE);
    lab.play(45, forward());
    lab.with(|timeline, world| timeline.traces.watch(&[0, 3, 15], world));
    let mut tracing = lab
        .timeline()
        .preview(&lab.world, 45, 225)
        .trace(vec![0, 3, 15]);
    assert!(
        (0..180).all(|_| tracing.advance(|| false).is_none()),
        "with no time, it takes one tick a call"
    );
    let forecast = tracing.advance(|| false).unwrap();
    assert_eq!(forecast.of.len(), 3);
    lab.play(180, forward());
    for (id, trace) in &forecast.of {
        assert_eq!(trace.samples.len(), 181);
        assert_eq!(trace.samples, lab.timeline().traces.of[id].samples);
    }
}

#[test]
fn a_path_is_not_drawn_across_a_respawn() {
    let mut lab = Lab::new(
        "kind.a.control.speed = 60\nspawn = [{ kind = 'a', at = [100, 100] }]\n\
         zone = [{ name = 'pit', rect = [150, 0, 200, 200] }]\nrule = [{ when = 'a', touches = 'pit', then = 'respawn' }]",
    );
    lab.with(|timeline, world| timeline.traces.watch(&[0], world));
    lab.play(5, Controls::default());
    lab.play(60, forward());
    let lines = lab.timeline().traces.of[&0].lines(..);
    assert!(
        lines.iter().map(|line| line[0].x).eq([100.0, 100.0]),
        "{lines:?}"
    );
}

#[test]
fn a_reload_keeps_playing_if_only_values_changed() {
    let mut lab = Lab::new(LONE_PLAYER);
    lab.play(60, forward());
    let faster = format!(
        "# Faster.\n{}",
        LONE_PLAYER.replace("speed = 100", "speed = 200")
    );
    assert_eq!(lab.reload(&faster), Reloaded::Live);
    lab.play(60, forward());
    assert_eq!((lab.player_x(), lab.text()), (400.0, faster.clone()));
    let with_another_kind_first = format!("kind.rock.drag = 1\n{faster}");
    assert_eq!(lab.reload(&with_another_kind_first), Reloaded::Live);
    let recording = lab.recording();
    let mut replay = Simulation::new(&recording.setup());
    (0..120).for_each(|_| replay.step());
    assert_eq!(replay.hash(), lab.hash());
    assert_eq!(
        lab.reload(&format!("seed = 2\n{faster}")),
        Reloaded::Restarted
    );
}

#[test]
fn query_order_changes_nothing_and_the_hash_sees_the_least_difference() {
    let setup = SceneFile::parse(SCENE).unwrap().setup();
    let mut original = Simulation::new(&setup);
    let mut shuffled = Simulation::empty();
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
        [&mut original, &mut shuffled]
            .into_iter()
            .for_each(Simulation::step);
        assert_eq!(original.hash(), shuffled.hash());
    }

    let mut position = shuffled.world.get_mut::<Position>(bodies[0].0).unwrap();
    position.0.x = position.0.x.next_up();
    assert_ne!(original.hash(), shuffled.hash());
}
