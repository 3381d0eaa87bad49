//! Building the corpus's two kits and a level of 20,000 of their pieces: in full, with no change, and after one edit.

use std::path::Path;

use authoring::build::{Builder, Report};

use crate::{Outcome, compare, kits, median, seconds, shown};

const ROUNDS: usize = 5;

/// The settings of each full build that is timed.
const OPTIONS: [(&str, &str); 3] = [
    ("LODs and meshopt", "mesh_lods: true, meshopt: true"),
    ("BCn", "textures: Bcn"),
    ("merged", "merge_static: true"),
];

/// Builds as the command does, with a builder that knows nothing yet. Returns the seconds too.
fn timed_build(root: &Path, folder: &Path) -> Result<(f64, Report), String> {
    let mut result = Ok(Report::default());
    let mut builder = Builder::new(root, &folder.join("build")).with_cache_in(Some(&folder.join("cache")));
    let taken = seconds(|| result = builder.build(&|_| ()));
    Ok((taken, result.map_err(|errors| errors[0].to_string())?))
}

pub fn run() -> Outcome {
    let Some(corpus) = std::env::var_os("QUINTET_CORPUS") else {
        println!("building: it needs the kits of QUINTET_CORPUS");
        return Ok(());
    };
    let project = tempfile::tempdir()?;
    let root = project.path().join("kits");
    kits::create(&Path::new(&corpus).join("kits"), &root)?;

    let mut full = Vec::new();
    let mut unchanged = Vec::new();
    let mut edited = Vec::new();
    let mut report = Report::default();
    for round in 0..ROUNDS {
        let folder = tempfile::tempdir()?;
        let (taken, first) = timed_build(&root, folder.path())?;
        full.push(taken);
        report = first;
        let (taken, second) = timed_build(&root, folder.path())?;
        assert!(!second.has_changes());
        unchanged.push(taken);
        let level = root.join(kits::SHOWROOM);
        std::fs::write(&level, std::fs::read_to_string(&level)?.replacen("Room ", &format!("Room {round}"), 1))?;
        edited.push(timed_build(&root, folder.path())?.0);
    }
    let full = median(full);
    let megabytes = report.bytes as f64 / 1e6;
    println!(
        "A full build of {} assets, as {} files of {megabytes:.1} MB: {}",
        report.assets,
        report.files,
        shown(full)
    );
    compare("A build with nothing changed", median(unchanged), "a full build", full);
    compare("A build after an edit of the showroom", median(edited), "a full build", full);
    for (name, options) in OPTIONS {
        std::fs::write(root.join("project.ron"), format!("(build: ({options}))"))?;
        let (taken, report) = timed_build(&root, tempfile::tempdir()?.path())?;
        compare(&format!("A full build, {name}, {:.1} MB", report.bytes as f64 / 1e6), taken, "without", full);
    }
    Ok(())
}
