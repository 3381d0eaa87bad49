//! A build that fails, is stopped or is given a bad folder loses nothing.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use authoring::outputs::{Cancelled, Monitor};
use authoring::project::Scanner;
use engine_core::runtime::Game;
use engine_core::text;
use fixtures::json;

use crate::sample::{LEVEL, NONE, Sample, differences, main_level, tree};

#[test]
fn every_broken_or_missing_asset_is_named_and_the_last_build_stays() {
    let sample = Sample::new();
    sample.build();
    let good = tree(&sample.out);
    sample.write("scripts/sign.rhai", "fn start() {\n  let = ;\n}");
    sample.write("models/sign.gltf", fixtures::textured_square("gone.png").to_string());
    sample.add("textures/cut.png", 20, &fixtures::png([1; 4])[..40]);
    sample.add("a.level.ron", 21, fixtures::level(&[(1, r#"name: "Crate", Mesh: (model: "@77")"#)]));
    sample.add("b.level.ron", 22, fixtures::level(&[(1, r#"Mesh: (model: "@17#mesh/Nothing")"#)]));
    let conflict = r#"name: "Lamp", Light: (), Conflicts: [(field: "Light.intensity", mine: 1.0, theirs: 2.0)]"#;
    sample.add("c.level.ron", 23, fixtures::level(&[(1, conflict)]));
    sample.add("d.material.ron", 24, fixtures::material(r#"roughness: "very""#));
    sample.write("models/bulb.gltf", fixtures::square([0.5; 3]).to_string());

    let errors = sample.errors();
    let expected = [
        ("a.level.ron: ", "\"Crate\": no asset has the id"),
        ("c.level.ron: ", "conflict in"),
        ("d.material.ron:2: ", "roughness"),
        ("models/bulb.gltf: ", "no mesh named \"Nothing\""),
        ("models/sign.gltf: ", "gone.png: cannot read"),
        ("scripts/sign.rhai:2: ", ""),
        ("textures/cut.png: ", ""),
    ];
    assert_eq!(errors.len(), expected.len(), "{errors:#?}");
    for (error, (start, cause)) in errors.iter().zip(expected) {
        assert!(error.starts_with(start) && error.contains(cause), "{error}");
    }
    assert_eq!(differences(&good, &tree(&sample.out)), NONE);
}

#[test]
fn a_first_build_that_fails_leaves_no_folder() {
    let mut sample = Sample::new();
    sample.out = sample.outside("new/deep/out");
    sample.delete("models/bulb.gltf");
    assert_eq!(sample.errors().len(), 2);
    assert!(!sample.outside("new").exists());
}

/// Cancels when it has been asked this many times.
struct Countdown(AtomicUsize);

impl Monitor for Countdown {
    fn advance(&self, _: f32) -> Result<(), Cancelled> {
        self.0.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)).map(drop).or(Err(Cancelled))
    }

    fn commit(&self) -> Result<(), Cancelled> {
        self.advance(1.0)
    }
}

#[test]
fn a_build_that_is_cancelled_at_any_step_changes_nothing() {
    let sample = Sample::new();
    sample.build();
    let good = tree(&sample.out);
    sample.set_settings("build: (textures: Ktx2)");
    let mut builder = sample.builder();
    let mut steps = 0;
    while builder.build(&Countdown(steps.into())).is_err() {
        assert_eq!(differences(&good, &tree(&sample.out)), NONE);
        steps += 1;
    }
    assert!(steps > 10);
    sample.assert_as_if_clean();
}

#[test]
fn what_a_build_did_not_write_is_neither_replaced_nor_removed() {
    let sample = Sample::new();
    fixtures::write(&sample.out, "textures/paint.png", "Mine");
    fixtures::write(&sample.out, "manifest.json", r#"{ "name": "My web app" }"#);
    fixtures::write(&sample.out, "models", "A file");
    let own = tree(&sample.out);
    let errors = sample.errors();
    assert_eq!(errors.len(), 3, "{errors:?}");
    assert!(errors[0].starts_with("out/manifest.json: no build wrote this file"), "{errors:?}");
    assert_eq!(differences(&own, &tree(&sample.out)), NONE);

    fs::remove_dir_all(&sample.out).unwrap();
    fixtures::write(&sample.out, "extra/readme.txt", "Mine");
    for (number, name) in [(20, "extra/a.png"), (21, "extra/b.png"), (22, "more/c.png")] {
        sample.add(name, number, fixtures::png([number as u8; 4]));
    }
    sample.build();
    fixtures::write(&sample.out, "extra/b.png", "Painted over");
    for name in ["extra/a.png", "extra/b.png", "more/c.png"] {
        sample.delete(name);
    }
    let report = sample.build();
    assert_eq!(report.removed, ["extra/a.png", "more/c.png"]);
    assert!(report.warnings[0].path.ends_with("extra/b.png"));
    let left = differences(&tree(&sample.out), &sample.clean_build().unwrap());
    assert_eq!(left, ["extra", "extra/b.png", "extra/readme.txt"]);
}

#[cfg(unix)]
#[test]
fn neither_a_manifests_path_nor_a_link_leads_a_build_out_of_its_folder() {
    let sample = Sample::new();
    sample.build();
    let precious = fixtures::write(&sample.outside("mine"), "precious.txt", "Precious");
    std::os::unix::fs::symlink(sample.outside("mine"), sample.out.join("link")).unwrap();
    let mut manifest = sample.json("manifest.json");
    for path in ["../mine/precious.txt", precious.to_str().unwrap(), "link/precious.txt", "models/../link/precious.txt"]
    {
        manifest["files"][path] = json!({ "hash": format!("{:016x}", text::content_hash(b"Precious")), "bytes": 8 });
    }
    fixtures::write(&sample.out, "manifest.json", manifest.to_string());
    assert_eq!(sample.build().removed, NONE);

    sample.add("link/new.png", 20, fixtures::png([1; 4]));
    assert!(sample.errors()[0].starts_with("out/link: the build needs a folder here"));
    assert_eq!(Vec::from_iter(tree(&sample.outside("mine")).into_keys()), ["precious.txt"]);
}

#[test]
fn a_folder_with_the_projects_own_files_is_refused() {
    let mut sample = Sample::new();
    fixtures::write(&sample.outside("other"), "project.ron", "()");
    let project = tree(&sample.root);
    for (folder, cause) in [
        ("project", "this is the project itself"),
        ("project/models/..", "this is the project itself"),
        ("", "it holds the project"),
        ("project/models", "it holds files of a project"),
        ("project/project.ron", "this is not a folder"),
        ("other", "this is another project"),
    ] {
        sample.out = sample.outside(folder);
        assert!(sample.errors()[0].contains(cause), "{folder}");
    }
    assert_eq!(differences(&project, &tree(&sample.root)), NONE);
}

#[test]
fn a_build_inside_the_project_is_no_part_of_it() {
    let mut sample = Sample::new();
    sample.out = sample.root.join("dist/data");
    let assets = sample.build().assets;
    let built = tree(&sample.out);
    Scanner::new(&sample.root).repair();
    assert_eq!(Scanner::new(&sample.root).survey().catalog.entries().len(), assets);
    assert!(!sample.build().has_changes());
    assert_eq!(differences(&built, &tree(&sample.out)), NONE);
    sample.assert_as_if_clean();
}

/// Stops a commit halfway, as a kill would, by putting a folder where one of its files is to go.
struct Obstruction<'a>(&'a std::path::Path);

impl Monitor for Obstruction<'_> {
    fn advance(&self, _: f32) -> Result<(), Cancelled> {
        Ok(())
    }

    fn commit(&self) -> Result<(), Cancelled> {
        fs::create_dir_all(self.0).unwrap();
        Ok(())
    }
}

#[test]
fn a_commit_that_stops_halfway_leaves_a_playable_build_which_the_next_one_mends() {
    let sample = Sample::new();
    sample.build();
    for (number, name) in [(20, "a.png"), (21, "b.png"), (22, "c.png")] {
        sample.add(name, number, fixtures::png([number as u8; 4]));
    }
    sample.write(LEVEL, main_level(&[(5, r#"ParticleEmitter: (texture: "@22")"#)]));
    let obstacle = sample.out.join("c.png");
    sample.builder().build(&Obstruction(&obstacle)).unwrap_err();
    fs::remove_dir(obstacle).unwrap();
    fixtures::write(&sample.out, ".quintet-build/7.tmp", "Half a fi");
    assert!(sample.out.join("b.png").exists());
    let mut game = Game::open(&sample.out).unwrap();
    game.load_level(LEVEL).unwrap();
    assert_eq!(game.problems(), []);

    // No manifest lists these two, and one is no longer wanted.
    sample.delete("a.png");
    sample.write("b.png", fixtures::png([99; 4]));
    fs::remove_dir_all(sample.outside("cache")).unwrap();
    assert_eq!(sample.build().removed, ["a.png"]);
    sample.assert_as_if_clean();

    // One that was killed sooner has left only its stage.
    fixtures::write(&sample.out, ".quintet-build/0.tmp", "Half a fi");
    assert!(!sample.build().has_changes());
    sample.assert_as_if_clean();
}

#[test]
fn builds_at_the_same_time_take_turns() {
    let sample = Sample::new();
    let writers = std::thread::scope(|scope| {
        let builds: Vec<_> = (0..4).map(|_| scope.spawn(|| sample.build())).collect();
        builds.into_iter().map(|build| build.join().unwrap()).filter(|report| report.has_changes()).count()
    });
    assert_eq!(writers, 1);
    sample.assert_as_if_clean();
}
