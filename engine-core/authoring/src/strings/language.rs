//! Tells languages from headings and file names, and gives them as BCP 47 tags.

use std::sync::LazyLock;

/// Each has its code, its English name, and then other names that tables are headed with.
const LANGUAGES: &str = "af Afrikaans,am Amharic,ar Arabic العربية,as Assamese,az Azerbaijani,be Belarusian,\
    bg Bulgarian,bn Bengali Bangla বাংলা,bo Tibetan,br Breton,bs Bosnian,ca Catalan,ceb Cebuano,ckb Sorani,\
    cs Czech Čeština,cy Welsh,da Danish Dansk,de German Deutsch,dv Dhivehi,dz Dzongkha,el Greek Ελληνικά,en English,\
    eo Esperanto,es Spanish Español Latam,et Estonian,eu Basque,fa Persian Farsi فارسی,fi Finnish Suomi,fil Filipino,\
    fo Faroese,fr French Français,fy Frisian,ga Irish,gd Gaelic,gl Galician,gu Gujarati,ha Hausa,haw Hawaiian,\
    he Hebrew עברית iw,hi Hindi हिन्दी हिंदी,hr Croatian,ht Haitian,hu Hungarian Magyar,hy Armenian,id Indonesian,ig Igbo,\
    is Icelandic,it Italian Italiano,ja Japanese 日本語 jp,jv Javanese,ka Georgian,kk Kazakh,km Khmer,kn Kannada,\
    ko Korean 한국어 Koreana kr,ku Kurdish,ky Kyrgyz,la Latin,lb Luxembourgish,lo Lao,lt Lithuanian,lv Latvian,\
    mg Malagasy,mi Maori,mk Macedonian,ml Malayalam,mn Mongolian,mr Marathi,ms Malay,mt Maltese,my Burmese,nb Bokmål,\
    ne Nepali,nl Dutch Nederlands,nn Nynorsk,no Norwegian Norsk,oc Occitan,or Odia,pa Punjabi,pl Polish Polski,\
    ps Pashto,pt Portuguese Português Brazilian,ro Romanian Română,ru Russian Русский,rw Kinyarwanda,sa Sanskrit,\
    sd Sindhi,si Sinhala,sk Slovak,sl Slovenian,so Somali,sq Albanian,sr Serbian,sv Swedish Svenska,sw Swahili,\
    syr Syriac,ta Tamil,te Telugu,tg Tajik,th Thai ไทย,ti Tigrinya,tk Turkmen,tl Tagalog,tr Turkish Türkçe,tt Tatar,\
    ug Uyghur,uk Ukrainian Українська,ur Urdu اردو,uz Uzbek,vi Vietnamese,xh Xhosa,yi Yiddish,yo Yoruba,yue Cantonese,\
    zh Chinese 中文 简体中文 繁體中文 SChinese TChinese cn,zu Zulu";
const RIGHT_TO_LEFT: [&str; 11] = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "syr", "ug", "ur", "yi"];
const SCRIPTS: [&str; 8] = ["Arab", "Cyrl", "Deva", "Guru", "Hans", "Hant", "Latn", "Mong"];
/// Words in a language's name that stand for a subtag.
const VARIANTS: [(&str, &str); 9] = [
    ("simplified", "Hans"),
    ("schinese", "Hans"),
    ("简体", "Hans"),
    ("traditional", "Hant"),
    ("tchinese", "Hant"),
    ("繁體", "Hant"),
    ("brazil", "BR"),
    ("latam", "419"),
    ("latin america", "419"),
];

/// The code and English name of the language that has this code or name.
fn find(word: &str) -> Option<[&'static str; 2]> {
    static BY_WORD: LazyLock<rustc_hash::FxHashMap<String, [&str; 2]>> = LazyLock::new(|| {
        let mut by_word = rustc_hash::FxHashMap::default();
        for language in LANGUAGES.split(',') {
            let words: Vec<_> = language.split(' ').collect();
            by_word.extend(words.iter().map(|word| (word.to_lowercase(), [words[0], words[1]])));
        }
        by_word
    });
    BY_WORD.get(&word.to_lowercase()).copied()
}

/// From `pt_br`, `zh-Hant-TW` or `sr@latin`.
fn of_code(code: &str) -> Option<String> {
    let mut parts = code.split(['@', '.']).next()?.split(['-', '_']);
    let primary = parts.next().filter(|primary| primary.len() <= 3)?;
    let mut tag = find(primary)?[0].to_owned();
    for part in parts {
        let is_region = (part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic()))
            || (part.len() == 3 && part.bytes().all(|byte| byte.is_ascii_digit()));
        tag.push('-');
        if is_region {
            tag.push_str(&part.to_uppercase());
        } else {
            tag.push_str(SCRIPTS.iter().find(|script| script.eq_ignore_ascii_case(part))?);
        }
    }
    Some(tag)
}

/// From `French`, `Chinese (Simplified)` or `Brazilian Portuguese`.
fn of_name(name: &str) -> Option<String> {
    let lower = name.to_lowercase();
    let is_qualifier = |word: &&str| word.is_empty() || ["simplified", "traditional"].contains(word);
    let words: Vec<_> = lower.split(['(', ',']).next()?.split([' ', '_', '-']).filter(|it| !is_qualifier(it)).collect();
    let codes: Vec<_> = words.iter().map(|word| Some(find(word)?[0])).collect::<Option<_>>()?;
    let code = *codes.first()?;
    if codes.iter().any(|other| *other != code) {
        return None;
    }
    Some(match VARIANTS.iter().find(|(word, _)| lower.contains(word)) {
        Some((_, subtag)) => format!("{code}-{subtag}"),
        None => code.to_owned(),
    })
}

/// From a code, a name, or both, as in Unity's `French(fr)`.
pub fn of_heading(heading: &str) -> Option<String> {
    let heading = heading.trim();
    let bracketed = heading.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    // In `Portuguese (BR)` the bracket holds a country.
    let code = bracketed.map(|(_, code)| code).filter(|code| code.starts_with(|first: char| first.is_lowercase()));
    code.and_then(of_code).or_else(|| of_code(heading)).or_else(|| of_name(heading))
}

/// From `fr.json`, `app_pt_BR.arb` or `locale/ar/LC_MESSAGES/game.po`. The name nearest the end counts.
pub fn of_path(path: &str) -> Option<String> {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    for name in stem.rsplit('/') {
        let name = name.trim_end_matches(".lproj");
        let tails = name.match_indices(['.', '_', '-', ' ']).map(|(at, _)| &name[at + 1..]);
        if let Some(language) = std::iter::once(name).chain(tails).find_map(of_heading) {
            return Some(language);
        }
    }
    None
}

/// Such as "Arabic (ar)".
pub fn label(tag: &str) -> String {
    match find(tag.split('-').next().unwrap_or_default()) {
        Some([_, name]) => format!("{name} ({tag})"),
        None => "no stated language".to_owned(),
    }
}

pub fn is_right_to_left(tag: &str) -> bool {
    let mut parts = tag.split('-');
    let primary = parts.next().unwrap_or_default();
    match parts.find(|part| part.len() == 4) {
        Some(script) => script == "Arab",
        None => RIGHT_TO_LEFT.contains(&primary),
    }
}
