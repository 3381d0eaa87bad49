//! References hold through links, merges and moves.

#[path = "../common/mod.rs"]
mod common;
mod companions;
mod environments;
mod model_materials;
mod stand_ins;
#[cfg(unix)]
mod symlinks;
mod watching;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use authoring::project::{Index, Operation, Scanner};
use common::{Ran, quintet, with_project};
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, HandleFile, files_under};

struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        Self(with_project())
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("game").join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fixtures::write(&self.at(""), path, contents);
    }

    #[track_caller]
    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.at(path)).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        quintet(&self.at(""), arguments)
    }

    #[track_caller]
    fn scan(&self) -> String {
        self.run(&["scan"]).ok().out
    }

    #[track_caller]
    fn id(&self, path: &str) -> AssetId {
        HandleFile::of(&self.at(path)).unwrap().id
    }

    /// What `check` reports, as "severity path: message".
    fn problems(&self) -> Vec<String> {
        let all: Vec<fixtures::Value> = serde_json::from_str(&self.run(&["check", "--json"]).out).unwrap();
        let text = |problem: &fixtures::Value, name| problem[name].as_str().unwrap().to_owned();
        all.iter().map(|it| format!("{} {}: {}", text(it, "severity"), text(it, "path"), text(it, "message"))).collect()
    }

    #[track_caller]
    fn operate(&self, plan: impl FnOnce(&Index) -> Result<Operation, Diagnostic>) -> Operation {
        let mut scanner = Scanner::new(&self.at(""));
        let operation = plan(&scanner.repair().0).unwrap();
        operation.run(&mut scanner).unwrap();
        operation
    }

    #[track_caller]
    fn undo(&self, operation: &Operation) {
        self.operate(|_| Ok(operation.reversed()));
    }

    #[track_caller]
    fn delete(&self, path: &str) {
        self.operate(|index| Operation::trash(index, &[path.to_owned()], None));
    }

    /// Restores the latest deletion that holds `path`.
    #[track_caller]
    fn restore(&self, path: &str) {
        self.operate(|index| {
            let trashed = authoring::project::trashed(index);
            Operation::restore(index, trashed.iter().find(|it| it.paths.iter().any(|own| own == path)).unwrap())
        });
    }

    /// Moves an asset and its handle, as another program would.
    fn move_by_hand(&self, from: &str, to: &str) {
        for ending in ["", ".handle"] {
            fs::rename(self.at(&format!("{from}{ending}")), self.at(&format!("{to}{ending}"))).unwrap();
        }
    }

    fn all_bytes(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(&self.at("")).map(|file| (file.clone(), fs::read(file).unwrap())).collect()
    }
}
