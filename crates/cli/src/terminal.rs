//! What the user reads.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use serde_json::Value;

/// `text`, with escapes for whatever could move the cursor or reorder a line.
fn printable(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '\'' | '"' => c.to_string(),
        // After a letter, a combining accent is left as it is.
        _ => format!("x{c}").escape_debug().skip(1).collect(),
    };
    text.chars().map(escaped).collect()
}

/// The name of an input.
pub fn name(path: &Path) -> String {
    if crate::input::is_standard(path) {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// Writes to standard output.
pub fn write(bytes: &[u8]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).context("standard output")
}

pub fn line(text: &str) -> anyhow::Result<()> {
    write(format!("{}\n", printable(text)).as_bytes())
}

/// Says nothing of a reader that has left, as `head` does.
pub fn report(error: &anyhow::Error) {
    if error
        .downcast_ref::<io::Error>()
        .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
    {
        _ = writeln!(io::stderr(), "mqc: {}", printable(&format!("{error:#}")));
    }
}

/// Prints objects as a JSON array, or as a table with a column for each key that any has.
pub fn records(records: &[Value], as_json: bool) -> anyhow::Result<()> {
    if as_json {
        return write((serde_json::to_string_pretty(records)? + "\n").as_bytes());
    }
    let mut keys = Vec::new();
    for key in records.iter().filter_map(Value::as_object).flat_map(|record| record.keys()) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    let column = |key: &String| {
        let cell = |record: &Value| match &record[key] {
            Value::Null => "-".into(),
            Value::String(text) => printable(text),
            other => other.to_string(),
        };
        let cells =
            Vec::from_iter([key.replace('_', " ")].into_iter().chain(records.iter().map(cell)));
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        let is_numeric = records.iter().any(|record| record[key].is_number());
        let pad =
            |cell| if is_numeric { format!("{cell:>width$}") } else { format!("{cell:width$}") };
        Vec::from_iter(cells.into_iter().map(pad))
    };
    let columns = Vec::from_iter(keys.into_iter().map(column));
    (0..columns.first().map_or(0, Vec::len)).try_for_each(|row| {
        line(Vec::from_iter(columns.iter().map(|column| &*column[row])).join("  ").trim_end())
    })
}
