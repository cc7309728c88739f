//! CSV as spreadsheets save it, and CSV that a spreadsheet will not run.

use itertools::Itertools;

/// A row's cells exactly as the file has them, with the number of the line that it starts on.
pub type Row = (usize, Vec<String>);

pub const SEPARATORS: [u8; 4] = [b'|', b'\t', b';', b','];

pub fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let (mut counted, mut number) = (0, 1);
    let row = |record: csv::StringRecord| {
        // The reader's position is before any empty lines, and it counts no lone CR as a line.
        let before = record.position().map_or(0, csv::Position::byte);
        let rest = text.get(usize::try_from(before).unwrap_or(0)..);
        let rest = rest.unwrap_or_default().trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        number += unix_lines(&text[counted..start]).matches('\n').count();
        counted = start;
        (number, record.iter().map(str::to_owned).collect())
    };
    reader.records().flatten().map(row).collect()
}

fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Undoes the two ways to make a spreadsheet keep a cell as text: `="007"` and `'=x`.
pub fn unescaped(cell: &str) -> String {
    let cell = cell.trim();
    let quoted = cell.strip_prefix("=\"").and_then(|c| c.strip_suffix('"'));
    let marked = cell.strip_prefix('\'').filter(|rest| is_formula(rest));
    unix_lines(quoted.or(marked).unwrap_or(cell))
}

fn is_formula(cell: &str) -> bool {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    cell.trim_start().starts_with(starts) && cell != "-"
}

/// Puts a `'` before anything in `cell` that a spreadsheet would take for a formula.
pub fn escaped(cell: &str) -> String {
    // Where the semicolon is the separator, what follows one starts a cell.
    let mut pieces = cell.split(';').map(|piece| {
        let mark = if is_formula(piece) { "'" } else { "" };
        format!("{mark}{piece}")
    });
    pieces.join(";")
}

/// Comma-separated UTF-8 for a person to open, with every cell [`escaped`].
pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let escape = |row: Vec<String>| row.iter().map(|cell| escaped(cell)).collect();
    write_verbatim(rows.into_iter().map(escape))
}

/// Comma-separated UTF-8 for a platform, which would store an escape as part of the cell.
pub fn write_verbatim(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(vec![]);
    for row in rows {
        writer
            .write_record(row)
            .expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
