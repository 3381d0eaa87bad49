//! Prints one header for C99 and C++, which needs nothing but the standard library.

mod literals;
mod reserved;
mod tables;
mod types;

use engine_core::Diagnostic;

use self::literals::Initializers;
use self::tables::Tables;
use self::types::{Types, print_comment};
use super::code::Code;
use super::model::Model;
use super::survey::Survey;
use super::{modelling, names};

/// Our own parts of the header are written with this one.
const DEFAULT_PREFIX: &str = "game";
const MAX_PREFIX: usize = 32;

/// Its capitals start the macros, so it must differ from those.
pub fn check_prefix(prefix: &str) -> Result<(), &'static str> {
    if !names::is_plain(prefix) || !prefix.starts_with(char::is_lowercase) || prefix.len() > MAX_PREFIX {
        return Err("in C it is a prefix of up to 32 letters, digits and underscores that starts in lower case");
    }
    if prefix.split('_').next().is_some_and(|word| word.eq_ignore_ascii_case("quintet")) {
        return Err("that prefix is the C library's");
    }
    Ok(())
}

fn with_prefix(template: &str, prefix: &str) -> String {
    let capitals = format!("{}_", prefix.to_ascii_uppercase());
    let pieces = template.split("game_").map(|piece| piece.replace("GAME_", &capitals));
    pieces.collect::<Vec<_>>().join(&format!("{prefix}_"))
}

pub fn print(survey: &Survey, banner: &str, prefix: Option<&str>) -> Result<String, Diagnostic> {
    let prefix = prefix.unwrap_or(DEFAULT_PREFIX);
    let model = modelling::model(survey, &|role, identifier| reserved::is_reserved(prefix, role, identifier))?;
    let mut code = Code::default();
    let mut initializers = Initializers::new(prefix);
    print_comment(&mut code, banner);
    code.lines(&with_prefix("\n#ifndef GAME_GENERATED_TYPES\n#define GAME_GENERATED_TYPES\n\n", prefix));
    code.lines(&with_prefix(include_str!("prelude.h"), prefix));
    let mut types = Types { code: &mut code, prefix, initializers: &mut initializers };
    types.print(&model.definitions);
    for graph in &model.graphs {
        types.graph(graph);
    }
    code.gap();
    code.lines(&with_prefix(include_str!("scanner.h"), prefix));
    code.gap();
    code.lines(&with_prefix(include_str!("reader.h"), prefix));
    Tables { code: &mut code, prefix, initializers: &mut initializers }.print(&model.definitions);
    print_readers(&mut code, &model, prefix);
    code.lines("\n#endif\n\n");
    print_getters(&mut code, &model, prefix, &mut initializers);
    Ok(code.finish())
}

fn print_readers(code: &mut Code, model: &Model, prefix: &str) {
    for definition in model.definitions.iter().filter(|definition| definition.component.is_some()) {
        let own = &definition.identifier;
        code.gap();
        code.lines(&format!(
            "\
static inline bool {prefix}_read_{own}(const char *json, {prefix}_{own} *out) {{
    return {prefix}_json_read_component(json, &{prefix}_json_type_{own}, out, &out->memory_);
}}

static inline void {prefix}_free_{own}({prefix}_{own} *component) {{
    {prefix}_json_release(component->memory_);
    *component = {prefix}_default_{own};
}}"
        ));
    }
}

/// They have a guard of their own, so that they come even if the header was included before the library's too.
fn print_getters(code: &mut Code, model: &Model, prefix: &str, initializers: &mut Initializers) {
    let guard = "#if defined(QUINTET_H) && !defined(GAME_GENERATED_GETTERS)\n#define GAME_GENERATED_GETTERS\n\n";
    code.lines(&with_prefix(guard, prefix));
    code.lines(&with_prefix(include_str!("getter.h"), prefix));
    for definition in &model.definitions {
        let Some(name) = &definition.component else { continue };
        let own = &definition.identifier;
        code.gap();
        let name = initializers.string(code, name);
        code.lines(&format!(
            "\
static inline bool {prefix}_get_{own}(quintet_game source, quintet_entity entity, {prefix}_{own} *out) {{
    return {prefix}_json_get_component(source, entity, {name}, &{prefix}_json_type_{own}, out, &out->memory_);
}}"
        ));
    }
    code.lines("\n#endif");
}
