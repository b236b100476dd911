//! Takes the names of the user's folders out of text that we do not otherwise follow, such as a
//! property that names a sound, a frame's name or a comment.

use std::collections::HashMap;

const SEPARATORS: [char; 2] = ['/', '\\'];
/// These end a path, whatever is in it.
const DELIMITERS: [char; 5] = ['"', '`', '\n', '<', '>'];

/// Gives each folder a number, so that paths that were alike stay alike, and others stay apart.
#[derive(Default)]
pub struct FolderNumbers(HashMap<String, usize>);

impl FolderNumbers {
    /// For a text that may be one path, spaces and all.
    pub fn hide_in_value(&mut self, text: &str) -> String {
        let is_one_path = !text.contains(['\n', '"']) && (is_rooted(text) || names_a_file(text));
        if is_one_path {
            self.hide_from(0, text)
        } else {
            self.hide_in_prose(text)
        }
    }

    /// For a text that may have paths among its words.
    pub fn hide_in_prose(&mut self, text: &str) -> String {
        let mut hidden = String::new();
        for piece in text.split_inclusive(DELIMITERS) {
            let bare = piece.trim_end_matches(DELIMITERS);
            let is_quoted = hidden.ends_with(['"', '`']) && names_a_file(bare);
            match if is_quoted {
                Some(0)
            } else {
                start_of_rooted_path(bare)
            } {
                Some(start) => hidden += &self.hide_from(start, piece),
                None => hidden += piece,
            }
        }
        hidden
    }

    /// A folder's name may have spaces in it, so all up to the last slash goes.
    fn hide_from(&mut self, start: usize, text: &str) -> String {
        let Some(end) = text.rfind(SEPARATORS).filter(|end| *end > start) else {
            return text.to_owned();
        };
        let next = self.0.len() + 1;
        let number = self.0.entry(text[start..end].to_owned()).or_insert(next);
        format!("{}folder-{number}/{}", &text[..start], &text[end + 1..])
    }
}

fn start_of_rooted_path(text: &str) -> Option<usize> {
    let after_gaps = text
        .match_indices([' ', '\t', '=', '(', '#', '\''])
        .map(|(place, _)| place + 1);
    [0].into_iter()
        .chain(after_gaps)
        .find(|start| is_rooted(&text[*start..]))
}

/// Whether it begins at the top of a disk, at the home folder, or above the folder that it is in.
fn is_rooted(text: &str) -> bool {
    let after_drive = text
        .strip_prefix(|letter: char| letter.is_ascii_alphabetic())
        .and_then(|rest| rest.strip_prefix(':'));
    let after_root = ["file:", "..", "~"]
        .iter()
        .find_map(|root| text.strip_prefix(root))
        .or(after_drive);
    let rest = after_root.unwrap_or(text);
    let below = rest.trim_start_matches(SEPARATORS);
    below.len() < rest.len()
        && below.starts_with(|letter: char| letter.is_alphanumeric() || "._".contains(letter))
}

/// Whether it has a folder, and an ending such as `.wav`. A web address is no path of the user's.
fn names_a_file(text: &str) -> bool {
    let is_extension = |ending: &str| {
        (2..=8).contains(&ending.len())
            && ending.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && ending.bytes().all(|letter| letter.is_ascii_alphanumeric())
    };
    let has_extension = text
        .rsplit_once('.')
        .is_some_and(|(_, ending)| is_extension(ending));
    has_extension && text.contains(SEPARATORS) && !text.contains("://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_loses_its_folders_and_other_text_is_kept() {
        let mut numbers = FolderNumbers::default();
        for (value, hidden) in [
            ("C:\\Users\\Ann O'Lee\\hit.wav", "folder-1/hit.wav"),
            ("my sounds/hit.wav", "folder-2/hit.wav"),
            ("my sounds/miss.wav", "folder-2/miss.wav"),
            (
                "python /home/ann/export --all",
                "python folder-3/export --all",
            ),
        ] {
            assert_eq!(numbers.hide_in_value(value), hidden);
        }
        assert_eq!(
            numbers.hide_in_prose("# was \"art/old.png\" too"),
            "# was \"folder-4/old.png\" too"
        );
        assert_eq!(
            numbers.hide_in_prose("# from ~/work/a.toml"),
            "# from folder-5/a.toml"
        );
        for kept in [
            "and/or",
            "60 px / s",
            "/",
            "1/2.5",
            "https://example.org/a.png",
            "/\\/\\",
            "/start",
        ] {
            assert_eq!(numbers.hide_in_value(kept), kept);
        }
    }
}
