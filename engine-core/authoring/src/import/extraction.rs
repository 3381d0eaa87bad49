//! Makes files of a model's own materials, and has the model use them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind, Entry, Sources};
use engine_core::image::{Image, ImageCache, TextureSettings};
use engine_core::material::{MapKind, Material, Surface};
use engine_core::model::Model;
use engine_core::{Diagnostic, text};

use crate::project::{Index, Operation, folder_of, joined};

/// Each model gets a folder in this one.
const FOLDER: &str = "materials";
/// In bytes. It leaves room for a number and the longest ending within the 255 of a file's name.
const MAX_STEM: usize = 180;

/// The endings of the images that are written as a model holds them, by their first bytes.
const SIGNATURES: [(&[u8], &str); 5] =
    [(b"\x89PNG", "png"), (b"\xFF\xD8", "jpg"), (b"RIFF", "webp"), (b"\xABKTX 20", "ktx2"), (b"DDS ", "dds")];

/// `name` as any file system takes it.
fn file_stem(name: &str) -> String {
    let safe = name.replace(|letter: char| !letter.is_alphanumeric() && !" -_()".contains(letter), "_");
    match safe[..safe.floor_char_boundary(MAX_STEM)].trim() {
        "" => "Material".to_owned(),
        stem => stem.to_owned(),
    }
}

struct Extraction<'a> {
    index: &'a Index,
    folder: String,
    images: ImageCache,
    /// The images that have a file by now.
    textures: Vec<(Arc<Image>, Entry)>,
    /// The files that stand for one of the model's materials by now.
    used: BTreeSet<AssetId>,
    operation: Operation,
}

impl Extraction<'_> {
    /// The project's texture that the model reads `image` from.
    fn linked(&self, image: &Arc<Image>) -> Option<Entry> {
        // A material turns an image upright, and a model does not.
        let is_turned = |file: &Path| std::fs::read(file).is_ok_and(|bytes| Image::is_stored_turned(&bytes));
        let file = self.images.file_of(image).filter(|file| !is_turned(file))?;
        let catalog = &self.index.catalog;
        catalog.at(&catalog.relative(&crate::paths::normalized(&file))?).cloned()
    }

    /// A file with the pixels of `image`, and its ending. The model's own bytes are decoded once for both.
    fn encoded(&self, image: &Arc<Image>) -> (Vec<u8>, &'static str) {
        let embedded = self.images.embedded_bytes(image).or_else(|| image.jpeg.clone());
        if let Some(bytes) = embedded.filter(|bytes| !Image::is_stored_turned(bytes))
            && let Some((_, ending)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start))
        {
            return (bytes.to_vec(), ending);
        }
        (crate::glyphs::packing::png(&image.to_srgb()), "png")
    }

    fn texture(&mut self, stem: &str, kind: MapKind, image: &Arc<Image>) -> Result<Entry, Diagnostic> {
        if let Some((_, entry)) = self.textures.iter().find(|(known, _)| Arc::ptr_eq(known, image)) {
            return Ok(entry.clone());
        }
        let entry = match self.linked(image) {
            Some(entry) => entry,
            None => {
                let (bytes, ending) = self.encoded(image);
                let role = kind.texture_field().trim_start_matches("base_").trim_end_matches("_texture");
                let path = joined(&self.folder, &format!("{stem}_{role}.{ending}"));
                let handles = &self.index.handles;
                let is_loaded_plainly = |twin: &Entry| {
                    twin.kind == AssetKind::Texture
                        && handles[&twin.path].settings::<TextureSettings>() == TextureSettings::default()
                };
                self.operation.add_asset_or_twin(self.index, &path, &bytes, is_loaded_plainly)?
            }
        };
        self.textures.push((image.clone(), entry.clone()));
        Ok(entry)
    }

    /// An unedited file from an earlier extraction is used again. An edited one keeps its name, and this gets a number.
    fn material(&mut self, stem: &str, surface: &Surface) -> Result<Entry, Diagnostic> {
        let mut paths = BTreeMap::new();
        let material = Material::from_surface(surface, |kind, map| {
            let entry = self.texture(stem, kind, &map.image)?;
            paths.insert(entry.id, entry.path);
            Ok::<_, Diagnostic>(entry.id.into())
        })?;
        let mut document = material.to_document();
        document.asset_paths.extend(paths);
        let path = joined(&self.folder, &format!("{stem}{}", AssetKind::Material.suffixes()[0]));
        let is_earlier_copy = |twin: &Entry| {
            folder_of(&twin.path) == self.folder
                && AssetKind::title(&twin.path).starts_with(stem)
                && !self.used.contains(&twin.id)
        };
        let text = document.to_ron();
        let entry = self.operation.add_asset_or_twin(self.index, &path, text.as_bytes(), is_earlier_copy)?;
        self.used.insert(entry.id);
        Ok(entry)
    }
}

/// The folder that the materials of the model at `path` are extracted to. One that differs only in case is used.
fn folder_for(index: &Index, path: &str) -> String {
    let spelled_as_known = |wanted: String| {
        let folded = text::folded(&wanted);
        let mut folders = index.files.iter().filter(|(_, file)| file.is_folder).map(|(path, _)| path);
        folders.find(|path| text::folded(path) == folded).cloned().unwrap_or(wanted)
    };
    spelled_as_known(joined(&spelled_as_known(FOLDER.to_owned()), AssetKind::title(path)))
}

/// Gives each of a model's materials that has no file one, which the model then uses. Embedded images become textures.
///
/// Returns the name and the file of every material, in the model's order.
pub fn extract_materials(index: &Index, model: AssetId) -> Result<(Operation, Vec<(String, AssetId)>), Diagnostic> {
    let missing = || Diagnostic::error(index.root(), "the model is missing");
    let path = &index.catalog.entry(model).ok_or_else(missing)?.path;
    let images = ImageCache::keeping_embedded_bytes();
    let sources = Sources { catalog: index.catalog.clone(), images: Some(images.clone()) };
    let model = Model::load_with_own_materials(&index.file(path), &sources)?;
    let links = index.material_links(path);
    let linked: BTreeMap<_, _> =
        links.iter().filter_map(|(slot, link)| Some(((*slot)?, link.entry(&index.catalog)?.id))).collect();
    let mut extraction = Extraction {
        index,
        folder: folder_for(index, path),
        images,
        textures: Vec::new(),
        used: linked.values().copied().collect(),
        operation: Operation::named("Extract materials"),
    };
    let mut all = Vec::new();
    let mut new = Vec::new();
    for (number, (slot, surface)) in model.material_slots.iter().zip(model.slot_surfaces()).enumerate() {
        if let Some(file) = linked.get(&number) {
            all.push((slot.name.clone(), *file));
            continue;
        }
        let entry = extraction.material(&file_stem(&slot.name), &surface)?;
        all.push((slot.name.clone(), entry.id));
        new.push((slot.name.clone(), Some(entry)));
    }
    if !new.is_empty() {
        let handle = index.handle_with_materials(path, &new).ok_or_else(missing)?;
        extraction.operation.set_handle(index, &handle)?;
    }
    Ok((extraction.operation, all))
}
