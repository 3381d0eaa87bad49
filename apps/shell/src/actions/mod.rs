//! One table of actions feeds the menus, the shortcuts, the palette and the list of keys.

pub(crate) mod flight;
pub(crate) mod standard;
pub(crate) mod view_modes;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use egui::{Key, KeyboardShortcut, Modifiers};

use crate::window::command::{Command, Trigger};
use crate::{Subject, Workspace};

type Test<E> = Box<dyn Fn(&E, &Workspace) -> bool>;
type Run<E> = Box<dyn Fn(&mut E, &mut Workspace)>;

/// What an action is called: by code and settings, and by the user.
#[derive(Clone, Copy, Debug)]
pub struct ActionName {
    /// Unique in its program. It stays the same when the label or the menu changes.
    pub id: &'static str,
    pub label: &'static str,
}

impl ActionName {
    /// A name that comes from the project's files. Each different text is kept until the program ends.
    pub fn of_project(id: &str, label: &str) -> Self {
        static TEXTS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
        let [id, label] = [id, label].map(|text| {
            let kept = texts.get(text).copied().unwrap_or_else(|| String::leak(text.to_owned()));
            texts.insert(kept);
            kept
        });
        Self { id, label }
    }
}

pub const fn named(id: &'static str, label: &'static str) -> ActionName {
    ActionName { id, label }
}

pub struct Action<E> {
    pub(crate) command: Command,
    pub(crate) run: Run<E>,
    is_enabled: Option<Test<E>>,
    is_checked: Option<Test<E>>,
}

impl<E> Action<E> {
    pub fn new(
        menu: &'static str,
        name: ActionName,
        icon: &'static str,
        run: impl Fn(&mut E, &mut Workspace) + 'static,
    ) -> Self {
        let command = Command { id: name.id, menu, label: name.label, icon, needs_open: true, ..Command::default() };
        Self { command, run: Box::new(run), is_enabled: None, is_checked: None }
    }

    pub fn id(&self) -> &'static str {
        self.command.id
    }

    /// Adds a default key. The user may choose others.
    #[must_use]
    pub fn key(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.command.default_shortcuts.push(KeyboardShortcut::new(modifiers, key));
        self
    }

    /// Makes it a key to hold, which [`crate::WindowState::is_held`] tells of. It is never run, and is in no menu.
    #[must_use]
    pub fn held(mut self) -> Self {
        self.command.trigger = Trigger::Hold;
        self
    }

    /// Makes its keys work only while the panel with this id has them. Menus and the palette run it all the same.
    #[must_use]
    pub fn in_panel(mut self, panel: &'static str) -> Self {
        self.command.panel = Some(panel);
        self
    }

    #[must_use]
    pub fn when(self, is_enabled: impl Fn(&E, &Workspace) -> bool + 'static) -> Self {
        Self { is_enabled: Some(Box::new(is_enabled)), ..self }
    }

    /// Makes it work only while `subject` has the keys.
    #[must_use]
    pub fn acting_on(mut self, subject: Subject) -> Self {
        self.command.subject = Some(subject);
        self.command.runs_from_any_panel = false;
        self
    }

    /// Makes it work only while the document's selection has the keys, and is not empty.
    #[must_use]
    pub fn on_selection(self) -> Self {
        self.acting_on(Subject::Selection).when(|_, workspace| !workspace.tab.selection.is_empty())
    }

    #[must_use]
    pub fn checked(self, is_checked: impl Fn(&E, &Workspace) -> bool + 'static) -> Self {
        Self { is_checked: Some(Box::new(is_checked)), ..self }
    }

    /// Puts a line above it in its menu.
    #[must_use]
    pub fn group(mut self) -> Self {
        self.command.starts_group = true;
        self
    }

    /// Makes it work on the start page too.
    pub(crate) fn always(mut self) -> Self {
        self.command.needs_open = false;
        self
    }

    /// Its keys are the asset panel's, but it needs no selected files.
    pub(crate) fn for_files(mut self) -> Self {
        self.command.subject = Some(Subject::Files);
        self.command.runs_from_any_panel = true;
        self
    }

    /// Makes its keys work in a text field too. What was typed there is taken in first.
    #[must_use]
    pub fn while_typing(mut self) -> Self {
        self.command.works_while_typing = true;
        self
    }

    pub(crate) fn is_enabled(&self, editor: &E, workspace: &Workspace) -> bool {
        let applies = workspace.window.is_open || !self.command.needs_open;
        applies && self.is_enabled.as_ref().is_none_or(|test| test(editor, workspace))
    }

    /// `None` if it is not a toggle.
    pub(crate) fn is_checked(&self, editor: &E, workspace: &Workspace) -> Option<bool> {
        self.is_checked.as_ref().map(|test| test(editor, workspace))
    }
}
