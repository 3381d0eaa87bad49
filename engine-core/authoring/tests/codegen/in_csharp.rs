use authoring::codegen::Language;

use crate::project::{LEVEL, Project, with_every_name};

const COMPILE: &str = "mcs -langversion:4 -warn:4 -warnaserror -doc:docs.xml";

#[test]
#[cfg_attr(not(compilers), ignore = "needs cc, c++, mcs and mono")]
fn csharp_reads_an_export_in_any_culture() {
    let project = Project::sample();
    project.export(LEVEL, &project.outside("level.json"));
    project.write("Sample.cs", &project.code(Language::CSharp, None));
    project.write("Demo.cs", &Project::demo().code(Language::CSharp, Some("Demo.Door")));
    project.write("Empty.cs", &Project::declaring("").code(Language::CSharp, Some("Empty")));
    project.write("Check.cs", include_str!("programs/Check.cs"));
    project.run(&format!("{COMPILE} Check.cs Sample.cs Demo.cs Empty.cs"));
    project.run("mono Check.exe level.json");
}

#[test]
#[cfg_attr(not(compilers), ignore = "needs cc, c++, mcs and mono")]
fn keywords_and_the_files_own_names_compile() {
    let project = with_every_name(
        "int string object class event namespace var dynamic record global value value__ async System List IList \
         Dictionary Math Flags FlagsAttribute Object String GameData Json Readers Graphs Vec3 Parser Read Read_Holder \
         ComponentName Number get_Number Equals GetType Finalize Path States Events Curves Holder_plain Holder_rich_Rich \
         json read names item0 fields __arglist _ a_",
    );
    project.write("Names.cs", &project.code(Language::CSharp, None));
    project.run(&format!("{COMPILE} -target:library Names.cs"));
}
