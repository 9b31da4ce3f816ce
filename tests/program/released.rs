//! What users wrote for release 0.1.0 keeps working: their programs compile, and their scenes give
//! the same results. Never edit the frozen files or the checksums that the release printed.

#[expect(dead_code, reason = "it only has to compile")]
#[path = "../released/measure.rs"]
mod measure;
#[cfg(feature = "gui")]
#[expect(dead_code, reason = "it only has to compile")]
#[path = "../released/own_rule.rs"]
mod own_rule;

use std::path::Path;

use crate::checksum;

/// Runs each scene for its ticks, and compares all checksums at once.
fn assert_checksums(cases: &[(&str, u32, &str)]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/released-scenes");
    let changed = cases.iter().filter_map(|(scene, ticks, released)| {
        let now = checksum(&folder, &format!("run {scene} --ticks {ticks}"));
        (now != *released).then(|| format!("{scene}: {now}, not {released}"))
    });
    assert_eq!(changed.collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn the_scenes_for_study_keep_their_exact_results() {
    assert_checksums(&[
        ("classic-boids", 500, "31d50980af4100bd"),
        ("classic-sand", 300, "6567ec7a3b3ccca2"),
        ("scan-orders", 500, "9ffd9c432616d3d1"),
        ("school", 300, "7a0a4c4643f18110"),
        ("mill", 300, "f598256dc45bd652"),
        ("swarm", 300, "74474921715b0a70"),
        ("ocean", 200, "438a44148b6ccd85"),
        ("avalanche", 300, "8ee85b6b6f9c1c88"),
    ]);
}

#[test]
fn a_scene_file_of_the_release_keeps_its_exact_result() {
    assert_checksums(&[("vessels.toml", 300, "47dbc6754f729593")]);
}

/// These have heat, plants or chains of reactions, which that release got wrong. Their checksums
/// are those of the corrected rules, and may change only with another correction.
#[test]
fn scene_files_of_the_release_change_only_by_corrected_rules() {
    assert_checksums(&[
        ("aquarium.toml", 300, "996f858b2f01e750"),
        ("volcano.toml", 300, "0f1eae985166fada"),
        ("garden.toml", 300, "40505b2e74c18b90"),
    ]);
}
