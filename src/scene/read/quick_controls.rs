//! The `[panel]` table.

use super::kinds::foreign_keys;
use super::table::{Field, ReadResult, Table};
use crate::scene::document::quick_controls::{
    KindValue, MAX_QUICK_CONTROLS, QuickControls, QuickSlider, SpawnButton, can_slide,
};
use crate::sim::body::Kinds;
use crate::sim::limits::MAX_BODIES;
use crate::sim::params::Scale;
use crate::sim::replay::address::split_kind;

/// The most values that one slider sets.
const MAX_VALUES: usize = 100;
/// For a value of a game's own, whose limits are not known here.
const ANY: Scale = Scale::new("", 0.0, 1.0).signed();

pub fn read(root: &Table, table: &Table, kinds: &Kinds) -> ReadResult<QuickControls> {
    table.allow(&["slider", "spawn"])?;
    let foreign = foreign_keys(root, &root.field.source.origin.registry)?;
    let mut controls = QuickControls::default();
    for table in few(table, "slider")? {
        controls.sliders.push(slider(&table, kinds, &foreign)?);
    }
    for table in few(table, "spawn")? {
        table.allow(&["kind", "count"])?;
        controls.buttons.push(SpawnButton {
            kind: table.require("kind")?.kind(kinds)?,
            count: table
                .optional("count", |count| count.count(1, MAX_BODIES))?
                .unwrap_or(1),
        });
    }
    Ok(controls)
}

fn few<'a>(table: &Table<'a>, key: &str) -> ReadResult<Vec<Table<'a>>> {
    let Some(list) = table.get(key) else {
        return Ok(Vec::new());
    };
    let entries = list.one_or_many();
    if entries.len() > MAX_QUICK_CONTROLS {
        return Err(list.error(format!(
            "the top of the panel has room for {MAX_QUICK_CONTROLS} of these; keep those that matter most"
        )));
    }
    let example = if key == "slider" {
        r#"sets = "kind.ball.gravity""#
    } else {
        r#"kind = "ball", count = 10"#
    };
    let as_table = |entry: &Field<'a>| {
        entry.table().map_err(|_| {
            entry.error(format!(
                "each of these is a table; write one such as {{ {example} }}"
            ))
        })
    };
    entries.iter().map(as_table).collect()
}

fn slider(table: &Table, kinds: &Kinds, foreign: &[&str]) -> ReadResult<QuickSlider> {
    table.allow(&["sets", "label", "range"])?;
    let field = table.require("sets")?;
    let paths = field.one_or_many();
    if !(1..=MAX_VALUES).contains(&paths.len()) {
        return Err(field.error(format!(
            "name from 1 to {MAX_VALUES} values, such as \"kind.ball.gravity\""
        )));
    }
    let sets = paths
        .iter()
        .map(|path| value(path, kinds, foreign))
        .collect::<ReadResult<Vec<_>>>()?;
    let shown = field.source.origin.registry.param(&sets[0].key).ok();
    let scale = shown
        .and_then(|param| param.spec().param_type.scale())
        .unwrap_or(ANY);
    let range = table.optional("range", |field| {
        let ends = field.range(scale)?;
        if ends.x == ends.y {
            return Err(field.error("a slider needs two different ends; write [low, high]"));
        }
        Ok(ends)
    })?;
    Ok(QuickSlider {
        sets,
        label: table.optional("label", Field::text)?.map(str::to_owned),
        range,
    })
}

fn value(path: &Field, kinds: &Kinds, foreign: &[&str]) -> ReadResult<KindValue> {
    let registry = &path.source.origin.registry;
    let Some(rest) = path.text()?.strip_prefix("kind.") else {
        return Err(path.error(
            "a slider here sets a value of a kind; write a path like \"kind.ball.gravity\"",
        ));
    };
    let names: Vec<&str> = kinds.names().collect();
    let (name, key) = split_kind(rest, &names, registry).map_err(|error| path.error(error))?;
    let is_foreign = key
        .split('.')
        .next()
        .is_some_and(|top| foreign.contains(&top));
    if !is_foreign
        && !can_slide(
            registry
                .param(key)
                .map_err(|error| path.error(error))?
                .spec(),
        )
    {
        return Err(path.error(format!(
            "`{key}` is not a single number; choose a value that has a slider"
        )));
    }
    let (kind, _) = kinds.named(name).map_err(|error| path.error(error))?;
    Ok(KindValue {
        kind,
        key: key.into(),
    })
}

#[cfg(test)]
mod tests {
    use crate::scene::SceneFile;

    #[test]
    fn a_mistake_in_the_table_is_refused_with_its_line_and_a_way_out() {
        let thirteen = format!("spawn = [{}]", "{ kind = 'ball' },".repeat(13));
        for (line, advice) in [
            ("sliders = []", "`slider`"),
            ("slider = ['kind.ball.gravity']", "{ sets = "),
            ("slider = [{ label = 'g' }]", "`sets` is missing"),
            ("slider = [{ sets = [] }]", "from 1 to 100"),
            (
                "slider = [{ sets = 'ball.gravity' }]",
                "\"kind.ball.gravity\"",
            ),
            ("slider = [{ sets = 'kind.bal.gravity' }]", "`ball`"),
            ("slider = [{ sets = 'kind.ball' }]", "say which value"),
            ("slider = [{ sets = 'kind.ball.gravty' }]", "`gravity`"),
            (
                "slider = [{ sets = 'kind.ball.color' }]",
                "not a single number",
            ),
            (
                "slider = [{ sets = 'kind.ball.restitution', range = [0, 2] }]",
                "from 0 to 1",
            ),
            (
                "slider = [{ sets = 'kind.ball.gravity', range = 5 }]",
                "two different ends",
            ),
            (
                "slider = [{ sets = 'kind.ball.gravity', range = [5, 1] }]",
                "write [1, 5]",
            ),
            ("spawn = [{ kind = 'bal' }]", "`ball`"),
            (
                "spawn = [{ kind = 'ball', count = 0 }]",
                "from 1 to 2000000",
            ),
            (&thirteen, "room for 12"),
        ] {
            let error = SceneFile::parse(&format!("[kind.ball]\n[panel]\n{line}")).unwrap_err();
            assert!(
                error.line == Some(3) && error.message.contains(advice),
                "{line}: {error}"
            );
        }
    }
}
