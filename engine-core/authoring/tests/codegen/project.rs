//! Projects to generate code for.

use std::path::{Path, PathBuf};
use std::process::Command;

use authoring::codegen::{self, Language, Target};
use engine_core::assets::Sources;

pub const LEVEL: &str = "yard.level.ron";

/// The text of a components file. Each line of `outline` is a name and a component, indented below its parent.
pub fn declarations(outline: &str) -> String {
    let mut parents: Vec<u32> = Vec::new();
    let mut records = Vec::new();
    for (number, line) in (1000..).zip(outline.lines()) {
        let (name, component) = line.trim_start().split_once(' ').unwrap();
        parents.truncate((line.len() - line.trim_start().len()) / 2);
        let parent = parents.last().map(|parent| fixtures::id(*parent)).unwrap_or_default();
        records.push((number, format!(r#"name: "{name}", parent: "{parent}", order: "V{number}1", {component}"#)));
        parents.push(number);
    }
    document(&records).replace("kind: Level, version", "kind: Components, version")
}

fn document(records: &[(u32, String)]) -> String {
    fixtures::level(&records.iter().map(|(number, fields)| (*number, fields.as_str())).collect::<Vec<_>>())
}

/// A graph with these as the names of its states, and with an event and a curve of each name too.
pub fn graph(names: &[&str]) -> String {
    let mut records: Vec<_> =
        (1..).zip(names).map(|(number, name)| (number, format!("name: {name:?}, State: ()"))).collect();
    let cues: Vec<_> = names.iter().map(|name| format!("(name: {name:?})")).collect();
    records.push((79, format!("Timeline: (events: [{0}], curves: [{0}])", cues.join(", "))));
    fixtures::graph(&records.iter().map(|(number, fields)| (*number, fields.as_str())).collect::<Vec<_>>())
}

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn declaring(outline: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        authoring::project::create(&project.root()).unwrap();
        project.add("game.components.ron", 91, "Components", declarations(outline));
        project
    }

    pub fn demo() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        authoring::project::create_demo(&project.root()).unwrap();
        project
    }

    /// Every type of field, and names and text that could break code. Its level has three entities: one with the
    /// defaults, one with every field set, and one with values of the wrong types.
    pub fn sample() -> Self {
        let project = Self::declaring(include_str!("sample/declarations.txt"));
        project.add("models/chest.gltf", 90, "Model", fixtures::square([1.0; 3]).to_string());
        let entities = (1..).zip(include_str!("sample/level.txt").lines());
        let entities: Vec<_> =
            entities.map(|(number, fields)| (number, format!(r#"order: "V{number}", {fields}"#))).collect();
        project.add(LEVEL, 92, "Level", document(&entities));
        let names = ["Idle", "idle", "Jump start", "Jump_start", "2", "2nd", "走る", "*/\"??/\\", "static", "States"];
        project.add("people/hero.anim.ron", 93, "Graph", graph(&names));
        project.add("self.anim.ron", 94, "Graph", graph(&[]));
        project
    }

    pub fn root(&self) -> PathBuf {
        self.outside("project")
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        authoring::project::resolved(self.0.path()).join(name)
    }

    pub fn add(&self, name: &str, number: u32, kind: &str, contents: String) {
        fixtures::write_asset(&self.root(), name, number, kind, contents);
    }

    pub fn code(&self, language: Language, namespace: Option<&str>) -> String {
        codegen::generate(&self.root(), &Target::new(language, namespace).unwrap()).unwrap().code
    }

    /// Writes a file beside the project.
    pub fn write(&self, name: &str, contents: &str) {
        std::fs::write(self.outside(name), contents).unwrap();
    }

    /// Exports a level to `out`, beside the project.
    pub fn export(&self, level: &str, out: &Path) {
        let file = self.root().join(level);
        authoring::export::export(&file, out, None, Sources::for_project(&file).catalog).unwrap();
    }

    /// Runs a command beside the project. It must succeed and say nothing.
    pub fn run(&self, command: &str) {
        let mut words = command.split_whitespace();
        let program = words.next().unwrap();
        let program = program.strip_prefix("./").map_or_else(|| program.into(), |name| self.outside(name));
        let output = Command::new(program).args(words).current_dir(self.outside("")).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && said.is_empty(), "{command}: {}\n{said}", output.status);
    }
}

/// A project that has each of `words` as a component, field, variant, flag, state and graph.
pub fn with_every_name(words: &str) -> Project {
    let words: Vec<_> = words.split_whitespace().collect();
    let each = |indent: &str, component: &str| -> String {
        words.iter().map(|word| format!("{indent}{word} {component}\n")).collect()
    };
    let with_namesake = |word: &&str| format!("{word} Declaration: ()\n  {word} Property: ()\n");
    let mut outline: String = words.iter().map(with_namesake).collect();
    outline += "Holder Declaration: ()\n";
    outline += &each("  ", "Property: (kind: Flags)");
    outline += "  plain Property: (kind: Enum)\n";
    outline += &each("    ", "Choice: ()");
    outline += "  several Property: (kind: Flags)\n";
    outline += &each("    ", "Choice: (number: Some(1))");
    outline += "  rich Property: (kind: Enum)\n    Rich Choice: ()\n";
    outline += &each("      ", "Property: (kind: Text, inside: [List])");
    outline += &each("    ", "Choice: ()");
    let long = "x".repeat(5000);
    outline += &format!("L{long} Declaration: ()\n  {long} Property: (kind: Text, default: \"{long}\")\n");
    let project = Project::declaring(&outline);
    for (number, words) in (100..).zip(words.chunks(70)) {
        project.add(&format!("names{number}.anim.ron"), number, "Graph", graph(&[words, &[&long]].concat()));
    }
    for (number, word) in (200..).zip(&words) {
        project.add(&format!("{word}.anim.ron"), number, "Graph", graph(&[word]));
    }
    project
}
