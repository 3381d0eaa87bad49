//! Names to show for features and languages.

const FEATURES: &str = "\
    aalt All alternates|afrc Stacked fractions|c2pc Petite capitals from capitals|c2sc Small capitals from capitals|\
    calt Contextual alternates|case Forms for all capitals|ccmp Composition|clig Contextual ligatures|\
    cpsp Capital spacing|cswh Contextual swashes|curs Cursive joins|dlig Discretionary ligatures|dnom Denominators|\
    expt Expert forms|fina Final forms|frac Fractions|fwid Full widths|halt Half-width spacing|hist Historical forms|\
    hlig Historical ligatures|hwid Half widths|init Initial forms|isol Isolated forms|jalt Justification alternates|\
    jp04 JIS 2004 forms|jp78 JIS 1978 forms|jp83 JIS 1983 forms|jp90 JIS 1990 forms|kern Kerning|liga Ligatures|\
    lnum Lining figures|locl Local forms|mark Marks on letters|medi Medial forms|mkmk Marks on marks|\
    nalt Annotation forms|nlck NLC kanji forms|numr Numerators|onum Old-style figures|ordn Ordinals|ornm Ornaments|\
    palt Proportional spacing|pcap Petite capitals|pnum Proportional figures|pwid Proportional widths|\
    rlig Required ligatures|ruby Ruby forms|salt Stylistic alternates|sinf Scientific inferiors|smcp Small capitals|\
    smpl Simplified forms|subs Subscripts|sups Superscripts|swsh Swashes|titl Titling|tnum Tabular figures|\
    trad Traditional forms|unic Unicase|zero Slashed zero";

/// In the order of their names.
const LANGUAGES: &str = "\
    af Afrikaans|sq Albanian|am Amharic|ar Arabic|hy Armenian|as Assamese|az Azerbaijani|ba Bashkir|eu Basque|\
    be Belarusian|bn Bengali|bg Bulgarian|my Burmese|ca Catalan|zh-HK Chinese (Hong Kong)|zh-Hans Chinese (simplified)|\
    zh-Hant Chinese (traditional)|cv Chuvash|crh Crimean Tatar|hr Croatian|cs Czech|da Danish|nl Dutch|en English|\
    eo Esperanto|et Estonian|fi Finnish|fr French|ka Georgian|de German|el Greek|gn Guarani|gu Gujarati|he Hebrew|\
    hi Hindi|hu Hungarian|is Icelandic|id Indonesian|ga Irish|it Italian|ja Japanese|kn Kannada|ks Kashmiri|kk Kazakh|\
    km Khmer|ko Korean|ku Kurdish|ky Kyrgyz|lo Lao|la Latin|lv Latvian|lt Lithuanian|mk Macedonian|ms Malay|\
    ml Malayalam|mt Maltese|mr Marathi|mh Marshallese|mn Mongolian|nv Navajo|ne Nepali|se Northern Sami|nb Norwegian|\
    or Odia|pi Pali|ps Pashto|fa Persian|pl Polish|pt Portuguese|pa Punjabi|ro Romanian|ru Russian|sa Sanskrit|\
    sr Serbian|sd Sindhi|si Sinhala|sk Slovak|sl Slovenian|es Spanish|sv Swedish|ta Tamil|tt Tatar|te Telugu|th Thai|\
    bo Tibetan|tr Turkish|uk Ukrainian|ur Urdu|ug Uyghur|uz Uzbek|vi Vietnamese|cy Welsh|yi Yiddish|yo Yoruba";

fn entries(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split('|').filter_map(|entry| entry.split_once(' '))
}

pub fn of_feature(tag: &str) -> String {
    for (prefix, name) in [("ss", "Stylistic set"), ("cv", "Character variant")] {
        if let Some(Ok(number)) = tag.strip_prefix(prefix).map(str::parse::<u8>) {
            return format!("{name} {number}");
        }
    }
    entries(FEATURES).find(|(known, _)| *known == tag).map_or(tag, |(_, name)| name).to_owned()
}

/// Each one's BCP 47 tag and name.
pub fn languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    entries(LANGUAGES)
}
