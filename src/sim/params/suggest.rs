//! The error for an unknown name, which suggests the name that was probably meant.

use thiserror::Error;

/// A name that is none of those that are known.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum UnknownName {
    #[error("there is no {what} `{name}`, nor any other yet; add one first")]
    NoneKnown { what: &'static str, name: String },
    #[error("unknown {what} `{name}`; did you mean `{nearest}`?")]
    Misspelt {
        what: &'static str,
        name: String,
        nearest: String,
    },
    #[error("unknown {what} `{name}`; use one of: {}", .known.join(", "))]
    Unlike {
        what: &'static str,
        name: String,
        known: Vec<String>,
    },
}

impl UnknownName {
    /// Offers the nearest of `known`, or else all of them.
    pub fn new<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let name = shortened(name);
        let likeness =
            |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        // Reversed, so that the first of two equally near names wins.
        let candidates = known.iter().rev();
        match candidates.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            None => Self::NoneKnown { what, name },
            Some(nearest) if likeness(nearest) > 0.75 => Self::Misspelt {
                what,
                name,
                nearest: nearest.to_string(),
            },
            Some(_) => Self::Unlike {
                what,
                name,
                known: known.into_iter().map(str::to_owned).collect(),
            },
        }
    }
}

/// Whether two words differ only in letter case, hyphens, underscores and blanks.
pub fn is_same_word(first: &str, second: &str) -> bool {
    let letters = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
    letters(first) == letters(second)
}

/// The first few names in backticks, and a count of the rest. `None` if there are none.
pub fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    const MOST_LISTED: usize = 8;
    let mut names = names
        .into_iter()
        .map(|name| format!("`{}`", shortened(name.as_ref())));
    let listed: Vec<String> = names.by_ref().take(MOST_LISTED).collect();
    let list = listed.join(", ");
    match names.count() {
        0 => (!listed.is_empty()).then_some(list),
        more => Some(format!("{list} and {more} more")),
    }
}

/// Keeps a quotation from a damaged file to a readable length.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_gets_one_name_and_a_far_one_the_list() {
        let message = |name| UnknownName::new("key", name, ["radius", "restitution"]).to_string();
        assert!(message("restitusion").ends_with("did you mean `restitution`?"));
        assert!(message("zzz").ends_with("radius, restitution"));
    }
}
