use std::sync::Arc;

use engine_core::assets::{Assets, Catalog, Load, Sources};
use engine_core::image::{Image, Pixels};
use engine_core::model::{Model, Shape};
use fixtures::{Value, json};
use image::ImageFormat;

fn load(model: &Value) -> Result<Model, engine_core::Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    Model::load(&fixtures::write(folder.path(), "a.gltf", model.to_string()), &Sources::for_file(folder.path()))
}

#[test]
fn every_image_format_is_known_by_its_content() {
    for format in
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::WebP, ImageFormat::Hdr]
    {
        let image = Image::decode(&fixtures::image(format, 8, [255, 0, 0, 255])).unwrap();
        let is_red = match &image.pixels {
            Pixels::Bytes(bytes) => format != ImageFormat::Hdr && bytes[0] > 250 && bytes[1] < 5,
            Pixels::Floats(floats) => floats[..3] == [1.0, 0.0, 0.0],
        };
        assert!(is_red && image.width == 8, "{format:?}");
    }
}

#[test]
fn a_missing_texture_is_a_warning_and_the_model_still_loads() {
    let model = load(&fixtures::textured_square("gone.png")).unwrap();
    assert_eq!(model.scene.triangles(), 2);
    assert!(model.warnings[0].message.contains("gone.png"));
}

#[test]
fn any_wrong_number_in_a_model_is_an_error_or_a_sound_model() {
    /// Adds the JSON pointer of each number, string and other leaf.
    fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
        match value {
            Value::Object(map) => {
                for (key, value) in map {
                    pointers(value, format!("{at}/{key}"), all);
                }
            }
            Value::Array(items) => {
                for (index, value) in items.iter().enumerate() {
                    pointers(value, format!("{at}/{index}"), all);
                }
            }
            _ => all.push(at),
        }
    }
    let sound = fixtures::textured_square("a.png");
    let mut all = Vec::new();
    pointers(&sound, String::new(), &mut all);
    let wrong_values = [json!(0), json!(3), json!(-1), json!(u64::MAX), json!(1_u64 << 31), json!(1e39), json!(null)];
    for pointer in &all {
        for wrong in &wrong_values {
            let mut model = sound.clone();
            *model.pointer_mut(pointer).unwrap() = wrong.clone();
            match load(&model) {
                Ok(model) => {
                    for part in &model.scene.parts {
                        assert_eq!(part.geometry.used_positions().count(), part.geometry.indices.len());
                    }
                }
                Err(problem) => assert!(problem.path.ends_with("a.gltf")),
            }
        }
    }
    let mut cyclic = sound;
    cyclic["nodes"][0]["children"] = json!([0]);
    assert!(load(&cyclic).unwrap_err().message.contains("cycle"));
}

#[test]
fn shapes_face_outward_and_fit_a_metre() {
    for geometry in Shape::ALL.map(Shape::geometry) {
        assert!((geometry.bounds().size().max_element() - 1.0).abs() < 1e-5);
        for corners in geometry.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|at| geometry.positions[corners[at] as usize]);
            let facing = (b - a).cross(c - a);
            assert!(facing.dot(geometry.normals[corners[0] as usize]) > 0.0 && facing.dot(a) > -1e-6);
        }
    }
}

#[test]
fn assets_are_shared_keep_their_last_good_version_and_are_freed() {
    let folder = tempfile::tempdir().unwrap();
    let file = fixtures::write_asset(folder.path(), "a.gltf", 1, "Model", fixtures::square([1.0; 3]).to_string());
    let mut assets = Assets::new(Arc::new(Catalog::read(folder.path()).0));
    let id = fixtures::id(1).parse().unwrap();
    let first = assets.load::<Model>(id);
    let second = assets.load::<Model>(id);
    assert_eq!(assets.wait(), [id]);
    assert!(Arc::ptr_eq(&first.get().unwrap(), &second.get().unwrap()));

    std::fs::write(file, "{").unwrap();
    assets.reload(|_, _| true);
    assets.wait();
    assert!(first.get().is_some() && first.problem().is_some());
    let weak = first.downgrade();
    drop(first);
    assert!(weak.is_alive());
    drop(second);
    assert!(!weak.is_alive());
}
