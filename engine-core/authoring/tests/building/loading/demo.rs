//! Walks the demo from its project and from its build.

use std::sync::Arc;

use engine_core::animation::Animator;
use engine_core::assets::AssetKind;
use engine_core::bake::{Bake, Fingerprint, PROBES, ProbeBake};
use engine_core::font::LoadedFont;
use engine_core::image::{Image, Pixels};
use engine_core::input::Input;
use engine_core::level::{Text, Transform};
use engine_core::runtime::Game;
use engine_core::script::Scripts;
use glam::Vec3;

use super::{LEVEL, Project, play, same};

/// All that an animator reports in two seconds, with each parameter set in turn.
fn trace(animator: &mut Animator) -> Vec<String> {
    let parameters = animator.values().len();
    let mut lines = Vec::new();
    for tick in 0..120 {
        if tick % 12 == 0 {
            animator.set_by_number(tick / 12 % parameters, 1.0);
        }
        animator.tick(1.0 / 60.0);
        let events = Vec::from_iter(animator.events());
        let transitions = Vec::from_iter(animator.transitions());
        lines.push(format!("{events:?} {transitions:?} {:?} {:?}", animator.root_motion(), animator.joints()));
    }
    lines
}

fn assert_fonts(games: &mut [Game; 2]) {
    let fonts = games[0].catalog().entries().filter(|entry| entry.kind == AssetKind::Font);
    let fonts: Vec<_> = fonts.map(|entry| entry.id).collect();
    assert_eq!(fonts.len(), 2);
    for id in fonts {
        let [source, built] = games.each_mut().map(|game| game.load::<LoadedFont>(id).get().unwrap());
        let text = Text { text: "AVA, Tower\nof “glass”".into(), ..Text::default() };
        assert_eq!(built.layout(&text), source.layout(&text));
        let pixels = |sheet: &Arc<Image>| sheet.byte_pixels().to_vec();
        assert!(built.sheets.iter().map(pixels).eq(source.sheets.iter().map(pixels)));
    }
}

/// Where each of the level's own entities is, once its scripts have run for a while with a key held.
fn places_after_playing(game: &mut Game) -> Vec<Option<Vec3>> {
    let entities: Vec<_> = game.entities().collect();
    let mut scripts = Scripts::default();
    let mut input = Input::default();
    input.bind(game.settings());
    input.set_key("W", true);
    for _ in 0..10 {
        assert_eq!(scripts.update(game, &input, 0.1), []);
        game.tick(0.1);
    }
    entities.into_iter().map(|entity| game.position(entity)).collect()
}

/// The demo, built with these fields of the build settings.
fn built_demo(options: &str) -> Project {
    let project = Project::new();
    std::fs::remove_dir_all(&project.root).unwrap();
    authoring::project::create_demo(&project.root).unwrap();
    let settings = std::fs::read_to_string(project.root.join("project.ron")).unwrap();
    let with_options = settings.replacen("version: 1,", &format!("version: 1, build: ({options}),"), 1);
    fixtures::write(&project.root, "project.ron", with_options);
    project.build();
    project
}

#[test]
fn with_compressed_clips_the_hero_keeps_within_their_error() {
    for options in ["navigation: Never", "navigation: Never, packed_clips: true"] {
        let project = built_demo(options);
        let [mut source, mut built] = [&project.root, &project.out].map(|folder| {
            let mut game = play(Game::open(folder).unwrap(), "levels/courtyard.level.ron");
            let hero = game.find("Hero").unwrap();
            game.animator(hero).unwrap().clone()
        });
        let parameters = source.values().len();
        for tick in 0..600 {
            for animator in [&mut source, &mut built] {
                if tick % 40 == 0 {
                    animator.set_by_number(tick / 40 % parameters, 1.0);
                }
                animator.tick(1.0 / 71.0);
            }
            assert!(built.events().eq(source.events()) && built.transitions().eq(source.transitions()));
            assert!(built.root_motion().translation.distance(source.root_motion().translation) < 1e-4);
            for (own, other) in source.joints().iter().zip(built.joints()) {
                let stray = own.transform_point3(Vec3::splat(0.5)).distance(other.transform_point3(Vec3::splat(0.5)));
                assert!(stray < 1e-4, "{options}: {stray} m at tick {tick}");
            }
        }
    }
}

#[test]
fn the_demo_is_the_same_from_its_build() {
    let project = built_demo("clip_error_mm: 0");
    let open = |level| [&project.root, &project.out].map(|folder| play(Game::open(folder).unwrap(), level));

    let [source, built] = open("levels/crypt.level.ron");
    same::assert_games(&source, &built);
    same::assert_shapes(&source, &built);
    let [source, built] = [source, built].map(|game| {
        let place_of = |component| game.position(game.having(component).next().unwrap()).unwrap();
        game.find_path("walker", place_of("PlayerStart"), place_of("Patrol")).unwrap().unwrap()
    });
    assert_eq!(built, source);

    let mut games = open("levels/courtyard.level.ron");
    same::assert_games(&games[0], &games[1]);
    same::assert_shapes(&games[0], &games[1]);
    assert_fonts(&mut games);
    let [source, built] = games.each_mut().map(|game| {
        let hero = game.find("Hero").unwrap();
        let torch = game.spawn_prefab("prefabs/torch.level.ron", Transform::default()).unwrap();
        let torch: Vec<_> = game.children(torch).map(|it| game.look(it).map(|look| look.triangles())).collect();
        (torch.into_iter().flatten().sum::<usize>(), trace(game.animator(hero).unwrap()))
    });
    assert!(source.0 > 0 && source.1.iter().any(|line| line.contains("Taken")));
    assert_eq!(built, source);
    let [source, built] = games.each_mut().map(places_after_playing);
    assert_eq!(built, source);
}

#[test]
fn a_fresh_bake_of_probes_comes_with_the_build() {
    let project = Project::new();
    project.level(&[(1, "ReflectionProbe: ()")]);
    let game = play(Game::open(&project.root).unwrap(), LEVEL);
    let probe = fixtures::id(1).parse().unwrap();
    let mut baked = ProbeBake::default();
    baked.panoramas.insert(probe, Image::new(4, 2, Pixels::Floats(vec![2.0; 32])));
    let files = baked.to_files().unwrap();
    let bake = Bake::of(&PROBES, &project.root.join(LEVEL), game.catalog()).unwrap();
    let stamp = Fingerprint::of(game.document(), PROBES.inputs).stamp(game.catalog());
    fixtures::write(&bake.folder, Bake::MANIFEST, bake.manifest(stamp, &files));
    for (name, bytes) in &files {
        fixtures::write(&bake.folder, name, bytes);
    }
    for mut game in project.games() {
        let loaded = game.load::<ProbeBake>(game.level().unwrap()).get().unwrap();
        assert_eq!(loaded.panoramas[&probe].texel(1, 1, true).x, 2.0);
    }
}
