//! Files of format 1 must open, whole, for ever. These two use every key that it has.
//!
//! The hashes are the same on every platform. Change one only when the physics is corrected.

use crate::support::Folder;

#[test]
fn the_scene_gives_its_fixed_hash() {
    let found = Folder::with_fixtures().json("run format-1-scene.toml --ticks 300");
    assert_eq!((found["bodies"].as_u64(), found["hash"].as_str()), (Some(36), Some("49abf06583e9c182")));
}

#[test]
fn the_recording_replays_to_the_hash_that_it_stores() {
    let folder = Folder::with_fixtures();
    let done = folder.call("run format-1-recording.toml");
    assert!(done.status.success() && done.stderr.is_empty(), "{}", String::from_utf8_lossy(&done.stderr));
    assert!(
        folder
            .read("format-1-recording.toml")
            .contains(folder.json("run format-1-recording.toml")["hash"].as_str().unwrap())
    );
}

#[test]
fn a_replay_that_differs_says_so_and_still_plays() {
    let folder = Folder::with_fixtures();
    folder.write(
        "edited.toml",
        folder.read("format-1-recording.toml").replace("gravity = 600", "gravity = 601"),
    );
    let done = folder.call("run edited.toml");
    assert!(done.status.success() && String::from_utf8_lossy(&done.stdout).starts_with("120 ticks"));
    assert!(String::from_utf8_lossy(&done.stderr).contains("differs"));
}
