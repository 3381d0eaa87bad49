//! Compiles a C program against the shared library, and runs it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::header::crate_folder;

pub const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

pub fn demo() -> PathBuf {
    crate_folder().join("../../assets").canonicalize().unwrap()
}

/// Cargo builds it beside the test.
pub fn shared_library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libquintet.so")
}

/// What a command prints. It must succeed.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{command:?}\n{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

pub struct Program(TempDir);

fn programs() -> PathBuf {
    crate_folder().join("tests/c_library/programs")
}

impl Program {
    fn compile(source: &Path, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(shared_library(), folder.path().join("libquintet.so.0")).unwrap();
        let mut cc = Command::new("cc");
        cc.args(["-std=c99", "-g"]).args(WARNINGS).args(flags);
        cc.arg("-I").arg(crate_folder().join("include")).arg("-I").arg(programs());
        cc.arg(source).arg(shared_library()).args(["-Wl,-rpath,$ORIGIN", "-lm", "-pthread"]);
        output_of(cc.arg("-o").arg(folder.path().join("program")));
        Self(folder)
    }

    /// One of `programs/`, under AddressSanitizer and UBSan.
    pub fn named(name: &str) -> Self {
        Self::compile(&programs().join(name), &SANITIZERS)
    }

    pub fn unsanitized(name: &str) -> Self {
        Self::compile(&programs().join(name), &[])
    }

    pub fn of_text(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::compile(&fixtures::write(folder.path(), "program.c", text), &SANITIZERS)
    }

    pub fn run(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
        output_of(Command::new(self.0.path().join("program")).args(arguments))
    }
}
