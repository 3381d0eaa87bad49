//! Jobs as a user meets them, and settings from before panels had ids.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use authoring::export::export_monitored;
use authoring::import::{OnClash, Plan};
use authoring::outputs::{Cancelled, Monitor};
use authoring::project::{Operation, Scanner};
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

fn edit(driver: &mut Driver<Plain>) {
    let id = fixtures::id(1).parse().unwrap();
    driver.workspace().edit("Rename", |tx| tx.change(id, |record| record.with_name("Edited")));
    assert!(driver.workspace().tab.document.is_dirty());
}

fn edit_and_save(driver: &mut Driver<Plain>) {
    edit(driver);
    send(driver, chord(Modifiers::COMMAND, Key::S));
}

fn press(driver: &mut Driver<Plain>, label: &str) {
    // A dialog finds its place in its first frames.
    driver.harness.run_steps(4);
    let button = driver.place_of(label);
    send(driver, click(button));
}

fn enter(driver: &mut Driver<Plain>, text: &str) {
    send(driver, vec![egui::Event::Text(text.to_owned())]);
    send(driver, chord(Modifiers::NONE, Key::Enter));
}

fn command(driver: &mut Driver<Plain>, label: &str) {
    send(driver, chord(Modifiers::COMMAND, Key::P));
    enter(driver, label);
}

fn open_second(sandbox: &Sandbox, driver: &mut Driver<Plain>) {
    driver.workspace().open(sandbox.write("b.level.ron", fixtures::level(&[(1, "")])));
    step_until(driver, |driver| driver.app().title().starts_with("b.level.ron"));
}

/// Runs a frame, and returns whether it closed the window.
fn closes(driver: &mut Driver<Plain>) -> bool {
    driver.harness.step();
    let mut viewports = driver.harness.output().viewport_output.values();
    viewports.any(|viewport| viewport.commands.contains(&egui::ViewportCommand::Close))
}

fn step_until_closed(driver: &mut Driver<Plain>) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !closes(driver) {
        assert!(Instant::now() < deadline, "it never closed");
    }
}

/// Every file with its bytes and every folder, but for the project's cache and the trash's own rules.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with(".quintet") {
            all.extend(contents(&path));
        }
        if ![".quintet", ".trash", ".trash/.gitignore"].iter().any(|own| path.ends_with(own)) {
            all.insert(path.clone(), std::fs::read(path).unwrap_or_default());
        }
    }
    all
}

/// Cancels the work the `at`th time that it asks, counted from 0.
struct CancelAt {
    at: usize,
    asked: AtomicUsize,
}

impl Monitor for &CancelAt {
    fn advance(&self, share: f32) -> Result<(), Cancelled> {
        assert!((0.0..=1.0).contains(&share));
        self.commit()
    }

    fn commit(&self) -> Result<(), Cancelled> {
        if self.asked.fetch_add(1, Ordering::Relaxed) < self.at { Ok(()) } else { Err(Cancelled) }
    }
}

/// Cancels `work` at each point in turn, until it succeeds. Returns how many points there are.
fn cancel_at_each_point(folder: &Path, mut work: impl FnMut(&CancelAt) -> bool) -> usize {
    let before = contents(folder);
    let mut at = 0;
    loop {
        let monitor = CancelAt { at, asked: AtomicUsize::new(0) };
        if work(&monitor) {
            assert!(contents(folder) != before);
            return at;
        }
        assert_eq!(monitor.asked.into_inner(), at + 1, "it stops at once, and only for Cancel");
        assert!(contents(folder) == before, "cancelled at {at}");
        at += 1;
    }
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
fn an_export_that_is_cancelled_at_any_point_leaves_the_earlier_one() {
    let sandbox = Sandbox::default();
    for name in ["a.glb", "a.gltf", "a.json"] {
        let out = sandbox.outside("out").join(name);
        let level = sandbox.write("a.level.ron", fixtures::level(&[(1, "Mesh: ()")]));
        authoring::export::export(&level, &out, None, Default::default()).unwrap();
        sandbox.write("a.level.ron", fixtures::level(&[1, 2, 3, 4, 5].map(|id| (id, "Mesh: ()"))));
        let export = |monitor: &CancelAt| export_monitored(&level, &out, None, Default::default(), &monitor).is_ok();
        assert!(cancel_at_each_point(&sandbox.outside("out"), export) > 5, "it asks at each entity");
    }
}

#[test]
fn an_import_that_is_cancelled_at_any_point_leaves_nothing() {
    let sandbox = Sandbox::default();
    for (shade, name) in (1..).zip(["a.png", "b.png", "new/deep/c.png"]) {
        fixtures::write(&sandbox.outside("kit"), name, fixtures::png([shade; 4]));
    }
    sandbox.write("kit/a.png", fixtures::png([9; 4]));
    let mut scanner = Scanner::new(&sandbox.project());
    let plan = Plan::new(&[sandbox.outside("kit")], &sandbox.project(), &scanner.repair().0);
    let import = |monitor: &CancelAt| plan.run(&mut scanner, OnClash::Replace, monitor).is_ok();
    assert!(cancel_at_each_point(&sandbox.project(), import) > 3, "it asks at each file");
}

#[test]
fn cancel_ends_an_export_at_once_and_bars_it_from_writing() {
    let (sandbox, mut driver) = start();
    let (release, released) = mpsc::channel::<()>();
    let (answer, answered) = mpsc::channel();
    driver.workspace().queue_export(sandbox.outside("a.glb"), String::new(), move |_, progress| {
        _ = released.recv();
        answer.send(progress.commit()).unwrap();
        Ok(Vec::new())
    });
    press(&mut driver, "Cancel: Exporting a.glb");
    assert!(!driver.workspace().is_busy() && driver.shows("Exporting a.glb was cancelled"));
    drop(release);
    assert_eq!(answered.recv(), Ok(Err(Cancelled)));
}

#[test]
fn tabs_and_saves_do_not_wait_for_an_export_or_an_import() {
    for claim in [file("a.glb"), Claim::Project] {
        let (sandbox, mut driver) = start();
        let _long = hold(&mut driver, Job::stoppable, "Long", claim);
        edit(&mut driver);
        open_second(&sandbox, &mut driver);
        edit(&mut driver);
        command(&mut driver, "Save all");
        let is_saved =
            |name| std::fs::read_to_string(sandbox.project().join(name)).is_ok_and(|it| it.contains("Edited"));
        step_until(&mut driver, |driver| is_saved("b.level.ron") && !driver.shows("Saving"));
        assert!(is_saved("a.level.ron"));

        press(&mut driver, "Tab a");
        step_until(&mut driver, |driver| driver.app().title().starts_with("a.level.ron"));
        command(&mut driver, "Save as");
        enter(&mut driver, "c");
        step_until(&mut driver, |driver| driver.app().title().starts_with("c.level.ron"));
        assert!(is_saved("c.level.ron") && driver.shows("Long…"));
    }
}

#[test]
fn a_tab_stays_in_front_until_a_job_for_it_has_ended() {
    let (sandbox, mut driver) = start();
    open_second(&sandbox, &mut driver);
    let (release, released) = mpsc::channel::<()>();
    let tell_path = |workspace: &mut Workspace, ()| {
        let path = workspace.project.short_path(workspace.tab.document.path().unwrap());
        workspace.window.tell(format!("It ended in {path}"));
    };
    driver.workspace().spawn("Comparing", move |_| _ = released.recv(), tell_path);
    press(&mut driver, "Tab a");
    drop(release);
    driver.settle();
    assert!(driver.shows("It ended in b.level.ron") && driver.app().title().starts_with("a.level.ron"));
}

#[test]
fn quit_can_stop_an_export() {
    let (_sandbox, mut driver) = start();
    let _export = hold(&mut driver, Job::reading, "Export", file("a.glb"));
    let save = hold(&mut driver, Job::uninterrupted, "Other", file("b"));
    command(&mut driver, "Quit");
    press(&mut driver, "Stop and quit");
    assert!(!driver.shows("Export…") && driver.shows("Quitting when done"));
    drop(save);
    step_until_closed(&mut driver);
}

#[test]
fn quit_asks_about_an_edit_that_was_made_while_it_waited() {
    let (sandbox, mut driver) = start();
    let export = hold(&mut driver, Job::reading, "Export", file("a.glb"));
    command(&mut driver, "Quit");
    press(&mut driver, "Quit when done");
    edit(&mut driver);
    drop(export);
    step_until(&mut driver, |driver| driver.shows("Save the changes to a.level.ron?"));
    driver.harness.input_mut().events.extend(chord(Modifiers::NONE, Key::Enter));
    step_until_closed(&mut driver);
    assert!(std::fs::read_to_string(sandbox.project().join("a.level.ron")).unwrap().contains("Edited"));
}

#[test]
fn an_export_is_proposed_outside_the_project_and_then_where_the_document_last_went() {
    let (sandbox, mut driver) = start();
    let export = |driver: &mut Driver<Plain>, label, typed: &str| {
        driver.command(label);
        if typed.is_empty() { driver.press(Modifiers::NONE, Key::Enter) } else { driver.enter(typed) }
    };
    export(&mut driver, "Export as GLB", "");
    assert!(sandbox.outside("a.glb").exists());
    export(&mut driver, "Export as GLB", "game/first.glb");
    export(&mut driver, "Export as JSON", "");
    assert!(sandbox.outside("game/first.json").exists());

    open_second(&sandbox, &mut driver);
    export(&mut driver, "Export as GLB", "");
    assert!(sandbox.outside("game/b.glb").exists());
    export(&mut driver, "Export as GLB", &sandbox.project().join("inside.glb").to_string_lossy());
    export(&mut driver, "Export as glTF", "");
    assert!(sandbox.project().join("inside.gltf").exists());

    driver.click("Tab a");
    driver.workspace().operate(|index| Operation::rename(index, "a.level.ron", "moved.level.ron"), |_, _| ());
    driver.settle();
    export(&mut driver, "Export as glTF", "");
    assert!(sandbox.outside("game/first.gltf").exists());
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

#[test]
fn a_build_saves_first_remembers_its_folder_and_can_follow_every_save() {
    let (sandbox, mut driver) = start();
    let out = sandbox.outside("out");
    let is_built = |text: &str| std::fs::read_to_string(out.join("a.level.json")).is_ok_and(|it| it.contains(text));
    edit(&mut driver);
    command(&mut driver, "Build project into");
    enter(&mut driver, &sandbox.project().to_string_lossy());
    step_until(&mut driver, |driver| driver.shows("this is the project itself"));
    command(&mut driver, "Build project into");
    enter(&mut driver, &out.to_string_lossy());
    step_until(&mut driver, |driver| driver.shows("Built 1 asset"));
    assert!(is_built("Edited"));

    sandbox.write("broken.rhai", "fn (");
    command(&mut driver, "Build on every save");
    step_until(&mut driver, |driver| driver.shows("The folder still holds the last build"));
    press(&mut driver, "Show Problems");
    sandbox.write("broken.rhai", "fn mended() {}");
    step_until(&mut driver, |_| out.join("broken.rhai").exists());
    let id = fixtures::id(1).parse().unwrap();
    driver.workspace().edit("Rename", |tx| tx.change(id, |record| record.with_name("Saved again")));
    send(&mut driver, chord(Modifiers::COMMAND, Key::S));
    step_until(&mut driver, |_| is_built("Saved again"));
}
