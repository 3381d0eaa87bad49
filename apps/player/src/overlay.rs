//! What the walk test draws that is no part of the game: the walker's figure, and the hint of the keys.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use engine_core::Bounds;
use engine_core::assets::{Assets, Catalog};
use engine_core::document::RecordId;
use engine_core::files::MemoryFiles;
use engine_core::font::LoadedFont;
use engine_core::level::{Facing, Text};
use engine_core::material::{Alpha, Surface};
use engine_core::model::{Figure, Geometry, Shape};
use engine_core::runtime::{Game, Look};
use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use viewport::Scene;

use crate::walk::WalkTest;

/// The demo's font, since a project need not have one.
const FONT: &str = "fonts/rounded.font.ron";
const FONT_FILES: [(&str, &[u8]); 4] = [
    (FONT, include_bytes!("../../../assets/fonts/rounded.font.ron")),
    ("fonts/rounded.font.ron.handle", include_bytes!("../../../assets/fonts/rounded.font.ron.handle")),
    ("fonts/rounded_0.png", include_bytes!("../../../assets/fonts/rounded_0.png")),
    ("fonts/rounded_0.png.handle", include_bytes!("../../../assets/fonts/rounded_0.png.handle")),
];

#[derive(Default)]
pub struct Overlay {
    font: Option<Arc<LoadedFont>>,
    hint: Option<String>,
    /// With the height and the radius that it was made for.
    figure: Option<(Vec2, Arc<Look>)>,
    world_from_figure: Option<Affine3A>,
}

impl Overlay {
    pub fn update(&mut self, scene: &mut Scene, game: &Game, test: Option<&WalkTest>) {
        self.update_hint(scene, test.and_then(|test| test.hint(game)));
        self.update_figure(scene, game, test.and_then(|test| test.shot.world_from_figure));
    }

    fn update_hint(&mut self, scene: &mut Scene, hint: Option<String>) {
        if self.hint == hint {
            return;
        }
        self.font = self.font.take().or_else(load_font);
        let look = hint.as_deref().zip(self.font.as_deref()).map(|(words, font)| hint_look(words, font));
        scene.set(RecordId::derived(b"the walk test's hint"), Affine3A::IDENTITY, look, None);
        self.hint = hint;
    }

    fn update_figure(&mut self, scene: &mut Scene, game: &Game, place: Option<Affine3A>) {
        let walker = &game.settings().walker;
        let size = vec2(walker.height, walker.radius.min(walker.height / 2.0));
        let is_resized = self.figure.take_if(|(made_for, _)| *made_for != size).is_some();
        if self.world_from_figure == place && !is_resized {
            return;
        }
        let (_, look) = self.figure.get_or_insert_with(|| (size, figure_look(size.x, size.y)));
        let shown = place.map(|_| look.clone());
        scene.set(RecordId::derived(b"the walk test's figure"), place.unwrap_or_default(), shown, None);
        self.world_from_figure = place;
    }
}

fn load_font() -> Option<Arc<LoadedFont>> {
    let mut files = MemoryFiles::default();
    for (path, bytes) in FONT_FILES {
        files.insert(format!("hint/{path}"), bytes);
    }
    let (catalog, _) = Catalog::read_from(Arc::new(files), "hint".as_ref());
    let id = catalog.at(FONT)?.id;
    let mut assets = Assets::new(catalog.into());
    let font = assets.load(id);
    assets.wait();
    font.get()
}

/// Adds a part with a material of its own.
fn add_part(figure: &mut Figure, geometry: Geometry, surface: Surface, facing: Facing) {
    let mut single = Figure::single(geometry, surface);
    for part in &mut single.parts {
        part.slot += figure.slots.len();
        part.facing = facing;
    }
    figure.parts.append(&mut single.parts);
    figure.slots.append(&mut single.slots);
}

fn painted(base_color: Vec4) -> Surface {
    Surface { base_color, ..Surface::default() }
}

/// White on a dark plate, so that it reads against any level.
fn hint_look(words: &str, font: &LoadedFont) -> Arc<Look> {
    let facing = Facing::Screen { anchor: vec2(0.5, 0.96) };
    let mut figure = font.figure(&Text { text: words.into(), size: 0.4, facing, ..Text::default() });
    let bounds: Bounds = figure.parts.iter().map(|part| part.geometry.bounds()).collect();
    let Bounds { min, max } = bounds.grown(vec3(0.25, 0.15, 0.0));
    let mut plate = Geometry::default();
    plate.add_face(&[min, min.with_x(max.x), max, max.with_x(min.x)].map(|corner| (corner, Vec2::ZERO)));
    let surface = Surface { alpha: Alpha::Blend, unlit: true, ..painted(vec4(0.0, 0.0, 0.0, 0.85)) };
    add_part(&mut figure, plate, surface, facing);
    figure.parts.rotate_right(1);
    Look::of(figure)
}

/// The capsule that collides, with a belt at its middle and a visor on its front.
fn figure_look(height: f32, radius: f32) -> Arc<Look> {
    const RINGS: u8 = 8;
    let on_cap = |center: f32, first: f32| {
        (0..=RINGS).map(move |ring| {
            let normal = Vec2::from_angle(first - FRAC_PI_2 * f32::from(ring) / f32::from(RINGS));
            (vec2(0.0, center) + normal * radius, normal)
        })
    };
    let profile: Vec<_> = on_cap(height - radius, FRAC_PI_2).chain(on_cap(radius, 0.0)).collect();
    let mut body = Geometry::default();
    body.add_lathe(&profile, 24);

    let placed = |shape: Shape, size: Vec3, center: Vec3| {
        let figure_from_shape = Affine3A::from_translation(center) * Affine3A::from_scale(size * radius);
        shape.figure().parts[0].geometry.transformed(&figure_from_shape)
    };
    let mut trim = placed(Shape::Cylinder, vec3(2.04, 0.3, 2.04), Vec3::Y * height / 2.0);
    trim.append(&placed(Shape::Sphere, vec3(1.5, 0.7, 1.2), vec3(0.0, height - radius, -0.45 * radius)));

    let mut figure = Figure::default();
    add_part(&mut figure, body, painted(vec4(0.9, 0.35, 0.06, 1.0)), Facing::Fixed);
    add_part(&mut figure, trim, painted(vec4(0.03, 0.04, 0.06, 1.0)), Facing::Fixed);
    Look::of(figure)
}
