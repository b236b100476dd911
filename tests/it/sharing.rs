//! Links, bundles and lessons, through the program.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::support::Folder;

const WITH_FILES: &str = "arena.map_file = '../level.tmx'\nkind.hero = { sprite.sheet = '../hero.json', wander = {} }\n\
                          spawn = [{ kind = 'hero', count = 5 }]";

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let (mut entry, config) = archive.new_file(*name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(contents).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn link_of(text: &[u8]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(text).unwrap();
    format!("https://example.org/lab/#scene={}", URL_SAFE_NO_PAD.encode(packer.finish().unwrap()))
}

#[test]
fn a_link_or_a_bundle_gives_the_same_run_with_none_of_the_files_there() {
    let (maker, friend) = (Folder::with_fixtures(), Folder::new());
    maker.write("scenes/mine.toml", WITH_FILES);
    for scene in [
        "scenes/mine.toml",
        "hill.tmx",
        "level.ldtk",
        "format-1-rules-and-guards.toml",
        "bounce --set kind.ball.gravity=162",
    ] {
        let run = maker.json(&format!("run {scene}"));
        let link = maker.output(&format!("share {scene} --page example.org/lab/ --play"));
        assert!(link.starts_with("https://example.org/lab/?play#"), "{link}");
        assert_eq!(friend.json(&format!("run {}", link.trim())), run, "{scene}");

        maker.output(&format!("share {scene} --bundle game.zip"));
        friend.write("game.zip", std::fs::read(maker.path("game.zip")).unwrap());
        assert_eq!(friend.json("run game.zip"), run, "{scene}");
        assert_eq!(friend.json("check game.zip")["warnings"], serde_json::json!([]), "{scene}");
    }
}

#[test]
fn a_link_survives_mail_and_a_damaged_or_oversized_one_is_named() {
    let folder = Folder::new();
    let link = folder.output("share flock").trim().to_owned();
    let wrapped = format!("{}\r\n{}.", &link[..70], &link[70..]);
    let done = folder.command("run --ticks 5").arg(wrapped).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&done.stdout), folder.output("run flock --ticks 5"));

    folder.assert_refused(&format!("run {}", &link[..link.len() - 9]), &["damaged or cut short"]);
    folder.assert_refused(&format!("run {}<b>{}", &link[..70], &link[70..]), &["damaged or cut short"]);
    folder.assert_refused("run https://example.org/lab/", &["no scene in it"]);
    folder.assert_refused("run https://example.org/?scene=bonce", &["`bounce`"]);
    folder.assert_refused(&format!("run {}", link_of(&vec![b' '; 65 << 20])), &["over the limit"]);
}

#[test]
fn nothing_in_a_link_or_a_bundle_reaches_the_users_own_files() {
    let folder = Folder::with_fixtures();
    for path in
        ["level.txt".to_owned(), "../level.txt".to_owned(), folder.path("level.txt").display().to_string()]
    {
        let scene = format!("arena.map_file = '{path}'");
        folder.write("inner/game.zip", zip(&[("game.toml", scene.as_bytes()), ("../escaped.md", b"x")]));
        folder.assert_refused("run inner/game.zip", &["not among the files"]);
        folder.assert_refused(&format!("run {}", link_of(scene.as_bytes())), &["not among the files"]);
    }
    assert!(!folder.path("escaped.md").exists());
}

#[test]
fn a_zip_as_people_make_it_opens_or_says_what_is_in_it() {
    let folder = Folder::with_fixtures();
    let read = |name: &str| std::fs::read(folder.path(name)).unwrap();
    let (map, tiles, picture, start) =
        (read("level.tmx"), read("tiles.tsx"), read("tiles.png"), read("start.tx"));
    let mut files: Vec<(&str, &[u8])> = vec![
        ("My Game/level.tmx", &map),
        ("My Game/TILES.tsx", &tiles),
        ("My Game/tiles.png", &picture),
        ("My Game/start.tx", &start),
        ("My Game/README.txt", b"#hello"),
        ("__MACOSX/My Game/._level.tmx", b"\0"),
    ];
    folder.write("one.zip", zip(&files));
    assert_eq!(folder.json("run one.zip"), folder.json("run level.tmx"));

    files.push(("other.tmx", &map));
    folder.write("two.zip", zip(&files));
    folder.assert_refused("run two.zip", &["2 to choose from"]);
    assert_eq!(folder.json("check two.zip/other.tmx")["walls"], folder.json("check level.tmx")["walls"]);

    folder.write("none.zip", zip(&files[2..3]));
    folder.assert_refused("run none.zip", &["no scene or map"]);
    folder.write("cut.zip", &zip(&files)[..500]);
    folder.assert_refused("run cut.zip", &["damaged or cut short"]);
}

#[test]
fn saving_over_a_bundle_keeps_the_rest_of_it_and_no_other_output_may() {
    let folder = Folder::new();
    folder.write(
        "game.zip",
        zip(&[("game.toml", b"arena.map_file = 'a.txt'"), ("a.txt", b"##\n#."), ("b.txt", b"###\n#..")]),
    );
    folder.output("run game.zip --set arena.map_file=b.txt --save game.zip");
    assert_eq!(folder.json("check game.zip")["columns"], 3);
    assert_eq!(folder.json("check game.zip/a.txt")["columns"], 2);

    folder.assert_refused("run game.zip --csv game.zip", &["uses this file"]);
    folder.assert_refused("run game.zip --save loose.toml", &["end the name in .zip"]);
    folder.assert_refused("share game.zip --bundle out.toml", &["end its name in .zip"]);
}

#[test]
fn a_mistake_in_a_lesson_is_named_with_its_line() {
    let folder = Folder::with_fixtures();
    let lesson = folder.read("format-1-lesson.toml");
    for (right, wrong, part) in [
        ("body.0.apex", "body.0.apxe", "`apex`"),
        ("{2 * e^2}", "{2 e^2}", "line 18"),
        ("e = 0.5, v", "ee = 0.5, v", "`e`"),
        ("\"launch.0.angle\"", "\"body.0.x\"", "cannot be set"),
        ("name = \"v\"", "name = \"e\"", "another slider"),
    ] {
        folder.write("wrong.toml", lesson.replace(right, wrong));
        folder.assert_refused("check wrong.toml", &[part]);
    }
}
