use authoring::codegen::Language;

use crate::project::{LEVEL, Project, with_every_name};

const WARNINGS: &str = "-Wall -Wextra -pedantic -Wconversion -Wshadow -Wcast-qual -Wunused-const-variable -Werror";
const LIBRARY_HEADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../capi/include");

fn sample() -> Project {
    let project = Project::sample();
    project.export(LEVEL, &project.outside("level.json"));
    project.write("sample.h", &project.code(Language::C, None));
    project.write("other.h", &project.code(Language::C, Some("other")));
    project.write("quintet.h", &std::fs::read_to_string(format!("{LIBRARY_HEADERS}/quintet.h")).unwrap());
    project.write("check.c", include_str!("programs/check.c"));
    project.write("unused.c", "#include \"sample.h\"\n#include \"other.h\"\n#include \"sample.h\"\n");
    project
}

#[test]
#[cfg_attr(not(compilers), ignore = "needs cc, c++, mcs and mono")]
fn c99_reads_an_export_and_survives_damaged_json() {
    let project = sample();
    let sanitizers = "-fsanitize=address,undefined -fno-sanitize-recover=all";
    project.run(&format!("cc -std=c99 {WARNINGS} {sanitizers} check.c unused.c -o check"));
    project.run("./check level.json");
}

#[test]
#[cfg_attr(not(compilers), ignore = "needs cc, c++, mcs and mono")]
fn cpp_reads_the_same_even_with_short_enums() {
    let project = sample();
    project.run(&format!("c++ -std=c++11 {WARNINGS} -fshort-enums -x c++ check.c unused.c -o check"));
    project.run("./check level.json");
}

#[test]
#[cfg_attr(not(compilers), ignore = "needs cc, c++, mcs and mono")]
fn keywords_macros_and_the_headers_own_names_compile() {
    let project = with_every_name(
        "int auto restrict _Bool class new this template and not co_await typeof asm bool stdin errno linux unix I EOF \
         NULL BUFSIZ complex st_mtime sa_handler int64_t far small interface IN THIS rad1 offsetof main json json_type vec3 \
         float text list_text default_Holder free read get kind fields value items count has_value unused_ memory_ \
         GAME_CONSTANT game_Holder STATE PATH a_STATE_b __LINE__ _ __ a__b a_ x_x12345678",
    );
    project.write("names.h", &project.code(Language::C, None));
    let system =
        ["complex", "errno", "iso646", "math", "signal", "sys/stat"].map(|name| format!("#include <{name}.h>\n"));
    let windows =
        "#define far\n#define IN\n#define THIS_ ,\n#define small char\n#define interface struct\n#define rad1 0x420\n";
    project.write("names.c", &format!("{}{windows}#include \"names.h\"\n", system.concat()));
    project.write("names.cpp", "#include <errno.h>\n#include \"names.h\"\n");
    project.run(&format!("cc -std=gnu99 {WARNINGS} -fsyntax-only names.c"));
    project.run(&format!("c++ -std=gnu++20 {WARNINGS} -fsyntax-only names.cpp"));
}

#[test]
#[cfg_attr(not(compilers), ignore = "needs cc, c++, mcs and mono")]
fn the_manuals_example_reads_the_demo_and_an_empty_project_compiles() {
    let project = Project::demo();
    project.export(authoring::project::DEMO_LEVEL, &project.outside("level.json"));
    project.write("game_data.h", &project.code(Language::C, None));
    project.write("empty.h", &Project::declaring("").code(Language::C, Some("empty")));
    let manual = include_str!("../../../../docs/codegen.md");
    let example = manual.split("```c\n").nth(1).unwrap().split("```").next().unwrap();
    project.write("example.h", example);
    project.write("demo.c", include_str!("programs/demo.c"));
    project.run(&format!("cc -std=c99 {WARNINGS} demo.c -o demo"));
    project.run("./demo level.json");
}
