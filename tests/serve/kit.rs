//! Starts `crossfeed serve` on loopback, and talks to it as its page does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::Folder;

pub struct Served {
    pub port: u16,
    pub token: String,
    child: Child,
}

impl Served {
    pub fn start(folder: &Folder, words: &str) -> Served {
        let mut command = folder.command(&format!("serve --port 0 {words}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        let rest = address.trim().strip_prefix("http://127.0.0.1:").expect("it prints its address");
        let (port, token) = rest.split_once("/#token=").unwrap();
        Served { port: port.parse().unwrap(), token: token.into(), child }
    }

    /// The status and all else of the response to a request's first lines and its body.
    pub fn exchange(&self, head: &str, body: &str) -> (u16, String) {
        self.try_exchange(head, body).expect("it answers")
    }

    fn try_exchange(&self, head: &str, body: &str) -> Option<(u16, String)> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).ok()?;
        let head = head.replace("PORT", &self.port.to_string()).replace("TOKEN", &self.token);
        // A server that refuses may close before it has read all.
        _ = write!(stream, "{}\r\nConnection: close\r\n\r\n{body}", head.replace('\n', "\r\n"));
        let mut response = Vec::new();
        _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        Some((response.get(9..12)?.parse().unwrap(), response))
    }

    pub fn post(&self, headers: &str, body: &str) -> (u16, String) {
        self.exchange(&post_head(headers, body), body)
    }

    /// The message's result, or its error.
    pub fn ask(&self, message: Value) -> Result<Value, String> {
        let (status, response) = self.post(OWN, &message.to_string());
        assert_eq!(status, 200, "{response}");
        let answer: Value =
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        answer["error"].as_str().map_or(Ok(answer["result"].clone()), |error| Err(error.into()))
    }

    pub fn look(&self) -> Value {
        self.ask(json!({ "do": "look", "full": true })).unwrap()
    }

    /// `None` while one process hands over to the next.
    pub fn try_look(&self) -> Option<Value> {
        let body = r#"{ "do": "look" }"#;
        let (_, response) = self.try_exchange(&post_head(OWN, body), body)?;
        let mut answer: Value = serde_json::from_str(response.split_once("\r\n\r\n")?.1).ok()?;
        answer.get_mut("result").map(Value::take)
    }

    pub fn perform(&self, op: &str, args: Value, overwrite: bool) -> Result<Value, String> {
        let (run, calls) = (&self.look()["run"], json!([{ "op": op, "args": args }]));
        self.ask(json!({ "do": "perform", "run": run, "calls": calls, "overwrite": overwrite }))
    }

    /// What a line of Lua gave or failed with, or else the last line of the log.
    pub fn lua(&self, text: &str) -> String {
        self.ask(json!({ "do": "lua", "text": text })).unwrap();
        // The story of an earlier staging may be logged after it.
        let log = self.look()["log"].take();
        let lines = log.as_array().unwrap();
        let mut since = lines.iter().rev().take_while(|line| line["kind"] != "input");
        let outcome = since.find(|line| line["kind"] == "answer" || line["kind"] == "error");
        outcome.or(lines.last()).unwrap()["text"].as_str().unwrap().into()
    }

    pub fn last_logged(&self) -> String {
        self.look()["log"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap().into()
    }

    /// Pauses at time 0.
    pub fn hold(self) -> Served {
        for message in [json!({ "do": "pause", "paused": true }), json!({ "do": "revert" })] {
            self.ask(message).unwrap();
        }
        self
    }
}

fn post_head(headers: &str, body: &str) -> String {
    format!("POST /api HTTP/1.1\n{headers}\nContent-Length: {}", body.len())
}

/// The headers that the page sends.
pub const OWN: &str =
    "Host: 127.0.0.1:PORT\nOrigin: http://127.0.0.1:PORT\nAuthorization: Bearer TOKEN";

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
