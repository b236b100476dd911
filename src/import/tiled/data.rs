//! A tile layer's data: a list of ids, CSV, or base64 that may be compressed.

use std::fmt;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use ruzstd::decoding::StreamingDecoder;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use super::error::TiledError;
use crate::sim::params::suggest::shortened;

pub enum TileData {
    Ids(Vec<u32>),
    Csv(String),
    Base64(String),
}

impl TileData {
    /// The global ids, with their flags. `count` is how many there should be.
    pub fn unpack(self, compression: &str, count: usize) -> Result<Vec<u32>, TiledError> {
        match self {
            Self::Ids(ids) => Ok(ids),
            Self::Csv(text) => from_csv(&text),
            Self::Base64(text) => from_base64(&text, compression, count),
        }
    }
}

impl<'de> Deserialize<'de> for TileData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

/// An untagged enum would first copy the ids into a tree eight times their size.
struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = TileData;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("tile ids, or base64 text")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<TileData, E> {
        Ok(TileData::Base64(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<TileData, A::Error> {
        let mut ids = Vec::new();
        while let Some(number) = numbers.next_element()? {
            let not_an_id = || A::Error::custom(format!("{number} is not a tile id"));
            ids.push(tile_id(number).ok_or_else(not_an_id)?);
        }
        Ok(TileData::Ids(ids))
    }
}

/// A tile id, which some exporters write as `3.0`.
fn tile_id(number: f64) -> Option<u32> {
    (f64::from(number as u32) == number).then_some(number as u32)
}

fn from_csv(text: &str) -> Result<Vec<u32>, TiledError> {
    let id = |word: &str| {
        let id = word.parse().ok().or_else(|| tile_id(word.parse().ok()?));
        id.ok_or_else(|| TiledError::TileId(shortened(word)))
    };
    let words = text.split([',', '\n']).map(str::trim);
    words.filter(|word| !word.is_empty()).map(id).collect()
}

fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, TiledError> {
    let damaged = |error: &dyn fmt::Display| TiledError::DamagedData(error.to_string());
    let is_digit = |letter: &u8| !letter.is_ascii_whitespace() && *letter != b'=';
    let digits: Vec<u8> = text.bytes().filter(is_digit).collect();
    let packed = STANDARD_NO_PAD.decode(digits);
    let packed = &*packed.map_err(|error| damaged(&error))?;
    let reader: Box<dyn Read> = match compression.to_lowercase().as_str() {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        other => return Err(TiledError::Compression(shortened(other))),
    };
    // One id too many is enough to tell that the data runs over.
    let mut bytes = Vec::new();
    let read = reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes);
    read.map_err(|error| damaged(&error))?;
    let (ids, _) = bytes.as_chunks();
    Ok(ids.iter().copied().map(u32::from_le_bytes).collect())
}
