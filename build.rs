//! Lets tests that need the model corpus or a virtual desktop be reported as ignored where there is none.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(corpus, desktop)");
    println!("cargo::rerun-if-env-changed=QUINTET_CORPUS");
    println!("cargo::rerun-if-env-changed=QUINTET_DESKTOP");
    if env::var_os("QUINTET_CORPUS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let is_installed = |program: &&str| env::split_paths(&path).any(|folder| folder.join(program).is_file());
    if env::var_os("QUINTET_DESKTOP").is_some() || ["Xvfb", "xdotool", "openbox"].iter().all(is_installed) {
        println!("cargo::rustc-cfg=desktop");
    }
}
