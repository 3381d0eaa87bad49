//! The kinds of asset, as a schema names them and as a file's name tells them.
//!
//! What each kind holds is in `kinds.rs`, above the modules that load them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Reflect;

/// What an asset is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum AssetKind {
    /// A level, which can also be placed in another as a prefab.
    Level,
    /// A glTF, OBJ or FBX model, or a BVH capture.
    #[default]
    Model,
    /// The colours and textures of a surface.
    Material,
    /// An image.
    Texture,
    /// An animation state machine.
    Graph,
    /// A bitmap or distance-field font, ready to draw text with.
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

/// Lists each kind once: its noun, and how its files' names end.
macro_rules! naming {
    (files { $($kind:ident: $noun:literal, $suffixes:expr;)* } parts { $($part:ident: $part_noun:literal;)* }) => {
        impl AssetKind {
            /// Every kind that a file can be.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// How such files' names end. New files get the first.
            pub fn suffixes(self) -> &'static [&'static str] {
                match self {
                    $(Self::$kind => &$suffixes,)*
                    $(Self::$part => &[],)*
                }
            }

            /// What messages and commands call it, in lower case.
            pub fn noun(self) -> &'static str {
                match self {
                    $(Self::$kind => $noun,)*
                    $(Self::$part => $part_noun,)*
                }
            }
        }
    };
}

naming! {
    files {
        Level: "level", [".level.ron"];
        Model: "model", [".glb", ".gltf", ".obj", ".fbx", ".bvh", ".vrm", ".vrma"];
        Material: "material", [".material.ron"];
        Texture: "texture", [".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp", ".hdr", ".exr", ".ktx2", ".dds"];
        Graph: "graph", [".anim.ron"];
        Font: "font", [".font.ron"];
        Typeface: "typeface", [".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"];
        Components: "components", [".components.ron"];
        Script: "script", [".rhai"];
    }
    parts {
        Clip: "clip";
    }
}

impl AssetKind {
    /// The kind that a file's name claims, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_str()?;
        Self::ALL.iter().copied().find(|kind| kind.suffixes().iter().any(|suffix| ends_with(name, suffix)))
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
