//! Tests that the program copes with closed pipes, odd paths and input past the limits.

use std::fs;

use tempfile::tempdir;

use crate::{refusal, shoal};

#[test]
fn a_closed_stdout_is_no_failure() {
    let folder = tempdir().unwrap();
    for args in [
        "--help",
        "scenes",
        "completions bash",
        "bench mill --no-window",
        "run reef --ticks 3 --fish - --cells - --png - --metrics - --trajectory -",
        "sweep mill --ticks 1 --out -",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = shoal(folder.path(), args).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args}: {output:?}");
    }
}

#[test]
fn paths_may_hold_spaces_and_any_letters() {
    let root = tempdir().unwrap();
    let folder = root.path().join("мои файлы 魚");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("bänk 1.csv"), "x,y\n1,2").unwrap();
    fs::write(folder.join("scène à moi.toml"), "flock.from = 'bänk 1.csv'").unwrap();
    let scene = folder.join("scène à moi.toml");
    let save = folder.join("värld 🐟.shoal");
    for input in [&scene, &save] {
        let output = shoal(root.path(), "run --ticks 1 --save").arg(&save).arg(input).output();
        assert!(String::from_utf8(output.unwrap().stdout).unwrap().contains("\"fish\":1,"));
    }
}

#[test]
fn an_output_never_replaces_a_table_that_the_scene_reads() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("f.csv"), "x,y\n1,2").unwrap();
    let args = "run classic-sand --ticks 1 --set flock.from=f.csv --metrics ./f.csv";
    assert!(refusal(folder.path(), args).contains("named twice"));
    assert_eq!(fs::read_to_string(folder.path().join("f.csv")).unwrap(), "x,y\n1,2");
}

#[test]
fn input_past_a_limit_is_refused_by_naming_the_limit() {
    let folder = tempdir().unwrap();
    let file = |name| folder.path().join(name);
    for (name, megabytes) in [("big.toml", 65), ("big.csv", 513), ("big.shoal", 2049)] {
        fs::File::create(file(name)).unwrap().set_len(megabytes << 20).unwrap();
    }
    fs::write(file("long.toml"), format!("a = [{}]", "1,".repeat(2_000_000))).unwrap();
    let many = |count, entry: fn(u32) -> String| (0..count).map(entry).collect::<String>();
    let reaction =
        |nth| format!("[[reaction]]\nmaterial='sand'\ntouching='m{nth}'\nbecomes='ash'\n");
    let material = |nth| format!("[[material]]\nname='m{nth}'\n");
    fs::write(file("materials.toml"), many(256, material)).unwrap();
    fs::write(file("reactions.toml"), many(65, material) + &many(65, reaction)).unwrap();
    fs::write(file("species.toml"), many(33, |nth| format!("[[species]]\nname='s{nth}'\n")))
        .unwrap();
    let png = png::Encoder::new(fs::File::create(file("huge.png")).unwrap(), 60_000, 60_000);
    png.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 9]).unwrap();
    for (args, limit) in [
        ("run big.toml", "64 MB"),
        ("run long.toml", "4000000 keys"),
        ("run big.shoal", "2048 MB"),
        ("run empty --set flock.from=big.csv", "512 MB"),
        ("run empty --set world.width=16385", "16384"),
        ("run empty --set flock.count=4000001", "4000000"),
        ("run empty --set paint={image='huge.png'}", "64000000"),
        ("run materials.toml", "255 materials"),
        ("run reactions.toml", "64 reactions"),
        ("run species.toml", "32 species"),
        ("sweep mill --out - --vary flock.noise=0:1:10001", "10000"),
        ("sweep mill --out - --vary flock.noise=0:1:1001 --repeats 1000", "1000000 runs"),
    ] {
        let message = refusal(folder.path(), &format!("{args} --ticks 1"));
        assert!(message.contains(limit), "{args}: {message}");
    }
}
