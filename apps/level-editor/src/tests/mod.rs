mod brushes;
mod colliders;
mod components;
mod costs;
mod decals;
mod editing;
mod faces;
mod file_steps;
mod files;
mod gestures;
mod gizmo;
mod lights;
mod materials;
mod navigation;
mod operations;
mod outliner;
mod pictures;
mod placement;
mod prefabs;
mod probes;
mod tools;
mod walking;

use std::path::PathBuf;

use egui::{Key, Modifiers, Pos2};
use engine_core::document::RecordId;
use engine_core::level::Transform;
use glam::Vec3;
use shell::testing::{Driver, Sandbox};

use crate::LevelEditor;

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

/// A parent with a child, and one on its own.
const YARD: &[(u32, &str)] = &[
    (1, r#"name: "Cart", order: "a", Transform: (position: (-3, 0.5, 0)), Mesh: ()"#),
    (2, r#"name: "Load", parent: "@1", Transform: (position: (0, 2, 0)), Mesh: ()"#),
    (3, r#"name: "Well", order: "b", Transform: (position: (3, 0.5, 0)), Mesh: ()"#),
];

/// The editor, open on a level.
struct Desk {
    driver: Driver<LevelEditor>,
    sandbox: Sandbox,
    path: PathBuf,
}

impl std::ops::Deref for Desk {
    type Target = Driver<LevelEditor>;

    fn deref(&self) -> &Self::Target {
        &self.driver
    }
}

impl std::ops::DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.driver
    }
}

impl Desk {
    fn with(records: &[(u32, &str)]) -> Self {
        Self::in_sandbox(Sandbox::default(), &fixtures::level(records))
    }

    fn in_sandbox(sandbox: Sandbox, text: &str) -> Self {
        let path = sandbox.write("yard.level.ron", text);
        let mut desk = Self { driver: Driver::start(&sandbox, Some(&path)), sandbox, path };
        desk.editor().tools.shows_shadows = false;
        *desk.editor().view.camera_mut() = viewport::OrbitCamera::default();
        desk.settle();
        desk
    }

    fn editor(&mut self) -> &mut LevelEditor {
        &mut self.app().editor
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn keys(&mut self, keys: &[Key]) {
        for key in keys {
            self.key(*key);
        }
    }

    fn ctrl(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    fn select(&mut self, numbers: &[u32]) {
        self.workspace().tab.selection.set(numbers.iter().map(|number| id(*number)));
        self.settle();
    }

    fn on_screen(&mut self, world: Vec3) -> Pos2 {
        let at = self.editor().view.placement;
        at.to_window(at.eye.project(world).unwrap())
    }

    fn origin(&mut self, number: u32) -> Vec3 {
        self.editor().world.origin(id(number))
    }

    fn click_on(&mut self, number: u32) {
        let origin = self.origin(number);
        let place = self.on_screen(origin);
        self.click_at(place);
    }

    /// The entities of this name, from least X to greatest.
    fn named(&mut self, name: &str) -> Vec<RecordId> {
        let app = self.app();
        let mut found: Vec<_> =
            app.workspace.tab.document.records().filter(|(_, it)| it.name() == name).map(|(id, _)| id).collect();
        found.sort_by(|a, b| app.editor.world.origin(*a).x.total_cmp(&app.editor.world.origin(*b).x));
        found
    }

    fn select_ids(&mut self, ids: &[RecordId]) {
        self.workspace().tab.selection.set(ids.iter().copied());
        self.settle();
    }

    fn active_bounds(&mut self) -> [Vec3; 2] {
        let active = self.workspace().tab.selection.active().unwrap();
        let bounds = self.editor().world.bounds(&[active]);
        [bounds.min, bounds.max].map(|corner| (corner * 1e3).round() / 1e3)
    }

    fn drag_between(&mut self, from: Vec3, to: Vec3) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        self.drag(from, to);
        self.release();
    }

    fn transform(&mut self, number: u32) -> Transform {
        self.workspace().tab.document.component(id(number)).unwrap()
    }

    fn selected(&mut self) -> String {
        let workspace = self.workspace();
        let mut names: Vec<_> =
            workspace.tab.selection.ids().map(|id| workspace.tab.document.record(id).unwrap().name()).collect();
        names.sort();
        names.join(", ")
    }

    /// The names in order, each with a dash for every level of depth.
    fn tree(&mut self) -> String {
        let app = self.app();
        let hierarchy = &app.editor.world.hierarchy;
        let line =
            |id| "-".repeat(hierarchy.lineage(id).count() - 1) + app.workspace.tab.document.record(id).unwrap().name();
        hierarchy
            .with_descendants(&hierarchy.children(None).collect::<Vec<_>>())
            .into_iter()
            .map(line)
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn saved(&mut self) -> String {
        self.ctrl(Key::S);
        std::fs::read_to_string(&self.path).unwrap()
    }
}
