//! Words for "that name is unknown, and here is the one you probably meant".

/// Names what is wrong with `name`, and offers the nearest of `known` or else all of them.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let name = shortened(name);
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        None => format!("there is no {what} `{name}`, nor any other yet; add one first"),
        Some(nearest) if likeness(nearest) > 0.75 => {
            format!("unknown {what} `{name}`; did you mean `{nearest}`?")
        }
        Some(_) => format!("unknown {what} `{name}`; use one of: {}", known.join(", ")),
    }
}

/// Whether two words differ only in letter case, hyphens, underscores and blanks.
pub fn is_same_word(first: &str, second: &str) -> bool {
    let letters = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
    letters(first) == letters(second)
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
        let known = ["radius", "restitution"];
        assert!(unknown("key", "restitusion", known).ends_with("did you mean `restitution`?"));
        assert!(unknown("key", "zzz", known).ends_with("radius, restitution"));
    }
}
