//! Takes the place of the `inventory` crate in the page, and collects nothing.
//!
//! A default feature of `bevy_reflect`, which the lab cannot switch off, submits every reflected type
//! to it. The lab never asks for them, but the linker would have to keep them all.

#![no_std]

use core::iter::{Empty, empty};
use core::marker::PhantomData;

#[macro_export]
macro_rules! submit {
    ($($value:tt)*) => {};
}

pub use self::Collected::Nothing as iter;
pub use submit as collect;

pub enum Collected<T> {
    Nothing,
    Never(PhantomData<T>),
}

impl<T: 'static> IntoIterator for Collected<T> {
    type Item = &'static T;
    type IntoIter = Empty<&'static T>;

    fn into_iter(self) -> Self::IntoIter {
        empty()
    }
}
