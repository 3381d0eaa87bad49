//! Opening, saving and merging ten times as much. Each size has a process to itself, so that its memory can be read.

use std::process::Command;
use std::time::Instant;

use authoring::{OpenDocument, merge};
use engine_core::assets::Assets;
use engine_core::document::{Document, RecordId};
use engine_core::level::{self, Transform};
use viewport::LevelScene;

use crate::{Outcome, compare, median, seconds};

/// The environment variable that makes this program measure the one level that it names.
pub const ONE_LEVEL: &str = "QUINTET_BENCH_LEVEL";

fn peak_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    let kibibytes: f64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes / 1024.0)
}

/// Prints the seconds to open, save and merge, and the peak memory, as a JSON list.
pub fn one_level(original: &std::path::Path) -> Outcome {
    let folder = tempfile::tempdir()?;
    let format = level::format();
    let file = folder.path().join("cubes.level.ron");
    std::fs::copy(original, &file)?;
    std::fs::File::options().write(true).open(&file)?.sync_all()?;
    let start = Instant::now();
    let (mut document, _) = OpenDocument::open(&file, &format).map_err(|error| error.to_string())?;
    let _scene = LevelScene::loaded(&document, &mut Assets::new(Default::default()));
    let open = start.elapsed().as_secs_f64();
    let memory = peak_mebibytes().unwrap_or(f64::NAN);
    let some: Vec<RecordId> = document.ids().step_by(100).collect();
    document.transact("Move", |tx| {
        for id in &some {
            tx.update(*id, |transform: &mut Transform| transform.position.y += 1.0)?;
        }
        Ok(())
    })?;
    let base = Document::read(&file, &format)?.document;
    let mut theirs = Document::read(&file, &format)?.document;
    for id in &some {
        theirs.replace(*id, base.record(*id).map(|record| record.with_name("Barrel")));
    }
    let merging = seconds(|| merge::merge(&base, &document, &theirs));
    let save = seconds(|| document.save(&file, &Default::default()).expect("a writable folder"));
    println!("[{open}, {save}, {merging}, {}]", serde_json::json!(memory));
    Ok(())
}

/// The medians of what [`one_level`] prints, over three processes.
fn measure(entities: u32) -> Result<[f64; 4], Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let text = fixtures::cubes(entities, 100);
    let as_saved = Document::parse(text.as_bytes(), "cubes".as_ref(), &level::format())?.document.to_ron();
    let file = fixtures::write(folder.path(), "cubes", as_saved);
    std::fs::File::options().write(true).open(&file)?.sync_all()?;
    let mut runs: Vec<[Option<f64>; 4]> = Vec::new();
    for _ in 0..3 {
        let output = Command::new(std::env::current_exe()?).env(ONE_LEVEL, &file).output()?;
        runs.push(serde_json::from_slice(&output.stdout)?);
    }
    Ok(std::array::from_fn(|at| median(runs.iter().map(|run| run[at].unwrap_or(f64::NAN)))))
}

pub fn run() -> Outcome {
    let small = measure(100_000)?;
    let large = measure(1_000_000)?;
    for (at, name) in ["Opening", "Saving", "Merging"].into_iter().enumerate() {
        compare(&format!("{name} 1,000,000"), large[at], "100,000", small[at]);
    }
    println!(
        "{:<44} {:>6.0} MiB   {:<24} {:>6.0} MiB   {:.2}×",
        "Peak memory with 1,000,000 open",
        large[3],
        "100,000",
        small[3],
        large[3] / small[3]
    );
    Ok(())
}
