//! The declaration of a parameter.

use super::scale::Scale;
use super::value::{ALL, POINTER, Value};

/// What everyone but the owning component needs to know about a parameter.
#[derive(Clone, Copy, Debug)]
pub struct ParamSpec {
    /// The path inside its table, such as `wander.speed`.
    pub key: &'static str,
    pub param_type: ParamType,
    pub help: &'static str,
    /// For an optional parameter, what having no value means.
    pub absent: Option<&'static str>,
    /// What the panel calls it, if that is not its name.
    pub label: Option<&'static str>,
    /// The panel keeps it folded away until it is asked for.
    pub is_advanced: bool,
}

impl ParamSpec {
    /// The key without its behaviour's prefix.
    pub fn name(&self) -> &'static str {
        self.key.rsplit('.').next().unwrap_or(self.key)
    }

    /// What to call it under its component's heading, such as `jump height`.
    pub fn label(&self) -> String {
        self.label.unwrap_or(self.name()).replace('_', " ")
    }

    /// What to call it anywhere else, such as `dash distance`.
    pub fn full_label(&self) -> String {
        match self.key.split_once('.') {
            Some(("control", _)) | None => self.label(),
            Some((component, _)) => format!("{} {}", component.replace('_', " "), self.label()),
        }
    }

    /// The help, without the sentences that are about writing it in a file.
    pub fn tooltip(&self) -> String {
        let is_about_files = |sentence: &&str| {
            sentence.contains(['[', '"'])
                || sentence.starts_with("Required")
                || sentence.starts_with("Left out")
        };
        let sentences = self.help.split_inclusive(". ");
        let plain: String = sentences.filter(|own| !is_about_files(own)).collect();
        plain.trim_end().replace('`', "").replace('_', " ")
    }

    /// Whether a file could have given this value.
    pub fn accepts(&self, value: &Value) -> bool {
        use ParamType as Type;

        let in_range = |scale: Scale, number: &f32| scale.check((*number).into()).is_ok();
        match (self.param_type, value) {
            (_, Value::None) => self.absent.is_some(),
            (Type::Number(scale) | Type::Score(scale), Value::Number(number)) => {
                in_range(scale, number)
            }
            (Type::Range(scale) | Type::Downward(scale) | Type::Pair(scale), Value::Pair(pair)) => {
                in_range(scale, &pair.x) && in_range(scale, &pair.y)
            }
            (Type::List(scale), Value::Numbers(numbers)) => {
                numbers.iter().all(|own| in_range(scale, own))
            }
            (Type::Choice(words), Value::Word(word)) => words.contains(word),
            (Type::Area | Type::Points(_), Value::Numbers(_))
            | (Type::Toggle, Value::Bool(_))
            | (Type::Color, Value::Color(_))
            | (Type::Text | Type::Kind | Type::KindOrZone | Type::Target, Value::Text(_))
            | (Type::Target, Value::Pair(_) | Value::Word(POINTER))
            | (Type::Score(_), Value::Word(ALL))
            | (Type::Sheet, Value::Sheet(_))
            | (Type::Tags, Value::Tags(_)) => true,
            _ => false,
        }
    }
}

/// How a parameter is written in a file and shown in the panel. Each names the field that it needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ParamType {
    /// An `f32`, or with [`Scale::whole`] a `u32`.
    Number(Scale),
    /// A number, or `[low, high]` to draw from. A `Vec2`.
    Range(Scale),
    /// A number meaning "downward", or `[x, y]`. A `Vec2`.
    Downward(Scale),
    /// `[x, y]`. A `Vec2`.
    Pair(Scale),
    /// `[x0, y0, x1, y1]`. A `Rect`.
    Area,
    /// A `bool`.
    Toggle,
    /// One of these words. An enum that [`choices!`](crate::params::choices) has named.
    Choice(&'static [&'static str]),
    /// `"#rrggbb"`. A `[u8; 3]`.
    Color,
    /// A `String`.
    Text,
    /// The pointer, a kind or `[x, y]`. A [`Target`](crate::behaviours::Target).
    Target,
    #[doc(hidden)]
    List(Scale),
    /// At least this many of `[x, y]`.
    #[doc(hidden)]
    Points(usize),
    #[doc(hidden)]
    Kind,
    #[doc(hidden)]
    KindOrZone,
    /// A whole number, or `"all"`.
    #[doc(hidden)]
    Score(Scale),
    #[doc(hidden)]
    Sheet,
    #[doc(hidden)]
    Tags,
}

impl ParamType {
    /// A value as one number, if it can be: gravity is its downward pull, and a range its middle.
    pub(crate) fn number_in(self, value: &Value) -> Option<f32> {
        match (self, value) {
            (_, Value::Number(number)) => Some(*number),
            (Self::Downward(_), Value::Pair(pull)) => Some(-pull.y),
            (Self::Range(_), Value::Pair(ends)) => Some(ends.x.midpoint(ends.y)),
            _ => None,
        }
    }

    /// `value`, changed so that it reads as this number.
    pub(crate) fn with_number(self, value: &Value, number: f32) -> Value {
        match (self, value) {
            (Self::Downward(_), Value::Pair(pull)) => Value::Pair(pull.with_y(0.0 - number)),
            (Self::Range(_), _) => Value::Pair([number; 2].into()),
            _ => Value::Number(number),
        }
    }

    pub(crate) fn scale(&self) -> Option<Scale> {
        match *self {
            Self::Number(scale)
            | Self::Range(scale)
            | Self::Downward(scale)
            | Self::Pair(scale)
            | Self::List(scale)
            | Self::Score(scale) => Some(scale),
            Self::Area | Self::Target => Some(Scale::COORDINATE),
            _ => None,
        }
    }

    /// Whether its text, if it has any, is the name of a kind.
    pub(crate) fn names_kind(&self) -> bool {
        matches!(self, Self::Kind | Self::Target)
    }
}

/// A getter and a setter.
pub type Access<T> = (fn(&T) -> Value, fn(&mut T, &Value));

/// A parameter of `T`. Its default is its value in `T::default()`.
pub struct Param<T> {
    spec: ParamSpec,
    access: Access<T>,
    applies: fn(&T) -> bool,
}

impl<T> Param<T> {
    /// `key` is its path in a kind's table, such as `jetpack.thrust`, and `access` comes from
    /// [`field!`](crate::params::field).
    pub const fn new(
        key: &'static str,
        access: Access<T>,
        param_type: ParamType,
        help: &'static str,
    ) -> Self {
        let spec = ParamSpec {
            key,
            param_type,
            help,
            absent: None,
            label: None,
            is_advanced: false,
        };
        Self {
            spec,
            access,
            applies: |_| true,
        }
    }

    /// For a field that is an `Option`. `absent` says what `None` means, such as "no limit".
    #[must_use]
    pub const fn optional(mut self, absent: &'static str) -> Self {
        self.spec.absent = Some(absent);
        self
    }

    /// The panel leaves the parameter out while it has no effect.
    #[must_use]
    pub const fn only_if(mut self, applies: fn(&T) -> bool) -> Self {
        self.applies = applies;
        self
    }

    #[must_use]
    pub(crate) const fn labelled(mut self, label: &'static str) -> Self {
        self.spec.label = Some(label);
        self
    }

    #[must_use]
    pub(crate) const fn advanced(mut self) -> Self {
        self.spec.is_advanced = true;
        self
    }
}

/// Names the field of `Self` that a [`Param`] reads and writes: `field!(speed)`, `field!(0)` or
/// `field!(jump.height)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __wanderlab_field {
    ($($path:tt)+) => {
        (
            |owner: &Self| $crate::params::ParamValue::to_value(&owner.$($path)+),
            |owner: &mut Self, value| {
                if let Some(value) = $crate::params::ParamValue::from_value(value) {
                    owner.$($path)+ = value;
                }
            },
        )
    };
}

/// A type that declares parameters. Every [`Behaviour`](super::Behaviour) is one, and so are the
/// goal and the scene's settings.
pub trait Tunable: Clone + Default + 'static {
    const PARAMS: &[Param<Self>];
}

/// A [`Tunable`] with its type erased. Parameters go by their place in `PARAMS`.
pub trait DynParams {
    fn count(&self) -> usize;
    fn spec(&self, index: usize) -> &'static ParamSpec;
    fn get(&self, index: usize) -> Value;
    fn default_of(&self, index: usize) -> Value;
    fn set(&mut self, index: usize, value: &Value);
    fn applies(&self, index: usize) -> bool;
    /// The values to set, in order, to turn this into `new`, which is of the same type.
    fn changes_to(&self, new: &dyn DynParams) -> Vec<(usize, Value)>;

    fn specs(&self) -> Vec<&'static ParamSpec> {
        (0..self.count()).map(|index| self.spec(index)).collect()
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        (0..self.count()).find(|&index| self.spec(index).key == key)
    }
}

pub fn spec_of<T: Tunable>(index: usize) -> &'static ParamSpec {
    &T::PARAMS[index].spec
}

impl<T: Tunable> DynParams for T {
    fn changes_to(&self, new: &dyn DynParams) -> Vec<(usize, Value)> {
        // Setting one value can change another, as a new sheet drops the old tags.
        let mut working = self.clone();
        let mut changes = Vec::new();
        for index in 0..new.count() {
            let value = new.get(index);
            // An outline of another form is not set to nothing, but replaced.
            let can_be_set = value != Value::None || new.spec(index).absent.is_some();
            if can_be_set && (value != self.get(index) || value != working.get(index)) {
                working.set(index, &value);
                changes.push((index, value));
            }
        }
        changes
    }

    fn count(&self) -> usize {
        T::PARAMS.len()
    }

    fn spec(&self, index: usize) -> &'static ParamSpec {
        spec_of::<T>(index)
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
