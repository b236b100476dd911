//! Links, bundles and lessons, through the program.

use std::io::Write;
use std::process::Stdio;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::support::Folder;

const WITH_FILES: &str = "arena.map_file = '../level.tmx'\nkind.hero = { sprite.sheet = '../hero.json', wander = {} }\n\
                          spawn = [{ kind = 'hero', count = 5 }]";

/// Names are written as they are given, with no flag for UTF-8.
fn zip(files: &[(impl AsRef<[u8]>, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    let date = rawzip::time::UtcDateTime::from_unix(1_500_000_000);
    for (name, contents) in files {
        let path = rawzip::path::EntryPath::verbatim(name.as_ref());
        if name.as_ref().ends_with(b"/") {
            archive.new_dir(path).last_modified(date).create().unwrap();
            continue;
        }
        let (mut entry, config) = archive
            .new_file(path)
            .last_modified(date)
            .unix_permissions(0o755)
            .start()
            .unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(contents).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.set_comment("Made by hand");
    archive.finish().unwrap();
    bytes
}

fn link_of(text: &[u8]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(text).unwrap();
    format!(
        "https://example.org/lab/#scene={}",
        URL_SAFE_NO_PAD.encode(packer.finish().unwrap())
    )
}

#[test]
fn a_link_or_a_bundle_gives_the_same_run_with_none_of_the_files_there() {
    let maker = Folder::with_fixtures();
    let friend = Folder::new();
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
        assert_eq!(
            friend.json("check game.zip")["warnings"],
            serde_json::json!([]),
            "{scene}"
        );
    }
}

#[test]
fn a_link_survives_mail_and_a_damaged_or_oversized_one_is_named() {
    let folder = Folder::new();
    let link = folder.output("share flock").trim().to_owned();
    let wrapped = format!("{}\r\n{}.", &link[..70], &link[70..]);
    let done = folder
        .command("run --ticks 5")
        .arg(wrapped)
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&done.stdout),
        folder.output("run flock --ticks 5")
    );

    folder.assert_refused(
        &format!("run {}", &link[..link.len() - 9]),
        &["damaged or cut short"],
    );
    folder.assert_refused(
        &format!("run {}<b>{}", &link[..70], &link[70..]),
        &["damaged or cut short"],
    );
    folder.assert_refused("run https://example.org/lab/", &["no scene in it"]);
    folder.assert_refused("run https://example.org/?scene=bonce", &["`bounce`"]);
    folder.assert_refused(
        &format!("run {}", link_of(&vec![b' '; 65 << 20])),
        &["over the limit"],
    );
}

#[test]
fn nothing_in_a_link_or_a_bundle_reaches_the_users_own_files() {
    let folder = Folder::with_fixtures();
    for path in [
        "level.txt".to_owned(),
        "../level.txt".to_owned(),
        folder.path("level.txt").display().to_string(),
    ] {
        let scene = format!("arena.map_file = '{path}'");
        folder.write(
            "inner/game.zip",
            zip(&[("game.toml", scene.as_bytes()), ("../escaped.md", b"x")]),
        );
        folder.assert_refused("run inner/game.zip", &["not among the files"]);
        folder.assert_refused(
            &format!("run {}", link_of(scene.as_bytes())),
            &["not among the files"],
        );
    }
    assert!(!folder.path("escaped.md").exists());
}

#[test]
fn a_zip_as_people_make_it_opens_or_says_what_is_in_it() {
    let folder = Folder::with_fixtures();
    let read = |name: &str| std::fs::read(folder.path(name)).unwrap();
    let map = read("level.tmx");
    let tiles = read("tiles.tsx");
    let picture = read("tiles.png");
    let start = read("start.tx");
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
    assert_eq!(
        folder.json("check two.zip")["levels"],
        serde_json::json!(["level", "other"])
    );
    assert_eq!(
        folder.json("check two.zip/other.tmx")["walls"],
        folder.json("check level.tmx")["walls"]
    );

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
        zip(&[
            ("game.toml", b"arena.map_file = 'a.txt'"),
            ("a.txt", b"##\n#."),
            ("b.txt", b"###\n#.."),
        ]),
    );
    folder.output("run game.zip --set arena.map_file=b.txt --save game.zip");
    assert_eq!(folder.json("check game.zip")["columns"], 3);
    assert_eq!(folder.json("check game.zip/a.txt")["columns"], 2);

    folder.assert_refused("run game.zip --csv game.zip", &["uses this file"]);
    folder.assert_refused("run game.zip --save loose.toml", &["end the name in .zip"]);
    folder.assert_refused(
        "share game.zip --bundle out.toml",
        &["end its name in .zip"],
    );
}

#[test]
fn a_scene_opens_from_its_link_whatever_it_is_called() {
    let folder = Folder::with_fixtures();
    let with_map = "arena.map_file = 'level.txt'\nkind.a = {}\nspawn = [{ kind = 'a', count = 3 }]";
    for (name, text) in [
        ("credits.toml", with_map),
        ("README.toml", with_map),
        ("._a.toml", with_map),
        ("bare.toml", "seed = 4"),
    ] {
        folder.write(name, text);
        let run = folder.json(&format!("run {name}"));
        assert_eq!(
            folder.json(&format!("run {}", folder.output(&format!("share {name}")))),
            run,
            "{name}"
        );
        folder.output(&format!("share {name} --bundle out.zip"));
        assert_eq!(folder.json("run out.zip"), run, "{name}");
    }

    folder.write(
        "two.zip",
        zip(&[
            ("credits.toml", b"kind.names = {}"),
            ("game.toml", b"kind.hero = {}"),
        ]),
    );
    assert_eq!(folder.json("check two.zip")["kinds"][0], "hero");
}

#[test]
fn every_command_takes_a_link_from_a_file_or_from_standard_input() {
    let folder = Folder::new();
    let link = folder.output("share platformer");
    folder.write(
        "link.txt",
        format!("\u{feff}<{}\r\n{}>\r\n", &link[..70], link[70..].trim()),
    );
    folder.write("no-ending", &link);
    for command in [
        "run --ticks 5",
        "check --json",
        "feel",
        "share",
        "solve --effort 10",
    ] {
        let wanted = folder.call(&format!("{command} platformer")).stdout;
        assert!(!wanted.is_empty());
        for file in ["link.txt", "no-ending"] {
            assert_eq!(
                folder.call(&format!("{command} {file}")).stdout,
                wanted,
                "{command} {file}"
            );
        }
        let input = std::fs::File::open(folder.path("link.txt")).unwrap();
        let piped = folder
            .command(&format!("{command} -"))
            .stdin(Stdio::from(input))
            .output()
            .unwrap();
        assert_eq!(piped.stdout, wanted, "{command} -");
    }
    folder.assert_refused("run -", &["no link"]);
    folder.assert_refused("run link.txt --csv link.txt", &["uses this file"]);

    folder.write("noted.toml", format!("# {link}kind.a = {{}}"));
    assert_eq!(folder.json("check noted.toml")["kinds"][0], "a");
}

#[test]
fn names_in_an_old_code_page_or_decomposed_are_found() {
    let folder = Folder::new();
    let spellings: [(&str, &[u8]); 6] = [
        ("søø", b"s\x9B\x9B"),
        ("лес", b"\xAB\xA5\xE1"),
        ("łąka", b"\x88\xA5ka"),
        ("表", b"\x95\x5C"),
        ("地图", b"\xB5\xD8\xCD\xBC"),
        ("höhle", "ho\u{308}hle".as_bytes()),
    ];
    for (name, stored) in spellings {
        let scene = format!("arena.map_file = '{name}/{name}.txt'");
        let files: [(Vec<u8>, &[u8]); 3] = [
            ([stored, b"/game.toml"].concat(), scene.as_bytes()),
            ([stored, b"/", stored, b"/\xA4\xAE\xAC.txt"].concat(), b"#"),
            (
                [stored, b"/", stored, b"/", stored, b".txt"].concat(),
                b"###",
            ),
        ];
        folder.write("game.zip", zip(&files));
        assert_eq!(folder.json("check game.zip")["columns"], 3, "{name}");
        assert_eq!(
            folder.json(&format!("check game.zip/{name}/game.toml"))["columns"],
            3,
            "{name}"
        );
    }
}

#[test]
fn saving_a_bundle_copies_its_other_entries_byte_for_byte() {
    let folder = Folder::new();
    let files: [(&[u8], &[u8]); 6] = [
        (b"empty/", b""),
        (b"\xA4\xAE\xAC.md", b"one"),
        (b"\xAB\xA5\xA4.md", b"two"),
        (b".\\notes\\a.md", b"three"),
        (b"__MACOSX/._a.md", b"four"),
        (b"\xA8\xA3\xE0\xA0.toml", b"seed = 1\nkind.a = {}"),
    ];
    let before = zip(&files);
    let old = rawzip::ZipArchive::from_slice(&before).unwrap();
    let scene = old.entries().last().unwrap().unwrap();
    for saved in ["game.zip", "copy.zip"] {
        folder.write("game.zip", &before);
        folder.output(&format!(
            "run game.zip --ticks 0 --set seed=2 --save {saved}"
        ));
        assert_eq!(
            folder.json(&format!("run {saved}")),
            folder.json("run game.zip --set seed=2")
        );

        let after = std::fs::read(folder.path(saved)).unwrap();
        let new = rawzip::ZipArchive::from_slice(&after).unwrap();
        let names: Vec<_> = new
            .entries()
            .map(|entry| entry.unwrap().file_path().as_bytes())
            .collect();
        assert_eq!(names, files.map(|(name, _)| name));
        assert!(after.starts_with(&before[..scene.local_header_offset() as usize]));
        let records =
            &before[old.directory_offset() as usize..scene.central_directory_offset() as usize];
        assert!(after[new.directory_offset() as usize..].starts_with(records));
        assert_eq!(new.comment().as_bytes(), b"Made by hand");
    }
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
