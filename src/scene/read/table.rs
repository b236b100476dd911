//! TOML tables and values that know their key and line, so that every error can name both.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fmt::Display;

use toml_edit::{Item, TableLike};

use super::options::ReadOptions;
use crate::files::error::{SceneError, line_at};
use crate::import::loader::Loader;
use crate::scene::origin::Origin;
use crate::sim::params::DynParams;
use crate::sim::params::suggest::{self, UnknownName};

pub type ReadResult<T> = Result<T, SceneError>;

pub struct Source<'a> {
    pub text: &'a str,
    pub origin: &'a Origin,
    pub options: &'a ReadOptions,
    pub loader: RefCell<Loader>,
    /// The name of the open level, and those of all, once they are known.
    pub levels: OnceCell<(String, BTreeSet<String>)>,
}

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Value(&'a toml_edit::Value),
    Table(&'a toml_edit::Table),
    Tables(&'a toml_edit::ArrayOfTables),
}

/// Anything that stands under a key.
#[derive(Clone)]
pub struct Field<'a> {
    pub source: &'a Source<'a>,
    pub content: Content<'a>,
    pub path: String,
    /// Its byte offset in the text.
    pub offset: usize,
}

#[derive(Clone)]
pub struct Table<'a> {
    pub field: Field<'a>,
    entries: &'a dyn TableLike,
}

impl<'a> Field<'a> {
    pub fn line(&self) -> usize {
        line_at(self.source.text.as_bytes(), self.offset)
    }

    pub fn error(&self, message: impl Display) -> SceneError {
        SceneError {
            key: suggest::shortened(&self.path),
            ..SceneError::new(&self.source.origin.name, message).on_line(self.line())
        }
    }

    /// Places an error from a file that this field names.
    pub fn blame(&self, error: SceneError) -> SceneError {
        SceneError {
            cause: error.cause.clone(),
            ..self.error(error)
        }
    }

    pub fn warn(&self, message: &str) {
        self.source
            .loader
            .borrow_mut()
            .warnings
            .push(self.error(message).to_string());
    }

    pub fn value(&self) -> Option<&'a toml_edit::Value> {
        match self.content {
            Content::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn table(&self) -> ReadResult<Table<'a>> {
        let entries: &dyn TableLike = match self.content {
            Content::Table(table) => table,
            Content::Value(toml_edit::Value::InlineTable(table)) => table,
            _ => {
                return Err(self.error(format!(
                    "this must be a table; write `[{}]` above its keys, or `{{ key = value }}`",
                    self.path
                )));
            }
        };
        Ok(Table {
            field: self.clone(),
            entries,
        })
    }

    /// The elements, if this is an array of any sort.
    pub fn elements(&self) -> Option<Vec<Self>> {
        let element = |content: Content<'a>, span: Option<std::ops::Range<usize>>| Self {
            content,
            offset: span.map_or(self.offset, |span| span.start),
            ..self.clone()
        };
        match self.content {
            Content::Tables(tables) => Some(
                tables
                    .iter()
                    .map(|table| element(Content::Table(table), table.span()))
                    .collect(),
            ),
            Content::Value(value) => Some(
                value
                    .as_array()?
                    .iter()
                    .map(|value| element(Content::Value(value), value.span()))
                    .collect(),
            ),
            Content::Table(_) => None,
        }
    }

    /// A list, where one element may be written without the brackets.
    pub fn one_or_many(&self) -> Vec<Self> {
        self.elements().unwrap_or_else(|| vec![self.clone()])
    }
}

impl<'a> Table<'a> {
    pub fn root(source: &'a Source<'a>, toml: &'a Item) -> Self {
        let table = toml.as_table().expect("a TOML document is a table");
        let field = Field {
            source,
            content: Content::Table(table),
            path: String::new(),
            offset: 0,
        };
        Self {
            field,
            entries: table,
        }
    }

    /// The field under a key, which may have dots in it.
    pub fn child(&self, name: &str) -> Option<Field<'a>> {
        let (key, item) = self.entries.get_key_value(name)?;
        let content = match item {
            Item::None => return None,
            Item::Value(value) => Content::Value(value),
            Item::Table(table) => Content::Table(table),
            Item::ArrayOfTables(tables) => Content::Tables(tables),
        };
        let path = if self.field.path.is_empty() {
            name.to_owned()
        } else {
            format!("{}.{name}", self.field.path)
        };
        Some(Field {
            source: self.field.source,
            content,
            path,
            offset: key
                .span()
                .map_or_else(|| self.end_of_values(), |span| span.start),
        })
    }

    /// Where a key that `--set` has added would stand in the text.
    fn end_of_values(&self) -> usize {
        let spans = self
            .entries
            .iter()
            .filter_map(|(_, item)| item.as_value()?.span());
        spans
            .map(|span| span.end)
            .max()
            .unwrap_or(self.field.offset)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.entries
            .iter()
            .filter_map(|(name, _)| Some((name, self.child(name)?)))
    }

    /// The field at a dotted path.
    pub fn get(&self, path: &str) -> Option<Field<'a>> {
        match path.split_once('.') {
            Some((first, rest)) => self.child(first)?.table().ok()?.get(rest),
            None => self.child(path),
        }
    }

    pub fn optional<T>(
        &self,
        path: &str,
        read: impl FnOnce(&Field<'a>) -> ReadResult<T>,
    ) -> ReadResult<Option<T>> {
        self.get(path).as_ref().map(read).transpose()
    }

    pub fn require(&self, path: &str) -> ReadResult<Field<'a>> {
        self.get(path)
            .ok_or_else(|| self.field.error(format!("`{path}` is missing; add it")))
    }

    pub fn table(&self, path: &str) -> ReadResult<Option<Self>> {
        self.optional(path, Field::table)
    }

    pub fn tables(&self, path: &str) -> ReadResult<Vec<Self>> {
        self.get(path)
            .iter()
            .flat_map(Field::one_or_many)
            .map(|field| field.table())
            .collect()
    }

    /// Refuses any key that is not on one of these dotted paths.
    pub fn allow(&self, paths: &[&str]) -> ReadResult<()> {
        self.allow_or_hint(paths, "")
    }

    /// Like [`Self::allow`], with a further hint for a key that is like none of them.
    pub fn allow_or_hint(&self, paths: &[&str], hint: &str) -> ReadResult<()> {
        for (name, field) in self
            .entries()
            .filter(|(name, _)| name.contains('.') || !paths.contains(name))
        {
            let inner: Vec<&str> = paths
                .iter()
                .filter_map(|path| path.strip_prefix(name)?.strip_prefix('.'))
                .collect();
            if !inner.is_empty() {
                field.table()?.allow(&inner)?;
                continue;
            }
            if let Some((home, _)) = paths
                .iter()
                .filter_map(|path| path.split_once('.'))
                .find(|(_, last)| *last == name)
            {
                return Err(field.error(format!(
                    "unknown key `{name}` here; move it into a table such as `{home}`"
                )));
            }
            let mut known: Vec<&str> = paths
                .iter()
                .filter_map(|path| path.split('.').next())
                .collect();
            known.sort_unstable();
            known.dedup();
            let unknown = UnknownName::new("key", name, known);
            let hint = if matches!(unknown, UnknownName::Unlike { .. }) {
                hint
            } else {
                ""
            };
            return Err(field.error(format!("{unknown}{hint}")));
        }
        Ok(())
    }

    /// Refuses two keys that say the same thing in different ways.
    pub fn at_most_one(&self, paths: &[&str]) -> ReadResult<()> {
        let mut given = paths
            .iter()
            .filter_map(|path| Some((path, self.get(path)?)));
        match (given.next(), given.next()) {
            (Some((first, _)), Some((second, field))) => Err(field.error(format!(
                "`{first}` and `{second}` cannot both be given; remove one"
            ))),
            _ => Ok(()),
        }
    }

    /// Sets each parameter that this table gives.
    pub fn fill(&self, params: &mut dyn DynParams) -> ReadResult<()> {
        for index in 0..params.count() {
            if let Some(field) = self.get(params.spec(index).key) {
                params.set(index, &field.parameter(params.spec(index))?);
            }
        }
        Ok(())
    }
}

pub fn keys_of(params: &dyn DynParams) -> Vec<&'static str> {
    params.specs().into_iter().map(|spec| spec.key).collect()
}
