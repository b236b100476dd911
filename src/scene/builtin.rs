//! The scenes that are embedded in the binary. They are ordinary scene files.

use std::path::Path;

pub struct Builtin {
    pub name: &'static str,
    /// One line that describes the scene in a menu.
    pub summary: &'static str,
    pub text: &'static str,
}

macro_rules! scenes {
    ($($name:literal: $summary:literal),* $(,)?) => {
        &[$(Builtin { name: $name, summary: $summary, text: include_str!(concat!("../../assets/scenes/", $name, ".toml")) }),*]
    };
}

/// The groups of scenes, each with its heading. The lessons are in teaching order.
pub const GROUPS: [(&str, &[Builtin]); 3] = [
    (
        "Sandboxes",
        scenes![
            "playground": "Steer, slide and spawn.",
            "flock": "Three rules make a flock.",
            "ball-pit": "Wade through a pile of balls.",
        ],
    ),
    (
        "Games",
        scenes![
            "round-up": "Herd the wanderers into a pen.",
            "platformer": "Run, dash and wall jump to the goal.",
            "caves": "Six levels. Lower the jump: which break?",
            "heist": "Rob a gallery, out of the guards' sight.",
            "outbreak": "Escape a maze as the crowd turns.",
        ],
    ),
    (
        "Lessons",
        scenes![
            "frames": "Motion is a run of still pictures.",
            "diagonal": "A velocity has an x part and a y part.",
            "follow": "Three ways to chase a point.",
            "random-walks": "Four ways to wander.",
            "runner": "How frames become a run.",
            "bounce": "How high does a ball come back?",
            "collisions": "Momentum and energy, before and after.",
            "parabola": "Launch angles, with and without drag.",
            "slopes": "Sliding, and when friction holds.",
            "maze": "Heading, cosine and sine.",
        ],
    ),
];

/// What File > New starts from.
pub const BLANKS: [(&str, &str); 2] = [
    ("side view", include_str!("../../assets/new/side-view.toml")),
    (
        "from above",
        include_str!("../../assets/new/from-above.toml"),
    ),
];

pub const DEFAULT: &str = GROUPS[0].1[0].name;

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    GROUPS.into_iter().flat_map(|(_, scenes)| scenes)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|scene| scene.name)
}

pub fn text(name: &Path) -> Option<&'static str> {
    all()
        .find(|scene| name.as_os_str().eq_ignore_ascii_case(scene.name))
        .map(|scene| scene.text)
}
