//! A build that lies inside its project, where no source may end up.

use std::fmt::Display;
use std::fs;

use authoring::OpenDocument;
use authoring::import::{OnClash, Plan};
use authoring::outputs::{Maker, Outputs};
use authoring::project::{self, Operation, Scanner};
use engine_core::assets::{AssetId, Catalog};

use crate::sample::{LEVEL, NONE, Sample, differences, tree};

fn built_inside() -> Sample {
    let mut sample = Sample::new();
    sample.out = sample.root.join("data");
    sample.build();
    sample
}

#[track_caller]
fn assert_refused<T>(result: Result<T, impl Display>) {
    let refusal = result.err().expect("a refusal").to_string();
    assert!(refusal.contains("data is a built folder"), "{refusal}");
}

#[test]
fn no_source_is_moved_copied_made_or_saved_there() {
    let sample = built_inside();
    let built = tree(&sample.out);
    let (index, _) = Scanner::new(&sample.root).repair();
    let model = ["models/bulb.gltf".to_owned()];
    for to in ["data", "data/bulb.gltf", "data/new/deep/other.gltf"] {
        assert_refused(Operation::rename(&index, &model[0], to));
    }
    assert_refused(Operation::move_into(&index, &["scripts".to_owned()], "data/models"));
    assert_refused(Operation::copy(&index, &model, Some("data")));
    assert_refused(Operation::create(&index, "data/new.rhai", Some(b"")));
    assert_refused(Operation::create(&index, "data/folder", None));
    assert_refused(Operation::named("Add").add_asset(&index, "data/new.png", &fixtures::png([7; 4])));

    let copy = sample.out.join("levels/copy.level.ron");
    let (mut document, _) = OpenDocument::open(&sample.root.join(LEVEL), &engine_core::level::format()).unwrap();
    assert_refused(document.save(&copy, &index.catalog));
    assert_refused(Outputs::made_from([]).claim(&copy, || Maker::Unknown));
    let mut catalog = Catalog::clone(&index.catalog);
    assert_refused(project::adopt(&mut catalog, &sample.out.join("textures/paint.png"), AssetId::random()));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sample.out.join("models"), sample.root.join("link")).unwrap();
        assert_refused(Operation::rename(&index, &model[0], "link/bulb.gltf"));
    }
    assert_eq!(differences(&built, &tree(&sample.out)), NONE);
    assert!(sample.root.join(&model[0]).exists());
}

#[test]
fn nothing_is_imported_there() {
    let sample = built_inside();
    let built = tree(&sample.out);
    let mut scanner = Scanner::new(&sample.root);
    let (index, _) = scanner.repair();
    let image = fixtures::write(&sample.outside("data"), "fur.png", fixtures::png([7; 4]));
    let plan = Plan::new(&[image], &sample.out.join("animals"), &index);
    assert_refused(plan.problems.first().map_or(Ok(()), Err));
    assert_eq!(plan.assets.len(), 0);

    // A folder keeps its name, which here is the build's.
    let plan = Plan::new(&[sample.outside("data")], &sample.root, &index);
    assert_refused(plan.run(&mut scanner, OnClash::Replace, |_| ()));
    assert_eq!(differences(&built, &tree(&sample.out)), NONE);
}

#[test]
fn undoing_puts_nothing_into_a_folder_that_has_been_built_since() {
    let mut sample = Sample::new();
    sample.add("data/old.png", 20, fixtures::png([7; 4]));
    let mut scanner = Scanner::new(&sample.root);
    let moving = Operation::rename(&scanner.repair().0, "data/old.png", "old.png").unwrap();
    moving.run(&mut scanner).unwrap();
    sample.out = sample.root.join("data");
    sample.build();
    assert_refused(moving.reversed().run(&mut scanner));
    assert!(sample.root.join("old.png.handle").exists());
}

#[test]
fn no_project_is_made_in_a_build() {
    let mut sample = Sample::new();
    sample.out = sample.outside("data");
    sample.build();
    assert_refused(project::create(&sample.out));
    assert_refused(project::create(&sample.out.join("game")));
}

#[test]
fn a_folder_that_is_meant_for_sources_is_refused_even_while_it_is_empty() {
    let mut sample = Sample::empty();
    fs::create_dir(sample.root.join("levels")).unwrap();
    for name in ["levels", "Models", authoring::prefab::FOLDER] {
        sample.out = sample.root.join(name);
        assert!(sample.errors()[0].contains("this is where a project keeps its own"), "{name}");
    }
    sample.out = sample.root.join("game/levels");
    sample.build();
}

#[test]
fn it_stays_a_build_without_its_manifest_and_is_mended_without_a_cache() {
    let sample = built_inside();
    let manifest = sample.out.join("manifest.json");
    let assets = sample.built_sources().len();
    fs::remove_file(&manifest).unwrap();
    assert_eq!(Scanner::new(&sample.root).repair().0.catalog.entries().len(), assets);

    fs::remove_dir_all(sample.outside("cache")).unwrap();
    sample.write("textures/paint.png", fixtures::png([7; 4]));
    fs::remove_file(sample.root.join(LEVEL)).unwrap();
    fs::remove_file(sample.root.join(format!("{LEVEL}.handle"))).unwrap();
    assert!(sample.build().removed.contains(&"levels/main.level.json".to_owned()));
    sample.assert_as_if_clean();

    fs::write(&manifest, "").unwrap();
    assert_eq!(sample.build().written, ["manifest.json"]);
    fs::remove_file(sample.out.join(".quintet-files")).unwrap();
    sample.build();
    sample.assert_as_if_clean();
}
