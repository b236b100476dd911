//! The rules of Aseprite's format reference, each on a sprite of two pixels by one.

use std::io::Read;

use bevy::prelude::*;
use flate2::bufread::ZlibEncoder;

use super::render;
use super::sprite::AsepriteSprite;
use crate::import::budget::{OverReadBudget, ReadCost};
use crate::import::image::error::ImageError;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

const RGBA: u16 = 32;
const INDEXED: u16 = 8;
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const PLAIN: u16 = 0;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|own| own.to_le_bytes()).collect()
}

fn dwords(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|own| own.to_le_bytes()).collect()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = ZlibEncoder::new(bytes, default());
    encoder.read_to_end(&mut packed).unwrap();
    packed
}

fn block(block_type: u16, parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [dwords(&[data.len() as u32 + 6]), words(&[block_type]), data].concat()
}

/// Its name is empty, and its tileset, if it has one, is the first.
fn layer(flags: u16, layer_type: u16, level: u16, opacity: u8) -> Vec<u8> {
    let fields = words(&[flags, layer_type, level, 0, 0, 0]);
    block(0x2004, &[&fields, &[opacity], &[0; 9]])
}

fn plain_layer() -> Vec<u8> {
    layer(VISIBLE, PLAIN, 0, 255)
}

fn any_cel(layer: u16, cel_type: u16, z_index: i16, content: &[u8]) -> Vec<u8> {
    let place = words(&[layer, 0, 0]);
    let fields = words(&[cel_type, z_index as u16]);
    block(0x2005, &[&place, &[255], &fields, &[0; 5], content])
}

fn cel(layer: u16, z_index: i16, pixels: &[u8]) -> Vec<u8> {
    any_cel(layer, 2, z_index, &[words(&[2, 1]), zlib(pixels)].concat())
}

fn palette(size: u32, first: u32, colours: &[[u8; 4]]) -> Vec<u8> {
    let entry = |colour: &[u8; 4]| [&[0, 0], &colour[..]].concat();
    let entries: Vec<u8> = colours.iter().flat_map(entry).collect();
    let last = first + colours.len() as u32 - 1;
    block(0x2019, &[&dwords(&[size, first, last, 0, 0]), &entries])
}

/// Both layers and groups have their opacity.
fn file(depth: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut bytes = words(&[0, 0, 0xA5E0, frames.len() as u16, 2, 1, depth, 3, 0, 100]);
    bytes.resize(128, 0);
    for chunks in frames {
        let fields = words(&[chunks.len() as u16, 0, 0, 0, 0]);
        bytes.extend(block(0xF1FA, &[&fields, &chunks.concat()]));
    }
    bytes
}

fn try_pixels(bytes: &[u8]) -> Result<Vec<[u8; 4]>, ImageError> {
    let sprite = AsepriteSprite::read(bytes)?;
    let grid = UVec2::new(sprite.frames.len() as u32, 1);
    let picture = render::in_grid(&sprite, grid, &default())?;
    Ok(picture.rgba.as_chunks().0.to_vec())
}

fn pixels(depth: u16, frames: &[Vec<Vec<u8>>]) -> Vec<[u8; 4]> {
    try_pixels(&file(depth, frames)).unwrap()
}

#[test]
fn a_palette_may_have_over_256_colours() {
    let mut colours = [RED; 300];
    colours[255] = BLUE;
    let large = palette(300, 0, &colours);
    let chunks = vec![large, plain_layer(), cel(0, 0, &[1, 255])];
    assert_eq!(pixels(INDEXED, &[chunks]), [RED, BLUE]);
}

#[test]
fn a_change_of_palette_holds_from_its_frame_on_and_recolours_linked_cels() {
    let link = any_cel(0, 1, 0, &words(&[0]));
    let colours = palette(3, 0, &[CLEAR, RED, GREEN]);
    let first = vec![colours, plain_layer(), cel(0, 0, &[1, 2])];
    let second = vec![palette(3, 2, &[BLUE]), link.clone()];
    let frames = [first, second, vec![link]];
    assert_eq!(pixels(INDEXED, &frames), [RED, GREEN, RED, BLUE, RED, BLUE]);
}

#[test]
fn an_old_palette_is_scaled_and_gives_way_to_a_new_one() {
    let old = block(0x0011, &[&[1, 0, 1, 1, 63, 0, 0]]);
    let rest = vec![old, plain_layer(), cel(0, 0, &[1, 1])];
    assert_eq!(pixels(INDEXED, std::slice::from_ref(&rest)), [RED; 2]);
    let with_new = [vec![palette(2, 1, &[BLUE])], rest].concat();
    assert_eq!(pixels(INDEXED, &[with_new]), [BLUE; 2]);
}

#[test]
fn the_transparent_colour_is_opaque_in_a_background() {
    for (flags, first) in [(VISIBLE, CLEAR), (VISIBLE | BACKGROUND, GREEN)] {
        let chunks = vec![
            palette(2, 0, &[GREEN, RED]),
            layer(flags, PLAIN, 0, 255),
            cel(0, 0, &[0, 1]),
        ];
        assert_eq!(pixels(INDEXED, &[chunks]), [first, RED]);
    }
}

#[test]
fn a_z_index_moves_a_cel_past_another_layer() {
    for (z_index, top) in [(0, GREEN), (1, RED)] {
        let red = cel(0, z_index, &[RED; 2].concat());
        let green = cel(1, 0, &[GREEN; 2].concat());
        let chunks = vec![plain_layer(), plain_layer(), red, green];
        assert_eq!(pixels(RGBA, &[chunks]), [top; 2]);
    }
}

#[test]
fn a_group_is_flattened_before_its_opacity_applies() {
    let chunks = vec![
        layer(VISIBLE, GROUP, 0, 128),
        layer(VISIBLE, PLAIN, 1, 255),
        layer(VISIBLE, PLAIN, 1, 255),
        cel(1, 0, &[RED; 2].concat()),
        cel(2, 0, &[GREEN, CLEAR].concat()),
    ];
    let half_clear = [[0, 255, 0, 128], [255, 0, 0, 128]];
    assert_eq!(pixels(RGBA, &[chunks]), half_clear);
}

/// One tile of red and green, flipped left to right, over a blue layer that is later in the file.
fn with_tilemap(flags: u16) -> Vec<u8> {
    let tiles = zlib(&[CLEAR, CLEAR, RED, GREEN].concat());
    let tileset = [
        &dwords(&[0, 6, 2])[..],
        &words(&[2, 1, 1]),
        &[0; 16],
        &dwords(&[tiles.len() as u32]),
        &tiles,
    ];
    let masks = dwords(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29]);
    let flipped = zlib(&dwords(&[1 | 1 << 31]));
    let tilemap = [words(&[1, 1, 32]), masks, vec![0; 10], flipped].concat();
    let chunks = vec![
        block(0x2023, &tileset),
        layer(flags, TILEMAP, 0, 255),
        plain_layer(),
        any_cel(0, 3, 0, &tilemap),
        cel(1, -1, &[BLUE; 2].concat()),
    ];
    file(RGBA, &[chunks])
}

#[test]
fn a_tilemap_is_drawn_with_its_flips_unless_it_is_hidden() {
    assert_eq!(try_pixels(&with_tilemap(VISIBLE)).unwrap(), [GREEN, RED]);
    assert_eq!(try_pixels(&with_tilemap(0)).unwrap(), [BLUE; 2]);
}

#[test]
fn a_damaged_tilemap_is_refused_or_drawn() {
    let whole = with_tilemap(VISIBLE);
    let mut refused = 0;
    for (place, byte) in
        (128..whole.len()).flat_map(|place| [0, 1, 3, 255].map(|byte| (place, byte)))
    {
        let mut bytes = whole.clone();
        bytes[place] = byte;
        match try_pixels(&bytes) {
            Ok(pixels) => assert_eq!(pixels.len(), 2),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_frame_with_no_duration_has_the_files() {
    let bytes = file(RGBA, &[vec![plain_layer()]]);
    let sprite = AsepriteSprite::read(&bytes).unwrap();
    assert_eq!(sprite.frames[0].milliseconds, 100);
}

#[test]
fn links_to_a_large_cel_are_refused_before_any_is_unpacked() {
    let mut frames = vec![vec![any_cel(0, 1, 0, &words(&[0]))]; 100];
    frames[0] = vec![plain_layer(), any_cel(0, 2, 0, &words(&[8000, 8000]))];
    let refusal = try_pixels(&file(RGBA, &frames));
    let expected = OverReadBudget(ReadCost::BlendedPixels);
    assert!(matches!(refusal, Err(ImageError::OverBudget(over)) if over == expected));
}
