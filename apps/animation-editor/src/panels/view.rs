//! The character, walking over a ground that shows its root motion.

use std::sync::Arc;

use egui::{Align2, Color32, Ui, vec2};
use engine_core::assets::Asset;
use engine_core::document::RecordId;
use engine_core::model::Model;
use engine_core::reflect::Hints;
use glam::{Affine3A, Vec3};
use shell::{Workspace, icons, theme, widgets};
use viewport::widget::{Placement, View};
use viewport::{Grid, Look, Scene, Settings};

use crate::player::Player;
use crate::rig::Rig;

#[derive(Default)]
pub struct ViewPanel {
    pub shows_skeleton: bool,
    view: View,
    scene: Scene,
    /// Each joint's position in world space.
    joints: Vec<Vec3>,
    /// The player's revision that the scene shows.
    drawn: u64,
    /// The model that the camera was fitted to, and where the character stood when the camera last followed it.
    framed: Arc<Model>,
    followed: Vec3,
    solo_model: Option<Asset<Model>>,
}

impl ViewPanel {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        widgets::toolbar(ui, |ui| toolbar(ui, workspace, rig, player));
        let model = &rig.graph.model;
        if model.nodes.is_empty() {
            return widgets::empty_state(ui, icons::PERSON, "The character shows here.");
        }
        self.pose(workspace, rig, player);
        if !Arc::ptr_eq(&self.framed, model) {
            let bounds = model.scene.exact_bounds(&Affine3A::IDENTITY);
            self.view.camera = viewport::OrbitCamera {
                target: bounds.center() + self.followed,
                distance: bounds.size().y.max(bounds.radius()).max(1e-3) * 2.0,
                pitch: -0.25,
                ..Default::default()
            };
            self.framed = model.clone();
        }
        let (_, at) = self.view.interact_freely(ui);
        let settings = Settings { grid: Some(Grid { spacing: 1.0, axis: 1 }), shadows: false, ..Settings::default() };
        self.view.picture.paint(ui, &mut workspace.services.renderer, &at, &self.scene, settings);
        ui.set_clip_rect(at.rect);
        if player.solo.is_none() {
            paint_trail(ui, &at, player);
        }
        if self.shows_skeleton {
            self.paint_skeleton(ui, &at, model);
        }
    }

    /// Frees the render target, which is made again when next drawn.
    pub fn drop_picture(&mut self) {
        self.view.picture = Default::default();
    }

    fn pose(&mut self, workspace: &mut Workspace, rig: &Rig, player: &Player) {
        let was_loading = self.solo_model.as_ref().is_some_and(|model| model.get().is_none());
        self.solo_model = player.solo.as_ref().map(|(clip, _)| workspace.project.assets.load(clip.id));
        if std::mem::replace(&mut self.drawn, player.revision) == player.revision && !was_loading {
            return;
        }
        let solo = player
            .solo
            .as_ref()
            .and_then(|(clip, time)| Some((rig.fitted_clip(&*self.solo_model.as_ref()?.get()?, clip)?, *time)));
        let (placed, look) = match &solo {
            Some((clip, time)) => viewport::clip_frame(
                &rig.graph.model,
                clip,
                if *time > clip.duration { time % clip.duration.max(1e-3) } else { *time },
            ),
            None => (player.shown().joints().to_vec(), Look::new(&Arc::new(player.shown().figure()), |_| None)),
        };
        let mask = rig.graph.appearance.hidden_meshes.mask(&rig.graph.model);
        let look = mask.map(|mask| Look::of(mask.apply(look.figure()))).unwrap_or(look);
        let world_from_model = player.travel().to_affine();
        self.joints = placed.iter().map(|joint| world_from_model.transform_point3(joint.translation.into())).collect();
        self.scene.set(RecordId::default(), world_from_model, Some(look), None);
        // On its own a clip keeps its root motion, so the camera goes with the joint that has it.
        let root_joint = &rig.graph.character.root_joint.0;
        let root =
            if solo.is_some() { rig.graph.model.nodes.iter().position(|node| node.name == *root_joint) } else { None };
        let place =
            root.and_then(|root| self.joints.get(root)).map_or(player.travel().translation, |joint| joint.with_y(0.0));
        self.view.camera.target += place - self.followed;
        self.followed = place;
    }

    fn paint_skeleton(&self, ui: &Ui, at: &Placement, model: &Model) {
        let joints: Vec<_> = model.joint_nodes().filter(|node| *node < self.joints.len()).collect();
        for &node in &joints {
            if let Some(parent) = model.nodes[node].parent
                && joints.contains(&parent)
            {
                paint_line(ui, at, self.joints[parent], self.joints[node], (2.0, Color32::WHITE));
            }
            if let Some(place) = at.eye.project(self.joints[node]) {
                ui.painter().circle(at.to_window(place), 3.0, theme::palette(ui).accent, (1.0, Color32::BLACK));
            }
        }
    }
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for id in ["play_or_pause", "step_on", "start_over", "skeleton"] {
        workspace.window.tool_button(ui, id);
    }
    super::meshes::button(ui, workspace, rig);
    let hints = Hints { min: Some(0.05), max: Some(3.0), step: Some(0.01), unit: "×".into(), ..Hints::default() };
    if let Some(edit) = super::number(ui, "Preview speed", player.speed, &hints, false, 64.0) {
        player.speed = edit.apply(edit.before) as f32;
    }
    if let Some((clip, _)) = &player.solo {
        let button = egui::Button::new((theme::icon(icons::X), workspace.asset_name(clip))).truncate().selected(true);
        if ui.add(button).on_hover_text("Back to the graph").clicked() {
            player.go_live();
        }
    }
}

fn paint_line(ui: &Ui, at: &Placement, from: Vec3, to: Vec3, stroke: (f32, Color32)) {
    if let Some(ends) = at.eye.project_line(from, to) {
        ui.painter().line_segment(ends.map(|end| at.to_window(end)), stroke);
    }
}

/// The path of the root motion, fading with age, and a caption with the speed and the latest event.
fn paint_trail(ui: &Ui, at: &Placement, player: &Player) {
    let colors = theme::palette(ui);
    let played = player.cursor().map_or(0, |tick| tick + 1);
    let recent: Vec<_> = player.past.iter().take(played).rev().take(240).collect();
    for (age, pair) in recent.windows(2).enumerate() {
        let color = colors.warning.gamma_multiply(0.6 * (1.0 - age as f32 / 240.0));
        paint_line(ui, at, pair[0].travel.translation, pair[1].travel.translation, (2.0, color));
    }
    let [last, before, ..] = recent[..] else { return };
    let distance = last.travel.translation.distance(before.travel.translation);
    let speed = distance / (last.time - before.time).max(1e-6) as f32;
    let event = recent.iter().take(10).find_map(|tick| tick.events.first());
    let event = event.map_or(String::new(), |name| format!("  ·  {name}"));
    ui.painter().text(
        at.rect.left_bottom() + vec2(8.0, -6.0),
        Align2::LEFT_BOTTOM,
        format!("{speed:.2} m/s{event}"),
        theme::text_font(),
        Color32::WHITE,
    );
}
