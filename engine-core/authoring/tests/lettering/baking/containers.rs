//! Collections, WOFF and WOFF2.

use std::collections::BTreeMap;

use authoring::font::bake;
use engine_core::font::{Bake, FontData};
use skrifa::{FontRef, Tag};

use super::{ARABIC, problems};
use crate::studio::{Studio, noto, shaped};

type Tables = BTreeMap<Tag, Vec<u8>>;

pub fn tables_of(typeface: &[u8]) -> Tables {
    let font = FontRef::new(typeface).unwrap();
    let tags = font.table_directory().table_records().iter().map(|record| record.tag());
    tags.map(|tag| (tag, font.table_data(tag).unwrap().as_bytes().to_vec())).collect()
}

fn longs(longs: impl IntoIterator<Item = usize>) -> Vec<u8> {
    longs.into_iter().flat_map(|long| (long as u32).to_be_bytes()).collect()
}

fn append_padded(body: &mut Vec<u8>, table: &[u8]) {
    body.extend(table);
    body.resize(body.len().next_multiple_of(4), 0);
}

/// A font that is to lie at `start` in its file.
pub fn sfnt(tables: &Tables, start: usize) -> Vec<u8> {
    let mut directory = longs([1 << 16, tables.len() << 16, 0]);
    let mut body = Vec::new();
    for (tag, table) in tables {
        directory.extend(tag.to_be_bytes());
        directory.extend(longs([0, start + 12 + 16 * tables.len() + body.len(), table.len()]));
        append_padded(&mut body, table);
    }
    [directory, body].concat()
}

fn collection(first: &[u8], second: &[u8]) -> Vec<u8> {
    let start = 20;
    let first = sfnt(&tables_of(first), start);
    let second = sfnt(&tables_of(second), start + first.len());
    [b"ttcf".to_vec(), longs([1 << 16, 2, start, start + first.len()]), first, second].concat()
}

fn woff(typeface: &[u8]) -> Vec<u8> {
    let tables = tables_of(typeface);
    let start = 44 + 20 * tables.len();
    let mut directory = Vec::new();
    let mut body = Vec::new();
    for (tag, table) in &tables {
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(table, 6);
        let stored = if deflated.len() < table.len() { &deflated } else { table };
        directory.extend(tag.to_be_bytes());
        directory.extend(longs([start + body.len(), stored.len(), table.len(), 0]));
        append_padded(&mut body, stored);
    }
    let header = longs([1 << 16, start + body.len(), tables.len() << 16, typeface.len(), 0, 0, 0, 0, 0, 0]);
    [b"wOFF".to_vec(), header, directory, body].concat()
}

/// Its tables are not transformed, and its Brotli stream is one block that is stored as it is.
fn woff2(typeface: &[u8]) -> Vec<u8> {
    let tables = tables_of(typeface);
    let mut directory = Vec::new();
    for (tag, table) in &tables {
        let is_outlines = [Tag::new(b"glyf"), Tag::new(b"loca")].contains(tag);
        directory.push(if is_outlines { 0xff } else { 0x3f });
        directory.extend(tag.to_be_bytes());
        let higher = [14, 7].into_iter().map(|shift| table.len() >> shift).filter(|rest| *rest > 0);
        directory.extend(higher.map(|rest| rest as u8 | 0x80));
        directory.push(table.len() as u8 & 0x7f);
    }
    let data: Vec<u8> = tables.values().flatten().copied().collect();
    let block_header = (u32::from(u16::try_from(data.len() - 1).unwrap()) << 4 | 1 << 20).to_le_bytes();
    let stream = [&block_header[..3], &data[..], &[3][..]].concat();
    let mut body = Vec::new();
    append_padded(&mut body, &[&directory[..], &stream[..]].concat());
    let header = longs([1 << 16, 48 + body.len(), tables.len() << 16, typeface.len(), stream.len(), 0, 0, 0, 0, 0, 0]);
    [b"wOF2".to_vec(), header, body].concat()
}

fn baked(name: &str, file: &[u8], member: &str) -> FontData {
    let studio = Studio::new();
    let data = studio.bake(&Bake { member: member.into(), ..shaped(studio.add(name, file), "AVe") });
    assert_eq!(problems(&studio), [""; 0], "{name}");
    data
}

#[test]
fn every_container_bakes_as_the_typeface_that_it_holds() {
    let typeface = fixtures::typeface();
    let wanted = baked("a.ttf", &typeface, "");
    let both = collection(&noto(ARABIC), &typeface);
    for got in [
        baked("a.woff", &woff(&typeface), ""),
        baked("a.woff2", &woff2(&typeface), ""),
        baked("a.ttc", &both, "1"),
        baked("a.otc", &both, "quintet rounded"),
    ] {
        assert_eq!((&got.glyphs, &got.pairs), (&wanted.glyphs, &wanted.pairs));
        assert_eq!(got.font.pages[0].generated, wanted.font.pages[0].generated);
    }
}

#[test]
fn an_unknown_member_is_refused_with_the_names_of_the_others() {
    let studio = Studio::new();
    let both = collection(&noto(ARABIC), &fixtures::typeface());
    let error = studio.try_bake(&Bake { member: "2".into(), ..shaped(studio.add("a.ttc", &both), "A") }).unwrap_err();
    assert_eq!(error.message, "it has no font \"2\"; it has Noto Sans Arabic Regular, Quintet Rounded");
    assert_eq!(bake::describe(&both, "Quintet Rounded").unwrap().member, 1);
}

#[test]
fn a_woff_that_claims_gigabytes_is_refused() {
    let mut file = woff(&fixtures::typeface());
    file[56..60].fill(0xff);
    assert!(bake::fault_of(&file).unwrap().contains("more than 128 MiB"));
}

#[test]
fn damaged_typefaces_are_baked_or_refused() {
    let typeface = fixtures::typeface();
    let mut random = fastrand::Rng::with_seed(7);
    let mut refused = 0;
    for file in [woff(&typeface), woff2(&typeface), collection(&typeface, &typeface)] {
        for _ in 0..300 {
            let mut file = file.clone();
            file[random.usize(..260)] = random.u8(..);
            refused += usize::from(bake::fault_of(&file).is_some() | bake::describe(&file, "1").is_err());
        }
    }
    assert!((100..900).contains(&refused), "{refused}");

    let studio = Studio::new();
    let thai = tables_of(&noto("NotoSansThai-Regular.ttf"));
    let settings =
        Bake { size: 8.0, language: "th".into(), ..shaped(studio.add("a.ttf", sfnt(&thai, 0)), "น้ำญู") };
    let catalog = studio.index().catalog;
    for _ in 0..150 {
        let mut tables = thai.clone();
        let tag = [b"GSUB", b"GSUB", b"GPOS", b"cmap", b"hhea", b"maxp"][random.usize(..6)];
        let table = tables.get_mut(&Tag::new(tag)).unwrap();
        for _ in 0..3 {
            let at = random.usize(..table.len());
            table[at] = random.u8(..);
        }
        fixtures::write(studio.root(), "a.ttf", sfnt(&tables, 0));
        if let Err(error) = bake::bake(&settings, &catalog, &studio.font()) {
            assert!(error.message.contains("damaged") || error.message.starts_with("it has no"), "{error}");
        }
    }
}
