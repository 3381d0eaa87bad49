//! Opening, saving and merging ten times as much. Each size has a process to itself, so that its memory can be read.

use std::process::Command;

use authoring::{OpenDocument, merge};
use engine_core::assets::Assets;
use engine_core::document::{Document, RecordId};
use engine_core::level::{self, Transform};
use viewport::LevelScene;

use crate::{Outcome, compare, median, seconds};

pub const ONE_LEVEL: &str = "QUINTET_BENCH_LEVEL";

fn peak_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

pub fn one_level(original: &std::path::Path) -> Outcome {
    let (folder, format) = (tempfile::tempdir()?, level::format());
    let file = folder.path().join("cubes.level.ron");
    std::fs::copy(original, &file)?;
    std::fs::File::options().write(true).open(&file)?.sync_all()?;
    let mut opened = Err("not opened".into());
    let open = seconds(|| {
        opened = OpenDocument::open(&file, &format)
            .map_err(|it| it.to_string())
            .map(|(document, _)| (LevelScene::loaded(&document, &mut Assets::new(Default::default())), document));
    });
    let ((_scene, mut document), memory) = (opened?, peak_mebibytes().unwrap_or(f64::NAN));
    let some: Vec<RecordId> = document.ids().step_by(100).collect();
    document.transact("Move", |tx| {
        some.iter().try_for_each(|id| tx.update(*id, |it: &mut Transform| it.position.y += 1.0))
    })?;
    let [base, mut theirs] = [Document::read(&file, &format)?, Document::read(&file, &format)?].map(|it| it.document);
    some.iter().for_each(|id| _ = theirs.replace(*id, base.record(*id).map(|it| it.with_name("Barrel"))));
    let merging = seconds(|| merge::merge(&base, &document, &theirs));
    let save = seconds(|| document.save(&file, &Default::default()).expect("a writable folder"));
    println!("[{open}, {save}, {merging}, {}]", serde_json::json!(memory));
    Ok(())
}

pub fn run() -> Outcome {
    let measure = |entities: u32| -> Result<[f64; 4], Box<dyn std::error::Error>> {
        let (folder, text) = (tempfile::tempdir()?, fixtures::cubes(entities, 100));
        let file = fixtures::write(
            folder.path(),
            "cubes",
            Document::parse(text.as_bytes(), "cubes".as_ref(), &level::format())?.document.to_ron(),
        );
        std::fs::File::options().write(true).open(&file)?.sync_all()?;
        let mut runs: Vec<[Option<f64>; 4]> = Vec::new();
        for _ in 0..3 {
            runs.push(serde_json::from_slice(
                &Command::new(std::env::current_exe()?).env(ONE_LEVEL, &file).output()?.stdout,
            )?);
        }
        Ok(std::array::from_fn(|at| median(runs.iter().map(|run| run[at].unwrap_or(f64::NAN)))))
    };
    let (small, large) = (measure(100_000)?, measure(1_000_000)?);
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
