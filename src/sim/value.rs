//! The value of a parameter, in the one form that files, sliders and components share.

use std::sync::Arc;

use bevy::prelude::*;

use super::sheet::Sheet;

#[derive(Clone, Debug, PartialEq)]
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

/// A Rust type that a parameter can be stored as.
pub trait Field: Sized {
    fn to_value(&self) -> Value;
    /// `None` if the value has another form, which validation has ruled out.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! plain_fields {
    ($($variant:ident: $field:ty),*) => {$(
        impl Field for $field {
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

impl<T: Field> Field for Option<T> {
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

impl Field for Rect {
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

/// Gives an enum its words in the scene file.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $name {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            pub(crate) fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),*
                }
            }
        }

        impl $crate::sim::value::Field for $name {
            fn to_value(&self) -> $crate::sim::value::Value {
                $crate::sim::value::Value::Word(self.word())
            }

            fn from_value(value: &$crate::sim::value::Value) -> Option<Self> {
                match value {
                    $($crate::sim::value::Value::Word($word) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use words;
