use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::kit::{OWN, Served};
use crate::support::Folder;

const STAGE: &str = r#"{"do": "lua", "text": "ship:stage()"}"#;

#[test]
fn only_its_own_page_with_the_token_can_drive_it() {
    let folder = Folder::new("");
    let (served, other) = (Served::start(&folder, ""), Served::start(&folder, ""));
    assert!(served.token.len() == 32 && served.token != other.token);
    let swap = |from: &str, to: &str| OWN.replace(from, to);
    for (status, headers) in [
        (401, swap("\nAuthorization: Bearer TOKEN", "")),
        (401, swap("TOKEN", "")),
        (401, swap("TOKEN", &served.token[..31])),
        (401, swap("TOKEN", "TOKEN0")),
        (401, swap("TOKEN", &other.token)),
        (403, swap("http://127.0.0.1:PORT", "http://example.test")),
        (403, swap("http://127.0.0.1:PORT", &format!("http://127.0.0.1:{}", other.port))),
        (403, swap("http://127.0.0.1:PORT", "null")),
        (403, swap("127.0.0.1", "example.test")),
        (403, swap("127.0.0.1", "localhost.example.test")),
        (403, swap("Host: 127.0.0.1:PORT\n", "")),
    ] {
        assert_eq!(served.post(&headers, STAGE).0, status, "{headers}");
    }
    assert_eq!(served.exchange("GET / HTTP/1.1\nHost: example.test", "").0, 403);
    assert_eq!(served.look()["vessel"]["next_stage"], 3);
    assert_eq!(served.post(&swap("127.0.0.1", "localhost"), STAGE).0, 200);
    assert_eq!(served.look()["vessel"]["next_stage"], 2);
}

#[test]
fn it_serves_its_page_and_no_other_file() {
    let folder = Folder::new("--- secret.js\nsecret");
    let served = Served::start(&folder, "");
    let get =
        |path: &str| served.exchange(&format!("GET {path} HTTP/1.1\nHost: localhost:PORT"), "");
    let (status, page) = get("/");
    assert!(
        status == 200
            && page.contains("default-src 'self'")
            && page.contains("frame-ancestors 'none'")
    );
    assert!(!page.contains(&served.token) && !page.contains("access-control-allow"));
    assert!(get("/main.js").1.contains("text/javascript"));
    for path in ["/secret.js", "/../Cargo.toml", "/%2e%2e/Cargo.toml", "/api"] {
        assert_eq!(get(path).0, 404, "{path}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_loopback_alone() {
    let folder = Folder::new("");
    let served = Served::start(&folder, "");
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let listens_at =
        |address| sockets.contains(&format!(": {address}:{:04X} 00000000:0000 0A", served.port));
    assert!(listens_at("0100007F") && !listens_at("00000000"));
}

#[test]
fn messages_that_are_too_large_or_malformed_are_refused_and_it_goes_on() {
    let folder = Folder::new("");
    let served = Served::start(&folder, "");
    let _idle = TcpStream::connect(("127.0.0.1", served.port)).unwrap();
    let head = format!("POST /api HTTP/1.1\n{OWN}");
    assert_eq!(served.exchange(&format!("{head}\nContent-Length: 999999999999"), "").0, 413);
    let chunk = format!("{:x}\r\n{}", (256 << 10) + 1, " ".repeat((256 << 10) + 1));
    assert_eq!(served.exchange(&format!("{head}\nTransfer-Encoding: chunked"), &chunk).0, 413);
    assert_eq!(served.exchange(&format!("{head}\nPadding: {}", "x".repeat(200 << 10)), "").0, 431);
    for body in
        ["", "{", r#"{"do": "explode"}"#, r#"{"do": "warp", "warp": "x"}"#, &"[".repeat(9999)]
    {
        assert_eq!(served.post(OWN, body).0, 400, "{body}");
    }
    for (op, args, error) in [
        ("part:teleport", json!([]), "unknown operation"),
        ("vessel:stage", json!([]), "not on a vessel"),
        ("vessel:stage", json!([{ "$vessel": 999_999 }]), "has been removed"),
        ("tank.amount", json!([{ "$tank": 999_999 }, 1]), "has been removed"),
        ("world.time", json!([{ "$world": 0 }, 1]), "unknown operation"),
        ("world.pressure", json!([{ "$world": 0 }, -1]), "pressure"),
    ] {
        let refusal = served.perform(op, args, false).unwrap_err();
        assert!(refusal.contains(error), "{refusal}");
    }
    assert!(served.ask(json!({ "do": "warp", "warp": 0 })).is_err());
    let stale = served.ask(json!({ "do": "perform", "run": "another", "calls": [] }));
    assert!(stale.unwrap_err().contains("restarted"));
    assert_eq!(served.lua("1 + 1"), "2");
}

#[test]
fn it_writes_only_in_its_folder_and_over_nothing_unasked() {
    let (folder, outside) = (Folder::new("--- notes.sfs\nmy notes"), Folder::new(""));
    let served = Served::start(&folder, "").hold();
    let save = |path: &str, overwrite| {
        served.perform("world:save", json!([{ "$world": 0 }, path]), overwrite)
    };
    let name = outside.path("").file_name().unwrap().to_str().unwrap().to_owned();
    let mut escapes =
        vec![format!("../{name}/a.sfs"), outside.path("a.sfs").to_str().unwrap().into()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.path(""), folder.path("link")).unwrap();
        escapes.push("link/a.sfs".into());
    }
    for path in escapes {
        assert!(save(&path, true).unwrap_err().contains("outside"), "{path}");
    }
    assert_eq!(std::fs::read_dir(outside.path("")).unwrap().count(), 0);
    assert!(save("init.lua", true).unwrap_err().contains("must end in .sfs"));
    assert!(save("notes.sfs", true).unwrap_err().contains("will not be overwritten"));

    save("a.sfs", false).unwrap();
    let first = folder.read("a.sfs");
    served.lua("ship:stage()");
    assert!(save("a.sfs", false).unwrap_err().contains("exists already"));
    assert!(served.lua("world:save('a.sfs')").contains("exists already"));
    assert_eq!(folder.read("a.sfs"), first);
    save("a.sfs", true).unwrap();
    assert_ne!(folder.read("a.sfs"), first);
    assert!(served.lua("world:save('a.sfs')").contains("exists already"));
}

#[test]
fn a_port_in_use_and_a_broken_vessel_get_clear_messages() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, folder) = (
        taken.local_addr().unwrap().port(),
        Folder::new("--- v.toml\n[[part]]\nid = 'a'\nname = 'tank401'"),
    );
    let output = folder.run(&format!("serve --port {port}")).exits(1);
    assert_eq!(output.says(&[&format!("port {port} is in use"), "--port 0"]).stdout, "");
    folder.run("serve --port 0 v.toml").exits(1).says(&["tank401", "v.toml:3"]);
    folder.run("serve --port 0 missing.toml").exits(2);
}
