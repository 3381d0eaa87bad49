//! One document in its tab, and how it is read from a path.

mod conflicts;
pub(crate) mod loading;
mod program;
mod tabs;

use authoring::{EditError, OpenDocument, Selection, Transaction};
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::RecordId;
use engine_core::font::{Bake, Font};

use self::conflicts::Conflicts;
pub(crate) use self::loading::Incoming;
pub use self::program::Program;
pub(crate) use self::tabs::Tabs;

/// Names a tab for as long as it is open, wherever it lies among the others.
pub type TabId = u64;

/// A document, with all that goes behind and comes back with its tab.
pub struct DocumentTab {
    pub document: OpenDocument,
    pub selection: Selection,
    pub(crate) id: TabId,
    /// What was wrong with the file when it was read.
    pub(crate) file_problems: Vec<Diagnostic>,
    pub(crate) disk: DiskState,
    pub(crate) conflicts: Conflicts,
    pub(crate) eyedropper: Option<Eyedropper>,
    gesture_owner: Option<egui::Id>,
    /// The gesture is typing, and not a drag.
    is_gesture_typed: bool,
    /// The making of its file has been undone, so the next document takes its place.
    pub(crate) is_obsolete: bool,
}

/// What is known of the document's file.
#[derive(Default)]
pub(crate) struct DiskState {
    pub id: Option<AssetId>,
    /// The hash of the last version that was looked at.
    pub seen: Option<u64>,
    /// The file has changed, and is yet to be read.
    pub is_due: bool,
    /// When a file that no project's watcher covers was last written, if it was there at the last look.
    pub modified: Option<Option<std::time::SystemTime>>,
    /// Why the document is not what the file holds.
    pub problem: Option<Diagnostic>,
}

/// A reference field that is waiting for a click on an entity.
pub(crate) struct Eyedropper {
    pub field: egui::Id,
    pub component: String,
    pub picked: Option<RecordId>,
}

impl DocumentTab {
    pub(crate) fn new(id: TabId, document: OpenDocument, file_problems: Vec<Diagnostic>) -> Self {
        Self {
            document,
            selection: Selection::default(),
            id,
            file_problems,
            disk: DiskState::default(),
            conflicts: Conflicts::default(),
            eyedropper: None,
            gesture_owner: None,
            is_gesture_typed: false,
            is_obsolete: false,
        }
    }

    /// Puts `new` in this one's place, and returns this one.
    fn exchange(&mut self, mut new: Self) -> Self {
        new.document.touch_all();
        self.conflicts = Conflicts::default();
        self.eyedropper = None;
        std::mem::replace(self, new)
    }

    pub fn id(&self) -> TabId {
        self.id
    }

    pub(crate) fn kind(&self) -> AssetKind {
        self.document.format().kind()
    }

    pub fn is_eyedropping(&self) -> bool {
        self.eyedropper.as_ref().is_some_and(|eyedropper| eyedropper.picked.is_none())
    }

    /// Replaces the gesture's last preview. A gesture of another `owner` is committed first.
    pub(crate) fn gesture(
        &mut self,
        ctx: &egui::Context,
        owner: egui::Id,
        label: &str,
        edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        if self.gesture_owner.replace(owner) != Some(owner) {
            self.document.commit_gesture();
        }
        self.is_gesture_typed = self.is_typing_in_gesture(ctx);
        ctx.request_repaint();
        self.document.gesture(label, edit)
    }

    fn is_typing_in_gesture(&self, ctx: &egui::Context) -> bool {
        ctx.text_edit_focused() && ctx.memory(|memory| memory.focused()) == self.gesture_owner
    }

    pub(crate) fn end_finished_gesture(&mut self, ctx: &egui::Context) {
        let is_offered = egui::DragAndDrop::has_any_payload(ctx);
        // Typing ends before a drag begins, which would otherwise cancel it along with its own preview.
        let goes_on = if self.is_gesture_typed {
            self.is_typing_in_gesture(ctx) && !is_offered
        } else {
            ctx.input(|input| (input.pointer.any_down() || is_offered) && !input.pointer.any_released())
        };
        self.is_gesture_typed &= goes_on;
        if self.document.has_gesture() && !goes_on {
            self.document.commit_gesture();
            ctx.request_repaint();
        }
    }

    /// Undoes or redoes to `position`, leaving files alone. Records that come back are selected, so that they are seen.
    /// Those that a bake wrote are not, since the user did not make them one by one.
    pub(crate) fn swap_records(&mut self, position: usize) {
        let bake_before = self.last_bake();
        let returned = self.document.go_to(position);
        if !returned.is_empty() && self.last_bake() == bake_before {
            let all: rustc_hash::FxHashSet<_> = returned.iter().copied().collect();
            let parent = |id: RecordId| self.document.record(id)?.parent();
            self.selection.set(returned.into_iter().filter(|id| parent(*id).is_none_or(|above| !all.contains(&above))));
        }
    }

    /// What tells one bake of a font from another: its settings, and the hashes of its pages.
    fn last_bake(&self) -> Option<(Bake, Vec<String>)> {
        if self.kind() != AssetKind::Font {
            return None;
        }
        let (id, mut settings) = self.document.all::<Bake>().next()?;
        // Deleting a glyph adds to these, and undoing that should select it.
        settings.except.clear();
        let pages = self.document.component::<Font>(id)?.pages;
        Some((settings, pages.into_iter().map(|page| page.generated).collect()))
    }

    pub(crate) fn swap_one_step(&mut self, steps: isize) {
        self.swap_records(self.document.history().position().saturating_add_signed(steps));
    }
}
