//! The cells of a span, or the rows of a tile, that a scan has yet to reach.

/// The bits of a word that a scan in one direction has yet to pass.
#[derive(Clone, Copy)]
pub(super) struct Ahead {
    pub bits: u64,
    pub ascends: bool,
}

impl Ahead {
    /// Goes on to the next of some bits.
    #[inline(always)]
    pub(super) fn take(&mut self, wanted: u64) -> Option<usize> {
        let wanted = std::num::NonZeroU64::new(wanted & self.bits)?;
        let bit = if self.ascends { wanted.trailing_zeros() } else { wanted.ilog2() };
        self.bits &= if self.ascends { !1 << bit } else { (1 << bit) - 1 };
        Some(bit as usize)
    }

    /// What lies ahead of it, short of the next of some bits.
    #[inline(always)]
    pub(super) fn before(mut self, stops: u64) -> u64 {
        let all = self.bits;
        self.take(stops).map_or(all, |stop| all & !self.bits & !(1 << stop))
    }

    /// The bits from its side of the word up to the last of some.
    #[inline(always)]
    pub(super) fn up_to(self, passed: u64) -> u64 {
        if self.ascends {
            u64::MAX.unbounded_shr(passed.leading_zeros())
        } else {
            u64::MAX.unbounded_shl(passed.trailing_zeros())
        }
    }
}
