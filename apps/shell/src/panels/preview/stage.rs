//! A model or a level to orbit, and a model's clips to play and material variants to try.

use std::sync::Arc;

use egui::{Align2, Sense, Slider, Ui, vec2};
use engine_core::assets::AssetRef;
use engine_core::model::{Clip, MaterialVariant, Model};
use glam::Vec3;
use viewport::widget::{Placement, View};
use viewport::{AssetPreview, Grid, Look, Scene, Subject};

use crate::widgets::{self, Choice};
use crate::{Workspace, icons, theme};

#[derive(Default)]
pub struct Stage {
    view: View,
    /// Until the user moves the camera, it keeps everything in view.
    is_steered: bool,
    clip: Option<String>,
    time: f32,
    is_playing: bool,
    variant: MaterialVariant,
    /// The scene in the clip's pose and the variant's materials, and what it was made from.
    posed: Option<(Scene, Arc<AssetPreview>, f32)>,
    /// A bare skeleton starts to play as soon as it is shown, since its motion is all that it holds.
    has_started: bool,
    /// How far over the ground a bare skeleton is from where it was framed, and how far the camera has followed it.
    strayed: Vec3,
    followed: Vec3,
}

/// Leaves room for a skeleton's limbs in other poses than the one that it was framed in.
const SKELETON_MARGIN: f32 = 1.3;
const READOUT_WIDTH: f32 = 92.0;

fn bottom_bar(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) {
    let bar = egui::Panel::bottom(ui.id().with(name)).frame(egui::Frame::new()).show_separator_line(false);
    bar.show(ui, |ui| widgets::toolbar(ui, add));
}

impl Stage {
    /// `title` is that of the file.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        portrait: &Arc<AssetPreview>,
        title: &str,
    ) -> Placement {
        let is_skeleton = matches!(&portrait.subject, Subject::Model(model) if model.is_only_skeleton());
        if let Subject::Model(model) = &portrait.subject {
            if is_skeleton && !self.has_started {
                self.has_started = true;
                self.clip = model.clips.first().map(|clip| clip.name.clone());
                self.is_playing = self.clip.is_some();
            }
            if !model.clips.is_empty() {
                bottom_bar(ui, "clips", |ui| self.transport(ui, model, title));
            }
            if !model.variants.is_empty() {
                bottom_bar(ui, "variants", |ui| self.variants(ui, model));
            }
            self.pose(portrait, model);
        }
        if !self.is_steered {
            let size = glam::vec2(ui.available_width(), ui.available_height());
            self.view.camera = portrait.framed(size.max(glam::Vec2::ONE));
            self.followed = Vec3::ZERO;
            if is_skeleton {
                self.view.camera.distance *= SKELETON_MARGIN;
            }
        }
        self.view.camera.target += self.strayed - self.followed;
        self.followed = self.strayed;
        let framed = self.view.camera;
        let (response, at) = self.view.interact_freely(ui);
        if response.double_clicked() {
            self.is_steered = false;
        } else if self.view.camera != framed {
            self.is_steered = true;
        }
        let scene = self.posed.as_ref().map_or(&portrait.scene, |(scene, ..)| scene);
        let mut settings = portrait.settings;
        if is_skeleton {
            // With the camera following, only the ground shows that it travels.
            settings.grid = Some(Grid { spacing: 0.5, axis: 1 });
        }
        self.view.picture.paint(ui, &mut workspace.services.renderer, &at, scene, settings);
        at
    }

    fn variants(&mut self, ui: &mut Ui, model: &Model) {
        if let Some(chosen) = widgets::variant_dropdown(ui, model, Some(&self.variant)) {
            self.variant = chosen;
            self.posed = None;
        }
    }

    fn transport(&mut self, ui: &mut Ui, model: &Model, title: &str) {
        let label_of = |name: &str| Clip::label(title, name, model.clips.iter().map(|clip| clip.name.as_str()));
        let (glyph, name) = if self.is_playing { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
        if widgets::tool(ui, glyph, name, false).clicked() {
            self.is_playing = !self.is_playing;
            self.clip.get_or_insert_with(|| model.clips[0].name.clone());
        }
        let duration =
            model.clips.iter().find(|clip| Some(&clip.name) == self.clip.as_ref()).map_or(0.0, |clip| clip.duration);
        ui.spacing_mut().slider_width = ui.available_width() * 0.3;
        let scrubbed = ui.add(Slider::new(&mut self.time, 0.0..=duration.max(1e-3)).show_value(false));
        if scrubbed.dragged() {
            self.is_playing = false;
        }
        // A fixed width keeps the list of clips still while the time runs.
        let (readout, label) = ui.allocate_exact_size(vec2(READOUT_WIDTH, theme::ROW_HEIGHT), Sense::hover());
        let time = widgets::time_text(ui.ctx(), widgets::snap_to_frame(ui.ctx(), self.time));
        widgets::name_widget(&label, egui::WidgetType::Label, &time);
        widgets::paint_text(ui, readout, Align2::LEFT_CENTER, &time, theme::palette(ui).weak);
        let shown = self.clip.as_deref().map_or("Rest pose".to_owned(), label_of);
        let button = widgets::field_button(ui, icons::FILM_STRIP, &shown, None);
        widgets::name_widget(&button, egui::WidgetType::ComboBox, "Clip");
        let picked = widgets::picker(&button, "Search clips", |query| {
            let rest = Choice { value: None, icon: icons::PERSON, label: "Rest pose".into(), detail: String::new() };
            let clips = model.clips.iter().map(|clip| Choice {
                value: Some(clip.name.clone()),
                icon: icons::FILM_STRIP,
                label: label_of(&clip.name),
                detail: format!("{:.2} s", clip.duration),
            });
            authoring::search::Query::best([rest].into_iter().chain(clips), |choice| query.rank(&choice.label))
        });
        if let Some(clip) = picked {
            self.is_playing = clip.is_some();
            self.clip = clip;
            self.time = 0.0;
            self.posed = None;
        } else if self.is_playing && duration > 0.0 {
            self.time = (self.time + ui.input(|input| input.stable_dt.min(0.5))) % duration;
            ui.request_repaint();
        }
    }

    fn pose(&mut self, portrait: &Arc<AssetPreview>, model: &Model) {
        if let Some((_, source, time)) = &self.posed
            && Arc::ptr_eq(source, portrait)
            && *time == self.time
        {
            return;
        }
        let clip = model.clips.iter().find(|clip| Some(&clip.name) == self.clip.as_ref());
        if model.is_only_skeleton() {
            return self.pose_skeleton(portrait, model, clip);
        }
        if clip.is_none() && self.variant.0.is_empty() {
            self.posed = None;
            return;
        }
        let Some(at_rest) = model.variant_figure(&AssetRef::default(), &self.variant) else { return };
        let frame = clip.map(|clip| viewport::clip_frame(model, clip, self.time).1);
        let figure = frame.as_ref().map_or(&at_rest, |frame| frame.figure());
        let look = Look::new(figure, |slot| at_rest.slots.get(slot).cloned());
        self.posed = Some((Scene::of(look), portrait.clone(), self.time));
    }

    fn pose_skeleton(&mut self, portrait: &Arc<AssetPreview>, model: &Model, clip: Option<&Clip>) {
        let mut pose = model.rest_pose();
        if let Some(clip) = clip {
            clip.apply(self.time, &mut pose);
        }
        let bones = model.bones(&model.model_from_nodes(&pose));
        let sum: Vec3 = bones.parts.iter().map(|bone| Vec3::from(bone.figure_from_part.translation)).sum();
        let strayed = (sum / bones.parts.len() as f32 - portrait.scene.bounds().center()).with_y(0.0);
        self.strayed = if strayed.is_finite() { strayed } else { Vec3::ZERO };
        self.posed = Some((Scene::of(Look::of(bones)), portrait.clone(), self.time));
    }
}
