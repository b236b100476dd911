//! What leaves the user's machine with a scene that is shared.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::json;

use crate::support::{Folder, project};

/// What `share` said, and the files of the bundle. A link has to hold the same, and both have to
/// run as the scene does.
fn shared(folder: &Folder, scene: &str) -> (String, BTreeMap<String, Vec<u8>>) {
    let done = folder.call(&format!("share {scene} --bundle out.zip"));
    let said = String::from_utf8(done.stderr).unwrap();
    assert!(done.status.success(), "{said}");
    let zip = std::fs::read(folder.path("out.zip")).unwrap();
    assert!(
        folder
            .output(&format!("share {scene}"))
            .trim()
            .ends_with(&URL_SAFE_NO_PAD.encode(&zip))
    );
    assert_eq!(
        folder.json("run out.zip"),
        folder.json(&format!("run {scene}"))
    );

    let archive = rawzip::ZipArchive::from_slice(&zip).unwrap();
    let mut files = BTreeMap::new();
    for entry in archive.entries().map(Result::unwrap) {
        let name = String::from_utf8(entry.file_path().as_bytes().to_vec()).unwrap();
        assert!(
            said.contains(&format!("packing: {name} (")),
            "{name} is not in: {said}"
        );
        let packed = archive.get_entry(entry.wayfinder()).unwrap().data();
        flate2::read::DeflateDecoder::new(packed)
            .read_to_end(files.entry(name).or_default())
            .unwrap();
    }
    assert_eq!(said.matches("packing: ").count(), files.len());
    (said, files)
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/fixtures").join(name)).unwrap()
}

fn tmx(content: &str) -> String {
    format!("<map width='2' height='1' tilewidth='16' tileheight='16'>{content}</map>")
}

fn tileset(first_id: u32, picture: &str) -> String {
    format!(
        "<tileset firstgid='{first_id}' tilewidth='16' tileheight='16'><image source='{picture}'/></tileset>"
    )
}

fn layer(attributes: &str, ids: &str) -> String {
    format!("<layer {attributes}><data encoding='csv'>{ids}</data></layer>")
}

#[test]
fn a_file_that_is_named_and_never_used_stays_at_home() {
    let folder = Folder::new();
    folder.write("private/diary.txt", "dear diary");
    folder.write("private/keys.json", r#"{ "key": "secret" }"#);
    for picture in [
        "game/used.png",
        "private/hidden.png",
        "private/unused.png",
        "private/single.png",
    ] {
        folder.write(picture, fixture("tiles.png"));
    }
    let parts = [
        tileset(1, "used.png"),
        tileset(10, "../private/hidden.png"),
        tileset(20, "../private/unused.png"),
        tileset(30, "../private/diary.txt"),
        "<tileset firstgid='40' source='../private/keys.json'/>".to_owned(),
        "<tileset firstgid='50'><tile id='0'><image source='used.png'/></tile><tile id='1'><image source='../private/single.png'/></tile></tileset>".to_owned(),
        layer("name='Walls'", "1,0"),
        layer("visible='0'", "10,0"),
        layer("", "30,40"),
layer("", "0,50"),
        "<imagelayer visible='0'><image source='../private/hidden.png'/></imagelayer>".to_owned(),
        "<objectgroup><object template='../private/keys.json'/></objectgroup>".to_owned(),
    ];
    folder.write("game/level.tmx", tmx(&parts.concat()));
    let (said, files) = shared(&folder, "game/level.tmx");
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        ["level.tmx", "level.toml", "used.png"]
    );
    assert!(!said.contains("OUTSIDE"), "{said}");
    folder.assert_refused(
        "run game/level.tmx --csv private/unused.png",
        &["uses this file"],
    );
}

#[test]
fn every_level_of_an_ldtk_project_is_packed_whichever_is_open() {
    let folder = Folder::with_fixtures();
    for scene in ["level.ldtk", "level.ldtk --set arena.level=Sky"] {
        assert!(shared(&folder, scene).1.contains_key("cave.ldtkl"));
    }
}

#[test]
fn a_file_from_outside_the_scenes_folder_is_pointed_out() {
    let folder = Folder::new();
    folder.write("photos/far.png", fixture("tiles.png"));
    folder.write("game/art/near.png", fixture("tiles.png"));
    folder.write(
        "game/a.toml",
        "kind.a.sprite.sheet = '../photos/far.png'\nkind.b.sprite.sheet = 'art/near.png'",
    );
    let outside = || {
        let (said, _) = shared(&folder, "game/a.toml");
        said.lines()
            .filter(|line| line.contains("OUTSIDE"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    assert!(
        matches!(&outside()[..], [only] if only.contains("photos") && only.contains("far.png"))
    );
    #[cfg(unix)]
    {
        std::fs::rename(folder.path("game/art"), folder.path("elsewhere")).unwrap();
        std::os::unix::fs::symlink("../elsewhere", folder.path("game/art")).unwrap();
        assert_eq!(outside().len(), 2);
    }
}

#[test]
fn no_folder_is_named_in_any_file_and_files_of_one_name_stay_apart() {
    let folder = Folder::new();
    let sheet = folder.path("ann-art/hero.json").display().to_string();
    let frames =
        json!([{ "filename": "/home/ann-home/hero 0.aseprite", "frame": { "w": 2, "h": 2 } }]);
    let files = [
        (
            "ann-game/a.toml",
            format!(
                "# From /home/ann-home/old.toml\narena.map_file = 'ann-maps/level.tmx'\nkind.a.sprite.sheet = '{sheet}'\n\
                 [[edit]]\ntick = 5\nset = 'kind.a.sprite.sheet'\nto = '../ann-sets/tiles.png'"
            ),
        ),
        ("ann-art/hero.json", json!({ "frames": frames, "meta": { "image": "C:\\Users\\ann-home\\tiles.png" } }).to_string()),
        (
            "ann-game/ann-maps/level.tmx",
            tmx(&format!(
                "<editorsettings><export target='../../ann-build/level.lua'/></editorsettings><!-- see ~/ann-notes/a.md -->\
                 <properties><property name='music' type='file' value='ann-sounds/a &amp; b.ogg'/></properties>\
                 <tileset firstgid='1' source='../../ann-sets/set.tsj'/>{}{}\
                 <objectgroup><object template='..\\..\\ann-sets\\start.tx' x='16' y='16'/></objectgroup>",
                tileset(9, "../../ann-unused/tiles.png"),
                layer("name='Floor'", "1,0"),
            )),
        ),
        (
            "ann-sets/set.tsj",
            json!({ "tilewidth": 16, "tileheight": 16, "image": "../ann-sets/tiles.png", "tiles": [{ "id": 0, "type": "Brick" }, { "id": 1, "type": "Player" }] }).to_string(),
        ),
        ("ann-sets/start.tx", "<template><tileset source='../ann-sets/set.tsj'/><object gid='2'/></template>".to_owned()),
        (
            "ann-game/game.tiled-project",
            json!({ "folders": ["ann-maps"], "propertyTypes": [{ "name": "Brick", "members": [{ "name": "lava", "value": true }] }] }).to_string(),
        ),
    ];
    files
        .iter()
        .for_each(|(name, text)| folder.write(name, text));
    folder.write("ann-art/tiles.png", fixture("hero.png"));
    folder.write("ann-sets/tiles.png", fixture("tiles.png"));

    let (_, packed) = shared(&folder, "ann-game/a.toml");
    for (name, bytes) in &packed {
        let text = name.clone() + &String::from_utf8_lossy(bytes);
        assert!(!text.contains("ann-") && !name.contains('/'), "{text}");
    }
    let picture_of = |file: &str, pointer: &str| {
        let json: serde_json::Value = serde_json::from_slice(&packed[file]).unwrap();
        packed[json.pointer(pointer).unwrap().as_str().unwrap()].clone()
    };
    assert_eq!(picture_of("hero.json", "/meta/image"), fixture("hero.png"));
    assert_eq!(picture_of("set.tsj", "/image"), fixture("tiles.png"));
    let found = folder.json("check out.zip");
    assert_eq!(found, folder.json("check ann-game/a.toml"));
    assert_eq!(
        [&found["features"][0]["role"], &found["warnings"]],
        [&json!("hazard"), &json!([])]
    );
}

#[test]
fn a_sheet_whose_picture_is_missing_does_not_find_another_in_the_bundle() {
    let folder = Folder::new();
    folder.write(
        "a/hero.json",
        r#"{ "frames": [{ "frame": { "w": 900, "h": 900 } }] }"#,
    );
    folder.write("b/hero.png", fixture("tiles.png"));
    folder.write(
        "scene.toml",
        "kind.a.sprite.sheet = 'a/hero.json'\nkind.b.sprite.sheet = 'b/hero.png'",
    );
    shared(&folder, "scene.toml");
    assert!(
        folder.json("check out.zip")["warnings"][0]
            .as_str()
            .unwrap()
            .contains("picture is missing")
    );
}
