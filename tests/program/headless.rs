//! The commands without a window: `shoal run` and `shoal scenes`.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::tempdir;

use crate::{checksum, read_fish, read_png, refusal, shoal, stdout, summary};

#[test]
fn the_summary_reports_the_run() {
    let folder = tempdir().unwrap();
    let summary = summary(
        folder.path(),
        "run scan-orders --ticks 500 --threads 3 --simd off --set flock.count=7",
    );
    for (field, expected) in [
        ("tick", json!(500)),
        ("fish", json!(7)),
        ("cells", json!({"sand": 1508})),
        ("threads", json!(3)),
        ("simd", json!("off")),
    ] {
        assert_eq!(summary[field], expected);
    }
    assert!(
        ["polarisation", "rotation", "ms_per_tick"]
            .iter()
            .all(|field| summary[field].as_f64().unwrap() > 0.0)
    );
}

#[test]
fn the_checksum_follows_the_seed_and_not_threads_or_vectors() {
    let folder = tempdir().unwrap();
    let with = |flags: &str| {
        checksum(folder.path(), &format!("run reef --ticks 20 --set flock.count=9000 {flags}"))
    };
    let usual = with("");
    for threads in [1, 4] {
        for simd in ["off", "auto"] {
            assert_eq!(with(&format!("--threads {threads} --simd {simd}")), usual);
        }
    }
    assert_ne!(with("--seed 1"), usual);
}

#[test]
fn every_built_in_scene_is_listed_and_prints_as_a_file_that_runs_the_same() {
    let folder = tempdir().unwrap();
    let list = stdout(folder.path(), "scenes");
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/scenes")).unwrap();
    assert_eq!(list.lines().count(), files.count());
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        fs::write(folder.path().join("own.toml"), stdout(folder.path(), &format!("scenes {name}")))
            .unwrap();
        let of = |scene| checksum(folder.path(), &format!("run {scene} --ticks 10"));
        assert_eq!(of("own.toml"), of(name));
    }
}

#[test]
fn the_output_files_hold_the_state() {
    let folder = tempdir().unwrap();
    let scene = "world = { width = 3, height = 2 }\npaint = [{ map = \"s..\\n#..\" }]\nfish = [{ position = [0.2345678, 0.05], velocity = [1e-9, 0] }]";
    fs::write(folder.path().join("tank.toml"), scene).unwrap();
    stdout(folder.path(), "run tank.toml --ticks 0 --fish f.csv --cells c.txt --png p.png");
    assert_eq!(read_fish(&folder.path().join("f.csv")), [[0.0, 0.234_567_8, 0.05, 1e-9, 0.0]]);
    assert_eq!(fs::read_to_string(folder.path().join("c.txt")).unwrap(), "s..\n#..\n");
    let (width, pixels) = read_png(&fs::read(folder.path().join("p.png")).unwrap());
    let [sand_red, _, sand_blue] = pixels[0];
    let empty = pixels[1];
    let fish = pixels[5];
    assert!(width == 3 && sand_red > sand_blue && empty == [0; 3] && fish[2] > 200, "{pixels:?}");
}

#[test]
fn bad_input_gets_one_line_and_status_2() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("broken.toml"), "seed = 1\n[flock").unwrap();
    fs::write(folder.path().join("fine.toml"), "seed = 1").unwrap();
    for (args, cause) in [
        ("missing.toml", "cannot read missing.toml: there is no such file"),
        ("clasic-sand", "there is no scene `clasic-sand`"),
        ("broken.toml", "broken.toml, line 2: not valid TOML"),
        ("reef --set flock.cuont=1", "`flock.count`"),
        ("reef --set flock.dt=NaN", "`flock.dt` must be a number"),
        ("reef --set flock.cohesion.radius=-1", "from 0 to"),
        ("reef --set world.height=99999999", "from 1 to 16384"),
        ("vicsek --set flock.cohesion.weight=2", "the `vicsek` model does not use it"),
        ("http://localhost/?scene=couzin --set flock.min_speed=1", "the `couzin` model"),
        ("reef --set sand.gravity=2", "from 0.01 to 1"),
        ("reef --lit", "needs --png or --gif"),
        ("reef --seed 1 --set seed=2", "both give a seed"),
        ("fine.toml --cells ./fine.toml", "named twice"),
    ] {
        let message = refusal(folder.path(), &format!("run --ticks 1 --fish f.csv {args}"));
        assert!(message.contains(cause) && message.lines().count() == 1, "{args}: {message}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let folder = tempdir().unwrap();
    let output =
        shoal(folder.path(), "run reef --ticks 999999999999 --png nowhere/p.png").output().unwrap();
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "error: cannot write nowhere/p.png: its folder does not exist\n"
    );
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_run_that_is_saved_and_resumed_ends_as_an_unbroken_one() {
    let folder = tempdir().unwrap();
    stdout(folder.path(), "run aquarium --ticks 100 --save half.shoal");
    let resumed = summary(folder.path(), "run half.shoal --ticks 100 --save half.shoal");
    assert_eq!(resumed["tick"], 200);
    assert_eq!(resumed["checksum"], checksum(folder.path(), "run aquarium --ticks 200"));
}

#[test]
fn a_save_of_format_1_opens_whole_and_runs_on() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    assert_eq!(summary(&samples, "run format-1.shoal --ticks 0")["checksum"], "9e899a544b4bdccc");
    let [older, newer] =
        [1, 2].map(|it| checksum(&samples, &format!("run format-{it}.shoal --ticks 100")));
    assert_eq!(older, newer, "both samples hold the same world");
}

#[test]
fn only_the_lit_flag_gives_a_picture_more_than_a_flat_pixel_a_cell() {
    let folder = tempdir().unwrap();
    let picture = |flag: &str| {
        let result =
            checksum(folder.path(), &format!("run reef --ticks 3 --png a.png --gif a.gif {flag}"));
        let gif = fs::read(folder.path().join("a.gif")).unwrap();
        let (size, _) = read_png(&fs::read(folder.path().join("a.png")).unwrap());
        (result, size, u16::from_le_bytes([gif[6], gif[7]]))
    };
    let (result, flat, flat_film) = picture("");
    assert_eq!((flat, flat_film), (480, 480));
    assert_eq!(picture("--lit"), (result, 1280, 800));
}

#[test]
fn a_gif_loops_and_shows_the_run() {
    let folder = tempdir().unwrap();
    stdout(folder.path(), "run scan-orders --ticks 40 --gif run.gif");
    let mut gif = gif::DecodeOptions::new()
        .read_info(fs::File::open(folder.path().join("run.gif")).unwrap())
        .unwrap();
    let frames: Vec<_> =
        std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.buffer.to_vec()))
            .collect();
    assert_eq!((gif.width(), gif.repeat(), frames.len()), (101, gif::Repeat::Infinite, 21));
    assert_ne!(frames[0], frames[20]);
}

#[test]
fn a_jpeg_is_painted_in_the_nearest_materials() {
    let folder = tempdir().unwrap();
    let photo = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/water-over-sand.jpg");
    fs::copy(photo, folder.path().join("photo.JPG")).unwrap();
    let scene = "world = { width = 2, height = 2 }\npaint = [{ image = 'photo.JPG', material = ['sand', 'water', 'stone'] }]";
    fs::write(folder.path().join("tank.toml"), scene).unwrap();
    assert!(stdout(folder.path(), "run tank.toml --ticks 0 --cells -").starts_with("ww\nss\n"));

    // The same pixels, tagged as a phone does for "turn me a quarter clockwise".
    let tag =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let upright = fs::read(folder.path().join("photo.JPG")).unwrap();
    fs::write(folder.path().join("photo.JPG"), [&upright[..2], tag, &upright[2..]].concat())
        .unwrap();
    assert!(stdout(folder.path(), "run tank.toml --ticks 0 --cells -").starts_with("sw\nsw\n"));
}

#[test]
fn fish_that_have_nowhere_to_live_get_a_warning() {
    let output = shoal(tempdir().unwrap().path(), "run empty --ticks 0 --set flock.count=5")
        .output()
        .unwrap();
    assert!(
        output.status.success()
            && String::from_utf8(output.stderr).unwrap().starts_with("warning: no cell")
    );
}

#[test]
fn a_save_that_was_changed_with_set_can_be_saved_and_opened_again() {
    let folder = tempdir().unwrap();
    stdout(folder.path(), "run classic-boids --ticks 1 --save a.shoal");
    stdout(
        folder.path(),
        "run a.shoal --ticks 1 --set species={name='sardine',hunts=true} --save a.shoal",
    );
    assert_eq!(summary(folder.path(), "run a.shoal --ticks 1")["fish"], 100);
    let message = refusal(folder.path(), "run a.shoal --ticks 1 --set flock.count=3");
    assert!(message.contains("flock.count"), "{message}");
}

#[test]
fn a_key_that_nothing_in_the_run_acts_on_gets_a_warning() {
    let folder = tempdir().unwrap();
    let remarks = |flags: &str| {
        let output = shoal(folder.path(), &format!("run --ticks 0 {flags}")).output().unwrap();
        assert!(output.status.success(), "{flags}");
        String::from_utf8(output.stderr).unwrap()
    };
    for (flags, cause, remedy) in [
        ("classic-boids --set view.trails=true", "no --png or --gif", "--png a.png"),
        ("classic-boids --set tools.brush_extent=9", "for the window", "--save a.shoal"),
        ("classic-sand --set flock.noise=9", "there are no fish", "--set flock.count=5"),
        ("classic-boids --set flock.fear.weight=9", "no fish hunts", "--set species.shark.count=1"),
        ("classic-boids --set species.tang.speed=2", "that species", "--set species.tang.share=1"),
        ("classic-boids --set flock.cursor.weight=9", "cursor.at", "--set flock.cursor.at=5,5"),
    ] {
        assert!(remarks(flags).contains(cause), "{flags}");
        assert_eq!(remarks(&format!("{flags} {remedy}")), "");
    }
    assert!(remarks("mill --set flock.dt=0.1 --set flock.dt=0.2").contains("the last counts"));
}

#[test]
fn pictures_and_gifs_show_the_view() {
    let folder = tempdir().unwrap();
    let files = |flags: &str| {
        stdout(
            folder.path(),
            &format!("run classic-boids --ticks 8 --png a.png --gif a.gif {flags}"),
        );
        ["a.png", "a.gif"].map(|name| fs::read(folder.path().join(name)).unwrap())
    };
    for look in ["", "--lit"] {
        let [usual_png, usual_gif] = files(look);
        let [png, gif] = files(&format!("{look} --set view.trails=true"));
        assert!(png != usual_png && gif != usual_gif, "{look}");
    }
}

#[test]
fn the_table_of_volts_has_the_potential_of_each_connected_cell() {
    let folder = tempdir().unwrap();
    let summary = summary(folder.path(), "run ohm --ticks 1 --volts volts.csv");
    let table = fs::read_to_string(folder.path().join("volts.csv")).unwrap();
    let volts_at = |place: &str| -> f64 {
        table.lines().find_map(|row| row.strip_prefix(place)).unwrap().parse().unwrap()
    };
    assert!(table.starts_with("x,y,volts\n"));
    assert!((volts_at("24,90,") - 9.0).abs() < 0.09 && volts_at("100,20,").abs() < 0.09);
    assert!((summary["electricity"]["power"].as_f64().unwrap() - 0.81).abs() < 0.02);
}

#[test]
fn the_benchmark_says_how_a_tick_divides_into_phases() {
    let folder = tempdir().unwrap();
    let report = stdout(folder.path(), "bench mill --ticks 20 --no-window --threads 2");
    assert!(
        report.contains("sense   steer    swim  bodies   fluid    sand habitat  upkeep   other")
    );
    let figures = |row: &str| -> Vec<f64> {
        row.split_whitespace().filter_map(|it| it.replace(',', "").parse().ok()).collect()
    };
    let rows: Vec<_> = report.lines().filter(|it| it.starts_with("  mill")).map(figures).collect();
    let [whole, phases, serial] = &rows[..] else { panic!("{report}") };
    // The phases lie within the tick, and each figure is rounded.
    assert!(phases[0] > 0.0 && phases.iter().sum::<f64>() <= whole[2] + 0.01, "{report}");
    assert!(serial.iter().zip(phases).all(|(part, all)| part <= all), "{report}");
    // One small flock is not worth sharing, so nearly all of its tick is serial.
    let share = report.split_whitespace().find_map(|it| it.strip_suffix('%')?.parse::<u8>().ok());
    assert!(share.is_some_and(|it| (50..=100).contains(&it)), "{report}");
}

#[test]
fn the_benchmark_predicts_more_cores_and_counts_waits_only_where_work_is_shared() {
    let folder = tempdir().unwrap();
    let gain_and_waits = |fish: u32| {
        let flags = format!("--set flock.count={fish} --ticks 2 --no-window --predict 8");
        let report = stdout(folder.path(), &format!("bench classic-boids {flags}"));
        let (_, table) = report.split_once("on 8 cores").unwrap();
        let row = table.lines().find(|it| it.starts_with("  classic-boids")).unwrap();
        row.split_whitespace().skip(3).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(gain_and_waits(50), ["1.0x", "0"]);
    assert_ne!(gain_and_waits(20_000)[1], "0");
    let error = refusal(folder.path(), "bench mill --predict 1");
    assert!(error.contains("a whole number from 2 to 1024"), "{error}");
}

#[test]
fn the_benchmark_lines_up_its_columns_beside_a_name_in_wide_letters() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("ダムの水.toml"), "").unwrap();
    let report = stdout(folder.path(), "bench empty ダムの水.toml --ticks 1 --no-window");
    let letters = |name| report.lines().find(|it| it.contains(name)).unwrap().chars().count();
    // Each of the four letters takes two columns.
    assert_eq!(letters("ダムの水") + 4, letters("empty"), "{report}");
}

#[test]
fn the_benchmark_names_the_scene_that_a_setting_does_not_suit() {
    let folder = tempdir().unwrap();
    let error = refusal(folder.path(), "bench river mill --no-window --set fluid.wakes=2");
    assert!(error.contains("with mill, --set fluid.wakes=2"), "{error}");
}

#[test]
fn a_number_of_threads_that_cannot_be_is_refused_with_the_range() {
    let folder = tempdir().unwrap();
    for threads in ["0", "-1", "1025", "70000", "two", "1.5"] {
        let error = refusal(folder.path(), &format!("run mill --threads {threads}"));
        assert!(error.contains("a whole number from 1 to 1024"), "{error}");
    }
}

#[test]
fn a_run_records_its_sound_as_stereo_at_sixty_ticks_a_second_and_keeps_its_result() {
    let folder = tempdir().unwrap();
    let run = |flags: &str| {
        let summary = stdout(folder.path(), &format!("run hourglass --ticks 90 {flags}"));
        serde_json::from_str::<serde_json::Value>(&summary).unwrap()["checksum"].clone()
    };
    assert_eq!(run("--sound one.wav --threads 1"), run(""));
    run("--sound two.wav --threads 2 --simd off");
    let [one, two] =
        ["one.wav", "two.wav"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert!(one == two);

    let mut sound = hound::WavReader::new(&one[..]).unwrap();
    let format = sound.spec();
    assert_eq!(
        (format.channels, format.bits_per_sample, 2 * sound.duration()),
        (2, 16, 3 * format.sample_rate)
    );
    assert!(sound.samples::<i16>().any(|sample| sample.unwrap() > 1000));
}

#[test]
fn sound_is_not_written_under_the_name_of_another_format() {
    let folder = tempdir().unwrap();
    let error = refusal(folder.path(), "run hourglass --ticks 5 --sound x.mp3");
    assert!(error.contains("x.mp3 should end in .wav"), "{error}");
    assert!(!folder.path().join("x.mp3").exists());
}
