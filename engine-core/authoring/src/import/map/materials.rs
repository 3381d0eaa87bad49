//! Plans a material for each texture of a map. One that the project has already is never replaced, since it may have been worked on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine_core::assets::{AssetId, AssetKind, AssetRef, Catalog, Entry};
use engine_core::image::Image;
use engine_core::material::{AlphaMode, Filter, Material};
use engine_core::{Diagnostic, text};
use quake_formats::texture::Texture;
use rustc_hash::FxHashMap;

use super::pictures::{Picture, Pictures};
use crate::glyphs::packing::png;
use crate::import::{Plan, Role};
use crate::maps::texture_names::{self, MATERIALS, NamedAssets, TEXTURES};
use crate::maps::to_level::Finish;
use crate::project::Index;

const LIQUID_OPACITY: f32 = 0.7;

pub struct MaterialPlanner<'a> {
    plan: &'a mut Plan,
    pictures: &'a mut Pictures,
    map: &'a Path,
    /// The level's.
    folder: &'a Path,
    index: &'a Index,
    /// With what has been planned.
    catalog: Catalog,
    in_project: NamedAssets<'a>,
    /// How each path that is or will be in the project is spelt, by that in lower case.
    spellings: FxHashMap<String, PathBuf>,
    known: FxHashMap<(String, Option<u8>), AssetRef>,
    /// The path of each asset that has been handed out.
    pub paths: BTreeMap<AssetId, String>,
    /// The textures that have a placeholder.
    pub missing: BTreeSet<String>,
}

fn folded(path: &Path) -> String {
    text::folded(&path.to_string_lossy())
}

impl<'a> MaterialPlanner<'a> {
    pub fn new(
        plan: &'a mut Plan,
        pictures: &'a mut Pictures,
        map: &'a Path,
        folder: &'a Path,
        index: &'a Index,
    ) -> Self {
        let present = index.files.keys().map(|path| index.file(path));
        let planned = plan.copies.keys().flat_map(|target| target.ancestors()).map(Path::to_owned);
        let spellings = planned.chain(present).map(|path| (folded(&path), path)).collect();
        Self {
            plan,
            pictures,
            map,
            folder,
            index,
            catalog: Catalog::clone(&index.catalog),
            in_project: NamedAssets::of(&index.catalog),
            spellings,
            known: FxHashMap::default(),
            paths: BTreeMap::new(),
            missing: BTreeSet::new(),
        }
    }

    /// It is not set if the material cannot be made, which is reported.
    pub fn material(&mut self, texture: &str, finish: Finish) -> AssetRef {
        let key = (texture.to_owned(), finish.opacity);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let planned = match finish.opacity {
            Some(percent) => self.see_through(texture, percent, finish),
            None => self.plain(texture, finish),
        };
        let id = planned.unwrap_or_else(|problem| {
            self.plan.problems.push(problem);
            AssetId::default()
        });
        self.known.insert(key, id.into());
        id.into()
    }

    /// Where a texture's file goes. No two places differ only by letter case.
    fn place(&mut self, top: &str, texture: &str, ending: &str) -> PathBuf {
        let mut place = self.folder.to_owned();
        for part in format!("{top}/{}{ending}", texture_names::path_for(texture)).split('/') {
            place.push(part);
            place = self.spellings.entry(folded(&place)).or_insert(place).clone();
        }
        place
    }

    fn noted(&mut self, entry: &Entry) -> AssetId {
        self.paths.insert(entry.id, entry.path.clone());
        entry.id
    }

    /// The id of the asset that is or will be at `place`.
    fn id_at(&mut self, place: &Path) -> Result<AssetId, Diagnostic> {
        let unusable = || Diagnostic::error(place, "it is not an asset of the project");
        let path = self.catalog.relative(place).ok_or_else(unusable)?;
        let entry = match self.plan.copies.get_mut(place) {
            Some(copy) => {
                copy.has_id_by_path = true;
                let id = copy.id.map_or_else(|| copy.id_at(place, self.index, &self.catalog), Ok)?;
                copy.id = Some(id);
                Entry { id, path, kind: AssetKind::of(place).ok_or_else(unusable)? }
            }
            None => match self.catalog.at(&path) {
                Some(entry) => entry.clone(),
                // It has no handle yet, and gets one as if it arrived now.
                None => return self.plan.copy(place, place, None).and_then(|()| self.id_at(place)),
            },
        };
        self.catalog.insert(entry.clone());
        Ok(self.noted(&entry))
    }

    fn plain(&mut self, texture: &str, finish: Finish) -> Result<AssetId, Diagnostic> {
        let place = self.place(MATERIALS, texture, ".material.ron");
        let placeholder = self.text_of(&base_material(texture, finish));
        let is_placeholder = |file: &Path| std::fs::read(file).is_ok_and(|bytes| bytes == placeholder);
        if place.exists() && !is_placeholder(&place) {
            return self.id_at(&place);
        }
        let picture = self.pictures.find(texture);
        let is_from_outside = match &picture {
            Some(Picture::Files(files)) => !files[&Role::Color].starts_with(self.index.root()),
            other => other.is_some(),
        };
        let elsewhere =
            self.in_project.get(AssetKind::Material, texture).filter(|_| !place.exists() && !is_from_outside);
        if let Some(entry) = elsewhere {
            let is_blank = is_placeholder(&self.index.file(&entry.path));
            if !is_blank {
                return Ok(self.noted(entry));
            }
        }
        let mut material = base_material(texture, finish);
        if !self.add_pictures(texture, picture, &mut material)? {
            self.missing.insert(texture.to_owned());
        }
        self.add_material(&place, &material, &placeholder)
    }

    fn see_through(&mut self, texture: &str, percent: u8, finish: Finish) -> Result<AssetId, Diagnostic> {
        let inherits = self.material(texture, Finish { opacity: None, ..finish });
        let place = self.place(MATERIALS, texture, &format!(" {percent}%.material.ron"));
        let base_color = glam::Vec3::ONE.extend(f32::from(percent) / 100.0);
        self.add_material(
            &place,
            &Material { inherits, base_color, alpha_mode: AlphaMode::Blend, ..Material::default() },
            &[],
        )
    }

    fn text_of(&self, material: &Material) -> Vec<u8> {
        let mut document = material.to_document();
        let path = |id| Some((id, self.paths.get(&id)?.clone()));
        document.asset_paths = document.used_assets().into_iter().filter_map(path).collect();
        document.to_ron().into_bytes()
    }

    /// It takes the place of another only if that is still `placeholder`.
    fn add_material(&mut self, place: &Path, material: &Material, placeholder: &[u8]) -> Result<AssetId, Diagnostic> {
        let bytes = self.text_of(material);
        let present = std::fs::read(place).ok();
        if let Some(planned) = self.plan.copies.get_mut(place) {
            if planned.relinked.as_deref() == Some(placeholder) {
                planned.relinked = Some(bytes);
            }
        } else if present.as_ref().is_none_or(|present| present == placeholder) {
            self.plan.copy(self.map, place, Some(bytes))?;
            if let Some(copy) = self.plan.copies.get_mut(place) {
                copy.is_clash = false;
                copy.supersedes = present;
            }
        }
        self.id_at(place)
    }

    /// Returns whether there is a picture.
    fn add_pictures(
        &mut self,
        texture: &str,
        picture: Option<Picture>,
        material: &mut Material,
    ) -> Result<bool, Diagnostic> {
        match picture {
            Some(Picture::Indexed(indexed)) => self.add_indexed(texture, &indexed, material)?,
            Some(Picture::Files(files)) => {
                for (role, file) in files {
                    self.add_file(texture, role, &file, material)?;
                }
            }
            None => {
                if let Some(entry) = self.in_project.get(AssetKind::Texture, texture) {
                    material.base_color_texture = self.noted(entry).into();
                }
            }
        }
        Ok(material.base_color_texture.is_set())
    }

    fn add_indexed(&mut self, texture: &str, indexed: &Texture, material: &mut Material) -> Result<(), Diagnostic> {
        material.filter = Filter::Pixelated;
        for (role, ending, pixels) in
            [(Role::Color, ".png", Some(indexed.colors())), (Role::Emission, "_emission.png", indexed.glow())]
        {
            let Some(image) = pixels.and_then(|it| image::RgbaImage::from_raw(indexed.width, indexed.height, it))
            else {
                continue;
            };
            let own = self.place(TEXTURES, texture, ending);
            let source = self.map.join(own.file_name().unwrap_or_default());
            role.fill(material, &self.add_image(&source, &own, png(&image))?.into());
        }
        Ok(())
    }

    fn add_file(&mut self, texture: &str, role: Role, file: &Path, material: &mut Material) -> Result<(), Diagnostic> {
        let read = text::read_file(file).map_err(|problem| problem.message);
        let (bytes, image) = match read.and_then(|bytes| Image::decode(&bytes).map(|image| (bytes, image))) {
            Ok(both) => both,
            Err(cause) => {
                self.plan.problems.push(Diagnostic::warning(file, cause));
                return Ok(());
            }
        };
        if role == Role::Color && material.alpha_mode == AlphaMode::Opaque {
            material.alpha_mode = alpha_mode_of(&image, file);
        }
        // It may be in the project, or arrive with the folder that holds the map.
        let arriving = self.plan.copies.iter().find(|(_, copy)| copy.source == file).map(|(target, _)| target.clone());
        let id = match arriving.or_else(|| self.catalog.relative(file).map(|_| file.to_owned())) {
            Some(place) => self.id_at(&place)?,
            None => {
                let name = texture_names::path_for(&file.file_name().unwrap_or_default().to_string_lossy());
                let beside = self.place(TEXTURES, texture, ".png").with_file_name(name);
                let own = self.spellings.entry(folded(&beside)).or_insert(beside).clone();
                self.add_image(file, &own, bytes)?
            }
        };
        role.fill(material, &id.into());
        Ok(())
    }

    /// It is not copied if the project has the same picture.
    fn add_image(&mut self, source: &Path, own: &Path, bytes: Vec<u8>) -> Result<AssetId, Diagnostic> {
        let twin = self.plan.textures.entry(text::content_hash(&bytes)).or_insert_with(|| own.to_owned()).clone();
        if twin != own && !own.exists() {
            return self.id_at(&twin);
        }
        self.plan.copy(source, own, Some(bytes))?;
        self.id_at(own)
    }
}

/// With no picture, it is the texture's placeholder.
fn base_material(texture: &str, finish: Finish) -> Material {
    let mut material = Material { roughness: 1.0, ..Material::default() };
    let name = crate::paths::name_of(texture).to_ascii_lowercase();
    if name.starts_with('{') {
        material.alpha_mode = AlphaMode::CutOut;
    }
    if finish.is_liquid {
        material.double_sided = true;
        material.unlit = name.contains("lava") || name.contains("tele");
        if !material.unlit {
            material.alpha_mode = AlphaMode::Blend;
            material.base_color.w = LIQUID_OPACITY;
            material.roughness = 0.3;
        }
    }
    material
}

/// Quake 3's shaders use a TGA's alpha for many things, so there it counts only if it plainly makes holes.
fn alpha_mode_of(image: &Image, file: &Path) -> AlphaMode {
    let pixels = image.byte_pixels();
    let holes = pixels.iter().filter(|pixel| pixel[3] == 0).count();
    let veiled = pixels.iter().filter(|pixel| (16..240).contains(&pixel[3])).count();
    if holes > 0 && holes < pixels.len() && veiled * 5 < pixels.len() {
        AlphaMode::CutOut
    } else if veiled * 5 >= pixels.len().max(1) && !crate::maps::has_ending(file, ".tga") {
        AlphaMode::Blend
    } else {
        AlphaMode::Opaque
    }
}
