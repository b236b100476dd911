//! TOML syntax, with a hint for each typo that people commonly make.

use std::borrow::Cow;
use std::path::Path;

use toml_edit::Document;
use toml_parser::lexer::TokenKind;

use crate::files::error::{SceneError, line_at};
use crate::import::budget::{ReadBudget, ReadCost};
use crate::sim::params::suggest::shortened;

pub fn parse<'a>(text: &'a str, name: &str) -> Result<Document<&'a str>, SceneError> {
    parse_within(text, name, &ReadBudget::default())
}

pub fn parse_within<'a>(
    text: &'a str,
    name: &str,
    budget: &ReadBudget,
) -> Result<Document<&'a str>, SceneError> {
    budget
        .spend(ReadCost::ParsedText, parsed_bytes(text))
        .map_err(|over| over.in_file(Path::new(name)))?;
    Document::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let number = line_at(text.as_bytes(), offset);
        let line = text.lines().nth(number - 1).unwrap_or_default().trim();
        let key = line.split_once('=').map_or("", |(key, _)| key.trim());
        let cause = error.message().trim().replace('\n', "; ");
        let message = if cause.contains("duplicate") {
            format!(
                "`{}` is given twice; remove one",
                shortened(if key.is_empty() { line } else { key })
            )
        } else {
            hint(line)
                .unwrap_or_else(|| format!("{cause}; check the TOML in `{}`", shortened(line)))
        };
        SceneError {
            key: shortened(key),
            ..SceneError::new(name, message).on_line(number)
        }
    })
}

/// About how much memory `toml_edit` takes for this text. It keeps every token, and gives each list
/// and table room for four entries from the start.
fn parsed_bytes(text: &str) -> u64 {
    const TOKEN: u64 = 56;
    const ENTRY: u64 = 330;
    const LIST: u64 = 700;
    const TABLE: u64 = 1_100;
    let mut bytes = 0;
    let mut before = TokenKind::Newline;
    // The brackets so far on a line that begins with one, and so may be a table's header.
    let mut header_brackets = 0;
    // The dots since the last value. Each makes a table, except for the one in a number.
    let mut dots = 0_u64;
    for token in toml_parser::Source::new(text)
        .lex()
        .map(|token| token.kind())
    {
        bytes += TOKEN;
        if bytes > ReadCost::ParsedText.limit() {
            break;
        }
        match token {
            TokenKind::Whitespace => continue,
            TokenKind::LeftSquareBracket => {
                header_brackets += u64::from(before == TokenKind::Newline || header_brackets > 0);
                // The second bracket of `[[spawn]]` makes nothing.
                bytes += if header_brackets == 2 { 0 } else { LIST };
            }
            TokenKind::LeftCurlyBracket => bytes += TABLE,
            TokenKind::Dot if header_brackets > 0 => bytes += TABLE + ENTRY,
            TokenKind::Dot => dots += 1,
            TokenKind::Equals => bytes += ENTRY + std::mem::take(&mut dots) * TABLE,
            TokenKind::Comma | TokenKind::Newline => {
                bytes += if token == TokenKind::Comma { ENTRY } else { 0 };
                header_brackets = 0;
                dots = 0;
            }
            _ => {}
        }
        before = token;
    }
    bytes
}

/// The typo in a line that is not valid TOML, if it is one that we know.
fn hint(line: &str) -> Option<String> {
    let line = line.split(" #").next()?;
    if line.contains(['“', '”', '‘', '’', '„', '«', '»']) {
        return Some("these are curly quotes; use straight ones, \"like this\"".to_owned());
    }
    if line.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        return Some(
            "the line has a non-breaking or invisible space; retype its spaces".to_owned(),
        );
    }
    let mut values = line.split('=').skip(1).map(|rest| {
        // Up to the next key of an inline table.
        let rest = rest.split('}').next().unwrap_or(rest);
        rest.rsplit_once(", ")
            .filter(|_| !rest.contains('['))
            .map_or(rest, |(value, _)| value)
            .trim()
    });
    values.find_map(|value| match value.strip_prefix('[') {
        Some(list) => list
            .split([',', ']'])
            .find_map(|item| number_typo(item.trim())),
        None if value.starts_with('#') => {
            Some(format!("a colour goes in quotes; write \"{value}\""))
        }
        None if ["true", "false"]
            .iter()
            .any(|word| value != *word && value.eq_ignore_ascii_case(word)) =>
        {
            Some(format!("write `{}`, in lower case", value.to_lowercase()))
        }
        None if value.starts_with(char::is_alphabetic)
            && !["true", "false", "inf", "nan"].contains(&value) =>
        {
            Some(format!(
                "text goes in quotes; write \"{}\"",
                shortened(value)
            ))
        }
        None => number_typo(value),
    })
}

/// The hint for text that is nearly a number. It serves files, `--set` and the panel alike.
pub fn number_typo(text: &str) -> Option<String> {
    let text = text.trim();
    if text.starts_with(['−', '–']) {
        return Some(format!(
            "that is a dash, not a minus sign; write {}",
            text.replace(['−', '–'], "-")
        ));
    }
    let end = text
        .find(|letter: char| !letter.is_ascii_digit() && !"+-.,_".contains(letter))
        .unwrap_or(text.len());
    let number = text[..end].trim_end_matches(',');
    let unit = text[end..].trim();
    if !number.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    if number.contains(',') {
        return Some(comma_hint(number));
    }
    let plain: f64 = number.replace('_', "").parse().ok()?;
    if unit == "%" {
        Some(format!(
            "a share is a number from 0 to 1; write {}",
            plain / 100.0
        ))
    } else if !unit.is_empty() && text.parse::<f64>().is_err() {
        Some(format!(
            "a number takes no unit, as all are in pixels, seconds and degrees; leave out `{}` and write {plain}",
            shortened(unit)
        ))
    } else {
        (text.parse::<toml_edit::Value>().is_err() && plain.abs() < 1e15)
            .then(|| format!("write `{text}` as {plain}"))
    }
}

fn comma_hint(number: &str) -> String {
    let as_thousands = number.replace(',', "");
    let as_decimal = number.replace('.', "").replace(',', ".");
    let mut groups = number
        .trim_start_matches(['+', '-'])
        .split('.')
        .next()
        .unwrap_or_default()
        .split(',');
    let is_grouped = groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.clone().count() > 0
        && groups.all(|group| group.len() == 3);
    let decimal = as_decimal
        .parse::<f64>()
        .ok()
        .filter(|decimal| !is_grouped || !number.contains('.') && decimal.fract() != 0.0);
    match (is_grouped, decimal) {
        (true, Some(decimal)) => format!(
            "the comma in `{number}` is ambiguous; write {as_thousands} if it marks thousands, or else {decimal}"
        ),
        (true, None) => format!("a number has no commas; write {as_thousands}"),
        (false, Some(_)) => format!("decimals take a point, and not a comma; write {as_decimal}"),
        (false, None) => {
            format!("`{number}` is not one number; write a list in brackets, as [{number}]")
        }
    }
}

/// Turns the single backslashes of a Windows path into slashes, before TOML reads them as escapes.
pub fn with_forward_slashes(text: &str) -> Cow<'_, str> {
    let mut corrected = Cow::Borrowed(text);
    let mut before = ["", ""];
    if !text.contains('\\') {
        return corrected;
    }
    for token in toml_parser::Source::new(text)
        .lex()
        .filter(|token| token.kind() != TokenKind::Whitespace)
    {
        let start = token.span().start();
        let own = &text[token.span().start()..token.span().end()];
        if token.kind() == TokenKind::BasicString && matches!(before, ["map_file" | "sheet", "="]) {
            for slash in stray_backslashes(own) {
                corrected
                    .to_mut()
                    .replace_range(start + slash..=start + slash, "/");
            }
        }
        before = [before[1], own.trim_matches(['"', '\''])];
    }
    corrected
}

/// Finds the backslashes that are not escapes. In a path, `\t` and `\n` begin a name, and are not a
/// tab or a line end.
fn stray_backslashes(path: &str) -> impl Iterator<Item = usize> {
    let mut escape_end = 0;
    path.match_indices('\\')
        .map(|(place, _)| place)
        .filter(move |&place| {
            let after = &path[place + 1..];
            let is_hex = |digits: usize| {
                after
                    .get(1..=digits)
                    .is_some_and(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
            };
            let is_escape = after.starts_with(['\\', '"'])
                || after.starts_with('u') && is_hex(4)
                || after.starts_with('U') && is_hex(8);
            let is_escaped = place < escape_end;
            escape_end = if is_escape && !is_escaped {
                place + 2
            } else {
                escape_end
            };
            !is_escape && !is_escaped
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_typo_gets_its_line_and_its_hint() {
        for (line, hint) in [
            ("restitution = 0,95", "write 0.95"),
            ("count = 1,000", "no commas; write 1000"),
            ("count = 1,000,000", "no commas; write 1000000"),
            ("gravity = 1,234.5", "no commas; write 1234.5"),
            (
                "gravity = 1,250",
                "write 1250 if it marks thousands, or else 1.25",
            ),
            ("gravity = 0,125", "write 0.125"),
            ("gravity = 1.234,5", "write 1234.5"),
            ("wander = { speed = 6,5, mode = \"angle\" }", "write 6.5"),
            ("title = “Pit”", "curly quotes"),
            ("radius = 8px", "write 8"),
            ("radius = 8 px", "leave out `px`"),
            ("at = [10px, 4]", "write 10"),
            ("restitution = 95%", "write 0.95"),
            ("restitution = .5", "as 0.5"),
            ("gravity = −980", "write -980"),
            ("edges = wrap", "write \"wrap\""),
            ("solid = True", "`true`"),
            ("seed = 2", "given twice"),
        ] {
            let error = parse(&format!("seed = 1\n{line}\n"), "f").unwrap_err();
            assert!(
                error.message.contains(hint) && error.line == Some(2),
                "{line}: {error}"
            );
        }
    }

    #[test]
    fn a_recording_of_a_stick_that_moves_at_every_tick_for_an_hour_is_within_the_budget() {
        let tick = "\n[[input]]\nfrom = 215999\nto = 216000\nstick = [-0.12345678, 0.87654321]\n";
        assert!(parsed_bytes(tick) * 60 * 60 * 60 < ReadCost::ParsedText.limit());
    }

    #[test]
    fn a_windows_path_is_not_read_as_escapes() {
        assert_eq!(
            with_forward_slashes(r#"map_file = "maps\new\top.tmx""#),
            r#"map_file = "maps/new/top.tmx""#
        );
        assert_eq!(
            with_forward_slashes(r#"a.sprite = { sheet = "C:\Users\\ni\u00f1o\a.png" }"#),
            r#"a.sprite = { sheet = "C:/Users\\ni\u00f1o/a.png" }"#
        );
        for kept in [
            r#"sheet = "art\\a.json""#,
            r#"sheet = "ni\u00f1o\U0001F600.json""#,
            r#"# sheet = "a\b.png""#,
            r#"about = 'sheet = "a\b.png"'"#,
            r#"my_sheet = "a\tb""#,
        ] {
            assert_eq!(with_forward_slashes(kept), kept);
        }
    }
}
