//! What the levels in a list of maps are called, and the order of those in a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each file's stem. Where two have the same one, it comes after the name of its folder.
pub fn level_names(files: &[String]) -> Vec<String> {
    let name = |file: &str, parts: usize| {
        let path = PathBuf::from(file.trim().replace('\\', "/")).with_extension("");
        let all: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        all[all.len().saturating_sub(parts)..].join("/")
    };
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for file in files {
        *counts.entry(name(file, 1)).or_default() += 1;
    }
    let mut taken = BTreeSet::new();
    let unique = |file: &String| {
        let wanted = name(file, counts[&name(file, 1)].min(2));
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        let mut names = std::iter::once(wanted.clone()).chain(numbered);
        names
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    files.iter().map(unique).collect()
}

/// Sorts paths as people do, with `level2` before `level10`.
pub fn in_natural_order(paths: &mut [PathBuf]) {
    let key = |path: &Path| {
        let text: Vec<char> = path
            .with_extension("")
            .to_string_lossy()
            .to_lowercase()
            .chars()
            .collect();
        let runs = text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| match String::from_iter(run) {
            digits if run[0].is_ascii_digit() => format!("{digits:0>20}"),
            letters => letters,
        })
        .collect::<String>()
    };
    paths.sort_by_cached_key(|path| key(path));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_told_apart_by_their_folders_and_sorted_by_their_numbers() {
        let files = ["a/1.tmx", "b\\1.tmx", "b/1.tmj", "two.txt"].map(str::to_owned);
        assert_eq!(level_names(&files), ["a/1", "b/1", "b/1-2", "two"]);
        let mut paths = ["L10.tmx", "l2-b.tmx", "l2.tmx", "l02a.tmx"].map(PathBuf::from);
        in_natural_order(&mut paths);
        assert_eq!(
            paths,
            ["l2.tmx", "l2-b.tmx", "l02a.tmx", "L10.tmx"].map(PathBuf::from)
        );
    }
}
