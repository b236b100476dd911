//! Reading single values, each in the form that its parameter declares.

use std::sync::Arc;

use bevy::prelude::{Rect, Vec2};

use super::table::{Field, ReadResult};
use crate::import::sheet;
use crate::scene::syntax::NONE;
use crate::scene::syntax::parse::number_typo;
use crate::sim::animation::sprite::set::FACINGS;
use crate::sim::body::{KindId, Kinds};
use crate::sim::limits::MAX_POINTS;
use crate::sim::params::suggest::{self, UnknownName};
use crate::sim::params::{ALL, POINTER, ParamSpec, ParamType, ParamValue, Scale, Value};

impl<'a> Field<'a> {
    fn expected(&self, what: &str) -> crate::files::error::SceneError {
        let given = self.value().map_or("a table".to_owned(), |value| {
            suggest::shortened(value.to_string().trim())
        });
        self.error(format!("{given} does not fit here; write {what}"))
    }

    pub fn text(&self) -> ReadResult<&'a str> {
        self.value()
            .and_then(|value| value.as_str())
            .ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn toggle(&self) -> ReadResult<bool> {
        self.value()
            .and_then(|value| value.as_bool())
            .ok_or_else(|| self.expected("true or false, without quotes"))
    }

    pub fn real(&self) -> ReadResult<f64> {
        match self.value() {
            Some(toml_edit::Value::Integer(whole)) => Ok(*whole.value() as f64),
            Some(toml_edit::Value::Float(real)) if real.value().is_finite() => Ok(*real.value()),
            Some(toml_edit::Value::String(text)) => Err(number_typo(text.value()).map_or_else(
                || self.expected("a number, without quotes"),
                |hint| self.error(hint),
            )),
            _ => Err(self.expected("a finite number")),
        }
    }

    pub fn number(&self, scale: Scale) -> ReadResult<f32> {
        scale
            .check(self.real()?)
            .map_err(|message| self.error(message))
    }

    pub fn whole(&self, low: u64, high: u64) -> ReadResult<u64> {
        let real = self.real()?;
        let exact = self
            .value()
            .and_then(|value| value.as_integer())
            .map_or(real as u64, |whole| whole as u64);
        if real < 0.0 || real.fract() != 0.0 || !(low..=high).contains(&exact) {
            return Err(self.expected(&format!("a whole number from {low} to {high}")));
        }
        let written = self
            .value()
            .and_then(|value| self.source.text.get(value.span()?));
        if (1..1000).contains(&exact) && written.is_some_and(|text| text.ends_with(".000")) {
            self.warn(&format!(
                "this is {exact}; if the point marks thousands, write {exact}000"
            ));
        }
        Ok(exact)
    }

    pub fn count(&self, low: u32, high: u32) -> ReadResult<u32> {
        self.whole(low.into(), high.into())
            .map(|whole| whole as u32)
    }

    pub fn exactly<const N: usize>(&self, form: &str) -> ReadResult<[Self; N]> {
        let elements = self
            .elements()
            .and_then(|elements| elements.try_into().ok());
        elements.ok_or_else(|| self.expected(&format!("{form}, with a point for any decimals")))
    }

    pub fn pair(&self, scale: Scale) -> ReadResult<Vec2> {
        let [x, y] = self.exactly("two numbers, [x, y]")?;
        Ok(Vec2::new(x.number(scale)?, y.number(scale)?))
    }

    pub fn point(&self) -> ReadResult<Vec2> {
        self.pair(Scale::COORDINATE)
    }

    pub fn points(&self, least: usize) -> ReadResult<Arc<[Vec2]>> {
        let count = self
            .value()
            .and_then(|value| value.as_array())
            .map_or(0, |points| points.len());
        if count > MAX_POINTS {
            return Err(self.error(format!(
                "{count} points are over the limit of {MAX_POINTS}; split it, or use fewer"
            )));
        }
        let points = self
            .elements()
            .filter(|points| points.len() >= least && points.first().is_none_or(Self::is_list));
        let points = points.ok_or_else(|| {
            self.expected(&format!(
                "{} or more points, as [[x, y], [x, y], ...]",
                least.max(1)
            ))
        })?;
        points.iter().map(Self::point).collect()
    }

    pub fn is_list(&self) -> bool {
        self.value().is_some_and(|value| value.is_array())
    }

    /// A number, or `[low, high]`.
    pub fn range(&self, scale: Scale) -> ReadResult<Vec2> {
        if !self.is_list() {
            return self.number(scale).map(Vec2::splat);
        }
        let [low, high] = self.exactly("a number, or [low, high]")?;
        let low = low.number(scale)?;
        let high = high.number(scale)?;
        if low > high {
            return Err(self.error(format!("the low end comes first; write [{high}, {low}]")));
        }
        Ok(Vec2::new(low, high))
    }

    pub fn area(&self) -> ReadResult<Rect> {
        let [x0, y0, x1, y1] = self
            .exactly("four numbers, [x0, y0, x1, y1]")?
            .map(|field| field.number(Scale::COORDINATE));
        Ok(Rect::new(x0?, y0?, x1?, y1?))
    }

    /// One of `words`, in any letter case and with or without its hyphens.
    pub fn word(&self, words: &[&'static str]) -> ReadResult<&'static str> {
        let text = self
            .text()
            .map_err(|_| self.expected(&format!("one of \"{}\"", words.join("\", \""))))?;
        let found = words
            .iter()
            .copied()
            .find(|word| suggest::is_same_word(word, text));
        found.ok_or_else(|| self.error(UnknownName::new("choice", text, words.iter().copied())))
    }

    pub fn choice<T: ParamValue>(&self, words: &[&'static str]) -> ReadResult<T> {
        T::from_value(&Value::Word(self.word(words)?))
            .ok_or_else(|| self.expected("another choice"))
    }

    pub fn kind(&self, kinds: &Kinds) -> ReadResult<KindId> {
        kinds
            .named(self.text()?)
            .map(|(id, _)| id)
            .map_err(|message| self.error(message))
    }

    fn color(&self) -> ReadResult<[u8; 3]> {
        let digits = self.text().ok().map(|text| {
            text.trim()
                .trim_start_matches('#')
                .chars()
                .map(|digit| Some(digit.to_digit(16)? as u8))
        });
        match digits
            .and_then(|digits| digits.collect::<Option<Vec<u8>>>())
            .as_deref()
        {
            Some(&[r, g, b]) => Ok([r, g, b].map(|digit| digit * 17)),
            Some(&[r, s, g, h, b, c]) => Ok([r * 16 + s, g * 16 + h, b * 16 + c]),
            _ => Err(self.expected("a colour such as \"#e8743b\"")),
        }
    }

    /// One tag, or a table with a tag for each facing.
    fn tags(&self) -> ReadResult<[String; 4]> {
        let mut tags: [String; 4] = Default::default();
        let Ok(table) = self.table() else {
            return self.text().map(|tag| [tag; 4].map(str::to_owned));
        };
        table.allow(&FACINGS)?;
        for (tag, facing) in tags.iter_mut().zip(FACINGS) {
            *tag = table
                .optional(facing, Field::text)?
                .unwrap_or_default()
                .to_owned();
        }
        Ok(tags)
    }

    pub fn parameter(&self, spec: &ParamSpec) -> ReadResult<Value> {
        let is_word = |word: &str| {
            self.value()
                .and_then(|value| value.as_str())
                .is_some_and(|text| text.eq_ignore_ascii_case(word))
        };
        if spec
            .absent
            .is_some_and(|absent| is_word(NONE) || is_word(absent))
        {
            return Ok(Value::None);
        }
        Ok(match spec.param_type {
            ParamType::Score(_) if self.text().is_ok_and(|text| number_typo(text).is_none()) => {
                Value::Word(self.word(&[ALL])?)
            }
            ParamType::Number(scale) | ParamType::Score(scale) => {
                Value::Number(self.number(scale)?)
            }
            ParamType::Range(scale) => Value::Pair(self.range(scale)?),
            ParamType::Downward(scale) if !self.is_list() => {
                Value::Pair(Vec2::new(0.0, 0.0 - self.number(scale)?))
            }
            ParamType::Downward(scale) | ParamType::Pair(scale) => Value::Pair(self.pair(scale)?),
            ParamType::Area => self.area()?.to_value(),
            ParamType::Points(least) => self.points(least)?.to_value(),
            ParamType::List(scale) => Value::Numbers(
                self.one_or_many()
                    .iter()
                    .map(|field| field.number(scale))
                    .collect::<ReadResult<_>>()?,
            ),
            ParamType::Toggle => Value::Bool(self.toggle()?),
            ParamType::Choice(words) => Value::Word(self.word(words)?),
            ParamType::Color => Value::Color(self.color()?),
            ParamType::Target if self.is_list() => Value::Pair(self.point()?),
            ParamType::Target if is_word(POINTER) => Value::Word(POINTER),
            // Written as `{ zone = "NAME" }`, it may name a zone that the scene lacks.
            ParamType::KindOrZone if let Ok(table) = self.table() => {
                table.allow(&["zone"])?;
                Value::Text(table.require("zone")?.text()?.into())
            }
            ParamType::Text | ParamType::Kind | ParamType::KindOrZone | ParamType::Target => {
                Value::Text(self.text()?.into())
            }
            ParamType::Tags => Value::Tags(Arc::new(self.tags()?)),
            ParamType::Sheet => {
                let loaded = sheet::load(
                    self.text()?,
                    &self.source.origin.folder,
                    &mut self.source.loader.borrow_mut(),
                );
                Value::Sheet(loaded.map_err(|error| self.blame(error))?)
            }
        })
    }
}
