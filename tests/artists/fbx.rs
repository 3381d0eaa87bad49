use engine_core::level::{LightKind, Projection};
use engine_core::material::{Alpha, Wrap};
use glam::{Vec2, Vec3};
use serde_json::json;

use crate::fbx_text::{Fbx, ROOT, array, layer, properties};
use crate::{Studio, assert_near, bounds_at, geometry, png, warnings};

/// Returns the node and its mesh too.
fn triangle(layers: &str) -> (Fbx, u32, u32) {
    let mut fbx = Fbx::default();
    let node = fbx.node("Prop", ROOT, &[]);
    let mesh = fbx.triangle(node, layers);
    (fbx, node, mesh)
}

#[test]
fn opacity_is_read_in_each_programs_way() {
    let cases: [(&[(&str, &str)], f32); 4] = [
        (&[("TransparencyFactor", "0.75")], 0.25),
        (&[("TransparencyFactor", "1"), ("TransparentColor", "0.6,0.6,0.6")], 0.4),
        (&[("TransparencyFactor", "1"), ("TransparentColor", "0,0,0")], 1.0),
        (&[("TransparencyFactor", "1"), ("TransparentColor", "1,1,1"), ("Opacity", "1")], 1.0),
    ];
    for (own, opacity) in cases {
        let (mut fbx, node, _) = triangle("");
        fbx.material("Glass", node, own);
        let surface = Studio::new().model("a.fbx", fbx.text()).materials[0].clone();
        assert_near(&[surface.base_color.w], &[opacity]);
        assert_eq!(surface.alpha == Alpha::Blend, opacity < 1.0);
    }
}

#[test]
fn the_layers_of_a_standard_surface_are_read() {
    let own = [
        ("Maya|transmission", "1"),
        ("Maya|transmissionColor", "0.5,1,0.75"),
        ("Maya|specularIOR", "1.33"),
        ("Maya|specular", "0.5"),
        ("Maya|coat", "0.8"),
        ("Maya|coatRoughness", "0.1"),
        ("Maya|sheen", "0.5"),
        ("Maya|sheenColor", "1,0,0"),
    ];
    let (mut fbx, node, _) = triangle("");
    let body = format!("ShadingModel: \"unknown\"\n{}", properties(&own));
    let material = fbx.add("Material", "Material::Glass", "", &body, Some(node));
    let shader = fbx.add(
        "Implementation",
        "Implementation::Glass",
        "",
        &properties(&[("RenderAPI", "\"ARNOLD_SHADER_ID\"")]),
        None,
    );
    fbx.connect(material, shader);
    let entry = |(name, _): &(&str, &str)| {
        format!("Entry: \"{name}\", \"FbxPropertyEntry\", \"{}\", \"FbxSemanticEntry\"\n", &name[5..])
    };
    fbx.add("BindingTable", "BindingTable::root", "", &own.iter().map(entry).collect::<String>(), Some(shader));
    let model = Studio::new().model("a.fbx", fbx.text());
    let glass = &model.materials[0];
    assert_near(&[glass.transmission, glass.ior, glass.specular], &[1.0, 1.33, 0.5]);
    assert_near(&[glass.clearcoat, glass.clearcoat_roughness], &[0.8, 0.1]);
    assert_eq!([glass.base_color.truncate(), glass.sheen_color], [Vec3::new(0.5, 1.0, 0.75), Vec3::X * 0.5]);
    assert!(warnings(&model).is_empty(), "{:?}", warnings(&model));
}

#[test]
fn a_texture_is_found_nearby_and_lies_on_its_own_uv_set() {
    let uvs = |number, name, values: [f32; 6]| layer("UV", number, name, &array("UV", &values));
    let (mut fbx, node, _) = triangle(&(uvs(0, "map1", [0.0; 6]) + &*uvs(1, "light", [0.0, 0.0, 3.0, 0.0, 0.0, 1.0])));
    let material = fbx.material("Wood", node, &[]);
    let own = [("UVSet", "\"light\""), ("WrapModeU", "1"), ("Scaling", "2,1,1")];
    fbx.texture(r"C:\Users\me\wood.tga", material, "DiffuseColor", &own);
    let studio = Studio::new();
    studio.write("pack/Textures/Wood.png", png(&[[200, 100, 0, 255]]));
    let model = studio.there_and_back("pack/Models/a.fbx", fbx.text()).model;
    let map = model.materials[0].base_color_map.as_ref().unwrap();
    assert_eq!((map.uv_set, map.sampler.wrap), (1, [Wrap::Clamp, Wrap::Repeat]));
    assert_near(&map.transform.transform_point2(Vec2::ONE).to_array(), &[2.0, 1.0]);
    assert_eq!(map.image.byte_pixels(), [[200, 100, 0, 255]]);
    assert_eq!(geometry(&model).uvs[1][1], Vec2::new(3.0, 1.0));
}

#[test]
fn each_instance_has_its_own_materials() {
    let (mut fbx, first, mesh) = triangle("");
    let second = fbx.node("Twin", ROOT, &[]);
    fbx.connect(mesh, second);
    fbx.material("Red", first, &[]);
    fbx.material("Blue", second, &[]);
    let scene = Studio::new().there_and_back("a.fbx", fbx.text()).model.scene;
    let names: Vec<_> = scene.parts.iter().map(|part| scene.slots[part.slot].name.as_str()).collect();
    assert_eq!(names, ["Red", "Blue"]);
}

#[test]
fn a_hidden_node_is_kept_with_its_properties_and_is_not_drawn() {
    let (mut fbx, _, mesh) = triangle("");
    let collider = fbx.node("Collider", ROOT, &[("Visibility", "0"), ("+layer", "3")]);
    fbx.connect(mesh, collider);
    let studio = Studio::new();
    assert_eq!(studio.model("a.fbx", fbx.text()).scene.triangles(), 1);
    let export = studio.there_and_back("a.fbx", fbx.text());
    assert_eq!(export.model.scene.triangles(), 1);
    assert_eq!(export.node("Collider")["extras"]["layer"], 3);
    assert_eq!(export.node("Collider mesh")["extensions"], json!({ "KHR_node_visibility": { "visible": false } }));
}

#[test]
fn lights_and_cameras_keep_their_lens_and_direction() {
    let (mut fbx, ..) = triangle("");
    let lamp = fbx.node("Lamp", ROOT, &[]);
    let spot = [("LightType", "2"), ("OuterAngle", "60"), ("InnerAngle", "20"), ("Color", "1,0.5,0")];
    fbx.add("NodeAttribute", "NodeAttribute::", "Light", &properties(&spot), Some(lamp));
    let eye = fbx.node("Eye", ROOT, &[]);
    let lens = properties(&[("ApertureMode", "2"), ("FieldOfView", "35"), ("FilmWidth", "1"), ("FilmHeight", "1")]);
    fbx.add("NodeAttribute", "NodeAttribute::", "Camera", &lens, Some(eye));
    let model = Studio::new().there_and_back("a.fbx", fbx.text()).model;

    // An FBX light shines along −Y, and a camera looks along +X.
    let (lamp, light) = model.nodes.iter().find_map(|node| Some((node, node.light?))).unwrap();
    let LightKind::Spot { inner_angle, outer_angle, .. } = light.kind else { panic!("{light:?}") };
    assert_near(&[inner_angle, outer_angle, light.color.y], &[10.0, 30.0, 0.5]);
    assert_near(&(lamp.rotation * Vec3::NEG_Z).to_array(), &[0.0, -1.0, 0.0]);
    let (eye, camera) = model.nodes.iter().find_map(|node| Some((node, node.camera?))).unwrap();
    let Projection::Perspective { field_of_view } = camera.projection else { panic!("{camera:?}") };
    assert_near(&[field_of_view], &[35.0]);
    assert_near(&(eye.rotation * Vec3::NEG_Z).to_array(), &[1.0, 0.0, 0.0]);
}

#[test]
fn a_take_plays_the_range_that_it_states() {
    for (range, start) in [([1.0, 2.0], 2.0), ([-1.0, 0.0], 0.0)] {
        let (mut fbx, node, _) = triangle("");
        let take = fbx.take("Slide", range);
        fbx.animate(take, (node, "Lcl Translation", "X"), &[(-1.0, 0.0), (4.0, 5.0)]);
        let model = Studio::new().there_and_back("a.fbx", fbx.text()).model;
        let left = |time| bounds_at(&model, 0, time)[0][0];
        assert_near(&[model.clips[0].duration, left(0.0), left(1.0)], &[1.0, start, start + 1.0]);
    }
}

#[test]
fn a_vertex_with_no_weights_stays_with_its_mesh() {
    let mut fbx = Fbx::default();
    let node = fbx.node("Body", ROOT, &[("Lcl Translation", "0,0,5")]);
    let mesh = fbx.triangle(node, "");
    let stand = fbx.node("Stand", ROOT, &[("Lcl Translation", "0,0,4")]);
    let armature = fbx.node("Armature", stand, &[]);
    let bone = fbx.node("Bone", armature, &[]);
    let skin = fbx.add("Deformer", "Deformer::", "Skin", "", Some(mesh));
    let identity = glam::Mat4::IDENTITY.to_cols_array();
    let weights = [
        array("Indexes", &[1]),
        array("Weights", &[1]),
        array("Transform", &identity),
        array("TransformLink", &identity),
    ];
    let cluster = fbx.add("Deformer", "SubDeformer::", "Cluster", &weights.concat(), Some(skin));
    fbx.connect(bone, cluster);
    let take = fbx.take("Reach", [0.0, 1.0]);
    fbx.animate(take, (bone, "Lcl Translation", "X"), &[(0.0, 0.0), (1.0, 2.0)]);
    let model = Studio::new().there_and_back("a.fbx", fbx.text()).model;
    assert_near(bounds_at(&model, 0, 1.0).as_flattened(), &[0.0, 0.0, 4.0, 3.0, 1.0, 5.0]);

    fbx.animate(take, (armature, "Lcl Translation", "X"), &[(0.0, 0.0), (1.0, 4.0)]);
    let model = Studio::new().there_and_back("a.fbx", fbx.text()).model;
    assert_near(bounds_at(&model, 0, 1.0).as_flattened(), &[0.0, 0.0, 4.0, 7.0, 1.0, 5.0]);
}

#[test]
fn a_blend_shape_has_its_name_its_clip_and_normals() {
    let (mut fbx, _, mesh) = triangle("");
    let shapes = fbx.add("Deformer", "Deformer::", "BlendShape", "", Some(mesh));
    let body = properties(&[("DeformPercent", "0")]) + &*array("FullWeights", &[100]);
    let channel = fbx.add("Deformer", "SubDeformer::Smile", "BlendShapeChannel", &body, Some(shapes));
    fbx.add(
        "Geometry",
        "Geometry::Smile",
        "Shape",
        &(array("Indexes", &[2]) + &*array("Vertices", &[0, 0, 1])),
        Some(channel),
    );
    let take = fbx.take("Grin", [0.0, 1.0]);
    fbx.animate(take, (channel, "DeformPercent", "DeformPercent"), &[(0.0, 0.0), (1.0, 100.0)]);
    // As Blender repeats it.
    fbx.animate(take, (mesh, "Smile", "Smile"), &[(0.0, 0.0), (1.0, 100.0)]);
    let export = Studio::new().there_and_back("a.fbx", fbx.text());
    assert_eq!((&export.model.meshes[0].morph_names[..], &*export.warnings), (&["Smile".to_owned()][..], ""));
    assert_near(&[bounds_at(&export.model, 0, 0.5)[1][2]], &[0.5]);
    let normal = Vec3::Z + export.model.meshes[0].primitives[0].deformation.morphs[0][1][0];
    assert_near(&normal.to_array(), &[0.0, -0.707, 0.707]);
}

#[test]
fn vertex_colours_are_srgb_unless_the_settings_say_otherwise() {
    let (fbx, ..) = triangle(&layer("Color", 0, "Paint", &array("Colors", &[0.5; 12])));
    let studio = Studio::new();
    assert_near(&geometry(&studio.model("a.fbx", fbx.text())).colors[0].to_array(), &[0.214, 0.214, 0.214, 0.5]);
    let settings = "settings: Some((linear_vertex_colors: true))";
    studio.write("a.fbx.handle", format!("(id: \"{}\", path: \"a.fbx\", kind: Model, {settings})", fixtures::id(1)));
    assert_near(&geometry(&studio.model("a.fbx", fbx.text())).colors[0].to_array(), &[0.5; 4]);
}

#[test]
fn what_has_no_counterpart_is_named_once() {
    let (mut fbx, node, _) = triangle("");
    let material = fbx.material("Rock", node, &[]);
    fbx.texture("height.png", material, "DisplacementColor", &[]);
    fbx.add("Constraint", "Constraint::Aim", "Aim", "Type: \"Aim\"\n", None);
    let model = Studio::new().model("a.fbx", fbx.text());
    assert_eq!(
        warnings(&model),
        ["these are not supported, and are left out: DisplacementColor textures and constraints"]
    );
}

#[test]
fn a_take_keeps_its_closing_hold_or_repeats_as_its_curves_say() {
    let (mut fbx, node, _) = triangle("");
    let take = fbx.take("Slide", [0.0, 3.0]);
    fbx.animate(take, (node, "Lcl Translation", "X"), &[(0.0, 0.0), (1.0, 1.0)]);
    let cycling = fbx.text().replace("KeyTime:", "Post-Extrapolation: {\nType: R\nRepetition: -1\n}\nKeyTime:");
    for (text, left) in [(fbx.text(), 1.0), (cycling, 0.5)] {
        let model = Studio::new().there_and_back("a.fbx", text).model;
        assert_near(&[model.clips[0].duration, bounds_at(&model, 0, 2.5)[0][0]], &[3.0, left]);
    }
}

#[test]
fn in_betweens_blend_with_their_neighbours_and_go_on_past_the_last() {
    for (percent, depth) in [("25", 1.0), ("75", 2.5), ("150", 4.0), ("-25", -1.0)] {
        let (mut fbx, _, mesh) = triangle("");
        let shapes = fbx.add("Deformer", "Deformer::", "BlendShape", "", Some(mesh));
        let body = [properties(&[("DeformPercent", percent)]), array("FullWeights", &[50, 100])].concat();
        let channel = fbx.add("Deformer", "SubDeformer::Bulge", "BlendShapeChannel", &body, Some(shapes));
        for offset in [2, 3] {
            let body = [array("Indexes", &[2]), array("Vertices", &[0, 0, offset])].concat();
            fbx.add("Geometry", "Geometry::Bulge", "Shape", &body, Some(channel));
        }
        let bounds = Studio::new().model("a.fbx", fbx.text()).scene.exact_bounds(&glam::Affine3A::IDENTITY);
        assert_near(&[bounds.min.z + bounds.max.z], &[depth]);
    }
}
