use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Reflect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum AssetKind {
    Level,
    #[default]
    Model,
    Material,
    Texture,

    /// An animation state machine.
    Graph,
    Font,
    /// An outline font, to bake from.
    Typeface,
    /// A game's own components.
    Components,
    /// A Rhai script.
    Script,
    /// Never a file, but a part of a model.
    Clip,
}

impl AssetKind {
    pub const ALL: &[Self] = &[
        Self::Level,
        Self::Model,
        Self::Material,
        Self::Texture,
        Self::Graph,
        Self::Font,
        Self::Typeface,
        Self::Components,
        Self::Script,
    ];

    /// The kind that a file's name claims, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_str()?;
        Self::ALL.iter().copied().find(|kind| kind.suffixes().iter().any(|suffix| ends_with(name, suffix)))
    }

    /// How such files' names end. New files get the first.
    pub fn suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Level => &[".level.ron"],
            Self::Model => &[".glb", ".gltf", ".obj", ".fbx"],
            Self::Material => &[".material.ron"],
            Self::Graph => &[".anim.ron"],
            Self::Font => &[".font.ron"],
            Self::Typeface => &[".ttf", ".otf"],
            Self::Components => &[".components.ron"],
            Self::Script => &[".rhai"],
            Self::Clip => &[],
            Self::Texture => &[".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp", ".hdr"],
        }
    }

    /// The format of a kind that is edited as a document.
    pub fn format(self) -> Option<std::sync::Arc<crate::document::Format>> {
        self.blank().map(|document| document.format().clone())
    }

    /// As [`Self::format`], with the components that a project declares.
    pub fn format_in(self, catalog: &super::Catalog) -> Option<std::sync::Arc<crate::document::Format>> {
        if self == Self::Level { Some(crate::level::format_in(catalog)) } else { self.format() }
    }

    /// What a new file holds, for a kind that is edited as a document.
    pub fn blank(self) -> Option<crate::document::Document> {
        match self {
            Self::Level => Some(crate::document::Document::new(crate::level::format())),
            Self::Graph => Some(crate::animation::blank()),
            Self::Components => Some(crate::document::Document::new(crate::declared::format())),
            Self::Font => Some(crate::font::FontData::default().to_document()),
            Self::Material => Some(crate::material::Material::default().to_document()),
            _ => None,
        }
    }

    /// The schema of its import settings, if it has any.
    pub fn settings(self) -> Option<crate::reflect::Schema> {
        match self {
            Self::Model => Some(crate::model::ModelSettings::schema()),
            Self::Texture => Some(crate::image::TextureSettings::schema()),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Model => "model",
            Self::Material => "material",
            Self::Texture => "texture",
            Self::Graph => "graph",
            Self::Font => "font",
            Self::Typeface => "typeface",
            Self::Components => "components",
            Self::Script => "script",
            Self::Clip => "clip",
        }
    }

    /// A file's name without the endings that tell its kind: `kit/wall.gltf.glb` gives `wall`.
    pub fn title(path: &str) -> &str {
        let mut name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let suffixes = Self::of(name).map_or(&[][..], Self::suffixes);
        while let Some(suffix) = suffixes.iter().find(|suffix| ends_with(name, suffix)) {
            name = &name[..name.len() - suffix.len()];
        }
        name
    }
}

fn ends_with(name: &str, suffix: &str) -> bool {
    name.len()
        .checked_sub(suffix.len())
        .is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes()))
}
