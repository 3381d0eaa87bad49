//! The names that C, C++, their usual headers and the generated header have other uses for.

use crate::codegen::names::{Role, is_among};

/// Of C23 and C++26, with those that compilers add.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue contract_assert decltype
    default delete do double dynamic_cast else enum explicit export extern false float for fortran friend goto if
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct
    switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using
    virtual void volatile while xor xor_eq";

/// Macros without arguments from compilers, libc, POSIX, `windows.h` and Qt, which no rule below covers.
const MACROS: &str = "i386 linux mips sparc sun unix
    complex errno imaginary math_errhandling noreturn stderr stdin stdout
    d_fileno h_addr h_errno sched_priority st_atime st_ctime st_mtime
    abnormal_termination cdecl daylight environ exception_code exception_info far hyper interface near pascal small
    s_addr s_host s_imp s_impno s_lh s_net sys_errlist sys_nerr timezone tzname cbNDRContext ctlFirst ctlLast pshHelp
    tag_inner_PROPVARIANT THIS_
    emit foreach forever signals slots";

/// Whole families of such macros begin with these.
const MACRO_STARTS: &str = "_ ifa_ ifc_ ifr_ s6_ sa_ si_ sigev_ cPRIV_ dwFORCE_ szFORCE_ szKEY_ szOID szPRIV_ sz_CERT_";

/// With a number after them, these are the ids of controls in `windows.h`.
const CONTROLS: &str = "chx cmb ctl edt frm grp ico lst psh rad rct scr stc";

/// After the prefix, the header's own types and functions begin with these words.
const OWN_WORDS: &str =
    "bool default fields float free get int json kind list option read reference text vec2 vec3 vec4";

/// These come after a graph's identifier in its macros.
const GRAPH_WORDS: &str = "CURVE EVENT PARAMETER PATH STATE";

pub fn is_reserved(prefix: &str, role: Role, identifier: &str) -> bool {
    match role {
        Role::Type => is_among(OWN_WORDS, identifier.split('_').next().unwrap_or_default()),
        Role::Field { .. } => is_reserved_field(prefix, identifier),
        Role::Graph => identifier.split('_').any(|word| is_among(GRAPH_WORDS, word)),
        Role::Choice | Role::Constant => false,
    }
}

/// Only a field stands without the prefix.
fn is_reserved_field(prefix: &str, identifier: &str) -> bool {
    if identifier.to_ascii_lowercase().starts_with(&format!("{}_", prefix.to_ascii_lowercase())) {
        return true;
    }
    if identifier.ends_with('_') {
        return is_among(MACROS, identifier);
    }
    let without_number = identifier.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_control = without_number != identifier && is_among(CONTROLS, without_number);
    // Macros that begin with a capital are too many to list: `NULL`, `ERROR`, `GetObject`, X11's `Status`.
    identifier.starts_with(char::is_uppercase)
        || identifier.ends_with("_t")
        || is_control
        || is_among(KEYWORDS, identifier)
        || is_among(MACROS, identifier)
        || MACRO_STARTS.split(' ').any(|start| identifier.starts_with(start))
}
