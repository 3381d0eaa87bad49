//! Materials and UVs on the faces of brushes.

mod editors;
mod lock;
mod maps;
mod materials;
mod panel;
mod tool;
mod uv;

use egui::{Key, Modifiers};
use engine_core::assets::AssetRef;
use engine_core::document::Document;
use engine_core::level::{Brush, BrushFace, Hierarchy};
use fixtures::{blocks, brush, material, png, write_asset};
use glam::{DVec2, DVec3, Vec3, vec3};
use shell::testing::Sandbox;

use super::{Desk, id};
use crate::ops::faces::FaceId;

/// The faces of a box from `fixtures::brush`.
const EAST: usize = 0;
const WEST: usize = 1;
const TOP: usize = 2;
const SOUTH: usize = 4;

const FLOOR: u32 = 1;
const LEFT: u32 = 2;
const RIGHT: u32 = 3;
const SIDE: u32 = 4;
const DOOR: u32 = 5;

const ON_FLOOR: Vec3 = vec3(0.0, 0.0, 0.0);
const ON_LEFT: Vec3 = vec3(-1.5, 1.0, -3.0);
const ON_RIGHT: Vec3 = vec3(0.5, 1.0, -3.0);
const ON_SIDE: Vec3 = vec3(-3.0, 1.0, -1.0);
const IN_DOORWAY: Vec3 = vec3(1.0, 1.0, -3.15);

const BLUE: u32 = 21;
const MOSS: u32 = 22;
const PLANK: u32 = 23;

/// The corner of a room: a floor, a back wall of two brushes with a live cut in the right one, and a side wall.
fn corner() -> Vec<(u32, String)> {
    let parts = [
        (FLOOR, "Floor", [[-3.0, -0.5, -3.0], [3.0, 0.0, 3.0]], ""),
        (LEFT, "Left", [[-3.0, 0.0, -3.5], [0.0, 3.0, -3.0]], ""),
        (RIGHT, "Right", [[0.0, 0.0, -3.5], [3.0, 3.0, -3.0]], ""),
        (SIDE, "Side", [[-3.5, 0.0, -3.0], [-3.0, 3.0, 3.0]], ""),
        (DOOR, "Door", [[1.0, 0.0, -3.75], [2.5, 2.0, -2.75]], "role: Cut,"),
    ];
    let record = |(number, name, bounds, fields)| {
        (number, format!("name: {name:?}, order: \"a{number}\", Transform: (), {}", brush(bounds, fields, "")))
    };
    parts.map(record).into()
}

fn borrowed(records: &[(u32, String)]) -> Vec<(u32, &str)> {
    records.iter().map(|(number, fields)| (*number, fields.as_str())).collect()
}

/// In a project with a plain material, a square texture, and one that is twice as high as it is wide.
fn desk_with(records: &[(u32, String)]) -> Desk {
    let sandbox = Sandbox::default();
    let project = sandbox.project();
    write_asset(&project, "blue.material.ron", BLUE, "Material", material("base_color: (0, 0, 1, 1), unlit: true"));
    write_asset(&project, "moss.png", MOSS, "Texture", png([20, 150, 20, 255]));
    write_asset(&project, "plank.png", PLANK, "Texture", blocks([16, 32], &[[0, 0, 16, 32]]));
    Desk::in_sandbox(sandbox, &fixtures::level(&borrowed(records)))
}

fn face(brush: u32, index: usize) -> FaceId {
    FaceId { brush: id(brush), index }
}

fn asset(number: u32) -> AssetRef {
    AssetRef { id: fixtures::id(number).parse().unwrap(), part: None }
}

/// In the world's space.
fn face_in(document: &Document, face: FaceId) -> BrushFace {
    let world_from_local = Hierarchy::new(document).exact_world_from_local(document, face.brush);
    document.component::<Brush>(face.brush).unwrap().faces[face.index].transformed(world_from_local)
}

#[track_caller]
fn assert_near(found: DVec2, expected: [f64; 2]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-6), "{found} is not {expected:?}");
}

impl Desk {
    fn face(&mut self, brush: u32, index: usize) -> BrushFace {
        face_in(&self.workspace().tab.document, face(brush, index))
    }

    fn uv_at(&mut self, brush: u32, index: usize, point: [f64; 3]) -> DVec2 {
        self.face(brush, index).uv.at(DVec3::from(point))
    }

    fn selected_faces(&mut self) -> Vec<FaceId> {
        let mut faces = self.editor().memory.faces.ids();
        faces.sort();
        faces
    }

    /// With the Faces tool.
    fn pick_faces(&mut self, points: &[Vec3]) {
        if self.editor().tools.tool.is_none() {
            self.press(Modifiers::SHIFT, Key::F);
        }
        for point in points {
            let place = self.on_screen(*point);
            self.click_at(place);
            self.hold(Modifiers::SHIFT);
        }
        self.hold(Modifiers::NONE);
    }

    fn faces_wearing(&mut self, material: u32) -> Vec<FaceId> {
        let document = &self.workspace().tab.document;
        let mut faces = crate::ops::faces::faces_of(document, document.ids());
        faces.retain(|face| face_in(document, *face).material == asset(material));
        faces.sort();
        faces
    }
}
