//! What is likely a mistake in `project.ron`, though the file can be used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{PlayCommand, ProjectSettings};
use crate::assets::PROJECT_FILE;
use crate::document::suggestion;
use crate::files::{Disk, FileReader};
use crate::model::CollisionLayer;
use crate::reflect::{Field, Kind, Schema};
use crate::ron_outline::{self, Node};
use crate::runtime::key_names::{GAMEPAD_NAMES, is_key, is_unknown_on_gamepad};
use crate::{Diagnostic, Reflect, text};

/// The fields of the file that the schema leaves out.
const UNLISTED: [&str; 4] = ["kind", "version", "actions", "axes"];

/// The largest walker that the character controller takes, in metres.
const MAX_HEIGHT: f32 = 100.0;

/// A setting's dotted name, and what is wrong with it.
type Fault = (String, String);

fn text_of(files: &dyn FileReader, file: &Path) -> String {
    let bytes = files.read(file).unwrap_or_default();
    text::decode(&bytes, file).unwrap_or_default().into_owned()
}

impl ProjectSettings {
    /// Misspelt settings and keys, a walker whose measures do not go together, and collision layers that are left out.
    pub fn warnings(&self, root: &Path) -> Vec<Diagnostic> {
        self.warnings_from(&Disk, root)
    }

    /// The line of a setting such as `agents.0.radius`, in the file in the folder `root`.
    #[doc(hidden)]
    pub fn line_of(root: &Path, setting: &str) -> Option<usize> {
        ron_outline::line_of(&text_of(&Disk, &root.join(PROJECT_FILE)), setting)
    }

    pub(in crate::runtime) fn warnings_from(&self, files: &dyn FileReader, root: &Path) -> Vec<Diagnostic> {
        let file = root.join(PROJECT_FILE);
        let text = text_of(files, &file);
        let warning = |line, cause| Diagnostic { line, ..Diagnostic::warning(&file, cause) };
        let mut warnings = Vec::new();
        for key in self.actions.values().flatten().chain(self.axes.values().flat_map(BTreeMap::keys)) {
            if let Some(cause) = key_fault(key) {
                let line = text.lines().position(|line| line.contains(&format!("\"{key}\"")));
                warnings.push(warning(line.map(|index| index + 1), cause));
            }
        }
        let mut faults = misspelt_settings(&Node::of(&text), &Self::schema());
        faults.extend(self.walker_faults());
        faults.extend(self.layer_faults());
        if let Err(cause) = PlayCommand::parse(&self.play) {
            faults.push(("play".to_owned(), cause));
        }
        for (setting, cause) in faults {
            warnings.push(warning(ron_outline::line_of(&text, &setting), cause));
        }
        warnings
    }

    fn walker_faults(&self) -> Vec<Fault> {
        let walker = &self.walker;
        let rules = [
            (walker.height > MAX_HEIGHT, "height", format!("at most {MAX_HEIGHT} m of the walker's height counts")),
            (walker.radius > walker.height / 2.0, "radius", "the walker's radius is over half its height".to_owned()),
            (walker.step_height >= walker.height, "step_height", "the walker's step is as high as it is".to_owned()),
        ];
        let broken = rules.into_iter().filter(|(is_broken, ..)| *is_broken);
        broken.map(|(_, field, cause)| (format!("walker.{field}"), cause)).collect()
    }

    fn layer_faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut names = BTreeSet::new();
        for (index, name) in self.collision_layers.iter().enumerate() {
            let setting = format!("collision_layers.{index}");
            if name.is_empty() {
                faults.push((setting, "a collision layer has no name".to_owned()));
            } else if !names.insert(name.as_str()) {
                faults.push((setting, format!("two collision layers are named \"{name}\"")));
            }
        }
        names.insert(CollisionLayer::DEFAULT);
        if names.len() > CollisionLayer::MAX {
            let limit = CollisionLayer::MAX - 1;
            let cause = format!("there can be {limit} collision layers besides \"Default\"; the rest are left out");
            faults.push(("collision_layers".to_owned(), cause));
        }
        faults
    }
}

fn key_fault(key: &str) -> Option<String> {
    if is_unknown_on_gamepad(key) {
        let examples = GAMEPAD_NAMES[..4].join(", ");
        return Some(format!("the player reads no \"{key}\" on a gamepad; names are like {examples} and GamepadLeftX"));
    }
    let cause = format!("no key is named \"{key}\"; names are like W, 1, Space, ShiftLeft, ArrowUp and MouseLeft");
    (!is_key(key)).then_some(cause)
}

fn names_of(fields: &[Field]) -> impl Iterator<Item = &str> {
    fields.iter().map(|field| field.about.name.as_str())
}

/// At the top of the file, a name that is like none of ours is the game's own.
fn misspelt_settings(root: &Node, schema: &Schema) -> Vec<Fault> {
    let mut faults = Vec::new();
    for entry in root.entries.iter().filter(|entry| !UNLISTED.contains(&entry.name.as_str())) {
        if let Some(field) = Field::find(schema.fields(), &entry.name) {
            add_unknown_fields(&entry.name, &entry.value, &field.schema, &mut faults);
        } else if let Some(cause) = suggestion(&entry.name, names_of(schema.fields()).chain(UNLISTED)) {
            faults.push((entry.name.clone(), cause));
        }
    }
    faults
}

fn add_unknown_fields(setting: &str, node: &Node, schema: &Schema, faults: &mut Vec<Fault>) {
    for (index, entry) in node.entries.iter().enumerate() {
        let name = &entry.name;
        match &schema.kind {
            Kind::List(item) => add_unknown_fields(&format!("{setting}.{index}"), &entry.value, item, faults),
            Kind::Struct(fields) if let Some(field) = Field::find(fields, name) => {
                add_unknown_fields(&format!("{setting}.{name}"), &entry.value, &field.schema, faults);
            }
            Kind::Struct(fields) => {
                let known = text::listed(names_of(fields));
                let plain = format!("`{name}` is not known, so it has no effect; the fields here are {known}");
                faults.push((format!("{setting}.{name}"), suggestion(name, names_of(fields)).unwrap_or(plain)));
            }
            _ => {}
        }
    }
}
