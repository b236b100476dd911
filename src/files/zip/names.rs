//! The names in a zip. Windows writes them in an old code page, and does not say which.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_874, WINDOWS_1252, WINDOWS_1258};
use oem_cp::code_table::{
    DECODING_TABLE_CP437, DECODING_TABLE_CP720, DECODING_TABLE_CP737, DECODING_TABLE_CP775,
    DECODING_TABLE_CP850, DECODING_TABLE_CP852, DECODING_TABLE_CP855, DECODING_TABLE_CP857,
    DECODING_TABLE_CP862, DECODING_TABLE_CP866,
};
use oem_cp::{decode_string_complete_table, decode_string_incomplete_table_lossy};
use rawzip::ZipFileHeaderRecord;
use rawzip::extra_fields::ExtraFieldId;

/// The code pages of one byte a letter, the most widely used first.
static TABLES: [&[char; 128]; 9] = [
    &DECODING_TABLE_CP850,
    &DECODING_TABLE_CP437,
    &DECODING_TABLE_CP866,
    &DECODING_TABLE_CP852,
    &DECODING_TABLE_CP737,
    &DECODING_TABLE_CP775,
    &DECODING_TABLE_CP862,
    &DECODING_TABLE_CP720,
    &DECODING_TABLE_CP855,
];

pub struct EntryName {
    /// With `/` between its parts. An old code page is taken for page 437, as the zip format says.
    pub path: String,
    /// What a part of `path` reads as in another code page, and that part.
    pub spellings: Vec<(String, String)>,
}

impl EntryName {
    pub fn of(entry: &ZipFileHeaderRecord) -> Self {
        let stored = entry.file_path().as_bytes();
        // macOS writes UTF-8 without setting the flag that says so.
        if let Ok(name) = str::from_utf8(unicode_name(entry).unwrap_or(stored)) {
            return Self {
                path: name.replace('\\', "/"),
                spellings: Vec::new(),
            };
        }
        let mut parts = Vec::new();
        let mut spellings = Vec::new();
        for bytes in split(stored) {
            let part =
                decode_string_complete_table(bytes, &DECODING_TABLE_CP437).replace('\\', "¥");
            spellings.extend(spellings_of(bytes).map(|spelling| (spelling, part.clone())));
            parts.push(part);
        }
        Self {
            path: parts.join("/"),
            spellings,
        }
    }
}

/// Some programs add the name in UTF-8, after a version and the checksum of the stored name.
fn unicode_name<'a>(entry: &'a ZipFileHeaderRecord) -> Option<&'a [u8]> {
    let mut fields = entry.extra_fields();
    let (_, field) = fields.find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)?;
    let checksum = rawzip::crc32(entry.file_path().as_bytes()).to_le_bytes();
    field.strip_prefix(&[1])?.strip_prefix(&checksum)
}

/// In Japanese and Chinese, a backslash can be the second byte of a letter.
fn split(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut follows_ascii = true;
    name.split(move |byte| {
        let is_separator = *byte == b'/' || *byte == b'\\' && follows_ascii;
        follows_ascii = byte.is_ascii();
        is_separator
    })
}

fn spellings_of(bytes: &[u8]) -> impl Iterator<Item = String> {
    let by_table = TABLES.map(|table| decode_string_complete_table(bytes, table));
    let turkish = decode_string_incomplete_table_lossy(bytes, &DECODING_TABLE_CP857);
    let east_asian = [SHIFT_JIS, GBK, BIG5, EUC_KR].into_iter();
    let others = east_asian.chain([WINDOWS_874, WINDOWS_1258, WINDOWS_1252]);
    let others = others.map(|page| page.decode_without_bom_handling(bytes).0.into_owned());
    let all = by_table.into_iter().chain([turkish]).chain(others);
    all.filter(|spelling| !spelling.is_ascii())
}
