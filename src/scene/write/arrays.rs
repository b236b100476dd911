//! Adding tables to a scene's arrays and removing them, so that the rest keep their order and ids.

use std::collections::BTreeSet;

use toml_edit::{ArrayOfTables, Item, Table};

use super::values::whole;
use crate::scene::document::script::TableId;
use crate::scene::syntax::ACTION_TABLES;
use crate::scene::syntax::tree::{self, Entries};
use crate::sim::replay::{ElementId, ElementType};

/// New tables are printed after all that the file has.
const AFTER_ALL: isize = isize::MAX / 2;

/// The changes wait until all are known, because removing one table moves the index of the next.
pub struct ArrayChanges {
    /// In a game, the open level, which new tables belong to.
    level: Option<String>,
    /// For walls, zones and rules, the id of each table in the file.
    element_ids: [Vec<u32>; 3],
    removed: BTreeSet<TableId>,
    added: Vec<NewTable>,
}

struct NewTable {
    name: &'static str,
    entries: Entries,
    element: Option<ElementId>,
}

impl ArrayChanges {
    pub fn new(root: &mut Item, level: Option<&str>) -> Self {
        Self {
            level: level.map(str::to_owned),
            element_ids: ElementType::ALL.map(|own| tree::element_ids(root, own.word())),
            removed: BTreeSet::new(),
            added: Vec::new(),
        }
    }

    /// The walls, zones and rules in the file, each with its table.
    pub fn elements(&self) -> Vec<(ElementId, TableId)> {
        let mut found = Vec::new();
        for element_type in ElementType::ALL {
            for (index, id) in self.element_ids[element_type as usize].iter().enumerate() {
                found.push((
                    ElementId(element_type, *id),
                    TableId {
                        array: element_type.word(),
                        index,
                    },
                ));
            }
        }
        found
    }

    pub fn remove(&mut self, table: TableId) {
        self.removed.insert(table);
    }

    /// `name` is that of an array, or else `recording`.
    pub fn add(&mut self, name: &'static str, mut entries: Entries, element: Option<ElementId>) {
        let is_at_start = entries
            .iter()
            .any(|(key, value)| *key == "at" && value.is_str());
        if let Some(level) = self
            .level
            .as_ref()
            .filter(|_| can_have_level(name) && !is_at_start)
        {
            entries.insert(0, ("level", level.into()));
        }
        self.added.push(NewTable {
            name,
            entries,
            element,
        });
    }

    pub fn apply(mut self, root: &mut Item) {
        for array in arrays() {
            tree::retain(root, array, |index| {
                !self.removed.contains(&TableId { array, index })
            });
        }
        for element_type in ElementType::ALL {
            let mut tables = (0..).map(|index| TableId {
                array: element_type.word(),
                index,
            });
            self.element_ids[element_type as usize].retain(|_| {
                tables
                    .next()
                    .is_some_and(|table| !self.removed.contains(&table))
            });
        }

        let is_inline = |new: &NewTable| {
            root.get(new.name)
                .is_some_and(|item| !item.is_array_of_tables())
        };
        if self.added.iter().any(is_inline) {
            give_headers(root);
        }
        for (new, position) in self.added.into_iter().zip(AFTER_ALL..) {
            let mut table = Table::from_iter(new.entries);
            table.set_position(Some(position));
            if new.name == "recording" {
                root[new.name] = Item::Table(table);
            } else if let Item::ArrayOfTables(tables) =
                root[new.name].or_insert(ArrayOfTables::new().into())
            {
                tables.push(table);
            }
            if let Some(ElementId(element_type, id)) = new.element {
                self.element_ids[element_type as usize].push(id);
            }
        }

        for (element_type, wanted) in ElementType::ALL.into_iter().zip(self.element_ids) {
            let array = element_type.word();
            for (index, id) in tree::element_ids(root, array).into_iter().enumerate() {
                if id != wanted[index]
                    && let Some(table) = tree::nth(root, array, index)
                {
                    tree::set(table, &["id"], whole(wanted[index]));
                }
            }
        }
    }
}

/// The rules and the keys are the whole game's.
pub fn can_have_level(array: &str) -> bool {
    !["rule", "input", "recording"].contains(&array)
}

pub fn arrays() -> impl Iterator<Item = &'static str> {
    ACTION_TABLES
        .into_iter()
        .chain(ElementType::ALL.map(ElementType::word))
}

/// Rewrites every array as `[[name]]` tables, so that more can follow at the end of the file.
///
/// Actions of one tick happen in the file's order. An inline array stands before every header, so
/// its tables go just before the first action that has one.
fn give_headers(root: &mut Item) {
    let headed = arrays().filter_map(|array| match root.get(array)? {
        Item::Table(table) => table.position(),
        Item::ArrayOfTables(tables) => tables.get(0)?.position(),
        _ => None,
    });
    let position = headed.min().unwrap_or(AFTER_ALL) - 1;
    let Some(root) = root.as_table_mut() else {
        return;
    };
    for (mut key, item) in root.iter_mut() {
        if item.is_array_of_tables() || !arrays().any(|array| array == key.get()) {
            continue;
        }
        let mut tables = match std::mem::take(item).into_array_of_tables() {
            Ok(tables) => tables,
            Err(single) => single.into_table().into_iter().collect(),
        };
        // The comments above the key go above its first table.
        let mut comments = key
            .leaf_decor()
            .prefix()
            .and_then(|text| text.as_str())
            .map(|text| format!("\n{text}"));
        key.fmt();
        for table in tables.iter_mut().filter(|table| table.position().is_none()) {
            table.set_dotted(false);
            table.set_implicit(false);
            table.set_position(Some(position));
            if let Some(comments) = comments.take() {
                table.decor_mut().set_prefix(comments);
            }
        }
        *item = Item::ArrayOfTables(tables);
    }
}
