//! The material editor.

mod actions;
mod inspector;
mod lineage;
mod live;
mod ops;
mod presets;
mod stage;
mod subject;
#[cfg(test)]
mod tests;
mod view;

use authoring::import::Role;
use egui::Ui;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::material::Material;
use shell::{Action, Editor, Layout, Panel, Program, Workspace, icons, widgets};

use crate::live::Live;
use crate::stage::{Body, Lighting, Stage};
use crate::subject::Subject;
use crate::view::ViewPanel;

pub fn main() -> std::process::ExitCode {
    shell::run::<MaterialEditor>()
}

pub struct MaterialEditor {
    live: Live,
    stage: Stage,
    subject: Subject,
    view: ViewPanel,
}

impl Editor for MaterialEditor {
    const PROGRAM: Program = Program {
        name: "quintet-material",
        title: "Quintet Material Editor",
        blank: Some(|| Material::default().to_document()),
        gestures: &[
            ("Drag", "Orbit"),
            ("Shift+drag", "Pan"),
            ("Ctrl+drag", "Turn the light"),
            ("Wheel", "Zoom"),
            ("Drop a texture", "Fill the slot that it is named for"),
            ("Drop several, or a folder", "Make a material"),
            ("Drop a model or an HDR", "Preview with it"),
        ],
    };

    const PANELS: &'static [Panel<Self>] = &[
        Panel {
            id: "panel.viewport",
            title: "Viewport",
            icon: icons::PERSPECTIVE,
            edits_selection: false,
            show: |editor, workspace, ui| {
                editor.view.show(ui, workspace, &mut editor.live, &mut editor.stage, &mut editor.subject)
            },
        },
        Panel {
            id: "panel.inspector",
            title: "Inspector",
            icon: icons::SLIDERS_HORIZONTAL,
            edits_selection: false,
            show: |editor, workspace, ui| inspector::show(ui, workspace, &editor.live),
        },
        Panel {
            id: "panel.used_by",
            title: "Used by",
            icon: icons::LINK,
            edits_selection: false,
            show: |_, workspace, ui| show_users(ui, workspace),
        },
    ];

    fn layout() -> Layout {
        let below = Layout::tabs(&["panel.assets", "panel.problems"])
            .beside(0.76, Layout::tabs(&["panel.used_by", "panel.history"]));
        Layout::tabs(&["panel.viewport"])
            .above(0.68, below)
            .beside(0.75, Layout::tabs(&["panel.inspector", "panel.preview"]))
    }

    fn actions() -> Vec<Action<Self>> {
        actions::all()
    }

    fn new(workspace: &mut Workspace) -> Self {
        Self {
            live: Live::default(),
            stage: workspace.services.setting("stage"),
            subject: Subject::default(),
            view: ViewPanel::default(),
        }
    }

    fn sync(&mut self, workspace: &mut Workspace) {
        self.live.sync(workspace);
        self.subject.sync(workspace, &self.live.line);
    }

    fn park(&mut self) {
        self.live = Live::default();
        self.view = ViewPanel::default();
    }

    fn resume(&mut self, workspace: &mut Workspace) {
        self.stage = workspace.services.setting("stage");
    }

    fn status(&self, _: &Workspace) -> String {
        self.live.texture_summary()
    }

    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef) {
        let path = workspace.catalog().entry(asset.id).map(|entry| entry.path.clone()).unwrap_or_default();
        match workspace.catalog().kind_of(asset) {
            Some(AssetKind::Model) => self.subject.choose(&mut self.stage, Body::Model(asset.clone())),
            Some(AssetKind::Texture) if workspace.project.index().is_panorama(&path) => {
                self.stage.lighting = Lighting::Panorama(asset.id)
            }
            Some(AssetKind::Texture) => match Role::of(&path).map_or(Role::Color, |(role, _)| role) {
                Role::Unused => workspace
                    .window
                    .warn("By its name this is a map that no slot takes. Drop it on a slot to use it there"),
                role => ops::fill(workspace, &self.live, role, asset),
            },
            Some(AssetKind::Material) if asset.part.is_none() => workspace.open(workspace.project.index().file(&path)),
            _ => workspace.window.warn("This kind of asset has no use in a material"),
        }
    }

    fn remember(&self, workspace: &mut Workspace) {
        workspace.services.set_setting("stage", &self.stage);
    }
}

fn show_users(ui: &mut Ui, workspace: &mut Workspace) {
    let users: Vec<_> =
        workspace.document_id().map(|id| workspace.project.index().used_by(id).collect()).unwrap_or_default();
    if users.is_empty() {
        return widgets::empty_state(ui, icons::LINK_BREAK, "No level, model or variant uses this material.");
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| shell::asset_rows(ui, workspace, users));
}
