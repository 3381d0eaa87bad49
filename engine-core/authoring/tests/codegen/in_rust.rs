//! `sample/generated.rs` is compiled with these tests, and one of them holds it to what is generated today.

#[path = "sample/generated.rs"]
mod sample;

use authoring::codegen::Language;
use engine_core::Reflect;
use engine_core::assets::{AssetId, AssetRef};
use engine_core::document::RecordId;
use engine_core::glam::{vec2, vec3, vec4};
use engine_core::runtime::{Entity, Game};

use self::sample::graphs::People_Hero;
use self::sample::{Chest, Chest_hinge, Chest_hinge__side, Chest_items, Chest_locks, Chest_moods, Chest_trap};
use crate::project::{LEVEL, Project};

/// With the entities that have the defaults, every field set, and values of the wrong types.
fn playing(project: &Project) -> (Game, [Entity; 3]) {
    let mut game = Game::open(project.root()).unwrap();
    game.load_level(LEVEL).unwrap();
    let entities = Vec::from_iter(game.entities()).try_into().unwrap();
    (game, entities)
}

fn full_chest() -> Chest {
    let first: RecordId = fixtures::id(1).parse().unwrap();
    Chest {
        weight: 0.1,
        coins: 9007199254740993,
        is_open: false,
        label: "a\"\\\n\u{1}é😀".to_owned(),
        story: "Once".to_owned(),
        uv: vec2(3.0, 4.0),
        size: vec3(-1e-7, 0.0, 1e20),
        plane: vec4(1.0, 2.0, 3.0, 4.0),
        tint: vec3(0.0, 0.0, 1.0),
        glow: vec4(0.1, 0.2, 0.3, 0.4),
        lid: AssetRef::default(),
        sound: fixtures::id(90).parse::<AssetId>().unwrap().into(),
        key: first,
        wood: sample::Chest_wood::None,
        trap: Chest_trap::Pit(7.5, true),
        locks: Chest_locks::Green | Chest_locks::Blue,
        hinge: Chest_hinge { angle: 90.0, side: Chest_hinge__side::Right },
        limit: None,
        motto: Some("Mine".to_owned()),
        stops: vec![vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)],
        grid: vec![vec![], vec![7, 8, 9]],
        guards: vec![first, RecordId::default()],
        items: Some(vec![None, Some(Chest_items { title: "Gem".to_owned(), count: 1 })]),
        moods: vec![Chest_moods::Wild, Chest_moods::Calm],
        maybe: Some(Some(sample::Chest_maybe::default())),
    }
}

#[test]
fn a_game_reads_every_type_and_has_the_declared_defaults() {
    let project = Project::sample();
    let (game, [plain, full, misfit]) = playing(&project);
    assert_eq!(game.get(plain), Some(Chest::default()));
    assert_eq!(game.get(full), Some(full_chest()));
    assert_eq!(game.get(misfit), Some(Chest { is_open: false, ..Chest::default() }));
    assert_eq!(game.get(plain), Some(sample::String_x512e3e7b::default()));
    assert_eq!(game.get(plain), Some(sample::class::default()));
    assert_eq!(game.get(plain), Some(sample::Door::default()));
    assert_eq!(game.get::<sample::Light>(full).unwrap().lux, 8.0);
    assert_eq!(game.all::<sample::Marker>().count(), 1);
    assert_eq!((Chest_moods::Wild as i64, Chest_locks::Blue.bits), (5_000_000_000, 1 << 63));
    assert!(full_chest().locks.contains(Chest_locks::Green) && !full_chest().locks.contains(Chest_locks::Red));
    assert_eq!([People_Hero::PATH, People_Hero::states::Jump_start_], ["people/hero.anim.ron", "Jump start"]);
}

#[test]
fn renamed_identifiers_read_and_write_what_they_stand_for() {
    let project = Project::sample();
    let (mut game, [plain, full, _]) = playing(&project);
    let words: sample::class = game.get(full).unwrap();
    assert_eq!(
        [words.class, words.self_, words.type_, words.max_speed, words.maxSpeed],
        [-1.0, -2.0, -3.0, -8.0, -9.0]
    );
    assert_eq!([words.class_x26532444, words.n_x8ae06a13], [-11.0, -12.0]);
    let door: sample::Door = game.get(full).unwrap();
    assert_eq!((door.mode, door.bits), (sample::Door_mode::default_, sample::Door_bits::bits_));
    assert_eq!(sample::Door_mode_x81cf0442::schema().about.name, "Door_mode");

    assert!(game.set(plain, &words) && game.set(plain, &door) && game.set(plain, &full_chest()));
    for component in ["class", "Door", "Chest"] {
        assert_eq!(game.get_json(plain, component).unwrap(), game.get_json(full, component).unwrap());
    }
}

#[test]
fn the_compiled_file_is_what_is_generated() {
    let code = Project::sample().code(Language::Rust, None);
    let fresh = fixtures::write(env!("CARGO_TARGET_TMPDIR").as_ref(), "generated.rs", &code);
    assert!(code == include_str!("sample/generated.rs"), "if the change is meant, copy {}", fresh.display());
}
