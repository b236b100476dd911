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
    for name in ["run.toml", "my-scene.toml"] {
        folder.write(name, folder.read("format-1-recording.toml"));
    }
    let mut text = folder.output("--help");
    text.extend(blocks("sh").into_iter().map(|(_, block)| block));
    let verbs = [
        "run ", "check ", "share ", "solve ", "feel ", "export ", "scenes",
    ];
    let mut count = 0;
    for line in text.lines() {
        // In the help, two spaces part a command from its description.
        if let Some(rest) = line.trim().strip_prefix("wanderlab ")
            && let Some(command) = rest.split("  ").next()
            && verbs.iter().any(|verb| command.starts_with(verb))
        {
            folder.output(command);
            count += 1;
        }
    }
    assert!(count >= 6);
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
