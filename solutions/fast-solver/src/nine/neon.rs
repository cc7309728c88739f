//! Four 32-bit words in one NEON register, which every aarch64 processor has.

#![expect(unsafe_code, reason = "vector instructions")]

#[allow(clippy::wildcard_imports, reason = "every name ends with its type")]
use std::arch::aarch64::*;
use std::mem::transmute;

#[derive(Clone, Copy)]
pub struct Words(uint32x4_t);

macro_rules! neon {
    ($instructions:expr) => {
        // SAFETY: this module is compiled only for targets with NEON, and takes no pointer.
        unsafe { $instructions }
    };
}

impl Words {
    #[inline(always)]
    pub fn from_array(words: [u32; 4]) -> Self {
        // SAFETY: both types are 16 bytes, of which any pattern is valid.
        Self(unsafe { transmute::<[u32; 4], uint32x4_t>(words) })
    }

    #[inline(always)]
    pub fn to_array(self) -> [u32; 4] {
        // SAFETY: as in `from_array`.
        unsafe { transmute::<uint32x4_t, [u32; 4]>(self.0) }
    }

    #[inline(always)]
    pub fn add(self, other: Self) -> Self {
        Self(neon!(vaddq_u32(self.0, other.0)))
    }

    #[inline(always)]
    pub fn sub(self, other: Self) -> Self {
        Self(neon!(vsubq_u32(self.0, other.0)))
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(neon!(vandq_u32(self.0, other.0)))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(neon!(vorrq_u32(self.0, other.0)))
    }

    #[inline(always)]
    pub fn xor(self, other: Self) -> Self {
        Self(neon!(veorq_u32(self.0, other.0)))
    }

    /// `self & !other`.
    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(neon!(vbicq_u32(self.0, other.0)))
    }

    /// A mask.
    #[inline(always)]
    pub fn equals(self, other: Self) -> Self {
        Self(neon!(vceqq_u32(self.0, other.0)))
    }

    /// For numbers below 2¹⁵.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(neon!(vminq_u32(self.0, other.0)))
    }

    #[inline(always)]
    pub fn shift_left<const BITS: i32>(self) -> Self {
        Self(neon!(vshlq_n_u32::<BITS>(self.0)))
    }

    #[inline(always)]
    pub fn shift_right<const BITS: i32>(self) -> Self {
        Self(neon!(vshrq_n_u32::<BITS>(self.0)))
    }

    /// Gives each of the first three words the one `STEPS` (1 or 2) after it, wrapping round.
    #[inline(always)]
    pub fn rotate_three<const STEPS: usize>(self) -> Self {
        let words = self.to_array();
        Self::from_array([
            words[STEPS],
            words[(STEPS + 1) % 3],
            words[(STEPS + 2) % 3],
            words[3],
        ])
    }

    /// Of a mask.
    #[inline(always)]
    pub fn first_three_hold(self) -> bool {
        let padded = self.or(Self::from_array([0, 0, 0, u32::MAX]));
        neon!(vminvq_u32(padded.0)) != 0
    }
}
