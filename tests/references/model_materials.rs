//! A model keeps the material files that stand for its own.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use authoring::import::extract_materials;
use authoring::project::{Operation, Scanner, Transfer, read_other_project};
use engine_core::assets::{AssetKind, Load, Sources, files_under};
use engine_core::material::Alpha;
use engine_core::model::Model;
use engine_core::runtime::Game;
use fixtures::{Value, json, material};

use crate::Project;
use crate::common::corpus;

/// A model of squares. Each is the name of its node, the name of its material, and that material's red.
fn squares(all: &[(&str, &str, f32)]) -> String {
    let mut model = fixtures::square([1.0; 3]);
    let mesh = model["meshes"][0].clone();
    for list in ["nodes", "meshes", "materials"] {
        model[list] = json!([]);
    }
    for (index, (node, name, red)) in all.iter().enumerate() {
        let mut mesh = mesh.clone();
        mesh["primitives"][0]["material"] = json!(index);
        let paint = json!({ "name": name, "pbrMetallicRoughness": { "baseColorFactor": [red, 0, 0, 1] } });
        for (list, item) in [("nodes", json!({ "name": node, "mesh": index })), ("meshes", mesh), ("materials", paint)]
        {
            model[list].as_array_mut().unwrap().push(item);
        }
    }
    model["scenes"][0]["nodes"] = (0..all.len()).collect();
    model.to_string()
}

impl Project {
    fn with_model(text: String) -> Self {
        let project = Self::new();
        fixtures::write_asset(&project.at(""), "kit/chest.gltf", 7, "Model", text);
        project.write("yard.level.ron", fixtures::level(&[(1, r#"name: "Chest", Mesh: (model: "@7")"#)]));
        project.scan();
        project
    }

    fn extract(&self) -> Operation {
        self.operate(|index| Ok(extract_materials(index, self.id("kit/chest.gltf"))?.0))
    }

    /// Makes the extracted materials with these names green, by 1, 2 and so on.
    fn tint(&self, names: &[&str]) {
        for (green, name) in (1..).zip(names) {
            let path = format!("materials/chest/{name}.material.ron");
            assert!(self.at(&path).exists(), "{path}");
            self.write(&path, material(&format!("base_color: (0, {}, 0, 1)", f64::from(green) / 8.0)));
        }
    }

    /// The green of each square, as [`Self::tint`] counts it.
    fn greens_of(&self, path: &str) -> Vec<f32> {
        let model = Model::load(&self.at(path), &Sources::for_file(&self.at(path))).unwrap();
        model.scene.slots.iter().map(|surface| surface.base_color.y * 8.0).collect()
    }

    fn greens(&self) -> Vec<f32> {
        self.greens_of("kit/chest.gltf")
    }
}

fn chest() -> Project {
    let project = Project::with_model(squares(&[("Lid", "Wood", 0.25), ("Lock", "Iron", 0.5)]));
    project.extract();
    project.tint(&["Wood", "Iron"]);
    project
}

#[test]
fn files_follow_their_materials_through_exports_with_or_without_a_scan() {
    let exports: [(&[_], &[f32]); 6] = [
        (&[("Lock", "Iron", 0.5), ("Strap", "Hide", 0.75), ("Lid", "Wood", 0.25)], &[2.0, 0.0, 1.0]),
        // The names decide, though each now has the other's look and place.
        (&[("Lid", "Iron", 0.25), ("Lock", "Wood", 0.5)], &[2.0, 1.0]),
        // Renamed, and known by the look.
        (&[("Hasp", "Steel", 0.5), ("Top", "Oak", 0.25)], &[2.0, 1.0]),
        // Numbered anew and repainted, and known by the place.
        (&[("Lock", "Iron.001", 0.0), ("Lid", "Wood.001", 1.0)], &[2.0, 1.0]),
        // With another name and another look, it is another material.
        (&[("Lock", "Rubber", 0.0), ("Lid", "Wood", 0.25)], &[0.0, 1.0]),
        (&[("Lid", "Wood", 0.25), ("Strap", "Hide", 0.75)], &[1.0, 0.0]),
    ];
    for (export, greens) in exports {
        let project = chest();
        project.write("kit/chest.gltf", squares(export));
        assert_eq!(project.greens(), greens, "{export:?}");
        project.scan();
        assert_eq!(project.greens(), greens, "{export:?}");
        let has_lost_one = project.problems().iter().any(|it| it.contains("no longer has the material \"Iron\""));
        assert_eq!(has_lost_one, !greens.contains(&2.0));
    }
}

/// White squares that differ only in their textures. Each is the name of its material, and the URI of its image.
fn textured_squares(all: [(&str, &str); 2]) -> String {
    let mut model: Value = serde_json::from_str(&squares(&[("Lid", all[0].0, 1.0), ("Lock", all[1].0, 1.0)])).unwrap();
    model["images"] = json!([{ "uri": all[0].1 }, { "uri": all[1].1 }]);
    model["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    for index in 0..2 {
        model["materials"][index]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
    }
    model.to_string()
}

#[test]
fn textures_tell_renamed_materials_apart() {
    let images = [1, 2, 3].map(|shade| fixtures::png([shade, 0, 0, 255]));
    let embedded = images.each_ref().map(|image| fixtures::data_uri(image));
    for [wood, iron, rubber] in [embedded.each_ref().map(String::as_str), ["1.png", "2.png", "3.png"]] {
        let swapped = [("Steel", iron), ("Oak", wood)];
        let replaced = [("Wood", wood), ("Rubber", rubber)];
        for (export, greens) in [(swapped, [2.0, 1.0]), (replaced, [1.0, 0.0])] {
            let project = Project::with_model(textured_squares([("Wood", wood), ("Iron", iron)]));
            for (number, image) in (1..).zip(&images) {
                project.write(&format!("kit/{number}.png"), image);
            }
            project.extract();
            project.tint(&["Wood", "Iron"]);
            project.write("kit/chest.gltf", textured_squares(export));
            assert_eq!(project.greens(), greens);
            project.scan();
            assert_eq!(project.greens(), greens);
            let has_lost_one = project.problems().iter().any(|it| it.contains("no longer has the material \"Iron\""));
            assert_eq!(has_lost_one, export == replaced);
        }
    }
}

#[test]
fn a_deleted_handle_comes_back_whole_or_the_scan_says_what_is_lost() {
    let project = chest();
    let handle = "kit/chest.gltf.handle";
    let settings = || project.read(handle).split_once("settings:").unwrap().1.to_owned();
    let before = settings();
    fs::remove_file(project.at(handle)).unwrap();
    assert!(!project.scan().contains("are lost"));
    assert_eq!((settings(), project.greens()), (before, vec![1.0, 2.0]));

    let named = format!("assets: {{{:?}: \"kit/chest.gltf\"}}, records:", fixtures::id(7));
    project.write("yard.level.ron", project.read("yard.level.ron").replace("records:", &named));
    fs::remove_file(project.at(handle)).unwrap();
    fs::remove_dir_all(project.at(".quintet")).unwrap();
    assert!(project.scan().contains("links to material files of kit/chest.gltf are lost"));
}

#[test]
fn files_that_are_imported_with_their_model_or_before_it_come_once() {
    let source = chest();
    let paths = [source.at("kit"), source.at("materials"), source.at("")];
    let [kit, materials, whole] = paths.each_ref().map(|path| path.to_str().unwrap());
    let orders: [&[&[&str]]; 4] = [&[&[kit, materials]], &[&[materials, kit]], &[&[materials], &[kit]], &[&[whole]]];
    for imports in orders {
        let project = Project::new();
        for sources in imports {
            project.run(&[&["import", "--into", "props"][..], *sources].concat()).ok();
        }
        let index = Scanner::new(&project.at("")).survey();
        let of_kind = |kind| index.catalog.entries().filter(move |entry| entry.kind == kind);
        assert_eq!(of_kind(AssetKind::Material).count(), 2, "{imports:?}");
        assert_eq!(project.greens_of(&of_kind(AssetKind::Model).next().unwrap().path), [1.0, 2.0]);
    }
}

#[test]
fn numbers_beyond_a_files_ranges_are_extracted_as_valid_ones() {
    let mut model = fixtures::textured_square(&fixtures::data_uri(&fixtures::png([9, 9, 9, 255])));
    let paint = &mut model["materials"][0];
    paint["alphaMode"] = json!("MASK");
    paint["alphaCutoff"] = json!(2.0);
    paint["occlusionTexture"] = json!({ "index": 0, "strength": 3.0 });
    paint["emissiveFactor"] = json!([1.0, 0.5, 0.0]);
    paint["extensions"] = json!({
        "KHR_materials_ior": { "ior": 0.0 },
        "KHR_materials_transmission": { "transmissionFactor": 1.0 },
        "KHR_materials_volume": { "thicknessFactor": 1e30, "attenuationDistance": 1e-9 },
        "KHR_materials_specular": { "specularColorFactor": [40.0, 1.0, 0.0] },
        "KHR_materials_emissive_strength": { "emissiveStrength": 1e30 },
    });
    let project = Project::with_model(model.to_string());
    project.extract();
    assert_eq!(project.problems(), Vec::<String>::new());
    let file = project.at("kit/chest.gltf");
    let model = Model::load(&file, &Sources::for_file(&file)).unwrap();
    assert!(model.material_slots[0].file.is_some());
    // It is still all one hole.
    assert_eq!((model.materials[0].alpha, model.materials[0].base_color.w), (Alpha::CutOut(1.0), 0.5));
}

#[test]
fn a_scan_keeps_up_with_changes_that_come_one_at_a_time() {
    let project = chest();
    for export in [("Lid", "Oak", 0.25), ("Top", "Oak", 1.0), ("Top", "Ash", 1.0)] {
        project.write("kit/chest.gltf", squares(&[("Lock", "Iron", 0.5), export]));
        project.scan();
    }
    assert_eq!((project.greens(), project.problems()), (vec![2.0, 1.0], Vec::new()));
}

#[test]
fn doubled_and_empty_names_are_told_apart_when_their_order_changes() {
    for (name, files) in [("Paint", ["Paint", "Paint 2"]), ("", ["Material", "Material 2"])] {
        for reds in [[0.25, 0.5], [0.5, 0.5]] {
            let project = Project::with_model(squares(&[("Lid", name, reds[0]), ("Lock", name, reds[1])]));
            project.extract();
            project.tint(&files);
            let export = [("Strap", name, 1.0), ("Lock", name, reds[1]), ("Lid", name, reds[0])];
            project.write("kit/chest.gltf", squares(&export));
            assert_eq!(project.greens(), [0.0, 2.0, 1.0]);
            project.scan();
            assert_eq!(project.greens(), [0.0, 2.0, 1.0]);
        }
    }
}

#[test]
fn faces_with_no_material_can_have_a_file_too() {
    let mut model = fixtures::square([1.0; 3]);
    model["meshes"][0]["primitives"][0].as_object_mut().unwrap().remove("material");
    let project = Project::with_model(model.to_string());
    project.extract();
    project.tint(&["Default"]);
    assert_eq!(project.greens(), [1.0]);
}

#[test]
fn every_filter_of_gltf_survives_extraction() {
    let mut model = fixtures::textured_square(&fixtures::data_uri(&fixtures::png([9, 9, 9, 255])));
    model["textures"][0]["sampler"] = json!(0);
    for magnified in [9728, 9729] {
        for minified in [9728, 9729, 9984, 9985, 9986, 9987] {
            model["samplers"] = json!([{ "magFilter": magnified, "minFilter": minified }]);
            let project = Project::with_model(model.to_string());
            let sampler = || {
                let file = project.at("kit/chest.gltf");
                let model = Model::load(&file, &Sources::for_file(&file)).unwrap();
                (model.material_slots[0].file.is_some(), model.materials[0].base_color_map.as_ref().unwrap().sampler)
            };
            let (_, own) = sampler();
            project.extract();
            assert_eq!(sampler(), (true, own));
        }
    }
}

#[test]
fn extraction_is_undone_whole_and_spares_what_was_edited() {
    let project = Project::with_model(squares(&[("Lid", "Wood", 0.25), ("Lock", "wood", 0.5)]));
    let before = project.all_bytes();
    project.undo(&project.extract());
    assert!(project.all_bytes() == before && !project.at("materials").exists());

    project.extract();
    project.tint(&["Wood", "wood 2"]);
    assert!(project.extract().is_empty());
    let cleared = [("Wood".to_owned(), None)];
    project.operate(|index| {
        Operation::change_handle(index, &index.handle_with_materials("kit/chest.gltf", &cleared).unwrap())
    });
    assert_eq!(project.greens(), [0.0, 2.0]);
    project.extract();
    assert!(project.read("materials/chest/Wood.material.ron").contains("0.125"));
    assert_eq!((project.greens(), project.problems()), (vec![0.0, 2.0], Vec::new()));
}

#[test]
fn a_file_counts_as_used_and_can_be_moved_replaced_and_missed() {
    let project = chest();
    let index = || Scanner::new(&project.at("")).repair().0;
    let fingerprint = || index().fingerprint(project.id("yard.level.ron"));
    let before = fingerprint();
    project.move_by_hand("materials/chest/Wood.material.ron", "Oak.material.ron");
    assert_eq!((project.greens(), fingerprint()), (vec![1.0, 2.0], before));
    assert_eq!(Vec::from_iter(index().dependents(&["Oak.material.ron".to_owned()])), ["kit/chest.gltf"]);
    project.tint(&["Iron"]);
    assert_ne!(fingerprint(), before);

    project.delete("Oak.material.ron");
    assert_eq!(project.problems(), ["error kit/chest.gltf: Oak.material.ron is missing"]);
    assert_eq!(project.greens(), [0.0, 1.0]);
    project.restore("Oak.material.ron");
    let iron = project.id("materials/chest/Iron.material.ron");
    project.operate(|index| Operation::trash(index, &["Oak.material.ron".to_owned()], Some(iron)));
    assert_eq!((project.greens(), project.problems()), (vec![1.0, 1.0], Vec::new()));
}

#[test]
fn a_file_that_a_merge_gave_another_id_is_found_by_its_path() {
    let project = chest();
    let path = "materials/chest/Wood.material.ron";
    fixtures::write_asset(&project.at(""), path, 50, "Material", project.read(path));
    assert_eq!(project.greens(), [1.0, 2.0]);
    project.scan();
    assert!(project.read("kit/chest.gltf.handle").contains(&fixtures::id(50)) && project.problems().is_empty());
}

#[test]
fn branches_that_change_different_slots_merge_by_lines() {
    let project = chest();
    let index = Scanner::new(&project.at("")).repair().0;
    let with = |changes: &[(&str, &str)]| {
        let file = |name| index.catalog.at(&format!("materials/chest/{name}.material.ron")).cloned();
        let files: Vec<_> = changes.iter().map(|(slot, name)| ((*slot).to_owned(), file(name))).collect();
        index.handle_with_materials("kit/chest.gltf", &files).unwrap().to_ron()
    };
    project.write("ours", with(&[("Wood", "Iron")]));
    project.write("theirs", with(&[("Iron", "Wood")]));
    let mut git = std::process::Command::new("git");
    git.args(["merge-file", "ours", "kit/chest.gltf.handle", "theirs"]).current_dir(project.at(""));
    assert!(git.status().unwrap().success());
    assert_eq!(project.read("ours"), with(&[("Wood", "Iron"), ("Iron", "Wood")]));
}

#[test]
fn the_files_come_along_to_another_project() {
    let source = chest();
    let imported = Project::new();
    imported.run(&["import", source.at("kit/chest.gltf").to_str().unwrap(), "--into", "props"]).ok();
    assert_eq!((imported.greens_of("props/chest.gltf"), imported.problems()), (vec![1.0, 2.0], Vec::new()));

    let index = Scanner::new(&Project::new().at("")).survey();
    let copied = source.read("yard.level.ron");
    let copied =
        copied.replace("records:", &format!("assets: {{{:?}: \"kit/chest.gltf\"}}, records:", fixtures::id(7)));
    let other = read_other_project(&source.at("")).unwrap();
    let transfer = Transfer::for_paste(other.into(), &index, &copied, &engine_core::level::format()).unwrap();
    let wanted = ["kit/chest.gltf", "materials/chest/Iron.material.ron", "materials/chest/Wood.material.ron"];
    assert_eq!(Vec::from_iter(transfer.files()), wanted);
}

#[test]
fn exports_and_a_running_game_use_the_files() {
    let project = chest();
    let exported = |name: &str| -> Value {
        project.run(&["export", "yard.level.ron", "-o", name]).ok();
        serde_json::from_slice(&fs::read(project.at(name)).unwrap()).unwrap()
    };
    let gltf = exported("../yard.gltf");
    assert_eq!(gltf["materials"][1]["name"], "Iron");
    assert_eq!(gltf["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"][1], 0.25);
    let iron = "materials/chest/Iron.material.ron";
    let wanted = json!({ "model": "kit/chest.gltf", "index": 1, "name": "Iron", "material": iron });
    assert_eq!(exported("../yard.json")["model_materials"][1], wanted);

    let mut game = Game::open(project.at("")).unwrap();
    game.load_level("yard.level.ron").unwrap();
    game.watch().unwrap();
    let green = |game: &Game| game.look(game.find("Chest").unwrap()).unwrap().surfaces()[1].base_color.y;
    assert_eq!(green(&game), 0.25);
    project.tint(&["Iron"]);
    let deadline = Instant::now() + Duration::from_secs(90);
    while green(&game) != 0.125 {
        assert!(Instant::now() < deadline, "the change never showed");
        std::thread::sleep(Duration::from_millis(5));
        game.tick(0.01);
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn extracting_real_models_changes_no_pixel() {
    let is_model = |file: &PathBuf| AssetKind::of(file) == Some(AssetKind::Model);
    let mut changed = Vec::new();
    for (folder, step) in [("gltf", 1), ("materials", 1), ("other-formats", 3)] {
        let mut sources: Vec<_> = files_under(&corpus().join(folder)).filter(is_model).collect();
        sources.sort();
        for source in sources.iter().step_by(step) {
            let project = Project::new();
            project.run(&["import", source.to_str().unwrap(), "--into", "."]).ok();
            let name = source.file_name().unwrap().to_str().unwrap();
            let picture = |output: &str| {
                project.run(&["render", name, "-o", output, "--size", "96x96"]).ok();
                fs::read(project.at(output)).unwrap()
            };
            let before = picture("../before.png");
            project.operate(|index| Ok(extract_materials(index, project.id(name))?.0));
            let model = Model::load(&project.at(name), &Sources::for_file(&project.at(name)).untextured()).unwrap();
            assert!(model.material_slots.iter().all(|slot| slot.file.is_some()), "{name}");
            assert!(project.problems().iter().all(|it| !it.starts_with("error")), "{name}: {:?}", project.problems());
            if picture("../after.png") != before {
                changed.push(name.to_owned());
            }
        }
    }
    assert_eq!(changed, [""; 0]);
}
