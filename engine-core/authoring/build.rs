use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// All that decides the bytes which `quintet build` writes.
const BUILDING_CODE: [&str; 6] =
    ["src", "../src", "../solids/src", "../navmesh/src", "../physics/src", "../../Cargo.lock"];

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = path.read_dir() else { return std::fs::read(path).unwrap_or_default().hash(hasher) };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        hash_tree(&path, hasher);
    }
}

fn main() {
    // The demo is embedded by a macro, which cannot tell Cargo about new files.
    println!("cargo::rerun-if-changed=../../assets");

    // A build's cache holds only for the code that wrote it. The command and the editors share that.
    let mut hasher = DefaultHasher::new();
    for path in BUILDING_CODE {
        println!("cargo::rerun-if-changed={path}");
        hash_tree(path.as_ref(), &mut hasher);
    }
    println!("cargo::rustc-env=QUINTET_SOURCE_HASH={:016x}", hasher.finish());
    // Tests that need the corpus are reported as ignored where there is none.
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    println!("cargo::rerun-if-env-changed=QUINTET_CORPUS");
    if std::env::var_os("QUINTET_CORPUS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }

    // So are those that compile generated C++ and C#, where the compilers are neither there nor asked for.
    println!("cargo::rustc-check-cfg=cfg(compilers)");
    println!("cargo::rerun-if-env-changed=QUINTET_COMPILERS");
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_installed = |program: &&str| std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    if std::env::var_os("QUINTET_COMPILERS").is_some() || ["cc", "c++", "mcs", "mono"].iter().all(is_installed) {
        println!("cargo::rustc-cfg=compilers");
    }
}
