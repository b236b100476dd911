//! Keeps the manual's tables in step with the declarations. `UPDATE_DOCS=1 cargo test` rewrites them.

use std::path::Path;

use super::settings::{Overlay, Settings, View};
use super::write::values;
use crate::sim::catalog;
use crate::sim::goal::Goal;
use crate::sim::param::{Form, Knobs};
use crate::sim::stage::Rules;
use crate::sim::tick::JOBS;

fn parameters(groups: &[&dyn Knobs]) -> String {
    let mut table =
        "| key | default | unit | values | meaning |\n| --- | --- | --- | --- | --- |\n".to_owned();
    for (knobs, index) in groups.iter().flat_map(|knobs| (0..knobs.count()).map(move |index| (knobs, index)))
    {
        let spec = knobs.spec(index);
        let default = match (spec.absent, values::parameter(spec.form, &knobs.get(index)).to_string()) {
            (Some(absent), _) => absent.to_owned(),
            (None, text) if text == "\"\"" || matches!(spec.form, Form::Area | Form::Color) => String::new(),
            (None, text) => format!("`{text}`"),
        };
        let scale = spec.form.scale().filter(|_| !matches!(spec.form, Form::Area | Form::Target));
        let allowed = match (spec.form, scale) {
            (Form::Choice(words), _) => format!("`{}`", words.join("`, `")),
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
    rows.fold(format!("| {heading} | meaning |\n| --- | --- |\n"), |table, (name, help)| {
        format!("{table}| `{name}` | {help} |\n")
    })
}

#[test]
fn the_manuals_tables_are_made_from_the_code() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scenes.md");
    let page = super::files::read_text(&path).unwrap().0;
    let kinds: Vec<&dyn Knobs> = catalog::blanks().map(|blank| blank as &dyn Knobs).collect();
    let tables = [
        ("scene", parameters(&[&Settings::default(), &Rules::default()])),
        ("kind", parameters(&kinds)),
        ("goal", parameters(&[&Goal::default()])),
        ("view", parameters(&[&View::default()])),
        (
            "overlays",
            glossary("overlay", Overlay::ALL.into_iter().map(|(overlay, help)| (overlay.word(), help))),
        ),
        ("systems", glossary("system", JOBS.iter().map(|job| (job.name, job.help)))),
    ];
    let current = tables.into_iter().fold(page.clone(), |page, (name, table)| {
        let opener = format!("<!-- table: {name} -->\n");
        let (before, rest) = page.split_once(&opener).unwrap();
        format!("{before}{opener}{table}{}", &rest[rest.find("<!-- end -->").unwrap()..])
    });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(current == page, "docs/scenes.md is out of date; run `UPDATE_DOCS=1 cargo test`");
    }
}

#[test]
fn the_fixtures_of_format_1_use_every_key() {
    let text = [
        include_str!("../../tests/fixtures/format-1-scene.toml"),
        include_str!("../../tests/fixtures/format-1-recording.toml"),
    ]
    .concat();
    let keys = [
        super::read::top_keys(),
        super::read::keys_of(&Goal::default()),
        super::read::keys_of(&View::default()),
    ]
    .concat();
    for key in keys.into_iter().chain(catalog::specs().map(|spec| spec.key)) {
        let name = key.rsplit('.').next().unwrap();
        assert!(
            [format!("{name} = "), format!("[{name}]"), format!("[{name}.")]
                .iter()
                .any(|usage| text.contains(usage)),
            "{key}"
        );
    }
}
