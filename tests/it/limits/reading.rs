//! Small files that would take gigabytes or minutes to read, and large ones that real games bring.

use crate::support::Folder;

fn tmx(content: &str) -> String {
    format!(
        "<map width='1' height='1' tilewidth='16' tileheight='16'>{content}<objectgroup name='Walls'/></map>"
    )
}

fn many(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

/// Of one bit a pixel, so that the file is small.
fn black_png(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_depth(png::BitDepth::One);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&vec![0; (side * side / 8) as usize])
        .unwrap();
    bytes
}

#[test]
fn pictures_share_one_budget_and_one_that_is_named_often_counts_once() {
    let folder = Folder::new();
    folder.write("large.png", black_png(2048));
    folder.write(
        "same.toml",
        many(100, |kind| {
            format!(
                "kind.k{kind}.sprite.sheet = '{}large.png'\n",
                "./".repeat(kind)
            )
        }),
    );
    folder.output("check same.toml");

    // These have only a header, which is enough to spend the budget.
    (0..3).for_each(|number| folder.write(&format!("{number}.png"), &black_png(8192)[..100]));
    folder.write(
        "a.tmx",
        tmx(&many(3, |number| {
            format!("<imagelayer><image source='{number}.png'/></imagelayer>")
        })),
    );
    folder.assert_refused("check a.tmx", &["200 million pixels"]);

    let layer = |colour: usize| {
        format!("<imagelayer><image source='large.png' trans='{colour:06x}'/></imagelayer>")
    };
    folder.write("b.tmx", tmx(&("<imagelayer><image source='0.png'/></imagelayer><imagelayer><image source='1.png'/></imagelayer>".to_owned() + &many(20, layer))));
    folder.assert_refused("check b.tmx", &["200 million pixels"]);
}

#[test]
fn text_with_too_many_values_is_refused_in_every_syntax() {
    let folder = Folder::new();
    let layers = format!(r#"{{ "layers": [{}{{}}] }}"#, "{},".repeat(3_000_000));
    for (name, text) in [
        ("list.toml", format!("x = [{}]", "0,".repeat(5_000_000))),
        (
            "lists.toml",
            format!("x = [{}]", "[[[0]]],".repeat(1_000_000)),
        ),
        (
            "dots.toml",
            many(100_000, |key| format!("k{key}{} = 0\n", ".a".repeat(20))),
        ),
        (
            "headers.toml",
            many(1_000_000, |key| format!("[k{key}.a]\n")),
        ),
        ("a.tmj", layers.clone()),
        ("a.ldtk", layers.clone()),
        ("sheet.json", layers.replace("layers", "frames")),
        ("a.tmx", tmx(&"<a/>".repeat(2_000_000))),
    ] {
        folder.write(name, text);
        folder.assert_refused(&format!("check {name}"), &["1500 MB once parsed"]);
    }
}

#[test]
fn what_a_map_multiplies_is_refused_by_its_limit() {
    let folder = Folder::new();
    let long = "a".repeat(1_000_000);
    folder.write(
        "named.tx",
        format!("<template><object name='{long}'/></template>"),
    );
    folder.write("padded.tx", vec![0; 10_000_000]);
    let objects = |objects: String| format!("<objectgroup>{objects}</objectgroup>");
    for (content, limit) in [
        (
            objects("<object template='named.tx'/>".repeat(100)),
            "64 MB, with all that they inherit",
        ),
        (
            format!(
                "<group name='{long}'>{}</group>",
                "<objectgroup/>".repeat(100)
            ),
            "64 MB, with all that they inherit",
        ),
        (
            objects(many(60, |count| {
                format!("<object template='{}padded.tx'/>", "./".repeat(count))
            })),
            "512 MB in all",
        ),
        (
            objects(many(20_001, |number| {
                format!("<object template='{number}.tx'/>")
            })),
            "20000 files",
        ),
        ("<objectgroup/>".repeat(10_000), "10000 layers"),
        (
            format!("<a {}/>", many(101, |number| format!("a{number}='' "))),
            "100 attributes",
        ),
        ("<a><!-- </a> -->".repeat(101), "100 deep"),
    ] {
        folder.write("a.tmx", tmx(&content));
        folder.assert_refused("check a.tmx", &[limit]);
    }
}

#[test]
fn tiles_with_many_shapes_are_refused_before_any_is_placed() {
    let folder = Folder::new();
    let shapes = "<object width='16' height='16'/>".repeat(4_000);
    let tileset =
        format!("<tileset><tile id='0'><objectgroup>{shapes}</objectgroup></tile></tileset>");
    let layer = format!(
        "<layer name='Walls' width='100' height='100'><data encoding='csv'>{}</data></layer>",
        "1,".repeat(10_000)
    );
    folder.write("a.tmx", tmx(&(tileset + &layer)));
    folder.assert_refused("check a.tmx", &["33554432 walls and zones"]);
}

#[test]
fn classes_that_hold_each_other_are_refused() {
    let folder = Folder::new();
    let members: Vec<_> = (0..50)
        .map(|name| serde_json::json!({ "name": name.to_string(), "propertyType": "A", "value": {} }))
        .collect();
    folder.write(
        "a.tiled-project",
        serde_json::json!({ "propertyTypes": [{ "name": "A", "members": members }] }).to_string(),
    );
    folder.write("a.tmx", tmx("<objectgroup class='A'/>"));
    folder.assert_refused("check a.tmx", &["with all that they inherit"]);
}
