//! Runs the program for experiments: probes, `--until`, `--columns`, time courses, events and fits.

use std::collections::BTreeSet;
use std::fs;

use tempfile::{TempDir, tempdir};

use crate::{checksum, read_table, refusal, shoal, stdout, summary};

/// Sand falls through a door that opens at tick 5.
const DOOR: &str = "
    parameter.opening = 5
    paint = [{ material = 'sand', rect = [30, 51, 40, 20] }, { rect = [0, 50, 100, 1] },
        { name = 'door', rect = [48, 50, 4, 1] }]
    event = { tick = 'opening', set.paint.door.material = 'empty' }
    probe = { name = 'beyond', rect = [0, 0, 100, 50], material = 'sand' }";

fn folder_with_door() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("door.toml"), DOOR).unwrap();
    folder
}

fn column(folder: &TempDir, file: &str, name: &str) -> Vec<String> {
    read_table(&folder.path().join(file)).into_iter().map(|row| row[name].clone()).collect()
}

fn succeeds(folder: &TempDir, args: &str) -> String {
    let output = shoal(folder.path(), args).output().unwrap();
    assert!(output.status.success(), "{args}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn until_ends_a_run_at_the_first_tick_at_which_it_holds_and_says_when() {
    let folder = folder_with_door();
    let run = |more: &str| summary(folder.path(), &format!("run door.toml {more}"));
    let end = run("--ticks 500 --until probe.beyond>=100 --metrics m.csv");
    let counts: Vec<u64> =
        column(&folder, "m.csv", "probe.beyond").iter().map(|it| it.parse().unwrap()).collect();
    let tick = counts.len() - 1;
    assert!(
        counts[tick - 1] < 100 && end["probes"]["beyond"] == counts[tick] && counts[tick] >= 100
    );
    assert!(end["tick"] == tick && end["reached_at"] == tick);
    assert_eq!(end["checksum"], checksum(folder.path(), &format!("run door.toml --ticks {tick}")));
    assert!(run("--ticks 9 --until probe.beyond>=100")["reached_at"].is_null());
    assert!(run("--ticks 500 --until sand_y<55")["sand_y"].as_f64().unwrap() < 55.0);
    for (until, cause) in
        [("probe.beynd>1", "`probe.beyond`"), ("fish", "in quotes"), ("fish>x", "a number")]
    {
        let error = refusal(folder.path(), &format!("run door.toml --ticks 9 --until {until}"));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_sweep_varies_a_list_a_component_and_a_parameter_and_resumes_with_until() {
    let folder = folder_with_door();
    let sweep = |vary: &str, out: &str| {
        succeeds(
            &folder,
            &format!(
                "sweep door.toml --vary {vary} --ticks 60 --until probe.beyond>=100 --out {out}"
            ),
        );
        column(&folder, out, "reached_at")
    };
    let by_width = sweep("paint.door.rect.width=1,4,8", "width.csv");
    assert!(by_width[0].is_empty() && by_width[1] > by_width[2], "{by_width:?}");
    sweep("paint.door.rect=[48,50,1,1],[48,50,4,1]", "list.csv");
    assert_eq!(
        sweep("paint.door.rect=[48,50,1,1],[48,50,4.0,1],[48,50,8,1]", "list.csv"),
        by_width
    );
    assert_eq!(column(&folder, "list.csv", "paint.door.rect")[1], "[48 50 4 1]");
    assert_eq!(sweep("parameter.opening=5,90", "when.csv"), [&by_width[1], ""]);
    let other = "sweep door.toml --vary parameter.opening=5,90 --ticks 60 --out when.csv";
    assert!(refusal(folder.path(), other).contains("--until"));
}

#[test]
fn a_table_holds_the_columns_that_were_chosen_and_never_gains_a_gap() {
    let folder = tempdir().unwrap();
    let sweep = "sweep school --vary flock.noise=0,40 --ticks 20 --average-from 10 --out t.csv";
    succeeds(&folder, &format!("{sweep} --columns Correlation_Length,sd.rotation,species.t*"));
    succeeds(&folder, &format!("{sweep} --repeats 2 --plot t.svg"));
    let table = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    let columns = "tick,correlation_length,sd.rotation,species.tetra,species.tang";
    assert!(
        table.starts_with(&format!("flock.noise,seed,checksum,{columns},version,setup\n")),
        "{table}"
    );
    assert!(table.lines().count() == 5 && !table.contains(",,"), "{table}");
    for more in ["--columns groups", "--plot t.svg --measure groups"] {
        assert!(
            refusal(folder.path(), &format!("{sweep} {more}")).contains("did not record `groups`")
        );
    }
    assert!(
        refusal(folder.path(), "run school --ticks 1 --columns polarization")
            .contains("`polarisation`")
    );
    assert!(summary(folder.path(), "run school --ticks 1").get("correlation_length").is_none());
    assert!(summary(folder.path(), "run school --ticks 1 --columns correlation_length")["correlation_length"].is_f64());
}

#[test]
fn a_sweeps_time_courses_are_those_of_its_runs_however_it_was_interrupted() {
    let folder = folder_with_door();
    let path = folder.path().join("c.csv");
    let sweep = "sweep door.toml --vary parameter.opening=2,9 --repeats 2 --ticks 25 --columns probe.beyond \
        --out t.csv --metrics c.csv --plot c.svg --over-time --band ci";
    succeeds(&folder, sweep);
    let whole = fs::read_to_string(&path).unwrap();
    stdout(
        folder.path(),
        "run door.toml --set parameter.opening=9 --seed 1 --ticks 25 --every 10 --metrics m.csv",
    );
    for name in ["tick", "probe.beyond"] {
        assert_eq!(column(&folder, "c.csv", name)[12..], column(&folder, "m.csv", name));
    }
    fs::write(&path, &whole[..whole.len() / 2 + 3]).unwrap();
    succeeds(&folder, sweep);
    assert_eq!(fs::read_to_string(&path).unwrap(), whole);
    assert_eq!(column(&folder, "t.csv", "seed").len(), 4);
    assert!(
        refusal(folder.path(), &format!("{sweep} --every 5")).contains("choose another --metrics")
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), whole);
}

#[test]
fn a_figure_has_the_users_labels_as_text_and_refuses_what_it_cannot_show() {
    let folder = tempdir().unwrap();
    let sweep =
        "sweep school --vary flock.noise=1,10,100 --repeats 3 --ticks 5 --out - --plot f.svg";
    succeeds(
        &folder,
        &format!("{sweep} --log-x --band se --title <b>&Mine --x-label η --y-label Order"),
    );
    let svg = fs::read_to_string(folder.path().join("f.svg")).unwrap();
    for text in ["&lt;b&gt;&amp;Mine", "\nη\n", "\nOrder\n", "standard error", "\n2\n", "\n50\n"] {
        assert!(svg.contains(text), "{text}");
    }
    for (args, cause) in [
        (format!("{sweep} --vary flock.dt=0.1,0.2 --log-x"), "add --lines"),
        (format!("{sweep} --y-label a --y-label b"), "more --y-label"),
        ("run school --ticks 5 --plot f.svg --band ci".into(), "independent runs"),
    ] {
        assert!(refusal(folder.path(), &args).contains(cause), "{args}");
    }
}

#[test]
fn the_log_of_events_accounts_for_every_fish_that_comes_or_goes() {
    let folder = tempdir().unwrap();
    let scene = "
        life = { hunger = true, breeding = true, fasting_ticks = 500 }
        flock = { count = 150, habitat = 'water', boundary = 'reflect', dt = 0.1 }
        species = { name = 'shark', count = 2 }
        paint = { material = 'water', rect = [0, 0, 100, 80] }
        event = { tick = 100, paint = { material = 'acid', rect = [0, 0, 30, 80] } }";
    fs::write(folder.path().join("pond.toml"), scene).unwrap();
    let end = checksum(folder.path(), "run pond.toml --ticks 400 --events e.csv --fish f.csv");
    assert_eq!(end, checksum(folder.path(), "run pond.toml --ticks 400"));
    let mut living: BTreeSet<_> = (0..152).map(|id| id.to_string()).collect();
    let mut causes = BTreeSet::new();
    for event in read_table(&folder.path().join("e.csv")) {
        assert!(event["by"].is_empty() || living.contains(&event["by"]), "{event:?}");
        let is_possible = match event["event"].as_str() {
            "birth" => living.insert(event["id"].clone()),
            "death" => living.remove(&event["id"]),
            _ => living.contains(&event["id"]),
        };
        assert!(is_possible, "{event:?}");
        causes.insert(event["cause"].clone());
    }
    assert_eq!(living, column(&folder, "f.csv", "id").into_iter().collect());
    assert!(
        ["bred", "hunted", "eaten", "contact", "starved"].iter().all(|it| causes.contains(*it)),
        "{causes:?}"
    );
}

#[test]
fn a_sweep_resumes_after_its_scene_gains_a_comment_and_with_a_pattern_for_its_figure() {
    let folder = folder_with_door();
    let sweep = "sweep door.toml --vary parameter.opening=1,9 --ticks 20 --out t.csv --plot t.svg \
        --measure probe.*";
    succeeds(&folder, sweep);
    let noted = format!("{DOOR}\n# A note.\nhint = 'Look'").replace('\n', "\r\n");
    fs::write(folder.path().join("door.toml"), noted).unwrap();
    succeeds(&folder, &format!("{sweep} --repeats 2"));
    assert_eq!(column(&folder, "t.csv", "seed").len(), 4);
}

#[test]
fn a_sweep_leaves_alone_the_time_courses_that_another_is_writing() {
    let folder = folder_with_door();
    let lock = fs::File::create(folder.path().join("m.csv.lock")).unwrap();
    lock.lock().unwrap();
    let error = refusal(folder.path(), "sweep door.toml --ticks 5 --out t.csv --metrics m.csv");
    assert!(error.contains("another sweep is writing m.csv"), "{error}");
}

#[test]
fn the_measures_of_the_field_gather_the_sampled_ticks_and_take_labels() {
    let folder = tempdir().unwrap();
    let run = "run school --set flock.count=1 --ticks 30 --average-from 10";
    succeeds(&folder, &format!("{run} --every 10 --group-sizes g.csv"));
    assert_eq!(
        fs::read_to_string(folder.path().join("g.csv")).unwrap().lines().last(),
        Some("1,3,1")
    );
    succeeds(&folder, "run school --ticks 9 --correlation c.svg --x-label centimetres");
    assert!(fs::read_to_string(folder.path().join("c.svg")).unwrap().contains("centimetres"));
}

#[test]
fn a_correlation_over_fish_that_start_on_one_spot_tells_their_later_distances_apart() {
    let folder = tempdir().unwrap();
    let scene = "flock = { noise = 40, start_radius = 0.00001, count = 40 }";
    fs::write(folder.path().join("spot.toml"), scene).unwrap();
    succeeds(&folder, "run spot.toml --ticks 100 --average-from 0 --correlation c.csv");
    let distances = column(&folder, "c.csv", "distance");
    assert!(distances.iter().filter(|it| it.parse::<f64>().unwrap() > 0.1).count() > 10);
}

#[test]
fn a_fit_finds_real_and_simulated_groups_alike_and_matches_their_fish_beside_a_parameter() {
    let folder = tempdir().unwrap();
    let scene = "parameter.n = 40\nflock = { noise = 'n', count = 90 }";
    fs::write(folder.path().join("s.toml"), scene).unwrap();
    succeeds(&folder, "run s.toml --set flock.count=30 --ticks 60 --trajectory t.csv");
    let fit = "fit t.csv --scene s.toml --vary parameter.n=0:90 --runs 50 --ticks 60 --out f.toml \
        --measure fish,groups --group-radius 0.05";
    let found: serde_json::Value = serde_json::from_str(&succeeds(&folder, fit)).unwrap();
    assert_eq!(found["measures"]["fish"]["fitted"], 30.0);
    assert!(found["measures"]["groups"]["fitted"].as_f64().unwrap() > 27.0, "{found}");
}

#[test]
fn a_fit_finds_the_hidden_settings_of_both_classic_models() {
    let folder = tempdir().unwrap();
    for (scene, key, hidden, range, share) in [
        ("vicsek", "flock.noise", 55.0, "0:120", 0.1),
        ("couzin", "flock.alignment.radius", 6.5, "1:14", 0.15),
    ] {
        let made = format!(
            "run {scene} --seed 9001 --set flock.count=40 --set {key}={hidden} --ticks 300"
        );
        stdout(folder.path(), &format!("{made} --every 5 --trajectory t.csv"));
        let fit = format!(
            "fit t.csv --scene {scene} --vary {key}={range} --out best.toml --runs 50 --ticks 300"
        );
        let found: serde_json::Value = serde_json::from_str(&succeeds(&folder, &fit)).unwrap();
        let best = found["best"][key].as_f64().unwrap();
        let end = |nth: usize| found["interval"][key][nth].as_f64().unwrap();
        assert!(
            (best / hidden - 1.0).abs() < share && (end(0)..end(1)).contains(&hidden),
            "{found}"
        );
        let by_hand = format!("run {scene} --set flock.count=40 --set {key}={best} --ticks 30");
        assert_eq!(
            checksum(folder.path(), "run best.toml --ticks 30"),
            checksum(folder.path(), &by_hand)
        );
        assert!(fs::read_to_string(folder.path().join("best.svg")).unwrap().contains("fitted"));
    }
    for (more, cause) in [
        ("--vary flock.noise=9:1 --out x.toml", "LOW below HIGH"),
        ("--vary flock.cohesion.weight=0:1 --out x.toml", "does not use it"),
        ("--vary flock.noise=0:9 --out t.csv", "named twice"),
    ] {
        let error = refusal(folder.path(), &format!("fit t.csv --scene vicsek {more}"));
        assert!(error.contains(cause), "{error}");
    }
}
