//! Following a list to its end.

use order_types::{Cursor, Page};
use serde::de::DeserializeOwned;
use url::Url;

use super::{Call, ClientError, check_status, read_json};

impl<T: DeserializeOwned> Call<Page<T>> {
    /// The items of this page and of every later one. The query's `limit` is the size of each page.
    pub async fn all(self) -> Result<Vec<T>, ClientError> {
        let (http, request) = self.into_request()?.build_split();
        let mut request = request?;
        let mut items = Vec::new();
        loop {
            let copy = request.try_clone().expect("a request for a list has no body");
            let response = check_status(http.execute(copy).await?).await?;
            let page: Page<T> = read_json(response).await?;
            items.extend(page.items);
            match page.next_cursor {
                Some(cursor) => set_cursor(request.url_mut(), cursor),
                None => return Ok(items),
            }
        }
    }
}

fn set_cursor(url: &mut Url, cursor: Cursor) {
    let mut pairs: Vec<(String, String)> = url.query_pairs().into_owned().collect();
    pairs.retain(|(name, _)| name != "cursor");
    pairs.push(("cursor".to_owned(), cursor.into()));
    url.query_pairs_mut().clear().extend_pairs(pairs);
}
