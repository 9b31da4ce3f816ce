//! One key that a fit varies, and the range in which it looks for that key's value.

use crate::lab::sweep::Axis;
use crate::scene::SceneError;
use crate::text::abridged;

/// A value has as many decimals as it takes to tell this many steps of its range apart.
const STEPS: f64 = 2000.0;

#[derive(Clone, Debug)]
pub(crate) struct Range {
    /// The key with the two ends as its values, by which a sweep's checks serve a fit too.
    pub(super) axis: Axis,
    pub ends: [f64; 2],
}

impl Range {
    /// Parses `KEY=LOW:HIGH`.
    pub(crate) fn parse(text: &str) -> Result<Self, SceneError> {
        let finite = |part: &str| part.trim().parse().ok().filter(|it: &f64| it.is_finite());
        let parts = text.split_once('=').and_then(|(key, ends)| {
            let (low, high) = ends.split_once(':')?;
            Some((key, [finite(low)?, finite(high)?]))
        });
        let Some((key, ends @ [low, high])) =
            parts.filter(|(key, [low, high])| low < high && !key.contains('+'))
        else {
            return Err(SceneError::new(format!(
                "--vary {}: write it as KEY=LOW:HIGH, with LOW below HIGH, such as flock.noise=0:90",
                abridged(text)
            )));
        };
        Ok(Self { axis: Axis::parse(&format!("{key}={low},{high}"))?, ends })
    }

    pub(crate) fn key(&self) -> &str {
        &self.axis.keys[0].name
    }

    /// The value that lies a share of the way from the low end to the high one.
    pub(super) fn at(&self, share: f64) -> f64 {
        let [low, high] = self.ends;
        let mut scale = 1.0;
        while !self.axis.keys[0].is_whole() && (high - low) * scale < STEPS && scale < 1e12 {
            scale *= 10.0;
        }
        (((low + share * (high - low)) * scale).round() / scale).clamp(low, high)
    }

    /// How much of this range an interval rules out, in a word.
    pub(crate) fn verdict(&self, [from, to]: [f64; 2]) -> &'static str {
        let [low, high] = self.ends;
        match (to - from) / (high - low) {
            ..0.25 => "well",
            ..0.6 => "loosely",
            _ => "not",
        }
    }

    /// Whether a value lies so near an end that a better one may be beyond it.
    pub(crate) fn is_at_an_end(&self, value: f64, [from, to]: [f64; 2]) -> bool {
        let [low, high] = self.ends;
        (value - low).min(high - value) < f64::max(0.02 * (high - low), (to - from) / 2.0)
    }
}
