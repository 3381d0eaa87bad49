//! The live preview, beside the saved version if asked.

mod backdrop;
mod exhibit;
mod toolbar;
mod wearer;

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Align2, DragAndDrop, Rect, Response, Ui, vec2};
use engine_core::assets::{Asset, AssetId, AssetKind, Load};
use engine_core::level::{AmbientOcclusion, Background, Bloom, Environment};
use engine_core::material::LoadedMaterial;
use engine_core::model::Model;
use shell::{DraggedAssets, Workspace, theme, widgets};
use viewport::widget::{Placement, View};
use viewport::{Look, OrbitCamera, Scene, SceneEnvironment, Settings, Sky};

use self::exhibit::Exhibit;
use self::wearer::Wearer;
use crate::live::Live;
use crate::stage::{Body, Lighting, Stage};
use crate::subject::Subject;

/// How far ambient occlusion reaches, in radii of the body.
const OCCLUSION_REACH: f32 = 0.3;

#[derive(Default)]
pub struct ViewPanel {
    view: View,
    wearer: Option<Wearer>,
    /// Of one picture, when it was last drawn.
    size: glam::Vec2,
    pub edited: Exhibit,
    saved: Exhibit,
    model: Option<Asset<Model>>,
    sky: Option<Asset<Sky>>,
    saved_material: Option<Asset<LoadedMaterial>>,
}

/// Keeps `slot` holding the asset `id`, and gives it once it has loaded.
fn hold<T: Load>(slot: &mut Option<Asset<T>>, workspace: &mut Workspace, id: Option<AssetId>) -> Option<Arc<T>> {
    *slot = id.filter(|id| workspace.catalog().entry(*id).is_some()).map(|id| workspace.project.assets.load(id));
    slot.as_ref()?.get()
}

impl ViewPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        live: &mut Live,
        stage: &mut Stage,
        subject: &mut Subject,
    ) {
        let body = subject.body(stage);
        stage.frame_if_new(&body);
        let model_id = if let Body::Model(model) = &body { Some(model.id) } else { None };
        let model = hold(&mut self.model, workspace, model_id);
        let slots = model.as_ref().and_then(|model| subject.slot_names(model, &live.line));
        let kept = self.wearer.take().filter(|wearer| wearer.is_for(&body, model.as_ref(), slots.as_ref()));
        let wearer = kept.unwrap_or_else(|| Wearer::new(body, model, slots));
        widgets::toolbar(ui, |ui| {
            toolbar::bodies(ui, workspace, stage, subject);
            if let Some((id, model)) = model_id.zip(wearer.model.as_deref()) {
                toolbar::slots(ui, workspace, subject, &wearer, id, model);
            }
            toolbar::light_and_picture(ui, workspace, stage);
        });
        let compares = self.dress(workspace, live, stage, &wearer);
        self.wearer = Some(wearer);
        self.paint(ui, workspace, stage, compares);
    }

    /// Brings the exhibits up to date. Returns whether the saved version is one of them.
    fn dress(&mut self, workspace: &mut Workspace, live: &mut Live, stage: &Stage, wearer: &Wearer) -> bool {
        let saved_id = if stage.compares { workspace.document_id() } else { None };
        let saved = hold(&mut self.saved_material, workspace, saved_id);
        let is_see_through =
            live.surface.is_see_through() || saved.as_ref().is_some_and(|it| it.surface.is_see_through());
        let has_backdrop = stage.backdrop && is_see_through;
        let slots = wearer.model.iter().flat_map(|model| &model.material_slots);
        let files: BTreeMap<_, _> = slots.filter_map(|slot| Some((&slot.name, slot.file?))).collect();
        let edited = live.surface.clone();
        let surfaces = wearer.surfaces(&edited, |own| live.unsaved_surface(workspace, *files.get(&own.name)?));
        self.edited.dress(&wearer.figure, &surfaces, has_backdrop);
        let environment = self.environment(workspace, stage);
        self.edited.scene.set_environment(environment.clone());
        if let Some(saved) = &saved {
            self.saved.dress(&wearer.figure, &wearer.surfaces(&saved.surface, |_| None), has_backdrop);
            self.saved.scene.set_environment(environment);
        }
        saved.is_some()
    }

    fn paint(&mut self, ui: &mut Ui, workspace: &mut Workspace, stage: &mut Stage, compares: bool) {
        let halves = if compares { 2.0 } else { 1.0 };
        let size = glam::vec2(ui.available_width() / halves, ui.available_height()).max(glam::Vec2::ONE);
        self.size = size;
        let (response, whole) = self.navigate(ui, stage, size);

        let settings = Settings { mode: stage.mode, ..Settings::default() };
        let camera = self.view.camera;
        let mut paint = |exhibit: &mut Exhibit, rect: Rect, caption: &str| {
            exhibit.picture.paint(
                ui,
                &mut workspace.services.renderer,
                &Placement::new(ui, rect, |size| camera.camera_view(size)),
                &exhibit.scene,
                settings,
            );
            paint_caption(ui, rect, caption);
        };
        if compares {
            let (left, right) = whole.rect.split_left_right_at_fraction(0.5);
            paint(&mut self.saved, left.with_max_x(left.right() - 1.0), "Saved");
            paint(&mut self.edited, right.with_min_x(right.left() + 1.0), "Edited");
        } else {
            paint(&mut self.edited, whole.rect, "");
        }
        accept_drop(ui, &response, workspace);
    }

    /// A camera that frames the parts which show the material. `None` if there are none.
    pub fn camera_for_slot(&self) -> Option<OrbitCamera> {
        let figure = Some(self.wearer.as_ref()?.dressed_parts()).filter(|figure| !figure.parts.is_empty())?;
        Some(framing(&Scene::of(Look::of(figure)), self.size))
    }

    /// A drag moves the camera, or with Ctrl turns the light. `size` is that of one picture.
    fn navigate(&mut self, ui: &mut Ui, stage: &mut Stage, size: glam::Vec2) -> (Response, Placement) {
        let kept = stage.camera.filter(|camera| camera.position().is_finite());
        let before = kept.unwrap_or_else(|| framing(&self.edited.body, size));
        self.view.camera = before;
        let (response, whole) = self.view.interact_freely(ui);
        if response.dragged() && ui.input(|input| input.modifiers.command) {
            self.view.camera = before;
            stage.turn = (stage.turn + response.drag_delta().x * 0.5).rem_euclid(360.0);
        } else if self.view.camera != before {
            stage.camera = Some(self.view.camera);
        }
        (response, whole)
    }

    fn environment(&mut self, workspace: &mut Workspace, stage: &Stage) -> SceneEnvironment {
        let panorama =
            hold(&mut self.sky, workspace, if let Lighting::Panorama(id) = stage.lighting { Some(id) } else { None });
        let sky = if stage.lighting == Lighting::Studio { Some(Sky::studio().clone()) } else { panorama };
        let Stage { turn: rotation, exposure, blur, .. } = *stage;
        let radius = (self.edited.body.bounds().radius() * OCCLUSION_REACH).max(0.001);
        let settings = Environment {
            rotation,
            exposure,
            tone_mapping: stage.tone_mapping(),
            bloom: stage.bloom.then(Bloom::default),
            ambient_occlusion: stage.occlusion.then(|| AmbientOcclusion { radius, ..AmbientOcclusion::default() }),
            background: Background::Sky { blur },
            ..Environment::default()
        };
        SceneEnvironment { settings, is_complete: sky.is_some(), sky }
    }
}

fn paint_caption(ui: &Ui, picture: Rect, caption: &str) {
    let at = picture.center_bottom() - vec2(0.0, 10.0);
    let shadow = at + vec2(1.0, 1.0);
    ui.painter().text(shadow, Align2::CENTER_BOTTOM, caption, theme::bold_font(), egui::Color32::BLACK);
    ui.painter().text(at, Align2::CENTER_BOTTOM, caption, theme::bold_font(), egui::Color32::WHITE);
}

fn framing(scene: &Scene, size: glam::Vec2) -> OrbitCamera {
    let is_flat = scene.bounds().size().y < 1e-3;
    let mut camera = OrbitCamera { yaw: 0.45, pitch: if is_flat { -0.9 } else { -0.3 }, ..OrbitCamera::default() };
    camera.fit(scene, size);
    OrbitCamera { distance: camera.distance * 1.08, ..camera }
}

/// One asset is used as a double click would; several textures or a folder become a material.
fn accept_drop(ui: &Ui, response: &Response, workspace: &mut Workspace) {
    let is_usable = |path: &String| {
        AssetKind::of(path).map_or(workspace.project.index().file(path).is_dir(), |kind| kind != AssetKind::Level)
    };
    if let Some(dragged) =
        DragAndDrop::payload::<DraggedAssets>(ui.ctx()).filter(|dragged| dragged.paths().iter().any(is_usable))
    {
        widgets::drop_highlight(ui, response.rect, response.contains_pointer());
        if response.dnd_release_payload::<DraggedAssets>().is_some() {
            workspace.use_textures(dragged.paths().to_vec());
        }
    }
}
