//! Quintet's benchmarks. Each figure is printed beside its baseline from the same run.
//!
//! `./run bench [NAME…]` runs those named, or all.

mod animation;
mod assets;
mod brushes;
mod building;
mod editing;
mod effects;
mod jumps;
mod kits;
mod lighting;
mod loading;
mod navigation;
mod paragraphs;
mod scaling;
mod shadows;

use std::time::Instant;

type Outcome = Result<(), Box<dyn std::error::Error>>;

type Benchmark = (&'static str, fn() -> Outcome);

const ALL: [Benchmark; 16] = [
    ("editing", editing::single_edits),
    ("dragging", editing::dragging),
    ("brushes", brushes::run),
    ("scaling", scaling::run),
    ("loading", loading::run),
    ("shadows", shadows::run),
    ("lighting", lighting::run),
    ("navigation", navigation::run),
    ("jumps", jumps::run),
    ("building", building::run),
    ("animation", animation::run),
    ("particles", effects::particles),
    ("fonts", effects::fonts),
    ("paragraphs", paragraphs::run),
    ("listing", assets::listing),
    ("browser", assets::browser),
];

/// How long `work` takes, not counting the drop of its result.
fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let taken = start.elapsed();
    drop(result);
    taken.as_secs_f64()
}

fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median seconds of `rounds` runs.
fn typical<T>(rounds: usize, mut work: impl FnMut() -> T) -> f64 {
    median((0..rounds).map(|_| seconds(&mut work)))
}

fn shown(seconds: f64) -> String {
    format!("{:.2?}", std::time::Duration::from_secs_f64(seconds))
}

/// Prints a time, its baseline and their ratio.
fn compare(work: &str, ours: f64, baseline: &str, theirs: f64) {
    println!("{work:<44} {:>10}   {baseline:<24} {:>10}   {:.2}×", shown(ours), shown(theirs), ours / theirs);
}

fn main() -> Outcome {
    let names: Vec<String> = std::env::args().skip(1).collect();
    if let Some(file) = std::env::var_os(scaling::ONE_LEVEL) {
        return scaling::one_level(file.as_ref());
    }
    if let Some(name) = names.iter().find(|name| ALL.iter().all(|(known, _)| known != name)) {
        return Err(format!("there is no benchmark {name}; there are {}", ALL.map(|(name, _)| name).join(", ")).into());
    }
    for (name, run) in ALL {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            run()?;
        }
    }
    Ok(())
}
