//! Jobs as a user meets them, and settings from before panels had ids.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use engine_core::assets::AssetRef;
use engine_core::document::Document;
use shell::testing::{Driver, Sandbox, chord, click};
use shell::{Action, Claim, Editor, Job, Layout, Panel, Program, Workspace};

struct Plain;

impl Editor for Plain {
    const PROGRAM: Program = Program {
        name: "plain",
        title: "Plain",
        blank: Some(|| Document::new(engine_core::level::format())),
        gestures: &[],
    };
    const PANELS: &'static [Panel<Self>] =
        &[Panel { id: "panel.used_by", title: "Retitled", icon: "", edits_selection: true, show: |_, _, _| () }];

    fn layout() -> Layout {
        Layout::tabs(&["panel.used_by"])
    }

    fn actions() -> Vec<Action<Self>> {
        Vec::new()
    }

    fn new(_: &mut Workspace) -> Self {
        Self
    }

    fn sync(&mut self, _: &mut Workspace) {}

    fn status(&self, _: &Workspace) -> String {
        String::new()
    }

    fn use_asset(&mut self, _: &mut Workspace, _: &AssetRef) {}

    fn remember(&self, _: &mut Workspace) {}
}

fn start() -> (Sandbox, Driver<Plain>) {
    let sandbox = Sandbox::default();
    let driver = Driver::start(&sandbox, Some(&sandbox.write("a.level.ron", fixtures::level(&[(1, "")]))));
    (sandbox, driver)
}

/// Queues a job that lasts until the result is dropped, and then tells its label.
fn hold(
    driver: &mut Driver<Plain>,
    job: fn(&'static str, Claim) -> Job,
    label: &'static str,
    claim: Claim,
) -> Sender<()> {
    let (release, released) = mpsc::channel();
    let tell = move |workspace: &mut Workspace, ()| workspace.window.tell(format!("{label} has ended"));
    driver.workspace().queue_job(job(label, claim), move |_| _ = released.recv(), tell);
    driver.harness.run_steps(2);
    release
}

/// The driver's own ways to send would wait for the jobs.
fn send(driver: &mut Driver<Plain>, events: Vec<egui::Event>) {
    for event in events {
        driver.harness.input_mut().events.push(event);
        driver.harness.run_steps(2);
    }
}

fn step_until(driver: &mut Driver<Plain>, is_so: impl Fn(&mut Driver<Plain>) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so(driver) {
        assert!(Instant::now() < deadline, "it never came about");
        std::thread::sleep(Duration::from_millis(2));
        driver.harness.step();
    }
}

fn edit_and_save(driver: &mut Driver<Plain>) {
    let id = fixtures::id(1).parse().unwrap();
    driver.workspace().edit("Rename", |tx| tx.change(id, |record| record.with_name("Edited")));
    assert!(driver.workspace().tab.document.is_dirty());
    send(driver, chord(Modifiers::COMMAND, Key::S));
}

fn file(name: &str) -> Claim {
    Claim::File(PathBuf::from(name))
}

#[test]
fn a_save_does_not_wait_for_a_write_to_another_file() {
    let (sandbox, mut driver) = start();
    let _export = hold(&mut driver, Job::uninterrupted, "Export", file("a.glb"));
    edit_and_save(&mut driver);
    step_until(&mut driver, |driver| !driver.workspace().tab.document.is_dirty());
    assert!(std::fs::read_to_string(sandbox.project().join("a.level.ron")).unwrap().contains("Edited"));
    assert!(driver.shows("Export…"));
}

#[test]
fn a_save_waits_for_what_may_write_its_file() {
    for claim in [Claim::Document, Claim::Everything] {
        let (_sandbox, mut driver) = start();
        let other = hold(&mut driver, Job::uninterrupted, "Other", claim);
        edit_and_save(&mut driver);
        assert!(driver.workspace().tab.document.is_dirty() && !driver.shows("Saving"));
        drop(other);
        driver.settle();
        assert!(!driver.workspace().tab.document.is_dirty());
    }
}

#[test]
fn only_writes_to_one_file_wait_for_each_other() {
    let (_sandbox, mut driver) = start();
    let first = hold(&mut driver, Job::uninterrupted, "First", file("a.glb"));
    let _second = hold(&mut driver, Job::uninterrupted, "Second", file("a.glb"));
    let _third = hold(&mut driver, Job::uninterrupted, "Third", file("b.glb"));
    assert!(driver.shows("First…") && !driver.shows("Second…") && driver.shows("Third…"));
    drop(first);
    step_until(&mut driver, |driver| driver.shows("Second…"));
}

#[test]
fn cancel_drops_a_reading_job_and_tells_a_writing_one_to_stop() {
    let (_sandbox, mut driver) = start();
    let reading = hold(&mut driver, Job::reading, "Reading", Claim::Everything);
    let button = driver.place_of("Cancel: Reading");
    send(&mut driver, click(button));
    assert!(!driver.workspace().is_busy());
    drop(reading);

    let work = |progress: &shell::Progress| {
        while !progress.is_cancelled() {
            std::thread::sleep(Duration::from_millis(2));
        }
    };
    driver.workspace().queue_job(Job::stoppable("Writing", file("a")), work, |it, ()| it.window.tell("It stopped"));
    driver.harness.run_steps(2);
    let button = driver.place_of("Cancel: Writing");
    send(&mut driver, click(button));
    driver.settle();
    assert!(driver.shows("It stopped") && !driver.shows("Reading has ended"));
}

#[test]
fn the_message_of_a_job_that_panics_is_shown() {
    let (_sandbox, mut driver) = start();
    driver.workspace().spawn("Counting", |_| panic!("out of {}", "fingers"), |_, ()| ());
    driver.settle();
    assert!(driver.shows("Counting failed on an internal error: out of fingers"));
}

#[test]
fn a_layout_saved_with_titles_still_loads() {
    let sandbox = Sandbox::default();
    let prefs = r#"(layout: Some(Beside(0.5, (Tabs(["Used by"], 0), Tabs(["Conflicts"], 0)))))"#;
    engine_core::safe_write::replace(&sandbox.outside("config/plain.ron"), prefs.as_bytes()).unwrap();
    let driver = Driver::<Plain>::start(&sandbox, Some(&sandbox.project()));
    assert!(driver.shows("Retitled") && driver.shows("No conflicts"));
    driver.stop();
    assert!(std::fs::read_to_string(sandbox.outside("config/plain.ron")).unwrap().contains("panel.conflicts"));
}
