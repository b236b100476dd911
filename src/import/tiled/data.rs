//! A tile layer's data: CSV, or base64 that may be compressed.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bevy::prelude::*;

use super::model::Chunk;
use crate::import::budget::{ReadBudget, ReadCost};
use crate::import::level::check_size;
use crate::import::level::error::MapError;
use crate::sim::params::suggest::shortened;

pub enum Data<'a> {
    Ids(Vec<u32>),
    Csv(&'a str),
    Base64 { text: &'a str, compression: &'a str },
}

/// `area` is x, y, width and height, in tiles.
pub fn unpack(area: [f64; 4], data: Data, budget: &ReadBudget) -> Result<Chunk, MapError> {
    let size = check_size(area[2] as u64, area[3] as u64)?;
    let count = size.element_product() as usize;
    budget.spend(ReadCost::Tiles, count as u64)?;
    let ids = match data {
        Data::Ids(ids) => ids,
        Data::Csv(text) => from_csv(text)?,
        Data::Base64 { text, compression } => from_base64(text, compression, count)?,
    };
    if ids.len() != count {
        let found = if ids.len() > count {
            "more".to_owned()
        } else {
            ids.len().to_string()
        };
        return Err(MapError::TileCount {
            columns: size.x,
            rows: size.y,
            found,
        });
    }
    Ok(Chunk {
        first: IVec2::new(area[0] as i32, area[1] as i32),
        size,
        ids,
    })
}

/// A tile id, which some exporters write as `3.0`.
pub fn tile_id(number: f64) -> Option<u32> {
    (f64::from(number as u32) == number).then_some(number as u32)
}

fn from_csv(text: &str) -> Result<Vec<u32>, MapError> {
    let id = |word: &str| {
        let id = word.parse().ok().or_else(|| tile_id(word.parse().ok()?));
        id.ok_or_else(|| MapError::TileId(shortened(word)))
    };
    text.split([',', '\n'])
        .map(str::trim)
        .filter(|word| !word.is_empty())
        .map(id)
        .collect()
}

fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, MapError> {
    let damaged = |error: &dyn std::fmt::Display| MapError::DamagedData(error.to_string());
    let letters: Vec<u8> = text
        .bytes()
        .filter(|letter| !letter.is_ascii_whitespace() && *letter != b'=')
        .collect();
    let packed = STANDARD_NO_PAD
        .decode(letters)
        .map_err(|error| damaged(&error))?;
    let packed = packed.as_slice();
    let reader: Box<dyn Read> = match compression.to_lowercase().as_str() {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(&error))?,
        ),
        other => {
            return Err(MapError::Compression(shortened(other)));
        }
    };
    // One id too many is enough to tell that the data runs over.
    let mut bytes = Vec::new();
    reader
        .take(4 * (count as u64 + 1))
        .read_to_end(&mut bytes)
        .map_err(|error| damaged(&error))?;
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect())
}
