//! A server that a test starts, and the requests that the tests send to it.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::common::program::{Program, nim};
use crate::common::running::Running;

pub const HOST: &str = "Host: 127.0.0.1:PORT\r\n";

pub struct Server {
    /// It is killed when this is dropped. The lock only lets threads share a server.
    _process: Mutex<Running>,
    port: u16,
    pub token: String,
}

pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(args: &str) -> Self {
        Self::of(nim(args))
    }

    /// The server of `program`, which is `nim` or an example that runs it.
    pub fn of(program: Program) -> Self {
        let mut process = program.args(["--gui", "--no-open"]).start();
        let address = process.until("http").remove(0);
        let rest =
            address.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix('/'));
        let (port, token) = rest.and_then(|rest| rest.split_once('/')).unwrap();
        Self { _process: Mutex::new(process), port: port.parse().unwrap(), token: token.to_owned() }
    }

    /// Sends `headers` as they are, with `PORT` and `TOKEN` filled in.
    pub fn send(&self, request: &str, headers: &str, body: &[u8]) -> Response {
        let head = format!(
            "{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let head = head.replace("PORT", &self.port.to_string()).replace("TOKEN", &self.token);
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let mut text = Vec::new();
        // A server that refuses a request may hang up on the rest of it.
        let _ = stream.write_all(&[head.as_bytes(), body].concat());
        let _ = stream.read_to_end(&mut text);
        let text = String::from_utf8(text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn get(&self, path: &str) -> Response {
        self.send(&format!("GET {path}"), HOST, b"")
    }

    pub fn post(&self, action: &str, body: &[u8]) -> Response {
        self.send(&format!("POST /TOKEN/api/{action}"), HOST, body)
    }

    pub fn ask(&self, action: &str, body: Value) -> Value {
        let response = self.post(action, body.to_string().as_bytes());
        assert_eq!(response.status, 200, "{}", response.body);
        serde_json::from_str(&response.body).unwrap()
    }

    /// A request that has no fields.
    pub fn act(&self, action: &str) -> Value {
        self.ask(action, json!({}))
    }

    /// The view, as soon as it is as wanted.
    pub fn view_when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut view = self.act("view");
        while !is_wanted(&view) {
            view = self.ask("watch", json!({ "viewId": view["viewId"] }));
        }
        view
    }

    /// The view once the computer has moved, or a replay is judged.
    pub fn settled(&self) -> Value {
        self.view_when(|view| view["busy"] == false)
    }

    pub fn open(&self, address: &str) -> Value {
        self.ask("open", json!({ "address": address }))
    }

    pub fn play(&self, played: &str) -> Value {
        self.ask("move", json!({ "move": played, "positionId": self.settled()["positionId"] }))
    }

    pub fn new_game(&self, changes: Value) -> Value {
        let mut entries = self.act("setup")["setup"].take();
        entries.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        self.ask("new", entries)
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The message of a reply that must be a refusal.
#[track_caller]
pub fn refusal(reply: &Value) -> &str {
    reply["refusal"]["message"].as_str().unwrap_or_else(|| panic!("no refusal: {reply}"))
}

pub fn heaps(view: &Value) -> String {
    list(&view["heaps"]).iter().map(|heap| text(&heap["size"])).collect::<Vec<_>>().join(" ")
}
