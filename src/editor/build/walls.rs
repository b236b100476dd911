//! The Walls tool, which paints and erases the arena's cells.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{PointerButton, Stroke, StrokeKind, Ui};

use super::tool::Tool;
use crate::editor::playback::request_edit;
use crate::editor::shell::{AddWidget, ArenaWidget, Screen, Slot, UiSet};
use crate::editor::viewport::{Layer, Viewer, WorldPainter};
use crate::render::palette;
use crate::sim::replay::{Action, Stage};
use crate::sim::terrain::Arena;

pub fn plugin(app: &mut App) {
    let outline_cells = outline_cells.run_if(resource_equals(Tool::Walls));
    let has_no_right_button =
        |tool: Res<Tool>, screen: Res<Screen>| *tool == Tool::Walls && screen.is_touched;
    app.init_resource::<Brush>()
        .add_widget_if(Slot::UnderToolbar, paint_or_erase, has_no_right_button)
        .add_systems(
            EguiPrimaryContextPass,
            (
                use_brush.in_set(UiSet::Tools),
                outline_cells.in_set(Layer::Tools),
            ),
        );
}

#[derive(Resource, Default)]
struct Brush {
    /// While a button is down: the last point of the stroke, or the first corner of the rectangle.
    from: Option<Vec2>,
    fills_rectangle: bool,
    erases: bool,
    /// A finger erases, as the right button does.
    is_eraser: bool,
}

fn paint_or_erase(InMut(ui): InMut<Ui>, mut brush: ResMut<Brush>) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut brush.is_eraser, false, "Paint");
        ui.selectable_value(&mut brush.is_eraser, true, "Erase");
    });
}

fn use_brush(
    mut brush: ResMut<Brush>,
    tool: Res<Tool>,
    arena: Res<ArenaWidget>,
    viewer: Res<Viewer>,
    stage: Res<Stage>,
    mut commands: Commands,
) {
    let is_usable = *tool == Tool::Walls && !arena.is_pinched();
    let Some(pointer) = viewer.pointer.filter(|_| is_usable) else {
        brush.from = None;
        return;
    };
    if arena.just_pressed(PointerButton::Primary) || arena.just_pressed(PointerButton::Secondary) {
        *brush = Brush {
            from: Some(pointer),
            fills_rectangle: arena.is_shifted(),
            erases: brush.is_eraser || !arena.just_pressed(PointerButton::Primary),
            is_eraser: brush.is_eraser,
        };
    }
    let Some(from) = brush.from else { return };
    let mut cells = Vec::new();
    if !brush.fills_rectangle {
        cells = cells_on_line(&stage.arena, from, pointer);
        brush.from = Some(pointer);
    } else if !arena.any_pressed() {
        let IRect { min, max } = cells_between(&stage.arena, from, pointer);
        for row in min.y..max.y {
            cells.extend((min.x..max.x).map(|column| IVec2::new(column, row).as_uvec2()));
        }
    }
    if !arena.any_pressed() {
        brush.from = None;
    }
    let wall = !brush.erases;
    cells.retain(|cell| stage.arena.cells.is_wall(cell.as_ivec2()) != wall);
    if !cells.is_empty() {
        request_edit(&mut commands, Action::Paint { cells, wall });
    }
}

/// The cells between two corners, as far as they are on the map.
fn cells_between(arena: &Arena, from: Vec2, to: Vec2) -> IRect {
    let cells = IRect {
        min: arena.cell_at(from.min(to)),
        max: arena.cell_at(from.max(to)) + 1,
    };
    cells.intersect(IRect::from_corners(
        IVec2::ZERO,
        arena.cells.size().as_ivec2(),
    ))
}

/// The cells that a line passes through, so that a fast stroke leaves no gaps.
fn cells_on_line(arena: &Arena, from: Vec2, to: Vec2) -> Vec<UVec2> {
    let length_in_cells = ((to - from) / arena.cell).length();
    let steps = (length_in_cells * 3.0).ceil().clamp(1.0, 20_000.0);
    let mut cells: Vec<UVec2> = (0..=steps as u32)
        .map(|step| from.lerp(to, step as f32 / steps))
        .filter(|point| arena.bounds().contains(*point))
        .map(|point| arena.cell_at(point).as_uvec2())
        .filter(|cell| cell.cmplt(arena.cells.size()).all())
        .collect();
    cells.dedup();
    cells
}

fn outline_cells(painter: WorldPainter, brush: Res<Brush>) {
    let arena = &painter.stage.arena;
    if let Some(pointer) = painter.viewer.pointer
        && arena.bounds().contains(pointer)
    {
        let cells = cells_between(arena, brush.from.unwrap_or(pointer), pointer).as_rect();
        let bounds = Rect::from_corners(cells.min * arena.cell, cells.max * arena.cell);
        let area = painter.viewer.camera.to_screen_rect(bounds);
        let stroke = Stroke::new(1.5, palette::INK);
        painter
            .egui
            .rect_stroke(area, 0.0, stroke, StrokeKind::Inside);
    }
}
