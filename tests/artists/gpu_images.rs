//! KTX2, DDS and EXR files.

use engine_core::assets::{Load, Sources};
use engine_core::image::{Image, ImageUse};
use engine_core::material::LoadedMaterial;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, IntegerBounds, WritableImage, f16};
use fixtures::{Dds, Ktx2, json};

use crate::{Studio, assert_near, warnings};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Ten by six pixels from Basis Universal's encoder: red and green above, blue below, and half clear at the bottom right.
const ETC1S: &[u8] = include_bytes!("files/etc1s.ktx2");
const UASTC: &[u8] = include_bytes!("files/uastc.ktx2");

/// `VkFormat`s.
const R8G8_UNORM: u32 = 16;
const RGBA8_UNORM: u32 = 37;
const RGBA8_SRGB: u32 = 43;

/// A BC1 block of one 5:6:5 colour.
fn bc1(color: u16) -> Vec<u8> {
    [&color.to_le_bytes()[..], &[0; 6]].concat()
}

/// A BC4 block of one value.
fn bc4(value: u8) -> [u8; 8] {
    [value, 0, 0, 0, 0, 0, 0, 0]
}

fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    Image::decode(file).unwrap().byte_pixels().to_vec()
}

fn light(file: &[u8], x: u32, y: u32) -> [f32; 4] {
    Image::decode(file).unwrap().texel(x, y, false).to_array()
}

#[track_caller]
fn assert_refused(file: &[u8], words: &str) {
    let cause = Image::decode(file).unwrap_err();
    assert!(cause.contains(words), "{cause}");
}

/// Its data window starts at `corner`, in a display window of `shown`.
fn exr(channels: &[(&str, &[f32])], size: (usize, usize), corner: (i32, i32), shown: (usize, usize)) -> Vec<u8> {
    let channel = |(name, values): &(&str, &[f32])| {
        AnyChannel::new(*name, FlatSamples::F16(values.iter().copied().map(f16::from_f32).collect()))
    };
    let mut image = exr::image::Image::from_channels(size, AnyChannels::sort(channels.iter().map(channel).collect()));
    image.layer_data.attributes.layer_position = corner.into();
    image.attributes.display_window = IntegerBounds::from_dimensions(shown);
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn basis_files_decode_upright_with_alpha_at_sizes_that_are_no_multiple_of_four() {
    for file in [ETC1S, UASTC] {
        assert_eq!(Image::size_of(file), Ok((10, 6)));
        let all = pixels(file);
        for (found, wanted) in [all[0], all[9], all[50], all[59]].iter().zip([RED, GREEN, BLUE, [0, 0, 255, 128]]) {
            assert!(found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 4), "{found:?} is not {wanted:?}");
        }
    }
}

#[test]
fn blocks_are_cropped_to_the_image_under_either_dds_header() {
    let blocks = [bc1(0xF800), bc1(0x07E0), bc1(0x001F), bc1(0xFFFF)].concat();
    for header in [Dds::legacy(*b"DXT1", [5, 6]), Dds::dxgi(72, [5, 6])] {
        let all = pixels(&header.file(&blocks));
        assert_eq!(all.len(), 30);
        assert_eq!([all[3], all[4], all[15], all[20], all[29]], [RED, GREEN, RED, BLUE, [255; 4]]);
    }
}

#[test]
fn one_channel_is_grey_and_two_are_a_normal() {
    assert_eq!(pixels(&Dds::legacy(*b"ATI1", [1, 1]).file(&bc4(77))), [[77, 77, 77, 255]]);
    // X is 0.6, so Z is 0.8.
    let tilted = [[204, 128, 229, 255]];
    assert_eq!(pixels(&Dds::legacy(*b"ATI2", [1, 1]).file(&[bc4(204), bc4(128)].concat())), tilted);
    assert_eq!(pixels(&Ktx2::new(R8G8_UNORM, [1, 1]).file(&[204, 128])), tilted);
    assert_eq!(pixels(&Dds::legacy(*b"BC5S", [1, 1]).file(&[bc4(76), bc4(0)].concat())), tilted);
}

#[test]
fn plain_pixels_go_by_their_masks_and_grey_ones_by_their_size() {
    let masked = |flags: u32, bits: u32, masks: [u32; 4], data: &[u8]| {
        let mut file = Dds::legacy([0; 4], [1, 1]).file(data);
        file[80..108].copy_from_slice(bytemuck::cast_slice(&[&[flags, 0, bits][..], &masks].concat()));
        pixels(&file)[0]
    };
    let bgra = [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000];
    assert_eq!(masked(0x41, 32, bgra, &[1, 2, 3, 4]), [3, 2, 1, 4]);
    assert_eq!(masked(0x40, 32, bgra, &[1, 2, 3, 0]), [3, 2, 1, 255]);
    assert_eq!(masked(0x40, 16, [0xF800, 0x7E0, 0x1F, 0], &[0xE0, 0x07]), GREEN);
    assert_eq!(masked(0x2_0000, 8, [0xFF00_0000, 0, 0, 0], &[7]), [7, 7, 7, 255]);
    assert_eq!(masked(0x2_0001, 16, [0xFF, 0xFF, 0xFF, 0xFF00_0000], &[7, 9]), [7, 7, 7, 9]);
}

#[test]
fn floats_keep_light_above_one_and_lose_what_is_no_number() {
    let floats: Vec<_> = [40.0, f32::NAN, f32::INFINITY, 1.0].into_iter().flat_map(f32::to_le_bytes).collect();
    assert_eq!(light(&Dds::dxgi(2, [1, 1]).file(&floats), 0, 0), [40.0, 0.0, 65_504.0, 1.0]);
    // 4, 2 and 1, with one exponent and then as floats of 11 and 10 bits.
    let shared: u32 = (18 << 27) | (64 << 18) | (128 << 9) | 256;
    let small: u32 = (15 << 27) | (16 << 17) | (17 << 6);
    for (format, word) in [(67, shared), (26, small)] {
        assert_eq!(light(&Dds::dxgi(format, [1, 1]).file(&word.to_le_bytes()), 0, 0), [4.0, 2.0, 1.0, 1.0]);
    }
    // BC6H's mode with plain ends of 10 bits, of which the first is the largest red.
    let block: u128 = 0b00011 | (0x3FF << 5);
    assert_eq!(light(&Dds::dxgi(95, [4, 4]).file(&block.to_le_bytes()), 3, 3), [65_504.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_ktx2_file_is_unpacked_turned_and_swizzled_as_it_says() {
    let data = [RED, GREEN, BLUE, [1, 2, 3, 4]].concat();
    let plain = Ktx2::new(RGBA8_SRGB, [2, 2]);
    // One block that is stored as it is, in each scheme.
    let zlib = [&[0x78, 1, 1, 16, 0, 0xEF, 0xFF][..], &data, &[0x3B, 0xE8, 0x06, 0x05]].concat();
    let zstd = [&[0x28, 0xB5, 0x2F, 0xFD, 0x20, 16, 0x81, 0, 0][..], &data].concat();
    assert_eq!(pixels(&Ktx2 { scheme: 3, ..plain }.file(&zlib)).concat(), data);
    assert_eq!(pixels(&Ktx2 { scheme: 2, ..plain }.file(&zstd)).concat(), data);

    let first_with = |key, value| pixels(&Ktx2 { metadata: Some((key, value)), ..plain }.file(&data))[0];
    assert_eq!(first_with("KTXorientation", "rd"), RED);
    assert_eq!(first_with("KTXorientation", "ru"), BLUE);
    assert_eq!(first_with("KTXorientation", "ld"), GREEN);
    assert_eq!(first_with("KTXorientation", "lu"), [1, 2, 3, 4]);
    assert_eq!(first_with("KTXswizzle", "bgr1"), BLUE);
}

#[test]
fn linear_bytes_become_srgb_only_where_they_are_a_colour() {
    let studio = Studio::new();
    let grey = [55, 55, 55, 255];
    studio.asset("linear.ktx2", 1, Ktx2::new(RGBA8_UNORM, [1, 1]).file(&grey));
    let fields = format!(r#"base_color_texture: "{0}", roughness_texture: "{0}""#, fixtures::id(1));
    let file = studio.asset("a.material.ron", 2, fixtures::material(&fields));
    let surface = LoadedMaterial::load(&file, &Sources::for_project(&file)).unwrap().surface;
    assert_eq!(surface.base_color_map.as_ref().unwrap().image.byte_pixels(), [[128, 128, 128, 255]]);
    assert_eq!(surface.roughness_map.as_ref().unwrap().image.byte_pixels(), [grey]);

    let srgb = studio.asset("srgb.ktx2", 3, Ktx2::new(RGBA8_SRGB, [1, 1]).file(&grey));
    assert_eq!(Sources::default().read_image(&srgb, ImageUse::COLOR).unwrap().byte_pixels(), [grey]);
}

#[test]
fn a_cube_map_becomes_a_panorama_with_its_front_in_the_middle() {
    // Each face is darker on its left, and is followed by a smaller mipmap.
    let face = |index: u8| [[index, 0, 0, 255], [index, 200, 0, 255]].repeat(2).concat();
    let with_mipmaps: Vec<_> = (0..6).flat_map(|index| [face(index), vec![9; 4]].concat()).collect();
    let dds = Dds { is_cube: true, mipmaps: 2, ..Dds::dxgi(28, [2, 2]) }.file(&with_mipmaps);
    let ktx = Ktx2 { faces: 6, ..Ktx2::new(RGBA8_SRGB, [2, 2]) }.file(&Vec::from_iter((0..6).flat_map(face)));
    for file in [dds, ktx] {
        assert_eq!((Image::size_of(&file), Image::is_panorama(&file)), (Ok((8, 4)), Ok(true)));
        let all = pixels(&file);
        let horizon = &all[8..16];
        assert_eq!(horizon.iter().map(|pixel| pixel[0]).collect::<Vec<_>>(), [5, 1, 1, 4, 4, 0, 0, 5]);
        assert!(horizon[1..7].chunks(2).all(|pair| pair[0][1] < pair[1][1]), "{horizon:?}");
        assert_eq!([all[0][0], all[31][0]], [2, 3]);
    }
}

#[test]
fn an_exr_may_be_grey_or_layered_and_shows_its_display_window() {
    let grey = exr(&[("Y", &[0.25, 8.0])], (2, 1), (0, 0), (2, 1));
    assert_eq!(light(&grey, 1, 0), [8.0, 8.0, 8.0, 1.0]);
    assert_eq!(Image::is_panorama(&grey), Ok(true));

    let cropped = exr(&[("Y", &[1.0, 2.0])], (2, 1), (-1, 1), (2, 2));
    assert_eq!([(0, 0), (0, 1), (1, 1)].map(|(x, y)| light(&cropped, x, y)[0]), [0.0, 2.0, 0.0]);
    assert_eq!(Image::is_panorama(&cropped), Ok(false));

    // Its colours are multiplied by alpha.
    let names = ["View.AO.R", "View.AO.G", "View.Combined.R", "View.Combined.G", "View.Combined.B", "View.Combined.A"];
    let values = [[9.0], [9.0], [1.0], [0.5], [0.25], [0.5]];
    let channels: Vec<_> = names.into_iter().zip(values.iter().map(|value| &value[..])).collect();
    assert_eq!(light(&exr(&channels, (1, 1), (0, 0), (1, 1)), 0, 0), [2.0, 1.0, 0.5, 0.5]);
}

#[test]
fn a_directx_normal_map_of_floats_is_inverted_too() {
    let studio = Studio::new();
    let file = studio.asset("a.exr", 1, exr(&[("R", &[0.5]), ("G", &[0.75]), ("B", &[1.0])], (1, 1), (0, 0), (1, 1)));
    let handle = format!(r#"(id: "{}", path: "a.exr", kind: Texture, settings: (normals: DirectX))"#, fixtures::id(1));
    studio.write("game/a.exr.handle", handle);
    let image = Sources::default().read_image(&file, ImageUse::DATA).unwrap();
    assert_near(&image.texel(0, 0, false).to_array(), &[0.5, 0.25, 1.0, 1.0]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    assert_refused(&Dds::dxgi(98, [16_385, 4]).file(&[]), "over the limit of 16384");
    assert_refused(&Dds::dxgi(2, [16_384, 16_384]).file(&[]), "2 GiB");
    assert_refused(&Dds::dxgi(98, [16_384, 16_384]).file(&[0; 16]), "cut off");
    assert_refused(&Dds::dxgi(100, [1, 1]).file(&[0; 4]), "DXGI format 100");
    assert_refused(&Dds { layers: 3, ..Dds::dxgi(28, [1, 1]) }.file(&[0; 12]), "an array of 3 images");
    assert_refused(&Ktx2::new(147, [4, 4]).file(&[0; 8]), "ETC2_R8G8B8_UNORM_BLOCK");
    assert_refused(b"\xABKTX 11\xBB\r\n\x1A\n", "save it as KTX2");

    let dds = Dds::legacy(*b"DXT1", [4, 4]).file(&bc1(0));
    for whole in [ETC1S, UASTC, &dds, &exr(&[("Y", &[1.0])], (1, 1), (0, 0), (1, 1))] {
        for length in 12..whole.len() {
            assert_refused(&whole[..length], "the image is damaged");
        }
    }
}

#[test]
fn models_take_them_and_an_export_holds_png() {
    let dds = Dds::legacy(*b"DXT1", [4, 4]).file(&bc1(0xF800));
    for (extension, name, file) in [("KHR_texture_basisu", "a.ktx2", UASTC), ("MSFT_texture_dds", "a.dds", &dds)] {
        let studio = Studio::new();
        studio.write(name, file);
        let mut model = fixtures::textured_square(name);
        model["textures"] = json!([{ "extensions": { extension: { "source": 0 } } }]);
        model["extensionsRequired"] = json!([extension]);
        let export = studio.there_and_back("square.gltf", model.to_string());
        assert_eq!((export.warnings.as_str(), &export.json["images"][0]["mimeType"]), ("", &json!("image/png")));
        assert_eq!(export.model.materials[0].base_color_map.as_ref().unwrap().image.byte_pixels(), pixels(file));
        assert_eq!(studio.run(&["info", name, "--json"]).json()["width"], Image::size_of(file).unwrap().0);
    }

    let studio = Studio::new();
    studio.write("a.dds", &dds);
    studio.write("a.mtl", "newmtl A\nmap_Kd a.dds\n");
    let model = studio.model("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl A\nf 1/1 2/1 3/1\n");
    assert_eq!(warnings(&model), [""; 0]);
    assert_eq!(model.materials[0].base_color_map.as_ref().unwrap().image.byte_pixels()[0], RED);
}
