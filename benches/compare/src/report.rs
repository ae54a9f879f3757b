//! Markdown tables, and their markers in `docs/`.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use testkit::timing::geometric_mean;

pub fn resolve_docs_path(file_name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(file_name)
}

pub enum Cell {
    Text(String),
    Number(f64),
    /// A number that counts toward its column's geometric mean.
    Averaged(f64),
    /// Like `Averaged`, but shown with an `x`.
    Ratio(f64),
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Cell::Text(ref text) => f.write_str(text),
            Cell::Ratio(ratio) if ratio < 10.0 => write!(f, "{ratio:.2}x"),
            Cell::Ratio(ratio) => write!(f, "{}x", Cell::Number(ratio)),
            Cell::Number(value) | Cell::Averaged(value) if value < 10.0 => write!(f, "{value:.1}"),
            Cell::Number(value) | Cell::Averaged(value) => {
                let digits = format!("{value:.0}").into_bytes();
                let groups = digits.rchunks(3).rev().map(String::from_utf8_lossy);
                f.write_str(&Vec::from_iter(groups).join(","))
            }
        }
    }
}

pub struct Table {
    header: Vec<String>,
    rows: Vec<(String, Vec<Cell>)>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Table {
        let header = header.into_iter().map(|name| name.to_string()).collect();
        Table { header, rows: Vec::new() }
    }

    /// Appends a row, and shows it on stderr as progress.
    pub fn push_row(&mut self, name: impl ToString, cells: impl IntoIterator<Item = Cell>) {
        let row = (name.to_string(), Vec::from_iter(cells));
        eprintln!("{}", format_row(&row));
        self.rows.push(row);
    }

    /// Appends a row with the geometric mean of each column of `Averaged` or `Ratio` cells.
    pub fn with_means(mut self) -> Table {
        let compute_mean = |column: usize| {
            let cells = || self.rows.iter().map(|(_, cells)| &cells[column]);
            let mean = geometric_mean(cells().filter_map(|cell| match *cell {
                Cell::Ratio(value) | Cell::Averaged(value) => Some(value),
                _ => None,
            }));
            let mean_cell = cells().find_map(|cell| match cell {
                Cell::Ratio(_) => Some(Cell::Ratio(mean)),
                Cell::Averaged(_) => Some(Cell::Averaged(mean)),
                _ => None,
            });
            mean_cell.unwrap_or(Cell::Text(String::new()))
        };
        let means = Vec::from_iter((0..self.header.len() - 1).map(compute_mean));
        self.rows.push(("**geometric mean**".into(), means));
        self
    }

    /// Replaces the text between `<!-- marker -->` and the next `<!-- end -->` with the table.
    pub fn save(&self, marker: &str) -> Result<()> {
        let (start_marker, end_marker) = (format!("<!-- {marker} -->\n"), "<!-- end -->");
        for path in ["performance.md", "results.md"].map(resolve_docs_path) {
            let page = std::fs::read_to_string(&path)
                .with_context(|| format!("cannot read {}", path.display()))?;
            if let Some((before, rest)) = page.split_once(&start_marker) {
                let (_, after) = rest
                    .split_once(end_marker)
                    .with_context(|| format!("{} lacks {end_marker}", path.display()))?;
                let page = format!("{before}{start_marker}\n{self}\n{end_marker}{after}");
                return Ok(std::fs::write(&path, page)?);
            }
        }
        bail!("neither docs/performance.md nor docs/results.md contains <!-- {marker} -->")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| {} |", self.header.join(" | "))?;
        writeln!(f, "|---|{}", "--:|".repeat(self.header.len() - 1))?;
        self.rows.iter().try_for_each(|row| writeln!(f, "{}", format_row(row)))
    }
}

fn format_row((name, cells): &(String, Vec<Cell>)) -> String {
    format!("| {name} | {} |", Vec::from_iter(cells.iter().map(Cell::to_string)).join(" | "))
}
