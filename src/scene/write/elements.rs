//! Adding and dropping the tables of walls, zones and rules, so that the rest keep their ids.

use toml_edit::{DocumentMut, Item, TableLike};

use super::document::{self, text_at, whole_at};
use super::{actions, values};
use crate::sim::params::{ParamType, Value};
use crate::sim::replay::{ElementId, ElementType, Stage};

/// Makes a document that has the elements of `written` have those of `wanted`. Returns the tables to add at its end.
pub fn add_and_drop(document: &mut DocumentMut, written: &Stage, wanted: &Stage) -> String {
    let mut appended = String::new();
    for element_type in ElementType::ALL {
        let only_in = |stage: &Stage, other: &Stage| -> Vec<ElementId> {
            stage
                .element_ids()
                .filter(|id| id.0 == element_type && other.element(*id).is_none())
                .collect()
        };
        drop_tables(document, &only_in(written, wanted));
        let count = document::tables(document, element_type.word()).len() as u32;
        for (id, place) in only_in(wanted, written).into_iter().zip(count..) {
            let given_id = (id.1 != place).then_some(id.1);
            appended.extend(
                wanted
                    .element(id)
                    .map(|element| actions::opening_element(given_id, &element, wanted)),
            );
        }
    }
    // A zone that a rule touches may have gone, or come back.
    for (id, rule) in wanted
        .rules
        .0
        .iter()
        .filter(|(id, _)| written.rules.0.contains_key(id))
    {
        if !(written.has_kind_or_zone(&rule.touches) && wanted.has_kind_or_zone(&rule.touches))
            && (written.has_kind_or_zone(&rule.touches)
                || written.rules.0[id].touches != rule.touches)
            && let Some(place) = document::place_of(document, ElementId(ElementType::Rule, *id))
        {
            let touches = values::on_stage(
                ParamType::KindOrZone,
                &Value::Text(rule.touches.clone()),
                wanted,
            );
            document::set(document, &["rule", &place, "touches"], touches);
        }
    }
    appended
}

/// `gone` are of one type, in rising order. All that type's tables are of tick 0.
fn drop_tables(document: &mut DocumentMut, gone: &[ElementId]) {
    let Some(word) = gone.first().map(|id| id.0.word()) else {
        return;
    };
    document::make_appendable(document);
    let is_gone = |id: i64| gone.binary_search_by_key(&id, |own| own.1.into()).is_ok();
    if let Some(tables) = document
        .get_mut(word)
        .and_then(Item::as_array_of_tables_mut)
    {
        let mut ids: Vec<i64> = tables
            .iter()
            .zip(0..)
            .map(|(table, place)| whole_at(table, "id").unwrap_or(place))
            .collect();
        let mut each = ids.iter();
        tables.retain(|_| each.next().is_some_and(|id| !is_gone(*id)));
        ids.retain(|id| !is_gone(*id));
        for ((table, id), _) in tables
            .iter_mut()
            .zip(ids)
            .zip(0..)
            .filter(|((_, id), place)| id != place)
        {
            table.entry("id").or_insert(toml_edit::value(id));
        }
    }
    let names_one = |table: &dyn TableLike| {
        whole_at(table, word)
            .or_else(|| edited_id(table, word))
            .is_some_and(is_gone)
    };
    document::drop_tables(document, &["edit", "remove"], names_one);
}

/// The id, if this is an `[[edit]]` of `WORD.ID.KEY`.
pub fn edited_id(table: &dyn TableLike, word: &str) -> Option<i64> {
    text_at(table, "set")?
        .strip_prefix(word)?
        .split('.')
        .nth(1)?
        .parse()
        .ok()
}
