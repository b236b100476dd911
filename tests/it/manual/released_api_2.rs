//! The names and types that the second release added. It is frozen: if this stops compiling, so do people's games.

use std::sync::Arc;

use bevy::prelude::*;
use wanderlab::behaviours::*;
use wanderlab::params::*;
use wanderlab::{
    BodyContact, Contact, Contacts, ControlKey, Effect, GoalProgress, Intent, Kind, LoadLevel,
    Outcome, Position, RuleTouch, SceneError, SceneFile, Stage, TransformInterpolationPlugin, Wall,
    WanderlabPlugin, Zone,
};

/// Compiles only if each field is public and has this type.
macro_rules! fields {
    ($($owner:ty { $($field:tt: $type:ty),+ })+) => {
        $($(let _: fn(&mut $owner) -> &mut $type = |owner| &mut owner.$field;)+)+
    };
}

fn behaviour<T: Behaviour + Reflect + PartialEq + std::fmt::Debug>() -> &'static str {
    T::NAME
}

#[test]
fn the_behaviours_keep_their_names_and_their_fields() {
    fields! {
        CameraRig { smoothing: f32, dead_zone: Vec2, look_ahead: f32 }
        Control { scheme: Scheme, player: Option<u32>, speed: f32, turn_rate: f32, jump: Jump, fall: Fall }
        Control { accel: Option<f32>, brake: Option<f32>, turn_brake: Option<f32> }
        Control { corner_nudge: f32, max_slope: f32, step_up: f32, climb_speed: f32 }
        Dash { distance: f32, time: f32, cooldown: f32, in_air: Option<u32> }
        Drag { 0: f32 }
        Fall { gravity: f32, max_speed: Option<f32>, apex_gravity: f32, apex_speed: f32, fast: f32 }
        Flee { from: Target, radius: f32, speed: f32 }
        Flock { radius: f32, separation: f32, alignment: f32, cohesion: f32 }
        Friction { 0: f32 }
        Juice { squash: f32, dust: bool }
        Jump { height: f32, cut: f32, coyote: f32, buffer: f32, air_control: f32, air_jumps: u32 }
        Patrol { route: Arc<[Vec2]>, speed: f32 }
        Seek { target: Target, speed: f32, accel: Option<f32>, around_walls: bool, sight: Option<f32>, give_up: f32 }
        Solid { enabled: bool, mass: f32 }
        Tint { 0: [u8; 3] }
        WallJump { slide: f32, push: f32, lock: f32 }
    }
    let _: fn(&CameraFocus, f32) -> Vec2 = CameraFocus::at;
    let _ =
        [Scheme::Tank, Scheme::EightWay, Scheme::Thrust].map(|scheme| Control::new(scheme, 1.0));
    let _ = (
        Control::new(Scheme::Platformer, 1.0),
        Patrol::new([Vec2::ZERO], 1.0),
        Solid::new(1.0),
    );
    let _ = (
        Seek::new(Target::Pointer, 1.0),
        Flee::new(Target::Point(Vec2::ZERO), 1.0, 1.0),
        Target::Kind("a".into()),
    );
    let names = [
        behaviour::<CameraRig>,
        behaviour::<Control>,
        behaviour::<Dash>,
        behaviour::<Drag>,
        behaviour::<Flee>,
        behaviour::<Flock>,
        behaviour::<Friction>,
        behaviour::<Juice>,
        behaviour::<Patrol>,
        behaviour::<Seek>,
        behaviour::<Solid>,
        behaviour::<Tint>,
        behaviour::<WallJump>,
    ];
    assert_eq!(
        names.map(|name| name()).join(" "),
        "camera control dash drag flee flock friction juice patrol seek solid color wall_jump"
    );
}

#[test]
fn a_game_reads_its_level_its_contacts_and_its_score() {
    fields! {
        BodyContact { bodies: [Entity; 2], point: Vec2, normal: Vec2, speed: f32 }
        Clock { tick: u32, dt: f32 }
        Contact { normal: Vec2, velocity: Vec2, entity: Option<Entity> }
        GoalProgress { outcome: Outcome, score: u32 }
        Intent { forward: f32, sideways: f32, turn: f32, jump: bool, dash: bool }
        RuleTouch { body: Entity, other: Option<Entity>, touched: Arc<str>, point: Vec2, effect: Effect }
    }
    let _: [fn(&Contacts) -> Option<Contact>; 3] =
        [Contacts::ground, Contacts::wall, Contacts::ceiling];
    let _: [fn(&Contacts) -> bool; 2] = [Contacts::is_grounded, Contacts::is_airborne];
    let _: fn(&str, &Registry) -> Result<SceneFile, SceneError> = SceneFile::parse_with;
    let _: fn(String, &Registry) -> Result<SceneFile, SceneError> = SceneFile::load_with;
    let _ = [
        Effect::Collect,
        Effect::Remove,
        Effect::Checkpoint,
        Effect::Respawn,
        Effect::Become,
    ];
    let _ = (
        [Effect::Launch, Effect::Win, Effect::Lose, Effect::Notify],
        [Outcome::Won, Outcome::Lost],
    );
    let _ = (ControlKey::Dash, TransformInterpolationPlugin::default());
    #[cfg(feature = "draw")]
    let _ = (
        wanderlab::DrawPlugin::default(),
        wanderlab::FollowCamera(Entity::PLACEHOLDER),
    );

    let level = "[kind.a]\ngravity = 980\n[[wall]]\nrect = [0, 0, 99, 20]\n[[zone]]\nname = 'pit'\nrect = [200, 0, 300, 9]";
    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::default());
    app.world_mut()
        .commands()
        .queue(LoadLevel::new(SceneFile::parse(level).unwrap()).with_actions());
    app.world_mut().flush();
    let body = app
        .world_mut()
        .spawn((
            Kind::new("a"),
            Position(Vec2::splat(40.0)),
            Contacts::default(),
        ))
        .id();
    (0..30).for_each(|_| app.world_mut().run_schedule(FixedUpdate));

    let (world, stage) = (app.world(), app.world().resource::<Stage>());
    let (wall, zone): (&Wall, &Zone) = (
        stage.shaped_walls().next().unwrap(),
        stage.zones().next().unwrap(),
    );
    assert_eq!(
        (
            wall.points().len(),
            wall.is_filled(),
            wall.is_one_way(),
            wall.grip()
        ),
        (4, true, false, 1.0)
    );
    assert_eq!(wall.offset(world.resource(), 0.5), Vec2::ZERO);
    assert_eq!(
        (zone.name(), zone.points()[0], zone.is_ladder()),
        ("pit", Vec2::new(200.0, 0.0), false)
    );
    assert_eq!(world.get::<Kind>(body).unwrap().name(), "a");
    assert_eq!(
        world
            .get::<Contacts>(body)
            .unwrap()
            .ground()
            .unwrap()
            .normal,
        Vec2::Y
    );
    assert_eq!(world.resource::<GoalProgress>().outcome, Outcome::Open);
}

#[test]
fn a_game_declares_a_behaviour_of_its_own() {
    #[derive(Component, Clone, Default)]
    struct Sail {
        area: f32,
        reefs: Option<f32>,
    }

    impl Behaviour for Sail {
        const NAME: &str = "my-sail";
        const HELP: &str = "Catches the wind.";
        const PARAMS: &[Param<Self>] = &[
            Param::new(
                "my-sail.area",
                field!(area),
                ParamType::Number(Scale::new("m²", 0.0, 9.0).at_least(0.0)),
                "Its size.",
            ),
            Param::<Self>::new(
                "my-sail.reefs",
                field!(reefs),
                ParamType::Number(Scale::new("", 0.0, 3.0).limit(0.0, 3.0).whole()),
                "Folds.",
            )
            .optional("none")
            .only_if(|sail| sail.area > 0.0),
        ];

        fn start(_: &mut EntityWorldMut) {}

        fn validate(&self) -> Result<(), InvalidParam> {
            if self.area == 7.0 {
                Err(InvalidParam::new("my-sail.area", "seven is unlucky"))
            } else {
                Ok(())
            }
        }
    }

    let scale = Scale::new("px", -1.0, 1.0).signed();
    let _ = [
        ParamType::Range(scale),
        ParamType::Downward(scale),
        ParamType::Pair(scale),
        ParamType::Choice(&["a"]),
    ];
    let _ = [
        ParamType::Area,
        ParamType::Toggle,
        ParamType::Color,
        ParamType::Text,
        ParamType::Target,
    ];

    let mut app = App::new();
    app.add_plugins(WanderlabPlugin::default())
        .register_behaviour::<Sail>();
    app.add_tick_system(wanderlab::TickSet::Accelerate, "my-wind", "Blows.", || {});
    let read = |area: u32| {
        SceneFile::parse_with(
            &format!("[kind.a]\nmy-sail.area = {area}"),
            app.world().resource(),
        )
    };
    assert!(read(3).is_ok() && read(7).err().unwrap().to_string().contains("unlucky"));

    let mut rng = BodyRng::new(Seed::default(), BodyId::default(), "gust", 0);
    assert!((0.0..1.0).contains(&rng.unit()) && (2.0..3.0).contains(&rng.between(2.0, 3.0)));
}
