//! Kills real processes at random moments. Each is this test program again, editing as a window does.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use authoring::OpenDocument;
use authoring::project::{Operation, Scanner};
use authoring::rename::Rename;
use engine_core::assets::{AssetKind, Catalog};
use engine_core::document::Document;
use fastrand::Rng;

use crate::common::quintet;
use crate::edits::edit;
use crate::recovery::{journal, recovered};
use crate::{DOCUMENTS, contents, id, open, with_samples};

const TASK: &str = "QUINTET_TEST_TASK";

/// In a child, the seed and the path that it was given.
fn child_task() -> Option<(u64, PathBuf)> {
    let task = std::env::var(TASK).ok()?;
    task.split_once(' ').map(|(seed, path)| (seed.parse().unwrap(), path.into()))
}

/// Runs a test as a child, and kills that some time after it has begun to work. Returns the steps that it told of.
fn run_and_kill(test: &str, seed: u64, path: &Path) -> Vec<String> {
    let mut random = Rng::with_seed(!seed);
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", test, "--nocapture"]).env(TASK, format!("{seed} {}", path.display()));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut told = lines.filter_map(|line| Some(line.split_once("step ")?.1.to_owned()));
    let mut steps: Vec<_> = told.by_ref().take(random.usize(1..8)).collect();
    std::thread::sleep(Duration::from_micros(random.u64(..8000)));
    assert_eq!(child.try_wait().unwrap(), None, "it ended by itself");
    child.kill().unwrap();
    child.wait().unwrap();
    steps.extend(told);
    steps
}

/// A new document, whose records have the same ids in every process.
fn untitled(file: &Path) -> OpenDocument {
    let blank = AssetKind::of(file).unwrap().blank().unwrap();
    let mut records: Vec<_> = blank.records().map(|(_, record)| record.clone()).collect();
    records.sort_by(|a, b| a.name().cmp(b.name()));
    let mut document = Document::new(blank.format().clone());
    for (number, record) in (1..).zip(records) {
        document.replace(id(number), Some(record));
    }
    OpenDocument::untitled(document)
}

fn open_and_recover(file: &Path) -> OpenDocument {
    recovered(if file.exists() { open(file) } else { untitled(file) }, &file.with_file_name(".journals"))
}

fn edit_or_undo(document: &mut OpenDocument, random: &mut Rng) {
    if random.u8(..6) == 0 {
        document.undo();
    } else {
        edit(document, random);
    }
}

fn work_until_killed(seed: u64, file: &Path) {
    let mut document = open_and_recover(file);
    let mut edits = Rng::with_seed(seed);
    let mut unseeded = fastrand::Rng::new();
    let journals = file.with_file_name(".journals");
    let mut saving = None;
    journal(&mut document, &journals);
    loop {
        println!("step edit");
        edit_or_undo(&mut document, &mut edits);
        match unseeded.u8(..6) {
            0 | 1 => journal(&mut document, &journals),
            2 => {
                journal(&mut document, &journals);
                document.flush_journal().wait();
                println!("step safe");
            }
            // Editing goes on while a save is under way.
            3 | 4 if file.exists() && saving.is_none() => {
                let job = document.prepare_save(file, &Catalog::default());
                saving = Some(std::thread::spawn(|| job.run()));
            }
            _ => {}
        }
        if let Some(job) = saving.take_if(|_| unseeded.bool()) {
            document.finish_save(job.join().unwrap().unwrap());
        }
    }
}

#[test]
fn two_hundred_kills_while_editing_saving_and_recovering_lose_nothing() {
    if let Some((seed, file)) = child_task() {
        return work_until_killed(seed, &file);
    }
    for (name, first) in DOCUMENTS.into_iter().chain(["untitled.level.ron"]).zip((0..).step_by(40)) {
        let (_folder, root) = with_samples();
        let file = root.join(name);
        let mut document = open_and_recover(&root.join(name));
        for seed in first..first + 40 {
            let steps =
                run_and_kill("kills::two_hundred_kills_while_editing_saving_and_recovering_lose_nothing", seed, &file);
            // The same edits again give each state that it was in since it last knew its work to be on the disk.
            let mut states = vec![contents(&document)];
            let mut edits = Rng::with_seed(seed);
            for step in &steps {
                if step == "safe" {
                    states.clear()
                } else {
                    edit_or_undo(&mut document, &mut edits)
                }
                states.push(contents(&document));
            }
            document = open_and_recover(&file);
            document.abandon_journal();
            assert!(states.contains(&contents(&document)), "{name}, {seed}, {steps:?}: {}", contents(&document));
        }
    }
}

/// Renames a field in every level, and moves all the levels to another folder, over and over.
fn operate_until_killed(root: &Path) {
    let mut scanner = Scanner::new(root);
    let components = root.join("game.components.ron");
    let mut index = scanner.repair().0;
    loop {
        let name = if open(&components).record(id(2)).unwrap().name() == "speed" { "pace" } else { "speed" };
        let rename = Rename::plan(&index, &components, id(2), name).unwrap().operation;
        let rooms: Vec<_> =
            index.catalog.entries().map(|it| it.path.clone()).filter(|it| it.contains("/room")).collect();
        let moving = Operation::move_into(&index, &rooms, if rooms[0].starts_with("a/") { "b" } else { "a" }).unwrap();
        for operation in [rename, moving] {
            println!("step operation");
            index = operation.run(&mut scanner).unwrap();
        }
    }
}

#[test]
fn an_operation_on_many_files_that_is_killed_is_finished_by_the_next_scan() {
    if let Some((_, root)) = child_task() {
        return operate_until_killed(&root);
    }
    let (_folder, root) = with_samples();
    for number in 100..112 {
        let text = fixtures::level(&[(1, "Door: (speed: 45)")]);
        fixtures::write_asset(&root, &format!("a/room{number}.level.ron"), number, "Level", text);
    }
    let mut resumed = 0;
    // It goes on until enough kills have landed within an operation.
    for seed in 0..500 {
        run_and_kill("kills::an_operation_on_many_files_that_is_killed_is_finished_by_the_next_scan", seed, &root);
        resumed += usize::from(quintet(&root, &["scan"]).ok().out.contains("cut off"));
        let catalog = Catalog::read(&root).0;
        let field = open(&root.join("game.components.ron"));
        let rooms: Vec<_> =
            (100..112).map(|number| catalog.file(fixtures::id(number).parse().unwrap()).unwrap()).collect();
        for room in &rooms {
            assert_eq!(room.parent(), rooms[0].parent());
            let text = std::fs::read_to_string(room).unwrap();
            assert!(text.contains(&format!("{}: 45", field.record(id(2)).unwrap().name())), "{text}");
        }
        if resumed == 10 {
            return;
        }
    }
    panic!("only {resumed} operations were ever resumed");
}
