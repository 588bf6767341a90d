"""Write vectors.json: known answers for Stripe, Alipay and WeChat Pay signatures.

The answers come from independent SDKs, so tests need not trust our own reading
of the protocols. Only the SDKs' offline helpers are used. Every run makes new
throwaway keys, which protect nothing.

    pip install stripe alipay-sdk-python wechatpayv3 cryptography
    python generate.py
"""

import json
from base64 import b64encode
from datetime import datetime, timezone
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import parse_qsl, urlencode

import stripe
from alipay.aop.api.AlipayClientConfig import AlipayClientConfig
from alipay.aop.api.DefaultAlipayClient import DefaultAlipayClient
from alipay.aop.api.util import SignatureUtils as alipay
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)
from wechatpayv3 import utils as wechat

Json = dict[str, Any]
Key = dict[str, str]  # One key pair, in each text form that the providers use.

PACKAGES = ["stripe", "alipay-sdk-python", "wechatpayv3", "cryptography"]
NOW = 1_700_000_000  # 2023-11-15 06:13:20 in UTC+8.
PAYMENT_ID = "pay_01J00000000000000000000000"
ALIPAY_APP_ID = "2021000000000001"
ALIPAY_TRADE_NO = "2023111522001400000000000001"
WECHAT_APP_ID = "wx0000000000000001"
WECHAT_MCHID = "1900000001"


def compact(value: Json) -> str:
    """JSON without spaces, and with Chinese text left unescaped."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def b64(data: bytes) -> str:
    return b64encode(data).decode()


def new_key(*, with_certificate: bool) -> Key:
    """A fresh RSA-2048 key pair, optionally with a self-signed certificate."""
    private = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    public = private.public_key()
    pkcs8, pkcs1 = PrivateFormat.PKCS8, PrivateFormat.TraditionalOpenSSL
    spki, plain = PublicFormat.SubjectPublicKeyInfo, NoEncryption()
    key = {
        "private_pkcs8_pem": private.private_bytes(Encoding.PEM, pkcs8, plain).decode(),
        "private_pkcs1_base64": b64(private.private_bytes(Encoding.DER, pkcs1, plain)),
        "public_pem": public.public_bytes(Encoding.PEM, spki).decode(),
        "public_base64": b64(public.public_bytes(Encoding.DER, spki)),
    }
    if with_certificate:
        name = x509.Name.from_rfc4514_string("CN=Throwaway test provider")
        serial = "5157F09EFDC096DE15EBE81A47057A7200000001"
        certificate = x509.CertificateBuilder(
            issuer_name=name,
            subject_name=name,
            public_key=public,
            serial_number=int(serial, 16),
            not_valid_before=datetime(2020, 1, 1, tzinfo=timezone.utc),
            not_valid_after=datetime(2120, 1, 1, tzinfo=timezone.utc),
        ).sign(private, hashes.SHA256())
        key["certificate_pem"] = certificate.public_bytes(Encoding.PEM).decode()
        key["certificate_serial"] = serial
    return key


def stripe_webhook() -> Json:
    secret = "whsec_throwaway"
    intent = {
        "id": "pi_0001",
        "object": "payment_intent",
        "status": "succeeded",
        "amount": 1990,
        "amount_received": 1990,
        "currency": "usd",
        "description": "龙井茶 250克",
        "latest_charge": "ch_0001",
        "metadata": {"payment_id": PAYMENT_ID},
    }
    event = {
        "id": "evt_0001",
        "object": "event",
        "type": "payment_intent.succeeded",
        "created": NOW,
        "livemode": False,
        "data": {"object": intent},
    }
    # Indented, so that a verifier which re-serialises the body fails.
    body = json.dumps(event, ensure_ascii=False, indent=2)
    header = stripe.WebhookSignature.generate_signature_header(body, secret, NOW)
    assert stripe.WebhookSignature.verify_header(body, header, secret)
    return {"secret": secret, "timestamp": NOW, "body": body, "header": header}


def alipay_sign(key: Key, content: str) -> str:
    return alipay.sign_with_rsa2(key["private_pkcs1_base64"], content, "utf-8")


def alipay_request(merchant: Key) -> Json:
    order = {
        "out_trade_no": PAYMENT_ID,
        "total_amount": "19.90",
        "subject": "龙井茶 250克",
        "body": "茶&杯=1+1/套 100%",  # Signed as it is, before any URL encoding.
    }
    params = {  # Deliberately unsorted.
        "method": "alipay.trade.precreate",
        "app_id": ALIPAY_APP_ID,
        "format": "json",
        "charset": "utf-8",
        "sign_type": "RSA2",
        "timestamp": "2023-11-15 06:13:20",
        "version": "1.0",
        "notify_url": "https://shop.example/notify/alipay",
        "biz_content": compact(order),
    }
    content = alipay.get_sign_content(params)
    sign = alipay_sign(merchant, content)
    assert alipay.verify_with_rsa(merchant["public_base64"], content.encode(), sign)
    return {"params": params, "content": content, "sign": sign}


def alipay_reply(provider: Key) -> Json:
    trade = {
        "code": "10000",
        "msg": "Success",
        "out_trade_no": PAYMENT_ID,
        "trade_no": ALIPAY_TRADE_NO,
        "trade_status": "TRADE_SUCCESS",
        "total_amount": "19.90",
        "send_pay_date": "2023-11-15 06:13:20",
        "store_name": "西湖茶庄/一号店",
    }
    # The signature covers the escaped slash, which re-serialising would lose.
    signed = compact(trade).replace("/", "\\/")
    sign = alipay_sign(provider, signed)
    body = f'{{"alipay_trade_query_response":{signed},"sign":"{sign}"}}'

    # The SDK's parser is private. It raises on a bad signature, and expects the
    # per-thread state that signing a request would have set up.
    config = AlipayClientConfig()
    config.alipay_public_key = provider["public_base64"]
    client = DefaultAlipayClient(config)
    with patch("alipay.aop.api.DefaultAlipayClient.THREAD_LOCAL", logger=None, uuid=""):
        assert client._DefaultAlipayClient__parse_response(body.encode()) == signed
    return {"method": "alipay.trade.query", "body": body}


def alipay_notice(provider: Key) -> Json:
    fields = {
        "notify_type": "trade_status_sync",
        "notify_id": "2023111500222061320000000000000001",
        "notify_time": "2023-11-15 06:13:21",
        "app_id": ALIPAY_APP_ID,
        "seller_id": "2088000000000001",
        "out_trade_no": PAYMENT_ID,
        "trade_no": ALIPAY_TRADE_NO,
        "trade_status": "TRADE_SUCCESS",
        "total_amount": "19.90",
        "gmt_payment": "2023-11-15 06:13:20",
        "subject": "龙井茶 1+1 %41",  # Changes if it is URL-decoded twice.
        "charset": "utf-8",
        "version": "1.0",
    }
    # Unlike a request, a notification leaves sign_type out of the signed text.
    # The SDK has no notification parser, so that rule is applied here by hand.
    sign = alipay_sign(provider, alipay.get_sign_content(fields))
    body = urlencode({**fields, "sign_type": "RSA2", "sign": sign})

    received = dict(parse_qsl(body))
    del received["sign_type"]
    sign = received.pop("sign")
    content = alipay.get_sign_content(received).encode()
    assert alipay.verify_with_rsa(provider["public_base64"], content, sign)
    return {"body": body}


def wechat_sign(key: Key, *lines: object) -> str:
    """Sign the given lines, each ended by a line feed."""
    private = wechat.load_private_key(key["private_pkcs8_pem"])
    return wechat.rsa_sign(private, "".join(f"{line}\n" for line in lines))


def wechat_request(merchant: Key) -> Json:
    method, path = "POST", "/v3/pay/transactions/native"
    nonce = "593BEC0C930BF1AFEB40B4A08C8FB242"
    serial = "1DDE55AD98ED71D6EDD4A4A16996DE7B00000001"  # Of the merchant's certificate.
    order = {
        "appid": WECHAT_APP_ID,
        "mchid": WECHAT_MCHID,
        "description": "龙井茶 250克",
        "out_trade_no": PAYMENT_ID,
        "notify_url": "https://shop.example/notify/wechat",
        "amount": {"total": 1990, "currency": "CNY"},
    }
    body = compact(order)
    private = wechat.load_private_key(merchant["private_pkcs8_pem"])
    with patch("time.time", return_value=NOW):  # The SDK reads the clock itself.
        header = wechat.build_authorization(
            path, method, WECHAT_MCHID, serial, private, body, nonce
        )
    return {
        "method": method,
        "path": path,
        "timestamp": NOW,
        "nonce": nonce,
        "body": body,
        "mchid": WECHAT_MCHID,
        "serial_no": serial,
        "authorization": header,
    }


def wechat_jsapi(merchant: Key) -> Json:
    fields = {  # In signing order.
        "app_id": WECHAT_APP_ID,
        "timestamp": NOW,
        "nonce": "5K8264ILTKCH16CQ2502SI8ZNMTM67VS",
        "package": "prepay_id=wx15061320000000000000000000000001",
    }
    return {**fields, "pay_sign": wechat_sign(merchant, *fields.values())}


def wechat_notice(provider: Key) -> Json:
    api_v3_key, iv, aad = "throwaway0api0v30key0of032bytes0", "0123456789ab", "transaction"
    transaction = {
        "mchid": WECHAT_MCHID,
        "appid": WECHAT_APP_ID,
        "out_trade_no": PAYMENT_ID,
        "transaction_id": "4200000000202311150000000001",
        "trade_type": "NATIVE",
        "trade_state": "SUCCESS",
        "trade_state_desc": "支付成功",
        "bank_type": "OTHERS",
        "attach": "龙井茶 250克",
        "success_time": "2023-11-15T06:13:20+08:00",
        "payer": {"openid": "o000000000000000000000000001"},
        "amount": {"total": 1990, "payer_total": 1990, "currency": "CNY", "payer_currency": "CNY"},
    }
    plaintext = compact(transaction)
    sealed = b64(AESGCM(api_v3_key.encode()).encrypt(iv.encode(), plaintext.encode(), aad.encode()))
    event = {
        "id": "00000000-0000-5000-8000-000000000001",
        "create_time": "2023-11-15T06:13:20+08:00",
        "resource_type": "encrypt-resource",
        "event_type": "TRANSACTION.SUCCESS",
        "summary": "支付成功",
        "resource": {
            "original_type": "transaction",
            "algorithm": "AEAD_AES_256_GCM",
            "ciphertext": sealed,
            "associated_data": aad,
            "nonce": iv,
        },
    }
    body, nonce = compact(event), "C5AC7061FCCAB6BF3E254DCF98995B8C"
    signature = wechat_sign(provider, NOW, nonce, body)

    public = wechat.load_certificate(provider["certificate_pem"]).public_key()
    assert wechat.rsa_verify(NOW, nonce, body, signature, public)
    assert wechat.aes_decrypt(iv, sealed, aad, api_v3_key) == plaintext
    return {
        "api_v3_key": api_v3_key,
        "timestamp": NOW,
        "nonce": nonce,
        "serial": provider["certificate_serial"],
        "signature": signature,
        "body": body,
        "plaintext": plaintext,
    }


def main() -> None:
    merchant = new_key(with_certificate=False)
    provider = new_key(with_certificate=True)
    vectors = {
        "made_with": {package: version(package) for package in PACKAGES},
        "keys": {"merchant": merchant, "provider": provider},
        "stripe": stripe_webhook(),
        "alipay": {
            "request": alipay_request(merchant),
            "reply": alipay_reply(provider),
            "notice": alipay_notice(provider),
        },
        "wechat": {
            "request": wechat_request(merchant),
            "jsapi": wechat_jsapi(merchant),
            "notice": wechat_notice(provider),
        },
    }
    text = json.dumps(vectors, ensure_ascii=False, indent=2) + "\n"
    Path(__file__).with_name("vectors.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
