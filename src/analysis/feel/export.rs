//! Every number of a controlled kind, as JSON for a programmer in another engine.

use serde_json::{Map, Value as Json, json};

use super::rig::FeelRig;
use crate::scene::write::values;
use crate::sim::body::KindId;
use crate::sim::params::Value;
use crate::sim::replay::Stage;

/// Each controlled kind under its name.
pub fn all_kinds(stage: &Stage, tick_rate: f32) -> Map<String, Json> {
    stage
        .kinds
        .iter()
        .filter_map(|(id, kind)| Some((kind.name.to_string(), of_kind(stage, id, tick_rate)?)))
        .collect()
}

/// `None` if the kind is not controlled.
pub fn of_kind(stage: &Stage, id: KindId, tick_rate: f32) -> Option<Json> {
    let mut rig = FeelRig::new(stage, id, tick_rate)?;
    let mut parameters = Map::new();
    for behaviour in stage.kinds.get(id).ok()?.behaviours() {
        for (index, spec) in behaviour.specs().into_iter().enumerate() {
            let value = match behaviour.get(index) {
                Value::None => Json::Null,
                value => from_toml(&values::parameter(spec.param_type, &value)),
            };
            parameters.insert(spec.key.to_owned(), value);
        }
    }
    let number = |number: f32| from_toml(&values::number(number));
    let mut figures = Map::new();
    for (figure, measured) in rig.measure_all() {
        let key = figure.about().name.replace(',', "").replace(' ', "_");
        figures.insert(key, measured.map_or(Json::Null, number));
    }

    Some(json!({ "tick_rate": number(tick_rate), "parameters": parameters, "figures": figures }))
}

/// Values go through their TOML form, so that they read the same as in the scene file.
fn from_toml(value: &toml_edit::Value) -> Json {
    use toml_edit::Value::{Array, Boolean, Datetime, Float, InlineTable, Integer, String};
    match value {
        String(text) => json!(text.value()),
        Integer(number) => json!(number.value()),
        Float(number) => json!(number.value()),
        Boolean(is_on) => json!(is_on.value()),
        Array(list) => list.iter().map(from_toml).collect(),
        InlineTable(table) => table
            .iter()
            .map(|(key, value)| (key, from_toml(value)))
            .collect(),
        Datetime(_) => Json::Null,
    }
}
