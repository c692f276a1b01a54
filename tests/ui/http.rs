//! The page's server, and whom it turns away. Every connection is to a server that the test started.

use std::net::{Ipv4Addr, TcpListener};

use super::assert_has;
use super::server::{HOST, Response, Server};
use crate::common::program::nim;

#[test]
fn only_our_own_host_and_origin_are_answered() {
    let server = Server::start("");
    for (headers, status) in [
        (HOST, 200),
        ("Host: LocalHost:PORT\r\nOrigin: http://localhost:PORT\r\n", 200),
        ("", 403),
        ("Host: rebound.example:PORT\r\n", 403),
        ("Host: 127.0.0.1.rebound.example:PORT\r\n", 403),
        ("Host: 127.0.0.1\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://site.example\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1:1\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: null\r\n", 403),
    ] {
        for request in ["GET /TOKEN/", "POST /TOKEN/api/view"] {
            assert_eq!(server.send(request, headers, b"").status, status, "{request} {headers}");
        }
    }
}

#[test]
fn nothing_is_served_without_the_token_and_each_server_has_its_own() {
    let (server, other) = (Server::start(""), Server::start(""));
    for token in ["", "TOKEN0", &server.token[..31], &other.token] {
        let response = server.send(&format!("POST /{token}/api/view"), HOST, b"");
        assert_eq!(response.status, 403, "{token}");
    }
    let front = server.get("/");
    assert_has(&front.body, "address that nim --gui printed");
    assert!(!front.body.contains(&server.token) && !front.head.contains(&server.token));
    assert_eq!(server.get("/TOKEN").status, 307);
}

#[test]
fn a_request_names_no_file_and_no_command() {
    let server = Server::start("");
    for path in ["Cargo.toml", "../Cargo.toml", "..%2FCargo.toml", "page/main.js", "types.d.ts"] {
        assert_eq!(server.get(&format!("/TOKEN/{path}")).status, 404, "{path}");
    }
    let entries = r#"{"heaps":"1","game":"nim","play":"normal","first":"h","depth":"1","skill":"1","eval":"none""#;
    assert_eq!(server.post("new", format!("{entries}}}").as_bytes()).status, 200);
    for extra in ["engine", "record"] {
        assert_eq!(
            server.post("new", format!(r#"{entries},"{extra}":"x"}}"#).as_bytes()).status,
            400
        );
    }
}

#[test]
fn malformed_and_oversized_requests_are_refused_and_the_server_goes_on() {
    let server = Server::start("");
    assert_eq!(server.post("move", b"{").status, 400);
    assert_eq!(server.post("seek", br#"{"ply":-1}"#).status, 400);
    assert_eq!(server.post("nothing", b"{}").status, 400);
    assert_eq!(server.get("/TOKEN/api/undo").status, 405);
    assert_eq!(server.post("replay-open", &vec![b' '; (4 << 20) + 1]).status, 413);
    assert_eq!(server.post("view", b"").status, 200);
}

#[test]
fn the_page_is_light_and_loads_nothing_from_outside() {
    let server = Server::start("");
    let page = server.get("/TOKEN/");
    assert_has(&page.head, "content-security-policy: default-src 'self'");
    let links = page.body.split(r#"href=""#).skip(1).map(|rest| rest.split('"').next().unwrap());
    let files: Vec<Response> = links.map(|name| server.get(&format!("/TOKEN/{name}"))).collect();
    assert!(files.len() > 10 && files.iter().all(|file| file.status == 200));
    assert!(page.body.len() + files.iter().map(|file| file.body.len()).sum::<usize>() < 150 << 10);
}

#[test]
fn a_name_in_the_first_view_stays_text() {
    let server = Server::start("");
    let record = r#"{"format":1,"match":"0","index":0,"game":"nim","play":"normal","heaps":[0],"p1":"</script><b>","p2":"b","moves":[],"winner":"p2","termination":"normal"}"#;
    server.post("replay-open", record.as_bytes());
    let page = server.get("/TOKEN/").body;
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let view: serde_json::Value = rest.split('<').next().unwrap().parse().unwrap();
    assert_eq!(view["players"][0], "</script><b>");
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    let run = nim(&format!("--gui --no-open --port {port}")).run();
    run.says(&format!("port {port} is in use"));
    assert_eq!((run.status, run.stdout.as_str()), (Some(1), ""));
}
