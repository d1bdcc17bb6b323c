//! Messages past the limits, sent to a provider whose memory and CPU time the kernel caps. A provider
//! that exceeded a cap would die, and answer neither the message nor the call after it.

use std::process::Command;

use prost::encoding::{WireType, encode_key, encode_varint};
use sutler::__private::protocol::Client;
use sutler::__private::protocol::pulumi::{CheckRequest, CheckResponse};
use sutler::__private::protocol::terraform::DynamicValue;

use crate::terraform::{COOKIE, plain, validate};
use crate::{Process, command};

/// The provider, with 128 MiB and 20 seconds.
fn capped() -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "ulimit -d 131072 && ulimit -t 20 && exec \"$@\"", "sh"]).arg(command().get_program());
    shell
}

#[tokio::test(flavor = "multi_thread")]
async fn terraform_values_that_are_deep_or_lie_about_their_length_are_refused() {
    let process = Process::start(capped().envs([COOKIE]));
    let client = plain(&process).await.unwrap();
    let packed = |bytes: Vec<u8>| DynamicValue { msgpack: bytes.into(), ..DynamicValue::default() };
    let json = DynamicValue {
        json: [b'[', b']'].map(|bracket| vec![bracket; 1 << 18]).concat().into(),
        ..DynamicValue::default()
    };
    for deep in [packed(vec![0x91; 4 << 20]), packed(b"\x81\xa1a".repeat(1 << 20)), json] {
        let errors = validate(&client, "files_file", Some(deep)).await;
        assert!(errors[0].0.contains("nested more than 128 levels"), "{errors:?}");
    }
    // An array, a map, a string, bytes and an extension of 4 GiB: alone, in a field, and in each other.
    for marker in [0xdd, 0xdf, 0xdb, 0xc6, 0xc9] {
        let lie = [marker, 0xff, 0xff, 0xff, 0xff];
        for bytes in [lie.to_vec(), [b"\x81\xa4path", &lie[..]].concat(), lie.repeat(100)] {
            let errors = validate(&client, "files_file", Some(packed(bytes))).await;
            assert!(errors[0].0.contains("msgpack"), "{errors:?}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_message_past_400_mib_is_refused_unread() {
    let process = Process::start(capped().envs([COOKIE]));
    let client = plain(&process).await.unwrap();
    let huge = DynamicValue { msgpack: vec![0; 400 << 20].into(), ..DynamicValue::default() };
    let refused = client.call::<()>("/tfplugin6.Provider/ValidateResourceConfig", &huge).await;
    let reason = refused.unwrap_err().to_string();
    assert!(reason.contains("too large") && reason.contains(&(400 << 20).to_string()), "{reason}");
    assert!(!validate(&client, "files_flie", None).await.is_empty());
}

/// A `Struct` whose field `a` holds lists within lists. Protobuf's lengths are written inside out.
fn nested_struct(depth: usize) -> Vec<u8> {
    let mut reversed = Vec::new();
    let mut wrap = |field: u32, before: &[u8]| {
        let mut head = before.to_vec();
        encode_key(field, WireType::LengthDelimited, &mut head);
        encode_varint(reversed.len() as u64, &mut head);
        reversed.extend(head.into_iter().rev());
    };
    for _ in 0..depth {
        wrap(1, &[]);
        wrap(6, &[]);
    }
    wrap(2, b"\x0a\x01a");
    wrap(1, &[]);
    reversed.into_iter().rev().collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn pulumi_values_that_are_deep_or_lie_about_their_length_are_refused() {
    let engine = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let process = Process::start(capped().arg(engine.local_addr().unwrap().to_string()));
    let client = Client::connect(&format!("127.0.0.1:{}", process.handshake)).await.unwrap();
    let check = async |news: Vec<u8>| {
        let urn = "urn:pulumi:dev::demo::files:index:File::a".to_owned();
        let request = CheckRequest { urn, news: Some(news.into()), ..CheckRequest::default() };
        client.call::<CheckResponse>("/pulumirpc.ResourceProvider/Check", &request).await
    };
    for (news, reason) in [
        (nested_struct(200_000), "nested more than 128 levels"),
        (b"\x0a\xff\xff\xff\xff\x0f".to_vec(), "buffer underflow"),
    ] {
        let error = check(news).await.unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    assert!(!check(nested_struct(3)).await.unwrap().failures.is_empty());
}
