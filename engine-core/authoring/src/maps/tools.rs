//! What a map's texture names, flags and classes say about a brush: whether it is drawn, solid or moved.

use engine_core::level::{BrushRole, Collider, ColliderMotion};
use quake_formats::map::{Map, Surface};

/// TrenchBroom's name for a face with no texture.
pub const NO_TEXTURE: &str = "__TB_empty";

const SOLID_TOOLS: &str = "skip nodraw null bevel solidhint cushion slick ladder invisible metalsteps noclip";
const VOLUME_TOOLS: &str = "trigger aaatrigger origin hint hintskip hintlocal subtlehint areaportal clusterportal \
    antiportal visportal donotenter nodrop lightgrid nodrawnonsolid botclip monsterclip boundingbox";

// Quake 2 and Quake 3 agree on these.
const LIQUID_CONTENTS: u32 = 0x38;
const MIST_CONTENTS: u32 = 0x40;
const CLIP_CONTENTS: u32 = 0x3_0000;
const ORIGIN_CONTENTS: u32 = 0x100_0000;
const UNDRAWN_FLAGS: u32 = 0x280;
const HINT_FLAG: u32 = 0x100;
// Quake 3 has other uses for these.
const SKY_FLAG: u32 = 0x4;
const THIN_GLASS_FLAG: u32 = 0x10;
const THICK_GLASS_FLAG: u32 = 0x20;

/// The family of games whose customs a map follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    /// Also Half-Life and Hexen 2.
    Quake,
    Quake2,
    /// Also Doom 3.
    Quake3,
    #[default]
    Other,
}

/// What a face's texture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Drawn,
    Liquid,
    /// Solid, but not drawn. So is the sky, where the level's own shows instead.
    Undrawn,
    /// The undrawn side of a liquid.
    LiquidSide,
    /// Marks out a space, and makes its whole brush neither drawn nor solid.
    Volume,
}

impl Purpose {
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Drawn | Self::Liquid)
    }
}

impl Family {
    /// The family of a game that TrenchBroom names.
    pub fn named(game: &str) -> Option<Self> {
        match game {
            "Quake" | "Half-Life" | "Hexen 2" | "Wrath" => Some(Self::Quake),
            "Quake 2" | "Heretic 2" | "Kingpin" | "Daikatana" | "Quetoo" => Some(Self::Quake2),
            "Quake 3" => Some(Self::Quake3),
            _ => None,
        }
    }

    /// TrenchBroom's name for its first game.
    pub fn game(self) -> &'static str {
        match self {
            Self::Quake => "Quake",
            Self::Quake2 => "Quake 2",
            Self::Quake3 => "Quake 3",
            Self::Other => "",
        }
    }

    /// A map that names no game is told by what it holds.
    pub fn of(map: &Map) -> Self {
        if !map.game.is_empty() {
            return Self::named(&map.game).unwrap_or_default();
        }
        let faces = || map.entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
        let has_patches = map.entities.iter().any(|entity| !entity.patches.is_empty());
        if has_patches || faces().any(|face| face.projection.is_in_repeats || face.texture.starts_with("common/")) {
            Self::Quake3
        } else if faces().any(|face| face.texture.contains('/')) {
            Self::Quake2
        } else {
            Self::Quake
        }
    }

    pub fn purpose(self, texture: &str, surface: Surface) -> Purpose {
        let texture = texture.to_ascii_lowercase();
        let (folder, name) = texture.rsplit_once('/').unwrap_or(("", &texture));
        let folder = folder.rsplit('/').next().unwrap_or_default();
        let is_among = |names: &str| names.split(' ').any(|tool| tool == name);
        let is_liquid = name.starts_with(['*', '!']) || surface.contents & LIQUID_CONTENTS != 0 || folder == "liquids";
        // Outside a folder of tools, a ladder or a cushion is a picture of one.
        let is_for_tools = matches!(folder, "common" | "tools" | "special" | "system" | "editor");
        let is_tool_word = is_among(SOLID_TOOLS) && (is_for_tools || is_among("skip nodraw null bevel solidhint"));
        let is_clip = name == "clip" || (is_for_tools && name.contains("clip")) || is_among("playerclip cliphull1");
        let is_caulk = name == "caulk" || (is_for_tools && (name.contains("caulk") || name.starts_with("nodraw")));
        if is_among(VOLUME_TOOLS) || surface.contents & ORIGIN_CONTENTS != 0 || surface.flags & HINT_FLAG != 0 {
            Purpose::Volume
        } else if (is_liquid && name.ends_with("skip")) || is_among("watercaulk slimecaulk lavacaulk") {
            Purpose::LiquidSide
        } else if is_tool_word || is_clip || is_caulk || self.is_sky(folder, name, surface) {
            Purpose::Undrawn
        } else if surface.contents & CLIP_CONTENTS != 0 || surface.flags & UNDRAWN_FLAGS != 0 {
            if is_liquid { Purpose::LiquidSide } else { Purpose::Undrawn }
        } else if is_liquid || surface.contents & MIST_CONTENTS != 0 {
            Purpose::Liquid
        } else {
            Purpose::Drawn
        }
    }

    fn is_sky(self, folder: &str, name: &str, surface: Surface) -> bool {
        let after_sky = name.strip_prefix("skybox").or(name.strip_prefix("sky"));
        let is_numbered = after_sky.is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
        let is_by_custom = match self {
            Self::Quake => after_sky.is_some(),
            Self::Quake2 => surface.flags & SKY_FLAG != 0,
            Self::Quake3 => folder == "skies",
            Self::Other => false,
        };
        is_numbered || is_by_custom
    }

    /// In percent, for a face that its flags make see-through.
    pub fn opacity(self, surface: Surface) -> Option<u8> {
        match self {
            Self::Quake2 if surface.flags & THIN_GLASS_FLAG != 0 => Some(33),
            Self::Quake2 if surface.flags & THICK_GLASS_FLAG != 0 => Some(66),
            _ => None,
        }
    }

    /// The texture for a face that is not drawn, on a brush of this role.
    pub fn tool_for(self, role: BrushRole) -> &'static str {
        match (self, role) {
            (Self::Quake3, BrushRole::Trigger) => "common/trigger",
            (Self::Quake3, BrushRole::Undrawn) => "common/clip",
            (Self::Quake3, _) => "common/caulk",
            (_, BrushRole::Trigger) => "trigger",
            (_, BrushRole::Undrawn) => "clip",
            _ => "skip",
        }
    }
}

/// The role of a brush with such faces, in an entity of `class`.
pub fn role(class: &str, faces: &[Purpose]) -> BrushRole {
    const VOLUME_CLASSES: [&str; 4] = ["func_areaportal", "func_ladder", "func_buyzone", "func_bomb_target"];
    let is_any_drawn = faces.iter().any(|face| face.is_drawn());
    let is_liquid = faces.iter().any(|face| matches!(face, Purpose::Liquid | Purpose::LiquidSide));
    let is_passable = is_liquid || class.ends_with("_illusionary") || class == "func_water";
    let is_volume = !is_any_drawn && (is_passable || faces.contains(&Purpose::Volume));
    if class.starts_with("trigger") || VOLUME_CLASSES.contains(&class) || is_volume {
        BrushRole::Trigger
    } else if !is_any_drawn {
        BrushRole::Undrawn
    } else if is_passable {
        BrushRole::Passable
    } else {
        BrushRole::Solid
    }
}

/// Whether the game keeps the brushes of this class apart from the world's. Compilers fold the others into it.
pub fn is_movable(class: &str) -> bool {
    !matches!(class, "" | "worldspawn" | "func_group") && !class.starts_with("func_detail")
}

/// Whether an entity that the game keeps apart from the world stays where it is, and solid.
pub fn is_stationary(class: &str, spawnflags: Option<&str>) -> bool {
    /// With these, Quake 2 has a `func_wall` come and go.
    const SWITCHED: u32 = 0b111;
    let flags: u32 = spawnflags.and_then(|flags| flags.parse().ok()).unwrap_or(0);
    class == "func_static" || (class == "func_wall" && flags & SWITCHED == 0)
}

/// What makes such an entity count for navigation, though it is `Movable`.
pub fn stationary_collider() -> Collider {
    Collider { motion: ColliderMotion::Static, ..Default::default() }
}

/// Whether a brush with this face marks the point that its entity turns about.
pub fn marks_origin(texture: &str, contents: u32) -> bool {
    let name = texture.rsplit('/').next().unwrap_or_default();
    name.eq_ignore_ascii_case("origin") || contents & ORIGIN_CONTENTS != 0
}
