//! An asset on its own, framed and lit.

use std::f32::consts::FRAC_PI_2;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use engine_core::Diagnostic;
use engine_core::animation::{Animator, Graph};
use engine_core::assets::{AssetKind, Assets, Load, Sources};

use engine_core::font::LoadedFont;
use engine_core::image::Image;
use engine_core::level::Text;
use engine_core::material::{Alpha, LoadedMaterial, Map, Sampler, Surface, Wrap};
use engine_core::model::{Figure, Geometry, Model, Shape};
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4, vec3, vec4};

use crate::{Backdrop, GlError, LevelScene, Look, OrbitCamera, Renderer, Scene, Settings};

pub struct AssetPreview {
    pub scene: Scene,
    /// Only its direction and projection count until [`Self::framed`].
    pub camera: OrbitCamera,
    pub settings: Settings,
    pub subject: Subject,
    /// Faults that did not stop it from being shown.
    pub warnings: Vec<Diagnostic>,
}

/// What a portrait was loaded from.
pub enum Subject {
    None,
    Model(Box<Model>),
    Image(Arc<Image>),
    Level { entities: usize },
    Font { glyphs: usize },
}

/// A sphere whose texture goes round it twice, so that a square one is not stretched.
pub fn ball() -> &'static Arc<Figure> {
    static BALL: LazyLock<Arc<Figure>> = LazyLock::new(|| {
        let (mut geometry, rings) =
            (Geometry::default(), (0..=48).map(|ring| Vec2::from((ring as f32 * FRAC_PI_2 / 24.0).sin_cos())));
        geometry.add_lathe(&rings.map(|normal| (normal * 0.5, normal)).collect::<Vec<_>>(), 96);
        geometry.uvs[0].iter_mut().for_each(|uv| uv.x *= 2.0);
        Arc::new(Figure::single(geometry, Surface::default()))
    });
    &BALL
}

impl Load for AssetPreview {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        match AssetKind::of(path) {
            Some(AssetKind::Model) => {
                let model = Model::load(path, sources)?;
                let (portrait, warnings) = (Self::of_figure(Look::new(&model.scene, |_| None)), model.warnings.clone());
                Ok(Self { subject: Subject::Model(model.into()), warnings, ..portrait })
            }
            Some(AssetKind::Level) => {
                let loaded = engine_core::level::ResolvedLevel::load(path, sources)?;
                let level = LevelScene::loaded(&loaded.document, &mut Assets::new(sources.catalog.clone()));
                let (warnings, entities) = ([loaded.problems, level.problems()].concat(), loaded.document.len());
                Ok(Self { subject: Subject::Level { entities }, warnings, ..Self::of_scene(level.scene) })
            }
            Some(AssetKind::Material) => {
                let material = LoadedMaterial::load(path, sources)?;
                let look = Look::new(ball(), |_| Some(material.surface.clone()));
                Ok(Self { warnings: material.warnings, ..Self::of_figure(look) })
            }
            Some(AssetKind::Graph) => {
                let animator = Animator::new(Arc::new(Graph::load(path, sources)?));
                Ok(Self {
                    warnings: animator.graph().problems.clone(),
                    ..Self::of_figure(Look::new(&Arc::new(animator.figure()), |_| None))
                })
            }
            Some(AssetKind::Texture) => {
                let image = Arc::<Image>::load(path, sources)?;
                Ok(Self { subject: Subject::Image(image.clone()), ..Self::of_image(image) })
            }
            Some(AssetKind::Font) | None => LoadedFont::load(path, sources).map(|font| Self::of_font(&font)),
            _ => Err(Diagnostic::error(path, "this kind of file cannot be drawn")),
        }
    }
}

/// A model in one frame of a clip, to be skinned as it is drawn.
pub fn clip_frame(model: &Model, clip: &engine_core::model::Clip, time: f32) -> (Vec<Affine3A>, Arc<Look>) {
    let mut pose = model.rest_pose();
    clip.apply(time, &mut pose);
    let placed = model.model_from_nodes(&pose);
    let figure = Arc::new(model.for_renderer(&placed, |node| pose.morph_weights(node)));
    (placed, Look::new(&figure, |_| None))
}

impl AssetPreview {
    pub fn of_scene(scene: Scene) -> Self {
        let settings = Settings { backdrop: Backdrop::Color(vec4(0.17, 0.18, 0.205, 1.0)), ..Settings::default() };
        Self { scene, camera: OrbitCamera::default(), settings, subject: Subject::None, warnings: Vec::new() }
    }

    /// A flat figure is seen from the side that shows it.
    pub fn of_figure(look: Arc<Look>) -> Self {
        let size = look.bounds().size();
        let mut portrait = Self::of_scene(Scene::of(look));
        if size.z < size.x.min(size.y) * 0.15 {
            (portrait.camera.yaw, portrait.camera.pitch) = (0.25, -0.15);
        }
        portrait
    }

    /// A specimen: its first letters and digits, or whatever else it has.
    pub fn of_font(font: &LoadedFont) -> Self {
        let seen: Vec<_> = font.characters().into_iter().filter(|it| !it.is_whitespace() && !it.is_control()).collect();
        let kinds = [char::is_uppercase, char::is_lowercase, char::is_numeric];
        let rows = kinds.map(|is_kind| seen.iter().copied().filter(|it| is_kind(*it)).take(6).collect::<String>());
        let rows: Vec<_> = rows.into_iter().filter(|row| !row.is_empty()).collect();
        let rows = if rows.is_empty() { seen.chunks(6).take(3).map(String::from_iter).collect() } else { rows };
        let figure = font.figure(&Text { text: rows.join("\n"), ..Text::default() });
        let mut portrait = Self::of_figure(Look::new(&Arc::new(figure), |_| None));
        portrait.camera.view_from(Vec3::Z);
        Self { warnings: font.warnings.clone(), subject: Subject::Font { glyphs: font.characters().len() }, ..portrait }
    }

    pub fn of_image(image: Arc<Image>) -> Self {
        let scale = vec3(image.width as f32 / image.height as f32, 1.0, 1.0);
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], nearest_when_magnified: true, ..Sampler::default() };
        let base_color_map = Some(Map { sampler, ..Map::new(image) });
        let surface =
            Surface { base_color: Vec4::ONE, base_color_map, unlit: true, alpha: Alpha::Blend, ..Surface::default() };
        let mut figure = Figure::single(Shape::Plane.geometry(), surface);
        figure.parts[0].figure_from_part = Affine3A::from_scale(scale) * Affine3A::from_rotation_x(FRAC_PI_2);
        let mut portrait = Self::of_figure(Look::new(&Arc::new(figure), |_| None));
        portrait.camera.view_from(Vec3::Z);
        portrait
    }

    /// The camera, moved so that everything fits a picture of `size`.
    pub fn framed(&self, size: Vec2) -> OrbitCamera {
        let mut camera = self.camera;
        camera.fit(&self.scene, size);
        camera
    }

    pub fn draw(&self, renderer: &mut Renderer, size: UVec2) -> Result<image::RgbaImage, GlError> {
        renderer.image(&self.scene, &self.framed(size.as_vec2()).camera_view(size.as_vec2()), &self.settings)
    }
}
