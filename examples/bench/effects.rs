//! Particles and distance fields.

use authoring::font::bake;
use engine_core::assets::{AssetId, Catalog};
use engine_core::font::{Bake, BakeMode};
use engine_core::level::ParticleEmitter;
use engine_core::particles::Particles;
use glam::{Affine3A, Vec3};

use crate::{Outcome, compare, typical};

pub fn particles() -> Outcome {
    /// A time of birth, three vectors and four numbers.
    const BYTES_EACH: usize = 8 + 3 * 12 + 4 * 4;
    let settings = ParticleEmitter {
        max_count: 1_000_000,
        interval: 2e-6,
        lifetime: 2.0,
        acceleration: Vec3::NEG_Y,
        ..Default::default()
    };
    let mut particles = Particles::new(settings);
    particles.step(3.0, &Affine3A::IDENTITY);
    let from = vec![1_u8; BYTES_EACH * 1_000_000];
    let mut to = vec![2_u8; BYTES_EACH * 1_000_000];
    let copy = typical(41, || std::hint::black_box(&mut to).copy_from_slice(&from));
    let step = typical(41, || particles.step(1.0 / 60.0, &Affine3A::IDENTITY));
    compare("A step of 1,000,000 particles", step, "copying their arrays", copy);
    Ok(())
}

pub fn fonts() -> Outcome {
    let folder = tempfile::tempdir()?;
    let file = fixtures::write(folder.path(), "inter.ttf", damascene_fonts_inter::INTER_VARIABLE);
    let mut catalog = Catalog::empty(folder.path().into());
    let typeface = authoring::project::adopt(&mut catalog, &file, AssetId::random())?;
    let cost = |mode| {
        let settings = Bake { typeface: typeface.into(), size: 42.0, mode, ..Bake::default() };
        typical(9, || bake::bake(&settings, &catalog, &file).expect("a good typeface"))
    };
    compare(
        "Baking Inter as MSDF, 191 glyphs of 42 px",
        cost(BakeMode::Msdf { range: 4.0 }),
        "as a bitmap",
        cost(BakeMode::Bitmap),
    );
    Ok(())
}
