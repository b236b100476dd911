//! Keeps the manual's tables in step with the declarations. `UPDATE_DOCS=1 cargo test` rewrites
//! them.

use std::path::Path;

use super::values;
use crate::files::Files;
use crate::scene::document::settings::{Overlay, Settings, View};
use crate::scene::read::lesson;
use crate::sim::params::{DynParams, ParamType, Value};
use crate::sim::replay::WorldSettings;
use crate::sim::rules::Rule;
use crate::sim::rules::goal::Goal;
use crate::sim::simulation::built_in_registry;
use crate::sim::terrain::{Wall, Zone};

fn parameters(groups: &[&dyn DynParams]) -> String {
    let mut table =
        "| key | default | unit | values | meaning |\n| --- | --- | --- | --- | --- |\n".to_owned();
    for (params, index) in groups
        .iter()
        .flat_map(|params| (0..params.count()).map(move |index| (params, index)))
    {
        let spec = params.spec(index);
        let default = match (
            spec.absent,
            values::parameter(spec.param_type, &params.get(index)).to_string(),
        ) {
            (Some(absent), _) if params.get(index) == Value::None => absent.to_owned(),
            (_, text)
                if text == "\"\""
                    || matches!(
                        spec.param_type,
                        ParamType::Area | ParamType::Points(_) | ParamType::Color
                    ) =>
            {
                String::new()
            }
            (_, text) => format!("`{text}`"),
        };
        let scale = spec
            .param_type
            .scale()
            .filter(|_| !matches!(spec.param_type, ParamType::Area | ParamType::Target));
        let allowed = match (spec.param_type, scale) {
            (ParamType::Choice(words), _) => format!("`{}`", words.join("`, `")),
            (_, Some(scale)) => format!("{} to {}", scale.limit.0, scale.limit.1),
            _ => String::new(),
        };
        table += &format!(
            "| `{}` | {default} | {} | {allowed} | {} |\n",
            spec.key,
            scale.map_or("", |scale| scale.unit),
            spec.help
        );
    }
    table
}

fn glossary<'a>(heading: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    rows.fold(
        format!("| {heading} | meaning |\n| --- | --- |\n"),
        |table, (name, help)| format!("{table}| `{name}` | {help} |\n"),
    )
}

#[test]
fn the_manuals_tables_are_made_from_the_code() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scenes.md");
    let page = Files::default().read_text(&path).unwrap().0;
    let registry = built_in_registry();
    let defaults: Vec<_> = registry
        .behaviours()
        .map(|behaviour| (behaviour.default)())
        .collect();
    let kinds: Vec<&dyn DynParams> = defaults
        .iter()
        .map(|default| &**default as &dyn DynParams)
        .collect();
    let tables = [
        (
            "scene",
            parameters(&[&Settings::default(), &WorldSettings::default()]),
        ),
        ("kind", parameters(&kinds)),
        ("wall", parameters(&[&Wall::default()])),
        ("zone", parameters(&[&Zone::default()])),
        ("rule", parameters(&[&Rule::default()])),
        ("goal", parameters(&[&Goal::default()])),
        ("view", parameters(&[&View::default()])),
        (
            "overlays",
            glossary(
                "overlay",
                Overlay::ALL
                    .into_iter()
                    .map(|(overlay, help)| (overlay.word(), help)),
            ),
        ),
        (
            "systems",
            glossary(
                "system",
                registry
                    .systems()
                    .iter()
                    .map(|system| (system.name, system.help)),
            ),
        ),
    ];
    let current = tables
        .into_iter()
        .fold(page.clone(), |page, (name, table)| {
            let opener = format!("<!-- table: {name} -->\n");
            let (before, rest) = page.split_once(&opener).unwrap();
            format!(
                "{before}{opener}{table}{}",
                &rest[rest.find("<!-- end -->").unwrap()..]
            )
        });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(
            current == page,
            "docs/scenes.md is out of date; run `UPDATE_DOCS=1 cargo test`"
        );
    }
}

#[test]
fn the_fixtures_use_every_key() {
    let text = [
        include_str!("../../../tests/fixtures/format-1-scene.toml"),
        include_str!("../../../tests/fixtures/format-1-recording.toml"),
        include_str!("../../../tests/fixtures/format-1-game-keys.toml"),
        include_str!("../../../tests/fixtures/format-1-terrain-and-moves.toml"),
        include_str!("../../../tests/fixtures/format-1-rules-and-guards.toml"),
        include_str!("../../../tests/fixtures/format-1-level-files.toml"),
        include_str!("../../../tests/fixtures/format-1-ldtk.toml"),
        include_str!("../../../tests/fixtures/format-1-lesson.toml"),
        include_str!("../../../tests/fixtures/format-1-marking.toml"),
        include_str!("../../../tests/fixtures/format-1-panel.toml"),
        include_str!("../../../tests/fixtures/format-1-character.toml"),
        include_str!("../../../tests/fixtures/format-1-game.toml"),
    ]
    .concat();
    let keys = [
        crate::scene::read::top_keys(),
        crate::scene::read::keys_of(&Goal::default()),
        crate::scene::read::keys_of(&Wall::default()),
        crate::scene::read::keys_of(&Zone::default()),
        crate::scene::read::keys_of(&Rule::default()),
        crate::scene::read::keys_of(&View::default()),
        [
            &lesson::KEYS[..],
            &lesson::SLIDER_KEYS,
            &lesson::STEP_KEYS,
            &lesson::PLOT_KEYS,
        ]
        .concat(),
    ]
    .concat();
    for key in keys
        .into_iter()
        .chain(built_in_registry().params().map(|param| param.spec().key))
    {
        let name = key.rsplit('.').next().unwrap();
        assert!(
            [
                format!("{name} = "),
                format!("[{name}]"),
                format!("[{name}."),
                format!(".{name}]]")
            ]
            .iter()
            .any(|usage| text.contains(usage)),
            "{key}"
        );
    }
}
