use engine_core::image::{Image, ImageUse, Pixels};
use image::ImageFormat;

use crate::{Studio, assert_near, png};

const BLACK: [u8; 4] = [0, 0, 0, 255];

fn shrunk_to_one_pixel(pixels: [[u8; 4]; 2], usage: ImageUse) -> [u8; 4] {
    Image::decode(&png(&pixels)).unwrap().shrunk_to(1, usage).unwrap().byte_pixels()[0]
}

fn jpeg(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(width, height, |x, y| [(x * 37) as u8, (y * 91) as u8, 0].into());
    picture.write_to(&mut bytes, ImageFormat::Jpeg).unwrap();
    bytes.into_inner()
}

#[test]
fn shrinking_averages_light_and_a_clear_pixel_lends_no_colour() {
    assert_eq!(shrunk_to_one_pixel([BLACK, [255; 4]], ImageUse::COLOR), [188, 188, 188, 255]);
    assert_eq!(shrunk_to_one_pixel([BLACK, [255; 4]], ImageUse::DATA), [128, 128, 128, 255]);
    assert_eq!(shrunk_to_one_pixel([[255, 0, 0, 255], [0, 255, 0, 0]], ImageUse::PICTURE), [255, 0, 0, 128]);
    assert!(
        [BLACK, [255; 4]]
            .contains(&shrunk_to_one_pixel([BLACK, [255; 4]], ImageUse { is_nearest: true, ..ImageUse::COLOR }))
    );

    let sun = Image::new(2, 1, Pixels::Floats(vec![100.0, 0.0, 0.0, 1.0, 20.0, 0.0, 0.0, 1.0]));
    assert_near(&[sun.shrunk_to(1, ImageUse::COLOR).unwrap().texel(0, 0, true).x], &[60.0]);
}

#[test]
fn a_materials_maps_are_each_shrunk_for_their_use() {
    let studio = Studio::new();
    studio.asset("a.gltf", 50, fixtures::square([1.0; 3]).to_string());
    studio.asset("stripes.png", 52, png(&[BLACK, [255; 4]]));
    let handle = "path: \"stripes.png\", kind: Texture, settings: Some((size_limit: Some(1)))";
    studio.write("game/stripes.png.handle", format!("(id: \"{}\", {handle})", fixtures::id(52)));
    studio.asset("a.material.ron", 51, fixtures::material(r#"base_color_texture: "@52", roughness_texture: "@52""#));
    let surface = &studio.export_level(&[(1, r#"Mesh: (model: "@50", materials: ["@51"])"#)]).model.materials[0];
    let greens =
        [&surface.base_color_map, &surface.roughness_map].map(|it| it.as_ref().unwrap().image.byte_pixels()[0][1]);
    assert_eq!(greens, [188, 128]);
}

#[test]
fn a_cut_off_jpeg_is_an_error() {
    let whole = jpeg(64, 64);
    let studio = Studio::new();
    studio.write("a.jpg", &whole[..whole.len() * 3 / 4]);
    studio.run(&["info", "a.jpg"]).fails_saying(&["a.jpg", "cut off"]);
    assert!(Image::decode(&[&whole[..], b"a camera's own notes"].concat()).is_ok());
}

#[test]
fn a_photograph_is_turned_upright_except_inside_a_model() {
    let plain = jpeg(4, 2);
    let turn_right = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let photograph = [&plain[..2], turn_right, &plain[2..]].concat();
    let image = Image::decode(&photograph).unwrap();
    assert_eq!(((image.width, image.height), Image::size_of(&photograph)), ((2, 4), Ok((2, 4))));

    let studio = Studio::new();
    studio.write("a.jpg", photograph);
    let model = studio.there_and_back("a.gltf", fixtures::textured_square("a.jpg").to_string()).model;
    assert_eq!(model.materials[0].base_color_map.as_ref().unwrap().image.width, 4);
}

#[test]
fn an_hdr_file_may_name_any_program() {
    let image = Image::decode(b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x00\x83").unwrap();
    assert_near(&image.texel(0, 0, true).to_array(), &[4.0, 2.0, 0.0, 1.0]);
}

#[test]
fn a_tga_is_opaque_only_if_its_alpha_is_mere_padding() {
    let alphas = |alpha_bits: u8, [first, second]: [u8; 2]| {
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, alpha_bits];
        let image = Image::decode(&[&header[..], &[9, 9, 9, first, 9, 9, 9, second]].concat()).unwrap();
        [0, 1].map(|at| image.byte_pixels()[at][3])
    };
    assert_eq!([alphas(0, [0, 0]), alphas(0, [0, 90]), alphas(8, [0, 0])], [[255, 255], [0, 90], [0, 0]]);
}

#[test]
fn only_a_jpeg_that_any_engine_reads_is_kept_for_export() {
    let segment = |marker: u8, body: &[u8]| [&[0xFF, marker, 0, body.len() as u8 + 2], body].concat();
    let one_code = |class: u8| [&[class, 1][..], &[0; 16]].concat();
    // One flat block for each of four inks.
    let cmyk = [
        vec![0xFF, 0xD8],
        segment(0xEE, b"Adobe\0\x64\0\0\0\0\0"),
        segment(0xDB, &[&[0][..], &[1; 64]].concat()),
        segment(0xC0, &[8, 0, 8, 0, 8, 4, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0, 4, 0x11, 0]),
        segment(0xC4, &one_code(0)),
        segment(0xC4, &one_code(0x10)),
        segment(0xDA, &[4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0]),
        vec![0, 0xFF, 0xD9],
    ];
    assert!(Image::decode(&cmyk.concat()).unwrap().jpeg.is_none());
    assert!(Image::decode(&jpeg(8, 8)).unwrap().jpeg.is_some());
}

#[test]
fn a_radiance_file_with_no_pixels_or_with_its_rows_upwards_says_so() {
    let refusal = |size: &str| {
        let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n");
        Image::decode(&[header.as_bytes(), &[128; 4]].concat()).unwrap_err().to_string()
    };
    assert!(refusal("-Y 0 +X 0").contains("it has no pixels"));
    assert!(refusal("+Y 1 +X 1").contains("this kind of image cannot be read"));
}
