//! Tests times of day, and times that were rounded.

use super::*;

/// One fish at a speed of 3, with its times rounded to two decimals.
fn rounded(fps: f64, frames: impl Iterator<Item = u32>, has_frames: bool) -> String {
    let header = if has_frames { "frame,time,x,y\n" } else { "note,time,x,y\n" };
    frames.fold(header.into(), |table, frame| {
        let time = f64::from(frame) / fps;
        table + &format!("{frame},{time:.2},{},20\n", 3.0 * time)
    })
}

#[test]
fn rounded_times_bias_no_speed_with_or_without_numbers_of_frames() {
    for fps in [24.0, 25.0, 29.97, 30.0, 59.94, 60.0, 90.0, 120.0, 240.0] {
        for has_frames in [true, false] {
            assert_swim_at_3(&rounded(fps, 7..300, has_frames), &plain(), 1);
        }
    }
    let account = assert_swim_at_3(&rounded(60.0, 0..13, true), &plain(), 1);
    assert!(account.ends_with("fitted to the file's times as 0.01667"), "{account}");
    assert!(!assert_swim_at_3(&rounded(25.0, 0..13, true), &plain(), 1).contains("fitted"));
    assert_swim_at_3(&rounded(60.0, 0..13, false), &plain(), 1);
}

#[test]
fn frames_that_are_left_out_take_their_time() {
    for fps in [10.0, 30.0, 60.0, 70.0, 75.0, 80.0, 90.0, 100.0] {
        for has_frames in [true, false] {
            let frames = (0..200).filter(|frame| ![50, 120, 121, 122].contains(frame));
            assert_swim_at_3(&rounded(fps, frames, has_frames), &plain(), 1);
        }
    }
}

#[test]
fn a_clock_that_jitters_and_is_rounded_biases_no_speed() {
    let table = (0..400).fold("time,x,y\n".to_owned(), |table, frame| {
        let time = f64::from(frame) / 60.0;
        let jitter = 0.002 * f64::from(frame * frame % 7 - 2) / 2.0;
        table + &format!("{:.2},{},20\n", 1.0 + time + jitter, 3.0 * time)
    });
    assert_swim_at_3(&table, &plain(), 1);
}

#[test]
fn a_frame_rate_does_not_take_milliseconds_or_seconds_for_frames() {
    for table in ["time,x,y\n0,0,0\n33,1,0\n67,2,0", "seconds,x,y\n0,0,0\n1,1,0\n2,2,0"] {
        assert!(refusal(table, &at_fps(30.0)).contains("not the numbers of frames"), "{table}");
    }
}

#[test]
fn times_that_pass_midnight_without_a_date_are_refused() {
    let table = "time,x,y\n23:59:58,0,0\n23:59:59,3,0\n0:00:00,6,0";
    assert!(refusal(table, &plain()).contains("pass midnight"));
}

#[test]
fn a_pause_or_a_change_of_rate_is_not_fitted_away() {
    let table_by = |time_of: fn(f64) -> f64| {
        (0..100).fold("frame,time,x,y\n".to_owned(), |table, frame| {
            let time = time_of(f64::from(frame));
            table + &format!("{frame},{time:.2},{},20\n", 3.0 * time)
        })
    };
    assert_swim_at_3(&table_by(|frame| frame / 60.0 + (frame / 50.0).floor() * 9.0), &plain(), 1);
    let slowing = table_by(|frame| 0.04 * frame + 0.01 * (frame - 50.0).max(0.0));
    assert!(assert_swim_at_3(&slowing, &plain(), 1).contains("uneven"));
}

#[test]
fn two_unnamed_fish_are_not_taken_for_one_at_twice_the_frame_rate() {
    let rows = (0..50).map(|frame| format!("0.{frame:02},{frame},0\n0.{frame:02},{frame},9\n"));
    let table = "time,x,y\n".to_owned() + &rows.collect::<String>();
    assert!(refusal(&table, &plain()).ends_with("--column id=HEADING"));
}

#[test]
fn times_of_day_are_read_as_people_and_programs_write_them() {
    for times in [
        ["7:00:00", "7:00:01"],
        ["2026-03-24 7:59:59.5", "2026-03-24 08:00:00.50"],
        ["2026/3/24 23:59:59", "2026/3/25 0:00:00"],
        ["2026-03-29T01:59:59+01:00", "2026-03-29T03:00:00+02:00"],
        ["2026-03-24T07:00:00Z", "2026-03-24 07:00:01 UTC"],
        ["12:59:59 PM", "1:00:00 PM"],
    ] {
        let table = format!("t,x,y\n{},0,0\n{},3,0", times[0], times[1]);
        assert!(assert_swim_at_3(&table, &plain(), 1).contains("per second"));
    }
    let over_midnight = "date,time,x,y\n2026-03-24,23:59:59,0,0\n2026-03-25,0:00:00,3,0";
    assert_swim_at_3(over_midnight, &plain(), 1);
    assert!(refusal("t,x,y\n01/02/2026 7:00:00,0,0", &plain()).contains("is not a time such as"));
}

#[test]
fn milliseconds_and_hours_become_seconds() {
    for table in ["timestamp_ms,x,y\n0,0,0\n500,1.5,0\n1000,3,0", "time (h),x,y\n0,0,0\n1,10800,0"]
    {
        assert!(assert_swim_at_3(table, &plain(), 1).contains("per second"));
    }
}
