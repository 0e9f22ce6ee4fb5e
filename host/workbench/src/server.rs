//! Serves the page, and passes its requests to the thread that owns the simulation.

use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crossfeed_config::Diagnostic;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::oneshot;

use crate::bench::Message;
use crate::files::{keep, recall};
use crate::guard::{Address, Refusal, secret};

const MAX_MESSAGE: usize = 256 << 10;
const MAX_HEADERS: usize = 64 << 10;
const ADDRESS_FILE: &str = "address.json";

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

#[derive(rust_embed::Embed)]
#[folder = "page"]
#[exclude = "*.d.ts"]
struct Page;

/// A message, and where its answer goes, as JSON.
pub(crate) type Errand = (Message, oneshot::Sender<String>);

pub struct Server {
    address: Address,
    /// Set until the address has been announced.
    folder: Option<PathBuf>,
    pub(crate) errands: Receiver<Errand>,
}

impl Server {
    /// Listens on loopback. A process that takes another's place finds its port and token in `folder`.
    pub fn listen(port: u16, folder: &Path) -> Result<Server, Diagnostic> {
        let known: Option<Address> = recall(&folder.join(ADDRESS_FILE));
        let port = known.as_ref().map_or(port, |known| known.port);
        let cannot = |error: io::Error| match error.kind() {
            ErrorKind::AddrInUse => Diagnostic::error(format!("port {port} is in use"))
                .hint("choose another with `--port N`, or any free one with `--port 0`".to_owned()),
            _ => format!("cannot listen on port {port}: {error}").into(),
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?;
        let folder = known.is_none().then(|| folder.to_owned());
        let address = match known {
            Some(known) => known,
            None => Address {
                port: listener.local_addr().map_err(cannot)?.port(),
                token: secret().map_err(|error| format!("cannot make a token: {error}"))?,
            },
        };
        let (sender, errands) = channel();
        serve(listener, address.clone(), sender).map_err(cannot)?;
        Ok(Server { address, folder, errands })
    }

    /// The address to open, unless an earlier process has given it out. Its token is in the
    /// fragment, which a browser sends nowhere.
    pub fn announce(&mut self) -> Option<String> {
        keep(&self.folder.take()?.join(ADDRESS_FILE), &self.address);
        Some(format!("http://127.0.0.1:{}/#token={}", self.address.port, self.address.token))
    }
}

fn serve(listener: TcpListener, address: Address, errands: Sender<Errand>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let accept = async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of files, until some connections have timed out.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            _ = stream.set_nodelay(true);
            let (address, errands) = (address.clone(), errands.clone());
            tokio::spawn(async move {
                let service = hyper::service::service_fn(|request| async {
                    Ok::<_, Infallible>(finish(answer(request, &address, &errands).await))
                });
                let mut builder = http1::Builder::new();
                builder.timer(TokioTimer::new()).max_buf_size(MAX_HEADERS);
                _ = builder.serve_connection(TokioIo::new(stream), service).await;
            });
        }
    };
    std::thread::Builder::new().name("server".into()).spawn(move || runtime.block_on(accept))?;
    Ok(())
}

/// A body, and its type.
type Content = (Bytes, &'static str);

async fn answer(
    request: Request<Incoming>,
    address: &Address,
    errands: &Sender<Errand>,
) -> Result<Content, Refusal> {
    address.check_origin(request.headers())?;
    match (request.method(), request.uri().path()) {
        (&Method::POST, "/api") => address.check_token(request.headers())?,
        (&Method::GET, "/") => return file("index.html"),
        (&Method::GET, path) => return file(path.trim_start_matches('/')),
        _ => return Err((StatusCode::METHOD_NOT_ALLOWED, "it takes GET, or POST to /api")),
    }
    let too_large = (StatusCode::PAYLOAD_TOO_LARGE, "a message may have 256 kB");
    if request.body().size_hint().lower() > MAX_MESSAGE as u64 {
        return Err(too_large);
    }
    let body = Limited::new(request.into_body(), MAX_MESSAGE).collect().await.or(Err(too_large))?;
    let message = serde_json::from_slice(&body.to_bytes())
        .or(Err((StatusCode::BAD_REQUEST, "this is no message that the workbench knows")))?;
    let (sender, answer) = oneshot::channel();
    _ = errands.send((message, sender));
    let json = answer.await.or(Err((StatusCode::SERVICE_UNAVAILABLE, "the host is ending")))?;
    Ok((json.into(), "application/json"))
}

fn file(path: &str) -> Result<Content, Refusal> {
    let file = Page::get(path).ok_or((StatusCode::NOT_FOUND, "there is no such file"))?;
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok((file.data.into_owned().into(), kind))
}

fn finish(answer: Result<Content, Refusal>) -> Response<Full<Bytes>> {
    let (status, (body, kind)) = match answer {
        Ok(content) => (StatusCode::OK, content),
        Err((status, reason)) => (status, (reason.into(), "text/plain; charset=utf-8")),
    };
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", kind)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
