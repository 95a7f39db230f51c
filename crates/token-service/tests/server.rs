//! The program itself, over HTTP on a port of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use base64ct::{Base64UrlUnpadded, Encoding};
use chrono::Duration;
use mq_signatures::pkcs8::{EncodePrivateKey, LineEnding};
use mq_signatures::signature::{Keypair, Signer};
use mq_signatures::{Generate, SigningKey, uov::UovIs};
use token_service::{Subject, Tokens, Uov};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(key: &SigningKey<UovIs>) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        key.write_pkcs8_pem_file(&file, LineEnding::LF).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_token-service"));
        let process =
            command.args(["--port", "0", "--key"]).arg(file.path()).stdout(Stdio::piped()).spawn();
        let mut server = Self { process: process.unwrap(), address: String::new() };
        let line =
            BufReader::new(server.process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        server.address = line.strip_prefix("listening on http://").unwrap().into();
        server
    }

    /// The status and the body of the answer.
    fn request(&self, target: &str, header: &str, body: &str) -> (u16, String) {
        let (mut socket, mut answer, len) =
            (TcpStream::connect(&self.address).unwrap(), String::new(), body.len());
        let request =
            format!("{target} HTTP/1.0\r\n{header}\r\nContent-Length: {len}\r\n\r\n{body}");
        socket.write_all(request.as_bytes()).unwrap();
        socket.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn present(&self, token: &str) -> (u16, String) {
        self.request("GET /me", &format!("Authorization: Bearer {token}"), "")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn only_its_own_live_tokens_pass() {
    let (key, encode) = (SigningKey::<UovIs>::generate(), Base64UrlUnpadded::encode_string);
    let server = Server::start(&key);
    let alice = r#"{"sub":"alice \"A\"\r\n"}"#;
    let (status, token) = server.request("POST /token", "Content-Type: application/json", alice);
    assert_eq!((status, server.present(&token)), (200, (200, alice.into())));

    let refused = |token: &str, cause: &str| {
        let (status, body) = server.present(token);
        assert!(status == 401 && body.contains(cause), "{status} {body}");
    };
    let [header, claims, signature] = Vec::from_iter(token.split('.'))[..] else {
        panic!("{token}")
    };
    let other_claims = encode(br#"{"sub":"root","exp":99999999999}"#);
    refused(&format!("{header}.{other_claims}.{signature}"), "signature");
    refused(&format!("{header}.{claims}."), "signature");
    refused("", "no bearer token");
    refused("not.a.token", "");

    // These have good signatures, so only the name in the header can refuse them.
    let signed_as = |algorithm: &str| {
        let text = format!("{}.{claims}", encode(format!(r#"{{"alg":"{algorithm}"}}"#).as_bytes()));
        format!("{text}.{}", encode(key.sign(text.as_bytes()).as_ref()))
    };
    assert_eq!(server.present(&signed_as("UOV-Is")).0, 200);
    ["none", "EdDSA", "HS256"].iter().for_each(|name| refused(&signed_as(name), "algorithm"));
    refused(&format!("{}.{claims}.", encode(br#"{"alg":"none"}"#)), "algorithm");

    let issue = |secret: SigningKey<UovIs>, seconds| {
        let tokens =
            Tokens { algorithm: Uov, public: secret.verifying_key(), secret, key_id: "k".into() };
        tokens.issue(Subject { sub: "alice".into() }, Duration::seconds(seconds)).unwrap()
    };
    refused(&issue(key.clone(), -2), "expired");
    refused(&issue(SigningKey::generate(), 60), "signature");
}
