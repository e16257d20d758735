//! The frame of every stored file: one line of JSON that starts with its format and version, then
//! one with that line's SHA-256.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

/// Why a stored file cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Empty,
    OtherFormat,
    Damaged,
    LaterVersion,
}

pub(super) fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

pub trait Sealed: Serialize + DeserializeOwned {
    const FORMAT: &str;
    const VERSION: u32;

    fn seal(&self) -> Vec<u8> {
        let fields = serde_json::to_string(self).expect("its keys are text");
        let line = format!("{}{},{}", head(Self::FORMAT), Self::VERSION, &fields[1..]);
        format!("{line}\n{}\n", sha256(&line)).into_bytes()
    }

    fn unseal(bytes: &[u8]) -> Result<Self, Flaw> {
        let head = head(Self::FORMAT);
        if !bytes.starts_with(head.as_bytes()) {
            return Err(if bytes.is_empty() { Flaw::Empty } else { Flaw::OtherFormat });
        }
        let text = str::from_utf8(bytes).map_err(|_| Flaw::Damaged)?;
        let line = match text.lines().collect::<Vec<_>>()[..] {
            [line, sum] if sha256(line) == sum => line,
            _ => return Err(Flaw::Damaged),
        };
        let fields =
            line.strip_prefix(&format!("{head}{},", Self::VERSION)).ok_or(Flaw::LaterVersion)?;
        serde_json::from_str(&format!("{{{fields}")).map_err(|_| Flaw::Damaged)
    }
}

fn head(format: &str) -> String {
    format!("{{\"format\":\"{format}\",\"version\":")
}
