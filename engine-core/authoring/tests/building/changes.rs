//! A build does only what a change calls for, and ends as a clean one would.

use std::fs::{self, File};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use authoring::outputs::{Cancelled, Monitor};

use crate::sample::{LEVEL, NONE, Sample, differences, main_level, tree};

#[test]
fn a_change_builds_only_what_was_made_from_it() {
    let sample = Sample::new();
    sample.build();
    let built_after = |path: &str, contents: &[u8]| {
        sample.write(path, contents);
        sample.build().built
    };
    assert_eq!(built_after("notes.txt", b"No asset"), NONE);
    assert_eq!(built_after("scripts/sign.rhai", b"fn start() { }"), ["scripts/sign.rhai"]);
    assert_eq!(built_after("project.ron", br#"(actions: { "jump": ["Space"] })"#), NONE);
    let bulb = fixtures::square([0.0; 3]).to_string();
    assert_eq!(built_after("models/bulb.gltf", bulb.as_bytes()), [LEVEL, "models/bulb.gltf", "prefabs/lamp.level.ron"]);
    sample.add("textures/new.png", 20, fixtures::png([3; 4]));
    assert_eq!(sample.build().written, ["manifest.json", "textures/new.png"]);
    assert_eq!(built_after("project.ron", b"(build: (navigation: Never))"), [LEVEL, "prefabs/lamp.level.ron"]);
}

#[test]
fn with_nothing_changed_no_file_is_touched_even_if_the_cache_is_lost_or_damaged() {
    let sample = Sample::new();
    sample.build();
    let times = || {
        let paths = tree(&sample.out).into_keys().chain([String::new()]);
        paths.map(|path| sample.out.join(path).metadata().unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    let before = times();
    assert_eq!(sample.build().built, NONE);
    let cache = fs::read_dir(sample.outside("cache")).unwrap().next().unwrap().unwrap().path();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..8 {
        let bytes = fs::read(&cache).unwrap();
        fs::write(&cache, &bytes[..random.usize(..bytes.len())]).unwrap();
        assert!(!sample.build().has_changes());
    }
    fs::remove_file(cache).unwrap();
    assert!(!sample.build().has_changes());
    assert_eq!(times(), before);
}

#[test]
fn an_edit_that_keeps_a_files_size_and_time_is_noticed() {
    let sample = Sample::new();
    let file = sample.root.join("scripts/sign.rhai");
    let time = std::time::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    for number in 0..10 {
        let text = format!("fn start() {{ print({number}); }}");
        fs::write(&file, &text).unwrap();
        File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
        // Every other edit is old enough for its time to be trusted.
        std::thread::sleep(Duration::from_millis(number % 2 * 30));
        sample.build();
        assert_eq!(fs::read_to_string(sample.out.join("scripts/sign.rhai")).unwrap(), text);
    }
}

#[test]
fn outputs_that_were_deleted_or_altered_are_written_again() {
    let sample = Sample::new();
    sample.build();
    let good = tree(&sample.out);
    for (path, bytes) in good.iter().filter_map(|(path, bytes)| Some((path, bytes.as_ref()?))) {
        let file = sample.out.join(path);
        let mut altered = bytes.clone();
        *altered.last_mut().unwrap() ^= 1;
        fs::write(&file, altered).unwrap();
        assert_eq!(sample.build().written, std::slice::from_ref(path));
        fs::remove_file(&file).unwrap();
        assert_eq!(sample.build().written, std::slice::from_ref(path));
    }
    assert_eq!(differences(&good, &tree(&sample.out)), NONE);
}

/// An asset of the sample that the random edits work on.
struct Edited {
    path: String,
    number: u32,
    contents: fn(&mut fastrand::Rng) -> Vec<u8>,
}

fn edited_assets() -> Vec<Edited> {
    let asset = |path: &str, number, contents| Edited { path: path.to_owned(), number, contents };
    vec![
        asset("textures/paint.png", 11, |random| fixtures::png([random.u8(..3), 0, 0, 255])),
        asset("textures/spare.png", 20, |random| fixtures::png([random.u8(..3), 0, 0, 255])),
        asset("models/sign.gltf", 10, |random| {
            let embedded = fixtures::data_uri(&fixtures::png([random.u8(..3), 0, 0, 255]));
            let uri = if random.u8(..4) > 0 { &embedded } else { "../textures/paint.png" };
            fixtures::textured_square(uri).to_string().into()
        }),
        asset("models/bulb.gltf", 17, |random| fixtures::square([random.f32(); 3]).to_string().into()),
        asset("materials/base.material.ron", 13, |random| {
            let map = ["base_color_texture", "normal_texture", "roughness_texture"][random.usize(..3)];
            fixtures::material(&format!(r#"{map}: "@11""#)).into()
        }),
        asset("prefabs/lamp.level.ron", 14, |random| {
            let fields = [r#"Mesh: (model: "@17")"#, "Blockout: ()", "Door: ()"][random.usize(..3)];
            fixtures::level(&[(1, fields)]).into()
        }),
        asset("scripts/sign.rhai", 15, |random| {
            if random.bool() { "fn start() {}" } else { r#"print("textures/spare.png");"# }.into()
        }),
        asset("game.components.ron", 21, |random| {
            let property = format!(r#"name: "swing", parent: "@1", Property: (default: {}.0)"#, random.u8(..));
            let records = [(1, r#"name: "Door", Declaration: ()"#), (2, &property)];
            fixtures::level(&records).replace("kind: Level", "kind: Components").into()
        }),
        asset(LEVEL, 18, |random| {
            let more = ["Door: ()", r#"Blockout: (material: "@13")"#, r#"Mesh: (model: "@10")"#][random.usize(..3)];
            main_level(&[(5, more)]).into()
        }),
    ]
}

fn random_settings(random: &mut fastrand::Rng, level: &str) -> String {
    let options = [
        "mesh_lods: true".to_owned(),
        "meshopt: true".to_owned(),
        "packed_clips: true".to_owned(),
        "clip_error_mm: 5".to_owned(),
        "textures: Ktx2".to_owned(),
        "mipmaps: false".to_owned(),
        "merge_static: true".to_owned(),
        format!("only: [{level:?}]"),
    ];
    let chosen: Vec<_> = options.into_iter().filter(|_| random.u8(..3) == 0).collect();
    format!("build: ({})", chosen.join(", "))
}

/// Returns the asset that it has deleted or broken, if any.
fn change_at_random(sample: &Sample, assets: &mut [Edited], random: &mut fastrand::Rng) -> Option<usize> {
    let index = random.usize(..assets.len());
    let level = assets[assets.len() - 1].path.clone();
    let asset = &mut assets[index];
    let file = sample.root.join(&asset.path);
    match random.u8(..10) {
        0 if file.exists() => {
            sample.delete(&asset.path);
            return Some(index);
        }
        1 => {
            sample.add(&asset.path, asset.number, "(broken");
            return Some(index);
        }
        2 | 3 if file.exists() => {
            let bytes = fs::read(&file).unwrap();
            sample.delete(&asset.path);
            let name = asset.path.rsplit('/').next().unwrap();
            asset.path = format!("{}/{name}", ["textures", "models", "Models", "a/b"][random.usize(..4)]);
            sample.add(&asset.path, asset.number, bytes);
        }
        4 => sample.set_settings(&random_settings(random, &level)),
        5 if asset.path.ends_with(".png") && file.exists() => {
            let settings = format!("settings: Some((size_limit: Some({})))", random.u8(1..5));
            let handle =
                format!("(id: {:?}, path: {:?}, kind: Texture, {settings})", fixtures::id(asset.number), asset.path);
            sample.write(&format!("{}.handle", asset.path), handle);
        }
        _ => sample.add(&asset.path, asset.number, (asset.contents)(random)),
    }
    None
}

#[test]
fn after_any_edits_moves_deletions_and_settings_a_build_equals_a_clean_one() {
    let mut successes = 0;
    for seed in 0..6 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let sample = Sample::new();
        let mut assets = edited_assets();
        for step in 0..25 {
            let before = tree(&sample.out);
            let spoilt = change_at_random(&sample, &mut assets, random);
            match (sample.try_build(), sample.clean_build()) {
                (Ok(_), Ok(clean)) => {
                    assert_eq!(differences(&tree(&sample.out), &clean), NONE, "seed {seed}, step {step}");
                    successes += 1;
                }
                (Err(errors), Err(clean)) => {
                    assert_eq!(errors, clean, "seed {seed}, step {step}");
                    assert_eq!(differences(&tree(&sample.out), &before), NONE, "seed {seed}, step {step}");
                }
                (own, clean) => panic!("seed {seed}, step {step}: {:?} against {:?}", own.err(), clean.err()),
            }
            if let Some(asset) = spoilt.map(|index| &assets[index]) {
                sample.add(&asset.path, asset.number, (asset.contents)(random));
            }
        }
    }
    assert!(successes > 75, "{successes}");
}

struct Switch(AtomicBool);

impl Monitor for Switch {
    fn advance(&self, _: f32) -> Result<(), Cancelled> {
        if self.0.load(Ordering::SeqCst) { Err(Cancelled) } else { Ok(()) }
    }

    fn commit(&self) -> Result<(), Cancelled> {
        self.advance(1.0)
    }
}

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::SeqCst);
    }
}

/// Ends a watch even if the test fails.
struct Stopper<'a>(&'a Switch);

#[test]
fn a_watch_follows_saves_and_outlasts_a_broken_one() {
    let mut sample = Sample::new();
    sample.out = sample.root.join("build");
    let switch = Switch(AtomicBool::new(false));
    let (sender, results) = mpsc::channel();
    let save = |text: &str| engine_core::safe_write::replace(&sample.root.join("scripts/sign.rhai"), text.as_bytes());
    std::thread::scope(|scope| {
        let _stopper = Stopper(&switch);
        scope.spawn(|| sample.builder().watch(&switch, |result| _ = sender.send(result.clone())).unwrap());
        let next = || results.recv_timeout(Duration::from_secs(120)).unwrap();
        assert_eq!(next().unwrap().assets, 10);
        save("fn start( {").unwrap();
        assert!(next().unwrap_err()[0].path.ends_with("scripts/sign.rhai"));
        save("fn start() { print(1); }").unwrap();
        assert_eq!(next().unwrap().written, ["manifest.json", "scripts/sign.rhai"]);
    });
    sample.assert_as_if_clean();
}
