//! The plot of match time against the number of patterns.

use anyhow::Result;
use plotters::prelude::*;

use crate::engines::Engine;

/// An engine, and its nanoseconds per channel at each pattern count that it completed.
pub type Curve = (Engine, Vec<(f64, f64)>);

const COLORS: [RGBColor; 6] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(110, 110, 110),
];

/// Draws a panel for each family.
pub fn draw_panels(path: &std::path::Path, families: &[(&str, Vec<Curve>)]) -> Result<()> {
    let root = SVGBackend::new(path, (920, 400)).into_drawing_area();
    root.fill(&WHITE)?;
    for (panel, (family, curves)) in root.split_evenly((1, families.len())).iter().zip(families) {
        let mut chart = ChartBuilder::on(panel)
            .caption(format!("Time per channel, {family} family"), ("sans-serif", 19))
            .margin(14)
            .margin_right(24)
            .x_label_area_size(40)
            .y_label_area_size(52)
            .build_cartesian_2d((1e2..1e6).log_scale(), (1e1..1e8).log_scale())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(("sans-serif", 15))
            .x_desc("patterns")
            .x_label_formatter(&|&n| format_scaled(n, ["", "k", "M"]))
            .y_label_formatter(&|&ns| format_scaled(ns, [" ns", " µs", " ms"]))
            .draw()?;
        for (engine, points) in curves {
            let width = if *engine == Engine::Globcast { 4 } else { 2 };
            let style = COLORS[*engine as usize].stroke_width(width);
            chart
                .draw_series(LineSeries::new(points.iter().copied(), style.filled()).point_size(3))?
                .label(engine.to_string())
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperLeft).label_font(("sans-serif", 15)).draw()?;
    }
    Ok(root.present()?)
}

fn format_scaled(value: f64, units: [&str; 3]) -> String {
    let thousands = (value.log10().round() as usize / 3).min(2);
    format!("{:.0}{}", value / 1000f64.powi(thousands as i32), units[thousands])
}
