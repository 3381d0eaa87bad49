//! A scene, a view of it and a renderer, asked about by places in the world.
#![allow(dead_code, reason = "each test program uses a part of it")]

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::level::{Camera, Projection};
use engine_core::material::Surface;
use engine_core::model::{Figure, Geometry, Shape};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use image::RgbaImage;
use viewport::{Backdrop, CameraView, Hit, Look, OrbitCamera, RenderTarget, Renderer, Scene, Settings};

/// In pixels. A flat view shows ten metres.
pub const SIDE: f32 = 100.0;

pub struct Stage {
    pub renderer: Renderer,
    pub scene: Scene,
    pub view: CameraView,
    pub settings: Settings,
    /// Kept between pictures, so that a stale one would show.
    pub target: RenderTarget,
}

impl Stage {
    /// Empty, and seen flat from above.
    pub fn new() -> Self {
        Self {
            renderer: Renderer::headless().unwrap(),
            scene: Scene::default(),
            view: flat_view_from(Vec3::Y),
            settings: Settings { backdrop: Backdrop::Color(Vec4::W), antialiasing: false, ..Settings::default() },
            target: RenderTarget::default(),
        }
    }

    pub fn place(&mut self, look: &Arc<Look>, world_from_local: Affine3A) -> RecordId {
        let id = RecordId::random();
        self.scene.set(id, world_from_local, Some(look.clone()), None);
        id
    }

    /// Stretches a look that is a metre across between two corners.
    pub fn put(&mut self, look: &Arc<Look>, min: [f32; 3], max: [f32; 3]) -> RecordId {
        self.place(look, between(min, max))
    }

    pub fn picture(&mut self) -> RgbaImage {
        let pixels = self.view.size.as_uvec2();
        self.renderer.draw(&mut self.target, &self.scene, &self.view, pixels, &self.settings).unwrap();
        self.target.to_image()
    }

    pub fn color_at(&mut self, point: [f32; 3]) -> [u8; 3] {
        let pixel = self.view.project(point.into()).unwrap().as_uvec2();
        let [red, green, blue, _] = self.picture().get_pixel(pixel.x, pixel.y).0;
        [red, green, blue]
    }

    pub fn pick_at(&mut self, point: [f32; 3]) -> Option<Hit> {
        let screen = self.view.project(point.into()).unwrap();
        self.renderer.pick(&self.scene, &self.view, self.view.size.as_uvec2(), screen, |_| true).unwrap()
    }

    pub fn id_at(&mut self, point: [f32; 3]) -> Option<RecordId> {
        self.pick_at(point).map(|hit| hit.id)
    }
}

pub fn between(min: [f32; 3], max: [f32; 3]) -> Affine3A {
    let [min, max] = [min, max].map(Vec3::from);
    Affine3A::from_translation(min.midpoint(max)) * Affine3A::from_scale(max - min)
}

pub fn flat_view_from(axis: Vec3) -> CameraView {
    let mut camera = OrbitCamera::default();
    camera.view_from(axis);
    let lens = Camera { projection: Projection::Orthographic { height: 10.0 }, near: -100.0, far: 100.0 };
    CameraView { lens, ..camera.camera_view(Vec2::splat(SIDE)) }
}

pub fn slanted_view() -> CameraView {
    OrbitCamera { distance: 14.0, yaw: 0.4, pitch: -1.0, ..OrbitCamera::default() }.camera_view(Vec2::splat(SIDE))
}

pub fn look_of(geometry: Geometry, color: Vec3) -> Arc<Look> {
    Look::of(Figure::single(geometry, Surface { base_color: color.extend(1.0), ..Surface::default() }))
}

pub fn grey(shape: Shape) -> Arc<Look> {
    look_of(shape.geometry(), Vec3::splat(0.5))
}

/// Several boxes as one mesh.
pub fn boxes(corners: &[[[f32; 3]; 2]]) -> Geometry {
    let mut all = Geometry::default();
    for [min, max] in corners {
        let one = Shape::Cube.geometry().transformed(&between(*min, *max));
        let first = all.positions.len() as u32;
        all.indices.extend(one.indices.iter().map(|index| index + first));
        all.positions.extend(one.positions);
        all.normals.extend(one.normals);
    }
    all
}
