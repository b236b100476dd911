//! The arena: its size, its edges, its grid of wall cells, and its shaped walls and zones.

use std::sync::{Arc, LazyLock};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::shapes::box_grid::BoxGrid;

use super::cells::Cells;
use super::meter::QueryMeter;
use super::shapes::movers::{FEW_MOVERS, MoverGrids};

use super::shapes::collection::TerrainShapes;
use super::shapes::shape::{Edge, Wall};
use super::shapes::zone::{Medium, Zone};
use crate::sim::limits::MAX_CELLS;
use crate::sim::params::choices;
use crate::sim::tick::Clock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edges {
    #[default]
    Bounce,
    Wrap,
    Open,
}

choices!(Edges { Bounce = "bounce", Wrap = "wrap", Open = "open" });

/// Where a map says to begin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub position: Vec2,
    pub heading: Option<f32>,
}

#[derive(Resource, Clone, Debug)]
pub struct Arena {
    pub size: Vec2,
    pub edges: Edges,
    /// The width and height of a cell.
    pub cell: Vec2,
    /// Shared with snapshots until a wall is painted.
    pub cells: Arc<Cells>,
    /// Shared with snapshots until a shape is changed.
    pub shapes: Arc<TerrainShapes>,
    pub start: Option<Start>,
    /// The moving platforms are where they are at the start of this clock's tick.
    pub clock: Clock,
    /// Counts queries only while bodies are being moved or spawned.
    pub meter: QueryMeter,
    /// Only the copy of the arena that the tick's systems read has these.
    pub movers: Option<Arc<MoverGrids>>,
}

impl Default for Arena {
    fn default() -> Self {
        Self::empty(Vec2::new(1280.0, 720.0), Vec2::splat(32.0))
    }
}

impl Arena {
    pub fn empty(size: Vec2, cell: Vec2) -> Self {
        let cells = (size / cell).ceil().as_uvec2();
        let cells = cells.clamp(UVec2::ONE, UVec2::splat(MAX_CELLS));
        Self {
            size,
            edges: Edges::Bounce,
            cell,
            cells: Arc::new(Cells::new(cells)),
            shapes: default(),
            start: None,
            clock: default(),
            meter: default(),
            movers: None,
        }
    }

    /// An open arena with no terrain, for when walls are switched off.
    pub fn void() -> &'static Self {
        static VOID: LazyLock<Arena> = LazyLock::new(|| Arena {
            edges: Edges::Open,
            ..default()
        });
        &VOID
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.clock = clock;
        if self.has_shapes()
            && self.shapes.index().movers > FEW_MOVERS
            && self.movers_now().is_none()
        {
            self.movers = Some(Arc::new(MoverGrids::new(self.shapes.index(), clock)));
        }
    }

    #[inline]
    fn movers_now(&self) -> Option<&MoverGrids> {
        self.movers
            .as_deref()
            .filter(|grids| grids.are_for(self.clock))
    }

    /// Whether bodies would meet the same walls and zones in both.
    pub fn has_same_terrain(&self, other: &Self) -> bool {
        (self.size, self.cell, self.edges) == (other.size, other.cell, other.edges)
            && (Arc::ptr_eq(&self.cells, &other.cells) || self.cells == other.cells)
            && (Arc::ptr_eq(&self.shapes, &other.shapes)
                || self.shapes.all().eq(other.shapes.all()))
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_corners(Vec2::ZERO, self.size)
    }

    pub fn has_walls(&self) -> bool {
        self.cells.wall_count() > 0
    }

    #[inline]
    pub fn has_shapes(&self) -> bool {
        !self.shapes.is_empty()
    }

    /// Whether the arena has anything in it: wall cells, shaped walls or zones.
    #[inline]
    pub fn has_terrain(&self) -> bool {
        self.has_walls() || self.has_shapes()
    }

    /// The arena's size, if its edges wrap.
    #[inline]
    pub fn period(&self) -> Option<Vec2> {
        (self.edges == Edges::Wrap).then_some(self.size)
    }

    /// The shorter of `way` and the way round through a wrapped edge.
    #[inline(always)]
    pub fn shortest(&self, way: Vec2) -> Vec2 {
        if self.edges != Edges::Wrap || (way.abs() * 2.0).cmple(self.size).all() {
            return way;
        }
        way - self.size * (way / self.size).round()
    }

    /// Moves the centre of a view, which reaches `half` each way, so that it shows nothing beyond
    /// closed edges. A view that is wider than the arena has the arena in its middle.
    pub fn keep_in_view(&self, centre: Vec2, half: Vec2) -> Vec2 {
        let margin = half.min(self.size / 2.0);
        if self.edges == Edges::Open {
            centre
        } else {
            centre.max(margin).min(self.size - margin)
        }
    }

    /// Brings a point that has passed a wrapped edge back in.
    #[inline]
    pub fn wrapped(&self, point: Vec2) -> Vec2 {
        if self.edges != Edges::Wrap || (point.cmpge(Vec2::ZERO) & point.cmplt(self.size)).all() {
            return point;
        }
        let inside = point.rem_euclid(self.size);
        Vec2::select(inside.cmplt(self.size), inside, Vec2::ZERO)
    }

    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        // Shifted so that truncation rounds down. Everything left of the grid is cell -1.
        let shifted = point / self.cell + 1.0;
        let limit = Vec2::splat(MAX_CELLS as f32 + 1.0);
        shifted.clamp(Vec2::ZERO, limit).as_ivec2() - 1
    }

    pub fn cell_bounds(&self, cell: IVec2) -> Rect {
        Rect::from_corners(cell.as_vec2() * self.cell, (cell + 1).as_vec2() * self.cell)
    }

    /// The middle and the half size of a wall cell. A wrapped edge cuts off what would lie past it.
    #[inline]
    pub fn wall_extent(&self, cell: IVec2) -> (DVec2, DVec2) {
        let half = self.cell.as_dvec2() / 2.0;
        let middle = (cell.as_dvec2() * 2.0 + 1.0) * half;
        let Some(size) = self.period() else {
            return (middle, half);
        };
        let cut = (middle + half - size.as_dvec2()).max(DVec2::ZERO) / 2.0;
        (middle - cut, half - cut)
    }

    /// Whether a box certainly touches no wall and no edge during this tick.
    #[inline(always)]
    pub fn is_clear(&self, low: Vec2, high: Vec2) -> bool {
        let is_inside = low.min(self.size - high).min_element() > 0.0;
        (is_inside || self.edges != Edges::Bounce)
            && !(self.has_walls() && self.touches_wall(low, high))
            && !(self.has_shapes() && self.touches_shaped_wall(low, high))
    }

    fn touches_wall(&self, low: Vec2, high: Vec2) -> bool {
        self.any_wall(low, high, |_, _| true)
    }

    /// Whether a box may touch the outline of a wall that is not a cell, during this tick.
    pub fn touches_shaped_wall(&self, low: Vec2, high: Vec2) -> bool {
        let centre = low.as_dvec2().midpoint(high.as_dvec2());
        let half = (high - low).as_dvec2() / 2.0;
        let touches =
            |edge: &Edge, offset: DVec2, half: DVec2| edge.box_gap(centre - offset, half) <= 0.0;
        self.any_edge(low, high, |edge, copy| touches(edge, copy, half))
            || self.any_platform(low, high, |_, platform, copy| {
                let offset = copy + platform.travel.motion(self.clock.seconds()).offset;
                let half = half + f64::from(platform.travel.speed * self.clock.dt);
                platform.edges().any(|edge| touches(&edge, offset, half))
            })
    }

    /// Visits the offset of each copy of the arena that a box reaches into, until `visit` returns
    /// true. Unless the edges wrap, there is just the one. `visit` counts what it looks at, for the
    /// meter.
    #[inline]
    fn any_copy(
        &self,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(Vec2, &mut usize) -> bool,
    ) -> bool {
        let mut visit = |copy: Vec2| self.meter.run(|checks| visit(copy, checks));
        if self.edges != Edges::Wrap {
            return visit(Vec2::ZERO);
        }
        let first = (low / self.size).floor();
        // A body more than twice the arena's size has no room anyway.
        let more = (high / self.size).floor() - first;
        let more = more.min(Vec2::splat(3.0)).as_uvec2();
        let offset = |x: u32, y: u32| (first + UVec2::new(x, y).as_vec2()) * self.size;
        (0..=more.y).any(|y| (0..=more.x).any(|x| visit(offset(x, y))))
    }

    /// Visits the wall cells that a box touches, each with the offset of its copy of the arena.
    #[inline]
    pub fn any_wall(
        &self,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(IVec2, Vec2) -> bool,
    ) -> bool {
        self.any_copy(low, high, |copy, checks| {
            let first = self.cell_at(low - copy);
            let last = self.cell_at(high - copy);
            self.cells.any_wall(first, last, |cell| {
                *checks += 1;
                visit(cell, copy)
            })
        })
    }

    /// Like [`Self::any_wall`], for the edges of fixed walls that may touch the box.
    #[inline]
    pub fn any_edge(
        &self,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(&Edge, DVec2) -> bool,
    ) -> bool {
        let edges = &self.shapes.index().edges;
        self.any_copy(low, high, |copy, checks| {
            edges.any(low - copy, high - copy, |_, edge| {
                *checks += 1;
                visit(edge, copy.as_dvec2())
            })
        })
    }

    /// Like [`Self::any_wall`], for the platforms that may come near the box in this tick, with their
    /// numbers.
    #[inline]
    pub fn any_platform(
        &self,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(usize, &Wall, DVec2) -> bool,
    ) -> bool {
        let grid = self.movers_now().map(|grids| &grids.platforms);
        self.any_platform_in(grid, low, high, &mut visit)
    }

    /// The same for the platforms that come near the box at any time.
    pub fn any_platform_track(
        &self,
        low: Vec2,
        high: Vec2,
        visit: impl FnMut(usize, &Wall, DVec2) -> bool,
    ) -> bool {
        self.any_platform_in(None, low, high, visit)
    }

    /// Whether a platform, or moving wind or water, ever comes near the box.
    pub fn is_near_track(&self, low: Vec2, high: Vec2) -> bool {
        let index = self.shapes.index();
        index.movers > 0
            && self.any_copy(low, high, |copy, _| {
                let area = Rect::from_corners(low - copy, high - copy);
                let meets = |track: Rect| !track.intersect(area).is_empty();
                index
                    .platforms
                    .any(area.min, area.max, |_, wall| meets(wall.reach()))
                    || index.media.any(area.min, area.max, |_, zone| {
                        zone.travel.is_moving() && meets(zone.reach())
                    })
            })
    }

    #[inline]
    fn any_platform_in(
        &self,
        grid: Option<&BoxGrid>,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(usize, &Wall, DVec2) -> bool,
    ) -> bool {
        let platforms = &self.shapes.index().platforms;
        !platforms.is_empty()
            && self.any_copy(low, high, |copy, checks| {
                platforms.any_in(grid, low - copy, high - copy, |number, platform| {
                    *checks += platform.outline.points.len();
                    visit(number, platform, copy.as_dvec2())
                })
            })
    }

    /// Like [`Self::any_wall`], for the zones, with their numbers.
    pub fn any_zone(
        &self,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(usize, &Zone, Vec2) -> bool,
    ) -> bool {
        let zones = &self.shapes.index().zones;
        let grid = self.movers_now().map(|grids| &grids.zones);
        self.any_copy(low, high, |copy, _| {
            zones.any_in(grid, low - copy, high - copy, |number, zone| {
                visit(number, zone, copy)
            })
        })
    }

    /// Whether the arena has any wind or water.
    #[inline]
    pub fn has_media(&self) -> bool {
        self.has_shapes() && !self.shapes.index().media.is_empty()
    }

    /// Like [`Self::any_wall`], for the zones of wind or water that may come near the box in this tick.
    pub fn any_medium(
        &self,
        low: Vec2,
        high: Vec2,
        mut visit: impl FnMut(&Zone, DVec2) -> bool,
    ) -> bool {
        let media = &self.shapes.index().media;
        let grid = self.movers_now().map(|grids| &grids.media);
        self.any_copy(low, high, |copy, checks| {
            media.any_in(grid, low - copy, high - copy, |_, zone| {
                *checks += zone.outline.points.len();
                visit(zone, copy.as_dvec2())
            })
        })
    }

    /// What a body's centre is in at this time.
    pub fn medium_at(&self, centre: DVec2, seconds: f64) -> Medium {
        let mut medium = Medium::AIR;
        self.any_medium(centre.as_vec2(), centre.as_vec2(), |zone, copy| {
            if zone.contains(centre - copy, seconds) {
                medium = medium.with(zone.medium);
            }
            false
        });
        medium
    }

    /// Whether a cell is a wall, looking round a wrapped edge.
    pub fn is_wall(&self, mut cell: IVec2) -> bool {
        if self.edges == Edges::Wrap {
            cell = cell.rem_euclid(self.cells.size().as_ivec2());
        }
        self.cells.is_wall(cell)
    }
}
