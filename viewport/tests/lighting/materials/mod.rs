//! Materials. The stage is seen flat from above unless a test says otherwise, at ten pixels a metre.

mod energy;
mod glass;
mod maps;
mod sky;

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::image::{Image, Pixels};
use engine_core::level::{Environment, ToneMapping};
use engine_core::material::{Map, Surface};
use engine_core::model::Shape;
use glam::{Affine3A, Quat, Vec3, Vec4, vec3};
use viewport::{SceneEnvironment, Sky};

use crate::darkroom::made_of;
use crate::stage::Stage;

impl Stage {
    /// With no other light.
    fn under(sky: Sky) -> Self {
        let mut stage = Self::new();
        let settings = Environment { tone_mapping: ToneMapping::Off, ..Environment::default() };
        stage.scene.set_environment(SceneEnvironment { settings, sky: Some(Arc::new(sky)), is_complete: true });
        stage
    }

    /// A level square around the Y axis.
    fn sheet(&mut self, surface: Surface, height: f32, side: f32) -> RecordId {
        self.tilted_sheet(surface, height, side, 0.0)
    }

    /// The same, turned about Z.
    fn tilted_sheet(&mut self, surface: Surface, height: f32, side: f32, degrees: f32) -> RecordId {
        let turn = Quat::from_rotation_z(degrees.to_radians());
        let place = Affine3A::from_scale_rotation_translation(vec3(side, 1.0, side), turn, Vec3::Y * height);
        self.place(&made_of(Shape::Plane, surface), place)
    }

    fn clear(&mut self, id: RecordId) {
        self.scene.set(id, Affine3A::IDENTITY, None, None);
    }

    /// The linear light along the picture's middle row.
    fn middle_row(&mut self) -> Vec<Vec3> {
        let picture = self.renderer.radiance(&self.scene, &self.view, &self.settings).unwrap();
        (0..picture.width()).map(|x| Vec3::from_slice(&picture.get_pixel(x, picture.height() / 2).0)).collect()
    }
}

fn unlit(color: Vec3) -> Surface {
    Surface { base_color: color.extend(1.0), unlit: true, ..Surface::default() }
}

fn white() -> Surface {
    Surface { base_color: Vec4::ONE, ..Surface::default() }
}

fn clear_glass() -> Surface {
    Surface { transmission: 1.0, roughness: 0.0, ..white() }
}

/// One row of pixels.
fn map(pixels: &[[u8; 4]]) -> Map {
    Map::new(Arc::new(Image::new(pixels.len() as u32, 1, Pixels::Bytes(pixels.concat()))))
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, margin: f32) {
    assert!(found.abs_diff_eq(expected, margin), "{found} is not {expected}");
}
