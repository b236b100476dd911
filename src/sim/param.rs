//! Parameters. Each is declared once; its slider, validation, `--set` and docs derive from that.

use super::limits::MAX_MAGNITUDE;
use super::value::Value;

/// What everyone but the owning component needs to know about a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The path inside its table, such as `wander.speed`.
    pub key: &'static str,
    pub form: Form,
    pub help: &'static str,
    /// For an optional parameter, what leaving it out means.
    pub absent: Option<&'static str>,
}

impl Spec {
    /// The key without its behaviour's prefix.
    pub fn name(&self) -> &'static str {
        self.key.rsplit('.').next().unwrap_or(self.key)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Number(Scale),
    /// A number, or `[low, high]` to draw from. Held as a pair.
    Range(Scale),
    /// A number meaning "downward", or `[x, y]`. Held as a pair.
    Downward(Scale),
    Pair(Scale),
    /// `[x0, y0, x1, y1]`.
    Area,
    List(Scale),
    Toggle,
    Choice(&'static [&'static str]),
    Color,
    Text,
    Kind,
    /// The pointer, a kind or `[x, y]`.
    Target,
    Sheet,
    Tags,
}

impl Form {
    pub fn scale(&self) -> Option<Scale> {
        match *self {
            Self::Number(scale)
            | Self::Range(scale)
            | Self::Downward(scale)
            | Self::Pair(scale)
            | Self::List(scale) => Some(scale),
            Self::Area | Self::Target => Some(Scale::COORDINATE),
            _ => None,
        }
    }
}

/// The unit and the extent of a number.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub unit: &'static str,
    pub slider: (f32, f32),
    pub limit: (f32, f32),
    pub whole: bool,
}

impl Scale {
    pub const COORDINATE: Self = Self::new("px", 0.0, 1280.0).signed();
    pub const SHARE: Self = Self::new("", 0.0, 1.0).limit(0.0, 1.0);
    pub const SPEED: Self = Self::new("px/s", 0.0, 600.0);

    pub const fn new(unit: &'static str, low: f32, high: f32) -> Self {
        Self { unit, slider: (low, high), limit: (0.0, MAX_MAGNITUDE), whole: false }
    }

    pub const fn limit(mut self, low: f32, high: f32) -> Self {
        self.limit = (low, high);
        self
    }

    pub const fn at_least(self, low: f32) -> Self {
        self.limit(low, MAX_MAGNITUDE)
    }

    pub const fn signed(self) -> Self {
        self.at_least(-MAX_MAGNITUDE)
    }

    pub const fn whole(mut self) -> Self {
        self.whole = true;
        self
    }

    /// Accepts `number`, or says what would be accepted.
    pub fn check(&self, number: f64) -> Result<f32, String> {
        let (low, high) = self.limit;
        let single = number as f32;
        if !(low..=high).contains(&single) {
            let unit = if self.unit.is_empty() { String::new() } else { format!(" {}", self.unit) };
            let given = if single.abs() < 1e12 { format!("{number}") } else { format!("{number:e}") };
            return Err(format!("{given} is out of range; use a number from {low} to {high}{unit}"));
        }
        if self.whole && number.fract() != 0.0 {
            return Err(format!("{number} is not a whole number; write {}", number.round()));
        }
        Ok(single)
    }
}

pub type Access<T> = (fn(&T) -> Value, fn(&mut T, &Value));

/// A parameter of `T`. Its default is its value in `T::default()`.
pub struct Param<T> {
    pub spec: Spec,
    access: Access<T>,
    applies: fn(&T) -> bool,
}

impl<T> Param<T> {
    pub const fn new(key: &'static str, access: Access<T>, form: Form, help: &'static str) -> Self {
        Self { spec: Spec { key, form, help, absent: None }, access, applies: |_| true }
    }

    pub const fn optional(mut self, absent: &'static str) -> Self {
        self.spec.absent = Some(absent);
        self
    }

    /// The panel leaves the parameter out while it has no effect.
    pub const fn only_if(mut self, applies: fn(&T) -> bool) -> Self {
        self.applies = applies;
        self
    }
}

/// The [`Access`] to a plain field.
macro_rules! field {
    ($name:tt) => {
        (
            |owner: &Self| $crate::sim::value::Field::to_value(&owner.$name),
            |owner: &mut Self, value| {
                if let Some(value) = $crate::sim::value::Field::from_value(value) {
                    owner.$name = value;
                }
            },
        )
    };
}
pub(crate) use field;

/// A type that declares parameters.
pub trait Tunable: Default + 'static {
    const PARAMS: &[Param<Self>];
}

/// A [`Tunable`] with its type erased. Parameters go by their place in `PARAMS`.
pub trait Knobs {
    fn count(&self) -> usize;
    fn spec(&self, index: usize) -> &'static Spec;
    fn get(&self, index: usize) -> Value;
    fn default_of(&self, index: usize) -> Value;
    fn set(&mut self, index: usize, value: &Value);
    fn applies(&self, index: usize) -> bool;

    fn specs(&self) -> Vec<&'static Spec> {
        (0..self.count()).map(|index| self.spec(index)).collect()
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        (0..self.count()).find(|&index| self.spec(index).key == key)
    }
}

impl<T: Tunable> Knobs for T {
    fn count(&self) -> usize {
        T::PARAMS.len()
    }

    fn spec(&self, index: usize) -> &'static Spec {
        &T::PARAMS[index].spec
    }

    fn get(&self, index: usize) -> Value {
        (T::PARAMS[index].access.0)(self)
    }

    fn default_of(&self, index: usize) -> Value {
        T::default().get(index)
    }

    fn set(&mut self, index: usize, value: &Value) {
        (T::PARAMS[index].access.1)(self, value);
    }

    fn applies(&self, index: usize) -> bool {
        (T::PARAMS[index].applies)(self)
    }
}
