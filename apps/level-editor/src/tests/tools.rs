//! The tool chain driven by rays alone, with no window and no renderer.

use std::sync::Arc;

use authoring::{EditError, OpenDocument, Selection};
use engine_core::Bounds;
use engine_core::assets::{AssetRef, Assets};
use engine_core::document::{Document, RecordId};
use engine_core::level::{self, Blockout, Hierarchy, Transform};
use engine_core::scene::Brushes;
use glam::{Vec2, Vec3, vec2, vec3};
use viewport::{AreaPick, CameraView, Hit, LevelScene, OrbitCamera};

use super::id;
use crate::ops::create;
use crate::overlay::Shape;
use crate::scene::World;
use crate::scene::pieces::Piece;
use crate::tools::{
    Context, Edit, Event, Host, Input, Modifiers, Pointer, TOOLS, ToolChain, ToolMemory, ToolSettings, Typed,
};

/// Its rays meet nothing but brushes and the ground.
pub(super) struct BareHost {
    pub document: OpenDocument,
    pub selection: Selection,
    camera: CameraView,
}

impl Host for BareHost {
    fn document(&self) -> &OpenDocument {
        &self.document
    }

    fn document_mut(&mut self) -> &mut OpenDocument {
        &mut self.document
    }

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn selection_mut(&mut self) -> &mut Selection {
        &mut self.selection
    }

    fn edit(&mut self, label: &str, edit: Edit) {
        self.document.transact(label, edit).unwrap();
    }

    fn gesture(&mut self, label: &str, edit: Edit) {
        self.document.gesture(label, edit).unwrap();
    }

    fn warn(&mut self, refusal: EditError) {
        panic!("{refusal}");
    }

    fn pick(&mut self, screen: Vec2, skips: &dyn Fn(RecordId) -> bool) -> Option<Hit> {
        let brushes = Brushes::of(&self.document, &Hierarchy::new(&self.document), Arc::default());
        let ray = self.camera.ray(screen);
        let offered = self.document.ids().filter(|id| !skips(*id) && !self.document.is_only_previewed(*id));
        let hits = offered.filter_map(|id| Some((id, brushes.face_at(id, ray.origin.into(), ray.direction.into())?)));
        let (id, hit) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
        Some(Hit { id, slot: 0, position: hit.point.as_vec3(), normal: hit.normal.as_vec3() })
    }

    fn pick_area(&mut self, _: [Vec2; 2], _: AreaPick, _: &dyn Fn(RecordId) -> bool) -> Vec<RecordId> {
        Vec::new()
    }

    fn chosen_pieces(&mut self) -> Vec<Piece> {
        vec![Piece { record: create::empty().with_name("Post"), bounds: Bounds::default() }]
    }

    fn asset_title(&self, _: &AssetRef) -> Option<String> {
        None
    }

    fn is_eyedropping(&self) -> bool {
        false
    }

    fn eyedrop(&mut self, _: &[RecordId]) {}
}

/// A chain with snapping on, and a pointer that is aimed at points in the world.
pub(super) struct Bench {
    pub host: BareHost,
    pub world: World,
    pub memory: ToolMemory,
    pub settings: ToolSettings,
    pub chain: ToolChain,
    pub input: Input,
}

impl Bench {
    /// All of `records` are selected.
    pub fn new(records: &[(u32, &str)], tool: Option<&'static str>) -> Self {
        let text = fixtures::level(records);
        let document = Document::parse(text.as_bytes(), "a".as_ref(), &level::format()).unwrap().document;
        let mut selection = Selection::default();
        selection.set(records.iter().map(|(number, _)| id(*number)));
        let camera: CameraView = OrbitCamera::default().camera_view(vec2(800.0, 600.0));
        let input = Input {
            camera,
            pixels_per_point: 1.0,
            pointer: None,
            modifiers: Modifiers::default(),
            is_button_held: false,
            is_dragging: false,
            is_navigating: false,
            is_drag_and_drop: false,
            is_current_pane: true,
            typed: Typed::default(),
        };
        Self {
            host: BareHost { document: OpenDocument::untitled(document), selection, camera },
            world: World::default(),
            memory: ToolMemory::default(),
            settings: ToolSettings { snaps: true, tool, ..ToolSettings::default() },
            chain: ToolChain::new(TOOLS),
            input,
        }
    }

    pub fn frame(&mut self, events: &[Event]) {
        self.world.hierarchy = Hierarchy::new(&self.host.document);
        self.world.level = LevelScene::loaded(&self.host.document, &mut Assets::new(Arc::default()));
        self.host.camera = self.input.camera;
        self.world.tops = self.world.hierarchy.tops(self.host.selection.ids()).into();
        self.world.revision += 1;
        let mut cx = Context {
            host: &mut self.host,
            world: &self.world,
            memory: &mut self.memory,
            settings: &mut self.settings,
        };
        self.chain.update(&mut cx, &self.input);
        for event in events {
            self.chain.handle(&mut cx, &self.input, *event);
        }
    }

    pub fn aim(&mut self, point: Vec3) {
        let camera = self.input.camera;
        self.input.pointer = Some(Pointer::at(&camera, camera.project(point).unwrap()));
        self.input.is_dragging = self.input.is_button_held;
        self.frame(&[]);
    }

    /// Leaves the button down.
    pub fn drag(&mut self, from: Vec3, to: Vec3) {
        self.aim(from);
        self.frame(&[Event::Press]);
        self.input.is_button_held = true;
        self.aim(to);
    }

    pub fn release(&mut self) {
        self.input.is_button_held = false;
        self.frame(&[Event::Release]);
    }

    pub fn steps(&self) -> usize {
        self.host.document.history().position()
    }

    fn blockout_size(&self) -> Vec3 {
        self.host.document.all::<Blockout>().next().unwrap().1.size
    }
}

const SLAB: &[(u32, &str)] = &[(1, "Transform: (), Blockout: (size: (4, 2, 4))")];

#[test]
fn a_box_is_a_preview_until_its_height_is_clicked() {
    let mut bench = Bench::new(&[], Some("box"));
    bench.drag(vec3(-2.0, 0.0, -1.0), vec3(2.0, 0.0, 1.0));
    bench.release();
    bench.aim(vec3(2.0, 3.0, 1.0));
    assert!(bench.host.document.has_preview() && bench.steps() == 0);
    bench.frame(&[Event::Press]);
    assert_eq!((bench.blockout_size(), bench.steps()), (vec3(4.0, 3.0, 2.0), 1));
}

#[test]
fn choosing_another_tool_takes_back_a_preview() {
    let mut bench = Bench::new(&[], Some("stamp"));
    bench.aim(Vec3::ZERO);
    assert_eq!(bench.host.document.len(), 1);
    bench.settings.tool = Some("ruler");
    bench.frame(&[]);
    assert_eq!((bench.host.document.len(), bench.steps()), (0, 0));
}

#[test]
fn a_drag_of_the_stamp_leaves_a_row_in_one_step() {
    let mut bench = Bench::new(&[], Some("stamp"));
    bench.drag(Vec3::ZERO, vec3(3.0, 0.0, 0.0));
    bench.release();
    assert_eq!((bench.host.document.len(), bench.host.selection.len(), bench.steps()), (4, 4, 1));
}

#[test]
fn the_ruler_keeps_its_measure_in_the_overlay() {
    let mut bench = Bench::new(&[], Some("ruler"));
    bench.drag(Vec3::ZERO, vec3(3.0, 0.0, -4.0));
    bench.release();
    bench.aim(Vec3::X);
    let overlay = bench.chain.overlay(&bench.input);
    assert!(overlay.iter().any(|shape| matches!(shape, Shape::Label { text, .. } if text.starts_with("5 m"))));
}

#[test]
fn a_handle_is_a_selected_part_while_it_is_dragged() {
    let mut bench = Bench::new(SLAB, None);
    bench.drag(vec3(2.0, 1.0, 0.0), vec3(4.1, 1.0, 0.0));
    assert_eq!(bench.memory.parts.iter().map(|part| part.record).collect::<Vec<_>>(), [id(1)]);
    bench.release();
    assert_eq!((bench.blockout_size(), bench.steps(), bench.memory.parts.len()), (vec3(6.0, 2.0, 4.0), 1, 0));
}

#[test]
fn a_cancelled_drag_changes_nothing_and_its_release_is_no_click() {
    let mut bench = Bench::new(SLAB, None);
    bench.drag(vec3(2.0, 1.0, 0.0), vec3(4.1, 1.0, 0.0));
    bench.frame(&[Event::Cancel]);
    bench.frame(&[Event::Release, Event::Click]);
    assert_eq!((bench.blockout_size(), bench.steps(), bench.host.selection.len()), (vec3(4.0, 2.0, 4.0), 0, 1));
}

#[test]
fn the_gizmo_moves_on_a_drag_and_passes_a_click_on() {
    let mut bench = Bench::new(&[(1, "Transform: ()")], None);
    let camera = bench.input.camera;
    let metres_per_point = camera.half_extent(camera.depth_of(Vec3::ZERO)).y * 2.0 / camera.size.y;
    let arrow = Vec3::X * 63.0 * metres_per_point;
    bench.drag(arrow, arrow + Vec3::X * 2.0);
    bench.release();
    assert_eq!(bench.host.document.component::<Transform>(id(1)).unwrap().position, Vec3::X * 2.0);
    bench.aim(arrow + Vec3::X * 2.0);
    bench.frame(&[Event::Press]);
    bench.frame(&[Event::Release, Event::Click]);
    assert_eq!((bench.steps(), bench.host.selection.len()), (1, 0));
}
