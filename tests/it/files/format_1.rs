//! Files of format 1 must open, whole, for ever. The `format-1-*` fixtures use every key that it
//! has.
//!
//! They are frozen: a new key gets a new fixture. Each `.csv` is the paths that its scene must
//! take, and changes only when the physics is corrected.

use crate::support::Folder;

#[test]
fn the_fixtures_have_not_been_edited() {
    let folder = Folder::with_fixtures();
    for (name, checksum) in [
        ("format-1-scene.toml", 0xde5c59ba),
        ("format-1-scene.csv", 0xebc811ca),
        ("format-1-recording.toml", 0x72890050),
        ("format-1-recording.csv", 0xe88aa461),
        ("format-1-game-keys.toml", 0xa3f84844),
        ("format-1-terrain-and-moves.toml", 0x8dac68b6),
        ("format-1-terrain-and-moves.csv", 0x04bab1ce),
        ("format-1-rules-and-guards.toml", 0x3771821b),
        ("format-1-rules-and-guards.csv", 0xfac9d3e1),
        ("format-1-level-files.toml", 0x59b834f6),
        ("format-1-level-files.csv", 0x7c730131),
        ("format-1-ldtk.toml", 0x1c09c6be),
        ("format-1-ldtk.csv", 0xba5ba7de),
        ("format-1-lesson.toml", 0x7f0db4ca),
        ("format-1-marking.toml", 0x122ba196),
        ("format-1-character.toml", 0x36df494f),
        ("format-1-character.csv", 0x614a304c),
        ("format-1-game.toml", 0xe5006a56),
        ("format-1-game.csv", 0x47f05f17),
        ("format-1-panel.toml", 0xdea49ac5),
        ("format-1-handed-back.toml", 0x72d87005),
        ("format-1-bundle.zip", 0x1754e365),
        ("format-1-link.txt", 0xe9414dbb),
        ("hill.tmx", 0xa20f385b),
        ("level.ldtk", 0xc303e125),
        ("cave.ldtkl", 0xb470f0de),
        ("hero.json", 0x817a3712),
        ("hero.png", 0x35b17f94),
        ("level.tmx", 0x2acbe391),
        ("start.tx", 0xd24eae5c),
        ("tiles.tsx", 0x28ebba63),
        ("tiles.png", 0xf0a61dcb),
    ] {
        let mut crc = flate2::Crc::new();
        crc.update(&std::fs::read(folder.path(name)).unwrap());
        assert_eq!(
            crc.sum(),
            checksum,
            "{name} is frozen; add a new fixture instead"
        );
    }
}

#[test]
fn the_scenes_and_the_recording_take_the_paths_that_they_were_released_with() {
    let folder = Folder::with_fixtures();
    for (name, length) in [
        ("format-1-scene", "--ticks 300"),
        ("format-1-recording", ""),
        ("format-1-character", "--ticks 420"),
        ("format-1-game", "--ticks 300"),
        ("format-1-ldtk", "--ticks 300"),
        ("format-1-level-files", "--ticks 300"),
        ("format-1-rules-and-guards", "--ticks 600"),
        ("format-1-terrain-and-moves", "--ticks 300"),
    ] {
        let done = folder.call(&format!("run {name}.toml {length} --every 60 --csv -"));
        assert_eq!(
            String::from_utf8_lossy(&done.stderr),
            "",
            "the first release's `hash` raises no alarm"
        );
        assert_eq!(
            String::from_utf8_lossy(&done.stdout),
            folder.read(&format!("{name}.csv"))
        );
    }
}

#[test]
fn a_replay_ends_on_the_state_hash_that_it_stores_or_says_so_and_still_plays() {
    let folder = Folder::with_fixtures();
    let text = folder.read("format-1-game-keys.toml");
    let differs = |text: &str| {
        folder.write("played.toml", text);
        let done = folder.call("run played.toml");
        assert!(
            done.status.success() && String::from_utf8_lossy(&done.stdout).starts_with("120 ticks")
        );
        String::from_utf8_lossy(&done.stderr).contains("differs")
    };
    assert!(!differs(&text));
    assert!(differs(&text.replace("gravity = 200", "gravity = 201")));
    assert!(
        !differs(&text.replace("coyote = 0.1", "coyote = 0.2")),
        "what cannot be seen is not hashed"
    );
}

#[test]
fn a_stored_bundle_and_a_stored_link_take_the_paths_of_their_scenes() {
    let folder = Folder::with_fixtures();
    let link = folder.read("format-1-link.txt");
    for (shared, name, ticks) in [
        ("format-1-bundle.zip", "level-files", 300),
        (link.trim(), "rules-and-guards", 600),
    ] {
        let paths = folder.output(&format!("run {shared} --ticks {ticks} --every 60 --csv -"));
        assert_eq!(paths, folder.read(&format!("format-1-{name}.csv")));
    }
}
