//! Tests how the reader decides which rows are the same fish.

use super::*;

#[test]
fn of_two_columns_of_ids_the_one_that_persists_and_does_not_jump_is_taken() {
    let blobs: fn(u32, u32) -> u32 = |frame, fish| (frame + fish) % 2;
    let spots: fn(u32, u32) -> u32 = |frame, fish| 100 + 2 * frame + fish;
    let one_swap: fn(u32, u32) -> u32 = |frame, fish| (frame / 3 + fish) % 2;
    let the_same_for_all: fn(u32, u32) -> u32 = |_, _| 7;
    for wrong in [blobs, spots, one_swap, the_same_for_all] {
        for (header, right) in [("id,track,frame,x,y", "track"), ("track,id,frame,x,y", "id")] {
            let table = table_of(header, |frame, x| {
                let row = |fish| format!("{},{fish},{frame},{x},{}", wrong(frame, fish), 10 * fish);
                [0, 1].map(row).join("\n")
            });
            let account = assert_swim_at_3(&table, &plain(), 2);
            assert!(account.contains(&format!("`{right}` follows each fish")), "{account}");
        }
    }
}

#[test]
fn two_columns_of_ids_that_the_data_do_not_choose_between_are_both_named() {
    // The fish meet in frame 1. By one column they cross, and by the other they turn away.
    let table =
        "frame,id,track,x,y\n0,a,a,0,0\n0,b,b,0,4\n1,a,a,3,1.9\n1,b,b,3,2.1\n2,a,b,6,4\n2,b,a,6,0";
    let error = refusal(table, &plain());
    assert!(
        error.contains("`id` and `track`") && error.ends_with("--column id=HEADING"),
        "{error}"
    );
    assert!(read(&[table], &hinted(&[(Role::Id, "track")], None)).is_ok());
}

#[test]
fn ids_that_never_come_again_are_refused() {
    let table = table_of("id,frame,x,y", |frame, x| format!("{x},{frame},{x},20"));
    assert!(refusal(&table, &plain()).contains("no id comes again"));
    assert_swim_at_3(&table, &hinted(&[(Role::Id, "")], None), 1);
}

#[test]
fn an_empty_column_of_ids_is_one_fish_unless_a_frame_has_two() {
    let table = table_of("track,frame,x,y", |frame, x| format!(",{frame},{x},20"));
    assert_swim_at_3(&table, &plain(), 1);
    assert!(refusal(&(table + ",3,0,0"), &plain()).contains("the column of ids is empty"));
}

#[test]
fn a_few_points_with_no_id_are_left_out_and_counted() {
    let table = table_of("track,frame,x,y", |frame, x| format!("a,{frame},{x},20"));
    let account = assert_swim_at_3(&(table.clone() + ",1,70,70\n#REF!,2,9,9"), &plain(), 1);
    assert!(account.contains("no id are left out: 2 in all"), "{account}");
    assert!(refusal(&(table + &",1,70,70\n".repeat(5)), &plain()).contains("have no `track`"));
}

#[test]
fn each_arena_numbers_its_own_fish() {
    let row = |frame, x| format!("{frame},1,1,{x},20\n{frame},2,1,{x},90");
    assert_swim_at_3(&table_of("frame,arena,track,x,y", row), &plain(), 2);
}

#[test]
fn spellings_of_a_name_are_one_fish_unless_they_differ_in_case_and_share_a_frame() {
    for spellings in [["N\u{e9}mo", "Ne\u{301}mo"], ["Nemo", "nemo"], ["fish1", "ｆｉｓｈ１"]]
    {
        let row = |frame, x| format!("{frame},{},{x},20", spellings[frame as usize % 2]);
        assert_swim_at_3(&table_of("frame,id,x,y", row), &plain(), 1);
    }
    let row = |frame, x| format!("{frame},A,{x},20\n{frame},a,{x},30");
    assert_swim_at_3(&table_of("frame,id,x,y", row), &plain(), 2);
}

#[test]
fn a_species_is_one_in_either_unicode_form() {
    let row = |frame, x| format!("{frame},0,n\u{e9}on,{x},20\n{frame},1,Ne\u{301}on,{x},30");
    let tracks = read(&[&table_of("frame,id,species,x,y", row)], &plain()).unwrap();
    for spelling in ["n\u{e9}on", "ne\u{301}on"] {
        let protocol = Protocol { species: Some(spelling.into()), ..Protocol::default() };
        assert!(tracks.samples(&protocol).unwrap().all(|frame| frame.fish.len() == 2));
    }
}

#[test]
fn a_fish_that_is_seen_once_counts_but_lowers_no_speed_and_rests_in_a_replay() {
    let table = table_of("frame,id,x,y", |frame, x| format!("{frame},0,{x},20")) + "0,9,50,50";
    let account = assert_swim_at_3(&table, &plain(), 2);
    assert!(account.contains("no velocity: 1 in all"), "{account}");
    assert_eq!(measures(&[&table], &plain())[0].fish, 2);

    let simulation = Simulation::new(&read(&[&table], &plain()).unwrap().into_replay().unwrap());
    let velocities: Vec<_> = simulation.fish().iter().map(|fish| fish.velocity).collect();
    assert_eq!(velocities, [Vec2::new(3.0, 0.0), Vec2::ZERO]);
    assert!(read(&["id,x,y\na,1,1\nb,2,2"], &plain()).unwrap().into_replay().is_ok());
}
