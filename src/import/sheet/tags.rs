//! Which of an export's frames a tag means.
//!
//! Aseprite's tags count the frames of the source sprite. An export may hold several sprites, or only some
//! frames of one, and then only the frames' names tell which is which: `hero #Run 3.aseprite`.

use crate::sim::params::sheet::{Clip, SpriteFrame};
use crate::sim::params::suggest::is_same_word;

type NamedClip = (String, Clip);

/// Frames that follow each other with one title and rising numbers.
struct NameRun<'a> {
    title: &'a str,
    first: u32,
    numbers: Vec<u32>,
}

impl NameRun<'_> {
    /// The clip that those of its frames make, if it has any of them.
    fn find(&self, clip: Clip) -> Option<Clip> {
        let from = self.numbers.partition_point(|number| *number < clip.from) as u32;
        let end = self.numbers.partition_point(|number| *number <= clip.to) as u32;
        (from < end).then(|| Clip {
            from: self.first + from,
            to: self.first + end - 1,
            ..clip
        })
    }
}

/// `None` unless every name ends in a number, before any extension.
fn runs<'a>(names: &[&'a str]) -> Option<Vec<NameRun<'a>>> {
    let mut runs: Vec<NameRun> = Vec::new();
    for (name, place) in names.iter().zip(0..) {
        let stem = name
            .rsplit_once('.')
            .filter(|(_, ending)| ending.chars().all(char::is_alphabetic))
            .map_or(*name, |(stem, _)| stem);
        let title = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        // A tag of one frame has no number, though its name may end in one.
        let is_lone = title.contains(" #") && !title.ends_with([' ', '_', '-']);
        let (title, number) = if is_lone {
            (stem, 0)
        } else {
            (title, stem[title.len()..].parse().ok()?)
        };
        let title = title.trim_end_matches([' ', '_', '-']);
        match runs
            .last_mut()
            .filter(|run| run.title == title && run.numbers.last() < Some(&number))
        {
            Some(run) => run.numbers.push(number),
            None => runs.push(NameRun {
                title,
                first: place,
                numbers: vec![number],
            }),
        }
    }
    Some(runs)
}

/// The tags as they count the export's frames, without those that it has no frame of. Where the names
/// say nothing, they stay as they are.
pub fn in_export(tags: Vec<NamedClip>, names: &[&str]) -> Vec<NamedClip> {
    let Some(runs) = runs(names) else { return tags };
    let last_tagged = tags.iter().map(|(_, clip)| clip.to).max().unwrap_or(0);
    let found = match &runs[..] {
        _ if runs.iter().any(|run| run.title.contains(" #")) => split_by_tag(&tags, &runs),
        [run] => {
            let has_gaps = run
                .numbers
                .array_windows()
                .any(|[before, after]| after - before > 1);
            let is_a_part = has_gaps
                || run.numbers[0] > 1
                || last_tagged as usize >= names.len() && run.numbers[0] > 0;
            let of_part = tags.iter().filter(|_| is_a_part);
            of_part
                .filter_map(|(name, clip)| Some((name.clone(), run.find(*clip)?)))
                .collect()
        }
        // A tag that is longer than any sprite counts the export's frames already.
        _ if runs
            .iter()
            .all(|run| run.numbers.last() < Some(&last_tagged))
            || runs.iter().any(|run| run.numbers[0] > 0) =>
        {
            Vec::new()
        }
        _ => of_several_sprites(&tags, &runs),
    };
    if found.is_empty() { tags } else { found }
}

fn split_by_tag(tags: &[NamedClip], runs: &[NameRun]) -> Vec<NamedClip> {
    let whole_run = |(name, clip): &NamedClip| {
        let is_its = |run: &&NameRun| {
            run.title
                .split_once(" #")
                .is_some_and(|(_, tag)| tag == name || format!("{tag} {}", run.numbers[0]) == *name)
        };
        let run = runs.iter().find(is_its)?;
        Some((
            name.clone(),
            Clip {
                from: run.first,
                to: run.first + run.numbers.len() as u32 - 1,
                ..*clip
            },
        ))
    };
    tags.iter().filter_map(whole_run).collect()
}

/// The tags are listed sprite by sprite, and within one by their first frames.
fn of_several_sprites(tags: &[NamedClip], runs: &[NameRun]) -> Vec<NamedClip> {
    // The layers of one sprite are exported as `hero (Hat) 0`, and share its tags.
    let sprite_of = |run: &NameRun<'_>| run.title.split(" (").next().unwrap_or_default().to_owned();
    let mut sprites: Vec<&NameRun> = runs.iter().collect();
    sprites.dedup_by_key(|run| sprite_of(run));
    let (mut place, mut before) = (0, None::<Clip>);
    let in_its_sprite = |(name, clip): &NamedClip| {
        let length = sprites[place].numbers.len() as u32;
        let starts_anew = before.is_some_and(|before| {
            clip.from < before.from || clip.from == before.from && before.to + 1 >= length
        });
        let fitting = (place + usize::from(starts_anew)..sprites.len())
            .find(|own| sprites[*own].numbers.last() >= Some(&clip.to));
        let named = (place..sprites.len()).find(|own| is_same_word(sprites[*own].title, name));
        (place, before) = (named.or(fitting).unwrap_or(place), Some(*clip));
        Some((name.clone(), sprites[place].find(*clip)?))
    };
    tags.iter().filter_map(in_its_sprite).collect()
}

/// A clip that shows the frames at these places. Unless they are in a row, copies are added to `frames`.
pub fn of_list(places: &[u32], frames: &mut Vec<SpriteFrame>) -> Clip {
    if places
        .array_windows()
        .all(|[before, after]| before + 1 == *after)
    {
        return Clip {
            from: places[0],
            to: places[places.len() - 1],
            ..Clip::default()
        };
    }
    let from = frames.len() as u32;
    for place in places {
        frames.push(frames[*place as usize]);
    }
    Clip {
        from,
        to: frames.len() as u32 - 1,
        ..Clip::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_finds_its_frames_however_the_sheet_was_exported() {
        for (names, tags, expected) in [
            (
                "a 0|a 1|a 2",
                &[("Idle", 0, 0), ("Run", 1, 2)][..],
                "Idle 0-0, Run 1-2",
            ),
            (
                "a 1|a 2|a 3",
                &[("Idle", 0, 0), ("Run", 1, 2)],
                "Idle 0-0, Run 1-2",
            ),
            ("a|b|c", &[("Run", 1, 2)], "Run 1-2"),
            ("a 2|a 3", &[("Idle", 0, 1), ("Run", 2, 3)], "Run 0-1"),
            (
                "a 0|a 2|a 3",
                &[("Idle", 0, 1), ("Run", 2, 3)],
                "Idle 0-0, Run 1-2",
            ),
            (
                "a #Run 0|a #Run 1",
                &[("Idle", 0, 1), ("Run", 2, 3)],
                "Run 0-1",
            ),
            (
                "a #All 0|a #All 1|a #Hit|a #Hit2",
                &[("All", 0, 1), ("Hit", 1, 1), ("Hit2", 0, 0)],
                "All 0-1, Hit 2-2, Hit2 3-3",
            ),
            (
                "a 0|a 1|b 0|b 1",
                &[("Idle", 0, 1), ("Run", 0, 1)],
                "Idle 0-1, Run 2-3",
            ),
            (
                "a 0|a 1|b 0|b 1|b 2",
                &[("Up", 0, 0), ("Down", 1, 1), ("Go", 0, 2)],
                "Up 0-0, Down 1-1, Go 2-4",
            ),
            ("idle 0|idle 1|run 0|run 1", &[("Run", 0, 1)], "Run 2-3"),
            (
                "a 0|a 1|b 0|b 1",
                &[("Idle", 0, 1), ("Run", 2, 3)],
                "Idle 0-1, Run 2-3",
            ),
            (
                "a (Body) 0|a (Body) 1|a (Hat) 0|a (Hat) 1",
                &[("All", 0, 1), ("Idle", 0, 0)],
                "All 0-1, Idle 0-0",
            ),
        ] {
            let names: Vec<String> = names
                .split('|')
                .map(|name| format!("{name}.aseprite"))
                .collect();
            let tags = tags
                .iter()
                .map(|&(name, from, to)| {
                    (
                        name.to_owned(),
                        Clip {
                            from,
                            to,
                            ..Clip::default()
                        },
                    )
                })
                .collect();
            let found = in_export(tags, &names.iter().map(String::as_str).collect::<Vec<_>>());
            let found: Vec<String> = found
                .iter()
                .map(|(name, clip)| format!("{name} {}-{}", clip.from, clip.to))
                .collect();
            assert_eq!(found.join(", "), expected, "{names:?}");
        }
    }
}
