//! What Alipay signs: sorted parameters in requests and notices, and the exact bytes of an object in replies.

use std::collections::BTreeMap;

use order_types::Refusal;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Fields;
use crate::channels::Unknown;
use crate::channels::rsa::PublicKey;
use crate::channels::shared::forged;

/// `name=value&…`, sorted by name and not escaped.
pub fn content(parameters: &BTreeMap<impl AsRef<[u8]>, impl AsRef<[u8]>>) -> Vec<u8> {
    let pairs = parameters.iter().map(|(name, value)| [name.as_ref(), value.as_ref()].join(&b'='));
    pairs.collect::<Vec<_>>().join(&b'&')
}

pub fn verify_reply(keys: &[PublicKey], method: &str, body: &[u8]) -> Result<Fields, Unknown> {
    let parts: BTreeMap<&str, &RawValue> = serde_json::from_slice(body)?;
    let object = parts.get(format!("{}_response", method.replace('.', "_")).as_str()).or(parts.get("error_response"));
    let object = object.ok_or_else(|| Unknown("the reply has no answer to the call".into()))?.get();
    let values: BTreeMap<String, Value> = serde_json::from_str(object)?;
    let fields =
        Fields(values.into_iter().filter_map(|(name, value)| Some((name, value.as_str()?.to_owned()))).collect());
    let signature: String =
        parts.get("sign").map(|sign| serde_json::from_str(sign.get())).transpose()?.unwrap_or_default();
    // Alipay's SDKs try again with slashes unescaped, as some replies are signed before that escaping.
    let texts = [object, &object.replace("\\/", "/")];
    match keys.iter().any(|key| texts.iter().any(|text| key.signed(text.as_bytes(), signature.as_bytes()))) {
        true => Ok(fields),
        false => Err(Unknown(format!(
            "the reply is not signed by ORDERLY_ALIPAY_PUBLIC_KEY; it says `{}`",
            fields.get("sub_code")
        ))),
    }
}

/// The signature is checked on bytes, as a notice may be in GBK. The fields that we read are all ASCII.
pub fn verify_notice(keys: &[PublicKey], body: &[u8]) -> Result<Fields, Refusal> {
    let decode = |part: &[u8]| {
        let spaced: Vec<u8> = part.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
        percent_encoding::percent_decode(&spaced).collect::<Vec<u8>>()
    };
    let mut parameters = BTreeMap::new();
    for pair in body.split(|&byte| byte == b'&').filter(|pair| !pair.is_empty()) {
        let mut parts = pair.splitn(2, |&byte| byte == b'=').map(decode);
        if parameters.insert(parts.next().unwrap_or_default(), parts.next().unwrap_or_default()).is_some() {
            return Err(forged("the notice repeats a field"));
        }
    }
    let signature = parameters.remove(&b"sign"[..]).unwrap_or_default();
    let is_rsa2 = parameters.remove(&b"sign_type"[..]).is_some_and(|kind| kind == b"RSA2");
    let message = content(&parameters);
    if !is_rsa2 || !keys.iter().any(|key| key.signed(&message, &signature)) {
        return Err(forged("the notice has no RSA2 signature by ORDERLY_ALIPAY_PUBLIC_KEY"));
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Fields(parameters.iter().map(|(name, value)| (text(name), text(value))).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::channels::rsa::PrivateKey;
    use crate::channels::vectors::{after, text, value};

    fn keys(owner: &str) -> [PublicKey; 1] {
        [PublicKey::parse(text(&format!("/keys/{owner}/public_base64"))).unwrap()]
    }

    #[test]
    fn requests_are_signed_as_alipays_sdk_signs_them() {
        let parameters: BTreeMap<String, String> =
            serde_json::from_value(value("/alipay/request/params").clone()).unwrap();
        assert_eq!(content(&parameters), text("/alipay/request/content").as_bytes());
        for form in ["private_pkcs8_pem", "private_pkcs1_base64"] {
            let key = PrivateKey::parse(text(&format!("/keys/merchant/{form}"))).unwrap();
            assert_eq!(key.sign(&content(&parameters)), text("/alipay/request/sign"));
        }
    }

    #[test]
    fn a_reply_that_the_sdk_accepts_is_accepted_and_no_other() {
        let (method, body) = (text("/alipay/reply/method"), text("/alipay/reply/body"));
        assert_eq!(
            verify_reply(&keys("provider"), method, body.as_bytes()).unwrap().get("store_name"),
            "西湖茶庄/一号店"
        );
        assert!(verify_reply(&keys("merchant"), method, body.as_bytes()).is_err());
        assert!(verify_reply(&keys("provider"), method, body.replace("19.90", "19.91").as_bytes()).is_err());
        assert!(verify_reply(&keys("provider"), method, body.replace("\"sign\"", "\"none\"").as_bytes()).is_err());
    }

    #[test]
    fn a_notice_is_decoded_once_and_verified_whole() {
        let body = text("/alipay/notice/body");
        let fields = verify_notice(&keys("provider"), body.as_bytes()).unwrap();
        assert_eq!(fields.get("subject"), "龙井茶 1+1 %41");
        let funds = fields.funds("gmt_payment").unwrap().unwrap();
        assert_eq!((funds.amount.minor_units(), funds.at), (1990, Some(after(0))));
        for changed in [format!("total_amount=1&{body}"), format!("{body}&extra="), body.replace("RSA2", "RSA")] {
            assert!(verify_notice(&keys("provider"), changed.as_bytes()).is_err());
        }
    }
}
