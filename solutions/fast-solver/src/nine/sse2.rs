//! Four 32-bit words in one SSE2 register, which every x86-64 processor has.

#![expect(unsafe_code, reason = "vector instructions")]

#[allow(clippy::wildcard_imports, reason = "every name starts with _mm")]
use std::arch::x86_64::*;
use std::mem::transmute;

#[derive(Clone, Copy)]
pub struct Words(__m128i);

macro_rules! sse2 {
    ($instructions:expr) => {
        // SAFETY: this module is compiled only for targets with SSE2, and takes no pointer.
        unsafe { $instructions }
    };
}

impl Words {
    #[inline(always)]
    pub fn from_array(words: [u32; 4]) -> Self {
        // SAFETY: both types are 16 bytes, of which any pattern is valid.
        Self(unsafe { transmute::<[u32; 4], __m128i>(words) })
    }

    #[inline(always)]
    pub fn to_array(self) -> [u32; 4] {
        // SAFETY: as in `from_array`.
        unsafe { transmute::<__m128i, [u32; 4]>(self.0) }
    }

    #[inline(always)]
    pub fn add(self, other: Self) -> Self {
        Self(sse2!(_mm_add_epi32(self.0, other.0)))
    }

    #[inline(always)]
    pub fn sub(self, other: Self) -> Self {
        Self(sse2!(_mm_sub_epi32(self.0, other.0)))
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(sse2!(_mm_and_si128(self.0, other.0)))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(sse2!(_mm_or_si128(self.0, other.0)))
    }

    #[inline(always)]
    pub fn xor(self, other: Self) -> Self {
        Self(sse2!(_mm_xor_si128(self.0, other.0)))
    }

    /// `self & !other`.
    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(sse2!(_mm_andnot_si128(other.0, self.0)))
    }

    /// A mask.
    #[inline(always)]
    pub fn equals(self, other: Self) -> Self {
        Self(sse2!(_mm_cmpeq_epi32(self.0, other.0)))
    }

    /// For numbers below 2¹⁵.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(sse2!(_mm_min_epi16(self.0, other.0)))
    }

    #[inline(always)]
    pub fn shift_left<const BITS: i32>(self) -> Self {
        Self(sse2!(_mm_slli_epi32::<BITS>(self.0)))
    }

    #[inline(always)]
    pub fn shift_right<const BITS: i32>(self) -> Self {
        Self(sse2!(_mm_srli_epi32::<BITS>(self.0)))
    }

    /// Gives each of the first three words the one `STEPS` (1 or 2) after it, wrapping round.
    #[inline(always)]
    pub fn rotate_three<const STEPS: usize>(self) -> Self {
        // Two bits name each place's source.
        Self(sse2!(match STEPS {
            1 => _mm_shuffle_epi32::<0b11_00_10_01>(self.0),
            _ => _mm_shuffle_epi32::<0b11_01_00_10>(self.0),
        }))
    }

    /// Of a mask.
    #[inline(always)]
    pub fn first_three_hold(self) -> bool {
        // A bit for each byte.
        sse2!(_mm_movemask_epi8(self.0)) & 0xFFF == 0xFFF
    }
}
