//! Every panel of every editor is given the keys in turn, with both a record and a file selected.

use std::collections::BTreeMap;

use animation_editor::AnimationEditor;
use asset_browser::AssetBrowser;
use egui::{Event, Key};
use engine_core::document::{self, RecordId};
use font_editor::FontEditor;
use level_editor::LevelEditor;
use material_editor::MaterialEditor;
use shell::keys::{CTRL, PLAIN};
use shell::testing::{Driver, Sandbox, chord, keystrokes};
use shell::{Editor, Subject};

use crate::{command, id, start};

/// What the keys change while a panel has them.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reaches {
    Record,
    File,
    Neither,
}
use Reaches::{File, Neither, Record};

const SHARED: [(&str, Reaches); 6] = [
    ("Assets", File),
    ("Preview", File),
    ("Problems", Neither),
    ("Project settings", Neither),
    ("History", Neither),
    ("Conflicts", Neither),
];

/// Ways to change a selection that every editor has.
fn ways() -> Vec<(&'static str, Vec<Event>)> {
    vec![
        ("Delete", chord(PLAIN, Key::Delete)),
        ("Ctrl+D", chord(CTRL, Key::D)),
        ("the palette's Duplicate", [command("Duplicate"), chord(PLAIN, Key::Escape)].concat()),
    ]
}

struct Walk<E: Editor> {
    window: Driver<E>,
    record: Option<RecordId>,
}

impl<E: Editor> Walk<E> {
    fn records(&mut self) -> BTreeMap<RecordId, document::Record> {
        self.window.workspace().tab.document.records().map(|(id, record)| (id, record.clone())).collect()
    }

    fn files(&mut self) -> Vec<String> {
        self.window.workspace().project.index().files.keys().cloned().collect()
    }

    /// Selects the record and the file, clicks a panel's tab, and rests the pointer on the main panel.
    fn touch(&mut self, panel: &'static str) {
        let window = &mut self.window;
        window.workspace().tab.selection.set(self.record);
        window.workspace().reveal("spare.txt");
        window.settle();
        window.workspace().window.show_panel(Driver::<E>::panel_id(panel));
        window.settle();
        window.click_tab(panel);
        window.move_to(egui::pos2(500.0, 250.0));
        assert!(window.workspace().window.has_keys(Driver::<E>::panel_id(panel)), "{panel} did not take the keys");
    }

    /// What `events` change, which is then undone.
    fn effect_of(&mut self, events: Vec<Event>) -> Reaches {
        let records = self.records();
        let files = self.files();
        self.window.rush(events);
        if self.window.shows("Move spare.txt to the trash?") {
            self.window.click("Move to the trash");
        }
        let effect = match (self.records() != records, self.files() != files) {
            (false, false) => return Neither,
            (true, false) => Record,
            (false, true) => File,
            (true, true) => panic!("both the document and the files were changed"),
        };
        self.window.press(CTRL, Key::Z);
        assert!(self.records() == records && self.files() == files, "Undo missed it");
        effect
    }

    fn check_panel(&mut self, panel: &'static str, expected: Reaches) {
        self.touch(panel);
        let lit = match self.window.workspace().window.key_subject() {
            Subject::Selection => Record,
            Subject::Files => File,
            Subject::Panel(_) => Neither,
        };
        assert_eq!(lit, expected, "what is lit in {panel}");
        let copied = self.window.copy();
        assert_eq!(
            (copied.ends_with("spare.txt"), copied.is_empty()),
            (expected == File, expected == Neither),
            "{panel}"
        );
        for (way, events) in ways() {
            self.touch(panel);
            assert_eq!(self.effect_of(events), expected, "{way} in {panel}");
        }
        self.touch(panel);
        self.window.press(CTRL, Key::A);
        if expected == File || ["Components", "Timeline"].contains(&panel) {
            let workspace = self.window.workspace();
            assert_eq!(Vec::from_iter(workspace.tab.selection.ids()), Vec::from_iter(self.record), "Ctrl+A in {panel}");
            assert_ne!(workspace.window.key_subject(), Subject::Selection);
        }
        // F2 in a font starts typing characters, from any panel that has no F2 of its own.
        if expected == File || E::PROGRAM.name != FontEditor::PROGRAM.name {
            self.touch(panel);
            let rename = [chord(PLAIN, Key::F2), keystrokes("8\n")].concat();
            assert_eq!(self.effect_of(rename), expected, "F2 in {panel}");
        }
    }
}

/// Fails on a panel that `own` and [`SHARED`] leave out, so that a new one is given its row.
fn walk<E: Editor>(sandbox: &Sandbox, open: &str, record: Option<RecordId>, own: &[(&str, Reaches)]) {
    sandbox.write("spare.txt", "unused");
    let mut walk = Walk::<E> { window: start(sandbox, &sandbox.project().join(open)), record };
    for panel in Driver::<E>::panels() {
        let row = own.iter().chain(&SHARED).find(|(title, _)| *title == panel);
        walk.check_panel(panel, row.unwrap_or_else(|| panic!("{panel} is not in the table")).1);
        if panel == "Project settings" {
            // Its tab may push others out of sight.
            walk.window.close_tab(panel);
        }
    }
}

#[test]
fn in_the_level_editor() {
    let sandbox = Sandbox::default();
    sandbox.write("a.level.ron", fixtures::level(&[(1, r#"name: "Tile", Transform: (), Mesh: ()"#), (2, "")]));
    let own = [
        ("Viewport", Record),
        ("Outliner", Record),
        ("Layers", Neither),
        ("Inspector", Record),
        ("Faces", Record),
        ("Components", Neither),
        ("Changes", Neither),
        ("Game output", Neither),
    ];
    walk::<LevelEditor>(&sandbox, "a.level.ron", Some(id(1)), &own);
}

#[test]
fn in_the_material_editor() {
    let sandbox = Sandbox::default();
    sandbox.write("a.material.ron", engine_core::material::Material::default().to_document().to_ron());
    let own = [("Viewport", Neither), ("Inspector", Neither), ("Used by", Neither)];
    walk::<MaterialEditor>(&sandbox, "a.material.ron", None, &own);
}

#[test]
fn in_the_animation_editor() {
    let sandbox = crate::animation::sandbox();
    let own = [
        ("Graph", Record),
        ("Parameters", Record),
        ("Inspector", Record),
        ("Viewport", Neither),
        ("Clips", Neither),
        ("Clip settings", Neither),
        ("Retarget", Neither),
        ("Rewind", Neither),
        ("Timeline", Neither),
    ];
    walk::<AnimationEditor>(&sandbox, "a.anim.ron", Some(id(1)), &own);
}

#[test]
fn in_the_font_editor() {
    use engine_core::font::{FontData, Glyph};
    let sandbox = Sandbox::default();
    let glyphs = vec![(id(5), Glyph { character: 'a'.into(), ..Glyph::default() })];
    sandbox.write("a.font.ron", FontData { glyphs, ..FontData::default() }.to_document().to_ron());
    let own = [
        ("Atlas", Record),
        ("Glyphs", Record),
        ("Kerning", Record),
        ("Inspector", Record),
        ("Sample", Neither),
        ("Strings", Neither),
        ("Viewport", Neither),
        ("Slice", Neither),
        ("Bake", Neither),
        ("Looks", Neither),
    ];
    walk::<FontEditor>(&sandbox, "a.font.ron", Some(id(5)), &own);
}

#[test]
fn in_the_asset_browser() {
    walk::<AssetBrowser>(&Sandbox::default(), "", None, &[("Problems", File)]);
}
