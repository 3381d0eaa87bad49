//! The Rust names that the manual and the changelog show, used as a game would use them.
//!
//! If a change stops this from compiling, it breaks games too. The names in the example of `docs/games.md` are held by
//! that example, which runs as a doctest.

use std::sync::Arc;

use authoring::project::DEMO_LEVEL;
use engine_core::animation::Trace;
use engine_core::assets::AssetRef;
use engine_core::declared::{self, Choice, Declaration, Property};
use engine_core::document::RecordId;
use engine_core::font::{Font, Glyph, LoadedFont};
use engine_core::glam::{Affine3A, Mat4, Vec2, Vec3, Vec4, vec3};
use engine_core::image::Image;
use engine_core::input::Input;
use engine_core::level::{Attachment, Environment, Light, Mesh, Text, Transform};
use engine_core::material::{Material, Surface};
use engine_core::model::Geometry;
use engine_core::reflect::{About, Draw, Field, Hints};
use engine_core::runtime::{Entity, Game};
use engine_core::script::Scripts;
use engine_core::{Diagnostic, Reflect};

use crate::{Project, STEP, assert_near};

/// Part of the demo's `Door`, which also has a `speed`.
#[derive(Default, Reflect)]
struct Door {
    trigger: RecordId,
    swing: f32,
}

/// The demo, with its level loaded. The project must be kept for as long as the game runs.
fn demo() -> (Project, Game) {
    let project = Project::demo();
    let mut game = Game::open(project.root()).unwrap();
    game.load_level(DEMO_LEVEL).unwrap();
    (project, game)
}

/// Adds a cube of one metre, far above the courtyard.
fn spawn_cube(game: &mut Game) -> Entity {
    let cube = game.spawn("Cube", Transform::at(Vec3::Y * 100.0));
    assert!(game.set(cube, &Mesh::default()));
    cube
}

#[test]
fn a_game_opens_a_project_runs_its_scripts_and_watches_it() -> Result<(), Diagnostic> {
    let (_project, mut game) = demo();
    assert_eq!(game.level(), Some(game.catalog().at(DEMO_LEVEL).unwrap().id));
    assert_eq!(game.settings().player, "Hero");
    let problems: Vec<Diagnostic> = game.problems();
    assert_eq!(problems, []);

    let mut input = Input::default();
    input.bind(game.settings());
    assert_eq!(Scripts::default().update(&mut game, &input, STEP), []);

    game.watch()?;
    game.rescan();
    Ok(())
}

#[test]
fn a_game_finds_entities_and_reads_and_writes_their_components() {
    let (_project, mut game) = demo();
    let leaf: Entity = game.find("Left leaf").unwrap();
    assert!(game.having("Door").any(|entity| entity == leaf));
    let gate = game.parent(leaf).unwrap();
    assert!(game.children(gate).any(|child| child == leaf));

    let door = game.get::<Door>(leaf).unwrap();
    let trigger = game.entity(door.trigger).unwrap();
    assert_eq!(game.name(trigger), Some("Trigger"));

    assert!(game.set(leaf, &Door { swing: 45.0, ..door }));
    assert_eq!(game.get::<Door>(leaf).unwrap().swing, 45.0);
    assert!(game.remove::<Door>(leaf));
    assert!(game.get::<Door>(leaf).is_none());
}

#[test]
fn a_game_makes_places_and_destroys_entities() {
    let (_project, mut game) = demo();
    let cart = game.spawn("Cart", Transform::default());
    let load = game.spawn("Load", Transform::at(Vec3::Y));
    assert!(game.set_parent(load, Some(cart)));

    assert!(game.set_position(cart, Vec3::X));
    assert_near(game.position(load).unwrap(), [1.0, 1.0, 0.0]);
    assert!(game.set_world_from_local(cart, Affine3A::from_translation(Vec3::Z)));
    let world_from_load: Affine3A = game.world_from_local(load).unwrap();
    assert_near(world_from_load.transform_point3(Vec3::ZERO), [0.0, 1.0, 1.0]);

    assert!(game.is_alive(load));
    assert!(game.destroy(cart));
    assert!(!game.is_alive(load));
}

#[test]
fn a_game_asks_what_overlaps_a_sphere_or_a_box() {
    let (_project, mut game) = demo();
    let cube = spawn_cube(&mut game);
    let top = game.cast_ray(Vec3::Y * 110.0, Vec3::NEG_Y, 20.0, |_| true).unwrap();
    assert_eq!(top.entity, cube);

    let contacts = game.overlap_sphere(top.point, 0.1, |_| true);
    assert_eq!(contacts.first().map(|contact| contact.entity), Some(cube));
    let world_from_box = Affine3A::from_translation(top.point + vec3(0.1, 0.0, 0.1));
    assert_eq!(game.overlap_box(world_from_box, |_| true), [cube]);
}

#[test]
fn a_game_fires_particles() {
    let (_project, mut game) = demo();
    let hero = game.find("Hero").unwrap();
    let dust_count = |game: &Game| {
        let hero_emitter = game.particles().find(|(entity, _, _)| *entity == hero);
        hero_emitter.map_or(0, |(_, particles, _picture)| particles.living().count())
    };
    assert_eq!(dust_count(&game), 0);
    game.fire(hero);
    game.tick(STEP);
    assert!(dust_count(&game) > 0);
}

#[test]
fn a_game_draws_an_animated_part_from_its_look() {
    let (_project, mut game) = demo();
    let hero = game.find("Hero").unwrap();
    game.tick(STEP);
    let changes: Vec<Entity> = game.take_changes();
    assert!(changes.contains(&hero));

    let part = &game.look(hero).unwrap().figure().parts[0];
    let geometry: &Arc<Geometry> = &part.geometry;
    let indices: &[u32] = &geometry.indices;
    let positions: &[Vec3] = &geometry.positions;
    let normals: &[Vec3] = &geometry.normals;
    let _tangents: &[Vec4] = &geometry.tangents;
    let uv_sets: &[Vec<Vec2>; 4] = &geometry.uvs;
    let colors: &[Vec4] = &geometry.colors;
    assert!(indices.iter().all(|index| (*index as usize) < positions.len()));
    assert_eq!([normals.len(), uv_sets[0].len(), colors.len()], [positions.len(); 3]);
    let place: Affine3A = part.figure_from_part;
    assert!(place.is_finite());

    let deform = part.deform.as_ref().unwrap();
    let joints: &[Mat4] = &deform.joints;
    let morph_weights: &[f32] = &deform.morph_weights;
    assert!(!joints.is_empty());
    assert!(morph_weights.is_empty());
}

#[test]
fn a_game_reads_a_surfaces_factors_and_maps() {
    let (_project, game) = demo();
    let look = game.look(game.find("Bench").unwrap()).unwrap();
    let surfaces: &[Arc<Surface>] = look.surfaces();
    let wood = surfaces.iter().find(|surface| surface.base_color_map.is_some()).unwrap();
    assert_eq!(wood.base_color.w, 1.0);
    assert_eq!(wood.metallic, 0.0);
    assert_eq!(wood.roughness, 0.7);

    for map in [&wood.base_color_map, &wood.normal_map] {
        let map = map.as_ref().unwrap();
        let image: &Arc<Image> = &map.image;
        assert_eq!([image.width, image.height], [256, 256]);
        let _pixels = &image.pixels;
        let _sampler = map.sampler;
    }
}

#[test]
fn a_hidden_mesh_is_given_only_by_mesh_look() {
    let (_project, mut game) = demo();
    let cube = spawn_cube(&mut game);
    game.set(cube, &Mesh { hidden: true, ..Default::default() });
    assert!(game.look(cube).is_none_or(|look| look.figure().parts.is_empty()));
    assert!(!game.mesh_look(cube).unwrap().figure().parts.is_empty());
}

#[test]
fn a_game_loads_a_font_and_lays_out_a_text() {
    let (_project, mut game) = demo();
    let id = game.catalog().at("fonts/rounded.font.ron").unwrap().id;
    let font = game.load::<LoadedFont>(id).get().unwrap();
    let text = Text { text: "Hi".into(), ..Default::default() };
    assert_eq!(font.layout(&text).quads.len(), 2);
    assert!(!font.figure(&text).parts.is_empty());
}

#[test]
fn a_game_records_an_animator_and_attaches_to_its_joints() {
    let (project, mut game) = demo();
    let hero = game.find("Hero").unwrap();
    assert!(game.children(hero).any(|child| game.get::<Attachment>(child).is_some()));

    let animator = game.animator(hero).unwrap();
    let mut trace = Trace::starting_at(animator);
    animator.set("forward", 2.0);
    trace.tick(animator, STEP);
    let file = fixtures::write(project.root(), "hero.trace.ron", trace.to_ron());
    assert_eq!(Trace::read(&file).unwrap().to_ron(), trace.to_ron());
}

#[test]
fn a_game_declares_its_components_from_rust() -> Result<(), Diagnostic> {
    #[derive(Default, Reflect)]
    #[reflect(icon = "flag", tint = "#ff8800")]
    struct Checkpoint {
        #[reflect(range = 0.0.., unit = "m", draw = Radius)]
        #[reflect(formerly = "range")]
        reach: f32,
    }

    let project = Project::new();
    let file = project.root().join("game.components.ron");
    declared::write(file.as_ref(), &[Checkpoint::schema()])?;
    let text = std::fs::read_to_string(&file).unwrap();
    for word in ["\"Checkpoint\"", "\"flag\"", "\"#ff8800\"", "\"reach\"", "\"range\"", "\"m\"", "Radius"] {
        assert!(text.contains(word), "{word} not in: {text}");
    }
    Ok(())
}

/// `#[non_exhaustive]` or a private field on one of these types would forbid what the changelog tells games to write.
#[test]
fn types_that_gained_fields_are_built_as_the_changelog_says() {
    let _ = About { name: "reach".into(), ..Default::default() };
    let hints = Hints { draw: Draw::Radius, ..Default::default() };
    let _ = Field::new(About::new("reach", "Reach", "How far it reaches."), &1.0_f32, hints);
    let _ = Declaration { icon: "flag".into(), ..Default::default() };
    let _ = Property { unit: "m".into(), ..Default::default() };
    let _ = Choice { number: Some(1), ..Default::default() };
    let _ = Font { size: 32.0, ..Default::default() };
    let _ = Glyph { advance: 8.0, ..Default::default() };
    let _ = Mesh { model: AssetRef::default(), ..Default::default() };
    let _ = Light { intensity: 2.0, ..Default::default() }.emitted_color();
    let _ = Environment { exposure: 1.0, ..Default::default() };
    let _ = Surface { roughness: 0.25, ..Default::default() };

    let material = Material { roughness: 0.25, ..Default::default() };
    let surface: Surface = material.surface("Paint", |_texture: &AssetRef, _usage| None);
    assert_eq!(surface.roughness, 0.25);
}
