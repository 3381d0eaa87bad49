//! What is saved or built shows in a game that is running.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use engine_core::level::Transform;
use engine_core::runtime::{Game, Look};
use glam::Vec3;

use super::{CUBE, Host, LEVEL, ONE, TWO, play, with_squares};

fn look<'a>(game: &'a Game, name: &str) -> &'a Arc<Look> {
    game.look(game.find(name).unwrap()).unwrap()
}

fn color(game: &Game, name: &str) -> [u8; 4] {
    look(game, name).surfaces()[0].base_color_map.as_ref().unwrap().image.byte_pixels()[0]
}

#[test]
fn only_what_a_rebuild_has_changed_is_read_again() {
    let project = with_squares();
    project.build();
    let host = Arc::new(Host::default());
    let mut game = play(Game::open_from(host.clone(), &project.out).unwrap(), LEVEL);
    let files_read_after_building = |game: &mut Game| {
        project.build();
        host.take_log();
        let has_changed = game.reload();
        let mut log = host.take_log();
        log.retain(|call| !call.ends_with("manifest.json"));
        assert_eq!(has_changed, !log.is_empty());
        log
    };
    assert_eq!(files_read_after_building(&mut game), [""; 0]);

    project.asset("paint.material.ron", 74, fixtures::material("roughness: 0.5"));
    assert_eq!(files_read_after_building(&mut game), ["read paint.material.bin"]);
    assert_eq!(look(&game, "Cube").surfaces()[0].roughness, 0.5);

    project.asset("art/50% é.png", 71, fixtures::png([0, 255, 0, 255]));
    assert_eq!(files_read_after_building(&mut game), ["read 50% é.png", "read one.gltf.glb", "read two.gltf.glb"]);
    assert_eq!([color(&game, "One"), color(&game, "Two")], [[0, 255, 0, 255]; 2]);

    project.level(&[ONE, CUBE]);
    assert_eq!(files_read_after_building(&mut game), ["read a.level.bin"]);
    assert!(game.find("Two").is_none());
}

#[test]
fn a_watched_build_keeps_what_the_game_has_changed() {
    let project = with_squares();
    let [_, mut game] = project.games();
    game.watch().unwrap();
    let cube = game.find("Cube").unwrap();
    game.set_position(cube, Vec3::X);
    let shot = game.spawn("Shot", Transform::default());

    project.level(&[ONE, TWO, (3, &format!("{}, Transform: (scale: (2, 2, 2))", CUBE.1)), (4, r#"name: "New""#)]);
    fixtures::write(&project.root, "project.ron", r#"(player: "New")"#);
    project.build();
    let deadline = Instant::now() + Duration::from_secs(90);
    while game.find("New").is_none() {
        assert!(Instant::now() < deadline, "the change never showed");
        std::thread::sleep(Duration::from_millis(5));
        game.tick(0.01);
    }
    assert_eq!(game.get(cube), Some(Transform { scale: Vec3::splat(2.0), ..Transform::at(Vec3::X) }));
    assert!(game.is_alive(shot));
    assert_eq!(game.settings().player, "New");
}

#[test]
fn a_manifest_that_cannot_be_read_leaves_the_game_as_it_was_until_it_is_mended() {
    let project = with_squares();
    let [_, mut game] = project.games();
    let file = project.out.join("manifest.json");
    let whole = std::fs::read(&file).unwrap();
    std::fs::write(&file, &whole[..200]).unwrap();
    assert!(!game.reload());
    assert_eq!(Vec::from_iter(game.problems().into_iter().map(|problem| problem.path)), std::slice::from_ref(&file));
    assert_eq!(color(&game, "One"), [255, 0, 0, 255]);
    std::fs::write(&file, whole).unwrap();
    assert!(!game.reload() && game.problems().is_empty());
}

#[test]
fn a_project_is_reloaded_through_the_game_s_own_reader() {
    let project = with_squares();
    project.level(&[ONE, CUBE, (4, r#"name: "Late", Mesh: (model: "@75")"#)]);
    let mut game = play(Game::open_from(Arc::new(Host::default()), &project.root).unwrap(), LEVEL);
    let untouched = look(&game, "One").clone();
    assert!(!game.reload());

    project.asset("paint.material.ron", 74, fixtures::material("roughness: 0.75"));
    project.asset("late.gltf", 75, fixtures::square([1.0; 3]).to_string());
    assert!(game.reload() && !game.reload());
    assert_eq!((look(&game, "Cube").surfaces()[0].roughness, look(&game, "Late").triangles()), (0.75, 2));
    assert!(Arc::ptr_eq(look(&game, "One"), &untouched));

    project.asset("art/50% é.png", 71, fixtures::png([0, 0, 255, 255]));
    project.level(&[ONE]);
    assert!(game.reload());
    assert_eq!((color(&game, "One"), game.entities().count()), ([0, 0, 255, 255], 1));
}

#[test]
fn a_project_on_the_disk_is_reloaded_on_request() {
    let project = with_squares();
    let mut game = play(Game::open(&project.root).unwrap(), LEVEL);
    for color_now in [[0, 0, 255, 255], [0, 9, 0, 255]] {
        project.asset("art/50% é.png", 71, fixtures::png(color_now));
        assert!(game.reload() && !game.reload());
        assert_eq!(color(&game, "Two"), color_now);
    }
}

#[test]
fn an_untouched_project_has_nothing_to_reload() {
    let project = with_squares();
    let mut game = play(Game::open(&project.root).unwrap(), LEVEL);
    game.take_changes();
    assert!(!game.reload());
    fixtures::write(&project.root, "notes.txt", "not an asset");
    assert!(!game.reload());
    assert_eq!(game.take_changes(), []);
}

#[test]
fn a_file_with_the_same_size_and_time_is_read_again_only_if_it_is_young() {
    let project = with_squares();
    let hour = Duration::from_secs(3600);
    for (time, is_read) in [(SystemTime::now() - hour, false), (SystemTime::now() + hour, true)] {
        let save = |roughness: &str| {
            project.asset("paint.material.ron", 74, fixtures::material(roughness));
            let file = std::fs::File::options().write(true).open(project.root.join("paint.material.ron")).unwrap();
            file.set_modified(time).unwrap();
        };
        save("roughness: 0.25");
        let mut game = play(Game::open(&project.root).unwrap(), LEVEL);
        save("roughness: 0.75");
        assert_eq!(game.reload(), is_read);
    }
}
