//! Writes a character's GDScript from the templates in `assets/godot`.
//!
//! In a template, the lines between `#if a b|!c` and `#else` or `#end` are kept if `a` is on, and
//! `b` is on or `c` is off. Each variable that the kind uses is on. `${name}` is a text from here,
//! and `${accel|INF}` is `accel` if that is on, or else `INF`.

use std::collections::BTreeSet;

use super::variables::Variable;
use crate::sim::character::Scheme;

pub const PLATFORMER: &str = include_str!("../../assets/godot/platformer.txt");
pub const FROM_ABOVE: &str = include_str!("../../assets/godot/from-above.txt");
pub const SHARED: &str = include_str!("../../assets/godot/shared.txt");
/// The official style guide's longest line.
const WIDTH: usize = 100;

pub struct Script<'a> {
    pub scheme: Scheme,
    pub variables: Vec<&'a Variable>,
    /// What is on besides the variables, such as `sprite`.
    pub switches: BTreeSet<String>,
    /// A comment that says where it came from.
    pub origin: String,
}

impl Script<'_> {
    pub fn text(&self) -> String {
        let main = if self.scheme == Scheme::Platformer {
            PLATFORMER
        } else {
            FROM_ABOVE
        };
        let mut text = String::new();
        let mut open: Vec<bool> = Vec::new();
        for line in main.lines().chain(SHARED.lines()) {
            if let Some(condition) = line.strip_prefix("#if ") {
                open.push(self.holds(condition));
            } else if let ("#else", Some(is_kept)) = (line, open.last_mut()) {
                *is_kept = !*is_kept;
            } else if line == "#end" {
                open.pop();
            } else if open.iter().all(|is_kept| *is_kept) {
                let filled = self.filled(line);
                // A paragraph that is left out would leave two empty lines among the variables.
                if !(filled.is_empty() && text.ends_with("\n\n\n")) {
                    text += &filled;
                    text.push('\n');
                }
            }
        }
        text
    }

    fn holds(&self, condition: &str) -> bool {
        let is_met = |term: &str| {
            term.strip_prefix('!')
                .map_or(self.is_on(term), |name| !self.is_on(name))
        };
        condition.split(' ').all(|any| any.split('|').any(is_met))
    }

    fn is_on(&self, name: &str) -> bool {
        match name {
            "has_rates" => self.holds("accel|brake|turn_brake|excess_brake|air_control|air_accel|air_brake"),
            "has_fall_stages" => self.holds(
                "jump_hold|release_gravity|apex_gravity|fall_gravity|max_fall|fast_fall|wall_jump_push|drag|water_drag",
            ),
            _ => name == self.scheme.word() || self.switches.contains(name) || self.variables.iter().any(|own| own.name == name),
        }
    }

    fn filled(&self, line: &str) -> String {
        let mut pieces = line.split("${");
        let start = pieces.next().unwrap_or_default().to_owned();
        let rest = pieces.filter_map(|piece| piece.split_once('}'));
        rest.fold(start, |text, (name, after)| {
            text + &self.value_of(name) + after
        })
    }

    fn value_of(&self, name: &str) -> String {
        let either = |condition: &str, on: &str, off: &str| {
            if self.holds(condition) { on } else { off }.to_owned()
        };
        match name {
            "origin" => self.origin.clone(),
            "exports" => self.exports(),
            "scheme" => self.scheme.word().to_owned(),
            "top_speed" => either("run_speed|crouch_height", "_top_speed()", "speed"),
            "steer_delta" => either("has_rates|wall_jump_push", "delta", "_delta"),
            "steer_argument" => either("has_rates|gravity", "delta", ""),
            choice => {
                let (variable, otherwise) = choice.split_once('|').unwrap_or((choice, choice));
                either(variable, variable, otherwise)
            }
        }
    }

    fn exports(&self) -> String {
        let groups = self
            .variables
            .chunk_by(|a, b| a.group == b.group)
            .map(|group| {
                let heading = format!("@export_group(\"{}\")", group[0].group);
                let lines = group.iter().map(|variable| declaration(variable));
                std::iter::once(heading)
                    .chain(lines)
                    .collect::<Vec<_>>()
                    .join("\n")
            });
        groups.collect::<Vec<_>>().join("\n\n")
    }
}

/// Its help, and then its line.
fn declaration(
    Variable {
        name, spec, value, ..
    }: &Variable,
) -> String {
    let mut help = spec.tooltip();
    let scale = spec
        .param_type
        .scale()
        .filter(|_| !value.starts_with("Vector2"));
    let annotation = match scale {
        Some(scale) => {
            let (low, high) = scale.slider;
            let step = if scale.whole { "1" } else { "0.01" };
            let mut hints = format!(
                "{}, {high}, {step}",
                low.max(0.0).min(value.parse().unwrap_or(low))
            );
            if high < scale.limit.1 {
                hints += ", \"or_greater\"";
            }
            if !scale.unit.is_empty() {
                hints += &format!(", \"suffix:{}\"", scale.unit);
            }
            format!("@export_range({hints})")
        }
        None => {
            help += " In px/s².";
            "@export".to_owned()
        }
    };
    format!(
        "{}\n{annotation} var {name} := {value}",
        comment("##", &help)
    )
}

/// Wrapped to the line's width. `text` must have no line break.
pub fn comment(marker: &str, text: &str) -> String {
    let mut lines = vec![marker.to_owned()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line == marker || line.chars().count() + word.chars().count() < WIDTH => {
                *line += &format!(" {word}");
            }
            _ => lines.push(format!("{marker} {word}")),
        }
    }
    lines.join("\n")
}
