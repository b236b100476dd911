//! Reads a number as people type it: `2,56`, `200/60` or `100 cm`, in the digits of any keyboard.

use thiserror::Error;
use unicode_normalization::UnicodeNormalization;

use super::units::{Lengths, Unit};
use crate::scene::document::lesson::formula::{Formula, Vocabulary};
use crate::sim::params::NumberError;
use crate::sim::params::suggest::shortened;
use crate::sim::simulation::built_in_registry;

const MAX_CHARACTERS: usize = 100;
/// The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits.
const ZEROS: [u32; 5] = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

#[derive(Debug, Error)]
pub enum TypedNumberError {
    #[error(transparent)]
    Refused(#[from] NumberError),
    #[error("\"{0}\" is not a number; type one such as 2.5 or 200/60")]
    Unreadable(String),
    #[error("{0},{1} could be {0}{1} or {0}.{1}; type the one that you mean")]
    Ambiguous(String, String),
    #[error("this number has no unit; leave out \"{0}\"")]
    NeedsNoUnit(String),
    #[error("\"{typed}\" cannot be turned into {wanted}; type the number in {wanted}")]
    WrongUnit { typed: String, wanted: String },
}

/// Returns the number in `unit`. It may be typed in that unit, in another, or with none.
pub fn read(typed: &str, unit: &str, lengths: Lengths) -> Result<f64, TypedNumberError> {
    let unreadable = || TypedNumberError::Unreadable(shortened(typed.trim()));
    if typed.chars().count() > MAX_CHARACTERS {
        return Err(unreadable());
    }
    let text = with_decimal_points(&in_plain_signs(typed))?;
    // The number is the longest start of the text that has a value, and the unit is the rest.
    let mut ends = (1..=text.len()).rev();
    let (number, rest) = ends
        .find_map(|end| Some((evaluate(text.get(..end)?)?, text[end..].replace(' ', ""))))
        .ok_or_else(unreadable)?;
    if rest.is_empty() || rest == unit_name(unit) {
        return Ok(number);
    }
    let units = Unit::named(&rest, lengths).zip(unit_named(unit, lengths));
    if let Some(factor) = units.and_then(|(typed, wanted)| typed.in_units_of(wanted)) {
        // Twelve digits drop the noise of a conversion, so that a whole number stays whole.
        let converted = format!("{:.11e}", number * factor);
        return converted.parse().map_err(|_| unreadable());
    }
    Err(match unit {
        _ if !rest.starts_with(|sign: char| sign.is_alphabetic() || "°%".contains(sign)) => {
            unreadable()
        }
        "" => TypedNumberError::NeedsNoUnit(rest),
        _ => TypedNumberError::WrongUnit {
            typed: rest,
            wanted: unit.to_owned(),
        },
    })
}

/// The unit that a slider or a lesson calls `unit`, if it is a known one.
pub fn unit_named(unit: &str, lengths: Lengths) -> Option<Unit> {
    Unit::named(&unit_name(unit), lengths)
}

fn unit_name(unit: &str) -> String {
    in_plain_signs(unit).replace(' ', "")
}

/// Lower case, with ASCII for the digits and signs that other keyboards and word processors give.
fn in_plain_signs(typed: &str) -> String {
    let plain = |sign: char| match sign {
        '−' | '–' => '-',
        '×' | '·' => '*',
        '÷' | '\u{2044}' => '/',
        // The Arabic decimal separator, and the full stop of a Chinese or Japanese keyboard.
        '\u{66b}' | '\u{3002}' => '.',
        '\u{2019}' => '\'',
        _ => {
            let value = |zero: &u32| u32::from(sign).checked_sub(*zero);
            let mut values = ZEROS.iter().filter_map(value);
            let digit = values.find_map(|value| char::from_digit(value, 10));
            digit.unwrap_or(sign)
        }
    };
    // Normalising would make 5² into 52, and 1½ into 11/2.
    let mut spelt = typed.replace('²', "^2").replace('\u{b3}', "^3");
    for (fraction, decimals) in [('\u{bc}', ".25"), ('\u{bd}', ".5"), ('\u{be}', ".75")] {
        spelt = spelt.replace(fraction, decimals);
    }
    let text: String = spelt.nfkc().map(plain).collect();
    text.trim().trim_start_matches(['=', '+']).to_lowercase()
}

/// Writes each number in the text with a decimal point, and with nothing between its thousands.
fn with_decimal_points(text: &str) -> Result<String, TypedNumberError> {
    let is_in_number = |sign: char| sign.is_ascii_digit() || ".,' ".contains(sign);
    let mut written = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|sign| is_in_number(sign) && sign != ' ') {
        let (before, from_number) = rest.split_at(start);
        let length = from_number.len() - from_number.trim_start_matches(is_in_number).len();
        let number = from_number[..length].trim_end();
        written += before;
        written += &with_decimal_point(number)?;
        rest = &from_number[number.len()..];
    }
    Ok(written + rest)
}

fn with_decimal_point(number: &str) -> Result<String, TypedNumberError> {
    let is_grouped = |whole: &str| {
        let mut groups = whole.split(['.', ',', '\'', ' ']);
        let first = groups.next().unwrap_or_default();
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups.all(|group| group.len() == 3)
    };
    // The last point or comma begins the decimals, unless it has been used for thousands before.
    let mark = number.rfind(['.', ',']);
    let mark = mark.filter(|&at| !number[..at].contains(&number[at..=at]));
    let (whole, decimals) = mark.map_or((number, ""), |at| (&number[..at], &number[at + 1..]));
    let digits: String = whole.matches(|sign: char| sign.is_ascii_digit()).collect();
    if digits == whole && number.contains(',') && is_grouped(number) {
        return Err(TypedNumberError::Ambiguous(digits, decimals.to_owned()));
    }
    if digits != whole && !is_grouped(whole) {
        return Err(TypedNumberError::Unreadable(number.to_owned()));
    }
    Ok(match mark {
        Some(_) => format!("{digits}.{decimals}"),
        None => digits,
    })
}

/// The value of a number or a sum. It has the operators and functions of a lesson's formulas.
fn evaluate(text: &str) -> Option<f64> {
    let vocabulary = Vocabulary {
        sliders: &[],
        registry: built_in_registry(),
    };
    match text.trim().parse::<f64>() {
        Ok(number) => number.is_finite().then_some(number),
        Err(_) => Formula::parse(text, vocabulary).ok()?.value(&|_| None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LENGTHS: Lengths = Lengths {
        metre: 50.0,
        tile: 16.0,
    };

    #[test]
    fn a_number_is_read_as_it_was_meant() {
        for (typed, unit, meant) in [
            ("2,56", "m", 2.56),
            ("0,125", "", 0.125),
            (",5", "", 0.5),
            ("200/60", "px", 200.0 / 60.0),
            ("= 4 × 0,8²", "m", 2.56),
            ("200*sin(30) px", "px", 100.0),
            ("1½", "", 1.5),
            ("100 cm", "m", 1.0),
            ("100cm", "px", 50.0),
            ("1/2 M", "px", 25.0),
            ("3 tiles/s", "px/s", 48.0),
            ("36 km/h", "m/s", 10.0),
            ("9,8 m/s^2", "px/s²", 490.0),
            ("9.8 m/s/s", "m/s²", 9.8),
            ("150 ms", "s", 0.15),
            ("1.5 px/frame", "px/s", 90.0),
            ("0.25 pixels per frame²", "px/s²", 900.0),
            ("12 frames", "s", 0.2),
            ("120/s", "/s", 120.0),
            ("80 %", "", 0.8),
            ("1.5x", "×", 1.5),
            ("3 kg m/s", "kg m/s", 3.0),
            ("−1", "m/s", -1.0),
            ("1e-3", "", 0.001),
            ("1.000", "", 1.0),
            ("12 000,5", "", 12_000.5),
            ("1,000.5", "", 1_000.5),
            ("1.000,5", "", 1_000.5),
            ("1,000,000", "", 1e6),
            ("２。５ 米", "米", 2.5),
            ("٢٫٥", "", 2.5),
            ("२.५", "", 2.5),
        ] {
            let number = read(typed, unit, LENGTHS).unwrap_or_else(|error| panic!("{error}"));
            assert!((number - meant).abs() < 1e-9, "{typed} is {number}");
        }
    }

    #[test]
    fn what_is_in_doubt_is_refused_with_its_cause() {
        for (typed, unit, cause) in [
            ("1,500", "px", "could be 1500 or 1.500"),
            ("3 s", "m", "\"s\" cannot be turned into m"),
            ("3 m", "m/s", "type the number in m/s"),
            ("3 m", "", "leave out \"m\""),
            ("1 1/2", "", "not a number"),
            ("1.2.3", "", "not a number"),
            ("1/0", "", "not a number"),
            ("2 +", "", "not a number"),
            ("nan", "", "not a number"),
            ("time", "s", "not a number"),
            ("", "", "not a number"),
            (&"(".repeat(100_000), "", "not a number"),
        ] {
            let error = read(typed, unit, LENGTHS).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
