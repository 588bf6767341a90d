//! The one place that decides when two spellings of a text are the same.
//!
//! These forms are for comparing and searching. What a person typed is stored and shown as it was.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

/// The width of the columns that hold keys.
const KEY_LENGTH_MAX: usize = 255;

fn is_invisible(letter: char) -> bool {
    // The empty Braille pattern draws nothing, though Unicode counts it as a symbol.
    letter == '\u{2800}' || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(letter)
}

/// Whether a text shows nothing.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|letter| letter.is_whitespace() || is_invisible(letter))
}

/// The text with full-width characters in their usual form, and without invisible characters or surrounding spaces.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.trim().into();
    }
    let visible: String = text.chars().filter(|&letter| !is_invisible(letter)).collect();
    ComposingNormalizerBorrowed::new_nfkc().normalize(&visible).trim().to_owned().into()
}

/// What a code, such as a coupon's or a tracking number, is looked up by. Width, letter case and spaces do not count.
pub fn code_key(code: &str) -> String {
    plain(code).to_uppercase().chars().filter(|letter| !letter.is_whitespace()).take(KEY_LENGTH_MAX).collect()
}

/// What SKUs that are easily taken for each other have in common. Spreadsheets drop leading zeros.
pub fn lookalike_key(sku: &str) -> String {
    code_key(sku).trim_start_matches('0').to_owned()
}

/// The words of a name, in capitals and without accents or punctuation.
pub fn name_words(name: &str) -> Vec<String> {
    let capitals = plain(name).to_uppercase();
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize(&capitals);
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let bare: String = decomposed.chars().filter(|letter| !is_accent(letter)).collect();
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(&bare);
    let words = composed.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_draws_nothing_is_blank() {
        for text in ["", " \t", "\u{200b}", "\u{3164}\u{3000}", "\u{feff}\u{2060}", "\u{2800}", "\u{ad}"] {
            assert!(is_blank(text), "{text:?}");
        }
        assert!(!is_blank("\u{200b}李"));
    }

    #[test]
    fn a_code_has_one_key_however_it_is_typed() {
        for code in ["SF100", "sf 100", "ＳＦ１００", "\u{200b}SF\u{a0}100\n"] {
            assert_eq!(code_key(code), "SF100", "{code:?}");
        }
        assert_eq!(lookalike_key("007"), lookalike_key("７"));
    }

    #[test]
    fn names_lose_accents_and_punctuation_but_not_their_script() {
        assert_eq!(name_words("Île-de-France."), ["ILE", "DE", "FRANCE"]);
        assert_eq!(name_words("ｷﾞﾌ 서울"), ["ギフ", "서울"]);
    }
}
