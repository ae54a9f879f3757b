//! Measures globcast beside other matchers and its own release 0.2.0.

mod cache;
mod comparison;
mod engines;
#[path = "../../../examples/publish/files.rs"]
mod files;
mod input;
mod options;
mod plot;
mod queries;
mod report;
mod sample;
mod sections;
mod trial;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use options::{Options, Section};

fn main() -> Result<()> {
    let mut options = Options::parse();
    if let Some(json) = &options.trial {
        return trial::run_child(json);
    }
    let real_sets = options.find_real_sets()?;
    if options.sections.is_empty() {
        options.sections.push(if real_sets.is_empty() { Section::Large } else { Section::Real });
    }
    let needs_real_sets = |section| matches!(section, &Section::Real | &Section::Memory);
    ensure!(
        !real_sets.is_empty() || !options.sections.iter().any(needs_real_sets),
        "the sections `real` and `memory` need --sets or --files"
    );
    // The switches cost time, so no other section may be measured in a build that has them.
    ensure!(
        (options.sections.iter())
            .all(|&section| (section == Section::Gains) == cfg!(globcast_internals)),
        "only the section `gains` is built with `--cfg globcast_internals`: use `run gains [OPTIONS]`"
    );
    for &section in &options.sections {
        let table = sections::measure(section, &options, &real_sets)?;
        let value = section.to_possible_value().expect("no section is skipped");
        println!("\n{}\n\n{table}", value.get_name());
        if options.save {
            table.save(value.get_name())?;
        }
    }
    Ok(())
}
