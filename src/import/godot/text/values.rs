//! The values in a Godot file, as our own types. Each is `None` or empty for another type.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy::prelude::*;
use tscn::Value;

pub trait ValueExt {
    fn number(&self) -> Option<f32>;
    fn flag(&self) -> Option<bool>;
    /// Of a string, a `StringName` or a `NodePath`.
    fn text(&self) -> Option<&str>;
    /// Of an array, or of a constructor such as `Vector2(1, 2)`.
    fn items(&self) -> &[Value];
    fn entries(&self) -> &[(Value, Value)];

    fn entry(&self, key: &str) -> Option<&Value> {
        let mut entries = self.entries().iter();
        let (_, value) = entries.find(|(own, _)| own.text() == Some(key))?;
        Some(value)
    }

    fn numbers<const COUNT: usize>(&self) -> Option<[f32; COUNT]> {
        let items: &[Value; COUNT] = self.items().try_into().ok()?;
        let mut numbers = [0.0; COUNT];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number()?;
        }
        Some(numbers)
    }

    fn vector(&self) -> Option<Vec2> {
        self.numbers().map(Vec2::from)
    }

    fn rect(&self) -> Option<Rect> {
        let [x, y, width, height] = self.numbers()?;
        Some(Rect::new(x, y, x + width, y + height))
    }

    /// Of a `PackedVector2Array`.
    fn points(&self) -> Vec<Vec2> {
        let (pairs, _) = self.items().as_chunks::<2>();
        let point = |[x, y]: &[Value; 2]| Some(Vec2::new(x.number()?, y.number()?));
        pairs.iter().filter_map(point).collect()
    }

    /// Of a `PackedByteArray`, or of a `PackedInt32Array` with each number's low byte first.
    fn bytes(&self, bytes_a_number: usize) -> Option<Vec<u8>> {
        if let [Value::Str(packed)] = self.items() {
            return STANDARD.decode(packed).ok();
        }
        let mut bytes = Vec::new();
        for item in self.items() {
            bytes.extend(&(item.as_num()? as i64).to_le_bytes()[..bytes_a_number]);
        }
        Some(bytes)
    }
}

impl ValueExt for Value {
    fn number(&self) -> Option<f32> {
        Some(self.as_num()? as f32).filter(|number| number.is_finite())
    }

    fn flag(&self) -> Option<bool> {
        match self {
            Self::Ident(word) => word.parse().ok(),
            _ => None,
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Self::Str(text) | Self::Name(text) => Some(text),
            Self::Call { name, args } if name == "NodePath" => args.first()?.as_str(),
            _ => None,
        }
    }

    fn items(&self) -> &[Value] {
        match self {
            Self::Array(items) | Self::TypedArray { items, .. } => items,
            Self::Call { args, .. } => args,
            _ => &[],
        }
    }

    fn entries(&self) -> &[(Value, Value)] {
        match self {
            Self::Dict(entries) | Self::TypedDict { entries, .. } => entries,
            _ => &[],
        }
    }
}
