//! Symbolic links in a project.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use authoring::project::Operation;
use engine_core::assets::HandleFile;
use fixtures::png;

use crate::Project;

impl Project {
    fn link(&self, path: &str, target: impl AsRef<Path>) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        symlink(target, self.at(path)).unwrap();
    }

    #[track_caller]
    fn target(&self, path: &str) -> PathBuf {
        self.at(path).read_link().unwrap()
    }

    fn listed(&self) -> Vec<String> {
        let all = self.run(&["list", "--json"]).json();
        all.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn a_second_way_into_a_folder_changes_no_id_and_can_be_used_by_a_model() {
    let project = Project::new();
    project.write("textures/brick.png", png([1; 4]));
    project.write("../library/deep/moss.png", png([2; 4]));
    project.link("shared", "../library");
    project.scan();
    let ids = ["textures/brick.png", "shared/deep/moss.png"].map(|path| project.id(path));

    project.link("models/textures", "../textures");
    project.link("a", "../library/deep");
    project.link("z", project.at("../library"));
    project.write("models/sign.gltf", fixtures::textured_square("textures/brick.png").to_string());
    project.scan();
    assert_eq!(project.listed(), ["a/moss.png", "models/sign.gltf", "textures/brick.png"]);
    assert_eq!(["textures/brick.png", "shared/deep/moss.png"].map(|path| project.id(path)), ids);
    assert_eq!(
        HandleFile::of(&project.at("models/sign.gltf")).unwrap().links["textures/brick.png"],
        ids[0].to_string()
    );
    assert_eq!((project.problems(), project.scan()), (vec![], String::new()));
}

#[test]
fn a_file_linked_along_with_its_handle_leaves_the_original_its_id() {
    let project = Project::new();
    project.write("textures/brick.png", png([1; 4]));
    project.scan();
    let handle = project.read("textures/brick.png.handle");
    project.link("kit/brick.png", "../textures/brick.png");
    project.link("kit/brick.png.handle", "../textures/brick.png.handle");
    project.scan();
    assert_eq!(project.read("textures/brick.png.handle"), handle);
    assert!(project.id("kit/brick.png") != project.id("textures/brick.png") && project.problems().is_empty());
}

#[test]
fn links_lead_to_the_same_files_after_any_move_and_undo_restores_them() {
    let links = [
        ("kit/out.rhai", "../../library/out.rhai"),
        ("kit/near.rhai", "./inner/own.rhai"),
        ("kit/round.rhai", "../kit/inner/own.rhai"),
        ("kit/scripts", "../scripts"),
        ("into.rhai", "kit/inner/own.rhai"),
        ("through.rhai", "kit/scripts/main.rhai"),
        ("chain.rhai", "kit/out.rhai"),
    ];
    let project = Project::new();
    for path in ["../library/out.rhai", "kit/inner/own.rhai", "scripts/main.rhai"] {
        project.write(path, format!("// {path}"));
    }
    for (path, target) in links {
        project.link(path, target);
    }
    project.scan();
    let text_at = |path: &str| {
        let file = project.at(path);
        fs::read_to_string(if file.is_dir() { file.join("main.rhai") } else { file }).ok()
    };
    let texts = links.map(|(path, _)| text_at(path).unwrap());
    let index = authoring::project::Scanner::new(&project.at("")).survey();
    assert!(index.dependents(&["scripts".into()]).into_iter().eq(["through.rhai"]));
    let moves = [
        ("kit", "deep/er/set"),
        ("kit", "set"),
        ("kit/out.rhai", "out.rhai"),
        ("kit/scripts", "a/b/code"),
        ("kit/inner/own.rhai", "scripts/mine.rhai"),
        ("scripts", "code"),
    ];
    for (from, to) in moves {
        let moving = project.operate(|index| Operation::rename(index, from, to));
        let now = links.map(|(path, _)| moving.destination_of(path).unwrap_or(path.to_owned()));
        for (path, text) in now.iter().zip(&texts) {
            assert!(
                project.target(path).is_relative() && text_at(path).as_ref() == Some(text),
                "{from} to {to}: {path}"
            );
        }
        assert_eq!(project.problems(), [""; 0]);
        project.undo(&moving);
        assert_eq!(links.map(|(path, _)| project.target(path)), links.map(|(_, target)| PathBuf::from(target)));
    }
}

#[test]
fn a_linked_document_finds_the_assets_of_the_project_that_links_it() {
    let project = Project::new();
    fixtures::write_asset(&project.at(""), "sign.gltf", 7, "Model", fixtures::square([1.0; 3]).to_string());
    project.write("../library/yard.level.ron", fixtures::level(&[(1, r#"Mesh: (model: "@7")"#)]));
    project.link("own.level.ron", "../library/yard.level.ron");
    project.link("shared", "../library");
    project.scan();
    let triangles = |path| project.run(&["info", path, "--json"]).json()["triangles"].as_u64().unwrap();
    assert_eq!(["own.level.ron", "shared/yard.level.ron", "../library/yard.level.ron"].map(triangles), [2, 2, 0]);
    project.run(&["move", "own.level.ron", "levels/"]).ok();
    assert_eq!(triangles("levels/own.level.ron"), 2);
}

#[test]
fn a_deleted_link_is_restored_and_its_target_is_left_alone() {
    let project = Project::new();
    project.write("../library/out.rhai", "// out");
    project.link("out.rhai", "../library/out.rhai");
    project.link("shared", project.at("../library"));
    project.scan();
    let before = project.all_bytes();
    for path in ["out.rhai", "shared"] {
        project.delete(path);
        project.restore(path);
        assert!(project.at(path).is_symlink() && project.all_bytes() == before);
    }
}

#[test]
fn a_link_is_never_moved_over_its_own_target() {
    let project = Project::new();
    project.write("real.txt", "work");
    project.link("link.txt", "real.txt");
    let mut scanner = authoring::project::Scanner::new(&project.at(""));
    let moving = Operation::rename(&scanner.repair().0, "link.txt", "other.txt").unwrap();
    fs::rename(project.at("real.txt"), project.at("other.txt")).unwrap();
    fs::remove_file(project.at("link.txt")).unwrap();
    project.link("link.txt", "other.txt");
    assert!(moving.run(&mut scanner).is_err());
    assert_eq!(project.read("other.txt"), "work");
}
