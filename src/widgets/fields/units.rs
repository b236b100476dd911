//! The units that a number can be typed in.

use crate::scene::document::settings::View;
use crate::sim::replay::Stage;

/// The pixels in the lengths that depend on the scene.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub metre: f32,
    pub tile: f32,
}

impl Lengths {
    pub fn new(view: &View, stage: &Stage) -> Self {
        Self {
            metre: view.pixels_per_metre,
            tile: stage.arena.cell.min_element(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Plain,
    Length,
    Time,
    Mass,
    Angle,
}

/// A quantity that may be divided by a power of time, such as km/h.
#[derive(Clone, Copy)]
pub struct Unit {
    quantity: Quantity,
    per_time: i32,
    /// In pixels, seconds, kilograms and degrees.
    size: f64,
}

impl Unit {
    /// `name` is in lower case and has no spaces, and a square in it is written `^2` or `2`.
    pub fn named(name: &str, lengths: Lengths) -> Option<Self> {
        let name = &name.replace("per", "/");
        let Some((above, below)) = name.split_once('/') else {
            return Self::simple(name, lengths);
        };
        let squared = below.strip_suffix("^2").or(below.strip_suffix('2'));
        let twice = below
            .split_once('/')
            .filter(|(first, second)| first == second);
        let squared = squared.or(twice.map(|(first, _)| first));
        let per_time = if squared.is_some() { 2 } else { 1 };
        let time = Self::simple(squared.unwrap_or(below), lengths)?;
        let above = Self::simple(above, lengths)?;
        (time.quantity == Quantity::Time).then_some(Self {
            quantity: above.quantity,
            per_time,
            size: above.size / time.size.powi(per_time),
        })
    }

    fn simple(name: &str, lengths: Lengths) -> Option<Self> {
        let metre = f64::from(lengths.metre);
        let (quantity, size) = match name {
            "" | "x" | "*" => (Quantity::Plain, 1.0),
            "%" => (Quantity::Plain, 0.01),
            "px" | "pixel" | "pixels" => (Quantity::Length, 1.0),
            "tile" | "tiles" | "cell" | "cells" => (Quantity::Length, lengths.tile.into()),
            "mm" => (Quantity::Length, metre / 1000.0),
            "cm" => (Quantity::Length, metre / 100.0),
            "m" | "metre" | "metres" | "meter" | "meters" => (Quantity::Length, metre),
            "km" => (Quantity::Length, metre * 1000.0),
            "ms" => (Quantity::Time, 0.001),
            "s" | "sec" | "second" | "seconds" => (Quantity::Time, 1.0),
            // Published numbers are nearly always for 60 frames a second.
            "f" | "frame" | "frames" => (Quantity::Time, 1.0 / 60.0),
            "min" => (Quantity::Time, 60.0),
            "h" => (Quantity::Time, 3600.0),
            "g" => (Quantity::Mass, 0.001),
            "kg" => (Quantity::Mass, 1.0),
            "°" | "deg" | "degree" | "degrees" => (Quantity::Angle, 1.0),
            "rad" => (Quantity::Angle, 1.0_f64.to_degrees()),
            _ => return None,
        };
        Some(Self {
            quantity,
            per_time: 0,
            size,
        })
    }

    /// How many of `other` make one of this, if they measure the same thing.
    pub fn in_units_of(self, other: Self) -> Option<f64> {
        let is_alike = self.quantity == other.quantity && self.per_time == other.per_time;
        is_alike.then_some(self.size / other.size)
    }

    /// A pixel, or a pixel a second, in this unit. `None` if the unit has no length in it.
    pub fn pixel(self) -> Option<f64> {
        (self.quantity == Quantity::Length).then_some(1.0 / self.size)
    }
}
