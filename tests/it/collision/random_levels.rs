//! Seeded properties: random levels that mix platforms, ladders, rules and moves, played with
//! random keys.
//!
//! Each level is a room with a floor and a curtain of spikes right across it. The player starts on
//! the left. A flag, a coin and the exit lie just behind the curtain, and so can never be reached.

use bevy::prelude::*;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use wanderlab::{Effect, Outcome, RuleTouch};

use crate::support::{at_rate, hold, others, rule, scene, wall, zone};

const FLOOR: i32 = 100;
const CURTAIN: i32 = 420;
const SECONDS: u32 = 6;

struct Level {
    text: String,
    half_size: Vec2,
    /// When each set of keys is held, in tenths of a second.
    keys: Vec<(u32, Vec<&'static str>)>,
    /// The fixed blocks.
    blocks: Vec<Rect>,
    is_round: bool,
}

fn random_level(seed: u64) -> Level {
    let random = &mut Xoshiro128PlusPlus::seed_from_u64(seed);
    let place = |random: &mut Xoshiro128PlusPlus, size: [i32; 2]| {
        let corner = IVec2::new(
            random.random_range(90..CURTAIN - size[0]),
            FLOOR + random.random_range(0..160),
        );
        [corner.x, corner.y, corner.x + size[0], corner.y + size[1]]
    };
    let is_round = seed.is_multiple_of(3);
    let half_size = if is_round {
        Vec2::splat(12.0)
    } else {
        Vec2::new(9.0, 20.0)
    };
    let kind = format!(
        "{}\ngravity = 1800\nsolid = {}\ndash = {{ distance = 120, time = 0.1 }}\nwall_jump = {{}}\n\
         control = {{ scheme = 'platformer', speed = 300, air_jumps = 1, step_up = 8, corner_nudge = 4, fall_gravity = 1.5{} }}",
        if is_round {
            "radius = 12"
        } else {
            "box = [18, 40]"
        },
        seed.is_multiple_of(4),
        if seed.is_multiple_of(5) {
            ", accel = 2400"
        } else {
            ""
        },
    );
    // No ladder goes through a floor that is one-way, and no keys drop through it.
    let is_one_way = seed.is_multiple_of(2);
    let mut text = scene(
        "size = [640, 480]",
        &kind,
        &format!("at = [40, {}]", FLOOR + 10),
    ) + &wall(&format!(
        "rect = [-9, 0, 649, {FLOOR}]\none_way = {is_one_way}"
    ));

    let mut blocks = Vec::new();
    for _ in 0..3 {
        let block = place(random, [32, 16]);
        blocks.push(IRect::new(block[0], block[1], block[2], block[3]).as_rect());
        text += &wall(&format!("rect = {block:?}"));
        text += &wall(&format!(
            "rect = {:?}\none_way = true",
            place(random, [64, 4])
        ));
        let path = [
            [0, 0],
            [random.random_range(-80..80), random.random_range(-120..120)],
        ];
        let one_way = random.random_bool(0.4);
        text += &wall(&format!(
            "rect = {:?}\npath = {path:?}\none_way = {one_way}",
            place(random, [64, 12])
        ));
        let [left, bottom, right, top] = place(random, [24, 120]);
        text += &(zone("ladder", [left, bottom.max(FLOOR + 1), right, top]) + "ladder = true");
    }
    for name in ["spring", "fan", "flag"] {
        let [left, bottom, right, top] = place(random, [20, 10]);
        text += &zone(
            name,
            [
                left - 40,
                FLOOR + (bottom - FLOOR) / 4,
                right - 40,
                FLOOR + (top - FLOOR) / 4 + 8,
            ],
        );
    }
    text += &zone("spikes", [CURTAIN, 0, CURTAIN + 2, 480]);
    text += &zone("flag", [CURTAIN + 12, 0, CURTAIN + 60, 480]);
    text += &zone("exit", [CURTAIN + 12, 0, 640, 480]);
    text += &others("coin", "box = [4, 280]", &[[CURTAIN + 14, FLOOR + 140]]);
    text += &(rule("a", "exit", "win")
        + &rule("a", "coin", "collect")
        + &rule("a", "flag", "checkpoint"));
    text += &(rule("a", "spring", "launch") + "velocity = [0, 900]");
    text += &(rule("a", "fan", "launch")
        + &format!("velocity = [2500, {}]", random.random_range(-900..300)));
    text += &rule("a", "spikes", "respawn");

    let chances = [
        ("right", 0.7),
        ("left", 0.15),
        ("forward", 0.3),
        ("back", 0.2),
        ("jump", 0.4),
        ("dash", 0.3),
    ];
    let mut keys: Vec<(u32, Vec<&str>)> = Vec::new();
    for tenth in (0..10 * SECONDS).step_by(2) {
        let held = chances
            .iter()
            .filter(|(_, chance)| random.random_bool(*chance));
        let mut held: Vec<&str> = held.map(|(key, _)| *key).collect();
        let may_drop =
            held.contains(&"jump") || keys.last().is_some_and(|(_, last)| last.contains(&"jump"));
        held.retain(|key| !(is_one_way && may_drop && *key == "back"));
        keys.push((tenth, held));
    }
    Level {
        text,
        half_size,
        keys,
        blocks,
        is_round,
    }
}

impl Level {
    fn depth_in(&self, block: Rect, at: Vec2) -> f32 {
        if self.is_round {
            self.half_size.x - at.distance(at.clamp(block.min, block.max))
        } else {
            (self.half_size + block.half_size() - (at - block.center()).abs()).min_element()
        }
    }
}

#[test]
fn nobody_falls_through_a_floor_or_gets_beyond_a_hazard_at_any_tick_rate() {
    let mut effects = Vec::new();
    for seed in 0..40 {
        let level = random_level(seed);
        for rate in [30, 60, 240] {
            let keys = level
                .keys
                .iter()
                .map(|(tenth, keys)| hold(keys, tenth * rate / 10, (tenth + 2) * rate / 10));
            let text = level.text.clone() + &keys.collect::<String>();
            let mut game = at_rate(rate, &text);
            for tick in 1..=SECONDS * rate {
                let body = game.step(1).body();
                let check = |holds: bool, fault: &str| {
                    assert!(
                        holds,
                        "{fault}: seed {seed}, tick {tick} at {rate}, {body:?}\n{text}"
                    );
                };
                check(
                    body.at.is_finite() && body.velocity.is_finite(),
                    "not a number",
                );
                check(
                    body.at.y - level.half_size.y > FLOOR as f32 - 0.01,
                    "through the floor",
                );
                check(
                    body.at.x + level.half_size.x < CURTAIN as f32 + 0.01,
                    "beyond the spikes",
                );
                check(
                    level
                        .blocks
                        .iter()
                        .all(|block| level.depth_in(*block, body.at) < 0.01),
                    "in a block",
                );
                check(
                    game.progress().score == 0 && game.progress().outcome == Outcome::Open,
                    "rewarded",
                );
            }
            effects.extend(
                game.messages::<RuleTouch>()
                    .iter()
                    .map(|touch| touch.effect),
            );
        }
    }
    for effect in [Effect::Respawn, Effect::Launch, Effect::Checkpoint] {
        assert!(
            effects.iter().filter(|own| **own == effect).count() > 100,
            "too few of {effect:?} to tell"
        );
    }
}
