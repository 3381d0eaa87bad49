//! What lists call a clip.

use super::Clip;

/// Names that programs give to every clip, in lower case.
const GENERIC_NAMES: [&str; 12] = [
    "mixamo.com",
    "take",
    "unreal take",
    "motion",
    "animation",
    "clip",
    "scene",
    "default",
    "action",
    "armatureaction",
    "baselayer",
    "layer",
];

/// Whether a name tells nothing of its clip, as `Take 001` and Blender's `Armature|mixamo.com|Layer0` do not.
fn is_generic(name: &str) -> bool {
    let is_generic_part = |part: &str| {
        let stem = part.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._".contains(letter));
        GENERIC_NAMES.iter().chain(&["armature"]).any(|generic| stem.eq_ignore_ascii_case(generic))
    };
    name.split('|').all(is_generic_part)
}

impl Clip {
    /// The name of a BVH file's only clip.
    pub const BVH_NAME: &str = "Motion";

    /// What tells a clip from those of other files: its name or, if that says nothing, the title of its file.
    ///
    /// `all` are the names of that file's clips.
    pub fn label<'a>(file_title: &str, name: &str, mut all: impl Iterator<Item = &'a str>) -> String {
        if !is_generic(name) {
            name.to_owned()
        } else if all.any(|other| other != name && is_generic(other)) {
            format!("{file_title} › {name}")
        } else {
            file_title.to_owned()
        }
    }
}
