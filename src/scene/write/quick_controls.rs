//! Writing the `[panel]` table. The entries that did not change stay as their author wrote them.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use super::{document, values};
use crate::scene::SceneFile;
use crate::scene::quick_controls::{
    KindValue, QuickControls, QuickSlider, SpawnButton, nameable_kinds,
};
use crate::sim::body::Kinds;

/// Changes the table from what `scene` has to `wanted`, whose kinds are named as in `kinds`.
pub fn write(document: &mut DocumentMut, scene: &SceneFile, wanted: &QuickControls, kinds: &Kinds) {
    let written = scene.quick_controls.clone().unwrap_or_default();
    let old = lists(
        &written,
        &nameable_kinds(&scene.setup.stage, &scene.setup.log),
    );
    let new = lists(&wanted.among(kinds), kinds);
    let Some(panel) = document::table(document, &["panel"]) else {
        return;
    };
    for ((key, old), (_, new)) in old.into_iter().zip(new) {
        if !old
            .iter()
            .map(InlineTable::to_string)
            .eq(new.iter().map(InlineTable::to_string))
        {
            update_list(&mut panel[key], old, &new);
        }
    }
    // With no `[[panel.slider]]` left, only a header says that the scene has chosen to have none.
    if let Some(table) = panel
        .as_table_mut()
        .filter(|_| wanted.among(kinds) == QuickControls::default())
    {
        table.set_implicit(false);
    }
}

/// The two lists as they would be written afresh, each under its key.
fn lists(controls: &QuickControls, kinds: &Kinds) -> [(&'static str, Vec<InlineTable>); 2] {
    let path = |value: &KindValue| {
        Value::from(format!("kind.{}.{}", kinds.name_of(value.kind), value.key))
    };
    let slider = |slider: &QuickSlider| {
        let sets = match &slider.sets[..] {
            [only] => path(only),
            several => several.iter().map(path).collect(),
        };
        let label = slider.label.as_ref().map(|label| ("label", label.into()));
        let range = slider.range.map(|ends| ("range", values::pair(ends)));
        [("sets", sets)]
            .into_iter()
            .chain(label)
            .chain(range)
            .collect()
    };
    let button = |button: &SpawnButton| {
        let kind = Value::from(&*kinds.name_of(button.kind));
        InlineTable::from_iter([("kind", kind), ("count", i64::from(button.count).into())])
    };
    [
        ("slider", controls.sliders.iter().map(slider).collect()),
        ("spawn", controls.buttons.iter().map(button).collect()),
    ]
}

/// How many keys the two have the same value for.
fn likeness(first: &InlineTable, second: &InlineTable) -> usize {
    first
        .iter()
        .filter(|(key, value)| has(second, key, value))
        .count()
}

fn has(table: &InlineTable, key: &str, value: &Value) -> bool {
    table
        .get(key)
        .is_some_and(|own| own.to_string() == value.to_string())
}

/// `old` has an entry for each table that `list` has now.
fn update_list(list: &mut Item, mut old: Vec<InlineTable>, new: &[InlineTable]) {
    if !list.is_array() && !list.is_array_of_tables() {
        let single = std::mem::take(list).into_value().ok();
        *list = Item::Value(single.into_iter().collect::<Array>().into());
    }
    let mut place = 0;
    while place < old.len() {
        // A table, with its comments, stays with the entry that it is most like.
        let reach = old.len().saturating_sub(new.len()).max(1);
        let is_gone = new.get(place).is_none_or(|wanted| {
            let mut later = old[place + 1..].iter().take(reach);
            later.any(|other| likeness(other, wanted) > likeness(&old[place], wanted))
        });
        if is_gone {
            old.remove(place);
            remove(list, place);
        } else {
            update_entry(&mut list[place], &old[place], &new[place]);
            place += 1;
        }
    }
    for entry in &new[old.len()..] {
        push(list, entry.clone());
    }
}

fn update_entry(entry: &mut Item, old: &InlineTable, new: &InlineTable) {
    let Some(table) = entry.as_table_like_mut() else {
        return;
    };
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        table.remove(key);
    }
    for (key, value) in new {
        if !has(old, key, value) {
            document::replace(table.entry(key).or_insert(Item::None), value.clone());
        }
    }
}

fn remove(list: &mut Item, place: usize) {
    match list {
        Item::ArrayOfTables(tables) => _ = tables.remove(place),
        Item::Value(Value::Array(tables)) => _ = tables.remove(place),
        _ => {}
    }
}

fn push(list: &mut Item, entry: InlineTable) {
    match list {
        Item::ArrayOfTables(tables) => tables.push(entry.into_table()),
        Item::Value(Value::Array(tables)) => {
            if tables.is_empty() {
                tables.set_trailing_comma(true);
                tables.set_trailing("\n");
            }
            let has_a_line_each = tables
                .trailing()
                .as_str()
                .is_some_and(|end| end.contains('\n'));
            tables.push_formatted(
                Value::from(entry).decorated(if has_a_line_each { "\n  " } else { " " }, ""),
            );
        }
        _ => {}
    }
}
