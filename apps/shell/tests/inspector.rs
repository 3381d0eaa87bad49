//! The inspector, in a minimal editor with a component of every kind of field.

use std::sync::Arc;

use egui::{Key, Modifiers, vec2};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Component, Document, Format};
use engine_core::{Diagnostic, Reflect};
use shell::inspector::{Inspector, Widgets};
use shell::testing::{Driver, Sandbox};
use shell::{Action, Editor, Layout, Panel, Program, Workspace};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
    #[reflect(flags)]
    struct Senses: u8 {
        const SIGHT = 1;
        const SMELL = 2;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
enum Order {
    #[default]
    Wait,
    Walk {
        #[reflect(default = 2.0)]
        pace: f32,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Dice(u8);

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Guard {
    #[reflect(range = 0.0..=10.0)]
    courage: f32,
    motto: String,
    orders: Vec<Order>,
    bribe: Option<i32>,
    senses: Senses,
    luck: Dice,
    #[reflect(asset = Texture)]
    badge: AssetRef,
}

impl Component for Guard {
    const NAME: &'static str = "Guard";
}

struct Minimal(Inspector);

fn format() -> Arc<Format> {
    Arc::new(Format::new(AssetKind::Level, 1).with_component(Guard::schema()))
}

impl Editor for Minimal {
    const PROGRAM: Program =
        Program { name: "minimal", title: "Minimal", blank: Some(|| Document::new(format())), gestures: &[] };
    const PANELS: &'static [Panel<Self>] = &[Panel {
        id: "panel.inspector",
        title: "Inspector",
        icon: "",
        edits_selection: true,
        show: |editor, workspace, ui| {
            let widgets = Widgets::default().with(|ui, form, _, dice: Dice| {
                if ui.button(format!("Roll past {}", dice.0)).clicked() {
                    form.change(ui.id(), |dice: &mut Dice| dice.0 += 1);
                }
            });
            editor.0.show(ui, workspace, "guard", &widgets);
        },
    }];

    fn layout() -> Layout {
        Layout::tabs(&["panel.inspector"]).beside(0.4, Layout::tabs(&["panel.history"]))
    }

    fn actions() -> Vec<Action<Self>> {
        Vec::new()
    }

    fn new(workspace: &mut Workspace) -> Self {
        let mut ids: Vec<_> = workspace.tab.document.ids().collect();
        ids.sort();
        workspace.tab.selection.set(ids);
        Self(Inspector::default())
    }

    fn sync(&mut self, _: &mut Workspace) {}

    fn problems(&self) -> &[Diagnostic] {
        &[]
    }

    fn status(&self, _: &Workspace) -> String {
        String::new()
    }

    fn use_asset(&mut self, _: &mut Workspace, _: &AssetRef) {}

    fn remember(&self, _: &mut Workspace) {}
}

fn start(records: &[(u32, &str)]) -> (Sandbox, Driver<Minimal>) {
    let sandbox = Sandbox::default();
    for name in ["starfish.png", "star.png"] {
        sandbox.write(name, fixtures::png([name.len() as u8; 4]));
    }
    let driver = Driver::start(&sandbox, Some(&sandbox.write("a.level.ron", fixtures::level(records))));
    (sandbox, driver)
}

fn guard(driver: &mut Driver<Minimal>, number: u32) -> Guard {
    driver.workspace().tab.document.component(fixtures::id(number).parse().unwrap()).unwrap()
}

#[test]
fn every_kind_of_field_can_be_edited_and_each_edit_is_one_step() {
    let (_sandbox, mut driver) = start(&[(1, "Guard: (rank: 3)")]);
    driver.click("Motto");
    driver.type_text("Ha");
    driver.enter("lt");
    for label in ["Add to Orders", "Add to Orders", "Orders 2", "Walk", "Pace"] {
        driver.click(label);
    }
    driver.enter("3,5");
    for label in ["Orders 2 menu", "Move up", "Bribe", "Senses", "Smell"] {
        driver.click(label);
    }
    driver.press(Modifiers::NONE, Key::Escape);
    for label in ["Roll past 0", "Badge"] {
        driver.click(label);
    }
    driver.enter("star");
    let badge = driver.workspace().catalog().at("star.png").unwrap().id.into();
    let orders = vec![Order::Walk { pace: 3.5 }, Order::Wait];
    assert_eq!(
        guard(&mut driver, 1),
        Guard {
            courage: 0.0,
            motto: "Halt".into(),
            orders,
            bribe: Some(0),
            senses: Senses::SMELL,
            luck: Dice(1),
            badge
        }
    );
    assert_eq!(driver.steps().len(), 10);
    assert!(driver.workspace().tab.document.to_ron().contains("rank: 3"));
}

#[test]
fn a_slider_drag_is_one_step_and_escape_leaves_none() {
    let (_sandbox, mut driver) = start(&[(1, "Guard: (courage: 1)")]);
    let slider = driver.place_of("Courage");
    driver.drag(slider, slider + vec2(60.0, 0.0));
    assert!(guard(&mut driver, 1).courage > 2.0);
    driver.press(Modifiers::NONE, Key::Escape);
    driver.move_to(slider + vec2(90.0, 0.0));
    driver.release();
    driver.click("Courage");
    driver.type_text("7");
    driver.press(Modifiers::NONE, Key::Escape);
    assert_eq!((guard(&mut driver, 1).courage, driver.steps().len()), (1.0, 0));
    driver.drag(slider, slider + vec2(600.0, 0.0));
    driver.release();
    assert_eq!((guard(&mut driver, 1).courage, driver.steps()), (10.0, vec!["Change courage".to_owned()]));
}

#[test]
fn looking_changes_nothing_even_out_of_range() {
    let (_sandbox, mut driver) = start(&[(1, "Guard: (courage: 99.12345)")]);
    driver.click("Courage");
    driver.press(Modifiers::NONE, Key::Enter);
    assert_eq!((guard(&mut driver, 1).courage, driver.steps().len()), (99.12345, 0));
}

#[test]
fn differing_values_are_marked_and_an_edit_touches_only_its_field() {
    let (_sandbox, mut driver) =
        start(&[(1, "Guard: (courage: 1, motto: \"A\")"), (2, "Guard: (courage: 2, motto: \"B\")")]);
    assert_eq!(driver.value_of("Courage"), "—");
    driver.click("Courage");
    driver.enter("4");
    assert_eq!(driver.value_of("Courage"), "4");
    assert_eq!(
        [1, 2].map(|number| guard(&mut driver, number)).map(|guard| (guard.courage, guard.motto)),
        [(4.0, "A".into()), (4.0, "B".into())]
    );
}

#[test]
fn components_are_copied_reset_pasted_removed_and_added() {
    let (_sandbox, mut driver) = start(&[(1, "Guard: (courage: 5), Ghost: (age: 300)")]);
    let mut courage_after = |labels: &[&str]| {
        for label in labels {
            driver.click(label);
        }
        driver.workspace().tab.document.component::<Guard>(fixtures::id(1).parse().unwrap()).map(|guard| guard.courage)
    };
    assert_eq!(courage_after(&["Guard menu", "Copy component", "Guard menu", "Reset"]), Some(0.0));
    assert_eq!(courage_after(&["Guard menu", "Paste Guard"]), Some(5.0));
    assert_eq!(courage_after(&["Guard menu", "Remove component"]), None);
    assert_eq!(courage_after(&["Add component", "Guard"]), Some(0.0));
    assert!(driver.shows("Ghost") && driver.workspace().tab.document.to_ron().contains("Ghost: (age: 300)"));
}

#[test]
fn saving_while_typing_saves_what_was_typed() {
    let (sandbox, mut driver) = start(&[(1, "Guard: ()")]);
    driver.click("Motto");
    driver.type_text("Onward");
    driver.press(Modifiers::COMMAND, Key::S);
    assert!(std::fs::read_to_string(sandbox.project().join("a.level.ron")).unwrap().contains("Onward"));
}
