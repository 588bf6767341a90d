//! A place's name, reduced to what tells it from other places.

use order_types::normalize::name_words;

/// Words that say what kind of place it is, and that people add or leave out freely.
#[rustfmt::skip]
const KIND_WORDS: &[&str] = &[
    "ADMINISTRATIVE", "AUTONOMOUS", "CANTON", "CITY", "CO", "COUNTY", "ESTADO", "FU", "KEN", "KRAI", "MUNICIPALITY",
    "OBLAST", "OF", "PREFECTURE", "PROV", "PROVINCE", "PROVINCIA", "REGION", "SAR", "SHENG", "SHI", "SPECIAL", "STATE",
    "THE", "ZIZHIQU", "ОБЛАСТЬ", "КРАЙ",
    // The peoples that China's autonomous regions are named for.
    "HUI", "HUIZU", "UIGHUR", "UYGHUR", "UYGUR", "ZHUANG", "ZHUANGZU",
];

/// The same for scripts without spaces. A longer ending comes before any that it contains.
#[rustfmt::skip]
const KIND_ENDINGS: &[&str] = &[
    "维吾尔自治区", "维吾尔族自治区", "壮族自治区", "回族自治区", "自治区", "特别行政区", "特別行政區", "地区", "省", "市", "县", "県", "府", "都", "州",
    "특별자치도", "특별자치시", "특별시", "광역시", "도", "시",
];

const CITY_ENDINGS: &[&str] = &["CITY", "SHI", "市", "시"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlaceName {
    /// Such as `XINJIANGPROVINCE`.
    pub full: String,
    /// Without the kind of place, such as `XINJIANG`.
    pub short: String,
}

/// The data has the names of Macao and of Taiwan's regions only in traditional script, and people write both.
fn simplified(letter: char) -> char {
    let mut pairs = "臺灣門縣義蓮蘭連東園雲".chars().zip("台湾门县义莲兰连东园云".chars());
    pairs.find(|(traditional, _)| *traditional == letter).map_or(letter, |(_, simple)| simple)
}

impl PlaceName {
    pub fn new(text: &str) -> Self {
        let words = name_words(&text.chars().map(simplified).collect::<String>());
        let full = words.concat();
        let telling: String = words.iter().map(String::as_str).filter(|word| !KIND_WORDS.contains(word)).collect();
        let short = KIND_ENDINGS.iter().find_map(|ending| telling.strip_suffix(ending)).unwrap_or(&telling);
        // One character is too little to go by: 贵州 is not a prefecture called 贵.
        let short = if short.chars().count() < 2 { full.clone() } else { short.to_owned() };
        Self { full, short }
    }

    pub(crate) fn says_city(&self) -> bool {
        self.full != self.short && CITY_ENDINGS.iter().any(|ending| self.full.ends_with(ending))
    }
}
