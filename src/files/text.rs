//! Text as people's editors save it.

use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::error::{SceneError, line_at};

/// How a text file was stored, so that saving stores it the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    /// What its byte-order mark named. Without one it is UTF-8.
    marked: Option<&'static encoding_rs::Encoding>,
    crlf: bool,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = self.marked.map_or("", |_| "\u{feff}");
        let text = mark.to_owned() + &text.replace('\n', if self.crlf { "\r\n" } else { "\n" });
        // `encoding_rs` reads UTF-16, and does not write it.
        if self.marked == Some(UTF_16LE) {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.marked == Some(UTF_16BE) {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

/// The text of the file at `path`, with `\n` line ends.
pub fn decode_text(bytes: &[u8], path: &Path) -> Result<(String, Encoding), SceneError> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if text.contains('\0') {
        let message = "this has zero bytes in it, so it is not text, or is UTF-16 with no \
                       byte-order mark; save it as UTF-8";
        return Err(SceneError::new(path.display(), message));
    }
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let line = line_at(text.as_bytes(), offset);
        let message = "this is not UTF-8 or UTF-16 text; save it as UTF-8";
        return Err(SceneError::new(path.display(), message).on_line(line));
    }
    let (text, crlf) = with_unix_line_ends(&text);
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    Ok((text, Encoding { marked, crlf }))
}

/// Also drops a byte-order mark, and tells whether the text had Windows line ends.
pub fn with_unix_line_ends(text: &str) -> (String, bool) {
    let text = text.trim_start_matches('\u{feff}');
    if !text.contains('\r') {
        return (text.to_owned(), false);
    }
    let unix = text.replace("\r\n", "\n").replace('\r', "\n");
    (unix, text.contains("\r\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(bytes: &[u8]) -> String {
        let decoded = decode_text(bytes, Path::new("a.txt"));
        decoded.unwrap_err().to_string()
    }

    #[test]
    fn utf_16_with_no_mark_and_an_old_code_page_are_refused_by_name() {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = "##\n#é".encode_utf16().flat_map(unit).collect();
            assert!(refusal(&bytes).contains("UTF-16 with no byte-order mark"));
        }
        assert!(refusal(b"one\nH\xF6hle").starts_with("a.txt, line 2: this is not UTF-8"));
    }
}
