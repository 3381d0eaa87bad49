//! Lets the test that needs glslang be reported as ignored where there is none.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(glslang)");
    println!("cargo::rerun-if-changed=build.rs");
    let program = format!("glslangValidator{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|folder| folder.join(&program).is_file()) {
        println!("cargo::rustc-cfg=glslang");
    } else {
        // `./run test` sets this once it has installed the program, so that an earlier build looks again.
        println!("cargo::rerun-if-env-changed=QUINTET_GLSLANG");
    }
}
