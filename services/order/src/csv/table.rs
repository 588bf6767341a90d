//! Reading a CSV file as people save it: any common separator, a title above the header, columns in any order.

use ::csv::{ReaderBuilder, StringRecord};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Request};
use axum::http::header;
use encoding_rs::Encoding;
use order_types::normalize::plain;
use order_types::{Error, Refusal};
use orderly_api::files::ImportOptions;

use crate::http::{Problem, Query, Raw};

const ROWS_MAX: usize = 200_000;
const LINE_MAX: usize = 1 << 16;
const HEADER_WITHIN: usize = 50;
/// Appended as a last line. If it does not come back as a row, an open quote has swallowed it.
const END: &str = "\u{0}end";

pub struct Upload {
    pub options: ImportOptions,
    bytes: Bytes,
}

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let (mut parts, body) = request.into_parts();
        let Query(mut options) = Query::<ImportOptions>::from_request_parts(&mut parts, state).await?;
        let kind =
            parts.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()?.parse::<mime::Mime>().ok());
        options.charset = options.charset.or_else(|| Some(kind?.get_param(mime::CHARSET)?.to_string()));
        let mut request = Request::from_parts(parts, body);
        DefaultBodyLimit::max(50 << 20).apply(&mut request);
        Ok(Self { options, bytes: Raw::from_request(request, state).await?.0 })
    }
}

pub struct Column {
    /// The usual name first.
    pub names: &'static [&'static str],
    pub is_required: bool,
}

pub struct Table<const N: usize> {
    pub rows: Vec<Row<N>>,
    pub separator: u8,
    pub header_row: usize,
    /// Every heading of the file, in lower case and with underscores.
    pub headings: Vec<String>,
}

impl<const N: usize> Table<N> {
    pub fn has(&self, column: &Column) -> bool {
        self.headings.iter().any(|heading| column.names.contains(&heading.as_str()))
    }
}

/// The trimmed cells of the wanted columns; empty where an optional column is absent.
pub struct Row<const N: usize> {
    /// Counted from 1 at the top of the file, as a spreadsheet shows it.
    pub number: usize,
    pub cells: [String; N],
}

impl<const N: usize> Row<N> {
    pub fn read<T>(
        &self,
        columns: &[Column; N],
        index: usize,
        parse: impl FnOnce(&str) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (cell, column) = (&self.cells[index], &columns[index]);
        let value = if cell.is_empty() && column.is_required {
            Err(Refusal::invalid("the cell is empty"))
        } else {
            parse(cell)
        };
        value.map_err(|why| Refusal::invalid(format!("row {}, column {}: {why}", self.number, column.names[0])))
    }

    /// `None` for an empty cell.
    pub fn read_optional<T>(
        &self,
        columns: &[Column; N],
        index: usize,
        parse: impl FnOnce(&str) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Refusal> {
        self.read(columns, index, |cell| (!cell.is_empty()).then(|| parse(cell)).transpose())
    }
}

/// A spreadsheet shortens a long number to the likes of `6.90123E+12`, and its digits are then lost.
pub fn identifier(cell: &str) -> Result<&str, Refusal> {
    match cell.split_once("E+") {
        Some((digits, power)) if digits.replace(',', ".").parse::<f64>().is_ok() && power.parse::<u8>().is_ok() => {
            Err(Refusal::invalid(format!(
                "`{cell}` is a long number that a spreadsheet has rounded; format the column as text and enter it again"
            )))
        }
        _ => Ok(cell),
    }
}

impl Upload {
    /// A large file takes long enough to hold up other requests, so it is read on a thread of its own.
    pub async fn parse<T: Send + 'static>(
        self,
        read: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Error> {
        Ok(tokio::task::spawn_blocking(move || read(&self)).await.map_err(Error::internal)??)
    }

    pub fn table<const N: usize>(&self, columns: &[Column; N]) -> Result<Table<N>, Refusal> {
        let label = self.options.charset.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label(label.as_bytes())
            .ok_or_else(|| Refusal::invalid(format!("charset: `{label}` is unknown")))?;
        let (text, encoding, has_errors) = encoding.decode(&self.bytes);
        if has_errors {
            let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
            let advice = "save the file as CSV UTF-8, or name its charset, such as ?charset=gb18030";
            return Err(Refusal::invalid(format!("row {line} is not {} text: {advice}", encoding.name())));
        }
        if let Some((before, _)) = text.split_once('\0') {
            let line = before.split('\n').count();
            return Err(Refusal::invalid(format!("row {line} holds a NUL character: save the file as CSV UTF-8")));
        }
        if text.trim().is_empty() {
            return Err(Refusal::invalid("the file is empty"));
        }
        if text.split(['\n', '\r']).any(|line| line.len() > LINE_MAX) {
            return Err(Refusal::invalid(format!("a line is longer than {LINE_MAX} bytes: is this a CSV file?")));
        }
        let text = format!("{text}\n{END}");
        let found = [b',', b';', b'\t', b'|'].into_iter().filter_map(|separator| {
            let mut top = records(&text, separator).take(HEADER_WITHIN);
            top.find(|(_, record)| is_header(record, columns)).map(|(number, header)| (number, separator, header))
        });
        let (header_row, separator, header) =
            found.min_by_key(|(number, ..)| *number).ok_or_else(|| no_header(&text, columns))?;
        let body = records(&text, separator).skip_while(|(number, _)| *number <= header_row);
        let headings = header.iter().map(heading).collect();
        Ok(Table { rows: rows(body, (header_row, &header), columns)?, separator, header_row, headings })
    }
}

/// Each record with its row number. The parser passes over empty lines, which a spreadsheet counts.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).scan(0, |number, record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let skipped = text[start..].split(|letter| letter != '\r' && letter != '\n').next().unwrap_or_default();
        let skipped =
            if text[..start].ends_with('\r') { skipped.strip_prefix('\n').unwrap_or(skipped) } else { skipped };
        *number += 1 + skipped.replace("\r\n", "\n").len();
        Some((*number, record))
    })
}

/// A quote that follows a space is not a quote to the parser, though it was to whoever typed it.
fn clean(cell: &str) -> String {
    let trimmed = cell.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'));
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| cell.starts_with(' ')) {
        Some(quoted) => quoted.replace("\"\"", "\""),
        None => trimmed.to_owned(),
    }
}

fn heading(cell: &str) -> String {
    plain(&clean(cell)).to_lowercase().replace([' ', '-'], "_")
}

fn positions(record: &StringRecord, column: &Column) -> Vec<usize> {
    let is_named = |cell: &str| column.names.contains(&heading(cell).as_str());
    (0..record.len()).filter(|&index| is_named(&record[index])).collect()
}

fn is_header(record: &StringRecord, columns: &[Column]) -> bool {
    columns.iter().all(|column| !column.is_required || !positions(record, column).is_empty())
}

fn no_header(text: &str, columns: &[Column]) -> Refusal {
    let top = [b',', b';', b'\t'].into_iter().flat_map(|separator| records(text, separator).take(HEADER_WITHIN));
    let lacks = |record: &StringRecord| {
        let missing = columns.iter().filter(|column| column.is_required && positions(record, column).is_empty());
        missing.map(|column| column.names[0]).collect::<Vec<_>>()
    };
    let (number, missing) = top
        .map(|(number, record)| (number, lacks(&record)))
        .min_by_key(|(_, missing)| missing.len())
        .unwrap_or_default();
    let all = columns.iter().map(|column| column.names[0]).collect::<Vec<_>>().join(",");
    Refusal::invalid(format!(
        "row {number}: the header has no column {}; expected a CSV file with the header {all}",
        missing.join(", ")
    ))
}

fn rows<const N: usize>(
    body: impl Iterator<Item = (usize, StringRecord)>,
    (header_row, header): (usize, &StringRecord),
    columns: &[Column; N],
) -> Result<Vec<Row<N>>, Refusal> {
    let places = columns.each_ref().map(|column| positions(header, column));
    if let Some((column, _)) = columns.iter().zip(&places).find(|(_, places)| places.len() > 1) {
        return Err(Refusal::invalid(format!("row {header_row}: the header has the column {} twice", column.names[0])));
    }
    let width = (0..header.len()).rfind(|&index| !header[index].trim().is_empty()).map_or(0, |last| last + 1);
    let mut rows = Vec::new();
    let mut last = header_row;
    for (number, record) in body {
        last = number;
        if record.iter().eq([END]) {
            return if rows.is_empty() { Err(Refusal::invalid("the file has a header and no rows")) } else { Ok(rows) };
        }
        if record.iter().all(|cell| clean(cell).is_empty()) || record == *header {
            continue;
        }
        if let Some(index) = (width..record.len()).find(|&index| !record[index].trim().is_empty()) {
            let why = "there are more cells than headings; put a value that holds the separator in double quotes";
            return Err(Refusal::invalid(format!("row {number}, column {}: {why}", index + 1)));
        }
        if rows.len() == ROWS_MAX {
            return Err(Refusal::invalid(format!("row {number}: a file is limited to {ROWS_MAX} rows")));
        }
        let cell =
            |places: &Vec<usize>| places.first().and_then(|&index| record.get(index)).map(clean).unwrap_or_default();
        rows.push(Row { number, cells: places.each_ref().map(cell) });
    }
    Err(Refusal::invalid(format!("row {last}: a double quote is opened and never closed")))
}
