//! Removing and moving what an instance holds, and making a variant of it.

use egui::{Event, Key, Modifiers};
use engine_core::document::{Record, RecordId};
use engine_core::level::{Hierarchy, Prefab, Transform};
use engine_core::reflect::Value;
use glam::{Affine3A, Vec3, vec3};

use super::{Desk, LAMP, id, street};
use crate::ops::array;

const WHOLE: &str = "Left, -Post, --Bulb, Right, -Post, --Bulb";

fn left_post() -> RecordId {
    id(1).within(id(11))
}

fn left_bulb() -> RecordId {
    id(2).within(id(11))
}

impl Desk {
    fn put_under(&mut self, child: RecordId, parent: RecordId) {
        self.select_ids(&[child, parent]);
        self.command("Parent to the active entity");
    }

    fn delete(&mut self, id: RecordId) {
        self.select_ids(&[id]);
        self.key(Key::Delete);
    }

    fn wait_for_count(&mut self, count: usize) {
        self.wait_until("the prefab is followed", |desk| desk.workspace().tab.document.len() == count);
        self.settle();
    }

    fn override_count(&mut self) -> usize {
        self.workspace().tab.document.component::<Prefab>(id(11)).unwrap().overrides.0.len()
    }
}

#[test]
fn a_removal_is_one_override_and_reverting_it_brings_back_the_entitys_other_overrides() {
    let mut desk = street();
    desk.brighten_left_bulb();
    desk.delete(left_post());
    desk.select(&[11]);
    assert!(desk.shows("Post is removed") && desk.shows("2 overrides"));
    desk.click("Revert the removal of Post");
    assert_eq!((desk.tree(), desk.brightness("Bulb")), (WHOLE.into(), vec![10.0, 5.0]));
}

#[test]
fn an_applied_removal_reaches_every_instance_and_leaves_no_orphan() {
    let mut desk = street();
    desk.brighten_left_bulb();
    desk.delete(left_post());
    desk.select(&[11]);
    desk.click("Apply the removal of Post");
    desk.wait_for_count(2);
    assert_eq!(desk.override_count(), 0);
    desk.ctrl(Key::Z);
    desk.wait_for_count(4);
    assert_eq!(desk.tree(), "Left, Right, -Post, --Bulb");
}

#[test]
fn a_move_keeps_the_place_in_the_world_and_is_reverted_or_applied_with_its_transform() {
    let mut desk = street();
    desk.put_under(left_bulb(), id(11));
    let bulb = desk.editor().world.origin(left_bulb());
    assert_eq!((desk.tree(), bulb), ("Left, -Post, -Bulb, Right, -Post, --Bulb".into(), vec3(-3.0, 2.5, 0.0)));
    desk.select(&[11]);
    assert!(desk.shows("Bulb is moved under Left"));
    desk.click("Revert the move of Bulb");
    assert_eq!((desk.tree(), desk.override_count()), (WHOLE.into(), 0));
    desk.ctrl(Key::Z);
    desk.click("Apply the move of Bulb");
    let right_bulb = id(2).within(id(12));
    desk.wait_until("both follow", |desk| desk.app().editor.world.hierarchy.parent(right_bulb) == Some(id(12)));
    assert_eq!((desk.editor().world.origin(right_bulb), desk.override_count()), (vec3(3.0, 2.5, 0.0), 0));
}

#[test]
fn a_move_out_of_the_instance_cannot_be_applied_and_goes_when_the_instance_does() {
    let mut desk = street();
    desk.put_under(left_bulb(), id(12));
    desk.delete(left_post());
    desk.select(&[11]);
    desk.click("Revert the move of Bulb");
    assert!(desk.shows("Revert that removal first"));
    desk.command("Apply the overrides");
    assert!(desk.shows("4 overrides stayed") && desk.override_count() == 4);
    desk.select_ids(&[left_bulb()]);
    desk.ctrl(Key::G);
    desk.put_under(id(11), left_bulb());
    assert_eq!(desk.tree(), "Left, Right, -Post, --Bulb, -Group, --Bulb");
    desk.delete(id(11));
    assert_eq!(desk.tree(), "Right, -Post, --Bulb, -Group");
}

#[test]
fn a_move_that_the_prefab_has_made_impossible_is_an_orphan_until_it_can_hold_again() {
    let mut desk = street();
    let sign = |parent: &str| format!(r#"name: "Sign", order: "b", {parent}"#);
    let write =
        |desk: &Desk, sign: &str| desk.sandbox.write("lamp.level.ron", fixtures::level(&[LAMP[0], LAMP[1], (3, sign)]));
    write(&desk, &sign(""));
    desk.wait_for_count(8);
    desk.put_under(left_post(), id(3).within(id(11)));
    let moved = desk.tree();
    write(&desk, &sign(r#"parent: "@2""#));
    desk.wait_until("it is an orphan", |desk| desk.problems().iter().any(|it| it.contains("now lies below it")));
    assert!(desk.tree().starts_with("Left, -Post, --Bulb, ---Sign, Right"));
    write(&desk, &sign(""));
    desk.wait_until("it holds", |desk| desk.workspace().tab.document.instances().orphans(id(11)).is_empty());
    desk.settle();
    assert_eq!(desk.tree(), moved);
}

#[test]
fn a_copy_of_an_instance_keeps_its_moves_also_if_it_is_nested_in_another() {
    let mut desk = street();
    desk.select(&[11, 12]);
    desk.key(Key::P);
    desk.wait_for_count(7);
    let (post, bulb) = (desk.named("Post")[0], desk.named("Bulb")[0]);
    let lamp = desk.editor().world.hierarchy.parent(post).unwrap();
    desk.put_under(bulb, lamp);
    desk.put_under(post, bulb);
    desk.select_ids(&[lamp]);
    let text = desk.copy();
    desk.send([Event::Paste(text)]);
    desk.wait_for_count(10);
    assert_eq!(desk.tree(), "Left, -Left, --Bulb, ---Post, -Right, --Post, ---Bulb, Left 2, -Bulb, --Post");
}

#[test]
fn a_variant_looks_as_its_instance_did_follows_its_base_and_keeps_references() {
    let mut desk = street();
    desk.brighten_left_bulb();
    desk.select_ids(&[left_post()]);
    desk.ctrl(Key::G);
    let link = |target: RecordId| Some(Value::Raw(format!("(to: \"{target}\")").into()));
    desk.workspace().edit("Link", |tx| {
        tx.change(id(12), |it| it.with("Switch", link(left_bulb())))?;
        tx.change(left_bulb(), |it| it.with("Wire", link(id(12))))
    });
    let before = desk.saved();
    desk.select(&[11]);
    desk.command("Make a variant");
    desk.wait_for_count(8);
    assert_eq!(desk.tree(), "Left, -Left, --Group, ---Post, ----Bulb, Right, -Post, --Bulb");
    let bulb = desk.named("Bulb")[0];
    assert_eq!((desk.editor().world.origin(bulb), desk.override_count()), (vec3(-3.0, 2.5, 0.0), 1));
    let document = &desk.workspace().tab.document;
    assert_eq!(document.record(id(12)).unwrap().get("Switch").cloned(), link(bulb));
    assert_eq!(document.record(bulb).unwrap().get("Wire").cloned(), link(id(12)));

    desk.sandbox.write("lamp.level.ron", fixtures::level(&[LAMP[0], LAMP[1], (3, r#"name: "Sign""#)]));
    desk.wait_for_count(10);
    assert_eq!(desk.brightness("Bulb"), [10.0, 5.0]);
    let file = desk.sandbox.project().join("prefabs/Left.level.ron");
    assert!(file.exists());
    desk.ctrl(Key::Z);
    assert_eq!((file.exists(), desk.workspace().tab.document.to_ron()), (false, before));
}

impl Desk {
    /// Adds an entity of the level's own, a metre above `parent`.
    fn hang_cup_on(&mut self, parent: RecordId) {
        let cup = Record::default().with_name("Cup").with_place(Some(parent), "z");
        self.workspace().edit("Add", |tx| {
            tx.insert(id(20), cup.with_component(&Transform::at(Vec3::Y)));
            Ok(())
        });
        self.settle();
    }

    fn places_of(&mut self, name: &str) -> Vec<Vec3> {
        self.named(name).into_iter().map(|id| self.editor().world.origin(id)).collect()
    }

    fn cut_and_paste(&mut self, id: RecordId) {
        self.select_ids(&[id]);
        let text = self.copy();
        self.key(Key::Delete);
        self.send([Event::Paste(text)]);
        self.settle();
    }

    /// Makes the street a prefab. Returns its instance, and the left lamp and that one's bulb in there.
    fn nest(&mut self) -> [RecordId; 3] {
        self.select(&[11, 12]);
        self.key(Key::P);
        self.wait_for_count(7);
        let bulb = self.named("Bulb")[0];
        let above: Vec<_> = self.editor().world.hierarchy.lineage(bulb).collect();
        [above[3], above[2], bulb]
    }
}

#[test]
fn cutting_an_instance_keeps_what_hangs_on_an_entity_that_was_moved_out_of_it() {
    let mut desk = street();
    desk.hang_cup_on(left_bulb());
    desk.select_ids(&[left_bulb()]);
    desk.command("Move to the top level");
    desk.cut_and_paste(id(11));
    assert_eq!(desk.places_of("Cup"), [vec3(-3.0, 3.5, 0.0)]);
}

#[test]
fn what_hangs_in_a_nested_instance_follows_its_copy() {
    let mut desk = street();
    let [_, lamp, bulb] = desk.nest();
    desk.hang_cup_on(bulb);
    desk.select_ids(&[lamp]);
    desk.ctrl(Key::D);
    desk.wait_for_count(12);
    assert_eq!(desk.tree().matches("--Post, ---Bulb, ----Cup").count(), 2, "{}", desk.tree());
    desk.ctrl(Key::Z);
    desk.cut_and_paste(lamp);
    desk.wait_for_count(8);
    assert_eq!(desk.places_of("Cup"), [vec3(-3.0, 3.5, 0.0)]);
}

#[test]
fn an_array_moves_the_copies_of_an_entity_that_was_moved_out_of_its_instance() {
    let mut desk = street();
    desk.select_ids(&[left_bulb()]);
    desk.command("Move to the top level");
    let before = desk.saved();
    let hierarchy = Hierarchy::new(&desk.workspace().tab.document);
    let motions = [1.0, 2.0].map(|z| Affine3A::from_translation(Vec3::Z * z));
    desk.workspace().edit("Array", |tx| array::add_copies(tx, &hierarchy, &[id(11), left_bulb()], &motions));
    desk.settle();
    let places = desk.places_of("Bulb");
    assert!([0.0, 1.0, 2.0].iter().all(|z| places.contains(&vec3(-3.0, 2.5, *z))), "{places:?}");
    desk.ctrl(Key::Z);
    assert_eq!((desk.saved(), desk.workspace().tab.document.len()), (before, 6));
}

#[test]
fn unpacking_keeps_what_the_prefab_moved_to_its_top_under_the_instance() {
    let mut desk = street();
    let [street, _, bulb] = desk.nest();
    desk.put_under(bulb, street);
    desk.select_ids(&[street]);
    desk.command("Apply the overrides");
    desk.wait_until("it is applied", |desk| {
        desk.workspace().tab.document.component::<Prefab>(street).is_some_and(|it| it.overrides.0.is_empty())
    });
    desk.wait_until("it is followed", |desk| desk.app().editor.world.hierarchy.parent(bulb) == Some(street));
    let before = (desk.tree(), desk.places_of("Bulb"));
    desk.select_ids(&[street]);
    desk.command("Unpack");
    desk.wait_for_count(7);
    assert_eq!((desk.tree(), desk.places_of("Bulb")), before);
}

#[test]
fn a_removal_is_not_applied_while_another_instance_holds_something_there() {
    let mut desk = street();
    desk.hang_cup_on(id(2).within(id(12)));
    desk.delete(left_post());
    desk.select(&[11]);
    desk.command("Apply the overrides");
    assert!(desk.shows("1 override stayed"));
    assert_eq!(desk.places_of("Cup"), [vec3(3.0, 3.5, 0.0)]);
}

#[test]
fn no_command_changes_what_is_locked() {
    let mut desk = street();
    desk.hang_cup_on(left_bulb());
    desk.select_ids(&[left_bulb()]);
    desk.command("Move to the top level");
    desk.editor().world.set_locked(id(20), true);
    desk.editor().world.set_locked(id(12), true);
    let before = desk.saved();
    desk.delete(id(11));
    desk.select(&[20]);
    desk.command("Move to the top level");
    desk.ctrl(Key::G);
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    desk.select(&[12]);
    desk.command("Unpack");
    desk.command("Make a variant");
    assert_eq!(desk.saved(), before);
}
