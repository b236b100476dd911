//! Paths and file names, as text. Nothing here looks at a file.

use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

pub fn folder_of(path: &Path) -> PathBuf {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent.to_owned(),
        _ => PathBuf::from("."),
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|wanted| own.eq_ignore_ascii_case(wanted))
}

/// A name without what differs between systems: its letter case, and whether `ö` is one character
/// or two.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_lowercase().nfd().collect()
    }
}

/// The last part of a path with either kind of slash.
pub fn base_name(written: &str) -> &str {
    written.rsplit(['/', '\\']).next().unwrap_or(written)
}

/// The path from the top, with no `.` or `..` in it.
pub fn confined(path: &Path) -> PathBuf {
    let mut inside = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inside.push(name),
            Component::ParentDir => _ = inside.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    inside
}
