//! [`Lanes`] in one 128-bit register, for SSE2 and NEON.
//!
//! Nine 16-bit lanes would need two registers, and twice the instructions. But a set of digits has
//! only nine bits, so each 32-bit word takes a whole band: three fields of ten bits, of which the
//! tenth catches a carry. The fourth word is padding.

use std::ops::{Add, BitAnd, BitOr, BitXor};

use super::grid::ALL_DIGITS;
use super::lanes::{Lanes, lane};
#[cfg(target_arch = "aarch64")]
use super::neon::Words;
#[cfg(target_arch = "x86_64")]
use super::sse2::Words;

#[derive(Clone, Copy)]
pub struct Packed(Words);

/// `value` in each field.
#[inline(always)]
fn fields(value: u16) -> Words {
    Words::from_array([u32::from(value) * (1 | 1 << 10 | 1 << 20); 4])
}

const CARRY: u16 = 1 << 9;
const FIELD: u16 = (1 << 10) - 1;

impl Packed {
    /// Has the carry bit in the fields that are not zero.
    #[inline(always)]
    fn carry_unless_zero(self) -> Self {
        self + Self::splat(ALL_DIGITS)
    }

    /// A mask of the fields whose carry bit is clear.
    #[inline(always)]
    fn lacks_carry(self) -> Self {
        let bit = fields(CARRY).without(self.0);
        Self(bit.sub(bit.shift_right::<9>()))
    }

    /// The bits of `mask` from `BITS` places higher up.
    #[inline(always)]
    fn bits<const BITS: i32>(self, mask: u16) -> Self {
        Self(self.0.shift_right::<BITS>()) & Self::splat(mask)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl $trait for Packed {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$instruction(other.0))
            }
        }
    };
}

operator!(Add, add, add);
operator!(BitAnd, bitand, and);
operator!(BitOr, bitor, or);
operator!(BitXor, bitxor, xor);

#[expect(clippy::cast_possible_truncation, reason = "a field has ten bits")]
impl Lanes for Packed {
    #[inline(always)]
    fn from_array(lanes: [u16; 16]) -> Self {
        let mut words = [0; 4];
        for (band, word) in words.iter_mut().enumerate().take(3) {
            for stack in 0..3 {
                *word |= u32::from(lanes[lane(band, stack)]) << (10 * stack);
            }
        }
        Self(Words::from_array(words))
    }

    #[inline(always)]
    fn to_array(self) -> [u16; 16] {
        let mut lanes = [0; 16];
        for (band, word) in self.0.to_array().into_iter().enumerate().take(3) {
            for stack in 0..3 {
                lanes[lane(band, stack)] = (word >> (10 * stack)) as u16 & FIELD;
            }
        }
        lanes
    }

    #[inline(always)]
    fn splat(value: u16) -> Self {
        Self(fields(value))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0.without(other.0))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(self.0.equals(other.0))
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.carry_unless_zero().lacks_carry()
    }

    #[inline(always)]
    fn any_is_zero(cells: [Self; 9]) -> Self {
        let mut carries = Self::splat(CARRY);
        for cell in cells {
            carries = carries & cell.carry_unless_zero();
        }
        carries.lacks_carry()
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(self.0.shift_left::<BITS>())
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        // Each octal digit counts its own bits, and then the three are added.
        let threes = self.bits::<1>(0o111) + self.bits::<2>(0o111) + (self & Self::splat(0o111));
        threes.bits::<3>(7) + threes.bits::<6>(7) + (threes & Self::splat(7))
    }

    #[inline(always)]
    fn rightward<const STEPS: usize>(self) -> Self {
        let turned = match STEPS {
            1 => self.0.shift_right::<10>().or(self.0.shift_left::<20>()),
            _ => self.0.shift_right::<20>().or(self.0.shift_left::<10>()),
        };
        Self(turned.and(fields(FIELD)))
    }

    #[inline(always)]
    fn downward<const STEPS: usize>(self) -> Self {
        Self(self.0.rotate_three::<STEPS>())
    }

    #[inline(always)]
    fn all(self) -> bool {
        let full = fields(ALL_DIGITS);
        self.0.and(full).equals(full).first_three_hold()
    }

    #[inline(always)]
    fn least(keys: [Self; 9]) -> u16 {
        let field = Words::from_array([u32::from(FIELD); 4]);
        let mut stacks = [field; 3];
        for Self(keys) in keys {
            stacks[0] = stacks[0].min(keys.and(field));
            stacks[1] = stacks[1].min(keys.shift_right::<10>().and(field));
            stacks[2] = stacks[2].min(keys.shift_right::<20>());
        }
        let mut bands = Words::from_array([0x7FFF; 4]);
        for (stack, keys) in (0..).zip(stacks) {
            let lanes = Words::from_array([stack, 4 + stack, 8 + stack, 0]);
            bands = bands.min(keys.shift_left::<4>().or(lanes));
        }
        let [a, b, c, _] = bands.to_array();
        a.min(b).min(c) as u16
    }
}
