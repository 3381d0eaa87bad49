//! A model with the clips of another, as one `.glb`.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Load, Sources};
use engine_core::model::retarget::Retargeter;
use engine_core::model::{Clip, Model};
use engine_core::text::listed;

use super::earlier::EarlierGltf;
use super::gltf::{BuiltGlb, Form};
use crate::outputs::{Maker, Monitor, Outputs, Phase};

const RETARGETING: Phase = Phase { from: 0.1, to: 0.6 };
/// Plain glTF, with every key as it is.
const PLAIN: Form = Form { meshopt: false, ktx2: false, clip_error: 0.0, packed_clips: false };

/// Writes `onto` to `out`, with the clips of `source` that are named and no others. With no names, it gets them all.
///
/// Returns warnings. If it fails, or `monitor` cancels it, no file is touched.
pub fn retarget(
    source: &Path,
    onto: &Path,
    out: &Path,
    names: &[String],
    monitor: &dyn Monitor,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("glb")) {
        return Err(Diagnostic::error(out, "a retargeted model is written as .glb"));
    }
    let [from, to] = [source, onto].map(|file| AssetKind::title(&file.to_string_lossy()).to_owned());
    let title = format!("{from} on {to}");
    let mut outputs = Outputs::made_from([source.to_owned(), onto.to_owned()]);
    let as_source = format!("{title}.glb");
    outputs
        .claim(out, || EarlierGltf::read(out).map_or(Maker::Unknown, |earlier| earlier.maker(as_source.as_ref())))?;

    let giver = load(source, &Sources::for_file(source).untextured())?;
    let chosen = chosen_clips(&giver, names).map_err(|cause| Diagnostic::error(source, cause))?;
    let mut character = load(onto, &Sources::for_project(onto))?;
    let retargeter = Retargeter::new(&giver, &character).map_err(|error| {
        let advice = "`quintet info MODEL --rig` shows how a skeleton is recognised";
        Diagnostic::error(source, format!("its clips cannot be retargeted onto {}: {error}; {advice}", onto.display()))
    })?;
    let mut warnings = character.warnings.clone();
    let mut clips = Vec::new();
    for (done, clip) in chosen.iter().enumerate() {
        monitor.advance(RETARGETING.share(done, chosen.len()))?;
        let own = retargeter.clip(clip);
        if own.is_empty() {
            warnings.push(Diagnostic::warning(source, format!("the clip \"{}\" moves nothing of {to}", clip.name)));
        }
        clips.push(own);
    }
    character.clips = clips;

    let glb = BuiltGlb::of_model(&character, PLAIN);
    warnings.extend(glb.warnings().iter().map(|cause| Diagnostic::warning(onto, cause)));
    let bytes = glb.finish_with_images(&title, out, monitor)?;
    monitor.commit()?;
    outputs.write(&[(out.to_owned(), bytes)])?;
    Ok(warnings)
}

fn load(file: &Path, sources: &Sources) -> Result<Model, Diagnostic> {
    file.metadata().map_err(Diagnostic::io(file, "read"))?;
    if AssetKind::of(file) != Some(AssetKind::Model) {
        let endings = AssetKind::Model.suffixes().join(" ");
        return Err(Diagnostic::error(file, format!("this is not a model; their names end in one of {endings}")));
    }
    Model::load(file, sources)
}

/// In the order of `names`, each once.
fn chosen_clips<'a>(model: &'a Model, names: &[String]) -> Result<Vec<&'a Clip>, String> {
    if model.clips.is_empty() {
        return Err("it has no clips to retarget".to_owned());
    }
    if names.is_empty() {
        return Ok(model.clips.iter().collect());
    }
    let mut chosen: Vec<&Clip> = Vec::new();
    for name in names {
        let Some(clip) = model.clips.iter().find(|clip| clip.name == *name) else {
            let known = listed(model.clips.iter().map(|clip| format!("\"{}\"", clip.name)));
            return Err(format!("it has no clip named \"{name}\", only {known}"));
        };
        if chosen.iter().all(|other| other.name != *name) {
            chosen.push(clip);
        }
    }
    Ok(chosen)
}
