//! SIMD helpers: eight numbers at a time, with the widest instructions that the processor has.
//!
//! Adding, multiplying, dividing and square roots give the same bits at any width. Fused
//! multiply-adds, `min` and `max` do not, so kernels leave those alone.

use bevy::prelude::*;
use fearless_simd::f32x4;
pub use fearless_simd::prelude::*;
pub use fearless_simd::{f32x8, mask32x8};

pub const LANES: usize = 8;

/// Compiles `$kernel` for each instruction set, and runs the best. All that it calls must be
/// `#[inline(always)]` to share in that.
macro_rules! widest {
    ($simd:pat => $kernel:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $kernel)
    };
}

pub(crate) use widest;

/// Transposes eight rows, so that each result holds one of x, y, z and w for all of them.
#[inline(always)]
pub fn columns<S: Simd>(simd: S, row: impl Fn(usize) -> Vec4) -> [f32x8<S>; 4] {
    let rows = [
        row(0),
        row(1),
        row(2),
        row(3),
        row(4),
        row(5),
        row(6),
        row(7),
    ];
    let (xz_low, yw_low) = join(simd, rows[0], rows[1]).deinterleave(join(simd, rows[2], rows[3]));
    let (xz_high, yw_high) =
        join(simd, rows[4], rows[5]).deinterleave(join(simd, rows[6], rows[7]));
    let (x, z) = xz_low.deinterleave(xz_high);
    let (y, w) = yw_low.deinterleave(yw_high);
    [x, y, z, w]
}

#[inline(always)]
fn join<S: Simd>(simd: S, low: Vec4, high: Vec4) -> f32x8<S> {
    f32x4::load_array(simd, low.to_array()).combine(f32x4::load_array(simd, high.to_array()))
}

/// The eight vectors that have these parts.
#[inline(always)]
pub fn vectors<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> [Vec2; LANES] {
    let (low, high) = x.interleave(y);
    let parts: [[f32; 2]; LANES] = bytemuck::cast([low.to_array(), high.to_array()]);
    parts.map(Vec2::from_array)
}

/// `value.max(least)`, with the same answer everywhere for a zero or a NaN.
#[inline(always)]
pub fn at_least<S: Simd>(value: f32x8<S>, least: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let least = least.simd_into(value.simd);
    value.simd_gt(least).select(value, least)
}

/// The indices of the set bits of `mask`, from the lowest.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}
