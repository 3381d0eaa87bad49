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
use viewport::widget::Placement;
use viewport::{LevelScene, Look};

use crate::panels::{edges, paint_arrow, paint_lines};
use crate::world::World;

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
    let (format, catalog) = (workspace.document.format().clone(), workspace.assets.catalog().clone());
    let work = move |_: &_| {
        let document =
            ResolvedLevel::of(Document::parse(&bytes()?, name.as_ref(), &format)?.document, name.as_ref(), &catalog)?
                .document;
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
            workspace.show_panel("Changes");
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
            read(workspace, inbox, workspace.short_path(&file), move || text::read_file(&file))
        });
    }

    pub fn with_revision(&self, workspace: &mut Workspace) {
        let (inbox, Some(file)) = (self.inbox.clone(), workspace.document.path().map(Path::to_owned)) else { return };
        let asked = file.clone();
        workspace.spawn(
            "Asking git",
            move |_| git::revisions(&asked),
            |workspace, revisions| match revisions {
                Ok(all) if all.is_empty() => workspace.warn("This file has not been committed yet"),
                Ok(all) => {
                    let choices = all.into_iter().map(|[hash, label, when]| Choice {
                        detail: format!("{hash}, {when}"),
                        value: hash,
                        icon: icons::GIT_COMMIT,
                        label,
                    });
                    workspace.choose(Pick::new("Compare with", choices.collect(), move |workspace, hash: String| {
                        read(workspace, inbox, hash.clone(), move || git::contents(&file, &hash))
                    }));
                }
                Err(problem) => workspace.report(&problem),
            },
        );
    }

    pub fn stop(&mut self) {
        (self.other, self.revision) = (None, None);
    }

    pub fn sync(&mut self, workspace: &Workspace, world: &mut World) {
        if let Some(other) = self.inbox.take() {
            (self.other, self.revision) = (Some(other), None);
        }
        if workspace.document.has_gesture() || self.revision.replace(workspace.document.revision()) == self.revision {
            return;
        }
        self.ghosts.drain(..).for_each(|id| world.level.scene.remove(id));
        self.changes.clear();
        let Some(Other { document, hierarchy, level, .. }) = &self.other else { return };
        let changes = diff::diff(document, &workspace.document).into_iter();
        self.changes = changes
            .map(|(id, change)| (id, change.clone(), diff::lines(document, &workspace.document, id, &change)))
            .collect();
        let faint = |color: Vec4| {
            Arc::new(Surface { base_color: color, alpha: Alpha::Blend, unlit: true, ..Surface::default() })
        };
        let surfaces = [faint(Vec4::new(1.0, 0.08, 0.06, 0.4)), faint(Vec4::new(0.9, 0.5, 0.07, 0.25))];
        let displaced = self.changes.iter().map(|(id, ..)| *id).filter(|id| {
            document.record(*id).is_some()
                && (workspace.document.record(*id).is_none()
                    || hierarchy.world_from_local(*id) != world.hierarchy.world_from_local(*id))
        });
        for id in hierarchy.with_descendants(&hierarchy.tops(displaced)).into_iter().take(MAX_MARKED) {
            let surface = &surfaces[usize::from(workspace.document.record(id).is_some())];
            let look = level.scene.look(id).map(|look| Look::new(look.figure(), |_| Some(surface.clone())));
            world.level.scene.set(
                *self.ghosts.push_mut(RecordId::random()),
                hierarchy.world_from_local(id),
                look,
                None,
            );
        }
    }

    pub fn paint(&self, ui: &Ui, at: &Placement, world: &World) {
        let Some(other) = &self.other else { return };
        for (id, change, _) in self.changes.iter().take(MAX_MARKED) {
            let was = other.hierarchy.point_to_world(*id, Vec3::ZERO);
            let (bounds, color) = match change {
                Change::Removed => {
                    (other.level.scene.bounds_of(*id).unwrap_or(Bounds::around(was, Vec3::ZERO)), REMOVED)
                }
                Change::Added => (world.bounds(&[*id]), ADDED),
                Change::Changed(_) => (world.bounds(&[*id]), CHANGED),
            };
            paint_lines(
                ui,
                at,
                edges(
                    Bounds::around(bounds.center(), (bounds.size() * 0.5).max(Vec3::splat(0.15))),
                    Affine3A::IDENTITY,
                ),
                1.5,
                color,
            );
            if let Change::Changed(_) = change {
                paint_arrow(ui, at, [was, world.origin(*id)], color);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::toolbar(ui, |ui| {
            ["Compare with a git revision…", "Compare with a file…", "Stop comparing"]
                .into_iter()
                .for_each(|label| workspace.tool_button(ui, label));
            self.other.iter().for_each(|other| {
                _ = ui.weak(format!("{} since {}", text::counted(self.changes.len(), "change"), other.name))
            });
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
                if (Row {
                    icon_color: Some(color),
                    is_selected: workspace.selection.contains(*id),
                    ..Row::new(glyph, line)
                })
                .show(ui)
                .clicked()
                    && **change != Change::Removed
                {
                    workspace.selection.set([*id]);
                    workspace.run("Frame the selection");
                }
            }
        });
    }
}
