//! The rules of `docs/architecture.md` that can be read off the source.

mod imports;

use self::imports::{Source, folders, graphs, read_sources, rings};
use crate::support::project;

/// Each imports only from those before it.
const LAYERS: [&str; 12] = [
    "sim", "files", "import", "scene", "timeline", "analysis", "export", "plugin", "render",
    "widgets", "editor", "cli",
];
const MOST_ENTRIES: usize = 14;

fn sources() -> Vec<Source> {
    let sources = read_sources(&project("src"));
    assert!(sources.len() > 100);
    sources
}

#[test]
fn no_folder_has_a_ring_of_imports() {
    let mut found = String::new();
    for (folder, graph) in graphs(&sources()) {
        let rings = rings(&graph);
        if !rings.is_empty() {
            found += &format!("src/{folder}: {}\n", rings.join(", "));
        }
    }
    assert!(found.is_empty(), "\n{found}");
}

#[test]
fn a_ring_is_found_however_its_imports_are_written() {
    let rings_with = |code: &str| {
        let sources = [
            ("a/mod.rs", "pub use self::c::Thing;"),
            ("a/b/mod.rs", ""),
            ("a/b/d.rs", code),
            ("a/c.rs", "use super::b::d::Other;"),
        ];
        let sources = sources.map(|(path, code)| (path.to_owned(), code.to_owned()));
        rings(&graphs(&sources)["a"])
    };
    for code in [
        "use crate::a::c::Thing;",
        "use crate::a::{b::{self}, c};",
        "fn f() { super::super::c::g() }",
        "use crate::a::Thing;",
    ] {
        assert!(rings_with(code).contains(&"c -> b".to_owned()), "{code}");
    }
    assert!(rings_with("use std::{a, c};").is_empty());
}

#[test]
fn each_layer_imports_only_from_those_before_it() {
    let graph = &graphs(&sources())[""];
    for (layer, imported) in graph.iter().filter(|(layer, _)| *layer != "mod") {
        let place = LAYERS.iter().position(|listed| listed == layer);
        let before = &LAYERS[..place.unwrap_or_else(|| panic!("add `{layer}` to LAYERS"))];
        for other in imported {
            assert!(before.contains(&other.as_str()), "{layer} imports {other}");
        }
    }
}

#[test]
fn no_folder_has_more_entries_than_can_be_seen_at_a_glance() {
    let mut crowded = folders(&project("src"));
    crowded.retain(|folder| folder.read_dir().unwrap().count() > MOST_ENTRIES);
    assert!(crowded.is_empty(), "{crowded:#?}");
}

#[test]
fn only_the_disk_and_the_store_touch_files_and_nothing_starts_a_thread_or_reads_stds_clock() {
    for (path, code) in sources() {
        let files = [
            "std::fs",
            "tempfile::",
            ".exists()",
            ".is_dir()",
            ".is_file()",
            ".metadata()",
            ".read_dir()",
        ];
        let may_touch_files = path == "files/disk.rs" || path.ends_with("store/folder.rs");
        assert_eq!(
            files
                .iter()
                .find(|call| code.contains(*call) && !may_touch_files),
            None,
            "{path}"
        );
        let has_own_clock = code.contains("Instant") && !code.contains("platform::time::Instant");
        let sleeps = if path.contains("/desktop/") {
            code.matches("thread::sleep").count()
        } else {
            0
        };
        assert!(
            code.matches("thread::").count() == sleeps && !has_own_clock,
            "{path}"
        );
    }
}

#[test]
fn no_error_is_a_string() {
    for (path, code) in sources() {
        let is_string_error = |line: &str| line.contains("Result<") && line.contains(", String>");
        assert!(!code.lines().any(is_string_error), "{path}");
    }
}

#[cfg(feature = "app")]
#[test]
fn every_sign_on_screen_is_in_a_font_that_the_page_has() {
    use bevy_egui::egui::{FontDefinitions, FontFamily, epaint::Fonts};

    let mut fonts = Fonts::new(Default::default(), FontDefinitions::default());
    let owners = fonts
        .fonts
        .font(&FontFamily::Monospace)
        .characters()
        .clone();
    let scenes = project("assets/scenes")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let scenes = scenes.map(|path| {
        (
            path.display().to_string(),
            std::fs::read_to_string(path).unwrap(),
        )
    });
    for (name, text) in sources().into_iter().chain(scenes) {
        for sign in text.chars().filter(|sign| !sign.is_ascii()) {
            let mut names = owners.get(&sign).into_iter().flatten();
            assert!(
                names.any(|font| font == "Hack" || font == "Ubuntu-Light"),
                "{name}: {sign}"
            );
        }
    }
}
