//! A zip, unpacked into memory and packed from it.

use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};
use thiserror::Error;

use super::Memory;
use crate::sim::limits::{MAX_BUNDLE_BYTES, MAX_BUNDLE_FILES, MAX_FILE_BYTES};

/// Bytes of a path in a zip.
const LONGEST_NAME: usize = 1_000;

#[derive(Debug, Error)]
pub enum ZipError {
    #[error("this zip is damaged or cut short ({0}); download it or make it again")]
    Damaged(#[from] rawzip::Error),
    #[error("this zip has a password or an unusual compression; make it again as an ordinary zip")]
    Unsupported,
    #[error(
        "a bundle holds at most {MAX_BUNDLE_FILES} files and {} MB, and is {} MB when packed; keep only the scene, its maps and its art",
        MAX_BUNDLE_BYTES >> 20,
        MAX_FILE_BYTES >> 20
    )]
    TooLarge,
    #[error("a path in this zip is over {LONGEST_NAME} characters long; make it again with shorter ones")]
    LongName,
}

pub fn unpack(zip: &[u8]) -> Result<Memory, ZipError> {
    let archive = ZipArchive::from_slice(zip)?;
    let (mut entries, mut files, mut room) = (archive.entries(), Vec::new(), MAX_BUNDLE_BYTES);
    while let Some(entry) = entries.next_entry()? {
        room = room.checked_sub(entry.uncompressed_size_hint()).ok_or(ZipError::TooLarge)?;
        if files.len() == MAX_BUNDLE_FILES {
            return Err(ZipError::TooLarge);
        }
        let is_folder = matches!(entry.file_path().as_ref().last(), Some(b'/' | b'\\'));
        files.extend((!is_folder).then_some(entry));
    }
    // Entries that share their packed bytes would make a small zip slow to read.
    if files.iter().map(|file| u128::from(file.compressed_size_hint())).sum::<u128>() > zip.len() as u128 {
        return Err(ZipError::TooLarge);
    }

    let memory = Memory::default();
    for file in files {
        let name = String::from_utf8_lossy(file.file_path().as_ref()).replace('\\', "/");
        if name.len() > LONGEST_NAME {
            return Err(ZipError::LongName);
        }
        let stored = archive.get_entry(file.wayfinder())?;
        let reader: Box<dyn Read> = match file.compression_method() {
            _ if file.flags().is_encrypted() => return Err(ZipError::Unsupported),
            CompressionMethod::STORE => Box::new(stored.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.data())),
            _ => return Err(ZipError::Unsupported),
        };
        // One byte more than it claims is enough to show a false size up.
        let (reader, mut bytes) = (reader.take(file.uncompressed_size_hint() + 1), Vec::new());
        stored.verifying_reader(reader).read_to_end(&mut bytes).map_err(rawzip::Error::from)?;
        memory.put(Path::new(&name), bytes);
    }
    Ok(memory)
}

/// Refuses to make what [`unpack`] would refuse.
pub fn pack(memory: &Memory) -> Result<Vec<u8>, ZipError> {
    let (files, mut zip) = (memory.contents(), Vec::new());
    if files.len() > MAX_BUNDLE_FILES
        || files.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() > MAX_BUNDLE_BYTES
    {
        return Err(ZipError::TooLarge);
    }
    let mut archive = ZipArchiveWriter::new(&mut zip);
    for (path, bytes) in files {
        let name = path.to_string_lossy().replace('\\', "/");
        let (mut entry, config) =
            archive.new_file(&*name).compression_method(CompressionMethod::DEFLATE).start()?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(&bytes).map_err(rawzip::Error::from)?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish().map_err(rawzip::Error::from)?;
        entry.finish(descriptor)?;
    }
    archive.finish()?;
    if zip.len() as u64 > MAX_FILE_BYTES { Err(ZipError::TooLarge) } else { Ok(zip) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A zip of one file, with the size that its directory claims for it.
    fn claiming(size: u32) -> Vec<u8> {
        let memory = Memory::default();
        memory.put(Path::new("a/b.txt"), vec![b'x'; 5_000]);
        let mut zip = pack(&memory).unwrap();
        let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        zip[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        zip
    }

    #[test]
    fn a_size_that_is_false_or_too_large_is_refused() {
        assert_eq!(unpack(&claiming(5_000)).unwrap().contents()[0].1.len(), 5_000);
        assert!(matches!(unpack(&claiming(10)), Err(ZipError::Damaged(_))));
        assert!(matches!(unpack(&claiming(1 << 30)), Err(ZipError::TooLarge)));
    }

    #[test]
    fn a_damaged_zip_is_refused_or_gives_the_same_bytes() {
        let whole = claiming(5_000);
        for place in 0..whole.len() {
            assert!(unpack(&whole[..place]).is_err());
            let mut zip = whole.clone();
            zip[place] ^= 0x55;
            let files = unpack(&zip).map(|memory| memory.contents()).unwrap_or_default();
            assert!(files.iter().all(|(_, bytes)| **bytes == [b'x'; 5_000]), "byte {place}");
        }
    }
}
