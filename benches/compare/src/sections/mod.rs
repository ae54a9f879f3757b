//! The measurements behind each table.

mod edits;
#[cfg(globcast_internals)]
mod gains;
mod sets;
mod single;

use anyhow::Result;

use crate::input::Input;
use crate::options::{Options, Section};
use crate::report::Table;

pub fn measure(section: Section, options: &Options, real_sets: &[Input]) -> Result<Table> {
    match section {
        #[cfg(globcast_internals)]
        Section::Gains => gains::measure_gains(options, real_sets),
        #[cfg(not(globcast_internals))]
        Section::Gains => unreachable!("`main` rejects `gains` without the cfg"),
        Section::Real => sets::compare_engines(options, real_sets),
        Section::Memory => edits::measure_builds(options, real_sets),
        Section::Large => sets::compare_engines(options, &options.select_family_inputs(10_000)),
        Section::Small => sets::compare_engines(options, &options.select_family_inputs(100)),
        Section::Scaling => sets::measure_scaling(options),
        Section::Edits => Ok(edits::measure_churn(options)),
        Section::Stalls => Ok(edits::measure_stalls(options)),
        Section::Single if real_sets.is_empty() => {
            single::compare_crates(options, &options.select_family_inputs(10_000))
        }
        Section::Single => single::compare_crates(options, real_sets),
    }
}
