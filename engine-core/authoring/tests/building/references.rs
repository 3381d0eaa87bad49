//! References that lead to the wrong thing, which a build words as a check does.

use std::fs;

use authoring::project::{self, Scanner};
use engine_core::runtime::Game;
use engine_core::{Diagnostic, Severity};

use crate::sample::{LEVEL, Sample, main_level};

fn checked(sample: &Sample) -> Vec<Diagnostic> {
    project::check(&mut Scanner::new(&sample.root)).1
}

fn is_among(problem: &Diagnostic, all: &[Diagnostic]) -> bool {
    all.iter().any(|other| (&other.path, other.line, &other.message) == (&problem.path, problem.line, &problem.message))
}

#[test]
fn a_reference_of_the_wrong_kind_is_blamed_on_its_field() {
    for (fields, cause) in [
        (r#"Mesh: (model: "@11")"#, "Mesh.model: textures/paint.png is not a model"),
        (r#"Mesh: (materials: ["@11"])"#, "Mesh.materials: textures/paint.png is not a material"),
        (r#"Prefab: (level: "@11")"#, "Prefab.level: textures/paint.png is not a level"),
        (r#"Script: (script: "@17")"#, "Script.script: models/bulb.gltf is not a script"),
    ] {
        let sample = Sample::new();
        sample.write(LEVEL, main_level(&[(5, &format!(r#"name: "Odd", {fields}"#))]));
        let errors = sample.try_build().unwrap_err();
        assert_eq!(errors.len(), 1, "{errors:#?}");
        assert_eq!(errors[0].message, format!("\"Odd\", {cause}"));
        assert!(is_among(&errors[0], &checked(&sample)), "{errors:#?}");
    }
}

#[test]
fn one_in_a_material_is_not_blamed_on_its_target_by_the_levels_that_use_it() {
    let sample = Sample::new();
    sample.write("materials/wall.material.ron", fixtures::material(r#"inherits: "@11""#));
    let errors = sample.errors();
    assert_eq!(errors.len(), 1, "{errors:#?}");
    assert!(errors[0].starts_with("materials/wall.material.ron:2: "), "{errors:#?}");
    assert!(errors[0].ends_with("Material.inherits: textures/paint.png is not a material"), "{errors:#?}");

    // A target that is damaged too is still named, by its own job.
    sample.write("textures/paint.png", &fixtures::png([1; 4])[..40]);
    assert!(sample.errors().iter().any(|error| error.starts_with("textures/paint.png: ")));
}

#[test]
fn a_lost_entity_or_parent_is_a_warning() {
    let sample = Sample::new();
    let declarations = fixtures::level(&[
        (1, r#"name: "Switch", Declaration: ()"#),
        (2, r#"name: "door", parent: "@1", Property: (kind: Entity(with: ""))"#),
    ]);
    sample.add("game.components.ron", 20, declarations.replace("kind: Level", "kind: Components"));
    let more = [
        (5, r#"name: "Lever", Switch: (door: "@77")"#),
        (6, r#"name: "Orphan", parent: "@78""#),
        (7, r#"name: "Hen", parent: "@8""#),
        (8, r#"name: "Egg", parent: "@7""#),
        (9, r#"name: "Sound", parent: "@1", Switch: (door: "@2")"#),
    ];
    sample.write(LEVEL, main_level(&more));
    let warnings = sample.build().warnings;
    assert_eq!(warnings[0].message, "\"Lever\", Switch.door: the entity that it refers to is gone");
    assert_eq!(warnings[1].message, "\"Orphan\", parent: it is missing, or is the entity's own child");
    assert!(warnings[2].message.starts_with("\"Hen\", parent") || warnings[2].message.starts_with("\"Egg\", parent"));

    let mut errors = checked(&sample);
    errors.retain(|problem| problem.severity == Severity::Error && problem.path.ends_with(LEVEL));
    assert_eq!(warnings.len(), errors.len(), "{errors:#?}");
    assert!(warnings.iter().all(|warning| is_among(warning, &errors)), "{warnings:#?}");
    assert_eq!(sample.build().warnings, warnings);
}

#[test]
fn a_build_a_check_and_a_game_all_say_what_to_do_about_a_lost_handle() {
    let sample = Sample::new();
    // Saving notes the path of each asset that the level uses.
    let file = sample.root.join(LEVEL);
    let (mut document, _) = authoring::OpenDocument::open(&file, &engine_core::level::format()).unwrap();
    let catalog = Scanner::new(&sample.root).repair().0.catalog;
    document.prepare_save(&file, &catalog).overwriting().run().unwrap();
    fs::remove_file(sample.root.join("models/sign.gltf.handle")).unwrap();

    let mut game = Game::open(&sample.root).unwrap();
    game.load_level(LEVEL).unwrap();
    for problems in [sample.build().warnings, checked(&sample), game.problems()] {
        let texts: Vec<_> = problems.iter().map(Diagnostic::to_string).collect();
        assert!(texts.iter().any(|text| text.contains("sign.gltf") && text.ends_with("`quintet scan`")), "{texts:#?}");
        assert!(!texts.iter().any(|text| text.contains("missing")), "{texts:#?}");
    }
}
