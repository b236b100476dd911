//! A faster loop for the few systems that visit every body of a huge crowd.
//!
//! Bevy stores each component of a table in its own array. Walking those arrays as slices takes
//! half the time of the query's own iterator, and gives the system the very same items.

use std::panic::Location;

use bevy::ecs::change_detection::{
    ContiguousComponentTicksMut, ContiguousMut, MaybeLocation, Tick,
};
use bevy::ecs::query::{ArchetypeFilter, ContiguousQueryData};
use bevy::prelude::*;

use super::lanes::{SimdBase, SimdMask, widest};
use super::{Work, chunk_length, run_jobs};

/// [`for_each_body`](super::for_each_body), for a query that has been declared [`sliced!`].
#[inline]
pub fn for_each_row<'s, D: Sliced, F: ArchetypeFilter>(
    work: Work,
    bodies: &mut Query<'_, 's, D, F>,
    update: impl Fn(D::Item<'_, 's>) + Sync,
) {
    let mut nothing = vec![(); bodies.iter_mut().len()];
    zip_rows(
        work,
        bodies,
        &mut nothing,
        #[inline(always)]
        move |body, ()| update(body),
    );
}

/// [`for_each_row`], for when few bodies need it. `is_due` picks them out of a block at a time, with
/// vector instructions if it has no branches: so it should use `&` and `|`, and not `&&` and `||`.
#[inline]
pub fn for_some_rows<'s, D: Sliced, F: ArchetypeFilter>(
    work: Work,
    bodies: &mut Query<'_, 's, D, F>,
    is_due: impl Fn(&D::Item<'_, 's>) -> bool + Send + Sync + Copy,
    update: impl Fn(D::Item<'_, 's>) + Sync,
) {
    if let Ok(tables) = bodies.contiguous_iter_mut() {
        tables.for_each(|table| D::update_some(work, table, is_due, &update));
    } else {
        bodies.iter_mut().filter(is_due).for_each(update);
    }
}

/// Calls `update` with each body and the item of `list` that has its place in the query's order.
#[inline]
pub fn zip_rows<'s, D: Sliced, F: ArchetypeFilter, T: Send>(
    work: Work,
    bodies: &mut Query<'_, 's, D, F>,
    mut list: &mut [T],
    update: impl Fn(D::Item<'_, 's>, &mut T) + Sync,
) {
    if let Ok(tables) = bodies.contiguous_iter_mut() {
        for table in tables {
            D::update_table(work, table, &mut list, &update);
        }
    } else {
        // A game's sparse component in the default filters leaves holes in the tables.
        for (body, item) in bodies.iter_mut().zip(list) {
            update(body, item);
        }
    }
}

/// Query data whose items can be made from slices. [`sliced!`] implements it.
pub trait Sliced: ContiguousQueryData {
    /// Takes an item for each of the table's rows from the front of `list`.
    fn update_table<'s, T: Send>(
        work: Work,
        table: Self::Contiguous<'_, 's>,
        list: &mut &mut [T],
        update: &(impl Fn(Self::Item<'_, 's>, &mut T) + Sync),
    );

    fn update_some<'s>(
        work: Work,
        table: Self::Contiguous<'_, 's>,
        is_due: impl Fn(&Self::Item<'_, 's>) -> bool + Send + Sync + Copy,
        update: &(impl Fn(Self::Item<'_, 's>) + Sync),
    );
}

/// Readies a `#[query_data(contiguous(mutable))]` struct for [`for_each_row`]. Name all its fields,
/// beginning with one that is not optional.
macro_rules! sliced {
    ($query:ident, $item:ident { $first:ident $(, $other:ident)* $(,)? }) => {
        $crate::sim::tick::parallel::sliced!(@fields $query, $item, $first, $first $(, $other)*);
    };
    (@fields $query:ident, $item:ident, $first:ident, $($field:ident),+) => {
        impl $crate::sim::tick::parallel::rows::Sliced for $query {
            fn update_table<'s, T: Send>(
                work: $crate::sim::tick::parallel::Work,
                table: Self::Contiguous<'_, 's>,
                list: &mut &mut [T],
                update: &(impl Fn(Self::Item<'_, 's>, &mut T) + Sync),
            ) {
                use $crate::sim::tick::parallel::rows::{IntoField, IntoSlice, Slice, share};

                let list = list.split_off_mut(..table.$first.len()).expect("there is an item for each body");
                $(
                    let mut ticks = None;
                    let mut $field = table.$field.into_slice(&mut ticks);
                )+
                share(work, list, |list| {
                    $(let mut $field = $field.take_front(list.len());)+
                    move || {
                        // Cut again where the compiler can see it, which saves the bounds checks.
                        $(let mut $field = $field.take_front(list.len());)+
                        for row in 0..list.len() {
                            update($item { $($field: $field.row(row).into_field()),+ }, &mut list[row]);
                        }
                    }
                });
            }

            fn update_some<'s>(
                work: $crate::sim::tick::parallel::Work,
                table: Self::Contiguous<'_, 's>,
                is_due: impl Fn(&Self::Item<'_, 's>) -> bool + Send + Sync + Copy,
                update: &(impl Fn(Self::Item<'_, 's>) + Sync),
            ) {
                use $crate::sim::tick::parallel::lanes::ones;
                use $crate::sim::tick::parallel::rows::{BLOCK, IntoField, IntoSlice, Slice, pick, share};

                let mut rows = vec![(); table.$first.len()];
                $(
                    let mut ticks = None;
                    let mut $field = table.$field.into_slice(&mut ticks);
                )+
                share(work, &mut rows, |rows| {
                    $(let mut $field = $field.take_front(rows.len());)+
                    move || for block in rows.chunks(BLOCK) {
                        $(let mut $field = $field.take_front(block.len());)+
                        let due = pick(block.len(), #[inline(always)] |answers| {
                            $(let mut $field = $field.front(answers.len());)+
                            for row in 0..answers.len() {
                                answers[row] = is_due(&$item { $($field: $field.row(row).into_field()),+ }).into();
                            }
                        });
                        for row in (0..).step_by(64).zip(due).flat_map(|(first, due)| ones(due).map(move |row| first + row)) {
                            update($item { $($field: $field.row(row).into_field()),+ });
                        }
                    }
                });
            }
        }
    };
}

pub(crate) use sliced;

/// Makes a job of each chunk of `list`, in order, and runs them.
#[inline]
pub fn share<'a, T, Job: FnOnce() + Send>(
    work: Work,
    list: &'a mut [T],
    job: impl FnMut(&'a mut [T]) -> Job,
) {
    let length = chunk_length(work, list.len(), list.len());
    run_jobs(list.chunks_mut(length).map(job));
}

/// Rows that are tested together, and are still in the nearest cache when some are then updated.
pub const BLOCK: usize = 256;

/// Has `answer` write a 1 or a 0 for each of some rows, and returns those as bits.
#[inline(always)]
pub fn pick(rows: usize, answer: impl FnOnce(&mut [u8])) -> [u64; BLOCK / 64] {
    let (mut answers, mut bits) = ([0; BLOCK], [0; BLOCK / 64]);
    widest!(simd => {
        answer(&mut answers[..rows]);
        for (bits, answers) in bits.iter_mut().zip(answers.as_chunks::<64>().0) {
            *bits = fearless_simd::u8x64::load_array_ref(simd, answers).simd_eq(1).to_bitmask();
        }
    });
    bits
}

/// A row's value as the item's field wants it, which for an `Entity` is by value.
pub trait IntoField<T> {
    fn into_field(self) -> T;
}

impl<T> IntoField<T> for T {
    #[inline(always)]
    fn into_field(self) -> T {
        self
    }
}

impl IntoField<Entity> for &Entity {
    #[inline(always)]
    fn into_field(self) -> Entity {
        *self
    }
}

/// Some rows of one column.
pub trait Slice: Send {
    type Row<'a>
    where
        Self: 'a;

    type Front<'a>: Slice
    where
        Self: 'a;

    fn take_front(&mut self, rows: usize) -> Self;
    /// Borrows the first rows, and does not take them.
    fn front(&mut self, rows: usize) -> Self::Front<'_>;
    fn row(&mut self, row: usize) -> Self::Row<'_>;
}

/// A column as Bevy gives it. `ticks` is a place to keep the change ticks of a mutable one.
pub trait IntoSlice<'a, 'w> {
    type Slice: Slice;

    fn into_slice(self, ticks: &'a mut Option<ContiguousComponentTicksMut<'w>>) -> Self::Slice;
}

impl<'w, S: Slice> IntoSlice<'_, 'w> for Option<S> {
    type Slice = Self;

    fn into_slice(self, _: &mut Option<ContiguousComponentTicksMut<'w>>) -> Self {
        self
    }
}

impl<S: Slice> Slice for Option<S> {
    type Row<'a>
        = Option<S::Row<'a>>
    where
        Self: 'a;
    type Front<'a>
        = Option<S::Front<'a>>
    where
        Self: 'a;

    #[inline(always)]
    fn take_front(&mut self, rows: usize) -> Self {
        self.as_mut().map(|slice| slice.take_front(rows))
    }

    #[inline(always)]
    fn front(&mut self, rows: usize) -> Self::Front<'_> {
        self.as_mut().map(|slice| slice.front(rows))
    }

    #[inline(always)]
    fn row(&mut self, row: usize) -> Self::Row<'_> {
        self.as_mut().map(|slice| slice.row(row))
    }
}

impl<'w, T: Sync> IntoSlice<'_, 'w> for &'w [T] {
    type Slice = Self;

    fn into_slice(self, _: &mut Option<ContiguousComponentTicksMut<'w>>) -> Self {
        self
    }
}

impl<T: Sync> Slice for &[T] {
    type Row<'a>
        = &'a T
    where
        Self: 'a;
    type Front<'a>
        = &'a [T]
    where
        Self: 'a;

    #[inline(always)]
    fn front(&mut self, rows: usize) -> &[T] {
        &self[..rows]
    }

    #[inline(always)]
    fn take_front(&mut self, rows: usize) -> Self {
        let front;
        (front, *self) = self.split_at(rows);
        front
    }

    #[inline(always)]
    fn row(&mut self, row: usize) -> &T {
        &self[row]
    }
}

/// Values with their change ticks, so that a write is noticed just as in any query.
pub struct MutSlice<'a, T> {
    values: &'a mut [T],
    changed: &'a mut [Tick],
    this_run: Tick,
    /// `Mut` asks for these too. Nothing that is sliced reads them.
    unused: (Tick, MaybeLocation),
}

impl<'a, 'w: 'a, T: Send + 'a> IntoSlice<'a, 'w> for ContiguousMut<'w, T> {
    type Slice = MutSlice<'a, T>;

    fn into_slice(self, place: &'a mut Option<ContiguousComponentTicksMut<'w>>) -> Self::Slice {
        let (values, ticks) = ContiguousMut::bypass_change_detection_split(self);
        let (this_run, caller) = (ticks.this_run(), MaybeLocation::new(Location::caller()));
        MutSlice {
            values,
            changed: place.insert(ticks).changed_mut(),
            this_run,
            unused: (this_run, caller),
        }
    }
}

impl<T: Send> Slice for MutSlice<'_, T> {
    type Row<'a>
        = Mut<'a, T>
    where
        Self: 'a;
    type Front<'a>
        = MutSlice<'a, T>
    where
        Self: 'a;

    #[inline(always)]
    fn front(&mut self, rows: usize) -> MutSlice<'_, T> {
        let (values, changed) = (&mut self.values[..rows], &mut self.changed[..rows]);
        MutSlice {
            values,
            changed,
            this_run: self.this_run,
            unused: self.unused,
        }
    }

    #[inline(always)]
    fn take_front(&mut self, rows: usize) -> Self {
        let (values, changed);
        (values, self.values) = std::mem::take(&mut self.values).split_at_mut(rows);
        (changed, self.changed) = std::mem::take(&mut self.changed).split_at_mut(rows);
        Self {
            values,
            changed,
            this_run: self.this_run,
            unused: self.unused,
        }
    }

    #[inline(always)]
    fn row(&mut self, row: usize) -> Mut<'_, T> {
        let ((added, caller), now) = (&mut self.unused, self.this_run);
        Mut::new(
            &mut self.values[row],
            added,
            &mut self.changed[row],
            now,
            now,
            caller.as_mut(),
        )
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::query::QueryData;
    use bevy::ecs::system::RunSystemOnce;
    use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};

    use super::*;

    #[test]
    fn it_writes_and_marks_what_a_plain_loop_would_even_when_the_tables_have_holes() {
        #[derive(Component)]
        struct Total(u32);
        #[derive(Component)]
        struct Extra(u32);
        #[derive(Component)]
        #[component(storage = "SparseSet")]
        struct Asleep;

        #[derive(QueryData)]
        #[query_data(mutable, contiguous(mutable))]
        struct Counted {
            total: &'static mut Total,
            extra: Option<&'static Extra>,
        }
        sliced!(Counted, CountedItem { total, extra });

        fn add(mut body: CountedItem, place: &mut u32) {
            if let Some(extra) = body.extra.filter(|extra| extra.0 % 2 == 0) {
                body.total.0 += extra.0 + *place;
            }
        }
        fn plain(mut bodies: Query<Counted>) {
            bodies
                .iter_mut()
                .zip(0..)
                .for_each(|(body, mut place)| add(body, &mut place));
        }
        fn fast(mut bodies: Query<Counted>) {
            let mut places: Vec<u32> = (0..bodies.iter().len() as u32).collect();
            zip_rows(Work::VeryHeavy, &mut bodies, &mut places, add);
        }

        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
        for has_holes in [false, true] {
            let [plain, fast] = [plain, fast].map(|system: fn(Query<Counted>)| {
                let mut world = World::new();
                if has_holes {
                    world.register_disabling_component::<Asleep>();
                }
                world.spawn_batch((0..7).map(Total));
                world.spawn_batch((0..3001).map(|number| (Total(number), Extra(number))));
                world.spawn((Total(0), Extra(2), Asleep));
                world.clear_trackers();
                world.run_system_once(system).unwrap();
                let mut totals = world.query::<Ref<Total>>();
                totals
                    .iter(&world)
                    .map(|total| (total.0, total.is_changed()))
                    .collect::<Vec<_>>()
            });
            assert_eq!(
                plain.iter().filter(|(_, is_changed)| *is_changed).count(),
                1502 - usize::from(has_holes)
            );
            assert!(plain == fast);
        }
    }
}
