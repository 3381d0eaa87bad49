//! The command that gives one model the clips of another, and the table of how a model's skeleton is recognised.

use std::path::{Path, PathBuf};

use engine_core::assets::{Load, Sources};
use engine_core::model::Model;
use engine_core::model::rig::{Bone, FoundBy, Rig};
use serde_json::{Value, json};

use crate::{Failure, say, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// The model or capture that has the clips
    source: PathBuf,
    /// The character that is to play them
    #[arg(long, value_name = "MODEL")]
    onto: PathBuf,
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    /// Only this clip; it may be repeated
    #[arg(long = "clip", value_name = "NAME")]
    clips: Vec<String>,
}

pub fn run(Arguments { source, onto, output, clips }: &Arguments) -> Result<(), Failure> {
    warn(&authoring::export::retarget(source, onto, output, clips, &|_| ())?);
    Ok(())
}

fn word_for(found_by: FoundBy) -> &'static str {
    match found_by {
        FoundBy::Settings => "settings",
        FoundBy::File => "file",
        FoundBy::Name => "name",
        FoundBy::Shape => "shape",
    }
}

/// Prints a model's bones and chains, each with how it was found.
pub fn describe_rig(file: &Path, as_json: bool) -> Result<(), Failure> {
    let model = Model::load(file, &Sources::for_file(file).untextured())?;
    let rig = Rig::of(&model);
    warn(&rig.problems().iter().map(|cause| engine_core::Diagnostic::warning(file, cause)).collect::<Vec<_>>());
    let name = |node: usize| model.nodes[node].name.as_str();
    let found = |bone: Bone| Some((bone, name(rig.node(bone)?), word_for(rig.found_by(bone)?)));
    let bones = Bone::ALL.into_iter().filter_map(found);
    let chains = rig.chains().iter().map(|chain| {
        let joints: Vec<_> = chain.nodes.iter().map(|node| name(*node)).collect();
        (&chain.name, joints, word_for(chain.found_by))
    });
    if as_json {
        let bones = bones.map(|(bone, joint, by)| (format!("{bone:?}"), json!({ "joint": joint, "found_by": by })));
        let chains = chains.map(|(name, joints, by)| (name.clone(), json!({ "joints": joints, "found_by": by })));
        let missing: Vec<_> = rig.missing().iter().map(|bone| format!("{bone:?}")).collect();
        let facts = json!({
            "humanoid": rig.is_humanoid(),
            "missing": missing,
            "bones": bones.collect::<Value>(),
            "chains": chains.collect::<Value>(),
        });
        say(format_args!("{facts:#}"));
        return Ok(());
    }
    if rig.is_humanoid() {
        say("humanoid: yes");
    } else {
        let missing: Vec<_> = rig.missing().into_iter().map(Bone::label).collect();
        say(format_args!("humanoid: no, it lacks {}", missing.join(", ")));
    }
    for (bone, joint, by) in bones {
        say(format_args!("{}: {joint} (by {by})", bone.label()));
    }
    for (name, joints, by) in chains {
        say(format_args!("chain {name}: {} (by {by})", joints.join(", ")));
    }
    Ok(())
}
