//! Asks the processor to bring memory into its cache, while it goes on with other work.
//!
//! It is only a hint, which changes no result. Only x86-64 is asked: stable Rust has no way to ask the others.

/// The bytes in a line of the cache.
const LINE: usize = 64;

/// Asks for the line that an item starts in.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        prefetch_line(sse2, std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks for the lines of some small items. The processor has only so many requests under way, so a long
/// slice is best asked for in parts, with work in between.
#[inline(always)]
pub(crate) fn prefetch_all<T: bytemuck::Pod>(items: &[T]) {
    bytemuck::cast_slice::<T, u8>(items).iter().step_by(LINE).for_each(prefetch);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_line(_sse2: Sse2, address: *const i8) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address);
    }
);
