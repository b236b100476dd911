//! Parses XML, once it is known to be within what the parser can take.

use roxmltree::{Document, Node, ParsingOptions};

use super::error::{LineResult, TiledError};
use crate::import::budget::{ReadBudget, ReadCost};

/// The parser recurses, and no real map nests anywhere near this deep.
const DEEPEST: usize = 100;
/// The parser compares each attribute of an element with every other. Tiled writes about twenty.
const MOST_ATTRIBUTES: usize = 100;
/// Bytes of memory for an element, with the layer or the object that may be made of it.
const ELEMENT_BYTES: u64 = 1_000;
/// Bytes of memory for an element that is one cell of a layer, and for an attribute.
const CELL_BYTES: u64 = 200;
const ATTRIBUTE_BYTES: u64 = 80;
/// How comments, CDATA and processing instructions begin and end. They may have `<` in them.
const NOT_ELEMENTS: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];

pub fn parse<'a>(text: &'a str, budget: &ReadBudget) -> LineResult<Document<'a>> {
    check(text, budget).map_err(|error| (1, error))?;
    // Old versions of Tiled wrote a DOCTYPE. Entities are refused, as they can expand without end.
    let options = ParsingOptions {
        allow_dtd: !text.contains("<!ENTITY"),
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options)
        .map_err(|error| (error.pos().row as usize, TiledError::Xml(error)))
}

pub fn children<'a, 'i>(node: Node<'a, 'i>, tag: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn check(text: &str, budget: &ReadBudget) -> Result<(), TiledError> {
    // The parser reserves memory by counting these signs, wherever they stand.
    let signs = text.bytes().filter(|byte| b"<=".contains(byte)).count();
    budget.spend(ReadCost::ParsedText, signs as u64 * ATTRIBUTE_BYTES)?;
    if text.matches("xmlns").count() > MOST_ATTRIBUTES {
        return Err(TiledError::TooManyAttributes(MOST_ATTRIBUTES));
    }
    let mut depth = 0_usize;
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        rest = tag;
        let is_opened = |(opener, _): &(&str, &str)| tag.starts_with(opener);
        if let Some((opener, closer)) = NOT_ELEMENTS.into_iter().find(is_opened) {
            let closed = tag[opener.len()..].split_once(closer);
            rest = closed.map_or("", |(_, after)| after);
        } else if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else {
            let (length, attributes) = measure_tag(tag);
            let is_cell = tag.starts_with("tile gid") || tag.starts_with("tile/");
            let bytes = if is_cell { CELL_BYTES } else { ELEMENT_BYTES };
            budget.spend(ReadCost::ParsedText, bytes)?;
            depth += usize::from(!tag.starts_with('!') && !tag[..length].ends_with('/'));
            rest = &tag[length..];
            if attributes > MOST_ATTRIBUTES {
                return Err(TiledError::TooManyAttributes(MOST_ATTRIBUTES));
            }
            if depth > DEEPEST {
                return Err(TiledError::TooDeep(DEEPEST));
            }
        }
    }
    Ok(())
}

/// A tag's length up to its `>`, and how many attributes it has.
fn measure_tag(tag: &str) -> (usize, usize) {
    let mut quote = None;
    let mut attributes = 0;
    for (place, byte) in tag.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>' | b'<') => return (place, attributes),
            (None, b'=') => attributes += 1,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(opener), _) if opener == byte => quote = None,
            _ => {}
        }
    }
    (tag.len(), attributes)
}
