//! Drives an editor as a user would, with a real renderer and no window.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use viewport::Renderer;

pub use crate::app::App;
use crate::keyboard::shortcut::is_clipboard_key;
use crate::services::prefs::Home;
use crate::window::command::Command;
use crate::{Editor, Workspace};

/// A throwaway project, beside a throwaway home folder.
pub struct Sandbox(tempfile::TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        let sandbox = Self(tempfile::tempdir().expect("a temporary folder"));
        authoring::project::create(&sandbox.project()).expect("a new project");
        sandbox
    }
}

impl Sandbox {
    pub fn outside(&self, name: &str) -> PathBuf {
        authoring::project::resolved(self.0.path()).join(name)
    }

    pub fn project(&self) -> PathBuf {
        self.outside("project")
    }

    /// Writes a file in the project.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project().join(name);
        engine_core::safe_write::replace(&path, contents.as_ref()).expect("a writable project");
        path
    }
}

/// The events of a chord, down and up.
pub fn chord(modifiers: Modifiers, key: Key) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    vec![Event::ModifiersChanged(modifiers), event(true), event(false), Event::ModifiersChanged(Modifiers::NONE)]
}

/// The events of typing `text` key by key, so that a letter that reaches no field fires its shortcut.
pub fn keystrokes(text: &str) -> Vec<Event> {
    let mut events = Vec::new();
    for letter in text.chars() {
        let key = if letter == '\n' { Some(Key::Enter) } else { Key::from_name(&letter.to_string()) };
        let event = |pressed| {
            key.map(|key| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE })
        };
        events.extend(event(true));
        if letter != '\n' {
            events.push(Event::Text(letter.to_string()));
        }
        events.extend(event(false));
    }
    events
}

/// The events of a click with the left button.
pub fn click(pos: Pos2) -> Vec<Event> {
    let event =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    vec![Event::PointerMoved(pos), event(true), event(false)]
}

pub struct Driver<E: Editor> {
    pub harness: Harness<'static, Option<App<E>>>,
    held: Modifiers,
}

impl<E: Editor> Driver<E> {
    pub fn start(sandbox: &Sandbox, path: Option<&Path>) -> Self {
        let home = Home {
            config: sandbox.outside("config"),
            data: sandbox.outside("data"),
            logs: sandbox.outside("logs"),
            build_caches: Some(sandbox.outside("caches")),
        };
        let show = move |ui: &mut egui::Ui, app: &mut Option<App<E>>| match app {
            Some(app) => {
                app.tick();
                app.show(ui);
            }
            // Fonts arrive a frame after they are set.
            None => *app = Some(App::new(ui.ctx(), Renderer::headless().expect("OpenGL"), home.clone())),
        };
        let harness = Harness::builder().with_size([1300.0, 800.0]).with_step_dt(0.02).build_ui_state(show, None);
        let mut driver = Self { harness, held: Modifiers::NONE };
        driver.workspace().window.has_system_dialogs = false;
        if let Some(path) = path {
            driver.workspace().open(path.to_owned());
        }
        driver.settle();
        driver
    }

    /// Ends as a closed window does.
    pub fn stop(mut self) {
        self.app().remember();
    }

    pub fn app(&mut self) -> &mut App<E> {
        self.harness.state_mut().as_mut().expect("a started app")
    }

    pub fn workspace(&mut self) -> &mut Workspace {
        &mut self.app().workspace
    }

    /// Runs frames until no work is left in the background.
    pub fn settle(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(120);
        self.harness.run_steps(2);
        while self.has_work_under_way() {
            assert!(Instant::now() < deadline, "the editor never came to rest");
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    fn has_work_under_way(&mut self) -> bool {
        let workspace = self.workspace();
        let is_checking = workspace.project.checks.is_running();
        let lacks_a_font = crate::ui::scripts::is_searching(&workspace.window.ctx);
        workspace.is_busy() || workspace.project.assets.pending() > 0 || is_checking || lacks_a_font
    }

    /// Runs frames until something that another thread brings about is so.
    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_so(self) {
            assert!(Instant::now() < deadline, "it never came about that {what}");
            std::thread::sleep(Duration::from_millis(10));
            self.settle();
        }
    }

    pub fn double_click(&mut self, label: &str) {
        let pos = self.place_of(label);
        self.click_at(pos);
        let event =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: self.held };
        self.send([event(true), event(false)]);
    }

    /// The paths that the asset panel lists, in order.
    pub fn listed(&mut self) -> Vec<String> {
        self.workspace().project.browser.listed()
    }

    /// The text of every row of the Problems panel.
    pub fn problems(&mut self) -> Vec<String> {
        self.harness.step();
        self.wait_until("all is checked", |driver| {
            let workspace = driver.workspace();
            workspace.project.is_checked(&workspace.tab)
        });
        let App { workspace, editor, .. } = self.app();
        crate::panels::all_problems(workspace, editor).iter().map(ToString::to_string).collect()
    }

    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.settle();
    }

    /// As a real window takes events that all come at once: step by step, and without waiting for any work to end.
    pub fn rush(&mut self, events: impl IntoIterator<Item = Event>) {
        let mut events = Vec::from_iter(events);
        loop {
            let has_more = self.app().admit(&mut events);
            self.harness.input_mut().events.append(&mut events);
            self.harness.step();
            if !has_more {
                return self.settle();
            }
        }
    }

    /// Clicks the window's own close button.
    pub fn close_window(&mut self) {
        let viewport = self.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.events.push(egui::ViewportEvent::Close);
        self.settle();
    }

    /// The whole chord, down and up, within one frame.
    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send([Event::ModifiersChanged(modifiers), event(true), event(false), Event::ModifiersChanged(self.held)]);
    }

    pub fn hold(&mut self, modifiers: Modifiers) {
        self.held = modifiers;
        self.send([Event::ModifiersChanged(modifiers)]);
    }

    pub fn type_text(&mut self, text: &str) {
        self.send([Event::Text(text.to_owned())]);
    }

    pub fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Runs an action through the command palette.
    pub fn command(&mut self, label: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.enter(label);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The middle of the last widget with this label, which is the one on top.
    pub fn place_of(&self, label: &str) -> Pos2 {
        self.rect_of(label).center()
    }

    pub fn rect_of(&self, label: &str) -> egui::Rect {
        self.harness.get_all_by_label(label).last().expect("a widget").rect()
    }

    pub fn value_of(&self, label: &str) -> String {
        self.harness.get_by_label(label).value().unwrap_or_default()
    }

    pub fn move_to(&mut self, place: Pos2) {
        self.send([Event::PointerMoved(place)]);
    }

    pub fn button(&mut self, button: PointerButton, pressed: bool) {
        let pos = self.harness.ctx.pointer_latest_pos().unwrap_or_default();
        self.send([Event::PointerButton { pos, button, pressed, modifiers: self.held }]);
    }

    pub fn click_at(&mut self, place: Pos2) {
        // Long enough after the last click not to make a double one.
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 1.0);
        self.harness.step();
        self.harness.input_mut().time = None;
        self.move_to(place);
        self.button(PointerButton::Primary, true);
        self.button(PointerButton::Primary, false);
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.place_of(label));
    }

    /// Presses at `from` and moves to `to` in steps, without letting go.
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.move_to(from);
        self.button(PointerButton::Primary, true);
        for step in 1..=3 {
            self.move_to(from.lerp(to, step as f32 / 3.0));
        }
    }

    pub fn release(&mut self) {
        self.button(PointerButton::Primary, false);
    }

    /// Presses Ctrl+C, and returns what went to the clipboard.
    pub fn copy(&mut self) -> String {
        self.harness.input_mut().events.push(Event::Copy);
        self.harness.step();
        let mut copied = String::new();
        for command in &self.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                copied.push_str(text);
            }
        }
        copied
    }

    /// As if dropped from the desktop.
    pub fn drop_files(&mut self, paths: &[PathBuf]) {
        self.workspace().take_dropped(paths.to_vec());
        self.settle();
    }

    /// The labels of actions that share an id or a label with an earlier one, or that have a key which cannot work.
    pub fn clashing_actions(&mut self) -> Vec<&'static str> {
        let window = &self.workspace().window;
        let has_bad_key = |command: &Command| {
            command.shortcuts.iter().any(|key| {
                let is_swallowed = is_clipboard_key(key) && key.modifiers != Modifiers::COMMAND;
                is_swallowed || !window.rivals(command, key).is_empty()
            })
        };
        let mut clashing = Vec::new();
        for (index, command) in window.commands.iter().enumerate() {
            let is_namesake = |other: &Command| other.id == command.id || other.label == command.label;
            if has_bad_key(command) || window.commands[..index].iter().any(is_namesake) {
                clashing.push(command.label);
            }
        }
        clashing
    }

    /// Each action's id, with its label.
    pub fn action_ids(&mut self) -> Vec<(&'static str, &'static str)> {
        self.workspace().window.commands.iter().map(|command| (command.id, command.label)).collect()
    }

    /// The title of every panel.
    pub fn panels() -> Vec<&'static str> {
        crate::panels::all::<E>().into_iter().map(|tab| tab.title).collect()
    }

    /// The id of the panel with this title.
    pub fn panel_id(title: &str) -> &'static str {
        crate::panels::all::<E>().into_iter().find(|tab| tab.title == title).expect("a panel").id
    }

    /// Clicks a panel's tab, even if a heading or a row has the same label.
    pub fn click_tab(&mut self, title: &str) {
        // The menu bar comes first, and may have a menu of this name.
        let buttons = self.harness.get_all_by_role_and_label(egui::accesskit::Role::Button, title);
        self.click_at(buttons.last().expect("a tab").rect().center());
    }

    /// Closes a panel by the menu of its tab.
    pub fn close_tab(&mut self, title: &str) {
        self.click_tab(title);
        self.button(PointerButton::Secondary, true);
        self.button(PointerButton::Secondary, false);
        self.click("Close panel");
        self.settle();
    }

    /// Brings each panel forward in turn, and has a look at it.
    pub fn visit_panels(&mut self, mut look: impl FnMut(&mut Self, &str)) {
        for tab in crate::panels::all::<E>() {
            self.workspace().window.show_panel(tab.id);
            self.settle();
            look(self, tab.title);
        }
    }

    /// Each action's label, with its icon and its first keys.
    pub fn actions(&mut self) -> Vec<(&'static str, &'static str, String)> {
        let window = &self.workspace().window;
        window.commands.iter().map(|command| (command.label, command.icon, command.keys(&window.ctx))).collect()
    }

    /// The controls on screen that a screen reader would have no words for.
    pub fn nameless_controls(&self) -> Vec<String> {
        use egui::accesskit::Role;
        use egui_kittest::kittest::NodeT;
        // Icons are glyphs in Unicode's private use area.
        let is_icon = |letter: char| ('\u{e000}'..='\u{f8ff}').contains(&letter);
        let is_worded = |label: String| label.chars().any(char::is_alphanumeric) && !label.chars().any(is_icon);
        let roles = [
            Role::Button,
            Role::CheckBox,
            Role::RadioButton,
            Role::ComboBox,
            Role::Slider,
            Role::SpinButton,
            Role::TextInput,
            Role::MultilineTextInput,
            Role::ColorWell,
            Role::Link,
        ];
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        let nameless = nodes.filter(|node| roles.contains(&node.role()) && !node.label().is_some_and(is_worded));
        nameless
            .map(|node| {
                format!("{:?} {:?} at {:?}", node.role(), node.label(), node.bounding_box().map(|it| (it.x0, it.y0)))
            })
            .collect()
    }

    /// The labels of the undo steps that are in effect.
    pub fn steps(&mut self) -> Vec<String> {
        let history = self.workspace().tab.document.history();
        history.labels().take(history.position()).map(str::to_owned).collect()
    }
}
