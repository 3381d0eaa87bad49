//! Drawing and reshaping brushes: the tools by rays, and the commands by their keys.

mod commands;
mod drawing;
mod reshaping;
mod restructuring;
mod turning;

use engine_core::document::Document;
use engine_core::level::Hierarchy;
use glam::{DVec3, Vec3, vec2};
use viewport::OrbitCamera;

use super::tools::Bench;
use crate::ops::brushes::{PlacedBrush, WorldSolid, bounds_of};
use crate::overlay::Shape;
use crate::tools::{Event, Keystroke};

/// An entity with a box for a brush. `fields` go before it.
fn block(fields: &str, min: [f64; 3], max: [f64; 3]) -> String {
    format!("{fields} {}", fixtures::brush([min, max], "", ""))
}

/// In tree order.
fn brushes_in(document: &Document) -> Vec<PlacedBrush> {
    let hierarchy = Hierarchy::new(document);
    PlacedBrush::all(document, &hierarchy, hierarchy.in_tree_order(document.ids()))
}

fn tidy(number: f64) -> f64 {
    (number * 1e7).round() / 1e7 + 0.0
}

fn box_around<'a>(solids: impl IntoIterator<Item = &'a WorldSolid>) -> [[f64; 3]; 2] {
    let bounds = bounds_of(solids);
    [bounds.min, bounds.max].map(|corner| corner.to_array().map(tidy))
}

fn boxes_in(document: &Document) -> Vec<[[f64; 3]; 2]> {
    brushes_in(document).iter().map(|brush| box_around([&brush.solid])).collect()
}

fn volume_in(document: &Document) -> f64 {
    tidy(brushes_in(document).iter().map(|brush| brush.solid.volume()).sum())
}

fn has_vertex(solid: &WorldSolid, place: [f64; 3]) -> bool {
    solid.vertices().iter().any(|vertex| vertex.distance(DVec3::from_array(place)) < 1e-7)
}

impl Bench {
    fn of(records: &[(u32, String)], tool: Option<&'static str>) -> Self {
        let records: Vec<_> = records.iter().map(|(number, text)| (*number, text.as_str())).collect();
        Self::new(&records, tool)
    }

    fn look_from(&mut self, axis: Vec3) {
        let mut camera = OrbitCamera::default();
        camera.view_from(axis);
        self.input.camera = camera.camera_view(vec2(800.0, 600.0));
    }

    /// As the view reports a drag. It leaves the button down.
    fn pull(&mut self, from: [f32; 3], to: [f32; 3]) {
        self.drag(from.into(), to.into());
        let screen = self.input.camera.project(from.into()).unwrap();
        self.frame(&[Event::DragStart(screen)]);
    }

    fn stroke(&mut self, from: [f32; 3], to: [f32; 3]) {
        self.pull(from, to);
        self.release();
    }

    fn tap(&mut self, place: [f32; 3]) {
        self.aim(place.into());
        self.frame(&[Event::Press]);
        self.frame(&[Event::Release, Event::Click]);
    }

    fn type_in(&mut self, keys: &str) {
        for letter in keys.chars() {
            self.frame(&[Event::Key("xyz".find(letter).map_or(Keystroke::Letter(letter), Keystroke::Axis))]);
        }
    }

    fn readout(&self) -> String {
        let overlay = self.chain.overlay(&self.input).into_iter();
        overlay.filter_map(|shape| if let Shape::Readout(text) = shape { Some(text) } else { None }).collect()
    }

    fn brushes(&self) -> Vec<PlacedBrush> {
        brushes_in(&self.host.document)
    }

    fn boxes(&self) -> Vec<[[f64; 3]; 2]> {
        boxes_in(&self.host.document)
    }

    fn whole_box(&self) -> [[f64; 3]; 2] {
        box_around(self.brushes().iter().map(|brush| &brush.solid))
    }

    fn volume(&self) -> f64 {
        volume_in(&self.host.document)
    }
}
