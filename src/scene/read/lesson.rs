//! The `[lesson]` table.

use super::table::{Field, ReadResult, Table};
use crate::scene::document::lesson::formula::{Formula, LiveText, Vocabulary};
use crate::scene::document::lesson::reading::Reading;
use crate::scene::document::lesson::{Lesson, LessonPlot, LessonSlider, LessonStep};
use crate::scene::document::settings::Overlay;
use crate::sim::body::Kinds;
use crate::sim::limits::MAX_LESSON_PARTS;
use crate::sim::params::Scale;
use crate::sim::params::suggest::UnknownName;

pub const KEYS: [&str; 6] = ["formula", "code", "source", "slider", "step", "plot"];
pub const SLIDER_KEYS: [&str; 4] = ["name", "label", "sets", "range"];
pub const STEP_KEYS: [&str; 9] = [
    "ask", "set", "seconds", "measure", "expect", "unit", "formula", "explain", "show",
];
pub const PLOT_KEYS: [&str; 2] = ["title", "lines"];

const ANY: Scale = Scale::new("", 0.0, 1.0).signed();
const SECONDS: Scale = Scale::new("s", 0.0, 60.0).limit(0.0, 60.0);

pub fn read(table: &Table, kinds: &Kinds) -> ReadResult<Lesson> {
    table.allow(&KEYS)?;
    let mut sliders = Vec::new();
    for table in few(table, "slider")? {
        sliders.push(slider(&table, &sliders, kinds)?);
    }
    let reader = LessonReader {
        vocabulary: Vocabulary {
            sliders: &sliders,
            registry: &table.field.source.origin.registry,
        },
        kinds,
    };
    Ok(Lesson {
        steps: few(table, "step")?
            .iter()
            .map(|step| reader.step(step))
            .collect::<ReadResult<_>>()?,
        plots: few(table, "plot")?
            .iter()
            .map(|plot| reader.plot(plot))
            .collect::<ReadResult<_>>()?,
        formula: table.optional("formula", |field| reader.live_text(field))?,
        code: plain(table, "code")?,
        source: plain(table, "source")?,
        sliders,
    })
}

fn plain(table: &Table, key: &str) -> ReadResult<String> {
    Ok(table
        .optional(key, Field::text)?
        .unwrap_or_default()
        .trim_end()
        .to_owned())
}

fn check_few(field: &Field, count: usize) -> ReadResult<()> {
    if count > MAX_LESSON_PARTS {
        return Err(field.error(format!(
            "a lesson has at most {MAX_LESSON_PARTS} of these; split it in two"
        )));
    }
    Ok(())
}

fn few<'a>(table: &Table<'a>, key: &str) -> ReadResult<Vec<Table<'a>>> {
    let tables = table.tables(key)?;
    table.optional(key, |field| check_few(field, tables.len()))?;
    Ok(tables)
}

/// This is only a warning, so that renaming a kind in the window never stops a scene from being
/// saved.
fn warn_of_unknown_kinds<'a>(
    field: &Field,
    readings: impl IntoIterator<Item = &'a Reading>,
    kinds: &Kinds,
) {
    if let Some(unknown) = readings
        .into_iter()
        .filter_map(Reading::kind)
        .find_map(|name| kinds.named(name).err())
    {
        field.warn(&unknown.to_string());
    }
}

fn slider(table: &Table, earlier: &[LessonSlider], kinds: &Kinds) -> ReadResult<LessonSlider> {
    table.allow(&SLIDER_KEYS)?;
    let field = table.require("name")?;
    let paths = table.require("sets")?;
    let name = field.text()?;
    if !name.starts_with(char::is_alphabetic)
        || !name
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_')
    {
        return Err(field.error(
            "formulas use this name, so write one word, such as `v`; longer text goes in `label`",
        ));
    }
    if earlier.iter().any(|slider| slider.name == name) {
        return Err(field.error("another slider has this name; choose a new one"));
    }
    let settable = |path: &Field| {
        let reading = Reading::parse(path.text()?, &path.source.origin.registry, &[])
            .map_err(|error| path.error(error))?;
        let is_measured =
            "this is measured, and cannot be set; use a kind's value, a launch or `tick_rate`";
        reading
            .scale()
            .map(|_| reading)
            .ok_or_else(|| path.error(is_measured))
    };
    let sets: Vec<Reading> = paths
        .one_or_many()
        .iter()
        .map(settable)
        .collect::<ReadResult<_>>()?;
    check_few(&paths, sets.len())?;
    if sets.is_empty() {
        return Err(paths.error("say what it sets, such as \"kind.ball.gravity\""));
    }
    warn_of_unknown_kinds(&paths, &sets, kinds);
    Ok(LessonSlider {
        name: name.to_owned(),
        label: table
            .optional("label", Field::text)?
            .unwrap_or(name)
            .to_owned(),
        sets,
        range: table
            .optional("range", |ends| ends.range(ANY))?
            .map(|ends| (ends.x, ends.y)),
    })
}

struct LessonReader<'a> {
    vocabulary: Vocabulary<'a>,
    kinds: &'a Kinds,
}

impl LessonReader<'_> {
    fn formula(&self, field: &Field) -> ReadResult<Formula> {
        let formula =
            Formula::parse(field.text()?, self.vocabulary).map_err(|error| field.error(error))?;
        warn_of_unknown_kinds(field, formula.readings(), self.kinds);
        Ok(formula)
    }

    fn live_text(&self, field: &Field) -> ReadResult<LiveText> {
        let text = LiveText::parse(field.text()?.trim_end(), self.vocabulary)
            .map_err(|error| field.error(error))?;
        warn_of_unknown_kinds(
            field,
            text.formulas().flat_map(Formula::readings),
            self.kinds,
        );
        Ok(text)
    }

    fn step(&self, table: &Table) -> ReadResult<LessonStep> {
        table.allow(&STEP_KEYS)?;
        let names = || self.vocabulary.sliders.iter().map(|slider| &*slider.name);
        let setting = |(name, value): (&str, Field)| match names().position(|own| own == name) {
            Some(slider) => Ok((slider, value.number(ANY)?)),
            None => Err(value.error(UnknownName::new("slider", name, names()))),
        };
        let overlays = table
            .get("show")
            .iter()
            .flat_map(Field::one_or_many)
            .collect::<Vec<_>>();
        Ok(LessonStep {
            ask: self.live_text(&table.require("ask")?)?,
            set: table
                .table("set")?
                .iter()
                .flat_map(Table::entries)
                .map(setting)
                .collect::<ReadResult<_>>()?,
            seconds: table.require("seconds")?.number(SECONDS)?,
            measure: self.formula(&table.require("measure")?)?,
            expect: table.optional("expect", |field| self.formula(field))?,
            unit: plain(table, "unit")?,
            formula: table.optional("formula", |field| self.live_text(field))?,
            explain: table.optional("explain", |field| self.live_text(field))?,
            show: overlays
                .iter()
                .map(|overlay| overlay.choice(Overlay::WORDS))
                .collect::<ReadResult<_>>()?,
        })
    }

    fn plot(&self, table: &Table) -> ReadResult<LessonPlot> {
        table.allow(&PLOT_KEYS)?;
        let lines = table.require("lines")?.table()?;
        check_few(&lines.field, lines.entries().count())?;
        let line = |(name, formula): (&str, Field)| Ok((name.to_owned(), self.formula(&formula)?));
        Ok(LessonPlot {
            title: plain(table, "title")?,
            lines: lines.entries().map(line).collect::<ReadResult<_>>()?,
        })
    }
}
