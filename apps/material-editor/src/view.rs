//! The live preview, beside the saved version if asked.

use std::sync::Arc;

use authoring::search::Query;
use egui::{Align, Align2, Button, DragAndDrop, Layout, Popup, PopupCloseBehavior, Rect, Response, Slider, Ui, vec2};
use engine_core::Reflect;
use engine_core::assets::{Asset, AssetId, AssetKind, Load};
use engine_core::level::{Background, Environment, ToneMapping};
use engine_core::material::{LoadedMaterial, Surface};
use engine_core::model::{Figure, Model, Shape};
use shell::widgets::{self, Choice};
use shell::{DraggedAssets, Workspace, icons, theme};
use viewport::widget::{Picture, Placement, View};
use viewport::{Look, OrbitCamera, Scene, SceneEnvironment, Settings, Sky};

use crate::live::Live;
use crate::stage::{BODIES, Body, Lighting, Stage, is_panorama};

/// The preview's body with one version of the material on it.
#[derive(Default)]
struct Exhibit {
    scene: Scene,
    shown: Option<(Arc<Figure>, Arc<Surface>)>,
    picture: Picture,
}

#[derive(Default)]
pub struct ViewPanel {
    view: View,
    edited: Exhibit,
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

impl Exhibit {
    fn dress(&mut self, figure: &Arc<Figure>, surface: &Arc<Surface>, environment: SceneEnvironment) {
        if !self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(&shown.0, figure) && Arc::ptr_eq(&shown.1, surface)) {
            self.scene = Scene::of(Look::new(figure, |_| Some(surface.clone())));
            self.shown = Some((figure.clone(), surface.clone()));
        }
        self.scene.set_environment(environment);
    }
}

impl ViewPanel {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, live: &Live, stage: &mut Stage) {
        widgets::toolbar(ui, |ui| toolbar(ui, workspace, stage));
        let figure = self.figure(workspace, stage);
        let environment = self.environment(workspace, stage);
        let saved_id = if stage.compares { workspace.document_id() } else { None };
        let saved = hold(&mut self.saved_material, workspace, saved_id);
        self.edited.dress(&figure, &live.surface, environment.clone());

        let halves = if saved.is_some() { 2.0 } else { 1.0 };
        let size = glam::vec2(ui.available_width() / halves, ui.available_height()).max(glam::Vec2::ONE);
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
        match saved {
            Some(saved) => {
                let (left, right) = whole.rect.split_left_right_at_fraction(0.5);
                self.saved.dress(&figure, &saved.surface, environment);
                paint(&mut self.saved, left.with_max_x(left.right() - 1.0), "Saved");
                paint(&mut self.edited, right.with_min_x(right.left() + 1.0), "Edited");
            }
            None => paint(&mut self.edited, whole.rect, ""),
        }
        accept_drop(ui, &response, workspace);
    }

    /// A drag moves the camera, or with Ctrl turns the light. `size` is that of one picture.
    fn navigate(&mut self, ui: &mut Ui, stage: &mut Stage, size: glam::Vec2) -> (Response, Placement) {
        let kept = stage.camera.filter(|camera| camera.position().is_finite());
        let before = kept.unwrap_or_else(|| framing(&self.edited.scene, size));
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

    fn figure(&mut self, workspace: &mut Workspace, stage: &Stage) -> Arc<Figure> {
        let (shape, model) = match &stage.body {
            Body::Shape(shape) => (Shape::ALL.get(*shape).filter(|shape| **shape != Shape::Sphere), None),
            Body::Model(model) => (None, Some(model)),
        };
        let loaded = hold(&mut self.model, workspace, model.map(|model| model.id));
        let own = loaded.as_ref().zip(model).and_then(|(loaded, model)| loaded.figure(model));
        own.or(shape.map(|shape| shape.figure())).unwrap_or(viewport::ball()).clone()
    }

    fn environment(&mut self, workspace: &mut Workspace, stage: &Stage) -> SceneEnvironment {
        let panorama =
            hold(&mut self.sky, workspace, if let Lighting::Panorama(id) = stage.lighting { Some(id) } else { None });
        let sky = if stage.lighting == Lighting::Studio { Some(Sky::studio().clone()) } else { panorama };
        let Stage { turn: rotation, exposure, tone_mapping, blur, .. } = *stage;
        let settings = Environment {
            rotation,
            exposure,
            tone_mapping,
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

/// The `fixed` choices and the assets whose path `fits`, ranked by `query`.
fn choices<T>(
    workspace: &Workspace,
    query: &Query,
    fixed: Vec<Choice<T>>,
    fits: impl Fn(&str) -> bool,
    value: impl Fn(AssetId) -> T,
) -> Vec<Choice<T>> {
    let assets = workspace.catalog().entries().filter(|entry| fits(&entry.path)).map(|entry| Choice {
        value: value(entry.id),
        icon: theme::kind_icon(entry.kind),
        label: AssetKind::title(&entry.path).to_owned(),
        detail: entry.path.clone(),
    });
    Query::best(fixed.into_iter().chain(assets), |choice| query.rank_in(&choice.label, &choice.detail))
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace, stage: &mut Stage) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (_, name, ..) in BODIES {
        workspace.window.tool_button(ui, name.id);
    }
    let model = if let Body::Model(model) = &stage.body { Some(workspace.asset_name(model)) } else { None };
    let button = ui
        .add(Button::selectable(model.is_some(), model.unwrap_or("Model…".into())))
        .on_hover_text("Preview on any model in the project");
    let is_model = |path: &str| AssetKind::of(path) == Some(AssetKind::Model);
    if let Some(body) = widgets::picker(&button, "Search models", |query| {
        choices(workspace, query, Vec::new(), is_model, |id| Body::Model(id.into()))
    }) {
        stage.set_body(body);
    }
    ui.separator();
    let name = if let Lighting::Panorama(id) = stage.lighting {
        workspace.asset_name(&id.into())
    } else {
        format!("{:?}", stage.lighting)
    };
    let button = widgets::flat_button(ui, icons::CLOUD_SUN, &name, "The light");
    widgets::name_widget(&button, egui::WidgetType::ComboBox, "Environment");
    let built_in = |value, icon| Choice { value, icon, label: format!("{value:?}"), detail: "built in".into() };
    let fixed = vec![built_in(Lighting::Daylight, icons::SUN), built_in(Lighting::Studio, icons::LAMP)];
    stage.lighting = widgets::picker(&button, "Search environments", |query| {
        choices(workspace, query, fixed, is_panorama, Lighting::Panorama)
    })
    .unwrap_or(stage.lighting);
    ui.spacing_mut().slider_width = 90.0;
    let turn = ui
        .add(Slider::new(&mut stage.turn, 0.0..=360.0).show_value(false))
        .on_hover_text("Turn the light  (Ctrl+drag)");
    widgets::name_widget(&turn, egui::WidgetType::Slider, "Turn the light");
    let settings = Popup::menu(&widgets::tool(ui, icons::APERTURE, "Exposure and tone mapping", stage.exposure != 0.0));
    settings.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| picture_settings(ui, stage));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        for id in ["compare_with_saved_version", "frame_preview"] {
            workspace.window.tool_button(ui, id);
        }
        shell::view_mode_button(ui, workspace, stage.mode);
    });
}

fn picture_settings(ui: &mut Ui, stage: &mut Stage) {
    ui.add(Slider::new(&mut stage.exposure, -4.0..=4.0).step_by(0.1).text("Exposure"));
    ui.add(Slider::new(&mut stage.blur, 0.0..=1.0).step_by(0.05).text("Background blur"));
    ui.separator();
    let schema = ToneMapping::schema();
    for choice in [ToneMapping::Neutral, ToneMapping::Aces, ToneMapping::Reinhard, ToneMapping::Off] {
        if let Some(variant) = choice.to_value().as_variant().and_then(|(name, _)| schema.variant(name)) {
            ui.radio_value(&mut stage.tone_mapping, choice, variant.about.label.as_str())
                .on_hover_text(variant.about.doc.as_str());
        }
    }
}
