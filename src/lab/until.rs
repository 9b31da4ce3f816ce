//! The condition that ends a run early, such as `probe.beyond>=100`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;

/// The column and the field that hold the tick at which the condition first held.
pub(crate) const REACHED_AT: &str = "reached_at";

/// Each sign with the orders that it accepts. Of two that start alike, the longer comes first.
const SIGNS: [(&str, &[Ordering]); 5] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("==", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
];

pub(super) struct Until {
    pub measure: String,
    sign: (&'static str, &'static [Ordering]),
    threshold: f64,
}

impl Until {
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        let parts = SIGNS.into_iter().find_map(|sign| Some((sign, text.split_once(sign.0)?)));
        let (sign, (measure, threshold)) = parts.ok_or(
            "write it in quotes, as a measure, one of >=, <=, >, < and ==, and a number, such as \
             'probe.beyond>=100'",
        )?;
        let threshold = threshold.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let threshold = threshold.ok_or("it must end in a number")?;
        Ok(Self { measure: measure.trim().to_lowercase(), sign, threshold })
    }

    /// It never holds for a measure that is undefined.
    pub(super) fn holds_for(&self, value: f64) -> bool {
        value.partial_cmp(&self.threshold).is_some_and(|order| self.sign.1.contains(&order))
    }
}

impl fmt::Display for Until {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.measure, self.sign.0, self.threshold)
    }
}
