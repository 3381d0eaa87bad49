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
    /// In the world.
    joints: Vec<Vec3>,
    drawn: u64,
    /// The model that the camera was fitted to, and where the character stood when the camera last followed it.
    framed: Arc<Model>,
    followed: Vec3,
    solo_model: Option<Asset<Model>>,
}

impl ViewPanel {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        widgets::toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ["play_or_pause", "step_on", "start_over", "skeleton"]
                .into_iter()
                .for_each(|id| workspace.window.tool_button(ui, id));
            let hints =
                Hints { min: Some(0.05), max: Some(3.0), step: Some(0.01), unit: "×".into(), ..Hints::default() };
            super::number(ui, "Preview speed", player.speed, &hints, false, 64.0)
                .into_iter()
                .for_each(|edit| player.speed = edit.apply(edit.before) as f32);
            if let Some((clip, _)) = &player.solo
                && ui
                    .add(
                        egui::Button::new((theme::icon(icons::X), workspace.asset_name(clip)))
                            .truncate()
                            .selected(true),
                    )
                    .on_hover_text("Back to the graph")
                    .clicked()
            {
                player.go_live();
            }
        });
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
        self.overlay(ui, &at, model, player);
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
        let world_from_model = player.travel().to_affine();
        self.joints = placed.iter().map(|joint| world_from_model.transform_point3(joint.translation.into())).collect();
        self.scene.set(RecordId::default(), world_from_model, Some(look), None);
        // On its own a clip keeps its root motion, so the camera goes with the joint that has it.
        let root = rig
            .graph
            .model
            .nodes
            .iter()
            .position(|node| node.name == rig.graph.character.root_joint.0)
            .filter(|_| solo.is_some());
        let place =
            root.and_then(|root| self.joints.get(root)).map_or(player.travel().translation, |joint| joint.with_y(0.0));
        self.view.camera.target += place - std::mem::replace(&mut self.followed, place);
    }

    fn overlay(&self, ui: &Ui, at: &Placement, model: &Model, player: &Player) {
        let colors = theme::palette(ui);
        let line = |from: Vec3, to: Vec3, stroke: (f32, Color32)| {
            _ = at
                .eye
                .project_line(from, to)
                .map(|ends| ui.painter().line_segment(ends.map(|end| at.to_window(end)), stroke))
        };
        let recent: Vec<_> =
            player.past.iter().take(player.cursor().map_or(0, |tick| tick + 1)).rev().take(240).collect();
        for (age, pair) in recent.windows(2).enumerate().filter(|_| player.solo.is_none()) {
            line(
                pair[0].travel.translation,
                pair[1].travel.translation,
                (2.0, colors.warning.gamma_multiply(0.6 * (1.0 - age as f32 / 240.0))),
            );
        }
        if let [last, before, ..] = recent[..]
            && player.solo.is_none()
        {
            let speed = last.travel.translation.distance(before.travel.translation)
                / (last.time - before.time).max(1e-6) as f32;
            let event = recent
                .iter()
                .take(10)
                .find_map(|tick| tick.events.first())
                .map_or(String::new(), |name| format!("  ·  {name}"));
            ui.painter().text(
                at.rect.left_bottom() + vec2(8.0, -6.0),
                Align2::LEFT_BOTTOM,
                format!("{speed:.2} m/s{event}"),
                theme::text_font(),
                Color32::WHITE,
            );
        }
        let joints: Vec<_> =
            model.joint_nodes().filter(|node| self.shows_skeleton && *node < self.joints.len()).collect();
        for &node in &joints {
            model.nodes[node]
                .parent
                .filter(|parent| joints.contains(parent))
                .into_iter()
                .for_each(|parent| line(self.joints[parent], self.joints[node], (2.0, Color32::WHITE)));
            at.eye
                .project(self.joints[node])
                .map(|place| ui.painter().circle(at.to_window(place), 3.0, colors.accent, (1.0, Color32::BLACK)));
        }
    }
}
