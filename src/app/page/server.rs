//! The host of `nim --gui`: a server on loopback, which holds the [`Page`] and runs its jobs on a
//! thread. The game is in the server, so a reload keeps it, and every window shows the same one.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request as HttpRequest, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::Page;
use super::jobs::{Command, Job, Report, Worker};
use crate::app::files::Recorder;
use crate::app::play::opponent::Opponent;
use crate::app::play::session::EngineProfile;
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, warn};
use crate::search::Cancel;

/// The most bytes in a request, which holds the largest position, or some thousands of records.
const MAX_BODY: usize = 4 << 20;

/// The page loads nothing from elsewhere, runs no inline script, and tells nobody its address.
const POLICIES: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("assets/", $name)))),*] };
}

/// The page's files are part of the binary, and a request can name only those that are listed.
const SCRIPTS: &[(&str, &str)] = embedded! {
    "address.js" "board.js" "client.js" "dom.js" "draft.js" "hint.js" "main.js" "moves.js" "rows.js"
    "setup.js" "transport.js" "tree.js" "tree-panel.js"
};
/// Served together as `style.css`, in this order.
const STYLES: &[(&str, &str)] = embedded! { "page.css" "board.css" "tree.css" };

/// Prints the page's address, opens a browser on it if asked to, and serves it until a signal ends
/// the process. Port 0 is any that is free.
pub fn serve(
    mut opponent: Opponent,
    recorder: Option<Recorder>,
    port: u16,
    open: bool,
) -> Result<(), Failure> {
    let failed = |error: io::Error| Failure::Failed(format!("cannot serve the page: {error}"));
    signals::catch(Exit::AtOnce);
    let listener = listen(port)?;
    let guard = Guard::new(listener.local_addr().map_err(failed)?.port()).map_err(failed)?;
    let profile = if opponent.is_ours() { EngineProfile::builtin() } else { opponent.start()? };
    let page = Page::new(opponent.session(profile, recorder));
    let host = Host::start(page, Some(opponent).filter(|it| !it.is_ours())).map_err(failed)?;

    let address = guard.address();
    writeln!(io::stdout(), "{address}")?;
    let _ = writeln!(io::stderr(), "The game is at that address. Ctrl-C stops the server.");
    if open {
        std::thread::spawn(move || {
            if let Err(error) = open::that(address) {
                log::debug!("opening a browser: {error}");
                warn("no browser could be opened, so open the address yourself");
            }
        });
    }
    run(listener, router(host, guard)).map_err(failed)
}

fn listen(port: u16) -> Result<TcpListener, Failure> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => format!("port {port} is in use"),
            _ => format!("cannot listen on port {port}: {error}"),
        };
        Failure::Failed(format!("{cause}; choose another, or leave out --port to get a free one"))
    })
}

fn run(listener: TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // Answers are small, and must not wait to be sent with the next.
        let listener =
            tokio::net::TcpListener::from_std(listener)?.tap_io(|tcp| drop(tcp.set_nodelay(true)));
        axum::serve(listener, router).await
    })
}

fn router(host: Arc<Mutex<Host>>, guard: Guard) -> Router {
    // The page's own addresses are relative, so its address must end in a slash.
    let with_slash = async |Path(token): Path<String>| Redirect::temporary(&format!("/{token}/"));
    Router::new()
        .route("/{token}", get(with_slash))
        .route("/{token}/", get(index))
        .route("/{token}/{name}", get(file))
        .route("/{token}/api/{action}", post(answer))
        .with_state(host)
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(from_fn_with_state(Arc::new(guard), admit))
}

/// The page. So that the board waits for no further round trip, it lists its modules, which the
/// browser then fetches all at once, and holds its first view.
async fn index(State(host): State<Arc<Mutex<Host>>>) -> Result<Html<String>, Rejection> {
    let view = ask(host, "view".to_owned(), Bytes::new()).await?;
    let link = |(name, _): &(&str, &str)| format!(r#"<link rel="modulepreload" href="{name}">"#);
    let links: String = SCRIPTS.iter().map(link).collect();
    // Without a `<`, no name in the view can end its element.
    let view = view.replace('<', r"\u003c");
    let head = format!(r#"{links}<script id="first-view" type="application/json">{view}</script>"#);
    Ok(Html(include_str!("assets/index.html").replace("<!-- preload -->", &head)))
}

async fn file(Path((_, name)): Path<(String, String)>) -> Response {
    let (kind, text) = match (name.as_str(), SCRIPTS.iter().find(|script| script.0 == name)) {
        (_, Some(&(_, text))) => ("text/javascript; charset=utf-8", text.to_owned()),
        ("style.css", _) => {
            ("text/css; charset=utf-8", STYLES.iter().map(|style| style.1).collect())
        }
        ("icon.svg", _) => ("image/svg+xml", include_str!("assets/icon.svg").to_owned()),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}

async fn answer(
    State(host): State<Arc<Mutex<Host>>>,
    Path((_, action)): Path<(String, String)>,
    body: Bytes,
) -> Result<impl IntoResponse, Rejection> {
    Ok(([(header::CONTENT_TYPE, "application/json")], ask(host, action, body).await?))
}

type Rejection = (StatusCode, String);

/// Hands a request to the page, and waits for its reply. That may take a job, or a change in the game.
async fn ask(host: Arc<Mutex<Host>>, action: String, body: Bytes) -> Result<String, Rejection> {
    let (sender, reply) = oneshot::channel();
    // A reply that cannot be sent was for a page that has been closed.
    let respond = Box::new(|json| drop(sender.send(json)));
    // Reading a large record file must not hold up the server's one thread.
    let handed_in = tokio::task::spawn_blocking(move || {
        let request = super::Action::read(&action, &body);
        request.map(|request| host.lock().obey(|page| page.on_request(request, respond)))
    });
    if let Ok(Err(malformed)) = handed_in.await {
        return Err((StatusCode::BAD_REQUEST, malformed.to_string()));
    }
    let message = "The server failed at that request. Its terminal says why.";
    reply.await.map_err(|_| (StatusCode::INTERNAL_SERVER_ERROR, message.to_owned()))
}

/// The page, with the means to carry out its commands.
struct Host {
    page: Page,
    jobs: Sender<(Box<Job>, Cancel)>,
    /// The token of the latest job.
    cancel: Cancel,
}

impl Host {
    /// Starts the thread that runs the jobs. `opponent` plays the computer's side, if there is one.
    fn start(page: Page, opponent: Option<Opponent>) -> io::Result<Arc<Mutex<Self>>> {
        let (jobs, received) = mpsc::channel();
        let host = Arc::new(Mutex::new(Self { page, jobs, cancel: Cancel::new() }));
        let reporting = Arc::clone(&host);
        std::thread::Builder::new().name("solver".to_owned()).spawn(move || {
            let mut worker = Worker::default();
            worker.opponent = opponent;
            let send = |report| reporting.lock().obey(|page| page.on_report(report));
            for (job, cancel) in received {
                let run = AssertUnwindSafe(|| worker.run(&job, &cancel, &send));
                // A fault in a game's own code, or in ours, costs only what the solver has learnt.
                send(catch_unwind(run).unwrap_or_else(|_| {
                    (worker.player, worker.adviser) = (None, None);
                    Report::Failed("the engine failed, and its terminal says why".to_owned())
                }));
            }
        })?;
        Ok(host)
    }

    fn obey(&mut self, event: impl FnOnce(&mut Page) -> Option<Command>) {
        match event(&mut self.page) {
            Some(Command::Start(job)) => {
                self.cancel = Cancel::new();
                // The thread that receives lives as long as the process.
                let _ = self.jobs.send((job, self.cancel.clone()));
            }
            Some(Command::Stop) => self.cancel.cancel(),
            None => {}
        }
    }
}

/// Who may reach the server. Loopback keeps out other machines; the Host check keeps out a name
/// that was rebound to loopback; the Origin check keeps out other sites in the same browser; and
/// the token in the address keeps out whoever was not told it.
struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && port.parse() == Ok(self.port)
    }

    /// Takes the same time wherever the first difference is.
    fn is_token(&self, word: &str) -> bool {
        let difference = word.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        word.len() == self.token.len() && difference == 0
    }

    fn objection(&self, request: &HttpRequest) -> Option<&'static str> {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
        let is_our_origin =
            |origin: &str| origin.strip_prefix("http://").is_some_and(|host| self.is_ours(host));
        if !header(header::HOST).is_some_and(|host| self.is_ours(host)) {
            Some("This server answers only as 127.0.0.1 or localhost, on its own port.")
        } else if !header(header::ORIGIN).is_none_or(is_our_origin) {
            Some("This server answers only its own page.")
        } else if !request.uri().path().split('/').nth(1).is_some_and(|word| self.is_token(word)) {
            Some("This is not the game's address. Open the whole address that nim --gui printed.")
        } else {
            None
        }
    }
}

async fn admit(State(guard): State<Arc<Guard>>, request: HttpRequest, next: Next) -> Response {
    let mut response = match guard.objection(&request) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    };
    for (name, policy) in POLICIES {
        response.headers_mut().insert(name, HeaderValue::from_static(policy));
    }
    response
}
