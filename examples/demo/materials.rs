//! The demo's material files and their textures, which tile, and its decals' pictures.

use authoring::presets::Preset;
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetRef, Catalog};
use engine_core::material::{Channel, Material};
use glam::{IVec2, Vec2, Vec3, vec2, vec3};
use image::{DynamicImage, Rgb, RgbImage, Rgba, RgbaImage};

use crate::substance::Substance;

const SIDE: u32 = 256;

/// Value noise from −1 to 1, with `cells` features across.
fn noise(at: Vec2, cells: Vec2) -> f32 {
    let corner = |cell: IVec2| {
        let cell = cell.rem_euclid(cells.as_ivec2());
        let hash = engine_core::text::content_hash(bytemuck::cast_slice(&[cell.x, cell.y, cells.x as i32]));
        // Its top 24 bits, over half their range.
        (hash >> 40) as f32 / 8_388_608.0 - 1.0
    };
    let cell = (at * cells).floor().as_ivec2();
    let within = (at * cells).fract_gl();
    let eased = within * within * (3.0 - 2.0 * within);
    let row = |y: i32| corner(cell + IVec2::new(0, y)) * (1.0 - eased.x) + corner(cell + IVec2::new(1, y)) * eased.x;
    row(0) * (1.0 - eased.y) + row(1) * eased.y
}

fn fractal_noise(at: Vec2, cells: Vec2, octaves: i32) -> f32 {
    (0..octaves).map(|octave| noise(at, cells * 2_f32.powi(octave)) * 0.62_f32.powi(octave)).sum::<f32>() * 0.55
}

/// Gives the tint at a UV, and the surface's height there in pixels.
type Pattern = fn(Vec2) -> (Vec3, f32);

fn stone(at: Vec2) -> (Vec3, f32) {
    let mottle = fractal_noise(at, Vec2::splat(5.0), 5);
    let pits = (noise(at, Vec2::splat(44.0)) - 0.62).max(0.0);
    (Vec3::splat(0.92 + 0.13 * mottle - 0.4 * pits), mottle * 5.0 - pits * 4.0)
}

fn plaster(at: Vec2) -> (Vec3, f32) {
    let stain = fractal_noise(at, Vec2::splat(3.0), 5);
    let trowel = fractal_noise(at, vec2(9.0, 14.0), 3).abs();
    (vec3(0.96, 0.955, 0.95) + vec3(0.06, 0.085, 0.12) * stain, trowel * 2.0)
}

fn wood(at: Vec2) -> (Vec3, f32) {
    let rings = ((at.x * 14.0 + fractal_noise(at, vec2(4.0, 2.0), 2) * 1.8).rem_euclid(1.0) - 0.5).abs() * 2.0;
    let grain = rings * 0.7 + noise(at, vec2(96.0, 5.0)) * 0.3;
    (vec3(0.80, 0.76, 0.72) + vec3(0.22, 0.25, 0.28) * grain, grain * 0.9)
}

fn turf(at: Vec2) -> (Vec3, f32) {
    let patch = fractal_noise(at, Vec2::splat(4.0), 3);
    let blades = fractal_noise(at, Vec2::splat(48.0), 2);
    (vec3(0.86, 0.9, 0.84) + vec3(0.2, 0.1, 0.04) * patch + 0.13 * blades, blades * 1.3)
}

/// How far the mortar lies behind the bricks' faces, in pixels.
const JOINT_DEPTH: f32 = 5.0;

/// Eight courses of four bricks, in running bond.
fn brick(at: Vec2) -> (Vec3, f32) {
    let counts = vec2(4.0, 8.0);
    let course = (at.y * counts.y).floor();
    let place = at * counts + vec2(course * 0.5, 0.0);
    let within = place.fract_gl();
    let to_edge = (within.min(1.0 - within) / counts).min_element() * SIDE as f32;
    let chipped = to_edge + fractal_noise(at, Vec2::splat(24.0), 2) * 1.5;
    let face = ((chipped - 1.5) / 2.5).clamp(0.0, 1.0);
    let firing = noise(place.floor() / counts, counts);
    let mottle = fractal_noise(at, Vec2::splat(16.0), 3);
    let clay = vec3(0.72, 0.52, 0.41) * (1.0 + 0.14 * firing + 0.12 * mottle);
    let mortar = vec3(0.52, 0.49, 0.45) * (1.0 + 0.1 * mottle);
    (mortar.lerp(clay, face), face * JOINT_DEPTH * (0.86 + 0.08 * firing + 0.06 * mottle))
}

fn texture(catalog: &mut Catalog, path: &str, pixel: impl Fn(Vec2) -> Vec3) -> Result<AssetRef, Diagnostic> {
    // In steps of four, which halves the size of the files.
    let bytes = |x: u32, y: u32| {
        let color = pixel(vec2(x as f32, y as f32) / SIDE as f32);
        Rgb(color.to_array().map(|amount| (amount * 64.0).round().min(63.0) as u8 * 4))
    };
    write_png(catalog, path, RgbImage::from_fn(SIDE, SIDE, bytes).into())
}

fn write_png(catalog: &mut Catalog, path: &str, picture: DynamicImage) -> Result<AssetRef, Diagnostic> {
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).map_err(|error| Diagnostic::error(path, error))?;
    crate::write(catalog, path, png.get_ref()).map(AssetRef::from)
}

/// A ragged patch.
fn stain(at: Vec2) -> f32 {
    let inside = 0.75 - at.distance(Vec2::splat(0.5)) * 2.0;
    (inside + fractal_noise(at, Vec2::splat(7.0), 5) * 0.4) * 4.0
}

/// A sun in a ring, in worn paint.
fn seal(at: Vec2) -> f32 {
    let from_centre = (at - 0.5) * 2.0;
    let radius = from_centre.length();
    let ray = ((from_centre.to_angle() / std::f32::consts::TAU * 12.0).rem_euclid(1.0) - 0.5).abs() * 2.0;
    let sun = (0.42 + 0.33 * ray - radius).min((radius - 0.32).abs() - 0.03);
    let ring = 0.05 - (radius - 0.88).abs();
    let wear = 1.0 + fractal_noise(at, Vec2::splat(12.0), 4) * 1.2;
    (sun.max(ring) * 60.0).clamp(0.0, 1.0) * wear
}

/// White, so that a decal's tint gives it its colour.
fn decal_picture(catalog: &mut Catalog, name: &str, cover: fn(Vec2) -> f32) -> Result<AssetRef, Diagnostic> {
    let pixel = |x: u32, y: u32| {
        let alpha = (cover(vec2(x as f32, y as f32) / SIDE as f32).clamp(0.0, 1.0) * 51.0).round() as u8 * 5;
        Rgba([255, 255, 255, alpha])
    };
    write_png(catalog, &format!("textures/{name}.png"), RgbaImage::from_fn(SIDE, SIDE, pixel).into())
}

fn textured(catalog: &mut Catalog, name: &str, pattern: Pattern, metres: f32) -> Result<Material, Diagnostic> {
    let slope = |at: Vec2, step: Vec2| (pattern(at + step / SIDE as f32).1 - pattern(at - step / SIDE as f32).1) * 0.5;
    let normal = |at| vec3(-slope(at, Vec2::X), slope(at, Vec2::Y), 1.0).normalize() * 0.5 + 0.5;
    let base_color_texture = texture(catalog, &format!("textures/{name}_color.png"), |at| pattern(at).0)?;
    let normal_texture = texture(catalog, &format!("textures/{name}_normal.png"), normal)?;
    Ok(Material { base_color_texture, normal_texture, uv_tiling: Vec2::splat(4.0 / metres), ..Material::default() })
}

pub fn path(name: &str) -> String {
    format!("materials/{}.material.ron", name.to_lowercase())
}

fn write(catalog: &mut Catalog, name: &str, material: &Material) -> Result<AssetId, Diagnostic> {
    let mut document = material.to_document();
    document.asset_paths.extend(catalog.entries().map(|entry| (entry.id, entry.path.clone())));
    crate::write(catalog, &path(name), document.to_ron().as_bytes())
}

fn brickwork(catalog: &mut Catalog) -> Result<Material, Diagnostic> {
    let height = |at| Vec3::splat(brick(at).1 / JOINT_DEPTH);
    Ok(Material {
        height_texture: texture(catalog, "textures/brick_height.png", height)?,
        parallax_depth: JOINT_DEPTH / SIDE as f32,
        roughness: 0.85,
        ..textured(catalog, "brick", brick, 2.0)?
    })
}

pub fn write_all(catalog: &mut Catalog) -> Result<(), Diagnostic> {
    let save = |catalog: &mut Catalog, substance: Substance, material: Material| {
        let material = Material { base_color: substance.color(), roughness: substance.roughness(), ..material };
        write(catalog, &format!("{substance:?}"), &material)
    };
    let stone = textured(catalog, "stone", stone, 2.0)?;
    let polished =
        Material { roughness_texture: stone.base_color_texture.clone(), roughness_channel: Channel::Red, ..stone };
    let inherits = AssetRef::from(save(catalog, Substance::Sandstone, polished)?);
    for (substance, normal_strength) in
        [(Substance::Limestone, 0.5), (Substance::Paving, 1.0), (Substance::Terracotta, 0.4)]
    {
        save(catalog, substance, Material { inherits: inherits.clone(), normal_strength, ..Material::default() })?;
    }
    for (substance, name, pattern, metres) in [
        (Substance::Plaster, "plaster", plaster as Pattern, 4.0),
        (Substance::Wood, "wood", wood, 1.0),
        (Substance::Grass, "turf", turf, 4.0),
    ] {
        let material = textured(catalog, name, pattern, metres)?;
        save(catalog, substance, material)?;
    }
    decal_picture(catalog, "stain", stain)?;
    decal_picture(catalog, "seal", seal)?;
    let brickwork = brickwork(catalog)?;
    write(catalog, "brick", &brickwork)?;
    // It is for a solid sphere, which is a metre across before it is scaled.
    write(catalog, "clear_glass", &Material { thickness: 0.8, ..Preset::Glass.material() })?;
    Ok(())
}
