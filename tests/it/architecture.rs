//! The rules of `docs/architecture.md` that can be read off the source.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::project;

const LAYERS: [&str; 9] = [
    "sim", "scene", "host", "timeline", "draw", "panel", "view", "app", "cli",
];
const SIM_LAYERS: [&str; 12] = [
    "limits",
    "budget",
    "tick",
    "parallel",
    "params",
    "body",
    "terrain",
    "collision",
    "behaviours",
    "rules",
    "actions",
    "simulation",
];

/// Each file's path under `src`, and its code without comments and tests.
fn sources() -> Vec<(String, String)> {
    fn visit(folder: &Path, found: &mut Vec<(String, String)>) {
        for path in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let name = path
                .strip_prefix(project("src"))
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/");
            let is_for_tests = ["tests.rs", "testing.rs", "reference.rs"]
                .iter()
                .any(|end| name.ends_with(end))
                || name.contains("/tests/");
            if path.is_dir() {
                visit(&path, found);
            } else if name.ends_with(".rs") && !is_for_tests {
                let text = std::fs::read_to_string(&path).unwrap();
                let lines = text
                    .split("#[cfg(test)]\nmod tests {")
                    .next()
                    .unwrap()
                    .lines();
                found.push((
                    name,
                    lines
                        .filter(|line| !line.trim_start().starts_with("//"))
                        .collect::<Vec<_>>()
                        .join("\n"),
                ));
            }
        }
    }
    let mut found = Vec::new();
    visit(&project("src"), &mut found);
    assert!(found.len() > 100);
    found
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The words in each path or `use` tree that begins with `crate::` or `super::`.
fn imported(code: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for (start, _) in ["crate::", "super::"]
        .iter()
        .flat_map(|root| code.match_indices(root))
    {
        let rest = &code[start..];
        let length = rest
            .find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter))
            .unwrap_or(rest.len());
        let is_tree = rest[length..].starts_with('{');
        // A macro's `$crate::params` is the public name of `sim::params`.
        if !code[..start].ends_with('$') {
            found.extend(words(
                &rest[..if is_tree {
                    rest.find(';').unwrap()
                } else {
                    length
                }],
            ));
        }
    }
    found
}

/// The layers below its own that a file imports from. `path` begins with its layer.
fn imports_from_below<'a>(path: &str, code: &'a str, layers: &[&str]) -> Vec<&'a str> {
    let own = words(path).next().unwrap();
    let place = layers
        .iter()
        .position(|layer| *layer == own)
        .unwrap_or_else(|| panic!("give `{own}` a place in the list"));
    imported(code)
        .into_iter()
        .filter(|word| layers[place + 1..].contains(word))
        .collect()
}

#[test]
fn each_layer_and_each_folder_of_the_simulation_imports_only_from_those_above_it() {
    for (path, code) in sources().iter().filter(|(path, _)| path.contains('/')) {
        assert_eq!(imports_from_below(path, code, &LAYERS), [""; 0], "{path}");
        if let Some(inner) = path.strip_prefix("sim/").filter(|inner| *inner != "mod.rs") {
            assert_eq!(
                imports_from_below(inner, code, &SIM_LAYERS),
                [""; 0],
                "{path}"
            );
        }
        let by_public_name = code
            .split("crate::")
            .skip(1)
            .find(|rest| rest.starts_with(char::is_uppercase));
        assert_eq!(by_public_name, None, "{path} goes round the layers");
    }
}

#[test]
fn an_import_from_below_would_be_caught_however_it_is_written() {
    for code in [
        "use crate::sim::actions::Stage;",
        "use super::super::{body, actions};",
        "crate::sim::actions::apply()",
    ] {
        assert!(
            imports_from_below("terrain/arena.rs", code, &SIM_LAYERS).contains(&"actions"),
            "{code}"
        );
    }
}

#[test]
fn the_windows_state_does_not_import_its_widgets() {
    for (path, code) in sources() {
        if path.starts_with("app/") && !path.starts_with("app/ui/") && path != "app/mod.rs" {
            assert!(
                !imported(&code)
                    .iter()
                    .any(|word| ["ui", "panel"].contains(word)),
                "{path}"
            );
        }
    }
}

#[test]
fn widgets_touch_no_file_and_run_no_simulation() {
    for (path, code) in sources() {
        if path.starts_with("app/ui/") || path.starts_with("panel/") && path != "panel/plugin.rs" {
            let banned = [
                "Files",
                "Loader",
                "Store",
                "SceneFile",
                "Simulation",
                "FeelRig",
                "Origin",
            ];
            assert_eq!(
                words(&code).find(|word| banned.contains(word)),
                None,
                "{path}"
            );
        }
    }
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
        let may_touch_files =
            ["scene/files/disk.rs", "app/desktop/store.rs"].contains(&path.as_str());
        assert_eq!(
            files
                .iter()
                .find(|call| code.contains(*call) && !may_touch_files),
            None,
            "{path}"
        );
        let has_own_clock = code.contains("Instant") && !code.contains("platform::time::Instant");
        let sleeps = if path.contains("app/desktop") {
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
fn no_name_stands_for_two_types_and_no_error_is_a_string() {
    let mut homes = BTreeMap::new();
    for (path, code) in sources() {
        // Only what stands at the left margin, which leaves out a trait's associated types.
        for line in code.lines().filter(|line| !line.starts_with(' ')) {
            let mut words = words(line).skip_while(|word| ["pub", "super", "crate"].contains(word));
            if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) =
                (words.next(), words.next())
            {
                assert_eq!(
                    homes.insert(name.to_owned(), path.clone()),
                    None,
                    "`{name}` is in {path} too"
                );
            }
        }
        assert!(
            !code
                .lines()
                .any(|line| line.contains("Result<") && line.contains(", String>")),
            "{path}"
        );
    }
    assert_eq!(homes["Kind"], "sim/actions/kind.rs");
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
