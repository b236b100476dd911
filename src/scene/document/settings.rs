//! The parameters of a scene as a whole, and of how it is first shown.

use std::sync::Arc;

use bevy::prelude::*;

use crate::sim::params::{Param, ParamType, Scale, Tunable, choices, field};

/// The newest format that this release reads.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub title: Arc<str>,
    pub about: Arc<str>,
    pub tick_rate: f32,
    pub size: Vec2,
    pub cell: Option<f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "".into(),
            about: "".into(),
            tick_rate: 60.0,
            size: Vec2::new(1280.0, 720.0),
            cell: None,
        }
    }
}

pub const TICK_RATE: Scale = Scale::new("/s", 10.0, 240.0).limit(10.0, 1000.0);

impl Tunable for Settings {
    const PARAMS: &[Param<Self>] = &[
        Param::new(
            "title",
            field!(title),
            ParamType::Text,
            "Shown in the title bar and the panel.",
        ),
        Param::new(
            "about",
            field!(about),
            ParamType::Text,
            "A sentence or two, shown in the panel.",
        ),
        Param::new(
            "tick_rate",
            field!(tick_rate),
            ParamType::Number(TICK_RATE),
            "Steps of the simulation a second.",
        ),
        Param::new(
            "arena.size",
            field!(size),
            ParamType::Pair(Scale::new("px", 100.0, 4000.0).at_least(1.0)),
            "Width and height. A map sets this instead.",
        ),
        Param::new(
            "arena.cell",
            field!(cell),
            ParamType::Number(Scale::new("px", 4.0, 128.0).at_least(1.0)),
            "The side of a wall cell. Left out, it is 32, or a level file's own.",
        )
        .optional("the map's own"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Velocity,
    Parts,
    Acceleration,
    Heading,
    Shape,
    Collision,
    Trail,
    Grid,
    Textbook,
    Heights,
    Table,
    Sight,
    Reach,
}

choices!(Overlay {
    Velocity = "velocity",
    Parts = "parts",
    Acceleration = "acceleration",
    Heading = "heading",
    Shape = "shape",
    Collision = "collision",
    Trail = "trail",
    Grid = "grid",
    Textbook = "textbook",
    Heights = "heights",
    Table = "table",
    Sight = "sight",
    Reach = "reach",
});

impl Overlay {
    /// Every overlay, with a sentence on what it shows.
    pub const ALL: [(Self, &str); 13] = [
        (Self::Velocity, "An arrow for the velocity."),
        (Self::Parts, "The velocity's x and y parts."),
        (Self::Acceleration, "An arrow for the acceleration."),
        (
            Self::Heading,
            "The heading, with its angle, cosine and sine.",
        ),
        (Self::Shape, "The collision shape."),
        (
            Self::Collision,
            "The outlines of walls, ladders and hazards, over a map's art.",
        ),
        (Self::Trail, "A dot for each recent tick."),
        (Self::Grid, "A grid with a scale."),
        (
            Self::Textbook,
            "The closed-form flight, and how far the selected body is from it.",
        ),
        (Self::Heights, "The predicted height of each bounce."),
        (Self::Table, "The selected body's table of ticks, opened."),
        (
            Self::Sight,
            "What each guard can see. The selected one always shows it.",
        ),
        (
            Self::Reach,
            "Where a search can get the player to, and what it has not reached.",
        ),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    Pixels,
    Metres,
}

choices!(Units { Pixels = "pixels", Metres = "metres" });

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: Vec2,
    pub text: String,
}

/// The `[view]` table. Nothing in it changes what a recording does.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub overlays: Vec<Overlay>,
    pub labels: Vec<Label>,
    pub select: Option<u32>,
    pub paused: bool,
    pub wait: bool,
    pub follow: bool,
    pub interpolate: bool,
    pub zoom: Option<f32>,
    pub sprite_scale: f32,
    pub units: Units,
    pub pixels_per_metre: f32,
    pub stick_dead_zone: f32,
}

impl Default for View {
    fn default() -> Self {
        Self {
            overlays: Vec::new(),
            labels: Vec::new(),
            select: None,
            paused: false,
            wait: false,
            follow: false,
            interpolate: true,
            zoom: None,
            sprite_scale: 1.0,
            units: Units::Pixels,
            pixels_per_metre: 100.0,
            stick_dead_zone: 0.15,
        }
    }
}

const MAGNIFICATION: ParamType = ParamType::Number(Scale::new("×", 0.25, 8.0).limit(0.01, 64.0));

impl Tunable for View {
    const PARAMS: &[Param<Self>] = &[
        Param::new("paused", field!(paused), ParamType::Toggle, "Start paused.").only_if(|_| false),
        Param::new(
            "wait",
            field!(wait),
            ParamType::Toggle,
            "Hold each run at tick 0 until the first key. A goal with a time limit does so anyway.",
        )
        .only_if(|_| false),
        Param::new(
            "follow",
            field!(follow),
            ParamType::Toggle,
            "The camera follows the players, and stays inside the arena.",
        )
        .labelled("follow player"),
        Param::new(
            "interpolate",
            field!(interpolate),
            ParamType::Toggle,
            "Draw bodies between ticks. Switch it off to see the ticks.",
        )
        .advanced(),
        Param::new(
            "zoom",
            field!(zoom),
            MAGNIFICATION,
            "Screen pixels to an arena pixel.",
        )
        .optional("fit"),
        Param::new(
            "sprite_scale",
            field!(sprite_scale),
            MAGNIFICATION,
            "How large every sprite is shown.",
        )
        .advanced(),
        Param::new(
            "units",
            field!(units),
            ParamType::Choice(Units::WORDS),
            "The unit of length in overlays, plots and tables.",
        ),
        Param::new(
            "pixels_per_metre",
            field!(pixels_per_metre),
            ParamType::Number(Scale::new("px/m", 1.0, 200.0).at_least(0.001)),
            "The scale, when lengths are shown in metres.",
        )
        .labelled("one metre")
        .advanced(),
        Param::new(
            "stick_dead_zone",
            field!(stick_dead_zone),
            ParamType::Number(Scale::new("", 0.0, 0.5).limit(0.0, 0.9)),
            "The radius within which a gamepad's stick counts as let go.",
        )
        .labelled("dead zone")
        .advanced(),
    ];
}
