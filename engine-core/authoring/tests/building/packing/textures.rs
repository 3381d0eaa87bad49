//! The formats of built textures, their mipmaps and their compression.

use std::io::Cursor;

use engine_core::image::{Image, Pixels};
use fixtures::{Ktx2, data_uri, json, material, png, textured_square};
use glam::Vec3;
use image::{DynamicImage, ImageFormat, RgbaImage};
use ktx2::{Format, Reader};

use super::Site;

fn painted([width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into()).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Smooth bumps, as a normal map. Its sides are no multiples of four.
fn bumps() -> Vec<u8> {
    painted([50, 37], |x, y| {
        let normal = Vec3::new((x as f32 * 0.2).sin() * 0.4, (y as f32 * 0.15).cos() * 0.4, 1.0).normalize();
        (normal * 127.5 + 127.5).round().as_u8vec3().extend(255).into()
    })
}

fn level_of(file: &[u8], level: usize) -> Vec<[u8; 4]> {
    Reader::new(file).unwrap().levels().nth(level).unwrap().data.as_chunks().0.to_vec()
}

fn format_and_levels(file: &[u8]) -> (Format, u32) {
    let header = Reader::new(file).unwrap().header();
    (header.format.unwrap(), header.level_count)
}

/// In decibels, over the first `channels`.
fn psnr(source: &[u8], built: &[u8], channels: usize) -> f64 {
    let [source, built] = [source, built].map(|file| Image::decode(file).unwrap());
    assert_eq!((source.width, source.height), (built.width, built.height));
    let pairs = source.byte_pixels().iter().zip(built.byte_pixels()).flat_map(|(a, b)| a.iter().zip(b).take(channels));
    let squares: Vec<_> = pairs.map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).collect();
    10.0 * (255.0 * 255.0 * squares.len() as f64 / squares.iter().sum::<f64>()).log10()
}

#[test]
fn by_default_common_formats_keep_their_bytes_and_others_become_png() {
    let color = [10, 200, 30, 255];
    let mut site = Site::new();
    let kept = [("a.png", ImageFormat::Png), ("a.JPEG", ImageFormat::Jpeg), ("a.hdr", ImageFormat::Hdr)];
    for (path, format) in kept {
        site.add(path, fixtures::image(format, 8, color));
    }
    site.add("a.tga", fixtures::image(ImageFormat::Tga, 8, color));
    site.add("a.ktx2", Ktx2::new(Format::R8G8B8A8_SRGB.value(), [1, 1]).file(&color));
    site.build("");
    for (path, format) in kept {
        assert_eq!(site.read(path), fixtures::image(format, 8, color), "{path}");
    }
    for path in ["a.tga.png", "a.ktx2.png"] {
        let decoded = image::load_from_memory_with_format(&site.read(path), ImageFormat::Png).unwrap();
        assert_eq!(decoded.into_rgba8()[(0, 0)].0, color);
    }
}

#[test]
fn import_settings_are_applied_and_a_jpeg_stays_one() {
    let mut site = Site::new();
    site.add_with("normals.png", "normals: DirectX", png([128, 28, 255, 255]));
    site.add_with("photo.jpg", "size_limit: Some(8)", fixtures::image(ImageFormat::Jpeg, 32, [200, 100, 50, 255]));
    site.add_with("sky.hdr", "size_limit: Some(2)", fixtures::image(ImageFormat::Hdr, 8, [255, 0, 0, 255]));
    let manifest = site.build("");
    assert_eq!(Image::decode(&site.read("normals.png")).unwrap().byte_pixels()[0], [128, 228, 255, 255]);
    let decoded = |path, format| image::load_from_memory_with_format(&site.read(path), format).unwrap();
    assert_eq!(decoded("photo.jpg", ImageFormat::Jpeg).width(), 8);
    assert_eq!(decoded("sky.hdr", ImageFormat::Hdr).into_rgb32f().into_raw(), [1.0, 0.0, 0.0].repeat(4));
    assert_eq!(manifest.files["photo.jpg"].original_size, Some([32, 32]));
}

#[test]
fn bright_light_keeps_its_range_in_every_format() {
    let sky = |peak: f32| {
        let floats: Vec<f32> =
            (0..64 * 32).flat_map(|at| [if at < 1024 { peak } else { 0.25 }, 0.5, 2.0, 1.0]).collect();
        Ktx2::new(Format::R32G32B32A32_SFLOAT.value(), [64, 32]).file(bytemuck::cast_slice(&floats))
    };
    let mut site = Site::new();
    site.add("day.ktx2", sky(500.0));
    site.add("sun.ktx2", sky(200_000.0));
    for (options, of_day) in [("", Format::R16G16B16A16_SFLOAT), ("textures: Bcn", Format::BC6H_UFLOAT_BLOCK)] {
        site.build(options);
        for (path, peak, format) in [("day.ktx2", 500.0, of_day), ("sun.ktx2", 200_000.0, Format::R32G32B32A32_SFLOAT)]
        {
            assert_eq!(format_and_levels(&site.read(path)).0, format);
            let Pixels::Floats(floats) = Image::decode(&site.read(path)).unwrap().pixels else { panic!("{path}") };
            assert!((floats[0] / peak - 1.0).abs() < 0.01 && (floats[4096] - 0.25).abs() < 0.01, "{path}");
        }
    }
}

#[test]
fn the_block_format_follows_the_use() {
    let mut site = Site::new();
    for name in ["color", "normals", "height", "packed", "both", "pixel_art", "unused"] {
        site.add(&format!("{name}.png"), bumps());
    }
    site.add("palette.png", painted([8, 8], |x, y| [x as u8 * 32, y as u8 * 32, (x * y * 5) as u8, 255]));
    let maps = r#"base_color_texture: "@1", normal_texture: "@2", height_texture: "@3", emission_texture: "@5""#;
    site.add("a.material.ron", material(&format!(r#"{maps}, roughness_texture: "@4", roughness_channel: Green"#)));
    site.add("b.material.ron", material(r#"normal_texture: "@5""#));
    site.add("c.material.ron", material(r#"base_color_texture: "@6", filter: Nearest"#));
    site.add_with("icons.png", "uncompressed: true", bumps());
    site.build("textures: Bcn");
    let expected = [
        ("color", Format::BC7_SRGB_BLOCK, 4),
        ("normals", Format::BC5_UNORM_BLOCK, 4),
        ("height", Format::BC4_UNORM_BLOCK, 1),
        ("packed", Format::BC7_UNORM_BLOCK, 4),
        ("both", Format::BC7_SRGB_BLOCK, 4),
        ("unused", Format::BC7_SRGB_BLOCK, 4),
    ];
    for (name, format, channels) in expected {
        let file = site.read(&format!("{name}.png.ktx2"));
        assert_eq!(format_and_levels(&file), (format, 6), "{name}");
        let quality = psnr(&bumps(), &file, channels);
        assert!(quality > 38.0, "{name}: {quality}");
        assert!(!Image::decode(&file).unwrap().has_alpha(), "{name}");
        let reader = Reader::new(&file).unwrap();
        let blocks: Vec<_> =
            reader.levels().map(|level| level.data.len() / if channels == 1 { 8 } else { 16 }).collect();
        assert_eq!(blocks, [13 * 10, 7 * 5, 3 * 3, 2, 1, 1]);
    }
    assert_eq!(psnr(&bumps(), &site.read("pixel_art.png.ktx2"), 4), f64::INFINITY);
    assert_eq!(psnr(&bumps(), &site.read("icons.png.ktx2"), 4), f64::INFINITY);
    assert_eq!(format_and_levels(&site.read("palette.png.ktx2")).0, Format::R8G8B8A8_SRGB);

    site.build("textures: Ktx2, mipmaps: false");
    assert_eq!(format_and_levels(&site.read("normals.png.ktx2")), (Format::R8G8B8A8_UNORM, 1));
    assert_eq!(psnr(&bumps(), &site.read("normals.png.ktx2"), 4), f64::INFINITY);
}

#[test]
fn mipmaps_average_light_and_keep_normals_whole() {
    let stripes = |even: [u8; 4], odd: [u8; 4]| painted([2, 2], move |x, _| if x == 0 { even } else { odd });
    let mut site = Site::new();
    site.add("color.png", stripes([0, 0, 0, 255], [255; 4]));
    site.add("rough.png", stripes([0, 0, 0, 255], [255; 4]));
    site.add("normals.png", stripes([37, 128, 218, 255], [218, 128, 218, 255]));
    site.add("glass.png", stripes([255, 0, 0, 255], [0, 255, 0, 0]));
    site.add("a.material.ron", material(r#"base_color_texture: "@1", roughness_texture: "@2", normal_texture: "@3""#));
    site.add("b.material.ron", material(r#"base_color_texture: "@4", alpha_mode: Blend"#));
    site.build("textures: Ktx2");
    let mean = |name: &str| level_of(&site.read(&format!("{name}.png.ktx2")), 1)[0];
    assert_eq!(mean("color"), [188, 188, 188, 255]);
    assert_eq!(mean("rough"), [128, 128, 128, 255]);
    assert_eq!(mean("normals"), [128, 128, 255, 255]);
    assert_eq!(mean("glass"), [255, 0, 0, 128]);
}

#[test]
fn the_mipmaps_of_a_cut_out_keep_its_share_of_holes() {
    let mut random = fastrand::Rng::with_seed(1);
    let solid: Vec<_> = (0..128 * 128).map(|_| random.f32() < 0.3).collect();
    let leaves = painted([128, 128], |x, y| [0, 200, 0, u8::from(solid[(y * 128 + x) as usize]) * 255]);
    let mut model = textured_square(&data_uri(&leaves));
    model["materials"][0]["alphaMode"] = "MASK".into();
    let mut site = Site::new();
    site.add("bush.gltf", model.to_string());
    site.build("textures: Ktx2");
    let file = site.read(site.json_of("bush.gltf.glb")["images"][0]["uri"].as_str().unwrap());
    for level in 1..5 {
        let pixels = level_of(&file, level);
        let share = pixels.iter().filter(|pixel| pixel[3] >= 128).count() as f32 / pixels.len() as f32;
        assert!((share - 0.3).abs() < 0.08, "level {level} has {share}");
    }
}

#[test]
fn a_model_names_ktx2_only_by_an_extension_and_loads_it() {
    let mut model = textured_square("bumps.png");
    model["materials"][0] = json!({ "normalTexture": { "index": 0 } });
    let mut site = Site::new();
    site.add("bumps.png", bumps());
    site.add("tile.gltf", model.to_string());
    site.build("textures: Bcn");
    let json = site.json_of("tile.gltf.glb");
    assert_eq!(json["textures"], json!([{ "sampler": 0, "extensions": { "QUINTET_texture_ktx2": { "source": 0 } } }]));
    assert_eq!(json["extensionsRequired"], json!(["QUINTET_texture_ktx2"]));
    assert_eq!(format_and_levels(&site.read("bumps.png.ktx2")).0, Format::BC5_UNORM_BLOCK);
    let built = site.built_model("tile.gltf.glb");
    assert_eq!(built.warnings, []);
    let loaded = built.materials[0].normal_map.as_ref().unwrap().image.to_srgb();
    let mut file = Cursor::new(Vec::new());
    DynamicImage::from(loaded).write_to(&mut file, ImageFormat::Png).unwrap();
    assert!(psnr(&bumps(), file.get_ref(), 4) > 45.0);
}

#[test]
fn a_damaged_png_fails_the_build_although_it_would_only_be_copied() {
    let mut site = Site::new();
    site.add("good.png", png([0; 4]));
    site.build("");
    site.add("cut.png", &bumps()[..200]);
    let errors = authoring::build::build(&site.root(), &site.out()).unwrap_err();
    assert!(errors[0].to_string().contains("cut.png") && errors[0].message.contains("damaged"), "{errors:?}");
}

#[test]
fn bc7_keeps_hard_edges_between_several_colours_and_their_alpha() {
    let colors = [[200, 30, 30, 255], [20, 180, 40, 255], [30, 40, 220, 0]];
    let flag = painted([64, 64], |x, y| {
        let [red, green, blue, alpha] = colors[((x + 1) / 6 % 3) as usize];
        [red, green + (y % 4 * 16) as u8, blue, alpha]
    });
    let mut site = Site::new();
    site.add("flag.png", &flag);
    site.build("textures: Bcn");
    let quality = psnr(&flag, &site.read("flag.png.ktx2"), 4);
    assert!(quality > 38.0, "{quality}");
}
