//! What a typeface offers: its members, axes, named instances, features and languages.

mod names;

use std::collections::{BTreeMap, BTreeSet};

use skrifa::raw::TableProvider;
use skrifa::raw::tables::layout::{FeatureList, FeatureParams, ScriptList};
use skrifa::{FontRef, MetadataProvider, Tag};

use super::shaping::features::is_default;
use super::shaping::language::Systems;
use super::typeface::container::{self, name_in};
use super::typeface::variation;
pub use super::typeface::variation::Instance;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// The names of the fonts in a collection. Any other file has one.
    pub members: Vec<String>,
    /// Which of those the rest describes.
    pub member: usize,
    pub name: String,
    pub glyphs: u16,
    pub axes: Vec<AxisRange>,
    pub instances: Vec<Instance>,
    pub features: Vec<Feature>,
    /// The common languages that it has forms of its own for.
    pub languages: Vec<Language>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AxisRange {
    pub tag: String,
    pub name: String,
    pub min: f32,
    pub default: f32,
    pub max: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub tag: String,
    /// The typeface's own name for it, or else the usual one, or else its tag.
    pub name: String,
    /// It is on unless it is switched off.
    pub is_default: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Language {
    /// As BCP 47 has it.
    pub tag: String,
    pub name: String,
}

/// `member` picks a font of a collection, as [`engine_core::font::Bake::member`] does. An unknown one gives the first.
pub fn describe(bytes: &[u8], member: &str) -> Result<Description, String> {
    let bytes = container::plain(bytes)?;
    let members = container::members(&bytes)?;
    let member = container::member_number(&members, member).unwrap_or(0);
    let font = &members[member];
    let range = |axis: skrifa::Axis| {
        let name = name_in(font, axis.name_id());
        let tag = axis.tag().to_string();
        let name = if name.is_empty() { tag.clone() } else { name };
        AxisRange { tag, name, min: axis.min_value(), default: axis.default_value(), max: axis.max_value() }
    };
    Ok(Description {
        members: members.iter().map(container::full_name).collect(),
        member,
        name: container::full_name(font),
        glyphs: font.maxp().map_or(0, |maxp| maxp.num_glyphs()),
        axes: font.axes().iter().map(range).collect(),
        instances: variation::instances(font),
        features: features(font),
        languages: languages(font),
    })
}

fn features(font: &FontRef) -> Vec<Feature> {
    let lists = [font.gsub().and_then(|it| it.feature_list()), font.gpos().and_then(|it| it.feature_list())];
    let mut all = BTreeMap::new();
    for list in lists.iter().flatten() {
        for (number, record) in (0..=u16::MAX).zip(list.feature_records()) {
            all.entry(record.feature_tag()).or_insert_with(|| {
                let tag = record.feature_tag().to_string();
                let name = own_name(font, list, number).unwrap_or_else(|| names::of_feature(&tag));
                Feature { is_default: is_default(&tag), tag, name }
            });
        }
    }
    all.into_values().collect()
}

/// A typeface may name its stylistic sets and character variants.
fn own_name(font: &FontRef, list: &FeatureList, number: u16) -> Option<String> {
    let id = match list.get(number).ok()?.element.feature_params()?.ok()? {
        FeatureParams::StylisticSet(set) => set.ui_name_id(),
        FeatureParams::CharacterVariant(variant) => variant.feat_ui_label_name_id(),
        FeatureParams::Size(_) => return None,
    };
    // The ids below these are of the copyright, the family's name and the like.
    const FIRST_OWN_ID: u16 = 256;
    let name = name_in(font, id);
    (id.to_u16() >= FIRST_OWN_ID && !name.is_empty()).then_some(name)
}

fn system_tags(list: &ScriptList) -> Vec<Tag> {
    let scripts = list.script_records().iter().filter_map(|record| record.script(list.offset_data()).ok());
    scripts.flat_map(|script| script.lang_sys_records()).map(|record| record.lang_sys_tag()).collect()
}

fn languages(font: &FontRef) -> Vec<Language> {
    let lists = [font.gsub().and_then(|it| it.script_list()), font.gpos().and_then(|it| it.script_list())];
    let tags: BTreeSet<_> = lists.iter().flatten().flat_map(system_tags).collect();
    let systems = Systems::new(tags.into_iter());
    let own = names::languages().filter(|(tag, _)| systems.of(tag).is_some());
    own.map(|(tag, name)| Language { tag: tag.to_owned(), name: name.to_owned() }).collect()
}
