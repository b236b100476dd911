//! Makes a zip out of the entries of other zips, byte for byte.
//!
//! A zip is each entry's header and data, then a directory with a record for each, then an end
//! record. An entry that is copied whole keeps its raw name, dates, permissions and compression.

use rawzip::ZipArchive;

use super::error::ZipError;
use crate::sim::limits::MAX_FILE_BYTES;

/// Bytes of a directory record before its name, its extra fields and its comment.
const RECORD_BYTES: usize = 46;
/// Where a record has the lengths of those three, and where it has its entry's place.
const LENGTHS_AT: [usize; 3] = [28, 30, 32];
const OFFSET_AT: usize = 42;
/// The most bytes of the checksum and sizes that may follow an entry's data.
const LONGEST_DESCRIPTOR: u64 = 24;
const END_SIGNATURE: &[u8] = b"PK\x05\x06";

#[derive(Clone, Copy)]
pub struct RawEntry<'a> {
    header_and_data: &'a [u8],
    record: &'a [u8],
}

/// In the order of the directory.
pub fn raw_entries(zip: &[u8]) -> Result<Vec<RawEntry<'_>>, ZipError> {
    let archive = ZipArchive::from_slice(zip)?;
    let entries = archive.entries().collect::<Result<Vec<_>, _>>()?;
    let starts = entries.iter().map(|entry| entry.local_header_offset());
    let mut starts: Vec<u64> = starts.collect();
    starts.push(archive.directory_offset());
    starts.sort_unstable();

    let mut raw = Vec::new();
    for entry in entries {
        let stored = archive.get_entry(entry.wayfinder())?;
        let (_, data_end) = stored.compressed_data_range();
        let next_start = starts.get(starts.partition_point(|start| *start < data_end));
        let end = next_start.map_or(data_end, |next| (data_end + LONGEST_DESCRIPTOR).min(*next));
        let record = &zip[entry.central_directory_offset() as usize..];
        let lengths =
            LENGTHS_AT.map(|at| usize::from(u16::from_le_bytes([record[at], record[at + 1]])));
        let start = entry.local_header_offset() as usize;
        raw.push(RawEntry {
            header_and_data: &zip[start..zip.len().min(end as usize)],
            record: &record[..RECORD_BYTES + lengths.iter().sum::<usize>()],
        });
    }
    Ok(raw)
}

pub fn join(entries: &[RawEntry], comment: &[u8]) -> Result<Vec<u8>, ZipError> {
    let count = u16::try_from(entries.len()).map_err(|_| ZipError::TooLarge)?;
    let mut zip = Vec::new();
    let mut directory = Vec::new();
    for entry in entries {
        let offset_at = directory.len() + OFFSET_AT;
        directory.extend(entry.record);
        directory[offset_at..][..4].copy_from_slice(&(zip.len() as u32).to_le_bytes());
        zip.extend(entry.header_and_data);
        if (zip.len() + directory.len()) as u64 > MAX_FILE_BYTES {
            return Err(ZipError::TooLarge);
        }
    }
    let directory_offset = zip.len() as u32;
    zip.extend(&directory);
    zip.extend(END_SIGNATURE);
    // The numbers of two disks, and then the count of entries on this disk and on all of them.
    zip.extend([0, 0, count, count].into_iter().flat_map(u16::to_le_bytes));
    zip.extend((directory.len() as u32).to_le_bytes());
    zip.extend(directory_offset.to_le_bytes());
    zip.extend((comment.len() as u16).to_le_bytes());
    zip.extend(comment);
    Ok(zip)
}
