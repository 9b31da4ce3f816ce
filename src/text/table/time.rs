//! Reads times of day, with or without a date: `7:00:00` or `2026-03-24T12:55:23.04+01:00`.

use jiff::civil::{Date, DateTime, date};
use jiff::fmt::strtime::BrokenDownTime;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// The seconds since 1970. A time with no date of its own is on `day`, or else on the first day.
pub(super) fn seconds_of(text: &str, day: Option<&str>) -> Option<f64> {
    let dated = text.split_once(['T', ' ']).filter(|(start, _)| !start.contains(':'));
    let (day, clock) = match dated {
        Some((day, clock)) => (date_of(day)?, clock.trim_start()),
        None => (day.and_then(date_of).unwrap_or(EPOCH.date()), text),
    };
    if clock.contains(',') {
        return seconds_on(day, &clock.replace(',', "."));
    }
    seconds_on(day, clock)
}

/// Only dates that start with the year are read, since `01/02/2026` is two different days.
fn date_of(text: &str) -> Option<Date> {
    let has_year_first = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    let format = if text.contains('/') { "%Y/%m/%d" } else { "%Y-%m-%d" };
    has_year_first.then(|| Date::strptime(format, text).ok()).flatten()
}

fn seconds_on(day: Date, clock: &str) -> Option<f64> {
    let clock = clock.trim_end_matches("UTC").trim_end_matches('Z').trim_end();
    let format = match clock.rsplit_once(['+', '-']) {
        Some((_, offset)) if offset.contains(':') => "%H:%M:%S%.f %:z",
        Some(_) => "%H:%M:%S%.f %z",
        None if clock.ends_with(['M', 'm']) => "%I:%M:%S%.f %p",
        None => "%H:%M:%S%.f",
    };
    let parsed = BrokenDownTime::parse(format, clock).ok()?;
    let since_epoch = day.to_datetime(parsed.to_time().ok()?).duration_since(EPOCH);
    let offset = parsed.offset().map_or(0, |offset| offset.seconds());
    Some(since_epoch.as_secs_f64() - f64::from(offset))
}
