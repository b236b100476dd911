//! Arithmetic on a run's numbers, and text with such formulas in braces: `"e² = {e^2}"`.

use thiserror::Error;

use super::reading::{LessonSlider, Reading, ReadingError};
use crate::scene::document::key_names;
use crate::sim::limits::MAX_FORMULA;
use crate::sim::params::Registry;
use crate::sim::params::suggest::{UnknownName, shortened};

type Function = fn(f64) -> f64;

/// Angles are in degrees, as everywhere in a scene.
const FUNCTIONS: [(&str, Function); 7] = [
    ("sin", |angle| libm::sin(angle.to_radians())),
    ("cos", |angle| libm::cos(angle.to_radians())),
    ("tan", |angle| libm::tan(angle.to_radians())),
    ("sqrt", f64::sqrt),
    ("abs", f64::abs),
    ("floor", f64::floor),
    ("positive", |number| number.max(0.0)),
];

#[derive(Debug)]
pub enum Formula {
    Number(f64),
    Reading(Reading),
    Call(Function, Box<Formula>),
    Operation(char, Box<[Formula; 2]>),
}

#[derive(Debug, Error)]
pub enum FormulaError {
    #[error(transparent)]
    Reading(#[from] ReadingError),
    #[error(transparent)]
    Name(#[from] UnknownName),
    #[error("expected {0} at `{1}`; write a formula like `v * cos(a) / 2`")]
    Expected(&'static str, String),
    #[error("a formula is at most {MAX_FORMULA} characters long; shorten it")]
    TooLong,
    #[error("a `{{` is never closed; close it, or write `{{{{` for the brace itself")]
    OpenBrace,
}

/// What the names in a formula can stand for.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub sliders: &'a [LessonSlider],
    pub registry: &'a Registry,
}

impl Formula {
    pub fn parse(text: &str, vocabulary: Vocabulary) -> Result<Self, FormulaError> {
        if text.chars().count() > MAX_FORMULA {
            return Err(FormulaError::TooLong);
        }
        let mut parser = FormulaParser {
            rest: text,
            vocabulary,
        };
        let formula = parser.operations(0)?;
        if parser.rest.trim().is_empty() {
            Ok(formula)
        } else {
            Err(parser.expected("+, -, *, / or ^"))
        }
    }

    /// `None` while a reading has no value, or if the arithmetic has none.
    pub fn value(&self, read: &impl Fn(&Reading) -> Option<f64>) -> Option<f64> {
        let value = match self {
            Self::Number(number) => *number,
            Self::Reading(reading) => read(reading)?,
            Self::Call(function, argument) => function(argument.value(read)?),
            Self::Operation(operator, sides) => {
                let left = sides[0].value(read)?;
                let right = sides[1].value(read)?;
                match operator {
                    '+' => left + right,
                    '-' => left - right,
                    '*' => left * right,
                    '/' => left / right,
                    '%' => left.rem_euclid(right),
                    _ => libm::pow(left, right),
                }
            }
        };
        value.is_finite().then_some(value)
    }

    pub fn readings(&self) -> Vec<&Reading> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Reading(reading) => vec![reading],
            Self::Call(_, argument) => argument.readings(),
            Self::Operation(_, sides) => sides.iter().flat_map(Self::readings).collect(),
        }
    }
}

/// A precedence-climbing parser.
struct FormulaParser<'a> {
    rest: &'a str,
    vocabulary: Vocabulary<'a>,
}

impl<'a> FormulaParser<'a> {
    fn expected(&self, what: &'static str) -> FormulaError {
        let rest = self.rest.trim();
        FormulaError::Expected(
            what,
            if rest.is_empty() {
                "the end".to_owned()
            } else {
                shortened(rest)
            },
        )
    }

    fn take(&mut self, sign: char) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(sign)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// Joins operands for as long as the operators bind at least this tightly.
    fn operations(&mut self, tightness: u8) -> Result<Formula, FormulaError> {
        // Each operator comes with how tightly it binds what is on its left, and on its right.
        const OPERATORS: [(char, u8, u8); 6] = [
            ('+', 0, 1),
            ('-', 0, 1),
            ('*', 1, 2),
            ('/', 1, 2),
            ('%', 1, 2),
            ('^', 2, 2),
        ];
        let mut left = self.operand()?;
        while let Some((operator, _, right)) = OPERATORS
            .into_iter()
            .find(|(sign, own, _)| *own >= tightness && self.take(*sign))
        {
            left = Formula::Operation(operator, Box::new([left, self.operations(right)?]));
        }
        Ok(left)
    }

    fn bracketed(&mut self) -> Result<Formula, FormulaError> {
        let inner = self.operations(0)?;
        if self.take(')') {
            Ok(inner)
        } else {
            Err(self.expected("`)`"))
        }
    }

    fn operand(&mut self) -> Result<Formula, FormulaError> {
        if self.take('(') {
            return self.bracketed();
        }
        if self.take('-') {
            return Ok(Formula::Call(
                |number| -number,
                Box::new(self.operations(2)?),
            ));
        }
        let word = self.word();
        if word.is_empty() {
            return Err(self.expected("a number or a name"));
        }
        if let Some(number) = word.parse().ok().filter(|number: &f64| number.is_finite()) {
            return Ok(Formula::Number(number));
        }
        if self.take('(') {
            let unknown = || UnknownName::new("function", word, FUNCTIONS.map(|(name, _)| name));
            let (_, function) = FUNCTIONS
                .into_iter()
                .find(|(name, _)| *name == word)
                .ok_or_else(unknown)?;
            return Ok(Formula::Call(function, Box::new(self.bracketed()?)));
        }
        let Vocabulary { sliders, registry } = self.vocabulary;
        Ok(Formula::Reading(
            match sliders.iter().find(|slider| slider.name == word) {
                Some(slider) => slider.sets[0].clone(),
                None => Reading::parse(
                    word,
                    registry,
                    &sliders
                        .iter()
                        .map(|slider| &*slider.name)
                        .collect::<Vec<_>>(),
                )?,
            },
        ))
    }

    /// A number, a name or a path. Only a kind's name may have a hyphen or a space in it.
    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let name = text
            .strip_prefix("kind.")
            .and_then(|rest| rest.find('.'))
            .map_or(0, |length| "kind.".len() + length);
        let tail = text[name..]
            .trim_start_matches(|letter: char| letter.is_alphanumeric() || "_.".contains(letter));
        self.rest = tail;
        &text[..text.len() - tail.len()]
    }
}

/// Stretches of plain text, each with the formula that follows it.
#[derive(Debug)]
pub struct LiveText(Vec<(String, Option<Formula>)>);

impl LiveText {
    pub fn parse(text: &str, vocabulary: Vocabulary) -> Result<Self, FormulaError> {
        let mut parts = Vec::new();
        let mut rest = text;
        while let Some((plain, after)) = rest.split_once('{') {
            let plain = plain.replace("}}", "}");
            if let Some(after) = after.strip_prefix('{') {
                parts.push((plain + "{", None));
                rest = after;
            } else {
                let (formula, after) = after.split_once('}').ok_or(FormulaError::OpenBrace)?;
                // A key's name is left for the window, which knows the device.
                parts.push(match key_names::parse(formula).transpose()? {
                    Some(_) => (format!("{plain}{{{formula}}}"), None),
                    None => (plain, Some(Formula::parse(formula, vocabulary)?)),
                });
                rest = after;
            }
        }
        parts.push((rest.replace("}}", "}"), None));
        Ok(Self(parts))
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.0.iter().filter_map(|(_, formula)| formula.as_ref())
    }

    pub fn filled(&self, show: impl Fn(&Formula) -> String) -> String {
        self.0
            .iter()
            .map(|(plain, formula)| {
                plain.clone() + &formula.as_ref().map(&show).unwrap_or_default()
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simulation::built_in_registry;

    /// Every reading is 3.
    fn filled(text: &str) -> Result<String, FormulaError> {
        let text = LiveText::parse(
            text,
            Vocabulary {
                sliders: &[],
                registry: built_in_registry(),
            },
        )?;
        Ok(text.filled(|formula| {
            formula
                .value(&|_| Some(3.0))
                .map_or("?".to_owned(), |value| format!("{value:.1}"))
        }))
    }

    #[test]
    fn operators_bind_as_they_do_at_school() {
        let text = "{1 + 2 * 3} {8 - 4 - 2} {8 / 4 / 2} {2^3^2} {-2^2} {2^-1} {2 * -(1 + 2)} {sin(30)} {7 % 4} {1 / 0}";
        assert_eq!(
            filled(text).unwrap(),
            "7.0 2.0 1.0 512.0 -4.0 0.5 -6.0 0.5 3.0 ?"
        );
        assert_eq!(
            filled("{{{kind.hold-1.sprite.hold-time}}}").unwrap(),
            "{0.0}"
        );
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, part) in [
            ("{2 time}", "expected +, -, *, / or ^ at `time`"),
            ("{(1 + 2}", "expected `)`"),
            ("{sine(1)}", "`sin`"),
            ("{body.0.sped}", "`speed`"),
            ("{kind.ball.color}", "not a single number"),
            ("{key.jmup}", "`jump`"),
            ("{time", "never closed"),
            (&format!("{{{}}}", "(".repeat(100_000)), "at most"),
        ] {
            let error = filled(text).unwrap_err().to_string();
            assert!(error.contains(part), "{error}");
        }
    }
}
