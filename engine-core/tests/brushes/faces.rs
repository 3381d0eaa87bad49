//! Which faces show, and what is on them.

use std::sync::Arc;

use engine_core::assets::{AssetId, Catalog};
use engine_core::document::{Document, Record};
use engine_core::glam::{DVec2, DVec3, Vec2, Vec3};
use engine_core::level::{self, Brush, BrushFace, BrushRole, Movable, Script, Transform, UvMapping};
use engine_core::scene::Use;
use engine_core::solids::Bounds;
use engine_core::solids::shapes::Shape;

use crate::stage::{Stage, cuboid, id, in_role, record};

fn left() -> Brush {
    cuboid([0.0; 3], [1.0; 3])
}

fn right() -> Brush {
    cuboid([1.0, 0.0, 0.0], [2.0, 1.0, 1.0])
}

fn painted(mut brush: Brush, paint: impl Fn(&mut BrushFace)) -> Record {
    for face in &mut brush.faces {
        paint(face);
    }
    record(&brush)
}

/// In a project with these assets, numbered from 90.
fn in_project(assets: &[(&str, &str, &[u8])], records: Vec<Record>) -> Stage {
    let folder = tempfile::tempdir().unwrap();
    for (number, (name, kind, contents)) in (90..).zip(assets) {
        fixtures::write_asset(folder.path(), name, number, kind, contents);
    }
    let mut document = Document::new(level::format());
    for (number, record) in (1..).zip(records) {
        document.replace(id(number), Some(record));
    }
    Stage::of(document, Arc::new(Catalog::read(folder.path()).0), Default::default())
}

fn wearing(number: u32) -> impl Fn(&mut BrushFace) {
    move |face| face.material = AssetId(id(number).0).into()
}

#[test]
fn faces_between_brushes_go_and_come_back_when_one_is_hidden_or_removed() {
    let mut stage = Stage::new([record(&left()), record(&right())]);
    assert_eq!([stage.area(1), stage.area(2)], [5.0, 5.0]);
    stage.toggle_hidden(2);
    assert_eq!(stage.area(1), 6.0);
    stage.toggle_hidden(2);
    assert_eq!(stage.area(1), 5.0);
    stage.set(2, None);
    assert_eq!(stage.area(1), 6.0);
}

#[test]
fn of_two_faces_in_one_place_that_of_the_later_brush_shows() {
    let mut stage = Stage::new([record(&left()), record(&left())]);
    assert_eq!([stage.area(1), stage.area(2)], [0.0, 6.0]);
    assert_eq!(stage.look(1, Use::DRAWING).unwrap().bounds().size(), Vec3::ONE);
    stage.change(1, |record| record.with_place(None, "z"));
    assert_eq!([stage.area(1), stage.area(2)], [6.0, 0.0]);
}

#[test]
fn glass_and_cut_outs_hide_nothing() {
    let glass = fixtures::material("alpha_mode: Blend");
    let assets = [
        ("glass.material.ron", "Material", glass.as_bytes()),
        ("grate.png", "Texture", &fixtures::png([9, 9, 9, 0])),
        ("brick.png", "Texture", &fixtures::png([9, 9, 9, 255])),
    ];
    for (material, area) in [(90, 6.0), (91, 6.0), (92, 5.0)] {
        let stage = in_project(&assets, vec![record(&left()), painted(right(), wearing(material))]);
        assert_eq!([stage.area(1), stage.area(2)], [area; 2], "{material}");
    }
}

#[test]
fn a_brush_that_the_game_moves_hides_only_those_that_move_with_it() {
    let in_door = |brush: Brush| record(&brush).with_place(Some(id(4)), "");
    let above = cuboid([1.0, 1.0, 0.0], [2.0, 2.0, 1.0]);
    let mut stage = Stage::new([record(&left()), in_door(right()), in_door(above), Record::default()]);
    assert_eq!([stage.area(1), stage.area(2)], [5.0, 4.0]);
    for door in [Record::default().with_component(&Movable {}), Record::default().with_component(&Script::default())] {
        stage.set(4, Some(door));
        assert_eq!([stage.area(1), stage.area(2), stage.area(3)], [6.0, 5.0, 5.0]);
    }
    let before = stage.look(2, Use::DRAWING).unwrap().clone();
    stage.change(4, |door| door.with_component(&Transform::at(Vec3::Y)));
    assert!(Arc::ptr_eq(&before, stage.look(2, Use::DRAWING).unwrap()));
}

#[test]
fn each_role_has_its_uses() {
    let areas = |record: Record| {
        let stage = Stage::new([crate::stage::record(&left()), record]);
        (stage.area(1), [Use::DRAWING, Use::COLLISION, Use::EDITING].map(|wanted| stage.area_for(2, wanted)))
    };
    assert_eq!(areas(in_role(BrushRole::Undrawn, right())), (6.0, [0.0, 6.0, 6.0]));
    assert_eq!(areas(in_role(BrushRole::Passable, right())), (6.0, [6.0, 0.0, 0.0]));
    assert_eq!(areas(in_role(BrushRole::Trigger, right())), (6.0, [0.0, 0.0, 6.0]));
    assert_eq!(areas(in_role(BrushRole::Cut, right())), (6.0, [0.0, 0.0, 6.0]));
    assert_eq!(areas(painted(right(), |face| face.undrawn = true)), (6.0, [0.0, 6.0, 6.0]));
    assert_eq!(areas(painted(right(), |face| face.undrawn = face.plane.normal == DVec3::Y)), (5.0, [4.0, 5.0, 1.0]));
}

#[test]
fn passable_brushes_of_one_material_have_no_faces_between_them() {
    let liquid = |brush: Brush, name: &str| {
        painted(Brush { role: BrushRole::Passable, ..brush }, |face| face.texture = name.into())
    };
    assert_eq!(Stage::new([liquid(left(), "water"), liquid(right(), "water")]).area(1), 5.0);
    assert_eq!(Stage::new([liquid(left(), "water"), liquid(right(), "lava")]).area(1), 6.0);
}

#[test]
fn a_mapping_in_texels_holds_for_a_texture_of_any_size() {
    let span = |assets: &[(&str, &str, &[u8])]| {
        let paint = |face: &mut BrushFace| {
            wearing(90)(face);
            face.texture = "e1u1/wall".into();
            face.uv = face.uv.in_texels([32, 32].into());
        };
        let stage = in_project(assets, vec![painted(left(), paint)]);
        let look = stage.look(1, Use::DRAWING).unwrap();
        let widest = look.figure().parts[0].geometry.uvs[0].iter().map(|uv| uv.abs()).fold(Vec2::ZERO, Vec2::max);
        (look.surfaces()[0].name.clone(), widest.to_array())
    };
    let blank = fixtures::material("");
    assert_eq!(span(&[]), ("e1u1/wall".into(), [0.5, 0.5]));
    assert_eq!(span(&[("wall.material.ron", "Material", blank.as_bytes())]), ("wall".into(), [0.5, 0.5]));
    let picture = fixtures::image(image::ImageFormat::Png, 128, [9, 9, 9, 255]);
    assert_eq!(span(&[("wall.png", "Texture", &picture)]), ("wall".into(), [0.25, 0.25]));
}

#[test]
fn tangents_follow_the_mapping_also_where_it_is_mirrored() {
    let bumpy = fixtures::material(r#"normal_texture: "@91""#);
    let flat = fixtures::png([128, 128, 255, 255]);
    let assets = [("bumpy.material.ron", "Material", bumpy.as_bytes()), ("flat.png", "Texture", &flat)];
    for sign in [1.0, -1.0] {
        let paint = |face: &mut BrushFace| {
            wearing(90)(face);
            face.uv = UvMapping { u: face.uv.u * sign, offset: DVec2::ZERO, ..face.uv };
        };
        let stage = in_project(&assets, vec![painted(left(), paint)]);
        let geometry = &stage.look(1, Use::DRAWING).unwrap().figure().parts[0].geometry;
        let front = geometry.normals.iter().position(|normal| *normal == Vec3::Z).unwrap();
        assert_eq!(geometry.tangents[front], (Vec3::X * sign as f32).extend(sign as f32));
    }
}

#[test]
fn the_brushes_of_a_pipe_are_shaded_as_one_curve() {
    let bounds = Bounds { min: DVec3::new(-2.0, 0.0, -2.0), max: DVec3::splat(2.0) };
    let pieces = Shape::Pipe { sides: 16, thickness: 0.5 }.solids(bounds).unwrap();
    let worst_lean = |smoothing: f32| {
        let piece = |solid: &engine_core::solids::Solid<()>| {
            record(&Brush { smoothing, ..Brush::from_solid(&solid.map(|face| BrushFace::on(face.plane))) })
        };
        let stage = Stage::new(pieces.iter().map(piece));
        let geometry = &stage.look(1, Use::DRAWING).unwrap().figure().parts[0].geometry;
        let sides = geometry.positions.iter().zip(&geometry.normals).filter(|(_, normal)| normal.y.abs() < 0.5);
        sides.map(|(at, normal)| at.with_y(0.0).normalize().cross(*normal).length()).fold(0.0, f32::max)
    };
    assert!(worst_lean(0.0) > 0.15 && worst_lean(30.0) < 1e-3, "{} {}", worst_lean(0.0), worst_lean(30.0));
}

#[test]
fn a_pile_of_copies_past_the_limit_keeps_its_faces() {
    let stage = Stage::new(vec![record(&left()); 257]);
    assert_eq!([stage.area(1), stage.area(257)], [6.0, 6.0]);
}
