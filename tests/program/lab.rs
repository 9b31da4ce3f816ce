//! Runs the program for its tables of measures and of fish, and for `shoal sweep`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use tempfile::tempdir;

use crate::{read_png, read_table, refusal, shoal, stdout, summary};

#[test]
fn metrics_and_trajectory_sample_both_ends_and_every_nth_tick() {
    let folder = tempdir().unwrap();
    let file = |name| folder.path().join(name);
    let end = summary(
        folder.path(),
        "run mill --ticks 25 --every 10 --metrics m.csv --trajectory t.csv --fish f.csv",
    );
    assert_eq!(end["checksum"], summary(folder.path(), "run mill --ticks 25")["checksum"]);

    assert!(fs::read_to_string(file("m.csv")).unwrap().starts_with("tick,"));
    let metrics = read_table(&file("m.csv"));
    assert_eq!(metrics.iter().map(|row| &row["tick"]).collect::<Vec<_>>(), ["0", "10", "20", "25"]);
    assert_eq!(
        metrics[3]["rotation"].parse::<f32>().unwrap(),
        end["rotation"].as_f64().unwrap() as f32
    );
    assert_eq!(metrics[3]["species.sardine"], "100");
    assert_eq!(metrics[3]["cells.sand"], "0");

    let mut trajectory = read_table(&file("t.csv"));
    assert_eq!(trajectory.len(), 400);
    trajectory.retain_mut(|row| row.remove("tick").unwrap() == "25");
    assert_eq!(trajectory, read_table(&file("f.csv")));
}

#[test]
fn a_run_from_a_table_of_fish_goes_on_as_the_first_would() {
    let folder = tempdir().unwrap();
    let file = |name| folder.path().join(name);
    fs::create_dir(file("scenes")).unwrap();
    stdout(folder.path(), "run classic-boids --ticks 50 --fish half.csv");
    stdout(folder.path(), "run classic-boids --ticks 100 --fish whole.csv");
    let resaved = fs::read_to_string(file("half.csv")).unwrap().replace(',', ";").replace('.', ",");
    fs::write(file("scenes/sheet.csv"), format!("\u{feff}{}", resaved.replace('\n', "\r\n\r\n")))
        .unwrap();
    fs::write(file("scenes/on.toml"), "flock.from = 'sheet.csv'").unwrap();
    for source in ["", "--set flock.from=half.csv"] {
        stdout(folder.path(), &format!("run scenes/on.toml --ticks 50 --fish on.csv {source}"));
        assert_eq!(fs::read(file("on.csv")).unwrap(), fs::read(file("whole.csv")).unwrap());
    }
}

const SWEEP: &str = "sweep school --vary flock.noise=0:30:3 --vary flock.boundary=wrap,reflect --repeats 2 --ticks 40";

#[test]
fn shoal_run_reproduces_every_row_of_a_sweep() {
    let folder = tempdir().unwrap();
    stdout(folder.path(), &format!("{SWEEP} --out runs.csv --seed 5"));
    let rows = read_table(&folder.path().join("runs.csv"));
    assert_eq!(rows.len(), 12);
    assert_eq!(
        [&rows[7]["flock.noise"], &rows[7]["flock.boundary"], &rows[7]["seed"]],
        ["15", "reflect", "6"]
    );
    for row in rows {
        let noise = &row["flock.noise"];
        let boundary = &row["flock.boundary"];
        let seed = &row["seed"];
        let args = format!(
            "run school --ticks 40 --seed {seed} --set flock.noise={noise} --set flock.boundary={boundary}"
        );
        assert_eq!(summary(folder.path(), &args)["checksum"], row["checksum"]);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn shards_put_together_are_the_whole_sweep() {
    let folder = tempdir().unwrap();
    let whole = stdout(folder.path(), &format!("{SWEEP} --out - --threads 1"));
    let shards: String = (1..=5)
        .map(|nth| stdout(folder.path(), &format!("{SWEEP} --out - --shard {nth}/5")))
        .collect();
    assert_eq!(shards.lines().count(), 12 + 5);
    fs::write(folder.path().join("all.csv"), shards).unwrap();
    let output = shoal(folder.path(), &format!("{SWEEP} --out all.csv")).output().unwrap();
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "all.csv has 12 of the 12 runs already\n"
    );
    assert_eq!(fs::read_to_string(folder.path().join("all.csv")).unwrap(), whole);
}

#[test]
fn one_key_plots_a_line_and_two_a_heat_map() {
    let folder = tempdir().unwrap();
    stdout(
        folder.path(),
        "sweep school --vary flock.noise=0:90:4 --repeats 3 --ticks 9 --out - --plot line.svg",
    );
    let svg = fs::read_to_string(folder.path().join("line.svg")).unwrap();
    assert!(["<polygon", "flock.noise", "polarisation"].iter().all(|part| svg.contains(part)));
    assert_eq!(svg.matches("<circle").count(), 12 + 4);

    stdout(folder.path(), &format!("{SWEEP} --out - --plot map.PNG --measure Mean_Speed"));
    let (_, pixels) = read_png(&fs::read(folder.path().join("map.PNG")).unwrap());
    let share = |is: fn(&&[u8; 3]) -> bool| pixels.iter().filter(is).count() * 100 / pixels.len();
    assert!(
        share(|[red, green, blue]| *red > 230 && *green > 200 && *blue < 80) >= 5,
        "the highest is yellow"
    );
    assert!(
        share(|[red, green, blue]| *red > 50 && *green < 20 && *blue > 70) >= 5,
        "the lowest is violet"
    );
}

#[test]
fn a_bad_sweep_is_refused_before_it_writes_anything() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("notes.csv"), "my,own\n1,2\n").unwrap();
    for (args, cause) in [
        ("--vary flock.noize=0:1:2 --out a.csv", "`flock.noise`"),
        ("--vary flock.noise=0:999:3 --out a.csv", "from 0 to 180"),
        ("--shard 0/4 --out a.csv", "K from 1 to N"),
        ("--repeats 0 --out a.csv", "1 or more"),
        ("--out a.csv --plot a.svg", "one or two varied keys"),
        ("--vary flock.noise=1,2 --out a.csv --plot a.pdf", ".svg or .png"),
        (
            "--vary flock.noise=1,2 --out a.csv --plot a.svg --measure polarization",
            "`polarisation`",
        ),
        ("--vary flock.noise=1,2 --out a.csv --plot a.svg --lines", "only one is varied"),
        ("--seed 1 --set seed=2 --out a.csv", "--seed would replace it"),
        ("--set view.trails=true --out a.csv", "is for the window"),
        (
            "--vary flock.noise=1,2 --out a.csv --plot a.svg --measure accuracy",
            "`direction_cosine`",
        ),
        ("--out notes.csv", "not this sweep's"),
    ] {
        let output =
            shoal(folder.path(), &format!("sweep mill --ticks 1e9 {args}")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{args}: {output:?}");
        assert_eq!(output.status.code(), Some(2));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("notes.csv")).unwrap(), "my,own\n1,2\n");
}

#[test]
fn a_table_given_with_set_takes_the_place_of_the_random_fish() {
    let folder = tempdir().unwrap();
    let first = summary(folder.path(), "run bait-ball --ticks 0 --fish f.csv");
    let again = |more| {
        summary(folder.path(), &format!("run bait-ball --ticks 0 {more} --set flock.from=f.csv"))
    };
    assert_eq!(again("")["species"], first["species"]);
    assert_eq!(again("--set flock.count=5")["fish"], first["fish"].as_u64().unwrap() + 5);
}

#[test]
fn a_figure_leaves_out_runs_that_have_nothing_to_measure() {
    let folder = tempdir().unwrap();
    stdout(
        folder.path(),
        "sweep mill --vary flock.count=0,5 --repeats 3 --ticks 1 --out - --plot p.svg",
    );
    let svg = fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(svg.contains("3 runs (3 more had nothing to measure)"));
    assert_eq!(svg.matches("<circle").count(), 3 + 1);
}

#[test]
fn an_undefined_measure_is_null_in_json_empty_in_csv_and_a_break_in_a_plot() {
    let folder = tempdir().unwrap();
    let events = "event = [{ tick = 8, set.flock.count = 0 }, { tick = 16, set.flock.count = 1 }]";
    fs::write(folder.path().join("gap.toml"), format!("flock.count = 5\n{events}")).unwrap();
    let end = summary(folder.path(), "run gap.toml --ticks 24 --metrics m.csv --plot p.svg");
    assert_eq!(end["polarisation"].as_f64().map(f64::round), Some(1.0));
    for measure in ["rotation", "nearest_neighbour", "sand_x", "sand_y"] {
        assert_eq!(end.get(measure), Some(&serde_json::Value::Null), "{measure}");
    }
    let row = &read_table(&folder.path().join("m.csv"))[12];
    assert_eq!([&row["fish"], &row["polarisation"], &row["mean_speed"]], ["0", "", ""]);

    let svg = fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(svg.contains("(8 samples had nothing to measure)"));
    let curves = svg.matches("stroke-width=\"2\" points").count();
    assert_eq!(curves, 2, "a line before the gap, and one after it");
}

#[test]
fn the_summary_and_each_row_of_a_sweep_name_the_version() {
    let folder = tempdir().unwrap();
    let printed = stdout(folder.path(), "--version");
    let version = printed.split_whitespace().last().unwrap();
    assert_eq!(summary(folder.path(), "run mill --ticks 0")["version"], version);
    stdout(folder.path(), "sweep mill --ticks 0 --out runs.csv");
    assert_eq!(read_table(&folder.path().join("runs.csv"))[0]["version"], version);
}

#[test]
fn a_sweep_gives_the_warnings_of_its_runs_once_each() {
    let folder = tempdir().unwrap();
    let rock = "paint = [{ material = 'stone', rect = [0, 0, 100, 100] }]";
    fs::write(folder.path().join("rock.toml"), rock).unwrap();
    let args = "sweep rock.toml --vary flock.count=0,5 --repeats 3 --ticks 1 --out -";
    let remarks = String::from_utf8(shoal(folder.path(), args).output().unwrap().stderr).unwrap();
    assert_eq!(remarks.matches("no cell of this scene can hold a fish").count(), 1, "{remarks}");
    assert!(remarks.contains("varying `flock.count` changed nothing"), "{remarks}");
}

#[test]
fn a_sweep_to_stdout_gives_its_rows_as_they_come() {
    let folder = tempdir().unwrap();
    let mut command = shoal(folder.path(), "sweep mill --repeats 1000000 --ticks 100 --out -");
    let mut sweep = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(sweep.stdout.take().unwrap()).lines().map(Result::unwrap);
    let starts = [0; 3].map(|_| lines.next().unwrap()[..2].to_owned());
    sweep.kill().unwrap();
    sweep.wait().unwrap();
    assert_eq!(starts, ["se", "0,", "1,"]);
}

#[test]
fn averages_are_those_of_the_metrics_from_that_tick_on_in_a_run_and_in_a_sweep() {
    let folder = tempdir().unwrap();
    let flags = "leaders --ticks 30 --average-from 21 --species leader";
    let summary = summary(folder.path(), &format!("run {flags} --metrics all.csv"));
    let column = |table: &str, name: &str| {
        let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
        let index = rows.next().unwrap().iter().position(|own| *own == name).unwrap();
        rows.map(|row| row[index].parse().unwrap()).collect::<Vec<f64>>()
    };
    let metrics = fs::read_to_string(folder.path().join("all.csv")).unwrap();
    let order = &column(&metrics, "polarisation")[21..];
    let moment = |power| order.iter().map(|value| value.powi(power)).sum::<f64>() / 10.0;
    let variance = moment(2) - moment(1).powi(2);
    let table = stdout(folder.path(), &format!("sweep {flags} --out -"));
    for (name, printed, expected) in [
        ("fish", &summary["mean"]["fish"], 5.0),
        ("polarisation", &summary["mean"]["polarisation"], moment(1)),
        ("sd.polarisation", &summary["sd"]["polarisation"], variance.sqrt()),
        ("susceptibility", &summary["susceptibility"], 5.0 * variance),
        (
            "binder_cumulant",
            &summary["binder_cumulant"],
            1.0 - moment(4) / (3.0 * moment(2).powi(2)),
        ),
    ] {
        assert!((printed.as_f64().unwrap() - expected).abs() < 1e-9, "{name}: {printed}");
        assert!((column(&table, name)[0] - expected).abs() < 1e-9, "{name}");
    }
    assert!(
        refusal(folder.path(), "run leaders --ticks 3 --average-from 4").contains("ends at tick 3")
    );
}

#[test]
fn restarting_from_a_table_warns_of_the_same_noise_unless_a_seed_is_given() {
    let folder = tempdir().unwrap();
    stdout(folder.path(), "run school --ticks 5 --fish fish.csv");
    let restart = "run school --ticks 5 --set flock.from=fish.csv";
    let warning =
        String::from_utf8(shoal(folder.path(), restart).output().unwrap().stderr).unwrap();
    assert!(["same noise", "--save", "--seed"].iter().all(|it| warning.contains(it)), "{warning}");
    stdout(folder.path(), &format!("{restart} --seed 1"));
}
