use egui::{Key, Modifiers, vec2};

use super::{Desk, YARD};

impl Desk {
    fn drag_row(&mut self, name: &str, onto: &str, down: f32) {
        let (from, to) = (self.place_of(name), self.place_of(onto) + vec2(0.0, down));
        self.drag(from, to);
        self.release();
    }
}

#[test]
fn dragging_reorders_and_parents_and_a_cycle_is_refused() {
    let mut desk = Desk::with(YARD);
    let origin = desk.origin(3);
    desk.drag_row("Well", "Cart", -9.0);
    assert_eq!(desk.tree(), "Well, Cart, -Load");
    desk.drag_row("Well", "Cart", 0.0);
    assert_eq!((desk.tree(), desk.origin(3)), ("Cart, -Load, -Well".into(), origin));
    desk.drag_row("Cart", "Load", 0.0);
    assert!(desk.shows("cannot go inside itself"));
    assert_eq!(desk.steps(), ["Reorder Well", "Reparent Well"]);
}

#[test]
fn rows_are_range_selected_renamed_and_found() {
    let mut desk = Desk::with(YARD);
    desk.click("Expand Cart");
    desk.click("Cart");
    desk.hold(Modifiers::SHIFT);
    desk.click("Well");
    desk.hold(Modifiers::NONE);
    assert_eq!(desk.selected(), "Cart, Load, Well");
    desk.key(Key::ArrowUp);
    desk.key(Key::F2);
    desk.enter("Well cover");
    desk.key(Key::F2);
    desk.type_text("Oops");
    desk.key(Key::Escape);
    assert_eq!((desk.tree(), desk.steps().len()), ("Cart, -Well cover, Well".into(), 1));
    desk.ctrl(Key::F);
    desk.enter("well");
    assert!(desk.selected() == "Well" && desk.place_of("Well").y < desk.place_of("Well cover").y);
}

#[test]
fn hidden_and_locked_entities_cannot_be_picked_and_the_level_stays_unchanged() {
    let mut desk = Desk::with(YARD);
    for (row, button) in [("Cart", "Hide Cart"), ("Well", "Lock Well")] {
        let place = desk.place_of(row);
        desk.move_to(place);
        desk.click(button);
    }
    for number in 1..=3 {
        desk.click_on(number);
        assert_eq!(desk.selected(), "");
    }
    desk.click("Show Cart");
    desk.click_on(2);
    assert!(desk.selected() == "Load" && desk.steps().is_empty());
}

#[test]
fn only_the_rows_in_view_are_made_and_a_selected_one_scrolls_into_view() {
    let fields: Vec<_> = (1..3000).map(|number| (number, format!("name: \"Stone {number}\""))).collect();
    let mut desk = Desk::with(&fields.iter().map(|(number, text)| (*number, text.as_str())).collect::<Vec<_>>());
    assert!(desk.shows("Stone 12") && !desk.shows("Stone 99"));
    desk.select(&[2500]);
    assert!(desk.shows("Stone 2500") && !desk.shows("Stone 12"));
}

#[test]
fn rows_follow_the_open_branches_at_every_depth() {
    let fields: Vec<_> = (1..16)
        .map(|number| {
            (
                number,
                format!(
                    "name: \"Node {number}\", order: \"V{number:02}\", parent: \"{}\"",
                    if number > 3 { format!("@{}", number / 2 - 1) } else { String::new() }
                ),
            )
        })
        .collect();
    let mut desk = Desk::with(&fields.iter().map(|(number, text)| (*number, text.as_str())).collect::<Vec<_>>());
    for label in ["Expand Node 3", "Expand Node 1", "Expand Node 4", "Expand Node 5", "Collapse Node 4"] {
        desk.click(label);
    }
    desk.click("Node 1");
    let mut seen = vec![desk.selected()];
    for _ in 0..9 {
        desk.key(Key::ArrowDown);
        seen.push(desk.selected());
    }
    assert_eq!(seen, [1, 4, 5, 12, 13, 2, 3, 8, 9, 9].map(|number| format!("Node {number}")));
}

#[test]
fn finding_and_renaming_take_the_keyboard_from_the_palette() {
    let mut desk = Desk::with(YARD);
    desk.command("Find an entity");
    desk.enter("well");
    desk.command("Rename");
    desk.enter("Pump");
    assert_eq!(desk.tree(), "Cart, -Load, Pump");
}
