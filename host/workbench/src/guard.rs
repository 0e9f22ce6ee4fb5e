//! Keeps other web pages, and other users of the machine, from driving the host.

use hyper::StatusCode;
use hyper::header::{AUTHORIZATION, HOST, HeaderMap, ORIGIN};
use serde::{Deserialize, Serialize};

pub(crate) type Refusal = (StatusCode, &'static str);

/// Where one run of the command is found, and the secret that opens it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Address {
    pub port: u16,
    pub token: String,
}

/// 128 random bits.
pub(crate) fn secret() -> Result<String, getrandom::Error> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

impl Address {
    /// A foreign `Host` is a name that someone has pointed at loopback, to pass for this origin.
    pub fn check_origin(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        // The port is left out, so that a tunnel may use another.
        let name = host.split_once(':').map_or(host, |(name, _)| name);
        if !["127.0.0.1", "localhost"].contains(&name) {
            return Err((
                StatusCode::FORBIDDEN,
                "the workbench answers only as 127.0.0.1 or localhost",
            ));
        }
        match headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}")) {
            true => Ok(()),
            false => Err((StatusCode::FORBIDDEN, "the workbench answers only its own page")),
        }
    }

    pub fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let given = headers.get(AUTHORIZATION).map_or(&[][..], |value| value.as_bytes());
        let wanted = format!("Bearer {}", self.token);
        // Every byte is compared, so that the time taken tells nothing.
        let differences = given.iter().zip(wanted.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        match differences == 0 && given.len() == wanted.len() {
            true => Ok(()),
            false => {
                Err((StatusCode::UNAUTHORIZED, "open the address that `crossfeed serve` printed"))
            }
        }
    }
}
