//! Tests of sweeps.

mod plans;
mod versions;

use super::{Plan, SweepTable};

/// The fields that a run gives now.
fn results(plan: &Plan, label: &str) -> String {
    plan.run(label, |_| {}, |_| {}).unwrap().fields
}

/// Does the runs that a table lacks, last first.
fn finish(plan: &Plan, table: &mut SweepTable) {
    for label in (0..plan.runs()).rev().map(|run| plan.label(run)) {
        if !table.has(&label) {
            table.add(&label, &results(plan, &label));
        }
    }
}
