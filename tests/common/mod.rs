//! Runs the real `quintet` command.
#![allow(dead_code, reason = "each test file uses a part")]

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn quintet(folder: &Path, arguments: &[&str]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quintet"));
    command.env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR")).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let output = command.args(arguments).current_dir(folder).env_remove("DISPLAY").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok().out).unwrap()
    }

    #[track_caller]
    pub fn fails_saying(self, words: &[&str]) {
        assert_eq!(self.status, 1, "{}", self.err);
        assert!(words.iter().all(|word| self.err.contains(word)), "{words:?} not in: {}", self.err);
    }
}

/// A folder that holds a new project named `game`.
pub fn with_project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    quintet(folder.path(), &["new", "game"]).ok();
    folder
}

pub fn corpus() -> PathBuf {
    std::path::absolute(std::env::var_os("QUINTET_CORPUS").unwrap()).unwrap()
}
