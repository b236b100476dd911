//! `run`, `check` and `scenes`, and what they say about bad input.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Folder, map, scene};

#[test]
fn each_mistake_names_its_file_line_key_and_hint() {
    let wide = format!("[arena]\n{}", map(&[&".".repeat(4097)]));
    for (text, words) in [
        (
            "[kind.a]\n\nrestitusion = 0.5",
            &["scene.toml, line 3", "kind.a.restitusion", "`restitution`"][..],
        ),
        (
            "[kind.a]\nwander = { mood = 'angle' }",
            &["line 2", "`mode`"],
        ),
        ("[kind.a]\nwander = { mode = 'angel' }", &["`angle`"]),
        ("[kind.a]\nspeed = 5", &["move it into"]),
        ("[kind.a]\nrestitution = 1.5", &["from 0 to 1"]),
        ("[kind.a]\ngravity = '980 px'", &["write 980"]),
        ("[kind.a]\ngravity = inf", &["finite"]),
        (
            "[kind.a]\nradius = 4\nbox = [2, 2]",
            &["line 3", "remove one"],
        ),
        (
            "[kind.a]\nwander = { interval = [2, 1] }",
            &["write [1, 2]"],
        ),
        (
            "[kind.a]\nflee = { from = 'wolf' }",
            &["kind.a.flee.from", "wolf"],
        ),
        (
            "[kind.a]\nsprite = { tag = 'rnu' }",
            &["kind.a.sprite.tag", "run"],
        ),
        (
            "[kind.a]\nsprite = { sheet = 'gone.json' }",
            &["line 2", "gone.json"],
        ),
        (
            "[kind.a]\n[[spawn]]\nkind = 'a'\nat = 'start'",
            &["line 4", "no start"],
        ),
        (
            "[kind.a]\n[[spawn]]\nkind = 'a'\nat = [5000, 5]",
            &["outside the arena"],
        ),
        (
            "[kind.a]\n[[spawn]]\nkind = 'a'\ncount = 2.5",
            &["whole number"],
        ),
        (
            "[kind.a]\n[[spawn]]\nkind = 'a'\ncount = 1500000\n[[spawn]]\nkind = 'a'\ncount = 600000",
            &["line 7", "2000000"],
        ),
        (
            "arena.map = '##'\n[kind.a]\n[[spawn]]\nkind = 'a'",
            &["no free room"],
        ),
        ("[[move]]\nbody = 3\nat = [1, 1]", &["id 3"]),
        ("[[input]]\nhold = ['up']", &["forward"]),
        (
            "[[edit]]\nset = 'tick_rate'\nto = 30",
            &["edit.set", "integrator"],
        ),
        (
            "[arena]\nmap = '''\n.N.\n.S.\n'''",
            &["line 4", "second start"],
        ),
        ("[arena]\nmap = '''\n1,1\n0,12\n'''", &["one letter"]),
        (&wide, &["arena.map", "4096"]),
        ("format = 2\nnovelty = 1", &["update wanderlab"]),
    ] {
        Folder::with_scene(text).assert_refused("check scene.toml", words);
    }
}

#[test]
fn a_bad_set_is_blamed_on_itself() {
    let folder = Folder::new();
    for (change, hint) in [
        ("kind.ball.restitution=0,95", "0.95"),
        ("kind.ball.gravity=9m", "write 9"),
        ("kind.bal.gravity=1", "`ball`"),
        ("kind.ball.gravty=1", "`gravity`"),
        ("seed", "KEY=VALUE"),
        ("spawn.99.count=1", "count from 0"),
    ] {
        folder.assert_refused(
            &format!("run bounce --set seed=1 --set {change}"),
            &[&format!("--set {change}"), hint],
        );
    }
    folder.assert_refused("run bonce", &["`bounce`"]);
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.toml"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    folder.assert_refused("run huge.toml", &["64 MB"]);
}

#[test]
fn check_warns_where_single_precision_loses_slow_motion() {
    let folder = Folder::with_scene("tick_rate = 1000\narena.size = [100000, 100]");
    assert!(
        folder.json("check scene.toml")["warnings"][0]
            .as_str()
            .unwrap()
            .contains("under 3.9 px/s")
    );
}

#[test]
fn a_scene_reads_the_same_in_any_encoding_and_is_saved_back_in_it() {
    let text = format!(
        "title = 'Niño'\n{}",
        scene(
            &map(&["#####", "#.N.#", "#####"]),
            "wander = { mode = 'cardinal', speed = 60 } # slow",
            "at = 'start'"
        )
    );
    let wanted = Folder::with_scene(&text).json("run scene.toml");
    let encodings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| {
            text.replace('\n', " \t\n\t")
                .replace("''' \t", "'''")
                .replace("\t'''", "'''")
                .into()
        },
        |text| {
            text.replace("cardinal", "Cardinal")
                .replace("'start'", "'START'")
                .into()
        },
    ];
    for encode in encodings {
        let folder = Folder::new();
        folder.write("scene.TOML", encode(&text));
        assert_eq!(folder.json("run scene.TOML"), wanted);
        folder.output("run scene.TOML --set kind.a.wander.speed=7.5 --save scene.TOML");
        assert_eq!(
            std::fs::read(folder.path("scene.TOML")).unwrap(),
            encode(&text.replace("60", "7.5"))
        );
    }
}

#[test]
fn a_kind_name_stays_text_in_a_csv() {
    let folder = Folder::with_scene(
        "[kind.'=1+1']\n[kind.'a,\"b\"']\n[[spawn]]\nkind = '=1+1'\n[[spawn]]\nkind = 'a,\"b\"'",
    );
    let csv = folder.output("run scene.toml --ticks 0 --csv -");
    assert!(
        csv.contains("0,0,0,'=1+1,") && csv.contains("0,0,1,\"a,\"\"b\"\"\","),
        "{csv}"
    );
}

#[test]
fn every_kth_tick_is_written_and_the_last() {
    let csv = Folder::new().output("run diagonal --ticks 7 --every 3 --csv -");
    assert_eq!(
        csv.lines()
            .map(|row| row.split(',').next().unwrap())
            .collect::<Vec<_>>(),
        ["tick", "0", "3", "6", "7"]
    );
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let folder = Folder::new();
    let mut child = folder
        .command("run playground --ticks 1000000000 --csv -")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 100])
        .unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty());
}

#[test]
fn a_failed_write_says_why_and_spares_the_old_file() {
    let folder = Folder::with_scene("seed = 1");
    folder.assert_refused(
        "run scene.toml --save nowhere/new.toml",
        &["nowhere", "cannot write"],
    );
    folder.assert_refused("run scene.toml --csv scene.toml", &["another name"]);
    folder.assert_refused("run scene.toml --set seed=-1 --save scene.toml", &["seed"]);
    folder.write("kept.csv", "kept");
    folder.assert_refused(
        "run scene.toml --csv kept.csv --save nowhere/new.toml",
        &["nowhere"],
    );
    assert_eq!(
        (folder.read("scene.toml"), folder.read("kept.csv")),
        ("seed = 1".into(), "kept".into())
    );
}

#[test]
fn killing_a_save_leaves_the_old_file_or_the_new() {
    let old = format!(
        "seed = 1\n{}",
        "# Enough text that writing it takes a while.\n".repeat(100_000)
    );
    let new = old.replace("seed = 1", "seed = 22");
    for _ in 0..3 {
        let folder = Folder::with_scene(&old);
        let mut child = folder
            .command("run scene.toml --ticks 0 --set seed=22 --save scene.toml")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let is_untouched = || {
            folder.path("").read_dir().unwrap().count() == 1
                && folder
                    .path("scene.toml")
                    .metadata()
                    .is_ok_and(|file| file.len() == old.len() as u64)
        };
        while is_untouched() && child.try_wait().unwrap().is_none() {}
        _ = child.kill();
        child.wait().unwrap();
        let left = folder.read("scene.toml");
        assert!(!is_untouched(), "the save had begun");
        assert!(left == old || left == new);
    }
}

#[test]
fn every_built_in_scene_is_listed_and_runs_without_a_warning() {
    let folder = Folder::new();
    let listed = folder.output("scenes");
    assert_eq!(
        listed.lines().count(),
        crate::support::project("assets/scenes")
            .read_dir()
            .unwrap()
            .count()
    );
    for name in listed
        .lines()
        .map(|line| line.split_whitespace().next().unwrap())
    {
        assert_eq!(
            folder.json(&format!("check {name}"))["warnings"],
            serde_json::json!([])
        );
        assert!(folder.json(&format!("run {name} --ticks 5"))["bodies"].as_u64() > Some(0));
    }
}

#[test]
#[cfg(all(feature = "app", target_os = "linux"))]
fn with_no_display_the_program_points_to_run() {
    let done = Folder::new()
        .command("")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&done.stderr);
    assert!(
        done.status.code() == Some(2)
            && message.contains("no display")
            && message.contains("wanderlab run"),
        "{message}"
    );
}
