//! One small value for one pair of word positions, packed into 32 bits.

use crate::corpus::MAX_WORDS;
use fearless_simd::{prelude::*, u32x8};

/// The value that stands for 1. Counts are whole multiples of 1/255, so that adding and taking them
/// away is exact in any order.
pub(super) const ONE: f32 = 255.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell(pub u32);

const _: () = assert!(MAX_WORDS <= 1 << 12);

impl Cell {
    pub fn new(source: usize, target: usize, value: u8) -> Self {
        Self((source << 20 | target << 8) as u32 | u32::from(value))
    }

    /// Eight cells of one source word.
    #[inline(always)]
    pub fn pack<S: Simd>(source: usize, targets: u32x8<S>, values: u32x8<S>) -> u32x8<S> {
        targets << 8 | values | (source as u32) << 20
    }

    #[inline(always)]
    pub fn source(self) -> usize {
        (self.0 >> 20) as usize
    }

    #[inline(always)]
    pub fn target(self) -> usize {
        (self.0 >> 8 & 0xFFF) as usize
    }

    #[inline(always)]
    pub fn value(self) -> u8 {
        self.0 as u8
    }
}
