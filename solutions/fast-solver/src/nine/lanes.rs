//! A small number for each of the nine blocks, and what can be done to all nine at once.

use std::array;
use std::ops::{Add, BitAnd, BitOr, BitXor};

use super::grid::ALL_DIGITS;

/// A vector has 16 lanes, seen as 4×4. The blocks take the top left 3×3 of them; the others are
/// padding, which never moves into a block's lane and is never looked at.
pub const fn lane(band: usize, stack: usize) -> usize {
    4 * band + stack
}

/// Every operation works lane by lane, unless it says otherwise. A lane is sure to have only ten
/// bits: a larger sum may carry into the next block of its band.
/// A *mask* has every digit's bit in the lanes where something holds, and is zero in the others.
pub trait Lanes:
    Copy + Add<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn from_array(lanes: [u16; 16]) -> Self;
    fn to_array(self) -> [u16; 16];
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// A mask for `all`: one block that differs may clear its whole band.
    fn equals(self, other: Self) -> Self;
    /// A mask, for sets of digits.
    fn is_zero(self) -> Self;
    /// A mask of the blocks in which one of the nine sets is empty.
    fn any_is_zero(cells: [Self; 9]) -> Self;
    fn shift_left<const BITS: i32>(self) -> Self;
    /// For sets of digits.
    fn count_ones(self) -> Self;
    /// Gives each block the lane of the one `STEPS` (1 or 2) to its right, wrapping round.
    fn rightward<const STEPS: usize>(self) -> Self;
    /// Gives each block the lane of the one `STEPS` (1 or 2) below it, wrapping round.
    fn downward<const STEPS: usize>(self) -> Self;
    /// Whether this mask holds in all nine blocks.
    fn all(self) -> bool;
    /// The least of all 81 keys, followed by four bits for the first lane that has it.
    fn least(keys: [Self; 9]) -> u16;

    #[inline(always)]
    fn splat(value: u16) -> Self {
        Self::from_array([value; 16])
    }

    /// For sets of digits. In nine bits, to add `ALL_DIGITS` is to subtract 1.
    #[inline(always)]
    fn without_lowest_bit(self) -> Self {
        self & (self + Self::splat(ALL_DIGITS))
    }
}

/// Each block's lane has its own number, and the padding all ones.
pub const LANE_NUMBERS: [u16; 16] = {
    const X: u16 = u16::MAX;
    [0, 1, 2, X, 4, 5, 6, X, 8, 9, 10, X, X, X, X, X]
};

/// Plain loops, for processors with none of the vectors that have code of their own.
#[derive(Clone, Copy)]
pub struct Portable([u16; 16]);

impl Portable {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        for (a, b) in self.0.iter_mut().zip(other.0) {
            *a = combine(*a, b);
        }
        self
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $function:ident) => {
        impl $trait for Portable {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u16::$function)
            }
        }
    };
}

operator!(Add, add, wrapping_add);
operator!(BitAnd, bitand, bitand);
operator!(BitOr, bitor, bitor);
operator!(BitXor, bitxor, bitxor);

impl Lanes for Portable {
    #[inline(always)]
    fn from_array(lanes: [u16; 16]) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    fn to_array(self) -> [u16; 16] {
        self.0
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { u16::MAX } else { 0 })
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equals(Self::splat(0))
    }

    #[inline(always)]
    fn any_is_zero(cells: [Self; 9]) -> Self {
        cells
            .into_iter()
            .map(Self::is_zero)
            .fold(Self::splat(0), Self::bitor)
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        self.zip(self, |a, _| a << BITS)
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "it is at most 16")]
    fn count_ones(self) -> Self {
        self.zip(self, |a, _| a.count_ones() as u16)
    }

    #[inline(always)]
    fn rightward<const STEPS: usize>(self) -> Self {
        Self(array::from_fn(|k| {
            self.0[lane(k / 4, rotated::<STEPS>(k % 4))]
        }))
    }

    #[inline(always)]
    fn downward<const STEPS: usize>(self) -> Self {
        Self(array::from_fn(|k| {
            self.0[lane(rotated::<STEPS>(k / 4), k % 4)]
        }))
    }

    #[inline(always)]
    fn all(self) -> bool {
        (0..9).all(|block| self.0[lane(block / 3, block % 3)] != 0)
    }

    #[inline(always)]
    fn least(keys: [Self; 9]) -> u16 {
        let numbered = keys.map(|keys| keys.shift_left::<4>() | Self(LANE_NUMBERS));
        numbered
            .into_iter()
            .flat_map(Self::to_array)
            .fold(u16::MAX, u16::min)
    }
}

/// Rotates the first three of four places.
const fn rotated<const STEPS: usize>(place: usize) -> usize {
    if place < 3 {
        (place + STEPS) % 3
    } else {
        place
    }
}
