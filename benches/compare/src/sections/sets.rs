//! globcast against 0.2.0 and the engines that compile an immutable set.

use anyhow::Result;

use crate::comparison::{Comparison, PeerResult};
use crate::engines::Engine;
use crate::input::Input;
use crate::options::Options;
use crate::plot;
use crate::report::{self, Cell, Table};

pub fn compare_engines(options: &Options, inputs: &[Input]) -> Result<Table> {
    let mut table = create_table(options);
    for input in inputs {
        table.push_row(input, format_cells(&Comparison::measure(options, input)?));
    }
    Ok(table.with_means())
}

pub fn measure_scaling(options: &Options) -> Result<Table> {
    let (mut table, mut panels) = (create_table(options), Vec::new());
    for family in options.select_families(&["prefix", "mixed"]) {
        let engines = [Engine::Globcast].into_iter().chain(options.select_peers());
        let mut curves = Vec::from_iter(engines.map(|engine| (engine, Vec::new())));
        for pattern_count in [100, 1_000, 10_000, 100_000, 1_000_000] {
            let input = Input::Family { family: family.into(), pattern_count };
            let comparison = Comparison::measure(options, &input)?;
            let peer_times =
                comparison.peers.iter().map(|(_, result)| Some(result.as_ref().ok()?.time));
            let times = [Some(comparison.time)].into_iter().chain(peer_times);
            for ((_, points), time) in curves.iter_mut().zip(times) {
                points.extend(time.map(|time| (pattern_count as f64, time)));
            }
            let name = format!("{family}, {}", Cell::Number(pattern_count as f64));
            table.push_row(name, format_cells(&comparison));
        }
        panels.push((family, curves));
    }
    if options.save {
        plot::draw_panels(&report::resolve_docs_path("scaling.svg"), &panels)?;
    }
    Ok(table)
}

fn create_table(options: &Options) -> Table {
    let peers = options.select_peers();
    let mut header = vec!["Set".to_owned(), Engine::Globcast.to_string()];
    header.extend(peers.iter().map(Engine::to_string));
    header.extend((!peers.is_empty()).then(|| "Speedup over the fastest peer".to_owned()));
    header.push("Speedup over 0.2.0".to_owned());
    Table::new(header)
}

fn format_cells(comparison: &Comparison) -> Vec<Cell> {
    let mut cells = vec![Cell::Number(comparison.time)];
    for (_, result) in &comparison.peers {
        cells.push(Cell::Text(result.as_ref().map_or_else(String::clone, format_peer_result)));
    }
    if !comparison.peers.is_empty() {
        let speedup = comparison.compute_speedup_over_peers();
        cells.push(speedup.map_or(Cell::Text(String::new()), Cell::Ratio));
    }
    cells.push(Cell::Ratio(comparison.speedup_over_baseline));
    cells
}

/// `≈` marks a time from a short trial, and `†` a peer whose results differ from a scan's.
fn format_peer_result(result: &PeerResult) -> String {
    let prefix = if result.is_finalist { "" } else { "≈" };
    let suffix = if result.is_correct { "" } else { " †" };
    format!("{prefix}{}{suffix}", Cell::Number(result.time))
}
