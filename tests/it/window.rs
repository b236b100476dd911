//! The real program in a real window under Xvfb, worked with real keys and drags.
//!
//! What happened is read from the recording that the program leaves, replayed with `run`.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use bevy::math::Rect;

use crate::support::{Folder, Game, assert_near, hold};

const SCENE: &str = "title = 'Test'\n[arena]\nsize = [960, 640]\n[kind.ball]\ngravity = 0 # none yet\n[kind.player]\ncontrol = { speed = 40 }\n\
                     [panel]\nslider = { sets = 'kind.ball.gravity' }\nspawn = { kind = 'ball', count = 100 }\n\
                     [[spawn]]\nkind = 'player'\nat = [300, 320]\n[[spawn]]\nkind = 'ball'\nat = [800, 500]\n";

/// Where things are in the window for `SCENE`, at a scale factor of 1.
type Spot = (u32, u32);
const SPAWN_100: Spot = (90, 78);
const GRAVITY_SLIDER: Spot = (115, 55);
const GRAVITY_FIELD: Spot = (234, 55);
const LEVEL_TAB: Spot = (112, 112);
const TITLE_FIELD: Spot = (230, 334);
const ARENA_MIDDLE: Spot = (790, 354);
const DIALOG_FIRST_BUTTON: Spot = (445, 385);

/// For `playground`. The first two are the sliders' handles.
const PLAYGROUND_GRAVITY: Spot = (127, 101);
const PLAYGROUND_BOUNCE: Spot = (178, 123);
const PLAYGROUND_WANDERERS: Spot = (108, 193);

const FILE_MENU: Spot = (187, 14);
const NEW_FROM_ABOVE: Spot = (230, 66);
/// For a new level.
const REMOVE_THE_RULE: Spot = (272, 261);
const ADD_A_RULE: Spot = (45, 299);
const EXIT_STENCIL: Spot = (845, 35);
/// The pieces that Place offers.
const SPRING_PIECE: Spot = (585, 35);
const WALKER_PIECE: Spot = (746, 35);
const DOOR_PIECE: Spot = (847, 35);
const EXIT_PIECE: Spot = (463, 35);
/// In a green letter of the card that ends a game.
const YOU_WON: Spot = (844, 333);
/// For `hill.tmx`.
const VIEW_MENU: Spot = (1130, 118);
const FROM_ABOVE: Spot = (1085, 167);
const SPIKES_MENU: Spot = (1190, 311);
const ICE_IN_SPIKES_MENU: Spot = (1175, 406);
const LEFT_BUTTON: u32 = 1;
const RIGHT_BUTTON: u32 = 3;

/// Where a point of the arena is, which is shown at its own size.
fn in_arena(x: u32, y: u32) -> Spot {
    (ARENA_MIDDLE.0 + x - 480, ARENA_MIDDLE.1 + 320 - y)
}

/// The same while Place is chosen, whose rows of buttons make the arena smaller.
fn under_palette(x: u32, y: u32) -> Spot {
    let scale = 0.939;
    let left = (x as f32 - 480.0) * scale + ARENA_MIDDLE.0 as f32;
    let top = (320.0 - y as f32) * scale + 377.0;
    (left.round() as u32, top.round() as u32)
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Screen {
    game: Option<Process>,
    _server: Process,
    display: String,
    folder: Folder,
    scale: u32,
    window: String,
}

#[track_caller]
fn wait_for(what: &str, mut is_there: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_there() {
        assert!(
            began.elapsed() < Duration::from_secs(60),
            "still waiting for {what}"
        );
        sleep(Duration::from_millis(100));
    }
}

impl Screen {
    fn new(scale: u32) -> Self {
        let size = format!("{}x{}x24", 1280 * scale, 720 * scale);
        let arguments = [
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &size,
        ];
        let mut server = Process(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            game: None,
            _server: server,
            display: format!(":{number}"),
            folder: Folder::with_scene(SCENE),
            scale,
            window: String::new(),
        }
    }

    fn playing(scale: u32) -> Self {
        let mut screen = Self::new(scale);
        screen.start("scene.toml --record run.toml");
        screen
    }

    fn program(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env(
                "DBUS_SESSION_BUS_ADDRESS",
                format!("unix:path={}", self.folder.path("no-bus").display()),
            )
            .env("PATH", self.folder.path("bin"))
            .env("WINIT_X11_SCALE_FACTOR", self.scale.to_string());
        command
    }

    fn start(&mut self, arguments: &str) {
        self.game = None;
        self.game = Some(Process(self.program(arguments).spawn().unwrap()));
        wait_for("the window", || {
            !self.xdotool("search --name ^wanderlab.-.").is_empty()
        });
        self.window = self.xdotool("search --name ^wanderlab.-.");
        wait_for("the first frames", || self.colours() > 100);
        self.xdotool(&format!("windowfocus {}", self.window));
    }

    fn tool(&self, program: &str, arguments: &str) -> String {
        let done = Command::new(program)
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool and ImageMagick are installed");
        String::from_utf8_lossy(&done.stdout).trim().to_owned()
    }

    /// Waits after it for a few frames, even of a slow software renderer.
    fn xdotool(&self, arguments: &str) -> String {
        let output = self.tool("xdotool", arguments);
        sleep(Duration::from_millis(300) * self.scale);
        output
    }

    fn colours(&self) -> u32 {
        self.tool("import", "-silent -window root -format %k info:")
            .parse()
            .unwrap_or(0)
    }

    /// Those in a `--screenshot` of the scene. The panel is cut off, since it shows whole sprite
    /// sheets.
    fn arena_colours(&self) -> String {
        assert!(
            self.program("scene.toml --screenshot shot.png")
                .status()
                .unwrap()
                .success()
        );
        let shot = self.folder.path("shot.png");
        self.tool(
            "convert",
            &format!("{} -chop 300x0 -format %c histogram:info:", shot.display()),
        )
    }

    fn is_green(&self, (x, y): Spot) -> bool {
        let test = format!("%[fx:p{{{x},{y}}}.g>p{{{x},{y}}}.b]");
        self.tool(
            "import",
            &format!("-silent -window root -format {test} info:"),
        ) == "1"
    }

    fn point_at(&self, (x, y): Spot) {
        self.xdotool(&format!("mousemove {} {}", x * self.scale, y * self.scale));
    }

    fn drag(&self, from: Spot, through: &[Spot]) {
        self.drag_with(LEFT_BUTTON, from, through);
    }

    fn drag_with(&self, button: u32, from: Spot, through: &[Spot]) {
        self.point_at(from);
        self.xdotool(&format!("mousedown {button}"));
        through.iter().for_each(|spot| self.point_at(*spot));
        self.xdotool(&format!("mouseup {button}"));
    }

    fn click(&self, spot: Spot) {
        self.point_at(spot);
        self.xdotool("click 1");
    }

    fn hold(&self, key: &str) {
        self.xdotool(&format!("keydown {key}"));
        self.xdotool(&format!("keyup {key}"));
    }

    fn type_gravity(&self, text: &str) {
        self.click(GRAVITY_FIELD);
        self.xdotool(&format!("type --delay 60 {text}"));
        self.xdotool("key Return");
    }

    /// Stands in for the desktop's file dialog, which then picks this name.
    fn pick_in_dialog(&self, name: &str) {
        self.folder.write(
            "bin/zenity",
            format!("#!/bin/sh\necho '{}'\n", self.folder.path(name).display()),
        );
        std::fs::set_permissions(
            self.folder.path("bin/zenity"),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }

    fn is_marked_unsaved(&self) -> bool {
        self.xdotool(&format!("getwindowname {}", self.window))
            .ends_with('*')
    }

    /// Ends the program with a signal, and returns its recording, which must replay exactly.
    fn finish(&mut self, signal: &str) -> String {
        let game = &mut self.game.as_mut().unwrap().0;
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", game.id())])
            .status()
            .unwrap();
        wait_for("the program to end", || game.try_wait().unwrap().is_some());
        let recording = self.folder.read("run.toml");
        assert!(
            recording.contains(self.folder.json("run run.toml")["hash"].as_str().unwrap()),
            "the replay differs"
        );
        recording
    }

    /// x, y, vx, vy and heading of each body at the recording's end.
    fn last_bodies(&self) -> Vec<Vec<f32>> {
        self.replayed("--every 1000000")
    }

    /// The same, for each later tick that these flags of `run` write.
    fn replayed(&self, flags: &str) -> Vec<Vec<f32>> {
        let csv = self.folder.output(&format!("run run.toml --csv - {flags}"));
        let rows = csv.lines().skip(1).filter(|row| !row.starts_with("0,"));
        rows.map(|row| {
            row.split(',')
                .skip(4)
                .take(5)
                .map(|cell| cell.parse().unwrap())
                .collect()
        })
        .collect()
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn keys_a_slider_and_a_spawn_each_take_effect_and_replay_to_the_same_hash() {
    let mut screen = Screen::playing(1);
    screen.hold("w");
    screen.hold("a");
    screen.drag(
        GRAVITY_SLIDER,
        &[(150, GRAVITY_SLIDER.1), (400, 300), ARENA_MIDDLE],
    );
    screen.click(SPAWN_100);
    sleep(Duration::from_secs(1));
    let recording = screen.finish("TERM");

    let bodies = screen.last_bodies();
    assert!(
        bodies[0][0] > 303.0 && bodies[0][1] == 320.0 && bodies[0][4] > 10.0,
        "the player went forward, then turned: {:?}",
        bodies[0]
    );
    assert!(
        recording.contains("set = \"kind.ball.gravity\"\nto = 3000") && bodies[1][1] == 8.0,
        "the ball fell"
    );
    assert_eq!(
        bodies.len(),
        102,
        "a drag out over the arena spawns nothing"
    );
    assert!(!recording.contains("[[move]]"));
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn the_panel_and_the_game_do_not_take_each_others_keys() {
    let mut screen = Screen::playing(1);
    screen.type_gravity("wasd");
    screen.drag((GRAVITY_SLIDER.0 + 30, GRAVITY_SLIDER.1), &[]);
    screen.xdotool("key Tab Tab Tab");
    screen.hold("Right");
    let recording = screen.finish("INT");

    assert_eq!(
        recording.matches("[[edit]]").count(),
        1,
        "only the click changed a value"
    );
    assert_eq!(
        recording
            .lines()
            .filter(|line| line.starts_with("hold"))
            .collect::<Vec<_>>(),
        ["hold = [\"right\"]"]
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn keys_go_by_position_and_are_let_go_with_the_focus() {
    let mut screen = Screen::new(1);
    screen.tool("setxkbmap", "fr");
    screen.start("scene.toml --record run.toml");
    // Key code 25 is in W's place, and types z on this layout.
    screen.xdotool("keydown 25");
    screen.xdotool("windowfocus 0x0");
    sleep(Duration::from_secs(1));
    screen.finish("TERM");

    let player = &screen.last_bodies()[0];
    assert!(player[0] > 303.0 && player[2] == 0.0, "{player:?}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_click_while_paused_places_a_body_on_the_same_point_at_any_scale_factor() {
    for scale in [1, 2] {
        let mut screen = Screen::playing(scale);
        screen.xdotool("key p 2");
        screen.click(under_palette(580, 370));
        screen.finish("TERM");
        let placed = &screen.last_bodies()[2];
        assert_near(placed[0], 580.0, 1.5);
        assert_near(placed[1], 370.0, 1.5);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_paused_window_that_has_stopped_drawing_still_shows_a_change_to_its_file() {
    let screen = Screen::playing(1);
    screen.xdotool("key p");
    sleep(Duration::from_secs(2));
    assert!(!screen.is_green(in_arena(800, 500)));
    screen.folder.write(
        "scene.toml",
        SCENE.replace("[kind.ball]", "[kind.ball]\ncolor = '#00ff00'"),
    );
    wait_for("the new colour", || screen.is_green(in_arena(800, 500)));
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn the_view_returns_after_the_window_has_been_tiny() {
    let mut screen = Screen::playing(1);
    for size in ["200 100", "1 1", "1280 720"] {
        screen.xdotool(&format!("windowsize {} {size}", screen.window));
        sleep(Duration::from_millis(500));
    }
    wait_for("the view", || screen.colours() > 100);
    screen.click(SPAWN_100);
    screen.finish("TERM");
    assert_eq!(screen.last_bodies().len(), 102);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn unsaved_work_comes_back_after_a_crash_and_saving_keeps_the_comments() {
    let mut screen = Screen::new(1);
    screen.start("scene.toml");
    screen.type_gravity("123");
    assert!(screen.is_marked_unsaved());

    screen.start("scene.toml");
    screen.click(DIALOG_FIRST_BUTTON);
    assert!(screen.is_marked_unsaved());
    screen.xdotool("key ctrl+s");
    assert_eq!(
        screen.folder.read("scene.toml"),
        SCENE.replace("gravity = 0", "gravity = 123")
    );
    assert!(!screen.is_marked_unsaved());
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn an_outside_edit_is_applied_and_never_overwritten_unasked() {
    let mut screen = Screen::playing(1);
    for text in ["radius = oops", &SCENE.replace("speed = 40", "speed = 55")] {
        screen.folder.write("scene.toml", text);
        sleep(Duration::from_millis(1500));
    }
    screen.type_gravity("123");
    let theirs = SCENE.replace("speed = 40", "speed = 77");
    screen.folder.write("scene.toml", &theirs);
    sleep(Duration::from_millis(1500));
    screen.xdotool("key Escape");
    screen.xdotool("key ctrl+s");
    let recording = screen.finish("TERM");

    assert_eq!(screen.folder.read("scene.toml"), theirs);
    assert!(
        recording.contains("to = 55")
            && recording.contains("to = 123")
            && !recording.contains("to = 77"),
        "{recording}"
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_zoomed_frame_shows_none_of_its_neighbours_and_no_adapter_is_explained() {
    let screen = Screen::new(1);
    // Frame 1 of this sheet is green, between a red and a blue one.
    screen
        .folder
        .write("hero.png", include_bytes!("../fixtures/hero.png"));
    let crowd = "[kind.a]\nsprite = { sheet = 'hero.png', grid = [4, 1], tag = '1' }\n[[spawn]]\nkind = 'a'\ncount = 200\n[view]\nzoom = 2.5";
    screen.folder.write(
        "scene.toml",
        format!("arena.size = [301.3, 200.7]\n{crowd}"),
    );
    let colours = screen.arena_colours();
    assert!(
        colours.contains("#00FF00") && !colours.contains("#FF0000") && !colours.contains("#0000FF")
    );

    let done = screen
        .program("")
        .env("VK_ICD_FILENAMES", "none.json")
        .env("VK_DRIVER_FILES", "none.json")
        .output()
        .unwrap();
    assert!(
        done.status.code() == Some(2)
            && String::from_utf8_lossy(&done.stderr).contains("no graphics adapter")
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_sling_throws_a_body_away_from_the_pull_at_four_times_its_length() {
    let mut screen = Screen::playing(1);
    screen.xdotool("key p");
    screen.drag_with(
        RIGHT_BUTTON,
        in_arena(800, 500),
        &[in_arena(820, 510), in_arena(850, 525)],
    );
    screen.finish("TERM");

    let ball = &screen.last_bodies()[1];
    assert_eq!(ball[..2], [800.0, 500.0]);
    assert_near(ball[2], -200.0, 6.0);
    assert_near(ball[3], -100.0, 6.0);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_fast_stroke_paints_an_unbroken_wall_that_stops_the_player_and_the_right_button_erases() {
    let mut screen = Screen::playing(1);
    screen.xdotool("key 3");
    // Down column 10, which begins 12 px from the player, and then its top three cells go again.
    screen.drag(in_arena(336, 496), &[in_arena(336, 208)]);
    screen.drag_with(RIGHT_BUTTON, in_arena(336, 496), &[in_arena(336, 432)]);
    screen.xdotool("keydown w");
    sleep(Duration::from_secs(2));
    screen.finish("TERM");

    assert_near(screen.last_bodies()[0][0], 312.0, 0.01);
    let recording = wanderlab::SceneFile::load(screen.folder.path("run.toml")).unwrap();
    let mut game = Game::of(recording);
    let walls: Vec<_> = game
        .step(5000)
        .0
        .world()
        .resource::<wanderlab::Stage>()
        .walls()
        .collect();
    let whole = walls
        .iter()
        .fold(Rect::EMPTY, |whole, wall| whole.union(*wall));
    assert_eq!(whole, Rect::new(320.0, 192.0, 352.0, 416.0));
    assert_eq!(
        walls.iter().map(|wall| wall.height()).sum::<f32>(),
        whole.height()
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_level_is_made_from_new_with_a_wall_a_coin_a_rule_and_an_exit_and_then_won() {
    let mut screen = Screen::new(1);
    screen.pick_in_dialog("mine.toml");
    screen.start("scene.toml");
    screen.click(FILE_MENU);
    screen.click(NEW_FROM_ABOVE);
    screen.xdotool("key 3 keydown shift");
    screen.drag(in_arena(300, 260), &[in_arena(340, 380)]);
    screen.xdotool("keyup shift key 2");

    screen.click(under_palette(500, 480));
    screen.xdotool("key 4");
    screen.click(REMOVE_THE_RULE);
    screen.click(ADD_A_RULE);
    screen.click(EXIT_STENCIL);
    screen.drag(in_arena(800, 200), &[in_arena(900, 560)]);
    screen.xdotool("key r");
    screen.xdotool("key ctrl+s");
    wait_for("the file", || screen.folder.path("mine.toml").exists());

    let ending = |keys: String| {
        screen
            .folder
            .write("played.toml", screen.folder.read("mine.toml") + &keys);
        let summary = screen.folder.json("run played.toml");
        format!("{} {}", summary["goal"], summary["score"])
    };
    assert_eq!(
        ending(hold(&["right"], 0, 600)),
        "\"open\" 0",
        "the wall is in the way"
    );
    assert_eq!(
        ending(hold(&["forward"], 0, 60) + &hold(&["right"], 60, 600)),
        "\"won\" 1"
    );
    assert_eq!(
        screen
            .folder
            .read("mine.toml")
            .matches("then = \"collect\"")
            .count(),
        1
    );
    assert_eq!(screen.folder.json("check mine.toml")["walls"], 8);
    assert!(screen.folder.read("home/recent.json").contains("mine.toml"));
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_timed_game_waits_for_a_key_and_what_is_arranged_meanwhile_is_saved_even_without_its_map() {
    let mut screen = Screen::new(1);
    let level = SCENE.replace("size = [960, 640]", "map_file = 'map.txt'")
        + "[goal]\ngather = 'player'\ninto = [0, 0, 9, 9]\nwithin = 60\n";
    screen
        .folder
        .write("map.txt", (".".repeat(30) + "\n").repeat(20));
    screen.folder.write("scene.toml", &level);
    screen.start("scene.toml");
    screen.drag(
        in_arena(300, 320),
        &[in_arena(350, 300), in_arena(400, 200)],
    );
    screen.click(in_arena(800, 500));
    screen.xdotool("key Delete");
    screen.hold("w");
    screen.xdotool("key r");
    ["map.txt", "scene.toml"]
        .into_iter()
        .for_each(|name| std::fs::remove_file(screen.folder.path(name)).unwrap());
    sleep(Duration::from_secs(2));
    screen.xdotool("key ctrl+s");
    let expected = level
        .replace("300, 320", "400, 200")
        .replace("[[spawn]]\nkind = 'ball'\nat = [800, 500]\n", "");
    assert_eq!(screen.folder.read("scene.toml"), expected);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_level_is_recast_in_its_panel_and_saved_as_a_legend() {
    let mut screen = Screen::new(1);
    screen
        .folder
        .write("Test.tmx", include_bytes!("../fixtures/hill.tmx"));
    screen
        .folder
        .write("tiles.png", include_bytes!("../fixtures/tiles.png"));
    screen.pick_in_dialog("mine.toml");
    screen.start("Test.tmx");
    screen.click(SPIKES_MENU);
    screen.click(ICE_IN_SPIKES_MENU);
    screen.click(VIEW_MENU);
    screen.click(FROM_ABOVE);
    screen.xdotool("key ctrl+s");
    wait_for("the file", || screen.folder.path("mine.toml").exists());

    let saved = screen.folder.read("mine.toml");
    assert!(
        saved.contains("Spikes = \"ice\"") && saved.contains("eight-way"),
        "{saved}"
    );
    assert!(
        !saved.contains("hazard") && !saved.contains("gravity"),
        "{saved}"
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_half_clear_front_layer_is_blended_over_a_body_as_tiled_would() {
    let screen = Screen::new(1);
    screen
        .folder
        .write("hero.png", include_bytes!("../fixtures/hero.png"));
    let layer = |attributes: &str, id: u32| {
        format!("<layer {attributes}><data encoding='csv'>{id}</data></layer>")
    };
    // The sheet's first frames are red, green and blue.
    let layers = layer("name='Floor'", 1)
        + &layer("name='Foreground' opacity='0.4'", 3)
        + "<objectgroup name='Walls'/>";
    let tileset = "<tileset tilewidth='8' tileheight='8'><image source='hero.png'/></tileset>";
    screen.folder.write(
        "a.tmx",
        format!("<map width='1' height='1' tilewidth='8' tileheight='8'>{tileset}{layers}</map>"),
    );
    screen.folder.write("scene.toml", "arena.map_file = 'a.tmx'\n[kind.a]\nbox = [4, 4]\ncolor = '#00ff00'\n[[spawn]]\nkind = 'a'\nat = [4, 4]");
    let colours = screen.arena_colours();
    assert!(
        colours.contains("#990066") && colours.contains("#009966"),
        "{colours}"
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_click_on_a_reached_place_plays_a_way_there() {
    let mut screen = Screen::new(1);
    screen.folder.write(
        "scene.toml",
        format!("{SCENE}[view]\noverlays = ['reach']\n"),
    );
    screen.start("scene.toml --record run.toml");
    let place = in_arena(440, 328);
    wait_for("the shade", || screen.is_green(place));
    screen.click(place);
    sleep(Duration::from_secs(1));
    screen.finish("TERM");

    let nearest = screen
        .replayed("--ticks 3600")
        .into_iter()
        .map(|at| (at[0] - 440.0).hypot(at[1] - 328.0));
    assert!(
        nearest.fold(f32::MAX, f32::min) < 32.0,
        "the player began 140 px away, and no key was pressed"
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn the_first_screen_changes_gravity_and_bounce_and_spawns_500_wanderers_within_four_steps() {
    let mut screen = Screen::new(1);
    screen.start("--record run.toml");
    screen.drag(PLAYGROUND_GRAVITY, &[(280, PLAYGROUND_GRAVITY.1)]);
    screen.drag(PLAYGROUND_BOUNCE, &[(20, PLAYGROUND_BOUNCE.1)]);
    screen.click(PLAYGROUND_WANDERERS);
    let recording = screen.finish("TERM");

    let last_value = |key: &str| {
        recording
            .rsplit(&format!("set = \"kind.ball.{key}\"\n"))
            .next()?
            .lines()
            .next()
    };
    assert_eq!(
        ["gravity", "restitution"].map(last_value),
        [Some("to = 2000"), Some("to = 0")]
    );
    let rows = screen.folder.output("run run.toml --csv - --every 1000000");
    let wanderers = rows.lines().filter(|row| row.contains(",wanderer,"));
    let (at_start, at_end): (Vec<_>, Vec<_>) = wanderers.partition(|row| row.starts_with("0,"));
    assert_eq!(at_end.len(), at_start.len() + 500);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn an_exit_that_has_no_picture_is_drawn_over_the_maps_art() {
    let screen = Screen::new(1);
    screen
        .folder
        .write("hero.png", include_bytes!("../fixtures/hero.png"));
    let tileset = "<tileset tilewidth='8' tileheight='8'><image source='hero.png'/></tileset>";
    let layers = "<layer name='Floor'><data encoding='csv'>1</data></layer><objectgroup name='Walls'/>\
                  <objectgroup><object name='door' x='2' y='2' width='4' height='4'/></objectgroup>";
    screen.folder.write(
        "a.tmx",
        format!("<map width='1' height='1' tilewidth='8' tileheight='8'>{tileset}{layers}</map>"),
    );
    let is_flagged = |door: &str| {
        let rule = "rule = [{ when = 'a', touches = { zone = 'exit' }, then = 'win' }]";
        screen.folder.write(
            "scene.toml",
            format!("kind.a = {{}}\n{rule}\n[arena]\nmap_file = 'a.tmx'\nlegend.door = {door}"),
        );
        screen.arena_colours().contains("#3FC29A")
    };
    assert_eq!(
        ["'floor'", "{ zone = 'exit' }"].map(is_flagged),
        [false, true]
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_title_in_chinese_or_korean_is_typed_saved_and_drawn_with_the_machines_fonts() {
    let mut screen = Screen::new(1);
    screen.start("scene.toml");
    screen.click(LEVEL_TAB);
    let pictures = ["小球速度", "공의속도"].map(|title| {
        screen.click(TITLE_FIELD);
        screen.xdotool("key ctrl+a");
        for sign in title.chars() {
            screen.xdotool(&format!("key --delay 300 U{:04X}", u32::from(sign)));
        }
        screen.xdotool("key ctrl+s");
        wait_for(title, || screen.folder.read("scene.toml").contains(title));
        screen.tool(
            "import",
            "-silent -window root -crop 100x20+8+4 -format %# info:",
        )
    });
    assert_ne!(pictures[0], pictures[1], "empty boxes would look the same");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_level_of_pieces_alone_is_won_by_a_stomp_and_a_switch() {
    let mut screen = Screen::new(1);
    screen.folder.write(
        "scene.toml",
        include_str!("../../assets/new/side-view.toml"),
    );
    screen.start("scene.toml --record run.toml");
    screen.xdotool("key 2");
    // The spring throws the player onto the walker. Time starts with the key, so that is sure.
    for (piece, x) in [
        (SPRING_PIECE, 144),
        (WALKER_PIECE, 272),
        (DOOR_PIECE, 656),
        (EXIT_PIECE, 784),
    ] {
        screen.click(piece);
        screen.click(under_palette(x, 60));
    }
    assert!(!screen.is_green(YOU_WON));
    screen.xdotool("keydown d");
    wait_for("the win", || screen.is_green(YOU_WON));
    screen.xdotool("keyup d");
    let recording = screen.finish("TERM");

    let summary = screen.folder.json("run run.toml");
    assert_eq!(summary["goal"], "won");
    assert_eq!(screen.last_bodies().len(), 1, "the walker has gone");
    screen.folder.write(
        "run.toml",
        recording.replace("then = \"open\"", "then = \"notify\""),
    );
    assert_eq!(screen.folder.json("run run.toml")["goal"], "open");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; .ci/run installs them"]
fn a_games_tuning_outlasts_a_change_of_level_and_is_saved_with_it() {
    let mut screen = Screen::new(1);
    let levels = "[level.one]\nsize = [960, 640]\n[level.two]\nsize = [900, 600]\n";
    let scene = SCENE.replace("[arena]\nsize = [960, 640]\n", "") + levels;
    screen.folder.write("scene.toml", scene);
    screen.start("scene.toml");
    screen.type_gravity("250");
    screen.xdotool("key n");
    screen.xdotool("key ctrl+s");
    wait_for("the save", || {
        screen.folder.read("scene.toml").contains("level = \"two\"")
    });
    assert!(
        screen
            .folder
            .read("scene.toml")
            .contains("gravity = 250 # none yet")
    );
}
