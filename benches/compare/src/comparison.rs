//! globcast against 0.2.0 and its peers on one input.

use anyhow::{Result, ensure};
use testkit::timing::median;

use crate::engines::{self, Configuration, Engine};
use crate::input::{Dataset, Input};
use crate::options::Options;
use crate::queries::{Queries, Timing};
use crate::{cache, sample, trial};

/// A configuration is a finalist if its trial is within this factor of the fastest peer's.
const FINALIST_FACTOR: f64 = 2.5;
const MAX_FINALISTS_PER_ENGINE: usize = 3;
/// See [`Queries::time_interleaved`].
const TURN_TIME: f64 = 6e6;

/// Times are nanoseconds per subject.
pub struct Comparison {
    pub time: f64,
    pub speedup_over_baseline: f64,
    /// Each selected peer's result, or the reason why it has none.
    pub peers: Vec<(Engine, Result<PeerResult, String>)>,
}

#[derive(Clone, Copy)]
pub struct PeerResult {
    pub time: f64,
    pub is_correct: bool,
    /// Whether `time` is from alternating rounds with globcast, and not only from a trial.
    pub is_finalist: bool,
}

/// A peer configuration, and its latest result.
struct Candidate {
    engine: Engine,
    configuration: Configuration,
    result: Result<PeerResult, String>,
}

impl Candidate {
    fn time(&self) -> f64 {
        self.result.as_ref().map_or(f64::INFINITY, |result| result.time)
    }

    fn is_finalist(&self) -> bool {
        self.result.as_ref().is_ok_and(|result| result.is_finalist)
    }
}

impl Comparison {
    pub fn measure(options: &Options, input: &Input) -> Result<Comparison> {
        let dataset = input.load(options.seed)?;
        let mut globcast = engines::build_globcast(&dataset.patterns);
        let mut baseline = engines::build_baseline(&dataset.patterns);
        let queries = Queries::new(&dataset, &mut globcast);
        let mut candidates = run_trials(options, input, &dataset, &queries)?;
        let finalist_count = select_finalists(&mut candidates);
        let finalists = &mut candidates[..finalist_count];

        let build = |finalist: &Candidate| -> Result<_> {
            let mut matcher = finalist.configuration.build(&dataset.patterns, &options.cache)?;
            let warm_up_range = 0..dataset.timed_start();
            sample::match_for(&mut matcher, &dataset.subjects, warm_up_range, trial::WARM_UP_TIME);
            Ok(matcher)
        };
        let mut peers = finalists.iter().map(build).collect::<Result<Vec<_>>>()?;
        let mut runs = Vec::new();
        for run_index in 0..options.runs {
            for (finalist, peer) in finalists.iter().zip(&mut peers) {
                // An adaptive engine has memorized the timed subjects of the previous run.
                if run_index > 0 && finalist.configuration.is_adaptive() {
                    *peer = build(finalist)?;
                }
            }
            let matchers = [&mut globcast, &mut baseline].into_iter().chain(&mut peers);
            runs.push(queries.time_interleaved(&mut Vec::from_iter(matchers), TURN_TIME));
        }

        let [own, baseline] = [0, 1].map(|index| summarize_runs(&runs, index));
        ensure!(own.is_correct && baseline.is_correct, "{input}: 0.2.0 has different results");
        for (index, finalist) in (2..).zip(finalists) {
            let Timing { ratio, is_correct, .. } = summarize_runs(&runs, index);
            if let Ok(result) = &mut finalist.result {
                result.time = ratio * own.time;
                result.is_correct &= is_correct;
            }
        }
        candidates[..finalist_count].sort_by(|a, b| a.time().total_cmp(&b.time()));
        let find_best = |engine| candidates.iter().find(|candidate| candidate.engine == engine);
        let best_candidates = options.select_peers().into_iter().filter_map(find_best);
        let peers = best_candidates.map(|best| (best.engine, best.result.clone())).collect();
        Ok(Comparison { time: own.time, speedup_over_baseline: baseline.ratio, peers })
    }

    /// Returns the fastest finalist's time divided by globcast's, or `None` if no peer ran.
    pub fn compute_speedup_over_peers(&self) -> Option<f64> {
        let results = self.peers.iter().filter_map(|(_, result)| result.as_ref().ok());
        let finalists = results.filter(|result| result.is_finalist);
        finalists.map(|result| result.time / self.time).reduce(f64::min)
    }
}

fn run_trials(
    options: &Options,
    input: &Input,
    dataset: &Dataset,
    queries: &Queries<'_>,
) -> Result<Vec<Candidate>> {
    let (dataset_hash, mut candidates) = (cache::hash_key(dataset), Vec::new());
    for engine in options.select_peers() {
        for configuration in engine.list_configurations() {
            let outcome = match engine {
                // The scan calls the current `globcast::matches`, so a cached time would go stale.
                Engine::Scan => trial::run(configuration, dataset, &options.cache)?,
                _ => trial::get_outcome(options, configuration, input, dataset_hash)?,
            };
            let result = outcome.map(|sample| PeerResult {
                time: sample.time,
                is_correct: queries.is_expected(sample.subject_range, sample.digest),
                is_finalist: false,
            });
            candidates.push(Candidate { engine, configuration, result });
        }
    }
    Ok(candidates)
}

/// Marks the finalists and returns their count. Sorts `candidates` by time, the finalists first.
fn select_finalists(candidates: &mut [Candidate]) -> usize {
    candidates.sort_by(|a, b| a.time().total_cmp(&b.time()));
    let max_time = candidates.first().map_or(0.0, Candidate::time) * FINALIST_FACTOR;
    let mut finalist_engines = Vec::new();
    for Candidate { engine, result, .. } in &mut *candidates {
        let same_engine_count = finalist_engines.iter().filter(|&other| other == engine).count();
        if let Ok(result) = result
            && result.time <= max_time
            && same_engine_count < MAX_FINALISTS_PER_ENGINE
        {
            result.is_finalist = true;
            finalist_engines.push(*engine);
        }
    }
    candidates.sort_by_key(|candidate| !candidate.is_finalist());
    finalist_engines.len()
}

/// Returns the medians over `runs` for the matcher at `index`.
fn summarize_runs(runs: &[Vec<Timing>], index: usize) -> Timing {
    let timings = || runs.iter().map(|run| run[index]);
    Timing {
        time: median(timings().map(|timing| timing.time)),
        ratio: median(timings().map(|timing| timing.ratio)),
        is_correct: timings().all(|timing| timing.is_correct),
    }
}
