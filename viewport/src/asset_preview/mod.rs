//! An asset on its own, framed and lit.

mod cameras;

use std::f32::consts::FRAC_PI_2;
use std::path::Path;
use std::sync::{Arc, LazyLock};

pub use cameras::NamedCamera;
use engine_core::Diagnostic;
use engine_core::animation::{Animator, Graph};
use engine_core::assets::{AssetKind, Assets, Catalog, Load, Sources};
use engine_core::document::Document;
use engine_core::font::LoadedFont;
use engine_core::image::{Image, ImageUse};
use engine_core::level::{Environment, Hierarchy, ResolvedLevel, Text};
use engine_core::material::{Alpha, LoadedMaterial, Map, Sampler, Surface, Wrap};
use engine_core::model::{Clip, Figure, Geometry, Model, Shape};
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4, vec3, vec4};

use crate::{
    Backdrop, BakedProbes, CameraView, GlError, LevelScene, Look, OrbitCamera, Renderer, Scene, SceneEnvironment,
    Settings,
};

/// A scene that shows one asset, for a thumbnail, a preview panel or `quintet render`.
pub struct AssetPreview {
    /// The asset, at the origin.
    pub scene: Scene,
    /// Only its direction and projection count until [`Self::framed`].
    pub camera: OrbitCamera,
    /// The asset's own cameras.
    pub cameras: Vec<NamedCamera>,
    /// How to draw it.
    pub settings: Settings,
    /// For telling facts about it.
    pub subject: Subject,
    /// Faults that did not stop it from being shown.
    pub warnings: Vec<Diagnostic>,
}

/// What a preview was loaded from.
pub enum Subject {
    /// Something with no more to tell, such as a material.
    None,
    /// A model, with its nodes and clips.
    Model(Box<Model>),
    /// A texture, as it was decoded.
    Image(Arc<Image>),
    /// A level or a prefab.
    Level {
        /// Counting those that its prefabs supply.
        entities: usize,
    },
    /// A font, shown as a specimen.
    Font {
        /// How many characters it has.
        glyphs: usize,
    },
}

/// A sphere whose texture goes round it twice, so that a square one is not stretched.
pub fn ball() -> &'static Arc<Figure> {
    static BALL: LazyLock<Arc<Figure>> = LazyLock::new(|| {
        let normals = (0..=48).map(|ring| Vec2::from((ring as f32 * FRAC_PI_2 / 24.0).sin_cos()));
        let profile: Vec<_> = normals.map(|normal| (normal * 0.5, normal)).collect();
        let mut geometry = Geometry::default();
        geometry.add_lathe(&profile, 96);
        for uv in &mut geometry.uvs[0] {
            uv.x *= 2.0;
        }
        Arc::new(Figure::single(geometry, Surface::default()))
    });
    &BALL
}

/// Up to three rows of six characters.
fn specimen_of(font: &LoadedFont) -> String {
    let mut visible: Vec<char> = font.characters().into_iter().collect();
    visible.retain(|character| !character.is_whitespace() && !character.is_control());
    let mut rows: Vec<String> = Vec::new();
    for is_kind in [char::is_uppercase, char::is_lowercase, char::is_numeric] {
        rows.push(visible.iter().copied().filter(|character| is_kind(*character)).take(6).collect());
    }
    rows.retain(|row| !row.is_empty());
    if rows.is_empty() {
        rows = visible.chunks(6).take(3).map(String::from_iter).collect();
    }
    rows.join("\n")
}

impl Load for AssetPreview {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        match AssetKind::of(path) {
            Some(AssetKind::Model) => Model::load(path, sources).map(Self::of_model),
            Some(AssetKind::Level) => {
                let mut preview = Self::of_level(ResolvedLevel::load(path, sources)?, sources);
                preview.scene.probes.use_baked(&BakedProbes::load(path, sources)?);
                Ok(preview)
            }
            Some(AssetKind::Material) => LoadedMaterial::load(path, sources).map(Self::of_material),
            Some(AssetKind::Graph) => Graph::load(path, sources).map(Self::of_graph),
            Some(AssetKind::Texture) => {
                // The file's own numbers, also where it says that they are not sRGB.
                let image = sources.read_image(path, ImageUse { is_color: false, ..ImageUse::PICTURE })?;
                Ok(Self { subject: Subject::Image(image.clone()), ..Self::of_image(image) })
            }
            Some(AssetKind::Font) | None => LoadedFont::load(path, sources).map(|font| Self::of_font(&font)),
            _ => Err(Diagnostic::error(path, "this kind of file cannot be drawn")),
        }
    }
}

/// A model in one frame of a clip: where each node is in the model, and a look to be skinned as it is drawn.
pub fn clip_frame(model: &Model, clip: &Clip, time: f32) -> (Vec<Affine3A>, Arc<Look>) {
    let mut pose = model.rest_pose();
    clip.apply(time, &mut pose);
    let placed = model.model_from_nodes(&pose);
    let figure = if model.is_only_skeleton() {
        model.bones(&placed)
    } else {
        model.for_renderer(&placed, |node| pose.morph_weights(node))
    };
    (placed, Look::of(figure))
}

/// The bones of a model that has no meshes. It is halfway through its first clip, as captures all look alike at rest.
fn skeleton_look(model: &Model) -> Arc<Look> {
    match model.clips.first() {
        Some(clip) => clip_frame(model, clip, clip.duration / 2.0).1,
        None => Look::of(model.bones(&model.model_from_nodes(&model.rest_pose()))),
    }
}

impl AssetPreview {
    /// Whether one can be loaded from a file of this kind.
    pub fn can_show(kind: AssetKind) -> bool {
        use AssetKind::{Font, Graph, Level, Material, Model, Texture};
        matches!(kind, Model | Level | Material | Graph | Texture | Font)
    }

    fn of_model(model: Model) -> Self {
        let look = if model.is_only_skeleton() { skeleton_look(&model) } else { Look::new(&model.scene, |_| None) };
        let preview = Self::of_figure(look);
        let cameras = cameras::of_model(&model);
        Self { cameras, warnings: model.warnings.clone(), subject: Subject::Model(model.into()), ..preview }
    }

    fn of_level(level: ResolvedLevel, sources: &Sources) -> Self {
        let preview = Self::of_document(&level.document, sources.catalog.clone());
        Self { warnings: [level.problems, preview.warnings].concat(), ..preview }
    }

    /// A level that holds what its prefabs supply. It waits for the level's assets.
    pub fn of_document(level: &Document, catalog: Arc<Catalog>) -> Self {
        let mut assets = Assets::new(catalog);
        let mut hierarchy = Hierarchy::new(level);
        let drawn = LevelScene::loaded_with(level, &mut hierarchy, &mut assets);
        let cameras = cameras::of_level(level, &hierarchy, &assets);
        let warnings = drawn.problems();
        Self { cameras, warnings, subject: Subject::Level { entities: level.len() }, ..Self::of_scene(drawn.scene) }
    }

    fn of_material(material: LoadedMaterial) -> Self {
        let look = Look::new(ball(), |_| Some(material.surface.clone()));
        let mut preview = Self::of_figure(look);
        // A ball has no corners, so occlusion would only take time.
        let settings = Environment { ambient_occlusion: None, ..Environment::with_effects() };
        preview.scene.set_environment(SceneEnvironment { settings, ..SceneEnvironment::default() });
        Self { warnings: material.warnings, ..preview }
    }

    fn of_graph(graph: Graph) -> Self {
        let animator = Animator::new(Arc::new(graph));
        let model = &animator.graph().model;
        let figure = if model.is_only_skeleton() { model.bones(animator.joints()) } else { animator.figure() };
        Self { warnings: animator.graph().problems.clone(), ..Self::of_figure(Look::of(figure)) }
    }

    /// Seen from the default direction, on a grey backdrop.
    pub fn of_scene(scene: Scene) -> Self {
        let settings = Settings { backdrop: Backdrop::Color(vec4(0.17, 0.18, 0.205, 1.0)), ..Settings::default() };
        Self {
            scene,
            camera: OrbitCamera::default(),
            cameras: Vec::new(),
            settings,
            subject: Subject::None,
            warnings: Vec::new(),
        }
    }

    /// A flat figure is seen from the side that shows it.
    pub fn of_figure(look: Arc<Look>) -> Self {
        let size = look.bounds().size();
        let mut preview = Self::of_scene(Scene::of(look));
        if size.z < size.x.min(size.y) * 0.15 {
            preview.camera.yaw = 0.25;
            preview.camera.pitch = -0.15;
        }
        preview
    }

    /// A specimen: its first letters and digits, or whatever else it has.
    pub fn of_font(font: &LoadedFont) -> Self {
        let figure = font.figure(&Text { text: specimen_of(font), ..Text::default() });
        let mut preview = Self::of_figure(Look::of(figure));
        preview.camera.view_from(Vec3::Z);
        Self { warnings: font.warnings.clone(), subject: Subject::Font { glyphs: font.characters().len() }, ..preview }
    }

    /// An unlit rectangle that faces the camera.
    pub fn of_image(image: Arc<Image>) -> Self {
        let scale = vec3(image.width as f32 / image.height as f32, 1.0, 1.0);
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], nearest_when_magnified: true, ..Sampler::default() };
        let base_color_map = Some(Map { sampler, ..Map::new(image) });
        let surface =
            Surface { base_color: Vec4::ONE, base_color_map, unlit: true, alpha: Alpha::Blend, ..Surface::default() };
        let mut figure = Figure::single(Shape::Plane.geometry(), surface);
        figure.parts[0].figure_from_part = Affine3A::from_scale(scale) * Affine3A::from_rotation_x(FRAC_PI_2);
        let mut preview = Self::of_figure(Look::of(figure));
        preview.camera.view_from(Vec3::Z);
        preview
    }

    /// The camera, moved so that everything fits a picture of `size`.
    pub fn framed(&self, size: Vec2) -> OrbitCamera {
        let mut camera = self.camera;
        camera.fit(&self.scene, size);
        camera
    }

    /// The one of its cameras that `name` means, or else why there is none.
    pub fn camera_named(&self, name: &str) -> Result<&NamedCamera, String> {
        cameras::find(&self.cameras, name)
    }

    /// How to draw a picture of `size` pixels: framed, or else `from` a view and with its own background, as in a game.
    pub fn shot(&self, from: Option<CameraView>, size: UVec2) -> (CameraView, Settings) {
        let size = size.as_vec2();
        match from {
            Some(view) => (CameraView { size, ..view }, Settings { backdrop: Backdrop::Sky, ..self.settings }),
            None => (self.framed(size).camera_view(size), self.settings),
        }
    }

    /// Draws it, framed, into a picture of `size` pixels.
    pub fn draw(&self, renderer: &mut Renderer, size: UVec2) -> Result<image::RgbaImage, GlError> {
        let (view, settings) = self.shot(None, size);
        renderer.image(&self.scene, &view, &settings)
    }
}
