//! Maps, WADs and FGD files through the real command.

mod clipboard;
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod definitions;
mod edits;
mod export;
mod import;
mod same;
mod textures;

use std::fs;
use std::path::PathBuf;

use common::{Ran, quintet, with_project};
use engine_core::assets::Catalog;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Brush, CustomProperties};
use quake_formats::map::{self, Map};
use serde_json::Value;

/// A box in Quake's dialect. `textures` are those of its first faces, and the last is that of the rest.
fn brush([x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3], textures: &[&str]) -> String {
    let planes = [
        format!("( 0 0 {z1} ) ( 0 1 {z1} ) ( 1 0 {z1} )"),
        format!("( 0 0 {z0} ) ( 1 0 {z0} ) ( 0 1 {z0} )"),
        format!("( {x1} 0 0 ) ( {x1} 0 1 ) ( {x1} 1 0 )"),
        format!("( {x0} 0 0 ) ( {x0} 1 0 ) ( {x0} 0 1 )"),
        format!("( 0 {y1} 0 ) ( 1 {y1} 0 ) ( 0 {y1} 1 )"),
        format!("( 0 {y0} 0 ) ( 0 {y0} 1 ) ( 1 {y0} 0 )"),
    ];
    let mut text = "{\n".to_owned();
    for (index, plane) in planes.iter().enumerate() {
        text += &format!("{plane} {} 8 4 30 0.5 2\n", textures[index.min(textures.len() - 1)]);
    }
    text + "}\n"
}

fn cube(textures: &[&str]) -> String {
    brush([0; 3], [64; 3], textures)
}

/// `keys` are written `a=1; b=2`.
fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys.split("; ").filter_map(|pair| pair.split_once('='));
    let lines: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{lines}{brushes}}}\n")
}

/// A folder that holds the project `game`. Its map is `art/maps/a.map`.
struct Desk(tempfile::TempDir);

impl Desk {
    const LEVEL: &str = "game/a.level.ron";

    fn new() -> Self {
        Self(with_project())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fixtures::write(self.0.path(), name, contents);
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        quintet(self.0.path(), arguments)
    }

    fn import(&self, map: impl AsRef<[u8]>, options: &[&str]) -> Ran {
        self.write("art/maps/a.map", map);
        self.run(&[&["import", "art/maps/a.map", "--into", "game"], options].concat())
    }

    fn info(&self) -> Value {
        self.run(&["info", Self::LEVEL, "--json"]).json()
    }

    fn catalog(&self) -> Catalog {
        Catalog::read(&self.path("game")).0
    }

    fn level(&self) -> Document {
        let loaded = Document::read(&self.path(Self::LEVEL), &level::format_in(&self.catalog())).unwrap();
        assert_eq!(loaded.problems, []);
        loaded.document
    }

    /// Changes the entity of this name.
    fn edit(&self, name: &str, change: impl FnOnce(&Record) -> Record) {
        let mut level = self.level();
        let (id, record) = named(&level, name);
        level.replace(id, Some(change(&record)));
        self.write(Self::LEVEL, level.to_ron());
    }

    /// The map, and the warnings.
    fn export(&self) -> (Map, String) {
        let ran = self.run(&["export", Self::LEVEL, "-o", "out.map"]).ok();
        let map = map::read(&fs::read(self.path("out.map")).unwrap()).unwrap();
        assert_eq!(map.warnings, []);
        (map, ran.err)
    }

    fn assert_sound(&self) {
        assert_eq!(self.run(&["check", "game", "--json"]).json(), Value::Array(Vec::new()));
    }
}

#[track_caller]
fn named(level: &Document, name: &str) -> (RecordId, Record) {
    let (id, record) = level.records().find(|(_, record)| record.name() == name).expect(name);
    (id, record.clone())
}

fn brush_with(level: &Document, texture: &str) -> Brush {
    let mut brushes = level.all::<Brush>().map(|(_, brush)| brush);
    brushes.find(|brush| brush.faces[0].texture == texture).expect(texture)
}

fn properties(record: &Record) -> Value {
    record.component::<CustomProperties>().unwrap_or_default().parse().unwrap().into()
}

fn of_class<'a>(map: &'a Map, class: &str) -> &'a map::Entity {
    map.entities.iter().find(|entity| entity.class() == class).expect(class)
}
