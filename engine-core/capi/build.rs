//! Gives the shared library the name that programs look for when they start.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libquintet.dylib"),
        // The number is QUINTET_ABI. Once loaded the library stays, since its worker threads do.
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libquintet.so.0,-z,nodelete"),
    }
}
