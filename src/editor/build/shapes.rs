//! The Build tool: drawing a level's shapes, and dragging them and their points.
//!
//! A drag changes only a [`Sketch`]. The level is edited once, when the button is let go.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::containers::menu::MenuButton;
use bevy_egui::egui::{self, Button, Color32, PointerButton, Stroke, Ui};

use super::sketch::{Level, Picked, Sketch, SketchRole};
use super::stencil::{DrawnBy, Stencil};
use super::tool::{LEVEL_TAB, Tool};
use crate::editor::input::{AddShortcut, Shortcut};
use crate::editor::shell::{
    AddWidget, ArenaWidget, Notices, SceneOpened, SidePanel, Slot, UiSet, reset,
};
use crate::editor::viewport::{ChosenKind, Layer, Viewer, WorldPainter};
use crate::render::icons::Icon;
use crate::render::palette::{FAINT, INK, YELLOW};
use crate::sim::terrain::Zone;

/// A click finds a point or a line that is within this many screen points.
const PICK_DISTANCE: f32 = 8.0;
const MAX_ZONE_NAMES: usize = 60;

pub fn plugin(app: &mut App) {
    let paint = paint.run_if(resource_equals(Tool::Build));
    app.init_resource::<Builder>()
        .add_observer(reset::<SceneOpened, Builder>)
        .add_shortcut(Shortcut::unreserved(KeyCode::Enter), finish_drawing)
        .add_widget_if(
            Slot::UnderToolbar,
            stencil_buttons,
            resource_equals(Tool::Build),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (use_mouse.in_set(UiSet::Tools), paint.in_set(Layer::Tools)),
        );
}

#[derive(Resource, Default)]
pub struct Builder {
    pub stencil: Stencil,
    pub picked: Option<Picked>,
    /// A label has just been made, and its text is to be typed.
    pub is_naming: bool,
    /// Without this, the mouse selects, moves bodies and pans as usual.
    pub has_mouse: bool,
    is_freehand: bool,
    /// The points of what is being drawn.
    drawn: Vec<Vec2>,
    grab: Option<Grab>,
}

/// What the left button has hold of.
struct Grab {
    sketch: Sketch,
    /// The index of the point that is held, or `None` for the whole sketch.
    point: Option<usize>,
    from: Vec2,
}

impl Builder {
    pub fn cancel(&mut self) {
        *self = Self {
            is_freehand: self.is_freehand,
            ..default()
        };
    }

    fn snap(&self, level: &Level, vector: Vec2) -> Vec2 {
        let step = if self.is_freehand {
            Vec2::splat(0.25)
        } else {
            level.stage.arena.cell / 2.0
        };
        (vector / step).round() * step
    }

    /// The sketch that is held, as it would be if it were let go at `pointer`.
    fn dragged(&self, level: &Level, pointer: Vec2) -> Option<Sketch> {
        let grab = self.grab.as_ref()?;
        let mut sketch = grab.sketch.clone();
        let shift = self.snap(level, pointer - grab.from);
        match grab.point {
            // A path keeps level with its platform's middle, which may be off the grid.
            Some(index) if sketch.role == SketchRole::Path => sketch.points[index] += shift,
            Some(index) => sketch.move_point(index, self.snap(level, pointer)),
            None => sketch.points.iter_mut().for_each(|point| *point += shift),
        }
        Some(sketch)
    }

    /// Adds to the drawing. Returns whether it is complete.
    fn draw(&mut self, arena: &ArenaWidget, point: Vec2) -> bool {
        let is_pressed = arena.just_pressed(PointerButton::Primary);
        if self.stencil.drawn_by() == DrawnBy::Clicks {
            let is_at_an_end = [self.drawn.first(), self.drawn.last()].contains(&Some(&point));
            if is_pressed && !is_at_an_end {
                self.drawn.push(point);
            }
            return is_pressed && is_at_an_end || arena.response.secondary_clicked();
        }
        if is_pressed {
            self.drawn = vec![point];
        }
        let is_complete = arena.just_released(PointerButton::Primary) && !self.drawn.is_empty();
        if is_complete && self.stencil.drawn_by() == DrawnBy::Drag {
            self.drawn.push(point);
        }
        is_complete
    }

    /// Takes hold of a point of the picked shape, a new point in its side, or a whole shape.
    fn grab_at(&self, level: &Level, pointer: Vec2, zoom: f32) -> Option<Grab> {
        let distance = PICK_DISTANCE / zoom;
        let (sketch, point) = if let Some((sketch, index)) = self.point_at(level, pointer, zoom) {
            (sketch, Some(index))
        } else if let Some((sketch, index)) = self
            .sketches(level)
            .into_iter()
            .find_map(|sketch| sketch.with_point_added_at(pointer, distance))
        {
            (sketch, Some(index))
        } else {
            let picked = Picked::at(level, pointer, distance)?;
            // A body comes before the shape that it is in. The start comes before the body on it.
            if picked != Picked::Start && level.bodies.at(pointer, zoom).is_some() {
                return None;
            }
            (picked.sketches(level).into_iter().next()?, None)
        };
        Some(Grab {
            sketch,
            point,
            from: pointer,
        })
    }

    fn point_at(&self, level: &Level, pointer: Vec2, zoom: f32) -> Option<(Sketch, usize)> {
        let is_near = |point: &Vec2| point.distance(pointer) < PICK_DISTANCE / zoom;
        self.sketches(level).into_iter().rev().find_map(|sketch| {
            let index = sketch.points.iter().position(is_near)?;
            Some((sketch, index))
        })
    }

    fn sketches(&self, level: &Level) -> Vec<Sketch> {
        self.picked
            .map_or(Vec::new(), |picked| picked.sketches(level))
    }
}

fn stencil_buttons(InMut(ui): InMut<Ui>, mut builder: ResMut<Builder>) {
    let buttons = |ui: &mut Ui, builder: &mut Builder, stencils: &[(Stencil, &str)]| {
        for &(stencil, name) in stencils {
            let button = ui.selectable_value(&mut builder.stencil, stencil, name);
            if button.on_hover_text(stencil.hint(false)).changed() {
                builder.drawn.clear();
            }
        }
    };
    ui.horizontal_wrapped(|ui| {
        buttons(ui, &mut builder, &Stencil::USUAL);
        let rarer = Stencil::RARER
            .iter()
            .find(|(own, _)| *own == builder.stencil);
        let menu = Button::new(rarer.map_or("More", |(_, name)| name)).selected(rarer.is_some());
        MenuButton::from_button(menu).ui(ui, |ui| buttons(ui, &mut builder, &Stencil::RARER));
        let mut snaps = !builder.is_freehand;
        let checkbox = ui.checkbox(&mut snaps, "snap");
        checkbox.on_hover_text("To half a tile.");
        builder.is_freehand = !snaps;
    });
}

pub fn use_mouse(
    mut builder: ResMut<Builder>,
    mut panel: ResMut<SidePanel>,
    tool: Res<Tool>,
    arena: Res<ArenaWidget>,
    viewer: Res<Viewer>,
    level: Level,
    mut commands: Commands,
) {
    let is_panning = arena.is_pinched() || arena.response.dragged_by(PointerButton::Middle);
    builder.has_mouse = *tool == Tool::Build && !is_panning;
    let Some(pointer) = viewer.pointer.filter(|_| builder.has_mouse) else {
        return;
    };
    if builder.stencil != Stencil::Edit {
        let point = builder.snap(&level, pointer);
        if builder.draw(&arena, point) {
            commands.run_system_cached(finish_drawing);
        }
        return;
    }

    let zoom = viewer.camera.zoom;
    if arena.response.secondary_clicked()
        && let Some((sketch, index)) = builder.point_at(&level, pointer, zoom)
    {
        if let Some(smaller) = sketch.without_point(index) {
            smaller.commit(&level, &mut commands);
        }
        return;
    }
    if arena.just_pressed(PointerButton::Primary) {
        builder.grab = builder.grab_at(&level, pointer, zoom);
        builder.picked = builder.grab.as_ref().map(|grab| grab.sketch.of);
    }
    builder.has_mouse = builder.grab.is_some();
    if arena.just_released(PointerButton::Primary)
        && let Some(dragged) = builder.dragged(&level, pointer)
        && let Some(grab) = builder.grab.take()
    {
        if arena.response.drag_stopped() && dragged != grab.sketch {
            dragged.commit(&level, &mut commands);
        }
        panel.open_tab = Some(LEVEL_TAB);
    }
}

/// Makes what has been drawn so far, and goes back to editing.
fn finish_drawing(
    mut builder: ResMut<Builder>,
    mut panel: ResMut<SidePanel>,
    mut notices: ResMut<Notices>,
    viewer: Res<Viewer>,
    chosen_kind: Res<ChosenKind>,
    level: Level,
    mut commands: Commands,
) {
    let stencil = builder.stencil;
    let points = std::mem::take(&mut builder.drawn);
    if points.is_empty() {
        return;
    }
    let needs_size = !matches!(stencil, Stencil::Start | Stencil::Label | Stencil::Route);
    if needs_size
        && stencil
            .outline(&points, level.stage.arena.cell)
            .validate()
            .is_err()
    {
        return notices.info(format!("That has no size. {}.", stencil.hint(false)));
    }
    let selected = viewer.view.select;
    builder.picked = stencil.make(points, selected, chosen_kind.0, &level, &mut commands);
    if let Some(Picked::Route(owner)) = builder.picked {
        let owner = owner.describe(&level.stage.kinds);
        notices.info(format!("That is the route of {owner}."));
    }
    builder.stencil = Stencil::Edit;
    builder.is_naming = stencil == Stencil::Label;
    panel.open_tab = Some(LEVEL_TAB);
}

fn paint(painter: WorldPainter, builder: Res<Builder>, level: Level) {
    let visible = painter.viewer.camera.visible();
    let zones = level.stage.zones();
    // A zone with a rule has a picture, which its name would cover.
    let is_plain = |zone: &Zone| {
        !zone.ladder
            && zone.medium == default()
            && level
                .stage
                .rules
                .effect_of(zone.name())
                .and_then(Icon::of)
                .is_none()
    };
    let named =
        zones.filter(|zone| is_plain(zone) && visible.contains(zone.outline.bounds.center()));
    for zone in named.take(MAX_ZONE_NAMES) {
        painter.label(zone.outline.bounds.center(), zone.name(), FAINT);
    }
    for marker in Picked::markers(&level) {
        for sketch in marker.sketches(&level) {
            paint_sketch(&painter, &sketch, FAINT, false);
        }
    }
    let pointer = painter.viewer.pointer;
    let dragged = pointer.and_then(|pointer| builder.dragged(&level, pointer));
    for sketch in builder.sketches(&level) {
        paint_sketch(&painter, &sketch, INK, dragged.is_none());
    }
    if let Some(sketch) = dragged {
        paint_sketch(&painter, &sketch, YELLOW, true);
    }
    if let Some(pointer) = pointer
        && builder.stencil != Stencil::Edit
    {
        let stroke = Stroke::new(1.5, YELLOW);
        let next = builder.snap(&level, pointer);
        painter
            .egui
            .circle_stroke(painter.screen(next), 4.0, stroke);
        let points = [&builder.drawn[..], &[next]].concat();
        for [from, to] in builder
            .stencil
            .outline(&points, level.stage.arena.cell)
            .sides()
        {
            painter.line(from, to, stroke);
        }
    }
}

fn paint_sketch(painter: &WorldPainter, sketch: &Sketch, color: Color32, has_handles: bool) {
    let stroke = Stroke::new(1.5, color);
    let is_dashed = matches!(sketch.role, SketchRole::Path | SketchRole::Route);
    for side in sketch.sides() {
        painter.path(side, stroke, is_dashed);
    }
    if sketch.of == Picked::Start {
        let at = sketch.points[0];
        painter.egui.circle_stroke(painter.screen(at), 14.0, stroke);
        painter.label_beside(at, [0.0, -22.0], "start", color);
    }
    if has_handles || sketch.role == SketchRole::Route {
        let size = egui::Vec2::splat(if has_handles { 8.0 } else { 5.0 });
        for point in &sketch.points {
            let mut centre = painter.screen(*point);
            if let Picked::Label(_) = sketch.of {
                centre.y -= 13.0;
            }
            let handle = egui::Rect::from_center_size(centre, size);
            painter.egui.rect_filled(handle, 1.0, color);
        }
    }
    if has_handles {
        for point in sketch.midpoints() {
            painter
                .egui
                .circle_filled(painter.screen(point), 2.5, color);
        }
    }
}
