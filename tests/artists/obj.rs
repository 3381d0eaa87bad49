use std::sync::Arc;

use engine_core::material::{Alpha, Surface, Wrap};
use engine_core::model::Topology;
use glam::{Vec2, Vec3};

use crate::{Studio, assert_near, geometry, png, warnings};

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
/// Two faces at a right angle, the first facing +Z and the second +X.
const FOLD: &str = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\n";

/// The material as it comes back from an export.
fn exported(statements: &str) -> Arc<Surface> {
    let studio = Studio::new();
    studio.write("paint.png", png(&[[255, 0, 0, 255]; 2]));
    studio.write("stencil.png", png(&[[0, 0, 0, 255], [255; 4]]));
    studio.write("grey.png", png(&[[64, 64, 64, 255]; 2]));
    studio.write("light.png", png(&[[192, 192, 192, 255]; 2]));
    studio.write("normal.png", png(&[[160, 128, 250, 255]; 2]));
    studio.write("a.mtl", format!("newmtl A\n{statements}\n"));
    let export = studio.there_and_back("a.obj", format!("mtllib a.mtl\n{TRIANGLE}usemtl A\nf 1/1 2/2 3/3\n"));
    assert_eq!(export.warnings, "");
    export.model.materials[0].clone()
}

#[test]
fn opacity_comes_from_either_number_or_from_its_map() {
    for statement in ["d 0.25", "Tr 0.75"] {
        let surface = exported(statement);
        assert_eq!((surface.alpha, surface.base_color.w), (Alpha::Blend, 0.25));
    }
    let leaf = exported("map_Kd paint.png\nmap_d stencil.png");
    let alphas: Vec<_> = leaf.base_color_map.as_ref().unwrap().image.byte_pixels().iter().map(|it| it[3]).collect();
    assert_eq!((leaf.alpha, alphas), (Alpha::CutOut(0.5), vec![0, 255]));
    assert_eq!(exported("map_d grey.png").alpha, Alpha::Blend);
}

#[test]
fn each_map_keeps_its_own_image_and_options() {
    let surface =
        exported("map_Kd -clamp on -s 2 3 1 paint.png\nmap_Pr grey.png\nmap_Pm light.png\nbump -bm 0.3 normal.png");
    let color = surface.base_color_map.as_ref().unwrap();
    assert_eq!((color.image.byte_pixels()[0], color.sampler.wrap), ([255, 0, 0, 255], [Wrap::Clamp; 2]));
    assert_near(&color.transform.transform_vector2(Vec2::ONE).to_array(), &[2.0, 3.0]);
    assert_eq!(surface.roughness_map.as_ref().unwrap().image.byte_pixels()[0][1..3], [64, 192]);
    assert_eq!(surface.normal_map.as_ref().unwrap().image.byte_pixels()[0], [160, 128, 250, 255]);
    assert_near(&[surface.roughness, surface.metallic, surface.normal_strength], &[1.0, 1.0, 0.3]);
}

#[test]
fn what_exporters_write_into_every_material_makes_no_glass() {
    for statements in
        ["illum 4\nTf 1 1 1\nNi 1", "illum 2\nTf 1 1 1\nNi 1.5\nd 1", "Ni 1.45\nKs 0.5 0.5 0.5\nPs 0\nPc 0"]
    {
        let surface = exported(statements);
        assert_eq!([surface.transmission, surface.ior, surface.clearcoat], [0.0, 1.5, 0.0], "{statements}");
        assert_eq!([surface.specular_color, surface.sheen_color], [Vec3::ONE, Vec3::ZERO], "{statements}");
    }
}

#[test]
fn glass_coats_and_sheen_are_read() {
    let glass = exported("illum 7\nKd 0 0 0\nTf 0.5 1 0.75\nNi 1.33\nd 0.1");
    assert_near(&[glass.transmission, glass.ior], &[1.0, 1.33]);
    assert_eq!((glass.base_color.to_array(), glass.alpha), ([0.5, 1.0, 0.75, 1.0], Alpha::Opaque));

    let paint = exported("Pc 0.8\nPcr 0.1\nPs 0.25");
    assert_near(&[paint.clearcoat, paint.clearcoat_roughness, paint.sheen_color.z], &[0.8, 0.1, 0.25]);
    let velvet = exported("map_Ps paint.png");
    assert_eq!(velvet.sheen_color, Vec3::ONE);
    assert_eq!(velvet.sheen_color_map.as_ref().unwrap().image.byte_pixels()[0], [255, 0, 0, 255]);

    let studio = Studio::new();
    studio.write("a.mtl", "# Blender 4.2 MTL File\nnewmtl A\nKd 0.5 0.5 0.5\nNi 1.45\nTf 0.8 0.8 0.8\nillum 2\n");
    let model = studio.model("a.obj", format!("mtllib a.mtl\n{TRIANGLE}usemtl A\nf 1 2 3\n"));
    let glass = &model.materials[0];
    assert_near(&[glass.transmission, glass.ior, glass.base_color.x], &[0.8, 1.45, 0.5]);
}

#[test]
fn roughness_is_stated_or_follows_from_the_exponent() {
    assert_near(&[exported("Ns 250").roughness, exported("Ns 250\nPr 0.2").roughness], &[0.5, 0.2]);
}

#[test]
fn faces_are_smooth_only_within_a_smoothing_group() {
    let normal_at_the_fold = |first: &str, second: &str| {
        let model = Studio::new().model("a.obj", format!("{FOLD}s {first}\nf 1 2 3\ns {second}\nf 1 4 2\n"));
        geometry(&model).normals[0].to_array()
    };
    assert_near(&normal_at_the_fold("1", "1"), &[0.707, 0.0, 0.707]);
    assert_near(&normal_at_the_fold("1", "2"), &[0.0, 0.0, 1.0]);
    assert_near(&normal_at_the_fold("off", "1"), &[0.0, 0.0, 1.0]);
}

#[test]
fn faces_with_and_without_uvs_and_normals_share_a_mesh_with_loose_edges() {
    let text = format!("{FOLD}vt 0.5 0.25\nvn 0 1 0\nf 1/1/1 2/1/1 3/1/1\nf 1 4 2\nl 3 4\n");
    let model = Studio::new().there_and_back("a.obj", text).model;
    let kinds: Vec<_> = model.scene.parts.iter().map(|it| (it.geometry.topology, it.geometry.indices.len())).collect();
    assert_eq!(kinds, [(Topology::Triangles, 6), (Topology::Lines, 2)]);
    let faces = geometry(&model);
    assert_eq!((faces.normals[0], faces.normals[3], faces.uvs[0][0]), (Vec3::Y, Vec3::X, Vec2::new(0.5, 0.75)));
}

#[test]
fn every_material_library_is_read_and_a_missing_material_is_named() {
    let studio = Studio::new();
    for (file, name) in [("a.mtl", "A"), ("my b.mtl", "B"), ("more/c.mtl", "C")] {
        studio.write(file, format!("newmtl {name}\nKd 0 1 0\n"));
    }
    let faces: String = ["A", "B", "C", "D"].map(|name| format!("usemtl {name}\nf 1 2 3\n")).concat();
    let model = studio.model("a.obj", format!("mtllib a.mtl my b.mtl\nmtllib more/c.mtl\n{TRIANGLE}{faces}"));
    let is_green: Vec<_> = model.scene.slots.iter().map(|it| it.base_color.truncate() == Vec3::Y).collect();
    assert_eq!(is_green, [true, true, true, false]);
    assert_eq!(warnings(&model), ["no MTL file defines D"]);
}

#[test]
fn vertex_colours_are_srgb_as_fractions_or_as_bytes() {
    for half in ["0.5", "127.5"] {
        let text = format!("v 0 0 0 {half} 0 0\nv 1 0 0 {half} 0 0\nv 0 1 0 {half} 0 0\nf 1 2 3\n");
        assert_near(&geometry(&Studio::new().model("a.obj", text)).colors[0].to_array(), &[0.214, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn names_keep_their_spaces_and_number_signs() {
    let studio = Studio::new();
    studio.write("my map #2.png", png(&[[10, 100, 0, 255]]));
    studio.write(
        "a.mtl",
        "newmtl Material #25\nKd 1 0 0\nnewmtl Material #26 # worn\nmap_Pr -s 2 2 -imfchan g my map #2.png\n",
    );
    let faces = "usemtl Material #25\nf 1 2 3\nusemtl Material #26\nf 1 2 3\n";
    let export = studio.there_and_back("a.obj", format!("mtllib a.mtl\n{TRIANGLE}{faces}"));
    let [first, second] = &export.model.materials[..] else { panic!("{}", export.json) };
    assert_eq!([&first.name, &second.name, &export.warnings], ["Material #25", "Material #26", ""]);
    assert_eq!(second.roughness_map.as_ref().unwrap().image.byte_pixels()[0][1], 100);
}

#[test]
fn a_texture_in_the_folder_that_its_path_names_comes_before_others_of_its_name() {
    let cases = [
        (r"C:\art\table.fbm\a.png", "table.fbm/a.png", "chair.fbm/a.png"),
        (r"C:\art\wood\a.png", "wood/a.png", "a.png"),
        ("textures/a.tga", "textures/a.png", "a.png"),
    ];
    for (stated, right, wrong) in cases {
        let studio = Studio::new();
        studio.write(right, png(&[[0, 255, 0, 255]]));
        studio.write(wrong, png(&[[255, 0, 0, 255]]));
        studio.write("a.mtl", format!("newmtl A\nmap_Kd {stated}\n"));
        let model = studio.there_and_back("a.obj", format!("mtllib a.mtl\n{TRIANGLE}usemtl A\nf 1/1 2/2 3/3\n")).model;
        assert_eq!(model.materials[0].base_color_map.as_ref().unwrap().image.byte_pixels()[0][1], 255, "{stated}");
    }
}
