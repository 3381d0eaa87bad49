//! What ufbx leaves to its caller in an OBJ file: its encoding, its MTL files and its smoothing groups.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::obj_names::{protected, statement};
use crate::model::link::Links;
use crate::{Diagnostic, text};

/// What exporters write for a face that has no material.
const NO_MATERIAL: [&str; 5] = ["", "None", "(null)", "default", "initialShadingGroup"];

/// An OBJ file and its MTL files, prepared for ufbx.
#[derive(Default)]
pub struct ObjText {
    /// The OBJ file, with its names protected.
    pub text: String,
    /// All its MTL files as one.
    pub libraries: String,
    /// For each material, the folder of its MTL file, with a slash at the end.
    pub folders: FxHashMap<String, String>,
    /// The smoothing group of each face of three corners or more, in the file's order. Zero is flat.
    pub smoothing_groups: Vec<u32>,
    pub is_from_blender: bool,
}

/// The formats state no encoding. Only names can be other than ASCII, and those need only match each other.
fn decoded(bytes: &[u8], path: &Path) -> Result<String, Diagnostic> {
    if str::from_utf8(bytes).is_err() && encoding_rs::Encoding::for_bom(bytes).is_none() {
        return Ok(text::with_plain_line_ends(text::escaped(bytes).into()).into_owned());
    }
    text::decode(bytes, path).map(Cow::into_owned)
}

/// The names on one `mtllib` line. A name may hold spaces, so only the ending tells where it stops.
fn library_names(line: &str) -> Vec<&str> {
    let lowered = line.to_ascii_lowercase();
    let is_end = |end: &usize| line[*end..].starts_with([' ', '\t', '"']);
    let ends = lowered.match_indices(".mtl").map(|(at, ending)| at + ending.len()).filter(is_end);
    let mut names = Vec::new();
    let mut start = 0;
    for end in ends.chain([line.len()]) {
        names.push(line[start..end].trim_matches([' ', '\t', '"']));
        start = end;
    }
    names.retain(|name| !name.is_empty() && !name.starts_with('#'));
    names
}

impl ObjText {
    pub fn read(bytes: &[u8], path: &Path, links: &Links) -> Result<Self, Diagnostic> {
        let text = decoded(bytes, path)?.replace("\\\n", " ");
        let mut obj = Self { is_from_blender: text.starts_with("# Blender"), ..Self::default() };
        let mut libraries = Vec::new();
        let mut used = Vec::new();
        let mut group = 0;
        for (keyword, rest) in text.lines().map(statement) {
            match keyword {
                "mtllib" => libraries.extend(library_names(rest)),
                "usemtl" if !NO_MATERIAL.contains(&rest) => used.push(rest),
                "s" => group = rest.split_whitespace().next().map_or(0, smoothing_group),
                "f" if rest.split_whitespace().nth(2).is_some() => obj.smoothing_groups.push(group),
                "curv" | "surf" => links.left_out.note("free-form curves and surfaces"),
                _ => {}
            }
        }
        let namesake = path.with_extension("mtl").file_name().unwrap_or_default().to_string_lossy().into_owned();
        // The two files have been renamed together, or the exporter named none.
        if !used.is_empty() && libraries.iter().all(|name| !links.has(name)) && links.has_nearby(&namesake) {
            libraries = vec![&namesake];
        }
        let has_all_libraries = obj.add_libraries(&libraries, path, links);
        if has_all_libraries {
            obj.warn_of_undefined_materials(used, links);
        }
        obj.text = protected(&text);
        Ok(obj)
    }

    fn warn_of_undefined_materials(&self, mut used: Vec<&str>, links: &Links) {
        used.sort_unstable();
        used.dedup();
        used.retain(|name| !self.folders.contains_key(*name));
        if !used.is_empty() {
            links.warn(format!("no MTL file defines {}", text::listed(used)));
        }
    }

    /// Reads the MTL files of these names. Returns whether there are any, and all could be read.
    fn add_libraries(&mut self, names: &[&str], path: &Path, links: &Links) -> bool {
        let mut are_whole = !names.is_empty();
        let mut seen = FxHashSet::default();
        // The first file to define a material counts, and ufbx takes the last.
        for name in names.iter().rev() {
            if !seen.insert(*name) {
                continue;
            }
            let decode =
                |bytes: Vec<u8>| decoded(&bytes, path).map_err(|problem| format!("{name}: {}", problem.message));
            match links.read(name).and_then(decode) {
                Ok(library) => self.add_library(name, &library),
                Err(cause) => {
                    links.warn_of_unread(cause);
                    are_whole = false;
                }
            }
        }
        are_whole
    }

    fn add_library(&mut self, name: &str, library: &str) {
        let folder = name.rfind(['/', '\\']).map_or("", |end| &name[..=end]);
        for (_, material) in library.lines().map(statement).filter(|(keyword, _)| *keyword == "newmtl") {
            self.folders.insert(material.to_owned(), folder.to_owned());
        }
        self.is_from_blender |= library.starts_with("# Blender");
        self.libraries.push_str(&protected(library));
    }
}

fn smoothing_group(word: &str) -> u32 {
    word.parse().unwrap_or(u32::from(word == "on"))
}
