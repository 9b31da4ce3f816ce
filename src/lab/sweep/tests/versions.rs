//! Tests that tables of other versions open whole, and are never mixed with rows that other
//! simulation rules produced.

use super::{finish, results};
use crate::lab::Protocol;
use crate::lab::sweep::{Axis, Plan, SweepTable};
use crate::save::SceneSource;

const THIS_VERSION: &str = env!("CARGO_PKG_VERSION");

const POND: &str = include_str!("../../../../tests/samples/sweep-0.1.0.toml");
/// A table that 0.1.0 wrote with `--vary flock.noise=0,45 --repeats 2 --ticks 20`. That version has
/// another rule for heat, so its checksums do not come out the same in this one.
const POND_TABLE: &str = include_str!("../../../../tests/samples/sweep-0.1.0.csv");

/// The other tables are of this scene, with `--vary flock.count=0,1,6 --repeats 2 --ticks 20`.
const EXIT: &str = include_str!("../../../../tests/samples/sweep-exit.toml");
const EXIT_0_1: &str = include_str!("../../../../tests/samples/sweep-exit-0.1.0.csv");
const EXIT_0_2: &str = include_str!("../../../../tests/samples/sweep-exit-0.2.0.csv");
/// The same sweep with `--average-from 0`. Some of its runs lose their fish on the way.
const AVERAGED_0_1: &str = include_str!("../../../../tests/samples/sweep-exit-averaged-0.1.0.csv");

fn plan_of(toml: &str, axis: &str, repeats: u64, protocol: Protocol) -> Plan {
    let source = SceneSource::Text { name: "scene".into(), toml: toml.into() };
    let axes = vec![Axis::parse(axis).unwrap()];
    Plan::new(source, Vec::new(), axes, None, repeats, protocol).unwrap()
}

fn exit_plan(repeats: u64) -> Plan {
    plan_of(EXIT, "flock.count=0,1,6", repeats, Protocol::of(20))
}

fn averaged_plan() -> Plan {
    plan_of(EXIT, "flock.count=0,1,6", 2, Protocol { average_from: Some(0), ..Protocol::of(20) })
}

/// Each row's field in a column.
fn column<'a>(table: &'a str, name: &str) -> Vec<&'a str> {
    let mut lines = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let index = lines.next().unwrap().iter().position(|own| *own == name).unwrap();
    lines.map(|fields| fields[index]).collect()
}

/// A table with one row's field in a column replaced.
fn with_field(table: &str, row: usize, name: &str, field: &str) -> String {
    let mut lines: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    let index = lines[0].iter().position(|own| *own == name).unwrap();
    lines[row + 1][index] = field;
    lines.iter().map(|fields| fields.join(",") + "\n").collect()
}

/// Reads a table that is to gain rows, and checks it by running again the rows that it selects.
fn resume<'a>(plan: &'a Plan, text: &str) -> Result<SweepTable<'a>, String> {
    let table = SweepTable::read(plan, text)?;
    for label in table.rows_to_check(true) {
        table.check(&label, &results(plan, &label))?;
    }
    Ok(table)
}

fn fresh_table(plan: &Plan) -> String {
    let mut table = SweepTable::new(plan);
    finish(plan, &mut table);
    table.to_csv()
}

#[test]
fn a_table_of_each_release_resumes_to_what_a_fresh_sweep_gives() {
    let plan = exit_plan(3);
    let fresh = fresh_table(&plan);
    for (stored, version) in [(EXIT_0_1, "0.1.0"), (EXIT_0_2, "0.2.0")] {
        let mut table = resume(&plan, stored).unwrap();
        finish(&plan, &mut table);
        let resumed = table.to_csv();
        assert_eq!(column(&resumed, "version"), [version, version, THIS_VERSION].repeat(3));
        let names = stored.lines().next().unwrap().split(',');
        for name in names.filter(|name| !["version", "setup"].contains(name)) {
            assert_eq!(column(&resumed, name), column(&fresh, name), "{name} of {version}");
        }
        assert_eq!(resume(&plan, &resumed).unwrap().to_csv(), resumed);
    }
    assert_eq!(column(EXIT_0_1, "polarisation")[0], "0");
    assert_eq!(column(&fresh, "polarisation")[0], "");
}

#[test]
fn a_table_whose_rules_have_changed_is_refused_but_keeps_every_value() {
    let plan = plan_of(POND, "flock.noise=0,45", 2, Protocol::of(20));
    let error = resume(&plan, POND_TABLE).err().unwrap();
    for part in ["Shoal 0.1.0", "flock.noise=0, seed=0", "the checksum ca913a648b9d81a1"] {
        assert!(error.contains(part), "{error}");
    }
    let read = SweepTable::read(&plan, POND_TABLE).unwrap().to_csv();
    for name in POND_TABLE.lines().next().unwrap().split(',') {
        assert_eq!(column(&read, name), column(POND_TABLE, name), "{name}");
    }
}

#[test]
fn both_ends_of_a_table_are_run_again_even_where_the_plan_lacks_them() {
    let plan = plan_of(EXIT, "flock.count=1,2", 1, Protocol::of(20));
    assert_eq!(resume(&plan, EXIT_0_1).unwrap().rows_to_check(true), ["0,0", "6,1"]);
    for (row, name, field) in
        [(0, "checksum", "0123456789abcdef"), (5, "mean_speed", "0.5"), (0, "rotation", "0.5")]
    {
        let error = resume(&plan, &with_field(EXIT_0_1, row, name, field)).err().unwrap();
        assert!(error.contains(&format!("had the {name} {field}")), "{error}");
    }
}

#[test]
fn this_versions_rows_are_not_run_again() {
    let plan = exit_plan(1);
    assert_eq!(resume(&plan, &fresh_table(&plan)).unwrap().rows_to_check(true), [""; 0]);
}

#[test]
fn an_old_table_of_other_settings_is_refused() {
    let other_ticks = plan_of(EXIT, "flock.count=0,1,6", 2, Protocol::of(21));
    let other_noise =
        plan_of(&format!("{EXIT}\nnoise = 5"), "flock.count=0,1,6", 2, Protocol::of(20));
    for plan in [other_ticks, other_noise, averaged_plan()] {
        assert!(resume(&plan, EXIT_0_1).err().unwrap().starts_with("its rows come from another"));
    }
    let two_sweeps = with_field(EXIT_0_1, 3, "setup", "s0123456789abcdef");
    assert!(resume(&exit_plan(2), &two_sweeps).err().unwrap().contains("another scene"));
}

#[test]
fn an_old_mean_that_counted_zeros_in_never_joins_means_that_leave_them_out() {
    // The rows are reordered so that the first and the last have nothing to average. Those two come
    // out the same, and checking only them would miss the others.
    let lines: Vec<_> = AVERAGED_0_1.split_inclusive('\n').collect();
    let hidden = [&lines[..2], &lines[3..], &lines[2..3]].concat().concat();
    let plan = averaged_plan();
    assert_eq!(SweepTable::read(&plan, &hidden).unwrap().rows_to_check(false), ["0,0", "0,1"]);
    let error = resume(&plan, &hidden).err().unwrap();
    assert!(error.contains("had the polarisation"), "{error}");

    let mut table = resume(&plan, &lines[..3].concat()).unwrap();
    finish(&plan, &mut table);
    let fresh = fresh_table(&plan);
    for name in ["polarisation", "sd.rotation", "binder_cumulant", "direction_cosine"] {
        assert_eq!(column(&table.to_csv(), name), column(&fresh, name), "{name}");
    }
}

#[test]
fn an_old_accuracy_is_plotted_as_the_direction_cosine() {
    let plan = averaged_plan();
    let table = SweepTable::read(&plan, AVERAGED_0_1).unwrap();
    let stored =
        column(AVERAGED_0_1, "accuracy")[4..].iter().map(|it| it.parse().unwrap()).collect();
    assert_eq!(table.values("direction_cosine").by_combination[2], (vec![2], stored));
}

#[test]
fn shards_of_different_versions_join_only_if_each_comes_out_the_same() {
    let plan = exit_plan(2);
    let shard = |table: &str, rows: [usize; 2]| {
        let lines: Vec<_> = table.split_inclusive('\n').collect();
        [lines[0], lines[rows[0] + 1], lines[rows[1] + 1]].concat()
    };
    let fresh = fresh_table(&plan);
    // A later version has a measure of its own, and lacks one of this one's.
    let later = fresh.replace(THIS_VERSION, "9.0.0").replace(",groups,", ",later_measure,");
    let joined = |old: &str| shard(&fresh, [0, 3]) + &shard(old, [1, 4]) + &shard(&later, [2, 5]);

    let table = resume(&plan, &joined(EXIT_0_1)).unwrap();
    let csv = table.to_csv();
    assert_eq!(column(&csv, "version"), [THIS_VERSION, "0.1.0", "9.0.0"].repeat(2));
    assert_eq!(column(&csv, "later_measure")[5], column(&fresh, "groups")[5]);
    assert_eq!(table.values("groups").unrecorded, 2);
    assert_eq!((table.only_version(), table.is_tidy()), (None, false));

    let changed = with_field(EXIT_0_1, 4, "checksum", "0123456789abcdef");
    assert!(resume(&plan, &joined(&changed)).err().unwrap().contains("Shoal 0.1.0"));
    assert!(resume(&plan, &(fresh.clone() + &changed)).err().unwrap().contains("it mixes rules"));
}

#[test]
fn a_value_that_another_program_has_respelt_or_rounded_is_the_same() {
    let plan = exit_plan(2);
    let speed: f64 = column(EXIT_0_1, "mean_speed")[5].parse().unwrap();
    let rounded = with_field(EXIT_0_1, 5, "mean_speed", &format!("{speed:.12e}"));
    let table = resume(&plan, &rounded.replace("\n6,", "\n6.0, ")).unwrap();
    assert!((0..plan.runs()).all(|run| table.has(&plan.label(run))));
}

#[test]
fn a_table_whose_names_or_labels_were_edited_is_refused() {
    let plan = exit_plan(2);
    for (from, to, cause) in [
        ("mean_speed", "Mean speed", "its columns are not this sweep's"),
        ("mean_speed", "rotation", "its columns are not this sweep's"),
        ("flock.count", "flock.dt", "its columns are not this sweep's"),
        ("\n1,0,", "\nn/a,0,", "line 4 is not a row"),
        ("\n1,0,", "\n1,zero,", "line 4 is not a row"),
        (column(EXIT_0_2, "checksum")[0], "1.2E+15", "line 2 is not a row"),
        (",0.2.0,", ",=now(),", "line 2 is not a row"),
    ] {
        let error = SweepTable::read(&plan, &EXIT_0_2.replace(from, to)).err().unwrap();
        assert!(error.contains(cause), "{to}: {error}");
    }
}
