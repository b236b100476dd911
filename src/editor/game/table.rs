//! The table of levels: which are won, and what the last change broke or mended.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    Button, Color32, FontId, ProgressBar, RichText, Stroke, TextFormat, TextStyle, Ui,
};
use indexmap::IndexSet;

use super::checking::Checks;
use super::panel::{GAME_TAB, GamePanel, Page, shows};
use crate::analysis::levels::{LevelRow, Verdict};
use crate::analysis::search::Solution;
use crate::editor::shell::{AddWidget, RequestExt, Slot, guesses_note};
use crate::editor::viewport::{Layer, WorldPainter};
use crate::editor::{build, document, reach};
use crate::files::error::SceneError;
use crate::render::palette::{FAINT, GREEN, INK, ORANGE, YELLOW};
use crate::scene::LevelEdit;
use crate::timeline::Timeline;
use crate::widgets::{params, text};

pub fn plugin(app: &mut App) {
    let mark_where_stuck = mark_where_stuck.run_if(shows(Page::Levels));
    app.add_widget_if(Slot::Tab(GAME_TAB), show_table, shows(Page::Levels))
        .add_widget_if(Slot::Tab(GAME_TAB), show_open_level, shows(Page::Levels))
        .add_systems(
            EguiPrimaryContextPass,
            mark_where_stuck.in_set(Layer::Overlays),
        );
}

/// Opens a level, unless it is open.
pub fn go_to(world: &mut World, name: &str) -> Result<(), SceneError> {
    if world.resource::<Timeline>().scene().level() == name {
        return Ok(());
    }
    document::edit_levels(world, &LevelEdit::Open(name.to_owned()))
}

/// A level's name, after a sign of its verdict that differs in shape as well as in colour.
pub fn with_mark(ui: &Ui, name: &str, verdict: Option<&Verdict>) -> LayoutJob {
    let (sign, color) = match verdict {
        Some(Verdict::Won(_)) => ("●", GREEN),
        Some(Verdict::NotFound(..)) => ("×", ORANGE),
        Some(Verdict::NoEnding | Verdict::Failed(_)) => ("?", YELLOW),
        None => (" ", FAINT),
    };
    let font = TextStyle::Button.resolve(ui.style());
    let mut job = LayoutJob::single_section(
        sign.to_owned(),
        TextFormat::simple(FontId::monospace(font.size), color),
    );
    job.append(name, 3.0, TextFormat::simple(font, Color32::PLACEHOLDER));
    job
}

fn show_table(
    InMut(ui): InMut<Ui>,
    checks: Res<Checks>,
    timeline: Res<Timeline>,
    mut panel: ResMut<GamePanel>,
    mut commands: Commands,
) {
    if let Some(obstacle) = &checks.obstacle {
        ui.colored_label(ORANGE, obstacle);
        return;
    }
    let rows = &checks.rows;
    ui.label(RichText::new(headline(rows)).size(15.0).color(INK));
    let guesses: IndexSet<&String> = rows.iter().flat_map(|row| &row.guesses).collect();
    if let Some(text) = guesses_note(guesses)
        && ui
            .add(Button::new(text).frame(false).wrap())
            .on_hover_text("Confirm or change them")
            .clicked()
    {
        panel.page = Some(Page::Legend);
    }
    ui.add_space(4.0);
    for row in rows {
        let name = if row.name.is_empty() {
            timeline.scene().title()
        } else {
            row.name.clone()
        };
        let (words, help) = outcome(row, timeline.setup().tick_rate);
        let is_open = row.name == timeline.scene().level();
        // The verdicts' colours are hard to read on the selection's blue.
        let words = if is_open { words.color(INK) } else { words };
        let button = Button::selectable(is_open, with_mark(ui, &name, row.verdict.as_ref()));
        let button = button
            .right_text(words)
            .truncate()
            .min_size([ui.available_width(), 22.0].into());
        let button = ui.add(button).on_hover_text(help);
        if let Some(share) = row.progress {
            let bar = button.rect.with_min_y(button.rect.bottom() - 2.0);
            ui.place(bar, ProgressBar::new(share).desired_height(2.0));
        }
        if button.clicked() {
            let keys = match &row.verdict {
                Some(Verdict::Won(keys) | Verdict::NotFound(_, keys)) => Some(keys.clone()),
                _ => None,
            };
            let name = row.name.clone();
            commands.request(move |world| watch(world, &name, keys));
        }
    }
    ui.add_space(4.0);
    let advice = "Click a level to watch its win, or the try that came closest. Finding no win is no proof \
                  that there is none: win it yourself, and your keys count.";
    ui.label(RichText::new(advice).small().weak());
}

fn watch(world: &mut World, level: &str, keys: Option<Solution>) -> Result<(), SceneError> {
    go_to(world, level)?;
    if let Some(keys) = keys {
        reach::watch(world, keys);
    }
    Ok(())
}

/// Whether the last change has made the level won, or not won.
fn change_in(row: &LevelRow) -> Option<bool> {
    let is_won = row.verdict.as_ref().filter(|_| row.is_final)?.is_won();
    (row.was_won? != is_won).then_some(is_won)
}

fn headline(rows: &[LevelRow]) -> String {
    let count = |test: &dyn Fn(&LevelRow) -> bool| rows.iter().filter(|row| test(row)).count();
    let won = count(&LevelRow::is_won);
    let mut text = format!("{won} of {} won", rows.len());
    for (number, word) in [
        (count(&|row| change_in(row) == Some(false)), "broken"),
        (count(&|row| change_in(row) == Some(true)), "mended"),
        (count(&|row| !row.is_final), "to go"),
    ] {
        if number > 0 {
            text += &format!(", {number} {word}");
        }
    }
    text
}

/// The row's verdict in a few words, and in a sentence.
fn outcome(row: &LevelRow, tick_rate: f32) -> (RichText, &str) {
    let (words, color, help) = match &row.verdict {
        None => ("searching...".to_owned(), FAINT, "Open this level"),
        Some(Verdict::Won(win)) => (
            format!("won in {:.1} s", win.ticks as f32 / tick_rate),
            GREEN,
            "Watch the win",
        ),
        Some(Verdict::NotFound(..)) if !row.is_final => (
            "not found yet...".to_owned(),
            ORANGE,
            "A short search has found no win, and a full one follows. Watch the try that came closest",
        ),
        Some(Verdict::NotFound(..)) => (
            "not found".to_owned(),
            ORANGE,
            "Watch the try that came closest",
        ),
        Some(Verdict::NoEnding) => (
            "no ending".to_owned(),
            YELLOW,
            "Nothing in it wins. Open it, and mark a place to reach",
        ),
        Some(Verdict::Failed(reason)) => ("cannot be played".to_owned(), YELLOW, &**reason),
    };
    let text = match change_in(row) {
        Some(true) => RichText::new(format!("mended: {words}")).strong(),
        Some(false) => RichText::new(format!("broken: {words}")).strong(),
        None => RichText::new(words),
    };
    (text.color(color), help)
}

fn verdict_here<'a>(checks: &'a Checks, timeline: &Timeline) -> Option<&'a Verdict> {
    let mut rows = checks.current(timeline).iter();
    rows.find(|row| row.name == timeline.scene().level())?
        .verdict
        .as_ref()
}

fn show_open_level(
    InMut(ui): InMut<Ui>,
    checks: Res<Checks>,
    timeline: Res<Timeline>,
    mut commands: Commands,
) {
    let document = timeline.document();
    let (game, name) = (&document.game, &document.level.name);
    ui.separator();
    if matches!(verdict_here(&checks, &timeline), Some(Verdict::NoEnding)) {
        ui.label("Nothing wins this level.");
        if ui.button("Mark a place to reach").clicked() {
            commands.request(build::begin_exit);
        }
        ui.separator();
    }
    let mut edit = None;
    let is_drawn = game.drawn.contains(name);
    if is_drawn {
        params::row(
            ui,
            "level's name",
            "What the open level is called.",
            |ui, label| {
                let (field, typed) = text::field(ui, name, "");
                field.labelled_by(label.id);
                edit = typed.map(LevelEdit::Rename);
            },
        );
    }
    ui.horizontal(|ui| {
        if ui
            .button("Add a level")
            .on_hover_text("Another level, to draw here")
            .clicked()
        {
            edit = Some(LevelEdit::Add);
        }
        let help = "Take the open level out of the game. No map's file is deleted";
        let can_remove = game.has_levels && (is_drawn || !game.maps.is_project);
        if can_remove && ui.button("Remove this level").on_hover_text(help).clicked() {
            edit = Some(LevelEdit::Remove);
        }
    });
    if let Some(edit) = edit {
        commands.request(move |world| document::edit_levels(world, &edit));
    }
}

fn mark_where_stuck(painter: WorldPainter, checks: Res<Checks>, timeline: Res<Timeline>) {
    if let Some(Verdict::NotFound(place, _)) = verdict_here(&checks, &timeline) {
        let radius = (painter.stage.arena.cell.x * painter.viewer.camera.zoom).clamp(14.0, 40.0);
        painter
            .egui
            .circle_stroke(painter.screen(*place), radius, Stroke::new(3.0, ORANGE));
        painter.label_beside(
            *place,
            [0.0, -radius - 4.0],
            "got no closer than this",
            ORANGE,
        );
    }
}
