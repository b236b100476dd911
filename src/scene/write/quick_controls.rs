//! Writing the `[panel]` table.

use toml_edit::{Array, InlineTable, Item, Table, Value};

use super::script::Scripted;
use super::values::{pair, whole};
use crate::scene::document::quick_controls::{KindValue, QuickControls};
use crate::scene::syntax::tree::{self, Entries};
use crate::sim::body::Kinds;

pub fn write(root: &mut Item, old: &Scripted, new: &Scripted) {
    let Some(wanted) = &new.document.quick_controls else {
        return;
    };
    let Some(panel) = tree::table(root, &["panel"]) else {
        return;
    };
    let written = old.document.quick_controls.clone().unwrap_or_default();
    let old_kinds = old.all_kinds();
    let kinds = new.all_kinds();
    let wanted = wanted.among(&kinds);
    update_list(
        panel,
        "slider",
        sliders(&written, &old_kinds),
        &sliders(&wanted, &kinds),
    );
    update_list(
        panel,
        "spawn",
        buttons(&written, &old_kinds),
        &buttons(&wanted, &kinds),
    );
    // With no `[[panel.slider]]` left, only a header says that the scene has chosen to have none.
    if wanted == QuickControls::default()
        && let Item::Table(table) = panel
    {
        table.set_implicit(false);
    }
}

fn sliders(controls: &QuickControls, kinds: &Kinds) -> Vec<Entries> {
    let path = |value: &KindValue| {
        Value::from(format!("kind.{}.{}", kinds.name_of(value.kind), value.key))
    };
    let mut sliders = Vec::new();
    for slider in &controls.sliders {
        let sets = match &slider.sets[..] {
            [only] => path(only),
            several => several.iter().map(path).collect(),
        };
        let mut keys = vec![("sets", sets)];
        keys.extend(slider.label.as_ref().map(|label| ("label", label.into())));
        keys.extend(slider.range.map(|ends| ("range", pair(ends))));
        sliders.push(keys);
    }
    sliders
}

fn buttons(controls: &QuickControls, kinds: &Kinds) -> Vec<Entries> {
    let mut buttons = Vec::new();
    for button in &controls.buttons {
        let kind = Value::from(&*kinds.name_of(button.kind));
        buttons.push(vec![("kind", kind), ("count", whole(button.count))]);
    }
    buttons
}

/// How many keys the two have the same value for.
fn likeness(first: &Entries, second: &Entries) -> usize {
    first
        .iter()
        .filter(|entry| tree::contains(second, entry))
        .count()
}

/// `old` has an item for each table that the list has now.
fn update_list(panel: &mut Item, list: &str, mut old: Vec<Entries>, new: &[Entries]) {
    let mut index = 0;
    while index < old.len() {
        // A table, with its comments, stays with the control that it is most like.
        let reach = old.len().saturating_sub(new.len()).max(1);
        let is_gone = new.get(index).is_none_or(|wanted| {
            let mut later = old[index + 1..].iter().take(reach);
            later.any(|other| likeness(other, wanted) > likeness(&old[index], wanted))
        });
        if is_gone {
            old.remove(index);
            tree::retain(panel, list, |own| own != index);
        } else if let Some(table) = tree::nth(panel, list, index) {
            tree::update(table, &old[index], &new[index]);
        }
        index += usize::from(!is_gone);
    }
    for keys in &new[old.len()..] {
        push(&mut panel[list], keys.clone());
    }
}

fn push(list: &mut Item, keys: Entries) {
    if let Item::ArrayOfTables(tables) = list {
        return tables.push(Table::from_iter(keys));
    }
    let mut tables = match std::mem::take(list).into_value() {
        Ok(Value::Array(tables)) => tables,
        single => Array::from_iter(single),
    };
    if tables.is_empty() {
        tables.set_trailing_comma(true);
        tables.set_trailing("\n");
    }
    let has_a_line_each = tables
        .trailing()
        .as_str()
        .is_some_and(|end| end.contains('\n'));
    let indent = if has_a_line_each { "\n  " } else { " " };
    tables.push_formatted(Value::from(InlineTable::from_iter(keys)).decorated(indent, ""));
    *list = Item::Value(tables.into());
}
