use crate::*;

fn regions(country: &str, name: &str) -> String {
    let found = find_regions(&country.parse().unwrap(), &PlaceName::new(name));
    found.iter().map(Region::code).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_country_is_found_by_code_or_name() {
    for (code, spellings) in [
        ("GB", &["GB", "gb", "UK", "u.k.", "ＵＫ", "GBR", "United Kingdom", "英国"][..]),
        ("CN", &["China", "中国", " cn "]),
        ("DE", &["Deutschland", "Germany", "德国"]),
        ("US", &["USA", "United States", "美国"]),
        ("XK", &["XK", "Kosovo"]),
    ] {
        for spelling in spellings {
            assert_eq!(find_country(spelling).map(String::from).as_deref(), Some(code), "{spelling}");
        }
    }
    for text in ["ZZ", "EU", "XX", "", "Narnia"] {
        assert_eq!(find_country(text), None, "{text}");
    }
}

#[test]
fn a_region_is_found_by_code_or_name_with_or_without_its_kind() {
    for (code, spellings) in [
        (
            "CN-XJ",
            &["XJ", "cn-xj", "Xinjiang.", "Ｘｉｎｊｉａｎｇ", "新疆", "新疆维吾尔自治区", "新疆自治区", "新疆省"][..],
        ),
        ("CN-XJ", &["Xinjiang Uyghur Autonomous Region", "Xinjiang Province", "xin jiang", "\u{200b}新疆"]),
        ("CN-XZ", &["Tibet", "Xizang", "西藏"]),
        ("CN-NM", &["Inner Mongolia", "内蒙古", "Nei Mongol"]),
        ("CN-GX", &["广西", "广西壮族自治区", "Guangxi"]),
        ("CN-GZ", &["贵州", "贵州省"]),
        ("CN-SX", &["Shanxi", "山西"]),
        ("CN-SN", &["Shaanxi", "陕西省"]),
        ("CN-SH", &["上海", "上海市", "Shanghai City"]),
        ("JP-47", &["Okinawa", "沖縄", "沖縄県", "Okinawa-ken"]),
        ("JP-01", &["北海道", "Hokkaidō"]),
        ("JP-26", &["京都", "京都府", "Kyoto"]),
        ("JP-13", &["東京", "東京都"]),
        ("KR-49", &["제주", "제주도", "Jeju"]),
        ("US-HI", &["HI", "Hawai'i", "State of Hawaii"]),
        ("US-CO", &["CO", "Colorado"]),
        ("US-WA", &["Washington", "Washington State"]),
        ("US-DC", &["Washington, D.C."]),
        ("CA-QC", &["Quebec", "Québec"]),
        ("DE-BY", &["Bayern", "Bavaria"]),
        ("ES-CN", &["Canarias", "Canary Islands"]),
    ] {
        for spelling in spellings {
            assert_eq!(regions(&code[..2], spelling), code, "{spelling}");
        }
    }
    for (country, name) in [("CN", "Nowhere"), ("CN", "省"), ("CN", "."), ("US", "Kansas City"), ("ZZ", "XJ")] {
        assert_eq!(regions(country, name), "", "{name}");
    }
}

#[test]
fn every_iso_region_is_found_by_its_own_code_and_name() {
    for iso in kamu_iso3166::Subdivision::iter() {
        let country = iso.parent.as_str();
        assert_eq!(regions(country, iso.code), iso.code);
        assert!(regions(country, iso.name).contains(iso.code), "{}: {}", iso.code, iso.name);
    }
}

#[test]
fn a_region_knows_what_it_lies_in() {
    let highland = find_regions(&"GB".parse().unwrap(), &PlaceName::new("Highland")).pop_first().unwrap();
    assert_eq!(highland.outwards().map(|region| region.code().to_owned()).collect::<Vec<_>>(), ["GB-HLD", "GB-SCT"]);
}

#[test]
fn each_spelling_of_a_phone_finds_every_other() {
    for (country, spellings) in [
        (
            "CN",
            &["139 0000 0001", "+86 139 0000 0001", "１３９００００-０００１", "0086 13900000001", "8613900000001"][..],
        ),
        ("GB", &["020 7946 0018", "+44 (0)20 7946 0018", "+44 20 7946 0018 ext. 5"]),
        ("RU", &["8 916 000-00-01", "+7 916 000 00 01"]),
        ("US", &["(202) 555-0173", "1-202-555-0173", "tel: +1 202 555 0173"]),
        ("CN", &["12", "1-2"]),
    ] {
        for stored in spellings {
            for searched in spellings {
                assert!(phones::search_keys(searched).contains(&phones::key(stored, country)), "{searched} {stored}");
            }
        }
    }
    assert!(!phones::search_keys("+44 20 7946 0018").contains(&phones::key("207 946 0018", "US")));
    assert!(phones::search_keys("none").is_empty());
}

#[test]
fn every_province_of_china_is_found_by_its_usual_chinese_name() {
    let provinces = "北京BJ 天津TJ 河北HE 山西SX 内蒙古NM 辽宁LN 吉林JL 黑龙江HL 上海SH 江苏JS 浙江ZJ 安徽AH 福建FJ 江西JX \
                     山东SD 河南HA 湖北HB 湖南HN 广东GD 广西GX 海南HI 重庆CQ 四川SC 贵州GZ 云南YN 西藏XZ 陕西SN 甘肃GS 青海QH \
                     宁夏NX 新疆XJ 台湾TW 香港HK 澳门MO 台湾省TW 澳门特别行政区MO 新疆地区XJ";
    for province in provinces.split_whitespace() {
        let (name, code) = province.split_at(province.len() - 2);
        assert_eq!(regions("CN", name), format!("CN-{code}"), "{name}");
    }
    assert_eq!(regions("TW", "新北市"), "TW-NWT");
    assert_eq!(regions("TW", "金门县"), "TW-KIN");
}

#[test]
fn a_word_after_a_phone_is_no_part_of_it() {
    for (typed, country, key) in [
        ("090-1234-5678 (home)", "JP", "+819012345678"),
        ("0171 1234567 mobil", "DE", "+491711234567"),
        ("(202) 555-0143 ext. 12", "US", "+12025550143"),
    ] {
        assert_eq!(phones::key(typed, country), key);
    }
}
