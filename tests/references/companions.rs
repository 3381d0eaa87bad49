//! Models keep their own buffers and MTL files, whatever else has the same name.

use std::fs;

use authoring::project::Operation;
use engine_core::assets::{Load, Sources};
use engine_core::model::Model;

use crate::Project;

const RED: [f32; 3] = [1.0, 0.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

fn library([red, green, blue]: [f32; 3]) -> String {
    format!("newmtl Paint\nKd {red} {green} {blue}\n")
}

fn obj(name: &str) -> String {
    format!("mtllib materials.mtl\no {name}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Paint\nf 1 2 3\n")
}

/// Two kits, each with a `materials.mtl` that its models share.
fn kits() -> Project {
    let project = Project::new();
    project.write("red/materials.mtl", library(RED));
    project.write("blue/materials.mtl", library(BLUE));
    for path in ["red/door.obj", "red/wall.obj", "blue/roof.obj"] {
        project.write(path, obj(path));
    }
    project.scan();
    project
}

impl Project {
    #[track_caller]
    fn model(&self, path: &str) -> Model {
        let model = Model::load(&self.at(path), &Sources::for_file(&self.at(path))).unwrap();
        assert_eq!(model.warnings, []);
        model
    }

    #[track_caller]
    fn color(&self, path: &str) -> [f32; 3] {
        self.model(path).materials[0].base_color.truncate().to_array()
    }
}

#[test]
fn a_moved_model_keeps_its_library_through_further_moves_and_edits() {
    let project = kits();
    let before = project.all_bytes();
    let moving = project.operate(|index| Operation::move_into(index, &["red/door.obj".into()], "blue"));
    assert_eq!(["blue/door.obj", "red/wall.obj", "blue/roof.obj"].map(|it| project.color(it)), [RED, RED, BLUE]);
    project.undo(&moving);
    assert!(project.all_bytes() == before);

    project.run(&["move", "red/door.obj", "blue"]).ok();
    project.run(&["move", "red", "kits/crimson"]).ok();
    project.run(&["move", "kits/crimson/materials.mtl", "kits/paint.mtl"]).ok();
    project.write("blue/door.obj", obj("edited"));
    project.scan();
    fs::remove_dir_all(project.at(".quintet")).unwrap();
    project.scan();
    assert_eq!(["blue/door.obj", "kits/crimson/wall.obj"].map(|it| project.color(it)), [RED, RED]);
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn a_model_moved_by_another_program_keeps_its_library_and_the_textures_of_that() {
    for takes_handle in [true, false] {
        let project = kits();
        project.write("red/wood.png", fixtures::png([1, 2, 3, 255]));
        project.write("red/materials.mtl", library(RED) + "map_Kd wood.png\n");
        project.scan();
        if takes_handle {
            project.move_by_hand("red/door.obj", "blue/door.obj");
        } else {
            fs::rename(project.at("red/door.obj"), project.at("blue/door.obj")).unwrap();
        }
        project.scan();
        let files: Vec<_> = project.model("blue/door.obj").files.into_values().collect();
        assert_eq!(files, [project.at("red/materials.mtl"), project.at("red/wood.png")]);
    }
}

#[test]
fn a_copied_folder_uses_its_own_library_and_a_copied_model_its_originals() {
    let project = kits();
    project.operate(|index| Operation::copy(index, &["red".into()], None));
    project.write("red 2/materials.mtl", library([0.0, 1.0, 0.0]));
    project.write("spare/materials.mtl", library(BLUE));
    for folder in ["blue", "spare"] {
        project.operate(|index| Operation::copy(index, &["red/door.obj".into()], Some(folder)));
    }
    project.operate(|index| Operation::copy(index, &["blue".into()], None));
    assert_eq!(project.color("red 2/door.obj"), [0.0, 1.0, 0.0]);
    for path in ["red/door.obj", "blue/door.obj", "spare/door.obj", "blue 2/door.obj"] {
        assert_eq!(project.color(path), RED, "{path}");
    }
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn a_model_exported_again_with_its_own_library_uses_that() {
    let project = kits();
    project.run(&["move", "red/door.obj", "doors/"]).ok();
    project.write("doors/materials.mtl", library(BLUE));
    project.write("doors/door.obj", obj("new"));
    assert_eq!(project.color("doors/door.obj"), BLUE);
    project.scan();
    assert_eq!(project.color("doors/door.obj"), BLUE);
}

#[test]
fn a_restored_model_gets_back_the_library_that_went_later_though_another_has_its_name() {
    let project = kits();
    project.delete("red/door.obj");
    assert_eq!(project.color("red/wall.obj"), RED);
    project.delete("red/wall.obj");
    project.write("red/materials.mtl", library(BLUE));
    project.restore("red/door.obj");
    project.restore("red/wall.obj");
    assert_eq!(["red/door.obj", "red/wall.obj"].map(|it| project.color(it)), [RED, RED]);
    assert_eq!(project.read("red/materials.mtl"), library(BLUE));
}

#[test]
fn a_shared_buffer_is_kept_by_a_move_and_copied_by_a_duplicate() {
    let project = Project::new();
    let mut model = fixtures::square([1.0; 3]);
    model["buffers"][0]["uri"] = "scene.bin".into();
    for (folder, value) in [("one", 1.0_f32), ("two", 2.0)] {
        project.write(&format!("{folder}/scene.bin"), bytemuck::cast_slice(&[value; 20]));
    }
    for path in ["one/a.gltf", "one/b.gltf", "two/c.gltf"] {
        project.write(path, model.to_string());
    }
    project.run(&["move", "one/a.gltf", "two"]).ok();
    project.operate(|index| Operation::copy(index, &["two/a.gltf".into()], None));
    let corner = |path| project.run(&["info", path, "--json"]).json()["bounds"][1][0].as_f64().unwrap();
    assert_eq!(["two/a.gltf", "two/a 2.gltf", "one/b.gltf", "two/c.gltf"].map(corner), [1.0, 1.0, 1.0, 2.0]);
    assert_eq!(project.model("two/a 2.gltf").files.into_values().collect::<Vec<_>>(), [project.at("two/scene 2.bin")]);
}

#[test]
fn no_operation_replaces_a_file_that_has_come_into_its_way() {
    let project = kits();
    project.run(&["move", "blue/roof.obj", "red"]).fails_saying(&["materials.mtl", "already there"]);
    let moving = project.operate(|index| Operation::rename(index, "red/door.obj", "red/gate.obj"));
    project.write("red/door.obj", obj("newcomer"));
    let before = project.all_bytes();
    let refusal = moving.reversed().run(&mut authoring::project::Scanner::new(&project.at(""))).unwrap_err();
    assert!(refusal.message.contains("already there") && project.all_bytes() == before);

    project.write("notes/a.txt", "first");
    project.write("notes/a 2.txt", "second");
    project.delete("notes");
    project.write("notes/a.txt", "third");
    project.restore("notes/a.txt");
    assert_eq!(
        ["a", "a 2", "a 3"].map(|name| project.read(&format!("notes/{name}.txt"))),
        ["third", "second", "first"]
    );
}

#[test]
fn a_read_only_model_can_be_duplicated() {
    let project = kits();
    for file in ["red/door.obj", "red/door.obj.handle"].map(|path| project.at(path)) {
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(file, permissions).unwrap();
    }
    project.operate(|index| Operation::copy(index, &["red/door.obj".into()], None));
    assert!(project.id("red/door 2.obj") != project.id("red/door.obj") && project.color("red/door 2.obj") == RED);
}
