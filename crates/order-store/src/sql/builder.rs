//! Statements with lists or optional parts, on sqlx's `QueryBuilder`.

use sqlx::{Encode, Execute, MySql, QueryBuilder, Type};

use super::statement::Prepared;
use super::{Statement, Value};
use crate::batch::BATCH_MAX;
use crate::{Error, Result};

pub(crate) const LIST_STEP: usize = 16;

/// Each length of list makes another prepared statement, so only a few lengths are cached. This is the next of them.
fn cached_length(length: usize) -> Option<usize> {
    match length {
        0..=2 => Some(length),
        3..LIST_STEP => Some(length.next_power_of_two()),
        LIST_STEP..=BATCH_MAX => Some(length.next_multiple_of(LIST_STEP)),
        _ => None,
    }
}

#[must_use]
pub struct SqlBuilder {
    pub(super) inner: QueryBuilder<MySql>,
    is_worth_caching: bool,
    has_empty_list: bool,
}

impl SqlBuilder {
    pub fn new(text: &'static str) -> Self {
        Self { inner: QueryBuilder::new(text), is_worth_caching: true, has_empty_list: false }
    }

    pub fn push(mut self, text: &'static str) -> Self {
        self.inner.push(text);
        self
    }

    /// Appends a parameter.
    pub fn bind<'q>(mut self, value: impl Encode<'q, MySql> + Type<MySql>) -> Self {
        self.inner.push_bind(value);
        self
    }

    /// Appends the text and then a parameter, if there is a value.
    pub fn push_if<'q>(self, text: &'static str, value: Option<impl Encode<'q, MySql> + Type<MySql>>) -> Self {
        match value {
            Some(value) => self.push(text).bind(value),
            None => self,
        }
    }

    /// Appends `(?, ?, …)`, to follow an `IN`. A statement with an empty list matches nothing, and is not sent.
    pub fn list<T>(mut self, values: impl IntoIterator<Item = T>) -> Self
    where
        T: for<'q> Encode<'q, MySql> + Type<MySql>,
    {
        let values = Vec::from_iter(values);
        let padded = self.pad(&values);
        self.inner.push("(");
        let mut list = self.inner.separated(", ");
        for value in padded {
            list.push_bind(value);
        }
        self.push(")")
    }

    /// Appends `((?, ?), (?, ?), …)`, as [`list`](Self::list) does.
    pub fn tuples<const N: usize>(mut self, tuples: impl IntoIterator<Item = [Value; N]>) -> Self {
        let tuples = Vec::from_iter(tuples);
        let padded = self.pad(&tuples);
        self.inner.push_tuples(padded, |mut tuple, values| {
            for value in values {
                tuple.push_bind(value);
            }
        });
        self
    }

    /// Repeats the last item up to a cached length. `IN` and `CASE` ignore repeats.
    pub(super) fn pad<'a, T>(&mut self, items: &'a [T]) -> Vec<&'a T> {
        let mut padded: Vec<&T> = items.iter().collect();
        match (items.last(), cached_length(items.len())) {
            (None, _) => self.has_empty_list = true,
            (Some(last), Some(length)) => padded.resize(length, last),
            (Some(_), None) => self.is_worth_caching = false,
        }
        padded
    }

    /// For the rows of an `INSERT`, which cannot be padded.
    pub(super) fn note_row_count(&mut self, count: usize) {
        self.is_worth_caching &= cached_length(count) == Some(count);
    }
}

impl Statement for SqlBuilder {
    fn prepare(mut self) -> Result<Option<Prepared>> {
        if self.has_empty_list {
            return Ok(None);
        }
        let mut query = self.inner.build();
        let arguments = query.take_arguments().map_err(Error::internal)?.unwrap_or_default();
        Ok(Some(Prepared { text: query.sql(), arguments, is_worth_caching: self.is_worth_caching }))
    }
}
