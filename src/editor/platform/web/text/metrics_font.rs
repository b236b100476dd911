//! A font that has widths and no pictures. egui lays text out with it, and the browser draws it.

/// Font units in an em.
const EM: u16 = 1000;
/// Glyph 0 is the one for a missing character.
pub const MAX_GLYPHS: usize = u16::MAX as usize - 1;

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|word| word.to_be_bytes()).collect()
}

fn long_words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// A TrueType file. `glyphs` are characters in rising order, each with its width in ems.
pub fn build(glyphs: &[(char, f32)]) -> Vec<u8> {
    let count = glyphs.len() as u16 + 1;
    let mut groups = Vec::new();
    let mut widths = vec![0, 0];
    for (&(sign, width), id) in glyphs.iter().zip(1..) {
        groups.extend([u32::from(sign), u32::from(sign), id]);
        widths.extend([(width * f32::from(EM)) as u16, 0]);
    }
    // One subtable, for all of Unicode, in format 12.
    let length = 16 + 4 * groups.len() as u32;
    let subtable = long_words(&[12 << 16, length, 0, glyphs.len() as u32]);
    let cmap = [words(&[0, 1, 3, 10, 0, 12]), subtable, long_words(&groups)].concat();
    let mut head = [0; 27];
    head[0] = 1;
    head[9] = EM;
    let mut hhea = [0; 18];
    hhea[0] = 1;
    hhea[2] = EM;
    hhea[17] = count;
    pack(&[
        (b"cmap", cmap),
        (b"head", words(&head)),
        (b"hhea", words(&hhea)),
        (b"hmtx", words(&widths)),
        (b"maxp", words(&[0, 0x5000, count])),
    ])
}

/// `tables` are in the order of their tags.
fn pack(tables: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = words(&[1, 0, tables.len() as u16, 0, 0, 0]);
    let mut offset = file.len() + 16 * tables.len();
    for (tag, table) in tables {
        file.extend(*tag);
        file.extend(long_words(&[0, offset as u32, table.len() as u32]));
        offset += table.len();
    }
    file.extend(tables.iter().flat_map(|(_, table)| table));
    file
}
