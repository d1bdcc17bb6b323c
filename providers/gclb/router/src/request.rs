//! The request to route.

use std::fmt;

/// An HTTP request as the load balancer receives it. It displays as its URL and headers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    /// Whether it arrived over TLS.
    pub https: bool,
    /// The host, with its port if it has one.
    pub host: String,
    /// The path, with its query if it has one. Nothing in it is decoded or normalised.
    pub path: String,
    /// Names and values. The method is `GET` unless a `:method` header names another.
    pub headers: Vec<(String, String)>,
}

/// Why a text is no URL or header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestError(&'static str);

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for RequestError {}

impl Request {
    /// An `http` request without headers.
    pub fn new(host: impl Into<String>, path: impl Into<String>) -> Self {
        Self { host: host.into(), path: path.into(), ..Self::default() }
    }

    /// Adds a header.
    #[must_use]
    pub fn with_header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Splits `[http[s]://]host[:port][/path][?query]`, keeping each part as it is spelled,
    /// since that spelling is what rules match.
    pub fn from_url(url: &str) -> Result<Self, RequestError> {
        if url.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(RequestError("a URL cannot hold spaces or control characters; percent-encode them"));
        }
        let (scheme, rest) = url
            .split_once("://")
            .filter(|(scheme, _)| !scheme.contains(['/', '?', '#']))
            .unwrap_or(("http", url));
        let https = scheme.eq_ignore_ascii_case("https");
        if !https && !scheme.eq_ignore_ascii_case("http") {
            return Err(RequestError("the scheme must be http or https"));
        }
        let (host, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (name, port) = split_port(host);
        if name.is_empty() {
            return Err(RequestError("the URL has no host; write it like http://example.com/path"));
        }
        if host.contains('@') {
            return Err(RequestError("the URL cannot hold a user name"));
        }
        if !port.is_none_or(is_port) {
            return Err(RequestError("the port must be a number up to 65535"));
        }
        let slash = if path.starts_with('/') { "" } else { "/" };
        Ok(Self { https, ..Self::new(host, format!("{slash}{path}")) })
    }

    /// Splits `Name: value`. The name may be a pseudo-header, as in `:method: POST`.
    pub fn parse_header(line: &str) -> Result<(String, String), RequestError> {
        const BAD: RequestError = RequestError("write a header like 'Name: value'");
        let line = line.trim_start();
        let (colon, _) = line.match_indices(':').find(|(at, _)| *at > 0).ok_or(BAD)?;
        let name = line[..colon].trim_end();
        if name.contains(char::is_whitespace) {
            return Err(BAD);
        }
        Ok((name.to_owned(), line[colon + 1..].trim().to_owned()))
    }

    pub(crate) fn scheme(&self) -> &'static str {
        if self.https { "https" } else { "http" }
    }

    /// The path and the query, without the fragment.
    pub(crate) fn path_and_query(&self) -> (&str, Option<&str>) {
        let target = self.path.split_once('#').map_or(&*self.path, |(before, _)| before);
        let (path, query) = match target.split_once('?') {
            Some((path, query)) => (path, Some(query)),
            None => (target, None),
        };
        (if path.is_empty() { "/" } else { path }, query)
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}{}", self.scheme(), self.host, self.path)?;
        for (index, (name, value)) in self.headers.iter().enumerate() {
            let lead = if index == 0 { " with" } else { "," };
            write!(f, "{lead} {:?}", format!("{name}: {value}"))?;
        }
        Ok(())
    }
}

pub(crate) fn split_port(host: &str) -> (&str, Option<&str>) {
    match host.rsplit_once(':') {
        // The colons of `[::1]` are no port.
        Some((name, port)) if !port.ends_with(']') => (name, Some(port)),
        _ => (host, None),
    }
}

pub(crate) fn is_port(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<u16>().is_ok()
}
