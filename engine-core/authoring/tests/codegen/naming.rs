use std::collections::{BTreeMap, BTreeSet};

use authoring::codegen::Language;

use crate::project::{Project, declarations, graph};

/// The tables of C number their arrays, and no game names those.
fn lines_of(code: &str) -> BTreeSet<&str> {
    code.lines().filter(|line| !line.contains("json_array") && !line.contains("_default_")).collect()
}

#[test]
fn declaring_more_renames_nothing_even_if_it_comes_first_and_differs_only_in_spelling() {
    let own = "Door Declaration: ()\n  maxSpeed Property: ()\n  type Property: ()\n  mode Property: (kind: Struct)";
    let rivals = "max_speed Property: ()\n  type_ Property: ()\n  maxSpeed Property";
    let before = Project::declaring(own);
    let after = Project::declaring(&own.replace("maxSpeed Property", rivals));
    let earlier_file = "Door_mode Declaration: ()\ndoor Declaration: ()\nDoor__mode Declaration: ()";
    after.add("a.components.ron", 1, "Components", declarations(earlier_file));
    before.add("z/hero.anim.ron", 2, "Graph", graph(&["foot left", "走る"]));
    after.add(
        "z/hero.anim.ron",
        2,
        "Graph",
        graph(&["Foot left", "foot-left", "foot left", "foot_left", "歩く", "走る"]),
    );
    after.add("a/hero.anim.ron", 3, "Graph", graph(&[]));
    after.add("z_hero.anim.ron", 4, "Graph", graph(&[]));
    for language in Language::ALL {
        let old = before.code(language, None);
        let new = after.code(language, None);
        assert_eq!(Vec::from_iter(lines_of(&old).difference(&lines_of(&new))), [&""; 0], "{language:?}");
        assert!(!new.contains("_again"), "{language:?}");
    }
}

#[test]
fn no_two_paths_of_random_names_give_one_identifier() {
    let mut random = fastrand::Rng::with_seed(22);
    let mut names = |count: usize| -> BTreeSet<String> {
        let pieces = ["a", "A", "_", "_a", "_A", "_1", "read"];
        let mut name = || (0..random.usize(1..4)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        (0..count).map(|_| name()).collect()
    };
    let mut outline = String::new();
    for component in names(120) {
        outline += &format!("{component} Declaration: ()\n");
        for field in names(8) {
            outline += &format!("  {field} Property: (kind: Flags)\n");
            outline.extend(names(4).iter().map(|flag| format!("    {flag} Choice: ()\n")));
        }
    }
    let code = Project::declaring(&outline).code(Language::C, None);
    assert!(code.matches("UINT64_C").count() > 1000 && !code.contains("_again"));
}

#[test]
fn no_text_of_the_projects_brings_a_control_or_a_bidi_character_into_code() {
    let project = Project::sample();
    let codes: BTreeMap<_, _> = Language::ALL.map(|language| (language.name(), project.code(language, None))).into();
    for (language, code) in &codes {
        let is_unseen = |letter: char| letter != '\n' && letter.is_control() || "\u{202e}\u{2028}".contains(letter);
        assert!(!code.contains(is_unseen) && code.contains(r"\u{202e}"), "{language}");
    }
    assert!(!codes["rust"].contains("```") && !codes["rust"].contains("-  "));
    assert!(!codes["c"].contains("??") && !codes["c"].contains("\\\n"));
}

#[test]
fn a_name_that_starts_with_a_digit_needs_no_hash() {
    let project = Project::declaring("");
    let states = graph(&["2H_Melee_Idle", "2H Melee Idle", "2", "_2", "_2H_Melee_Idle", "2H_Melee_Idle_"]);
    for (number, path) in (1..).zip(["man", "2h", "men/2h", "men_2h"]) {
        project.add(&format!("{path}.anim.ron"), number, "Graph", states.clone());
    }
    let [c, csharp, rust] = Language::ALL.map(|language| project.code(language, None));
    for graph in ["Man", "2h", "Men__2h", "Men_2h"] {
        for state in [r#"2H_Melee_Idle "2H_Melee_Idle""#, r#"2H_Melee_Idle_ "2H Melee Idle""#, r#"2 "2""#] {
            assert!(c.contains(&format!("#define GAME_{graph}_STATE_{state}")), "{graph} {state}");
        }
    }
    let macros: Vec<_> = c.lines().filter(|line| line.contains("_STATE_")).map(|line| line.split(' ').nth(1)).collect();
    assert_eq!(BTreeSet::from_iter(macros).len(), 4 * 6);
    assert!(csharp.contains(r#" _2H_Melee_Idle = "2H_Melee_Idle""#) && csharp.contains("class _2h"));
    assert!(rust.contains(r#" _2H_Melee_Idle: &str = "2H_Melee_Idle""#) && rust.contains("mod _2h"));
    assert!([c, csharp, rust].iter().all(|code| !code.contains("_again")));
}
