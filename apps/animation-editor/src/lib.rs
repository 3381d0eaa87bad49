//! The animation state machine and blendspace editor.

mod actions;
mod canvas;
mod commands;
mod deleting;
mod ops;
mod panels;
mod player;
mod rig;
#[cfg(test)]
mod tests;

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, AssetRef};
use shell::inspector::Inspector;
use shell::{Action, Editor, Layout, Panel, Program, Workspace, icons};

use crate::canvas::Canvas;
use crate::panels::{ClipsPanel, TimelinePanel, ViewPanel};
use crate::player::Player;
use crate::rig::Rig;

pub fn main() -> std::process::ExitCode {
    shell::run::<AnimationEditor>()
}

pub struct AnimationEditor {
    rig: Rig,
    player: Player,
    canvas: Canvas,
    view: ViewPanel,
    clips: ClipsPanel,
    timeline: TimelinePanel,
    inspector: Inspector,
}

impl Editor for AnimationEditor {
    const PROGRAM: Program = Program {
        name: "quintet-anim",
        title: "Quintet Animation Editor",
        blank: Some(engine_core::animation::blank),
        gestures: &[
            ("Drop a clip", "Make a state, node or sample"),
            ("Drag from a state's edge", "Make a transition"),
            ("Double-click", "Open a state"),
            ("Drag", "Move, or select a box"),
            ("Middle drag; wheel", "Pan; zoom"),
            ("Right-click in a tree", "Find a node"),
            ("Drag in a blendspace", "Move the preview point"),
            ("Ctrl while dragging a sample", "No snapping"),
        ],
    };

    const PANELS: &'static [Panel<Self>] = &[
        Panel {
            id: "panel.graph",
            title: "Graph",
            icon: icons::GRAPH,
            edits_selection: true,
            show: |editor, workspace, ui| editor.canvas.show(ui, workspace, &editor.rig, &mut editor.player),
        },
        Panel {
            id: "panel.viewport",
            title: "Viewport",
            icon: icons::PERSPECTIVE,
            edits_selection: false,
            show: |editor, workspace, ui| editor.view.show(ui, workspace, &editor.rig, &mut editor.player),
        },
        Panel {
            id: "panel.parameters",
            title: "Parameters",
            icon: icons::FADERS,
            edits_selection: true,
            show: |editor, workspace, ui| {
                panels::show_parameters(ui, workspace, &editor.rig, &mut editor.player, &mut editor.canvas)
            },
        },
        Panel {
            id: "panel.clips",
            title: "Clips",
            icon: icons::FILM_STRIP,
            edits_selection: false,
            show: |editor, workspace, ui| editor.clips.show(ui, workspace, &editor.rig, &mut editor.player),
        },
        Panel {
            id: "panel.inspector",
            title: "Inspector",
            icon: icons::SLIDERS_HORIZONTAL,
            edits_selection: true,
            show: |editor, workspace, ui| panels::show_inspector(ui, workspace, &editor.rig, &mut editor.inspector),
        },
        Panel {
            id: "panel.rewind",
            title: "Rewind",
            icon: icons::REWIND,
            edits_selection: false,
            show: |editor, workspace, ui| panels::show_rewind(ui, workspace, &editor.rig, &mut editor.player),
        },
        Panel {
            id: "panel.timeline",
            title: "Timeline",
            icon: icons::FLAG,
            edits_selection: false,
            show: |editor, workspace, ui| editor.timeline.show(ui, workspace, &editor.rig, &mut editor.player),
        },
    ];

    fn layout() -> Layout {
        let left = Layout::tabs(&["panel.parameters"]).above(0.45, Layout::tabs(&["panel.clips"]));
        let middle = Layout::tabs(&["panel.graph"]).above(
            0.69,
            Layout::tabs(&["panel.rewind", "panel.timeline", "panel.assets", "panel.problems", "panel.history"]),
        );
        let right = Layout::tabs(&["panel.viewport"]).above(0.45, Layout::tabs(&["panel.inspector", "panel.preview"]));
        left.beside(0.16, middle.beside(0.7, right))
    }

    fn actions() -> Vec<Action<Self>> {
        actions::all()
    }

    fn new(workspace: &mut Workspace) -> Self {
        Self {
            rig: Rig::default(),
            player: Player::new(!workspace.services.setting::<bool>("paused")),
            canvas: Canvas::at(workspace.recall_view().unwrap_or_default()),
            view: ViewPanel::default(),
            clips: ClipsPanel::default(),
            timeline: TimelinePanel::default(),
            inspector: Inspector::default(),
        }
    }

    fn sync(&mut self, workspace: &mut Workspace) {
        self.rig.sync(workspace);
        self.canvas.settle(workspace, &self.rig);
        self.player.sync(workspace, &self.rig);
    }

    fn park(&mut self) {
        self.view.drop_picture();
    }

    fn problems(&self) -> &[Diagnostic] {
        &self.rig.graph.problems
    }

    fn status(&self, _: &Workspace) -> String {
        self.player.shown().states().collect::<Vec<_>>().join("  ·  ")
    }

    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef) {
        match (workspace.catalog().kind_of(asset), self.rig.clip_in(workspace, asset)) {
            (_, Some(clip)) => self.canvas.add_clip(workspace, &self.rig, &clip),
            (Some(AssetKind::Model), None) => commands::set_character(workspace, &self.rig, asset),
            _ => workspace.window.warn("Only models and their clips have a use in a graph"),
        }
    }

    fn remember(&self, workspace: &mut Workspace) {
        workspace.services.set_setting("paused", &!self.player.is_playing);
        workspace.remember_view(&self.canvas.open);
    }
}
