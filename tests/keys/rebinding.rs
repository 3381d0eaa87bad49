//! The dialog of shortcuts, the file that it keeps, and actions that are held or belong to a panel.

use std::path::PathBuf;

use egui::{Event, Key, Modifiers, PointerButton, pos2};
use engine_core::assets::AssetRef;
use engine_core::document::Document;
use shell::keys::{CTRL, PLAIN, SHIFT};
use shell::testing::{Driver, Sandbox};
use shell::{Action, Editor, Layout, Panel, Program, Subject, Workspace, named};

use crate::read;

/// Notes the actions that run.
struct Probe(Vec<&'static str>);

impl Editor for Probe {
    const PROGRAM: Program = Program {
        name: "probe",
        title: "Probe",
        blank: Some(|| Document::new(engine_core::level::format())),
        gestures: &[],
    };
    const PANELS: &'static [Panel<Self>] = &[
        Panel { id: "panel.viewport", title: "Viewport", icon: "", edits_selection: true, show: |_, _, _| () },
        Panel { id: "panel.list", title: "List", icon: "", edits_selection: true, show: |_, _, _| () },
    ];

    fn layout() -> Layout {
        Layout::tabs(&["panel.viewport"]).beside(0.5, Layout::tabs(&["panel.list"]))
    }

    fn actions() -> Vec<Action<Self>> {
        let action = |id, label| Action::new("Edit", named(id, label), "", move |it: &mut Self, _| it.0.push(id));
        vec![
            action("jump", "Jump").key(PLAIN, Key::J),
            action("kick", "Kick").key(PLAIN, Key::K).acting_on(Subject::Selection),
            action("paste", "Paste").key(CTRL, Key::V).acting_on(Subject::Selection),
            action("nudge", "Nudge").key(PLAIN, Key::ArrowUp).in_panel("panel.viewport"),
            action("grip", "Grip").key(PLAIN, Key::V).held(),
        ]
    }

    fn new(_: &mut Workspace) -> Self {
        Self(Vec::new())
    }

    fn sync(&mut self, _: &mut Workspace) {}

    fn status(&self, _: &Workspace) -> String {
        String::new()
    }

    fn use_asset(&mut self, _: &mut Workspace, _: &AssetRef) {}

    fn remember(&self, _: &mut Workspace) {}
}

fn start<E: Editor>(sandbox: &Sandbox) -> Driver<E> {
    crate::start(sandbox, &sandbox.write("a.level.ron", fixtures::level(&[(1, "Transform: ()")])))
}

fn key_file(sandbox: &Sandbox) -> PathBuf {
    sandbox.outside("config/keys.txt")
}

fn with_key_file(contents: impl AsRef<[u8]>) -> (Sandbox, Driver<Probe>) {
    let sandbox = Sandbox::default();
    fixtures::write(&sandbox.outside("config"), "keys.txt", contents);
    // On the start page, since opening a file may clear the notices.
    let window = Driver::start(&sandbox, None);
    (sandbox, window)
}

/// The file's lines, without its heading.
fn lines(sandbox: &Sandbox) -> Vec<String> {
    read(&key_file(sandbox)).lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect()
}

fn search<E: Editor>(window: &mut Driver<E>, text: &str) {
    window.press(PLAIN, Key::F1);
    window.type_text(text);
}

fn run_by(window: &mut Driver<Probe>, keys: &[Key]) -> Vec<&'static str> {
    for key in keys {
        window.press(PLAIN, *key);
    }
    std::mem::take(&mut window.app().editor.0)
}

fn key_event(key: Key, place: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers: Modifiers::NONE }
}

#[test]
fn a_key_is_changed_added_removed_and_reset() {
    let sandbox = Sandbox::default();
    let mut window = start::<Probe>(&sandbox);
    search(&mut window, "jump");
    window.click("Change J of Jump");
    window.press(PLAIN, Key::Escape);
    assert!(window.shows("Change J of Jump") && !key_file(&sandbox).exists());
    window.click("Change J of Jump");
    window.press(PLAIN, Key::Space);
    window.click("Add a key to Jump");
    window.press(SHIFT, Key::F4);
    assert_eq!(lines(&sandbox), ["jump = Space, Shift+F4"]);
    assert_eq!(window.nameless_controls(), [""; 0]);
    window.click("Close");
    assert_eq!(run_by(&mut window, &[Key::J, Key::Space]), ["jump"]);

    search(&mut window, "shift+f4");
    window.click("Remove Space from Jump");
    assert_eq!(window.workspace().window.keys_of("jump"), "Shift+F4");
    window.click("Reset the keys of Jump");
    assert!(lines(&sandbox).is_empty() && window.workspace().window.keys_of("jump") == "J");
}

#[test]
fn a_key_that_is_in_use_is_taken_only_when_the_user_says_so() {
    let sandbox = Sandbox::default();
    let mut window = start::<Probe>(&sandbox);
    search(&mut window, "kick");
    window.click("Add a key to Kick");
    window.send([Event::Copy]);
    assert!(window.shows("Press another"));
    // Renaming a file has this key, but never at the same time.
    window.press(PLAIN, Key::F2);
    window.click("Change K of Kick");
    window.press(PLAIN, Key::J);
    assert!(window.shows("J is the key of “Jump”"));
    assert_eq!(lines(&sandbox), ["kick = K, F2"]);
    window.click("Take the key");
    assert_eq!(lines(&sandbox), ["kick = J, F2", "jump ="]);

    window.click("Reset all…");
    window.click("Reset them");
    assert_eq!(lines(&sandbox), [""; 0]);
}

#[test]
fn a_conflict_in_the_file_is_shown_and_runs_only_the_chosen_action() {
    let sandbox = Sandbox::default();
    fixtures::write(&sandbox.outside("config"), "keys.txt", "jump = K\npaste = F4");
    let mut window = start::<Probe>(&sandbox);
    assert_eq!(run_by(&mut window, &[Key::K, Key::F4]), ["jump", "paste"]);
    window.send([Event::Paste("text".into())]);
    assert_eq!(run_by(&mut window, &[]), ["paste"], "the system's key stays");
    window.press(PLAIN, Key::F1);
    window.click("Conflicts (2)");
    assert!(window.shows("K is also the key of “Kick”"));
    window.click("Keep it for Jump alone");
    assert!(window.shows("Conflicts (0)"));
    assert_eq!(lines(&sandbox), ["jump = K", "paste = F4", "kick ="]);
}

#[test]
fn two_open_editors_share_their_changes_and_lose_none() {
    let sandbox = Sandbox::default();
    let mut probe = start::<Probe>(&sandbox);
    let mut fonts = Driver::<font_editor::FontEditor>::start(&sandbox, None);
    search(&mut probe, "jump");
    search(&mut fonts, "save");
    fonts.click("Change Ctrl+S of Save");
    fonts.press(PLAIN, Key::F12);
    probe.click("Remove J from Jump");
    assert_eq!(lines(&sandbox), ["save = F12", "jump ="]);

    fonts.click("Reset all…");
    fonts.click("Reset them");
    assert_eq!(lines(&sandbox), ["jump ="]);
    assert_eq!(probe.workspace().window.keys_of("save"), "F12");
    probe.send([Event::WindowFocused(true)]);
    assert_eq!(probe.workspace().window.keys_of("save"), "Ctrl+S");
}

#[test]
fn a_mistake_in_the_file_is_named_and_kept() {
    let text = "\u{feff}# Mine\r\nJump = ctrl + pageup, = # handy\r\nkick = Ctrl+Banana\r\nsave\r\n";
    let (sandbox, mut window) = with_key_file(text);
    assert!(window.shows("keys.txt:3: \"Banana\" is not the name of a key"));
    assert_eq!(["jump", "kick"].map(|id| window.workspace().window.keys_of(id)), ["Ctrl+PageUp", "K"]);
    search(&mut window, "jump");
    assert!(window.shows("keys.txt:4: this should be an action and its keys"));
    window.click("Remove Ctrl+PageUp from Jump");
    assert_eq!(read(&key_file(&sandbox)), "# Mine\njump = Equals # handy\nkick = Ctrl+Banana\nsave\n");
}

#[test]
fn a_file_that_is_not_text_is_never_written_over() {
    let bytes = b"jump = F4 # \xe9t\xe9\n";
    let (sandbox, mut window) = with_key_file(bytes);
    assert!(window.shows("keys.txt:1: the text is not valid UTF-8"));
    search(&mut window, "jump");
    window.click("Remove J from Jump");
    assert!(window.shows("The keys were not changed"));
    assert_eq!(std::fs::read(key_file(&sandbox)).unwrap(), bytes);
}

#[test]
fn a_plain_letter_for_save_does_not_interrupt_typing() {
    let sandbox = Sandbox::default();
    fixtures::write(&sandbox.outside("config"), "keys.txt", "save = M");
    let mut window = start::<level_editor::LevelEditor>(&sandbox);
    window.press(CTRL, Key::A);
    window.press(PLAIN, Key::F2);
    window.rush(shell::testing::keystrokes("lamp\n"));
    assert_eq!(window.workspace().tab.document.record(crate::id(1)).unwrap().name(), "lamp");
    assert!(window.workspace().tab.document.is_dirty());
    window.press(PLAIN, Key::M);
    assert!(!window.workspace().tab.document.is_dirty());
}

#[test]
fn a_panels_action_repeats_there_and_runs_elsewhere_only_from_the_palette() {
    let sandbox = Sandbox::default();
    let mut window = start::<Probe>(&sandbox);
    window.press(PLAIN, Key::Tab);
    window.press(PLAIN, Key::Tab);
    let focused = window.harness.ctx.memory(|memory| memory.focused());
    for pressed in [true, true, true, false] {
        window.rush([key_event(Key::ArrowUp, Key::ArrowUp, pressed)]);
    }
    assert_eq!(run_by(&mut window, &[]), ["nudge"; 3]);
    assert!(focused.is_some() && window.harness.ctx.memory(|memory| memory.focused()) == focused);
    window.click_tab("List");
    assert_eq!(run_by(&mut window, &[Key::ArrowUp, Key::K]), ["kick"]);
    window.command("Nudge");
    assert_eq!(run_by(&mut window, &[]), ["nudge"]);
}

#[test]
fn a_held_action_lasts_while_its_key_is_down_and_is_never_run() {
    let sandbox = Sandbox::default();
    let mut window = start::<Probe>(&sandbox);
    let is_held = |window: &mut Driver<Probe>| window.workspace().window.is_held("grip");
    window.move_to(pos2(200.0, 300.0));
    window.button(PointerButton::Primary, true);
    window.send([key_event(Key::V, Key::V, true), key_event(Key::J, Key::J, true)]);
    assert!(is_held(&mut window));
    window.release();
    // A key that went down in the drag repeats after it.
    window.send([key_event(Key::V, Key::V, true), key_event(Key::J, Key::J, true)]);
    assert!(is_held(&mut window));
    window.send([key_event(Key::V, Key::V, false), key_event(Key::J, Key::J, false)]);
    assert!(!is_held(&mut window) && run_by(&mut window, &[]).is_empty());

    window.send([key_event(Key::V, Key::V, true)]);
    window.send([Event::WindowFocused(false)]);
    assert!(!is_held(&mut window));
    window.send([Event::WindowFocused(true)]);
    window.press(CTRL, Key::P);
    window.send([key_event(Key::V, Key::V, true)]);
    assert!(!is_held(&mut window));
}

#[test]
fn a_flight_key_is_kept_by_its_place_and_shown_by_its_letter() {
    let sandbox = Sandbox::default();
    let mut window = start::<Probe>(&sandbox);
    window.send([key_event(Key::Z, Key::W, true), Event::Text("z".into()), key_event(Key::Z, Key::W, false)]);
    search(&mut window, "fly forward");
    window.click("Change Z of Fly forward");
    window.send([key_event(Key::W, Key::Z, true), Event::Text("w".into()), key_event(Key::W, Key::Z, false)]);
    assert_eq!(lines(&sandbox), ["fly_forward = Z"]);
    assert_eq!(window.workspace().window.keys_of("fly_forward"), "W");
}
