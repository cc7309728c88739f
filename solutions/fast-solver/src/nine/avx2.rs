//! [`Lanes`] in one AVX2 register.
//!
//! No pointer is involved. What the compiler cannot check is that the processor has AVX2:
//! `Avx2` is private to this module, and only [`solve`] uses it, after asking.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

#[allow(clippy::wildcard_imports, reason = "every name starts with _mm")]
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, BitXor};

use super::lanes::{LANE_NUMBERS, Lanes};

/// Gives `None` on a processor without AVX2.
pub fn solve(puzzle: &[u8; 81], limit: usize) -> Option<Vec<Vec<u8>>> {
    #[target_feature(enable = "avx2")]
    fn search(puzzle: &[u8; 81], limit: usize) -> Vec<Vec<u8>> {
        super::search::<Avx2>(puzzle, limit)
    }
    // SAFETY: the call is made only if the processor has AVX2.
    is_x86_feature_detected!("avx2").then(|| unsafe { search(puzzle, limit) })
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: methods of `Avx2` run only below `solve`, which has found AVX2.
        unsafe { $instructions }
    };
}

macro_rules! operator {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl $trait for Avx2 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($instruction(self.0, other.0)))
            }
        }
    };
}

operator!(Add, add, _mm256_add_epi16);
operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);

impl Avx2 {
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_epi16(self.0, other.0)))
    }

    /// The least of each block's nine cells.
    #[inline(always)]
    fn block_min(cells: &[Self; 9]) -> Self {
        let top = cells[0].min(cells[1]).min(cells[2]);
        let middle = cells[3].min(cells[4]).min(cells[5]);
        top.min(middle).min(cells[6].min(cells[7]).min(cells[8]))
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn from_array(lanes: [u16; 16]) -> Self {
        // SAFETY: both types are 32 bytes, of which any pattern is valid.
        Self(unsafe { transmute::<[u16; 16], __m256i>(lanes) })
    }

    #[inline(always)]
    fn to_array(self) -> [u16; 16] {
        // SAFETY: as in `from_array`.
        unsafe { transmute::<__m256i, [u16; 16]>(self.0) }
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(avx2!(_mm256_andnot_si256(other.0, self.0)))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi16(self.0, other.0)))
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equals(Self::splat(0))
    }

    #[inline(always)]
    fn any_is_zero(cells: [Self; 9]) -> Self {
        Self::block_min(&cells).is_zero()
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(avx2!(_mm256_slli_epi16::<BITS>(self.0)))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        // Bits 0 to 3 and bits 4 to 7 are looked up in a table; bit 8 is its own count.
        avx2!({
            let table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let table = _mm256_broadcastsi128_si256(table);
            let low = _mm256_shuffle_epi8(table, (self & Self::splat(0xF)).0);
            let high = _mm256_shuffle_epi8(table, _mm256_srli_epi16::<4>(self.0));
            Self(low) + Self(high) + Self(_mm256_srli_epi16::<8>(self.0))
        })
    }

    #[inline(always)]
    fn rightward<const STEPS: usize>(self) -> Self {
        Self(avx2!(match STEPS {
            1 => _mm256_shufflehi_epi16::<BY_ONE>(_mm256_shufflelo_epi16::<BY_ONE>(self.0)),
            _ => _mm256_shufflehi_epi16::<BY_TWO>(_mm256_shufflelo_epi16::<BY_TWO>(self.0)),
        }))
    }

    #[inline(always)]
    fn downward<const STEPS: usize>(self) -> Self {
        Self(avx2!(match STEPS {
            1 => _mm256_permute4x64_epi64::<BY_ONE>(self.0),
            _ => _mm256_permute4x64_epi64::<BY_TWO>(self.0),
        }))
    }

    #[inline(always)]
    fn all(self) -> bool {
        // Two bits for each lane.
        const BLOCKS: i32 = 0x003F_3F3F;
        avx2!(_mm256_movemask_epi8(self.0)) & BLOCKS == BLOCKS
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss)]
    fn least(keys: [Self; 9]) -> u16 {
        let blocks = Self::block_min(&keys).shift_left::<4>() | Self::from_array(LANE_NUMBERS);
        avx2!({
            let upper = _mm256_extracti128_si256::<1>(blocks.0);
            let halves = _mm_min_epu16(_mm256_castsi256_si128(blocks.0), upper);
            _mm_cvtsi128_si32(_mm_minpos_epu16(halves)) as u16
        })
    }
}

/// Shuffles that rotate the first three of four places. Two bits name each place's source.
const BY_ONE: i32 = 0b11_00_10_01;
const BY_TWO: i32 = 0b11_01_00_10;
