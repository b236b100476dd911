//! Every number of a controlled kind, as JSON for a programmer in another engine.

use serde_json::{Map, Value as Json, json};

use super::{FeelRig, Figure};
use crate::scene::write::values;
use crate::sim::body::KindId;
use crate::sim::params::Value;
use crate::sim::replay::Stage;
use crate::sim::terrain::Zone;

/// Each controlled kind under its name.
pub fn all_kinds(stage: &Stage, tick_rate: f32) -> Map<String, Json> {
    stage
        .kinds
        .iter()
        .filter_map(|(id, kind)| Some((kind.name.to_string(), of_kind(stage, id, tick_rate)?)))
        .collect()
}

/// `None` if it is not controlled.
pub fn of_kind(stage: &Stage, id: KindId, tick_rate: f32) -> Option<Json> {
    let (mut rig, kind) = (
        FeelRig::new(stage, id, tick_rate)?,
        stage.kinds.get(id).ok()?,
    );
    let mut parameters = Map::new();
    for behaviour in kind.behaviours() {
        for (index, spec) in behaviour.specs().into_iter().enumerate() {
            let value = behaviour.get(index);
            let written = if value == Value::None {
                Json::Null
            } else {
                from_toml(&values::parameter(spec.param_type, &value))
            };
            parameters.insert(spec.key.to_owned(), written);
        }
    }
    let number = |figure: Option<f32>| {
        figure.map_or(Json::Null, |figure| from_toml(&values::number(figure)))
    };
    let mut figures = Map::new();
    for figure in Figure::all_for(kind, stage.zones().any(Zone::is_ladder)) {
        figures.insert(
            figure.about().name.replace(',', "").replace(' ', "_"),
            number(rig.measure(figure)),
        );
    }
    figures.extend(
        rig.jump_speed()
            .map(|speed| ("jump_speed".to_owned(), number(Some(speed)))),
    );
    Some(
        json!({ "tick_rate": number(Some(tick_rate)), "parameters": parameters, "figures": figures }),
    )
}

/// By way of the scene file's form, so that a value reads the same in both.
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
