//! The languages that pages and documents are written in.

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
    strum::EnumString,
    strum::IntoStaticStr,
)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    #[strum(serialize = "en")]
    English,
    /// Simplified Chinese.
    #[serde(rename = "zh")]
    #[strum(serialize = "zh")]
    Chinese,
}

impl Language {
    /// The best that we have of an Accept-Language header, or of one tag.
    pub fn choose(accepted: &str) -> Option<Self> {
        let mut best = None;
        let mut best_weight = 0.0;
        for range in accepted.to_lowercase().replace(' ', "").split(',') {
            let (tag, weight) = range.split_once(";q=").unwrap_or((range, "1"));
            let Some(language) = tag.split('-').next().and_then(|code| code.parse().ok()) else { continue };
            let weight: f32 = weight.parse().unwrap_or(0.0);
            if weight > best_weight {
                best = Some(language);
                best_weight = weight;
            }
        }
        best
    }

    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Every text for a person passes through here, so none can lack a language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_wanted_language_that_we_have_is_chosen() {
        for header in ["zh-CN,zh;q=0.9,en;q=0.8", "fr, en;q=0.3, ZH-Hans; q=0.5"] {
            assert_eq!(Language::choose(header), Some(Language::Chinese), "{header}");
        }
        assert_eq!(Language::choose("en-GB,zh"), Some(Language::English));
        for header in ["", "fr", "zh;q=0"] {
            assert_eq!(Language::choose(header), None, "{header}");
        }
    }
}
