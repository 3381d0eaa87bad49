//! The command that writes an asset for other programs.

use std::path::{Path, PathBuf};

use authoring::OpenDocument;
use authoring::font::bake;
use authoring::font::coverage::{self, Coverage};
use authoring::font::export::{self, Variant};
use authoring::font::preshaped::Preshaping;
use authoring::project::{self, Scanner};
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Catalog, Sources};
use engine_core::document::Document;
use engine_core::font::{Bake, FontData};

use crate::agent::{self, Agent};
use crate::{Failure, kind_of, warn};

const FORMATS: [&str; 7] = ["glb", "gltf", "json", "map", "nav.json", "navmesh", "nav.obj"];

#[derive(clap::Args)]
pub struct Arguments {
    /// A level, model, material, graph, font or BMFont file
    file: PathBuf,
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Without it, the output's ending decides
    #[arg(long, value_name = "F", value_parser = [&FORMATS[..], &Variant::ALL.map(|(_, name)| name)].concat())]
    format: Option<String>,
    /// For a navigation mesh: one of the project's agents, or the size of one that only walks. Without it, all
    #[arg(long, value_name = agent::VALUE_NAME, value_parser = Agent::parse, allow_hyphen_values = true)]
    agent: Option<Agent>,
    /// For a font: also write its string tables, already shaped, for an engine that cannot shape
    #[arg(long, conflicts_with = "agent")]
    shaped_strings: bool,
    /// Break right-to-left strings into lines of at most this width
    #[arg(long, value_name = "PX", requires = "shaped_strings", value_parser = clap::value_parser!(u16).range(1..))]
    line_width: Option<u16>,
}

pub fn run(Arguments { file, output, format, agent, shaped_strings, line_width }: &Arguments) -> Result<(), Failure> {
    file.metadata().map_err(Diagnostic::io(file, "read"))?;
    let catalog = Sources::for_project(file).catalog;
    if let Some(agent) = agent {
        let agent = agent.settings(file, &catalog)?;
        warn(&authoring::export::export_for_agent(file, output, format.as_deref(), catalog, agent)?);
        return Ok(());
    }
    if kind_of(file) != Some(AssetKind::Font) {
        if *shaped_strings {
            return Err(Diagnostic::error(file, "only a font has strings to shape").into());
        }
        warn(&authoring::export::export(file, output, format.as_deref(), catalog)?);
        return Ok(());
    }
    let variant = variant_of(format.as_ref(), output)?;
    let (mut data, warnings) = FontData::read_in(file, &catalog)?;
    warn(&warnings);
    let mut paths = Vec::new();
    if AssetKind::of(file) == Some(AssetKind::Font) {
        let document = Document::read(file, &engine_core::font::format())?.document;
        warn(authoring::export::unsettled(&document, file).as_slice());
        paths = coverage::paths_of(&document);
    }
    let mut unsaved = Vec::new();
    if let Some(mut font) = with_changed_settings(file, &catalog) {
        let index = Scanner::new(&project::root_of(file)?).survey();
        let settings = font.component::<Bake>(data.id).unwrap_or_default();
        let baked = bake::bake(&settings, &catalog, file)?;
        baked.apply(&mut font, &index).map_err(|refusal| Diagnostic::error(file, refusal))?;
        data = FontData::of(&font);
        unsaved = font.generated.of_all(&data, &index);
    }
    if *shaped_strings {
        let width = line_width.map(f32::from);
        let preshaping =
            Preshaping { data: &data, source: file, catalog: &catalog, unsaved: &unsaved, paths: &paths, width };
        warn(&preshaping.export(output, variant, &|_| ())?);
    } else {
        warn(&Coverage::of(&data, &paths, &catalog).problems(file));
        warn(&export::export(&data, file, &catalog, &unsaved, output, variant, &|_| ())?);
    }
    Ok(())
}

fn variant_of(format: Option<&String>, output: &Path) -> Result<Variant, Diagnostic> {
    let named = |name: &String| {
        Variant::ALL
            .into_iter()
            .find(|(_, own)| own == name || own.strip_prefix("bmfont-") == Some(name))
            .map(|(variant, _)| variant)
    };
    let variant = format.map_or_else(|| Variant::for_file(output), named);
    variant.ok_or_else(|| {
        Diagnostic::error(
            output,
            "a font is exported as BMFont; end its name in .fnt, or give a bmfont --format or msdf-json",
        )
    })
}

/// The font, if it has to be baked again to match its settings, its string tables, typefaces and textures.
fn with_changed_settings(file: &Path, catalog: &Catalog) -> Option<OpenDocument> {
    let (font, _) = OpenDocument::open(file, &engine_core::font::format()).ok()?;
    let has_stale_input = bake::stale_input(&font, catalog, file).is_some();
    (bake::is_due(&font) || coverage::is_behind(&font, catalog.root()) || has_stale_input).then_some(font)
}
