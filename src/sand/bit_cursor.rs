//! Steps through the bits of a `u64` in either direction: a row's cells, or a tile's rows.

/// How far a scan has come through the 64 bits of a word.
#[derive(Clone, Copy)]
pub(super) struct BitCursor {
    /// The bits that the scan has yet to pass.
    pub remaining: u64,
    /// Whether the scan goes from the lowest bit to the highest.
    pub ascends: bool,
}

impl BitCursor {
    /// Moves past the next bit that is set in `wanted`, and returns its index.
    #[inline(always)]
    pub(super) fn next_in(&mut self, wanted: u64) -> Option<usize> {
        let wanted = std::num::NonZeroU64::new(wanted & self.remaining)?;
        let bit = if self.ascends { wanted.trailing_zeros() } else { wanted.ilog2() };
        self.remaining &= if self.ascends { !1 << bit } else { (1 << bit) - 1 };
        Some(bit as usize)
    }

    /// The remaining bits that come before the next one set in `stops`.
    #[inline(always)]
    pub(super) fn remaining_before(mut self, stops: u64) -> u64 {
        let all = self.remaining;
        self.next_in(stops).map_or(all, |stop| all & !self.remaining & !(1 << stop))
    }

    /// Moves on to just beyond the furthest bit that is set in `bits`.
    #[inline(always)]
    pub(super) fn skip_past(&mut self, bits: u64) {
        let passed = if self.ascends {
            u64::MAX.unbounded_shr(bits.leading_zeros())
        } else {
            u64::MAX.unbounded_shl(bits.trailing_zeros())
        };
        self.remaining &= !passed;
    }
}
