//! Writes the names that we use out of `my_country`, as lines of `code<tab>name`.
//!
//! Linked into a service, that crate's tables would take 14 MiB of memory.

use std::error::Error;
use std::path::PathBuf;

use kamu_iso3166::Alpha2;
use my_country::{Country, Translation};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut iso_names = String::new();
    let mut other_names = String::new();
    let mut region_names = String::new();
    for iso in Alpha2::iter() {
        let Ok(country) = iso.as_str().parse::<Country>() else { continue };
        let code = country.alpha2();
        add(&mut iso_names, code, [country.alpha3(), country.iso_short_name(), country.iso_long_name()]);
        add(&mut other_names, code, country.unofficial_names().iter().copied());
        add(&mut other_names, code, translations(country.translation(), |_| true)?);
        // The crate panics when asked for the regions of a country that has none.
        if !iso.subdivisions().is_empty() {
            add_regions(&mut region_names, &country)?;
        }
    }
    let folder = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(folder.join("country_iso_names.tsv"), iso_names)?;
    std::fs::write(folder.join("country_other_names.tsv"), other_names)?;
    std::fs::write(folder.join("region_names.tsv"), region_names)?;
    Ok(())
}

fn add_regions(lines: &mut String, country: &Country) -> serde_json::Result<()> {
    // Other languages would add names that clash: several write Shanxi and Shaanxi alike.
    let mut languages = vec!["en", "zh"];
    let spoken = country.languages_spoken().unwrap_or_default();
    languages.extend(spoken);
    // The data has some regions' Chinese names only under Cantonese.
    if spoken.contains(&"zh") {
        languages.push("yue");
    }
    for region in country.subdivision() {
        let code = format!("{}-{}", country.alpha2(), region.code);
        add(lines, &code, [region.name]);
        add(lines, &code, region.unofficial_names.unwrap_or_default().iter().copied());
        add(lines, &code, translations(&region.translations, |language| languages.contains(&language))?);
    }
    Ok(())
}

fn add(lines: &mut String, code: &str, names: impl IntoIterator<Item: AsRef<str>>) {
    for name in names {
        lines.push_str(&format!("{code}\t{}\n", name.as_ref()));
    }
}

fn translations(names: &Translation, is_wanted: impl Fn(&str) -> bool) -> serde_json::Result<Vec<String>> {
    // The crate has a field for each language, and serialising is the only way to go through them.
    let fields: serde_json::Map<String, serde_json::Value> = serde_json::from_value(serde_json::to_value(names)?)?;
    let wanted = fields.iter().filter(|(language, _)| is_wanted(language));
    Ok(wanted.filter_map(|(_, name)| Some(name.as_str()?.to_owned())).collect())
}
