//! The command, as a user runs it.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use mq_signatures::pkcs8::DecodePublicKey;
use mq_signatures::signature::Verifier;
use mq_signatures::{AnySignature, AnyVerifyingKey, SchemeId};
use serde_json::Value;

struct Folder(tempfile::TempDir);

struct Outcome {
    status: i32,
    out: Vec<u8>,
    error: String,
}

impl Folder {
    /// With the key pair `a` of mayo-1, and the file `file` with its signature.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("file", "abc");
        folder.succeed("keygen --scheme mayo-1 --out a");
        folder.succeed("sign --key a.key file");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Words before the first that has no `=` set the environment.
    fn run(&self, line: &str, input: &[u8]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mqc"));
        command.current_dir(&self.0).env_remove("MQC_PASSPHRASE").env_remove("MQ_BACKEND");
        command.envs(line.split(' ').map_while(|word| word.split_once('=')));
        command.args(line.split(' ').skip_while(|word| word.contains('=')));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            out: output.stdout,
            error: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn succeed(&self, line: &str) -> String {
        let Outcome { status, out, error } = self.run(line, b"");
        assert_eq!((status, &*error), (0, ""), "{line}");
        String::from_utf8(out).unwrap()
    }

    fn fail(&self, line: &str, cause: &str) {
        let Outcome { status, error, .. } = self.run(line, b"");
        assert!(status == 2 && error.contains(cause), "{line}: {status} {error}");
    }

    fn json(&self, line: &str) -> Vec<Value> {
        serde_json::from_str(&self.succeed(line)).unwrap()
    }
}

#[test]
fn the_library_verifies_what_each_scheme_signs() {
    let folder = Folder::new();
    for scheme in SchemeId::ALL {
        folder.succeed(&format!("keygen --scheme {scheme} --out {scheme}.v1"));
        let public =
            AnyVerifyingKey::read_public_key_pem_file(folder.path(&format!("{scheme}.v1.pub")))
                .unwrap();
        for len in [0, 135, 136, 137, 300_000] {
            folder.write("file", vec![7; len]);
            folder.succeed(&format!("sign --key {scheme}.v1.key file"));
            public
                .verify(
                    &vec![7; len],
                    &AnySignature::try_from(&folder.read("file.sig")[..]).unwrap(),
                )
                .unwrap();
            assert_eq!(
                folder.succeed(&format!("verify --key {scheme}.v1.pub file")),
                "file: valid\n"
            );
        }
        let records =
            folder.json(&format!("inspect --json {scheme}.v1.key {scheme}.v1.pub file.sig"));
        assert!(records.iter().all(|record| record["scheme"] == scheme.name()));
        assert!(
            records[..2]
                .iter()
                .all(|record| record["fingerprint"] == public.fingerprint().to_string())
        );
        let derived = folder.succeed(&format!("public --key {scheme}.v1.key"));
        assert!(derived.as_bytes() == folder.read(&format!("{scheme}.v1.pub")));
    }
    assert!(folder.succeed("keygen --out default").contains(": uov-is "));
    folder.fail("keygen --scheme rainbow-ia --out b", "possible values: uov-is");
}

#[test]
fn the_worst_of_several_files_is_the_status() {
    let folder = Folder::new();
    folder.write("other", "def");
    folder.fail("sign --key a.key missing other", "missing: ");
    folder.succeed("verify --key a.pub file other");
    folder.write("other", "deg");
    let outcome = folder.run("verify --key a.pub other file", b"");
    assert_eq!((outcome.status, &outcome.out[..]), (1, &b"other: INVALID\nfile: valid\n"[..]));
    folder.fail("verify --key a.pub other missing file", "missing: ");
    folder.fail("verify --key a.pub a.pub", "a.pub.sig: ");
    folder.fail("verify --key a.pub file other --signature file.sig", "only one");
    folder.fail("sign --key a.key file other --out both.sig", "only one");
    folder.write("short.sig", [0; 96]);
    folder.fail(
        "verify --key a.pub file --signature short.sig",
        "short.sig: a mayo-1 signature has 464 bytes, but found 96",
    );
}

#[test]
fn standard_input_serves_once() {
    let folder = Folder::new();
    folder.write("piped.sig", folder.run("sign --key a.key", b"abc").out);
    folder.succeed("verify --key a.pub file --signature piped.sig");
    assert_eq!(folder.run("verify --key a.pub - --signature file.sig", b"abc").status, 0);
    assert_eq!(folder.run("verify --key a.pub - --signature file.sig", b"abd").status, 1);
    for len in [1 << 20, (3 << 20) + 1] {
        let long = Vec::from_iter((0..len).map(|i| (i % 251) as u8));
        folder.write("long.sig", folder.run("sign --key a.key", &long).out);
        folder.write("long", long);
        folder.succeed("verify --key a.pub long");
    }
    assert_eq!(folder.run("verify --key - file", &folder.read("a.pub")).status, 0);
    let outcome = folder.run("sign --key - -", &folder.read("a.key"));
    assert!(outcome.status == 2 && outcome.out.is_empty() && outcome.error.contains("only once"));
}

#[test]
fn nothing_of_value_is_overwritten() {
    let folder = Folder::new();
    let before = ["a.key", "a.pub", "file"].map(|name| folder.read(name));
    for line in
        ["keygen --out a", "sign --key a.key file --out a.key", "public --key a.key --out a.key"]
    {
        folder.fail(line, "a.key: it exists already; use --force");
    }
    folder.fail("sign --key a.key file --out ./file --force", "the file itself");
    folder.write("b.pub", "");
    folder.fail("keygen --out b", "b.pub: it exists already");
    folder.fail("keygen --out nowhere/c", "nowhere/c.key: ");
    assert!(["a.key", "a.pub", "file"].map(|name| folder.read(name)) == before);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 5);

    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = || folder.path("a.key").metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(mode(), 0o600);
        fs::set_permissions(folder.path("a.key"), PermissionsExt::from_mode(0o644)).unwrap();
        folder.succeed("keygen --out a --force");
        assert!(mode() == 0o600 && folder.read("a.key") != before[0]);
    }
}

#[test]
fn a_passphrase_comes_from_a_file_or_the_environment() {
    let folder = Folder::new();
    folder.write("words", "\u{feff}pässword\r\n");
    folder.succeed("keygen --scheme mayo-2 --out b --passphrase-file words");
    assert_eq!(folder.json("inspect --json b.key")[0]["kind"], "encrypted private key");
    assert_eq!(folder.json("inspect --json b.key --passphrase-file words")[0]["scheme"], "mayo-2");
    folder.succeed("MQC_PASSPHRASE=pässword sign --key b.key file");
    folder.succeed("verify --key b.pub file");
    folder.fail("MQC_PASSPHRASE=password sign --key b.key file", "b.key: the passphrase is wrong");
    folder.fail("MQC_PASSPHRASE= keygen --encrypt --out c", "the passphrase is empty");
}

#[test]
fn a_key_file_loads_or_has_its_cause_named() {
    let folder = Folder::new();
    for (name, line) in [("a.key", "sign --key edited file"), ("a.pub", "verify --key edited file")]
    {
        let text =
            format!("\u{feff}Here it is:\n\n{}\n", String::from_utf8(folder.read(name)).unwrap())
                .replace('\n', " \r\n");
        for bytes in
            [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
        {
            folder.write("edited", bytes);
            folder.succeed(line);
        }
        folder.write("edited", &text[..500]);
        folder.fail(line, "edited: the key is cut short");
        fs::File::create(folder.path("edited")).unwrap().set_len(1 << 36).unwrap();
        folder.fail(line, "edited: the file is larger than any key");
    }
    folder.fail("verify --key a.key file", "a.key: expected a public key, but found a private key");
    folder.fail("sign --key a.pub file", "a.pub: expected a private key, but found a public key");
    folder.fail("inspect file", "file: the file is not a key");
}

#[test]
#[cfg(unix)]
fn a_file_name_stays_text() {
    let (folder, name) = (Folder::new(), "é\x1b[2K\nx:\u{202e}valid");
    folder.write(name, "");
    folder.succeed(&format!("sign --key a.key {name}"));
    assert_eq!(
        folder.succeed(&format!("verify --key a.pub {name}")),
        "é\\u{1b}[2K\\nx:\\u{202e}valid: valid\n"
    );
    folder.fail(&format!("inspect {name}"), "é\\u{1b}[2K\\n");
    assert_eq!(
        folder.json(&format!("inspect --json {name}.sig"))[0]["file"],
        format!("{name}.sig")
    );
}

#[test]
fn schemes_and_speed_cover_every_kind_of_set() {
    let folder = Folder::new();
    let sets = folder.json("schemes --json");
    assert_eq!(sets.len(), 48);
    assert_eq!(
        sets[0].to_string(),
        r#"{"scheme":"uov-is","kind":"signature","status":"candidate","secret_key":32,"public_key":66576,"signature":96}"#
    );
    assert_eq!(folder.succeed("schemes").lines().count(), 1 + sets.len());

    let records = folder.json(
        "MQ_BACKEND=portable speed --json mayo-2 quad-256-20 entts-16-22 sflash-v2 3hfe-31-9",
    );
    let operations =
        Vec::from_iter(records.iter().map(|record| record["operation"].as_str().unwrap()))
            .join(" ");
    let with_maps = "keygen sign verify private-map public-map";
    let expected = format!(
        "keygen sign verify keystream keystream-batch {with_maps} {with_maps} keygen encrypt decrypt private-map public-map"
    );
    assert_eq!(operations, expected);
    for record in records {
        assert!(
            record["backend"] == "portable"
                && ["nanos", "cycles"].iter().all(|figure| record[figure].as_f64() > Some(0.0))
        );
    }
    folder.fail("speed uov", "no scheme is called \"uov\"");
    folder.fail("MQ_BACKEND=avx9 speed uov-is", "MQ_BACKEND");
    assert!(folder.succeed("completions bash").contains("mayo-1"));
}
