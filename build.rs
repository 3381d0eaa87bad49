//! Lets tests that need the model corpus, a virtual desktop or a C toolchain be reported as ignored where there is none.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(corpus, desktop, c_toolchain)");
    println!("cargo::rerun-if-env-changed=QUINTET_CORPUS");
    println!("cargo::rerun-if-env-changed=QUINTET_DESKTOP");
    println!("cargo::rerun-if-env-changed=QUINTET_COMPILERS");
    if env::var_os("QUINTET_CORPUS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let is_installed = |program: &&str| env::split_paths(&path).any(|folder| folder.join(program).is_file());
    if env::var_os("QUINTET_DESKTOP").is_some() || ["Xvfb", "xdotool", "openbox"].iter().all(is_installed) {
        println!("cargo::rustc-cfg=desktop");
    }
    let has_tools = ["cmake", "pkg-config", "mcs", "mono"].iter().all(is_installed);
    if env::var_os("QUINTET_COMPILERS").is_some() || (has_tools && Path::new("/usr/include/GLFW").exists()) {
        println!("cargo::rustc-cfg=c_toolchain");
    }
}
