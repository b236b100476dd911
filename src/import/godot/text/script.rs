//! The numbers that a GDScript file declares, read as text, and the names that ours have there.

use std::ops::Range;

use bevy::prelude::*;

use crate::sim::character::{Control, Crouch, Dash, LedgeGrab, WallJump};
use crate::sim::motion::{Drag, Gravity, Restitution};
use crate::sim::params::BehaviourType;

/// The property that marks an exported character's node, and holds its scheme.
pub const SCHEME_KEY: &str = "metadata/wanderlab_scheme";

/// The behaviours whose numbers an exported script has.
pub const SCRIPTED: [&BehaviourType; 8] = [
    BehaviourType::of::<Control>(),
    BehaviourType::of::<Gravity>(),
    BehaviourType::of::<Drag>(),
    BehaviourType::of::<Restitution>(),
    BehaviourType::of::<Dash>(),
    BehaviourType::of::<WallJump>(),
    BehaviourType::of::<Crouch>(),
    BehaviourType::of::<LedgeGrab>(),
];

/// What an exported script calls a parameter: `dash_time` for `dash.time`.
pub fn variable_name(key: &str) -> String {
    key.trim_start_matches("control.").replace('.', "_")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Number(f32),
    Vector(Vec2),
    /// It would have to be worked out.
    Other,
}

/// A `var` or a `const` outside any function.
pub struct Declaration<'a> {
    pub name: &'a str,
    pub value: Literal,
    /// Where the value is in the text.
    pub range: Range<usize>,
}

pub fn declarations(text: &str) -> impl Iterator<Item = Declaration<'_>> {
    let mut next_line = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let start = next_line;
        next_line += line.len();
        let mut found = declaration(line)?;
        found.range = start + found.range.start..start + found.range.end;
        Some(found)
    })
}

/// The path in `extends "res://base.gd"`.
pub fn base_of(text: &str) -> Option<&str> {
    text.lines()
        .find_map(|line| line.strip_prefix("extends \"")?.split('"').next())
}

fn declaration(line: &str) -> Option<Declaration<'_>> {
    let after_keyword = match line.strip_prefix("var ").or(line.strip_prefix("const ")) {
        None if line.starts_with('@') => line.split_once(" var ")?.1,
        plain => plain?,
    };
    let (typed_name, rest) = after_keyword.split_once('=')?;
    let rest = rest.trim_start();
    // A comment or a setter may follow.
    let written = rest.split(['#', ':']).next()?.trim_end();
    let start = line.len() - rest.len();
    Some(Declaration {
        name: typed_name.split(':').next()?.trim(),
        value: literal(written).unwrap_or(Literal::Other),
        range: start..start + written.len(),
    })
}

fn literal(written: &str) -> Option<Literal> {
    let number = |text: &str| {
        let number: f32 = text.trim().replace('_', "").parse().ok()?;
        number.is_finite().then_some(number)
    };
    let Some(arguments) = written.strip_prefix("Vector2(") else {
        return number(written).map(Literal::Number);
    };
    let (x, y) = arguments.strip_suffix(')')?.split_once(',')?;
    Some(Literal::Vector(Vec2::new(number(x)?, number(y)?)))
}
