//! Values as TOML, each written so that it reads back to the same bits.

use bevy::prelude::Vec2;
use toml_edit::InlineTable;

use crate::scene::syntax::NONE;
use crate::scene::syntax::tree::Entries;
use crate::sim::animation::sprite::set::FACINGS;
use crate::sim::params::{DynParams, ParamType, Value};

pub fn whole(number: u32) -> toml_edit::Value {
    i64::from(number).into()
}

pub fn number(number: f32) -> toml_edit::Value {
    // By way of its shortest digits, or 0.95 would be written as 0.949999988079071.
    (number + 0.0)
        .to_string()
        .parse()
        .unwrap_or_else(|_| f64::from(number).into())
}

pub fn list(numbers: &[f32]) -> toml_edit::Value {
    numbers.iter().copied().map(number).collect()
}

pub fn pair(pair: Vec2) -> toml_edit::Value {
    list(&pair.to_array())
}

pub fn range(range: Vec2) -> toml_edit::Value {
    if range.x == range.y {
        number(range.x)
    } else {
        pair(range)
    }
}

/// The parameters that are switched on, each under its key.
pub fn entries(params: &dyn DynParams) -> Entries {
    let mut entries = Vec::new();
    for (index, spec) in params.specs().into_iter().enumerate() {
        let value = params.get(index);
        if value != Value::None {
            entries.push((spec.key, parameter(spec.param_type, &value)));
        }
    }
    entries
}

pub fn parameter(form: ParamType, value: &Value) -> toml_edit::Value {
    match (form, value) {
        (ParamType::Range(_), Value::Pair(ends)) => range(*ends),
        (ParamType::Downward(_), Value::Pair(pull)) if pull.x == 0.0 => number(-pull.y),
        (ParamType::Points(_), Value::Numbers(numbers)) => numbers.chunks(2).map(list).collect(),
        (_, Value::None) => NONE.into(),
        (_, Value::Bool(on)) => (*on).into(),
        (_, Value::Number(plain)) => number(*plain),
        (_, Value::Pair(plain)) => pair(*plain),
        (_, Value::Numbers(numbers)) => list(numbers),
        (_, Value::Word(word)) => (*word).into(),
        (_, Value::Text(text)) => (&**text).into(),
        (_, Value::Color([red, green, blue])) => format!("#{red:02x}{green:02x}{blue:02x}").into(),
        (_, Value::Sheet(sheet)) => sheet.source.as_str().into(),
        (_, Value::Tags(tags)) if tags.iter().all(|tag| *tag == tags[0]) => tags[0].as_str().into(),
        (_, Value::Tags(tags)) => FACINGS
            .into_iter()
            .zip(tags.iter())
            .filter(|(_, tag)| !tag.is_empty())
            .collect::<InlineTable>()
            .into(),
    }
}
