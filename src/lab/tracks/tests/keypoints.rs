//! Tests fish that have several points, and points with a low likelihood.

use super::*;

/// A table with an x and a y for each label. The points lie 10 apart.
fn table_with_labels(labels: &[&str]) -> String {
    let headings: String = labels.iter().map(|label| format!(",{label}_x,{label}_y")).collect();
    table_of(&format!("frame{headings}"), |frame, x| {
        (0..labels.len()).fold(frame.to_string(), |row, nth| format!("{row},{x},{}", 10 * nth))
    })
}

#[test]
fn body_parts_are_one_fish_and_names_are_several() {
    let cases: [(&[&str], u64); 12] = [
        (&["head", "tail"], 1),
        (&["snout", "leftear", "petiole"], 1),
        (&["spine1", "spine2", "spine3"], 1),
        (&["left_fin", "right_fin"], 1),
        (&["top_left", "bottom_right"], 1),
        (&["min", "max"], 1),
        (&["nemo", "dory", "max"], 3),
        (&["particle1", "particle2"], 2),
        (&["arena0_ind0", "arena1_ind0"], 2),
        (&["nemo_head", "nemo_tail", "dory_head", "dory_tail"], 2),
        (&["fish1_spine1", "fish1_spine2", "fish2_spine1", "fish2_spine2"], 2),
        (&["head1", "tail1", "head2", "tail2"], 2),
    ];
    for (labels, fish) in cases {
        assert_swim_at_3(&table_with_labels(labels), &plain(), fish);
    }
}

#[test]
fn the_account_says_how_the_points_were_taken() {
    let account = |labels| read(&[&table_with_labels(labels)], &plain()).unwrap().account;
    assert!(account(&["head", "tail"]).contains("the centre of its points `head` and `tail`"));
    assert!(account(&["al", "bo"]).contains("`al` and `bo` are taken for several fish"));
}

#[test]
fn two_numbered_points_are_a_box_where_a_row_has_an_id_or_a_class() {
    let row = |frame, x| format!("{frame},{},19,{},21,minnow", x - 2, x + 2);
    for (last_heading, fish) in [("instance_name", 1), ("class", 1), ("note", 2)] {
        let header = format!("frame,x1,y1,x2,y2,{last_heading}");
        assert_swim_at_3(&table_of(&header, row), &plain(), fish);
    }
}

#[test]
fn columns_that_are_no_place_stay_out_of_the_centre() {
    let header = "Item1.RegionOfInterest.X,Item1.RegionOfInterest.Y,Item2.Centroid.X,\
                  Item2.Centroid.Y,velocity_x,velocity_y,Item2.Timestamp";
    let row = |frame, x| format!("0,0,{x},20,5,5,2026-03-24T10:44:0{frame}.6138240+01:00");
    assert_swim_at_3(&table_of(header, row), &plain(), 1);
}

#[test]
fn a_fish_is_at_the_centre_of_its_keypoints_in_rows_of_their_own() {
    let table = table_of("frame,id,keypoint,x,y", |frame, x| {
        format!(
            "{frame},a,head,{x},0\n{frame},b,head,{x},10\n{frame},a,Tail,{x},2\n{frame},b,tail,{x},20"
        )
    });
    assert_swim_at_3(&table, &plain(), 2);
    assert_eq!(measures(&[&table], &plain())[0].nearest_neighbour, 14.0);
    assert_eq!(measures(&[&table], &hinted(&[], Some("tail")))[0].nearest_neighbour, 18.0);
}

/// In frame 2 the tracker puts the tail far off, and knows that it is unlikely.
fn table_with_lost_tail() -> String {
    table_of("frame,head.x,head.y,head.score,tail.x,tail.y,tail.score", |frame, x| match frame {
        2 => format!("{frame},{x},20,0.9,500,500,0.3"),
        _ => format!("{frame},{x},20,0.9,{},20,0.9", x - 8),
    })
}

#[test]
fn an_unlikely_point_is_a_gap_and_its_loss_is_not_movement() {
    let table = table_with_lost_tail();
    let account = assert_swim_at_3(&table, &plain(), 1);
    assert!(account.contains("below 0.6 are gaps: 1 in all"), "{account}");
    let of_tail = measures(&[&table], &hinted(&[], Some("tail")));
    assert_eq!(of_tail.iter().map(|frame| frame.fish).collect::<Vec<_>>(), [1, 1, 0, 1]);
}

#[test]
fn the_least_likelihood_can_be_chosen() {
    let table = table_with_lost_tail();
    let at_least = |threshold| TrackOptions { min_likelihood: Some(threshold), ..plain() };
    assert!(measures(&[&table], &at_least(0.3))[2].mean_speed > 100.0);
    assert!(refusal(&table, &at_least(0.95)).ends_with("lower --min-likelihood"));
    assert!(refusal(&table, &at_least(60.0)).contains("from 0 to 1"));
    assert!(refusal(CLEAN, &at_least(0.5)).contains("it has no likelihoods"));
}
