use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};

use compute_emulator::{Emulator, Fault, On};

use super::*;

const LIST: &str = "GET /compute/v1/projects/p/global/urlMaps";

fn exchange(address: SocketAddr, request: &str, token: &str) -> io::Result<String> {
    let mut stream = TcpStream::connect(address)?;
    let headers = format!("Host: {address}\r\nAuthorization: Bearer {token}\r\nConnection: close");
    stream.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes())?;
    let mut reply = String::new();
    stream.read_to_string(&mut reply)?;
    Ok(reply)
}

fn status(emulator: &Emulator, request: &str, token: &str) -> String {
    let reply = exchange(emulator.address(), request, token).unwrap();
    reply.split(' ').nth(1).unwrap().to_owned()
}

#[test]
fn a_bearer_token_is_required() {
    let emulator = Emulator::start();
    assert_eq!(status(&emulator, LIST, ""), "401");
    assert_eq!(status(&emulator, LIST, "any"), "200");
    emulator.configure(|config| config.only_token = Some("right".into()));
    assert_eq!(status(&emulator, LIST, "any"), "401");
    assert_eq!(status(&emulator, LIST, "right"), "200");
}

#[test]
fn nothing_is_proxied() {
    let emulator = Emulator::start();
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = elsewhere.local_addr().unwrap();
    let absolute = LIST.replace(" /", &format!(" http://{address}/"));
    for request in [format!("CONNECT {address}"), absolute] {
        assert_eq!(status(&emulator, &request, TOKEN), "403");
    }
    elsewhere.set_nonblocking(true).unwrap();
    assert_eq!(elsewhere.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
}

#[test]
fn the_metadata_server_has_credentials_only_if_configured() {
    let emulator = Emulator::start();
    let request = "GET /computeMetadata/v1/instance/service-accounts/default/token";
    assert_eq!(status(&emulator, request, ""), "404");
    emulator.configure(|config| config.metadata_credentials = true);
    assert!(exchange(emulator.address(), request, "").unwrap().contains(TOKEN));
}

#[test]
fn a_reset_reaches_the_socket() {
    let emulator = Emulator::start();
    emulator.inject(On::any(), Fault::Reset);
    let error = exchange(emulator.address(), LIST, TOKEN).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::ConnectionReset);
}

#[test]
fn the_command_prints_its_environment_and_serves() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_compute-emulator"));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    let exports: Vec<String> = lines.take_while(|line| !line.starts_with("# Listening")).collect();
    let address =
        exports.iter().find_map(|line| line.strip_prefix("export GCE_METADATA_HOST=")?.parse().ok());
    let reply = address.map(|address| exchange(address, LIST, TOKEN));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(reply.unwrap().unwrap().contains("compute#urlMapList"));
}
