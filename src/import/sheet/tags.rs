//! Which of an export's frames a tag means.
//!
//! Aseprite's tags count the frames of the source sprite. An export may hold several sprites, or
//! only some frames of one. Then only the frames' names tell which is which: `hero #Run 3.ase`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::files;
use crate::import::image::aseprite;
use crate::sim::params::sheet::{Clip, Sheet};
use crate::sim::params::suggest::is_same_word;

type NamedClip = (String, Clip);

/// The same clip over other frames.
fn with_frames(clip: Clip, from: u32, count: u32) -> Clip {
    let to = from + count - 1;
    Clip { from, to, ..clip }
}

/// Frames that follow each other with one title and rising numbers.
struct NameRun<'a> {
    title: &'a str,
    first: u32,
    numbers: Vec<u32>,
}

impl NameRun<'_> {
    /// The part of a source sprite's clip that this run has, counted in the export's frames.
    fn find(&self, clip: Clip) -> Option<Clip> {
        let from = self.numbers.partition_point(|number| *number < clip.from) as u32;
        let end = self.numbers.partition_point(|number| *number <= clip.to) as u32;
        (from < end).then(|| with_frames(clip, self.first + from, end - from))
    }

    /// In an export that is split by tag, the whole of this run if its title names the tag.
    fn named_after(&self, (name, clip): &NamedClip) -> Option<NamedClip> {
        let (_, tag) = self.title.split_once(" #")?;
        let is_named = tag == name || format!("{tag} {}", self.numbers[0]) == *name;
        let whole = with_frames(*clip, self.first, self.numbers.len() as u32);
        is_named.then(|| (name.clone(), whole))
    }
}

/// `None` unless every name ends in a number, before any extension.
fn runs<'a>(names: &[&'a str]) -> Option<Vec<NameRun<'a>>> {
    let mut runs: Vec<NameRun> = Vec::new();
    for (name, place) in names.iter().zip(0..) {
        let stem = without_extension(name);
        let title = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        // A tag of one frame has no number, though its name may end in one.
        let is_lone = title.contains(" #") && !title.ends_with([' ', '_', '-']);
        let (title, number) = if is_lone {
            (stem, 0)
        } else {
            (title, stem[title.len()..].parse().ok()?)
        };
        let title = title.trim_end_matches([' ', '_', '-']);
        match runs.last_mut() {
            Some(run) if run.title == title && run.numbers.last() < Some(&number) => {
                run.numbers.push(number)
            }
            _ => runs.push(NameRun {
                title,
                first: place,
                numbers: vec![number],
            }),
        }
    }
    Some(runs)
}

/// The tags as they count the export's frames, without those that it has no frame of.
/// Where the names say nothing, the tags stay as they are.
pub fn in_export(tags: Vec<NamedClip>, names: &[&str]) -> Vec<NamedClip> {
    let Some(runs) = runs(names) else { return tags };
    let last_tagged = tags.iter().map(|(_, clip)| clip.to).max().unwrap_or(0);
    let found = if runs.iter().any(|run| run.title.contains(" #")) {
        let in_its_run = |tag: &NamedClip| runs.iter().find_map(|run| run.named_after(tag));
        tags.iter().filter_map(in_its_run).collect()
    } else if let [run] = &runs[..] {
        let has_gaps = run.numbers.array_windows().any(|[a, b]| b - a > 1);
        let lacks_frames = last_tagged as usize >= names.len();
        // Whole sprites may be numbered from 0 or from 1.
        if !(has_gaps || run.numbers[0] > 1 || lacks_frames && run.numbers[0] > 0) {
            return tags;
        }
        let in_run = |(name, clip): &NamedClip| Some((name.clone(), run.find(*clip)?));
        tags.iter().filter_map(in_run).collect()
    } else {
        // A tag that is longer than any sprite counts the export's frames already.
        let fits = |run: &NameRun| run.numbers.last() >= Some(&last_tagged);
        if !runs.iter().any(fits) || runs.iter().any(|run| run.numbers[0] > 0) {
            return tags;
        }
        of_several_sprites(&tags, &runs)
    };
    if found.is_empty() { tags } else { found }
}

/// The tags are listed sprite by sprite, and within one by their first frames.
fn of_several_sprites(tags: &[NamedClip], runs: &[NameRun]) -> Vec<NamedClip> {
    // The layers of one sprite are exported as `hero (Hat) 0`, and share its tags.
    let sprite_of = |run: &NameRun<'_>| run.title.split(" (").next().unwrap_or_default().to_owned();
    let mut sprites: Vec<&NameRun> = runs.iter().collect();
    sprites.dedup_by_key(|run| sprite_of(run));
    let mut place = 0;
    let mut before: Option<Clip> = None;
    let in_its_sprite = |(name, clip): &NamedClip| {
        let length = sprites[place].numbers.len() as u32;
        let starts_anew = before.is_some_and(|before| {
            clip.from < before.from || clip.from == before.from && before.to + 1 >= length
        });
        let fitting = (place + usize::from(starts_anew)..sprites.len())
            .find(|own| sprites[*own].numbers.last() >= Some(&clip.to));
        let named = (place..sprites.len()).find(|own| is_same_word(sprites[*own].title, name));
        place = named.or(fitting).unwrap_or(place);
        before = Some(*clip);
        Some((name.clone(), sprites[place].find(*clip)?))
    };
    tags.iter().filter_map(in_its_sprite).collect()
}

/// Adds a tag for the frames with these indices.
pub fn add_list(name: &str, indices: &[u32], sheet: &mut Sheet) {
    let mut from = indices[0];
    if indices.array_windows().any(|[a, b]| a + 1 != *b) {
        from = (sheet.frames.len() + sheet.listed.len()) as u32;
        sheet.listed.extend(indices);
    }
    let clip = with_frames(Clip::default(), from, indices.len() as u32);
    sheet.tags.push((name.to_owned(), clip));
}

/// The animations of an atlas whose frames are named like `run_0` and `run_1.png`, each with its
/// frames' indices in the order of their numbers.
pub fn by_names<'a>(names: &[&'a str]) -> Vec<(&'a str, Vec<u32>)> {
    let mut numbered: BTreeMap<&str, BTreeSet<(u32, u32)>> = BTreeMap::new();
    for (name, index) in names.iter().zip(0..) {
        // Aseprite names every frame after its file, and has tags for animations.
        if files::has_extension(Path::new(name), &aseprite::EXTENSIONS) {
            continue;
        }
        let stem = without_extension(name);
        let title = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = stem[title.len()..].parse();
        let title = title.trim_end_matches([' ', '_', '-', '/', '.']);
        if let (Ok(number), false) = (number, title.is_empty()) {
            numbered.entry(title).or_default().insert((number, index));
        }
    }
    if numbered.values().all(|frames| frames.len() == 1) {
        return Vec::new();
    }
    let in_order =
        |frames: BTreeSet<(u32, u32)>| frames.into_iter().map(|(_, index)| index).collect();
    numbered
        .into_iter()
        .map(|(title, frames)| (title, in_order(frames)))
        .collect()
}

fn without_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.chars().all(char::is_alphabetic) => stem,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames' names have `|` between them, and tags are written as `Idle 0-0, Run 1-2`.
    fn check(names: &str, source_tags: &str, expected: &str) {
        let parse = |tags: &str| -> Vec<NamedClip> {
            let tag = |text: &str| {
                let (name, range) = text.split_once(' ').unwrap();
                let (from, to) = range.split_once('-').unwrap();
                let [from, to] = [from, to].map(|end| end.parse::<u32>().unwrap());
                (
                    name.into(),
                    with_frames(Clip::default(), from, to + 1 - from),
                )
            };
            tags.split(", ").map(tag).collect()
        };
        let names = names.replace('|', ".aseprite|") + ".aseprite";
        let names: Vec<&str> = names.split('|').collect();
        let found = in_export(parse(source_tags), &names);
        assert_eq!(found, parse(expected), "{names:?}");
    }

    #[test]
    fn a_tag_finds_its_frames_however_the_sheet_was_exported() {
        check("a 0|a 1|a 2", "Idle 0-0, Run 1-2", "Idle 0-0, Run 1-2");
        check("a 1|a 2|a 3", "Idle 0-0, Run 1-2", "Idle 0-0, Run 1-2");
        check("a|b|c", "Run 1-2", "Run 1-2");
        let halves = "Idle 0-1, Run 2-3";
        check("a 2|a 3", halves, "Run 0-1");
        check("a 0|a 2|a 3", halves, "Idle 0-0, Run 1-2");
        check("a #Run 0|a #Run 1", halves, "Run 0-1");
        check(
            "a #All 0|a #All 1|a #Hit|a #Hit2",
            "All 0-1, Hit 1-1, Hit2 0-0",
            "All 0-1, Hit 2-2, Hit2 3-3",
        );
        check("a 0|a 1|b 0|b 1", "Idle 0-1, Run 0-1", halves);
        check(
            "a 0|a 1|b 0|b 1|b 2",
            "Up 0-0, Down 1-1, Go 0-2",
            "Up 0-0, Down 1-1, Go 2-4",
        );
        check("idle 0|idle 1|run 0|run 1", "Run 0-1", "Run 2-3");
        check("a 0|a 1|b 0|b 1", halves, halves);
        let layers = "a (Body) 0|a (Body) 1|a (Hat) 0|a (Hat) 1";
        check(layers, "All 0-1, Idle 0-0", "All 0-1, Idle 0-0");
    }
}
