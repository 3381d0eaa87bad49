//! Compares the level with another version of it, in a list and in the viewport.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use authoring::diff::{self, Change};
use authoring::git;
use egui::{Color32, ScrollArea, Ui};
use engine_core::assets::{AssetKind, Assets};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Hierarchy, ResolvedLevel};
use engine_core::material::{Alpha, Surface};
use engine_core::{Bounds, Diagnostic, text};
use glam::{Affine3A, Vec3, Vec4};
use shell::widgets::{self, Choice, Row};
use shell::{Pick, Workspace, icons, theme};

use viewport::{LevelScene, Look};

use crate::overlay::{Color, Overlay, Shape, box_edges};
use crate::scene::World;

const ADDED: Color32 = Color32::from_rgb(96, 214, 130);
const REMOVED: Color32 = Color32::from_rgb(255, 96, 90);
const CHANGED: Color32 = Color32::from_rgb(242, 184, 75);
const MAX_MARKED: usize = 1000;

struct Other {
    name: String,
    document: Document,
    hierarchy: Hierarchy,
    level: LevelScene,
}

#[derive(Default)]
pub struct Comparison {
    /// Where a version that has been read is left.
    inbox: Rc<RefCell<Option<Other>>>,
    other: Option<Other>,
    changes: Vec<(RecordId, Change, Vec<String>)>,
    /// What was removed or has moved, shown faintly where it was.
    ghosts: Vec<RecordId>,
    revision: Option<u64>,
}

fn read(
    workspace: &mut Workspace,
    inbox: Rc<RefCell<Option<Other>>>,
    name: String,
    bytes: impl FnOnce() -> Result<Vec<u8>, Diagnostic> + Send + 'static,
) {
    let format = workspace.tab.document.format().clone();
    let catalog = workspace.project.assets.catalog().clone();
    let work = move |_: &_| {
        let parsed = Document::parse(&bytes()?, name.as_ref(), &format)?.document;
        let document = ResolvedLevel::of(parsed, name.as_ref(), &catalog)?.document;
        Ok(Other {
            name,
            hierarchy: Hierarchy::new(&document),
            level: LevelScene::loaded(&document, &mut Assets::new(catalog)),
            document,
        })
    };
    workspace.spawn("Reading the other version", work, move |workspace, other| match other {
        Ok(other) => {
            *inbox.borrow_mut() = Some(other);
            workspace.window.show_panel("panel.changes");
        }
        Err(problem) => workspace.report(&problem),
    });
}

impl Comparison {
    pub fn is_on(&self) -> bool {
        self.other.is_some()
    }

    pub fn with_file(&self, workspace: &mut Workspace) {
        let inbox = self.inbox.clone();
        workspace.pick_file("Compare with", AssetKind::Level.suffixes(), |workspace, file| {
            read(workspace, inbox, workspace.project.short_path(&file), move || text::read_file(&file))
        });
    }

    pub fn with_revision(&self, workspace: &mut Workspace) {
        let Some(file) = workspace.tab.document.path().map(Path::to_owned) else { return };
        let inbox = self.inbox.clone();
        let asked = file.clone();
        workspace.spawn(
            "Asking git",
            move |_| git::revisions(&asked),
            |workspace, revisions| match revisions {
                Ok(all) if all.is_empty() => workspace.window.warn("This file has not been committed yet"),
                Ok(all) => {
                    let choices = all.into_iter().map(|[hash, label, when]| Choice {
                        detail: format!("{hash}, {when}"),
                        value: hash,
                        icon: icons::GIT_COMMIT,
                        label,
                    });
                    workspace.window.choose(Pick::new(
                        "Compare with",
                        choices.collect(),
                        move |workspace, hash: String| {
                            read(workspace, inbox, hash.clone(), move || git::contents(&file, &hash))
                        },
                    ));
                }
                Err(problem) => workspace.report(&problem),
            },
        );
    }

    pub fn stop(&mut self) {
        self.other = None;
        self.revision = None;
    }

    pub fn sync(&mut self, workspace: &Workspace, world: &mut World) {
        if let Some(other) = self.inbox.take() {
            self.other = Some(other);
            self.revision = None;
        }
        let revision = Some(workspace.tab.document.revision());
        if workspace.tab.document.has_gesture() || self.revision == revision {
            return;
        }
        self.revision = revision;
        for id in self.ghosts.drain(..) {
            world.level.scene.remove(id);
        }
        self.changes.clear();
        let Some(Other { document, .. }) = &self.other else { return };
        let changes = diff::diff(document, &workspace.tab.document).into_iter();
        self.changes = changes
            .map(|(id, change)| (id, change.clone(), diff::lines(document, &workspace.tab.document, id, &change)))
            .collect();
        self.add_ghosts(workspace, world);
    }

    fn add_ghosts(&mut self, workspace: &Workspace, world: &mut World) {
        let Some(Other { document, hierarchy, level, .. }) = &self.other else { return };
        let faint = |color: Vec4| {
            Arc::new(Surface { base_color: color, alpha: Alpha::Blend, unlit: true, ..Surface::default() })
        };
        let removed = faint(Vec4::new(1.0, 0.08, 0.06, 0.4));
        let moved = faint(Vec4::new(0.9, 0.5, 0.07, 0.25));
        let displaced = self.changes.iter().map(|(id, ..)| *id).filter(|id| {
            document.record(*id).is_some()
                && (workspace.tab.document.record(*id).is_none()
                    || hierarchy.world_from_local(*id) != world.hierarchy.world_from_local(*id))
        });
        for id in hierarchy.with_descendants(&hierarchy.tops(displaced)).into_iter().take(MAX_MARKED) {
            let surface = if workspace.tab.document.record(id).is_some() { &moved } else { &removed };
            let look = level.scene.look(id).map(|look| Look::new(look.figure(), |_| Some(surface.clone())));
            let ghost = RecordId::random();
            world.level.scene.set(ghost, hierarchy.world_from_local(id), look, None);
            self.ghosts.push(ghost);
        }
    }

    /// A box around each change, and an arrow from where it was.
    pub fn overlay(&self, world: &World) -> Overlay {
        let mut overlay = Overlay::new();
        let Some(other) = &self.other else { return overlay };
        for (id, change, _) in self.changes.iter().take(MAX_MARKED) {
            let was = other.hierarchy.point_to_world(*id, Vec3::ZERO);
            let (bounds, color) = match change {
                Change::Removed => {
                    (other.level.scene.bounds_of(*id).unwrap_or(Bounds::around(was, Vec3::ZERO)), REMOVED)
                }
                Change::Added => (world.bounds(&[*id]), ADDED),
                Change::Changed(_) => (world.bounds(&[*id]), CHANGED),
            };
            let color = Color::Rgba(color.to_array());
            let padded = Bounds::around(bounds.center(), (bounds.size() * 0.5).max(Vec3::splat(0.15)));
            overlay.push(Shape::Lines { segments: box_edges(padded, Affine3A::IDENTITY).collect(), width: 1.5, color });
            if let Change::Changed(_) = change {
                overlay.push(Shape::Arrow { ends: [was, world.origin(*id)], color });
            }
        }
        overlay
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::toolbar(ui, |ui| {
            for id in ["compare_with_git_revision", "compare_with_file", "stop_comparing"] {
                workspace.window.tool_button(ui, id);
            }
            if let Some(other) = &self.other {
                ui.weak(format!("{} since {}", text::counted(self.changes.len(), "change"), other.name));
            }
        });
        if self.changes.is_empty() {
            return widgets::empty_state(
                ui,
                icons::GIT_DIFF,
                if self.is_on() { "The two are the same." } else { "Compare with a git revision or another file." },
            );
        }
        let rows: Vec<_> = self
            .changes
            .iter()
            .flat_map(|(id, change, lines)| lines.iter().map(move |line| (*id, change, line)))
            .collect();
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, theme::ROW_HEIGHT, rows.len(), |ui, range| {
            for (id, change, line) in &rows[range] {
                let (glyph, color) = match change {
                    Change::Added => (icons::PLUS, ADDED),
                    Change::Removed => (icons::MINUS, REMOVED),
                    Change::Changed(_) => (icons::PENCIL_SIMPLE, CHANGED),
                };
                let is_selected = workspace.tab.selection.contains(*id);
                let row = Row { icon_color: Some(color), is_selected, ..Row::new(glyph, line) };
                if row.show(ui).clicked() && **change != Change::Removed {
                    workspace.tab.selection.set([*id]);
                    workspace.window.run("frame_selection");
                }
            }
        });
    }
}
