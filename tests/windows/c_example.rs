//! The game in `examples/c`, built as a user would build it against the installed library.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use authoring::project::{self, DEMO_LEVEL};
use image::RgbImage;

use crate::desktop::{Desktop, wait_for};

const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
const STRICT: &str = "-Wall -Wextra -pedantic -Werror -fsanitize=address,undefined -fno-sanitize-recover=all";

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c-prefix");
    _ = std::fs::remove_dir_all(&prefix);
    let libraries = std::env::current_exe().unwrap().with_file_name("");
    succeed(Command::new(format!("{SOURCE}/packaging/library")).args([&libraries, &prefix]));
    prefix
});

static GAME: LazyLock<String> = LazyLock::new(|| {
    let folder = PREFIX.join("game");
    let options = [format!("-DCMAKE_PREFIX_PATH={}", PREFIX.display()), format!("-DCMAKE_C_FLAGS={STRICT}")];
    succeed(Command::new("cmake").args(options).arg(format!("-S{SOURCE}/examples/c")).arg("-B").arg(&folder));
    succeed(Command::new("cmake").arg("--build").arg(&folder));
    format!("{}/courtyard", folder.display())
});

fn game(desktop: &Desktop, folder: &Path, level: &str) -> Command {
    let mut command = desktop.command(&GAME);
    // Mesa leaves its own memory behind. The library's tests look for leaks without it.
    command.arg(folder).arg(level).env("ASAN_OPTIONS", "detect_leaks=0");
    command
}

fn picture(desktop: &Desktop, folder: &Path, level: &str) -> RgbImage {
    let file = desktop.project().with_file_name("picture.ppm");
    succeed(game(desktop, folder, level).arg(&file));
    let bytes = std::fs::read(file).unwrap();
    RgbImage::from_raw(480, 270, bytes.strip_prefix(b"P6\n480 270\n255\n").unwrap().to_vec()).unwrap()
}

fn share_that_differs(first: &RgbImage, second: &RgbImage) -> f32 {
    let pairs = first.pixels().zip(second.pixels());
    let differing = pairs.filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24));
    differing.count() as f32 / first.pixels().len() as f32
}

/// Writes the manual's first sample in a language into the prefix.
fn save_sample(language: &str, name: &str) {
    let manual = std::fs::read_to_string(format!("{SOURCE}/docs/games.md")).unwrap();
    let (_, sample) = manual.split_once(&format!("```{language}\n")).unwrap();
    std::fs::write(PREFIX.join(name), sample.split_once("```").unwrap().0).unwrap();
}

fn demo(desktop: &Desktop) -> PathBuf {
    let demo = desktop.project().with_file_name("demo");
    project::create_demo(&demo).unwrap();
    demo
}

#[test]
#[cfg_attr(not(all(desktop, c_toolchain)), ignore = "needs a virtual desktop, CMake and GLFW")]
fn both_levels_look_as_expected_from_the_project_and_from_its_build() {
    let desktop = Desktop::start();
    let demo = demo(&desktop);
    let built = demo.with_file_name("built");
    succeed(desktop.command(env!("CARGO_BIN_EXE_quintet")).arg("build").arg(&demo).arg("-o").arg(&built));
    for name in ["courtyard", "crypt"] {
        let level = format!("levels/{name}.level.ron");
        let drawn = picture(&desktop, &demo, &level);
        let reference = format!("{SOURCE}/tests/windows/pictures/{name}.png");
        if std::env::var_os("QUINTET_BLESS").is_some() {
            drawn.save(&reference).unwrap();
        }
        let differing = share_that_differs(&drawn, &image::open(reference).unwrap().into_rgb8());
        assert!(differing < 0.004, "{differing} of {name} differs");
        let differing = share_that_differs(&drawn, &picture(&desktop, &built, &level));
        assert!(differing < 0.0005, "{differing} of the built {name} differs");
    }
}

#[test]
#[cfg_attr(not(all(desktop, c_toolchain)), ignore = "needs a virtual desktop, CMake and GLFW")]
fn a_saved_material_shows_in_the_running_game() {
    let mut desktop = Desktop::start();
    let demo = demo(&desktop);
    // From the first frame on, its title is the level's path.
    desktop.show(&mut game(&desktop, &demo, DEMO_LEVEL), Path::new("levels"));
    // The meadow's vertex colours darken it a little.
    let green_patch = || desktop.find([0, 245, 0], 10, 300, |_| true);
    assert_eq!(green_patch(), None);

    let green = r#"(kind: Material, version: 1, records: {
        "00000000-0000-4000-8000-000000000001": (Material: (base_color: (0, 1, 0, 1), unlit: true)),
    })"#;
    std::fs::write(demo.join("materials/grass.material.ron"), green).unwrap();
    wait_for("the green meadow", green_patch);
}

#[test]
#[cfg_attr(not(c_toolchain), ignore = "needs pkg-config")]
fn the_static_library_exports_only_its_own_names_and_links_by_pkg_config() {
    let archive = PREFIX.join("lib/libquintet.a");
    let names = succeed(Command::new("nm").args(["--extern-only", "--defined-only", "-j"]).arg(&archive));
    let foreign: Vec<_> = names.lines().filter(|name| !name.starts_with("quintet_")).collect();
    assert!(names.contains("quintet_tick") && foreign.is_empty(), "{foreign:?}");

    let mut pkg_config = Command::new("pkg-config");
    pkg_config.args(["--static", "--cflags", "--libs", "quintet"]).env("PKG_CONFIG_PATH", PREFIX.join("lib/pkgconfig"));
    let flags = succeed(&mut pkg_config).replace("-lquintet", "-l:libquintet.a");
    save_sample("c", "sample.c");
    let mut compiler = Command::new("cc");
    compiler.current_dir(&*PREFIX).args(["-std=c99", "sample.c", "-o", "sample"]);
    succeed(compiler.args(STRICT.split(' ')).args(flags.split_whitespace()));
    let printed = succeed(Command::new(PREFIX.join("sample")).current_dir(SOURCE));
    assert!(printed.contains("Left leaf swings 90") && printed.contains("footstep"), "{printed}");
}

#[test]
#[cfg_attr(not(c_toolchain), ignore = "needs Mono")]
fn the_manuals_c_sharp_reads_a_component_from_the_shared_library() {
    save_sample("csharp", "Sample.cs");
    let mut quintet = Command::new(env!("CARGO_BIN_EXE_quintet"));
    succeed(quintet.current_dir(SOURCE).args(["codegen", "assets", "--lang", "cs", "-o"]).arg(PREFIX.join("Data.cs")));
    succeed(Command::new("mcs").current_dir(&*PREFIX).args(["Sample.cs", "Data.cs"]));
    let mut mono = Command::new("mono");
    mono.current_dir(SOURCE).arg(PREFIX.join("Sample.exe")).env("LD_LIBRARY_PATH", PREFIX.join("lib"));
    assert_eq!(succeed(&mut mono), "90\n");
}
