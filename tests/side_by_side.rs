//! What all five editors must have alike.

use std::collections::{BTreeMap, BTreeSet};

use shell::Editor;
use shell::testing::{Driver, Sandbox};

#[derive(Default)]
struct Survey {
    /// By label, the icons and keys that an action has.
    actions: BTreeMap<&'static str, BTreeSet<(&'static str, String)>>,
    /// By id. The file of keys knows an action by that alone, so an id means the same in every editor.
    labels: BTreeMap<&'static str, &'static str>,
    nameless: BTreeSet<String>,
}

impl Survey {
    /// Looks at every panel with the demo open, and at the window with one record of each shape selected.
    fn add<E: Editor>(&mut self) {
        let sandbox = Sandbox::default();
        authoring::project::create_demo(&sandbox.outside("demo")).unwrap();
        let mut driver = Driver::<E>::start(&sandbox, None);
        let mut look = |driver: &mut Driver<E>, place: &str| {
            for control in driver.nameless_controls() {
                self.nameless.insert(format!("{}, {place}: {control}", E::PROGRAM.name));
            }
        };
        look(&mut driver, "the start page");
        driver.workspace().services.renderer.quality = viewport::Quality::Low;
        driver.workspace().open(sandbox.outside("demo"));
        driver.settle();
        let shape =
            |record: &engine_core::document::Record| record.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
        let samples: BTreeMap<_, _> =
            driver.workspace().tab.document.records().map(|(id, record)| (shape(record), id)).collect();
        for id in samples.into_values() {
            driver.workspace().tab.selection.set([id]);
            driver.harness.run_steps(2);
            look(&mut driver, "a selection");
        }
        driver.workspace().tab.selection.clear();
        driver.visit_panels(&mut look);
        assert_eq!(driver.clashing_actions(), [""; 0], "{}", E::PROGRAM.name);
        for (id, label) in driver.action_ids() {
            assert_eq!(*self.labels.entry(id).or_insert(label), label, "{id}");
        }
        for (label, icon, keys) in driver.actions() {
            self.actions.entry(label).or_default().insert((icon, keys));
        }
    }
}

#[test]
fn every_control_has_a_name_and_an_action_has_one_icon_and_key_in_all_editors() {
    let mut survey = Survey::default();
    survey.add::<level_editor::LevelEditor>();
    survey.add::<material_editor::MaterialEditor>();
    survey.add::<animation_editor::AnimationEditor>();
    survey.add::<font_editor::FontEditor>();
    survey.add::<asset_browser::AssetBrowser>();
    // The browser opens nothing but projects, so there Ctrl+O does that.
    survey.actions.retain(|label, looks| looks.len() > 1 && *label != "Open project…");
    assert!(survey.actions.is_empty() && survey.nameless.is_empty(), "{:#?}\n{:#?}", survey.actions, survey.nameless);
}
