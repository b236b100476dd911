//! Loads the fonts that are installed on a computer, when text needs them.

use std::cmp::Reverse;

use bevy::prelude::*;
use bevy_egui::egui::{Context, FontData};
use bevy_egui::{EguiContext, EguiFullOutput, EguiPostUpdateSet, PrimaryEguiContext};
use fontdb::{Database, FaceInfo, Stretch, Style, Weight};
use skrifa::{FontRef, MetadataProvider};

use super::coverage::{self, Coverage};

pub fn plugin(app: &mut App) {
    let load_missing = load_missing
        .after(EguiPostUpdateSet::EndPass)
        .before(EguiPostUpdateSet::ProcessOutput);
    app.add_systems(PostUpdate, load_missing);
}

/// Some text cannot be shown. This is what to tell the user.
#[derive(Event)]
pub struct NoFont(pub String);

fn load_missing(
    egui: Single<(&mut EguiContext, &EguiFullOutput), With<PrimaryEguiContext>>,
    mut coverage: Local<Coverage>,
    mut installed: Local<Option<Database>>,
    mut commands: Commands,
) {
    let (mut context, EguiFullOutput(Some(output))) = egui.into_inner() else {
        return;
    };
    let missing = coverage.newly_missing(context.get_mut(), &output.shapes);
    if missing.is_empty() {
        return;
    }
    let installed = installed.get_or_insert_with(|| {
        let mut database = Database::new();
        database.load_system_fonts();
        database
    });
    if let Some(&sign) = load_fonts_for(missing, installed, context.get_mut()).first() {
        commands.trigger(NoFont(coverage::warning(sign)));
    }
}

/// Returns the characters that no font has.
fn load_fonts_for(mut missing: Vec<char>, installed: &Database, context: &Context) -> Vec<char> {
    let mut candidates = Vec::new();
    for face in installed.faces() {
        let covered = installed.with_face_data(face.id, |file, index| {
            // egui draws outlines, and some emoji fonts hold only pictures.
            let font = FontRef::from_index(file, index).ok()?;
            font.outline_glyphs().format()?;
            Some(coverage::covered_by(file, index, &missing))
        });
        candidates.extend(covered.flatten().map(|covered| (face, covered)));
    }
    candidates.sort_by_cached_key(|(face, covered)| {
        let name = face.post_script_name.clone();
        (oddness(face), Reverse(covered.len()), name)
    });
    for (face, covered) in candidates {
        if missing.iter().any(|sign| covered.contains(sign))
            && let Some(file) = installed.with_face_data(face.id, |file, _| file.to_vec())
        {
            let font = FontData {
                index: face.index,
                ..FontData::from_owned(file)
            };
            coverage::add_fallback(context, &face.post_script_name, font);
            missing.retain(|sign| !covered.contains(sign));
        }
    }
    missing
}

/// How far a face is from the plain sans-serif of the rest of the panel. Lower is nearer.
fn oddness(face: &FaceInfo) -> (bool, u16, bool) {
    let is_styled = face.style != Style::Normal || face.stretch != Stretch::Normal;
    let name = &face.post_script_name;
    let is_another_design = face.monospaced || name.contains("Serif") || name.contains("Nastaliq");
    let boldness = face.weight.0.abs_diff(Weight::NORMAL.0);
    (is_styled, boldness, is_another_design)
}
