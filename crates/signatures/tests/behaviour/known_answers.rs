//! The published digests of NIST's known-answer records.
//!
//! "single" and "all" are from `tests/KATs/sig/kats.json` of open-quantum-safe/liboqs, commit
//! 00c9aba. "rsp" is from `SHA256SUMS` of pqov/pqov, commit f82ec0a.

use mq_signatures::signature::{Keypair, RandomizedSigner, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIII, UovIp, UovIs, UovScheme, UovV};
use mq_signatures::{Generate, SigningKey, VerifyingKey};
use mq_testing::Drbg;
use mq_testing::kat::{Answer, digests};
use mq_testing::model::uov::Uov;

const FORMATS: [&str; 3] = ["classic", "pkc", "pkc-skc"];

/// For each of [`FORMATS`], the digests "single", "all" and "rsp".
type Published = [[&'static str; 3]; 3];

/// Exports the keys in `format`, and signs and verifies with what was exported.
fn answer<S: UovScheme>(format: &str, rng: &mut Drbg, message: &[u8]) -> Answer {
    let key = SigningKey::<S>::generate_from_rng(rng);
    let public = key.verifying_key();
    let public_key = if format == "classic" { public.to_classic() } else { public.to_vec() };
    let secret_key =
        if format == "pkc-skc" { key.seed().to_vec() } else { key.to_classic().to_vec() };

    let signature = match format {
        "pkc-skc" => mq_signatures::sign::<S, _>(&secret_key, message, rng).unwrap(),
        _ => SigningKey::<S>::from_classic(&secret_key).unwrap().sign_with_rng(rng, message),
    };
    match format {
        "classic" => {
            let classic = ClassicVerifyingKey::<S>::try_from(&public_key[..]).unwrap();
            assert!(classic.to_vec() == public_key);
            classic.verify(message, &signature).unwrap();
        }
        "pkc" => VerifyingKey::<S>::try_from(&public_key[..])
            .unwrap()
            .verify(message, &signature)
            .unwrap(),
        _ => mq_signatures::verify::<S>(&public_key, message, signature.as_ref()).unwrap(),
    }
    Answer { public_key, secret_key, signed_message: [message, signature.as_ref()].concat() }
}

fn first_record<S: UovScheme>(published: &Published) {
    crate::common::on_quick_backends::<S>(|| {
        for (format, [single, ..]) in FORMATS.iter().zip(published) {
            let found = digests("", 1, |rng, message| answer::<S>(format, rng, message));
            assert_eq!(found.single, *single, "{format}");
        }
    });
}

fn all_records<S: UovScheme>(name: &str, published: &Published) {
    for (format, expected) in FORMATS.iter().zip(published) {
        let found = digests(&format!("{name}-{format}"), 100, |rng, message| {
            answer::<S>(format, rng, message)
        });
        assert_eq!([found.single, found.all, found.rsp], *expected, "{format}");
    }
}

/// The oracle of the other tests has to pass too.
fn first_record_of_the_model(set: Uov, published: &Published) {
    let found = digests("", 1, |rng, message| {
        let keys = set.key_pair(&Generate::generate_from_rng(rng));
        let signature = keys.sign(message, &Generate::generate_from_rng(rng)).unwrap();
        assert!(keys.verify(message, &signature) && !keys.verify(b"another", &signature));
        Answer {
            public_key: keys.classic_public_key(),
            secret_key: keys.classic_secret_key(),
            signed_message: [message, &signature].concat(),
        }
    });
    assert_eq!(found.single, published[0][0]);
}

macro_rules! known_answers {
    ($($module:ident: $set:ident, $model:expr, $name:literal, $published:expr;)*) => {$(
        mod $module {
            use super::*;

            const PUBLISHED: Published = $published;

            #[test]
            fn single() {
                first_record::<$set>(&PUBLISHED);
            }

            #[test]
            fn model() {
                first_record_of_the_model($model, &PUBLISHED);
            }

            #[test]
            #[ignore = "hashes gigabytes"]
            fn all() {
                all_records::<$set>($name, &PUBLISHED);
            }
        }
    )*};
}

known_answers! {
    uov_is: UovIs, Uov::IS, "OV(16,160,64)", [
        [
            "dced6dd2c556663d48f579d5ea78e918c4eb46ecdbfcf418d83fbc9d2e6b5273",
            "6726101131edf60cfc1602bac6d556c757fe4d29e945a6916474a307cee06bc7",
            "009a5a002c1e385055e596cb1d2a5100718770378255a15fa08884f6cb84e00d",
        ],
        [
            "fdbbb8d6b726061f53e101cc88e4f3073def852724c7b7a01ea686599132ccea",
            "726b3e50e8fd53cc51f7a9966264062fd1a0824dcc13060bf388b632296c12cf",
            "5a8219aaed55759825e86b78991fcb25d09985aaa9ffbb0001b2e6e0c9c5a944",
        ],
        [
            "6fe28b2d1a7186c9d826a33f770eea02976b429219a21f812e5db599f5b71a80",
            "9b5351ed9d4423b1cc1746bdcf9ac19db8f367afb6ef57e963fff35e3031e316",
            "461679a78490f47c7b5b91024868828274946a798d55d52718166ab882155ed4",
        ],
    ];
    uov_ip: UovIp, Uov::IP, "OV(256,119,45)", [
        [
            "ffe0051c8cd026ee891e0bc51dbf2e023c650d812b92745f34eb1d869e3cacc7",
            "30a9e18f3778295c619300746adc3c3bf669be7d48239469a04ff5246620fc59",
            "0ff65c2284215009dfecf873128d6dafa35d4b73d1873da27c9eb87a36a478dd",
        ],
        [
            "c5cd5001d5345e3afe5060b48a40b699200328adf3e39e6f2ad75f77c9e5fbc7",
            "9d4c338e6a56e564d841c078c09b4dfcd37aaf29718f098a29741c50ff6e609b",
            "cf1de4ef6b4ec3476b36889b355423fa1dc01f18853d239fea5925028153f592",
        ],
        [
            "d7cb3b169a4b5170da8836721adc18ac146e5f504356552d800e7d8cc0d7fc8a",
            "02a23b8febb8feaf629cd85bd629a2dff6f0da5fd40e29c3765faa963eb6eee8",
            "8249d5c417e8b7fc906102244f1339f0e8a95a875777e08272d8b648c6204a98",
        ],
    ];
    uov_iii: UovIII, Uov::III, "OV(256,193,72)", [
        [
            "0ceae3bbfdb864b351df84980842668e47e23901f26d4d2b08ac02946b31141f",
            "de0b4e52c1617aedb00479819960b27e1fbc1af57112be7f94df3c7c831b230d",
            "908facfe4f24e549693cbb67507c14a07fab8f0f8cf5d654998a19d27567eecc",
        ],
        [
            "a26697d73fb116c1245e8ab935d0d744e30c36b8d857ff945390bce13b7fdd69",
            "5eb1f6598a784432f2a42298cd5e478acddd7acafd8e722bb3c911ae9175edec",
            "a03105ede4ed28ab5fea8d477768066022da2a5fc81341b1b300c791ef7ac288",
        ],
        [
            "d3614478d2c5fc991e84e1e6aa4b7732e83be9c8cae61d7b8abd0ee7dd59a6f4",
            "366c037d8285c1d7913f0db363cf3cd57afdacc7d64de8b506a17dce96b95d38",
            "17db0e5c11722f22707cb1af77b8883007ff7f20beb309f4ebb294cffb3d4839",
        ],
    ];
    uov_v: UovV, Uov::V, "OV(256,259,96)", [
        [
            "fb358823d4c24db3e806de1178b68c2957474f431cc87999699ef97afd340182",
            "5ea25ff21bc707d8d3755ff3d3fb30400a57f5f2e3e9bc37aca5c2cc3817fea1",
            "5bb6ce23a48242e941ed39a28df90d600f5c7b8a00f4150eba04a778d6f2eda9",
        ],
        [
            "a88107084d9d2514c398917cdf8ecc5c27ef1ce11d87e036b328b144fdb8d264",
            "63636500ab96a75c4bf59089d23b0447687d171fa6096d12b21e306a3c7f9db4",
            "7f15d71bafdf154dbd2fe2daacf1307179d905434a21f58009e5dc4deb17bdcd",
        ],
        [
            "38c8e18ffe94cdc331294cb05b0e28b8b0cc7903db5331cee4c88cb84e61450a",
            "31aebc803483ef47be9e0249e9105a08a8f1660bf0d6eca5051221fc04477e05",
            "0c363914e0f78e50b55fec7bba373a6a37de40be3094a987ad31186d20a9beac",
        ],
    ];
}
