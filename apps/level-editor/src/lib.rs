//! The level editor.

mod commands;
mod components;
mod ops;
mod overlay;
mod panels;
mod scene;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::Arc;

use egui::Ui;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::Format;
use engine_core::level;
use engine_core::text::counted;
use shell::inspector::Inspector;
use shell::{Action, Editor, Layout, Panel, Program, Workspace, icons};
use viewport::OrbitCamera;

use crate::commands::faces::FaceWatch;
use crate::commands::settle::Settling;
use crate::panels::{Comparison, DeclarationsPanel, FacesPanel, LayersPanel, Outliner, ViewPanel};
use crate::scene::{Marks, World};
use crate::tools::{ToolMemory, ToolSettings};

pub fn main() -> std::process::ExitCode {
    shell::run::<LevelEditor>()
}

pub struct LevelEditor {
    world: World,
    memory: ToolMemory,
    tools: ToolSettings,
    view: ViewPanel,
    outliner: Outliner,
    inspector: Inspector,
    sides: [ViewPanel; 3],
    declarations: DeclarationsPanel,
    comparison: Comparison,
    layers: LayersPanel,
    faces_panel: FacesPanel,
    face_watch: FaceWatch,
    settling: Settling,
    /// The format whose declared components the Create menu lists.
    listed_format: Option<Arc<Format>>,
}

impl Editor for LevelEditor {
    const PROGRAM: Program = Program {
        name: "quintet-level",
        title: "Quintet Level Editor",
        blank: Some(level::blank),
        gestures: &[
            ("Click", "Select"),
            ("Shift+click", "Add to the selection"),
            ("Ctrl+click", "Toggle"),
            ("Click again", "Select what is inside a prefab, then what is behind"),
            ("Drag", "Select what lies wholly in a box"),
            ("Alt while dragging a box", "Select all that it touches"),
            ("Shift+drag the gizmo", "Duplicate"),
            ("Digits, X, Y or Z while dragging", "Type the amount and its axis"),
            ("Right button", "Look and fly"),
            ("Wheel while flying", "Flying speed"),
            ("Middle or Alt+left drag", "Orbit"),
            ("The same with Shift", "Pan"),
            ("Wheel", "Zoom"),
            ("Ctrl while dragging", "Invert snapping"),
            ("Esc while dragging", "Cancel"),
            ("Shift with the stamp", "Place freely, or run walls at any angle"),
            ("Shift+drag with the brush", "Erase"),
            ("Shift+drag a selected brush", "Move the face"),
            ("The same with Ctrl", "Extrude it into a new brush"),
            ("Shift while dragging a vertex", "Move it up and down"),
            ("Ctrl+Shift+click a brush", "Select a face"),
            ("Alt+click a face", "Wrap the selected face's texture onto it"),
            ("Ctrl+drag over faces", "Wrap a texture along them"),
            ("Shift while dropping a material", "Put it on the whole brush"),
            ("Shift on a path's point", "Move it up and down"),
            ("Right-click a path's point", "Remove it"),
            ("Shift while dragging", "Change a number finely"),
        ],
    };

    const PANELS: &'static [Panel<Self>] = &[
        Panel {
            id: "panel.viewport",
            title: "Viewport",
            icon: icons::PERSPECTIVE,
            edits_selection: true,
            show: panels::show_viewport,
        },
        Panel {
            id: "panel.outliner",
            title: "Outliner",
            icon: icons::TREE_VIEW,
            edits_selection: true,
            show: Self::show_outliner,
        },
        Panel {
            id: "panel.layers",
            title: "Layers",
            icon: icons::STACK,
            edits_selection: false,
            show: |editor, workspace, ui| editor.layers.show(ui, workspace, &mut editor.world),
        },
        Panel {
            id: "panel.inspector",
            title: "Inspector",
            icon: icons::SLIDERS_HORIZONTAL,
            edits_selection: true,
            show: Self::show_inspector,
        },
        Panel {
            id: "panel.faces",
            title: "Faces",
            icon: icons::CHECKERBOARD,
            edits_selection: true,
            show: panels::show_faces,
        },
        Panel {
            id: "panel.components",
            title: "Components",
            icon: icons::PUZZLE_PIECE,
            edits_selection: false,
            show: |editor, workspace, ui| editor.declarations.show(ui, workspace),
        },
        Panel {
            id: "panel.changes",
            title: "Changes",
            icon: icons::GIT_DIFF,
            edits_selection: false,
            show: |editor, workspace, ui| editor.comparison.show(ui, workspace),
        },
    ];

    fn layout() -> Layout {
        let top = Layout::tabs(&["panel.outliner", "panel.layers"]).beside(0.21, Layout::tabs(&["panel.viewport"]));
        let main = top.above(0.69, Layout::tabs(&["panel.assets", "panel.components", "panel.problems"]));
        main.beside(
            0.785,
            Layout::tabs(&["panel.inspector", "panel.faces", "panel.preview"])
                .above(0.8, Layout::tabs(&["panel.history"])),
        )
    }

    fn actions() -> Vec<Action<Self>> {
        commands::actions::all()
    }

    fn changed_project_actions(&mut self, workspace: &Workspace) -> Option<Vec<Action<Self>>> {
        let format = workspace.tab.document.format();
        let was_listed = self.listed_format.replace(format.clone()).is_some_and(|listed| Arc::ptr_eq(&listed, format));
        (!was_listed).then(|| commands::actions::declared::actions(format))
    }

    fn new(workspace: &mut Workspace) -> Self {
        let (camera, marks): (Option<OrbitCamera>, Marks) = workspace.recall_view().unwrap_or_default();
        Self {
            world: World::new(marks),
            memory: ToolMemory::default(),
            tools: workspace.services.setting("tools"),
            view: ViewPanel::new(camera),
            outliner: Outliner::default(),
            inspector: Inspector::default(),
            sides: panels::side_views(),
            declarations: DeclarationsPanel::default(),
            comparison: Comparison::default(),
            layers: LayersPanel::default(),
            faces_panel: FacesPanel::default(),
            face_watch: FaceWatch::default(),
            settling: Settling::default(),
            listed_format: None,
        }
    }

    fn sync(&mut self, workspace: &mut Workspace) {
        self.world.show_colliders(self.tools.shows_colliders, &workspace.tab.selection);
        self.world.sync(workspace);
        if self.finish_settling(workspace) {
            self.world.sync(workspace);
        }
        self.declarations.save_when_done(workspace);
        self.take_handover(workspace);
        self.drop_stale_pivot(workspace);
        self.end_tool_from_assets(workspace);
        self.follow_faces(workspace);
        self.follow_navigation(workspace);
    }

    fn park(&mut self) {
        self.world.drop_caches();
        self.memory.phantoms.clear();
        self.memory.path.forget_result();
        self.outliner.drop_rows();
        for view in self.sides.iter_mut().chain([&mut self.view]) {
            view.drop_pictures();
        }
    }

    fn resume(&mut self, workspace: &mut Workspace) {
        self.tools = workspace.services.setting("tools");
        self.listed_format = None;
        self.world.show_surroundings();
    }

    fn status(&self, workspace: &Workspace) -> String {
        let selected = match workspace.tab.selection.len() {
            0 if self.memory.faces.is_empty() => String::new(),
            0 => format!("{} selected  ·  ", counted(self.memory.faces.len(), "face")),
            count => format!("{count} selected  ·  "),
        };
        let triangles = counted(self.world.level.scene.triangles(), "triangle");
        let entities = counted(workspace.tab.document.len().saturating_sub(self.world.ghosts.len()), "entity");
        let progress = self.world.navigation.progress().map_or_else(String::new, |text| format!("{text}  ·  "));
        format!("{progress}{selected}{entities}  ·  {triangles}")
    }

    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef) {
        if let Some(record) = ops::create::for_asset(&workspace.project.index(), asset) {
            return self.create(workspace, record);
        }
        match workspace.catalog().kind_of(asset) {
            Some(AssetKind::Material) => self.assign_material(workspace, asset),
            Some(AssetKind::Texture) => self.use_texture(workspace, asset),
            _ => workspace.window.warn("This kind of asset cannot be placed in a level"),
        }
    }

    fn remember(&self, workspace: &mut Workspace) {
        workspace.services.set_setting("tools", &self.tools);
        workspace.remember_view(&(
            self.view.camera(),
            self.world.marks.existing_in(&workspace.tab.document, &self.world.layers),
        ));
    }
}

impl LevelEditor {
    fn follow_navigation(&mut self, workspace: &Workspace) {
        let is_shown = self.tools.shows_navigation || tools::tool_shows_navigation(self.tools.tool);
        self.world.follow_navigation(workspace, is_shown || self.memory.path.ends.is_some(), is_shown);
    }

    fn show_outliner(&mut self, workspace: &mut Workspace, ui: &mut Ui) {
        self.outliner.show(ui, workspace, &mut self.world);
    }

    fn show_inspector(&mut self, workspace: &mut Workspace, ui: &mut Ui) {
        panels::show_inspector(ui, workspace, &self.world, &mut self.inspector);
    }
}
