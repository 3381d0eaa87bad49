//! The Viewport panel: the character on its ground, or a clip beside its source.

mod actor;
mod camera;
mod cast;
mod guides;
mod meshes;
mod overlay;
mod skeleton;
mod solo;
mod targets;
mod terrain;
mod toolbar;
mod turntable;

use std::sync::Arc;

use egui::{Align2, Color32, DragAndDrop, Rect, Ui, vec2};
use engine_core::animation::Graph;
use engine_core::assets::AssetId;
use glam::Vec3;
use shell::{DraggedAssets, Workspace, icons, widgets};
use viewport::widget::{Placement, View};
use viewport::{Grid, Scene, Settings};

use self::camera::Follower;
use self::cast::{Cast, Casting};
use self::overlay::Overlay;
use self::targets::{Handle, Targets};
use self::terrain::Terrain;
pub use self::toolbar::GROUNDS;
use crate::ground::Ground;
use crate::player::Player;
use crate::retarget::RetargetPanel;
use crate::reuse;
use crate::rig::Rig;

const FAULT: Color32 = Color32::from_rgb(255, 150, 140);

pub struct ViewPanel {
    pub shows_skeleton: bool,
    /// Whether a clip from another file has its source beside it.
    pub shows_source: bool,
    view: View,
    scene: Scene,
    cast: Cast,
    terrain: Terrain,
    follower: Follower,
    targets: Targets,
    /// The handles, with the graph that they are of.
    handles: (Arc<Graph>, Vec<Handle>),
    is_character_dragged: bool,
    /// Where the picture was last drawn.
    rect: Rect,
}

impl Default for ViewPanel {
    fn default() -> Self {
        Self {
            shows_skeleton: false,
            shows_source: true,
            view: View::default(),
            scene: Scene::default(),
            cast: Cast::default(),
            terrain: Terrain::default(),
            follower: Follower::default(),
            targets: Targets::default(),
            handles: Default::default(),
            is_character_dragged: false,
            rect: Rect::NOTHING,
        }
    }
}

impl ViewPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        rig: &Rig,
        player: &mut Player,
        retarget: &mut RetargetPanel,
    ) {
        widgets::toolbar(ui, |ui| toolbar::show(ui, workspace, rig, player));
        let rect = ui.available_rect_before_wrap();
        self.rect = rect;
        let is_mapping = retarget.is_shown(ui.ctx());
        let casting = Casting { shows_source: self.shows_source, shows_t_poses: is_mapping && retarget.shows_t_poses };
        self.cast.update(workspace, rig, player, casting);
        if self.cast.character.is_none() {
            widgets::empty_state(ui, icons::PERSON, "Drop a model here to animate it.");
            return accept_drop(ui, rect, workspace, rig, player);
        }
        let at = self.show_picture(ui, workspace, player);
        ui.set_clip_rect(at.rect);
        let overlay = Overlay { ui, at: &at };
        if is_mapping {
            self.show_map(overlay, workspace, retarget);
        } else if self.shows_skeleton {
            for actor in self.cast.actors() {
                skeleton::paint(overlay, actor);
            }
        }
        self.is_character_dragged = false;
        if self.cast.solo.is_some() {
            self.show_captions(overlay, workspace, is_mapping);
        } else if !is_mapping {
            overlay.trail(player);
            self.show_handles(overlay, workspace, player);
        }
        accept_drop(ui, at.rect, workspace, rig, player);
    }

    fn show_picture(&mut self, ui: &mut Ui, workspace: &mut Workspace, player: &Player) -> Placement {
        // A clip on its own knows of no ground.
        let ground = if self.cast.solo.is_some() { Ground::default() } else { player.ground() };
        let (response, at) = self.view.interact_freely(ui);
        if response.clicked() {
            self.targets.chosen = None;
        }
        let camera = &mut self.view.camera;
        self.follower.frame(camera, &self.cast, &ground, at.eye.size);
        let seconds = ui.input(|input| input.stable_dt.min(0.25));
        self.follower.follow(camera, &self.cast, self.is_character_dragged, seconds);
        if self.follower.is_catching_up() {
            ui.request_repaint();
        }
        camera::keep_above(camera, &ground, self.cast.size());
        let at = Placement::new(ui, at.rect, |size| camera.camera_view(size));
        self.cast.show(&mut self.scene, camera::left_of(camera));
        self.terrain.show(&mut self.scene, ground, self.cast.footing, self.cast.size());
        let grid = ground.is_grid().then_some(Grid { spacing: 1.0, axis: 1 });
        // On a slope, only the shadow shows whether a foot touches it.
        let settings = Settings { grid, shadows: grid.is_none(), ..Settings::default() };
        self.view.picture.paint(ui, &mut workspace.services.renderer, &at, &self.scene, settings);
        at
    }

    fn show_map(&self, overlay: Overlay, workspace: &mut Workspace, retarget: &mut RetargetPanel) {
        for actor in self.cast.actors() {
            let Some(subject) = retarget.subject_of(actor.asset) else { continue };
            if Arc::ptr_eq(&subject.model, &actor.model)
                && let Some(node) = skeleton::show_map(overlay, actor, subject, &retarget.lit_joints(subject))
            {
                retarget.take_joint(workspace, actor.asset, node);
            }
        }
    }

    fn show_handles(&mut self, overlay: Overlay, workspace: &mut Workspace, player: &mut Player) {
        let Some(character) = &self.cast.character else { return };
        let graph = player.shown().graph();
        if !Arc::ptr_eq(&self.handles.0, graph) {
            self.handles = (graph.clone(), targets::handles_of(graph));
        }
        self.is_character_dragged = turntable::show(overlay, player, self.cast.size(), self.cast.forward);
        guides::paint(overlay, workspace, player, character, self.cast.size());
        self.targets.show(overlay, workspace, player, character, &self.handles.1);
    }

    /// Names the two that play side by side, and says why the character does not move.
    fn show_captions(&self, overlay: Overlay, workspace: &mut Workspace, is_mapping: bool) {
        let rect = overlay.at.rect;
        if self.cast.source.is_some() {
            for (actor, footing) in self.cast.actors().zip([self.cast.footing, self.cast.source_footing]) {
                let Some(place) = overlay.project(footing) else { continue };
                let name = workspace.asset_name(&actor.asset.into());
                overlay.tag(egui::pos2(place.x, rect.bottom() - 8.0), Align2::CENTER_BOTTOM, &name, Color32::WHITE);
            }
        }
        if let Some(fault) = self.cast.solo.as_ref().and_then(|solo| solo.fault.as_ref())
            && !is_mapping
        {
            let text = format!("Cannot be retargeted: {fault}. Click to map the joints.");
            let plate = overlay.tag(rect.center_top() + vec2(0.0, 8.0), Align2::CENTER_TOP, &text, FAULT);
            let response = overlay.ui.interact(plate, egui::Id::new("retarget fault"), egui::Sense::CLICK);
            widgets::name_widget(&response, egui::WidgetType::Link, &text);
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                workspace.window.run(crate::retarget::MAP_JOINTS.id);
            }
        }
    }

    pub fn frame(&mut self) {
        self.follower.forget_framing();
    }

    /// Where a joint of a model that is shown is: in the world, and in the window.
    pub fn joint(&self, model: AssetId, name: &str) -> Option<(Vec3, egui::Pos2)> {
        let actor = self.cast.actors().find(|actor| actor.asset == model)?;
        let point = actor.joint(actor.model.nodes.iter().position(|node| node.name == name)?)?;
        let rect = self.rect;
        let seen = self.view.camera.camera_view(glam::vec2(rect.width(), rect.height())).project(point)?;
        Some((point, rect.min + vec2(seen.x, seen.y)))
    }

    /// Frees the render target, which is made again when next drawn.
    pub fn drop_picture(&mut self) {
        self.view.picture = Default::default();
    }
}

/// Lights up while a model or a clip is dragged, says what dropping it would do, and does that.
fn accept_drop(ui: &Ui, rect: Rect, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
    if let Some(imported) = workspace.window.take_dropped_on(rect)
        && let Some(effect) = imported.assets.iter().find_map(|asset| reuse::Dropped::of(workspace, rig, asset))
    {
        effect.apply(workspace, rig, player);
    }
    let Some(dragged) = DragAndDrop::payload::<DraggedAssets>(ui.ctx()) else { return };
    let Some(effect) = dragged.assets.iter().find_map(|asset| reuse::Dropped::of(workspace, rig, asset)) else {
        return;
    };
    let is_over = ui.rect_contains_pointer(rect);
    widgets::drop_highlight(ui, rect, is_over);
    if !is_over {
        return;
    }
    let hint = effect.hint(workspace, rig);
    widgets::paint_text(ui, rect.shrink(10.0), Align2::CENTER_TOP, &hint, Color32::WHITE);
    if ui.input(|input| input.pointer.primary_released()) {
        effect.apply(workspace, rig, player);
    }
}
