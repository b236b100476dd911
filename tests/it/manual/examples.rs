//! The manual's examples work.

use crate::support::{Folder, project};

/// Every fenced block of one language, with the page that it is on.
fn blocks(language: &str) -> Vec<(String, String)> {
    let pages = project("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([project("README.md")]);
    let mut found = Vec::new();
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = std::fs::read_to_string(&page).unwrap();
        let fenced = text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
        found.extend(fenced.map(|block| (page.display().to_string(), block.to_owned())));
    }
    assert!(!found.is_empty());
    found
}

#[test]
fn every_scene_in_the_manual_runs() {
    let folder = Folder::with_fixtures();
    for (page, text) in blocks("toml")
        .into_iter()
        .filter(|(_, text)| !text.contains("[dependencies]"))
    {
        folder.write("scene.toml", text);
        let done = folder.call("run scene.toml --ticks 200");
        assert!(
            done.status.success() && done.stderr.is_empty(),
            "{page}: {}",
            String::from_utf8_lossy(&done.stderr)
        );
    }
}

#[test]
fn every_headless_command_in_the_manual_and_the_help_works() {
    let folder = Folder::with_fixtures();
    ["run.toml", "my-scene.toml"]
        .into_iter()
        .for_each(|name| folder.write(name, folder.read("format-1-recording.toml")));
    let text = blocks("sh")
        .into_iter()
        .map(|(_, text)| text)
        .collect::<String>()
        + &folder.output("--help");
    let commands = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("wanderlab ")?.split("  ").next());
    let headless = commands.filter(|command| {
        ["run ", "check ", "share ", "solve ", "feel ", "scenes"]
            .iter()
            .any(|verb| command.starts_with(verb))
    });
    assert!(
        headless
            .inspect(|command| _ = folder.output(command))
            .count()
            >= 6
    );
}

#[test]
fn the_guide_shows_the_example_game_whole() {
    let game = std::fs::read_to_string(project("docs/your-game.rs")).unwrap();
    assert!(game.lines().count() < 80);
    assert!(
        blocks("rust").iter().any(|(_, shown)| *shown == game),
        "paste docs/your-game.rs into docs/your-game.md"
    );
}

#[test]
fn the_walk_through_one_tick_quotes_the_code_and_its_result() {
    let on_page = |language| {
        blocks(language)
            .into_iter()
            .filter(|(page, _)| page.ends_with("one-tick.md"))
    };
    let source = ["motion/gravity.rs", "motion/position.rs"]
        .map(|file| std::fs::read_to_string(project("src/sim").join(file)).unwrap())
        .concat();
    assert_eq!(
        on_page("rust")
            .map(|(_, quoted)| source.contains(&quoted))
            .collect::<Vec<_>>(),
        [true; 2]
    );

    let [scene, rows] = ["toml", "csv"].map(|language| on_page(language).next().unwrap().1);
    assert_eq!(
        Folder::with_scene(&scene).output("run scene.toml --ticks 1 --csv -"),
        rows
    );
}
