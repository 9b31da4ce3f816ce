//! Chooses at run time which SIMD instructions the hot loops use.

use bevy::prelude::*;
use fearless_simd::{Level, dispatch};

/// The instruction set in use; `None` is the scalar path. Every choice gives the same results.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct SimdLevel(pub Option<Level>);

impl Default for SimdLevel {
    /// The widest instruction set that this processor has.
    fn default() -> Self {
        Self(Some(Level::new()).filter(|level| !level.is_fallback()))
    }
}

/// Runs code that is written for vectors, with the instructions of a [`SimdLevel`]. With SIMD off it
/// gets those that every processor of its kind has.
macro_rules! with_vectors {
    ($simd_level:expr, $simd:pat => $work:expr) => {
        fearless_simd::dispatch!($simd_level.0.unwrap_or(fearless_simd::Level::baseline()), $simd => $work)
    };
}
pub(crate) use with_vectors;

impl SimdLevel {
    pub(crate) const OFF: Self = Self(None);

    pub(crate) fn name(self) -> &'static str {
        match self.0 {
            None => "off",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(level) => match level {
                Level::Avx512(_) => "avx512",
                Level::Avx2(_) => "avx2",
                Level::Sse4_2(_) => "sse4.2",
                _ => "sse2",
            },
            #[cfg(target_arch = "aarch64")]
            Some(_) => "neon",
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
            Some(_) => "simd128",
        }
    }

    /// Runs a plain loop that the compiler may vectorise for this instruction set.
    ///
    /// Mark the closure `#[inline(always)]`, or it is compiled once, for the baseline.
    #[inline(always)]
    pub(crate) fn widen<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Some(level) => dispatch!(level, _ => work()),
            None => work(),
        }
    }

    /// The scalar path and every instruction set that this processor has.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        let best = Level::new();
        let levels = [
            None,
            Some(best),
            #[cfg(target_arch = "x86_64")]
            best.as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            best.as_sse2().map(Level::Sse2),
        ];
        let mut all = levels.map(Self).to_vec();
        // A missing set gives the scalar path again, and the best may be one of the others.
        all.sort_by_key(|simd_level| simd_level.name());
        all.dedup_by_key(|simd_level| simd_level.name());
        all
    }
}
