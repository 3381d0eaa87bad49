//! The animation state machine and blendspace editor.

mod actions;
mod canvas;
mod clip_actions;
mod commands;
mod deleting;
mod ground;
mod labels;
mod muting;
mod ops;
mod panels;
mod player;
mod preview_actions;
mod replacing;
mod retarget;
mod reuse;
mod rig;
mod root_motion;
#[cfg(test)]
mod tests;
mod view;

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, AssetRef};
use shell::{Action, ActionName, Editor, Layout, Panel, Program, Workspace, icons};

use crate::canvas::Canvas;
use crate::panels::clips::missing;
use crate::panels::{ClipsPanel, InspectorPanel, TimelinePanel};
use crate::player::Player;
use crate::retarget::RetargetPanel;
use crate::reuse::Dropped;
use crate::rig::Rig;
use crate::view::ViewPanel;

pub fn main() -> std::process::ExitCode {
    shell::run::<AnimationEditor>()
}

pub struct AnimationEditor {
    rig: Rig,
    player: Player,
    canvas: Canvas,
    view: ViewPanel,
    retarget: RetargetPanel,
    clips: ClipsPanel,
    timeline: TimelinePanel,
    inspector: InspectorPanel,
}

/// For the tests in `tests/animating`.
#[doc(hidden)]
impl AnimationEditor {
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn clips(&self) -> &ClipsPanel {
        &self.clips
    }

    pub fn view(&self) -> &ViewPanel {
        &self.view
    }

    pub fn player(&mut self) -> &mut Player {
        &mut self.player
    }
}

impl Editor for AnimationEditor {
    const PROGRAM: Program = Program {
        name: "quintet-anim",
        title: "Quintet Animation Editor",
        blank: Some(engine_core::animation::blank),
        gestures: &[
            ("Drop a clip", "Make a state, node or sample"),
            ("Drop a clip on a state, node or sample", "Replace its clip"),
            ("Drop clips on a picker or a blendspace", "Add them to it"),
            ("Drag from a state's edge", "Make a transition"),
            ("Drag an arrow", "Move its nearer end"),
            ("Drag a state onto a machine or a breadcrumb", "Move it in or out"),
            ("Double-click", "Open a state"),
            ("Drag", "Move, or select a box"),
            ("Middle drag; wheel", "Pan; zoom"),
            ("Right-click in a tree", "Find a node"),
            ("Drag in a blendspace", "Move the preview point"),
            ("Ctrl while dragging a sample or a fade", "No snapping"),
            ("Drop a model on the viewport", "Put the graph on that character"),
            ("Drag a handle in the viewport", "Move a target, or the character"),
        ],
    };

    const PANELS: &'static [Panel<Self>] = &[
        Panel {
            id: "panel.graph",
            title: "Graph",
            icon: icons::GRAPH,
            edits_selection: true,
            show: |editor, workspace, ui| {
                if reuse::only_follows(&workspace.tab.document, editor.canvas.open) {
                    reuse::show_follower(ui, workspace, &editor.rig, &mut editor.player);
                } else {
                    editor.canvas.show(ui, workspace, &editor.rig, &mut editor.player);
                }
            },
        },
        Panel {
            id: "panel.retarget",
            title: "Retarget",
            icon: icons::PERSON_ARMS_SPREAD,
            edits_selection: false,
            show: |editor, workspace, ui| editor.retarget.show(ui, workspace, &editor.rig, &mut editor.player),
        },
        Panel {
            id: "panel.viewport",
            title: "Viewport",
            icon: icons::PERSPECTIVE,
            edits_selection: false,
            show: |editor, workspace, ui| {
                editor.view.show(ui, workspace, &editor.rig, &mut editor.player, &mut editor.retarget)
            },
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
            show: |editor, workspace, ui| editor.inspector.show(ui, workspace, &editor.rig, &mut editor.player),
        },
        Panel {
            id: panels::clips::SETTINGS_PANEL,
            title: "Clip settings",
            icon: icons::GEAR,
            edits_selection: false,
            show: |editor, workspace, ui| editor.clips.show_settings(ui, workspace, &editor.rig, &mut editor.player),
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
        let middle = Layout::tabs(&["panel.graph", "panel.retarget"]).above(
            0.69,
            Layout::tabs(&["panel.rewind", "panel.timeline", "panel.assets", "panel.problems", "panel.history"]),
        );
        let right = Layout::tabs(&["panel.viewport"])
            .above(0.45, Layout::tabs(&["panel.inspector", "panel.clip_settings", "panel.preview"]));
        left.beside(0.16, middle.beside(0.7, right))
    }

    fn actions() -> Vec<Action<Self>> {
        actions::all().into_iter().chain(clip_actions::all()).chain(preview_actions::all()).collect()
    }

    fn new(workspace: &mut Workspace) -> Self {
        Self {
            rig: Rig::default(),
            player: Player::new(!workspace.services.setting::<bool>("paused")),
            canvas: Canvas::at(workspace.recall_view().unwrap_or_default()),
            view: ViewPanel::default(),
            retarget: RetargetPanel::default(),
            clips: ClipsPanel::default(),
            timeline: TimelinePanel::default(),
            inspector: InspectorPanel::default(),
        }
    }

    fn sync(&mut self, workspace: &mut Workspace) {
        self.rig.sync(workspace);
        self.canvas.settle(workspace, &self.rig);
        self.player.sync(workspace, &self.rig);
        self.clips.sync(&mut self.player);
        self.inspector.sync(workspace, &mut self.player);
    }

    fn park(&mut self) {
        self.view.drop_picture();
    }

    fn problems(&self) -> &[Diagnostic] {
        &self.rig.graph.problems
    }

    fn remedy(&self, workspace: &Workspace, problem: &Diagnostic) -> Option<ActionName> {
        if problem.record.is_some_and(|id| missing::clip_in(workspace, id).is_some()) {
            return Some(missing::REPLACE);
        }
        if root_motion::is_about_travel(&self.rig.graph, problem) {
            return Some(root_motion::TAKE_OUT);
        }
        retarget::is_about_map(workspace, &self.rig, problem).then_some(retarget::MAP_JOINTS)
    }

    fn status(&self, _: &Workspace) -> String {
        self.player.shown().states().collect::<Vec<_>>().join("  ·  ")
    }

    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef) {
        match (workspace.catalog().kind_of(asset), self.rig.clip_in(workspace, asset)) {
            (_, Some(clip)) => self.canvas.add_clips(workspace, &[clip]),
            (Some(AssetKind::Model), None) => {
                if let Some(effect) = Dropped::of(workspace, &self.rig, asset) {
                    effect.apply(workspace, &self.rig, &mut self.player);
                }
            }
            _ => workspace.window.warn("Only models and their clips have a use in a graph"),
        }
    }

    fn remember(&self, workspace: &mut Workspace) {
        workspace.services.set_setting("paused", &!self.player.is_playing);
        workspace.remember_view(&self.canvas.open);
    }
}
