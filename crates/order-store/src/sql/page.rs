//! Reading a list a page at a time.

use order_types::{Cursor, Page, Paging};
use sqlx::FromRow;
use sqlx::mysql::MySqlRow;

use super::{SqlBuilder, Statement};
use crate::{Conn, Result};

#[derive(Clone, Copy)]
pub enum Direction {
    NewestFirst,
    OldestFirst,
}

/// A list is sorted by a time column, and then by an id column.
#[derive(Clone, Copy)]
pub struct Sort {
    pub time: &'static str,
    pub id: &'static str,
    pub direction: Direction,
}

impl Sort {
    pub const fn newest_first(time: &'static str, id: &'static str) -> Self {
        Self { time, id, direction: Direction::NewestFirst }
    }

    pub const fn oldest_first(time: &'static str, id: &'static str) -> Self {
        Self { time, id, direction: Direction::OldestFirst }
    }
}

impl SqlBuilder {
    /// Follows a `WHERE` with the condition that a row lies beyond the cursor.
    pub fn after_cursor(self, paging: &Paging, sort: Sort) -> Self {
        let Some(cursor) = &paging.cursor else { return self };
        let beyond = match sort.direction {
            Direction::NewestFirst => " < ",
            Direction::OldestFirst => " > ",
        };
        let query = self.push(" AND (").push(sort.time).push(beyond).bind(cursor.at);
        let query = query.push(" OR (").push(sort.time).push(" = ").bind(cursor.at);
        query.push(" AND ").push(sort.id).push(beyond).bind(&cursor.id).push("))")
    }

    /// Sorts, and keeps one row more than a page, which shows whether there is another page.
    pub fn limit_to_page(self, paging: &Paging, sort: Sort) -> Self {
        let direction = match sort.direction {
            Direction::NewestFirst => " DESC",
            Direction::OldestFirst => " ASC",
        };
        let query = self.push(" ORDER BY ").push(sort.time).push(direction).push(", ").push(sort.id).push(direction);
        query.push(" LIMIT ").bind(paging.size() as u64 + 1)
    }

    /// Finishes a `SELECT … WHERE …` as one page.
    pub async fn page<T: for<'r> FromRow<'r, MySqlRow>>(
        self,
        conn: &mut Conn,
        paging: &Paging,
        sort: Sort,
        position: impl Fn(&T) -> Cursor,
    ) -> Result<Page<T>> {
        let rows = self.after_cursor(paging, sort).limit_to_page(paging, sort).all(conn).await?;
        Ok(Page::cut(rows, paging, position))
    }
}
