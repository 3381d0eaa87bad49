//! A texture of an FBX or MTL file, as a map.

use glam::{Affine2, Vec2};

use super::{Source, name_of, obj_names, property, vector};
use crate::image::ImageUse;
use crate::material::{Channel, Map, Sampler, Wrap};
use crate::model::Geometry;
use crate::model::material_links::mark_of_image_file;
use crate::text;

/// The texture that names a file. In a layered or shader texture that is the first one inside.
pub fn file_texture(texture: &ufbx::Texture) -> &ufbx::Texture {
    texture.file_textures.iter().next().map_or(texture, |file| file)
}

pub fn file_name(texture: &ufbx::Texture) -> String {
    let texture = file_texture(texture);
    let names = [&texture.raw_relative_filename, &texture.raw_absolute_filename];
    let name = names.into_iter().find(|name| !name.is_empty()).map(|name| text::escaped(name)).unwrap_or_default();
    obj_names::restored(name.trim_matches('"'))
}

/// A hash of the textures that a material names.
pub fn mark_of_all(material: &ufbx::Material) -> u64 {
    let marks = material.textures.iter().map(|slot| mark_of_image_file(&file_name(&slot.texture)));
    marks.fold(0, u64::wrapping_add)
}

/// The channel that an MTL file says to read.
pub fn stated_channel(texture: &ufbx::Texture) -> Option<Channel> {
    match &*texture.element.props.find_prop("imfchan")?.value_str {
        "r" => Some(Channel::Red),
        "g" => Some(Channel::Green),
        "b" => Some(Channel::Blue),
        "m" => Some(Channel::Alpha),
        _ => None,
    }
}

impl Source<'_> {
    /// `None` if its image cannot be read, or if textures are not wanted.
    pub(super) fn map(&self, material: &ufbx::Material, texture: &ufbx::Texture, usage: ImageUse) -> Option<Map> {
        if texture.layers.len() > 1 {
            self.links.left_out.note("texture layers after the first");
        }
        let texture = file_texture(texture);
        let name = file_name(texture);
        let image = if !texture.content.is_empty() {
            self.links.embedded_image(&texture.content, &name, usage)?
        } else if name.is_empty() {
            self.links.left_out.note("procedural textures");
            return None;
        } else {
            let folder = self.obj.and_then(|obj| obj.folders.get(&name_of(&material.element)));
            self.links.image(&format!("{}{name}", folder.map_or("", String::as_str)), usage)?
        };
        // V runs up in these formats, and down in ours.
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let transform = flip * self.uv_transform(texture) * flip;
        let sampler = Sampler { wrap: self.wrap(texture), ..Sampler::default() };
        let channel = stated_channel(texture).unwrap_or_default();
        Some(Map { channel, transform, sampler, uv_set: self.uv_set(texture), ..Map::new(image) })
    }

    fn uv_transform(&self, texture: &ufbx::Texture) -> Affine2 {
        let pair = |name: &str| property(&texture.element, name).map(|value| Vec2::new(value.x, value.y));
        let or_one = |scale: Vec2| scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
        if self.obj.is_some() {
            let scale = or_one(pair("s").unwrap_or_default());
            let offset = pair("o").unwrap_or_default();
            return Affine2::from_scale_angle_translation(scale, 0.0, offset);
        }
        if self.is_from_blender {
            // As Blender reads them back: they place the image and not the UVs, and the angle is in radians.
            let scale = Affine2::from_scale(or_one(pair("Scaling").unwrap_or_default()));
            let turn = Affine2::from_angle(property(&texture.element, "Rotation").unwrap_or_default().z);
            return scale * turn * Affine2::from_translation(-pair("Translation").unwrap_or_default());
        }
        let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
        let angle = 2.0 * rotation.z.atan2(rotation.w) as f32;
        Affine2::from_scale_angle_translation(or_one(vector(scale).truncate()), angle, vector(translation).truncate())
    }

    fn wrap(&self, texture: &ufbx::Texture) -> [Wrap; 2] {
        let is_clamped = texture.element.props.find_prop("clamp").is_some_and(|option| option.value_int != 0);
        let wrap = |mode| if is_clamped || mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        [texture.wrap_u, texture.wrap_v].map(wrap)
    }

    /// A texture names its UV set, and each mesh numbers its own. The first mesh that has the name decides.
    fn uv_set(&self, texture: &ufbx::Texture) -> usize {
        if texture.uv_set.is_empty() {
            return 0;
        }
        let position = |mesh: &ufbx::Mesh| mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set);
        self.scene.meshes.iter().find_map(|mesh| position(mesh)).filter(|set| *set < Geometry::UV_SETS).unwrap_or(0)
    }
}
