//! A small file cannot ask for unbounded time or memory.

mod reading;
mod ticks;
