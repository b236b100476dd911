//! The value of a parameter, in the one form that files, sliders and components share.

use std::sync::Arc;

use bevy::prelude::*;

use super::sheet::Sheet;

/// How a file names the mouse pointer as a target.
pub const POINTER: &str = "pointer";
/// How a file asks for everything to be collected.
pub const ALL: &str = "all";

/// Public only for the macros' sake.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An optional parameter that is switched off.
    None,
    Bool(bool),
    Number(f32),
    Pair(Vec2),
    Numbers(Arc<[f32]>),
    /// One of a parameter's fixed choices.
    Word(&'static str),
    Text(Arc<str>),
    Color([u8; 3]),
    /// Animation tags for facing right, up, left and down. An empty one is not given, and four
    /// alike are one tag that is mirrored.
    Tags(Arc<[String; 4]>),
    Sheet(Arc<Sheet>),
}

/// A Rust type that a parameter can be stored as. Public only for the macros' sake.
#[doc(hidden)]
pub trait ParamValue: Sized {
    fn to_value(&self) -> Value;
    /// `None` if the value has another type, which validation has ruled out.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! plain_fields {
    ($($variant:ident: $field:ty),*) => {$(
        impl ParamValue for $field {
            fn to_value(&self) -> Value {
                Value::$variant(Clone::clone(self))
            }

            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant(inner) => Some(Clone::clone(inner)),
                    _ => None,
                }
            }
        }
    )*};
}

plain_fields!(
    Bool: bool,
    Number: f32,
    Pair: Vec2,
    Numbers: Arc<[f32]>,
    Text: Arc<str>,
    Color: [u8; 3],
    Tags: Arc<[String; 4]>,
    Sheet: Arc<Sheet>
);

impl<T: ParamValue> ParamValue for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::None => Some(None),
            other => T::from_value(other).map(Some),
        }
    }
}

impl ParamValue for u32 {
    fn to_value(&self) -> Value {
        Value::Number(*self as f32)
    }

    fn from_value(value: &Value) -> Option<Self> {
        f32::from_value(value).map(|number| number as u32)
    }
}

impl ParamValue for String {
    fn to_value(&self) -> Value {
        Value::Text(self.as_str().into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        Arc::<str>::from_value(value).map(|text| text.to_string())
    }
}

impl ParamValue for Rect {
    fn to_value(&self) -> Value {
        Value::Numbers([self.min.x, self.min.y, self.max.x, self.max.y].into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        match *Arc::<[f32]>::from_value(value)? {
            [x0, y0, x1, y1] => Some(Rect::new(x0, y0, x1, y1)),
            _ => None,
        }
    }
}

impl ParamValue for Arc<[Vec2]> {
    fn to_value(&self) -> Value {
        Value::Numbers(self.iter().flat_map(Vec2::to_array).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let numbers = Arc::<[f32]>::from_value(value)?;
        Some(numbers.chunks_exact(2).map(Vec2::from_slice).collect())
    }
}

/// Gives a `Copy` enum its words in a scene: `choices!(Gait { Walk = "walk", Run = "run" })`.
/// `Gait::WORDS` is then the list for [`ParamType::Choice`](crate::params::ParamType::Choice).
#[doc(hidden)]
#[macro_export]
macro_rules! __wanderlab_choices {
    ($name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $name {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            pub(crate) fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),*
                }
            }
        }

        impl $crate::params::ParamValue for $name {
            fn to_value(&self) -> $crate::params::Value {
                $crate::params::Value::Word(self.word())
            }

            fn from_value(value: &$crate::params::Value) -> Option<Self> {
                match value {
                    $($crate::params::Value::Word($word) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
