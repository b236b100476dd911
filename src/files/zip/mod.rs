//! A zip, unpacked into memory and packed from it.

mod error;
mod names;
mod splice;

use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::path::EntryPath;
use rawzip::{CompressionMethod, Header, ZipArchive, ZipArchiveWriter, ZipFileHeaderRecord};

use self::error::LONGEST_NAME;
pub use self::error::ZipError;
use self::names::EntryName;
use super::memory::{HeldFile, Memory};
use crate::sim::limits::{MAX_BUNDLE_BYTES, MAX_BUNDLE_FILES, MAX_FILE_BYTES};

pub fn unpack(zip: &[u8]) -> Result<Memory, ZipError> {
    let archive = ZipArchive::from_slice(zip)?;
    let mut files = Vec::new();
    let mut room = MAX_BUNDLE_BYTES;
    for (index, entry) in archive.entries().enumerate() {
        let entry = entry?;
        room = room
            .checked_sub(entry.uncompressed_size_hint())
            .ok_or(ZipError::TooLarge)?;
        if !matches!(entry.file_path().as_ref().last(), Some(b'/' | b'\\')) {
            files.push((index, entry));
        }
        if files.len() > MAX_BUNDLE_FILES {
            return Err(ZipError::TooLarge);
        }
    }
    // Entries that share their packed bytes would make a small zip slow to read.
    let packed = files.iter().map(|(_, file)| file.compressed_size_hint());
    if packed.map(u128::from).sum::<u128>() > zip.len() as u128 {
        return Err(ZipError::TooLarge);
    }

    let memory = Memory::of_zip(zip);
    for (index, file) in files {
        if file.file_path().len() > LONGEST_NAME {
            return Err(ZipError::LongName);
        }
        let stored = archive.get_entry(file.wayfinder())?;
        let reader: Box<dyn Read> = match file.compression_method() {
            _ if file.flags().is_encrypted() => return Err(ZipError::Unsupported),
            CompressionMethod::STORE => Box::new(stored.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.data())),
            _ => return Err(ZipError::Unsupported),
        };
        // One byte more than it claims is enough to reveal a false size.
        let reader = reader.take(file.uncompressed_size_hint() + 1);
        let mut bytes = Vec::new();
        let read = stored.verifying_reader(reader).read_to_end(&mut bytes);
        read.map_err(rawzip::Error::from)?;
        let name = EntryName::of(&file);
        memory.put_entry(Path::new(&name.path), bytes, index);
        memory.add_spellings(name.spellings);
    }
    Ok(memory)
}

/// Folders, and files that were unpacked and not changed, are copied from their zip untouched.
/// A zip that [`unpack`] would refuse is not made.
pub fn pack(memory: &Memory) -> Result<Vec<u8>, ZipError> {
    let mut files = memory.held_files();
    let bytes: u64 = files.iter().map(|(_, file)| file.bytes.len() as u64).sum();
    if files.len() > MAX_BUNDLE_FILES || bytes > MAX_BUNDLE_BYTES {
        return Err(ZipError::TooLarge);
    }
    files.retain(|(_, file)| file.zip_entry.is_none() || file.revision > 0);
    let source = memory.zip();
    let mut records = Vec::new();
    let mut entries = Vec::new();
    let mut comment = Vec::new();
    let original = source.as_deref().map(ZipArchive::from_slice).transpose()?;
    if let Some((zip, archive)) = source.as_deref().zip(original.as_ref()) {
        records = archive.entries().collect::<Result<_, _>>()?;
        entries = splice::raw_entries(zip)?;
        comment.extend(archive.comment().as_bytes());
    }

    let mut changed = Vec::new();
    let mut writer = ZipArchiveWriter::new(&mut changed);
    for (path, file) in &files {
        let replaced = file.zip_entry.map(|index| &records[index]);
        write_entry(&mut writer, path, file, replaced)?;
    }
    writer.finish()?;

    for ((_, file), entry) in files.iter().zip(splice::raw_entries(&changed)?) {
        match file.zip_entry {
            Some(index) => entries[index] = entry,
            None => entries.push(entry),
        }
    }
    let zip = splice::join(&entries, &comment)?;
    if zip.len() as u64 > MAX_FILE_BYTES {
        return Err(ZipError::TooLarge);
    }
    Ok(zip)
}

/// An entry that replaces another takes over its name, in the same bytes.
fn write_entry(
    writer: &mut ZipArchiveWriter<&mut Vec<u8>>,
    path: &Path,
    file: &HeldFile,
    replaced: Option<&ZipFileHeaderRecord>,
) -> Result<(), rawzip::Error> {
    let name = match replaced.filter(|old| !old.flags().is_utf8()) {
        Some(old) => EntryPath::verbatim(old.file_path().as_bytes()),
        None => EntryPath::conformant(path.to_string_lossy().replace('\\', "/")),
    };
    let mut builder = writer
        .new_file(name)
        .compression_method(CompressionMethod::DEFLATE);
    for (id, field) in replaced.iter().flat_map(|old| old.extra_fields()) {
        if id == ExtraFieldId::INFO_ZIP_UNICODE_PATH {
            builder = builder.extra_field(id, field, Header::default())?;
        }
    }
    let (mut entry, config) = builder.start()?;
    let mut data = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
    data.write_all(&file.bytes)?;
    let (encoder, descriptor) = data.finish()?;
    encoder.finish()?;
    entry.finish(descriptor).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A zip of one file, with the size that its directory claims for it.
    fn claiming(size: u32) -> Vec<u8> {
        let memory = Memory::default();
        memory.put(Path::new("a/b.txt"), vec![b'x'; 5_000]);
        let mut zip = pack(&memory).unwrap();
        let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02");
        zip[directory.unwrap() + 24..][..4].copy_from_slice(&size.to_le_bytes());
        zip
    }

    #[test]
    fn a_size_that_is_false_or_too_large_is_refused() {
        let unpacked = |size| unpack(&claiming(size));
        assert_eq!(unpacked(5_000).unwrap().contents()[0].1.len(), 5_000);
        assert!(matches!(unpacked(10), Err(ZipError::Damaged(_))));
        assert!(matches!(unpacked(1 << 30), Err(ZipError::TooLarge)));
    }

    #[test]
    fn a_damaged_zip_is_refused_or_gives_the_same_bytes() {
        let whole = claiming(5_000);
        for place in 0..whole.len() {
            assert!(unpack(&whole[..place]).is_err());
            let mut zip = whole.clone();
            zip[place] ^= 0x55;
            let saved = unpack(&zip).and_then(|memory| unpack(&pack(&memory)?));
            let files = saved.map(|memory| memory.contents()).unwrap_or_default();
            let is_whole = files.iter().all(|(_, bytes)| **bytes == [b'x'; 5_000]);
            assert!(is_whole, "byte {place}");
        }
    }
}
