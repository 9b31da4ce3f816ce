//! Tests the ways in which trackers mark what they have lost or are unsure of.

use super::*;

#[test]
fn a_detection_of_low_conf_is_a_gap() {
    let rows = |frame, x| match frame {
        3 => format!("3,0,0.9,{x},20\n3,1,0.1,900,40"),
        _ => format!("{frame},0,0.9,{x},20\n{frame},1,0.9,{x},40"),
    };
    assert_swim_at_3(&table_of("frame,track_id,conf,x,y", rows), &plain(), 2);
}

#[test]
fn an_id_of_minus_one_is_no_fish() {
    let rows =
        |frame, x| format!("{frame},0,{x},20\n{frame},1,{x},40\n{frame},-1,{},70", 50 * frame);
    let account = assert_swim_at_3(&table_of("frame,track_id,x,y", rows), &plain(), 2);
    assert!(account.contains("no id are left out: 4"), "{account}");
}

#[test]
fn a_position_of_minus_one_is_a_gap_unless_others_are_negative() {
    let rows = |frame, x| match frame {
        3 => format!("3,0,{x},20\n3,1,-1,-1"),
        _ => format!("{frame},0,{x},20\n{frame},1,{x},40"),
    };
    let account = assert_swim_at_3(&table_of("frame,id,x,y", rows), &plain(), 2);
    assert!(account.contains("1 positions missing") && account.contains("-1, -1"), "{account}");
    assert_swim_at_3("frame,x,y\n0,-4,-1\n1,-1,-1\n2,2,-1", &plain(), 1);
    assert!(
        refusal("frame,id,conf,x,y\n0,1,0.2,-1,-1\n1,1,1,-1,-1", &plain()).contains("--column x=")
    );
}

#[test]
fn a_jump_is_kept_and_pointed_out() {
    let row = |frame: u32| {
        if frame == 9 { "9,0,0\n".into() } else { format!("{frame},{},500\n", 500 + frame) }
    };
    let table = "frame,x,y\n".to_owned() + &(0..10).map(row).collect::<String>();
    assert!(read(&[&table], &plain()).unwrap().account.contains("jumps of the tracker"));
}
