//! What must hold for any bytes at all. The fuzz targets call these, and so does `tests/safety`.

pub mod built;
pub mod looks;
pub mod quake;
pub mod strings;

use std::path::Path;

use engine_core::assets::{Load, Sources};
use engine_core::document::Document;
use engine_core::font::{self, FontData};
use engine_core::glam::Affine3A;
use engine_core::image::{Image, Pixels};
use engine_core::level::Hierarchy;
use engine_core::model::Model;

/// A document that opens can be saved, and what is saved opens with the same records and saves to the same bytes.
pub fn document(bytes: &[u8]) {
    let path = Path::new("fuzzed.ron");
    let Some(format) = Document::kind_of(bytes, path).ok().and_then(|kind| kind.format()) else { return };
    let Ok(loaded) = Document::parse(bytes, path, &format) else { return };
    let first = &loaded.document;
    let saved = loaded.document.to_ron();
    let second = Document::parse(saved.as_bytes(), path, &format).expect("what was saved opens").document;
    assert_eq!(second.to_ron(), saved);
    assert_eq!(second.len(), first.len());
    for (id, record) in first.records() {
        assert_eq!(format.differing_fields(record, second.record(id).expect("every record")), [""; 0]);
    }
    let hierarchy = Hierarchy::new(first);
    let roots: Vec<_> = hierarchy.children(None).collect();
    assert_eq!(hierarchy.with_descendants(&roots).len(), first.len());
    // Reading any document as a font must not panic.
    FontData::of(first);
}

/// A BMFont file that is read becomes a font document that opens whole.
pub fn bmfont(bytes: &[u8]) {
    let path = Path::new("fuzzed.fnt");
    let Ok((data, _)) = font::bmfont::parse(bytes, path) else { return };
    let loaded = Document::parse(data.to_document().to_ron().as_bytes(), path, &font::format()).expect("it opens");
    assert_eq!(loaded.problems, []);
    let again = FontData::of(&loaded.document);
    assert_eq!(again.glyphs.len(), data.glyphs.len());
    assert_eq!(again.pairs.len(), data.pairs.len());
    font::LoadedFont::new(&again, &[], |_| true);
}

/// A typeface that passes for one, in any container, can be described.
pub fn typeface(bytes: &[u8]) {
    let described = authoring::font::bake::describe(bytes, "1");
    assert!(described.is_ok() || authoring::font::bake::fault_of(bytes).is_some());
}

/// An image that decodes has the size that its header gave, and only finite light.
pub fn image(bytes: &[u8]) {
    // Larger ones only take longer.
    const MAX_PIXELS: u32 = 1 << 16;
    let Ok((width, height)) = Image::size_of(bytes) else { return };
    if width * height > MAX_PIXELS {
        return;
    }
    let Ok(image) = Image::decode(bytes) else { return };
    assert_eq!((image.width, image.height), (width, height));
    let values = (width * height * 4) as usize;
    match image.pixels {
        Pixels::Bytes(bytes) => assert_eq!(bytes.len(), values),
        Pixels::Floats(floats) => assert!(floats.len() == values && floats.iter().all(|light| light.is_finite())),
    }
}

/// A model that loads names only vertices that it has, and can be posed by each of its clips.
pub fn model(bytes: &[u8]) {
    // The loader goes by the extension, so choose the one that the first bytes suggest.
    let name = match bytes.first() {
        Some(b'{') => "fuzzed.gltf",
        _ if bytes.starts_with(b"glTF") => "fuzzed.glb",
        Some(b';' | b'K') => "fuzzed.fbx",
        _ => "fuzzed.obj",
    };
    model_named(name, bytes);
}

/// As [`model`], for a motion capture.
pub fn bvh(bytes: &[u8]) {
    model_named("fuzzed.bvh", bytes);
}

fn model_named(name: &str, bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("a writable folder");
    let Ok(model) = Model::load(&path, &Sources::for_file(&path)) else { return };
    for geometry in model.scene.parts.iter().map(|part| &part.geometry) {
        assert!(geometry.indices.iter().all(|index| (*index as usize) < geometry.positions.len()));
    }
    for clip in model.clips.iter().take(4) {
        let mut pose = model.rest_pose();
        clip.apply(clip.duration / 2.0, &mut pose);
        model.posed(&pose).exact_bounds(&Affine3A::IDENTITY);
        model.bones(&model.model_from_nodes(&pose));
        // Trimming is lazy, and must not panic.
        for _channel in clip.trimmed_channels() {}
    }
}

/// A line of marked-up text, and then the tables of a face to shape it with.
pub fn text(bytes: &[u8]) {
    let (line, tables) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1));
    let words = String::from_utf8_lossy(line).into_owned();
    let mut face = font::Face { scale: 0.01, ..font::Face::default() };
    face.set_sfnt(tables);
    let glyph = |letter: char| font::Glyph { character: letter.into(), index: Some(1), ..font::Glyph::default() };
    let glyphs = words.chars().map(|letter| glyph(letter).with_id()).collect();
    let data = FontData { glyphs, faces: vec![face.with_id()], ..FontData::default() };
    let text = font::Text { text: words, markup: true, wrap: Some(1.0), ..font::Text::default() };
    let layout = font::LoadedFont::without_pages(&data).layout(&text);
    assert!(layout.quads.iter().all(|quad| text.text.is_char_boundary(quad.cluster)));
}
